//! From a scheme's name, in a flag or a file, to the scheme.

use std::fmt;
use std::ops::RangeInclusive;
use std::str::FromStr;
use std::sync::{Arc, LazyLock};

use hs_core::{Description, KeyInfo, Limits, Scheme};
use hs_query::TableScheme;
use hs_reader::Table;
use hs_schemes::Visitor;

use crate::backend::{self, Adapter, Backend, ByValue, Typed};
use crate::error::{Error, Result};
use crate::manifest::Manifest;
use crate::plan::{Capacity, Plan};
use crate::question::Question;
use crate::signer::{SignedTable, describe};

/// A scheme with one choice of parameters. It parses from `scheme/preset`, or from `scheme` for
/// the scheme's first preset, and prints as the former.
#[derive(Clone)]
pub struct Preset {
    scheme: &'static str,
    description: Description,
    pub(crate) by_value: Arc<dyn Backend>,
    typed: Option<Arc<dyn Backend>>,
}

static ALL: LazyLock<Vec<Preset>> = LazyLock::new(|| {
    struct List(Vec<Preset>);

    impl Visitor for List {
        fn visit<S: Scheme>(&mut self, scheme: S) {
            self.0.push(Preset::new(scheme));
        }

        fn visit_tables<S: TableScheme>(&mut self, scheme: S) {
            let typed = Arc::new(Adapter(scheme.clone(), Typed));
            self.0.push(Preset { typed: Some(typed), ..Preset::new(scheme) });
        }
    }

    let mut list = List(Vec::new());
    hs_schemes::for_each(&mut list);
    list.0
});

/// The values whose magnitude has at most this many bits. With 64 it is every `i64`.
pub fn range_of_bits(bits: u32) -> RangeInclusive<i64> {
    match bits {
        ..64 => -(i64::MAX >> (63 - bits))..=i64::MAX >> (63 - bits),
        _ => i64::MIN..=i64::MAX,
    }
}

/// What to say beside the name of this key of `scheme`, such as that nobody has reviewed it.
pub fn caveat(scheme: &str, key: &KeyInfo) -> Option<String> {
    if let Some(retired) = hs_schemes::retired(scheme, key.preset()) {
        return Some(retired.caveat.into());
    }
    format!("{scheme}/{}", key.preset()).parse::<Preset>().ok()?.description.caveat
}

impl Preset {
    fn new<S: Scheme>(scheme: S) -> Preset {
        let description = scheme.describe();
        Preset {
            scheme: S::NAME,
            description,
            by_value: Arc::new(Adapter(scheme, ByValue)),
            typed: None,
        }
    }

    /// Every preset in this build.
    pub fn all() -> &'static [Preset] {
        &ALL
    }

    /// The first preset of the scheme that a file names. Keys carry their parameters, so it serves
    /// for all the others.
    pub fn of_scheme(scheme: &str) -> Result<&'static Preset> {
        ALL.iter().find(|preset| preset.scheme == scheme).ok_or_else(|| unknown(scheme))
    }

    /// The scheme's name.
    pub fn scheme(&self) -> &'static str {
        self.scheme
    }

    /// What it computes, and what its security rests on.
    pub fn description(&self) -> &Description {
        &self.description
    }

    /// Whether it signs typed tables, and so serves any query.
    pub fn is_typed(&self) -> bool {
        self.typed.is_some()
    }

    /// The way in which it signs a new table.
    pub(crate) fn backend(&self) -> &(dyn Backend + 'static) {
        &**self.typed.as_ref().unwrap_or(&self.by_value)
    }

    /// The largest table that it signs, for [`hs_reader::Request::limits`].
    pub fn reading_limits(&self) -> hs_reader::Limits {
        if self.is_typed() { hs_reader::Limits::LARGE } else { hs_reader::Limits::default() }
    }

    /// The table's size, as [`Limits::max_values`] counts it: in rows if the table is typed.
    pub fn values_in(&self, table: &Table) -> usize {
        table.rows() * if self.is_typed() { 1 } else { table.columns.len() }
    }

    /// Refuses a table that none of its keys signs.
    pub fn check_table(&self, table: &Table) -> Result<()> {
        describe("", table, &[], self.is_typed()).map(drop)
    }

    /// The limits of the smallest key that answers `question` about `table`, signed as `dataset`,
    /// and about any table of its size with values in `range`.
    pub fn limits_for(
        &self,
        dataset: &str,
        table: &Table,
        question: &Question,
        range: RangeInclusive<i64>,
    ) -> Result<Limits> {
        let (table, _) = describe(dataset, table, &[], self.is_typed())?;
        self.fit(&[table], question, range)
    }

    /// The limits of the smallest key that would answer `question` about these signed tables.
    pub fn limits_for_signed(
        &self,
        signed: &[&SignedTable],
        question: &Question,
    ) -> Result<Limits> {
        let mut bits = 1;
        for table in signed {
            bits = bits.max(backend::of(table.scheme(), table.manifest())?.value_bits(table)?);
        }
        let tables: Vec<_> = signed.iter().map(|table| table.manifest().clone()).collect();
        self.fit(&tables, question, range_of_bits(bits))
    }

    /// The key must sign all the `tables`, whichever the question reads.
    fn fit(
        &self,
        tables: &[Manifest],
        question: &Question,
        range: RangeInclusive<i64>,
    ) -> Result<Limits> {
        let plan = Plan::new(question, tables, &Capacity::ample(range.clone()))?;
        let most = |size: fn(&Manifest) -> usize| tables.iter().map(size).fold(1, usize::max);
        if tables[plan.reads()[0]].schema.is_some() {
            return Ok(Limits::new(most(|table| table.rows), range));
        }
        let limits = self.backend().limits_for(plan.work.program()?, range)?;
        Ok(limits.with_max_values(most(Manifest::values)))
    }

    /// Refuses limits for which there is no key, without generating one.
    pub fn check_limits(&self, limits: &Limits) -> Result<()> {
        self.backend().check_limits(limits)
    }
}

impl SignedTable {
    /// The limits of the smallest key of `preset` that would answer `question` about this table.
    pub fn limits_for(&self, preset: &Preset, question: &Question) -> Result<Limits> {
        preset.limits_for_signed(&[self], question)
    }
}

fn unknown(name: &str) -> Error {
    let names = name.split_once('/');
    if let Some(retired) = names.and_then(|(scheme, preset)| hs_schemes::retired(scheme, preset)) {
        return retired.refusal.into();
    }
    let scheme = name.split('/').next();
    match hs_schemes::ABSENT.iter().find(|absent| Some(absent.scheme) == scheme) {
        Some(absent) => Error::AbsentScheme(*absent),
        None => Error::UnknownScheme {
            name: name.to_owned(),
            known: ALL.iter().map(Preset::to_string).collect(),
        },
    }
}

impl FromStr for Preset {
    type Err = Error;

    fn from_str(name: &str) -> Result<Preset> {
        let name = name.to_ascii_lowercase();
        let found = ALL.iter().find(|preset| preset.scheme == name || preset.to_string() == name);
        found.cloned().ok_or_else(|| unknown(&name))
    }
}

impl Default for Preset {
    fn default() -> Preset {
        hs_schemes::DEFAULT.parse().expect("the default scheme is in every build")
    }
}

impl fmt::Display for Preset {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}/{}", self.scheme, self.description.preset)
    }
}

impl fmt::Debug for Preset {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "Preset({self})")
    }
}
