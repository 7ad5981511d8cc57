# make            build/optmill; SHARED_LIBRARIES=1 links to shared libraries
# make run        build, profile and analyse the example; or analyse INPUT=dir
# make test       all tests, under ASan and UBSan; ONLY=word picks test files by name
# make lint       formatters, linters and type checkers
# make bench      speed and memory beside LLVM's tools; ONLY=word picks benchmarks
# make fuzz       each parser under libFuzzer for FUZZ_SECONDS; ONLY=word picks targets
# make tsan       the tests that use threads most, under ThreadSanitizer; ONLY=word picks others
# make install    into PREFIX, under DESTDIR; make uninstall undoes it
# make deb        a Debian package, in build/
# make dist       the committed sources as an archive, in build/

PREFIX ?= /usr/local
BUILD ?= build
CFLAGS ?= -O2 -g -flto=auto
PYTHON ?= /usr/bin/python3
FUZZ_SECONDS ?= 600
VERSION := $(shell sed -n 's/^.define OPTMILL_VERSION "\(.*\)"/\1/p' coordinator/cli/help.h)

MAKEFLAGS += --no-print-directory
ifeq ($(MAKELEVEL),0)
JOBS := -j$(shell nproc)
endif
.DELETE_ON_ERROR:
.SECONDARY:
.PHONY: all run test sanitized lint bench fuzz tsan install uninstall deb dist clean

all:
	@deploy/install-deps build
	@$(MAKE) -f deploy/compile.mk $(if $(filter -j%,$(MAKEFLAGS)),,$(JOBS)) \
		BUILD='$(BUILD)' CFLAGS='$(CFLAGS)' program

run: all
ifndef INPUT
	@deploy/install-deps run
	@docs/example/build.sh $(BUILD)/example
	$(BUILD)/optmill collect --checkout docs/example -o "$(or $(OUTPUT),$(BUILD)/report)" \
		--run 'make -sC docs/example workload' -- make -sC docs/example CC=clang-22
else
	$(BUILD)/optmill analyze "$(INPUT)" -o "$(or $(OUTPUT),$(BUILD)/report)"
endif

SANITIZE := -O1 -g1 -fsanitize=address,undefined -fno-sanitize-recover=all -fno-omit-frame-pointer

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

fuzz:
	@deploy/install-deps build test
	@$(MAKE) -f deploy/compile.mk $(JOBS) BUILD='$(BUILD)/fuzz' CC=clang-22 SHARED_LIBRARIES=1 \
		CFLAGS='$(SANITIZE) -fsanitize=fuzzer-no-link' $(BUILD)/fuzz/fuzzer
	OPTMILL_BUILD='$(BUILD)' $(PYTHON) tests/fuzz/run.py --seconds $(FUZZ_SECONDS) $(ONLY)

tsan: all
	@deploy/install-deps test
	@$(MAKE) -f deploy/compile.mk $(JOBS) BUILD='$(BUILD)/tsan' CFLAGS='-g -fsanitize=thread' \
		SHARED_LIBRARIES=1 program
	OPTMILL_BUILD='$(BUILD)' OPTMILL='$(abspath $(BUILD))/tsan/optmill' \
		TSAN_OPTIONS='exitcode=99 suppressions=$(CURDIR)/tests/tsan.supp' \
		$(PYTHON) tests/run.py $(or $(ONLY),test_threads)

install: all
	deploy/install $(BUILD)/optmill "$(DESTDIR)$(PREFIX)"

uninstall:
	deploy/install --remove "$(DESTDIR)$(PREFIX)"

deb: all
	@deploy/install-deps deb
	deploy/make-deb $(BUILD)/optmill $(VERSION) $(BUILD)

dist:
	@mkdir -p $(BUILD)
	git archive --prefix=optmill-$(VERSION)/ -o $(BUILD)/optmill-$(VERSION).tar.gz HEAD

clean:
	rm -rf $(BUILD)
