#!/usr/bin/env bash
# Lints, builds and tests the Python package. Then, outside the checkout, installs it into clean
# environments: from its wheel, and from a git URL (so from the last commit).
set -euo pipefail
cd "$(dirname "$0")/.."
root=$PWD
WITHOUT_FLINT=1 source scripts/tools.sh
source scripts/unoptimised.sh
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

install_missing git:git python3:python3
if ! python3 -c 'import sys; sys.exit(sys.version_info < (3, 11))'; then
    echo "error: this needs python3 to be Python 3.11 or later" >&2
    exit 1
fi
python3 -c 'import ensurepip' 2> /dev/null || install_packages python3-venv
if ! { cargo fmt --version && cargo clippy --version; } > /dev/null; then
    rustup component add rustfmt clippy
fi
need cargo-deny

mkdir -p "$CARGO_TARGET_DIR"
CARGO_TARGET_DIR=$(realpath "$CARGO_TARGET_DIR")
venv=$CARGO_TARGET_DIR/python-venv
export PIP_DISABLE_PIP_VERSION_CHECK=1 PIP_QUIET=1 PYTHONPYCACHEPREFIX=$venv/cache/python
export MYPY_CACHE_DIR=$venv/cache/mypy RUFF_NO_CACHE=true HS_STATE=$work/state
if ! cmp -s python/requirements-dev.txt "$venv/installed.txt"; then
    python3 -m venv --clear "$venv"
    "$venv/bin/pip" install --no-compile --requirement python/requirements-dev.txt
    cp python/requirements-dev.txt "$venv/installed.txt"
fi
PATH=$venv/bin:$PATH

cd python
ruff format --check .
ruff check .
mypy homsig tests bench.py bench_parts.py
cargo fmt --check
cargo deny --locked check --config ../deny.toml --allow license-exception-not-encountered licenses sources
cargo clippy --quiet --locked -- -D warnings
maturin build --quiet --locked --out "$work/wheels"
wheel=$(echo "$work"/wheels/homsig-*-abi3-*.whl)
pip install --force-reinstall --no-deps "$wheel"

# From here on, only what was installed can be imported.
cd "$work"
python -m mypy.stubtest --mypy-config-file "$root/python/pyproject.toml" homsig._native
pytest --quiet -p no:cacheprovider "$root/python/tests"

# Installs $2 into a new environment called $1, and passes a file from its package to its command.
check_install() {
    python -m venv "$1"
    "$1/bin/pip" install --no-compile "$2"
    "$1/bin/python" - "$1.hs" > fingerprint << 'END'
import sys
import homsig

keys = homsig.keygen(max_values=4)
signed = homsig.sign({"x": [20, 22.5]}, keys.signing, dataset="d")
homsig.prove(signed, keys.evaluation, function="sum", bundle=True).save(sys.argv[1])
print(keys.fingerprint)
END
    "$1/bin/hs" verify "$1.hs" --trust "$(cat fingerprint)" | grep -F 'sum(x) = 42.5'
}

check_install from-wheel "$wheel"
git clone --quiet --bare "$root" repository.git
# Unoptimised, it shares its dependencies with the build above.
MATURIN_PEP517_ARGS='--profile dev' \
    check_install from-git "git+file://$work/repository.git#subdirectory=python"
echo "The package passes its tests, and installs both ways."
