#!/usr/bin/env bash
# Sets the machine up and runs every test. The release profile shares FLINT with the benchmark.
set -euo pipefail
cd "$(dirname "$0")/.."
source scripts/setup.sh
cargo test --locked --release --workspace --all-features "$@"
