//! Carrying out the steps of a block's joins.

use super::{
    Compiler,
    conjuncts::{Equality, covering, equalities, remove},
    order::{Node, Step},
    part::{Linked, Part, Way},
    quotient::Quantity,
};
use crate::{
    Bounds, Error, Wire,
    circuit::ONE,
    plan::Side,
    relation::{Expr, Op},
};

/// A part, with the conjuncts of its `LEFT JOIN` until it is joined.
#[derive(Clone)]
pub(super) struct Joinable {
    pub part: Part,
    pub left_on: Option<Vec<Expr>>,
}

impl Compiler {
    pub(super) fn nodes(&self, parts: &[Joinable]) -> Vec<Node> {
        let node = |Joinable { part, left_on }: &Joinable| Node {
            items: part.items(),
            keys: part.keys.clone(),
            size: self.size(part.frame) as u64,
            left_on: left_on.clone(),
        };
        parts.iter().map(node).collect()
    }

    /// The one part that the `steps` leave, with all `conjuncts` applied.
    pub(super) fn joined(
        &mut self,
        mut parts: Vec<Joinable>,
        mut conjuncts: Vec<Expr>,
        steps: &[Step],
    ) -> Result<Part, Error> {
        let take = |parts: &mut Vec<Joinable>, items| {
            let index = parts.iter().position(|it| it.part.items() & items != 0);
            parts.remove(index.expect("each step has its parts"))
        };
        for step in steps {
            let (mut parent, Joinable { part: mut child, left_on }) =
                (take(&mut parts, step.parent).part, take(&mut parts, step.child));
            self.apply_own(&mut parent, &mut conjuncts)?;
            let part = match left_on {
                Some(left_on) => self.outer_join(step.way, parent, child, left_on)?,
                None => {
                    self.apply_own(&mut child, &mut conjuncts)?;
                    self.inner_join(step.way, parent, child, &mut conjuncts)?
                }
            };
            parts.push(Joinable { part, left_on: None });
        }
        let mut part = parts.remove(0).part;
        self.apply(&mut part, conjuncts)?;
        Ok(part)
    }

    /// Applies those of the `conjuncts` that read just this part, and removes them.
    fn apply_own(&mut self, part: &mut Part, conjuncts: &mut Vec<Expr>) -> Result<(), Error> {
        let items = part.items();
        let own =
            conjuncts.extract_if(.., |it| it.items() != 0 && it.items() & !items == 0).collect();
        self.apply(part, own)
    }

    pub(super) fn apply(&mut self, part: &mut Part, conjuncts: Vec<Expr>) -> Result<(), Error> {
        let folded = part.folds().fold(0, |items, linked| items | linked.part.items());
        let (weighing, own): (Vec<_>, Vec<_>) =
            conjuncts.into_iter().partition(|it| it.items() & folded != 0);
        // A subquery is answered only for the rows that are still on, so those come last.
        let (costly, cheap): (Vec<_>, Vec<_>) = own.into_iter().partition(has_subquery);
        for conjuncts in [cheap, costly] {
            let passes = self.passing(part, &Op::All.of(conjuncts), true)?;
            part.on = self.gates(part.frame).mul(part.on, passes);
        }
        let passes = self.passing(part, &Op::All.of(weighing), true)?;
        part.factor = self.gates(part.frame).mul(part.factor, passes);
        Ok(())
    }

    fn inner_join(
        &mut self,
        way: Way,
        parent: Part,
        child: Part,
        conjuncts: &mut Vec<Expr>,
    ) -> Result<Part, Error> {
        let used = used_by(way, &parent, &child, conjuncts);
        remove(conjuncts, &used);
        if way == Way::Paired {
            return Ok(self.paired([parent, child], &used, None)?.0);
        }
        let (linked, rows) = (self.linked(way, &parent, ONE, child, &used)?, parent.rows);
        let found = if way == Way::Gathered { linked.matched } else { ONE };
        let (on, rows) =
            (self.gates(parent.frame).mul(parent.on, found), rows.saturating_add(linked.part.rows));
        Ok(Part { on, rows, ..parent.linking(linked) })
    }

    /// Its last member is the `child`.
    pub(super) fn outer_join(
        &mut self,
        way: Way,
        parent: Part,
        mut child: Part,
        mut conditions: Vec<Expr>,
    ) -> Result<Part, Error> {
        self.apply_own(&mut child, &mut conditions)?;
        let used = used_by(way, &parent, &child, &conditions);
        remove(&mut conditions, &used);
        if way == Way::Paired {
            return Ok(self.paired([parent, child], &used, Some(conditions))?.0);
        }
        let own = conditions.extract_if(.., |it| it.items() & child.items() == 0);
        let may_match = self.passing(&parent, &Op::All.of(own), true)?;
        let linked = self.linked(way, &parent, may_match, child, &used)?;

        let if_found = parent.clone().linking(Linked { part: linked.part.clone(), ..linked });
        let mask = self.passing(&if_found, &Op::All.of(conditions), true)?;
        let matched = self.gates(parent.frame).mul(mask, linked.matched);
        Ok(parent.linking(Linked { matched, mask, is_outer: true, ..linked }))
    }

    /// Links `child` to the rows of `parent` on which `may_match` is 1, as for an inner join.
    fn linked(
        &mut self,
        way: Way,
        parent: &Part,
        may_match: Wire,
        child: Part,
        used: &[Equality],
    ) -> Result<Linked, Error> {
        let per_key = if way == Way::Gathered { 1 } else { self.size(child.frame) };
        let link = self.visit(parent, may_match, &child, used, per_key)?;
        let matched = match way {
            Way::Folded => {
                self.gates(parent.frame).input(Quantity::Folded(link, ONE), Bounds::new(0, 1))
            }
            _ => {
                let count = self.sum(self.plan.links[link].to, 0, ONE, 1);
                self.pulled(link, count)
            }
        };
        Ok(Linked { part: child, link, way, matched, is_outer: false, mask: ONE })
    }

    /// The link from those rows of `parent` to sums over their matches in `child`.
    pub(super) fn visit(
        &mut self,
        parent: &Part,
        may_match: Wire,
        child: &Part,
        used: &[Equality],
        per_key: usize,
    ) -> Result<usize, Error> {
        // A row that is off costs a lookup nothing. With no key there is no lookup.
        let on =
            self.gates(parent.frame).mul(may_match, if used.is_empty() { ONE } else { parent.on });
        let [visitor, source] = self.sides([(parent, on), (child, child.on)], used)?;
        let weight = self.weighted(child, ONE)?;
        Ok(self.over(source, visitor, weight, per_key))
    }

    /// Some rows of each part, with keys that are equal just if the `equalities` hold.
    pub(super) fn sides(
        &mut self,
        parts: [(&Part, Wire); 2],
        equalities: &[Equality],
    ) -> Result<[Side; 2], Error> {
        let mut sides = parts.map(|(part, on)| Side { frame: part.frame, on, key: vec![] });
        for Equality { left, right, .. } in equalities {
            let values = [self.value(parts[0].0, left)?, self.value(parts[1].0, right)?];
            let common = self.common(sides.iter().map(|side| side.frame).zip(values).collect())?;
            if !common.is_exact() {
                return Err(Error::Inexact);
            }
            for (index, side) in sides.iter_mut().enumerate() {
                side.on = self.gates(side.frame).mul(side.on, common.defined[index]);
                side.key.push(common.tops[index]);
            }
        }
        Ok(sides)
    }
}

/// The equalities that make the key of a join.
fn used_by(way: Way, parent: &Part, child: &Part, conjuncts: &[Expr]) -> Vec<Equality> {
    let all = equalities(conjuncts, parent.items(), child.items());
    match way {
        Way::Gathered => covering(&child.keys, &all).expect("a gathered part is joined on a key"),
        _ => all,
    }
}

fn has_subquery(expr: &Expr) -> bool {
    match expr {
        Expr::Apply(_, operands) => operands.iter().any(has_subquery),
        _ => matches!(expr, Expr::Subquery(_)),
    }
}
