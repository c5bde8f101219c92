# A bundle of format 1 was made from this manifest, and every later version must open it, this
# file and the lock. Never change them or make them again. The private key was thrown away.
schema: 1
name: saxpy
target: gfx90a
fixtures:
  saxpy:
    path: out/saxpy.hsaco
    about: y += a * x
    kernel: {source: saxpy.hip, flags: [-O2]}
  notes:
    path: out/notes.txt
    publish: false
    file: {source: {env: SHELF, path: notes.txt}}
checks:
  doubles:
    launch:
      object: saxpy
      kernel: saxpy
      grid: [1]
      block: [64]
      args:
        - {f32: 2.0}
        - {buffer: x, file: data/x.bin}
        - {buffer: y, size: 16}
        - {i32: 4}
    expect:
      buffers:
        y: {file: data/y.bin, type: f32}
