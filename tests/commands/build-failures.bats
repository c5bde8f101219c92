#!/usr/bin/env bats
# Whatever stops a build, earlier outputs stay whole, no partial file has a final name, and the next
# build succeeds. strace makes each failure strike at an exact system call.

load common
load building

# Version $1 of the sources: of a kernel, of a copy, and of a code object to extract.
sources() {
    kernel_source k "$1"
    seq "$1" 100000 >t.txt
    cp "$BATS_FILE_TMPDIR/$1.hsaco" whole.hsaco
    { kernel k && copy t && echo 'x: {path: out/x, extract: {source: whole.hsaco}}'; } | manifest
}

setup_file() {
    cd "$BATS_FILE_TMPDIR" || return
    for version in 1 2; do
        kernel_source k "$version"
        kernel k | manifest
        fixture build m.yaml
        cp out/k.hsaco "$version.hsaco"
        sources "$version"
        fixture build m.yaml
        cp -r out "version-$version"
    done
}

# The outputs of version 1 are in place, the sources are those of version 2, and the cache has both.
setup() {
    cd "$BATS_TEST_TMPDIR" || return
    OLD=$BATS_FILE_TMPDIR/version-1
    NEW=$BATS_FILE_TMPDIR/version-2
    cp -r "$FIXTURE_CACHE" cache
    FIXTURE_CACHE=$PWD/cache
    mkdir tmp
    export TMPDIR=$PWD/tmp
    cp -r "$OLD" out
    sources 2
}

each_output_is_whole() {
    for file in out/*; do
        cmp -s "$file" "$OLD/${file#out/}" || cmp "$file" "$NEW/${file#out/}" || return
    done
    [[ $(echo out/*) == 'out/k.hsaco out/t out/x' ]]
}

next_build_succeeds() {
    exits 0 fixture build m.yaml
    diff -r -x '.fixture-*' out "$NEW"
}

# at_each CALL FAULT STATUS: strikes the first such call, then the second, until there is no more.
at_each() {
    local nth
    for ((nth = 1; ; nth++)); do
        cp "$OLD"/* out
        run env --default-signal strace -o calls -e trace="$1" -e inject="$1:$2:when=$nth" \
            fixture build m.yaml -j 1 --json
        (($(grep -c "^$1(" calls) >= nth)) || break
        [[ $status =~ ^($3)$ ]] || { echo "$1 number $nth: status $status: $output" && return 1; }
        each_output_is_whole
        next_build_succeeds
    done
    ((nth > 1))
}

@test "a kill at any write, copy or rename loses nothing" {
    for call in write copy_file_range fchmod rename; do
        at_each "$call" signal=KILL 137
    done
}

@test "a kill while a new result enters the cache leaves a cache that works" {
    for nth in 2 3; do
        rm -rf cache/entries cache/objects
        cp "$OLD"/* out
        run strace -o calls -e trace=rename -e inject=rename:signal=KILL:when=$((nth + 1)) \
            fixture build m.yaml k -j 1
        ((status == 137))
        each_output_is_whole
        next_build_succeeds
    done
}

@test "a rename that fails loses nothing and leaves no draft" {
    at_each rename error=ENOSPC '0|4'
    no_drafts
}

@test "Ctrl-C at any copy cleans up" {
    at_each copy_file_range signal=INT 130
    no_drafts
}

@test "Ctrl-C during a compile ends the compiler and cleans up" {
    local marker=endless_$$_$RANDOM
    kernel_source k 'spin()' 'constexpr int spin() { for (long i = 0; i >= 0; i++) {} return 0; } static_assert(spin());'
    FLAGS="-std=c++17, -fconstexpr-steps=2000000000, -D$marker" kernel k | manifest
    env --default-signal=INT fixture build m.yaml 3>&- &
    local build=$!
    until pgrep -f -- "-cc1 .*$marker" >/dev/null; do
        kill -0 "$build"
        sleep 0.05
    done
    kill -INT "$build"
    wait "$build" || (($? == 130))
    run ! pgrep -f -- "$marker"
    diff -r out "$OLD"
    no_drafts
}

@test "a full disk is status 4, and keeps the earlier outputs" {
    # shellcheck disable=SC2016 # the inner shell expands these
    exits 0 bwrap --dev-bind / / --size $((800 * 1024)) --tmpfs "$PWD/out" bash -c '
        cp "$1"/* out
        fixture build m.yaml
        echo "status $?"
        cmp out/t "$1/t" && ls -A out' - "$OLD"
    says 'No space left on device'
    says $'status 4\nk.hsaco\nt\nx'
    next_build_succeeds
}

@test "a read-only folder is status 4, and a read-only cache still serves" {
    exits 4 bwrap --dev-bind / / --ro-bind "$PWD/out" "$PWD/out" fixture build m.yaml t x
    says "cannot write $PWD/out/t: Read-only file system"
    diff -r out "$OLD"
    exits 0 bwrap --dev-bind / / --ro-bind "$PWD/cache" "$PWD/cache" fixture build m.yaml k --json
    statuses cached
    never_says warning
}

# changed_while_building FIXTURE FILE COMMAND...: runs the command between the hashing of the file
# and its use, which is when the fixture's draft is made.
changed_while_building() {
    local name=$1 file=$2 build
    shift 2
    rm -f calls
    strace -o calls -e trace=fchmod -e inject=fchmod:signal=STOP:when=1 \
        fixture build m.yaml "$name" -j 1 2>errors 3>&- &
    local tracer=$!
    until grep -qs 'stopped by SIGSTOP' calls; do
        kill -0 "$tracer"
        sleep 0.02
    done
    "$@"
    build=$(pgrep -P "$tracer")
    kill -CONT "$build"
    wait "$tracer" && return 1
    (($? == 4))
    grep -q "$file changed during the build" errors
}

@test "a source that changes during a build fails it, and poisons nothing" {
    rm -r cache/entries
    changed_while_building t t.txt flip_bit t.txt 10
    changed_while_building x whole.hsaco cp "$BATS_FILE_TMPDIR/1.hsaco" whole.hsaco
    changed_while_building k k.hip kernel_source k 3
    diff -r out "$OLD"
    sources 2
    next_build_succeeds
}

@test "builds at once in one tree and one cache all succeed" {
    rm -r cache/entries cache/objects
    local builds=()
    for _ in 1 2 3; do
        fixture build m.yaml 3>&- &
        builds+=($!)
    done
    for build in "${builds[@]}"; do
        wait "$build"
    done
    diff -r out "$NEW"
    exits 0 fixture build m.yaml --json
    statuses cached cached cached
}

@test "a draft that a killed build left is removed once it is a day old" {
    touch -d '25 hours ago' out/.fixture-draft-AAAAAA
    touch out/.fixture-draft-BBBBBB
    exits 0 fixture build m.yaml
    [[ $(echo out/.fixture-*) == out/.fixture-draft-BBBBBB ]]
}
