#!/usr/bin/env bash
# Source this from the root for `need TOOL`, which installs a missing checker into the user's cache:
# prebuilt from conda-forge where micromamba is at hand, and otherwise from its makers.
source scripts/setup.sh
tools=${XDG_CACHE_HOME:-$HOME/.cache}/hs-tools
PATH=$PATH:$tools/bin

need() {
    command -v "$1" > /dev/null && return
    local package=$1
    [ "$1" != duckdb ] || package=duckdb-cli=1.5
    mkdir -p "$tools/bin"
    if [ "$1" != tpchgen-cli ] && command -v micromamba > /dev/null &&
        micromamba create --quiet --yes --prefix "$tools/$1" --channel conda-forge "$package"; then
        ln -sf "../$1/bin/$1" "$tools/bin"
    elif [ "$1" = duckdb ] || [ "$1" = tpchgen-cli ]; then
        python3 -c 'import ensurepip' 2> /dev/null || install_packages python3-venv
        python3 -m venv --clear "$tools/$1"
        "$tools/$1/bin/pip" install --quiet --disable-pip-version-check "${package/=1.5/==1.5.*}"
        ln -sf "../$1/bin/$1" "$tools/bin"
    elif [ "$1" = actionlint ]; then
        install_missing go:golang
        GOBIN=$tools/bin go install github.com/rhysd/actionlint/cmd/actionlint@latest
    else
        # Optimising a checker takes longer than it would ever save.
        CARGO_PROFILE_DEV_DEBUG=0 cargo install --locked --debug --root "$tools" "$1"
    fi
}
