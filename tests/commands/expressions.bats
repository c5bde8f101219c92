#!/usr/bin/env bats
# Generated code must give the same bits on the CPU device as when compiled for the host.
# `make expression-sweep` covers every compiler, target and level.

load common

agrees() {
    exits 0 "$REPO/tests/data/expressions/run" "$@" 12
    says '12 of 12 agree'
}

@test "generated expressions agree with the host: clang 15, gfx90a, -O3" {
    agrees 15 gfx90a 3 1
}

@test "generated expressions agree with the host: clang 22, gfx942, -O0" {
    agrees 22 gfx942 0 2
}

@test "generated expressions agree with the host: clang 22, gfx950, -O2" {
    agrees 22 gfx950 2 3
}

# bats test_tags=debian-12
@test "generated expressions agree with the host: clang 22, gfx1151, -O2, and gfx1201 in waves of 64" {
    agrees 22 gfx1151 2 4
    exits 0 "$REPO/tests/data/expressions/run" 22 gfx1201 3 5 6 -mwavefrontsize64
    says '6 of 6 agree'
}
