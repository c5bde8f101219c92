#!/usr/bin/env bats
# What scripts and CI read: exit statuses, --json, --junit and --summary.
# shellcheck disable=SC2154 # bats sets output and stderr

load common
load bundle

# fails_in_json STATUS WORD...: one object, whose error is also on standard error.
fails_in_json() {
    exits "$1" fixture "${@:2}" --json
    holds -s 'length == 1 and (.[0] | .schema == 1 and .ok == false)'
    [[ $stderr == *"$(jq -er .error.message <<<"$output")"* ]]
}

# add_checks YAML: to the sample's manifest.
add_checks() {
    printf '  %s\n' "$@" >>project/bundle.yaml
}

@test "every command but exec gives one object when it succeeds" {
    local line
    while read -ra line; do
        exits 0 fixture "${line[@]}" --json
        holds -s 'length == 1 and (.[0] | .schema == 1 and .ok and (has("error") | not))'
    done <<'LINES'
init first
keygen third
list project/bundle.yaml
build project/bundle.yaml
lock project/bundle.yaml
test project/bundle.yaml
rebuild project/bundle.yaml
pack project/bundle.yaml --key ci.key -o new.tar.zst
sign new.tar.zst --key ci.pub --with other.key
verify new.tar.zst --key other.pub
inspect new.tar.zst
diff good.tar.zst good.tar.zst
report new.tar.zst --key ci.pub -o site
cache
LINES
}

@test "every command but exec gives one object when it fails" {
    local command
    for command in build lock test list rebuild inspect; do
        fails_in_json 2 "$command" absent.yaml
    done
    fails_in_json 2 init --target gfx9000
    fails_in_json 2 keygen ci
    fails_in_json 2 pack project/bundle.yaml --key ci.pub -o new.tar.zst
    fails_in_json 2 import ci.pub --root .
    fails_in_json 2 diff good.tar.zst absent
    fails_in_json 2 doctor --target gfx9000
    fails_in_json 2 cache --prune much
    fails_in_json 2 pull localhost/Upper-Case --key ci.pub -o new.tar.zst
    fails_in_json 2 push good.tar.zst localhost/Upper-Case
}

@test "every command that opens a bundle exits 3 for one that is not authentic or not whole" {
    head -c -9 good.tar.zst >cut.tar.zst
    local line
    while read -ra line; do
        fails_in_json 3 "${line[0]}" good.tar.zst "${line[@]:1}" --key other.pub
        fails_in_json 3 "${line[0]}" cut.tar.zst "${line[@]:1}" --key ci.pub
        [[ ! -e made ]]
    done <<'LINES'
verify --into made
rebuild --into made
sign --with ci.key -o made
report -o made
inspect
diff good.tar.zst
push 127.0.0.1:1/never/reached
LINES
}

@test "a failed check wins over one that was not run, and a forgery over both" {
    add_checks 'waits: {run: {program: tool, args: [{path_of: withheld}]}}'
    fixture pack project/bundle.yaml --key ci.key -o new.tar.zst
    exits 4 fixture verify new.tar.zst --key ci.pub --json
    holds '.ok == false and [.checks[].status] == ["passed", "not-run"]'

    add_checks 'fails: {run: {program: tool}, expect: {exit: 7}}'
    fixture pack project/bundle.yaml --key ci.key -o new.tar.zst
    exits 1 fixture verify new.tar.zst --key ci.pub
    # Neither a rebuild nor a report that cannot be done here hides it.
    exits 1 fixture verify new.tar.zst --key ci.pub --rebuild --summary /dev/full
    exits 3 fixture verify new.tar.zst --key other.pub --summary /dev/full
}

@test "JUnit counts each kind of outcome, and a manifest's text stays text in it and in the summary" {
    add_checks "'<b>&|]]>': {run: {program: tool}, expect: {stdout: {contains: \"\\e<i>\"}}}" \
        'needy: {run: {program: tool}, needs: gpu}'
    exits 1 fixture test project/bundle.yaml --device cpu --junit new/junit.xml --summary new/job.md
    counts='concat(count(//testcase), " ", //@tests, " ", //@failures, " ", //@errors)'
    [[ $(xmllint --xpath "$counts" new/junit.xml) == '6 6 1 1' ]]
    [[ $(xmllint --xpath 'string(//testcase[failure]/@name)' new/junit.xml) == '<b>&|]]>' ]]
    grep -F '| \<b\>\&\|\]\]\> | **failed (output)** |' new/job.md
    exits 1 grep -E $'\e|<[bi]>' new/junit.xml new/job.md
}

@test "a long summary keeps to the rows that need attention" {
    sed -i '/^checks:/,$d' project/bundle.yaml
    seq 100 | sed 's|.*|  f&: {path: out/&, file: {source: data/kept.txt}}|' >>project/bundle.yaml
    fixture pack project/bundle.yaml --key ci.key -o new.tar.zst
    exits 0 fixture verify new.tar.zst --key ci.pub --summary job.md
    grep '^| withheld | \*\*unpublished' job.md
    grep -x 'Not listed: 102 fixtures.' job.md
}

@test "a report is never written over a key or the command's own input" {
    cp project/bundle.yaml before.yaml
    local option
    for option in --junit --summary; do
        # As if it were a switch.
        exits 2 fixture test $option project/bundle.yaml
        exits 2 fixture test project/bundle.yaml $option ./project/bundle.yaml
        exits 2 fixture verify good.tar.zst --key ci.pub $option ci.key
        never_says passed
    done
    cmp before.yaml project/bundle.yaml
    cmp ci.key "$BATS_FILE_TMPDIR/sample/ci.key"
}

@test "an output that is a folder or a stream is refused before the work" {
    ln -s /proc/self/fd/1 stdout
    rm -r project/out
    local name
    for name in project new/ - stdout; do
        exits 2 sh -c "fixture pack project/bundle.yaml --key ci.key -o $name >captured"
    done
    [[ -L stdout && ! -e new && ! -e project/out ]]
}
