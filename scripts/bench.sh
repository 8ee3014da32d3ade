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

# Most machines have no AVX-512. So after a complete run at that level, the headline is measured
# under AVX2 too.
[ $# -eq 0 ] && [ -z "${HS_CPU:-}$(compgen -v HS_BENCH_ || true)" ] || exit 0
head -n 1 results/results.json | grep -q '"level":"avx512"' || exit 0
capped=${CARGO_TARGET_DIR:-target}/bench-avx2
HS_CPU=avx2 HS_BENCH_THREADS=1 scripts/bench-shard.sh headline "$capped"
mkdir -p results/levels
cp "$capped/results.json" results/levels/avx2.json
cargo run --locked --release --package hs-benches --example redraw
