#!/usr/bin/env bash
# Checks the committed files of every version against docs/cddl with an outside tool, and checks that the
# tool refuses files of the wrong shape. It needs Python 3.9 with venv, and installs the tool itself.
set -euo pipefail
shopt -s failglob
cd "$(dirname "$0")/.."
version=1.5.3
venv=${CARGO_TARGET_DIR:-target}/cddl-verifier-$version
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

if ! "$venv/bin/cddl-verify" --version > /dev/null 2>&1; then
    python3 -m venv --clear "$venv"
    "$venv/bin/pip" install --quiet --disable-pip-version-check --only-binary :all: \
        "cddl-verifier==$version"
fi
{ echo 'any-file = file / cli-file / shape'; cat docs/cddl/*.cddl; } > "$work/all.cddl"

matches() {
    "$venv/bin/cddl-verify" "$work/all.cddl" "$1" --type any-file --output /dev/null \
        > "$work/log" 2>&1
}

fail() {
    head -c 2000 "$work/log" >&2
    echo "error: $1" >&2
    exit 1
}

# A copy of a file with this sed substitution must still be CBOR, and fail on its shape.
refuses() {
    LC_ALL=C sed "$2" "$1" > "$work/altered"
    if matches "$work/altered" || ! grep -qi 'validation failed' "$work/log"; then
        fail "the tool did not refuse the shape of $1 after $2"
    fi
}

count=0
for file in crates/{schemes,cli,independent-verifier}/tests/fixtures/v[0-9]*/*/*; do
    [[ $file == */digests.b3 ]] && continue
    matches "$file" || fail "$file does not match docs/cddl"
    count=$((count + 1))
done

# The version, the kind, and names deep in the body. Each change keeps every length.
tables=crates/cli/tests/fixtures/v1
refuses $tables/plain-mean/result.proof 's/hs\x01/hs\x03/'
refuses $tables/plain-mean/result.proof 's/table-proof/table-prove/'
refuses $tables/plain-mean/verifying.key 's/max-values/min-values/'
refuses $tables/cft22-covariance/verifying.key 's/monomials/binomials/'
refuses $tables/bcfl23-powers-polynomial/evaluation.key 's/to-alpha/to-omega/'
refuses $tables/cft22-covariance/result.proof 's/commitment/complement/'
refuses crates/schemes/tests/fixtures/v1/cft22-default/result.proof 's/commitment/complement/'
refuses $tables/sumcheck-query/result.proof 's/quotients/remainder/'
refuses $tables/sumcheck-query/table.signed 's/nullable/optional/'
newest=crates/schemes/tests/fixtures/v2/sumcheck-table
refuses $newest/table.signed 's/boolean/logical/'
refuses $newest/top.shape 's/row-powers/top-powers/'
named=crates/cli/tests/fixtures/v2/sumcheck-names/result.proof
refuses $named 's/rows/sums/'
# A label of the answer becomes a byte string.
refuses $named 's/dwest\x82/Dwest\x82/'
# An evaluation key has another shape in each version.
refuses $tables/sumcheck-query/evaluation.key 's/hs\x01/hs\x02/'
refuses $newest/evaluation.key 's/hs\x02/hs\x01/'

echo "$count files match docs/cddl, and files of the wrong shape are refused."
