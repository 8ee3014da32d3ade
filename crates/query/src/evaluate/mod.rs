//! Answering a query from the tables themselves.
//!
//! Each statement asks for some wires of its last frame. Those ask for their inputs, and so on: the
//! rows of a frame, its sums over other frames, and what its links find. Each of these is worked out
//! once and kept. Any other wire is run again whenever it is read, in batches of rows.
//!
//! On several machines, each has its own rows of a table's frame, and all rows of any other frame.
//! `spread` has what they do wherever another frame or the answer reads a table.

mod cut;
mod groups;
mod labels;
mod numbering;
mod pairs;
mod scan;
mod spread;
mod vector;

use std::{collections::HashMap, fmt, ops::Range};

use hs_core::rng::Rng;
use num_bigint::BigInt;

pub(crate) use self::cut::Ties;
use self::labels::Numbered;
pub use self::vector::Vector;
use crate::{
    Answer, Error, Holding, Input, Kind, Query, Schema, Table, Value, Wire,
    crew::{Crew, Lost},
    error::at_most,
    limits,
    plan::{Frame, Link, Plan, Quantity, Rows},
};

/// All that a server knows of a query's frames. **It is as secret as the tables.**
#[derive(Clone)]
#[non_exhaustive]
pub struct Solution<'a> {
    /// The plan.
    pub plan: &'a Plan,
    /// What this machine holds of each table.
    pub tables: Vec<Holding<'a>>,
    /// The machines that hold the rest.
    pub crew: Crew<'a>,
    /// One for each frame of the plan.
    pub frames: Vec<Solved>,
    /// For each link that is used, the row that each row finds, or `u32::MAX`.
    pub found: Vec<Option<Vec<u32>>>,
    /// One for each statement.
    pub cuts: Vec<Cut>,
    /// For each table and column of hidden text that is read.
    labels: HashMap<(usize, usize), Numbered>,
}

/// What the server knows of one frame.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Solved {
    /// How many rows it has here. Groups and pairs ascend by their keys.
    pub rows: usize,
    /// Each input that is used and comes from another frame: a key, a sum, a rank or a pulled wire.
    pub inputs: HashMap<Wire, Vector>,
    /// More on each input that is an order statistic.
    pub ranks: HashMap<Wire, Ranked>,
    is_solved: bool,
    /// Whether other machines have the rest of its rows.
    is_spread: bool,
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
    /// If the frame is spread: the rows of all machines that `shown` picks from, and how many of
    /// them `OFFSET` skips.
    gathered: Option<(Solved, usize)>,
}

impl Cut {
    /// How many rows `OFFSET` skips.
    pub fn skipped(&self) -> usize {
        let own = || self.fates.iter().filter(|fate| **fate == Fate::Before).count();
        self.gathered.as_ref().map_or_else(own, |gathered| gathered.1)
    }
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
        Ok(self.plan().solve(self.wholes(tables)?, Crew::Alone, Ties::AsFound)?.answer())
    }

    /// The same, given the parts of each table.
    pub fn evaluate_parts(&self, tables: &[Vec<&Table>]) -> Result<Answer, Error> {
        Ok(self.plan().solve(self.holdings(tables)?, Crew::Alone, Ties::AsFound)?.answer())
    }

    /// A true answer, with the ties that `ORDER BY` leaves open settled at random.
    pub fn evaluate_with<R: Rng + ?Sized>(
        &self,
        tables: &[&Table],
        rng: &mut R,
    ) -> Result<Answer, Error> {
        let ties = Ties::Random(&mut || rng.next_u64());
        Ok(self.plan().solve(self.wholes(tables)?, Crew::Alone, ties)?.answer())
    }

    /// Whether `answer` is one of the true answers.
    pub fn is_true(&self, tables: &[&Table], answer: &Answer) -> bool {
        self.is_true_of_parts(&Vec::from_iter(tables.iter().map(|&table| vec![table])), answer)
    }

    /// The same, given the parts of each table.
    pub fn is_true_of_parts(&self, tables: &[Vec<&Table>], answer: &Answer) -> bool {
        let solve = |results: Vec<_>| self.solve_held(self.holdings(tables).ok()?, &results).ok();
        self.results(answer).ok().and_then(solve).is_some_and(|it| it.answer() == *answer)
    }

    /// The frames of `tables`, with ties settled as in these `results`, as far as that is possible.
    pub fn solve<'a>(
        &'a self,
        tables: &[&'a Table],
        results: &[Vec<Vec<Value>>],
    ) -> Result<Solution<'a>, Error> {
        self.solve_held(self.wholes(tables)?, results)
    }

    /// The same for tables whose parts are all at hand, and are known to have its schemas.
    pub fn solve_held<'a>(
        &'a self,
        tables: Vec<Holding<'a>>,
        results: &[Vec<Vec<Value>>],
    ) -> Result<Solution<'a>, Error> {
        self.plan().solve(tables, Crew::Alone, Ties::As(results))
    }

    fn wholes<'a>(&self, tables: &[&'a Table]) -> Result<Vec<Holding<'a>>, Error> {
        self.holdings(&Vec::from_iter(tables.iter().map(|&table| vec![table])))
    }

    fn holdings<'a>(&self, tables: &[Vec<&'a Table>]) -> Result<Vec<Holding<'a>>, Error> {
        let schema = |parts: &Vec<&Table>| Schema::of_parts(parts.iter().map(|it| it.schema()));
        if tables.iter().map(schema).collect::<Result<Vec<_>, _>>()? != self.schemas() {
            return Err(Error::OtherSchema);
        }
        Ok(tables.iter().map(|parts| Holding::all(parts)).collect())
    }
}

impl Plan {
    /// The `tables` have its schemas.
    pub(crate) fn solve<'a>(
        &'a self,
        tables: Vec<Holding<'a>>,
        crew: Crew<'a>,
        mut ties: Ties<'_>,
    ) -> Result<Solution<'a>, Error> {
        let mut solution = Solution::new(self, tables, crew);
        for (table, holding) in solution.tables.iter().enumerate() {
            for (_, input) in self.frames[table].inputs() {
                if let Quantity::Signed(Input::Value(column)) = *input
                    && self.schemas[table].columns()[column].kind == Kind::Text
                {
                    solution.labels.insert((table, column), Numbered::of(holding, column));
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
        let (mut solution, frame) =
            (Solution::new(self, vec![], Crew::Alone), self.endings[0].frame);
        let wires = self.frames[frame].inputs().filter(|it| matches!(it.1, Quantity::Sum(_)));
        solution.frames[frame].inputs =
            wires.zip(sums).map(|(it, sum)| (it.0, Vector::Big(vec![sum]))).collect();
        solution.frames[frame].is_solved = true;
        Ok(Answer::new(&solution.cut(0, &mut Ties::AsFound)?.rows))
    }
}

impl<'a> Solution<'a> {
    fn new(plan: &'a Plan, tables: Vec<Holding<'a>>, crew: Crew<'a>) -> Self {
        let frame = |(index, frame): (usize, &Frame)| match tables.get(index) {
            Some(own) => {
                Solved { rows: own.rows(), is_spread: !crew.is_alone(), ..Solved::default() }
            }
            None => Solved { rows: frame.size, ..Solved::default() },
        };
        let frames = plan.frames.iter().enumerate().map(frame).collect();
        let found = vec![None; plan.links.len()];
        Self { plan, tables, crew, frames, found, cuts: vec![], labels: HashMap::new() }
    }

    /// An input of a statement's frame, on the rows behind these rows of its answer. It is 0 on any
    /// more rows that a false answer has.
    pub fn shown(&self, statement: usize, wire: Wire, rows: Range<usize>) -> Vector {
        let (cut, frame) = (&self.cuts[statement], self.plan.endings[statement].frame);
        let behind = Vec::from_iter(rows.clone().filter_map(|row| cut.shown.get(row).copied()));
        let values = match &cut.gathered {
            Some((gathered, _)) => gathered.inputs[&wire].taken(behind.into_iter()),
            None => self.columns_at(frame, &[wire], &behind).remove(0),
        };
        values.taken(0..rows.len())
    }

    /// How many rows find each row by this link. All machines call it together, and only the lead
    /// gets the counts of a frame that is not a table's.
    pub fn visits(&self, link: usize) -> Result<Vector, Lost> {
        let (Link { from, to, .. }, found) = (&self.plan.links[link], &self.found[link]);
        let mut visits = vec![0; found.as_ref().map_or(0, |_| self.frames[*to].rows)];
        for row in found.iter().flatten().filter_map(|&row| self.own_row(*to, row as usize)) {
            visits.get_mut(row).into_iter().for_each(|count| *count += 1);
        }
        self.crew_of(from.frame).gathered(Vector::Short(visits), Vector::plus)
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
                let pulled =
                    self.fetched(to, &self.columns(to, &[wanted]).remove(0).shrunk(), rows)?;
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
