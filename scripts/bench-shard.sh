#!/usr/bin/env bash
# Measures one scheme's part of a suite (HS_BENCH_SUITE, or the default one) into the folder OUT.
set -euo pipefail
[ $# -eq 2 ] || { echo "usage: $0 SCHEME OUT" >&2; exit 2; }
scheme=$1
out=$(mkdir -p "$2" && cd "$2" && pwd)
cd "$(dirname "$0")/.."

# Only BF11 needs FLINT.
flags=(--package hs-benches --bench compare)
[ "$scheme" = bf11 ] || flags+=(--no-default-features)

HS_BENCH_SUITE=${HS_BENCH_SUITE:-default} HS_BENCH_ONLY="$scheme/*/*/*" HS_BENCH_OUT=$out \
    cargo bench "${flags[@]}"
