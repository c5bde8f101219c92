#!/usr/bin/env bats
# The decoder beside LLVM's, over every opcode of every encoding; what the tests confirm; and faults
# that only hand-written code can have.

load common
load checks

# Most words are no instruction, for which it exits 1.
llvm_mc() {
    llvm-mc-22 -triple=amdgcn-amd-amdhsa "$@" 2>/dev/null || (($? == 1))
}

# The disassembler also prints operands that no instruction can have. The assembler drops those.
agrees_with_llvm() {
    local options=("-mcpu=$1")
    [[ $1 == gfx9* ]] || options+=(-mattr=+real-true16) # which writes the halves of registers
    instructions words "$1" >encodings
    llvm_mc "${options[@]}" --disassemble encodings >text
    sed -i -e /Invalid/d -e /v_illegal/d text
    llvm_mc "${options[@]}" --show-encoding text >listing
    exits 0 instructions compare "$1" <listing
    says ' opcodes, 0 disagreements'
}

@test "the decoder agrees with llvm-mc on gfx90a" {
    agrees_with_llvm gfx90a
}

@test "the decoder agrees with llvm-mc on gfx942" {
    agrees_with_llvm gfx942
}

@test "the decoder agrees with llvm-mc on gfx950" {
    agrees_with_llvm gfx950
}

# bats test_tags=debian-12
@test "the decoder agrees with llvm-mc on RDNA 3, 3.5 and 4" {
    agrees_with_llvm gfx1100
    agrees_with_llvm gfx1151
    agrees_with_llvm gfx1201
}

@test "the comparison notices code that is read for the wrong target" {
    agrees_with_llvm gfx950
    exits 1 instructions compare gfx90a <listing
    says 'we have another name'
    says 'we have no such opcode'
    says 'LLVM has no such opcode'
}

# bats test_tags=debian-12
@test "each opcode that runs is confirmed by a test, and the manual's table has the counts" {
    exits 0 "$REPO/tests/data/instructions/confirm" log
    exits 0 instructions unconfirmed log
    [[ -z $output ]]
    instructions coverage log >counted
    sed -n '/^| Group/,/^| all /p' "$REPO/docs/instructions.md" | diff - <(grep . counted)

    sed -i '/^gfx942 v_add_f32$/d' log
    exits 0 instructions unconfirmed log
    [[ $output == 'gfx942 v_add_f32' ]]
}

# assembled BODY: a manifest whose check runs it with 8 VGPRs and no LDS, and wants 11 in v0.
assembled() {
    sed "s/BODY/$1/" "$REPO/tests/data/instructions/kernel.s" |
        clang-22 -target amdgcn-amd-amdhsa -mcpu=gfx90a -x assembler - -o kernel
    from_hex eleven 0b000000
    manifest kernel <<'YAML'
runs:
  launch: {object: kernel, kernel: k, grid: 1, block: 1, args: [{buffer: x, size: 4}]}
  expect: {buffers: {x: {file: eleven, type: u32}}}
YAML
}

@test "a register that the descriptor does not allot is a fault that names it" {
    assembled 'v_mov_b32 v7, 11\nv_mov_b32 v0, v7'
    exits 0 fixture test m.yaml
    assembled 'v_mov_b32 v8, 11\nv_mov_b32 v0, v8'
    exits 1 fixture test m.yaml --json
    check_is runs failed fault 'v_mov_b32 at k+0x8' 'uses v8' 'only v0 to v7'
}

@test "a kernel with no LDS reads 0 there, and faults if it writes" {
    assembled 'v_mov_b32 v2, 5\nds_read_b32 v2, v2\nv_add_u32 v0, 11, v2'
    exits 0 fixture test m.yaml
    assembled 'ds_write_b32 v0, v0'
    exits 1 fixture test m.yaml --json
    check_is runs failed fault 'write of 4 bytes at LDS offset 0x0'
}
