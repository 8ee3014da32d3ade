//! The rows of a frame of groups, with their sums and order statistics.

use std::ops::Range;

use num_bigint::BigInt;
use num_traits::Signed;

use super::{
    Ranked, Solution,
    numbering::{Keyed, coded, numbered},
    vector::{Lane, NONE, Vector},
};
use crate::{
    Error, Wire,
    circuit::ONE,
    plan::{Groups, Quantity, Rank, Side},
};

impl Solution<'_> {
    /// The rows of a side that are on, and on which `weight` is not 0.
    pub(super) fn keyed(&mut self, side: &Side, weight: Wire) -> Result<Keyed, Error> {
        self.prepare_side(side, weight)?;
        Ok(self.keyed_in(side, weight, 0..self.frames[side.frame].rows))
    }

    pub(super) fn prepare_side(&mut self, side: &Side, weight: Wire) -> Result<(), Error> {
        self.prepare(side.frame, &[&[side.on, weight], &side.key[..]].concat())
    }

    /// The same for some rows of a side that is prepared.
    pub(super) fn keyed_in(&self, side: &Side, weight: Wire, rows: Range<usize>) -> Keyed {
        let mut on = Vec::with_capacity(rows.len());
        self.scan(side.frame, &[side.on, weight], rows.clone(), |_, values| {
            on.extend(
                (0..values[0].rows()).map(|row| !values[0].is_zero(row) && !values[1].is_zero(row)),
            );
        });
        Keyed { on, key: self.columns_in(side.frame, &side.key, rows) }
    }

    /// The row whose number is each row's key, or row 0 for no key.
    pub(super) fn by_number(&mut self, side: &Side) -> Result<Vec<u32>, Error> {
        let Keyed { on, key } = self.keyed(side, ONE)?;
        let numbers = key.first().map(i64::of);
        let row = |(row, &on): (usize, &bool)| {
            if on { numbers.as_ref().map_or(0, |it| it[row] as u32) } else { NONE }
        };
        Ok(on.iter().enumerate().map(row).collect())
    }

    pub(super) fn solve_groups(&mut self, index: usize, groups: &Groups) -> Result<(), Error> {
        let frame = &self.plan.frames[index];
        let (mut sums, mut ranks) = (vec![vec![]; groups.sources.len()], Vec::new());
        for (wire, input) in frame.inputs() {
            match *input {
                Quantity::Sum(term) => {
                    sums[groups.terms[term].0].push((wire, groups.terms[term].1))
                }
                Quantity::Rank(rank) => ranks.push((wire, &groups.ranks[rank])),
                _ => {}
            }
        }
        let is_read =
            |source: &usize| !sums[*source].is_empty() || (*source == 0 && !ranks.is_empty());
        let read: Vec<_> = (0..sums.len()).filter(is_read).collect();
        let members = match groups.is_sparse() {
            true => self.find_groups(index, groups, &read)?,
            false => read
                .iter()
                .map(|&it| self.by_number(&groups.sources[it]))
                .collect::<Result<_, _>>()?,
        };

        let rows = self.frames[index].rows;
        for (&source, members) in read.iter().zip(&members) {
            let (wires, terms): (Vec<_>, Vec<_>) = sums[source].iter().copied().unzip();
            let summed = groups.sources[source].frame;
            self.prepare(summed, &terms)?;
            let mut totals: Vec<_> =
                wires.iter().map(|&it| Vector::zeros(rows, frame.circuit().bounds(it))).collect();
            self.scan(summed, &terms, 0..self.frames[summed].rows, |first, terms| {
                totals
                    .iter_mut()
                    .zip(&terms)
                    .for_each(|(total, term)| total.scatter(&members[first..], term));
            });
            let totals = self.crew_of(summed).merged(totals, |all, more| {
                all.into_iter().zip(more).map(|(all, more)| all.plus(more)).collect()
            })?;
            self.frames[index]
                .inputs
                .extend(wires.into_iter().zip(totals.into_iter().map(Vector::shrunk)));
        }
        for (wire, rank) in ranks {
            let source = groups.sources[0].frame;
            self.prepare(source, &[rank.value, rank.counted])?;
            let ranked = match self.frames[source].is_spread {
                true => self.ranked_by_bisection(source, rank, &members[0], rows)?,
                false => self.ranked(source, rank, &members[0], rows),
            };
            self.frames[index].inputs.insert(wire, ranked.cells.clone());
            self.frames[index].ranks.insert(wire, ranked);
        }
        Ok(())
    }

    /// Finds the keys that occur. Returns the group of each row of the sources that are `read`.
    fn find_groups(
        &mut self,
        index: usize,
        groups: &Groups,
        read: &[usize],
    ) -> Result<Vec<Vec<u32>>, Error> {
        let weight = |source: usize| if source == 0 { groups.terms[0].1 } else { ONE };
        let sources = read.iter().map(|&source| (&groups.sources[source], weight(source)));
        let visitor = groups.visitor.map(|link| (&self.plan.links[link].from, ONE));
        let (mut sides, mut stand_ins) = (Vec::new(), Vec::new());
        for (side, weight) in sources.chain(visitor) {
            let (keyed, stand_in) = match self.frames[side.frame].is_spread {
                true => self.distinct_keys(side, weight).map(|(keys, own)| (keys, Some(own)))?,
                false => (self.keyed(side, weight)?, None),
            };
            sides.push(keyed);
            stand_ins.push(stand_in);
        }
        let (mut members, count) = numbered(&sides);

        // Each group takes its key from its first row.
        let (mut place, mut firsts, mut found) =
            (vec![usize::MAX; count], vec![vec![]; sides.len()], 0);
        for (members, firsts) in members.iter().zip(&mut firsts) {
            for (row, &group) in members.iter().enumerate().filter(|it| *it.1 != NONE) {
                if place[group as usize] == usize::MAX {
                    (place[group as usize], found) = (found, found + 1);
                    firsts.push(row);
                }
            }
        }
        for (part, &wire) in groups.key.iter().enumerate() {
            let of_sides = sides
                .iter()
                .zip(&firsts)
                .map(|(side, rows)| side.key[part].taken(rows.iter().copied()));
            let all = of_sides.reduce(|mut all, more| {
                all.append(more);
                all
            });
            let key = all.expect("source 0 is read").taken(place.iter().copied());
            self.frames[index].inputs.insert(wire, key.shrunk());
        }
        self.frames[index].rows = count;
        for (members, mut own) in
            members.iter_mut().zip(stand_ins).filter_map(|it| Some((it.0, it.1?)))
        {
            own.iter_mut()
                .filter(|row| **row != NONE)
                .for_each(|row| *row = members[*row as usize]);
            *members = own;
        }
        if let Some(link) = groups.visitor {
            self.found[link] = members.pop();
        }
        Ok(members)
    }

    fn ranked(&self, source: usize, rank: &Rank, members: &[u32], groups: usize) -> Ranked {
        let [values, weights] = &self.columns(source, &[rank.value, rank.counted])[..] else {
            unreachable!()
        };
        let (codes, weights) = (coded(vec![values.clone()]).0, weights.clone().shrunk());
        let mut by_group = vec![Vec::new(); groups];
        for (row, &group) in
            members.iter().enumerate().filter(|it| *it.1 != NONE && !weights.is_zero(it.0))
        {
            by_group[group as usize].push((codes[row] as u32, row as u32));
        }
        let weigh = |rows: &[(u32, u32)]| -> BigInt {
            match &weights {
                Vector::Short(weights) => {
                    rows.iter().map(|it| i128::from(weights[it.1 as usize])).sum::<i128>().into()
                }
                _ => rows.iter().map(|it| weights.get(it.1 as usize)).sum(),
            }
        };

        let [by_count, by_before, offset] = rank.beyond.each_ref().map(|it| &it.0);
        let (mut chosen, mut below, mut at_most) = (Vec::new(), Vec::new(), Vec::new());
        for mut rows in by_group {
            let room = by_count * weigh(&rows) + offset;
            let (code, row) =
                select(&mut rows, weigh, |before| !(&room + by_before * before).is_negative());
            let those = |test: fn(&u32, &u32) -> bool| {
                Vec::from_iter(rows.iter().filter(|it| test(&it.0, &code)).copied())
            };
            below.push(weigh(&those(u32::lt)));
            at_most.push(weigh(&those(u32::le)));
            chosen.push(row as usize);
        }
        let cells = values.taken(chosen.into_iter()).shrunk();
        let told = cells.taken(members.iter().map(|&group| group as usize));
        Ranked { cells, counts: [below, at_most].map(|it| Vector::Big(it).shrunk()), told }
    }
}

/// The last of the `rows` by their codes that `is_beyond` the weight of those before it.
fn select(
    mut rows: &mut [(u32, u32)],
    weigh: impl Fn(&[(u32, u32)]) -> BigInt,
    is_beyond: impl Fn(&BigInt) -> bool,
) -> (u32, u32) {
    let mut before = BigInt::ZERO;
    while rows.len() > 1 {
        let middle = rows.len() / 2;
        rows.select_nth_unstable_by_key(middle, |row| row.0);
        let (lower, upper) = rows.split_at_mut(middle);
        let with_lower = &before + weigh(lower);
        (rows, before) = if is_beyond(&with_lower) { (upper, with_lower) } else { (lower, before) };
    }
    rows.first().copied().unwrap_or((0, NONE))
}
