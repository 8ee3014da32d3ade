//! Several values in one form, so that they can be chosen among, stacked, or matched as keys.

use std::collections::BTreeSet;

use num_integer::Integer;
use num_rational::BigRational;
use num_traits::{One, Signed};

use super::{Compiler, quotient::Quotient, value::Typed};
use crate::{
    Error, Wire,
    circuit::{ONE, ZERO, small},
    plan::Type,
};

/// Each value is `unit·top/bottom`, or its root. Its `top` is 0 where it is not `defined`.
pub(super) struct Common {
    pub kind: Type,
    unit: BigRational,
    root: bool,
    pub tops: Vec<Wire>,
    bottoms: Vec<Wire>,
    pub defined: Vec<Wire>,
}

impl Common {
    /// Whether two values are equal just if their tops are.
    pub fn is_exact(&self) -> bool {
        !self.root && self.bottoms.iter().all(|&bottom| bottom == ONE)
    }

    /// One value, each of whose wires `merge` makes from that wire of all the values.
    pub fn merged(self, mut merge: impl FnMut(&[Wire]) -> Wire) -> Typed {
        let top = merge(&self.tops);
        let mut unless_ones =
            |wires: &[Wire]| if wires.iter().all(|&it| it == ONE) { ONE } else { merge(wires) };
        let (bottom, defined) = (unless_ones(&self.bottoms), unless_ones(&self.defined));
        let number =
            Quotient { root: self.root, ..Quotient::new(self.unit, top, bottom, &[defined]) };
        Typed { kind: self.kind, number: number.into() }
    }
}

/// The type that holds the values of both.
pub(super) fn joint(one: Type, other: &Type) -> Result<Type, Error> {
    Ok(match (one, other) {
        (kind, Type::Null) => kind,
        (kind, _) if kind == *other => kind,
        (Type::Null, _) | (Type::Label(_), Type::Text(_)) => other.clone(),
        (Type::Label(some), Type::Label(more)) => Type::Label(
            BTreeSet::from_iter(some.iter().chain(more.iter())).into_iter().cloned().collect(),
        ),
        (text @ Type::Text(_), Type::Label(_) | Type::Text(_)) => text,
        (Type::Date | Type::Timestamp, Type::Date | Type::Timestamp) => Type::Timestamp,
        _ => return Err(Error::BadFormula("it compares or mixes values of different types")),
    })
}

impl Compiler {
    /// Each of the `values` comes after its frame.
    pub(super) fn common(&mut self, values: Vec<(usize, Typed)>) -> Result<Common, Error> {
        let mut kind = Type::Null;
        for (_, value) in &values {
            kind = joint(kind, &value.kind)?;
            self.spend(if let Type::Label(labels) = &kind { labels.len() / 4 } else { 0 })?;
        }
        let root = values.iter().any(|(_, value)| !value.number.roots.is_empty());
        let mut numbers = Vec::new();
        for (frame, value) in values {
            let number = self.converted(frame, value, &kind)?.single()?;
            numbers
                .push((frame, if root { self.gates(frame).under_root(number)? } else { number }));
        }

        let mut units = numbers.iter().filter(|it| it.1.top != ZERO).map(|it| it.1.unit.abs());
        let first = units.next().unwrap_or_else(One::one);
        let unit = units.try_fold(first, |a, b| {
            small(BigRational::new(a.numer().gcd(b.numer()), a.denom().lcm(b.denom())))
        })?;
        let mut common =
            Common { kind, unit, root, tops: vec![], bottoms: vec![], defined: vec![] };
        for (frame, number) in numbers {
            let needs = self.needs(frame, &number.guards);
            let (top, gates) = (self.masked(frame, number.top, &needs), self.gates(frame));
            common.tops.push(gates.scale((number.unit / &common.unit).to_integer(), top));
            common.bottoms.push(number.bottom);
            common.defined.push(gates.product(needs));
        }
        Ok(common)
    }
}
