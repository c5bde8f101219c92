#!/usr/bin/env bats
# Whatever differs between two machines that is not an input must not reach the bundle.

load common

# checkout FOLDER TARGET
checkout() {
    mkdir -p "$1/kernels"
    cp "$REPO"/kernels/{saxpy,consan_load}.hip "$1/kernels"
    cat >"$1/m.yaml" <<YAML
schema: 1
name: same
mount: ${MOUNT:-/build}
target: $2
fixtures:
  saxpy: {path: isa/saxpy.hsaco, kernel: {source: kernels/saxpy.hip, flags: [-g]}}
  loader:
    path: bin/loader
    program: {source: kernels/consan_load.hip, flags: [-g], defines: {OBJECT: {path_of: saxpy}}}
checks:
  loads: {run: {program: loader}, expect: {loads: [saxpy]}}
YAML
}

# two_machines_agree TARGET [OPTION...]
two_machines_agree() {
    fixture keygen k
    (umask 022 && checkout a "$1")
    LC_ALL=C TZ=UTC exits 0 fixture pack a/m.yaml --key k.key -o a.tar.zst -j1 --cache cache-a "${@:2}"

    local other='b/a much longer/päth' top=$PWD
    mkdir -p include
    echo '#error a header from the environment' >include/cstdio
    (
        umask 077
        checkout "$other" "$1"
        touch -d 2001-02-03 "$other"/kernels/*
        cd "$other/kernels" || exit
        export LC_ALL=tr_TR.UTF-8 TZ=Asia/Kolkata SOURCE_DATE_EPOCH=99 CPATH=$top/include \
            HIPCC_COMPILE_FLAGS_APPEND=-O0 HIPCC_LINK_FLAGS_APPEND=-s CCC_OVERRIDE_OPTIONS=+-O1 \
            HIP_PATH=/nowhere HIP_CLANG_PATH=/nowhere CXXFLAGS=-O0 TMPDIR=$top/b
        exits 0 fixture pack ../m.yaml --key "$top/k.key" -o "$top/b.tar.zst" -j4 \
            --cache "$top/cache-b" "${@:2}"
    )
    cmp a.tar.zst b.tar.zst
    exits 0 fixture verify b.tar.zst --key k.pub --json
    holds '.checks[0].status == "passed"'
}

# Runs a command where no further user namespace can be made, as in many containers.
without_namespaces() {
    bwrap --unshare-user --disable-userns --uid 1000 --dev-bind / / "$@"
}

@test "two checkouts give the same bundle with Debian's hipcc" {
    two_machines_agree gfx90a
}

@test "two checkouts give the same bundle with clang 22, whose cuid follows the command line" {
    two_machines_agree gfx950 --rocm "$("$REPO/ci/gfx950-toolchain")"
}

@test "where namespaces are refused, --no-sandbox is named and gives the same bytes" {
    MOUNT=$PWD/mount checkout a gfx950
    rocm=(--rocm "$("$REPO/ci/gfx950-toolchain")")
    exits 4 without_namespaces fixture build a/m.yaml "${rocm[@]}" --cache cache
    says --no-sandbox

    exits 0 fixture lock a/m.yaml "${rocm[@]}" --cache cache
    rm -r a/isa a/bin cache
    exits 0 without_namespaces fixture build a/m.yaml --locked --no-sandbox "${rocm[@]}" --cache cache
    [[ ! -e mount ]]

    mv a mount
    rm -r mount/isa mount/bin
    exits 0 without_namespaces fixture test mount/m.yaml --no-sandbox "${rocm[@]}" --cache cache --json
    holds '.checks[0].status == "passed"'
    for file in isa/saxpy.hsaco bin/loader; do
        grep "$(sha256_of "mount/$file")" mount/m.lock
    done
}

@test "--no-sandbox says what to do when the mount cannot be had" {
    MOUNT=$PWD/mount checkout a gfx90a
    mkdir mount
    touch mount/precious
    exits 4 without_namespaces fixture build a/m.yaml --no-sandbox
    says "cannot use the mount $PWD/mount"
    [[ -e mount/precious ]]
}

@test "an ordinary user builds, packs and verifies" {
    local home as_user=()
    home=$(mktemp -d /tmp/fixture-user.XXXXXX)
    echo "$home" >home
    mkdir "$home/prefix"
    cp -r "$REPO"/build/{bin,lib} "$home/prefix"
    checkout "$home" gfx90a
    if ((EUID == 0)); then
        chown -R nobody "$home"
        as_user=(setpriv --reuid nobody --regid nogroup --clear-groups)
    fi
    cd "$home"
    exits 0 "${as_user[@]}" env -i HOME="$home" PATH="$home/prefix/bin:/usr/bin:/bin" sh -ec '
        fixture keygen k
        fixture pack m.yaml --key k.key -o b.tar.zst
        fixture verify b.tar.zst --key k.pub'
    says '1 check passed on the CPU device'
}

teardown() {
    [[ ! -e $BATS_TEST_TMPDIR/home ]] || rm -rf "$(<"$BATS_TEST_TMPDIR/home")"
}
