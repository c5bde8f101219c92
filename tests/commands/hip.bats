#!/usr/bin/env bats
# Whole HIP programs on the CPU device. `make hip-sweep` compiles them in every other way.

load common
load checks

passes() {
    exits 0 "$REPO/tests/data/hip/run" "$@"
    [[ $output =~ ([0-9]+)\ of\ ([0-9]+)\ pass$ ]]
    ((BASH_REMATCH[1] == BASH_REMATCH[2] && BASH_REMATCH[1] > 20))
}

# link_with ABI
link_with() {
    cc "$REPO/tests/data/hip/sonames.c" "$DEVICE/libamdhip64.so.$1" -o "with-$1"
}

@test "the runtime's calls do what ROCm's header says" {
    passes calls 15 gfx90a 1 4
}

@test "programs agree with the host: clang 15, gfx90a, -O0, version 4" {
    passes kernels 15 gfx90a 0 4
}

@test "programs agree with the host: clang 15, gfx90a, -O3, version 5" {
    passes kernels 15 gfx90a 3 5
}

@test "programs agree with the host: clang 22, gfx90a without sramecc, -O2, version 6" {
    passes kernels 22 gfx90a:sramecc- 2 6
}

@test "programs agree with the host: clang 22, gfx942, -O0, version 5" {
    passes kernels 22 gfx942 0 5
}

@test "programs agree with the host: clang 22, gfx942, -O1, version 4" {
    passes kernels 22 gfx942 1 4
}

@test "programs agree with the host: clang 22, gfx950, -O3, version 6, with preloaded arguments" {
    passes kernels 22 gfx950 3 6 -mllvm -amdgpu-kernarg-preload-count=16
}

@test "each soname has its release's structures and rules" {
    for abi in 5 6 7; do link_with $abi; done
    exits 0 fixture exec --target gfx90a ./with-5
    [[ $output == "ROCm 5, status 0, count 1, device memory 1, last error 0" ]]
    exits 0 fixture exec --target gfx942:xnack+ ./with-6
    says "ROCm 6, status 0, count 1, device memory 2, last error 0, gfx942:sramecc+:xnack+, waves of 64"
    exits 0 fixture exec --target gfx950 ./with-7
    says "ROCm 7, status 0, count 1, device memory 2, last error 101, gfx950:sramecc+:xnack-"
}

@test "the types of a graph's nodes count from 1 up to ROCm 5.2, and from 0 after it" {
    # empty_is NUMBER ABI [FLAG...]
    empty_is() {
        cc "$REPO/tests/data/hip/node_type.c" "$DEVICE/libamdhip64.so.$2" "${@:3}" -o typed
        exits 0 fixture exec --target gfx90a ./typed
        [[ $output == "$1" ]]
    }
    empty_is 6 5
    empty_is 6 5 -DCOMPILER='"AMD clang version 14.0.0 (llvm-project roc-5.2.3 22324)"'
    empty_is 5 5 -DCOMPILER='"AMD clang version 15.0.0 (llvm-project roc-5.3.0 22362)"'
    empty_is 5 5 -DCOMPILER='"Debian clang version 17.0.6 (22)"'
    empty_is 5 5 -DIMPORT=hipModuleLaunchCooperativeKernel
    empty_is 5 5 -Wl,-rpath,/opt/rocm-5.7.1/lib
    empty_is 5 6
}

@test "a program from the new offload driver with relocatable device code runs" {
    local hipcc=hipcc
    if hipcc --version 2>/dev/null | grep -q 'clang version 15'; then
        hipcc=$("$REPO/ci/gfx950-toolchain")/bin/hipcc
    fi
    "$hipcc" --offload-arch=gfx90a --offload-new-driver -fgpu-rdc "$DATA/program.hip" -o program
    nm --dynamic program | grep -q __hipRegisterTexture
    exits 0 fixture exec --target gfx90a ./program
    says "sum 64"
}

@test "each of the three variables hides the device, unless it lists the first" {
    link_with 6
    for variable in {HIP,ROCR,CUDA}_VISIBLE_DEVICES; do
        for list in '' -1 1,0; do
            exits 0 env "$variable=$list" fixture exec --target gfx90a ./with-6
            says "status 100, count 0"
        done
        exits 0 env "$variable=0,1" fixture exec --target gfx90a ./with-6
        says "status 0, count 1"
    done
}

@test "the device exports only HIP's symbols, each at the version that the real runtime gives it" {
    exports() {
        nm --dynamic --defined-only "$1" | awk '$2 == "T" { sub("@@", " ", $3); print $3 }' | LC_ALL=C sort
    }
    exports "$DEVICE/libamdhip64.so.5" >ours
    exports "$(cc -print-file-name=libamdhip64.so)" >real
    exits 1 grep -v -e hip -e '^__gnu_f2h_ieee ' -e '^__gnu_h2f_ieee ' ours
    LC_ALL=C join ours real >both
    (($(wc -l <both) > 200))
    [[ -z $(awk '$2 != $3' both) ]]
    exits 0 readelf --dynamic "$DEVICE/libamdhip64.so.5"
    never_says libcrypto
}
