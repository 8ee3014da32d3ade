//! What the answer depends on. A proof ignores the rest, so compiling may make more than it needs.

use super::{Groups, Plan, Quantity, Rows, Side};
use crate::{Digits, Error, Wire, circuit::ONE, error::at_most, limits};

/// Wires, each after its frame.
type Wanted = Vec<(usize, Wire)>;

impl Side {
    fn wires(&self) -> impl Iterator<Item = (usize, Wire)> {
        self.key.iter().chain([&self.on]).map(|&wire| (self.frame, wire))
    }
}

impl Plan {
    pub(crate) fn mark_used(&mut self) -> Result<(), Error> {
        let mut pending: Wanted = (0..self.schemas.len()).map(|table| (table, ONE)).collect();
        // Bounds may rest on the room of a join, so a proof must show that it was enough.
        let is_limited = |frame: &usize| matches!(&self.frames[*frame].rows, Rows::Pairs(it) if it.limited.is_some());
        pending.extend((0..self.frames.len()).filter(is_limited).map(|frame| (frame, ONE)));
        for ending in &self.endings {
            let wires = ending.shown_wires().chain([ending.on]);
            pending.extend(wires.map(|wire| (ending.frame, wire)));
        }
        while let Some((index, wire)) = pending.pop() {
            let frame = &mut self.frames[index];
            if !frame.is_used() {
                frame.used = vec![false; frame.circuit().gates().len()];
                self.want_rows(index, &mut pending);
            }
            let frame = &mut self.frames[index];
            if !std::mem::replace(&mut frame.used[wire], true) {
                pending.extend(frame.operands(wire).into_iter().map(|operand| (index, operand)));
                self.want_input(index, wire, &mut pending)?;
            }
        }
        Ok(())
    }

    /// What decides the rows of a frame.
    fn want_rows(&mut self, index: usize, wanted: &mut Wanted) {
        let frame = &self.frames[index];
        let inputs = (0..frame.used.len()).filter_map(|it| Some((it, frame.circuit().input(it)?)));
        let is_sparse = frame.groups().is_some_and(Groups::is_sparse);
        let decides = |(_, input): &(Wire, &Quantity)| {
            matches!(input, Quantity::Key(_)) || (is_sparse && **input == Quantity::Sum(0))
        };
        wanted.extend(inputs.filter(decides).map(|(wire, _)| (index, wire)));
        if let Rows::Pairs(pairs) = &frame.rows {
            wanted.extend(pairs.sides.iter().flat_map(Side::wires));
            wanted.extend(pairs.faults.iter().chain([&pairs.place]).map(|&wire| (index, wire)));
            wanted.push((pairs.sides[0].frame, pairs.count));
            pairs.links.into_iter().for_each(|link| self.want_link(link, wanted));
        }
    }

    fn want_link(&mut self, link: usize, wanted: &mut Wanted) {
        let link = &mut self.links[link];
        link.is_used = true;
        wanted.extend(link.from.wires().chain(link.by.iter().map(|&wire| (link.to, wire))));
    }

    /// What decides an input outside its own circuit.
    fn want_input(&mut self, index: usize, wire: Wire, wanted: &mut Wanted) -> Result<(), Error> {
        let frame = &self.frames[index];
        match (frame.circuit().input(wire), frame.groups()) {
            (Some(&Quantity::Sum(term)), Some(groups)) => {
                let (source, summed) = groups.terms[term];
                let source = &groups.sources[source];
                wanted.extend(source.wires().chain([(source.frame, summed)]));
            }
            (Some(&Quantity::Rank(rank)), Some(groups)) => {
                let (rank, source) = (&groups.ranks[rank], &groups.sources[0]);
                wanted.extend([rank.value, rank.counted].map(|wire| (source.frame, wire)));
                wanted.extend(source.wires().chain([(index, rank.count)]));
            }
            (Some(&Quantity::Pulled(link, found)), _) => {
                wanted.push((self.links[link].to, found));
                self.want_link(link, wanted);
            }
            (Some(Quantity::Folded(..)), _) => {
                return Err(Error::BadFormula(
                    "an aggregate chooses among labels or quotients of two joined tables; take \
                     each table's part in an aggregate of its own",
                ));
            }
            _ => {}
        }
        Ok(())
    }

    /// Refuses a plan that would take too long to prove or to check.
    pub(crate) fn check_limits(&self) -> Result<(), Error> {
        at_most(self.degree(), limits::DEGREE as usize, "for a query's degree")?;
        for (index, frame) in self.used_frames().skip(self.schemas.len()) {
            let is_shown = self.endings.iter().any(|it| it.frame == index && !it.may_hide_rows());
            if !(is_shown && self.is_last(index)) {
                let gates = frame.size.saturating_mul(frame.used_wires().count());
                let what = "operations on sums over all the groups that the tables could have";
                at_most(gates, limits::HIDDEN_GROUP_GATES, what)?;
            }
        }
        Ok(())
    }

    /// The highest on a table, where a filter multiplies each term.
    fn degree(&self) -> usize {
        let degree = |frame: usize, wire: Wire| match self.frames[frame].rows {
            Rows::Table if wire != ONE => self.frames[frame].circuit().degree(wire) as usize,
            _ => 0,
        };
        let mut highest = 0;
        for (index, frame) in self.used_frames() {
            highest = frame.used_wires().map(|wire| degree(index, wire)).fold(highest, usize::max);
            let Some(groups) = frame.groups() else { continue };
            for (_, input) in frame.inputs() {
                let (source, wire, digits) = match *input {
                    Quantity::Sum(term) => (groups.terms[term].0, groups.terms[term].1, 0),
                    Quantity::Rank(rank) => {
                        let (rank, table) = (&groups.ranks[rank], groups.sources[0].frame);
                        let column = rank.column.map(|it| &self.schemas[table].columns()[it]);
                        (0, rank.counted, column.map_or(1, |it| Digits::of(it).count() as usize))
                    }
                    _ => continue,
                };
                let Side { frame, on, .. } = groups.sources[source];
                highest = highest.max(degree(frame, on) + degree(frame, wire) + digits);
            }
        }
        highest
    }
}
