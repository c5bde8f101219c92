#!/usr/bin/env bats
# A list of targets in one manifest, one lock and one bundle, through each command.
# shellcheck disable=SC2016,SC2086,SC2154 # jq has variables, a target is one word, and bats sets output

# bats file_tags=debian-12

load common
load building

# Debian 12's clang has only one processor that the CPU device runs, but that has two targets.
setup_file() {
    cd "$BATS_FILE_TMPDIR" || return
    mkdir project
    cd project || return
    cp "$REPO/kernels/fir/gain.s" .
    printf '\0\0\200\77%.0s' {1..64} >ones
    printf '\0\0\0\100%.0s' {1..64} >twos
    echo 'extern "C" __attribute__((global)) void idle() {} int main() {}' >p.hip
    cat >m.yaml <<'YAML'
schema: 1
name: listed
target: ["gfx90a:xnack-", "gfx90a:xnack+"]
fixtures:
  gain: {path: "out/{target}/gain.hsaco", publish: false, kernel: {source: gain.s}}
  label: {path: "out/{target}/label", command: {argv: [sh, -c, "echo {target} >out/{target}/label"]}}
  all: {path: out/all, program: {source: p.hip, flags: [-nogpulib, -nogpuinc, --cuda-device-only, -c]}}
checks:
  doubles:
    launch: {object: gain, kernel: gain, grid: 1, block: 64, args: [{buffer: x, file: ones}, {f32: 2}]}
    expect: {buffers: {x: {file: twos}}}
YAML
    fixture keygen ../key
    fixture lock m.yaml
    fixture pack m.yaml --locked --key ../key.key -o ../bundle
}

setup() {
    cd "$BATS_TEST_TMPDIR" || return
    cp -r "$BATS_FILE_TMPDIR"/{project/.,bundle,key.pub} .
    off=gfx90a:xnack- on=gfx90a:xnack+
}

# named KEY NAME...: the names in the last command's JSON.
named() {
    local key=$1
    shift
    holds --arg key "$key" --arg wanted "$*" '[.[$key][].name] | join(" ") == $wanted'
}

@test "each target has its own fixtures and checks, and a program holds them all" {
    exits 0 fixture list m.yaml --json
    holds ".targets == [\"$off\", \"$on\"] and [.checks[].target] == .targets"
    exits 0 fixture test m.yaml --locked --device cpu --json
    named fixtures gain@$off gain@$on label@$off label@$on all
    holds "[.checks[] | [.name, .status, .target]] ==
        [[\"doubles@$off\", \"passed\", \"$off\"], [\"doubles@$on\", \"passed\", \"$on\"]]"
    [[ $(<out/$on/label) == "$on" && $(jq -r .target m.lock) == "$off,$on" ]]
    exits 0 fixture inspect out/all
    says $off
    says $on
}

@test "a stem selects every target, and --target keeps one" {
    exits 0 fixture build m.yaml gain label@$on --json
    named fixtures gain@$off gain@$on label@$on
    exits 0 fixture test m.yaml doubles --target $on --device cpu --json
    named checks doubles@$on

    exits 0 fixture lock m.yaml --target $on
    [[ $(jq -r '.fixtures[2].command[1:3] | join(" ")' m.$on.lock) == "--offload-arch=$on -nogpulib" ]]
    exits 1 fixture diff m.lock m.$on.lock
    says "gain@$off"
}

@test "the one lock holds for each target that has none of its own" {
    exits 0 fixture build m.yaml --target $on --locked --json
    named fixtures gain@$on label@$on all
    statuses cached cached cached
    exits 0 fixture rebuild m.yaml gain --target $on --json
    statuses reproduced
    exits 4 fixture build m.yaml --target gfx908 --locked
    says m.gfx908.lock
}

@test "the one bundle is verified and shown for all targets, or for one" {
    exits 0 fixture verify bundle --key key.pub --rebuild --device cpu --json
    named checks doubles@$off doubles@$on
    echo "$output" >result.json
    exits 0 fixture report bundle --results result.json --key key.pub -o site
    grep -qF "doubles@$on" site/index.html
    exits 0 fixture inspect bundle --key key.pub
    says "label@$on"

    exits 0 fixture verify bundle --key key.pub --rebuild --target $on --device cpu --json
    named checks doubles@$on
    holds "[.fixtures[] | select(.status == \"reproduced\").name] == [\"gain@$on\"]"
    exits 2 fixture verify bundle --key key.pub --target gfx942
    says "listed was built for $off, $on, not for gfx942"
}

@test "without a list, the mark in a path stays, with a warning" {
    manifest <<<'f: {path: "{target}", file: {source: ones}}'
    exits 0 fixture build m.yaml
    says 'write it as [gfx90a]'
    cmp ones '{target}'
}
