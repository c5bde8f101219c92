#!/usr/bin/env bats
# `inspect`, `diff` and `extract` on the archives that ar and llvm-ar write.
# shellcheck disable=SC2016 # the dollars are jq's

load common
load codeobj

LONG=a-name-that-is-too-long-for-a-header.o

# host_object OUTPUT FLAG...
host_object() {
    "$LLVM/clang" -x hip -nogpuinc -nogpulib -O1 --offload-arch=gfx90a -cuid=one -c -o "$1" "${@:2}" \
        "$CODE/kernels.hip"
}

# unbundled OBJECT: its code object, by LLVM's tools.
unbundled() {
    "$LLVM/llvm-objcopy" --dump-section=.hip_fatbin=fat "$1" /dev/null
    "$LLVM/clang-offload-bundler" --unbundle --type=o --input=fat --output=- \
        --targets=hipv4-amdgcn-amd-amdhsa--gfx90a
}

setup_file() {
    cd "$BATS_FILE_TMPDIR" || return
    mkdir changed
    host_object k.o
    host_object changed/k.o -DSTEP=4
    host_object $LONG -DWITH_CLEAR --offload-compress
    host_object rdc.o -fgpu-rdc
    device_code gfx942 bare.o
    echo 'int plain;' | cc -xc -c - -o plain.o
    printf odd >notes.txt
}

setup() {
    cd "$BATS_TEST_TMPDIR" || return
    cp -r "$BATS_FILE_TMPDIR"/{*.o,notes.txt,changed} .
}

# extract [KEY: VALUE]: out, from lib.a.
extract() {
    printf '%s\n' 'schema: 1' 'name: m' 'target: gfx90a' \
        "fixtures: {x: {path: out, extract: {source: lib.a, ${1:-}}}}" >m.yaml
    fixture build m.yaml "${@:2}"
}

@test "inspect lists each member's code, in every form of archive" {
    unbundled k.o >first && unbundled $LONG >second
    for archiver in ar "$LLVM/llvm-ar --format=gnu" "$LLVM/llvm-ar --format=bsd"; do
        rm -f lib.a
        $archiver rc lib.a notes.txt plain.o k.o $LONG bare.o
        exits 0 fixture inspect lib.a --json
        holds '.format == "static-library" and .member_count == 5'
        holds --arg all "k.o $(sha256_of first) $LONG $(sha256_of second) bare.o $(sha256_of bare.o)" \
            '[.code_objects[] | .member, .sha256] | join(" ") == $all'
    done
    exits 0 fixture inspect lib.a --kernel 'reverse(float*)'
    says 'lib.a: static library'
    says "gfx90a, index 1, in $LONG:"
    says '_Z7reversePf  reverse(float*)'
}

@test "a library runs on a target only if every member with device code does" {
    ar rc lib.a plain.o k.o $LONG
    exits 0 fixture inspect lib.a --for gfx90a
    exits 1 fixture inspect lib.a --for gfx942
    ar rc lib.a rdc.o
    exits 1 fixture inspect lib.a --for gfx90a
    says 'not linked yet, in rdc.o'
}

@test "extract takes the one object that fits, or the one at an index" {
    ar rc lib.a notes.txt k.o bare.o $LONG
    exits 2 extract
    says 'holds 2 code objects that fit'
    exits 0 extract 'index: 1'
    unbundled $LONG | cmp - out
    exits 0 extract '' --target gfx942
    cmp bare.o out
}

@test "a library without device code, a thin one and a damaged one each say so" {
    ar rc lib.a plain.o
    exits 0 fixture inspect lib.a
    says 'no device code: none of its members has any'
    ar rc lib.a rdc.o
    exits 2 extract
    says 'rdc.o: its device code is not linked yet'
    ar rcT thin.a k.o
    exits 2 fixture inspect thin.a
    says 'thin archive'
    head -c -100 lib.a >short.a
    exits 2 fixture inspect short.a
    says 'the static library is cut short'
}

@test "diff goes from members down to instructions" {
    ar rc a.a plain.o k.o $LONG
    ar rc b.a changed/k.o plain.o bare.o
    exits 1 fixture diff a.a b.a
    says 'member k.o: changed'
    says "member $LONG: removed"
    says 'member bare.o: added'
    says 'k.o: gfx90a: 1 kernel changed'
    says v_add3_u32
    says 'the order of the members changed'
    never_says plain.o
    exits 1 fixture diff a.a k.o
    says 'one is a static library, and the other is not'
}

@test "namesakes are paired by their order, and a member's time is only packaging" {
    ar qc a.a k.o changed/k.o
    ar qcU b.a k.o changed/k.o
    exits 1 fixture diff a.a b.a --json
    holds '.differences == ["packaging"] and .code_objects == [] and
        (.notes[0].message | contains("time"))'
}
