#!/usr/bin/env bash
# From outside the checkout, builds the first program of docs/library.md and installs `hs`: once
# from a git URL (so from the last commit), and once from the packaged crates.
set -euo pipefail
cd "$(dirname "$0")/.."
root=$PWD
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
source scripts/unoptimised.sh
export HS_STATE=$work/state

# Makes the crate `app` in the current folder. The arguments go to `cargo add`.
new_app() {
    cargo new --quiet --vcs none app
    awk '/^```$/ && on { exit } on { print } /^```rust$/ { on = 1 }' "$root/docs/library.md" > app/src/main.rs
    (cd app && cargo add --quiet "$@")
}

check() {
    (cd app && cargo run --quiet) | grep -x 'variance = 125'
    bin/hs keygen --out keys --max-values 16
    bin/hs sign "$root/samples/orchard.csv" --key keys/signing.key --dataset d --column harvest_kg --out signed
    bin/hs eval signed --key keys/evaluation.key --function mean --out proof
    bin/hs verify proof --key keys/verifying.key --dataset d --function mean | grep -F '= 37.65'
    if [ -n "$(find "$CARGO_TARGET_DIR" -maxdepth 3 -name 'flint3-sys-*')" ]; then
        echo "error: FLINT was built" >&2
        exit 1
    fi
}

echo "From git:"
git clone --quiet --bare "$root" "$work/repository.git"
mkdir "$work/git" && cd "$work/git"
new_app hs-core hs-cft22 --git "file://$work/repository.git"
cargo install --quiet --debug "${unoptimised[@]}" --root . --git "file://$work/repository.git" hs-cli
check

echo "From the packaged crates:"
# Verifying the packages in cargo's own way would build FLINT a second time.
(cd "$root" && cargo package --quiet --workspace --no-verify --allow-dirty)
mkdir -p "$work/packaged/.cargo" && cd "$work/packaged"
echo '[patch.crates-io]' > .cargo/config.toml
for crate in "$CARGO_TARGET_DIR"/package/hs-*.crate; do
    tar -xzf "$crate"
    folder=$(basename "$crate" .crate)
    rm -f "$folder/Cargo.lock"
    echo "${folder%-*} = { path = \"$PWD/$folder\" }" >> .cargo/config.toml
done
new_app --path "$PWD"/hs-core-*
(cd app && cargo add --quiet --path ../hs-cft22-*)
cargo install --quiet --debug "${unoptimised[@]}" --root . --path hs-cli-*
check
echo "Both ways give a working program and a working hs."
