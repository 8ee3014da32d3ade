#!/usr/bin/env bash
# Draws the report of SHARDS/*/results.json into OUT, with plots over the earlier runs in HISTORY,
# and then adds this run to HISTORY. An empty HISTORY starts from the committed results.
#
# COMMIT is the commit under test, by default that of the shards. The report is of that commit,
# whatever is newer in HISTORY. OUT also gets instructions.json if a shard has one, and the files to
# compare with as baseline.json and baseline-instructions.json.
set -euo pipefail
shopt -s nullglob
[[ $# -eq 3 || $# -eq 4 ]] || { echo "usage: $0 SHARDS HISTORY OUT [COMMIT]" >&2; exit 2; }
shards=("$1"/*/results.json)
counts=("$1"/*/instructions.json)
history=$2
out=$3
root=$(dirname "$0")/..
plotted_runs=30
[ ${#shards[@]} -gt 0 ] || { echo "error: no $1/*/results.json" >&2; exit 2; }

# Prints the first text member named $1 of the results file $2.
member() {
    sed -n "/\"$1\": *\"/{s/.*\"$1\": *\"\([^\"]*\)\".*/\1/p;q;}" "$2"
}

# Copies the results file $1 into the folder $2, under a name that sorts by date.
keep() {
    mkdir -p "$2"
    cp "$1" "$2/$(member date "$1" | tr -cd 0-9T)-$(member commit "$1" | tr -cd '[:alnum:]').json"
}

# Prints the files in the folder $1 that are of other commits, oldest first.
others() {
    local file
    for file in "$1"/*.json; do
        [[ $(member commit "$file") == "$commit"* ]] || echo "$file"
    done
}

# Copies to $2 the file in the folder $1 of the nearest ancestor, or else the newest. A later commit
# of main would charge this one with all that was improved since. It must be at the level of the
# file $3, since `hs diff` compares no others.
baseline() {
    local ancestor found=()
    for ancestor in $(git -C "$root" rev-list --first-parent -n 1000 "$commit^" -- 2> /dev/null); do
        found=("$1"/*"-$ancestor.json")
        [ ${#found[@]} -eq 0 ] || break
    done
    [ ${#found[@]} -gt 0 ] || mapfile -t found < <(others "$1")
    rm -f "$2"
    [ ${#found[@]} -gt 0 ] && [ "$(member level "${found[-1]}")" = "$(member level "$3")" ] || return 0
    cp "${found[-1]}" "$2"
}

commit=${4:-$(member commit "${shards[0]}")}
for file in "${shards[@]}" "${counts[@]}"; do
    [[ $(member commit "$file") == "$commit"* ]] ||
        { echo "error: $file is not of commit $commit" >&2; exit 2; }
done

kept=("$history"/*.json)
[ ${#kept[@]} -gt 0 ] || keep "$root/results/results.json" "$history"
mapfile -t earlier < <(others "$history" | tail -n "$plotted_runs")
"$root/scripts/hs.sh" report "${earlier[@]}" "${shards[@]}" --commit "$commit" --out "$out"
baseline "$history" "$out/baseline.json" "$out/results.json"

keep "$out/results.json" "$history"
rm -f "$out/instructions.json" "$out/baseline-instructions.json"
if [ ${#counts[@]} -gt 0 ]; then
    baseline "$history/instructions" "$out/baseline-instructions.json" "${counts[0]}"
    cp "${counts[0]}" "$out/instructions.json"
    keep "${counts[0]}" "$history/instructions"
fi
