# `make manual`: the manual pages and the shells' completions, laid out as they are installed.

MANUAL_TOOL := $(BUILD)/obj/manual
MAN_PAGES := $(BUILD)/share/man/man1/fixture.1 \
	$(patsubst docs/%.scd,$(BUILD)/share/man/man5/%,$(wildcard docs/*.5.scd))
BASH_COMPLETION := $(BUILD)/share/bash-completion/completions/fixture
ZSH_COMPLETION := $(BUILD)/share/zsh/site-functions/_fixture

.PHONY: manual
manual: $(MAN_PAGES) $(BASH_COMPLETION) $(ZSH_COMPLETION)

$(MANUAL_TOOL): $(call objects,bundler/cli/manual/main.c) $(ARCHIVE)
	$(LINK) -o $@ $^ $(LDLIBS)

$(BUILD)/share/man/man1/%: docs/%.scd $(MANUAL_TOOL)
	@mkdir -p $(@D)
	$(MANUAL_TOOL) <$< >$(BUILD)/obj/$*.scd
	scdoc <$(BUILD)/obj/$*.scd >$@

$(BUILD)/share/man/man5/%: docs/%.scd
	@mkdir -p $(@D)
	scdoc <$< >$@

$(BASH_COMPLETION): bundler/cli/manual/completion.bash
$(ZSH_COMPLETION): bundler/cli/manual/completion.zsh
$(BASH_COMPLETION) $(ZSH_COMPLETION): $(MANUAL_TOOL)
	@mkdir -p $(@D)
	$(MANUAL_TOOL) <$(filter bundler/%,$^) >$@
