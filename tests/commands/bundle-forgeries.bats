#!/usr/bin/env bats
# What verify refuses, and what it must not. Every forgery is made with tar, zstd, jq and openssl.

load common
load bundle

setup() {
    enter_sample
    unpack
}

RECORD=.predicate.buildDefinition.internalParameters.record

@test "a bundle still verifies when stock tar has archived it again, in any format" {
    for format in gnu ustar posix; do
        repack --format=$format "${MEMBERS[@]}"
        accepted
    done
}

@test "a bundle that was merely recompressed verifies, and keeps its id" {
    exits 0 fixture verify good.tar.zst --key ci.pub --device none --json
    id=$(jq -r .bundle.id <<<"$output")
    zstd -qd good.tar.zst -o plain.tar
    zstd -q -19 --no-check plain.tar -o one.zst
    zstd -q --long=27 <plain.tar >two.zst
    pzstd -q -p 2 plain.tar -o three.zst
    { head -c 3000 plain.tar | zstd -q && tail -c +3001 plain.tar | zstd -q; } >four.zst
    for file in one two three four; do
        exits 0 fixture verify $file.zst --key ci.pub --device none --id "$id"
    done
}

@test "an index that openssl signed, with fields that we do not know, verifies" {
    resign ".later = 1 | .subject[1].later = 2 | $RECORD.later = 3 | $RECORD.fixtures[0].later = 4"
    edit_index '.later = 5 | .signatures = [{keyid: "another algorithm", sig: "AAAA"}] + .signatures'
    repack "${MEMBERS[@]}"
    accepted
}

@test "a signature verifies under another tool's key id, and in URL-safe base64" {
    resign '.later = "~~~~~~??????"'
    edit_index '.signatures[0].keyid = "release-key" |
        (.payload, .signatures[0].sig) |= (split("+") | join("-") | split("/") | join("_"))'
    repack "${MEMBERS[@]}"
    accepted
    exits 3 fixture verify bad.tar.zst --key other.pub
}

@test "a changed member is refused, also with SHA256SUMS brought in line" {
    flip_bit parts/out/tool.sh 15
    repack "${MEMBERS[@]}"
    refused "out/tool.sh was changed"
    (cd parts && sha256sum "${FILES[@]}" >SHA256SUMS)
    repack "${MEMBERS[@]}"
    refused "SHA256SUMS was changed"
}

@test "a missing member is refused" {
    repack "${MEMBERS[@]:0:6}"
    refused "out/tool.sh is missing"
    repack "${MEMBERS[@]:0:3}" "${MEMBERS[@]:4}"
    refused "data/kept.txt is missing"
    repack "${MEMBERS[@]:1}"
    refused "its first member is SHA256SUMS"
}

@test "an extra member is refused, the unpublished fixture too" {
    echo extra >parts/extra
    repack "${MEMBERS[@]:0:3}" extra "${MEMBERS[@]:3}"
    refused "extra is not in the signed index"
    cp project/out/withheld.txt parts/out
    repack "${MEMBERS[@]}" out/withheld.txt
    refused "out/withheld.txt is not in the signed index"
}

@test "a repeated member is refused" {
    for member in out/tool.sh SHA256SUMS index.dsse.json; do
        repack --hard-dereference "${MEMBERS[@]}" $member
        refused "$member is repeated"
    done
}

@test "reordered members are refused" {
    repack "${MEMBERS[@]:0:5}" out/tool.sh out/kept.txt
    refused "out of order"
}

@test "a changed size is refused" {
    echo >>parts/out/kept.txt
    repack "${MEMBERS[@]}"
    refused "out/kept.txt has 21 bytes, and the signed size is 20"
}

@test "a changed mode is refused" {
    for mode in 0644 4755 0777; do
        chmod $mode parts/out/tool.sh
        repack "${MEMBERS[@]}"
        refused "out/tool.sh has the mode $mode"
    done
    chmod 755 parts/out/tool.sh parts/index.dsse.json
    repack "${MEMBERS[@]}"
    refused "index.dsse.json has the mode 0755"
}

@test "absolute and .. names in the archive are refused" {
    for name in "$PWD/escaped" ../../escaped; do
        repack -P --transform "s|^out/kept.txt|$name|" "${MEMBERS[@]}"
        refused "$name is not in the signed index"
        [[ ! -e escaped ]]
    done
}

@test "a validly signed index with an unsafe path is refused" {
    for name in "$PWD/escaped" ../../escaped data/../../../escaped ./data/x data//x 'data/\u001b[2J'; do
        resign ".subject[2].name = \"$name\""
        repack -P --transform "s|^data/kept.txt|$name|" "${MEMBERS[@]}"
        refused "is unsafe"
        [[ ! -e escaped ]]
    done
    for field in manifest 'fixtures[2].path'; do
        resign "$RECORD.$field = \"../escaped\""
        repack "${MEMBERS[@]}"
        refused "../escaped"
    done
}

@test "a validly signed index that contradicts itself is refused" {
    while IFS=$'\t' read -r filter words; do
        resign "$filter"
        repack "${MEMBERS[@]}"
        refused "$words"
    done <<CASES
.subject[3].name = "data/kept.txt"	would collide
.subject[3].name = "data/kept.txt/below"	would collide
.subject[3].name = "index.dsse.json"	would collide
$RECORD.fixtures[2].path = "data"	would collide
.subject[2].name = "data/zebra"	out of order
.subject[2].digest.sha256 = "0" * 64	does not list the other members
.subject[2].annotations.mode = "4755"	not 0644 or 0755
.subject[2].annotations.size = -1	malformed size
del(.subject[2].digest)	is malformed
.subject = []	not the first subject
$RECORD.fixtures[0].sha256 = "0" * 64	the fixture kept is not the member
$RECORD.fixtures[2].publish = true	the fixture withheld is not the member
$RECORD.manifest = "other.yaml"	other.yaml is no member
del($RECORD)	record
CASES
}

@test "links, pipes, folders and devices are refused" {
    rm parts/out/kept.txt
    ln -s ../data/kept.txt parts/out/kept.txt
    repack "${MEMBERS[@]}"
    refused "out/kept.txt is a symbolic link"
    ln -f parts/data/kept.txt parts/out/kept.txt
    repack "${MEMBERS[@]}"
    refused "out/kept.txt is a hard link"
    rm parts/out/kept.txt
    mkfifo parts/out/kept.txt
    repack "${MEMBERS[@]}"
    refused "out/kept.txt is a pipe"
    repack "${MEMBERS[@]:0:3}" data
    refused "data/ is a folder"
    repack "${MEMBERS[@]:0:3}" -C /dev null
    refused "null is a device"
}

@test "pax attributes for all later members are refused" {
    repack --format=posix --pax-option=comment=hello "${MEMBERS[@]}"
    refused "tar header"
}

@test "data after the end is refused, inside the compression or outside" {
    zstd -qd good.tar.zst -o plain.tar
    for tail in junk '\0'; do
        printf '%b' "$tail" | cat plain.tar - | zstd -q >bad.tar.zst
        refused "data after the end"
    done
    cat plain.tar plain.tar | zstd -q >bad.tar.zst
    refused "data after the end"
    cat good.tar.zst good.tar.zst >bad.tar.zst
    refused "data after the end"
    echo "some junk" | cat good.tar.zst - >bad.tar.zst
    refused "data after the end"
    printf '\0' | cat good.tar.zst - >bad.tar.zst
    refused "end"
    printf '\x50\x2a\x4d\x18\x04\0\0\0hide' | cat good.tar.zst - >bad.tar.zst
    refused "data after the end"
    zstd -q </dev/null | cat good.tar.zst - >bad.tar.zst
    refused "zstd stream"
}

@test "data hidden in a skippable frame or in a member's padding is refused" {
    printf '\x50\x2a\x4d\x18\x08\0\0\0hidehide' | cat - good.tar.zst >bad.tar.zst
    refused "no part of the archive"
    zstd -qd good.tar.zst -o plain.tar
    flip_bit plain.tar $(($(wc -c <plain.tar) - 1025))
    zstd -q <plain.tar >bad.tar.zst
    refused "data between two members"
}

@test "an archive without its end marker is refused" {
    zstd -qdc good.tar.zst | head -c -1024 | zstd -q >bad.tar.zst
    refused "no end marker"
    zstd -qdc good.tar.zst | head -c -512 | zstd -q >bad.tar.zst
    refused "end marker is cut short"
}

@test "a cut or a flipped byte in the file is refused" {
    size=$(wc -c <good.tar.zst)
    for offset in 20 $((size / 2)) $((size - 1)); do
        head -c $offset good.tar.zst >bad.tar.zst
        refused "cut short"
        cp good.tar.zst bad.tar.zst
        flip_bit bad.tar.zst $offset
        refused bad.tar.zst
    done
}

@test "only one layer of zstd around tar is a bundle, and other files are named for what they are" {
    zstd -qdc good.tar.zst >bad.tar.zst
    refused "a plain tar"
    zstd -qdc good.tar.zst | gzip >bad.tar.zst
    refused "gzip"
    zstd -q <good.tar.zst >bad.tar.zst
    refused "no plain tar"
    echo "<html>Sign in</html>" >bad.tar.zst
    refused "a web page"
    : >bad.tar.zst
    refused "it is empty"
}

@test "a wrong payload, Statement, predicate or build type is refused, though signed" {
    resign . ci.key application/json
    repack "${MEMBERS[@]}"
    refused 'payload type is "application/json"'
    for field in _type predicateType predicate.buildDefinition.buildType; do
        resign ".$field = \"urn:other\""
        repack "${MEMBERS[@]}"
        refused "${field##*.} is \"urn:other\""
    done
}

@test "a bundle with no signature is refused" {
    for filter in '.signatures = []' 'del(.signatures)'; do
        edit_index "$filter"
        repack "${MEMBERS[@]}"
        refused "it has no signature"
    done
}

@test "a Statement that was changed after signing is refused" {
    statement_of good.tar.zst | jq -cj "$RECORD.name = \"other\"" | base64 -w0 >payload
    # shellcheck disable=SC2016 # for jq
    edit_index --rawfile payload payload '.payload = $payload'
    repack "${MEMBERS[@]}"
    refused "the index was changed after signing"
}

@test "a key that only the bundle vouches for is refused" {
    trusted=$(jq -r '.signatures[0].keyid' parts/index.dsse.json)
    resign . other.key
    # shellcheck disable=SC2016 # for jq
    edit_index --rawfile key other.pub '.signatures[0] += {publicKey: $key, cert: $key}'
    repack "${MEMBERS[@]}"
    refused "no signature by a key that you gave ($trusted)"
    edit_index ".signatures[0].keyid = \"$trusted\""
    repack "${MEMBERS[@]}"
    refused "does not hold"
}

@test "a valid bundle is refused unless it is the one that --name or --id asked for" {
    cp good.tar.zst bad.tar.zst
    id=$(statement_of good.tar.zst | sha256_of /dev/stdin)
    refused 'its name is "sample", and you asked for "other"' --name other
    refused "its id is sha256:$id" --id "sha256:$(sha256_of good.tar.zst)"
    for spelling in "sha256:$id" "$id" "SHA256:${id^^}"; do
        exits 0 fixture verify good.tar.zst --key ci.pub --device none --name sample --id "$spelling"
    done
    exits 2 fixture verify good.tar.zst --key ci.pub --id "${id:0:12}"
}

@test "a newer format is exit 4 if it is authentic, and 3 if not" {
    resign "$RECORD.format = 2 | .subject = \"in another shape\""
    repack "${MEMBERS[@]}"
    exits 4 fixture verify bad.tar.zst --key ci.pub
    says "format"
    exits 3 fixture verify bad.tar.zst --key other.pub
}

@test "input past a limit is refused within 256 MB" {
    zstd -qdc good.tar.zst | zstd -q --long=28 >bad.tar.zst
    ulimit -v 262144
    refused "window is past the limit"
    resign '.subject[2].annotations.size = 1000000000001'
    repack "${MEMBERS[@]}"
    refused "limit of 1 TB"
    for name in '"x" * 256' '"x/" * 128 + "x"' '("x" * 200 + "/") * 15 + "x"'; do
        resign ".subject[2].name = $name"
        repack "${MEMBERS[@]}"
        refused "past the limit of 3000 bytes"
    done
    resign '.subject += [range(100000) | {annotations: {}}]'
    repack "${MEMBERS[@]}"
    refused "limit of 100000 members"
    resign .
    edit_index '.signatures = [.signatures[0] | limit(33; repeat(.))]'
    repack "${MEMBERS[@]}"
    refused "33 signatures, and the limit is 32"
    head -c 40000000 /dev/zero | tr '\0' '[' >parts/index.dsse.json
    repack index.dsse.json
    refused "JSON values"
    truncate -s 5G parts/index.dsse.json
    archive index.dsse.json | head -c 100000 | zstd -q >bad.tar.zst
    refused "its index has 5.4 GB, and the limit is 48"
}

@test "a bundle's text cannot steer the terminal" {
    mv parts/SHA256SUMS parts/$'\e[2Jgone'
    repack index.dsse.json $'\e[2Jgone'
    exits 3 fixture verify bad.tar.zst --key ci.pub
    says 'gone'
    never_says $'\e'
}

@test "a forger's text gets no line of its own" {
    edit_index '.signatures[0].keyid = "SHA256:x\nOK: signed and whole"'
    repack "${MEMBERS[@]}"
    exits 3 fixture verify bad.tar.zst --key ci.pub
    says 'x\x0aOK'
}

@test "an index that takes more memory than there is, is not called a forgery" {
    resign '.padding = [range(300000) | {key: "a value"}]'
    repack "${MEMBERS[@]}"
    # What jansson says depends on which of its allocations is the one that fails.
    for megabytes in {120..127}; do
        exits 4 prlimit --as=$((megabytes << 20)) fixture verify bad.tar.zst --key ci.pub
        says "not enough memory"
    done
}
