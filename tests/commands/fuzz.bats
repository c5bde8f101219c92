#!/usr/bin/env bats
# Each fuzz target, briefly and from a fixed seed. tests/fuzz/run SECONDS runs them for longer.
# bats file_tags=debian-12

load common

@test "every fuzz target survives its seeds and a short run" {
    exits 0 "$REPO/tests/fuzz/run" 3 -seed=1
    for source in "$REPO"/tests/fuzz/*_fuzz.c; do
        says "$(basename "$source" _fuzz.c): Done"
    done
}
