#!/usr/bin/env bats
# pack and sign: what they write, who else can read it, and what a failure leaves.

load common
load bundle

pack() {
    fixture pack project/bundle.yaml --key ci.key "$@"
}

# documented HEADING: runs the lines that fixture-bundle(5) gives there, with no network.
documented() {
    awk -v heading="# $1" '/^# / { here = $0 == heading } /^```/ { literal = !literal; next }
        here && literal' "$REPO/docs/fixture-bundle.5.scd" >lines
    rm -rf tree
    unshare -Urn bash -e -o pipefail lines
}

# The documented lines accept the bundle, and neither another key nor a changed file.
lines_tell_good_from_bad() {
    cp good.tar.zst bundle.tar.zst
    exits 0 documented "$1"
    says "out/kept.txt: OK"

    unpack
    flip_bit parts/out/kept.txt 0
    repack "${MEMBERS[@]}"
    cp bad.tar.zst bundle.tar.zst
    exits 1 documented "$1"
    says "out/kept.txt: FAILED"
    (cd parts && sha256sum "${FILES[@]}" >SHA256SUMS)
    repack "${MEMBERS[@]}"
    cp bad.tar.zst bundle.tar.zst
    exits 1 documented "$1"

    cp good.tar.zst bundle.tar.zst
    cp other.pub ci.pub
    exits 1 documented "$1"
    never_says "out/kept.txt: OK"
}

@test "a bundle holds the index, the sums and the files in byte order, with owner and time 0" {
    TZ=UTC tar -tv --numeric-owner -f good.tar.zst | awk '{ print $1, $2, $4, $5, $6 }' >listing
    diff - listing <<'LIST'
-rw-r--r-- 0/0 1970-01-01 00:00 index.dsse.json
-rw-r--r-- 0/0 1970-01-01 00:00 SHA256SUMS
-rw-r--r-- 0/0 1970-01-01 00:00 bundle.yaml
-rw-r--r-- 0/0 1970-01-01 00:00 data/kept.txt
-rwxr-xr-x 0/0 1970-01-01 00:00 data/tool.sh
-rw-r--r-- 0/0 1970-01-01 00:00 out/kept.txt
-rwxr-xr-x 0/0 1970-01-01 00:00 out/tool.sh
LIST
}

@test "the index has an unpublished fixture's digest, and nothing of this machine" {
    exits 0 statement_of good.tar.zst
    says "$(sha256_of project/data/withheld.txt)"
    never_says "$BATS_FILE_TMPDIR"
    exits 0 zstd -qdc good.tar.zst
    never_says "an unpublished fixture"
}

@test "pack reports the Statement's digest as the id, and runs no check" {
    exits 0 pack -o new.tar.zst --json
    holds ".bundle.id == \"sha256:$(statement_of new.tar.zst | sha256_of /dev/stdin)\""
    holds '.bundle.name == "sample" and .bundle.file == "new.tar.zst" and .checks == []'
}

@test "tar, sha256sum and openssl verify a bundle by the lines of the manual" {
    lines_tell_good_from_bad "VERIFYING WITHOUT FIXTURE"
}

@test "cosign verifies a bundle by the lines of the manual" {
    command -v cosign || skip "cosign is not installed"
    # It gets no network, where it would look for its own roots of trust.
    mkdir offline
    printf '#!/bin/sh\nexec bwrap --dev-bind / / --unshare-net %s "$@"\n' "$(command -v cosign)" >offline/cosign
    chmod +x offline/cosign
    PATH=$PWD/offline:$PATH
    lines_tell_good_from_bad "VERIFYING WITH COSIGN"
}

@test "the bytes do not depend on threads, umask, locale, times or permissions" {
    seq 2500000 >project/data/kept.txt
    exits 0 pack -o one.tar.zst -j 1
    mv project elsewhere
    rm -r elsewhere/out
    chmod -R go= elsewhere
    touch -d 2001-02-03 elsewhere/data/*
    umask 077
    LC_ALL=C.UTF-8 TZ=Asia/Tokyo exits 0 fixture pack elsewhere/bundle.yaml --key ci.key \
        -o two.tar.zst -j 7 --cache fresh
    cmp one.tar.zst two.tar.zst
}

@test "an unpacked bundle packs to the same bytes" {
    sed -i /withheld/d project/bundle.yaml
    exits 0 pack -o good.tar.zst
    unpack
    exits 0 fixture pack parts/bundle.yaml --key ci.key -o again.tar.zst --cache fresh
    cmp good.tar.zst again.tar.zst
}

@test "long, non-ASCII and odd names and empty files work, in any locale" {
    long=$(printf 'long-%.0s' {1..50})
    names=("$long/$long/$long" 'größe/行列.bin' $'cafe\xcc\x81' $'caf\xc3\xa9' 'a b*' -)
    printf 'schema: 1\nname: names\ntarget: gfx90a\nfixtures:\n' >names.yaml
    : >empty
    for i in "${!names[@]}"; do
        echo "  f$i: {path: 'out/${names[i]}', file: {source: empty}}" >>names.yaml
    done
    LC_ALL=C exits 0 fixture pack names.yaml --key ci.key -o c.tar.zst
    LC_ALL=C.UTF-8 exits 0 fixture pack names.yaml --key ci.key -o good.tar.zst
    cmp c.tar.zst good.tar.zst

    unpack
    (cd parts && sha256sum -c SHA256SUMS)
    tar -tf good.tar.zst --quoting-style=literal >members
    LC_ALL=C.UTF-8 repack --format=posix --verbatim-files-from --no-unquote -T "$PWD/members"
    for locale in C C.UTF-8; do
        for file in good bad; do
            LC_ALL=$locale exits 0 fixture verify $file.tar.zst --key ci.pub --into $file-$locale
            diff -r parts $file-$locale
            diff -r out $file-$locale/out
        done
    done
}

@test "the bundle is never written over a file of the project" {
    for path in bundle.yaml data/withheld.txt out/kept.txt; do
        exits 2 pack -o project/$path
        cmp project/$path "$BATS_FILE_TMPDIR/sample/project/$path"
    done
    exits 2 pack -o -
    says "not to standard output"
    exits 2 pack -o project
}

@test "a failed build leaves the earlier bundle" {
    rm project/data/kept.txt
    exits 2 pack -o good.tar.zst
    cmp good.tar.zst "$BATS_FILE_TMPDIR/sample/good.tar.zst"
    nothing_is_left
}

# survives_each SIGNAL STATUS COMMAND...: the signal comes at each write in turn, until there is none
# left and the command succeeds. good.tar.zst is always as it was, or as whole.tar.zst.
survives_each() {
    local count ended
    cp good.tar.zst before.tar.zst
    for ((count = 1; ; count++)); do
        signal_at "$1" write $count "${@:3}" && break || ended=$?
        ((ended == $2))
        cmp -s good.tar.zst before.tar.zst || cmp good.tar.zst whole.tar.zst
    done
    ((count > 8))
    cmp good.tar.zst whole.tar.zst
}

@test "a kill at any point of writing leaves the earlier bundle, and the next run succeeds" {
    add_noise 1000000
    exits 0 pack -o whole.tar.zst
    survives_each KILL 137 fixture pack project/bundle.yaml --key ci.key -o good.tar.zst
}

@test "Ctrl-C at any point of signing in place loses nothing, and leaves nothing" {
    add_noise 1000000
    exits 0 pack -o good.tar.zst
    exits 0 fixture sign good.tar.zst --key ci.pub --with other.key -o whole.tar.zst
    survives_each INT 130 fixture sign good.tar.zst --key ci.pub --with other.key
    nothing_is_left
}

@test "a full disk is exit 4 and leaves nothing" {
    add_noise 1000000
    exits 4 on_small_disk 256k fixture pack project/bundle.yaml --key ci.key -o small/new.tar.zst
    says "No space left"
    [[ ! -s small.list ]]
}

@test "a read-only folder is exit 4" {
    exits 4 on_small_disk 256k,ro fixture pack project/bundle.yaml --key ci.key -o small/new.tar.zst
    says "Read-only"
}

@test "sign adds a signature and keeps the id, and then either key suffices" {
    id=sha256:$(statement_of good.tar.zst | sha256_of /dev/stdin)
    exits 0 fixture sign good.tar.zst --key ci.pub --with other.key --json
    holds ".bundle.id == \"$id\" and (.bundle.signers | length) == 2"
    for key in ci other; do
        exits 0 fixture verify good.tar.zst --key $key.pub --id "$id" --device none --json
        holds '(.bundle.signers | length) == 1'
    done
    exits 0 fixture verify good.tar.zst --key ci.pub --key other.pub --device none --json
    holds '(.bundle.signers | length) == 2'
}

@test "the signed bytes do not depend on who signed first, or how often" {
    exits 0 fixture pack project/bundle.yaml --key other.key -o other.tar.zst
    exits 0 fixture sign good.tar.zst --key ci.pub --with other.key -o one.tar.zst
    exits 0 fixture sign - --key other.pub --with ci.key -o two.tar.zst <other.tar.zst
    exits 0 fixture sign two.tar.zst --key ci.pub --with ci.key
    cmp one.tar.zst two.tar.zst
}

@test "sign --replace retires the old key" {
    exits 0 fixture sign good.tar.zst --key ci.pub --with other.key --replace
    exits 3 fixture verify good.tar.zst --key ci.pub --device none
    exits 0 fixture pack project/bundle.yaml --key other.key -o other.tar.zst
    cmp good.tar.zst other.tar.zst
}

@test "sign signs nothing that is not authentic and intact to its end" {
    exits 3 fixture sign good.tar.zst --key other.pub --with other.key -o new.tar.zst
    echo "some junk" | cat good.tar.zst - >bad.tar.zst
    exits 3 fixture sign bad.tar.zst --key ci.pub --with other.key -o new.tar.zst
    unpack
    flip_bit parts/out/tool.sh 0
    repack "${MEMBERS[@]}"
    exits 3 fixture sign bad.tar.zst --key ci.pub --with other.key -o new.tar.zst
    [[ ! -e new.tar.zst ]]
    nothing_is_left
}

@test "a bundle that is given in a manifest's place is named for what it is" {
    exits 2 fixture test good.tar.zst
    says 'is a bundle, not a manifest'
}
