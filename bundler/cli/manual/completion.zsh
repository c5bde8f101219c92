#compdef fixture

if ((CURRENT == 2)); then
    local -a summaries=(
        # @SUMMARIES@
    )
    _describe command summaries
    return
fi

shift words
((CURRENT--))
case $words[1] in
    # @ZSH@
esac
