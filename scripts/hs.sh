#!/usr/bin/env bash
# Builds this checkout's `hs` if need be, and runs it in the current folder.
set -euo pipefail
manifest=$(dirname "$0")/../Cargo.toml
exec cargo run --quiet --release --manifest-path "$manifest" --package hs-cli -- "$@"
