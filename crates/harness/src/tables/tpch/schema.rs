//! The eight tables, in the columns that some query reads. Ranges and labels are those of clause
//! 4.2 of the specification, so they depend on the scale and not on the cells.

use std::ops::RangeInclusive;

use hs_query::{Cells, Column};
use tpchgen::{
    dates::TPCHDate,
    distribution::Distributions,
    generators::{
        Customer, CustomerGenerator, LineItem, LineItemGenerator, Nation, NationGenerator, Order,
        OrderGenerator, Part, PartGenerator, PartSupp, PartSuppGenerator, Region, RegionGenerator,
        Supplier, SupplierGenerator,
    },
    text::TextPool,
};

use super::field::{Field, Reader};

/// The nominal rows of `lineitem` at scale factor 1.
const ITEMS: f64 = 6_000_000.0;
/// With fewer, there would be no supplier.
const LEAST_ITEMS: usize = 600;
/// Only comments are cut from the pool. The usual one, of 300 MB, would count towards a scheme's
/// memory.
const TEXT_POOL_BYTES: i32 = 1 << 16;

const REGIONS: RangeInclusive<i64> = 0..=4;
const NATIONS: RangeInclusive<i64> = 0..=24;
const BALANCES: RangeInclusive<i64> = -99_999..=999_999;
/// 1992-01-01 and 1998-08-02, in days since 1970.
const FIRST_ORDER: i64 = 8035;
const LAST_ORDER: i64 = 10_440;

type Columns = Vec<(Column, Cells)>;

/// The tables at one scale.
pub(super) struct Generator {
    scale: f64,
    /// Below the least scale, `lineitem` is cut short.
    most_items: usize,
    words: &'static Distributions,
    text: TextPool,
}

impl Generator {
    pub fn new(n: usize) -> Self {
        let words = Distributions::static_default();
        Self {
            scale: n.max(LEAST_ITEMS) as f64 / ITEMS,
            most_items: if n < LEAST_ITEMS { n } else { usize::MAX },
            words,
            text: TextPool::new(TEXT_POOL_BYTES, words),
        }
    }

    fn suppliers(&self) -> RangeInclusive<i64> {
        1..=SupplierGenerator::calculate_row_count(self.scale, 1, 1)
    }

    fn customers(&self) -> RangeInclusive<i64> {
        1..=CustomerGenerator::calculate_row_count(self.scale, 1, 1)
    }

    fn parts(&self) -> RangeInclusive<i64> {
        1..=PartGenerator::calculate_row_count(self.scale, 1, 1)
    }

    /// Orders use 8 of every 32 keys.
    fn order_keys(&self) -> RangeInclusive<i64> {
        1..=OrderGenerator::make_order_key(OrderGenerator::calculate_row_count(self.scale, 1, 1))
    }

    pub fn region(&self, reader: &Reader) -> Columns {
        let rows = RegionGenerator::new_with_distributions_and_text_pool(self.words, &self.text);
        let fields: [Field<Region>; 2] = [
            Field::key("r_regionkey", REGIONS, |row| row.r_regionkey),
            Field::label("r_name", self.words.regions().get_values(), |row| row.r_name.into()),
        ];
        reader.columns(rows.iter(), fields)
    }

    pub fn nation(&self, reader: &Reader) -> Columns {
        let rows = NationGenerator::new_with_distributions_and_text_pool(self.words, &self.text);
        let fields: [Field<Nation>; 3] = [
            Field::key("n_nationkey", NATIONS, |row| row.n_nationkey),
            Field::label("n_name", self.words.nations().get_values(), |row| row.n_name.into()),
            Field::whole("n_regionkey", REGIONS, |row| row.n_regionkey),
        ];
        reader.columns(rows.iter(), fields)
    }

    pub fn supplier(&self, reader: &Reader) -> Columns {
        let Self { scale, words, ref text, .. } = *self;
        let rows =
            SupplierGenerator::new_with_distributions_and_text_pool(scale, 1, 1, words, text);
        let fields: [Field<Supplier>; 7] = [
            Field::key("s_suppkey", self.suppliers(), |row| row.s_suppkey),
            Field::Text("s_name", |row| row.s_name.to_string()),
            Field::Text("s_address", |row| row.s_address.to_string()),
            Field::whole("s_nationkey", NATIONS, |row| row.s_nationkey),
            Field::Text("s_phone", |row| row.s_phone.to_string()),
            Field::hundredths("s_acctbal", BALANCES, |row| row.s_acctbal.0),
            Field::Text("s_comment", |row| row.s_comment.clone()),
        ];
        reader.columns(rows.iter(), fields)
    }

    pub fn customer(&self, reader: &Reader) -> Columns {
        let Self { scale, words, ref text, .. } = *self;
        let rows =
            CustomerGenerator::new_with_distributions_and_text_pool(scale, 1, 1, words, text);
        let segments = words.market_segments().get_values();
        let fields: [Field<Customer>; 8] = [
            Field::key("c_custkey", self.customers(), |row| row.c_custkey),
            Field::Text("c_name", |row| row.c_name.to_string()),
            Field::Text("c_address", |row| row.c_address.to_string()),
            Field::whole("c_nationkey", NATIONS, |row| row.c_nationkey),
            Field::Text("c_phone", |row| row.c_phone.to_string()),
            Field::hundredths("c_acctbal", BALANCES, |row| row.c_acctbal.0),
            Field::label("c_mktsegment", segments, |row| row.c_mktsegment.into()),
            Field::Text("c_comment", |row| row.c_comment.into()),
        ];
        reader.columns(rows.iter(), fields)
    }

    pub fn part(&self, reader: &Reader) -> Columns {
        let Self { scale, words, ref text, .. } = *self;
        let rows = PartGenerator::new_with_distributions_and_text_pool(scale, 1, 1, words, text);
        let makers: Vec<_> = (1..=5).map(|maker| format!("Manufacturer#{maker}")).collect();
        let brands_of = |maker| (1..=5).map(move |brand| format!("Brand#{maker}{brand}"));
        let brands: Vec<_> = (1..=5).flat_map(brands_of).collect();
        let containers = words.part_containers().get_values();
        let fields: [Field<Part>; 7] = [
            Field::key("p_partkey", self.parts(), |row| row.p_partkey),
            Field::Text("p_name", |row| row.p_name.to_string()),
            Field::label("p_mfgr", &makers, |row| row.p_mfgr.to_string()),
            Field::label("p_brand", &brands, |row| row.p_brand.to_string()),
            Field::label("p_type", words.part_types().get_values(), |row| row.p_type.into()),
            Field::whole("p_size", 1..=50, |row| row.p_size.into()),
            Field::label("p_container", containers, |row| row.p_container.into()),
        ];
        reader.columns(rows.iter(), fields)
    }

    pub fn partsupp(&self, reader: &Reader) -> Columns {
        let rows = PartSuppGenerator::new_with_text_pool(self.scale, 1, 1, &self.text);
        let fields: [Field<PartSupp>; 4] = [
            Field::whole("ps_partkey", self.parts(), |row| row.ps_partkey),
            Field::whole("ps_suppkey", self.suppliers(), |row| row.ps_suppkey),
            Field::whole("ps_availqty", 1..=9999, |row| row.ps_availqty.into()),
            Field::hundredths("ps_supplycost", 100..=100_000, |row| row.ps_supplycost.0),
        ];
        reader.columns(rows.iter(), fields)
    }

    pub fn orders(&self, reader: &Reader) -> Columns {
        let Self { scale, words, ref text, .. } = *self;
        let rows = OrderGenerator::new_with_distributions_and_text_pool(scale, 1, 1, words, text);
        let priorities = words.order_priority().get_values();
        let fields: [Field<Order>; 8] = [
            Field::key("o_orderkey", self.order_keys(), |row| row.o_orderkey),
            Field::whole("o_custkey", self.customers(), |row| row.o_custkey),
            Field::label("o_orderstatus", &["F", "O", "P"], |row| row.o_orderstatus.to_string()),
            // Seven items at the highest price and tax.
            Field::hundredths("o_totalprice", 0..=79_380_000, |row| row.o_totalprice.0),
            Field::date("o_orderdate", after_order(0, 0), |row| day(row.o_orderdate)),
            Field::label("o_orderpriority", priorities, |row| row.o_orderpriority.into()),
            Field::whole("o_shippriority", 0..=0, |row| row.o_shippriority.into()),
            Field::Text("o_comment", |row| row.o_comment.into()),
        ];
        reader.columns(rows.iter(), fields)
    }

    pub fn lineitem(&self, reader: &Reader) -> Columns {
        let Self { scale, words, ref text, .. } = *self;
        let rows =
            LineItemGenerator::new_with_distributions_and_text_pool(scale, 1, 1, words, text);
        let instructions = words.ship_instructions().get_values();
        let modes = words.ship_modes().get_values();
        let fields: [Field<LineItem>; 14] = [
            Field::whole("l_orderkey", self.order_keys(), |row| row.l_orderkey),
            Field::whole("l_partkey", self.parts(), |row| row.l_partkey),
            Field::whole("l_suppkey", self.suppliers(), |row| row.l_suppkey),
            Field::whole("l_quantity", 1..=50, |row| row.l_quantity),
            Field::hundredths("l_extendedprice", 0..=10_500_000, |row| row.l_extendedprice.0),
            Field::hundredths("l_discount", 0..=10, |row| row.l_discount.0),
            Field::hundredths("l_tax", 0..=8, |row| row.l_tax.0),
            Field::label("l_returnflag", &["A", "N", "R"], |row| row.l_returnflag.into()),
            Field::label("l_linestatus", &["F", "O"], |row| row.l_linestatus.into()),
            Field::date("l_shipdate", after_order(1, 121), |row| day(row.l_shipdate)),
            Field::date("l_commitdate", after_order(30, 90), |row| day(row.l_commitdate)),
            Field::date("l_receiptdate", after_order(2, 151), |row| day(row.l_receiptdate)),
            Field::label("l_shipinstruct", instructions, |row| row.l_shipinstruct.into()),
            Field::label("l_shipmode", modes, |row| row.l_shipmode.into()),
        ];
        reader.columns(rows.iter().take(self.most_items), fields)
    }
}

/// The dates from `least` to `most` days after some order.
fn after_order(least: i64, most: i64) -> RangeInclusive<i64> {
    FIRST_ORDER + least..=LAST_ORDER + most
}

fn day(date: TPCHDate) -> i64 {
    date.to_unix_epoch().into()
}
