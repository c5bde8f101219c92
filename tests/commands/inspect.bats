#!/usr/bin/env bats

load common
load codeobj

setup_file() {
    export MADE=$BATS_FILE_TMPDIR
    cd "$MADE" || return
    device_code gfx90a:xnack- gfx90a.co
    device_code gfx950 gfx950.co -mcode-object-version=5
    assemble gfx90a "$CODE/handwritten.s" handwritten
    offload_bundle both gfx90a:xnack-=gfx90a.co gfx950=gfx950.co --compress
}

# without_comgr COMMAND...
without_comgr() {
    local library hidden=()
    for library in $(/sbin/ldconfig -p | awk '/libamd_comgr/ { print $NF }'); do
        hidden+=(--ro-bind /dev/null "$(realpath "$library")")
    done
    bwrap --dev-bind / / "${hidden[@]}" "$@"
}

@test "each code object has its target, version, size, digest and kernels" {
    exits 0 fixture inspect "$MADE/both" --json
    holds '[.code_objects[] | [.target, .version, .kernel_count, .compression]] ==
        [["gfx90a:xnack-", 6, 2, "zstd"], ["gfx950", 5, 2, "zstd"]]'
    holds ".code_objects[1] | .sha256 == \"$(sha256_of "$MADE/gfx950.co")\" and
        .size == $(stat -c %s "$MADE/gfx950.co") and [.kernels[].name] == [\"_Z7reversePf\", \"add\"]"
    exits 0 fixture inspect "$MADE/both"
    says 'gfx950: version 5'
    says "sha256 $(sha256_of "$MADE/gfx90a.co")"
    says '    add'
}

@test "every processor that LLVM knows is named from its ELF header" {
    local processor
    for processor in $("$LLVM/clang" --target=amdgcn -mcpu=help 2>&1 | awk '$1 ~ /^gfx/ { print $1 }'); do
        "$LLVM/llvm-mc" -triple=amdgcn-amd-amdhsa -mcpu="$processor" -filetype=obj -o o </dev/null
        fixture inspect o | grep -q "^  $processor: version 6" || { echo "$processor" && false; }
    done
    [[ -n $processor ]]
}

# bats test_tags=debian-12
@test "a library of several sources is listed as roc-obj-ls lists it" {
    for i in 1 2 3; do
        host_program "$i.o" -c -fPIC --offload-arch={gfx906,gfx90a:xnack+} -Dmain="main$i" \
            -Dadd="add$i" -Dreverse="reverse$i" -Dcounter="counter$i" -Wno-unused-command-line-argument
    done
    cc -shared -o library.so {1,2,3}.o
    exits 0 "$REPO/ci/roc-obj-agreement" library.so
    says 'the same 6 code objects'
    exits 0 fixture inspect library.so --for gfx90a --index 2 --json
    holds '[.code_objects[] | .index, .kernels[1].name] == [2, "add3"]'

    host_program 4.o -c -fPIC --offload-arch=gfx906 -Wno-unused-command-line-argument
    cc -shared -o library.so {1,2,3,4}.o
    exits 1 fixture inspect library.so --for gfx90a
    says 'has code for it in only 3 of its 4 offload bundles'
}

@test "--for answers whether the file can run there" {
    exits 0 fixture inspect "$MADE/both" --for GFX90A:sramecc+:xnack- --json
    holds '.for.runs and [.code_objects[].target] == ["gfx90a:xnack-"]'
    exits 1 fixture inspect "$MADE/both" --for gfx90a:xnack+
    says 'holds code only for gfx90a:xnack-, gfx950; build it with --offload-arch=gfx90a:xnack+'
    exits 1 fixture inspect /usr/bin/true --for gfx90a
    says 'holds no device code'
    exits 2 fixture inspect "$MADE/both" --for gfx9422
    says 'did you mean "gfx942"?'
}

@test "generic code runs only from version 6" {
    device_code gfx9-4-generic generic.co
    exits 0 fixture inspect generic.co --for gfx950
    put_bytes generic.co 8 '\x03'
    exits 1 fixture inspect generic.co --for gfx950
    says 'needs code object version 6, not 5'
}

@test "--kernel shows arguments and resources, by symbol, source name or pattern" {
    exits 0 fixture inspect "$MADE/gfx950.co" --kernel add --json
    holds '.code_objects[0].kernels[0] | [.arguments[] | [.offset, .size, .kind]] ==
        [[0, 8, "global_buffer"], [8, 8, "by_value"], [16, 4, "by_value"]] and
        .metadata[".symbol"] == "add.kd"'
    for name in _Z7reversePf reverse '*rev*'; do
        exits 0 fixture inspect "$MADE/gfx90a.co" --kernel "$name" --json
        holds '[.code_objects[0].kernels[].resources.lds_bytes] == [256]'
    done
    exits 2 fixture inspect "$MADE/gfx90a.co" --kernel ad
    says 'has no kernel "ad"; did you mean "add"?'
}

@test "--disassemble gives the words and mnemonics that llvm-objdump gives" {
    exits 0 fixture inspect "$MADE/gfx90a.co" --kernel add --disassemble --json
    jq -r '.code_objects[0].kernels[0].instructions[] |
        "\(.text | split(" ")[0]) \(.words | ascii_upcase)"' <<<"$output" >ours
    "$LLVM/llvm-objdump" --disassemble-symbols=add "$MADE/gfx90a.co" |
        sed -nE 's|^\s+(\w+).*// [0-9A-F]+: ([0-9A-F ]*[0-9A-F]).*|\1 \2|p' | sed /s_endpgm/q >theirs
    grep -q v_add3_u32 theirs
    diff ours theirs
}

@test "words that are no instructions do not stop the disassembly" {
    sed 's/s_nop 1/.long 0xffffffff/' "$CODE/handwritten.s" >odd.s
    assemble gfx90a odd.s odd
    exits 0 fixture inspect odd --kernel first --disassemble --json
    holds '[.code_objects[0].kernels[0].instructions[].text] == [".long 0xffffffff", "s_endpgm"]'
}

@test "an amd_comgr that does not know the target says so" {
    cp "$MADE/gfx90a.co" future.co && put_bytes future.co 48 '\x7f'
    exits 0 fixture inspect future.co --kernel add
    says 'unknown-0x7f'
    exits 4 fixture inspect future.co --disassemble
    says 'is too old for unknown-0x7f'
}

@test "without amd_comgr the main metadata is still shown, and disassembly is not" {
    exits 0 without_comgr fixture inspect "$MADE/gfx90a.co" --kernel reverse
    says 'lds_bytes                256'
    says 'only the main fields of the metadata are shown: amd_comgr'
    exits 4 without_comgr fixture inspect "$MADE/gfx90a.co" --disassemble
    says 'amd_comgr'
    exits 0 without_comgr fixture inspect "$MADE/gfx90a.co"
    never_says 'amd_comgr'
}

@test "an amd_comgr that aborts does not take the command with it" {
    mkdir -p rocm/bin rocm/lib && cp /usr/bin/true rocm/bin/hipcc
    cc -shared -fPIC -o rocm/lib/libamd_comgr.so.2 -Wl,--no-as-needed -lamd_comgr -x c - \
        <<<'void abort(void); void amd_comgr_disassemble_instruction(void) { abort(); }'
    exits 4 fixture inspect "$MADE/gfx90a.co" --disassemble --rocm rocm --json
    holds '.error.message | contains("could not disassemble the code: it crashed")'
}

@test "hand-written objects are read by their ELF header and symbols" {
    exits 0 fixture inspect "$MADE/handwritten" --kernel 'first*' --disassemble --json
    holds '.code_objects[0] | .target == "gfx90a" and .version == 5 and
        [.kernels[].instructions | length] == [2, 2] and .kernels[0].arguments[1].name == "D" and
        .kernels[0].resources.lds_bytes == 70000 and .kernels[1].problem == "it has no metadata"'
}

@test "an unlinked object is listed, and cannot run" {
    exits 1 fixture inspect "$MADE/handwritten.o" --for gfx90a --disassemble
    says '2 kernels, not linked'
    says 's_nop 1'
    says 'is not linked; link it with'
}

# bats test_tags=debian-12
@test "a version 2 object has its target in a note and no .kd symbols" {
    clang-15 -target amdgcn-amd-amdhsa -mcpu=gfx803 -mcode-object-version=2 "$CODE/version2.s" -o old
    put_bytes old 48 '\0\0\0\0'
    exits 0 fixture inspect old --kernel old --disassemble --json
    holds '.code_objects[0] | .target == "gfx803" and .version == 2 and (.kernels[0] |
        [.arguments[].offset] == [0, 8] and .resources.lds_bytes == 32 and
        [.instructions[].text] == ["s_mov_b32 s0, 7", "s_endpgm"])'
}

@test "the real Tensile object is listed without hashing it, and one kernel is shown" {
    local object
    object=$("$REPO/ci/tensile-library" --debian)/TensileLibrary_gfx90a.co
    exits 0 fixture inspect "$object"
    says 'gfx90a: version 4, 396 MB, 14075 kernels'
    says 'and 14055 more; --all lists them'
    says '--sha256 adds them'
    local kernel=${lines[2]// /}
    exits 0 fixture inspect "$object" --kernel "$kernel" --disassemble --json
    holds '.code_objects[0] |
        .sha256 == "fe6b11190fb01d67e219a31802d1ec4a55e18c19e8713b9e332216ef4b39ffc9" and
        (.kernels[0] | any(.arguments[]; .name == "SizesSum0") and
            .instructions[-1].text == "s_endpgm")'
    exits 2 fixture inspect "$object" --disassemble
    says 'choose with --kernel'
}

@test "a kernel's name cannot steer the terminal" {
    perl -0777 -pe 's/first_of_two/\e[2J\nfirst_o/g' "$MADE/handwritten" >evil
    exits 0 fixture inspect evil
    says '\x1b[2J\x0afirst_o'
}

@test "a damaged or foreign file exits with 2" {
    cp "$MADE/both" damaged && flip_bit damaged 24
    exits 2 fixture inspect damaged
    says 'is damaged'
    exits 2 fixture inspect "$CODE/kernels.hip" --json
    holds '.error.message | contains("it is not a code object")'
}

@test "a bundle is shown with its code, and is unverified without a key" {
    cp "$MADE/both" .
    cat >m.yaml <<YAML
schema: 1
name: shown
target: gfx950
fixtures:
  public: {path: out/public.co, extract: {source: both}}
  private: {path: out/private.co, publish: false, extract: {source: both}}
YAML
    fixture keygen ours && fixture keygen theirs && fixture pack m.yaml --key ours.key -o b.tar.zst
    exits 0 fixture inspect b.tar.zst
    says 'signer  unverified'
    says 'gfx950: version 5'
    exits 0 fixture inspect b.tar.zst --json
    holds '.bundle.verified == false and [.fixtures[].status] == ["unverified", "unpublished"]'
    exits 0 fixture inspect - --key ours.pub --for gfx950 --json <b.tar.zst
    holds '.bundle.verified and .for.runs and .fixtures[0].code_objects[0].kernel_count == 2 and
        any(.files[]; .path == "m.yaml")'
    exits 3 fixture inspect b.tar.zst --key theirs.pub
    exits 3 fixture inspect both --key ours.pub
    never_says gfx950
}
