//! Each aggregate as sums of terms, or as order statistics.

use std::collections::BTreeSet;

use hs_core::wire::Integer;
use num_bigint::BigInt;
use num_rational::BigRational;
use num_traits::{One, Signed, Zero};

use super::{
    Compiler,
    order::Needs,
    part::Part,
    quotient::{Quantity, Quotient},
    value::{Exact, MISUSED, NO_NUMBER, Typed},
};
use crate::{
    Error, Statistic, Wire,
    circuit::{Builder, ONE, small},
    plan::{Rank, Side, Type, whole},
    relation::{Aggregate, Items, Measure, items_of},
    statistic::{Moments, Variable},
};

/// Where the rows of a part are summed.
#[derive(Clone, Copy)]
pub(super) struct Tally<'a> {
    pub part: &'a Part,
    /// The frame of the groups, and which of its sources the part is. With none, each row is a group.
    pub into: Option<(usize, usize)>,
}

impl Tally<'_> {
    fn frame(self) -> usize {
        self.into.map_or(self.part.frame, |into| into.0)
    }
}

impl Aggregate {
    /// Whether it needs nothing but sums of terms.
    pub(super) fn is_summed(&self) -> bool {
        !self.distinct
            && matches!(self.measure, Measure::CountRows | Measure::Of(_) | Measure::OfPairs(_))
    }
}

/// What these aggregates need, in groups whose key reads the items `keys`.
pub(super) fn needs(aggregates: &[Aggregate], keys: Items) -> Needs<'_> {
    let those = |is_summed| {
        aggregates
            .iter()
            .filter(move |it| it.is_summed() == is_summed)
            .flat_map(Aggregate::expressions)
    };
    Needs { together: keys | items_of(those(false)), summed: those(true).collect() }
}

impl Compiler {
    /// Its value in the frame of the groups.
    pub(super) fn aggregate(
        &mut self,
        tally: Tally<'_>,
        aggregate: &Aggregate,
    ) -> Result<Typed, Error> {
        let (part, Aggregate { measure, arguments, filter, distinct }) = (tally.part, aggregate);
        let values: Vec<_> =
            arguments.iter().map(|it| self.value(part, it)).collect::<Result<_, _>>()?;
        let mut guards: BTreeSet<_> = values.iter().flat_map(|it| it.number.guards()).collect();
        guards.insert(filter.as_ref().map_or(Ok(ONE), |test| self.passing(part, test, true))?);
        let needs = self.needs(part.frame, &guards);

        let is_count = matches!(measure, Measure::CountRows | Measure::Of(Statistic::Count));
        if aggregate.is_summed() && is_count {
            return self.statistic(tally, &Measure::CountRows, &[], needs);
        }
        let takes_numbers = !is_count && matches!(measure, Measure::Of(_) | Measure::OfPairs(_));
        if takes_numbers && values.iter().any(|it| !matches!(it.kind, Type::Number | Type::Null)) {
            return Err(NO_NUMBER);
        }
        let exact: Vec<_> =
            values.iter().map(|it| self.exact(part.frame, it)).collect::<Result<_, _>>()?;
        match (measure, &exact[..], tally.into) {
            (Measure::Of(_), [x], Some((frame, 0))) if *distinct => {
                self.of_distinct(part, frame, measure, x, needs)
            }
            _ if *distinct => Err(MISUSED),
            (Measure::Of(_), [_], _) | (Measure::OfPairs(_), [_, _], _) => {
                self.statistic(tally, measure, &exact, needs)
            }
            (_, [x], Some((_, 0))) => {
                self.ranked(tally, measure, &values[0].kind, Exact { needs, ..x.clone() })
            }
            _ => Err(MISUSED),
        }
    }

    /// The group's sum of `wire`, a wire of the part.
    fn total(&mut self, Tally { part, into }: Tally<'_>, wire: Wire) -> Result<Wire, Error> {
        let term = self.weighted(part, wire)?;
        Ok(into
            .map_or(term, |(frame, source)| self.sum(frame, source, term, self.size(part.frame))))
    }

    /// It takes the rows on which all bits `needs` are 1.
    fn statistic(
        &mut self,
        tally: Tally<'_>,
        measure: &Measure,
        arguments: &[Exact],
        needs: BTreeSet<Wire>,
    ) -> Result<Typed, Error> {
        let counted = self.gates(tally.part.frame).product(needs.iter().copied());
        let count = self.total(tally, counted)?;
        let mut summed = Summed { compiler: self, tally, needs, count, arguments };
        Ok(Typed::of_number(match measure {
            Measure::Of(statistic) => summed.statistic(*statistic)?,
            Measure::OfPairs(statistic) => summed.pair_statistic(*statistic)?,
            _ => Quotient::new(One::one(), count, ONE, &[]),
        }))
    }

    /// Groups the rows by their key and `x`, and sums those groups.
    fn of_distinct(
        &mut self,
        part: &Part,
        frame: usize,
        measure: &Measure,
        x: &Exact,
        needs: BTreeSet<Wire>,
    ) -> Result<Typed, Error> {
        let mut source = self.groups(frame).sources[0].clone();
        source.on = self.gates(part.frame).product(needs.into_iter().chain([source.on]));
        source.key.push(x.top);
        let weight = self.weighted(part, ONE)?;
        let values = self.grouped(source, weight);

        let mut key = self.groups(values).key.clone();
        let x = Exact { top: key.pop().expect("it ends with x"), ..x.clone() };
        let sources = &mut self.groups(frame).sources;
        sources.push(Side { frame: values, on: ONE, key });
        let tally =
            Tally { part: &Part::whole(values, part.rows), into: Some((frame, sources.len() - 1)) };
        self.statistic(tally, measure, &[x], BTreeSet::new())
    }

    fn ranked(
        &mut self,
        tally: Tally<'_>,
        measure: &Measure,
        kind: &Type,
        x: Exact,
    ) -> Result<Typed, Error> {
        let half = whole(2).recip();
        let (share, interpolates) = match (measure, kind) {
            (_, Type::Text(column)) => return Err(Error::HiddenOrder(column.clone())),
            (Measure::Median, Type::Label(_) | Type::Truth) => (half, false),
            (Measure::Median, _) => (half, true),
            (Measure::Quantile(share), _) => (small(share.clone())?, false),
            (Measure::Interpolated(_), Type::Label(_) | Type::Truth) => return Err(NO_NUMBER),
            (Measure::Interpolated(share), _) => (small(share.clone())?, true),
            _ => return Err(MISUSED),
        };
        if share.is_negative() || share > One::one() {
            return Err(Error::ShareOutOfRange);
        }
        let (a, b) = share.into_raw();
        if !interpolates {
            // The least `k ≥ share·n`, and at least 1.
            let offset = if a.is_zero() { 0 } else { -1 };
            let (cell, count) = self.rank(tally, &x, [a, -b, offset.into()])?;
            return Ok(Typed::new(kind.clone(), x.unit, cell, &[count]));
        }

        // Counted from 0, the two values nearest to the place `share·(n − 1)`.
        let (lower, count) = self.rank(tally, &x, [a.clone(), -&b, -&a])?;
        let (upper, _) = self.rank(tally, &x, [a.clone(), -&b, &b - &a - 1])?;
        let gates = self.gates(tally.frame());
        let top = if b == 2.into() {
            gates.sum([lower, upper])
        } else {
            let (place, divisor) =
                (gates.linear([(a.clone(), count), (-a, ONE)]), gates.constant(b.clone()));
            let index = gates.floor(place, divisor);
            let past = gates.linear([(One::one(), place), (-&b, index)]);
            let (past, gap) =
                (gates.narrow(past, &crate::Bounds::new(0, &b - 1)), gates.sub(upper, lower));
            let rise = gates.mul(past, gap);
            gates.linear([(b.clone(), lower), (One::one(), rise)])
        };
        let number = Quotient::new(x.unit / b, top, ONE, &[count]).into();
        Ok(match kind {
            // Midway between two days is noon, and a time has whole microseconds.
            Type::Date | Type::Timestamp => {
                Typed { kind: Type::Timestamp, number: gates.rounded_down(&number)?.into() }
            }
            _ => Typed { kind: kind.clone(), number },
        })
    }

    /// The order statistic that is [`beyond`](Rank::beyond) so many, and how many there are in all.
    fn rank(
        &mut self,
        tally: Tally<'_>,
        x: &Exact,
        beyond: [BigInt; 3],
    ) -> Result<(Wire, Wire), Error> {
        let (source, frame) = (tally.part.frame, tally.frame());
        let counts = self.gates(source).product(x.needs.iter().copied());
        let (counted, count) = (self.weighted(tally.part, counts)?, self.total(tally, counts)?);
        let column = self.column_at(source, x.top);
        let column = column
            .filter(|(_, it, present)| it.steps && (*present == ONE || x.needs.contains(present)));
        let rank = Rank {
            value: x.top,
            counted,
            count,
            beyond: beyond.map(Integer),
            column: column.map(|it| it.0),
        };

        let bounds = self.gates(source).bounds(x.top).or_zero();
        let ranks = &mut self.groups(frame).ranks;
        let index = ranks.iter().position(|known| *known == rank).unwrap_or_else(|| {
            ranks.push(rank);
            ranks.len() - 1
        });
        Ok((self.gates(frame).input(Quantity::Rank(index), bounds), count))
    }
}

/// The arguments of one aggregate. Each sum that a formula asks for becomes a term.
struct Summed<'a> {
    compiler: &'a mut Compiler,
    tally: Tally<'a>,
    needs: BTreeSet<Wire>,
    count: Wire,
    /// `x`, after `y` if there is one.
    arguments: &'a [Exact],
}

impl Summed<'_> {
    fn argument(&self, of: Variable) -> &Exact {
        &self.arguments[self.arguments.len() - 1 - of as usize]
    }

    fn total(&mut self, wire: Wire) -> Result<Wire, Error> {
        let term = self.compiler.masked(self.tally.part.frame, wire, &self.needs);
        self.compiler.total(self.tally, term)
    }
}

impl Moments for Summed<'_> {
    type Error = Error;

    fn gates(&mut self) -> &mut Builder<Quantity> {
        self.compiler.gates(self.tally.frame())
    }

    fn count(&self) -> Wire {
        self.count
    }

    fn unit(&self, of: Variable) -> BigRational {
        self.argument(of).unit.clone()
    }

    fn sum(&mut self, of: Variable) -> Result<Wire, Error> {
        self.total(self.argument(of).top)
    }

    fn sum_of_products(&mut self, a: Variable, b: Variable) -> Result<Wire, Error> {
        let (a, b) = (self.argument(a).top, self.argument(b).top);
        let product = self.compiler.gates(self.tally.part.frame).mul(a, b);
        self.total(product)
    }
}
