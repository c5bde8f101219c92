#!/usr/bin/env bats
# Whole HIP programs on RDNA. `make hip-sweep` compiles them in every other way.

load common
load checks

PERSISTENT=a_persistent_kernel_has_all_the_workgroups_resident_that_its_occupancy_promises

# passes_cleanly CLANG TARGET LEVEL [FLAG...]
passes_cleanly() {
    exits 0 "$REPO/tests/data/hip/run" kernels "${@:1:3}" 5 "${@:4}"
    [[ $output =~ ([0-9]+)\ of\ ([0-9]+)\ pass$ ]]
    ((BASH_REMATCH[1] == BASH_REMATCH[2] && BASH_REMATCH[1] > 20))
    exits 0 fixture exec --sanitize --target "$2" ./kernels
}

@test "programs agree with the host and have no finding: clang 15, gfx1102, -O3" {
    passes_cleanly 15 gfx1102 3
    WANTED_UNITS=304 exits 0 fixture exec --compute-units 304 --target gfx1102 ./kernels $PERSISTENT
}

@test "programs agree with the host and have no finding: clang 22, gfx1201, -O1" {
    passes_cleanly 22 gfx1201 1
}

# bats test_tags=debian-12
@test "generic code runs as a manifest's target and on each processor, and its race is found" {
    cp "$DATA/hazards.hip" .
    cat >m.yaml <<'YAML'
schema: 1
name: generic
target: [gfx11-generic, gfx12-generic]
fixtures:
  program: {path: out/program, program: {source: hazards.hip, flags: [-mcode-object-version=6]}}
checks:
  clean: {run: {program: program, args: [clean]}, sanitize: true}
  racy: {run: {program: program, args: [racy]}, expect: {findings: [race]}}
YAML
    exits 0 fixture test m.yaml --rocm "$("$REPO/ci/gfx950-toolchain")" --json
    for name in {clean,racy}@gfx1{1,2}-generic; do
        check_is "$name" passed
    done
    for target in gfx110{0..3} gfx115{0..3} gfx120{0,1}; do
        exits 66 fixture exec --sanitize --target "$target" out/program racy
    done
}

@test "an RDNA device has waves of 32, and no features in its name" {
    cc "$REPO/tests/data/hip/sonames.c" "$DEVICE/libamdhip64.so.6" -o properties
    exits 0 fixture exec --target gfx1151 ./properties
    says ", gfx1151, waves of 32"
}
