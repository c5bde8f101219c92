# `make dist`: one download that needs only glibc and bubblewrap.

DIST_FOLDER ?= $(BUILD)

.PHONY: dist
dist: all manual
	+@ci/dist $(VERSION) "$(BUILD)" "$(DIST_FOLDER)"
