#!/usr/bin/env bash
# Prints, as Markdown, the headline table of the report in REPORT and its diffs from the baselines
# that merge-shards.sh left there. It exits with 1 if an instruction count rose. A regression in
# anything else is a warning, since hosted runners differ from one run to the next.
set -euo pipefail
[ $# -eq 1 ] || { echo "usage: $0 REPORT" >&2; exit 2; }
report=$1

# Prints the diff of two files of the report under the heading $1, and returns 1 on a regression.
compare() {
    printf '\n## %s\n\n' "$1"
    if [ ! -f "$report/$3" ]; then
        echo "This run has none."
    elif [ ! -f "$report/$2" ]; then
        echo "There is no earlier run to compare with."
    else
        local status=0
        "$(dirname "$0")/hs.sh" diff "$report/$2" "$report/$3" || status=$?
        [ "$status" -le 1 ] || exit "$status"
        return "$status"
    fi
}

printf '## Benchmark\n\n'
cat "$report/summary.md"
compare "Against the last run" baseline.json results.json ||
    echo "::warning::The benchmark regressed; see the job summary." >&2
compare "Instruction counts" baseline-instructions.json instructions.json ||
    { echo "::error::An instruction count rose; the job summary names it." >&2; exit 1; }
