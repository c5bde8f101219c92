#!/usr/bin/env bats
# `extract` fixtures: every container, against LLVM's own tools, and every way to fail.

load common
load codeobj

setup_file() {
    export MADE=$BATS_FILE_TMPDIR
    cd "$MADE" || return
    device_code gfx90a:xnack- off.co
    device_code gfx90a:xnack+ on.co
    device_code gfx950 gfx950.co
    device_code gfx9-4-generic generic.co
    offload_bundle plain gfx90a:xnack-=off.co gfx90a:xnack+=on.co gfx950=gfx950.co
    offload_bundle compressed gfx90a:xnack-=off.co gfx950=gfx950.co --compress
    host_program program --offload-arch=gfx90a --offload-arch=gfx942 -g
}

# extracts STATUS FILE TARGET [INDEX]: to out.co, which a failure must not leave behind.
extracts() {
    rm -f out.co
    cp "$2" source
    cat >m.yaml <<YAML
schema: 1
name: extracted
target: "$3"
fixtures:
  code: {path: out.co, extract: {source: source${4:+, index: $4}}}
YAML
    exits "$1" fixture build m.yaml
    (($1 == 0)) || [[ ! -e out.co ]]
}

# unbundled BUNDLER FILE TARGET
unbundled() {
    "$1" --unbundle --type=o --input="$2" --targets="hipv4-amdgcn-amd-amdhsa--$3" --output=theirs.co
}

@test "the bytes are those that two versions of clang's bundler give, plain or compressed" {
    for BUNDLER in clang-offload-bundler-{$((CLANG < 19 ? 19 : CLANG)),22}; do
        for flag in --bundle-align=1 --bundle-align=4096 --compress; do
            offload_bundle made gfx90a:xnack-="$MADE/off.co" gfx950="$MADE/gfx950.co" "$flag"
            extracts 0 made gfx950
            unbundled "$BUNDLER" made gfx950
            cmp out.co theirs.co
            cmp out.co "$MADE/gfx950.co"
        done
    done
}

@test "compressed versions 1 to 3 are read with zlib and with zstd, as clang reads them" {
    for version in 1 2 3; do
        for method in zlib zstd; do
            compress_bundle "$version" "$method" "$MADE/plain" made
            extracts 0 made gfx90a:xnack+
            unbundled clang-offload-bundler-22 made gfx90a:xnack+
            cmp out.co theirs.co
        done
    done
}

@test "a bare code object is copied if it fits" {
    extracts 0 "$MADE/off.co" gfx90a
    cmp out.co "$MADE/off.co"
    extracts 2 "$MADE/off.co" gfx90a:xnack+
    says 'holds no code object for gfx90a:xnack+, only for gfx90a:xnack-'
}

@test "a program's fat binary is read, compressed or not" {
    host_program squeezed --offload-arch=gfx90a --offload-arch=gfx942 --offload-compress
    for file in "$MADE/program" squeezed; do
        extracts 0 "$file" gfx942:xnack-
        "$LLVM/llvm-objcopy" --dump-section .hip_fatbin=fat "$file" copy
        unbundled clang-offload-bundler-22 fat gfx942
        cmp out.co theirs.co
    done
}

@test "several that fit are listed, and a feature or an index chooses" {
    extracts 2 "$MADE/plain" gfx90a
    says 'holds 2 code objects that fit gfx90a; choose one with a feature'
    says 'index 1: gfx90a:xnack+'
    extracts 0 "$MADE/plain" gfx90a 1
    cmp out.co "$MADE/on.co"
    extracts 2 "$MADE/plain" gfx90a 2
    says 'has no index 2 among its 2 code objects for gfx90a'
}

@test "an index counts across bundles in a row" {
    offload_bundle other gfx950="$MADE/generic.co" --compress
    cat "$MADE/compressed" <(head -c 100 /dev/zero) other >row
    extracts 2 row gfx950
    says 'choose one with an index'
    extracts 0 row gfx950 1
    cmp out.co "$MADE/generic.co"
}

@test "a generic code object serves its processors, and yields to their own" {
    offload_bundle both gfx9-4-generic="$MADE/generic.co" gfx950="$MADE/gfx950.co"
    extracts 0 both gfx942
    cmp out.co "$MADE/generic.co"
    extracts 0 both gfx950
    cmp out.co "$MADE/gfx950.co"
}

@test "no object for the target lists the targets that there are" {
    extracts 2 "$MADE/plain" gfx942
    says 'holds no code object for gfx942, only for gfx90a:xnack+, gfx90a:xnack-, gfx950'
}

@test "an unknown version or method is named" {
    cp "$MADE/compressed" file && put_bytes file 4 '\x04'
    extracts 2 file gfx950
    says 'unknown version 4 of the compressed bundle format'
    cp "$MADE/compressed" file && put_bytes file 6 '\x02'
    extracts 2 file gfx950
    says 'unknown compression method 2'
    cp "$MADE/gfx950.co" file && put_bytes file 8 '\x05'
    extracts 2 file gfx950
    says 'unknown code object version 7'
}

@test "a cut file of any kind is called cut" {
    for file in plain compressed gfx950.co program; do
        head -c -9 "$MADE/$file" >short
        extracts 2 short gfx950
        says 'is cut short'
    done
}

@test "a wrong hash or size in the header is damage" {
    cp "$MADE/compressed" file && flip_bit file 24
    extracts 2 file gfx950
    says 'is damaged: its contents have the hash'
    cp "$MADE/compressed" file && flip_bit file 19
    extracts 2 file gfx950
    says 'and its header says'
}

@test "a bundle past the decompression limit is refused at once" {
    cp "$MADE/compressed" file && put_bytes file 21 '\x01'
    extracts 2 file gfx950
    says 'and the limit is 16 GiB'
}

@test "a file of debug information says so" {
    objcopy --only-keep-debug "$MADE/program" debug
    extracts 2 debug gfx90a
    says 'it has debug information only'
    "$LLVM/llvm-objcopy" --only-keep-debug "$MADE/gfx950.co" debug
    extracts 2 debug gfx950
    says 'it has debug information only'
}

@test "device code that was moved to .kpack says so" {
    echo ../.kpack/blas_lib_gfx90a.kpack >reference
    "$LLVM/llvm-objcopy" --set-section-type .hip_fatbin=8 --add-section .rocm_kpack_ref=reference \
        "$MADE/program" split
    extracts 2 split gfx90a
    says 'its device code was moved to .kpack files'
}

@test "a file that is no container is named for what it is" {
    extracts 2 /usr/bin/true gfx90a
    says 'holds no device code: it has no .hip_fatbin section'
    echo 'version https://git-lfs.github.com/spec/v1' >file
    extracts 2 file gfx90a
    says 'it is a Git LFS pointer'
    : >file
    extracts 2 file gfx90a
    says 'it is empty'
}
