#!/usr/bin/env bats
# `gemm` checks on the kernels that hipBLASLt and rocBLAS ship today.

load ../commands/common
load ../commands/checks

@test "consan-gemm is built from hipBLASLt, and reproduced and rerun from the bundle and key alone" {
    mkdir checkout
    cp -r "$REPO"/{manifests,kernels} checkout
    exits 0 fixture keygen ci
    exits 0 fixture pack checkout/manifests/consan-gemm.yaml --target gfx90a --key ci.key -o b.tar.zst
    says /hipblaslt/library/TensileLibrary_SS_SS_HA_Bias_SAV_
    rm -r checkout ci.key
    exits 0 fixture verify b.tar.zst --key ci.pub --rebuild --cache fresh --json
    holds '[.fixtures[].status] == ["reproduced", "reproduced"]'
    check_is loads passed
    check_is multiplies passed "" "8 kernels gave the host's product exactly" "bias, alpha vector, ReLU"
}

@test "a seeded sample of hipBLASLt's kernels is exact with whole and with edge tiles" {
    TMPDIR=$PWD exits 0 "$REPO/ci/tensile-sweep" --library hipblaslt 48 7
    says "48 of 48 kernels are exact with whole tiles"
    says "48 of 48 kernels are exact with edge tiles"
}

@test "a seeded sample of rocBLAS's kernels is exact with whole and with edge tiles" {
    TMPDIR=$PWD exits 0 "$REPO/ci/tensile-sweep" --library rocblas 64 7
    says "64 of 64 kernels are exact with whole tiles"
    says "64 of 64 kernels are exact with edge tiles"
}

# sample COUNT TARGET LIBRARY FILES
sample() {
    TMPDIR=$PWD exits 0 "$REPO/ci/tensile-sweep" --target "$2" --library "$3" --files "$4" "$1" 7
    says "$1 of $1 kernels are exact with whole tiles"
    says "$1 of $1 kernels are exact with edge tiles"
}

@test "a seeded sample of the libraries' RDNA kernels is exact, in fp8 too" {
    sample 12 gfx1102 hipblaslt '*_Ailk_Bjlk_*'
    sample 12 gfx1151 hipblaslt '*_Alik_Bljk_*'
    sample 24 gfx1201 hipblaslt '@(F8B8|B8F8|I8I8|BB)_*_Alik_Bjlk_*'
    sample 8 gfx1201 hipblaslt '*_SABV_*'
    sample 8 gfx1102 rocblas 'Type_HH_HPA_*_Alik_Bljk_*'
}

# take LIBRARY TYPE TRANSPOSE: the code object, in a file that is named for them.
take() {
    printf 'schema: 1\nname: t\ntarget: gfx90a\nfixtures:\n  t: {path: %s, tensile: %s}\n' \
        "$1-$2-$3" "{library: $1, type: $2, transpose: $3}" >take.yaml
    fixture build take.yaml
}

@test "each type runs from a plain file, in some layout of each library" {
    objects=({hipblaslt,rocblas}-{SS-TT,DD-NT,HH-TT,HS-TT,BB-TT,I8I-NN} hipblaslt-I8I8-TN rocblas-BS-TT)
    for object in "${objects[@]}"; do
        # shellcheck disable=SC2086 # into its three words
        take ${object//-/ }
    done
    for object in "${objects[@]}"; do
        echo "$object: {gemm: {object: $object, transpose: ${object##*-}, m: 72, n: 40, k: 96, batch: 3}}"
    done | manifest "${objects[@]}"
    exits 0 fixture test m.yaml --json
    holds '[.checks[].dispatches] == [range(14) | 1]'
    check_is hipblaslt-HS-TT passed "" "f16 to f32, bias, alpha vector, ReLU"
    check_is hipblaslt-I8I-NN passed "" "i8 to i32, alpha vector, ReLU"
    check_is rocblas-DD-NT passed "" "; f64)"
    check_is rocblas-BS-TT passed "" "; bf16 to f32)"
}

# without_multiplies OBJECT: each matrix instruction becomes two s_nop.
without_multiplies() {
    local address offset
    read -r address offset < <(llvm-readelf-22 -S "$1" | sed -n 's/.* \.text *PROGBITS *//p' | cut -d' ' -f1,2)
    # shellcheck disable=SC2016 # Perl's variables
    llvm-objdump-22 -d "$1" | perl -e '
        open my $object, "+<", shift or die;
        my ($shift, $count) = (hex(shift) - hex(shift), 0);
        while (<STDIN>) {
            next unless m{^\s*v_mfma.*// ([0-9A-F]+):};
            seek $object, hex($1) - $shift, 0;
            print $object pack("V2", 0xBF800000, 0xBF800000);
            $count++;
        }
        exit !$count' "$1" "$address" "$offset"
}

@test "no kernel passes once its multiplies are no-ops" {
    objects=(hipblaslt-{I8I8-TN,DD-TN} rocblas-I8I-TT)
    for object in "${objects[@]}"; do
        # shellcheck disable=SC2086 # into its three words
        take ${object//-/ }
        without_multiplies "$object"
    done
    for object in "${objects[@]}"; do
        echo "$object: {gemm: {object: $object, transpose: ${object##*-}, kernel: '*_MI*x*'," \
            "m: 64, n: 64, k: 256, count: 6}}"
    done | manifest "${objects[@]}"
    exits 1 fixture test m.yaml --json
    holds '[.checks[] | .reason == "output" and (.message | test("^(\\d) of \\1 kernels gave a wrong"))] ==
        [true, true, true]'
}

@test "a kernel that stores E runs with split sums if it cannot run without" {
    TMPDIR=$PWD exits 0 "$REPO/ci/tensile-sweep" --target gfx1102 --library hipblaslt --files 'HH*_Aux_*_Ailk_Bjlk_*'
}

@test "an fp8 kernel passes with its scales, and fails once two are swapped" {
    cat >m.yaml <<EOF
schema: 1
name: m
target: gfx1201
fixtures:
  sound: {path: sound, tensile: {library: hipblaslt, type: F8H, transpose: NT}}
  flawed: {path: flawed, file: {source: swapped}}
checks:
  sound: {gemm: {object: sound, m: 70, n: 50, k: 100}}
  flawed: {gemm: {object: flawed, transpose: NT, m: 70, n: 50, k: 100}}
EOF
    touch swapped
    fixture build m.yaml sound
    perl -0777 -pe 's/(?<=AddressScale)([BD])(?![a-z])/$1 eq "B" ? "D" : "B"/ge' sound >swapped
    exits 1 fixture test m.yaml --json --keep kept
    check_is sound passed "" "e4m3 to f16, scales of A and B, scales of C and D, bias"
    check_is flawed failed output "f16 elements differ"
    [[ -s kept/flawed/D.npy && -s kept/flawed/D-expected.npy ]]
}
