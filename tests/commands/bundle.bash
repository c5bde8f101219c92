# A small project, and the means to take its bundle apart and put it together again with stock
# tools, so that no forgery depends on the code under test.

FILES=(bundle.yaml data/kept.txt data/tool.sh out/kept.txt out/tool.sh)
# shellcheck disable=SC2034 # for the tests
MEMBERS=(index.dsse.json SHA256SUMS "${FILES[@]}")

# write_project DIR: two published fixtures, an unpublished one, and a check that needs no device.
write_project() {
    mkdir -p "$1/data"
    echo "a published fixture" >"$1/data/kept.txt"
    echo "an unpublished fixture" >"$1/data/withheld.txt"
    printf '#!/bin/sh\necho it ran\n' >"$1/data/tool.sh"
    chmod +x "$1/data/tool.sh"
    cat >"$1/bundle.yaml" <<'YAML'
schema: 1
name: sample
target: gfx90a
fixtures:
  kept: {path: out/kept.txt, file: {source: data/kept.txt}}
  tool: {path: out/tool.sh, file: {source: data/tool.sh}}
  withheld: {path: out/withheld.txt, publish: false, file: {source: data/withheld.txt}}
checks:
  runs: {run: {program: tool}, expect: {stdout: {contains: it ran}}}
YAML
}

# For setup_file: the project, the keys ci and other, and good.tar.zst.
pack_sample() {
    cd "$BATS_FILE_TMPDIR" || return
    mkdir sample
    write_project sample/project
    fixture keygen sample/ci
    fixture keygen sample/other
    fixture pack sample/project/bundle.yaml --key sample/ci.key -o sample/good.tar.zst
}

# For setup: a copy of all that, and a temporary folder of the test's own.
enter_sample() {
    cd "$BATS_TEST_TMPDIR" || return
    cp -r "$BATS_FILE_TMPDIR/sample/." .
    mkdir tmp
    export TMPDIR=$PWD/tmp
}

# add_noise BYTES: makes the sample's published fixture large, and incompressible.
add_noise() {
    head -c "$1" /dev/zero | openssl enc -aes-128-ctr -K 0 -iv 0 2>/dev/null >project/data/kept.txt
}

unpack() {
    mkdir parts
    tar -xpf good.tar.zst -C parts
}

# archive [TAR-OPTION...] MEMBER...: parts/ as a tar, on standard output.
archive() {
    tar -c -C parts --owner=0 --group=0 --mtime=@0 --no-recursion "$@"
}

# repack [TAR-OPTION...] MEMBER...: the same, as bad.tar.zst.
repack() {
    archive "$@" | zstd -q >bad.tar.zst
}

statement_of() {
    tar -xOf "$1" index.dsse.json | jq -r .payload | base64 -d
}

# edit_index [JQ-OPTION...] FILTER
edit_index() {
    jq -c "$@" parts/index.dsse.json >edited
    cat edited >parts/index.dsse.json
}

# resign FILTER [KEY [PAYLOAD-TYPE]]: a changed Statement, validly signed by openssl.
resign() {
    local type=${3:-application/vnd.in-toto+json}
    statement_of good.tar.zst | jq -cj "$1" >statement
    printf 'DSSEv1 %d %s %d ' "${#type}" "$type" "$(wc -c <statement)" | cat - statement >signed
    openssl pkeyutl -sign -inkey "${2:-ci.key}" -rawin -in signed | base64 -w0 >signature
    printf '{"payloadType": "%s", "payload": "%s", "signatures": [{"keyid": "", "sig": "%s"}]}' \
        "$type" "$(base64 -w0 statement)" "$(<signature)" >parts/index.dsse.json
}

nothing_is_left() {
    local left
    left=$(find . -name '.fixture-*' -o -path './tmp/*')
    [[ -z $left ]] || { echo "left behind: $left" && return 1; }
}

# refused WORDS [OPTION...]: bad.tar.zst exits 3 for that reason, runs nothing and leaves nothing.
refused() {
    local words=$1
    shift
    exits 3 fixture verify bad.tar.zst --key ci.pub --into new/tree --json "$@"
    says "$words"
    holds '.ok == false and (.checks | length) == 0 and (.fixtures | length) == 0'
    [[ ! -e new ]]
    nothing_is_left
}

accepted() {
    exits 0 fixture verify bad.tar.zst --key ci.pub --device none
}

# on_small_disk SIZE COMMAND...: runs it with a file system of that size at ./small, and then lists
# what that holds in ./small.list.
on_small_disk() {
    mkdir -p small
    # shellcheck disable=SC2016 # for the inner shell
    unshare -Urm sh -c 'mount -t tmpfs -o "size=$0" none small || exit 99
        "$@"; status=$?; ls -A small >small.list; exit $status' "$@"
}

# signal_at SIGNAL CALL COUNT COMMAND...: runs it, and sends the signal as it makes that system call
# for the COUNTth time.
signal_at() {
    env --default-signal strace -o /dev/null -e "trace=$2" -e "inject=$2:signal=$1:when=$3" "${@:4}"
}

# await COMMAND...: until it succeeds, for at most a minute.
await() {
    local tries
    for ((tries = 0; tries < 1200; tries++)); do
        "$@" && return
        sleep 0.05
    done
    echo "never happened: $*"
    return 1
}

setup_file() {
    pack_sample
}

setup() {
    enter_sample
}
