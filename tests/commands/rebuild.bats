#!/usr/bin/env bats
# `fixture rebuild` names the cause of every mismatch, and no other. A rebuild hashes the toolchain
# afresh, so each test has it judge several fixtures.
# shellcheck disable=SC2016 # jq's variables

load common
load building

@test "each change since the lock is named as the one cause, and good files stay" {
    small_toolchain rocm
    echo '#define VALUE 1' >value.h
    echo one >rocm/include/hook.so
    kernel_source source VALUE '#include "value.h"'
    kernel_source command TILE
    kernel_source header VENDOR '#include <vendor.h>'
    kernel_source same 1
    {
        kernel source 'inputs: [value.h]'
        kernel command 'defines: {TILE: 16}'
        kernel header
        kernel same
        echo 'hook: {path: out/hook, file: {source: {rocm: include/hook.so}}}'
    } | manifest
    fixture lock m.yaml --rocm rocm
    cp -r out good

    echo '#define VALUE 2' >value.h
    sed -i 's/TILE: 16/TILE: 32/' m.yaml
    echo '#define VENDOR 2' >rocm/include/vendor.h
    echo two >rocm/include/hook.so
    echo '// only a comment' >>same.hip
    exits 1 fixture rebuild m.yaml --rocm rocm --json
    statuses differs differs differs reproduced differs
    cause source source 'value.h changed'
    cause command command 'built with -DTILE=16, here with -DTILE=32'
    cause header toolchain 'include/vendor.h changed'
    cause hook library 'rocm:include/hook.so changed'
    holds '.fixtures[3] | .causes == [] and (.message | contains("same.hip changed"))'
    holds --arg kept "$(sha256_of out/source.hsaco.differs)" --arg good "$(sha256_of good/source.hsaco)" \
        '.fixtures[0] | .sha256 == $kept and .expected_sha256 == $good'
    diff -r -x '*.differs' good out
}

# Later clangs take the time from SOURCE_DATE_EPOCH.
# bats test_tags=debian-12
@test "a source that reads the clock is named as the cause" {
    kernel_source clock '__TIME__[7] + 10 * __TIME__[6] + 60 * __TIME__[4]'
    kernel clock | manifest
    fixture lock m.yaml
    sleep 1
    exits 1 fixture rebuild m.yaml --json
    cause clock nondeterminism __TIME__
}

@test "another clang is named by its version, and another mount without the define that holds it" {
    echo text >t.txt
    kernel_source k 'PLACE[*p]'
    { kernel k 'defines: {PLACE: {path_of: t}}' && copy t; } | manifest
    fixture lock m.yaml
    sed -i '1a mount: /other' m.yaml
    exits 1 fixture rebuild m.yaml --rocm "$("$REPO/ci/gfx950-toolchain")" --json
    statuses differs reproduced
    holds --arg clang "$CLANG" '.fixtures[0].causes | (map(.kind) | unique) == ["mount", "toolchain"] and
           .[0].message == "built with the root at /build, here /other" and
           (.[1].message | test("^built with clang \($clang)[.0-9]+, here 22[.0-9]+$"))'
}

@test "the same toolchain at another path reproduces the digests" {
    "$REPO/ci/gfx950-toolchain" "$PWD/there"
    kernel_source k 1
    kernel k | TARGET=gfx950 manifest
    fixture lock m.yaml --rocm there
    mv there here
    exits 0 fixture rebuild m.yaml --rocm here --json
    statuses reproduced
    says "showing the toolchain in $PWD/here at $PWD/there"
    exits 0 fixture build m.yaml --rocm here --locked --json
    statuses cached

    # Debian 12's hipcc does put the place into the bytes, so the above proved something.
    ((CLANG == 15)) || return 0
    exits 0 fixture build m.yaml --rocm here --json
    holds --slurpfile lock m.lock '.fixtures[0].sha256 != $lock[0].fixtures[0].sha256'
}

@test "with nothing to compare with, a fixture is unpinned and the status is 4" {
    echo one >a.txt
    echo two >b.txt
    { copy a && echo "b: {path: out/b, sha256: $(sha256_of b.txt), file: {source: b.txt}}"; } | manifest
    exits 4 fixture rebuild m.yaml --json
    statuses unpinned reproduced
    says 'fixture lock m.yaml'
    exits 0 fixture rebuild m.yaml b
    echo three >b.txt
    exits 1 fixture rebuild m.yaml
}

# A bundle with an unpublished copy of $HOOKS/hook.so, and a published one.
pack_hook() {
    mkdir hooks
    echo one >hooks/hook.so
    echo text >t.txt
    export HOOKS=$PWD/hooks
    { copy t && echo 'hook: {path: out/hook, publish: false, file: {source: {env: HOOKS, path: hook.so}}}'; } |
        manifest
    fixture keygen key
    fixture pack m.yaml --key key.key -o bundle --allow-env HOOKS "$@"
}

@test "a bundle's unpublished fixtures are recreated, and with --all the others too" {
    pack_hook --target gfx942
    exits 0 fixture rebuild bundle --key key.pub --into tree --allow-env HOOKS --json
    statuses verified reproduced
    holds '.bundle.name == "example"'
    cmp tree/out/hook hooks/hook.so
    exits 0 fixture rebuild - --key key.pub --allow-env HOOKS --all --json <bundle
    statuses reproduced reproduced
    holds '[.fixtures[].message] == [null, null]'
    holds '[.fixtures[].copied] == [true, null]'
    says 't was only copied from the bundle, which carries it as t.txt'
    never_says 'hook was only copied'
}

@test "a bundle's fixture that differs is kept for study, never at its path" {
    pack_hook
    echo two >hooks/hook.so
    exits 1 fixture rebuild bundle --key key.pub --into tree --allow-env HOOKS --json
    cause hook library '$HOOKS/hook.so changed'
    cmp tree/out/hook.differs hooks/hook.so
    [[ ! -e tree/out/hook ]]

    exits 1 fixture rebuild bundle --key key.pub --allow-env HOOKS --json
    cmp "$(jq -r '.fixtures[1].kept[0]' <<<"$output")" hooks/hook.so

    echo one >hooks/hook.so
    exits 0 fixture rebuild bundle --key key.pub --into tree --allow-env HOOKS
}

@test "the source that a bundle leaves out can be put in its tree, and is then judged" {
    mkdir data
    echo one >data/t.txt
    echo 't: {path: out/t, publish: false, file: {source: data/t.txt}}' | manifest
    fixture keygen key
    fixture pack m.yaml --key key.key -o bundle
    exits 4 fixture rebuild bundle --key key.pub --into tree
    says 'so put it there'

    mkdir tree/data
    echo two >tree/data/t.txt
    exits 1 fixture rebuild bundle --key key.pub --into tree --json
    cause t source 'data/t.txt changed'
    cp data/t.txt tree/data
    exits 0 fixture rebuild bundle --key key.pub --into tree
    cmp data/t.txt tree/out/t
}

@test "a bundle needs a key that signed it, and reads no variable that was not allowed" {
    pack_hook
    fixture keygen other
    exits 2 fixture rebuild bundle --into tree
    says --key
    exits 3 fixture rebuild bundle --key other.pub --into tree
    exits 3 fixture rebuild m.yaml --key key.pub --into tree
    [[ ! -e tree ]]
    exits 2 fixture rebuild bundle --key key.pub
    says '--allow-env HOOKS'
}

@test "an option that does not apply is refused, not ignored" {
    pack_hook
    exits 2 fixture rebuild bundle --key key.pub --target gfx942
    says '--target does not apply'
    exits 2 fixture rebuild m.yaml --name example
    says '--name does not apply'
}
