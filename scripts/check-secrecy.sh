#!/usr/bin/env bash
# Lints, type-checks, tests and smoke-runs benches/secrecy, and checks its committed page.
set -euo pipefail
cd "$(dirname "$0")/.."
source scripts/secrecy-venv.sh
code=benches/secrecy

# The smoke run takes one core, and the rest the other.
scripts/bench-secrecy.sh smoke &
smoke=$!
trap wait EXIT
"$python" -m ruff format --no-cache --check $code
"$python" -m ruff check --no-cache $code
"$python" -m mypy --strict --config-file $code/pyproject.toml --cache-dir "$venv/cache/mypy" $code
"$python" -m pytest --quiet -p no:cacheprovider $code
wait "$smoke"
grep -q '<span>bfv/encryption</span>' "$target/secrecy-smoke/secrecy.html"
scripts/bench-secrecy.sh check
