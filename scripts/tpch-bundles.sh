#!/usr/bin/env bash
# Usage: scripts/tpch-bundles.sh OUT_DIR [SCALE_FACTOR [QUERY...]]
# Generates TPC-H's tables, signs them with their ranges, keys and labels declared, and proves the
# measured queries through `hs`. It writes OUT_DIR/keys and OUT_DIR/qN.hs, and prints each step's
# time and memory.
set -euo pipefail
mkdir -p "$1"
out=$(cd "$1" && pwd) scale=${2:-0.1} queries=("${@:3}")
[ ${#queries[@]} -gt 0 ] || queries=(1 3 4 5 6 7 8 10 12 14 18 19)
cd "$(dirname "$0")/.."
source scripts/tools.sh
need tpchgen-cli
install_missing /usr/bin/time:time
if [ -z "${HS:-}" ]; then
    cargo build --locked --release --package hs-cli
    HS=${CARGO_TARGET_DIR:-$PWD/target}/release/hs
fi
export HS_STATE=$out/state

timed() {
    /usr/bin/time --format "$1: %e s, %M kB" "$HS" "${@:2}" > /dev/null
}

# The keys from 1 to this many at scale factor 1.
keys() {
    awk -v most="$1" -v scale="$scale" 'BEGIN { printf "1..%.0f", most * scale }'
}

# Each column is NAME=RANGE for numbers, NAME@RANGE for dates, NAME for public labels or NAME? for
# hidden ones. The first is the table's key, except in lineitem.
sign() {
    local table=$1 column flags=()
    [ "$table" = lineitem ] || flags=(--unique "${2%%=*}")
    for column in "${@:2}"; do
        case $column in
            *=*) flags+=(--column "${column%%=*}" --range "$column") ;;
            *@*) flags+=(--date "${column%%@*}" --range "${column/@/=}") ;;
            *\?) flags+=(--category "${column%\?}") ;;
            *) flags+=(--public-category "$column") ;;
        esac
    done
    timed "sign $table" sign "$out/$table.csv" --key "$out/keys/signing.key" --dataset "$table" \
        "${flags[@]}" --out "$out/$table.signed"
}

tpchgen-cli csv --scale-factor "$scale" --output-dir "$out" --overwrite
timed keygen keygen --out "$out/keys" --force
orders=$(keys 6000000) parts=$(keys 200000) customers=$(keys 150000) suppliers=$(keys 10000)
sign region r_regionkey=0..4 r_name
sign nation n_nationkey=0..24 n_name n_regionkey=0..4
sign supplier "s_suppkey=$suppliers" s_nationkey=0..24
sign customer "c_custkey=$customers" c_nationkey=0..24 c_acctbal=-999.99..9999.99 c_mktsegment \
    'c_name?' 'c_address?' 'c_phone?' 'c_comment?'
sign part "p_partkey=$parts" p_brand p_type p_size=1..50 p_container
sign orders "o_orderkey=$orders" "o_custkey=$customers" o_totalprice=0.00..793800.00 \
    o_orderdate@1992-01-01..1998-08-02 o_orderpriority o_shippriority=0..0
sign lineitem "l_orderkey=$orders" "l_partkey=$parts" "l_suppkey=$suppliers" l_quantity=1..50 \
    l_extendedprice=0.00..105000.00 l_discount=0.00..0.10 l_tax=0.00..0.08 l_returnflag \
    l_linestatus l_shipdate@1992-01-02..1998-12-01 l_commitdate@1992-01-31..1998-10-31 \
    l_receiptdate@1992-01-03..1998-12-31 l_shipinstruct l_shipmode

for query in "${queries[@]}"; do
    sql=$(printf 'crates/harness/src/tables/tpch/queries/q%02d.sql' "$query")
    read=()
    for table in region nation supplier customer part orders lineitem; do
        ! grep -qw "$table" "$sql" || read+=("$out/$table.signed")
    done
    timed "eval q$query" eval "${read[@]}" --key "$out/keys/evaluation.key" --query-file "$sql" \
        --bundle --out "$out/q$query.hs"
    timed "verify q$query" verify "$out/q$query.hs" --key "$out/keys/verifying.key"
done
