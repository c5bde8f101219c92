# A kernel that lacks a barrier, and its mended twin. The first is a positive control: it passes
# only if the sanitizer finds its race, which is what gives the twin's clean run its worth.
schema: 1
name: race
root: ..
target: gfx90a
sanitize: true

fixtures:
  racy:
    path: fixtures/isa/reverse_racy.hsaco
    about: reads LDS that other waves write, with no barrier between
    kernel: {source: kernels/reverse.hip, flags: [-g]}
  mended:
    path: fixtures/isa/reverse_mended.hsaco
    about: the same with its barrier
    kernel: {source: kernels/reverse.hip, flags: [-g], defines: {MENDED: 1}}

checks:
  racy:
    launch:
      object: racy
      kernel: reverse
      grid: [1]
      block: [256]
      args: [{buffer: out, size: 1024}]
    expect: {findings: [race]}
  mended:
    launch:
      object: mended
      kernel: reverse
      grid: [1]
      block: [256]
      args: [{buffer: out, size: 1024}]
    expect:
      buffers:
        # The numbers from 255 down to 0, in 32 bits each.
        out: {sha256: b455cb2867085116c3a899f2b11032c8dd34104431340ab7603a969e4e0ff036}
