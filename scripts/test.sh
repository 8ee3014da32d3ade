#!/usr/bin/env bash
# Sets the machine up and runs every test.
set -euo pipefail
cd "$(dirname "$0")/.."
source scripts/tools.sh
need duckdb

# The release profile shares FLINT and every other dependency with the benchmark. Only our own
# packages differ: they get overflow checks and debug assertions, and compile faster.
flags=(--locked --release --workspace --all-features)
while read -r package; do
    for setting in overflow-checks=true debug-assertions=true opt-level=1; do
        flags+=(--config "profile.release.package.$package.$setting")
    done
done < <(sed -n 's/^name = "\(hs-.*\)"$/\1/p' crates/*/Cargo.toml benches/Cargo.toml)

cargo test "${flags[@]}" "$@"
if [ $# -eq 0 ]; then
    # These need more than Rust, so a bare `cargo test` lists them as ignored.
    wanted=(duckdb::)
    ! grep -qs avx512ifma /proc/cpuinfo || wanted+=(ifma)
    cargo test "${flags[@]}" --tests -- --ignored "${wanted[@]}"
fi
