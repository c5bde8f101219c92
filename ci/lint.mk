# `make lint` checks everything, and remembers what passed. `make lint ONLY='bundler/base/%'`
# narrows it, and `make format` applies the formatter.

CLANG_FORMAT ?= clang-format-22
CLANG_TIDY ?= clang-tidy-22
ONLY ?= %

LINTED := $(sort $(shell find .ci bundler ci kernels tests -type f 2>/dev/null))
FORMATTED := $(filter $(ONLY),$(filter %.c %.h %.hip %.hpp,$(LINTED)))
SCRIPTS := $(filter $(ONLY),$(sort $(filter %.bash %.bats,$(LINTED)) \
	$(shell grep -lE '^.!/(usr/bin/env bash|bin/sh)' $(LINTED))))
PYTHON := $(filter $(ONLY),$(filter %.py,$(LINTED)) $(shell grep -lE '^.!.*python3' $(LINTED)))

# The first wants C11's optional Annex K, which glibc lacks. The second is about speed, not faults.
ANALYZER := clang-analyzer-*,-clang-analyzer-security.insecureAPI.DeprecatedOrUnsafeBufferHandling
ANALYZER := $(ANALYZER),-clang-analyzer-optin.performance.Padding
# A bound on the paths tried in each function keeps CI within its time.
ANALYZER_DEPTH := -Xclang -analyzer-config -Xclang max-nodes=20000

.PHONY: lint format
lint: $(patsubst %,$(BUILD)/lint/%.passed,$(filter %.c,$(FORMATTED)) $(SCRIPTS))
	$(if $(FORMATTED),@$(CLANG_FORMAT) --dry-run --Werror $(FORMATTED))
	$(if $(PYTHON),@flake8 --max-line-length=110 $(PYTHON))
	@ci/check-layers

format:
	@$(CLANG_FORMAT) -i $(FORMATTED)

$(BUILD)/lint/bundler/%.c.passed: bundler/%.c .clang-tidy
	@mkdir -p $(@D)
	@$(CC) $(LANGUAGE) $(WARNINGS) -Werror -fsyntax-only -MMD -MP -MT $@ -MF $@.d $<
	@$(CLANG_TIDY) --quiet --checks='$(ANALYZER),clang-diagnostic-*' $< -- \
		$(LANGUAGE) $(WARNINGS) $(ANALYZER_DEPTH)
	@touch $@

$(BUILD)/lint/%.c.passed: %.c .clang-tidy
	@mkdir -p $(@D)
	@$(CLANG_TIDY) --quiet $< -- $(LANGUAGE) -Itests
	@touch $@

$(BUILD)/lint/%.passed: %
	@mkdir -p $(@D)
	@shellcheck $<
	@touch $@

-include $(shell find $(BUILD)/lint -name '*.d' 2>/dev/null)
