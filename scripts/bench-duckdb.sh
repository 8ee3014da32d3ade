#!/usr/bin/env bash
# Times DuckDB on the TPC-H workloads, into results/duckdb.json, and redraws results/. See
# docs/benchmark.md.
set -euo pipefail
cd "$(dirname "$0")/.."
source scripts/tools.sh
need duckdb
cargo run --locked --release --package hs-benches --example duckdb
