#!/usr/bin/env bash
# Builds the page web/dist/verify.html and the npm package web/dist/package, and installs what that
# needs. HS names an `hs` to make the page's sample with, in place of building one. With --wasm it
# stops before the sample, and so can overlap the build of `hs`.
set -euo pipefail
cd "$(dirname "$0")/.."
WITHOUT_FLINT=1 source scripts/tools.sh
target=wasm32-unknown-unknown
generated=web/generated

has_target() {
    [ -d "$("$1" --print target-libdir --target "$target")" ]
}

# Sets `cargo` to a command that builds for the target.
find_toolchain() {
    local conda=$tools/rust-wasm
    cargo=(cargo)
    has_target rustc && return
    if [ ! -x "$conda/bin/cargo" ]; then
        rustup target add "$target" && return
        if ! command -v micromamba > /dev/null; then
            echo "error: install Rust's standard library for $target, or micromamba" >&2
            exit 1
        fi
        micromamba create --quiet --yes --prefix "$conda" --channel conda-forge \
            rust=1.96.0 "rust-std-$target=1.96.0"
    fi
    cargo=(env "RUSTC=$conda/bin/rustc" "$conda/bin/cargo")
}

# Sets `bindgen` to the tool, whose version must be that of the crate.
find_bindgen() {
    local version
    version=$(sed -n 's/^wasm-bindgen = "=\(.*\)"$/\1/p' web/Cargo.toml)
    bindgen=$tools/wasm-bindgen-$version/bin/wasm-bindgen
    # Optimising it takes longer than it would ever save.
    [ -x "$bindgen" ] || CARGO_PROFILE_DEV_DEBUG=0 cargo install --locked --debug --no-default-features \
        --root "$tools/wasm-bindgen-$version" --version "$version" --bin wasm-bindgen wasm-bindgen-cli
}

build_wasm() {
    # Flags that are meant for another build must not slow the curve's C code. SQL at its limit of
    # nesting needs more than the default stack of 1 MiB.
    env -u CFLAGS CC_wasm32_unknown_unknown=clang AR_wasm32_unknown_unknown=llvm-ar \
        "${cargo[@]}" rustc --locked --package hs-web --profile wasm --target "$target" \
        --crate-type cdylib -- -C link-arg=-zstack-size=$((8 << 20))
    rm -rf "$generated"
    "$bindgen" "${CARGO_TARGET_DIR:-target}/$target/wasm/hs_web.wasm" --out-dir "$generated" \
        --target web --omit-default-module-path --experimental-reset-state-function \
        --remove-name-section --remove-producers-section
    # The scripts hold it in base64, which would compress far worse.
    gzip -9 < "$generated/hs_web_bg.wasm" > "$generated/verifier.wasm.gz"
}

# Its signing key is thrown away, so nothing else can ever pass under the sample's fingerprint.
make_sample() {
    work=$(mktemp -d)
    trap 'rm -rf "$work"' EXIT
    export HS_STATE=$work/state
    scripts/hs.sh keygen --out "$work/keys" --max-values 16
    scripts/hs.sh sign samples/payroll.csv --key "$work/keys/signing.key" --dataset payroll \
        --category department --column pay --out "$work/payroll.signed"
    scripts/hs.sh eval "$work/payroll.signed" --key "$work/keys/evaluation.key" --bundle \
        --out "$generated/sample.hs" --query 'SELECT department, count(*) AS staff,
            round(avg(pay)) AS average_pay FROM payroll GROUP BY department HAVING count(*) >= 3'
    scripts/hs.sh inspect "$work/keys/verifying.key" --json |
        node --print 'JSON.parse(fs.readFileSync(0)).key_fingerprint' > "$generated/sample-signer.txt"
}

install_missing clang:clang llvm-ar:llvm node:nodejs npm:npm
npm ci --prefix web --ignore-scripts --no-audit --no-fund --prefer-offline
find_toolchain
find_bindgen
build_wasm
[ "${1:-}" != --wasm ] || exit 0
make_sample > /dev/null

cd web
rm -rf dist
node_modules/.bin/tsc --project tsconfig.package.json
node build.js
echo "Built web/dist/verify.html, $(gzip < dist/verify.html | wc -c) bytes gzipped, and web/dist/package."
