#!/usr/bin/env bash
# Builds this checkout's `hs` if need be, and runs it in the current folder. HS names a built one.
set -euo pipefail
[ -z "${HS:-}" ] || exec "$HS" "$@"
manifest=$(dirname "$0")/../Cargo.toml
exec cargo run --quiet --release --manifest-path "$manifest" --package hs-cli -- "$@"
