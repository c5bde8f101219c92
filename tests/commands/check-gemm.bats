#!/usr/bin/env bats
# `gemm` checks, on kernels of our own with known flaws and on a sample of rocBLAS's.

load common
load checks

FLAGS=(-target amdgcn-amd-amdhsa -mcpu=gfx90a -mcode-object-version=4 -nogpulib -O1)
IGNORED=(NO_BIAS NO_BIAS_TYPE NO_SCALE NO_ACTIVATION NO_STRIDE NO_BATCH)

# kernel NAME FLAW [FLAG...]: Cijk_<layout>_<type>_MT8x8x4_<NAME's rest>, as one more object.
kernel() {
    local name=$1 flaw=$2 a=0 b=0
    shift 2
    [[ $name != Alik_* ]] || a=1
    [[ $name != *_Bjlk_* ]] || b=1
    compile tensile "Cijk_${name}_WG8_8_1_WGM1" "$flaw" -DTRANSPOSE_A=$a -DTRANSPOSE_B=$b "$@"
}

# compile SOURCE NAME FLAW [FLAG...]
compile() {
    clang-22 "${FLAGS[@]}" -cl-no-stdinc -cl-kernel-arg-info "-DNAME=$2" "-DFLAW=$3" "${@:4}" \
        -c -emit-llvm "$REPO/tests/data/gemm/$1.cl" -o "$MADE/$2.bc"
}

# link OBJECT: of all that was compiled since the last.
link() {
    llvm-link-22 "$MADE"/*.bc -S | sed '/^!/s/__info/ info/g' >"$MADE/all.ll"
    clang-22 "${FLAGS[@]}" "$MADE/all.ll" -o "$MADE/$1"
    rm "$MADE"/*.bc
}

setup_file() {
    local layout flaw
    for layout in Ailk_Bljk Ailk_Bjlk Alik_Bljk Alik_Bjlk; do
        kernel ${layout}_SB_MT8x8x4_AF0EM1_GSU1_SOUND SOUND
    done
    for flaw in WRONG_LAYOUT WRITES_NOTHING NO_BETA NO_ALPHA SKIPS_A_CORNER WRITES_PAST_D; do
        kernel Ailk_Bjlk_SB_MT8x8x4_GSU1_${flaw} $flaw
    done
    kernel Ailk_Bljk_SB_MT8x8x4_AF0EM4_GSU1_SOUND SOUND
    kernel Ailk_Bljk_SB_MT8x8x4_AF0EM1_GSU4 WRITES_NOTHING
    kernel Ailk_Bljk_HB_MT8x8x4_GSU1 WRITES_NOTHING
    kernel Alik_Bljk_SB_MT8x8x4_GSU1_NOVEL SOUND -DEXTRA=AddressFlags
    kernel Alik_Bljk_S_B_Bias_UserArgs_MT8x8x4_SK3 SOUND -DEXTRA=ItersPerTile
    kernel Alik_Bjlk_SB_MT8x8x4_GSU1_WRITES_IN_A_GAP WRITES_IN_A_GAP
    kernel Alik_Bjlk_SB_MT8x8x4_GSU2_GSUAMB WRITES_NOTHING
    link library

    local name=Cijk_Ailk_Bljk_HHS_BH_Bias_HA_S_SAV_UserArgs_MT8x8x4
    for flaw in SOUND "${IGNORED[@]}"; do
        compile tensilelite "${name}_SK0_${flaw}_WG8_8_1" "$flaw"
    done
    for flaw in SOUND NO_PARTIALS; do
        compile tensilelite "${name}_SK3_${flaw}_WG8_8_1" $flaw -DSTREAMK
    done
    link lite
}

# gemm NAME TRANSPOSE M N K [MORE]
gemm() {
    echo "$1: {gemm: {object: ${OBJECT:-library}, transpose: $2, m: $3, n: $4, k: $5${6:+, $6}}}"
}

@test "a sound kernel of each layout gives the host's product" {
    for transpose in NN NT TN TT; do gemm $transpose $transpose 19 10 7; done | manifest library
    exits 0 fixture test m.yaml --json
    holds '[.checks[].dispatches] == [1, 1, 1, 1]'
}

@test "a wrong layout, an untouched output or an ignored factor cannot pass, even on squares" {
    for flaw in WRONG_LAYOUT WRITES_NOTHING NO_BETA NO_ALPHA SKIPS_A_CORNER; do
        gemm $flaw NT 16 16 16 "kernel: '*$flaw*'"
    done | manifest library
    exits 1 fixture test m.yaml --json
    holds '[.checks[].reason] == [range(5) | "output"]'
    check_is WRITES_NOTHING failed output "256 of 256" "is nan"
    check_is NO_BETA failed output "256 of 256"
    check_is SKIPS_A_CORNER failed output "1 of 256" "row 15, column 15" SKIPS_A_CORNER
}

@test "among many kernels, one that writes nothing cannot pass on what the one before wrote" {
    {
        gemm wrong NT 8 8 8 "kernel: '*_[SW][OR][UI][NT][DE][_S][W_][GN]*', count: all"
        gemm faults NT 8 8 8 "count: all"
    } | manifest library
    exits 1 fixture test m.yaml --json
    check_is wrong failed output "1 of 2 kernels" WRITES_NOTHING
    check_is faults failed fault "It stopped in kernel 6 of 7" WRITES_PAST_D
}

@test "only kernels of the type, and whose multiples divide the sizes, are chosen" {
    {
        gemm both NN 12 9 5 "count: all"
        gemm first NN 12 9 5
        gemm one NN 13 9 5 "count: 5"
        gemm none NN 13 9 5 "kernel: '*AF0EM4*'"
        gemm split NN 8 8 8 "kernel: '*GSU4*'"
        gemm half NN 8 8 1025 "kernel: '*_HB_*'"
        gemm unmatched NN 8 8 8 "kernel: nothing"
        gemm turned TT 8 8 8 "kernel: '*Ailk*'"
    } | manifest library
    exits 4 fixture test m.yaml --json
    holds '[.checks[:3][] | [.status, .dispatches]] == [["passed", 2], ["passed", 1], ["passed", 1]]'
    check_is one passed "" "no more fit"
    check_is none not-run unsupported "m to be a multiple of 4 (AF0EM4)"
    check_is split not-run unsupported GSU4
    check_is half not-run unsupported "sums in f16, which is exact only up to a k of 1024"
    check_is unmatched not-run unsupported 'matches "nothing"'
    check_is turned not-run unsupported "transpose TT"
}

@test "a pattern reaches another type, and the split sums that plain kernels stand before" {
    {
        gemm half NN 8 8 8 "kernel: '*_HB_*'"
        gemm plain TT 8 8 8 "kernel: '*_GSU?_[SG][OS]*', count: all"
        gemm split TT 8 8 8 "kernel: '*_GSU2_*'"
    } | manifest library
    exits 1 fixture test m.yaml --json
    check_is half failed output "64 of 64 f16 elements"
    check_is plain passed "" "1 kernel gave" "1 with split sums"
    check_is split failed output "is nan"
}

@test "a write between the columns of D cannot pass" {
    gemm gap TT 8 8 8 "kernel: '*GAP*'" | manifest library
    exits 1 fixture test m.yaml --json
    check_is gap failed output "it wrote between the columns"
}

@test "a kernel passes only if it heeds its bias, alpha vector, activation, strides and batch" {
    for flaw in SOUND "${IGNORED[@]}"; do
        OBJECT=lite gemm "$flaw" NN 19 10 77 "batch: 2, kernel: '*_SK0_${flaw}_WG*'"
    done | manifest lite
    exits 1 fixture test m.yaml --json
    check_is SOUND passed "" "(NN, 19 x 10 x 77, a batch of 2; f16, bias, alpha vector, ReLU)"
    holds '[.checks[1:][].reason] == [range(6) | "output"]'
    check_is NO_BATCH failed output "first: matrix 1, row"
}

@test "StreamK workgroups are made to share tiles, and to wait for one another" {
    {
        OBJECT=lite gemm many NN 37 29 45 "batch: 2, kernel: '*_SK3_SOUND*'"
        OBJECT=lite gemm one NN 5 3 90 "kernel: '*_SK3_SOUND*'"
        OBJECT=lite gemm seven NN 56 8 45 "kernel: '*_SK3_SOUND*'"
        OBJECT=lite gemm least NN 1 1 1 "kernel: '*_SK3_SOUND*'"
        OBJECT=lite gemm alone NN 56 8 45 "kernel: '*_SK3_NO_PARTIALS*'"
    } | manifest lite
    exits 1 fixture test m.yaml --json
    holds '[.checks[] | .reason // .status] == [range(4) | "passed"] + ["output"]'
}

@test "a batch needs a kernel that takes its strides" {
    gemm batched NN 8 8 8 "batch: 2" | manifest library
    exits 4 fixture test m.yaml --json
    check_is batched not-run unsupported 'needs an argument "strideA1"'
}

@test "a convention that is not known is refused by the argument's name" {
    {
        gemm novel TN 8 8 8 "count: all"
        gemm streaming TN 8 8 8 "kernel: '*SK3*'"
    } | manifest library
    exits 4 fixture test m.yaml --json
    check_is novel not-run unsupported '"AddressFlags"'
    check_is streaming not-run unsupported '"ItersPerTile"'
}

@test "matrices past the limit are refused at once" {
    gemm huge NN 16384 16384 16 | manifest library
    exits 4 fixture test m.yaml --json
    check_is huge not-run unsupported "the limit is 67108864"
}

# bats test_tags=debian-12
@test "a seeded sample of rocBLAS 5's real kernels is exact with whole and with edge tiles" {
    TMPDIR=$PWD exits 0 "$REPO/ci/tensile-sweep" 24 7
    says "24 of 24 kernels are exact with edge tiles"
}
