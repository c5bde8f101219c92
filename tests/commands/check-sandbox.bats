#!/usr/bin/env bats
# What a check can reach, its limits, and --wrap.

load common
load checks

@test "a check's files are read-only, and what it writes is thrown away" {
    echo original >data.txt
    script writes <<'S'
set -e
[ "$PWD" = /build ] && [ "$(cat data.txt)" = original ]
if echo changed >data.txt || rm data.txt || echo changed >out/writes; then exit 1; fi
echo new >new.txt && echo new >out/new.txt && echo new >/tmp/new.txt
S
    manifest writes <<<'writes: {run: {program: writes, inputs: [data.txt]}}'
    exits 0 fixture test m.yaml
    [[ $(<data.txt) == original && ! -e new.txt && ! -e out/new.txt ]]
}

@test "a check sees no home folder, key, undeclared file, variable of ours or network interface" {
    export HOME=$PWD/home SIGNING_SECRET=hush
    mkdir "$HOME"
    echo private >"$HOME/notes"
    fixture keygen release
    script looks <<S
for path in "$HOME" "$PWD" "$REPO" /home /root release.key m.yaml; do
    [ ! -e "\$path" ] || echo "sees \$path"
done
env | grep -e hush -e ^HOME=
sed -n 's/^ *\([^ ]*\):.*/\1/p' /proc/net/dev | grep -v -e '^lo$' -e tun -e sit -e gre -e vti -e erspan -e tnl
true
S
    touch nothing.txt
    manifest looks <<<'looks: {run: {program: looks}, expect: {stdout: {file: nothing.txt}}}'
    exits 0 fixture test m.yaml
}

@test "env reaches the program as typed, with a fixture's path under the mount" {
    echo hook >hook
    # shellcheck disable=SC2016 # the script expands them
    script shows <<<'echo "$WORDS|$HOOK|$(cat "$HOOK")"'
    manifest shows hook <<'Y'
shows:
  run: {program: shows, env: {WORDS: 'a "b" $c', HOOK: {path_of: hook}}}
  expect: {stdout: {contains: 'a "b" $c|/build/out/hook|hook'}}
Y
    exits 0 fixture test m.yaml
}

@test "memory is limited, and --memory-limit moves the limit" {
    cc -xc - -o greedy <<<$'#include <stdlib.h>\nint main(void) { return !malloc(256 << 20); }'
    manifest greedy <<<'takes: {run: {program: greedy}}'
    exits 0 fixture test m.yaml
    exits 0 fixture test m.yaml --memory-limit 0
    exits 1 fixture test m.yaml --memory-limit 64
}

@test "output past the limit cannot pass for the part that was kept" {
    script floods <<<'head -c 17M /dev/zero'
    head -c 16M /dev/zero >kept.bin
    manifest floods <<'Y'
compared: {run: {program: floods}, expect: {stdout: {file: kept.bin}}}
ignored: {run: {program: floods}}
Y
    exits 1 fixture test m.yaml --json
    check_is compared failed output "16 MiB"
    check_is ignored passed
}

@test "a program that damages the device's report does not pass" {
    # shellcheck disable=SC2016 # the scripts expand them
    script scribbles <<<'echo "this is no report of any device" >"$FIXTURE_DEVICE_REPORT"'
    # shellcheck disable=SC2016
    script links <<<'ln -s /etc/os-release "$FIXTURE_DEVICE_REPORT"'
    manifest scribbles links <<'Y'
scribbles: {run: {program: scribbles}}
links: {run: {program: links}}
Y
    exits 1 fixture test m.yaml --json
    check_is scribbles failed dispatches "damaged the device's report"
    check_is links failed dispatches "damaged the device's report"
}

@test "a program's output cannot send escape codes to the terminal" {
    script paints <<<'printf "\033[2Jgone\n"; printf "\033]0;title\a" >&2; exit 1'
    manifest paints <<<'paints: {run: {program: paints}}'
    exits 1 fixture test m.yaml -v
    says gone
    never_says $'\033'
}

@test "an absent input or expected file is missing-input, at the line that names it" {
    script fine <<<true
    manifest fine <<<'reads: {run: {program: fine}, expect: {stdout: {file: absent.txt}}}'
    exits 4 fixture test m.yaml --json
    check_is reads not-run missing-input m.yaml: absent.txt
}

@test "--wrap runs a check under a command, which reads its files and writes to --wrap-output" {
    mkdir -p 'my tools'
    echo settings >config.txt
    script 'my tools/profile' <<'S'
cat "${1#--config=}" >"$2"
shift 3
"$@" && echo wrapped
S
    script fine <<<'echo ran'
    manifest fine <<<'runs: {run: {program: fine}, expect: {stdout: {contains: "ran\nwrapped"}}}'
    exits 0 fixture test m.yaml --wrap "'my tools/profile' --config=config.txt traces/1.txt --" \
        --wrap-output traces
    [[ $(<traces/1.txt) == settings ]]
}

@test "a --wrap that is absent, or no simple command, is refused" {
    script fine <<<true
    manifest fine <<<'runs: {run: {program: fine}}'
    exits 4 fixture test m.yaml --wrap 'no-such-simulator --'
    says no-such-simulator
    # shellcheck disable=SC2016 # it must not be expanded
    exits 2 fixture test m.yaml --wrap 'env $(touch ran)'
    exits 2 fixture test m.yaml --wrap 'env | cat'
    [[ ! -e ran ]]
}

@test "--no-sandbox runs checks at the mount, one after another, and leaves nothing there" {
    compile_kernels gfx90a
    echo original >data.txt
    script writes <<<'pwd; cat data.txt; echo new >new.txt'
    MOUNT=$BATS_FILE_TMPDIR/mount manifest writes kernels-gfx90a <<Y
first: &writes
  run: {program: writes, inputs: [data.txt]}
  expect: {stdout: {contains: "$BATS_FILE_TMPDIR/mount\\noriginal"}}
second: *writes
launches:
  launch: {object: kernels-gfx90a, kernel: store_one, grid: [1], block: [1], args: [{buffer: x, size: 4}]}
Y
    exits 0 fixture test m.yaml --no-sandbox --json
    check_holds launches '.dispatches == 1'
    [[ ! -e $BATS_FILE_TMPDIR/mount/new.txt ]]
}
