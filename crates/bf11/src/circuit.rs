//! Running a program on signatures or on labels, with long sums in parallel.

use std::{borrow::Cow, convert::Infallible, slice};

use hs_core::{
    Error, Program,
    program::{Algebra, Gate},
    progress::Stage,
};
use rayon::prelude::*;

use crate::params::Ring;

/// The coefficients that a task should cover, so that it outweighs waking a thread.
const TASK_COEFFICIENTS: usize = 1 << 12;

/// A commutative ring, with an element for each slot of a dataset.
pub(crate) trait Arithmetic: Sync {
    type Element: Clone + Send + Sync;

    fn input(&self, slot: usize) -> Result<Self::Element, Error>;

    fn constant(&self, value: i64) -> Self::Element;

    fn add_multiple(&self, sum: &mut Self::Element, factor: i64, term: &Self::Element);

    fn product(&self, left: &Self::Element, right: &Self::Element) -> Self::Element;
}

/// The program's outputs. `activity` names the work in progress reports.
pub(crate) fn run<A: Arithmetic>(
    arithmetic: &A,
    program: &Program,
    ring: Ring,
    activity: &str,
) -> Result<Vec<A::Element>, Error> {
    let steps = program.gates().iter().flat_map(Gate::operands).count() + program.slots().len();
    let stage = Stage::start(activity, steps as u64);
    let task_len = TASK_COEFFICIENTS / ring.degree();
    let inputs = program.slots().par_iter().with_min_len(task_len).map(|&slot| {
        stage.advance(1);
        arithmetic.input(slot)
    });
    let inputs = inputs.collect::<Result<Vec<_>, Error>>()?;
    let Ok(outputs) =
        program.run(&mut Runner { arithmetic, inputs: inputs.iter(), task_len, stage });
    Ok(outputs.iter().map(|wire| wire.element(arithmetic).into_owned()).collect())
}

#[derive(Clone)]
enum Wire<'a, E> {
    Input(&'a E),
    /// A product of two inputs, put off until it is used. A sum of many then takes them in
    /// parallel and never holds them all.
    Pair(&'a E, &'a E),
    Derived(E),
}

impl<E: Clone> Wire<'_, E> {
    fn element(&self, arithmetic: &impl Arithmetic<Element = E>) -> Cow<'_, E> {
        match self {
            Self::Input(element) => Cow::Borrowed(element),
            Self::Pair(left, right) => Cow::Owned(arithmetic.product(left, right)),
            Self::Derived(element) => Cow::Borrowed(element),
        }
    }
}

struct Runner<'a, A: Arithmetic> {
    arithmetic: &'a A,
    /// A program asks for its inputs once each, in the order of its slots.
    inputs: slice::Iter<'a, A::Element>,
    task_len: usize,
    stage: Stage,
}

impl<'a, A: Arithmetic> Runner<'a, A> {
    fn sum(&self, terms: &[(i64, &Wire<'a, A::Element>)], constant: i64) -> A::Element {
        if terms.len() >= 2 * self.task_len {
            let (left, right) = terms.split_at(terms.len() / 2);
            let (mut sum, rest) = rayon::join(|| self.sum(left, constant), || self.sum(right, 0));
            self.arithmetic.add_multiple(&mut sum, 1, &rest);
            return sum;
        }
        let mut sum = self.arithmetic.constant(constant);
        for (factor, wire) in terms {
            self.arithmetic.add_multiple(&mut sum, *factor, &wire.element(self.arithmetic));
        }
        self.stage.advance(terms.len() as u64);
        sum
    }
}

impl<'a, A: Arithmetic> Algebra for Runner<'a, A> {
    type Value = Wire<'a, A::Element>;
    type Error = Infallible;

    fn input(&mut self, _slot: usize) -> Result<Self::Value, Infallible> {
        Ok(Wire::Input(self.inputs.next().expect("there is one input for each slot")))
    }

    fn linear(
        &mut self,
        terms: &[(i64, &Self::Value)],
        constant: i64,
    ) -> Result<Self::Value, Infallible> {
        Ok(Wire::Derived(self.sum(terms, constant)))
    }

    fn product(
        &mut self,
        left: &Self::Value,
        right: &Self::Value,
    ) -> Result<Self::Value, Infallible> {
        self.stage.advance(2);
        if let (Wire::Input(left), Wire::Input(right)) = (left, right) {
            return Ok(Wire::Pair(left, right));
        }
        let (left, right) = (left.element(self.arithmetic), right.element(self.arithmetic));
        Ok(Wire::Derived(self.arithmetic.product(&left, &right)))
    }
}
