//! Answering a query from the tables themselves.
//!
//! Each statement asks for some wires of its last frame. Those ask for their inputs, and so on: the
//! rows of a frame, its sums over other frames, and what its links find. Each of these is worked out
//! once and kept. Any other wire is run again whenever it is read, in batches of rows.

mod cut;
mod groups;
mod numbering;
mod pairs;
mod scan;
mod vector;

use std::{collections::HashMap, fmt, sync::Arc};

use hs_core::rng::Rng;
use num_bigint::BigInt;
use rayon::prelude::*;

pub(crate) use self::cut::Ties;
pub use self::vector::Vector;
use crate::{
    Answer, Error, Input, Kind, Query, Table, Value, Wire,
    error::at_most,
    label_number, limits,
    plan::{Plan, Quantity, Rows},
};

/// All that a server knows of a query's frames. **It is as secret as the tables.**
#[derive(Clone)]
#[non_exhaustive]
pub struct Solution<'a> {
    /// The plan.
    pub plan: &'a Plan,
    /// Its tables.
    pub tables: Vec<&'a Table>,
    /// One for each frame of the plan.
    pub frames: Vec<Solved>,
    /// For each link that is used, the row that each row finds, or `u32::MAX`.
    pub found: Vec<Option<Vec<u32>>>,
    /// One for each statement.
    pub cuts: Vec<Cut>,
    /// The number of each label, for each table and column of hidden text that is read.
    pub labels: HashMap<(usize, usize), Arc<Vec<BigInt>>>,
}

/// What the server knows of one frame.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Solved {
    /// How many rows it has. Groups and pairs ascend by their keys.
    pub rows: usize,
    /// Each input that is used and comes from another frame: a key, a sum, a rank or a pulled wire.
    pub inputs: HashMap<Wire, Vector>,
    /// More on each input that is an order statistic.
    pub ranks: HashMap<Wire, Ranked>,
    is_solved: bool,
}

/// An order statistic of each group.
#[derive(Clone, Debug)]
pub struct Ranked {
    /// Its value, or 0 if there is none.
    pub cells: Vector,
    /// How many of the values that it takes are less, and how many are not greater.
    pub counts: [Vector; 2],
    /// On each row of the source, its value in that row's group.
    pub told: Vector,
}

/// The rows of one statement.
#[derive(Clone, Debug, Default)]
pub struct Cut {
    /// What became of each row of its frame.
    pub fates: Vec<Fate>,
    /// The row of the frame behind each row of the answer.
    pub shown: Vec<usize>,
    /// The answer.
    pub rows: Vec<Vec<Value>>,
}

/// What becomes of a row.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Fate {
    /// `WHERE` or `HAVING` drops it.
    #[default]
    Dropped,
    /// `OFFSET` skips it.
    Before,
    /// It is in the answer.
    Shown,
    /// `LIMIT` cuts it off.
    After,
}

impl Query {
    /// [`evaluate_tables`](Self::evaluate_tables), for a query of one table.
    pub fn evaluate(&self, table: &Table) -> Result<Answer, Error> {
        self.evaluate_tables(&[table])
    }

    /// A true answer. It refuses tables of other schemas, and an answer past the [`limits`].
    /// **Ties go by keys and places that may be hidden**, so a server calls
    /// [`evaluate_with`](Self::evaluate_with).
    pub fn evaluate_tables(&self, tables: &[&Table]) -> Result<Answer, Error> {
        Ok(self.plan().solve(tables, Ties::AsFound)?.answer())
    }

    /// A true answer, with the ties that `ORDER BY` leaves open settled at random.
    pub fn evaluate_with<R: Rng + ?Sized>(
        &self,
        tables: &[&Table],
        rng: &mut R,
    ) -> Result<Answer, Error> {
        Ok(self.plan().solve(tables, Ties::Random(&mut || rng.next_u64()))?.answer())
    }

    /// Whether `answer` is one of the true answers.
    pub fn is_true(&self, tables: &[&Table], answer: &Answer) -> bool {
        let solution =
            self.results(answer).ok().and_then(|results| self.solve(tables, &results).ok());
        solution.is_some_and(|solution| solution.answer() == *answer)
    }

    /// The frames of `tables`, with ties settled as in these `results`, as far as that is possible.
    pub fn solve<'a>(
        &'a self,
        tables: &[&'a Table],
        results: &[Vec<Vec<Value>>],
    ) -> Result<Solution<'a>, Error> {
        self.plan().solve(tables, Ties::As(results))
    }
}

impl Plan {
    pub(crate) fn solve<'a>(
        &'a self,
        tables: &[&'a Table],
        mut ties: Ties<'_>,
    ) -> Result<Solution<'a>, Error> {
        if !tables.iter().map(|table| table.schema()).eq(&self.schemas) {
            return Err(Error::OtherSchema);
        }
        let mut solution = Solution::new(self, tables);
        for (table, frame) in self.frames[..tables.len()].iter().enumerate() {
            for (_, input) in frame.inputs() {
                if let Quantity::Signed(Input::Value(column)) = *input
                    && self.schemas[table].columns()[column].kind == Kind::Text
                {
                    let labels = tables[table].cells(column).labels().par_iter();
                    solution.labels.insert(
                        (table, column),
                        Arc::new(labels.map(|it| label_number(it)).collect()),
                    );
                }
            }
        }
        // A proof also needs what only its own checks read.
        for (index, frame) in self.used_frames() {
            solution.prepare(index, &Vec::from_iter(frame.used_wires()))?;
        }
        for statement in 0..self.endings.len() {
            let cut = solution.cut(statement, &mut ties)?;
            solution.cuts.push(cut);
        }
        let cells = solution.cuts.iter().flat_map(|cut| &cut.rows).map(Vec::len).sum();
        at_most(cells, limits::CELLS, "cells in an answer").map(|()| solution)
    }

    /// The answer of a query that has one group, given the sums that it uses.
    pub(crate) fn answer_from_sums(&self, sums: Vec<BigInt>) -> Result<Answer, Error> {
        let (mut solution, frame) = (Solution::new(self, &[]), self.endings[0].frame);
        let wires = self.frames[frame].inputs().filter(|it| matches!(it.1, Quantity::Sum(_)));
        solution.frames[frame].inputs =
            wires.zip(sums).map(|(it, sum)| (it.0, Vector::Big(vec![sum]))).collect();
        solution.frames[frame].is_solved = true;
        Ok(Answer::new(&solution.cut(0, &mut Ties::AsFound)?.rows))
    }
}

impl<'a> Solution<'a> {
    fn new(plan: &'a Plan, tables: &[&'a Table]) -> Self {
        let frames = plan
            .frames
            .iter()
            .map(|frame| Solved { rows: frame.size, ..Solved::default() })
            .collect();
        let found = vec![None; plan.links.len()];
        Self { plan, tables: tables.to_vec(), frames, found, cuts: vec![], labels: HashMap::new() }
    }

    /// The answer that it gives.
    pub fn answer(&self) -> Answer {
        Answer::of_results(&Vec::from_iter(self.cuts.iter().map(|cut| &cut.rows)))
    }

    /// Works out the rows of a frame, and the inputs that decide the `roots`.
    fn prepare(&mut self, index: usize, roots: &[Wire]) -> Result<(), Error> {
        let frame = &self.plan.frames[index];
        if !std::mem::replace(&mut self.frames[index].is_solved, true) {
            match &frame.rows {
                Rows::Groups(groups) => self.solve_groups(index, groups)?,
                Rows::Pairs(pairs) => {
                    self.solve_pairs(index, pairs)?;
                    pairs.links.into_iter().try_for_each(|link| self.follow(link))?;
                }
                Rows::Table | Rows::Listed(_) => {}
            }
        }
        for wire in frame.cone(roots.iter().copied(), |_| false) {
            let Some(&Quantity::Pulled(link, wanted)) = frame.circuit().input(wire) else {
                continue;
            };
            if !self.frames[index].inputs.contains_key(&wire) {
                let to = self.plan.links[link].to;
                self.prepare(to, &[wanted])?;
                self.follow(link)?;
                let rows = self.found[link].iter().flatten().map(|&row| row as usize);
                let pulled = self.columns(to, &[wanted]).remove(0).shrunk().taken(rows);
                self.frames[index].inputs.insert(wire, pulled);
            }
        }
        Ok(())
    }

    /// A link to sparse groups has been followed in finding them.
    fn follow(&mut self, link: usize) -> Result<(), Error> {
        if self.found[link].is_none() {
            self.found[link] = Some(self.by_number(&self.plan.links[link].from)?);
        }
        Ok(())
    }
}

impl fmt::Debug for Solution<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Solution").finish_non_exhaustive()
    }
}
