//! A subquery's one value, on each row of the query around it.
//!
//! | the subquery | how |
//! |---|---|
//! | Aggregates, and reads nothing around it | One group, whose value every row has |
//! | Aggregates, and reads it only through equalities | Groups by their key, which each row looks up |
//! | Aggregates, and reads it otherwise | Pairs of rows, grouped by the outer one |
//! | Has a unique key that equalities fix | A left join |

use super::{
    Compiler,
    aggregate::{Tally, needs},
    conjuncts::{Equality, conjuncts, covering, equalities, remove},
    part::{Linked, Part, Place, Way},
    quotient::Quotient,
    value::Typed,
};
use crate::{
    Comparison, Error,
    circuit::ONE,
    plan::Side,
    relation::{Aggregate, Block, Expr, Grouping, Measure, Op, items_of},
};

const MANY_ROWS: Error = Error::BadFormula(
    "a subquery that stands for a value may have several rows; put its output in max(…), join \
     instead, or sign the column that it is matched on with --unique",
);

impl Compiler {
    pub(super) fn subquery(&mut self, outer: &Part, block: &Block) -> Result<Typed, Error> {
        // The two sides of a self-join may have one frame.
        let rows = (outer.frame, outer.on, outer.members.first().map_or(0, |it| it.items));
        if let Some(known) = self.subqueries.iter().find(|it| it.0 == rows && it.1 == *block) {
            return Ok(known.2.clone());
        }
        self.spend(block.size())?;
        let value = match (&block.grouping, &block.outputs[..]) {
            (None, [output]) => self.by_key(outer, block, output),
            (Some(grouping), _) if !grouping.keys.is_empty() => Err(MANY_ROWS),
            (Some(_), [_]) if block.outer_items() == 0 => self.once(outer, block),
            (Some(grouping), [output]) => self.correlated(outer, block, grouping, output),
            _ => Err(Error::BadFormula("a subquery that stands for a value has several columns")),
        }?;
        self.subqueries.push((rows, block.clone(), value.clone()));
        Ok(value)
    }

    fn once(&mut self, outer: &Part, block: &Block) -> Result<Typed, Error> {
        let (part, mut values) = self.rows(block)?;
        let value = values.remove(0).guarded(part.on);
        let link = self.link(Side { frame: outer.frame, on: ONE, key: vec![] }, part.frame, vec![]);
        let linked =
            Linked { part, link, way: Way::Paired, matched: ONE, is_outer: false, mask: ONE };
        Ok(self.pull_value(&linked, &value))
    }

    fn by_key(&mut self, outer: &Part, block: &Block, output: &Expr) -> Result<Typed, Error> {
        let (own, correlated) = split(block);
        let mut inner = self.joined_items(&block.from, own, None)?;
        if inner.members.is_empty() {
            let passes = self.passing(outer, &Op::All.of(block.filter.clone()), true)?;
            return Ok(self.value(outer, output)?.guarded(passes));
        }
        // A key that is equal to a constant is fixed too.
        let conjuncts = conjuncts(block.filter.as_ref());
        inner.keys.iter_mut().for_each(|key| key.retain(|column| !is_constant(column, &conjuncts)));
        covering(&inner.keys, &equalities(&correlated, outer.items(), inner.items()))
            .ok_or(MANY_ROWS)?;
        let both = self.outer_join(Way::Gathered, outer.clone(), inner, correlated)?;
        let matched = both.linked().last().expect("it has been linked").matched;
        Ok(self.value(&both, output)?.guarded(matched))
    }

    fn correlated(
        &mut self,
        outer: &Part,
        block: &Block,
        grouping: &Grouping,
        output: &Expr,
    ) -> Result<Typed, Error> {
        let (items, aggregates) = (block.own_items(), &grouping.aggregates[..]);
        let (own, mut rest) = split(block);
        let used = equalities(&rest, outer.items(), items);
        remove(&mut rest, &used);
        let (mut of_outer, mixed): (Vec<_>, Vec<_>) =
            rest.into_iter().partition(|it| it.items() & items == 0);
        let reads_outer =
            items_of(aggregates.iter().flat_map(Aggregate::expressions)) & !items != 0;

        let columns = if mixed.is_empty() && !reads_outer {
            let needs = needs(aggregates, items_of(used.iter().map(|it| &it.right)));
            let inner = self.joined_items(&block.from, own, Some(&needs))?;
            self.by_equalities(outer, of_outer, &inner, &used, aggregates)?
        } else if let Some(unequal) = counted_inequality(aggregates, &mixed, outer, block) {
            // The rows that differ are those that have a value, less those that are equal.
            let has_value = |expr: &Expr| Op::Not.of([Op::IsNull.of([expr.clone()])]);
            of_outer.push(has_value(&unequal.left));
            let own = own.into_iter().chain([has_value(&unequal.right)]).collect();
            let inner = self.joined_items(&block.from, own, None)?;
            let all = self.by_equalities(outer, of_outer.clone(), &inner, &used, aggregates)?;
            let equal = self.by_equalities(
                outer,
                of_outer,
                &inner,
                &[used, vec![unequal]].concat(),
                aggregates,
            )?;
            let (all, equal) = (all[0].number.clone(), equal[0].number.clone());
            vec![Typed::of_number(self.gates(outer.frame).add(all, equal.negated())?)]
        } else {
            let inner = self.joined_items(&block.from, own, None)?;
            let (mut pairs, number) = self.paired([outer.clone(), inner], &used, None)?;
            self.apply(&mut pairs, [of_outer, mixed].concat())?;
            let source = Side { frame: pairs.frame, on: pairs.on, key: vec![number] };
            let visitor =
                Side { frame: outer.frame, on: outer.on, key: vec![self.row_number(outer.frame)] };
            let link = self.over(source, visitor, ONE, self.size(pairs.frame));
            self.looked_up_aggregates(link, &pairs, aggregates)?
        };

        let both = outer.clone().with(grouping.id, Place::Values(columns));
        let kept = self.passing(&both, &Op::All.of(grouping.having.clone()), true)?;
        Ok(self.value(&both, output)?.guarded(kept))
    }

    /// The `aggregates` over each outer row's matches. One that fails the `conditions` has none.
    fn by_equalities(
        &mut self,
        outer: &Part,
        conditions: Vec<Expr>,
        inner: &Part,
        used: &[Equality],
        aggregates: &[Aggregate],
    ) -> Result<Vec<Typed>, Error> {
        let may_match = self.passing(outer, &Op::All.of(conditions), true)?;
        let link = self.visit(outer, may_match, inner, used, self.size(inner.frame))?;
        self.looked_up_aggregates(link, inner, aggregates)
    }

    /// Where the link is off, each wire is 0. So a count is 0 there, and all else is NULL.
    fn looked_up_aggregates(
        &mut self,
        link: usize,
        part: &Part,
        aggregates: &[Aggregate],
    ) -> Result<Vec<Typed>, Error> {
        let (groups, mut values) = (self.plan.links[link].to, Vec::new());
        for aggregate in aggregates {
            let Typed { kind, number } =
                self.aggregate(Tally { part, into: Some((groups, 0)) }, aggregate)?;
            let number = number.mapped(|it| Quotient {
                top: self.pulled(link, it.top),
                bottom: if it.bottom == ONE { ONE } else { self.pulled(link, it.bottom) },
                guards: it.guards.iter().map(|&guard| self.pulled(link, guard)).collect(),
                ..it.clone()
            });
            values.push(Typed { kind, number });
        }
        Ok(values)
    }
}

/// The conjuncts of a block that read only its own items, and the others.
fn split(block: &Block) -> (Vec<Expr>, Vec<Expr>) {
    let own = block.own_items();
    conjuncts(block.filter.as_ref()).into_iter().partition(|it| it.items() & !own == 0)
}

fn is_constant(column: &Expr, conjuncts: &[Expr]) -> bool {
    conjuncts.iter().any(|conjunct| {
        matches!(conjunct, Expr::Apply(Op::Compare(Comparison::Equal), sides)
            if sides.contains(column) && sides.iter().any(|side| side.items() == 0))
    })
}

/// The two sides of `<>`, if that is the one condition on both queries and only rows are counted.
fn counted_inequality(
    aggregates: &[Aggregate],
    mixed: &[Expr],
    outer: &Part,
    block: &Block,
) -> Option<Equality> {
    let (
        [Aggregate { measure: Measure::CountRows, filter: None, .. }],
        [Expr::Apply(Op::Compare(Comparison::NotEqual), sides)],
    ) = (aggregates, mixed)
    else {
        return None;
    };
    equalities(
        &[Op::Compare(Comparison::Equal).of(sides.clone())],
        outer.items(),
        block.own_items(),
    )
    .pop()
}
