#!/usr/bin/env bats
# The decoder beside LLVM's, over every opcode of every encoding.

load common

# Most words are no instruction, for which it exits 1.
llvm_mc() {
    llvm-mc-22 -triple=amdgcn-amd-amdhsa "$@" 2>/dev/null || (($? == 1))
}

# The disassembler also prints operands that no instruction can have. The assembler drops those.
agrees_with_llvm() {
    instructions words >encodings
    llvm_mc "-mcpu=$1" --disassemble encodings >text
    sed -i /Invalid/d text
    llvm_mc "-mcpu=$1" --show-encoding text >listing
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

@test "the comparison notices code that is read for the wrong target" {
    agrees_with_llvm gfx950
    exits 1 instructions compare gfx90a <listing
    says 'we have another name'
    says 'we have no such opcode'
    says 'LLVM has no such opcode'
}

@test "the manual's table of coverage is the one that the tables give" {
    instructions coverage >counted
    sed -n '/^| Family/,/^| all /p' "$REPO/docs/instructions.md" | diff - counted
}
