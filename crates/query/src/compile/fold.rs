//! Sums over a join that is never written out, in Yannakakis's order.
//!
//! A term may read the rows that a row is joined to. It is multiplied out into products of one
//! factor from each side, and the other side's factor is replaced by its sum over those rows:
//! `Σ (a.x + b.y)` becomes `Σ_a (a.x·Σ_b 1 + Σ_b b.y)`.

use std::collections::{BTreeMap, HashMap};

use num_traits::Signed;

use super::{
    Compiler,
    part::{Linked, Part},
    quotient::{Quantity, Sign},
};
use crate::{Error, Gate, Wire, circuit::ONE, error::at_most, limits};

/// For each wire of the other side, or for none, the wire of this side that multiplies it.
type Products = BTreeMap<Option<Wire>, Wire>;

impl Compiler {
    /// On each row of `part`, the sum of `wire` over all the joined rows that it stands for.
    pub(super) fn weighted(&mut self, part: &Part, wire: Wire) -> Result<Wire, Error> {
        let mut wire = self.gates(part.frame).mul(part.factor, wire);
        let is_natural = !self.gates(part.frame).bounds(wire).lo.is_negative();
        for linked in part.folds() {
            let mut terms = Vec::new();
            for (theirs, own) in self.products(part.frame, linked, wire)? {
                let mut sum = self.summed(linked, theirs.unwrap_or(ONE))?;
                let gates = self.gates(part.frame);
                if theirs.is_none() && linked.is_outer {
                    // A row with no match stands for itself.
                    let alone = gates.test(Sign::Zero, sum);
                    sum = gates.sum([sum, alone]);
                }
                terms.push(gates.mul(own, sum));
            }
            wire = self.gates(part.frame).sum(terms);
        }
        Ok(if is_natural { self.gates(part.frame).natural(wire) } else { wire })
    }

    fn summed(&mut self, linked: &Linked, wire: Wire) -> Result<Wire, Error> {
        let term = self.weighted(&linked.part, wire)?;
        let sum = self.sum(self.plan.links[linked.link].to, 0, term, self.size(linked.part.frame));
        Ok(self.pulled(linked.link, sum))
    }

    fn products(&mut self, frame: usize, linked: &Linked, root: Wire) -> Result<Products, Error> {
        // Only the wires that read the other side are here.
        let mut known = HashMap::<Wire, Products>::new();
        let of = |known: &HashMap<_, Products>, wire| {
            known.get(&wire).cloned().unwrap_or([(None, wire)].into())
        };
        for wire in self.plan.frames[frame].cone([root], |_| false) {
            let mut parts = Vec::new();
            match self.gates(frame).circuit.gates()[wire].clone() {
                Gate::Input(Quantity::Folded(link, theirs)) if link == linked.link => {
                    parts.push((Some(theirs), ONE))
                }
                Gate::Linear(terms) if terms.iter().any(|term| known.contains_key(&term.1)) => {
                    for (coefficient, operand) in terms {
                        for (theirs, own) in of(&known, operand) {
                            parts.push((theirs, self.gates(frame).scale(coefficient.clone(), own)));
                        }
                    }
                }
                Gate::Product(left, right)
                    if known.contains_key(&left) || known.contains_key(&right) =>
                {
                    for (one, own) in of(&known, left) {
                        for (other, more) in of(&known, right) {
                            let both = one
                                .zip(other)
                                .map(|(a, b)| self.gates(linked.part.frame).mul(a, b));
                            parts.push((both.or(one).or(other), self.gates(frame).mul(own, more)));
                        }
                    }
                }
                _ => continue,
            }
            self.spend(parts.len())?;
            let mut products = Products::new();
            for (theirs, own) in parts {
                // In an inner join, every joined row has a row of the other side.
                let theirs = theirs.filter(|&it| it != ONE || linked.is_outer);
                let sum =
                    self.gates(frame).sum(products.get(&theirs).copied().into_iter().chain([own]));
                products.insert(theirs, sum);
            }
            at_most(products.len(), limits::MONOMIALS, "products in a term over a join")?;
            known.insert(wire, products);
        }
        Ok(of(&known, root))
    }
}
