#!/usr/bin/env bats
# The command line itself: help, mistakes, the manual page and completion.
# shellcheck disable=SC2154 # bats sets output and stderr

load common

all_commands() {
    fixture --help | sed -n '/^Commands:/,/^$/s/^  \([a-z]*\) .*/\1/p'
}

complete_in_bash() {
    # shellcheck disable=SC1091 # the build makes it
    source "$REPO/build/share/bash-completion/completions/fixture"
    COMP_WORDS=(fixture "$@") COMP_CWORD=$#
    _fixture fixture "${COMP_WORDS[-1]}" "${COMP_WORDS[-2]}"
    echo "${COMPREPLY[*]}"
}

@test "every command of the design has help with an example" {
    for command in keygen build lock test pack sign verify rebuild import list inspect diff exec \
        doctor cache push pull report init capture; do
        exits 0 fixture "$command" --help
        says "Usage: fixture $command "
        [[ ${output#*$'\nExample:\n'} == *"fixture $command"* ]]
    done
}

@test "--version names the program and its version" {
    exits 0 fixture --version
    [[ $output =~ ^fixture\ [0-9]+\.[0-9]+\.[0-9]+$ ]]
}

@test "a mistyped command or option gets a suggestion" {
    exits 2 fixture verfy
    says 'did you mean "verify"?'
    exits 2 fixture verify b.tar.zst --key k.pub --rebiuld
    says 'did you mean "--rebuild"?'
    exits 2 fixture unpack b.tar.zst
    says 'did you mean "verify --into"?'
    exits 2 fixture verify b.tar.zst $'\xe2\x80\x93key' k.pub
    says 'starts with a long dash'
}

@test "an option before the command is sent to its place" {
    exits 2 fixture --json list m.yaml
    holds '.error.message | startswith("a command comes first")'
}

@test "missing, surplus and malformed arguments exit 2 and say which" {
    exits 2 fixture
    says 'a command is missing'
    [[ -z $output && $stderr == *Commands:* ]]
    exits 2 fixture build
    says 'MANIFEST is missing'
    exits 2 fixture keygen a b
    says '"b" is one argument too many'
    exits 2 fixture verify b.tar.zst --key
    says '--key needs'
    exits 2 fixture verify b.tar.zst --key --json
    holds '.error.message | contains("--key needs")'
    exits 2 fixture test m.yaml --device tpu
    says 'one of auto, gpu, cpu, none'
    exits 2 fixture build m.yaml --target gfx90a --target gfx942
    says 'given twice'
}

@test "--json gives one object also for wrong usage" {
    exits 2 fixture build --nonsense --json
    holds '.schema == 1 and .ok == false and (.error.message | contains("--nonsense"))'
    exits 2 fixture $'caf\xe9' --json
    holds '.ok == false'
}

@test "an argument cannot send escape codes to the terminal" {
    exits 2 fixture $'\e[2J'
    never_says $'\e'
    says '\x1b[2J'
}

@test "a result that cannot be written is not a success" {
    exits 4 sh -c 'fixture --help >/dev/full'
    says 'cannot write to standard output'
}

@test "a reader that has left gets no complaint" {
    mkfifo pipe
    # The pipe is open for reading only while it is being opened for writing.
    exits 4 sh -c 'exec 4<>pipe >pipe 4<&-; fixture --help'
    [[ -z $stderr ]]
}

@test "the manual page has every command with every option, and no warning" {
    MANWIDTH=200 exits 0 man --warnings -l "$REPO/build/share/man/man1/fixture.1"
    [[ -z $stderr ]]
    for command in $(all_commands); do
        says "fixture $command"
        for option in $(fixture "$command" --help | grep -oE '^  (-., )?--[a-z-]+' | grep -oE -- '--.*'); do
            says "$option"
        done
    done
}

@test "bash completes commands, options and choices" {
    [[ $(complete_in_bash ver) == verify ]]
    [[ $(complete_in_bash verify --reb) == --rebuild ]]
    [[ $(complete_in_bash verify --device c) == cpu ]]
    [[ -z $(complete_in_bash verify some-file) ]]
}

@test "zsh completes commands, options and choices" {
    cat >complete.zsh <<'ZSH'
zmodload zsh/zpty
zpty shell zsh -f
zpty -w shell "fpath=($1 \$fpath); autoload compinit; compinit -u -D; fixture() { echo \"<\$*>\" }"
zpty -w shell $'fixture ver\t--reb\t--dev\tc\t'
zpty -r shell seen '*<verify*>*'
zpty -d shell
print -r -- $seen
ZSH
    exits 0 timeout 50 zsh -f complete.zsh "$REPO/build/share/zsh/site-functions"
    says '<verify --rebuild --device=cpu>'
}
