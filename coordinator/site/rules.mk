# Builds the site's stylesheet and scripts, and Prism, into the program.

WEB := coordinator/site/web
PRISM ?= /usr/share/nodejs/prismjs
ASSETS := $(BUILD)/assets
PRISM_PARTS := core clike c cpp objectivec rust swift fortran zig llvm

$(ASSETS)/style.css: $(WEB)/base.css $(WEB)/site.css $(WEB)/diff.css $(WEB)/try.css
	@mkdir -p $(@D)
	@cat $^ > $@

# Browsers refuse modules from file://, so the scripts share one scope. The others need parts.js as
# they load, and main.js starts the site.
$(ASSETS)/site.js: $(WEB)/parts.js \
		$(filter-out %/parts.js %/main.js,$(sort $(wildcard $(WEB)/*.js))) $(WEB)/main.js
	@mkdir -p $(@D)
	@{ echo '(() => {'; cat $^; echo '})();'; } > $@

$(ASSETS)/prism.js: $(WEB)/prism-preamble.txt $(PRISM_PARTS:%=$(PRISM)/components/prism-%.min.js)
	@mkdir -p $(@D)
	@for part in $^; do cat $$part; echo ';'; done > $@

$(ASSETS)/assets.c: $(ASSETS)/style.css $(ASSETS)/site.js $(ASSETS)/prism.js
	@{ echo '#include "coordinator/site/assets.h"'; \
	for file in $^; do \
		name=$$(basename $$file | tr . _); \
		echo "static const char $$name[] ="; \
		od -An -v -to1 $$file | sed 's/ /\\/g; s/.*/"&"/'; \
		echo "; const struct bytes asset_$$name = {$$name, sizeof $$name - 1};"; \
	done; } > $@

$(ASSETS)/assets.o: $(ASSETS)/assets.c
	@echo "embed   $(WEB)"
	@$(CC) $(PROJECT_FLAGS) $(CPPFLAGS) $(CFLAGS) -c $< -o $@

$(BUILD)/optmill $(BUILD)/libunit.a: $(ASSETS)/assets.o
