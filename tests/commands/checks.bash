# Shared by the tests of checks. They compile once, and their manifests copy the results in as
# `file` fixtures.
# shellcheck disable=SC2034,SC2154 # the tests read DEVICE, and bats sets output

DATA=$REPO/tests/data/check
MADE=$BATS_FILE_TMPDIR
DEVICE=$REPO/build/lib/fixture

compile_program() {
    hipcc --offload-arch=gfx90a "$DATA/program.hip" -o "$MADE/program"
}

# compile_kernels TARGET: an offload bundle, kernels-TARGET.
compile_kernels() {
    hipcc --genco --offload-arch="$1" "$DATA/kernels.hip" -o "$MADE/kernels-$1"
}

# script NAME: a shell script from standard input.
script() {
    { echo '#!/bin/sh' && cat; } >"$1"
    chmod +x "$1"
}

# manifest FILE...: writes m.yaml, with the checks from standard input. Each file, from this folder
# or else from $MADE, is a fixture of its own name.
manifest() {
    local name
    printf 'schema: 1\nname: checks\ntarget: %s\n%s\nfixtures:\n' "${TARGET:-gfx90a}" \
        "${MOUNT:+mount: $MOUNT}" >m.yaml
    for name; do
        [[ -e $name ]] || cp "$MADE/$name" .
        echo "  $name: {path: out/$name, file: {source: $name}}" >>m.yaml
    done
    { echo checks: && sed 's/^/  /'; } >>m.yaml
}

# check_is NAME STATUS [REASON [WORDS...]]: about one check in the last command's JSON.
check_is() {
    local name=$1 wanted=$2 reason=${3:-} words
    shift $(($# < 3 ? $# : 3))
    check_holds "$name" ".status == \"$wanted\" and (.reason // \"\") == \"$reason\"" || return
    for words; do
        # shellcheck disable=SC2016 # jq's variable
        check_holds "$name" '.message | contains($words)' --arg words "$words" || return
    done
}

# check_holds NAME FILTER [JQ-OPTION...]
check_holds() {
    local row
    row=$(jq --arg name "$1" '.checks[] | select(.name == $name)' <<<"$output")
    output=$row holds "${@:3}" "$2"
}

# from_hex FILE HEX...
from_hex() {
    local file=$1
    shift
    printf '%b' "$(tr -d ' ' <<<"$*" | sed 's/../\\x&/g')" >"$file"
}

# program_needing FILE LIBRARY VERSION SYMBOL: a program that was linked against a library with a
# symbol at a version, where the library that it finds now has another idea.
program_needing() {
    mkdir -p stub
    echo "$3 { $4; };" >stub/versions
    cc -shared -fPIC -nostdlib -xc - -o "stub/$2" -Wl,-soname,"$2",--version-script,stub/versions \
        <<<"void $4(void) {}"
    cc -nostdlib -xc - -xnone "stub/$2" -o "$1" <<<"void $4(void); void _start(void) { $4(); }"
}
