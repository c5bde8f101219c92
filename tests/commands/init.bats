#!/usr/bin/env bats

load common

@test "init and the three commands that it prints give a verified bundle" {
    exits 0 fixture init 'my first'
    says 'no --target was given'
    sed -n 's/^    fixture/fixture/p' <<<"$output" >steps
    (($(wc -l <steps) == 3))
    exits 0 bash -e steps
    says '1 check passed'
    says '1 dispatch, sanitized'
}

@test "init writes the target that it is given" {
    exits 0 fixture init --target GFX942:xnack- --json
    holds '.manifest == "fixture.yaml" and .target == "gfx942:xnack-"'
    exits 0 fixture list fixture.yaml --json
    holds '.fixtures[0].target == "gfx942:xnack-"'
}

@test "init takes this machine's GPU, and says so" {
    mkdir -p topology/nodes/0
    printf 'simd_count 1024\ngfx_target_version 90500\n' >topology/nodes/0/properties
    FIXTURE_KFD_TOPOLOGY=$PWD/topology exits 0 fixture init
    says "gfx950, this machine's GPU"
    grep -qx 'target: gfx950' fixture.yaml
}

@test "init never overwrites, and then writes nothing at all" {
    mkdir kernels
    echo mine >kernels/saxpy.hip
    exits 2 fixture init
    says 'kernels/saxpy.hip exists'
    [[ $(<kernels/saxpy.hip) == mine && ! -e fixture.yaml ]]

    exits 2 fixture init other --target gfx9000
    [[ ! -e other ]]
}
