# Every key of the format, once.
schema: 1
name: whole
about: all that a manifest can say
root: .
mount: /srv/ci
target: gfx950
toolchain:
  clang: 22
  assembles:
    - s_waitcnt vmcnt(0)
    - {instruction: s_nop 0, flags: [-mwavefrontsize64]}
x-compile: &compile
  inputs: [kernels/common.h]
  flags: [-O1]
fixtures:
  loader:
    path: fixtures/bin/loader
    target: [gfx942, "gfx90a:xnack-"]
    program:
      <<: *compile
      source: [kernels/load.hip, kernels/util.hip]
      defines:
        OBJECT: {path_of: gemm}
        NEAR: {relative_path_of: gemm}
        LABEL: {string: a "quoted" text}
        TILE: 0x10
        FAST:
  gemm:
    path: fixtures/isa/gemm.hsaco
    about: one heavy object
    publish: false
    tensile: {library: hipblaslt, type: SS, transpose: TN, chip_id: 0x75a0, cu_count: 256}
  saxpy:
    path: fixtures/isa/saxpy.hsaco
    kernel: {<<: *compile, source: kernels/saxpy.hip, flags: [-O2], compile_as: tmp.o}
  sparse:
    path: fixtures/isa/sparse.hsaco
    extract: {source: {rocm: lib/librocsparse.so}, index: 3}
  hook:
    path: fixtures/lib/hook.so
    sha256: e3b0c44298fc1c149afbf4c8996fb92427ae41e4649b934ca495991b7852b855
    file: {source: {env: HOOK_DIR, path: lib/hook.so}}
  secret:
    path: fixtures/secret.bin
    publish: false
    file: {source: private/secret.bin}
checks:
  loads:
    about: the loader finds its object
    run:
      program: loader
      args: [--verbose, {path_of: sparse}, fixtures/secret.bin]
      env: {HSA_TOOLS_LIB: {path_of: hook}, MODE: 1}
      inputs: [data/shapes.csv]
    needs: any
    timeout: 60
    expect:
      exit: 3
      dispatches: 2
      loads: [gemm]
      stdout: {file: expected/loads.txt}
      reference: {file: expected/loads.reference_output, abs: 0.5, rel: 0.001}
  saxpy:
    launch:
      object: saxpy
      kernel: saxpy
      grid: [4, 2]
      block: [256]
      shared: 1024
      args:
        - {f32: 2.0}
        - {buffer: x, file: data/x.bin}
        - {buffer: y, size: 4096}
        - {buffer: z, type: f64, count: 8, random: 7}
        - {i32: -2}
        - {bytes: 0a0b 0c}
    expect:
      buffers:
        y: {file: expected/y.bin, type: f32, abs: 0, rel: 1.0e-6}
        z: {sha256: e3b0c44298fc1c149afbf4c8996fb92427ae41e4649b934ca495991b7852b855}
  multiplies:
    gemm: {object: gemm, m: 256, n: 192, k: 128, kernel: "*MT64*", count: all}
