#!/usr/bin/env bats
# How the sanitizer and the device's other settings are asked for, and its findings judged and shown.
# shellcheck disable=SC2154 # bats sets stderr

load common
load checks

setup_file() {
    hipcc --offload-arch=gfx90a -O1 -gline-tables-only "$DATA/hazards.hip" -o "$MADE/hazards"
}

# launch NAME KERNEL [KEYS]
launch() {
    echo "$1: {launch: {object: hazards, kernel: $2, grid: 1, block: 128, shared: 512,"
    echo "  args: [{buffer: <total>, size: 512}]}, ${3:-}}"
}

@test "the sanitizer is off unless the manifest, the check or the command line asks" {
    {
        launch plain racy
        launch own racy "sanitize: true"
        launch exempt racy "sanitize: false"
    } | manifest hazards
    exits 1 fixture test m.yaml --json
    holds '[.checks[].reason] == [null, "hazard", null] and (.checks[0] | has("findings") | not)'
    exits 1 fixture test m.yaml --sanitize --json
    holds 'all(.checks[]; .reason == "hazard")'
    echo 'sanitize: true' >>m.yaml
    exits 1 fixture test m.yaml --json
    holds '[.checks[].reason] == ["hazard", "hazard", null]'
}

@test "a check passes with just the kinds of finding that it expects" {
    {
        launch clean clean "expect: {findings: []}"
        launch control racy "expect: {findings: [race]}"
        launch unread unwritten "expect: {findings: [uninitialized]}"
        launch absent clean "expect: {findings: [race]}"
        launch partly racy "expect: {findings: [race, wait]}"
        launch other racy "expect: {findings: [wait]}"
        echo 'first: {run: {program: hazards, args: [racy, 3]}, sanitize: true}'
    } | manifest hazards
    exits 1 fixture test m.yaml --json
    check_holds clean '.status == "passed" and .findings == []'
    check_is control passed "" "of the expected kinds"
    check_holds control '.findings[0] | .kind == "race" and .kernel == "racy" and
        (.message | contains("<total>")) and all(.sites[]; .source | endswith("hazards.hip:17"))'
    check_is unread passed
    check_is absent failed hazard "did not find: race"
    check_is partly failed hazard "did not find: wait"
    check_is other failed hazard "found: race"
    check_is first failed hazard
}

@test "findings reach the text, JUnit, Markdown and the page, as text" {
    launch adds racy "sanitize: true" | manifest hazards
    fixture keygen me
    fixture pack m.yaml --key me.key -o b.tar.zst
    exits 1 fixture verify b.tar.zst --key me.pub --junit junit.xml --summary summary.md
    says "failed (hazard)  cpu gfx90a, 1 dispatch, sanitized"
    says "race in racy"
    says "hazards.hip:17: global_store_dword at racy+0x"
    fixture verify b.tar.zst --key me.pub --json >results.json || true
    fixture report b.tar.zst --key me.pub --results results.json -o site
    local file
    for file in junit.xml summary.md site/index.html site/REPRODUCE.md; do
        grep -q 'race in racy' "$file"
        grep -q 'hip.\?:17' "$file"
    done
    run ! grep '<total>' junit.xml summary.md site/index.html
}

@test "exec prints the findings, and exits with 66 where the program gave 0" {
    exits 66 fixture exec --target gfx90a --sanitize "$MADE/hazards" racy
    [[ $stderr == *"race in racy"*"hazards.hip:17"* && $output == "32 units" ]]
    exits 3 fixture exec --target gfx90a --sanitize "$MADE/hazards" racy 3
    says "race in racy"
    exits 0 fixture exec --target gfx90a --sanitize "$MADE/hazards" clean
    [[ -z $stderr ]]
    exits 0 fixture exec --target gfx90a "$MADE/hazards" racy
}

@test "a timeout says where the waves were" {
    launch spins spin "timeout: 2" | manifest hazards
    exits 1 fixture test m.yaml --json
    check_is spins failed timeout "waves of spin" "spin+0x"
}

@test "the device reports the compute units that are asked for" {
    manifest hazards <<<'many: {run: {program: hazards, args: [clean]}, compute_units: 304, expect: {stdout: {contains: 304 units}}}'
    exits 0 fixture test m.yaml
    exits 0 fixture exec --target gfx90a --compute-units 7 "$MADE/hazards" clean
    says "7 units"
    exits 125 fixture exec --target gfx90a --compute-units 0 "$MADE/hazards" clean
    says "from 1 to 1024"
}
