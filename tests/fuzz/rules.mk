# The targets serve libFuzzer, and the unit test that replays what it found.

FUZZ_SOURCES := $(filter-out %/fuzzer.c,$(wildcard tests/fuzz/*.c))
FUZZ_OBJECTS := $(FUZZ_SOURCES:%.c=$(BUILD)/%.o)

$(BUILD)/libunit.a: $(FUZZ_OBJECTS)

$(BUILD)/fuzzer: $(BUILD)/tests/fuzz/fuzzer.o $(FUZZ_OBJECTS) $(OBJECTS) $(BUILD)/assets/assets.o
	@echo "link    $@"
	@$(CC) $(CFLAGS) -fsanitize=fuzzer $(LDFLAGS) $^ $(LIBRARIES) -o $@
