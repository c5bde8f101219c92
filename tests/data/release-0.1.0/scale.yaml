# Release 0.1.0 made a lock and a bundle from this manifest, under --target gfx90a, and two keys
# signed the bundle. Never change them or make them again. The private keys were thrown away.
schema: 1
name: scale
target: gfx908
fixtures:
  scale:
    path: out/scale.hsaco
    kernel:
      source: scale.hip
      inputs: [scale.h]
      flags: [-O2, -nogpuinc, -nogpulib]
      defines: {OFFSET: 1}
  greet:
    path: out/greet
    file: {source: data/greet}
  again:
    path: out/greet-again
    publish: false
    file: {source: data/greet}
checks:
  scales:
    launch:
      object: scale
      kernel: scale
      grid: [1]
      block: [2]
      args:
        - {buffer: x, file: data/x.u32}
    expect:
      buffers:
        x: {file: data/y.u32, type: u32}
  greets:
    run: {program: greet, args: [world]}
    expect: {stdout: {contains: "hello, world"}}
