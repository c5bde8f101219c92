# A reduction in LDS, over a count that no workgroup divides.
schema: 1
name: reduce
root: ..
target: gfx90a
sanitize: true

fixtures:
  reduce:
    path: fixtures/isa/reduce.hsaco
    about: sums 32-bit numbers in 64 bits, by halving in LDS
    kernel: {source: kernels/reduce.hip}

checks:
  sums:
    launch:
      object: reduce
      kernel: reduce
      grid: [24]
      block: [256]
      shared: 2048
      args:
        - {buffer: items, type: u32, count: 1000003, random: 3}
        - {buffer: total, size: 8}
        - {u32: 1000003}
    expect:
      buffers:
        # Computed by tests/tools/host_results.c.
        total: {file: fixtures/expected/reduce.u64, type: u64}
