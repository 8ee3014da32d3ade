//! Reading a table whose rows are spread over several machines. All call each function together.
//!
//! | to find | each machine sends |
//! |---|---|
//! | Groups and their sums | Each of its distinct keys, and its sums for each key |
//! | An order statistic | How many of its values are below a guess, for each group, until the guess is right |
//! | Rows of the answer | Those of its rows that could be in it, or be skipped by `OFFSET` |
//! | Pairs | The key of each row, and what is read of the rows that are paired |

use hs_core::rng::{Rng, Seed};
use num_bigint::BigInt;
use num_traits::{Signed, Zero};
use rayon::prelude::*;

use super::{
    Cut, Fate, Ranked, Solution, Solved, Ties,
    cut::window,
    numbering::{Keyed, numbered},
    scan::joined,
    vector::{Lane, NONE, Vector, in_lane},
};
use crate::{
    Error, Wire,
    circuit::ONE,
    crew::Crew,
    plan::{Rank, Side},
};

/// The rows whose keys are in memory at once.
const CHUNK: usize = 1 << 21;

impl<'a> Solution<'a> {
    /// The machines that have rows of a frame which this one lacks.
    pub(super) fn crew_of(&self, frame: usize) -> Crew<'a> {
        if self.frames[frame].is_spread { self.crew } else { Crew::Alone }
    }

    /// Where this machine has the row of a frame with this number.
    pub(super) fn own_row(&self, frame: usize, number: usize) -> Option<usize> {
        if self.frames[frame].is_spread { self.tables[frame].own_row(number) } else { Some(number) }
    }

    /// A wire on the rows with these `numbers`, given it on the `own` rows.
    pub(super) fn fetched(
        &self,
        frame: usize,
        own: &Vector,
        numbers: impl Iterator<Item = usize>,
    ) -> Result<Vector, Error> {
        let rows = numbers.map(|number| self.own_row(frame, number).unwrap_or(usize::MAX));
        Ok(self.crew_of(frame).merged(own.taken(rows), Vector::plus)?)
    }

    /// A side's keys on the rows of all machines.
    pub(super) fn all_keys(&mut self, side: &Side) -> Result<Keyed, Error> {
        let own = self.keyed(side, ONE)?;
        if !self.frames[side.frame].is_spread {
            return Ok(own);
        }
        let all =
            |own: &Vector| self.fetched(side.frame, own, 0..self.plan.frames[side.frame].size);
        let on = all(&Vector::Short(own.on.into_iter().map(i64::from).collect()))?;
        let on = (0..on.rows()).map(|row| !on.is_zero(row)).collect();
        Ok(Keyed { on, key: own.key.iter().map(all).collect::<Result<_, _>>()? })
    }

    /// A list with every key that a side has on any machine, and where it has that of each own row.
    pub(super) fn distinct_keys(
        &mut self,
        side: &Side,
        weight: Wire,
    ) -> Result<(Keyed, Vec<u32>), Error> {
        self.prepare_side(side, weight)?;
        let rows = self.frames[side.frame].rows;
        let (mut places, mut keys) = (Vec::with_capacity(rows), None::<Vec<Vector>>);
        for first in (0..rows.max(1)).step_by(CHUNK) {
            let chunk = [self.keyed_in(side, weight, first..rows.min(first + CHUNK))];
            let (members, count) = numbered(&chunk);
            let listed = keys.as_ref().map_or(0, |keys| keys[0].rows() as u32);
            let mut examples = vec![0; count];
            for (row, &member) in members[0].iter().enumerate() {
                examples.get_mut(member as usize).into_iter().for_each(|it| *it = row);
                places.push(member.saturating_add(listed));
            }
            let distinct = chunk[0].key.iter().map(|part| part.taken(examples.iter().copied()));
            keys = Some(joined(keys, distinct.collect()));
        }

        let (key, before) = self.stacked(keys.expect("there is a first chunk"))?;
        places.iter_mut().for_each(|place| *place = place.saturating_add(before as u32));
        Ok((Keyed { on: vec![true; key[0].rows()], key }, places))
    }

    /// The rows of all machines in turn, and how many come before the `own` ones.
    fn stacked(&self, own: Vec<Vector>) -> Result<(Vec<Vector>, usize), Error> {
        let each = self.crew.each(own)?;
        let before = each[..self.crew.number()].iter().map(|columns| columns[0].rows()).sum();
        let all = each.into_iter().fold(None, |all, more| Some(joined(all, more)));
        Ok((all.expect("there is a lead"), before))
    }

    /// An order statistic is the greatest integer that `rank` puts beyond the values below it.
    pub(super) fn ranked_by_bisection(
        &self,
        source: usize,
        rank: &Rank,
        members: &[u32],
        groups: usize,
    ) -> Result<Ranked, Error> {
        let columns = self.columns(source, &[rank.value, rank.counted]);
        let (values, weights) = (&columns[0], &columns[1]);
        let counts = |&row: &u32| members[row as usize] != NONE && !weights.is_zero(row as usize);
        let mut rows = Vec::from_iter((0..members.len() as u32).filter(counts));
        rows.par_sort_unstable_by(|&a, &b| {
            let (a, b) = (a as usize, b as usize);
            members[a].cmp(&members[b]).then_with(|| values.order(a, b))
        });
        let circuit = self.plan.frames[source].circuit();
        let running = in_lane!(circuit.bounds(rank.counted).bits() + 32, running(weights, &rows));

        // For each group, the weight of its values below its guess, on all machines.
        let below = |guesses: &[BigInt]| {
            let own = guesses.par_iter().enumerate().map(|(group, guess)| {
                let start = rows.partition_point(|&row| (members[row as usize] as usize) < group);
                let is_below = |&row: &u32| {
                    members[row as usize] as usize == group && values.get(row as usize) < *guess
                };
                running.get(start + rows[start..].partition_point(is_below)) - running.get(start)
            });
            self.crew.merged(Vector::Big(own.collect()), Vector::plus)
        };
        let bounds = circuit.bounds(rank.value);
        let totals = below(&vec![&bounds.hi + 1; groups])?;
        let [by_count, by_before, offset] = rank.beyond.each_ref().map(|it| &it.0);
        let mut cells = vec![bounds.lo.clone(); groups];
        for bit in (0..(&bounds.hi - &bounds.lo).bits()).rev() {
            let guesses = Vec::from_iter(cells.iter().map(|cell| cell + (BigInt::from(1) << bit)));
            let before = below(&guesses)?;
            for (group, guess) in guesses.into_iter().enumerate() {
                let room = by_count * totals.get(group) + by_before * before.get(group) + offset;
                if !room.is_negative() {
                    cells[group] = guess;
                }
            }
        }
        (0..groups)
            .filter(|&group| totals.is_zero(group))
            .for_each(|group| cells[group].set_zero());

        let next = Vec::from_iter(cells.iter().map(|cell| cell + 1));
        let counts = [below(&cells)?.shrunk(), below(&next)?.shrunk()];
        let cells = Vector::Big(cells).shrunk();
        let told = cells.taken(members.iter().map(|&group| group as usize));
        Ok(Ranked { cells, counts, told })
    }

    /// Each machine puts forward its first rows among those `kept`, and all cut those as a frame.
    pub(super) fn cut_spread(
        &self,
        statement: usize,
        kept: &[usize],
        ties: &mut Ties<'_>,
    ) -> Result<Cut, Error> {
        let ending = &self.plan.endings[statement];
        let window = window(ending, self.crew.merged(kept.len(), |a, b| a + b)?)?;
        let Ties::Random(draw) = ties else { unreachable!("a crew proves only true answers") };
        let seed =
            Seed::derive("hs 2 own ties", &[[(); 4].map(|()| draw().to_le_bytes()).as_flattened()]);
        let mut own = seed.stream("", self.crew.number() as u64);
        let mut first = Vec::from_iter((0..kept.len()).map(|place| (place, own.next_u64())));
        if kept.len() > window.end {
            let keys = self.sort_keys(ending, kept)?;
            first.select_nth_unstable_by(window.end, |a, b| {
                keys.order(a.0, b.0).then(a.1.cmp(&b.1))
            });
            first.truncate(window.end);
        }

        let frame = &self.plan.frames[ending.frame];
        let mut inputs = frame.cone(ending.shown_wires().chain([ending.on]), |_| false);
        inputs
            .retain(|&wire| frame.circuit().input(wire).is_some_and(|it| it.operands().is_empty()));
        let rows = Vec::from_iter(first.iter().map(|it| kept[it.0]));
        let mut columns = self.columns_at(ending.frame, &inputs, &rows);
        columns.push(Vector::Short(first.iter().map(|it| it.1 as i64).collect()));
        let (mut columns, before) = self.stacked(columns)?;
        let draws = i64::of(&columns.pop().expect("they were put last")).into_owned();

        let inputs = inputs.into_iter().zip(columns).collect();
        let gathered = Solved { rows: draws.len(), inputs, is_solved: true, ..Solved::default() };
        let mut small = Solution::new(self.plan, self.tables.clone(), self.crew);
        (small.frames[ending.frame], small.labels) = (gathered.clone(), self.labels.clone());
        let mut draws = draws.into_iter();
        let cut =
            small.cut(statement, &mut Ties::Random(&mut || draws.next().unwrap_or(0) as u64))?;

        let mut fates = vec![Fate::Dropped; self.frames[ending.frame].rows];
        kept.iter().for_each(|&row| fates[row] = Fate::After);
        rows.iter().zip(&cut.fates[before..]).for_each(|(&row, &fate)| fates[row] = fate);
        Ok(Cut { fates, gathered: Some((gathered, window.start)), ..cut })
    }
}

/// The sum of the `weights` of the first `rows`, for each number of them from 0.
fn running<L: Lane>(weights: &Vector, rows: &[u32]) -> Vector {
    let (weights, mut sum) = (L::of(weights), L::zero());
    let mut sums = vec![sum.clone()];
    sums.extend(rows.iter().map(|&row| {
        sum.grow(&weights[row as usize]);
        sum.clone()
    }));
    L::vector(sums)
}
