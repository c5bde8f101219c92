#!/usr/bin/env bats
# What a `gemm` check gives a kernel is what the kernel's own library gives it, on the CPU device.

load ../commands/common

setup_file() {
    local library
    for library in hipblaslt rocblas; do
        hipcc --offload-arch=gfx90a --cuda-host-only -O0 -rdynamic "$REPO/tests/data/gemm/$library.hip" \
            "-l$library" -o "$BATS_FILE_TMPDIR/$library"
    done
}

# Zeros at the end are the library's padding. The upper half of hipBLASLt's second word is the stagger
# of its solution, which the kernel does not have, so that counts only where STAGGER_COUNTS.
trim() {
    local stagger='s/( block [0-9]+ 0x1 0x)[0-9a-f]+000([13]) /\1\2 /'
    [[ -z ${STAGGER_COUNTS:-} ]] || stagger=
    sed -E "$stagger; s/( 0x0)+$//" | sort -u
}

# agree LIBRARY TYPE TRANSPOSE M N K FEATURES PATTERN [SED-SCRIPT]
# The pattern picks the library's solutions, and the script edits our side before they are compared.
agree() {
    local library=$1 type=$2 transpose=$3 m=$4 n=$5 k=$6 target=${TARGET:-gfx90a} kernel count=0
    fixture exec --target "$target" -- "$BATS_FILE_TMPDIR/$library" "${type%_HPA}" "$transpose" \
        "$m" "$n" "$k" 2 "$7" "$8" | trim >theirs
    [[ -s theirs ]]
    {
        printf 'schema: 1\nname: m\ntarget: %s\nfixtures:\n' "$target"
        echo "  g: {path: g, tensile: {library: $library, type: $type, transpose: $transpose}}"
        echo checks:
        while read -r kernel _; do
            echo "  c$((++count)): {gemm: {object: g, kernel: $kernel, m: $m, n: $n, k: $k, batch: 2}}"
        done <theirs
    } >m.yaml
    exits 0 fixture test m.yaml -v
    # shellcheck disable=SC2154 # bats sets it
    sed -nE "${9:-}"'
        s/; [^;=]+ =//g; s/;//g; s/&flags/\&workspace/; s/^c[0-9]+: call //p' <<<"$stderr" | trim >ours
    diff theirs ours
}

# With an alpha vector, hipBLASLt always passes an alpha of 1.
ALPHA_ONE='s/alpha = 0x40000000/alpha = 0x3f800000/; s/alpha = 0x2;/alpha = 0x1;/'

@test "hipBLASLt's kernels with bias, alpha vector and activation, in each type and layout" {
    STAGGER_COUNTS=1 agree hipblaslt SS NT 70 50 300 bias,scale,relu "*_SU32_SUM0_SUS256_*" "$ALPHA_ONE"
    agree hipblaslt HH TN 70 50 300 bias,scale,relu "*_HHS_BH_Bias_HA_*GSUAMB_*" "$ALPHA_ONE"
    agree hipblaslt HS NN 70 50 300 bias,scale,relu "*_Bias_HA_*GSUAMB_*" "$ALPHA_ONE"
    agree hipblaslt BB TT 70 50 300 bias,scale,relu "*_Bias_HA_S_SAV_*" "$ALPHA_ONE"
    agree hipblaslt I8I TN 72 48 320 scale,relu "*_HA_I_SAV_*" "$ALPHA_ONE"
}

@test "hipBLASLt's kernels without them" {
    agree hipblaslt DD NN 70 50 300 - "*"
    agree hipblaslt I8I8 TN 72 48 320 - "*"
}

@test "hipBLASLt's kernels that split their sums and finish them" {
    agree hipblaslt HH NN 72 48 600 bias,scale,relu,dense,split "*_GSUAMBSK_*" "$ALPHA_ONE"
}

@test "hipBLASLt's RDNA kernels, with gfx12's grid and fp8's scales" {
    TARGET=gfx1102 agree hipblaslt HH NT 70 50 300 bias,scale,relu "*_Bias_HA_*" "$ALPHA_ONE"
    # Of the bias's types that these take, the oracle asks for D's and the check for the last.
    TARGET=gfx1201 agree hipblaslt F8H NT 70 50 300 bias,scale,relu,abcd "*" \
        "$ALPHA_ONE; s/biasType = 0x7/biasType = 0x4/"
}

@test "rocBLAS's kernels, in each type and layout" {
    agree rocblas SS NT 200 328 600 - '*_GSU1_*_SU32_*_WGM[2-9]'
    agree rocblas DD TT 70 50 300 - '*_GSU1_*'
    agree rocblas HH NN 70 50 300 narrow '*_HB_MT*_GSU1_*'
    agree rocblas HH_HPA TN 72 48 300 - '*_GSU1_*_SU[1-9]*'
    agree rocblas BS NN 72 48 300 - '*_GSU1_*'
    agree rocblas I8I TN 72 48 320 - '*_GSU1_*'
}

@test "rocBLAS's kernels that split their sums, or stay resident" {
    agree rocblas SS NT 72 48 1300 - '*_GSU[2-9]_GSUASB_*'
    agree rocblas BB NN 72 48 1300 - '*_GSU[2-9]_GSUAMB_*'
    agree rocblas BS NT 1400 1000 64 - '*_PK[1-9n]*'
}

@test "rocBLAS's kernels that take arrays of addresses, but for the offsets that it cannot be given" {
    agree rocblas SS NN 72 48 300 arrays '*_GB_*_GSU1_*' 's/(Offset. =) 0x[0-9a-f]+/\1 0x0/g'
}
