//! From statements to a [`Plan`].
//!
//! 1. Each item of a block's `FROM` becomes a *part*: some rows of a frame, with columns on them.
//! 2. `order` decides how the parts are joined, and `join` links them until one is left.
//! 3. `aggregate` sums that part into a frame of groups, if the block has a grouping.
//! 4. `ending` reads the outputs and the order off the last frame.
//!
//! An expression becomes wires of the frame where its columns are, and only its value passes along
//! a link. So `o.year = 2026` is tested once for each order, on signed digits, and each line of
//! that order looks up one bit.
//!
//! The cost follows the gates, and ignores the rows. **A proof is bound to every circuit gate by
//! gate, so the order in which they are made is part of its format.**

mod aggregate;
mod block;
mod calendar;
mod common;
mod condition;
mod conjuncts;
mod ending;
mod fold;
mod groups;
mod join;
mod labels;
mod order;
mod pairs;
mod part;
pub(crate) mod quotient;
pub(crate) mod set;
mod subquery;
mod surd;
mod value;

use std::{
    collections::{HashMap, HashSet},
    sync::Arc,
};

use self::{quotient::Quantity, value::Typed};
use crate::{
    Error, Part, Schema, Wire,
    circuit::Builder,
    error::{at_most, nested},
    limits,
    plan::{Frame, Plan, Rows},
    relation::{Block, Items, LabelFunction, Request},
};

/// An expression is compiled again for each outcome that is asked of it, so this bounds the time.
const MOST_STEPS: usize = 8 * limits::PARTS;
const MOST_FRAMES: usize = 1024;

#[derive(Default)]
struct Compiler {
    plan: Plan,
    steps: usize,
    depth: usize,
    /// A frame, a wire, and a bit that takes that wire to 0 with it.
    vanishing: HashSet<(usize, Wire, Wire)>,
    /// What a link with no key multiplies each number by, if not by 1.
    masks: HashMap<usize, Wire>,
    /// The labels of a table's column.
    labels: HashMap<(usize, usize), Arc<[String]>>,
    /// Each function of labels that has been applied in a frame, with its operand and its value.
    mapped: Vec<(usize, LabelFunction, Typed, Typed)>,
    /// Each subquery of this statement, after the frame and the rows for which it was answered.
    subqueries: Vec<((usize, Wire, Items), Block, Typed)>,
}

pub(crate) fn plan(schemas: &[Schema], requests: &[Request]) -> Result<Plan, Error> {
    at_most(schemas.len(), limits::TABLES, "tables")?;
    at_most(requests.len(), limits::STATEMENTS, "statements")?;
    if schemas.is_empty() || requests.is_empty() {
        return Err(Error::BadFormula("it reads no signed table"));
    }
    let mut compiler = Compiler::default();
    compiler.plan.schemas = schemas.to_vec();
    for schema in schemas {
        compiler.frame(Rows::Table, schema.rows());
    }
    for (index, request) in requests.iter().enumerate() {
        compiler.subqueries.clear();
        let ending = compiler.ending(request).map_err(|cause| match requests.len() {
            1 => cause,
            _ => Error::In { part: Part::Statement(index), cause: cause.into() },
        })?;
        compiler.plan.endings.push(ending);
    }
    compiler.check()?;
    let mut plan = compiler.plan;
    plan.mark_used()?;
    plan.check_limits()?;
    Ok(plan)
}

impl Compiler {
    fn frame(&mut self, rows: Rows, size: usize) -> usize {
        self.plan.frames.push(Frame::new(rows, size));
        self.plan.frames.len() - 1
    }

    fn gates(&mut self, frame: usize) -> &mut Builder<Quantity> {
        &mut self.plan.frames[frame].gates
    }

    fn size(&self, frame: usize) -> usize {
        self.plan.frames[frame].size
    }

    /// No wire means anything until this succeeds.
    fn check(&self) -> Result<(), Error> {
        self.plan.frames.iter().try_for_each(|frame| frame.gates.check())
    }

    /// What one part compiled to, unless a circuit has passed a limit. An error names the part.
    fn within<T>(&self, part: Part, compiled: Result<T, Error>) -> Result<T, Error> {
        self.check().and(compiled).map_err(|error| match error {
            Error::In { cause, .. } => Error::In { part, cause },
            cause => Error::In { part, cause: cause.into() },
        })
    }

    fn spend(&mut self, steps: usize) -> Result<(), Error> {
        self.steps += steps;
        at_most(self.plan.frames.len(), MOST_FRAMES, "frames")?;
        at_most(self.steps, MOST_STEPS, "steps to compile a query")
    }

    /// Runs `work` one level deeper.
    fn nested<T>(&mut self, work: impl FnOnce(&mut Self) -> Result<T, Error>) -> Result<T, Error> {
        self.spend(1)?;
        self.depth = nested(self.depth)?;
        let result = work(self);
        self.depth -= 1;
        result
    }
}
