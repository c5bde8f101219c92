#!/usr/bin/env bats
# What `fixture build` gives the compiler, and what it makes of the answer.
# shellcheck disable=SC1003,SC2016,SC2154 # backslashes and dollars are data here; bats sets output and stderr

load common
load building

@test "a program is byte for byte what the documented command gives at the mount" {
    mkdir src
    echo 'int other() { return TILE; }' >src/other.hip
    printf '%s\n' '#include <hip/hip_runtime.h>' '__global__ void k() {}' \
        'int other(); int main() { return other(); }' >src/main.hip
    manifest <<'END'
p:
  path: bin/p
  program:
    source: [src/main.hip, src/other.hip]
    flags: [-O1, -g]
    defines: {TILE: 16, ALSO: 2}
END
    exits 0 fixture build m.yaml -v
    local arguments=(--offload-arch=gfx90a -O1 -g -DTILE=16 -DALSO=2 src/main.hip src/other.hip -o bin/p)
    says "(cd $PWD && /usr/bin/hipcc ${arguments[*]})"
    mv bin/p ours
    bwrap --ro-bind /usr /usr --ro-bind /etc /etc --symlink usr/bin /bin --symlink usr/lib /lib \
        --symlink usr/lib64 /lib64 --proc /proc --dev /dev --tmpfs /tmp --bind "$PWD" /build \
        --chdir /build hipcc "${arguments[@]}"
    cmp ours bin/p
    [[ $(stat -c %a ours) == 755 ]]
}

@test "a define reaches the program as typed, and a path as the mount or the program sees it" {
    local texts=('a "quoted" text' "it's  spaced " '$HOME `id` $(id) ${x}' 'back\slash\n\' '??/ ??= ???'
        '; & | > * ~ # %s' $'line\nbreak\ttab' 'größe ✓' 'libx.a' '--genco' '' $'\x01'7)
    echo data >'data.txt'
    {
        echo 'data: {path: "out/some data", file: {source: data.txt}}'
        echo 'p: {path: out/bin/p, program: {source: p.hip, flags: [-trigraphs], defines: {'
        for i in "${!texts[@]}"; do
            echo "  T$i: {string: $(jq -n --arg text "=${texts[i]}" '$text[1:]')},"
        done
        echo '  FAR: {path_of: data}, NEAR: {relative_path_of: data}, UNUSED: {path_of: other}}}}'
        echo 'other: {path: out/other, file: {source: data.txt}}'
    } | manifest 'mount: /ci/tree'
    printf '#include <stdio.h>\nint main() { for (const char *t : {%sFAR, NEAR}) printf("[%%s]", t); }\n' \
        "$(printf '(const char *)T%d, ' "${!texts[@]}")" | sed 's/FAR, NEAR/+FAR, +NEAR/' >p.hip

    exits 0 fixture build m.yaml p
    [[ $(out/bin/p) == "$(printf '[%s]' "${texts[@]}" '/ci/tree/out/some data' '../some data')" ]]
    says 'does not hold the path "/ci/tree/out/other"; does the source use UNUSED?'
    never_says 'use FAR'
}

@test "a kernel is the code object that clang's bundler takes out" {
    kernel_source k 7
    FLAGS=-fuse-cuid=none kernel k 'compile_as: tmp/other.o' | manifest
    exits 0 fixture build m.yaml --json
    hipcc --genco --offload-arch=gfx90a -nogpuinc -nogpulib -fuse-cuid=none k.hip -o bundle
    "clang-offload-bundler-$CLANG" --unbundle --type=o --input=bundle --output=theirs \
        --targets=hipv4-amdgcn-amd-amdhsa--gfx90a
    cmp theirs out/k.hsaco
    holds --arg digest "$(sha256_of theirs)" '.fixtures[0].sha256 == $digest'
    [[ ! -e tmp ]]
}

@test "an undeclared header fails by its name, and paths are the user's own" {
    mkdir -p project/include
    cd project
    echo '#define VALUE 1' >include/value.h
    kernel_source a VALUE '#include "value.h"'
    kernel_source b oops
    kernel_source c 3 '#warning careful'
    { FLAGS=-Iinclude kernel a && kernel b && kernel c; } | manifest
    cd "$BATS_TEST_TMPDIR"
    exits 1 fixture build project/m.yaml --json
    statuses failed failed built
    holds '.error.message | contains("include/value.h is not declared; add it to the fixture'\''s `inputs`")'
    says $'\nproject/a.hip:1:10: fatal error'
    says $'\nproject/b.hip:2:'
    says $'\nproject/c.hip:1:2: warning: careful'
    never_says /build/
}

@test "a failed build leaves earlier outputs as they were" {
    kernel_source k 1
    echo text >t.txt
    { kernel k && copy t; } | manifest
    exits 0 fixture build m.yaml
    cp -a out before
    echo 'not C++' >k.hip
    rm t.txt
    exits 2 fixture build m.yaml
    says 't.txt'
    says 'k.hip:1:1: error'
    diff -r before out
}

@test "a fixture is not placed when one that it needs has failed" {
    kernel_source k 1
    {
        kernel k 'defines: {HOOK: {path_of: hook}}'
        echo 'hook: {path: out/hook, file: {source: {env: HOOKS, path: hook.so}}}'
    } | manifest
    HOOKS=$PWD exits 4 fixture build m.yaml --allow-env HOOKS --json
    statuses failed failed
    holds '.fixtures[0].message == "it needs hook"'
    [[ ! -e out/k.hsaco ]]
    no_drafts
}

@test "an output without code for the target is refused" {
    kernel_source k 1
    FLAGS=-E kernel k | manifest
    exits 1 fixture build m.yaml
    [[ ! -e out/k.hsaco ]]

    mkdir -p rocm/bin
    printf '%s\n' '#!/bin/bash' 'exec /usr/bin/hipcc "${@/gfx90a/gfx906}"' >rocm/bin/hipcc
    chmod +x rocm/bin/hipcc
    kernel k | manifest
    exits 1 fixture build m.yaml --rocm rocm
    says 'built code for "gfx906" and none for gfx90a'
    [[ ! -e out/k.hsaco ]]
}

@test "-fsanitize=address is refused without xnack+, unless it is meant for the host" {
    kernel_source k 1
    FLAGS='"-fsanitize=undefined,address"' kernel k | manifest
    exits 2 fixture build m.yaml
    says 'm.yaml:5:3: -fsanitize=address instruments no device code for gfx90a'
    says 'gfx90a:xnack+'
    FLAGS='-fsanitize=address, -fno-gpu-sanitize' kernel k | manifest
    exits 0 fixture build m.yaml
}

@test "the toolchain block stops a build before anything is made" {
    kernel_source k 1
    echo text >t.txt
    { kernel k && copy t; } | manifest 'toolchain: {clang: 99}'
    exits 4 fixture build m.yaml
    says 'm.yaml:4:'
    [[ ! -e out ]]
    exits 0 fixture build m.yaml t
}

@test "a fixture's own sha256 is enforced, and what differs is kept beside the good file" {
    echo good >t.txt
    echo "t: {path: out/t, sha256: $(sha256_of t.txt), file: {source: t.txt}}" | manifest
    exits 0 fixture build m.yaml
    echo bad >t.txt
    exits 1 fixture build m.yaml --json
    statuses differs
    cause t source t.txt
    holds --arg good "$(sha256_of out/t)" --arg bad "$(sha256_of t.txt)" \
        '.fixtures[0] | .expected_sha256 == $good and .sha256 == $bad and .kept == ["out/t.differs"]'
    [[ $(cat out/t out/t.differs) == $'good\nbad' ]]
}

@test "a file that differs never overwrites one that the manifest names" {
    echo one >t.txt
    echo precious >t.differs
    manifest <<END
t: {path: t, sha256: $(sha256_of t.differs), file: {source: t.txt}}
u: {path: u, file: {source: t.differs}}
END
    exits 1 fixture build m.yaml
    [[ $(cat t.differs t.differs.differs) == $'precious\none' ]]
}

@test "a copy keeps its source's executable bit, whatever the umask" {
    echo one >plain.txt
    echo two >script.txt
    chmod 600 plain.txt
    chmod 700 script.txt
    { copy plain && copy script; } | manifest
    (umask 077 && fixture build m.yaml)
    [[ $(stat -c %a out/plain out/script) == $'644\n755' ]]
    chmod -x out/script
    exits 0 fixture build m.yaml --json
    statuses cached built
}

@test "an output cannot leave the root through a link, nor write through one" {
    mkdir root elsewhere
    cd root
    echo new >t.txt
    copy t | manifest
    ln -s ../elsewhere out
    exits 2 fixture build m.yaml
    [[ -z $(ls -A ../elsewhere) ]]

    rm out
    mkdir out
    echo precious >notes
    ln -s ../notes out/t
    exits 0 fixture build m.yaml
    [[ ! -L out/t && $(cat notes out/t) == $'precious\nnew' ]]
}

@test "named fixtures are built alone, and an unknown name gets a suggestion" {
    echo one >first.txt
    echo two >second.txt
    { copy first && copy second; } | manifest
    exits 0 fixture build m.yaml second --json
    holds '[.fixtures[].name] == ["second"]'
    [[ ! -e out/first ]]
    exits 2 fixture build m.yaml frist
    says 'did you mean "first"'
}

@test "copies need no ROCm, and a compile without one says so" {
    echo text >t.txt
    kernel_source k 1
    { copy t && kernel k; } | manifest
    exits 0 fixture build m.yaml t --rocm /nowhere
    exits 4 fixture build m.yaml --rocm /nowhere
    says /nowhere
}

# Later clangs take the time from SOURCE_DATE_EPOCH.
# bats test_tags=debian-12
@test "--check keeps both outputs of a fixture that reads the clock, and passes the others" {
    kernel_source steady 1
    kernel_source clock '__TIME__[7] + 10 * __TIME__[6] + 60 * __TIME__[4]'
    { kernel steady && kernel clock; } | manifest
    exits 1 fixture build m.yaml --check --json
    statuses built differs
    cause clock nondeterminism 'clock.hip uses __TIME__'
    [[ ! -e out/clock.hsaco ]]
    run ! cmp -s out/clock.hsaco.1.differs out/clock.hsaco.2.differs
    [[ -s out/clock.hsaco.1.differs && -s out/clock.hsaco.2.differs ]]
}

@test "--no-sandbox in a root at the mount uses no cache, and still finds an undeclared header" {
    echo '#define VALUE 1' >value.h
    kernel_source a VALUE '#include "value.h"'
    kernel_source b VALUE '#include "value.h"'
    { kernel a 'inputs: [value.h]' && kernel b; } | manifest 'mount: /build'
    exits 1 bwrap --ro-bind /usr /usr --ro-bind /etc /etc --symlink usr/bin /bin --symlink usr/lib /lib \
        --symlink usr/lib64 /lib64 --proc /proc --dev /dev --tmpfs /tmp --ro-bind "$REPO/build" /opt/fixture \
        --bind "$PWD" /build --chdir /build /opt/fixture/bin/fixture build m.yaml --no-sandbox --cache cache --json
    statuses built failed
    says 'value.h is not declared'
    [[ ! -e cache && $(ls -A out) == a.hsaco ]]
}

@test "a path in compressed device code is found, and gets no warning" {
    echo text >t.txt
    kernel_source k 'PLACE[*p]'
    { FLAGS=--offload-compress kernel k 'defines: {PLACE: {path_of: t}}' && copy t; } | manifest
    exits 0 fixture build m.yaml --rocm "$("$REPO/ci/gfx950-toolchain")"
    never_says 'does not hold'
    grep -q /build/out/t out/k.hsaco
}

@test "--target says which fixtures it leaves on another target" {
    kernel_source own 1
    kernel_source follows 1
    echo text >plain.txt
    { kernel follows && kernel own | sed 's/{path/{target: gfx906, path/' && copy plain; } | manifest
    exits 0 fixture build m.yaml
    never_says 'stays on'
    cp out/follows.hsaco binary.txt
    copy binary | sed 's/^/  /' >>m.yaml
    exits 0 fixture build m.yaml --target gfx908
    says 'own stays on gfx906 under --target gfx908'
    says 'binary stays on gfx90a under --target gfx908'
    [[ $(grep -c 'stays on' <<<"$stderr") == 2 ]]
}

@test "what hipcc says for the host and for each target is shown once" {
    printf '%s\n' '#warning first' '#include "inner.h"' 'int main() {}' >p.hip
    echo '#warning second' >inner.h
    manifest <<<"p: {path: out/p, target: [gfx906, gfx90a], program: {source: p.hip, inputs: [inner.h], flags: [$BARE]}}"
    exits 0 fixture build m.yaml
    [[ $(grep -c -e 'warning: first' -e 'warning: second' -e 'included from' <<<"$stderr") == 3 ]]
}
