#!/usr/bin/env bash
# Builds the verifier's page and npm package, lints them, checks their types, and uses them in Node
# and in headless Chromium. HS names an `hs` to use in place of building one, and CHROMIUM a browser.
set -euo pipefail
cd "$(dirname "$0")/.."
WITHOUT_FLINT=1 source scripts/setup.sh

install_missing "${CHROMIUM:-chromium}:chromium"
scripts/build-web.sh

cd web
node_modules/.bin/biome ci --error-on-warnings .
node_modules/.bin/tsc --noEmit
node --test --test-concurrency=2 --test-reporter=spec tests/*.test.js
