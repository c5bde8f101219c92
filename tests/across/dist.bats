#!/usr/bin/env bats
# `make dist`, unpacked in a root that has nothing but another Debian's glibc and bubblewrap.

load ../commands/common
load ../commands/bundle
load ../commands/registry

ROOT=$BATS_FILE_TMPDIR/root

make_dist() {
    env -u MAKEFLAGS -u MAKELEVEL make --silent -C "$REPO" dist DIST_FOLDER="$1"
}

setup_file() {
    cd "$BATS_FILE_TMPDIR" || return
    make_dist "$PWD"
    mkdir -p root/{usr/bin,usr/lib,usr/lib64,work,'some where'} project
    ln -s usr/{bin,lib,lib64} root
    # shellcheck disable=SC2016 # for the inner shell
    "$REPO/ci/current" sh -ec 'cp --parents /usr/bin/bwrap /usr/lib/*/libm.so.6 /usr/lib/*/libresolv.so.2 \
        $(ldd /usr/bin/bwrap | grep -o "/[^ ]*") root'
    tar -xf fixture-*.tar.gz -C 'root/some where' --strip-components 1

    cp -r "$REPO"/{manifests,kernels,fixtures} project
    fixture keygen root/work/ci
    fixture pack project/manifests/mfma-gemm.yaml --key root/work/ci.key -o root/work/b.tar.zst
}

setup() {
    cd "$BATS_TEST_TMPDIR" || return
    # shellcheck disable=SC2034 # for registry.bash
    servers=()
}

teardown() {
    stop_servers
}

downloaded() {
    bwrap --bind "$ROOT" / --dev /dev --bind /proc /proc --tmpfs /tmp --chdir /work --clearenv \
        --setenv PATH /usr/bin --setenv HOME /work '/some where/bin/fixture' "$@"
}

@test "it verifies a bundle and reruns its kernels there" {
    [[ -z $(find "$ROOT/usr" -name 'libz*' -o -name 'libstdc++*' -o -name 'libcrypto*') ]]
    exits 0 downloaded verify b.tar.zst --key ci.pub --json
    holds '[.checks[] | [.status, .device, .dispatches]] == [["passed", "cpu", 1]]'
}

@test "it pushes and pulls there, with the libcurl that it brings" {
    start_registry
    # shellcheck disable=SC2154 # start_registry sets it
    exits 0 downloaded push b.tar.zst "$registry/b:v1" --plain-http
    exits 0 downloaded pull "$registry/b:v1" --plain-http --key ci.pub -o pulled.tar.zst
    cmp "$ROOT"/work/{b,pulled}.tar.zst
}

@test "it has one folder, asks for no glibc after 2.34, and has a licence for each library" {
    tarball=$(echo "$BATS_FILE_TMPDIR"/fixture-*.tar.gz)
    [[ ${tarball##*/} == "$(fixture --version | tr ' ' -)-linux-$(uname -m).tar.gz" ]]
    [[ $(tar -tf "$tarball" | cut -d/ -f1 | sort -u) == "$(basename "$tarball" .tar.gz)" ]]
    exits 0 find "$ROOT/some where"/{bin,lib} -type f -exec objdump -p {} +
    says GLIBC_2.34
    [[ ! $output =~ GLIBC_2\.(3[5-9]|[4-9][0-9]) ]]
    cd "$ROOT/some where/share/doc/fixture/licences"
    ls libssl-dev libelf-dev libarchive-dev libcurl4 libgnutls30 common-licenses/LGPL-3 SOURCES
}

@test "it is the same when made again, at another time and under another umask" {
    (umask 077 && TZ=Asia/Tokyo make_dist "$PWD")
    cmp fixture-*.tar.gz "$BATS_FILE_TMPDIR"/fixture-*.tar.gz
}
