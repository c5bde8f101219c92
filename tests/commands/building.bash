# For the tests of build, lock, rebuild and cache.
# shellcheck disable=SC2016 # jq and the wrapper expand these

# With these a kernel compiles in a fraction of the usual time.
BARE='-nogpuinc, -nogpulib'

# manifest [TOP-LEVEL LINE...] <<<FIXTURES: writes m.yaml.
manifest() {
    {
        printf '%s\n' 'schema: 1' 'name: example' "target: ${TARGET:-gfx90a}" "$@" 'fixtures:'
        sed 's/^/  /'
    } >m.yaml
}

# kernel NAME [KEY: VALUE...]: a fixture's line, for NAME.hip.
kernel() {
    local name=$1 IFS=,
    shift
    echo "$name: {path: out/$name.hsaco, kernel: {source: $name.hip, flags: [$BARE${FLAGS:+, $FLAGS}], $*}}"
}

# kernel_source NAME VALUE [FIRST LINE]: writes NAME.hip, whose kernel stores VALUE.
kernel_source() {
    printf '%s\nextern "C" __attribute__((global)) void store(int *p) { *p = %s; }\n' "${3:-}" "$2" \
        >"$1.hip"
}

# copy NAME: a fixture's line, for a copy of NAME.txt.
copy() {
    echo "$1: {path: out/$1, file: {source: $1.txt}}"
}

# Gives this test a cache without results, in which the toolchain need not be hashed again.
own_cache() {
    mkdir -p "$1"
    if [[ -d $BATS_FILE_TMPDIR/cache/memo ]]; then
        cp -r "$BATS_FILE_TMPDIR/cache/memo" "$1"
    fi
}

# statuses WORD...: those of the last command's fixtures, in order.
statuses() {
    holds --arg wanted "$*" '[.fixtures[].status] | join(" ") == $wanted'
}

# cause FIXTURE KIND WORDS: that is the fixture's only cause.
cause() {
    holds --arg name "$1" --arg kind "$2" --arg words "$3" \
        '.fixtures[] | select(.name == $name) | .causes
         | length == 1 and .[0].kind == $kind and (.[0].message | contains($words))'
}

# A ROCm root whose hipcc is Debian's, behind a wrapper that adds a header folder of its own.
small_toolchain() {
    mkdir -p "$1/bin" "$1/include"
    echo '#define VENDOR 1' >"$1/include/vendor.h"
    printf '%s\n' '#!/bin/sh' 'exec /usr/bin/hipcc -isystem "${0%/bin/hipcc}/include" "$@"' \
        >"$1/bin/hipcc"
    chmod +x "$1/bin/hipcc"
}

no_drafts() {
    [[ -z $(find . -name '.fixture-*') ]]
}
