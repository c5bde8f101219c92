#!/usr/bin/env bats
# What `fixture rebuild` says of a run area whose digests do not hold. import.bats proves that it
# reproduces those that do.
# shellcheck disable=SC2016 # the lines are for another shell, and the filters for jq

load common
load building

setup() {
    cd "$BATS_TEST_TMPDIR" || return
    mkdir -p checkout/recipes/fixtures/kernels
    kernel_source checkout/recipes/fixtures/kernels/k 1
    echo 'int main(int count, char **) { return OBJECT[count]; }' >checkout/recipes/fixtures/kernels/p.hip
    jq -n \
        --arg program 'hipcc --offload-arch=gfx90a -DOBJECT="\"$(pwd)/recipes/fixtures/isa/k.hsaco\"" recipes/fixtures/kernels/p.hip -o recipes/fixtures/bin/p' \
        --arg kernel 'hipcc --genco --offload-arch=gfx90a recipes/fixtures/kernels/k.hip -o tmp.o' \
        --arg unbundle 'if head -c 24 tmp.o | grep -qF __CLANG_OFFLOAD_BUNDLE__; then clang-offload-bundler --type=o --unbundle --input=tmp.o --targets=hipv4-amdgcn-amd-amdhsa--gfx90a --output=recipes/fixtures/isa/k.hsaco; else cp tmp.o recipes/fixtures/isa/k.hsaco; fi' '{
        schema: "aorta.sanitizer_run_area/0.1", target: "gfx90a", recipe: "recipes/daily.yaml",
        container_image: "example/rocm:7", digests: {command: "/ci/checkout/recipes/fixtures/bin/p"},
        artifacts_not_published: [{path: "fixtures/isa/k.hsaco", sha256: ("0" * 64)},
                                  {path: "fixtures/bin/p", sha256: null}],
        rebuild: [{path: "fixtures/isa/k.hsaco", commands: [$kernel, $unbundle]},
                  {path: "fixtures/bin/p", commands: [$program]}]}' >env.json
}

@test "a mismatch names the image and what cannot be reproduced, and a null digest is unpinned" {
    exits 1 fixture rebuild env.json --root checkout --json
    statuses differs unpinned
    cause k nondeterminism 'in the image example/rocm:7'
    cd checkout/recipes/fixtures
    [[ -s isa/k.hsaco.differs && ! -e isa/k.hsaco && -x bin/p ]]
}

@test "without a toolchain, the image that had one is named" {
    exits 4 fixture rebuild env.json --root checkout --rocm /nowhere
    says 'built in the image example/rocm:7'
}

@test "a run area needs --root, and is no manifest" {
    exits 2 fixture rebuild env.json
    says --root
    exits 2 fixture build env.json
    says 'env.json is a run area'
}
