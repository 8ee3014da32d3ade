#!/usr/bin/env bash
# Usage: scripts/bench-browser.sh [BUNDLES]
# Times the verifier's page on the TPC-H proofs in headless Chromium, into results/browser.json.
# BUNDLES is a folder that scripts/tpch-bundles.sh has filled. See docs/browser.md.
set -euo pipefail
bundles=${1:+$(cd "$1" && pwd)}
cd "$(dirname "$0")/.."
WITHOUT_FLINT=1 source scripts/setup.sh

install_missing "${CHROMIUM:-chromium}:chromium"
scripts/build-web.sh
if [ -z "$bundles" ]; then
    bundles=$(mktemp -d)
    trap 'rm -rf "$bundles"' EXIT
    scripts/tpch-bundles.sh "$bundles"
fi
node web/bench.js "$bundles" results/browser.json
