# `make check-current`: the tests with today's ROCm. The product is built in ci/current's root, by
# that Debian's compiler, and tested there. The tests in tests/across then use both Debians.

.PHONY: check-current
check-current: all
	@ci/current env -u MAKEFLAGS -u MAKELEVEL make --silent -j"$$(nproc)" all manual $(TEST_TOOLS)
	@status=0; \
	LEAVE_OUT=debian-12 ci/current tests/run tests/current/*.bats tests/commands/*.bats || status=1; \
	RESULTS=build/results-across tests/run tests/across/*.bats || status=1; \
	exit $$status
