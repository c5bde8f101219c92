# The fixtures of a sanitizer's load test on gfx950: hipBLASLt's heavy f32 GEMM code object, and
# the program that loads it. A bundle holds their digests and this recipe, but not their bytes.
schema: 1
name: consan-gemm
root: ..
target: gfx950
sanitize: true

fixtures:
  gemm:
    path: fixtures/isa/consan_gemm_f32.hsaco
    about: hipBLASLt's heavy f32 GEMM kernels for the NT layout, extracted and never compiled
    publish: false
    tensile: {library: hipblaslt, type: SS, transpose: NT}
  loader:
    path: fixtures/bin/consan_gemm_load
    about: loads the GEMM code object
    publish: false
    program:
      source: kernels/consan_load.hip
      defines:
        OBJECT: {relative_path_of: gemm}

checks:
  loads:
    run: {program: loader}
    expect: {loads: [gemm]}
  multiplies:
    about: runs some of its kernels, with bias, the alpha vector and an activation
    gemm: {object: gemm, m: 300, n: 200, k: 100, batch: 2, count: 8}
