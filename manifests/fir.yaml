# A small source tree for three targets: a generated header, a library, a program that links it,
# and a kernel in assembly. Debian 12's hipcc builds only one of them: add --target gfx90a there.
schema: 1
name: fir
root: ..
target: [gfx90a, gfx942, gfx950]

fixtures:
  taps:
    path: fixtures/bin/taps.h
    command:
      argv: [awk, -v, header=fixtures/bin/taps.h, -f, kernels/fir/taps.awk, kernels/fir/taps.txt]
      inputs: ["kernels/fir/taps.*"]
  library:
    path: fixtures/bin/libfir.so
    program:
      source: "kernels/fir/src/*.hip"
      flags: [-shared, -fPIC, -Ikernels/fir/include, -Ifixtures/bin]
      inputs: [kernels/fir/include, {path_of: taps}]
  main:
    path: fixtures/bin/fir
    program:
      source: kernels/fir/main.hip
      flags: [-Ikernels/fir/include, {path_of: library}]
      inputs: [kernels/fir/include]
  gain:
    path: fixtures/isa/{target}/gain.hsaco
    kernel: {source: kernels/fir/gain.s}

# NumPy computed both .npy files, as tests/commands/fir.bats shows.
checks:
  filters:
    run: {program: main}
    expect:
      files: {filtered.f32: {file: fixtures/expected/fir_filtered.npy, rel: 1e-6}}
  needs-a-buffer:
    tags: [faults]
    run: {program: main, args: [no-buffer]}
    expect: {fault: true}
  amplifies:
    tags: [assembly]
    launch:
      object: gain
      kernel: gain
      grid: 4
      block: 64
      args: [{buffer: samples, file: fixtures/expected/fir_filtered.npy}, {f32: 2.5}]
    expect:
      buffers: {samples: {file: fixtures/expected/fir_amplified.npy}}
