#!/usr/bin/env bats
# verify on an authentic bundle: its results, standard input, --into, --rebuild and interruptions.

load common
load bundle

verify() {
    fixture verify good.tar.zst --key ci.pub "$@"
}

# Makes the check read an unpublished fixture that comes from $SHELF.
need_unpublished() {
    mkdir shelf
    mv project/data/withheld.txt shelf
    export SHELF=$PWD/shelf
    sed -i 's|source: data/withheld.txt|source: {env: SHELF, path: withheld.txt}|' project/bundle.yaml
    printf '#!/bin/sh\necho it ran\ncat "$@" </dev/null\n' >project/data/tool.sh
    cat >>project/bundle.yaml <<'YAML'
  reads:
    run: {program: tool, args: [out/withheld.txt], inputs: [out/withheld.txt]}
    expect: {stdout: {contains: an unpublished fixture}}
YAML
    fixture pack project/bundle.yaml --key ci.key -o good.tar.zst --allow-env SHELF
}

has_unpacked_some() {
    [[ -n $(find . -path '*/.fixture-scratch-*/bundle.yaml') ]]
}

# stop_midway SIGNAL: signals a verify that has had half of a bundle on its standard input.
stop_midway() {
    add_noise 1000000
    fixture pack project/bundle.yaml --key ci.key -o good.tar.zst
    mkfifo feed
    fixture verify - --key ci.pub --into tree <feed 3>&- &
    local process=$! status=0
    exec 7>feed
    head -c 600000 good.tar.zst >&7
    await has_unpacked_some
    kill "-$1" $process
    wait $process || status=$?
    exec 7>&-
    ((status == 128 + $(kill -l "$1")))
}

@test "verify reports the bundle, each fixture and each check, and leaves nothing" {
    exits 0 verify --json
    holds '.ok and .bundle.name == "sample" and (.bundle.signers[0] | startswith("SHA256:"))'
    holds '[.fixtures[].status] == ["verified", "verified", "unpublished"]'
    holds ".fixtures[2] | .size == 23 and .sha256 == \"$(sha256_of project/data/withheld.txt)\""
    holds '[.checks[].status] == ["passed"]'
    nothing_is_left
}

@test "--device none skips the checks, and needs no place to write" {
    need_unpublished
    TMPDIR=$PWD/ci.pub exits 0 verify --device none --json
    holds '[.checks[].status] == ["skipped", "skipped"]'
}

@test "another key is exit 3, and one right key among several suffices" {
    exits 3 fixture verify good.tar.zst --key other.pub --json
    holds '.checks == [] and .fixtures == [] and .bundle == null'
    exits 0 fixture verify good.tar.zst --key other.pub --key ci.pub
    exits 2 fixture verify good.tar.zst
    exits 2 fixture verify absent.tar.zst --key ci.pub
}

@test "- reads a pipe" {
    exits 0 fixture verify - --key ci.pub --json < <(cat good.tar.zst)
    holds '[.checks[].status] == ["passed"]'
    exits 3 fixture verify - --key ci.pub < <(head -c -1 good.tar.zst)
    says "standard input: it is cut short"
}

@test "a wrong expected output is exit 1" {
    sed -i 's/contains: it ran/contains: it flew/' project/bundle.yaml
    fixture pack project/bundle.yaml --key ci.key -o good.tar.zst
    exits 1 verify --json --junit results.xml --summary summary.md
    holds '.checks[0] | .status == "failed" and .reason == "output"'
    grep -q '<failure' results.xml
    grep -q 'runs' summary.md
}

@test "a check without its unpublished input is not run, and the command that it prints works" {
    need_unpublished
    mv good.tar.zst "my bundle.tar.zst"
    exits 4 fixture verify "my bundle.tar.zst" --key ci.pub --json
    holds '[.checks[] | .status, .reason] == ["passed", null, "not-run", "missing-input"]'
    command=$(jq -r '.checks[1].message' <<<"$output" | grep -o 'fixture verify .* SHELF')
    exits 0 bash -c "$command --json"
    holds '.fixtures[2].status == "reproduced" and [.checks[].status] == ["passed", "passed"]'
    nothing_is_left
}

@test "named checks run alone" {
    need_unpublished
    exits 0 verify runs --json
    holds '[.checks[].name] == ["runs"]'
    exits 2 verify rums
    says runs
}

@test "a rebuilt file that differs never reaches a check" {
    need_unpublished
    echo "an unpublished fixture, changed" >shelf/withheld.txt
    exits 1 verify --rebuild --allow-env SHELF --into tree --json
    holds '.fixtures[2].status == "differs" and [.checks[].status] == ["passed", "not-run"]'
    [[ ! -e tree/out/withheld.txt ]]
    echo "an unpublished fixture" >shelf/withheld.txt
    exits 0 verify --rebuild --allow-env SHELF --into tree
}

@test "when a fixture cannot be recreated here, the other checks still run" {
    need_unpublished
    rm shelf/withheld.txt
    exits 4 verify --rebuild --allow-env SHELF --json
    holds '[.checks[].status] == ["passed", "not-run"]'
}

@test "a bundle's manifest cannot read a variable that was not allowed" {
    need_unpublished
    exits 2 verify --rebuild
    says "--allow-env SHELF"
}

@test "a bundle that was packed under --target is checked under it" {
    fixture pack project/bundle.yaml --key ci.key -o good.tar.zst --target gfx942
    exits 0 verify
    exits 0 statement_of good.tar.zst
    holds '.predicate.buildDefinition.externalParameters.target == "gfx942"'
}

@test "--into gives the tree that tar gives, in a new, an empty or the current folder" {
    unpack
    mkdir empty here
    exits 0 verify --into deep/down/tree/ --json
    holds ".bundle.tree == \"$(pwd -P)/deep/down/tree\""
    exits 0 verify --into empty
    (cd here && fixture verify ../good.tar.zst --key ../ci.pub --into . && test -f bundle.yaml)
    for tree in deep/down/tree empty here; do
        diff -r parts $tree
        [[ -x $tree/out/tool.sh && $(stat -c %a $tree) == "$(stat -c %a parts)" ]]
    done
    nothing_is_left
}

@test "--into works on a file system of its own" {
    exits 0 on_small_disk 1m fixture verify good.tar.zst --key ci.pub --into small
    [[ $(LC_ALL=C sort small.list | xargs) == "SHA256SUMS bundle.yaml data index.dsse.json out" ]]
    nothing_is_left
}

@test "--into takes up what rebuild left, so that the checks can use it" {
    need_unpublished
    exits 0 fixture rebuild good.tar.zst --key ci.pub --allow-env SHELF --into tree
    touch tree/out/.fixture-draft-killed
    exits 0 verify --into tree --json
    holds '.fixtures[2].status == "verified" and [.checks[].status] == ["passed", "passed"]'
}

@test "--into refuses a folder that holds other files, and changes nothing in it" {
    mkdir elsewhere
    for change in 'touch .hidden' 'mkdir empty' 'echo edited >>bundle.yaml' \
        'echo planted >out/withheld.txt' 'rm -r out; ln -s ../elsewhere out' \
        'echo {} >index.dsse.json'; do
        rm -rf tree before
        exits 0 verify --into tree --device none
        (cd tree && eval "$change")
        cp -a tree before
        exits 2 verify --into tree
        says "tree holds other files"
        diff -r before tree
    done
    rmdir elsewhere
    for into in ci.pub ci.pub/tree ""; do
        exits 2 verify --into "$into"
    done
    nothing_is_left
}

@test "a bundle that fails at its very end leaves an existing folder empty" {
    mkdir tree
    head -c -1 good.tar.zst >bad.tar.zst
    exits 3 fixture verify bad.tar.zst --key ci.pub --into tree
    rmdir tree
    nothing_is_left
}

@test "a full disk is exit 4 and leaves nothing" {
    add_noise 1000000
    fixture pack project/bundle.yaml --key ci.key -o good.tar.zst
    exits 4 on_small_disk 256k env TMPDIR=small fixture verify good.tar.zst --key ci.pub
    says "no space"
    [[ ! -s small.list ]]
    exits 4 on_small_disk 256k fixture verify good.tar.zst --key ci.pub --into small/tree
    [[ ! -s small.list ]]
    exits 4 on_small_disk 256k fixture verify good.tar.zst --key ci.pub --into small
    [[ ! -s small.list ]]
    # Room for the bytes, but not for the files.
    exits 4 on_small_disk 9m,nr_inodes=7 fixture verify good.tar.zst --key ci.pub --into small/tree
    says "No space left"
    [[ ! -s small.list ]]
    nothing_is_left
}

@test "an interruption while it waits for input cleans up" {
    stop_midway TERM
    [[ ! -e tree ]]
    nothing_is_left
}

@test "a kill leaves no tree, and the next run succeeds" {
    stop_midway KILL
    [[ ! -e tree ]]
    exits 0 verify --into tree
}

@test "a kill while an existing folder is filled leaves no index, and the next run completes it" {
    mkdir expected
    tar -xf good.tar.zst -C expected
    # Each member is renamed once as it is unpacked, and once into the folder.
    for ((count = 1; count <= 2 * ${#MEMBERS[@]}; count++)); do
        rm -rf tree && mkdir tree
        exits 137 signal_at KILL /^rename $count \
            fixture verify good.tar.zst --key ci.pub --device none --into tree
        [[ ! -e tree/index.dsse.json ]]
        exits 0 verify --device none --into tree
        diff -r expected tree
    done
}

@test "a read-only folder is exit 4, for --into and for TMPDIR" {
    exits 4 on_small_disk 256k,ro fixture verify good.tar.zst --key ci.pub --into small
    says "Read-only"
    TMPDIR=small exits 4 on_small_disk 256k,ro fixture verify good.tar.zst --key ci.pub
    says "Read-only"
    nothing_is_left
}
