#!/usr/bin/env bash
# Does on the smoke suite what the workflow's benchmark jobs do, and checks what they produce.
# Nothing here depends on how fast the machine is.
set -euo pipefail
cd "$(dirname "$0")/.."
workflow=.github/workflows/ci.yml
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

expect() {
    grep -qE -- "$1" "$2" || { echo "error: $2 does not match: $1" >&2; exit 1; }
}

if command -v actionlint > /dev/null; then
    actionlint "$workflow"
else
    echo "actionlint is not installed, so $workflow itself is not checked." >&2
fi

read -ra schemes <<< "$(sed -n 's/^ *scheme: \[\(.*\)\]$/\1/p' "$workflow" | tr -d ,)"
for scheme in "${schemes[@]}"; do
    HS_BENCH_SUITE=smoke scripts/bench-shard.sh "$scheme" "$work/shards/shard-$scheme"
done

# The first run has no history.
scripts/merge-shards.sh "$work/shards" "$work/history" "$work/first"
scripts/job-summary.sh "$work/first" > "$work/first.md"
expect '^## Against the last run' "$work/first.md"
expect '<svg' "$work/first/plots/headline.svg"
for scheme in "${schemes[@]}"; do
    expect "^\| $scheme/" "$work/first.md"
done

# Runs the report job again after an earlier commit, made from this run with P scaled by $1.
after_earlier_commit() {
    rm -rf "$work/history" && mkdir "$work/history"
    sed -E 's/"commit":"[^"]*"/"commit":"earlier"/; s/"date":"[0-9]{4}/"date":"2000/' \
        "$work/first/results.json" |
        awk -v factor="$1" '
            match($0, /"pairing_ns":[0-9.]+/) {
                scaled = sprintf("%.0f", factor * substr($0, RSTART + 13, RLENGTH - 13))
                $0 = substr($0, 1, RSTART + 12) scaled substr($0, RSTART + RLENGTH)
            }
            { print }' > "$work/history/20000101T000000.json"
    scripts/merge-shards.sh "$work/shards" "$work/history" "$work/next"
    scripts/job-summary.sh "$work/next" > "$work/next.md" 2> "$work/next.log" ||
        { cat "$work/next.log" >&2; exit 1; }
}

after_earlier_commit 1
expect '^No regression' "$work/next.md"
expect '>earlier<' "$work/next/plots/history-variance.svg"

# In P, everything now takes 50% longer than it did.
after_earlier_commit 1.5
expect '^[0-9]+ regressions' "$work/next.md"
expect '^::warning::' "$work/next.log"
echo "The workflow's scripts work."
