#!/usr/bin/env bats
# Manifests as files: how they are saved, where their links lead, their limits, and `list`.
# shellcheck disable=SC2016 # a $ is data here, or jq's

load common

WHOLE=$REPO/tests/fuzz/seeds/manifest/whole.yaml

# manifest_with LINE...: writes m.yaml with these lines under "fixtures".
manifest_with() {
    printf 'schema: 1\nname: n\ntarget: gfx90a\nfixtures:\n' >m.yaml
    printf '  %s\n' "$@" >>m.yaml
}

# refused WORDS: m.yaml is refused with those words, in 256 MB and a few seconds of processor time.
refused() {
    exits 2 prlimit --as=$((256 * 1024 * 1024)) --cpu=5 fixture list m.yaml
    says "$1"
}

@test "list --json gives a matrix of fixtures and checks" {
    exits 0 fixture list "$WHOLE" --json --target gfx908
    holds '.ok and .name == "whole" and .target == "gfx908"'
    holds '[.fixtures[].name] == ["gemm", "loader", "saxpy", "sparse", "hook", "secret"]'
    holds '.fixtures[1] == {name: "loader", kind: "program", path: "fixtures/bin/loader",
        target: "gfx942,gfx90a:xnack-", publish: true, uses: ["gemm"]}'
    holds '[.checks[] | [.kind, .needs]] == [["run", "gpu"], ["launch", "any"], ["gemm", "any"]]'
}

@test "list shows aligned tables" {
    exits 0 fixture list "$WHOLE"
    says 'gemm     tensile  gfx950                no       fixtures/isa/gemm.hsaco'
    says 'whole: 6 fixtures and 3 checks'
}

@test "the shards of a list make up the whole, with nothing twice" {
    for shard in 1 2 3 4; do fixture list "$WHOLE" --json --shard $shard/4; done >shards
    exits 0 fixture list "$WHOLE" --json
    holds --slurpfile shards shards '([$shards[].fixtures[]] | sort) == (.fixtures | sort) and
        ([$shards[].checks[]] | sort) == (.checks | sort)'
}

@test "a manifest means the same however it was saved" {
    fixture list "$WHOLE" --json >wanted
    sed 's/$/\r/' "$WHOLE" >crlf.yaml
    { printf '\xef\xbb\xbf' && cat crlf.yaml; } >bom.yaml
    iconv -f UTF-8 -t UTF-16LE bom.yaml >little.yaml
    iconv -f UTF-8 -t UTF-16BE bom.yaml >big.yaml
    sed 's|path: fixtures|path: ./fixtures/|; s/gfx950/GFX950/; s/false/No/' "$WHOLE" >typed.yaml
    { echo --- && cat "$WHOLE" && echo ---; } >fenced.yaml
    for form in *.yaml; do
        fixture list "$form" --json | cmp - wanted
    done
}

@test "a fault in UTF-16 has its line and column" {
    printf '\xef\xbb\xbfschema: 1\nname: a\x01\n' | iconv -f UTF-8 -t UTF-16BE >m.yaml
    refused 'm.yaml:2:8: control characters'
}

@test "names that YAML takes for other things stay names" {
    manifest_with 'no: {path: a, file: {source: s}}' 'null: {path: b, file: {source: s}}' \
        '010: {path: c, program: {source: s, defines: {A: {path_of: no}, B: {path_of: null}}}}'
    exits 0 fixture list m.yaml --json
    holds '.fixtures[2] | .name == "010" and .uses == ["no", "null"]'
}

@test "a link may not lead out of the root" {
    mkdir root outside
    cd root
    ln -s ../outside folder
    echo secret >../outside/file
    ln -s ../outside/file file

    manifest_with 'f: {path: folder/new/f, file: {source: s}}'
    refused 'm.yaml:5:13: '
    says outside
    manifest_with 'f: {path: f, file: {source: file}}'
    refused 'm.yaml:5:31: file leads to'
}

@test "a link cannot hide that an output would overwrite a source" {
    mkdir kernels
    ln -s kernels out
    manifest_with 'f: {path: out/a.hip, kernel: {source: kernels/a.hip}}'
    refused 'would overwrite "kernels/a.hip"'
}

@test "a link cannot hide that a path is git's own" {
    mkdir -p .git/hooks
    ln -s .git/hooks out
    manifest_with 'f: {path: out/pre-commit, file: {source: s}}'
    refused "\".git/hooks/pre-commit\" is git's own"
}

@test "a folder is not the source of a copy" {
    mkdir include
    manifest_with 'f: {path: f, file: {source: include}}'
    refused 'm.yaml:5:31: "include" is a folder; name a file'
}

@test "an env source is read only when allowed, and never outside its folder" {
    mkdir hooks
    echo hook >hooks/hook.so
    echo secret >secret
    ln -s ../secret hooks/link.so
    export HOOKS=$PWD/hooks
    manifest_with 'f: {path: f, file: {source: {env: HOOKS, path: hook.so}}}'
    exits 2 fixture build m.yaml
    says 'm.yaml:5:31: '
    says '--allow-env HOOKS'
    exits 4 env -u HOOKS fixture build m.yaml --allow-env HOOKS
    says 'HOOKS is not set'
    exits 0 fixture build m.yaml --allow-env HOOKS
    cmp f hooks/hook.so

    manifest_with 'g: {path: g, file: {source: {env: HOOKS, path: link.so}}}'
    exits 2 fixture build m.yaml --allow-env HOOKS
    [[ ! -e g ]]
}

@test "a missing source is named where the manifest names it" {
    manifest_with 'f: {path: f, file: {source: absent.bin}}'
    exits 2 fixture build m.yaml
    says 'm.yaml:5:31: cannot find "absent.bin"'
}

@test "every define and path that is accepted reaches the program as typed" {
    mkdir 'my $src'
    cat >'my $src/it'\''s;.hip' <<'SOURCE'
#include <cstdio>
int main() { printf("%s|%s|%s|%d|%d", TEXT, TRICKS, NEAR, SUM, BARE); }
SOURCE
    touch data
    cat >m.yaml <<'MANIFEST'
schema: 1
name: n
target: gfx90a
fixtures:
  data: {path: 'a $b/`c`.a', file: {source: data}}
  show:
    path: "bin/it's (é) *;!"
    program:
      source: my $src/it's;.hip
      flags: [-std=c++11]
      defines:
        TEXT: {string: "a \"b\" 'c'  $HOME `id` \\n é\n\t* ; x.a"}
        TRICKS: {string: "??/ ???= --genco --amdhsa-code-object-version=3 %s"}
        NEAR: {relative_path_of: data}
        SUM: (1 << 2) | 'A' * 0
        BARE:
MANIFEST
    exits 0 fixture build m.yaml
    exits 0 "bin/it's (é) *;!"
    [[ $output == $'a "b" \'c\'  $HOME `id` \\n é\n\t* ; x.a|??/ ???= --genco --amdhsa-code-object-version=3 %s|../a $b/`c`.a|4|1' ]]
}

@test "ten thousand fixtures and checks are within the limits" {
    manifest_with
    {
        seq 10000 | sed 's|.*|  f&: {path: out/&/f, program: {source: src/&.hip, flags: [-O1]}}|'
        echo checks:
        seq 10000 | sed 's|.*|  c&: {run: {program: f&}, expect: {stdout: {file: expected/&}}}|'
    } >>m.yaml
    exits 0 prlimit --as=$((256 * 1024 * 1024)) --cpu=10 fixture list m.yaml --shard 7/5000
    says 'n: 2 fixtures and 2 checks'
}

@test "a file past the limit is refused unread" {
    truncate -s 20G m.yaml
    refused 'the limit is'
}

@test "deep nesting is refused" {
    head -c 10000000 /dev/zero | tr '\0' '[' >m.yaml
    refused 'm.yaml:1:33: nesting is deeper than the limit'
    yes -- '- ' | head -n 1000000 | tr -d '\n' >m.yaml
    refused 'nesting is deeper than the limit'
}

@test "a path that no bundle could hold is refused" {
    manifest_with "a: {path: $(printf 'a/%.0s' {1..128})x, file: {source: s}}"
    refused 'deeper than the limit of 128 levels'
    manifest_with "a: {path: $(printf '%0200d/' {1..15})x, file: {source: s}}"
    refused 'longer than the limit of 3000 bytes'
}

@test "alias bombs are refused" {
    echo 'x-0: &a0 {a: b}' | tee m.yaml >merges
    for i in $(seq 60); do
        echo "x-$i: &a$i [*a$((i - 1)), *a$((i - 1))]" >>m.yaml
        echo "x-$i: &a$i {<<: [*a$((i - 1)), *a$((i - 1))]}" >>merges
    done
    refused 'aliases expand past the limit'
    mv merges m.yaml
    refused 'aliases expand past the limit'

    { printf 'x-a: &a %060000d\nx-b:\n' 0 && yes -- '- *a' | head -n 2000; } >m.yaml
    refused 'aliases expand past the limit'
}

@test "too many values, fixtures or directives are refused" {
    yes -- '- a' | head -n 2000000 >m.yaml
    refused 'limit of 600000 values'
    manifest_with
    seq 50001 | sed 's|.*|  f&: {path: o&, file: {source: s}}|' >>m.yaml
    refused 'limit of 50000 fixtures'
    seq 600000 | sed 's/.*/- \&a& x/' >m.yaml
    refused 'limit of 50000 anchors'
    seq 500000 | sed 's/.*/%TAG !t&! x/' >m.yaml
    refused 'too many %TAG directives'
    printf 'name: %09000000d\n' 0 >m.yaml
    refused 'longer than the limit'
}

# The JSON files that a real validator holds valid under the editors' schema.
valid_under_schema() {
    /usr/bin/jsonschema --output pretty "${@/#/--instance=}" "$REPO/docs/manifest.schema.json" 2>/dev/null |
        sed -n 's/^===\[SUCCESS\]===(\(.*\))===$/\1/p'
}

need_validator() {
    [[ -x /usr/bin/jsonschema && -x /usr/bin/yq ]] || skip "needs python3-jsonschema and yq"
}

@test "the editors' schema accepts the shipped manifests" {
    need_validator
    fixture init
    for manifest in "$WHOLE" fixture.yaml "$REPO"/manifests/*.yaml; do
        /usr/bin/yq . "$manifest" >"$(basename "$manifest").json"
    done
    diff <(printf '%s\n' ./*.json) <(valid_under_schema ./*.json)
}

@test "the editors' schema and the parser agree on a value of the wrong type at every key" {
    need_validator
    /usr/bin/yq 'del(."x-compile")' "$WHOLE" >whole
    jq -c 'paths as $path | setpath($path; [[]])' whole | split -l 1 - wrong-
    [[ -z $(valid_under_schema wrong-*) ]]
    for file in wrong-*; do
        if fixture list "$file" >/dev/null 2>&1; then cat "$file" && false; fi
    done
}

@test "the editors' schema accepts whatever the parser does when a key is left out" {
    need_validator
    /usr/bin/yq . "$WHOLE" | jq -c 'paths as $path | delpaths([$path])' | split -l 1 - less-
    for file in less-*; do
        fixture list "$file" >/dev/null 2>&1 || rm "$file"
    done
    diff <(printf '%s\n' less-*) <(valid_under_schema less-*)
}
