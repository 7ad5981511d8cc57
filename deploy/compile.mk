# Compiles one variant of the program into BUILD. The top Makefile runs this once the libraries are
# installed, because finding them below must come after that.

WARNINGS := -Wall -Wextra -Wshadow -Wstrict-prototypes -Wmissing-prototypes -Wvla
MSGPACK := $(shell pkg-config --exists msgpack-c && echo msgpack-c || echo msgpack)
PACKAGES := libzmq $(MSGPACK) libzstd zlib yaml-0.1 yajl libelf libmd hiredis libpcre2-8
PROJECT_FLAGS := -std=c11 -D_GNU_SOURCE -D_FILE_OFFSET_BITS=64 -pthread -I. $(WARNINGS) \
	$(patsubst -I%,-isystem %,$(shell pkg-config --cflags $(PACKAGES)))
include deploy/libraries.mk

SOURCES := $(sort $(shell find proto worker coordinator -name '*.c' ! -name main.c ! -name preload.c))
OBJECTS := $(SOURCES:%.c=$(BUILD)/%.o) $(BUILD)/reader_version.o

# LLVM's demangler knows names that libiberty's does not. Only that one object is taken from the
# library, with its allocator replaced by ours: see coordinator/names/demangle.c.
LIBCXXABI ?= $(lastword $(shell ls -v /usr/lib*/libc++abi.a /usr/lib/llvm-*/lib/libc++abi.a 2>&-))
ifneq ($(LIBCXXABI),)
PROJECT_FLAGS += -DHAVE_LIBCXXABI
OBJECTS += $(BUILD)/llvm_demangle.o
endif

MAKEFLAGS += --no-builtin-rules
.DELETE_ON_ERROR:
.SECONDARY:
.PHONY: program unit-tests print-flags

program: $(BUILD)/optmill
	@:

$(BUILD)/optmill: $(BUILD)/coordinator/main.o $(OBJECTS)
	@echo "link    $@"
	@$(CC) $(CFLAGS) $(LDFLAGS) $^ $(LIBRARIES) -o $@

$(BUILD)/%.o: %.c
	@echo "compile $<"
	@mkdir -p $(@D)
	@$(CC) $(PROJECT_FLAGS) $(CPPFLAGS) $(CFLAGS) -MMD -MP -c $< -o $@

ifneq ($(filter x86_64-%,$(shell $(CC) -dumpmachine)),)
$(BUILD)/%_avx2.o: PROJECT_FLAGS += -mavx2
endif

# See proto/wire/version.h.
$(BUILD)/reader_version.o: coordinator/cli/help.h \
		$(sort $(shell find proto worker coordinator -name '*.[ch]'))
	@mkdir -p $(@D)
	@echo "const char reader_version[] = OPTMILL_VERSION \"+$$(cat $^ | sha256sum | head -c 16)\";" | \
		$(CC) $(PROJECT_FLAGS) $(CFLAGS) -include $< -x c -c - -o $@

$(BUILD)/llvm_demangle.o: $(LIBCXXABI)
	@mkdir -p $(@D)
	@ar p $< cxa_demangle.cpp.o > $@
	@objcopy $(foreach name,malloc realloc free,--redefine-sym $(name)=llvm_demangle_$(name)) \
		--redefine-sym __cxa_demangle=llvm_demangle \
		--redefine-sym $$(nm -uj $@ | grep abort_message || echo none)=llvm_demangle_abort $@

# Each tests/unit/**/test_*.c is a program; the other .c files there are shared by all of them.
UNIT_SOURCES := $(sort $(shell find tests/unit -name 'test_*.c'))
UNIT_SUPPORT := $(sort $(shell find tests/unit -name '*.c' ! -name 'test_*.c'))
UNIT_TESTS := $(UNIT_SOURCES:%.c=$(BUILD)/%)

unit-tests: $(UNIT_TESTS)
	@:

$(BUILD)/libunit.a: $(OBJECTS) $(UNIT_SUPPORT:%.c=$(BUILD)/%.o)
	@rm -f $@
	@ar rcsT $@ $^

$(UNIT_TESTS) $(BUILD)/tests/bench/simulate: %: %.o $(BUILD)/libunit.a
	@echo "link    $@"
	@$(CC) $(CFLAGS) $(LDFLAGS) $^ $(LIBRARIES) -lcmocka -o $@

print-flags:
	@echo $(PROJECT_FLAGS)

# Rules that belong to one folder, such as embedding the site's files, stay in that folder.
-include $(shell find coordinator tests -name rules.mk)
-include $(shell find $(BUILD)/coordinator $(BUILD)/proto $(BUILD)/worker $(BUILD)/tests -name '*.d' 2>&-)
