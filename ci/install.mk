# `make install` and `make uninstall` under PREFIX and DESTDIR, `make deb`, and `make prove-install`.
# The program finds lib/fixture beside its own bin, so the tree works wherever it is moved.

PREFIX ?= /usr/local
ZSH_FUNCTIONS ?= share/zsh/site-functions
DESTINATION = $(DESTDIR)$(PREFIX)

.PHONY: install uninstall deb prove-install
install: all manual
	install -D -m 755 -t "$(DESTINATION)/bin" $(BUILD)/bin/fixture
	install -d -m 755 "$(DESTINATION)/lib/fixture"
	cp -RP --remove-destination $(BUILD)/lib/fixture/. "$(DESTINATION)/lib/fixture"
	chmod -R u=rwX,go=rX "$(DESTINATION)/lib/fixture"
	install -D -m 644 -t "$(DESTINATION)/share/man/man1" $(filter %.1,$(MAN_PAGES))
	install -D -m 644 -t "$(DESTINATION)/share/man/man5" $(filter %.5,$(MAN_PAGES))
	install -D -m 644 -t "$(DESTINATION)/share/bash-completion/completions" $(BASH_COMPLETION)
	install -D -m 644 -t "$(DESTINATION)/$(ZSH_FUNCTIONS)" $(ZSH_COMPLETION)
	install -D -m 644 -t "$(DESTINATION)/share/fixture" docs/manifest.schema.json
	install -D -m 644 -t "$(DESTINATION)/share/doc/fixture" docs/*.md

uninstall:
	rm -rf $(foreach folder,lib share share/doc,"$(DESTINATION)/$(folder)/fixture")
	rm -f "$(DESTINATION)/bin/fixture" "$(DESTINATION)/$(ZSH_FUNCTIONS)/_fixture" \
		$(patsubst $(BUILD)/%,"$(DESTINATION)/%",$(MAN_PAGES) $(BASH_COMPLETION))

DEB_FOLDER ?= $(BUILD)
deb: all manual
	+@ci/debian/package $(VERSION) "$(DEB_FOLDER)"

prove-install: deb
	ci/debian/prove "$(DEB_FOLDER)/fixture_$(VERSION)_$$(dpkg --print-architecture).deb"
