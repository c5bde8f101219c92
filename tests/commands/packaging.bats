#!/usr/bin/env bats
# `make install`, `make uninstall` and `make deb`. `make prove-install` goes further, in fresh roots.

load common

# The jobserver of a `make check` above us is not ours to use.
in_checkout() {
    env -u MAKEFLAGS -u MAKELEVEL make --silent -C "$REPO" "$@"
}

setup_file() {
    cd "$BATS_FILE_TMPDIR" || return
    fixture init project
    fixture keygen release
    fixture pack project/*.yaml --key release.key -o bundle.tar.zst
}

reruns_the_bundle() {
    exits 0 "$1" verify "$BATS_FILE_TMPDIR/bundle.tar.zst" --key "$BATS_FILE_TMPDIR/release.pub" --json
    holds '.checks | length > 0 and all(.status == "passed" and .device == "cpu")'
}

@test "an install holds no path of the checkout, and works when moved and through a link" {
    (umask 077 && in_checkout install DESTDIR="$PWD/a stage" PREFIX=/opt/tools)
    mv 'a stage/opt/tools' moved
    [[ -z $(find 'a stage' ! -type d) && -z $(find moved ! -perm -o=r) ]]
    exits 1 grep -rlF -e "$REPO/" -e /opt/tools moved
    ls moved/share/{man/man1/fixture.1,man/man5/fixture-{manifest,bundle}.5} \
        moved/share/{bash-completion/completions/fixture,zsh/site-functions/_fixture} \
        moved/share/fixture/manifest.schema.json
    ln -s moved/bin/fixture link
    reruns_the_bundle ./link

    rm -r moved/lib
    exits 4 ./link doctor --rocm absent
    says "install fixture again"
}

@test "uninstall takes away all that install put there, and nothing else" {
    mkdir -p prefix/bin
    touch prefix/bin/other
    in_checkout install PREFIX="$PWD/prefix"
    in_checkout install PREFIX="$PWD/prefix"
    in_checkout uninstall PREFIX="$PWD/prefix"
    [[ $(find prefix ! -type d) == prefix/bin/other ]]
}

# bats test_tags=debian-12
@test "the package passes lintian, only suggests ROCm, and reruns a bundle" {
    in_checkout deb DEB_FOLDER="$PWD"
    exits 0 lintian --fail-on error,warning fixture_*.deb
    exits 0 dpkg-deb --field fixture_*.deb Depends Recommends
    says bubblewrap
    [[ ! $output =~ hip|amd|roc|llvm|clang ]]
    exits 0 dpkg-deb --field fixture_*.deb Depends
    never_says curl
    exits 0 dpkg-deb --field fixture_*.deb Suggests
    says hipcc
    dpkg-deb --extract fixture_*.deb root
    reruns_the_bundle root/usr/bin/fixture
}
