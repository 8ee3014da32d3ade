#!/usr/bin/env bash
# Counts the instructions of each operation of each scheme on one small case, into
# OUT/instructions.json. OUT is target/bench by default. Compare two such files with `hs diff`.
set -euo pipefail
[ $# -le 1 ] || { echo "usage: $0 [OUT]" >&2; exit 2; }
[ $# -eq 0 ] || HS_BENCH_OUT=$(mkdir -p "$1" && cd "$1" && pwd)
cd "$(dirname "$0")/.."
source scripts/setup.sh
install_missing valgrind:valgrind

HS_BENCH_COUNT=1 HS_BENCH_OUT=${HS_BENCH_OUT:-} cargo bench --locked --bench compare
