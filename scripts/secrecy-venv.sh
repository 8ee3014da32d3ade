#!/usr/bin/env bash
# Source this from the root to get `$python`, with the pinned packages of benches/secrecy.
# They, and every cache, stay under target/.
target=${CARGO_TARGET_DIR:-target}
venv=$target/secrecy-venv
python=$venv/bin/python
export PYTHONPATH=$PWD/benches PYTHONPYCACHEPREFIX=$venv/cache/python

if ! cmp -s benches/secrecy/requirements.txt "$venv/installed.txt" || [ ! -x "$python" ]; then
    if ! python3 -c 'import sys; sys.exit(sys.version_info < (3, 11))'; then
        echo "error: this needs python3 to be Python 3.11 or later, with venv" >&2
        exit 1
    fi
    echo "Installing benches/secrecy/requirements.txt into $venv" >&2
    python3 -m venv --clear "$venv"
    "$python" -m pip install --quiet --disable-pip-version-check --only-binary :all: --no-deps \
        --no-compile --requirement benches/secrecy/requirements.txt
    cp benches/secrecy/requirements.txt "$venv/installed.txt"
fi
