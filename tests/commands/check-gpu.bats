#!/usr/bin/env bats
# The path to a real GPU, on a topology that is laid out here. The runtime is the real one, which
# finds no device, or else the CPU device in the place of an install's runtime.

load common
load checks

setup_file() {
    compile_program
    compile_kernels gfx90a
    # A runtime that opens the CPU device, and so finds a GPU where the real one would not.
    mkdir -p "$MADE/rocm/lib" "$MADE/simulated/lib"
    cp "$DEVICE/libamdhip64.so.6" "$MADE/rocm/lib/engine.so"
    ln -s engine.so "$MADE/rocm/lib/libamdhip64.so.6"
    cp -L "$DEVICE"/libamdhip64.so.* "$MADE/simulated/lib"
    cc -shared -fPIC -xc - -o "$MADE/rocm/lib/libamdhip64.so" \
        -xnone -Wl,--no-as-needed "$MADE/rocm/lib/engine.so" <<'C'
#include <stdlib.h>
__attribute__((constructor)) static void choose(void) { setenv("FIXTURE_DEVICE_TARGET", "gfx90a", 1); }
C
}

setup() {
    cd "$BATS_TEST_TMPDIR" || return
    export FIXTURE_KFD_TOPOLOGY=$PWD/topology
    unset ROCR_VISIBLE_DEVICES HIP_VISIBLE_DEVICES CUDA_VISIBLE_DEVICES HSA_OVERRIDE_GFX_VERSION
    gpus
}

# gpus VERSION...: a machine with a CPU and these GPUs. Each device file holds its own name.
gpus() {
    local version node=0
    rm -rf topology
    mkdir -p topology/dev/dri
    echo kfd >topology/dev/kfd
    for version in 0 "$@"; do
        mkdir -p topology/nodes/$node
        printf 'simd_count 416\nsimd_per_cu 4\ngfx_target_version %d\ndrm_render_minor %d\n' \
            "$version" $((127 + node)) >topology/nodes/$node/properties
        echo "unique_id $((0xabc0 + node))" >>topology/nodes/$node/properties
        echo renderD$((127 + node)) >topology/dev/dri/renderD$((127 + node))
        node=$((node + 1))
    done
}

tuner_and_launch() {
    from_hex one.bin 01000000
    manifest program kernels-gfx90a <<'Y'
tunes: {run: {program: program, args: [tune]}}
launches:
  launch: {object: kernels-gfx90a, kernel: store_one, grid: [1], block: [1], args: [{buffer: x, size: 4}]}
  expect: {buffers: {x: {file: one.bin}}}
Y
}

@test "with no GPU, a tuner that would abort is not run" {
    tuner_and_launch
    exits 4 fixture test m.yaml --device gpu --json
    check_is tunes not-run no-device "no GPU" "--device cpu"
    check_is launches not-run no-device
}

@test "a GPU that the real runtime cannot see is no-device, and auto falls back to the CPU" {
    gpus 90010
    tuner_and_launch
    exits 4 fixture test m.yaml --device gpu --json
    check_is tunes not-run no-device hipErrorNoDevice
    check_is launches not-run no-device hipErrorNoDevice
    exits 0 fixture test m.yaml --json
    holds 'all(.checks[]; .device == "cpu")'
    says "takes the CPU device"
}

@test "a GPU of another target is compared before anything runs" {
    gpus 110002
    tuner_and_launch
    exits 4 fixture test m.yaml --device gpu --rocm /nowhere --json
    check_is tunes not-run wrong-target gfx90a "device is gfx1102" --offload-arch=gfx1102
    exits 0 fixture test m.yaml --json
    holds 'all(.checks[]; .device == "cpu")'
}

@test "a GPU whose files are absent, or that a variable hides, is no-device with the remedy" {
    gpus 90010
    tuner_and_launch
    HIP_VISIBLE_DEVICES='' exits 4 fixture test m.yaml --device gpu --json
    check_is tunes not-run no-device HIP_VISIBLE_DEVICES
    rm topology/dev/kfd
    exits 4 fixture test m.yaml --device gpu --json
    check_is tunes not-run no-device "--device /dev/kfd"
}

@test "auto takes the matching GPU, and the sandbox gets the files of that one alone" {
    gpus 110002 90010 90010
    script looks <<<'cat /dev/kfd /dev/dri/*; test -d /sys/class'
    printf 'kfd\nrenderD129\n' >expected.txt
    manifest looks <<<'looks: {run: {program: looks}, needs: gpu, expect: {stdout: {file: expected.txt}}}'
    exits 0 fixture test m.yaml --rocm "$MADE/rocm" --json
    check_holds looks '.device == "gpu" and .target == "gfx90a:sramecc-"'

    printf 'kfd\nrenderD130\n' >expected.txt
    ROCR_VISIBLE_DEVICES=0,2 exits 0 fixture test m.yaml --rocm "$MADE/rocm"
    ROCR_VISIBLE_DEVICES=GPU-000000000000abc3 exits 0 fixture test m.yaml --rocm "$MADE/rocm"
    ROCR_VISIBLE_DEVICES=2,1 HIP_VISIBLE_DEVICES=0 exits 0 fixture test m.yaml --rocm "$MADE/rocm"
    exits 4 fixture test m.yaml --rocm "$MADE/rocm" --device cpu
}

@test "the same launcher drives the install's runtime" {
    gpus 90010
    tuner_and_launch
    exits 0 fixture test m.yaml launches --rocm "$MADE/rocm" --json
    check_holds launches '.device == "gpu" and .dispatches == 1 and .unchecked == []'
}

@test "under a simulator no topology is needed, and what it cannot observe is unchecked" {
    manifest program kernels-gfx90a <<'Y'
sums:
  run: {program: program}
  expect: {dispatches: 99, loads: [kernels-gfx90a], stdout: {contains: sum 64}}
faults: {run: {program: program, args: ["null"]}}
Y
    exits 1 fixture test m.yaml --device gpu --rocm "$MADE/simulated" --json \
        --wrap 'env FIXTURE_DEVICE_TARGET=gfx90a'
    check_is sums passed
    check_holds sums '.device == "gpu" and .dispatches == null and .unchecked == ["dispatches", "loads"]'
    check_is faults failed fault "Memory access fault"
    check_holds sums .simulated
    exits 0 fixture test m.yaml sums --device gpu --rocm "$MADE/simulated" \
        --wrap 'env FIXTURE_DEVICE_TARGET=gfx90a'
    says "passed under a wrapper that simulated a GPU"
    never_says "on a GPU"
}

@test "a kernel's failure is a fault in each of the runtime's wordings, though the program goes on" {
    gpus 90010
    # shellcheck disable=SC2016 # the scripts expand them
    script tells <<<'echo "$1" >&2; exit "${2:-0}"'
    # shellcheck disable=SC2016
    script rocm7 <<<'[ "${HIP_SKIP_ABORT_ON_GPU_ERROR:-1}" != 0 ] || kill -ABRT $$'
    manifest tells rocm7 <<'Y'
page: {run: {program: tells, args: ["Memory access fault by GPU node-1 on address (nil)."]}}
hang: {run: {program: tells, args: ["HW Exception by GPU node-1 reason :GPU Hang"]}}
queue: {run: {program: tells, args: [":0: Queue 0x1 aborting with error : HSA_STATUS_ERROR_ILLEGAL_INSTRUCTION"]}}
trap: {run: {program: tells, args: [&trap "Queue 0x1 aborting with error : HSA_STATUS_ERROR_EXCEPTION"]}}
meant: {run: {program: tells, args: [*trap, "134"]}, expect: {exit: 134}}
silent: {run: {program: rocm7}}
Y
    exits 1 fixture test m.yaml --device gpu --rocm "$MADE/rocm" --json
    check_is page failed fault "on address (nil)"
    check_is hang failed fault "GPU Hang"
    check_is queue failed fault "Queue 0x1" ILLEGAL_INSTRUCTION
    check_is trap failed fault EXCEPTION
    check_is meant passed
    check_is silent failed exit SIGABRT
    check_holds meant 'has("simulated") | not'
}

@test "HSA_OVERRIDE_GFX_VERSION changes a GPU's target, and reaches the runtime" {
    gpus 100301
    # shellcheck disable=SC2016 # the script expands it
    script shows <<<'echo "as $HSA_OVERRIDE_GFX_VERSION"'
    TARGET=gfx1030 manifest shows <<'Y'
ours: {run: {program: shows}, expect: &shown {stdout: {contains: as 10.3.0}}}
own: {run: {program: shows, env: {HSA_OVERRIDE_GFX_VERSION: 10.3.0}}, expect: *shown}
Y
    local command=(fixture test m.yaml --device gpu --rocm "$MADE/rocm" --json)
    exits 4 "${command[@]}"
    check_is ours not-run wrong-target "device is gfx1031"
    check_is own passed
    HSA_OVERRIDE_GFX_VERSION=10.3.0 exits 0 "${command[@]}"
    check_holds ours '.target == "gfx1030"'
    HSA_OVERRIDE_GFX_VERSION=9.0.10 exits 4 "${command[@]}"
    check_is ours not-run wrong-target "device is gfx90a"
    HSA_OVERRIDE_GFX_VERSION=9.0.10 HSA_OVERRIDE_GFX_VERSION_1=10.3.0 exits 0 "${command[@]}"
    HSA_OVERRIDE_GFX_VERSION=gfx1030 exits 4 "${command[@]}"
    check_is ours not-run no-device "three numbers"
}

@test "on WSL the message says why the GPU is not used" {
    rm -r topology/nodes topology/dev/*
    touch topology/dev/dxg
    tuner_and_launch
    exits 4 fixture test m.yaml --device gpu --json
    check_is tunes not-run no-device WSL /dev/dxg
    exits 0 fixture test m.yaml
    says WSL
}

@test "of code for both settings of xnack, each device runs that for its own" {
    local sign
    for sign in + -; do
        echo "kernel void k(global int *p) { *p = ${sign}1; }" |
            clang-22 -x cl -nogpulib -target amdgcn-amd-amdhsa -mcpu=gfx90a:xnack$sign - -o "k$sign"
    done
    clang-offload-bundler-22 --type=o --output=both --input=/dev/null --input=k+ --input=k- \
        --targets=host-x86_64-unknown-linux-gnu-,hipv4-amdgcn-amd-amdhsa--gfx90a:xnack+,hipv4-amdgcn-amd-amdhsa--gfx90a:xnack-
    cc "$DATA/loader.c" "$DEVICE/libamdhip64.so.6" -o loader
    from_hex minus.bin ffffffff
    manifest both loader <<'Y'
launched:
  launch: {object: both, kernel: k, grid: 1, block: 1, args: [{buffer: x, size: 4}]}
  expect: {buffers: {x: {file: minus.bin}}}
off: {run: {program: loader, args: &k [{path_of: both}, k]}, expect: {stdout: {contains: stored -1}}}
on: {run: {program: loader, args: *k, env: {HSA_XNACK: "1"}}, expect: {stdout: {contains: stored 1}}}
Y
    exits 0 fixture test m.yaml --json
    check_holds launched '.target == "gfx90a:xnack-"'
    gpus 90010
    exits 0 fixture test m.yaml launched --device gpu --rocm "$MADE/rocm" --json
    check_holds launched '.target == "gfx90a:sramecc-:xnack-"'
}

@test "a check's HSA_XNACK chooses between the two settings that a program is built for" {
    cp "$DATA"/{program,kernels}.hip .
    cat >m.yaml <<'Y'
schema: 1
name: both
target: gfx90a
fixtures: {p: {path: out/p, target: ["gfx90a:xnack+", "gfx90a:xnack-"], program: {source: program.hip, inputs: [kernels.hip]}}}
checks:
  enabled: {run: {program: p, env: {HSA_XNACK: "1"}}}
  disabled: {run: {program: p, env: {HSA_XNACK: "0"}}}
Y
    exits 0 fixture test m.yaml --json
    holds '[.checks[].target] == ["gfx90a:xnack+", "gfx90a:xnack-"]'
}

@test "an install behind the /opt/rocm link works, with its libdrm in /opt/amdgpu" {
    gpus 90010
    mkdir -p opt/amdgpu/lib/x86_64-linux-gnu opt/rocm-6.4.0/{lib,share}
    ln -s /opt/rocm-6.4.0 opt/alternative
    ln -s /opt/alternative opt/rocm
    echo reached >opt/rocm-6.4.0/share/note
    local drm=opt/amdgpu/lib/x86_64-linux-gnu/libdrm_of_amd.so.1
    cc -shared -fPIC -xc /dev/null -o $drm -Wl,-soname,${drm##*/}
    cp "$DEVICE/libamdhip64.so.6" opt/rocm-6.4.0/lib
    cc -shared -fPIC -xc - -o opt/rocm-6.4.0/lib/libamdhip64.so -xnone -Wl,--no-as-needed $drm \
        "$DEVICE/libamdhip64.so.6" <<'C'
#include <stdlib.h>
__attribute__((constructor)) static void choose(void) { setenv("FIXTURE_DEVICE_TARGET", "gfx90a", 1); }
C
    script reads <<<'cat /opt/rocm/share/note'
    manifest reads kernels-gfx90a <<'Y'
reads: {run: {program: reads}, expect: {stdout: {contains: reached}}}
launches: {launch: {object: kernels-gfx90a, kernel: store_one, grid: 1, block: 1, args: [{buffer: x, size: 4}]}}
Y
    exits 0 bwrap --dev-bind / / --bind opt /opt fixture test m.yaml --device gpu
}

@test "a wrapper that offers no device leaves the real runtime with none" {
    tuner_and_launch
    exits 4 fixture test m.yaml --device gpu --wrap env --json
    check_is tunes not-run no-device hipErrorNoDevice
}

@test "a hook that the runtime could not load is found before the start" {
    gpus 90010
    script fine <<<true
    program_needing unused libabsent.so.1 ABSENT_1 absent
    cc -shared -fPIC -xc - -o sound <<<'int OnLoad(void) { return 1; }'
    cc -shared -fPIC -xc - -xnone stub/libabsent.so.1 -o broken <<<'void absent(void); void OnLoad(void) { absent(); }'
    manifest fine sound broken <<'Y'
sound: {run: {program: fine, env: {HSA_TOOLS_LIB: {path_of: sound}}}}
broken: {run: {program: fine, env: {HSA_TOOLS_LIB: {path_of: broken}}}}
absent: {run: {program: fine, env: {HSA_TOOLS_LIB: /nowhere/hook.so}}}
Y
    exits 4 fixture test m.yaml --device gpu --rocm "$MADE/rocm" --json
    check_is sound passed
    check_is broken not-run host libabsent.so.1
    check_is absent not-run host /nowhere/hook.so
}

@test "on a GPU the sanitizer is unchecked, and a fault can be expected" {
    manifest program <<'Y'
racy: {run: {program: program}, expect: {findings: [race]}}
faults: {run: {program: program, args: ["null"]}, expect: {fault: true}}
holds: {run: {program: program}, expect: {fault: true}}
Y
    exits 1 fixture test m.yaml --device gpu --rocm "$MADE/simulated" --json \
        --wrap 'env FIXTURE_DEVICE_TARGET=gfx90a'
    check_holds racy '.status == "passed" and .unchecked == ["sanitize"] and (has("findings") | not)'
    check_is faults passed "" "Memory access fault"
    check_is holds failed fault "no kernel faulted" "exited with status 0"
}

@test "of a list of targets, the GPU takes its own target's checks and the CPU device the rest" {
    gpus 90010
    cat >m.yaml <<'Y'
schema: 1
name: both
target: [gfx942, gfx90a]
fixtures:
  idle: {path: out/idle, file: {source: idle}}
checks:
  runs: {run: {program: idle}}
Y
    script idle <<<true
    exits 0 fixture test m.yaml --rocm "$MADE/rocm" --json
    check_holds runs@gfx90a '.device == "gpu"'
    check_holds runs@gfx942 '.device == "cpu" and .target == "gfx942"'
    exits 4 fixture test m.yaml --rocm "$MADE/rocm" --device gpu --json
    check_is runs@gfx942 not-run wrong-target "the check is for gfx942"
}
