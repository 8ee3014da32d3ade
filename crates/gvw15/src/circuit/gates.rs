//! The gates, written once for the `U` side and the `V` side.
//!
//! | gate | `U` | `V` |
//! |---|---|---|
//! | constant `c` | `0` | `c·G` |
//! | sum | `U₁ + U₂` | `V₁ + V₂` |
//! | times a small `c` | `c·U` | `c·V` |
//! | product | `x₂·U₁ + U₂·G⁻¹(V₁)` | `V₂·G⁻¹(V₁)` |
//!
//! Each keeps `A·U + x·G = V`. A column proof needs an output only times `G⁻¹(t)`, so its last
//! products multiply that column into `G⁻¹(V₁)` first.

use std::borrow::Cow;
use std::sync::atomic::{AtomicUsize, Ordering};

use hs_core::{Error, progress::Stage};
use rayon::prelude::*;

use super::plan::{Plan, Source, Sum, Term};
use crate::Parameters;
use crate::matrix::Matrix;
use crate::ring::{Right, Ring};

/// The sides of a wire that are asked for.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Sides {
    pub u: bool,
    pub v: bool,
}

impl Sides {
    pub const U: Self = Self { u: true, v: false };
    pub const V: Self = Self { u: false, v: true };
}

/// A value modulo `q` and its matrices. A missing matrix is zero, or was not asked for.
#[derive(Clone, Debug, Default)]
pub(crate) struct Wire {
    pub x: i64,
    pub u: Option<Matrix>,
    pub v: Option<Matrix>,
}

fn accumulate(ring: &Ring, sum: &mut Option<Matrix>, c: i64, term: Option<Cow<'_, Matrix>>) {
    match term {
        Some(term) if sum.is_none() && c == 1 => *sum = Some(term.into_owned()),
        Some(term) => {
            ring.add_scaled(
                sum.get_or_insert_with(|| ring.zeros(term.rows, term.columns)),
                c,
                &term,
            );
        }
        None => {}
    }
}

impl Wire {
    /// `self += c·other`, on the sides asked for.
    fn add(&mut self, ring: &Ring, sides: Sides, c: i64, other: Cow<'_, Self>) {
        self.x = ring.modulus().add(self.x, ring.modulus().mul(c, other.x));
        let [u, v] = match other {
            Cow::Owned(Self { u, v, .. }) => [u, v].map(|side| side.map(Cow::Owned)),
            Cow::Borrowed(Self { u, v, .. }) => [u, v].map(|side| side.as_ref().map(Cow::Borrowed)),
        };
        accumulate(ring, &mut self.u, c, u.filter(|_| sides.u));
        accumulate(ring, &mut self.v, c, v.filter(|_| sides.v));
    }

    /// The value `x`, with the slots of both matrices times `right`.
    fn times(&self, ring: &Ring, sides: Sides, x: i64, right: &Right) -> Self {
        let side = |side: &Option<Matrix>, asked| {
            Some(ring.mul_to_slots(side.as_ref().filter(|_| asked)?, right))
        };
        Self { x, u: side(&self.u, sides.u), v: side(&self.v, sides.v) }
    }
}

/// Part of a sum. The whole is `before·column + after`, or their sum if there is no column.
#[derive(Default)]
struct Partial {
    before: Wire,
    /// Held as slots, so that a sum of products needs one inverse transform.
    after: Wire,
}

/// Runs a plan.
pub(crate) struct Machine<'a, Inputs> {
    parameters: &'a Parameters,
    inputs: Inputs,
    stored: Vec<Wire>,
    progress: &'a Stage,
}

impl<'a, Inputs: Fn(usize, Sides) -> Result<Wire, Error> + Sync + Send> Machine<'a, Inputs> {
    /// The outputs of `plan`, each times `G⁻¹(t)` if there is a `t`.
    pub fn run(
        parameters: &'a Parameters,
        plan: &Plan,
        sides: Sides,
        t: Option<&Matrix>,
        inputs: Inputs,
    ) -> Result<Vec<Wire>, Error> {
        let progress = Stage::start(if sides.u { "evaluating" } else { "verifying" }, plan.steps());
        // Inside the pool, the many small parallel steps cost no hand-over each.
        rayon::scope(|_| {
            let mut machine = Machine { parameters, inputs, stored: vec![], progress: &progress };
            for (sum, freed) in &plan.stored {
                let wire = machine.sum(sum, Sides { v: true, ..sides }, None)?;
                machine.stored.push(wire);
                freed.iter().for_each(|&index| machine.stored[index] = Wire::default());
            }
            let column = t.map(|t| parameters.ring().right(&parameters.decompose(t)));
            plan.outputs.par_iter().map(|sum| machine.sum(sum, sides, column.as_ref())).collect()
        })
    }

    fn sum(&self, sum: &Sum, sides: Sides, column: Option<&Right>) -> Result<Wire, Error> {
        let ring = self.parameters.ring();
        // One running total for each thread, since a total is as large as a signature.
        let (workers, next) =
            (rayon::current_num_threads().min(sum.terms.len()), AtomicUsize::new(0));
        let partials = (0..workers).into_par_iter().map(|_| {
            let mut partial = Partial::default();
            while let Some(term) = sum.terms.get(next.fetch_add(1, Ordering::Relaxed)) {
                self.add_term(&mut partial, term, sides, column)?;
            }
            Ok(partial)
        });
        let Partial { mut before, mut after } =
            (partials.try_reduce(Partial::default, |mut a, b| {
                a.before.add(ring, sides, 1, Cow::Owned(b.before));
                a.after.add(ring, sides, 1, Cow::Owned(b.after));
                Ok::<_, Error>(a)
            }))?;
        if sum.constant != 0 {
            let v = sides.v.then(|| self.parameters.gadget(sum.constant));
            before.add(ring, sides, 1, Cow::Owned(Wire { x: sum.constant, u: None, v }));
        }
        if let Some(column) = column {
            let terms = std::mem::take(&mut before);
            after.add(ring, sides, 1, Cow::Owned(terms.times(ring, sides, terms.x, column)));
        }
        after.u.iter_mut().chain(&mut after.v).for_each(|side| ring.interpolate(side));
        after.add(ring, sides, 1, Cow::Owned(before));
        Ok(after)
    }

    fn add_term(
        &self,
        partial: &mut Partial,
        term: &Term,
        sides: Sides,
        column: Option<&Right>,
    ) -> Result<(), Error> {
        let (ring, c) = (self.parameters.ring(), term.coefficient);
        let with_v = Sides { v: true, ..sides };
        match &term.source {
            Source::Input(slot) => {
                partial.before.add(ring, sides, c, Cow::Owned((self.inputs)(*slot, sides)?));
            }
            Source::Stored(at) => {
                partial.before.add(ring, sides, c, Cow::Borrowed(&self.stored[*at]))
            }
            Source::Square(operand) => {
                let operand = self.sum(operand, with_v, None)?;
                self.add_product(partial, c, [&operand, &operand], sides, column);
            }
            Source::Product(operands) => {
                let (first, second) = rayon::join(
                    || self.sum(&operands[0], with_v, None),
                    || self.sum(&operands[1], sides, None),
                );
                self.add_product(partial, c, [&first?, &second?], sides, column);
            }
        }
        self.progress.advance(1);
        Ok(())
    }

    fn add_product(
        &self,
        partial: &mut Partial,
        c: i64,
        [first, second]: [&Wire; 2],
        sides: Sides,
        column: Option<&Right>,
    ) {
        let (ring, modulus) = (self.parameters.ring(), self.parameters.ring().modulus());
        let u = first.u.as_ref().map(Cow::Borrowed);
        accumulate(ring, &mut partial.before.u, modulus.mul(c, second.x), u);

        let x = modulus.mul(first.x, second.x);
        let product = first.v.as_ref().map_or(Wire { x, ..Wire::default() }, |v| {
            let digits = self.parameters.decompose(v);
            let right = match column {
                Some(column) => ring.mul_to_right(&digits, column),
                None => ring.right(&digits),
            };
            second.times(ring, sides, x, &right)
        });
        partial.after.add(ring, sides, c, Cow::Owned(product));
    }
}
