#!/usr/bin/env bats
# shellcheck disable=SC2154 # bats sets stderr
# Uninitialized values in compiled kernels, and through the runtime's allocations and copies.

load common

SOURCE=$REPO/tests/data/sanitizer/values.hip

# only_bad_kernels_are_found TARGET COMPILER...
only_bad_kernels_are_found() {
    "${@:2}" --offload-arch="$1" -mcode-object-version=5 -std=c++17 -w "$SOURCE" -o values
    exits 66 fixture exec --sanitize --target "$1" -- ./values
    diff <(sed -n 's/^KERNEL \(bad_[a-z_]*\).*/uninitialized in \1/p' "$SOURCE" | sort) \
        <(grep -o '^[a-z]* in [a-z_]*' <<<"$stderr" | sort -u)
}

@test "a use is found, and what is dropped or is padding is not: the install's compiler, -O0" {
    only_bad_kernels_are_found gfx90a hipcc -B/usr/lib/llvm-15/bin -O0
}

# bats test_tags=debian-12
@test "a use is found, and what is dropped or is padding is not: clang 22, -O2" {
    only_bad_kernels_are_found gfx950 "$("$REPO/ci/gfx950-toolchain")/bin/hipcc" -O2
}
