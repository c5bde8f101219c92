#!/usr/bin/env bats
# `launch` checks on the CPU device.

load common
load checks

setup_file() {
    compile_kernels gfx90a
}

# launch NAME KERNEL BLOCK ARGUMENTS [EXPECTED-BUFFERS]
launch() {
    echo "$1: {launch: {object: kernels-gfx90a, kernel: $2, grid: [1], block: [$3], args: [$4]}"
    echo "  ${5:+, expect: {buffers: {$5\}\}} }"
}

@test "scalars of every size land at their offsets" {
    from_hex scalars.bin feffffffffffffff 000000000000e0bf 0000c03f 01000200
    launch scalars scalars 1 \
        '{f32: 1.5}, {i64: -2}, {bytes: "01000200"}, {f64: -0.5}, {buffer: out, size: 24}' \
        "out: {sha256: $(sha256_of scalars.bin)}" | manifest kernels-gfx90a
    exits 0 fixture test m.yaml --json
    check_holds scalars '.dispatches == 1 and .device == "cpu"'
}

@test "a C++ kernel is found by its plain name, and gets a 3-D grid and dynamic LDS" {
    from_hex shape.bin 02000000 03000000 04000000 05000000 06000000 07000000
    manifest kernels-gfx90a <<'Y'
shape:
  launch:
    {object: kernels-gfx90a, kernel: shape, grid: [2, 3, 4], block: [5, 6, 7], shared: 1024,
     args: [{buffer: out, size: 24}]}
  expect: {buffers: {out: {file: shape.bin, type: u32}}}
Y
    exits 0 fixture test m.yaml
}

@test "a random buffer is SplitMix64's published sequence" {
    from_hex draws.bin afcd1d7b39a820e2 f465b9a16a9e786e
    launch draws copy_bytes 16 \
        '{buffer: to, size: 16}, {buffer: from, type: u64, count: 2, random: 0}, {i32: 16}' \
        'to: {file: draws.bin}' | manifest kernels-gfx90a
    exits 0 fixture test m.yaml
}

@test "a wrong buffer shows how many elements differ, the first and the worst" {
    from_hex found.bin 0000803f 00000040 00004040 00008040 # 1 2 3 4
    from_hex wanted.bin 0000803f 00002040 00004040 00000041 # 1 2.5 3 8
    local arguments='{buffer: to, size: 16}, {buffer: from, file: found.bin}, {i32: 16}'
    {
        launch exact copy_bytes 16 "$arguments" 'to: {file: wanted.bin, type: f32}'
        launch loose copy_bytes 16 "$arguments" 'to: {file: wanted.bin, type: f32, abs: 0.5, rel: 0.5}'
        launch digest copy_bytes 16 "$arguments" "to: {sha256: $(sha256_of wanted.bin)}"
    } | manifest kernels-gfx90a
    exits 1 fixture test m.yaml --json
    check_is exact failed output "2 of 4 f32" "first: element 1 is 2, expected 2.5" \
        "worst: element 3 is 4, expected 8"
    check_is loose passed
    check_is digest failed output "$(sha256_of found.bin)" "$(sha256_of wanted.bin)"
}

@test "a store past a buffer's end or through a null pointer is a fault" {
    {
        launch past store_one 64 '{buffer: to, size: 252}'
        launch nowhere store_one 1 '{u64: 0}'
    } | manifest kernels-gfx90a
    exits 1 fixture test m.yaml --json
    check_is past failed fault store_one 63 252
    check_is nowhere failed fault store_one
}

@test "a kernel that never ends is a timeout" {
    manifest kernels-gfx90a <<'Y'
spins:
  launch: {object: kernels-gfx90a, kernel: spin, grid: [1], block: [1], args: [{buffer: flag, size: 4}]}
  timeout: 1
Y
    exits 1 fixture test m.yaml --json
    check_is spins failed timeout
}

@test "a launch that does not fit the kernel fails before it runs, and says how" {
    {
        launch misspelt store_on 1 '{buffer: to, size: 4}'
        launch few copy_bytes 1 '{buffer: to, size: 4}'
        launch wide copy_bytes 1 '{buffer: to, size: 4}, {buffer: from, size: 4}, {i64: 4}'
        launch scalar store_one 1 '{i32: 4}'
    } | manifest kernels-gfx90a
    exits 1 fixture test m.yaml --json
    check_is misspelt failed dispatches 'did you mean "store_one"'
    check_is few failed dispatches "takes 3 arguments" "gives 1"
    check_is wide failed dispatches m.yaml: "argument 3" "4 bytes" "8 bytes"
    check_is scalar failed dispatches "is a buffer"
    holds 'all(.checks[]; .dispatches == 0)'
}

@test "buffers past the limit are refused before any is made" {
    launch huge store_one 1 '{buffer: to, type: u32, count: 500000000, random: 1}' |
        manifest kernels-gfx90a
    exits 4 fixture test m.yaml --memory-limit 256 --json
    check_is huge not-run host "buffer to" "256 MiB" --memory-limit
}

@test "a file that is no code object fails to load" {
    echo junk >kernels-gfx90a
    launch junk store_one 1 '{buffer: to, size: 4}' | manifest kernels-gfx90a
    exits 1 fixture test m.yaml --json
    check_is junk failed loads kernels-gfx90a
}

@test "a wrapper that never starts the launcher cannot make a check pass" {
    launch idle store_one 1 '{buffer: to, size: 4}' | manifest kernels-gfx90a
    exits 1 fixture test m.yaml --wrap true --json
    check_is idle failed exit "before its work was done"
}
