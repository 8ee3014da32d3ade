#!/usr/bin/env bash
# Measures one part of a suite (HS_BENCH_SUITE, or the default one) into the folder OUT. The part is
# a scheme, or `headline` for the headline case of every scheme. With --beside-headline a scheme
# leaves that case to the other part.
set -euo pipefail
case $#:${3:-} in
    2: | 3:--beside-headline) ;;
    *) echo "usage: $0 SCHEME|headline OUT [--beside-headline]" >&2; exit 2 ;;
esac
part=$1
out=$(mkdir -p "$2" && cd "$2" && pwd)
cd "$(dirname "$0")/.."

suite=${HS_BENCH_SUITE:-default}
headline='*/*/variance/20'
[ "$suite" != smoke ] || headline='*/*/variance/5'
only="$part/*/*/*${3:+,!$headline}"
[ "$part" != headline ] || only=$headline

# Only BF11 needs FLINT, and where that is built already one binary serves every part.
flags=(--bench compare)
if [[ $part != bf11 && $part != headline ]] &&
    ! compgen -G "${CARGO_TARGET_DIR:-target}/release/build/flint3-sys-*/out/lib" > /dev/null; then
    flags+=(--package hs-benches --no-default-features)
fi
HS_BENCH_SUITE=$suite HS_BENCH_ONLY=$only HS_BENCH_OUT=$out cargo bench --locked "${flags[@]}"
