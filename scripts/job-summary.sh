#!/usr/bin/env bash
# Prints, as Markdown, the headline table of the report in REPORT and its diff from the baseline
# that merge-shards.sh left there. A regression is a warning and no failure, since hosted runners
# differ from one run to the next.
set -euo pipefail
[ $# -eq 1 ] || { echo "usage: $0 REPORT" >&2; exit 2; }
report=$1

printf '## Benchmark\n\n'
cat "$report/summary.md"
printf '\n## Against the last run\n\n'
if [ ! -f "$report/baseline.json" ]; then
    echo "There is no earlier run to compare with."
    exit 0
fi

status=0
"$(dirname "$0")/hs.sh" diff "$report/baseline.json" "$report/results.json" || status=$?
case $status in
    0) ;;
    1) echo "::warning::The benchmark regressed; see the job summary." >&2 ;;
    *) exit "$status" ;;
esac
