# Tests that take minutes and some 20 GB of disk, and so are no part of `make check`.

.PHONY: check-large
check-large: all
	bats tests/large
