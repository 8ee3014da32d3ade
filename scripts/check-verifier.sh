#!/usr/bin/env bash
# Builds hs-table as a verifier alone, checks a proof with it, and fails if it links anything that
# signs, proves or reads tables, or another scheme.
set -euo pipefail
cd "$(dirname "$0")/.."
flags=(--locked --package hs-table --no-default-features)

linked=$(cargo tree "${flags[@]}" --edges normal --prefix none --format '{p} {f}' | sort -u)
ours=$(grep -o '^hs-[a-z0-9-]*' <<< "$linked" | sort -u | xargs)
allowed='hs-core hs-curve hs-lhs hs-query hs-sql hs-sumcheck hs-table hs-text'
if [ "$ours" != "$allowed" ] || grep -E '^hs-.*(prover|system-rng)|^getrandom ' <<< "$linked"; then
    echo "error: the verifier should link $allowed, with no prover and no randomness; it has $ours" >&2
    exit 1
fi

source scripts/unoptimised.sh
cargo clippy "${flags[@]}" "${unoptimised[@]}" -- -D warnings
cargo test "${flags[@]}" "${unoptimised[@]}" --test verifier
