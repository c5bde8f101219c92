# bash completion for fixture(1). Where it offers nothing, bash offers file names.

_fixture() {
    local current=$2 options='' choices='' commands=(
        # @NAMES@
    )
    case ${COMP_WORDS[1]} in
    # @BASH@
    help) choices=${commands[*]} ;;
    esac

    if ((COMP_CWORD == 1)); then
        choices="${commands[*]} help --help --version"
    elif [[ -z $choices && $current == -* ]]; then
        choices=$options
    fi
    mapfile -t COMPREPLY < <(compgen -W "$choices" -- "$current")
}

complete -o default -F _fixture fixture
