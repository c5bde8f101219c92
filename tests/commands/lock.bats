#!/usr/bin/env bats
# `fixture lock` and `build --locked`.
# shellcheck disable=SC2016 # jq's variables

load common
load building

setup_file() {
    mkdir "$BATS_FILE_TMPDIR/locked"
    cd "$BATS_FILE_TMPDIR/locked" || return
    echo text >t.txt
    kernel_source a 1 '#include <stdint.h>'
    kernel_source b 2 $'#include <stdint.h>\n#include <limits.h>'
    { kernel a && kernel b && copy t; } | manifest
    fixture lock m.yaml
}

setup() {
    cd "$BATS_TEST_TMPDIR" || return
    cp "$BATS_FILE_TMPDIR"/locked/*.* .
}

@test "a lock has the true digests of outputs, inputs, the compiler and the headers read" {
    exits 0 fixture build m.yaml --locked
    exits 0 cat m.lock
    holds --arg out "$(sha256_of out/a.hsaco)" --arg source "$(sha256_of a.hip)" '
        .format == 1 and .target == "gfx90a" and .mount == "/build" and .isolated and
        (.fixtures[0] | .sha256 == $out and .inputs[0].sha256 == $source and
         (.command | join(" ")) == "hipcc --genco --offload-arch=gfx90a -nogpuinc -nogpulib a.hip -o out/a.hsaco")'
    holds --arg hipcc "$(sha256_of /usr/bin/hipcc)" '.toolchain.programs["/usr/bin/hipcc"] == $hipcc'
    holds --arg both "$(sha256_of /usr/include/stdint.h)" --arg one "$(sha256_of /usr/include/limits.h)" '
        .toolchain.used | length == 2 and
        any(.by == ["a", "b"] and .header["/usr/include/stdint.h"] == $both) and
        any(.by == ["b"] and .header["/usr/include/limits.h"] == $one)'
    never_says "$BATS_FILE_TMPDIR"
}

@test "--locked fails on a changed source even where the bytes are the same" {
    echo '// only a comment' >>a.hip
    exits 1 fixture build m.yaml --locked --json
    statuses differs cached built
    cause a source 'a.hip changed'
    holds '.fixtures[0] | .sha256 == .expected_sha256'
    says 'run: fixture lock m.yaml'
    cmp m.lock "$BATS_FILE_TMPDIR/locked/m.lock"
}

@test "--locked fails on a fixture that was added, removed or unpublished, and on another name" {
    cp t.txt new.txt
    { kernel a && copy new && copy t | sed 's/{path/{publish: false, path/'; } | manifest
    sed -i 's/^name: .*/name: other/' m.yaml
    exits 1 fixture build m.yaml --locked --json
    statuses cached differs differs
    says 'new differs: the lock does not have it'
    says 'no longer has the fixture b'
    says 'marked published, here unpublished'
    says 'named example, here other'
}

@test "--locked holds for a part of the manifest, and does not compare isolation" {
    jq '.isolated = false' "$BATS_FILE_TMPDIR/locked/m.lock" >m.lock
    exits 0 fixture build m.yaml --locked --shard 2/2
}

@test "pack under --locked writes no bundle that differs from the lock" {
    fixture keygen key
    echo changed >t.txt
    exits 1 fixture pack m.yaml --locked --key key.key -o bundle
    [[ ! -e bundle ]]
}

@test "--target has a lock of its own, which records it" {
    copy t | manifest
    exits 4 fixture build m.yaml --locked --target GFX942
    says 'fixture lock m.yaml --target gfx942'
    exits 0 fixture lock m.yaml --target GFX942
    exits 0 fixture build m.yaml --locked --target gfx942
    exits 0 cat m.gfx942.lock
    holds '.target == "gfx942" and .retargeted and .toolchain == null'
    cmp m.lock "$BATS_FILE_TMPDIR/locked/m.lock"
}

@test "a lock with a BOM, CRLF or unknown fields is read, a broken one is status 2, a newer one 4" {
    local lock=$BATS_FILE_TMPDIR/locked/m.lock
    jq '.later = 1 | .fixtures[].later = [] | .toolchain.later = {}' "$lock" |
        sed 's/$/\r/; 1s/^/\xef\xbb\xbf/' >m.lock
    exits 0 fixture build m.yaml --locked
    cp m.lock saved
    exits 0 fixture diff saved "$lock"
    exits 2 fixture rebuild m.lock
    says 'm.lock is a lock; name the manifest'
    sed '5i <<<<<<< HEAD' "$lock" >m.lock
    exits 2 fixture build m.yaml --locked
    says 'm.lock:5:'
    says 'write it anew'
    jq '.format = 2' "$lock" >m.lock
    exits 4 fixture build m.yaml --locked
    says 'format 2'
    exits 0 fixture lock m.yaml
    cmp m.lock "$lock"
}

@test "a build that fails leaves the lock alone, and a lock never replaces a declared file" {
    rm t.txt
    exits 2 fixture lock m.yaml
    echo 't: {path: out/t, file: {source: m.gfx942.lock}}' | manifest
    exits 2 fixture lock m.yaml --target gfx942
    says 'would overwrite m.gfx942.lock'
    cmp m.lock "$BATS_FILE_TMPDIR/locked/m.lock"
}

@test "a build without a sandbox meets a lock that was made with one" {
    kernel a | manifest "mount: $PWD/mount"
    fixture lock m.yaml
    exits 0 fixture build m.yaml --locked --no-sandbox --json
    statuses built
    [[ ! -e mount ]]
}

@test "a lock of millions of tiny values is refused before memory is taken for them" {
    for value in '[]' '{}' 0; do
        { printf '{"later": [' && yes "$value," | tr -d '\n' | head -c 60000000 && echo '0]}'; } >m.lock
        exits 2 prlimit --as=300000000 fixture build m.yaml --locked
        says 'm.lock has too many JSON values'
    done
}

@test "locks of thousands of compiled fixtures are compared in little memory" {
    jq '.fixtures = [.fixtures[0] + (range(3000) | {name: "k\(.)", path: "out/\(.)"})]
        | .toolchain.used = [{by: [.fixtures[].name],
                              header: ([range(400) | {"/h/\(.)": ("0" * 64)}] | add)}]' m.lock >many.lock
    exits 0 prlimit --as=300000000 fixture diff many.lock many.lock
}
