# Builds the library that `collect` preloads, and puts it into the program.

$(BUILD)/preload/preload.so: coordinator/build/preload.c coordinator/build/wrapper_terms.h
	@mkdir -p $(@D)
	@$(CC) -std=c11 -D_GNU_SOURCE -I. $(WARNINGS) -Os -s -shared -fPIC $< -o $@

$(BUILD)/preload/embedded.o: $(BUILD)/preload/preload.so
	@echo "embed   $<"
	@{ echo '#include "coordinator/build/workshop.h"'; echo 'static const char library[] ='; \
		od -An -v -to1 $< | sed 's/ /\\/g; s/.*/"&"/'; \
		echo '; const struct bytes preload_library = {library, sizeof library - 1};'; } | \
		$(CC) $(PROJECT_FLAGS) $(CPPFLAGS) $(CFLAGS) -x c -c - -o $@

$(BUILD)/optmill $(BUILD)/libunit.a: $(BUILD)/preload/embedded.o
