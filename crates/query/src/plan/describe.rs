//! A plan in words.

use hs_text::counted;

use super::{Frame, Groups, Plan, Quantity, Rows};
use crate::{circuit::ONE, error::name};

impl Plan {
    /// A sentence for each frame and each statement. `names` are those of the tables.
    pub(crate) fn stages(&self, names: &[&str]) -> Vec<String> {
        let used: Vec<_> = self.used_frames().map(|(index, _)| index).collect();
        let called = |frame: usize| match names.get(frame) {
            Some(table) if frame < self.schemas.len() => name(table),
            _ => format!("frame {}", used.partition_point(|&it| it < frame) + 1),
        };
        let stage = |(index, frame): (usize, &Frame)| {
            let rows = match &frame.rows {
                Rows::Table => counted(frame.size, "signed row"),
                Rows::Listed(_) => {
                    format!("a function's value on {}", counted(frame.size, "public label"))
                }
                Rows::Groups(groups) => grouped(groups, frame, &called),
                Rows::Pairs(pairs) => {
                    let [left, right] = pairs.sides.each_ref().map(|side| called(side.frame));
                    format!("up to {} of rows of {left} and {right}", counted(frame.size, "pair"))
                }
            };
            let mut parts = vec![format!("{}: {rows}", called(index))];
            let links = self.links.iter().filter(|link| link.is_used && link.from.frame == index);
            let found: Vec<_> = links.map(|link| called(link.to)).collect();
            parts
                .extend((!found.is_empty()).then(|| format!("each looks up {}", found.join(", "))));
            let tests = frame.inputs().filter(|(_, input)| !input.operands().is_empty()).count();
            parts.extend((tests > 0).then(|| format!("{} on each", counted(tests, "hidden test"))));
            parts.join("; ")
        };
        let endings = self.endings.iter().map(|ending| {
            let which = if ending.on == ONE { "" } else { " that pass" };
            let order = if ending.order.is_empty() { "" } else { ", in order" };
            let cut = if ending.offset > 0 || ending.limit.is_some() { ", cut short" } else { "" };
            format!("an answer: the rows of {}{which}{order}{cut}", called(ending.frame))
        });
        self.used_frames().map(stage).chain(endings).collect()
    }

    /// What a proof shows by existing, as a server stops where it is false.
    pub(crate) fn conditions(&self) -> Vec<String> {
        let condition = |(_, frame): (usize, &Frame)| {
            let Rows::Pairs(pairs) = &frame.rows else { return None };
            let (columns, most) = (pairs.limited.as_ref()?, frame.size);
            Some(format!("that the join on {columns} has at most {most} rows before any filter"))
        };
        self.used_frames().filter_map(condition).collect()
    }
}

fn grouped(groups: &Groups, frame: &Frame, called: &impl Fn(usize) -> String) -> String {
    let rows = match groups {
        Groups { is_dense: true, .. } => {
            format!("a row for each of {}", counted(frame.size, "key"))
        }
        _ if groups.is_sparse() => format!("up to {}", counted(frame.size, "group")),
        _ => "one row".into(),
    };
    let count = |is_one: fn(&Quantity) -> bool| frame.inputs().filter(|it| is_one(it.1)).count();
    let sums = [
        (count(|it| matches!(it, Quantity::Sum(_))), "sum"),
        (count(|it| matches!(it, Quantity::Rank(_))), "order statistic"),
    ];
    let sums = Vec::from_iter(sums.iter().filter(|it| it.0 > 0).map(|it| counted(it.0, it.1)));
    let sources = Vec::from_iter(groups.sources.iter().map(|source| called(source.frame)));
    match sums.is_empty() {
        true => rows,
        false => format!("{rows}, with {} over {}", sums.join(" and "), sources.join(" and ")),
    }
}
