# A tiled SGEMM, at a size that leaves part of a tile at every edge.
schema: 1
name: sgemm
root: ..
target: gfx90a
sanitize: true

fixtures:
  sgemm:
    path: fixtures/isa/sgemm.hsaco
    about: C = A B in 16x16 tiles, staged in LDS
    kernel: {source: kernels/sgemm.hip}

checks:
  multiplies:
    launch:
      object: sgemm
      kernel: sgemm
      grid: [3, 5]
      block: [16, 16]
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
