#!/usr/bin/env bats
# Tags, --only and --skip.

load common
load checks

setup() {
    cd "$BATS_TEST_TMPDIR" || return
    script yes <<<true
    script no <<<false
    manifest yes no <<'Y'
quick: {run: {program: yes}}
slow: {run: {program: yes}, tags: [slow, nightly]}
broken: {run: {program: no}, tags: [nightly, known-bad]}
needy: {run: {program: yes}, needs: gpu}
hooked: {run: {program: yes, env: {HSA_TOOLS_LIB: hook.so}}}
Y
}

# statuses STATUS...: of the last command's checks.
statuses() {
    # shellcheck disable=SC2016 # jq's variable
    holds --arg all "$*" '[.checks[].status] | join(" ") == $all'
}

@test "--skip leaves checks out and counts them, and their fixtures are not built" {
    exits 0 fixture test m.yaml --skip gpu --skip known-bad --junit results.xml
    says "OK: 1 fixture built; 2 checks passed on the CPU device, 3 skipped"
    says "left out by --skip known-bad"
    [[ ! -e out/no ]]
    grep -q 'skipped="3"' results.xml
}

@test "--only takes a check with any of its tags, and --skip wins over it" {
    exits 4 fixture test m.yaml --only slow --only gpu --json
    statuses skipped passed skipped not-run not-run
    exits 0 fixture test m.yaml --only nightly --skip known-bad,gpu --json
    statuses skipped passed skipped skipped skipped
}

@test "a check for a target that the CPU device lacks has the tag gpu" {
    TARGET=gfx803 manifest yes <<<'old: {run: {program: yes}}'
    exits 0 fixture test m.yaml --skip gpu --json
    statuses skipped
}

@test "a misspelt tag is an error for --only, which would run nothing, and a warning for --skip" {
    exits 2 fixture test m.yaml --only nigtly
    says 'did you mean "nightly"'
    [[ ! -e out ]]
    exits 2 fixture test m.yaml --only ''
    exits 0 fixture test m.yaml quick --skip slwo
    says 'has the tag "slwo"'
}

@test "with tags, the shards together still have each check once" {
    exits 0 fixture test m.yaml --only slow --shard 1/2 --json
    holds '[.checks[].name] == ["quick", "broken", "hooked"]'
    statuses skipped skipped skipped
    exits 0 fixture test m.yaml --only slow --shard 2/2 --json
    holds '[.checks[].name] == ["slow", "needy"]'
    statuses passed skipped
}

@test "verify heeds the tags, and the page adds such runs up" {
    fixture keygen me
    fixture pack m.yaml --key me.key -o b.tar.zst
    exits 0 fixture verify b.tar.zst --key me.pub --skip gpu --skip nightly
    says "1 check passed on the CPU device, 4 skipped"
    fixture verify b.tar.zst --key me.pub --only slow --json >slow.json
    fixture verify b.tar.zst --key me.pub --skip gpu,nightly --json >quick.json
    fixture report b.tar.zst --key me.pub --results slow.json --results quick.json -o site
    grep -q "2 checks passed on the CPU device, 3 skipped" site/index.html
}
