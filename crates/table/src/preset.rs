//! From a scheme's name, in a flag or a file, to the scheme.

use std::fmt;
use std::ops::RangeInclusive;
use std::str::FromStr;
use std::sync::{Arc, LazyLock};

use hs_core::{Description, Limits, Scheme};
use hs_reader::Table;
use hs_schemes::Visitor;

use crate::backend::Backend;
use crate::error::{Error, Result};
use crate::function::Question;
use crate::limits;
use crate::manifest::Manifest;

/// A scheme with one choice of parameters. It parses from `scheme/preset`, or from `scheme` for
/// the scheme's first preset, and prints as the former.
#[derive(Clone)]
pub struct Preset {
    scheme: &'static str,
    description: Description,
    pub(crate) backend: Arc<dyn Backend>,
}

static ALL: LazyLock<Vec<Preset>> = LazyLock::new(|| {
    struct List(Vec<Preset>);

    impl Visitor for List {
        fn visit<S: Scheme>(&mut self, scheme: S) {
            let description = scheme.describe();
            self.0.push(Preset { scheme: S::NAME, description, backend: Arc::new(scheme) });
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
    /// Every preset in this build.
    pub fn all() -> &'static [Preset] {
        &ALL
    }

    /// The first preset of the scheme that a file names. Keys carry their parameters, so it serves
    /// for all the others.
    pub(crate) fn of_scheme(scheme: &str) -> Result<&'static Preset> {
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

    /// The limits of the smallest key that answers `question` about `table`, and about any table
    /// of its size with values in `range`.
    pub fn limits_for(
        &self,
        table: &Table,
        question: &Question,
        range: RangeInclusive<i64>,
    ) -> Result<Limits> {
        self.limits_for_manifest(&Manifest::new("", table)?, question, range)
    }

    pub(crate) fn limits_for_manifest(
        &self,
        manifest: &Manifest,
        question: &Question,
        range: RangeInclusive<i64>,
    ) -> Result<Limits> {
        let plan = question.plan(manifest, limits::SUMS)?;
        Ok(self.backend.limits_for(&plan.programs[0], range)?.with_max_values(manifest.values()))
    }

    /// Refuses limits for which there is no key, without generating one.
    pub fn check_limits(&self, limits: &Limits) -> Result<()> {
        self.backend.check_limits(limits)
    }
}

fn unknown(name: &str) -> Error {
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
