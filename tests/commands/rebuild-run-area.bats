#!/usr/bin/env bats
# A digest that shell lines made with clang 22 in a checkout at one path is reproduced from a
# checkout at another.
# shellcheck disable=SC2016 # the lines are for another shell, and the filters for jq

load common
load building

PROGRAM_LINE='hipcc --offload-arch=gfx950 -DOBJECT="\"$(pwd)/recipes/fixtures/isa/k.hsaco\"" recipes/fixtures/kernels/p.hip -o recipes/fixtures/bin/p'
KERNEL_LINE='hipcc --genco --offload-arch=gfx950 recipes/fixtures/kernels/k.hip -o tmp.o'
UNBUNDLE_LINE='if head -c 24 tmp.o | grep -qF __CLANG_OFFLOAD_BUNDLE__; then clang-offload-bundler --type=o --unbundle --input=tmp.o --targets=hipv4-amdgcn-amd-amdhsa--gfx950 --output=recipes/fixtures/isa/k.hsaco; else cp tmp.o recipes/fixtures/isa/k.hsaco; fi'

setup_file() {
    cd "$BATS_FILE_TMPDIR" || return
    ROCM=$("$REPO/ci/gfx950-toolchain")
    export ROCM
    mkdir -p clean/recipes/fixtures/kernels
    kernel_source clean/recipes/fixtures/kernels/k 1
    echo 'int main(int count, char **) { return OBJECT[count]; }' >clean/recipes/fixtures/kernels/p.hip
    cp -r clean ci
    mkdir -p ci/recipes/fixtures/{isa,bin}
    (cd ci && PATH=$ROCM/bin:/usr/lib/llvm-22/bin:$PATH bash -ec "$KERNEL_LINE; $UNBUNDLE_LINE; $PROGRAM_LINE")

    jq -n --arg root "$PWD/ci" --arg program "$PROGRAM_LINE" --arg kernel "$KERNEL_LINE" \
        --arg unbundle "$UNBUNDLE_LINE" --arg k "$(sha256_of ci/recipes/fixtures/isa/k.hsaco)" \
        --arg p "$(sha256_of ci/recipes/fixtures/bin/p)" '{
        schema: "aorta.sanitizer_run_area/0.1", target: "gfx950", recipe: "recipes/daily.yaml",
        container_image: "example/rocm:7", digests: {command: ($root + "/recipes/fixtures/bin/p")},
        artifacts_not_published: [{path: "fixtures/isa/k.hsaco", sha256: $k}, {path: "fixtures/bin/p", sha256: $p}],
        rebuild: [{path: "fixtures/isa/k.hsaco", commands: [$kernel, $unbundle]},
                  {path: "fixtures/bin/p", commands: [$program]}]}' >env.json
}

setup() {
    cd "$BATS_TEST_TMPDIR" || return
    cp -r "$BATS_FILE_TMPDIR/clean" checkout
    AREA=$BATS_FILE_TMPDIR/env.json
}

@test "the published digests are reproduced into another checkout" {
    exits 0 fixture rebuild "$AREA" --root checkout --rocm "$ROCM" --json
    statuses reproduced reproduced
    diff -r checkout/recipes "$BATS_FILE_TMPDIR/ci/recipes"
    [[ $(ls -A checkout) == recipes ]]
}

@test "a mismatch names the image and what cannot be reproduced, and a null digest is unpinned" {
    jq '.artifacts_not_published[1].sha256 = null | .artifacts_not_published[0].sha256 = "0" * 64' \
        "$AREA" >env.json
    exits 1 fixture rebuild env.json --root checkout --rocm "$ROCM" --json
    statuses differs unpinned
    cause k nondeterminism 'in the image example/rocm:7'
    [[ -s checkout/recipes/fixtures/isa/k.hsaco.differs && ! -e checkout/recipes/fixtures/isa/k.hsaco ]]
}

@test "a run area needs --root" {
    exits 2 fixture rebuild "$AREA"
    says --root
}
