# What ci/demo builds: a GEMM code object from rocBLAS, the program that loads it, and a kernel and
# a program of our own.
schema: 1
name: rocblas-gemm
root: ..
target: gfx90a
sanitize: true

fixtures:
  gemm:
    path: fixtures/isa/rocblas_gemm_f32.hsaco
    about: rocBLAS's f32 GEMM kernels, too large to publish
    publish: false
    tensile: {library: rocblas, type: SS, transpose: NT}
  loader:
    path: fixtures/bin/consan_gemm_load
    about: loads the GEMM code object
    program:
      source: kernels/consan_load.hip
      defines:
        OBJECT: {relative_path_of: gemm}
  saxpy:
    path: fixtures/isa/saxpy.hsaco
    about: y = a * x + y
    kernel: {source: kernels/saxpy.hip}
  odd-sum:
    path: fixtures/bin/odd_sum
    about: a program that launches saxpy itself
    program:
      source: kernels/odd_sum.hip
      inputs: [kernels/saxpy.hip]
      defines: {COUNT: 1000}

checks:
  loads:
    run: {program: loader}
    expect: {loads: [gemm]}
  multiplies:
    gemm: {object: gemm, transpose: NT, m: 256, n: 192, k: 128}
  saxpy:
    launch:
      object: saxpy
      kernel: saxpy
      grid: [4]
      block: [256]
      args:
        - {f32: 2.0}
        - {buffer: x, type: f32, count: 1000, random: 1}
        - {buffer: y, type: f32, count: 1000, random: 2}
        - {i32: 1000}
    expect:
      buffers:
        # Computed on the host by tests/tools/host_results.c.
        y: {sha256: 973741776341cd6d027321a5721b54bd1619d664989667037e0f8f8e9c90a7ae}
  odd-sum:
    run: {program: odd-sum}
    expect:
      dispatches: 1
      stdout: {file: fixtures/expected/odd_sum.txt}
