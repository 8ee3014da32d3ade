#!/usr/bin/env bash
# Times homomorphic encryption, and draws its page. See docs/secrecy.md.
set -euo pipefail
cd "$(dirname "$0")/.."
target=${CARGO_TARGET_DIR:-target}

measure() {
    source scripts/secrecy-venv.sh
    "$python" -m secrecy "$@"
}

# Draws the report into the folder $1, with a page for the secrecy.json that is there.
draw() {
    [ -f "$1/secrecy.json" ] || { echo "error: $1/secrecy.json is missing; run $0" >&2; exit 1; }
    scripts/hs.sh report results/results.json --out "$1" > /dev/null
}

case $#:${1:-} in
    0: | 1:full) measure results/secrecy.json; draw results ;;
    1:smoke) measure --smoke "$target/secrecy-smoke/secrecy.json"; draw "$target/secrecy-smoke" ;;
    1:redraw) draw results ;;
    1:check)
        mkdir -p "$target/secrecy-check"
        cp results/secrecy.json "$target/secrecy-check"
        draw "$target/secrecy-check"
        cmp -s {results,"$target/secrecy-check"}/secrecy.html ||
            { echo "error: results/secrecy.html is out of date; run $0 redraw" >&2; exit 1; }
        ;;
    *) echo "usage: $0 [full|smoke|redraw|check]" >&2; exit 2 ;;
esac
