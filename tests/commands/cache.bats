#!/usr/bin/env bats
# The cache rebuilds exactly what a change touches, and nothing that happens to it can do harm.
# shellcheck disable=SC2016,SC2154 # jq has variables too; bats sets stderr

load common
load building

setup_file() {
    mkdir "$BATS_FILE_TMPDIR/built"
    cd "$BATS_FILE_TMPDIR/built" || return
    echo '#define VALUE 1' >value.h
    echo text >t.txt
    kernel_source a VALUE '#include "value.h"'
    kernel_source b 2
    { kernel a 'inputs: [value.h]' && kernel b && copy t; } | manifest
    fixture lock m.yaml
}

# A checkout without outputs, and a cache that has them.
setup() {
    cd "$BATS_TEST_TMPDIR" || return
    BUILT=$BATS_FILE_TMPDIR/built
    cp "$BUILT"/*.* .
    cp -r "$FIXTURE_CACHE" cache
    FIXTURE_CACHE=$PWD/cache
}

@test "another checkout compiles nothing, and gets the same outputs and the same lock" {
    sed -i 's/^  b:/  renamed:/' m.yaml
    exits 0 fixture build m.yaml --json
    statuses cached cached built
    diff -r out "$BUILT/out"
    cp "$BUILT/m.yaml" .
    exits 0 fixture lock m.yaml -j 1
    cmp m.lock "$BUILT/m.lock"
}

@test "with nothing to do, no process is started and no output is written" {
    fixture build m.yaml
    local before
    before=$(stat -c '%i %z' out/*)
    strace -f -o calls -e trace=execve fixture build m.yaml
    [[ $(grep -c 'execve(' calls) == 1 && $(stat -c '%i %z' out/*) == "$before" ]]
}

@test "a changed header or flag rebuilds what depends on it and says why, and going back is free" {
    fixture build m.yaml
    cp -p value.h stamp
    echo '#define VALUE 9' >value.h
    touch -r stamp value.h
    exits 0 fixture build m.yaml --json
    statuses built cached cached
    says 'building a: value.h changed'
    run ! cmp -s out/a.hsaco "$BUILT/out/a.hsaco"

    cp stamp value.h
    sed -i '/^  b:/s/-nogpulib/&, -O1/' m.yaml
    exits 0 fixture build m.yaml --json
    statuses cached built cached
    says 'building b: built without -O1, now with it'
    cmp out/a.hsaco "$BUILT/out/a.hsaco"
}

@test "a changed header of the toolchain rebuilds only its readers, and a changed hipcc all" {
    small_toolchain rocm
    kernel_source b VENDOR '#include <vendor.h>'
    exits 0 fixture build m.yaml --rocm rocm
    echo '#define VENDOR 2' >rocm/include/vendor.h
    exits 0 fixture build m.yaml --rocm rocm --json
    statuses cached built cached
    says 'building b: include/vendor.h changed'
    echo '# another' >>rocm/bin/hipcc
    exits 0 fixture build m.yaml a --rocm rocm
    says 'building a: bin/hipcc changed'
}

@test "an output that was edited is replaced, even with its size and time kept" {
    fixture build m.yaml
    for name in a.hsaco t; do
        cp -p "out/$name" stamp
        flip_bit "out/$name" 2
        touch -r stamp "out/$name"
    done
    exits 0 fixture build m.yaml
    diff -r out "$BUILT/out"
}

@test "a damaged entry or object is a miss, and is mended" {
    flip_bit "$(grep -l '"a.hip"' cache/entries/*)" 400
    flip_bit "cache/objects/$(sha256_of "$BUILT/out/b.hsaco")" 2000
    exits 0 fixture build m.yaml --json
    statuses built built built
    says 'building b: its copy in the cache is damaged'
    diff -r out "$BUILT/out"
    rm -r out
    exits 0 fixture build m.yaml --json
    statuses cached cached built
}

@test "an entry under another's name is not believed" {
    cp "$(grep -l '"a.hip"' cache/entries/*)" "$(grep -l '"b.hip"' cache/entries/*)"
    exits 0 fixture build m.yaml
    diff -r out "$BUILT/out"
}

@test "shards' caches merge by copying, without their modes and times, into the same lock" {
    own_cache merged
    for shard in 1 2; do
        mkdir "runner-$shard"
        cp ./*.* "runner-$shard"
        own_cache "cache-$shard"
        exits 0 fixture build "runner-$shard/m.yaml" --shard "$shard/2" --cache "cache-$shard" --json
        holds '[.fixtures[].name | select(. != "t")] | length == 1'
        cp -r "cache-$shard/." merged
    done
    find merged -type f -exec chmod 444 {} + -exec touch -d @0 {} +
    exits 0 fixture lock m.yaml --cache merged --json
    statuses cached cached built
    cmp m.lock "$BUILT/m.lock"
}

@test "an extracted object is made once, and its bytes are not copied into the cache" {
    echo 'x: {path: out/x, extract: {source: b.hsaco}}' | manifest
    cp "$BUILT/out/b.hsaco" .
    exits 0 fixture build m.yaml --cache fresh --json
    statuses built
    exits 0 fixture build m.yaml --cache fresh --json
    statuses cached
    [[ ! -e fresh/objects ]]
}

@test "a cache that cannot be written costs one warning" {
    rm -r cache/entries cache/objects
    touch cache/objects
    exits 0 fixture build m.yaml
    [[ $(grep -c 'results are not being cached' <<<"$stderr") == 1 ]]
    diff -r out "$BUILT/out"
}

@test "the cache is --cache, else FIXTURE_CACHE, else the XDG cache" {
    exits 0 fixture cache --cache other --json
    holds '.cache.path == "other" and .cache.size == 0'
    exits 0 fixture cache --json
    holds --arg path "$FIXTURE_CACHE" \
        --argjson size "$(find cache -type f -exec cat {} + | wc -c)" \
        '.cache | .path == $path and .size == $size and .entries == 2'
    FIXTURE_CACHE='' XDG_CACHE_HOME=/xdg exits 0 fixture cache
    says /xdg/fixture
    FIXTURE_CACHE='' XDG_CACHE_HOME='' HOME=/someone exits 0 fixture cache
    says /someone/.cache/fixture
}

@test "pruning drops what was used least recently, and nothing that is not the cache's" {
    find cache -type f -exec touch -d '1 hour ago' {} +
    rm -r cache/memo
    touch "$(grep -l '"b.hip"' cache/entries/*)"
    local kept
    kept=$(stat -c %s "$(grep -l '"b.hip"' cache/entries/*)")
    echo mine | tee cache/notes >cache/objects/notes
    exits 0 fixture cache --prune "$kept" --json
    holds --argjson kept "$kept" '.cache.size == $kept and .removed.entries == 1'
    grep -q '"b.hip"' cache/entries/*

    exits 0 fixture cache --prune 1.5GiB --json
    holds '.removed.files == 0'
    exits 2 fixture cache --prune lots
    exits 0 fixture cache --prune 0
    [[ $(find cache -type f | sort) == $'cache/notes\ncache/objects/notes' ]]
}
