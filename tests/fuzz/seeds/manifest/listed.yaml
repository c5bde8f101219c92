schema: 1
name: listed
target: [gfx942, "gfx90a:xnack-"]
fixtures:
  table:
    path: out/{target}/table.inc
    command: {argv: [gen, {target}], inputs: [data, "src/**/*.py"], tools: [sh], env: {A: b}}
  kernel:
    path: out/{target}/k.hsaco
    target: gfx942
    kernel: {source: k.S, inputs: [{path_of: table}]}
  library: {path: out/libx.so, program: {source: [src], flags: [-shared]}}
  main: {path: out/main, program: {source: main.hip, flags: [{path_of: library}]}}
checks:
  runs: {run: {program: main, args: ["{target}"], inputs: [data/, {path_of: table}]}}
  loads: {launch: {object: kernel, kernel: k, grid: 1, block: 1}}
