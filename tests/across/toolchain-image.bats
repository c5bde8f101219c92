#!/usr/bin/env bats
# A bundle that was built under today's ROCm, on a machine that has Debian 12's.
# shellcheck disable=SC2154 # registry.bash sets registry

load ../commands/common
load ../commands/bundle
load ../commands/registry

# CI's part, in the root of Debian unstable: an image in a registry, and a bundle that names it.
setup_file() {
    cd "$BATS_FILE_TMPDIR" || return
    cp "$REPO"/kernels/{consan_load,odd_sum,saxpy}.hip .
    # With this header a program needs a newer libstdc++ than Debian 12's.
    echo '#include <iostream>' >>odd_sum.hip
    cat >gemm.yaml <<'YAML'
schema: 1
name: gemm
target: gfx90a
fixtures:
  gemm: {path: out/gemm.hsaco, publish: false, tensile: {library: hipblaslt, type: SS, transpose: NT}}
  loader:
    path: out/loader
    publish: false
    program: {source: consan_load.hip, defines: {OBJECT: {relative_path_of: gemm}}}
  sum:
    path: out/sum
    publish: false
    program: {source: odd_sum.hip, inputs: [saxpy.hip], defines: {COUNT: 1000}}
checks:
  loads: {run: {program: loader}, expect: {loads: [gemm]}}
  sums: {run: {program: sum}, expect: {dispatches: 1}}
YAML
    start_registry
    export registry registry_pid
    "$REPO/ci/current" fixture capture gemm.yaml -o "$registry/toolchain" --plain-http --json >captured.json
    fixture keygen ci
    "$REPO/ci/current" fixture pack gemm.yaml --key ci.key -o gemm.tar.zst \
        --in-image "$(jq -r .image.reference captured.json)"
}

teardown_file() {
    kill "$registry_pid"
}

setup() {
    cd "$BATS_TEST_TMPDIR" || return
    cp "$BATS_FILE_TMPDIR"/{gemm.tar.zst,ci.pub} .
    export FIXTURE_CACHE=$PWD/cache
    image=$(jq -r .image.reference "$BATS_FILE_TMPDIR/captured.json")
}

@test "the image for a hipBLASLt object and HIP programs takes at most 200 MB" {
    exits 0 skopeo inspect --raw --tls-verify=false "docker://$image"
    holds '[.layers[].size] | add <= 200000000'
}

@test "without --pull, verify ends with the command that mends it" {
    exits 4 fixture verify gemm.tar.zst --key ci.pub --rebuild
    says "$image"
    [[ $stderr == *'fixture verify gemm.tar.zst --key ci.pub --rebuild --pull' ]]
}

@test "with --pull, from an empty cache, all is reproduced and rerun" {
    exits 0 fixture verify gemm.tar.zst --key ci.pub --rebuild --pull --plain-http --json
    holds '[.fixtures[] | .status, .message] == ["reproduced", null, "reproduced", null, "reproduced", null]'
    holds '[.checks[].status] == ["passed", "passed"]'
    holds "[.checks[].image] == [null, \"$image\"]"
    statement_of gemm.tar.zst | jq -e '.predicate.buildDefinition.internalParameters.record.toolchain.clang
        | split(".")[0] | tonumber >= 21'
}
