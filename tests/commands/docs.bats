#!/usr/bin/env bats
# The documents say what the program does.

load common
load bundle
load registry

setup_file() {
    cd "$BATS_FILE_TMPDIR" || return
    mkdir sample
    make_registry_secrets
}

setup() {
    cd "$BATS_TEST_TMPDIR" || return
}

teardown() {
    stop_servers
}

@test "the walk-throughs' commands run as they are written" {
    # shellcheck disable=SC2016 # Markdown's fences
    sed -n '/^```sh$/,/^```$/{/^```/!p}' "$REPO/docs/walkthroughs.md" >walkthroughs.sh
    local secrets=$BATS_FILE_TMPDIR/sample
    start_registry "  tls: {certificate: $secrets/tls.pem, key: $secrets/tls.key}"
    # shellcheck disable=SC2154 # start_registry sets it
    export REGISTRY=$registry SSL_CERT_FILE=$secrets/ca.pem
    ROCBLAS_TENSILE_LIBPATH=$("$REPO/ci/tensile-library" --debian) exits 0 bash -e walkthroughs.sh
    says 'OK: gemm is signed and whole; 1 fixture reproduced, 1 verified; 1 check passed on the CPU device'
    says 'kernels/saxpy.hip changed'
    says 'another'
    [[ $(grep -c '^exit 1$' <<<"$output") == 2 && -s site/index.html ]]
}

@test "every option that the documents give to a command is one that it has" {
    local command option
    # shellcheck disable=SC2016 # Markdown's quotes
    while read -r command option; do
        exits 0 fixture "$command" --help
        says "$option"
    done < <(cat "$REPO"/README.md "$REPO"/docs/*.{md,scd} "$REPO"/ci/*.yml |
        grep -oE '(^|[ `])fixture [a-z]+ [^`|;#]*' | sed "s/'[^']*'//g; s/ -- .*//; s/^.\?fixture //" |
        awk '{ for (i = 2; i <= NF; i++) if ($i ~ /^--[a-z-]+$/) print $1, $i }' | sort -u)
    [[ -n $output ]]
}

@test "every link between the documents leads to a file" {
    local page link count=0
    for page in "$REPO"/README.md "$REPO"/docs/*.md; do
        while read -r link; do
            ls "$(dirname "$page")/$link"
            count=$((count + 1))
        done < <(grep -oP '\]\(\K(?!https?:)[^)#]+' "$page")
    done
    ((count > 0))
}

@test "every link to a section leads to a heading" {
    local page link file count=0
    for page in "$REPO"/README.md "$REPO"/docs/*.md; do
        while read -r link; do
            file=${link%#*}
            echo "$page: $link"
            sed -n 's/^#\+ //p' "$(dirname "$page")/${file:-${page##*/}}" | tr -cd '[:alnum:] \n-' |
                tr '[:upper:] ' '[:lower:]-' | grep -xF "${link#*#}"
            count=$((count + 1))
        done < <(grep -oP '\]\(\K(?!https?:)[^)]*#[^)]+' "$page")
    done
    ((count > 0))
}
