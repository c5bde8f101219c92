# `make check-rocsparse` holds inspect against roc-obj-ls, on a library too large for CI.
.PHONY: check-rocsparse
check-rocsparse: all
	ci/roc-obj-agreement
