//! Workloads as data: a program and its values for each n.

use std::fmt;
use std::ops::RangeInclusive;

use hs_core::{Error, Program};

use super::Failure;
use super::settings::Suite;
use crate::data::seeded;

type Values = dyn Fn(usize) -> Vec<i64>;

/// A workload of your own: one program for each size n, and the data to run it on.
///
/// [`Benchmark::add_family`](super::Benchmark::add_family) measures it for every preset.
///
/// ```
/// use hs_core::Program;
/// use hs_harness::measure::{Family, Suite};
///
/// let balance = Family::new("balance", |n| Program::weighted_sum(&vec![1; n]))
///     .data(-500..=500, |n| (0..n as i64).map(|day| day * 37 % 1001 - 500).collect())
///     .sizes(Suite::Default, &[7, 31]);
/// ```
#[must_use]
pub struct Family {
    pub(super) name: String,
    /// The cases that every preset runs. Those of a standard workload are in each entry.
    pub(super) plan: Vec<(Suite, usize)>,
    pub(super) is_standard: bool,
    program: Box<dyn Fn(usize) -> Result<Program, Error>>,
    range: RangeInclusive<i64>,
    /// `None` for the seeded sequence.
    values: Option<Box<Values>>,
}

/// A family at one size.
pub(super) struct Instance {
    pub program: Program,
    pub values: Vec<i64>,
    pub range: RangeInclusive<i64>,
    /// How the values depart from the family's own.
    pub note: Option<String>,
}

impl Family {
    /// A family on seeded values, of 8 bits unless `HS_BENCH_BITS` says otherwise. It runs at
    /// n = 5 in the smoke suite, and at 5, 10 and 20 in the default one.
    ///
    /// `program` must give the same program for one n every time.
    pub fn new(name: &str, program: impl Fn(usize) -> Result<Program, Error> + 'static) -> Self {
        let (name, program) = (name.into(), Box::new(program));
        Self { name, plan: Vec::new(), is_standard: false, program, range: 0..=255, values: None }
            .sizes(Suite::Smoke, &[5])
            .sizes(Suite::Default, &[5, 10, 20])
    }

    /// Signs `values(n)`, under keys for `range`. `HS_BENCH_BITS` does not change them.
    pub fn data(
        self,
        range: RangeInclusive<i64>,
        values: impl Fn(usize) -> Vec<i64> + 'static,
    ) -> Self {
        Self { range, values: Some(Box::new(values)), ..self }
    }

    /// Replaces the sizes at which `suite` runs it.
    pub fn sizes(mut self, suite: Suite, sizes: &[usize]) -> Self {
        self.plan.retain(|&(planned, _)| planned != suite);
        self.plan.extend(sizes.iter().map(|&n| (suite, n)));
        self
    }

    pub(super) fn standard(
        name: &str,
        range: RangeInclusive<i64>,
        program: fn(usize) -> Result<Program, Error>,
    ) -> Self {
        Self { plan: Vec::new(), is_standard: true, range, ..Self::new(name, program) }
    }

    /// The family at size `n`, with seeded values `bits` wide if that is given.
    pub(super) fn at(&self, n: usize, bits: Option<u32>) -> Result<Instance, Failure> {
        let fault = |why: String| format!("the workload {:?} at n = {n}: {why}", self.name);
        if !(1..=Program::MAX_SIZE).contains(&n) {
            return Err(fault(format!("sizes start at 1 and end at {}", Program::MAX_SIZE)).into());
        }
        let program = (self.program)(n).map_err(|error| fault(error.to_string()))?;
        let read = program.slots().last().map_or(0, |last| last.saturating_add(1));
        if read > Program::MAX_SIZE {
            return Err(fault(format!("it reads past {} values", Program::MAX_SIZE)).into());
        }

        let range = match bits.filter(|_| self.values.is_none()) {
            Some(bits) => *self.range.start()..=i64::MAX >> (63 - bits),
            None => self.range.clone(),
        };
        let values = match &self.values {
            Some(values) => values(n),
            // A seeded weight of zero may leave the last value unread.
            None if self.is_standard => seeded("values", read.max(n), &range),
            None => seeded("values", read, &range),
        };
        if values.len() < read {
            let given = values.len();
            return Err(fault(format!("it reads {read} values, and its data has {given}")).into());
        }
        if let Some(stray) = values.iter().find(|value| !range.contains(value)) {
            return Err(fault(format!("its value {stray} is outside its range {range:?}")).into());
        }
        let note = (range != self.range).then(|| format!("runs on {}-bit values", width(&range)));
        Ok(Instance { program, values, range, note })
    }
}

/// The bits that hold every value of `range`, with a sign if it needs one.
pub(super) fn width(range: &RangeInclusive<i64>) -> u32 {
    let (low, high) = (*range.start(), *range.end());
    let magnitude = high.max(!low).max(0);
    (i64::BITS - magnitude.leading_zeros() + u32::from(low < 0)).max(1)
}

impl fmt::Debug for Family {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Family").field("name", &self.name).finish_non_exhaustive()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn widths_count_the_sign() {
        let ranges = [0..=0, 1..=3, 0..=255, -128..=127, -129..=0, i64::MIN..=i64::MAX];
        assert_eq!(ranges.map(|range| width(&range)), [1, 2, 8, 8, 9, 64]);
    }

    #[test]
    fn a_bad_family_is_named_with_its_fault() {
        let family = || Family::new("mine", Program::variance);
        let faults = [
            (family().at(0, None), "sizes start at 1"),
            (family().data(0..=9, |_| vec![1]).at(2, None), "reads 2 values, and its data has 1"),
            (family().data(0..=9, |_| vec![1, 10]).at(2, None), "10 is outside its range 0..=9"),
            (Family::new("mine", |_| Program::weighted_sum(&[0])).at(1, None), "constant"),
        ];
        for (instance, fault) in faults {
            let message = instance.err().unwrap().to_string();
            assert!(message.contains("\"mine\"") && message.contains(fault), "{message}");
        }
    }
}
