#!/usr/bin/env bats
# The manifests of our own kernels, in a copy of the checkout.

load common

setup() {
    cd "$BATS_TEST_TMPDIR" || return
    mkdir fixtures
    cp -r "$REPO"/{manifests,kernels} .
    cp -r "$REPO/fixtures/expected" fixtures
}

pass_with() {
    local name
    for name in sgemm mfma-gemm reduce; do
        exits 0 fixture test "manifests/$name.yaml" --device cpu --json "$@"
        holds '[.checks[] | [.status, .dispatches, .findings]] == [["passed", 1, []]]'
    done
}

@test "the expected outputs are what the host computes" {
    host_results gemm | cmp - "$REPO/fixtures/expected/gemm_70x40x45.f32"
    host_results reduce | cmp - "$REPO/fixtures/expected/reduce.u64"
    perl -e 'print pack "V*", reverse 0..255' >reversed
    grep "$(sha256_of reversed)" "$REPO/manifests/race.yaml"
}

@test "the tiled SGEMM, the MFMA GEMM and the LDS reduction pass on gfx90a" {
    pass_with
}

@test "they pass on gfx950 too" {
    pass_with --target gfx950 --rocm "$("$REPO/ci/gfx950-toolchain")"
    holds '.checks[0].target == "gfx950"'
}

@test "the racy kernel's race is found on its lines, and its mended twin is clean" {
    exits 0 fixture test manifests/race.yaml --device cpu --json
    holds '[.checks[] | [.findings[] | [.kind, .sites[].source]]] ==
        [[["race", "kernels/reverse.hip:8", "kernels/reverse.hip:12"]], []]'
}
