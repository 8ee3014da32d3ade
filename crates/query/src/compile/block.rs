//! One block, as the part from which its outputs are read.

use std::mem::discriminant;

use super::{
    Compiler,
    aggregate::{Tally, needs},
    conjuncts::{conjuncts, equalities},
    join::Joinable,
    order::{Needs, Step, steps},
    part::{Part, Place, Way},
    value::Typed,
};
use crate::{
    Bounds, Error, Wire,
    circuit::ONE,
    error::{Part as Clause, at_most},
    limits,
    plan::Side,
    relation::{Block, Expr, Grouping, Item, Origin, items_of, only},
};

/// The keys in terms of one part whose rows are the groups, and the steps that join the rest to it.
type OwnGroups = (Vec<Expr>, Vec<Step>);

impl Compiler {
    pub(super) fn block(&mut self, block: &Block) -> Result<Part, Error> {
        let conjuncts = conjuncts(block.filter.as_ref());
        let Some(grouping) = &block.grouping else {
            let part = self.joined_items(&block.from, conjuncts, None);
            return self.within(Clause::Filter, part);
        };
        at_most(grouping.id + 1, limits::ITEMS, "tables and subqueries in a statement")?;
        at_most(grouping.aggregates.len(), limits::AGGREGATES, "aggregates")?;
        at_most(grouping.keys.len(), limits::KEYS, "columns in a group's key")?;

        let parts = self.items(&block.from);
        let parts = self.within(Clause::Filter, parts)?;
        let own = self.own_groups(&parts, &conjuncts, grouping)?;
        let (keys, is_own) =
            (own.as_ref().map_or(&grouping.keys, |own| &own.0).clone(), own.is_some());
        let steps = own.map(|own| own.1).unwrap_or_else(|| {
            steps(
                &self.nodes(&parts),
                &conjuncts,
                Some(&needs(&grouping.aggregates, items_of(&keys))),
                0,
            )
        });
        let rows = self.joined(parts, conjuncts, &steps);
        let rows = self.within(Clause::Filter, rows)?;

        let (mut groups, mut columns) = match is_own {
            true => self.rows_as_groups(&rows, &keys)?,
            false => self.groups_of(&rows, &keys)?,
        };
        let tally = Tally { part: &rows, into: (!is_own).then_some((groups.frame, 0)) };
        for (index, aggregate) in grouping.aggregates.iter().enumerate() {
            let value = self.aggregate(tally, aggregate);
            columns.push(self.within(Clause::Aggregate(index), value)?);
        }
        groups.keys = vec![(0..keys.len()).map(|key| Expr::Column(grouping.id, key)).collect()];
        let mut groups = groups.with(grouping.id, Place::Values(columns));
        let kept = self.apply(&mut groups, Vec::from_iter(grouping.having.clone()));
        self.within(Clause::Having, kept).map(|()| groups)
    }

    pub(super) fn joined_items(
        &mut self,
        from: &[Item],
        conjuncts: Vec<Expr>,
        needs: Option<&Needs<'_>>,
    ) -> Result<Part, Error> {
        let parts = self.items(from)?;
        let steps = steps(&self.nodes(&parts), &conjuncts, needs, 0);
        self.joined(parts, conjuncts, &steps)
    }

    fn items(&mut self, from: &[Item]) -> Result<Vec<Joinable>, Error> {
        if from.is_empty() {
            let part = Part { keys: vec![vec![]], ..Part::whole(self.dense(vec![], 1), 1) };
            return Ok(vec![Joinable { part, left_on: None }]);
        }
        let (mut parts, mut later) = (Vec::new(), from.iter().fold(0, |all, it| all | only(it.id)));
        for item in from {
            at_most(item.id + 1, limits::ITEMS, "tables and subqueries in a statement")?;
            let is_new = later & only(item.id) != 0;
            later &= !only(item.id);
            if !is_new || items_of(&item.left_on) & later != 0 || from[0].left_on.is_some() {
                return Err(Error::BadFormula("its joins do not follow one another"));
            }
            let part = self.nested(|it| it.item(item))?;
            parts.push(Joinable {
                part,
                left_on: item.left_on.as_ref().map(|on| conjuncts(Some(on))),
            });
        }
        // Choosing their order compares each two, once for each.
        self.spend(parts.len().pow(3))?;
        Ok(parts)
    }

    fn item(&mut self, item: &Item) -> Result<Part, Error> {
        match &item.origin {
            Origin::Table(table) => {
                let schema = self.plan.schemas.get(*table).ok_or(Error::OtherSchema)?;
                let unique =
                    schema.columns().iter().enumerate().filter(|(_, column)| column.unique);
                let keys = unique.map(|(index, _)| vec![Expr::Column(item.id, index)]).collect();
                Ok(Part { keys, is_fixed: true, ..Part::whole(*table, schema.rows()) }
                    .with(item.id, Place::Table))
            }
            Origin::Blocks(blocks) if let [block] = &blocks[..] => {
                let (part, values) = self.rows(block)?;
                let output = |column: &Expr| {
                    Some(Expr::Column(
                        item.id,
                        block.outputs.iter().position(|output| output == column)?,
                    ))
                };
                let keys =
                    part.keys.iter().filter_map(|key| key.iter().map(output).collect()).collect();
                Ok(Part { members: vec![], keys, ..part }.with(item.id, Place::Values(values)))
            }
            Origin::Blocks(blocks) => self.stacked(item.id, blocks),
        }
    }

    /// The rows of a block, and its outputs on them.
    pub(super) fn rows(&mut self, block: &Block) -> Result<(Part, Vec<Typed>), Error> {
        let part = self.block(block)?;
        let values = block
            .outputs
            .iter()
            .map(|output| self.value(&part, output))
            .collect::<Result<_, _>>()?;
        Ok((part, values))
    }

    /// `UNION ALL`: a frame with the rows of one block after those of another.
    fn stacked(&mut self, item: usize, blocks: &[Block]) -> Result<Part, Error> {
        let width = blocks.first().map(|block| block.outputs.len());
        let width = width.filter(|&width| blocks.iter().all(|block| block.outputs.len() == width));
        let width = width
            .ok_or(Error::BadFormula("the branches of UNION differ in their number of columns"))?;
        let (mut sources, mut columns, mut size, mut rows) = (vec![], vec![vec![]; width], 0, 0);
        for block in blocks {
            let (part, values) = self.rows(block)?;
            let (number, gates) = (self.row_number(part.frame), self.gates(part.frame));
            let key = vec![gates.linear([(1.into(), number), (size.into(), ONE)])];
            sources.push(Side { frame: part.frame, on: part.on, key });
            columns
                .iter_mut()
                .zip(values)
                .for_each(|(column, value)| column.push((part.frame, value)));
            (size, rows) = (size + self.size(part.frame), rows + part.rows);
            at_most(size, limits::ROWS, "rows under UNION ALL")?;
        }

        let frame = self.dense(sources, size);
        let merge = |compiler: &mut Self, wires: &[Wire]| {
            let sums = Vec::from_iter(
                wires.iter().enumerate().map(|(source, &it)| compiler.sum(frame, source, it, 1)),
            );
            let gates = compiler.gates(frame);
            let hull = sums.iter().fold(Bounds::new(0, 0), |hull, &sum| hull.or(gates.bounds(sum)));
            let sum = gates.sum(sums);
            gates.narrow(sum, &hull)
        };
        let (on, mut values) = (merge(self, &vec![ONE; blocks.len()]), Vec::new());
        for column in columns {
            let common = self.common(column)?;
            // A row that is off has the denominator 0.
            let guard = if common.is_exact() { ONE } else { on };
            let value = common.merged(|wires| merge(self, wires));
            values.push(self.noted(frame, value).guarded(guard));
        }
        Ok(Part { on, ..Part::whole(frame, rows) }.with(item, Place::Values(values)))
    }

    /// If the keys hold a unique key of one item, and all else can be joined to its rows, each of
    /// those is a group. This gives the keys in terms of that item, and the steps.
    fn own_groups(
        &mut self,
        parts: &[Joinable],
        conjuncts: &[Expr],
        grouping: &Grouping,
    ) -> Result<Option<OwnGroups>, Error> {
        if grouping.keys.is_empty() || !grouping.aggregates.iter().all(|it| it.is_summed()) {
            return Ok(None);
        }
        let inner = || parts.iter().filter(|it| it.left_on.is_none()).map(|it| &it.part);
        for root in inner().filter(|part| !part.keys.is_empty()) {
            let mut keys = grouping.keys.clone();
            for other in inner().filter(|other| other.items() != root.items()) {
                for equality in equalities(conjuncts, root.items(), other.items()) {
                    let (Expr::Column(..), Some(key @ Expr::Column(..))) =
                        (&equality.left, keys.iter_mut().find(|key| **key == equality.right))
                    else {
                        continue;
                    };
                    let kinds =
                        [self.value(root, &equality.left)?.kind, self.value(other, key)?.kind];
                    if discriminant(&kinds[0]) == discriminant(&kinds[1]) {
                        *key = equality.left;
                    }
                }
            }
            if root.keys.iter().any(|unique| unique.iter().all(|column| keys.contains(column))) {
                self.spend(parts.len().pow(3))?;
                let needs = needs(&grouping.aggregates, items_of(&keys));
                let steps = steps(&self.nodes(parts), conjuncts, Some(&needs), root.items());
                if steps.iter().all(|step| step.way != Way::Paired) {
                    return Ok(Some((keys, steps)));
                }
            }
        }
        Ok(None)
    }

    fn key_values(&mut self, rows: &Part, keys: &[Expr]) -> Result<Vec<Typed>, Error> {
        let value = |(index, key)| {
            let value =
                self.value(rows, key).and_then(|it| self.exact(rows.frame, &it).and(Ok(it)));
            self.within(Clause::Key(index), value)
        };
        keys.iter().enumerate().map(value).collect()
    }

    /// The groups as a part with no columns yet, and their keys.
    fn rows_as_groups(&mut self, rows: &Part, keys: &[Expr]) -> Result<(Part, Vec<Typed>), Error> {
        let (count, gates) = (self.weighted(rows, ONE)?, self.gates(rows.frame));
        let has_rows = gates.not_zero(count);
        let on = gates.mul(rows.on, has_rows);
        Ok((Part { on, ..Part::whole(rows.frame, rows.rows) }, self.key_values(rows, keys)?))
    }

    /// Likewise, in a frame of their own. A key that may be NULL has two parts.
    fn groups_of(&mut self, rows: &Part, keys: &[Expr]) -> Result<(Part, Vec<Typed>), Error> {
        let (mut parts, mut forms) = (Vec::new(), Vec::new());
        for value in self.key_values(rows, keys)? {
            let exact = self.exact(rows.frame, &value)?;
            let defined = self.gates(rows.frame).product(exact.needs.iter().copied());
            parts.extend((defined != ONE).then_some(defined));
            parts.push(self.masked(rows.frame, exact.top, &exact.needs));
            forms.push((value.kind, exact.unit, parts.len() - 1, defined != ONE));
        }
        let weight = self.weighted(rows, ONE)?;
        let frame = self.grouped(Side { frame: rows.frame, on: rows.on, key: parts }, weight);
        let parts = self.groups(frame).key.clone();
        let key = |(kind, unit, top, may_be_null): (_, _, usize, bool)| {
            let guards = if may_be_null { &parts[top - 1..top] } else { &[] };
            self.noted(frame, Typed::new(kind, unit, parts[top], guards))
        };
        Ok((Part::whole(frame, rows.rows), forms.into_iter().map(key).collect()))
    }
}
