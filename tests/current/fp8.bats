#!/usr/bin/env bats
# The CPU device's conversions of fp8 beside those that HIP's headers have for the host.

load ../commands/common

@test "every f16 and bf16 converts to fp8 and bf8, and back, as HIP's host code does it" {
    hipcc --offload-arch={gfx942,gfx950,gfx1201} -O1 "$REPO/tests/data/fp8/conversions.hip" -o conversions
    exits 0 fixture exec --target gfx942 -- ./conversions fnuz
    says "131072 inputs, 0 wrong"
    exits 0 fixture exec --target gfx950 -- ./conversions ocp
    says "131072 inputs, 0 wrong, also scaled"
    exits 0 fixture exec --target gfx1201 -- ./conversions ocp
    says "131072 inputs, 0 wrong"
}
