#!/usr/bin/env bats
# Races between kernels, copies, fills and frees, by the order that HIP promises for streams.
# shellcheck disable=SC2154 # `exits` sets stderr

load common

setup_file() {
    cd "$BATS_FILE_TMPDIR" || return
    hipcc --offload-arch=gfx90a -O1 -w "$REPO/tests/data/sanitizer/streams.hip" -o streams -pthread
}

# gives STATUS SCRIPT...: see streams.hip for the scripts' words.
gives() {
    local script words
    for script in "${@:2}"; do
        echo "$script"
        read -ra words <<<"$script"
        exits "$1" fixture exec --sanitize --target gfx90a -- "$BATS_FILE_TMPDIR/streams" "${words[@]}"
        [[ $1 == 0 || $stderr == *race* ]]
    done
}

races() { gives 66 "$@"; }
ordered() { gives 0 "$@"; }

@test "only blocking streams are ordered with the null stream" {
    ordered 'wa ra' 'w0 ra' 'wa r0' 'wa r0 wb' 'wt r0' 'wt rt'
    races 'wa rb' 'ra wb' 'wa wb' 'w0 rn' 'wn r0' 'wa vb' 'va wb' 'wt ra' 'wt& rt&'
}

@test "an event orders what came before it, through any number of streams" {
    ordered 'wm em an rn' 'wm em aa ea an rn' 'wa e0 an rn' 'wm em aa r0'
    races 'em wm an rn' 'wm em rn an' 'rm rn en aa wa' 'wm em aa rb'
}

@test "the host orders what it has waited for, on any thread" {
    ordered 'wm sm rn' 'wm d0 rn' 'wm em E0 rn' 'wm qm rn' 'wa s0 rn' 'wm Pm rn' 'wm x0 rn' 'wm sm& rn&'
    races 'wm sn rn' 'wm s0 rn' 'em wm E0 rn'
}

@test "copies and fills race by their bytes and values" {
    ordered 'Cm Cn' 'Cm rn' '<m >n' 'Zm Zn' 'Zm zn' 'zm Zn' 'zm zn' '+m +n'
    races 'wm Cn' 'Cm wn' 'Fm rn' 'rm Fn' 'Fm Cn' 'Cm Fn' 'Fm Fn' '<m <n' '>m rn' 'wm Pn' 'Zm +n'
}

@test "since ROCm 6, hipMemset does not wait for the device" {
    ordered 'M0 ra'
    if readelf -d "$BATS_FILE_TMPDIR/streams" | grep -q 'libamdhip64.so.5'; then
        ordered 'M0 rn'
    else
        races 'M0 rn'
    fi
}

@test "memory is not to be freed under another stream, and is new once allocated again" {
    ordered 'wm fm wm' 'rm em an fn wn'
    races 'rm fn' 'Fm fn'
}

@test "a graph's nodes are ordered by their edges alone" {
    ordered '(m em an rm rn en am wm )0 r0' '(m wm em an rn rm en am )a wa'
    races '(m em an wm rn en am )0' '(m em an wm rn en am )m' '(m wm )a rb'
}
