#!/usr/bin/env bats
# shellcheck disable=SC2016 # the dollars are jq's

load common
load codeobj

# A fixed cuid leaves only the difference that a test is about.
setup_file() {
    export MADE=$BATS_FILE_TMPDIR
    cd "$MADE" || return
    device_code gfx90a object -cuid=one
    device_code gfx90a changed -cuid=one -DSTEP=4
    host_program program --offload-arch=gfx90a -cuid=one
}

# differs A B SUMMARY
differs() {
    exits 1 fixture diff "$1" "$2" --json
    holds --arg summary "$3" '.same == false and .summary == $summary'
}

@test "the same bytes exit with 0" {
    cp "$MADE/program" copy
    exits 0 fixture diff "$MADE/program" copy
    says 'same: the bytes are the same'
}

@test "another output name changes only the cuid" {
    device_code gfx950 a && device_code gfx950 b
    differs a b 'only the cuid differs'
    host_program a --offload-arch=gfx90a && host_program b --offload-arch=gfx90a --offload-compress
    differs a b 'only the cuid differs, apart from the compression'
}

@test "a cuid with a leading zero, and so a shorter name, is only the cuid too" {
    local i=0
    for (( ; ; i++)); do
        [[ $(printf %s "$i" | md5sum) != ??????????????0* ]] || break
    done
    host_program short --offload-arch=gfx90a -cuid="$i"
    grep -qaP '__hip_cuid_[0-9a-f]{1,15}\x00' short
    differs "$MADE/program" short 'only the cuid differs'
}

@test "a path of any length is only an embedded path, under either linker" {
    for linker in bfd lld; do
        host_program a --offload-arch=gfx90a -cuid=one -fuse-ld="$linker"
        for path in /build/b.hsaco /a.co "/home/me/my work/$(printf 'deep/%.0s' {1..30})a.hsaco"; do
            host_program b --offload-arch=gfx90a -cuid=one -fuse-ld="$linker" -DOBJECT="\"$path\""
            differs a b 'only an embedded path differs'
            holds --arg path "$path" '.paths == [{a: "/build/a.hsaco", b: $path}]'
        done
    done
}

@test "the path of an assertion in device code is only an embedded path" {
    mkdir deeper
    printf '#include <hip/hip_runtime.h>\n#include <cassert>\n%s\n' \
        '__global__ void k(int *p) { assert(*p); }' | tee k.hip >deeper/k.hip
    hipcc --genco --offload-arch=gfx90a k.hip -o a
    hipcc --genco --offload-arch=gfx90a deeper/k.hip -o b
    differs a b "only an embedded path differs$( ((CLANG < 19)) || echo ', apart from the cuid')"
}

@test "a real change beside a path is never put down to the path" {
    for change in -DSTATUS=13 -DGREETING='"hullo"' -Wl,-z,now; do
        host_program b --offload-arch=gfx90a -cuid=one -DOBJECT='"/build/12345678a.hsaco"' "$change"
        exits 1 fixture diff "$MADE/program" b
        says "the host's part differs in"
        says 'the kernels are the same; an embedded path differs too'
    done
}

@test "two paths that were swapped in the source are a real change" {
    host_program a --offload-arch=gfx90a -cuid=one -DGREETING='"/in/x"' -DOBJECT='"/to/y"'
    host_program b --offload-arch=gfx90a -cuid=one -DGREETING='"/to/y"' -DOBJECT='"/in/x"'
    differs a b "the host's part differs in .rodata; the kernels are the same"
}

@test "-g changes only debug information" {
    device_code gfx90a debugged -cuid=one -g
    differs "$MADE/object" debugged 'only debug information differs'
    host_program debugged --offload-arch=gfx90a -g
    differs "$MADE/program" debugged 'only debug information differs, apart from the cuid'
    holds '.differences == ["debug", "cuid"]'
    strip -o stripped "$MADE/program"
    differs "$MADE/program" stripped 'only debug information differs'
}

@test "a changed kernel shows its first differing instructions" {
    exits 1 fixture diff "$MADE/object" "$MADE/changed"
    says 'sections changed: .text'
    says 'kernel changed in code: add'
    grep -qE '^ +- .*v_add3_u32 .*, 3,' <<<"$output"
    grep -qE '^ +\+ .*v_add3_u32 .*, 4,' <<<"$output"
    says 'different: 1 kernel changed'
    never_says reverse
}

@test "an inserted instruction is shown alone" {
    sed 's/s_nop 1/s_nop 1\ns_barrier/' "$CODE/handwritten.s" >longer.s
    assemble gfx90a "$CODE/handwritten.s" a && assemble gfx90a longer.s b
    differs a b '2 kernels changed'
    holds '.code_objects[0].kernels[0] | .a_instructions == [] and
        [.b_instructions[].text] == ["s_barrier"]'
}

@test "kernels and code objects that were added or removed are named" {
    device_code gfx90a other -cuid=one -DWITH_CLEAR -DWITHOUT_REVERSE
    exits 1 fixture diff "$MADE/object" other
    says 'kernel added: clear'
    says 'kernel removed: _Z7reversePf  reverse(float*)'
    host_program wider --offload-arch=gfx90a --offload-arch=gfx942 -cuid=one
    differs "$MADE/program" wider 'the code object for gfx942 was added'
}

@test "another target or version is said first" {
    device_code gfx950 other -cuid=one -mcode-object-version=5
    exits 1 fixture diff "$MADE/object" other
    says 'the target changed from gfx90a to gfx950, the code object version changed from 6 to 5'
}

@test "one code object in two containers differs only in packaging" {
    offload_bundle wrapped gfx90a="$MADE/object" --compress
    differs "$MADE/object" wrapped 'only the packaging differs: the code and data are the same'
}

@test "the compression, the cuid and debug information are named beside a changed kernel" {
    device_code gfx90a other -cuid=two -DSTEP=4 -g
    offload_bundle a gfx90a="$MADE/object"
    offload_bundle b gfx90a=other --compress
    differs a b '1 kernel changed; debug information, the cuid and the compression differ too'
    holds '.differences == ["substance", "debug", "cuid", "packaging"]'
    exits 1 fixture diff a b
    says 'the compression changed from none to zstd (format 3)'
}

@test "each way of storing the same code objects is told from the others" {
    device_code gfx942 second -cuid=one
    offload_bundle plain gfx90a="$MADE/object" gfx942=second
    offload_bundle swapped gfx942=second gfx90a="$MADE/object"
    offload_bundle one gfx90a="$MADE/object" && offload_bundle two gfx942=second
    cat one two >row
    compress_bundle 2 zlib plain zlib && compress_bundle 3 zstd plain zstd
    ZSTD_CLEVEL=19 compress_bundle 3 zstd plain harder
    for case in 'plain swapped the order of the code objects changed' \
        'plain row the number of offload bundles changed from 1 to 2' \
        'zlib zstd the compression changed from zlib (format 2) to zstd (format 3)' \
        'zstd harder the compression has another level'; do
        read -r a b words <<<"$case"
        differs "$a" "$b" 'only the packaging differs: the code and data are the same'
        holds --arg words "$words" '.notes | length == 1 and (.[0].message | startswith($words))'
    done
}

@test "the order of the kernels is named, alone and beside a change" {
    compile() {
        printf 'kernel void %s(global int *p) { *p = %s; }\n' "${@:2}" |
            "$LLVM/clang" -x cl -nogpulib -target amdgcn-amd-amdhsa -mcpu=gfx90a - -o "$1"
    }
    compile a first 1 second 2 && compile b second 2 first 1 && compile c second 3 first 1
    differs a b 'the order of the kernels changed'
    differs a c '1 kernel changed, the order of the kernels changed'
}

@test "a program is not taken for the code object in it" {
    exits 1 fixture diff "$MADE/program" "$MADE/object"
    says "one is a host's file, and the other device code alone"
}

@test "other files differ at an offset, and damaged or absent ones exit with 2" {
    echo abcd >a && echo abXde >b
    differs a b 'the bytes differ from offset 2 (sizes 5 and 6)'
    head -c -9 "$MADE/object" >short
    exits 2 fixture diff "$MADE/object" short
    says 'short: the ELF file is cut short'
    exits 2 fixture diff a absent
}

@test "one changed bit among the 14,075 kernels of the real Tensile object is found" {
    local object
    object=$("$REPO/ci/tensile-library" --debian)/TensileLibrary_gfx90a.co
    cp "$object" changed
    # Its code lies 4096 bytes lower in the file than in memory.
    read -r address _ name < <("$LLVM/llvm-nm" -D --no-sort "$object" | grep -m1 ' T ')
    flip_bit changed $((16#$address - 4096))
    differs "$object" changed '1 kernel changed'
    holds --arg name "$name" '.code_objects[0].kernels[0] |
        .name == $name and .b_instructions[0].offset == 0'
}

# publish NAME CODE NOTE [MORE FIXTURES]: NAME.tar.zst and NAME/m.lock.
publish() {
    mkdir "$1"
    cp "$MADE/$2" "$1/source.co"
    cat >"$1/m.yaml" <<YAML
schema: 1
name: compared
target: gfx90a # $3
fixtures:
  code: {path: out/code.co, extract: {source: source.co}}
  ${4:-}
YAML
    [[ -e k.key ]] || fixture keygen k
    fixture lock "$1/m.yaml" && fixture pack "$1/m.yaml" --key k.key -o "$1.tar.zst"
}

@test "bundles are compared down to instructions, with the cause" {
    publish a object first && publish again object first
    publish b changed second 'extra: {path: out/extra, file: {source: source.co}}'
    exits 0 fixture diff a.tar.zst again.tar.zst --key k.pub
    says 'they are the same bundle'
    exits 1 fixture diff a.tar.zst b.tar.zst
    says 'a.tar.zst is unverified'
    says '; 1 kernel changed'
    says 'source.co changed'
    says 'v_add3_u32'
    says 'fixture extra: added'
    says 'file m.yaml: changed'
    fixture keygen other
    exits 3 fixture diff a.tar.zst b.tar.zst --key other.pub
    flip_bit again.tar.zst 0
    exits 3 fixture diff a.tar.zst again.tar.zst --key k.pub
}

@test "locks are compared with locks and with bundles" {
    publish a object first && publish b changed first
    exits 0 fixture diff a/m.lock a.tar.zst
    exits 1 fixture diff a/m.lock b.tar.zst
    says 'source.co changed'
    exits 1 fixture diff b.tar.zst a/m.lock
    jq '.isolated = false' a/m.lock >saved.json
    exits 0 fixture diff a/m.lock saved.json
    says 'only saved.json was built under --no-sandbox'
    cp b/m.lock saved.json
    exits 1 fixture diff a/m.lock saved.json --json
    holds ".fixtures[0] | .name == \"code\" and .causes[0].kind == \"source\" and
        .b.sha256 == \"$(sha256_of "$MADE/changed")\""
    jq 'del(.mount)' b/m.lock >saved.json
    exits 2 fixture diff saved.json a/m.lock
    says 'saved.json: "mount" must be'
    exits 2 fixture diff a/m.lock "$MADE/object"
    says 'compare two of those, or two binaries'
}
