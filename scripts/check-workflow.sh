#!/usr/bin/env bash
# Does on the smoke suite what the workflow's benchmark jobs do, and checks what they produce.
# Nothing here depends on how fast the machine is.
set -euo pipefail
cd "$(dirname "$0")/.."
scripts=$PWD/scripts
workflow=.github/workflows/ci.yml
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

fail() {
    echo "error: $1" >&2
    exit 1
}

expect() {
    grep -qE -- "$1" "$2" || fail "$2 does not match: $1"
}

if command -v actionlint > /dev/null; then
    actionlint "$workflow"
else
    echo "actionlint is not installed, so $workflow itself is not checked." >&2
fi

read -ra parts <<< "$(sed -n 's/^ *part: \[\(.*\)\]$/\1/p' "$workflow" | tr -d ,)"
HS_CPU=$(sed -n 's/^ *HS_CPU: //p' "$workflow")
export HS_CPU
# No time is judged here, so the jobs may share the machine. One builds, and the others wait for it.
scripts/count-instructions.sh "$work/shards/instructions" &
counting=$!
trap 'wait; rm -rf "$work"' EXIT
printf '%s\n' "${parts[@]}" | HS_BENCH_SUITE=smoke xargs -P "$(nproc)" -I PART \
    scripts/bench-shard.sh PART "$work/shards/PART" --beside-headline
wait "$counting"

# The first run finds no branch, and starts the history from the committed results.
git init --quiet --bare "$work/remote.git"
for runner in first second overlapping; do
    git init --quiet "$work/$runner"
    git -C "$work/$runner" remote add origin "$work/remote.git"
    git -C "$work/$runner" -c user.name=check -c user.email= commit --quiet --allow-empty --message=empty
done
branch() { (cd "$work/$2" && "$scripts/history.sh" "$1" "$work/$2-history"); }
branch fetch first
scripts/merge-shards.sh "$work/shards" "$work/first-history" "$work/report"
scripts/job-summary.sh "$work/report" > "$work/summary.md" 2> /dev/null
expect '^## Against the last run' "$work/summary.md"
expect '<svg' "$work/report/plots/headline.svg"
for part in "${parts[@]}"; do
    [ "$part" = headline ] || expect "\"scheme\":\"$part\".*\"instructions\":" "$work/report/instructions.json"
    # bfkw09 proves no variance, so it has no row in the headline.
    [[ $part == headline || $part == bfkw09 ]] || expect "^\| $part/" "$work/summary.md"
    [ "$part" = headline ] || expect "^$part,.*,eval," "$work/report/results.csv"
done
branch save first

# Two later runs overlap, and neither loses the other's file.
for runner in second overlapping; do
    branch fetch "$runner"
    touch "$work/$runner-history/$runner"
done
branch save second
branch save overlapping 2> /dev/null
git -C "$work/remote.git" ls-tree -r --name-only bench-history > "$work/kept"
for file in '^second$' '^overlapping$' '^[0-9T]+-.*json$' '^instructions/.*json$'; do
    expect "$file" "$work/kept"
done

# Prints the results file $1 as if of main, later than this run, with the member $2 scaled by $3.
on_main() {
    sed -E 's/"commit":"[^"]*"/"commit":"main"/; s/"date":"[0-9]{4}/"date":"2999/' "$1" |
        awk -v member="\"$2\":" -v factor="$3" '
            match($0, member "[0-9.]+") {
                start = RSTART + length(member)
                scaled = sprintf("%.0f", factor * substr($0, start, RLENGTH - length(member)))
                $0 = substr($0, 1, start - 1) scaled substr($0, RSTART + RLENGTH)
            }
            { print }'
}

# Runs the report job after a run on main whose P and counts were $1 and $2 times these.
after_main() {
    rm -rf "$work/history" && mkdir -p "$work/history/instructions"
    on_main "$work/report/results.json" pairing_ns "$1" > "$work/history/2999-main.json"
    on_main "$work/report/instructions.json" instructions "$2" > "$work/history/instructions/2999-main.json"
    scripts/merge-shards.sh "$work/shards" "$work/history" "$work/next" || exit
    scripts/job-summary.sh "$work/next" > "$work/next.md" 2> "$work/next.log"
}

after_main 1 1 || fail "a run with no change fails: $(cat "$work/next.log")"
[ "$(grep -c '^No regression' "$work/next.md")" -eq 2 ] || fail "a run with no change regresses"
expect '>main<' "$work/next/plots/history-variance.svg"
expect '>main<' "$work/next/plots/history-ms-variance.svg"

# A run at another level is no baseline.
sed -i 's/"level":"[a-z0-9]*"/"level":"avx512"/' "$work/history/2999-main.json"
scripts/merge-shards.sh "$work/shards" "$work/history" "$work/next"
[ ! -e "$work/next/baseline.json" ] || fail "a run at another level is the baseline"

after_main 1 0.97 && fail "3% more instructions pass"
expect '\| eval, instructions \|.*\+3\.1%' "$work/next.md"

# In P, everything takes three times as long as on main. One shard has failed, too.
rm -r "$work/shards/${parts[-1]}"
after_main 3 1 || fail "slower times fail the job: $(cat "$work/next.log")"
expect '^[0-9]+ regressions' "$work/next.md"
expect '^::warning::' "$work/next.log"
echo "The workflow's scripts work."
