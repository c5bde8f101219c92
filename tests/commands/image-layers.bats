#!/usr/bin/env bats
# Unpacking: what layers hold, what they may not do, and what a kill or a full disk leaves.
# shellcheck disable=SC2154 # images.bash sets digest

load common
load bundle
load images

setup() {
    cd "$BATS_TEST_TMPDIR" || return
    export FIXTURE_CACHE=$PWD/cache
    write_base
}

listing() {
    (cd "$1" && find . -mindepth 1 \( -type f -printf '%p %n %s\n' -o -printf '%p %y %l\n' \) | sort)
}

@test "layers give the tree that umoci makes of them" {
    for file in gone/deep/file opaque/{old,sub/old} replaced/file file-then-folder usr/lib/a 'näme ü' \
        $'not\xffutf8' "long/$(printf 'x%.0s' {1..200})"; do
        put "one/$file"
    done
    ln -s usr/lib one/lib
    ln -s /usr/lib one/absolute
    ln one/usr/lib/a one/usr/lib/hard
    tar -cf one.tar --format=pax -C one .

    for file in .wh.gone .wh.never-there opaque/{new,sub/new,.wh..wh..opq} replaced \
        file-then-folder/file lib/b absolute/c; do
        put "two/$file"
    done
    # The opaque marker comes after files of its own layer, and lib/ is reached through links.
    tar -cf two.tar -C two --no-recursion .wh.gone .wh.never-there opaque/{new,sub,sub/new,.wh..wh..opq} \
        replaced file-then-folder{,/file} lib/b absolute/c
    layout image base.tar one.tar two.tar
    takes oci:image

    umoci raw unpack --rootless --image image:v1 expected
    diff <(listing expected) <(listing "$(root)")
    [[ -f $(root)/usr/lib/c && -f $(root)/opaque/new && ! -e $(root)/opaque/sub/old ]]
}

@test "a sparse file keeps its holes' zeros, and a hard link may lead to a lower layer" {
    mkdir top
    echo middle | dd of=top/sparse bs=1M seek=1 status=none
    truncate -s 3M top/sparse
    put top/original
    ln top/original top/link
    tar -cSf top.tar -C top sparse original link --transform='s,original,opt/rocm/lib/libhipx.so,RS'
    tar -f top.tar --delete original
    layout image base.tar top.tar
    takes oci:image
    cmp top/sparse "$(root)/sparse"
    [[ $(root)/link -ef $(root)/opt/rocm-7/lib/libhipx.so ]]
}

@test "every compression is read" {
    for compress in cat gzip zstd pzstd xz; do
        rm -rf cache image
        COMPRESS=$compress layout image base.tar
        takes oci:image
    done
}

@test "devices, pipes and setuid bits are dropped, and an ordinary user can use and prune the rest" {
    put top/locked/secret
    put top/su
    mkfifo top/pipe
    tar -cf top.tar -C top --mode=6777 su pipe -C / dev/null
    tar -rf top.tar -C top --mode=0 locked
    layout image base.tar top.tar
    exits 0 unshare -U --map-user=1000 fixture build m.yaml --image oci:image
    cd "$(root)"
    [[ $(stat -c %a su locked locked/secret | xargs) == '755 755 600' && ! -e pipe && ! -e dev/null ]]
    cd "$BATS_TEST_TMPDIR"
    exits 0 unshare -U --map-user=1000 fixture cache --prune 0
    [[ -z $(find cache -type f) ]]
}

@test "no entry reaches outside the image, by dots or through a link" {
    put outside/kept
    put top/file
    tar -cPf dots.tar -C top file --transform='s,^,../../../../../outside/,'
    layout image base.tar dots.tar
    exits 3 fixture build m.yaml --image oci:image
    says 'outside/file lies outside the image'

    ln -s "$PWD/outside" top/absolute
    ln -s absent/../../../../../../outside top/relative
    tar -cf links.tar -C top absolute relative
    for name in {absolute,relative}/{file,.wh.kept,.wh..wh..opq}; do
        tar -rf through.tar -C top file --transform="s,file,$name,"
    done
    ln top/file top/hard
    tar -rf through.tar -C top file hard --transform='s,file,absolute/kept,RS'
    layout image base.tar links.tar through.tar
    takes oci:image
    [[ $(ls -A outside) == kept && $(stat -c %h outside/kept) == 1 ]]
    [[ -f $(root)/$PWD/outside/file && -f $(root)/outside/file ]]

    tar -cf whiteout.tar -C top file --transform='s,file,.wh...,'
    layout image base.tar whiteout.tar
    exits 3 fixture build m.yaml --image oci:image
    says 'names no file'
}

@test "a link in the image never leads a build to this machine's file" {
    put secret
    ln -sf "$PWD/secret" base/opt/rocm-7/lib/libhipx.so
    exits 4 fixture build m.yaml --image rootfs:base
    says 'in the image rootfs:base'
    [[ ! -e out/library ]]
}

@test "a blob that is not the one named is refused, whichever it is" {
    layout image base.tar
    for blob in image/blobs/sha256/*; do
        flip_bit "$blob" 20
        exits 3 fixture build m.yaml --image oci:image
        says "${blob##*/} does not have the digest"
        flip_bit "$blob" 20
    done
    EDIT='.rootfs.diff_ids[0] = "sha256:" + "1" * 64' layout image base.tar
    exits 3 fixture build m.yaml --image oci:image
    says 'not the layer that'
    no_image_is_whole
}

@test "a layer that is no tar is refused" {
    head -c 700 base.tar >cut.tar
    seq 1000 >text.tar
    for tar in cut.tar text.tar; do
        layout image base.tar "$tar"
        exits 3 fixture build m.yaml --image oci:image
        says 'layer 2: it is no whole tar'
    done
}

@test "a kill leaves no half image in use, and pruning takes what it left" {
    layout image base.tar
    exits 137 strace -f -o /dev/null -e trace=symlink,symlinkat -e inject=symlink,symlinkat:signal=KILL \
        fixture build m.yaml --image oci:image
    no_image_is_whole
    cp -a cache killed
    takes oci:image
    [[ -z $(find cache -name work) ]]
    exits 0 fixture cache --cache killed --prune 0
    [[ -z $(find killed -type f -o -name work) ]]
}

@test "a full disk is an error, and leaves no part of the image" {
    noise_layer 3000000
    layout image base.tar noise.tar
    # shellcheck disable=SC2016 # for the inner shell
    exits 4 on_small_disk 1m sh -c 'fixture build m.yaml --image oci:image --cache small
        status=$?; find small -type f; exit $status'
    says 'No space left'
    [[ -z $output ]]
}

@test "processes that want one image at once unpack it once, in less memory than a layer's size" {
    truncate -s 150M zeros
    tar -cf zeros.tar zeros
    COMPRESS=zstd layout image base.tar zeros.tar
    for i in 1 2 3; do
        mkdir "$i"
        cp m.yaml "$i"
        /usr/bin/time -f %M -o "$i/kb" fixture build "$i/m.yaml" --image oci:image 2>"$i/log" &
        started+=($!)
    done
    for i in 1 2 3; do
        wait "${started[i - 1]}"
        [[ $(<"$i/out/library") == 'from the image' ]]
        (($(<"$i/kb") < 60000))
    done
    [[ $(cat ./*/log | grep -c 'unpacking the image') == 1 ]]
}

@test "the cache shows its images, and prunes the least recently used that is not in use" {
    noise_layer 1000000
    layout first base.tar noise.tar
    first=$digest
    EDIT='.created = "2020-01-01T00:00:00Z"' layout second base.tar noise.tar
    takes oci:first
    takes oci:second
    takes oci:first
    never_says unpacking
    exits 0 fixture cache
    says '2 images'
    says "image $digest  1.0 MB"
    exits 0 fixture cache --prune 1.5M --json
    holds "[.cache.images[].reference] == [\"$first\"] and .removed.size > 1000000"

    exits 0 flock --shared "$(root)/.." fixture cache --prune 0 --json
    holds '.cache.images | length == 1'
    exits 0 fixture cache --prune 0 --json
    holds '.cache.images == [] and .cache.size == 0'
}
