#!/usr/bin/env bash
# Sets the machine up and runs every test.
set -euo pipefail
cd "$(dirname "$0")/.."
source scripts/setup.sh

# The release profile shares FLINT and every other dependency with the benchmark. Only our own
# packages differ: they get overflow checks and debug assertions, and compile faster.
flags=(--locked --release --workspace --all-features)
while read -r package; do
    for setting in overflow-checks=true debug-assertions=true opt-level=1; do
        flags+=(--config "profile.release.package.$package.$setting")
    done
done < <(sed -n 's/^name = "\(hs-.*\)"$/\1/p' crates/*/Cargo.toml benches/Cargo.toml)

cargo test "${flags[@]}" "$@"
if [ $# -eq 0 ] && grep -qs avx512ifma /proc/cpuinfo; then
    cargo test "${flags[@]}" --lib -- --ignored ifma
fi
