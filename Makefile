# make            build/optmill
# make run        analyse a small build made for the purpose, or INPUT=dir
# make test       all tests, under ASan and UBSan; ONLY=word picks test files by name
# make lint       formatters, linters and type checkers
# make bench      speed and memory beside LLVM's tools; ONLY=word picks benchmarks
# make install    into PREFIX, under DESTDIR

PREFIX ?= /usr/local
BUILD ?= build
CFLAGS ?= -O2 -g
PYTHON ?= /usr/bin/python3

MAKEFLAGS += --no-builtin-rules --no-print-directory
ifeq ($(MAKELEVEL),0)
JOBS := -j$(shell nproc)
endif
.DELETE_ON_ERROR:
.SECONDARY:
.PHONY: all run test sanitized lint bench install clean

all:
	@deploy/install-deps build
	@$(MAKE) -f deploy/compile.mk $(if $(filter -j%,$(MAKEFLAGS)),,$(JOBS)) \
		BUILD='$(BUILD)' CFLAGS='$(CFLAGS)' program

run: all
ifndef INPUT
	@deploy/install-deps run
	docs/example/build.sh $(BUILD)/example
endif
	$(BUILD)/optmill analyze "$(or $(INPUT),$(BUILD)/example)" -o "$(or $(OUTPUT),$(BUILD)/report)"

SANITIZE := -O1 -g -fsanitize=address,undefined -fno-sanitize-recover=all -fno-omit-frame-pointer

sanitized:
	@deploy/install-deps build test
	@$(MAKE) -f deploy/compile.mk $(JOBS) BUILD='$(BUILD)/asan' CFLAGS='$(SANITIZE)' \
		program unit-tests

test: all sanitized
	OPTMILL_BUILD='$(BUILD)' $(PYTHON) tests/run.py $(ONLY)

lint:
	@deploy/install-deps build test lint
	tests/lint.sh

bench: all
	@deploy/install-deps test bench
	OPTMILL_BUILD='$(BUILD)' $(PYTHON) tests/bench/run.py $(ONLY)

install: all
	install -D -m 755 $(BUILD)/optmill "$(DESTDIR)$(PREFIX)/bin/optmill"

clean:
	rm -rf $(BUILD)
