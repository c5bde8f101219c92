# Loaded by every command test. Each test starts in an empty folder; each file has its own cache.
# shellcheck disable=SC2154 # bats sets status, output and stderr

bats_require_minimum_version 1.5.0

REPO=$(cd "$BATS_TEST_DIRNAME/../.." && pwd)
export REPO
export PATH=$REPO/build/bin:$REPO/build/tests/tools:$PATH:${XDG_CACHE_HOME:-$HOME/.cache}/fixture-ci/tools
export FIXTURE_CACHE=$BATS_FILE_TMPDIR/cache
unset ROCM_PATH ROCM_HOME ROCBLAS_TENSILE_LIBPATH HIPBLASLT_TENSILE_LIBPATH NO_COLOR

# The tests also run under ci/current, all but those with the tag debian-12. These differ there: the
# major version of hipcc's clang, the name by which hipcc runs that, and the HIP runtime's soname.
# shellcheck disable=SC2034 # for the tests
if [[ -e /usr/bin/hipcc.pl ]]; then
    CLANG=15 CLANG_DRIVER=clang++-15 HIP_RUNTIME=libamdhip64.so.5
else
    CLANG=$(echo /usr/lib/llvm-*/lib/clang/*/amdgcn | cut -d/ -f7) CLANG_DRIVER=clang++
    HIP_RUNTIME=$(basename /usr/lib/*/libamdhip64.so.?)
fi

setup() {
    cd "$BATS_TEST_TMPDIR" || return
}

# exits STATUS COMMAND...: runs it, keeps $output and $stderr apart, and shows both on a surprise.
exits() {
    local wanted=$1
    shift
    run --separate-stderr "$@"
    if ((status != wanted)); then
        printf '%s\nexited with %d, not %d\n%s\n%s\n' "$*" "$status" "$wanted" "$output" "$stderr"
        return 1
    fi
}

# says TEXT, never_says TEXT: about the last command's standard output and error together.
says() {
    [[ $output$'\n'$stderr == *"$1"* ]] && return
    printf '"%s" is not in:\n%s\n%s\n' "$1" "$output" "$stderr"
    return 1
}

never_says() {
    [[ $output$'\n'$stderr != *"$1"* ]] && return
    printf '"%s" is in:\n%s\n%s\n' "$1" "$output" "$stderr"
    return 1
}

# holds [JQ-OPTION...] FILTER: the filter is true of the last command's JSON.
holds() {
    [[ -n $output ]] && jq -e "$@" <<<"$output" >/dev/null && return
    printf '%s is not true of:\n%s\n' "$*" "$output"
    return 1
}

sha256_of() {
    openssl dgst -sha256 -r "$1" | cut -c1-64
}

# flip_bit FILE OFFSET
flip_bit() {
    local byte
    byte=$(od -An -tu1 -j "$2" -N1 "$1")
    printf '%b' "\\x$(printf %02x $((byte ^ 1)))" |
        dd of="$1" bs=1 seek="$2" conv=notrunc status=none
}
