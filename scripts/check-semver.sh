#!/usr/bin/env bash
# Fails if a library's public API has a breaking change since COMMIT, whatever the version numbers.
# Further arguments go to `cargo doc`, such as `--exclude hs-bf11`, which spares building FLINT.
set -euo pipefail
[ $# -ge 1 ] || { echo "usage: $0 COMMIT [ARGUMENT...]" >&2; exit 2; }
cd "$(dirname "$0")/.."
commit=$(git rev-parse --verify "$1^{commit}")
shift
source scripts/tools.sh
need cargo-semver-checks
target=$(realpath -m "${CARGO_TARGET_DIR:-target}")
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

# The tool would build each crate apart, FLINT included. So rustdoc describes both versions in the
# usual build folder. Only rustdoc may see RUSTC_BOOTSTRAP, or FLINT would be built again.
cat > "$work/rustdoc" << 'END'
#!/bin/sh
RUSTC_BOOTSTRAP=1 exec rustdoc "$@" -Z unstable-options --output-format json \
    --document-private-items --document-hidden-items --cap-lints allow
END
chmod +x "$work/rustdoc"

# Describes the workspace in the folder $1 into the folder $2.
describe() {
    rm -f "$target"/doc/*.json
    RUSTDOC=$work/rustdoc cargo doc --quiet --release --no-deps --lib --workspace --exclude hs-benches \
        --manifest-path "$1/Cargo.toml" --target-dir "$target" "${@:3}"
    mkdir "$2" && mv "$target"/doc/hs_*.json "$2"
}

mkdir "$work/release"
git archive "$commit" | tar -x -C "$work/release"
# Today's dependencies, and a version of its own so that its builds stand apart from today's.
cp Cargo.lock "$work/release"
sed -i.old -E '/^(version|hs-)/s/"[0-9]+\.[0-9]+\.[0-9]+"/"0.0.0"/' "$work/release/Cargo.toml"
describe "$work/release" "$work/old" --features hs-harness/measure "$@"
describe . "$work/new" --features hs-harness/measure "$@"

for old in "$work"/old/*.json; do
    basename "$old" .json
    cargo semver-checks --release-type patch \
        --baseline-rustdoc "$old" --current-rustdoc "$work/new/$(basename "$old")"
done
