//! Frames of groups, their sums, and the links that look them up.

use num_bigint::BigInt;
use num_traits::One;

use super::{Compiler, quotient::Quantity};
use crate::{
    Bounds, Wire,
    circuit::{ONE, ZERO},
    plan::{Groups, Link, Rows, Side},
};

/// Keys that are looked up get a row for every value, while that takes no more than so many times
/// the rows that have them. It spares the proof that they are distinct.
const SPREAD: usize = 4;
const ALWAYS_DENSE: usize = 256;
/// The parts of a key are one number while it has no more bits than this.
const PACKED_BITS: u64 = 200;

impl Compiler {
    pub(super) fn groups(&mut self, frame: usize) -> &mut Groups {
        match &mut self.plan.frames[frame].rows {
            Rows::Groups(groups) => groups,
            _ => unreachable!("it was made with groups"),
        }
    }

    pub(super) fn row_number(&mut self, frame: usize) -> Wire {
        match self.size(frame) {
            1 => ZERO,
            size => self.gates(frame).input(Quantity::RowNumber, Bounds::new(0, size - 1)),
        }
    }

    /// A frame with a row for each of the keys below `size`, or with no key just one.
    pub(super) fn dense(&mut self, sources: Vec<Side>, size: usize) -> usize {
        let is_dense = sources.iter().any(|source| !source.key.is_empty());
        let frame =
            self.frame(Rows::Groups(Groups { sources, is_dense, ..Groups::default() }), size);
        self.groups(frame).key = Vec::from_iter(is_dense.then(|| self.row_number(frame)));
        frame
    }

    /// A frame with a row for each key whose rows have a `weight`, and at most `size` of them. `count`
    /// has the bounds of a group's weight.
    fn sparse(
        &mut self,
        source: Side,
        weight: Wire,
        key: &[Bounds],
        count: Bounds,
        size: usize,
    ) -> usize {
        let size = usize::try_from(values(key)).map_or(size, |values| values.min(size));
        let groups =
            Groups { sources: vec![source], terms: vec![(0, weight)], ..Groups::default() };
        let frame = self.frame(Rows::Groups(groups), size);
        let gates = self.gates(frame);
        gates.input(Quantity::Sum(0), count);
        let part =
            |(index, bounds): (usize, &Bounds)| gates.input(Quantity::Key(index), bounds.clone());
        self.groups(frame).key = key.iter().enumerate().map(part).collect();
        frame
    }

    /// The groups of `source`, in which each row counts `weight` times.
    pub(super) fn grouped(&mut self, source: Side, weight: Wire) -> usize {
        if source.key.is_empty() {
            return self.dense(vec![source], 1);
        }
        let (size, gates) = (self.size(source.frame), self.gates(source.frame));
        let key: Vec<_> = source.key.iter().map(|&part| gates.bounds(part).clone()).collect();
        let count = Bounds::new(1, (&gates.bounds(weight).hi * size).max(One::one()));
        self.sparse(source, weight, &key, count, size)
    }

    /// A link by which each row of `visitor` finds the sums over the rows of `source` with its key.
    /// There are at most `per_key` of those, and each counts `weight` times.
    pub(super) fn over(
        &mut self,
        source: Side,
        visitor: Side,
        weight: Wire,
        per_key: usize,
    ) -> usize {
        let rows = self.size(source.frame).saturating_add(self.size(visitor.frame));
        let ([source, mut visitor], key) = self.packed([source, visitor]);
        let dense = usize::try_from(values(&key)).ok();
        let frame = match dense
            .filter(|&size| size <= rows.saturating_mul(SPREAD).max(ALWAYS_DENSE))
        {
            Some(size) => self.dense(vec![source], size),
            None => {
                let count = Bounds::new(0, &self.gates(source.frame).bounds(weight).hi * per_key);
                self.sparse(source, weight, &key, count, rows)
            }
        };
        let mask = if key.is_empty() { std::mem::replace(&mut visitor.on, ONE) } else { ONE };
        let by = self.groups(frame).key.clone();
        let link = self.link(visitor, frame, by);
        self.groups(frame).visitor = Some(link);
        self.masks.insert(link, mask);
        link
    }

    /// Both keys in as few parts as can be, each from 0 up, with the bounds of those.
    fn packed(&mut self, mut sides: [Side; 2]) -> ([Side; 2], Vec<Bounds>) {
        let keys = sides.each_mut().map(|side| std::mem::take(&mut side.key));
        let mut sizes: Vec<BigInt> = Vec::new();
        for (&left, &right) in keys[0].iter().zip(&keys[1]) {
            let of_left = self.gates(sides[0].frame).bounds(left).clone();
            let bounds = of_left.or(self.gates(sides[1].frame).bounds(right));
            let size: BigInt = &bounds.hi - &bounds.lo + 1;
            let lower = sizes.pop_if(|lower| (&*lower * &size).bits() <= PACKED_BITS);
            let stride = lower.clone().unwrap_or_else(One::one);
            for (side, wire) in sides.iter_mut().zip([left, right]) {
                let rest = lower.as_ref().and_then(|_| side.key.pop()).unwrap_or(ZERO);
                let terms =
                    [(One::one(), rest), (stride.clone(), wire), (-&stride * &bounds.lo, ONE)];
                side.key.push(self.gates(side.frame).linear(terms));
            }
            sizes.push(stride * size);
        }
        (sides, sizes.into_iter().map(|size| Bounds::new(0, size - 1)).collect())
    }

    pub(super) fn link(&mut self, from: Side, to: usize, by: Vec<Wire>) -> usize {
        self.plan.links.push(Link { from, to, by, is_used: false });
        self.plan.links.len() - 1
    }

    /// A wire of the row that a link finds. One that is not a constant is 0 where the link is off.
    pub(super) fn pulled(&mut self, link: usize, wire: Wire) -> Wire {
        let Link { from: Side { frame, on, .. }, to, .. } = self.plan.links[link];
        let mask = self.masks.get(&link).copied().unwrap_or(ONE);
        let source = self.gates(to);
        let bounds =
            if on == ONE { source.bounds(wire).clone() } else { source.bounds(wire).or_zero() };
        let (constant, gates) = (source.as_constant(wire), self.gates(frame));
        let pulled = match constant {
            Some(constant) => gates.constant(constant),
            None => gates.input(Quantity::Pulled(link, wire), bounds),
        };
        gates.mul(mask, pulled)
    }

    /// A group's sum of `wire` over one of its sources, of which it has at most so many `rows`.
    pub(super) fn sum(&mut self, frame: usize, source: usize, wire: Wire, rows: usize) -> Wire {
        let Side { frame: summed, on, key } = self.groups(frame).sources[source].clone();
        if wire == ZERO || on == ZERO {
            return ZERO;
        }
        // The schema gives the number of rows away, and is certified.
        if let (Rows::Table, ONE, []) = (&self.plan.frames[summed].rows, on, &key[..])
            && let Some(constant) = self.gates(summed).as_constant(wire)
        {
            let total = constant * self.size(summed);
            return self.gates(frame).constant(total);
        }
        let bounds = self.gates(summed).bounds(wire).scaled(&rows.into()).or_zero();
        let terms = &mut self.groups(frame).terms;
        let index = terms.iter().position(|&term| term == (source, wire)).unwrap_or_else(|| {
            terms.push((source, wire));
            terms.len() - 1
        });
        self.gates(frame).input(Quantity::Sum(index), bounds)
    }
}

/// How many keys have parts within these bounds.
fn values(key: &[Bounds]) -> BigInt {
    key.iter().map(|part| &part.hi - &part.lo + 1).product()
}
