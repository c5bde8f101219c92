#!/usr/bin/env bats
# Findings, faults and timeouts, from a real program to every output.
# shellcheck disable=SC2016,SC2154 # jq has variables too, and bats sets stderr

load common
load checks

BUGS=$REPO/tests/data/sanitizer/bugs.hip
RACES='early_read early_write plain_update plain_reset in_place no_fence no_event early_copy'
WAITS='no_wait wrong_count any_order early_lds'
UNINITIALIZED='no_memset stale_index stale_branch'

setup_file() {
    cd "$BATS_FILE_TMPDIR" || return
    mkdir src
    cp "$BUGS" src
    hipcc --offload-arch=gfx90a -O2 -gline-tables-only -w src/bugs.hip -o bugs
}

# lines_of NAME: the places that bugs.hip marks with it, as a JSON array.
lines_of() {
    grep -nE "; +// .*\b$1\b|\) +// $1" "$BUGS" | sed 's|:.*||; s|^|src/bugs.hip:|' | jq -Rnc '[inputs] | sort'
}

bugs() {
    fixture exec --sanitize --target gfx90a -- "$MADE/bugs" "$@"
}

# finds KIND NAME...: each has that kind of finding on its marked lines, and its twin has none.
finds() {
    local name
    for name in "${@:2}"; do
        echo "$name: {run: {program: bugs, args: [$name]}, sanitize: true}"
        echo "$name-mended: {run: {program: bugs, args: [$name, mended]}, sanitize: true}"
    done | manifest bugs
    exits 1 fixture test m.yaml --json
    for name in "${@:2}"; do
        check_is "$name" failed hazard
        check_holds "$name" '([.findings[].kind] | unique) == [$kind] and
            ([.findings[].sites[].source] | unique) == $lines' \
            --arg kind "$1" --argjson lines "$(lines_of "$name")"
        check_holds "$name-mended" '.status == "passed" and .findings == []'
    done
}

@test "races are found on their lines, and not once mended" {
    # shellcheck disable=SC2086 # a list
    finds race $RACES
    check_holds early_read '.findings[0] | .kernel == "void early_read<false>(int*)" and
        (.sites[0].instruction | test("^ds_write_b32 at early_read\\+0x[0-9a-f]+$")) and
        (.message | test("^LDS offset 0x.*work-item \\(0, 0, 0\\).*work-item \\(127, 0, 0\\)"))'
    check_holds plain_update '.findings[0].message | startswith("offset 0 of the variable visits:")'
    check_holds early_copy '.findings[0] |
        (.message | contains("of 1024 bytes from hipMalloc at run+0x") and contains($lines[0])
            and contains("in stream 1") and contains("hipMemcpyAsync in stream 2")) and
        (.sites[1].instruction | startswith("hipMemcpyAsync at run+0x"))' \
        --argjson lines "$(lines_of allocation)"
}

@test "so are missing waits" {
    # shellcheck disable=SC2086 # a list
    finds wait $WAITS
}

@test "so are uninitialized values, but not those that are dropped or are padding" {
    # shellcheck disable=SC2086 # a list
    finds uninitialized $UNINITIALIZED
    exits 0 bugs harmless
}

@test "findings are the same whatever the threads and the addresses" {
    for name in plain_update no_event; do
        FIXTURE_DEVICE_THREADS=1 exits 66 bugs "$name"
        first=$stderr
        FIXTURE_DEVICE_THREADS=7 exits 66 bugs "$name"
        [[ $stderr == "$first" ]]
    done
}

@test "a finding reaches the text, JUnit, Markdown and the page" {
    manifest bugs <<<'racy: {run: {program: bugs, args: [early_read]}, sanitize: true}'
    exits 1 fixture test m.yaml --junit r.xml --summary r.md
    echo "$output$stderr" >r.txt
    fixture keygen ci
    fixture pack m.yaml --key ci.key -o b.tar.zst
    exits 1 fixture verify b.tar.zst --key ci.pub --json
    echo "$output" >r.json
    fixture report b.tar.zst --key ci.pub --results r.json -o site
    xmllint --noout r.xml
    for file in r.{txt,xml,md,json} site/index.html; do
        for words in 'LDS offset 0x' 'ds_read_b32 at early_read+0x' $(lines_of early_read | jq -r '.[]'); do
            tr -d '\134' <"$file" | grep -qF "$words"
        done
    done
}

@test "a fault names its line and that of the allocation, and leaves earlier findings" {
    exits 134 bugs race_and_fault
    says "($(lines_of overrun | jq -r '.[0]')), work-item (0, 0, 0)"
    says "($(lines_of allocation | jq -r '.[0]'))), and the address is 0 bytes past its end"
    says 'ds_read_b32 at early_read+0x'
}

# bats test_tags=debian-12
@test "a timeout says where the waves were, and leaves earlier findings" {
    manifest bugs <<'YAML'
plain: {run: {program: bugs, args: [race_and_hang]}, timeout: 2}
sanitized: {run: {program: bugs, args: [race_and_hang]}, timeout: 2, sanitize: true}
YAML
    exits 1 fixture test m.yaml --json -j 2
    for name in plain sanitized; do
        check_is "$name" failed timeout '1 wave of hang(int*) spinning: ' \
            "($(lines_of hang | jq -r '.[0]')); it is wave 1 of workgroup (0, 0, 0)" \
            '3 waves of hang(int*) at a barrier: s_barrier at hang+0x' \
            "($(lines_of hang | jq -r '.[1]')); the first is wave 0"
    done
    check_holds sanitized '[.findings[].kind] == ["race"]'
}

# bats test_tags=debian-12
@test "so does an interrupted exec" {
    exits 124 timeout 2 fixture exec --sanitize --target gfx90a -- "$MADE/bugs" race_and_hang
    says '3 waves of hang(int*) at a barrier'
    says 'ds_read_b32 at early_read+0x'
}

# bats test_tags=debian-12
@test "inlined code has the user's line, in DWARF 4 and 5 from clang 15 to 22" {
    mkdir -p rocm/include/hip kernels linker
    ln -s /usr/lib/llvm-22/bin/lld linker
    cat >rocm/include/hip/store.h <<'HIP'
inline __attribute__((device, always_inline)) void store(int *p) { *p = 1; }
HIP
    cat >kernels/k.hip <<'HIP'
#include <hip/store.h>
namespace mine {
inline __attribute__((device, always_inline)) void helper(int *p) { store(p + 4); }
extern "C" __attribute__((global)) void k(int *p) { helper(p); }
}
HIP
    names=()
    for flags in {15,22}\ -gdwarf-{4,5} '19 -g -gz -O0'; do
        names+=("clang${flags// /}")
        # shellcheck disable=SC2086 # a version and flags
        clang-${flags/ / -O1 } -x hip -nogpuinc -nogpulib --cuda-device-only --offload-arch=gfx90a \
            -B linker -mcode-object-version=4 -I"$PWD/rocm/include" \
            "$PWD/kernels/k.hip" -c -o "${names[-1]}"
    done
    for name in "${names[@]}"; do
        echo "$name: {launch: {object: $name, kernel: k, grid: 1, block: 1, args: [{buffer: x, size: 4}]}}"
    done | manifest "${names[@]}"
    exits 1 fixture test m.yaml --json
    for name in "${names[@]}"; do
        check_is "$name" failed fault ' (kernels/k.hip:3), work-item' '(buffer x)'
    done
}

# bats test_tags=debian-12
@test "the removal of a barrier, wait, fence or initialization is found, in a sample" {
    exits 0 "$REPO/tests/data/sanitizer/mutants/sweep" --kernels 2 --mutants 6 --seed 1
    says '| found |'
}
