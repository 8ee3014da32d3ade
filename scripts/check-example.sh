#!/usr/bin/env bash
# Follows docs/add-your-scheme.md with the example crate: the conformance suite, a benchmark, and
# a report beside the built-in schemes.
set -euo pipefail
cd "$(dirname "$0")/.."
example=examples/linear-bls
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

# The workspace's versions and build folder, so that little is compiled twice.
cp Cargo.lock "$example/Cargo.lock"
flags=(--manifest-path "$example/Cargo.toml" --target-dir "${CARGO_TARGET_DIR:-target}")

cargo fmt --check --manifest-path "$example/Cargo.toml"
cargo test --release "${flags[@]}"
HS_BENCH_SUITE=default HS_BENCH_ONLY='linear-bls/*/*/20,*/*/trend/4' HS_BENCH_ROUNDS=2 HS_BENCH_THREADS=1 \
    HS_BENCH_OUT=$work/run cargo bench "${flags[@]}"
scripts/hs.sh report results/results.json "$work/run/results.json" --out "$work/report"

for preset in linear-bls/default cft22/default; do
    for workload in weighted-sum trend; do
        grep -q "$preset" "$work/report/plots/time-$workload-t1.svg" ||
            { echo "error: the plot of $workload lacks $preset" >&2; exit 1; }
    done
done
echo "The example passes the conformance suite and appears in the report."
