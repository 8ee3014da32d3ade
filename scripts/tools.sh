#!/usr/bin/env bash
# Source this from the root for `need TOOL`, which installs a missing checker under target/tools:
# prebuilt from conda-forge where micromamba is at hand, and otherwise from source.
source scripts/setup.sh
PATH=$PATH:$PWD/target/tools/bin

need() {
    command -v "$1" > /dev/null && return
    if command -v micromamba > /dev/null &&
        micromamba create --quiet --yes --prefix "$PWD/target/tools/$1" --channel conda-forge "$1"; then
        mkdir -p target/tools/bin
        ln -sf "../$1/bin/$1" target/tools/bin
    elif [ "$1" = actionlint ]; then
        install_missing go:golang
        GOBIN=$PWD/target/tools/bin go install github.com/rhysd/actionlint/cmd/actionlint@latest
    else
        cargo install --locked --root target/tools "$1"
    fi
}
