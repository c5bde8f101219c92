# Paired measurements. The caller defines three functions, `reset`, `ours` and `peer`, and the last
# two run their commands through `timed`.

runs=${RUNS:-7}
missed=0

# timed COMMAND...: appends its seconds to $side.seconds and its peak memory to $side.kib.
timed() {
    local began=$EPOCHREALTIME
    if ! /usr/bin/time -f %M -a -o "$side.kib" "$@" >/dev/null 2>"$side.log"; then
        echo "failed: $*" >&2
        cat "$side.log" >&2
        exit 2
    fi
    awk "BEGIN { print $EPOCHREALTIME - $began }" >>"$side.seconds"
}

median() {
    sort -g | awk '{ values[NR] = $1 } END { print values[int((NR + 1) / 2)] }'
}

peak_mb() {
    sort -n "$1.kib" | awk 'END { printf "%.0f", $1 * 1024 / 1e6 }'
}

# Runs the pairs after one that warms the caches. Nothing is left to write back during a run.
run_pairs() {
    local round
    for ((round = 0; round <= runs; round++)); do
        ((round > 1)) || rm -f {ours,peer}.{seconds,kib}
        reset
        for side in ours peer; do
            sync
            "$side"
        done
    done
}

# judge CONDITION: sets $verdict from an awk condition.
judge() {
    verdict=met
    awk "BEGIN { exit !($1) }" || { verdict=MISSED && missed=$((missed + 1)); }
}

# The median of the pairs' own ratios.
ratio() {
    paste ours.seconds peer.seconds | awk '{ print $1 / $2 }' | median
}

# compare WORK PEER MOST-RATIO [MOST-MB]: measures, and prints a row of the table.
compare() {
    run_pairs
    local memory
    memory=$(peak_mb ours)
    judge "$(ratio) <= $3 && $memory <= ${4:-$memory}"
    printf '| %s | %.3f s, %d MB | %s | %.3f s, %d MB | %.3g | %s | %s |\n' "$1" \
        "$(median <ours.seconds)" "$memory" "$2" "$(median <peer.seconds)" "$(peak_mb peer)" \
        "$(ratio)" "$3${4:+, $4 MB}" "$verdict"
}
