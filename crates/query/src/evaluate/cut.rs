//! `ORDER BY`, `OFFSET` and `LIMIT`, and the values of the rows that they leave.

use std::{cmp::Ordering, collections::HashMap, ops::Range};

use num_bigint::BigInt;

use super::{Cut, Fate, Solution, vector::Vector};
use crate::{
    Error, Value,
    circuit::ONE,
    plan::{Ending, Output, Type},
};

/// How rows are ordered that `ORDER BY` does not tell apart.
pub(crate) enum Ties<'a> {
    AsFound,
    /// Any fixed rule would show something of the rows that are left out.
    Random(&'a mut dyn FnMut() -> u64),
    /// As in these rows of each statement's answer.
    As(&'a [Vec<Vec<Value>>]),
}

impl Solution<'_> {
    pub(super) fn cut(&mut self, statement: usize, ties: &mut Ties<'_>) -> Result<Cut, Error> {
        let ending = &self.plan.endings[statement];
        self.prepare(ending.frame, &Vec::from_iter(ending.shown_wires().chain([ending.on])))?;
        let on = self.columns(ending.frame, &[ending.on]).remove(0);
        let kept: Vec<_> = (0..on.rows()).filter(|&row| !on.is_zero(row)).collect();
        if self.frames[ending.frame].is_spread {
            return self.cut_spread(statement, &kept, ties);
        }
        let Range { start, end } = window(ending, kept.len())?;

        // Each of these is a place in `kept`.
        let mut places: Vec<_> = (0..kept.len()).collect();
        if let Ties::Random(draw) = ties {
            places.sort_by_cached_key(|_| draw());
        }
        let keys = self.sort_keys(ending, &kept)?;
        let order = |a: &usize, b: &usize| keys.order(*a, *b);
        places.sort_by(order);
        let values = |places: &[usize]| {
            self.values(ending, &Vec::from_iter(places.iter().map(|&it| kept[it])))
        };
        if let Ties::As(results) = ties {
            // Only rows that tie with one that is shown can take its place.
            let before = |edge: usize, tied: bool| {
                places.partition_point(|it| {
                    order(it, &places[edge]).is_lt() || (tied && order(it, &places[edge]).is_eq())
                })
            };
            let near = if start < end { before(start, false)..before(end - 1, true) } else { 0..0 };
            let outputs: HashMap<_, _> =
                places[near.clone()].iter().copied().zip(values(&places[near.clone()])?).collect();
            let mut first = near.start;
            for tied in places[near].chunk_by_mut(|a, b| order(a, b).is_eq()) {
                steer(tied, &outputs, |place| {
                    results.get(statement)?.get((first + place).checked_sub(start)?)
                });
                first += tied.len();
            }
        }

        let mut shown: Vec<_> = places[start..end]
            .iter()
            .map(|&it| kept[it])
            .zip(values(&places[start..end])?)
            .collect();
        if ending.prints_its_order() {
            shown.sort_by(|a, b| ending.printed_order(&a.1, &b.1));
        }
        let mut fates = vec![Fate::Dropped; on.rows()];
        for (places, fate) in [
            (&places[..start], Fate::Before),
            (&places[start..end], Fate::Shown),
            (&places[end..], Fate::After),
        ] {
            places.iter().for_each(|&place| fates[kept[place]] = fate);
        }
        let (shown, rows) = shown.into_iter().unzip();
        Ok(Cut { fates, shown, rows, gathered: None })
    }

    pub(super) fn sort_keys(&self, ending: &Ending, rows: &[usize]) -> Result<SortKeys, Error> {
        let mut keys = Vec::new();
        for (index, key) in ending.order.iter().enumerate() {
            if key.ascending.is_empty() {
                let places = ending
                    .places(index, &self.values(ending, rows)?)
                    .expect("hidden text is printed");
                keys.push(Sorted(
                    Vector::Short(places.into_iter().map(|it| it as i64).collect()),
                    None,
                ));
            }
            for &[top, bottom] in &key.ascending {
                let column = |wire| self.columns_at(ending.frame, &[wire], rows).remove(0);
                keys.push(Sorted(column(top), (bottom != ONE).then(|| column(bottom))));
            }
        }
        Ok(SortKeys(keys))
    }

    /// The outputs on these rows.
    fn values(&self, ending: &Ending, rows: &[usize]) -> Result<Vec<Vec<Value>>, Error> {
        let wires = self.columns_at(
            ending.frame,
            &Vec::from_iter(ending.outputs.iter().flat_map(Output::wires)),
            rows,
        );
        let outputs = ending.outputs.iter().zip(wires.as_chunks::<3>().0);
        let texts = outputs.filter(|(output, _)| matches!(output.kind, Type::Text(_)));
        let wanted = texts.flat_map(|(_, [_, top, _])| (0..rows.len()).map(|row| top.get(row)));
        let labels = self.dictionary(wanted.collect())?;
        let label = |number: &BigInt| labels[number].clone();
        let row = |row: usize| {
            let outputs = ending.outputs.iter().zip(wires.as_chunks::<3>().0);
            outputs
                .map(|(output, wires)| output.value(wires.each_ref().map(|it| it.get(row)), label))
                .collect()
        };
        (0..rows.len()).map(row).collect()
    }
}

/// The places of the answer's rows among so many that are `kept`.
pub(super) fn window(ending: &Ending, kept: usize) -> Result<Range<usize>, Error> {
    let clamp = |rows: u64| rows.min(kept as u64) as usize;
    let end = ending.offset.saturating_add(ending.limit.unwrap_or(u64::MAX));
    let window = clamp(ending.offset)..clamp(end);
    ending.check_size(window.len()).map(|()| window)
}

/// What `ORDER BY` compares of some rows.
pub(super) struct SortKeys(Vec<Sorted>);

impl SortKeys {
    pub fn order(&self, a: usize, b: usize) -> Ordering {
        let mut orders = self.0.iter().map(|key| key.order(a, b));
        orders.find(|order| order.is_ne()).unwrap_or(Ordering::Equal)
    }
}

/// Numerators, and denominators unless they are 1.
struct Sorted(Vector, Option<Vector>);

impl Sorted {
    fn order(&self, a: usize, b: usize) -> Ordering {
        match self {
            Self(tops, None) => tops.order(a, b),
            Self(tops, Some(bottoms)) => {
                (tops.get(a) * bottoms.get(b)).cmp(&(tops.get(b) * bottoms.get(a)))
            }
        }
    }
}

/// Puts in each place of `tied` a row with the outputs that are `wanted` there, if one is left.
fn steer<'a>(
    tied: &mut [usize],
    outputs: &HashMap<usize, Vec<Value>>,
    wanted: impl Fn(usize) -> Option<&'a Vec<Value>>,
) {
    let mut unplaced = HashMap::<_, Vec<usize>>::new();
    for row in &*tied {
        unplaced.entry(&outputs[row]).or_default().push(*row);
    }
    let place = |place| unplaced.get_mut(wanted(place)?)?.pop();
    let placed: Vec<_> = (0..tied.len()).map(place).collect();
    let mut others: Vec<_> = unplaced.into_values().flatten().collect();
    others.sort_unstable();
    for (slot, row) in tied.iter_mut().zip(placed) {
        *slot = row.or_else(|| others.pop()).expect("there is a row for each place");
    }
}
