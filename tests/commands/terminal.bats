#!/usr/bin/env bats
# What a person sees in a terminal, and what a log gets in its place.
# shellcheck disable=SC2154 # bats sets output and stderr

load common
load bundle

export TERM=xterm

# at_terminal LINE: runs it on a pseudo-terminal.
at_terminal() {
    SHELL=/bin/bash script -qec "$1" /dev/null </dev/null
}

@test "a terminal gets colour, and a last line that says what was proved and where" {
    exits 0 at_terminal 'fixture verify good.tar.zst --key ci.pub'
    says $'\e[32mpassed\e[0m'
    says $'\e[33munpublished\e[0m'
    [[ ${lines[-1]} == $'\e[32mOK\e[0m: sample is signed and whole; '*'1 check passed on the CPU device'* ]]
    exits 3 at_terminal 'fixture verify good.tar.zst --key other.pub'
    says $'\e[1;31mfixture: '
}

@test "NO_COLOR, a dumb terminal, --json and a log get no colour" {
    local line='fixture verify good.tar.zst --key ci.pub'
    for line in "NO_COLOR=1 $line" "TERM=dumb $line" "$line --json" "$line | cat"; do
        exits 0 at_terminal "$line"
        says passed
        never_says $'\e'
    done
}

@test "long work shows its bytes and rate in a terminal, and nothing of that in a log" {
    add_noise 3000000
    fixture pack project/bundle.yaml --key ci.key -o big.tar.zst
    split -n 8 big.tar.zst piece.
    # shellcheck disable=SC2016 # for the inner shell
    line='for piece in piece.*; do cat $piece; sleep 0.2; done | fixture verify - --key ci.pub'
    exits 0 at_terminal "$line"
    [[ $output =~ $'\r'[^$'\n']*verifying\ \ [0-9.]+\ [kM]B\ of\ 6.0\ MB\ \ [0-9.]+\ [kMG]?B/s ]]
    says $'\r\e[Kbundle  sample'
    exits 0 bash -c "$line"
    [[ -z $stderr ]]
}

@test "columns stay aligned under names that are wide or have accents" {
    sed -i 's/^  kept:/  行列:/; s/^  withheld:/  cafe\xcc\x81:/' project/bundle.yaml
    exits 0 fixture build project/bundle.yaml
    # Each of the three names takes four columns.
    for name in 行列 tool $'cafe\xcc\x81'; do
        grep -E "^$name {5}(built|cached)" <<<"$output"
    done
}

@test "a manifest's text cannot steer the terminal through any command" {
    cat >project/odd.yaml <<'YAML'
schema: 1
name: "name\x9b2J\u202e"
about: "\e]0;title\a"
target: gfx90a
fixtures:
  "tool\x9b2J": {path: "out/\x9b2J", about: "\e[2J", file: {source: data/loud.sh}}
checks:
  "check\x9b2J": {run: {program: "tool\x9b2J", args: ["\e[2J"]}, expect: {stdout: {contains: "\e[3J"}}}
YAML
    # shellcheck disable=SC2016 # for the script
    printf '#!/bin/sh\necho "$1"; echo "$1" >&2\n' >project/data/loud.sh
    chmod +x project/data/loud.sh
    run bash -c 'for form in -v --json; do
        fixture list project/odd.yaml $form
        fixture test project/odd.yaml $form
        fixture pack project/odd.yaml --key ci.key -o odd.tar.zst $form
        fixture verify odd.tar.zst --key ci.pub $form
        fixture verify odd.tar.zst --key ci.pub --name other $form
        fixture rebuild odd.tar.zst --key ci.pub --into tree --all $form
        fixture inspect odd.tar.zst $form
        fixture diff odd.tar.zst good.tar.zst $form
        fixture report odd.tar.zst --key ci.pub -o site $form
    done'
    says 'stdout| \x1b[2J'
    says 'name\xc2\x9b2J\xe2\x80\xae'
    for code in $'\e' $'\a' $'\xc2\x9b' $'\xe2\x80\xae'; do
        never_says "$code"
    done
}
