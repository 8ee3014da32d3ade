//! The cost that an operation cannot avoid.

use std::collections::HashMap;

use hs_core::{Limits, Program};
use hs_report::record::{self, Primitive};
use serde::{Deserialize, Serialize};

/// What is timed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Operation {
    /// [`Scheme::keygen`](hs_core::Scheme::keygen).
    Keygen,
    /// [`Scheme::sign`](hs_core::Scheme::sign), on the whole dataset.
    Sign,
    /// [`Scheme::eval`](hs_core::Scheme::eval).
    Eval,
    /// [`Scheme::verify`](hs_core::Scheme::verify), which includes `prepare`.
    Verify,
    /// [`Scheme::prepare`](hs_core::Scheme::prepare).
    Prepare,
    /// [`Scheme::verify_prepared`](hs_core::Scheme::verify_prepared).
    VerifyPrepared,
}

impl Operation {
    pub(super) const ALL: [Self; 6] =
        [Self::Keygen, Self::Sign, Self::Eval, Self::Verify, Self::Prepare, Self::VerifyPrepared];

    /// The name in results.
    pub fn name(self) -> &'static str {
        match self {
            Self::Keygen => "keygen",
            Self::Sign => "sign",
            Self::Eval => "eval",
            Self::Verify => "verify",
            Self::Prepare => "prepare",
            Self::VerifyPrepared => "verify_prepared",
        }
    }
}

/// A case that was measured.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Case {
    /// The scheme's name.
    pub scheme: &'static str,
    /// The preset's name.
    pub preset: String,
    /// The workload's name.
    pub workload: String,
    /// The workload's size.
    pub n: usize,
    /// The workload's program at that size.
    pub program: Program,
    /// The values that were signed.
    pub values: Vec<i64>,
    /// The limits that the key was generated for.
    pub limits: Limits,
}

/// The primitives that one operation must run, and how its time should grow with n.
#[derive(Debug)]
pub struct Floor<'a> {
    pub(super) record: record::Floor,
    /// Nanoseconds for one of each primitive that this run has priced.
    pub(super) prices: &'a mut HashMap<String, f64>,
}

impl Floor<'_> {
    /// Adds `count` of the primitive `name`.
    ///
    /// `price` returns the nanoseconds that one takes, usually from
    /// [`time_each`](super::time_each). It is called only the first time that a run meets `name`,
    /// so the name must hold every parameter that the price depends on.
    pub fn add(&mut self, count: usize, name: &str, price: impl FnOnce() -> f64) {
        if count == 0 {
            return;
        }
        let each_ns =
            *self.prices.entry(name.into()).or_insert_with(|| (price() * 1e3).round() / 1e3);
        match self.record.primitives.iter_mut().find(|known| known.name == name) {
            Some(known) => known.count += count as f64,
            None => self.record.primitives.push(Primitive::new(name, count as f64, each_ns)),
        }
    }

    /// States that time should grow as `n^exponent`, leaving logarithms aside. Of several
    /// statements, the largest stands.
    pub fn grows_as(&mut self, exponent: f64) {
        let growth = &mut self.record.expected_growth;
        *growth = Some(growth.map_or(exponent, |known| known.max(exponent)));
    }
}
