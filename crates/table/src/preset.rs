//! From a scheme's name, in a flag or a file, to the scheme.

use std::fmt;
use std::ops::RangeInclusive;
use std::str::FromStr;
use std::sync::{Arc, LazyLock};

use hs_core::{Description, Limits, Scheme};
use hs_query::TableScheme;
use hs_reader::Table;
use hs_schemes::Visitor;

use crate::backend::Backend;
use crate::error::{Error, Result};
use crate::limits;
use crate::manifest::Manifest;
use crate::question::Question;
use crate::typed::steps::Typed;
use crate::typed::{self, TypedBackend};

/// A scheme with one choice of parameters. It parses from `scheme/preset`, or from `scheme` for
/// the scheme's first preset, and prints as the former.
#[derive(Clone)]
pub struct Preset {
    scheme: &'static str,
    description: Description,
    pub(crate) backend: Arc<dyn Backend>,
    typed: Option<Arc<dyn TypedBackend>>,
}

static ALL: LazyLock<Vec<Preset>> = LazyLock::new(|| {
    struct List(Vec<Preset>);

    impl Visitor for List {
        fn visit<S: Scheme>(&mut self, scheme: S) {
            self.0.push(Preset::new(scheme));
        }

        fn visit_tables<S: TableScheme>(&mut self, scheme: S) {
            self.0.push(Preset { typed: Some(Arc::new(scheme.clone())), ..Preset::new(scheme) });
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

impl Preset {
    fn new<S: Scheme>(scheme: S) -> Preset {
        let description = scheme.describe();
        Preset { scheme: S::NAME, description, backend: Arc::new(scheme), typed: None }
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

    pub(crate) fn typed(&self) -> Option<Typed<'_>> {
        Some(Typed { backend: self.typed.as_deref()?, description: &self.description })
    }

    /// The largest table that it signs, for [`hs_reader::Request::limits`].
    pub fn reading_limits(&self) -> hs_reader::Limits {
        if self.is_typed() { limits::TYPED } else { hs_reader::Limits::default() }
    }

    /// Refuses a table that none of its keys signs, for what the columns hold.
    pub fn check_table(&self, table: &Table) -> Result<()> {
        if self.is_typed() { Ok(()) } else { Manifest::new("", table).map(drop) }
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
        let manifest = match self.is_typed() {
            true => Manifest::typed(dataset, table, typed::convert(table, &[])?.schema())?,
            false => Manifest::new(dataset, table)?,
        };
        self.limits_for_manifest(&manifest, question, range)
    }

    pub(crate) fn limits_for_manifest(
        &self,
        manifest: &Manifest,
        question: &Question,
        range: RangeInclusive<i64>,
    ) -> Result<Limits> {
        if manifest.schema.is_some() {
            return question.work(manifest).map(|_| Limits::new(manifest.rows, range));
        }
        let (programs, _) = question.programs(manifest, range.clone(), limits::SUMS)?;
        Ok(self.backend.limits_for(&programs[0], range)?.with_max_values(manifest.values()))
    }

    /// Refuses limits for which there is no key, without generating one.
    pub fn check_limits(&self, limits: &Limits) -> Result<()> {
        self.backend.check_limits(limits)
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
