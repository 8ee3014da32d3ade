//! Small circuits over the integers, with each wire's degree and interval.

use std::{
    collections::{BTreeMap, HashMap},
    hash::Hash,
};

use hs_core::{envelope, wire::Integer};
use num_bigint::BigInt;
use num_integer::Integer as _;
use num_rational::BigRational;
use num_traits::{One, Signed, Zero};
use serde::Serialize;

use crate::{Error, error::at_most, limits};

/// The index of a gate, which stands for its value.
pub type Wire = usize;

/// One step of a circuit. Operands are earlier gates.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Gate<I> {
    /// A value from outside. No two gates have the same input.
    Input(I),
    /// `Σ coefficient·operand`, with no constant term. It is 0 if it has no terms.
    Linear(Vec<(BigInt, Wire)>),
    /// The product of two operands.
    Product(Wire, Wire),
}

/// The least and the greatest value that a wire can have.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Bounds {
    /// No value is less.
    pub lo: BigInt,
    /// No value is greater.
    pub hi: BigInt,
}

impl Bounds {
    /// From `lo` to `hi`.
    pub fn new(lo: impl Into<BigInt>, hi: impl Into<BigInt>) -> Self {
        Self { lo: lo.into(), hi: hi.into() }
    }

    /// The bit length of the largest magnitude.
    pub fn bits(&self) -> u64 {
        self.lo.bits().max(self.hi.bits())
    }

    /// Those of a multiple.
    #[must_use]
    pub fn scaled(&self, factor: &BigInt) -> Self {
        let (lo, hi) = (&self.lo * factor, &self.hi * factor);
        if factor.is_negative() { Self { lo: hi, hi: lo } } else { Self { lo, hi } }
    }

    /// Those of a sum.
    #[must_use]
    pub fn plus(&self, other: &Self) -> Self {
        Self { lo: &self.lo + &other.lo, hi: &self.hi + &other.hi }
    }

    /// The least that hold these and 0.
    #[must_use]
    pub fn or_zero(&self) -> Self {
        Self { lo: self.lo.clone().min(BigInt::ZERO), hi: self.hi.clone().max(BigInt::ZERO) }
    }

    /// The least that hold these and the `other`.
    #[must_use]
    pub fn or(&self, other: &Self) -> Self {
        Self { lo: (&self.lo).min(&other.lo).clone(), hi: (&self.hi).max(&other.hi).clone() }
    }

    /// Whether `value` is within them.
    pub fn contains(&self, value: &BigInt) -> bool {
        self.lo <= *value && *value <= self.hi
    }

    /// Those of a product.
    #[must_use]
    pub fn times(&self, other: &Self) -> Self {
        let (a, b) = (self.scaled(&other.lo), self.scaled(&other.hi));
        Self { lo: a.lo.min(b.lo), hi: a.hi.max(b.hi) }
    }
}

/// Gates in order of evaluation, on inputs of the type `I`.
#[derive(Clone, Debug)]
pub struct Circuit<I> {
    gates: Vec<Gate<I>>,
    degrees: Vec<u32>,
    bounds: Vec<Bounds>,
}

impl<I> Circuit<I> {
    /// The gates.
    pub fn gates(&self) -> &[Gate<I>] {
        &self.gates
    }

    /// A wire's degree in the inputs.
    pub fn degree(&self, wire: Wire) -> u32 {
        self.degrees[wire]
    }

    /// The values that a wire can have on real data.
    pub fn bounds(&self, wire: Wire) -> &Bounds {
        &self.bounds[wire]
    }

    /// The value of every wire. `given` works out an input, and is shown the wires so far.
    pub(crate) fn run<T: Signed + Clone + From<BigInt>>(
        &self,
        given: impl Fn(&I, &[T]) -> T,
    ) -> Vec<T> {
        let mut wires: Vec<T> = Vec::with_capacity(self.gates.len());
        for gate in &self.gates {
            let value = |wire: &Wire| wires[*wire].clone();
            wires.push(match gate {
                Gate::Input(input) => given(input, &wires),
                Gate::Linear(terms) => {
                    let parts = terms.iter().map(|(c, wire)| T::from(c.clone()) * value(wire));
                    parts.fold(T::zero(), |sum, part| sum + part)
                }
                Gate::Product(left, right) => value(left) * value(right),
            });
        }
        wires
    }

    /// The input that a wire is, if it is one.
    pub fn input(&self, wire: Wire) -> Option<&I> {
        if let Gate::Input(input) = &self.gates[wire] { Some(input) } else { None }
    }

    /// Marks the gates on which `roots` depend, and those themselves.
    pub(crate) fn reach(&self, roots: impl IntoIterator<Item = Wire>) -> Vec<bool> {
        let mut reached = vec![false; self.gates.len()];
        roots.into_iter().for_each(|root| reached[root] = true);
        for (wire, gate) in self.gates.iter().enumerate().rev() {
            match gate {
                _ if !reached[wire] => {}
                Gate::Input(_) => {}
                Gate::Linear(terms) => terms.iter().for_each(|term| reached[term.1] = true),
                Gate::Product(left, right) => (reached[*left], reached[*right]) = (true, true),
            }
        }
        reached
    }

    /// The part on which `roots` depend, and where each of its wires has moved to.
    pub(crate) fn pruned(&self, roots: impl IntoIterator<Item = Wire>) -> (Self, Vec<Wire>)
    where
        I: Clone,
    {
        let mut kept = Self { gates: vec![], degrees: vec![], bounds: vec![] };
        let mut moved = vec![Wire::MAX; self.gates.len()];
        for (wire, _) in self.reach(roots).iter().enumerate().filter(|(_, reached)| **reached) {
            moved[wire] = kept.gates.len();
            kept.gates.push(match &self.gates[wire] {
                Gate::Input(input) => Gate::Input(input.clone()),
                Gate::Linear(terms) => {
                    Gate::Linear(terms.iter().map(|(c, term)| (c.clone(), moved[*term])).collect())
                }
                Gate::Product(left, right) => Gate::Product(moved[*left], moved[*right]),
            });
            kept.degrees.push(self.degrees[wire]);
            kept.bounds.push(self.bounds[wire].clone());
        }
        (kept, moved)
    }

    pub(crate) fn digest(&self) -> [u8; 32]
    where
        I: Serialize,
    {
        #[derive(Serialize)]
        #[serde(rename_all = "kebab-case")]
        enum Stored<'a, I> {
            Input(&'a I),
            Linear(Vec<(Integer, Wire)>),
            Product(Wire, Wire),
        }
        let stored = self.gates.iter().map(|gate| match gate {
            Gate::Input(input) => Stored::Input(input),
            Gate::Linear(terms) => {
                Stored::Linear(terms.iter().map(|(c, term)| (Integer(c.clone()), *term)).collect())
            }
            Gate::Product(left, right) => Stored::Product(*left, *right),
        });
        envelope::digest(&stored.collect::<Vec<_>>())
    }
}

/// Refuses a constant that is too long to compute with.
pub(crate) fn small(number: BigRational) -> Result<BigRational, Error> {
    let bits = number.numer().bits().max(number.denom().bits());
    at_most(bits as usize, limits::BITS as usize, "bits in a number")?;
    Ok(number)
}

/// In every circuit of a query, the input that leaves any wire unchanged as a factor.
pub const ONE: Wire = 0;
/// In every circuit of a query, the sum of nothing.
pub const ZERO: Wire = 1;

/// Writes a circuit in which equal gates are one gate and constants are folded.
#[derive(Clone, Debug)]
pub(crate) struct Builder<I> {
    pub circuit: Circuit<I>,
    known: HashMap<Gate<I>, Wire>,
    size: usize,
    /// The first limit that was passed. From then on every new wire is [`ZERO`].
    fault: Option<Error>,
    pub most_gates: usize,
}

impl<I: Clone + Eq + Hash> Builder<I> {
    pub fn new(one: I, bounds: Bounds) -> Self {
        let circuit = Circuit { gates: vec![], degrees: vec![], bounds: vec![] };
        let mut builder = Self {
            circuit,
            known: HashMap::new(),
            size: 0,
            fault: None,
            most_gates: limits::GATES,
        };
        builder.input(one, bounds);
        builder.push(Gate::Linear(vec![]), 0, Bounds::new(0, 0));
        builder
    }

    /// Refuses a circuit that passed a limit. No wire means anything until this succeeds.
    pub fn check(&self) -> Result<(), Error> {
        self.fault.clone().map_or(Ok(()), Err)
    }

    pub fn bounds(&self, wire: Wire) -> &Bounds {
        self.circuit.bounds(wire)
    }

    pub fn input(&mut self, input: I, bounds: Bounds) -> Wire {
        self.push(Gate::Input(input), 1, bounds)
    }

    pub fn constant(&mut self, value: impl Into<BigInt>) -> Wire {
        self.linear([(value.into(), ONE)])
    }

    pub fn linear(&mut self, terms: impl IntoIterator<Item = (BigInt, Wire)>) -> Wire {
        let (mut merged, mut bounds) = (BTreeMap::<Wire, BigInt>::new(), Bounds::new(0, 0));
        for (coefficient, wire) in terms {
            let part = self.circuit.bounds[wire].scaled(&coefficient);
            bounds = bounds.plus(&part);
            match &self.circuit.gates[wire] {
                Gate::Linear(inner) => {
                    for (factor, operand) in inner {
                        *merged.entry(*operand).or_default() += factor * &coefficient;
                    }
                }
                _ => *merged.entry(wire).or_default() += coefficient,
            }
        }
        let terms = merged.into_iter().filter(|(_, c)| !c.is_zero());
        let terms: Vec<_> = terms.map(|(wire, c)| (c, wire)).collect();
        match &terms[..] {
            [(coefficient, wire)] if coefficient.is_one() => *wire,
            _ => {
                let degree = terms.iter().map(|term| self.circuit.degrees[term.1]).max();
                self.push(Gate::Linear(terms), degree.unwrap_or(0), bounds)
            }
        }
    }

    /// `Σ unit·wire` as one wire, in the largest positive unit that keeps its coefficients whole.
    pub fn combine<'a>(
        &mut self,
        parts: impl IntoIterator<Item = (&'a BigRational, Wire)>,
    ) -> Result<(Wire, BigRational), Error> {
        let parts: Vec<_> = parts.into_iter().filter(|&(_, wire)| wire != ZERO).collect();
        let mut unit = parts.first().map_or(One::one(), |(unit, _)| (*unit).clone());
        for (other, _) in &parts {
            let (top, bottom) = (unit.numer().gcd(other.numer()), unit.denom().lcm(other.denom()));
            unit = small(BigRational::new(top, bottom))?;
        }
        let terms = parts.iter().map(|&(own, wire)| ((own / &unit).to_integer(), wire));
        Ok((self.linear(terms), unit))
    }

    pub fn sum(&mut self, wires: impl IntoIterator<Item = Wire>) -> Wire {
        self.linear(wires.into_iter().map(|wire| (BigInt::one(), wire)))
    }

    pub fn sub(&mut self, left: Wire, right: Wire) -> Wire {
        self.linear([(1.into(), left), ((-1).into(), right)])
    }

    pub fn scale(&mut self, factor: impl Into<BigInt>, wire: Wire) -> Wire {
        self.linear([(factor.into(), wire)])
    }

    pub fn mul(&mut self, left: Wire, right: Wire) -> Wire {
        for (factor, other) in [(left, right), (right, left)] {
            if let Some(constant) = self.as_constant(factor) {
                return self.scale(constant, other);
            }
        }
        let Circuit { degrees, bounds, .. } = &self.circuit;
        let mut product = bounds[left].times(&bounds[right]);
        if left == right {
            product.lo = product.lo.max(BigInt::ZERO);
        }
        let degree = degrees[left].saturating_add(degrees[right]);
        self.push(Gate::Product(left.min(right), left.max(right)), degree, product)
    }

    pub fn product(&mut self, wires: impl IntoIterator<Item = Wire>) -> Wire {
        wires.into_iter().fold(ONE, |product, wire| self.mul(product, wire))
    }

    /// The multiple of [`ONE`] that a wire is, if it is one.
    pub fn as_constant(&self, wire: Wire) -> Option<BigInt> {
        match (wire, &self.circuit.gates[wire]) {
            (ONE, _) => Some(BigInt::one()),
            (ZERO, _) => Some(BigInt::ZERO),
            (_, Gate::Linear(terms)) if terms.len() == 1 && terms[0].1 == ONE => {
                Some(terms[0].0.clone())
            }
            _ => None,
        }
    }

    /// Records that a wire is never negative, which the caller knows and intervals do not show.
    pub fn natural(&mut self, wire: Wire) -> Wire {
        let bounds = &mut self.circuit.bounds[wire];
        bounds.lo = bounds.lo.clone().max(BigInt::ZERO);
        wire
    }

    /// Records that a wire is within these bounds too.
    pub fn narrow(&mut self, wire: Wire, known: &Bounds) -> Wire {
        // After a fault, any wire may be `ZERO`.
        if wire > ZERO {
            let Bounds { lo, hi } = &mut self.circuit.bounds[wire];
            (*lo, *hi) = (lo.clone().max(known.lo.clone()), hi.clone().min(known.hi.clone()));
        }
        wire
    }

    /// Records that a wire is always 0 or 1.
    pub fn boolean(&mut self, wire: Wire) -> Wire {
        let bounds = &mut self.circuit.bounds[wire];
        bounds.hi = bounds.hi.clone().min(BigInt::one());
        self.natural(wire)
    }

    fn push(&mut self, gate: Gate<I>, degree: u32, bounds: Bounds) -> Wire {
        if let Some(&wire) = self.known.get(&gate) {
            return wire;
        }
        self.size += if let Gate::Linear(terms) = &gate { 1 + terms.len() } else { 1 };
        if self.fault.is_none() {
            let size = at_most(self.size, self.most_gates, "steps in a query's circuit");
            let bits = at_most(bounds.bits() as usize, limits::BITS as usize, "bits in a number");
            self.fault = size.and(bits).err();
        }
        if self.fault.is_some() {
            return ZERO;
        }
        let wire = self.circuit.gates.len();
        self.known.insert(gate.clone(), wire);
        self.circuit.gates.push(gate);
        self.circuit.degrees.push(degree);
        self.circuit.bounds.push(bounds);
        wire
    }
}
