#!/usr/bin/env bats
# The demo's manifest from end to end, on the real Tensile library, and how its results are shown.
# shellcheck disable=SC2154 # bats sets output

load common

ROCBLAS_TENSILE_LIBPATH=$("$REPO/ci/tensile-library" --debian)
export ROCBLAS_TENSILE_LIBPATH BUNDLE=$BATS_FILE_TMPDIR/b.tar.zst KEY=$BATS_FILE_TMPDIR/k.pub

setup_file() {
    cd "$BATS_FILE_TMPDIR" || return
    mkdir -p checkout/fixtures
    cp -r "$REPO"/{manifests,kernels} checkout
    cp -r "$REPO/fixtures/expected" checkout/fixtures
    fixture keygen k
    fixture pack checkout/manifests/rocblas-gemm.yaml --key k.key -o "$BUNDLE"
    mv checkout elsewhere
}

# Prints what the command shows in a terminal.
in_terminal() {
    TERM=xterm script -qec "$(printf '%q ' "$@")" /dev/null </dev/null
}

@test "verify --rebuild recreates the real object and reruns every kernel" {
    exits 0 fixture verify "$BUNDLE" --key "$KEY" --rebuild --json --cache fresh
    holds '.fixtures[] | select(.name == "gemm") | .status == "reproduced" and .size == 395981312
        and .sha256 == "fe6b11190fb01d67e219a31802d1ec4a55e18c19e8713b9e332216ef4b39ffc9"'
    holds '[.checks[] | [.name, .status, .device, .dispatches]] ==
        [["loads", "passed", "cpu", 0], ["multiplies", "passed", "cpu", 1],
         ["saxpy", "passed", "cpu", 1], ["odd-sum", "passed", "cpu", 1]]'
}

@test "the digest that the saxpy check expects is the host's" {
    host_results saxpy >y
    grep "$(sha256_of y)" "$REPO/manifests/rocblas-gemm.yaml"
}

@test "without the unpublished object its checks are not run, and the printed command mends that" {
    exits 4 fixture verify "$BUNDLE" --key "$KEY" --json
    holds '[.checks[] | .reason // .status] == ["missing-input", "missing-input", "passed", "passed"]'
    remedy=$(jq -r '.checks[0].message' <<<"$output" | grep -o 'fixture verify .*')
    exits 0 bash -c "$remedy"
}

@test "the loader finds its object wherever the bundle is unpacked, and fails without it" {
    exits 0 fixture rebuild "$BUNDLE" --key "$KEY" --into 'some where'
    exits 0 fixture exec --target gfx90a -- 'some where/fixtures/bin/consan_gemm_load'
    rm 'some where'/fixtures/isa/rocblas_gemm_f32.hsaco
    exits 1 fixture exec --target gfx90a -- 'some where/fixtures/bin/consan_gemm_load'
    says 'cannot load'
}

@test "the loader does not compile without OBJECT" {
    exits 1 hipcc --offload-arch=gfx90a -E "$REPO/kernels/consan_load.hip" -o /dev/null
    says 'define OBJECT'
}

@test "a log gets plain lines, and a last one that says what was proved and where" {
    exits 4 fixture verify "$BUNDLE" --key "$KEY"
    never_says $'\e'
    says '1 dispatch'
    [[ ${output##*$'\n'} == 'INCOMPLETE: rocblas-gemm is signed and whole; 1 fixture unpublished, 3 verified; 2 checks not run, 2 passed on the CPU device' ]]
}

@test "a terminal gets colour, unless NO_COLOR is set" {
    exits 0 in_terminal fixture verify "$BUNDLE" --key "$KEY" --device none
    says $'\e[32mverified\e[0m'
    NO_COLOR=1 exits 0 in_terminal fixture verify "$BUNDLE" --key "$KEY" --device none
    never_says $'\e[0m'
}

@test "JUnit shows a check that was not run as an error, and the summary is appended" {
    echo 'earlier step' >summary.md
    exits 4 fixture verify "$BUNDLE" --key "$KEY" --junit out/junit.xml --summary summary.md
    [[ $(xmllint --xpath 'concat(//@tests, " ", //@errors, " ", count(//testcase/error))' out/junit.xml) == '8 2 2' ]]
    [[ $(head -n 2 summary.md) == $'earlier step\n### rocblas-gemm: INCOMPLETE' ]]
    grep -F '| saxpy | passed | cpu' summary.md
}

@test "JUnit shows a bundle that was refused as an error" {
    exits 0 fixture keygen other
    exits 3 fixture verify "$BUNDLE" --key other.pub --junit junit.xml
    [[ $(xmllint --xpath 'string(//@errors)' junit.xml) == 1 ]]
}
