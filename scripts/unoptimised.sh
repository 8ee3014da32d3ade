#!/usr/bin/env bash
# Source this from the root for the quickest build: cargo's flags in `unoptimised`, and a folder
# that all such builds share.
export CARGO_TARGET_DIR=${CARGO_TARGET_DIR:-$PWD/target}/unoptimised
export CARGO_PROFILE_DEV_OPT_LEVEL=0 CARGO_PROFILE_DEV_DEBUG=false CARGO_INCREMENTAL=0
# shellcheck disable=SC2034
unoptimised=(--config 'profile.dev.package."*".opt-level=0')
