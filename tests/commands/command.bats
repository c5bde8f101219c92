#!/usr/bin/env bats
# Fixtures that any program makes.
# shellcheck disable=SC2016,SC2030,SC2031,SC2154 # the commands expand these; each test is a subshell

# bats file_tags=debian-12

load common
load building

# shell NAME LINE [KEYS]: a fixture's line, for a line of shell.
shell() {
    echo "$1: {path: out/$1, command: {argv: [sh, -c, '$2'], ${3:-}}}"
}

@test "a command sees its inputs, the fixed variables and its own, and leaves only its fixture" {
    echo declared >in.txt
    echo hidden >secret.txt
    shell seen 'touch litter; { pwd; ls; env | grep -v ^CC_PRINT | sort; } >out/seen' \
        'inputs: [in.txt], env: {HOME: /tmp, MODE: a b}' | manifest
    SECRET=1 exits 0 fixture build m.yaml
    diff - out/seen <<'SEEN'
/build
in.txt
litter
out
HOME=/tmp
LC_ALL=C
MODE=a b
PATH=/usr/bin:/bin
PWD=/build
SOURCE_DATE_EPOCH=0
TMPDIR=/run/fixture
TZ=UTC
SEEN
    [[ ! -e litter ]]
}

@test "a command is cached by its path too, keeps its mode, and records no compiler that it did not run" {
    printf '#!/bin/sh\nmkdir -p out; echo data >out/data; cp "$0" out/script\n' >writer
    chmod +x writer
    manifest <<'YAML'
data: {path: out/data, command: &make {argv: [./writer], inputs: [writer], tools: [cp]}}
script: {path: out/script, command: *make}
YAML
    exits 0 fixture lock m.yaml
    rm -r out
    exits 0 fixture build m.yaml --locked --json
    statuses cached cached
    [[ $(<out/data) == data && ! -x out/data && -x out/script ]]
    exits 0 jq . m.lock
    holds --arg cp "$(sha256_of /usr/bin/cp)" '.toolchain == null and [.fixtures[].mode] == ["0644", "0755"]
        and (.fixtures[0] | .compiled == false and .command == ["./writer"] and .outside[0].sha256 == $cp)'
}

@test "another tool, variable or mount is the cause of a command's other bytes" {
    small_toolchain rocm
    printf '#!/bin/sh\necho 1 "$MODE" "$PWD" >"$1"\n' >rocm/bin/tool
    chmod +x rocm/bin/tool
    export ROCM_PATH=$PWD/rocm
    manifest <<<'t: {path: out/t, command: {argv: [tool, out/t], env: {MODE: fast}}}'
    exits 0 fixture lock m.yaml
    cp m.yaml first.yaml

    sed -i s/fast/slow/ m.yaml
    exits 1 fixture rebuild m.yaml --json
    cause t command 'built with MODE=fast, here with MODE=slow'
    { cat first.yaml && echo 'mount: /src'; } >m.yaml
    exits 1 fixture rebuild m.yaml --json
    cause t mount '/build, here /src'
    cp first.yaml m.yaml
    sed -i 's/echo 1/echo 2/' rocm/bin/tool
    exits 1 fixture rebuild m.yaml --json
    cause t toolchain 'rocm:bin/tool changed'
    exits 0 fixture build m.yaml
    says 'building t: rocm:bin/tool changed'
}

@test "a job that must wait starts after those that need not" {
    { shell first 'touch out/first' && shell waits 'touch out/waits' 'inputs: [{path_of: first}]' &&
        shell free 'touch out/free'; } | manifest
    exits 0 fixture build m.yaml -j1
    [[ $(cut -d: -f1 <<<"$stderr" | xargs) == 'building first building free building waits' ]]
}

@test "a command that does not agree with itself is found" {
    shell clock 'date +%s >out/clock' | manifest
    exits 1 fixture build m.yaml --check --json
    cause clock nondeterminism 'two builds here'
}

@test "a command that fails says why" {
    echo 'exit 0' >gen.sh
    echo 1 >table.csv
    manifest <<YAML
$(shell loud 'seq 5000; echo the reason >&2; exit 3')
$(shell idle true)
$(shell link 'ln -s /etc/passwd out/link')
$(shell reader 'cat table.csv >out/reader')
script: {path: out/script, command: {argv: [sh, gen.sh]}}
plain: {path: out/plain, command: {argv: [./gen.sh], inputs: [gen.sh]}}
absent: {path: out/absent, command: {argv: [no-such-program]}}
hidden: {path: out/hidden, command: {argv: [$REPO/build/bin/fixture]}}
YAML
    exits 1 fixture build m.yaml --json
    holds '[.fixtures[].message] as $said | ["sh failed with status 3", "wrote no out/idle", "it is a link",
        "table.csv is not declared", "gen.sh is not declared", "cannot start ./gen.sh: Permission denied",
        "m.yaml:11:47: there is no no-such-program in /usr/bin:/bin", "that a command can see"]
        | to_entries | all(. as $wanted | $said[$wanted.key] | contains($wanted.value))'
    says $'5000\nthe reason'
    [[ -z $(ls -A out) ]]
}

@test "a command that runs hipcc has the toolchain's files recorded, and checked on a hit" {
    small_toolchain rocm
    export ROCM_PATH=$PWD/rocm
    kernel_source k VENDOR '#include <vendor.h>'
    shell k 'mkdir b && cd b && hipcc --genco --offload-arch=gfx90a -nogpuinc -nogpulib ../k.hip -o ../out/k' \
        'inputs: [k.hip]' | manifest
    exits 0 fixture lock m.yaml
    exits 0 jq . m.lock
    holds '.fixtures[0].compiled and .toolchain.used[0].header["include/vendor.h"]'
    exits 0 fixture build m.yaml --locked --json
    statuses cached
    echo '#define VENDOR 2' >rocm/include/vendor.h
    exits 1 fixture build m.yaml --locked --json
    cause k toolchain 'include/vendor.h changed'
}

@test "an image of a command's tools is captured, and reproduces it" {
    echo 3 4 >in.txt
    shell sum 'awk "{ print \$1 + \$2 }" in.txt >out/sum' 'inputs: [in.txt]' | manifest
    exits 0 fixture capture m.yaml -o oci:image --json
    holds '.image.unpacked_size < 100e6'
    rm out/sum
    exits 0 fixture lock m.yaml --image oci:image
    [[ $(<out/sum) == 7 && $(jq -r .toolchain.image m.lock) == sha256:* ]]
    exits 0 fixture rebuild m.yaml --json
    holds '.image and .fixtures[0].status == "reproduced"'
    manifest <<<'other: {path: out/other, command: {argv: [make]}}'
    exits 4 fixture build m.yaml --image oci:image
    says 'there is no make in /usr/bin:/bin in the image'
}
