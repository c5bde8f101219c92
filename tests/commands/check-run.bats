#!/usr/bin/env bats
# `run` checks on the CPU device, and the `test` command.

load common
load checks

setup_file() {
    compile_program
    compile_kernels gfx90a
    compile_kernels gfx906
}

@test "a program passes by its status, its output and its dispatches" {
    echo 'sum 64' >sum.txt
    manifest program <<'Y'
sums:
  run: {program: program, args: [sum]}
  expect: {dispatches: 1, stdout: {file: sum.txt}}
Y
    exits 0 fixture test m.yaml --json
    check_is sums passed
    check_holds sums '.device == "cpu" and .target == "gfx90a" and .dispatches == 1'
    check_holds sums '.unchecked == [] and (has("stdout") | not)'
}

@test "a write through a null pointer is a fault, with kernel, instruction, work-item and address" {
    printf 'Result\nexit 0\n' >null.reference_output
    manifest program <<'Y'
writes:
  run: {program: program, args: ["null"]}
  expect: {reference: {file: null.reference_output}}
aborts:
  run: {program: program, args: ["null"]}
  expect: {exit: 134}
Y
    exits 1 fixture test m.yaml --json
    check_is writes failed fault store_one global_store_dword work-item 0x0 nearest
    check_is aborts failed fault
}

@test "a trap is a fault unless the check expects the abort" {
    manifest program <<'Y'
surprise: {run: {program: program, args: [trap]}}
intended: {run: {program: program, args: [trap]}, expect: {exit: 134}}
Y
    exits 1 fixture test m.yaml --json
    check_is surprise failed fault trap
    check_is intended passed
}

@test "a program that ignores errors and launches nothing shows 0 dispatches, and fails if any are expected" {
    manifest program <<'Y'
strict: {run: {program: program, args: [careless]}, expect: {dispatches: 1}}
lenient: {run: {program: program, args: [careless]}}
Y
    exits 1 fixture test m.yaml strict --json
    check_is strict failed dispatches "0 dispatches"
    exits 0 fixture test m.yaml lenient
    says "0 dispatches"
}

@test "expect.loads holds only for the object that was loaded" {
    manifest program kernels-gfx90a <<'Y'
loads:
  run: {program: program, args: [load, {path_of: kernels-gfx90a}]}
  expect: {loads: [kernels-gfx90a]}
misses:
  run: {program: program, args: [load, /build/nothing]}
  expect: {loads: [kernels-gfx90a]}
Y
    exits 1 fixture test m.yaml --json
    check_is loads passed
    check_is misses failed loads "did not load kernels-gfx90a"
}

@test "a program built with no --offload-arch is named with its targets, the device's and the flag" {
    hipcc "$DATA/program.hip" -o untargeted
    manifest untargeted <<<'starts: {run: {program: untargeted}}'
    exits 4 fixture test m.yaml --json
    check_is starts not-run wrong-target "holds code for gfx" "device is gfx90a" --offload-arch=gfx90a
}

@test "an object of another target that a program loads and shrugs off is never a pass" {
    manifest program kernels-gfx906 <<<'loads: {run: {program: program, args: [load, {path_of: kernels-gfx906}]}}'
    exits 4 fixture test m.yaml --json
    check_is loads not-run wrong-target gfx906 gfx90a
}

@test "bytes that are no instruction are a fault, as on a GPU" {
    manifest program <<<'odd: {run: {program: program, args: [undecodable]}}'
    exits 1 fixture test m.yaml --json
    check_is odd failed fault undecodable ffffffff
}

@test "a target or an instruction that the CPU device lacks is unsupported, by name" {
    manifest program <<<'halts: {run: {program: program, args: [halt]}}'
    exits 4 fixture test m.yaml --json
    check_is halts not-run unsupported s_sethalt
    TARGET=gfx906 manifest kernels-gfx906 <<<'old: {launch: {object: kernels-gfx906, kernel: trap, grid: [1], block: [1]}}'
    exits 4 fixture test m.yaml --json
    check_is old not-run unsupported gfx906 gfx950
}

@test "a hang is a timeout that ends every process and keeps the output so far" {
    local nap=$((BASHPID + 700000))
    script hang <<S
echo loading
setsid sleep $nap &
sleep $nap
S
    manifest hang <<<'hangs: {run: {program: hang}, timeout: 3}'
    exits 1 fixture test m.yaml --json
    check_is hangs failed timeout "3 s"
    check_holds hangs '.stdout == "loading\n"'
    for _ in {1..100}; do
        pgrep -fx "sleep $nap" || return 0
        sleep 0.1
    done
    false
}

@test "a glibc version, a library or an interpreter that the host lacks is found before the start" {
    program_needing newer libc.so.6 GLIBC_2.99 future
    program_needing lonely libabsent.so.1 ABSENT_1 absent
    printf '#!/usr/bin/absent-shell\n' >scripted
    printf '#!/bin/sh\r\ntrue\r\n' >windows
    chmod +x scripted windows
    manifest newer lonely scripted windows <<'Y'
newer: {run: {program: newer}, expect: {exit: 1}}
lonely: {run: {program: lonely}, expect: {exit: 127}}
scripted: {run: {program: scripted}, expect: {exit: 127}}
windows: {run: {program: windows}}
Y
    exits 4 fixture test m.yaml --json
    check_is newer not-run host "GLIBC_2.99 of libc.so.6"
    check_is lonely not-run host libabsent.so.1
    check_is scripted not-run host absent-shell
    check_is windows not-run host "LF line ends"
}

@test "an import that the CPU device lacks is named before the start" {
    program_needing novel libamdhip64.so.6 hip_4.2 hipNotInventedYet
    program_needing later libamdhip64.so.99 hip_4.2 hipMalloc
    manifest novel later <<'Y'
novel: {run: {program: novel}}
later: {run: {program: later}}
Y
    exits 4 fixture test m.yaml --json
    check_is novel not-run unsupported hipNotInventedYet
    check_is later not-run unsupported libamdhip64.so.99
}

@test "neither DT_RPATH nor a check's env leads a program away from the CPU device and its report" {
    local real
    real=$(readlink -f "$(cc -print-file-name=libamdhip64.so)")
    hipcc --offload-arch=gfx90a "$DATA/program.hip" -o pinned \
        -Wl,--disable-new-dtags -Wl,-rpath,"${real%/*}"
    manifest program pinned <<Y
rpath: {run: {program: pinned}, expect: &ran {dispatches: 1, stdout: {contains: sum 64}}}
path: {run: {program: program, env: {LD_LIBRARY_PATH: ${real%/*}}}, expect: *ran}
preload: {run: {program: program, env: {LD_PRELOAD: $real}}, expect: *ran}
report:
  run:
    program: program
    args: ["null"]
    env: {FIXTURE_DEVICE_REPORT: /tmp/elsewhere, FIXTURE_DEVICE_TARGET: gfx950}
  expect: {exit: 134}
Y
    exits 1 fixture test m.yaml --json
    check_is rpath passed
    check_is path passed
    check_is preload passed
    check_is report failed fault
    says "FIXTURE_DEVICE_REPORT=/tmp/elsewhere is ignored"
}

@test "a check can hide the device to see how a program copes" {
    manifest program <<'Y'
copes:
  run: {program: program, args: [cope], env: {HIP_VISIBLE_DEVICES: ""}}
  expect: {stdout: {contains: no device}}
aborts: {run: {program: program, args: [tune], env: {ROCR_VISIBLE_DEVICES: ""}}}
Y
    exits 1 fixture test m.yaml --json
    check_is copes passed
    check_is aborts failed exit SIGABRT ROCR_VISIBLE_DEVICES
}

@test "a check that needs a GPU never passes on the CPU" {
    script fine <<<true
    echo hook >hook
    manifest fine hook <<'Y'
said: {run: {program: fine}, needs: gpu}
hooked: {run: {program: fine, env: {HSA_TOOLS_LIB: {path_of: hook}}}}
Y
    exits 4 fixture test m.yaml --json
    check_is said not-run unsupported "needs: gpu"
    check_is hooked not-run unsupported HSA_TOOLS_LIB
}

@test "a reference is compared within its tolerances, and its exit line exactly" {
    script prints <<<"echo norm 1.0005; exit \$1"
    printf 'norm 1.0\r\nexit 3\r\n' >saved.txt
    printf 'norm 1.0\n' >headless.txt
    manifest prints <<'Y'
near: {run: {program: prints, args: ["3"]}, expect: {reference: {file: saved.txt, rel: 0.001}}}
far: {run: {program: prints, args: ["3"]}, expect: {reference: {file: saved.txt, abs: 0.0001}}}
status: {run: {program: prints, args: ["4"]}, expect: {reference: {file: saved.txt, abs: 10}}}
headless: {run: {program: prints, args: ["0"]}, expect: {reference: {file: headless.txt}}}
Y
    exits 1 fixture test m.yaml --json
    check_is near passed
    check_is far failed output "line 1" '"norm 1.0"' '"norm 1.0005"'
    check_is status failed exit "status 4" "expects 3"
    check_is headless not-run missing-input "exit 0"
}

@test "a wrong status or output fails, with the ends of both streams" {
    script prints <<<"seq 10000; echo trouble >&2; exit \$1"
    seq 10000 | sed 's/^77$/78/' >expected.txt
    manifest prints <<'Y'
status: {run: {program: prints, args: ["5"]}}
file: {run: {program: prints, args: ["0"]}, expect: {stdout: {file: expected.txt}}}
text: {run: {program: prints, args: ["0"]}, expect: {stdout: {contains: trouble}}}
Y
    exits 1 fixture test m.yaml --json
    check_is status failed exit "status 5"
    check_holds status '.stderr == "trouble\n" and (.stdout | endswith("10000\n") and length < 9000)'
    check_is file failed output "line 77"
    check_is text failed output trouble
}

@test "a failure outranks a check that was not run, and --device none skips both" {
    script no <<<false
    manifest no <<'Y'
fails: {run: {program: no}}
waits: {run: {program: no}, needs: gpu}
Y
    exits 1 fixture test m.yaml
    exits 4 fixture test m.yaml waits
    exits 0 fixture test m.yaml --device none --json
    holds '[.checks[].status] == ["skipped", "skipped"]'
    exits 2 fixture test m.yaml fail
    says fails
}

@test "shards share out the checks, each exactly once, and build only what theirs need" {
    local shard names=
    for shard in a b c d e; do script $shard <<<true; done
    for shard in a b c d e; do echo "$shard: {run: {program: $shard}}"; done | manifest a b c d e
    for shard in 1 2 3; do
        exits 0 fixture test m.yaml --shard $shard/3 --json
        holds '[.fixtures[].name] == [.checks[].name]'
        names+=$(jq -j '.checks[].name' <<<"$output")
    done
    [[ $(fold -w1 <<<"$names" | sort | tr -d '\n') == abcde ]]
}
