#!/usr/bin/env bash
# Installs what is missing of Rust and of the tools that build FLINT. Source it to get cargo on PATH.
# WITHOUT_FLINT=1 leaves those tools out.
set -euo pipefail

install_packages() {
    local sudo=()
    [ "$(id -u)" -eq 0 ] || sudo=(sudo)
    echo "Installing: $*" >&2
    if command -v apt-get > /dev/null; then
        "${sudo[@]}" apt-get update -q
        "${sudo[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -qy "$@"
    elif command -v dnf > /dev/null; then
        "${sudo[@]}" dnf install -y "$@"
    elif command -v pacman > /dev/null; then
        "${sudo[@]}" pacman -S --needed --noconfirm "$@"
    elif command -v brew > /dev/null; then
        brew install "$@"
    else
        echo "error: no known package manager. Install these, then run this again: $*" >&2
        return 1
    fi
}

# Takes pairs COMMAND:PACKAGE.
install_missing() {
    local pair missing=()
    for pair in "$@"; do
        command -v "${pair%:*}" > /dev/null || missing+=("${pair#*:}")
    done
    [ ${#missing[@]} -eq 0 ] || install_packages "${missing[@]}"
}

install_rust() {
    local needed found
    needed=$(sed -n 's/^rust-version = "\(.*\)"/\1/p' "$(dirname "${BASH_SOURCE[0]}")/../Cargo.toml")
    PATH=$PATH:${CARGO_HOME:-$HOME/.cargo}/bin
    found=$(rustc --version 2> /dev/null | cut -d ' ' -f 2) || true
    if [ "$(printf '%s\n' "$needed" "$found" | sort -V | head -n 1)" = "$needed" ]; then
        return
    fi
    if ! command -v rustup > /dev/null; then
        install_missing curl:curl
        curl --proto '=https' --tlsv1.2 -sSf https://sh.rustup.rs | sh -s -- -y --default-toolchain "$needed"
    fi
    rustup toolchain install "$needed"
    # For this run only; the machine's default toolchain stays as it is.
    export RUSTUP_TOOLCHAIN=$needed PATH=${CARGO_HOME:-$HOME/.cargo}/bin:$PATH
}

libtoolize=libtoolize
[ "$(uname)" != Darwin ] || libtoolize=glibtoolize
compiler=gcc
! command -v apt-get > /dev/null || compiler=build-essential
install_missing "cc:$compiler"
[ -n "${WITHOUT_FLINT:-}" ] ||
    install_missing make:make m4:m4 autoconf:autoconf automake:automake "$libtoolize:libtool"
install_rust

# Each step of a GitHub job has a shell of its own.
if [ -n "${GITHUB_ENV:-}" ]; then
    [ -z "${RUSTUP_TOOLCHAIN:-}" ] || echo "RUSTUP_TOOLCHAIN=$RUSTUP_TOOLCHAIN" >> "$GITHUB_ENV"
    dirname "$(command -v cargo)" >> "${GITHUB_PATH:-/dev/null}"
fi
