# ROCm installs of each layout, laid out from Debian's HIP and clang 22.

# own_llvm DIR: a toolchain whose clang is a file in DIR, so that a sandbox must show DIR to run it.
own_llvm() {
    "$REPO/ci/gfx950-toolchain" "$1" >/dev/null
    ln -s /usr/lib/llvm-22/bin/{lld,clang-offload-bundler,llvm-objcopy} "$1/bin"
    ln -s /usr/lib/llvm-22/lib/clang/22 "$1/lib/clang/22"
    cp --remove-destination /usr/lib/llvm-22/bin/clang "$1/bin/clang"
    ln -sf clang "$1/bin/$CLANG_DRIVER"
}

# own_compiler ROOT INCLUDE: ROOT/bin/hipcc over ROOT/lib/llvm, with headers in ROOT/INCLUDE.
own_compiler() {
    own_llvm "$1/lib/llvm"
    mkdir -p "$1/bin" "$1/$2"
    echo '#define INSTALL "laid out"' >"$1/$2/install.h"
    cat >"$1/bin/hipcc" <<SCRIPT
#!/bin/sh
root=\$(dirname "\$(dirname "\$0")")
exec "\$root/lib/llvm/bin/hipcc" -isystem "\$root/$2" "\$@"
SCRIPT
    chmod +x "$1/bin/hipcc"
}

# own_runtime DIR: a HIP runtime, by its soname alone. AMD's would find no device, so it is ours.
own_runtime() {
    mkdir -p "$1"
    cp "$REPO/build/lib/fixture/$HIP_RUNTIME" "$1"
}

# tiny_kernel [MANIFEST-LINE...]: m.yaml, whose one fixture compiles in a moment.
tiny_kernel() {
    cat >k.hip <<'HIP'
#include <stdint.h>
#ifndef VALUE
#define VALUE 1
#endif
extern "C" __attribute__((global)) void k(int32_t *out) { *out = VALUE; }
HIP
    printf '%s\n' 'schema: 1' 'name: m' 'target: gfx90a' "$@" 'fixtures:' \
        '  k: {path: k.hsaco, kernel: {source: k.hip, flags: [-nogpuinc, -nogpulib]}}' >m.yaml
}

# one_gpu DIR: a KFD topology with one gfx90a, for FIXTURE_KFD_TOPOLOGY.
one_gpu() {
    mkdir -p "$1/nodes/1" "$1/dev/dri"
    touch "$1/dev/kfd" "$1/dev/dri/renderD128"
    printf '%s\n' 'gfx_target_version 90010' 'simd_count 416' 'simd_per_cu 4' 'device_id 29711' \
        'drm_render_minor 128' >"$1/nodes/1/properties"
}
