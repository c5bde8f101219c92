#!/usr/bin/env bats
# Each layout of a ROCm install, what `doctor` says of it, and the gfx950 manifest.

load common
load rocm

readonly heavy=TensileLibrary_SS_SS_HA_Bias_SAV_UA_Type_SS_Contraction_l

# Builds a program that needs the install's own header, and runs it on the install's own runtime.
compiles_and_runs_on() {
    cat >p.hip <<'HIP'
#include <dlfcn.h>
#include <install.h>
#include <stdio.h>
extern "C" int hipGetDeviceCount(int *);
int main() {
    int count = 0;
    Dl_info runtime;
    dladdr(dlsym(RTLD_DEFAULT, "hipGetDeviceCount"), &runtime);
    printf("%s on %s\n", INSTALL, runtime.dli_fname);
    return hipGetDeviceCount(&count) != 0 || count != 1;
}
HIP
    cat >m.yaml <<YAML
schema: 1
name: m
target: gfx90a
fixtures:
  p: {path: p, program: {source: p.hip, flags: [-nogpuinc, -nogpulib]}}
checks:
  runs: {run: {program: p}, expect: {stdout: {contains: "laid out on $PWD/$1/$HIP_RUNTIME"}}}
YAML
    exits 0 fixture test m.yaml --device gpu --wrap 'env FIXTURE_DEVICE_TARGET=gfx90a' --json
    holds '.checks[0] | .status == "passed" and .device == "gpu"'
}

@test "a classic install compiles and runs in the sandbox" {
    own_compiler rocm-7 include
    own_runtime rocm-7/lib
    ln -s rocm-7 rocm
    ROCM_PATH=$PWD/rocm compiles_and_runs_on rocm-7/lib
}

@test "a Debian layout compiles and runs in the sandbox" {
    own_compiler usr include
    own_runtime "usr/lib/$(uname -m)-linux-gnu"
    ROCM_HOME=$PWD/usr compiles_and_runs_on "usr/lib/$(uname -m)-linux-gnu"
}

@test "wheels are found from PATH, and compile and run without Python" {
    [[ ! -e /opt/rocm ]] || skip "/opt/rocm comes before PATH"
    local site=venv/lib/python3.12/site-packages
    own_compiler $site/_rocm_sdk_core ../_rocm_sdk_devel/include
    own_runtime $site/_rocm_sdk_core/lib
    mkdir -p venv/bin $site/_rocm_sdk_libraries_gfx950_dcgpu/lib/hipblaslt/library/gfx950
    touch "$site/_rocm_sdk_libraries_gfx950_dcgpu/lib/hipblaslt/library/gfx950/${heavy}_Ailk_Bjlk_Cijk_Dijk_gfx950.co"
    printf '#!%s/venv/bin/python\nfrom rocm_sdk_core._cli import hipcc\nhipcc()\n' "$PWD" >venv/bin/hipcc
    chmod +x venv/bin/hipcc
    PATH=$PWD/venv/bin:$PATH
    compiles_and_runs_on $site/_rocm_sdk_core/lib

    exits 0 fixture doctor --target gfx950 --json
    holds '.install == {root: (env.PWD + "/venv"), layout: "wheels", found_by: "PATH"}'
    holds '.toolchain.clang | endswith("_rocm_sdk_core/lib/llvm/bin/clang")'
    holds '.toolchain | (.clang_version | startswith("22.")) and (.targets | index("gfx950"))'
    holds '.libraries[0] | .name == "hipblaslt" and .targets == ["gfx950"]'
}

# bats test_tags=debian-12
@test "doctor shows Debian's clang, the targets that it cannot build, and a GPU's obstacle" {
    one_gpu topology
    rm topology/dev/kfd
    FIXTURE_KFD_TOPOLOGY=topology exits 4 fixture doctor --rocm /usr --target gfx942
    says "/usr/lib/llvm-15/bin/clang (clang 15.0.6)"
    says " gfx90c "
    says $' gfx1036\ncompiling' # clang knows gfx1100, and Debian has no device library for it
    says "gfx90a (node 1, chip 740f, 104 CUs)"
    says "--device /dev/kfd"
    says "Name a newer ROCm with --rocm"
    says HIPBLASLT_TENSILE_LIBPATH
}

@test "doctor goes on past a wrong root and a missing sandbox, with a remedy for each" {
    exits 4 env PATH=/nonexistent "$REPO/build/bin/fixture" doctor --rocm absent --json
    holds '[.gaps[] | select(.blocking) | .about] == ["sandbox", "install"]'
    holds '.gaps[0].message | contains("--no-sandbox")'
    holds '.devices[0] | .device == "cpu" and .targets[:4] == ["gfx90a", "gfx942", "gfx950", "gfx1100"]'
}

@test "an install with libraries and no hipcc serves extract, and says why it cannot compile" {
    tiny_kernel
    exits 0 fixture build m.yaml
    mkdir -p rocm/lib
    mv k.hsaco rocm/lib/librocsparse.so.1
    exits 4 fixture build m.yaml --rocm rocm
    says "has libraries but no hipcc"
    printf '%s\n' 'schema: 1' 'name: m' 'target: gfx90a' \
        'fixtures: {x: {path: x.hsaco, extract: {source: {rocm: lib/librocsparse.so}}}}' >m.yaml
    exits 0 fixture build m.yaml --rocm rocm
    cmp x.hsaco rocm/lib/librocsparse.so.1
}

# library_file NAME: NAME.co in the gfx950 folder, and in NAME.hsaco the object that it holds.
library_file() {
    echo "extern \"C\" __attribute__((global)) void $1(float *d) { *d = 1; }" |
        clang-22 -x hip - --offload-arch=gfx950 --offload-device-only --no-gpu-bundle-output \
            -nogpuinc -nogpulib -o "$1.hsaco"
    clang-offload-bundler-22 --compress --type=o --input=/dev/null --input="$1.hsaco" \
        --targets=host-x86_64-unknown-linux-gnu,hipv4-amdgcn-amd-amdhsa--gfx950 \
        --output="rocm/lib/hipblaslt/library/gfx950/${heavy}_$1_gfx950.co"
}

@test "consan-gemm builds from hipBLASLt, and its bundle is recreated and rerun elsewhere" {
    local wanted=Ailk_Bjlk_Cijk_Dijk_CU256_ID75a0 name
    "$REPO/ci/gfx950-toolchain" rocm
    mkdir -p rocm/lib/hipblaslt/library/gfx950 checkout
    for name in $wanted Ailk_Bjlk_Cijk_Dijk{,_ID75a3} Ailk_Bljk_Cijk_Dijk_CU256_ID75a0; do
        library_file "$name"
    done
    cp -r "$REPO"/{manifests,kernels} checkout

    exits 0 fixture build checkout/manifests/consan-gemm.yaml --rocm rocm
    says "${heavy}_${wanted}_gfx950.co"
    says "exact match for chip 75a0 with 256 CUs"
    cmp checkout/fixtures/isa/consan_gemm_f32.hsaco $wanted.hsaco
    exits 0 fixture keygen ci
    exits 0 fixture pack checkout/manifests/consan-gemm.yaml --rocm rocm --key ci.key -o b.tar.zst
    rm -r checkout
    exits 0 tar -tf b.tar.zst
    never_says fixtures/

    exits 4 fixture verify b.tar.zst --key ci.pub --json
    holds '.checks[0].reason == "missing-input"'
    mv rocm elsewhere
    # The stand-in for the library has no GEMM kernel.
    exits 4 fixture verify b.tar.zst --key ci.pub --rebuild --rocm elsewhere --json
    holds '[.fixtures[].status] == ["reproduced", "reproduced"]'
    holds '[.checks[] | .reason // .status] == ["passed", "unsupported"]'
}
