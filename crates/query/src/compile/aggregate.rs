//! Each aggregate as sums of terms, or as an order statistic.

use std::collections::BTreeSet;

use num_rational::BigRational;
use num_traits::{One, Signed, Zero};

use super::{
    Compiler,
    quotient::{Quantity, Quotient},
    term::RowValue,
    words,
};
use crate::{
    Aggregate, Bounds, Error, Expression, Function, PairStatistic, Predicate, Statistic, Wire,
    circuit::{Builder, ONE, ZERO, small},
    query::{Origin, Position, Rank, Term},
    statistic::{Moments, Variable},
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

    pub(super) fn aggregate(&mut self, aggregate: &Aggregate) -> Result<Origin, Error> {
        let filter = aggregate.filter.as_ref();
        let count = |scope: Scope| Quotient::new(One::one(), scope.count, ONE, &[]);
        Ok(Origin::Sums(match &aggregate.function {
            Function::CountRows => count(self.scope(BTreeSet::new(), "", filter)?),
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
                    crate::Kind::Category(_) => Origin::Rank(lower),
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

    fn statistic(
        &mut self,
        statistic: Statistic,
        x: &Expression,
        filter: Option<&Predicate>,
    ) -> Result<Quotient, Error> {
        let x = self.operand(x)?;
        let scope = self.scope(x.value.needs.clone(), &x.words, filter)?;
        Summed { compiler: self, scope, operands: &[x] }.statistic(statistic)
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
        Summed { compiler: self, scope, operands: &[x, y] }.pair_statistic(statistic)
    }
}

/// The arguments of one aggregate. Each sum that a formula asks for becomes a term.
struct Summed<'a> {
    compiler: &'a mut Compiler,
    scope: Scope,
    /// `x`, and then `y` if there is one.
    operands: &'a [Operand],
}

impl Summed<'_> {
    fn total(&mut self, value: &RowValue, words: &str) -> Wire {
        let term = self.compiler.rows.masked(value, &self.scope.needs);
        self.compiler.total(term, format!("the sum of {words}{}", self.scope.words))
    }
}

impl Moments for Summed<'_> {
    type Error = Error;

    fn gates(&mut self) -> &mut Builder<Quantity> {
        &mut self.compiler.groups
    }

    fn count(&self) -> Wire {
        self.scope.count
    }

    fn unit(&self, of: Variable) -> BigRational {
        self.operands[of as usize].value.unit.clone()
    }

    fn sum(&mut self, of: Variable) -> Wire {
        let Operand { value, words } = &self.operands[of as usize];
        self.total(value, words)
    }

    fn sum_of_products(&mut self, a: Variable, b: Variable) -> Result<Wire, Error> {
        let (a, b) = (&self.operands[a as usize], &self.operands[b as usize]);
        let product = self.compiler.rows.times(&a.value, &b.value)?;
        Ok(self.total(&product, &format!("{} * {}", a.words, b.words)))
    }
}

/// Where the quantile for `share` stands.
pub(super) fn position(share: &BigRational) -> Result<Position, Error> {
    if share.is_negative() || *share > One::one() {
        return Err(Error::ShareOutOfRange);
    }
    Ok(Position { share: small(share.clone())?, past: share.is_zero() })
}
