#!/usr/bin/env bash
# Sets the machine up, runs the comparison and rewrites results/. With --quick it measures the
# headline alone, in fewer rounds and without FLINT, into target/bench. See docs/benchmark.md.
set -euo pipefail
cd "$(dirname "$0")/.."

if [ "${1:-}" = --quick ]; then
    shift
    WITHOUT_FLINT=1 source scripts/setup.sh
    export HS_BENCH_SUITE=${HS_BENCH_SUITE:-default} HS_BENCH_ONLY=${HS_BENCH_ONLY:-'*/*/variance/20'}
    export HS_BENCH_THREADS=${HS_BENCH_THREADS:-1} HS_BENCH_ROUNDS=${HS_BENCH_ROUNDS:-8}
    exec cargo bench --locked --package hs-benches --no-default-features --bench compare "$@"
fi
source scripts/setup.sh
cargo bench --locked "$@"
