#!/usr/bin/env bash
# Fails if a library's public API has a breaking change since COMMIT, whatever the version numbers.
# Further arguments go to cargo-semver-checks, such as `--exclude hs-bf11`, which spares building FLINT.
set -euo pipefail
[ $# -ge 1 ] || { echo "usage: $0 COMMIT [ARGUMENT...]" >&2; exit 2; }
cd "$(dirname "$0")/.."
commit=$(git rev-parse --verify "$1^{commit}")
shift
source scripts/tools.sh
need cargo-semver-checks
cargo semver-checks --workspace --default-features --release-type patch --baseline-rev "$commit" "$@"
