#!/usr/bin/env bash
# Sets the machine up, runs the comparison and rewrites results/. See docs/benchmark.md.
set -euo pipefail
cd "$(dirname "$0")/.."
source scripts/setup.sh
cargo bench --locked "$@"
