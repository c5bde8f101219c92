# A GEMM on the matrix cores, at a size that leaves part of a tile at every edge.
schema: 1
name: mfma-gemm
root: ..
target: gfx90a
sanitize: true

fixtures:
  mfma-gemm:
    path: fixtures/isa/mfma_gemm.hsaco
    about: C = A B with v_mfma_f32_16x16x4
    kernel: {source: kernels/mfma_gemm.hip}

checks:
  multiplies:
    launch:
      object: mfma-gemm
      kernel: mfma_gemm
      grid: [3, 5]
      block: [64]
      args:
        - {buffer: a, type: f32, count: 3150, random: 1}
        - {buffer: b, type: f32, count: 1800, random: 2}
        - {buffer: c, size: 11200}
        - {i32: 70}
        - {i32: 40}
        - {i32: 45}
    expect:
      buffers:
        # Computed in f64 by tests/tools/host_results.c. A sum of 45 positive products in f32 is
        # within 45 * 2^-24 of that, in any order.
        c: {file: fixtures/expected/gemm_70x40x45.f32, type: f32, rel: 3e-6}
