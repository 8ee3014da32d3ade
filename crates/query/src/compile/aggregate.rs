//! Each aggregate as a quotient of polynomials in sums of terms.

use std::collections::BTreeSet;

use num_rational::BigRational;
use num_traits::{One, Signed, Zero};

use super::{
    Compiler,
    quotient::{Quantity, Quotient, Sign},
    term::RowValue,
    words,
};
use crate::{
    Aggregate, Bounds, Error, Expression, Function, PairStatistic, Predicate, Statistic, Wire,
    circuit::{ONE, ZERO, small},
    query::{Position, Rank, Source, Term},
};

/// The rows that an aggregate takes.
pub(super) struct Scope {
    /// Wires of the row circuit that are all 1 on them.
    needs: BTreeSet<Wire>,
    /// Their number in a group.
    pub count: Wire,
    /// The aggregate's filter in words.
    pub words: String,
}

/// An argument of an aggregate, with its text.
struct Operand {
    value: RowValue,
    words: String,
}

impl Compiler {
    /// The wire of the group circuit that is a group's sum of `wire`, a wire of the row circuit.
    pub(super) fn total(&mut self, wire: Wire, words: String) -> Wire {
        let rows = self.rows.schema.rows();
        match wire {
            ZERO => ZERO,
            // The schema gives this away, and is certified.
            ONE if self.filter == ONE && !self.grouped => self.groups.constant(rows),
            _ => {
                let known = self.terms.iter().position(|term| term.wire == wire);
                let index = known.unwrap_or(self.terms.len());
                let bounds = self.rows.gates.circuit.bounds(wire).scaled(&rows.into());
                let bounds = Bounds::new(bounds.lo.min(0.into()), bounds.hi.max(0.into()));
                if known.is_none() {
                    self.terms.push(Term { wire, bounds: bounds.clone(), public: false, words });
                }
                self.groups.input(Quantity::Sum(index), bounds)
            }
        }
    }

    /// The rows that pass `filter` and on which all of `needs` are 1, for arguments named `names`.
    pub(super) fn scope(
        &mut self,
        mut needs: BTreeSet<Wire>,
        names: &str,
        filter: Option<&Predicate>,
    ) -> Result<Scope, Error> {
        needs.remove(&ONE);
        let with = if needs.is_empty() { String::new() } else { format!(" that have {names}") };
        needs.insert(self.rows.passing(filter)?);
        let words = words::filter(&self.rows.schema, filter);
        let counted = self.rows.gates.product(needs.iter().copied());
        let count = self.total(counted, format!("the number of rows{with}{words}"));
        Ok(Scope { needs, count, words })
    }

    /// The rows that an order statistic of `column` takes.
    pub(super) fn cells_of(
        &mut self,
        column: usize,
        filter: Option<&Predicate>,
    ) -> Result<Scope, Error> {
        let needs = [self.rows.present(column)?].into();
        self.scope(needs, &words::column(&self.rows.schema, column), filter)
    }

    pub(super) fn aggregate(&mut self, aggregate: &Aggregate) -> Result<Source, Error> {
        let filter = aggregate.filter.as_ref();
        let count = |scope: Scope| Quotient::new(One::one(), scope.count, ONE, &[]);
        Ok(Source::Sums(match &aggregate.function {
            Function::CountRows => count(self.scope(BTreeSet::new(), "", filter)?),
            Function::Of(Statistic::Count, Expression::Column(column)) => {
                count(self.cells_of(*column, filter)?)
            }
            Function::Of(statistic, x) => self.statistic(*statistic, x, filter)?,
            Function::OfPairs(statistic, y, x) => self.pair_statistic(*statistic, y, x, filter)?,
            Function::Quantile(column, share) => {
                return Ok(Source::Rank(self.rank(*column, position(share)?, filter)?));
            }
            Function::Median(column) => {
                let lower = position(&BigRational::new(1.into(), 2.into()))?;
                let upper = Position { past: true, ..lower.clone() };
                let lower = self.rank(*column, lower, filter)?;
                return Ok(match self.rows.schema.column(*column)?.kind {
                    crate::Kind::Category(_) => Source::Rank(lower),
                    _ => Source::Median(lower, self.rank(*column, upper, filter)?),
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
        let name = words::column(&self.rows.schema, column);
        let words = format!("{} of {name}{}", position.words(), scope.words);
        let counted = self.rows.gates.product(scope.needs);
        self.ranks.push(Rank { column, position, passing, counted, count: scope.count, words });
        Ok(self.ranks.len() - 1)
    }

    fn operand(&mut self, expression: &Expression) -> Result<Operand, Error> {
        let value = self.rows.value(expression, 0)?;
        Ok(Operand { value, words: words::expression(&self.rows.schema, expression) })
    }

    /// `Σx` over the scope, in the unit of `x`.
    fn sum(&mut self, x: &Operand, scope: &Scope) -> Wire {
        let term = self.rows.masked(&x.value, &scope.needs);
        self.total(term, format!("the sum of {}{}", x.words, scope.words))
    }

    /// `n·Σxy − Σx·Σy`, which is `n²` times the covariance, in the product of their units.
    fn comoment(&mut self, x: &Operand, y: &Operand, scope: &Scope) -> Result<Wire, Error> {
        let (sum_x, sum_y) = (self.sum(x, scope), self.sum(y, scope));
        let value = self.rows.times(&x.value, &y.value)?;
        let sum_xy =
            self.sum(&Operand { value, words: format!("{} * {}", x.words, y.words) }, scope);
        let (left, right) = (self.groups.mul(scope.count, sum_xy), self.groups.mul(sum_x, sum_y));
        Ok(self.groups.sub(left, right))
    }

    /// `n²` times the variance, which is never negative.
    fn moment(&mut self, x: &Operand, scope: &Scope) -> Result<Wire, Error> {
        let moment = self.comoment(x, x, scope)?;
        Ok(self.groups.natural(moment))
    }

    /// A comoment over `n·(n − 1)` for a sample, or over `n²` for a population.
    fn covariance(&mut self, comoment: Wire, unit: BigRational, n: Wire, sample: bool) -> Quotient {
        let freedom = if sample { self.groups.sub(n, ONE) } else { n };
        let bottom = self.groups.mul(n, freedom);
        Quotient::new(unit, comoment, self.groups.natural(bottom), &[n, freedom])
    }

    fn statistic(
        &mut self,
        statistic: Statistic,
        x: &Expression,
        filter: Option<&Predicate>,
    ) -> Result<Quotient, Error> {
        use Statistic::*;
        let x = self.operand(x)?;
        let scope = self.scope(x.value.needs.clone(), &x.words, filter)?;
        let (n, unit) = (scope.count, x.value.unit.clone());
        Ok(match statistic {
            Count => Quotient::new(One::one(), n, ONE, &[]),
            Sum => Quotient::new(unit, self.sum(&x, &scope), ONE, &[n]),
            Avg => Quotient::new(unit, self.sum(&x, &scope), n, &[n]),
            VarSamp | VarPop | StddevSamp | StddevPop => {
                let (moment, sample) =
                    (self.moment(&x, &scope)?, matches!(statistic, VarSamp | StddevSamp));
                let variance = self.covariance(moment, unit.pow(2), n, sample);
                if matches!(statistic, VarSamp | VarPop) { variance } else { variance.rooted() }
            }
        })
    }

    fn pair_statistic(
        &mut self,
        statistic: PairStatistic,
        y: &Expression,
        x: &Expression,
        filter: Option<&Predicate>,
    ) -> Result<Quotient, Error> {
        let (y, x) = (self.operand(y)?, self.operand(x)?);
        let names = format!("{} and {}", y.words, x.words);
        let mut scope = self.scope(&y.value.needs | &x.value.needs, &names, filter)?;
        if y.value.needs != x.value.needs {
            scope.words = format!(" on rows that have {names}{}", scope.words);
        }
        let (n, unit_y, unit_x) = (scope.count, &y.value.unit, &x.value.unit);
        let xy = self.comoment(&y, &x, &scope)?;

        // Where a guard is a moment, no row at all makes it 0 too.
        Ok(match statistic {
            PairStatistic::CovarSamp => self.covariance(xy, unit_y * unit_x, n, true),
            PairStatistic::CovarPop => self.covariance(xy, unit_y * unit_x, n, false),
            PairStatistic::Corr => {
                let (yy, xx) = (self.moment(&y, &scope)?, self.moment(&x, &scope)?);
                let (top, bottom) = (self.groups.signed_square(xy), self.groups.mul(yy, xx));
                Quotient::new((unit_y * unit_x).signum(), top, bottom, &[yy, xx]).rooted()
            }
            PairStatistic::RegrSlope => {
                let xx = self.moment(&x, &scope)?;
                Quotient::new(unit_y / unit_x, xy, xx, &[xx])
            }
            PairStatistic::RegrIntercept => {
                // (Σy − slope·Σx) / n
                let xx = self.moment(&x, &scope)?;
                let (sum_y, sum_x) = (self.sum(&y, &scope), self.sum(&x, &scope));
                let (left, right) = (self.groups.mul(sum_y, xx), self.groups.mul(xy, sum_x));
                let (top, bottom) = (self.groups.sub(left, right), self.groups.mul(n, xx));
                Quotient::new(unit_y.clone(), top, bottom, &[xx])
            }
            PairStatistic::RegrR2 => {
                // A constant y is fitted perfectly. Then `xy` and `yy` are 0, and this is `xx/xx`.
                let (yy, xx) = (self.moment(&y, &scope)?, self.moment(&x, &scope)?);
                let gates = &mut self.groups;
                let flat = gates.outcome(Sign::Zero, yy);
                let top = [gates.mul(xy, xy), gates.mul(flat, xx)];
                let (top, spread) = (gates.sum(top), gates.sum([yy, flat]));
                Quotient::new(One::one(), top, gates.mul(spread, xx), &[xx])
            }
        })
    }
}

/// Where the quantile for `share` stands.
pub(super) fn position(share: &BigRational) -> Result<Position, Error> {
    if share.is_negative() || *share > One::one() {
        return Err(Error::NotServed("a quantile's share must be from 0 to 1"));
    }
    Ok(Position { share: small(share.clone())?, past: share.is_zero() })
}
