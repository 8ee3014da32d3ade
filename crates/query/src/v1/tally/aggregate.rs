//! Each aggregate as sums of terms, or as an order statistic.

use std::collections::BTreeSet;

use num_bigint::BigInt;
use num_rational::BigRational;
use num_traits::{One, Signed, Zero};
use serde::Serialize;

use super::{Origin, Tally, term::RowValue};
use crate::{
    Aggregate, Bounds, Error, Expression, Function, Kind, PairStatistic, Predicate, Statistic,
    Wire,
    circuit::{Builder, ONE, ZERO, small},
    compile::quotient::{Quantity, Quotient},
    plan::ratio,
    statistic::{Moments, Variable},
};

/// A wire of the row circuit that each group sums.
#[derive(Clone, Debug)]
pub(crate) struct Term {
    /// The wire.
    pub wire: Wire,
    /// Those of a sum.
    pub bounds: Bounds,
}

/// An order statistic.
#[derive(Clone, Debug)]
pub(crate) struct Rank {
    /// Its column, which has steps.
    pub column: usize,
    /// Which cell it is.
    pub position: Position,
    /// The aggregate's own filter, in the row circuit.
    pub passing: Wire,
    /// That filter, where the column has a cell.
    pub counted: Wire,
    /// The sum of `counted`, in the group circuit.
    pub count: Wire,
}

/// Among `n` cells, the `k`-th smallest for the least whole `k ≥ share·n`, or with `past` for the
/// least `k > share·n`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Position {
    pub share: BigRational,
    pub past: bool,
}

impl Position {
    /// `[a, b, c]` such that `a·n + b·before + c ≥ 0` just if `before < k`: the cell is beyond
    /// the `before` smallest.
    pub fn beyond(&self) -> [BigInt; 3] {
        [self.share.numer().clone(), -self.share.denom(), (i32::from(self.past) - 1).into()]
    }

    /// `k − 1`, for an `n` of at least 1.
    pub fn index(&self, n: usize) -> usize {
        let [by_count, by_before, offset] = self.beyond();
        usize::try_from((by_count * n + offset) / -by_before).expect("it is below n")
    }
}

impl Rank {
    /// What a digest covers of it.
    pub fn stored(&self) -> impl Serialize + use<> {
        (self.column, ratio(&self.position.share), self.position.past, self.passing, self.count)
    }
}

/// The rows that an aggregate takes.
pub(crate) struct Scope {
    /// Wires of the row circuit that are all 1 on them.
    needs: BTreeSet<Wire>,
    /// Their number in a group.
    pub count: Wire,
}

impl Tally {
    /// The wire of the group circuit that is a group's sum of `wire`, a wire of the row circuit.
    pub fn total(&mut self, wire: Wire) -> Wire {
        let rows = self.rows.schema.rows();
        match wire {
            ZERO => ZERO,
            // The schema gives this away, and is certified.
            ONE if self.filter == ONE && self.keys.is_empty() => self.groups.constant(rows),
            _ => {
                let known = self.terms.iter().position(|term| term.wire == wire);
                let index = known.unwrap_or(self.terms.len());
                let bounds = self.rows.gates.circuit.bounds(wire).scaled(&rows.into()).or_zero();
                if known.is_none() {
                    self.terms.push(Term { wire, bounds: bounds.clone() });
                }
                self.groups.input(Quantity::Sum(index), bounds)
            }
        }
    }

    /// The rows that pass `filter` and on which all of `needs` are 1.
    fn scope(
        &mut self,
        mut needs: BTreeSet<Wire>,
        filter: Option<&Predicate>,
    ) -> Result<Scope, Error> {
        needs.remove(&ONE);
        needs.insert(self.rows.passing(filter)?);
        let counted = self.rows.gates.product(needs.iter().copied());
        Ok(Scope { needs, count: self.total(counted) })
    }

    /// The rows that an order statistic of `column` takes.
    pub fn cells_of(&mut self, column: usize, filter: Option<&Predicate>) -> Result<Scope, Error> {
        let needs = [self.rows.present(column)?].into();
        self.scope(needs, filter)
    }

    pub fn aggregate(&mut self, aggregate: &Aggregate) -> Result<Origin, Error> {
        let filter = aggregate.filter.as_ref();
        let count = |scope: Scope| Quotient::new(One::one(), scope.count, ONE, &[]);
        Ok(Origin::Sums(match &aggregate.function {
            Function::CountRows => count(self.scope(BTreeSet::new(), filter)?),
            Function::Of(Statistic::Count, Expression::Column(column)) => {
                count(self.cells_of(*column, filter)?)
            }
            Function::Of(statistic, x) => self.statistic(*statistic, x, filter)?,
            Function::OfPairs(statistic, y, x) => self.pair_statistic(*statistic, y, x, filter)?,
            Function::Quantile(column, share) => {
                return Ok(Origin::Rank(self.rank(*column, position(share)?, filter)?));
            }
            Function::Median(column) => {
                let lower = position(&BigRational::new(1.into(), 2.into()))?;
                let upper = Position { past: true, ..lower.clone() };
                let lower = self.rank(*column, lower, filter)?;
                return Ok(match self.rows.schema.column(*column)?.kind {
                    Kind::Category(_) | Kind::Boolean => Origin::Rank(lower),
                    _ => Origin::Median(lower, self.rank(*column, upper, filter)?),
                });
            }
        }))
    }

    fn rank(
        &mut self,
        column: usize,
        position: Position,
        filter: Option<&Predicate>,
    ) -> Result<usize, Error> {
        self.rows.schema.stepped(column)?;
        let scope = self.cells_of(column, filter)?;
        let passing = self.rows.passing(filter)?;
        let same = |r: &Rank| (r.column, r.passing, &r.position) == (column, passing, &position);
        if let Some(known) = self.ranks.iter().position(same) {
            return Ok(known);
        }
        let counted = self.rows.gates.product(scope.needs);
        self.ranks.push(Rank { column, position, passing, counted, count: scope.count });
        Ok(self.ranks.len() - 1)
    }

    fn statistic(
        &mut self,
        statistic: Statistic,
        x: &Expression,
        filter: Option<&Predicate>,
    ) -> Result<Quotient, Error> {
        let x = self.rows.value(x, 0)?;
        let scope = self.scope(x.needs.clone(), filter)?;
        Summed { tally: self, scope, operands: &[x] }.statistic(statistic)
    }

    fn pair_statistic(
        &mut self,
        statistic: PairStatistic,
        y: &Expression,
        x: &Expression,
        filter: Option<&Predicate>,
    ) -> Result<Quotient, Error> {
        let (y, x) = (self.rows.value(y, 0)?, self.rows.value(x, 0)?);
        let scope = self.scope(&y.needs | &x.needs, filter)?;
        Summed { tally: self, scope, operands: &[x, y] }.pair_statistic(statistic)
    }
}

/// The arguments of one aggregate. Each sum that a formula asks for becomes a term.
struct Summed<'a> {
    tally: &'a mut Tally,
    scope: Scope,
    /// `x`, and then `y` if there is one.
    operands: &'a [RowValue],
}

impl Summed<'_> {
    fn total(&mut self, value: &RowValue) -> Wire {
        let term = self.tally.rows.masked(value, &self.scope.needs);
        self.tally.total(term)
    }
}

impl Moments for Summed<'_> {
    type Error = Error;

    fn gates(&mut self) -> &mut Builder<Quantity> {
        &mut self.tally.groups
    }

    fn count(&self) -> Wire {
        self.scope.count
    }

    fn unit(&self, of: Variable) -> BigRational {
        self.operands[of as usize].unit.clone()
    }

    fn sum(&mut self, of: Variable) -> Result<Wire, Error> {
        Ok(self.total(&self.operands[of as usize]))
    }

    fn sum_of_products(&mut self, a: Variable, b: Variable) -> Result<Wire, Error> {
        let (a, b) = (&self.operands[a as usize], &self.operands[b as usize]);
        let product = self.tally.rows.times(a, b)?;
        Ok(self.total(&product))
    }
}

/// Where the quantile for `share` stands.
pub(crate) fn position(share: &BigRational) -> Result<Position, Error> {
    if share.is_negative() || *share > One::one() {
        return Err(Error::ShareOutOfRange);
    }
    Ok(Position { share: small(share.clone())?, past: share.is_zero() })
}
