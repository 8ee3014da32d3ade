//! The last resort of a join: a frame with a row for each pair, whose number stays hidden.
//!
//! It serves where a result reads both sides together and neither key is known to be unique. Its
//! size must follow from the schemas. So it has room for every pair, or else for what any join on a
//! key gives, and a server with more pairs stops. **No filter takes part in pairing**: a verifier
//! could otherwise test any condition by whether the server stops.

use hs_text::quoted;

use super::{
    Compiler,
    conjuncts::Equality,
    part::{Linked, Part, Place, Way},
    quotient::{Quantity, Sign},
};
use crate::{
    Bounds, Error, Wire,
    circuit::ONE,
    limits,
    plan::{Pairs, Rows, Side},
    relation::{Expr, Op},
};

/// The room for the pairs of a join on signed columns, where its tables have so many `rows` in all.
pub(super) fn room(rows: u64) -> u64 {
    rows.saturating_mul(2).max(limits::LEAST_PAIRS as u64)
}

impl Compiler {
    /// The pairs of rows that count, and meet the `equalities`. With them comes the number of a
    /// pair's left row. A left join has its other conditions in `outer`.
    pub(super) fn paired(
        &mut self,
        [left, right]: [Part; 2],
        equalities: &[Equality],
        outer: Option<Vec<Expr>>,
    ) -> Result<(Part, Wire), Error> {
        let (size, limited, is_fixed) =
            self.pairs_size([&left, &right], equalities, outer.is_some())?;
        let sides = self.sides([(&left, ONE), (&right, ONE)], equalities)?;
        let (frame, links, [number, has_right]) =
            self.pairs_frame(sides, size, limited, outer.is_some());

        let rows = left.rows.saturating_add(right.rows);
        let linked = |part: &Part, link, matched, is_outer| Linked {
            part: part.clone(),
            link,
            way: Way::Paired,
            matched,
            is_outer,
            mask: ONE,
        };
        let (of_left, of_right) =
            (linked(&left, links[0], ONE, false), linked(&right, links[1], has_right, false));
        let [left_on, right_on] =
            [(&of_left, left.on), (&of_right, right.on)].map(|(it, on)| self.pull(it, on));
        let part = Part { is_fixed, ..Part::whole(frame, rows) }.linking(of_left);
        let Some(conditions) = outer else {
            let on = self.gates(frame).mul(left_on, right_on);
            return Ok((Part { on, ..part.linking(of_right) }, number));
        };

        let passes =
            self.passing(&part.clone().linking(of_right), &Op::All.of(conditions), true)?;
        let gates = self.gates(frame);
        let (matched, lacks_right) =
            (gates.product([has_right, right_on, passes]), gates.not(has_right));
        let side = |on| Side { frame, on, key: vec![number] };
        let link = self.over(side(matched), side(lacks_right), ONE, size);
        let matches = self.sum(self.plan.links[link].to, 0, ONE, size);
        let (matches, gates) = (self.pulled(link, matches), self.gates(frame));
        let unmatched = gates.test(Sign::Zero, matches);
        let alone = gates.mul(lacks_right, unmatched);
        let counts = gates.sum([matched, alone]);
        let counts = gates.boolean(counts);
        let (on, mask) =
            (gates.mul(left_on, counts), if matched == has_right { ONE } else { matched });
        Ok((
            Part { on, ..part.linking(Linked { mask, ..linked(&right, links[1], matched, true) }) },
            number,
        ))
    }

    /// The frame's size, its key in words if that size may not do, and whether it [is fixed](Part::is_fixed).
    fn pairs_size(
        &self,
        [left, right]: [&Part; 2],
        equalities: &[Equality],
        is_outer: bool,
    ) -> Result<(usize, Option<String>, bool), Error> {
        let [lefts, rights] = [left, right].map(|part| self.size(part.frame) as u64);
        let all = lefts.saturating_mul(rights + u64::from(is_outer));
        let named = |it: &Equality| {
            Some(format!(
                "{} = {}",
                self.plain_name(left, &it.left)?,
                self.plain_name(right, &it.right)?
            ))
        };
        let names: Option<Vec<_>> = equalities.iter().map(named).collect();
        let names = names.filter(|_| left.is_fixed && right.is_fixed);
        let room = room((left.rows as u64).saturating_add(right.rows as u64));
        let is_fixed = names.is_some();
        let (size, limited) = match names {
            Some(names) if !names.is_empty() && room < all => {
                (room, Some(hs_text::safe(&names.join(" and "))))
            }
            _ if all <= room.max(limits::PAIRS as u64) => (all, None),
            _ => return Err(Error::TooManyPairs),
        };
        Ok((size.try_into().map_err(|_| Error::TooManyPairs)?, limited, is_fixed))
    }

    /// The name of the signed column that `expr` is, if no filter has touched it.
    fn plain_name(&self, part: &Part, expr: &Expr) -> Option<String> {
        let Expr::Column(item, column) = expr else { return None };
        match part.place(*item).ok()? {
            Place::Table => Some(quoted(&self.plan.schemas[part.frame].column(*column).ok()?.name)),
            Place::Linked(Linked { way: Way::Paired, mask: ONE, part, .. }) => {
                self.plain_name(part, expr)
            }
            _ => None,
        }
    }

    /// The frame and its links, the number of a pair's left row, and whether it has a right one.
    fn pairs_frame(
        &mut self,
        sides: [Side; 2],
        size: usize,
        limited: Option<String>,
        is_outer: bool,
    ) -> (usize, [usize; 2], [Wire; 2]) {
        let [lefts, rights] = sides.each_ref().map(|side| self.size(side.frame));
        let by_key = self.over(sides[1].clone(), sides[0].clone(), ONE, rights);
        let matches = self.sum(self.plan.links[by_key].to, 0, ONE, rights);
        let matches = self.pulled(by_key, matches);
        let count =
            self.gates(sides[0].frame).sum([matches].into_iter().chain(is_outer.then_some(ONE)));

        let frame = self.frame(Rows::Table, size);
        let gates = self.gates(frame);
        let [left, right] = [(0, lefts), (2, rights)]
            .map(|(part, rows)| gates.input(Quantity::Key(part), Bounds::new(0, rows - 1)));
        let has_right =
            if is_outer { gates.input(Quantity::Key(1), Bounds::new(0, 1)) } else { ONE };
        let place = gates.linear([
            ((2 * rights as u64).into(), left),
            (rights.into(), has_right),
            (1.into(), right),
        ]);
        let lacks_right = gates.sub(ONE, has_right);
        let mut faults = vec![gates.mul(lacks_right, has_right), gates.mul(lacks_right, right)];

        let links =
            [(&sides[0], ONE, left), (&sides[1], has_right, right)].map(|(side, on, number)| {
                let by = self.row_number(side.frame);
                self.link(Side { frame, on, key: vec![number] }, side.frame, vec![by])
            });
        let keys = sides[0].key.iter().zip(&sides[1].key).map(|(&left, &right)| [left, right]);
        for wires in keys.chain([[sides[0].on, ONE], [ONE, sides[1].on]]) {
            let [left, right] = [0, 1].map(|side| self.pulled(links[side], wires[side]));
            let gates = self.gates(frame);
            let difference = gates.sub(left, right);
            faults.push(gates.mul(has_right, difference));
        }
        let pairs = Pairs { sides, is_outer, links, faults, place, count, limited };
        self.plan.frames[frame].rows = Rows::Pairs(pairs.into());
        (frame, links, [left, has_right])
    }
}
