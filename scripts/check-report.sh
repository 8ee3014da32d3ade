#!/usr/bin/env bash
# Lints the report page's script, uses the page in headless Chromium, and compiles the LaTeX. It
# installs what is missing, by Debian's package names. HS names an `hs` to use in place of building
# one, and CHROMIUM a browser. With --install it only installs, which can overlap a build.
set -euo pipefail
cd "$(dirname "$0")/.."
source scripts/setup.sh

install_missing "${CHROMIUM:-chromium}:chromium" node:nodejs npm:npm pdftotext:poppler-utils
if ! kpsewhich pgfplots.sty booktabs.sty lmodern.sty > /dev/null 2>&1; then
    # Recommended packages would add a gigabyte of manuals.
    install_packages --no-install-recommends texlive-latex-recommended texlive-pictures lmodern
fi
npm ci --prefix crates/report/browser --no-audit --no-fund --prefer-offline
[ "${1:-}" != --install ] || exit 0
[ -n "${HS:-}" ] || scripts/hs.sh --version

cd crates/report
browser/node_modules/.bin/biome ci --error-on-warnings .
node --test --test-concurrency=2 --test-reporter=spec browser/*.test.js
