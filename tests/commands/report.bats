#!/usr/bin/env bats

load common

setup_file() {
    cd "$BATS_FILE_TMPDIR" || return
    mkdir hooks
    echo hook >hooks/hook.so
    echo data >'<img src=x>.bin'
    echo 'int main() { return 0; }' >main.hip
    cat >m.yaml <<'MANIFEST'
schema: 1
name: </title><script>alert(1)</script>
about: "<b>bold</b> & \e[2J"
target: gfx90a
fixtures:
  hook:
    path: out/hook.so
    about: "[link](http://example.com) | `code`\n# heading"
    publish: false
    file: {source: {env: HOOKS, path: hook.so}}
  '"><svg onload=x>': {path: out/<i>.bin, file: {source: <img src=x>.bin}}
  main:
    path: out/main
    about: does nothing at all
    program: {source: main.hip, defines: {HOOK: {path_of: hook}, TEXT: {string: </pre><hr>}}}
checks:
  runs: {run: {program: main}}
  <u>fails: {run: {program: main}, expect: {exit: 1}}
MANIFEST
    export HOOKS=$PWD/hooks BUNDLE=$PWD/b.tar.zst KEY=$PWD/ci.pub
    fixture keygen ci
    fixture pack m.yaml --key ci.key -o b.tar.zst --allow-env HOOKS --json >packed.json
}

# both_hold TEXT: it is on the page and in REPRODUCE.md.
both_hold() {
    grep -qF -- "$1" site/index.html
    grep -qF -- "$1" site/REPRODUCE.md
}

@test "the page has the signer, the digests, the toolchain and a drawing" {
    exits 0 fixture report "$BUNDLE" --key "$KEY" -o site
    both_hold "$(jq -r '.bundle.signers[0]' "$BATS_FILE_TMPDIR/packed.json")"
    both_hold "$(sha256_of "$HOOKS/hook.so")"
    both_hold "$(sha256_of "$BATS_FILE_TMPDIR/out/main")"
    both_hold 'does nothing at all'
    both_hold "$(hipcc --version 2>/dev/null | sed -n 's/.*clang version \([0-9.]*\).*/\1/p')"
    grep -qF "$(sha256_of "$BATS_FILE_TMPDIR/main.hip")" site/index.html
    grep -q '<g class="unpublished"><title>hook</title>' site/index.html
    grep -q '<path class="uses"' site/index.html
    exits 1 grep -q passed site/index.html site/REPRODUCE.md
}

@test "the page's command recreates what is not published" {
    fixture report "$BUNDLE" --key "$KEY" -o site
    cp "$BUNDLE" "$KEY" .
    command=$(grep -m 1 '^    fixture rebuild' site/REPRODUCE.md)
    both_hold "${command#    }"
    exits 0 bash -c "$command"
    cmp rebuilt/out/hook.so "$HOOKS/hook.so"
}

@test "a manifest's text stays text, and the page refers to nothing outside" {
    fixture report "$BUNDLE" --key "$KEY" -o site
    exits 1 grep -E '<(script|b|i|u|img|hr|link|iframe|svg onload)[ >=]|@import|href=' site/index.html
    grep -qF '&#60;script&#62;alert(1)' site/index.html
    exits 1 grep -E '(^|[^\])(<|\[link|`code)|^# heading' site/REPRODUCE.md
    exits 1 grep $'\e' site/index.html site/REPRODUCE.md
}

@test "the page is the same wherever it is made" {
    fixture report "$BUNDLE" --key "$KEY" -o site
    cp "$BUNDLE" "$KEY" .
    fixture report b.tar.zst --key ci.pub -o again
    diff -r site again
}

@test "results are shown as they were, failures too" {
    exits 1 fixture verify "$BUNDLE" --key "$KEY" --rebuild --allow-env HOOKS --json
    echo "$output" >results.json
    exits 0 fixture report "$BUNDLE" --key "$KEY" --results results.json -o site
    both_hold '1 check failed on the CPU device, 1 passed on the CPU device'
    both_hold 'failed (exit)'
    grep -q 'badge good">reproduced' site/index.html

    jq 'del(.checks[1])' results.json >shard.json
    exits 0 fixture report "$BUNDLE" --key "$KEY" --results shard.json -o site
    both_hold '1 check without a result'
    exits 1 grep 'class="verdict good"' site/index.html
}

@test "a rebuild that differs is at the top of the page, though every check passed" {
    jq '.checks = [{name: "runs", status: "passed"}, {name: "<u>fails", status: "passed"}] |
        .fixtures[0] |= . + {status: "differs", expected_sha256: .sha256, sha256: "00"}' \
        "$BATS_FILE_TMPDIR/packed.json" >results.json
    exits 0 fixture report "$BUNDLE" --key "$KEY" --results results.json -o site
    both_hold '1 fixture different; 2 checks passed'
    grep -q 'class="verdict bad"' site/index.html
}

@test "results of another bundle, or of other bytes, are refused" {
    jq '.bundle.id = "sha256:00"' "$BATS_FILE_TMPDIR/packed.json" >other.json
    jq 'del(.bundle) | .fixtures[0].sha256 = "00"' "$BATS_FILE_TMPDIR/packed.json" >bytes.json
    echo '[]' >list.json
    for results in other bytes list; do
        exits 2 fixture report "$BUNDLE" --key "$KEY" --results $results.json -o site
        says "$results.json: "
    done
    [[ ! -e site ]]
}

@test "results from before a check, an input or an expected file changed are refused" {
    printf '#!/bin/sh\ncat input\n' >shows
    chmod +x shows
    echo same | tee input >expected
    cat >m.yaml <<'MANIFEST'
schema: 1
name: changing
target: gfx90a
fixtures: {shows: {path: out/shows, file: {source: shows}}}
checks: {shows: {run: {program: shows, inputs: [input]}, expect: {stdout: {file: expected}}}}
MANIFEST
    fixture test m.yaml --json >results.json
    # page_exits STATUS RESULTS
    page_exits() {
        fixture pack m.yaml --key "$BATS_FILE_TMPDIR/ci.key" -o b.tar.zst
        exits "$1" fixture report b.tar.zst --key "$KEY" --results "$2" -o site
    }
    page_exits 0 results.json
    grep -q 'class="verdict good"' site/index.html

    # The first release named no files.
    jq 'del(.checks[].files)' results.json >older.json
    page_exits 0 older.json
    says "do not say which manifest"
    both_hold '1 result may be from before a check was changed'
    grep -q 'class="verdict doubtful"' site/index.html
    jq '.checks[0].name = "renamed"' older.json >renamed.json
    page_exits 2 renamed.json
    says 'no check "renamed"'

    for file in input expected m.yaml; do
        cp $file kept
        sed -i 's/^same$/other/; s/expect: {/&exit: 3, /' $file
        page_exits 2 results.json
        says "ran with another $file"
        mv kept $file
    done
}

@test "a bundle that is not authentic gets no page" {
    fixture keygen other
    exits 3 fixture report "$BUNDLE" --key other.pub -o site
    [[ ! -e site ]]
}
