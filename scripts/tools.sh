#!/usr/bin/env bash
# Source this from the root for `need TOOL`, which installs a missing checker into the user's cache:
# prebuilt from conda-forge where micromamba is at hand, and otherwise from source.
source scripts/setup.sh
tools=${XDG_CACHE_HOME:-$HOME/.cache}/hs-tools
PATH=$PATH:$tools/bin

need() {
    command -v "$1" > /dev/null && return
    if command -v micromamba > /dev/null &&
        micromamba create --quiet --yes --prefix "$tools/$1" --channel conda-forge "$1"; then
        mkdir -p "$tools/bin"
        ln -sf "../$1/bin/$1" "$tools/bin"
    elif [ "$1" = actionlint ]; then
        install_missing go:golang
        GOBIN=$tools/bin go install github.com/rhysd/actionlint/cmd/actionlint@latest
    else
        # Optimising a checker takes longer than it would ever save.
        CARGO_PROFILE_DEV_DEBUG=0 cargo install --locked --debug --root "$tools" "$1"
    fi
}
