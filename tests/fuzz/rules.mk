# The targets serve libFuzzer, and the unit test that replays what it found.

FUZZ_SOURCES := $(filter-out %/fuzzer.c,$(wildcard tests/fuzz/*.c))
FUZZ_OBJECTS := $(FUZZ_SOURCES:%.c=$(BUILD)/%.o) $(BUILD)/tests/fuzz/without_main.o

# The list of commands needs the worker's, which is in main.c.
$(BUILD)/tests/fuzz/without_main.o: $(BUILD)/coordinator/main.o
	@mkdir -p $(@D)
	@objcopy --localize-symbol=main $< $@

$(BUILD)/libunit.a: $(FUZZ_OBJECTS)

$(BUILD)/fuzzer: $(BUILD)/tests/fuzz/fuzzer.o $(FUZZ_OBJECTS) $(OBJECTS) $(BUILD)/assets/assets.o $(BUILD)/preload/embedded.o
	@echo "link    $@"
	@$(CC) $(CFLAGS) -fsanitize=fuzzer $(LDFLAGS) $^ $(LIBRARIES) -o $@
