#!/usr/bin/env bats
# The toolchain's identity, and the manifest's `toolchain` block.

load common
load rocm

builds() {
    local wanted=$1
    shift
    exits 0 fixture build m.yaml --json "$@"
    holds ".fixtures[0].status == \"$wanted\""
}

@test "the lock names every file that a compile opens, and its bytes are the shell line's" {
    printf '#include <hip/hip_runtime.h>\n__global__ void k() {}\nint main() {}\n' >p.hip
    printf '%s\n' 'schema: 1' 'name: m' 'target: gfx90a' \
        'fixtures: {p: {path: p, program: {source: p.hip}}}' >m.yaml
    exits 0 fixture lock m.yaml
    mv p built
    env -i PATH=/usr/bin:/bin strace -ff -qq -z -e trace=openat,execve -o trace \
        hipcc --offload-arch=gfx90a p.hip -o p
    cmp built p

    jq -r '.toolchain | (.programs, (.used[] | del(.by)[])) | to_entries[] | "\(.value)  \(.key)"' \
        m.lock >sums
    sha256sum --quiet -c sums
    cut -c67- sums | xargs realpath | sort -u >recorded
    # hipcc also asks the clang++ on PATH for its version, and clang looks for CUDA in /usr/local.
    grep -ho '"/usr/[^"]*", [O[]\|"/lib/[^"]*", O' trace.* | cut -d'"' -f2 | sort -u |
        grep -E '/include/.*[^/]$|\.(bc|a|o|pl)$|/hip[a-z.]*$|libLLVM|/(ld|lld|clang[-+][^/]*)$' |
        grep -v -e 'clang++$' -e ^/usr/local/ | xargs realpath | sort -u |
        while read -r path; do [[ -d $path ]] || echo "$path"; done >opened
    (($(wc -l <opened) > 250))
    diff <(comm -23 opened recorded) /dev/null
}

@test "a second clang changes nothing, and replacing or switching the used one is noticed" {
    own_llvm rocm
    tiny_kernel
    exits 0 fixture lock m.yaml --rocm rocm
    ln -s "/usr/lib/llvm-$CLANG/bin/clang" "rocm/bin/clang-$CLANG"
    builds cached --rocm rocm --locked

    cp -p rocm/bin/clang original
    flip_bit rocm/bin/clang $(($(stat -c %s original) - 1))
    touch -r original rocm/bin/clang
    builds built --rocm rocm
    says "bin/clang"
    exits 1 fixture build m.yaml --rocm rocm --locked

    cp original rocm/bin/clang
    builds cached --rocm rocm --locked
    ln -sf "/usr/lib/llvm-$CLANG/bin/clang" "rocm/bin/$CLANG_DRIVER"
    exits 1 fixture build m.yaml --rocm rocm --locked
    says 22.1
    says " $CLANG."
}

@test "a wrapper between hipcc and clang is part of the toolchain" {
    own_llvm rocm
    tiny_kernel
    rm "rocm/bin/$CLANG_DRIVER"
    for value in 2 3; do
        printf '%s\n' '#!/bin/sh' "exec $PWD/rocm/bin/clang -DVALUE=$value \"\$@\"" >"rocm/bin/$CLANG_DRIVER"
        chmod +x "rocm/bin/$CLANG_DRIVER"
        builds built --rocm rocm
        mv k.hsaco "$value.hsaco"
    done
    exits 1 cmp 2.hsaco 3.hsaco
}

@test "clang's configuration is part of the toolchain, with the files that it includes" {
    own_llvm rocm
    tiny_kernel
    echo @rocm.cfg | tee rocm/bin/clang.cfg >rocm/bin/clang++.cfg
    echo -DVALUE=2 >rocm/bin/rocm.cfg
    builds built --rocm rocm
    echo -DVALUE=3 >rocm/bin/rocm.cfg
    builds built --rocm rocm
    says bin/rocm.cfg
}

@test "a new header that hides a used one rebuilds, and so does a change to it" {
    own_compiler rocm include
    tiny_kernel
    builds built --rocm rocm
    echo 'typedef int int32_t;' >rocm/include/stdint.h
    builds built --rocm rocm
    says include/stdint.h
    builds cached --rocm rocm
    echo '#define VALUE 2' >>rocm/include/stdint.h
    builds built --rocm rocm
}

@test "the same install at another path has the same identity and reproduces the digests" {
    own_compiler here include
    tiny_kernel
    exits 0 fixture lock m.yaml --rocm here
    cp m.lock here.lock
    mv here there
    exits 0 fixture rebuild m.yaml --rocm there --json
    holds '.fixtures[0].status == "reproduced"'

    exits 0 fixture lock m.yaml --rocm there
    diff <(jq '.toolchain | del(.location)' here.lock) <(jq '.toolchain | del(.location)' m.lock)
    # Without being shown at the recorded path, it would have given other bytes.
    [[ $(jq .fixtures[0].sha256 here.lock) != "$(jq .fixtures[0].sha256 m.lock)" ]]
}

@test "another major version of clang is refused before anything is built" {
    tiny_kernel 'toolchain: {clang: 14}'
    exits 4 fixture build m.yaml
    says "asks for clang 14"
    says "(/usr/lib/llvm-$CLANG/bin/clang"
    says "clang $CLANG."
    [[ ! -e k.hsaco ]]
}

# bats test_tags=debian-12
@test "an instruction that clang 15 takes and clang 19 rejects stops only the build with 19" {
    local wmma='v_wmma_f32_16x16x16_f16 v[0:7], v[8:15], v[16:23], v[0:7]'
    tiny_kernel "toolchain: {assembles: [{instruction: '$wmma', flags: [-mwavefrontsize64]}]}"
    exits 4 fixture build m.yaml --target gfx1100 \
        --rocm "$("$REPO/ci/gfx950-toolchain" --clang 19 rocm)"
    says "clang 19."
    says "$wmma"
    says '"operands are not valid for this GPU or mode"'
    never_says "not on this GPU"
    [[ ! -e k.hsaco ]]

    exits 4 fixture build m.yaml --target gfx900
    says '"instruction not supported on this GPU"'
    says "is not on this GPU"
    builds built --target gfx1100
}

# bats test_tags=debian-12
@test "a target that the toolchain cannot build is its gap, and no compile error" {
    tiny_kernel
    exits 4 fixture build m.yaml --target gfx950
    says "clang 15.0.6"
    says $'invalid target ID \'gfx950\'\nName a newer ROCm with --rocm'
}

@test "a hipcc that does not run clang is named with its own words" {
    mkdir -p rocm/bin
    printf '#!/bin/sh\necho "no licence for you" >&2\nexit 9\n' >rocm/bin/hipcc
    chmod +x rocm/bin/hipcc
    tiny_kernel
    exits 4 fixture build m.yaml --rocm rocm
    says "rocm/bin/hipcc does not run clang"
    says "no licence for you"
}
