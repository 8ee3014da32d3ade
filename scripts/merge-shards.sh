#!/usr/bin/env bash
# Draws the report of SHARDS/*/results.json into OUT, with plots over the earlier runs in HISTORY.
# Leaves the run to compare with as OUT/baseline.json: the newest in HISTORY, or else the committed
# one. Then adds this run to HISTORY.
set -euo pipefail
shopt -s nullglob
[ $# -eq 3 ] || { echo "usage: $0 SHARDS HISTORY OUT" >&2; exit 2; }
shards=("$1"/*/results.json)
history=$2
out=$3
scripts=$(dirname "$0")
kept_runs=30
[ ${#shards[@]} -gt 0 ] || { echo "error: no $1/*/results.json" >&2; exit 2; }

# The names start with the time, so they are in order.
earlier=("$history"/*.json)
"$scripts/hs.sh" report ${earlier[@]+"${earlier[@]}"} "${shards[@]}" --out "$out"

baseline=$scripts/../results/results.json
[ ${#earlier[@]} -eq 0 ] || baseline=${earlier[${#earlier[@]} - 1]}
rm -f "$out/baseline.json"
[ ! -f "$baseline" ] || cp "$baseline" "$out/baseline.json"

mkdir -p "$history"
cp "$out/results.json" "$history/$(date -u +%Y%m%dT%H%M%S).json"
for ((i = 0; i <= ${#earlier[@]} - kept_runs; i++)); do
    rm "${earlier[i]}"
done
