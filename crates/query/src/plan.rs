//! What a succinct scheme must show of a query, free of any field or curve.
//!
//! An answer is true just if all this holds.
//!
//! 1. The rows on which [`filter`](Plan::filter) is 1 fall into groups by their [`keys`](Plan::keys).
//!    Without keys there is one group, even if it has no rows.
//! 2. A group has a sum of each of the [`terms`](Plan::terms), and a cell for each of the
//!    [`ranks`](Plan::ranks). They are the inputs of its [circuit](Plan::group_circuit).
//! 3. The groups whose wire [`having`](Plan::having) is 1 can be put in an [`order`](Plan::order)
//!    in which those from [`offset`](Plan::offset) on, up to the [`limit`](Plan::limit), have the
//!    answer's rows as their [`outputs`](Plan::outputs).

use hs_core::{envelope::digest, rng::hash, wire::Integer};
use num_bigint::BigInt;
use num_rational::BigRational;
use serde::Serialize;

use crate::{Bounds, Circuit, Digits, Direction, Input, Schema, Value, Wire, compile::Tally};
pub use crate::{
    circuit::{ONE, ZERO},
    compile::quotient::{Quantity, Sign},
    evaluate::{Fate, Group, Ranked, Solution},
};

/// A compiled query.
#[derive(Debug)]
#[non_exhaustive]
pub struct Plan {
    pub(crate) tally: Tally,
    /// At least one.
    pub outputs: Vec<Output>,
    /// For each key, an output that is that key.
    pub printed_keys: Vec<Option<usize>>,
    /// The wire of the group circuit that is 1 for the groups that count, and 0 for the others.
    pub having: Wire,
    /// The keys of `ORDER BY`.
    pub order: Vec<SortKey>,
    /// How many of the first groups are left out.
    pub offset: u64,
    /// The most rows in the answer.
    pub limit: Option<u64>,
}

/// A wire of the row circuit that each group sums.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Term {
    /// The wire.
    pub wire: Wire,
    /// Those of a sum.
    pub bounds: Bounds,
}

/// An order statistic.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Rank {
    /// Its column, which has steps.
    pub column: usize,
    /// Which cell it is.
    pub position: Position,
    /// The aggregate's own filter, in the row circuit.
    pub passing: Wire,
    /// That filter, where the column has a cell.
    pub counted: Wire,
    /// The sum of `counted`, in the group circuit.
    pub count: Wire,
}

/// Among `n` cells, the `k`-th smallest for the least whole `k ≥ share·n`, or with `past` for the
/// least `k > share·n`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Position {
    pub(crate) share: BigRational,
    pub(crate) past: bool,
}

impl Position {
    /// `[a, b, c]` such that `a·n + b·before + c ≥ 0` just if `before < k`: the cell is beyond
    /// the `before` smallest.
    pub fn beyond(&self) -> [BigInt; 3] {
        [self.share.numer().clone(), -self.share.denom(), (i32::from(self.past) - 1).into()]
    }

    /// `k − 1`, for an `n` of at least 1.
    pub(crate) fn index(&self, n: usize) -> usize {
        let [by_count, by_before, offset] = self.beyond();
        usize::try_from((by_count * n + offset) / -by_before).expect("it is below n")
    }
}

/// What the number of an [`Output`] stands for.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub enum Type {
    /// True for 1 and false for 0.
    Truth,
    /// Itself.
    Number,
    /// The square root of its magnitude, with its sign.
    Root,
    /// The label of that rank in this column.
    Label(usize),
    /// The hidden label with that [number](crate::label_number), in this key.
    Text(usize),
    /// The day that many microseconds after 1970 began.
    Date,
    /// That many microseconds after 1970 began.
    Timestamp,
    /// This NULL or label, for the number 0.
    Constant(Value),
}

/// A value of a group, in wires of its circuit. Its number is `unit·top/bottom`.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Output {
    /// What the number stands for.
    pub kind: Type,
    /// 0 if it is NULL, and otherwise 1.
    pub defined: Wire,
    /// The numerator.
    pub top: Wire,
    /// The denominator, which is not 0 unless the value is NULL.
    pub bottom: Wire,
    pub(crate) unit: BigRational,
}

/// One key of `ORDER BY`.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct SortKey {
    pub(crate) value: Output,
    pub(crate) direction: Direction,
    /// An output that is this key.
    pub printed: Option<usize>,
    /// Fractions with positive denominators, by which groups ascend: first by the first, and so on.
    /// There are none for hidden text, which is then printed and decides no cut.
    pub ascending: Vec<[Wire; 2]>,
}

impl Plan {
    /// The schema of its table.
    pub fn schema(&self) -> &Schema {
        &self.tally.rows.schema
    }

    /// The circuit on one row. Every wire is 0 where all strands are.
    pub fn row_circuit(&self) -> &Circuit<Input> {
        &self.tally.rows.gates.circuit
    }

    /// The circuit on one group.
    pub fn group_circuit(&self) -> &Circuit<Quantity> {
        &self.tally.groups.circuit
    }

    /// The wire of the row circuit that is 1 on the rows that count, and 0 on the others.
    pub fn filter(&self) -> Wire {
        self.tally.filter
    }

    /// The columns of a group's key.
    pub fn keys(&self) -> &[usize] {
        &self.tally.keys
    }

    /// What each group sums. With keys, the first counts its rows.
    pub fn terms(&self) -> &[Term] {
        &self.tally.terms
    }

    /// The order statistics of each group.
    pub fn ranks(&self) -> &[Rank] {
        &self.tally.ranks
    }

    /// The bits that a modulus must exceed: those of the widest sum, and room for a proof to add
    /// and subtract a few.
    pub fn bits(&self) -> u64 {
        self.terms().iter().map(|term| term.bounds.bits()).max().unwrap_or(0) + 4
    }

    /// That of the filter times the highest term.
    pub(crate) fn degree(&self) -> usize {
        let degree = |wire| if wire == ONE { 0 } else { self.row_circuit().degree(wire) as usize };
        let digits = |rank: &Rank| Digits::of(&self.schema().columns()[rank.column]).count();
        let ranks = self.ranks().iter().map(|rank| degree(rank.passing) + digits(rank) as usize);
        let terms = self.terms().iter().map(|term| degree(term.wire));
        degree(self.filter()) + terms.chain(ranks).max().unwrap_or(0)
    }

    pub(crate) fn hash(&self, context: &[u8]) -> [u8; 32] {
        let output =
            |it: &Output| (it.kind.clone(), it.defined, it.top, it.bottom, ratio(&it.unit));
        let sort_key = |it: &SortKey| (output(&it.value), it.direction, it.ascending.clone());
        let outputs: Vec<_> = self.outputs.iter().map(output).collect();
        let order: Vec<_> = self.order.iter().map(sort_key).collect();
        let terms: Vec<_> = self.terms().iter().map(|term| term.wire).collect();
        let ranks: Vec<_> = self.ranks().iter().map(Rank::stored).collect();
        let parts: [&[u8]; 6] = [
            &digest(self.schema()),
            &self.row_circuit().digest(),
            &self.group_circuit().digest(),
            &digest(&(self.filter(), self.keys(), terms, ranks)),
            &digest(&(outputs, self.having, order, self.offset, self.limit)),
            context,
        ];
        hash("hs 2 query", &parts)
    }
}

impl Rank {
    /// What a digest covers of it.
    pub(crate) fn stored(&self) -> impl Serialize + use<> {
        (self.column, ratio(&self.position.share), self.position.past, self.passing, self.count)
    }
}

pub(crate) fn ratio(number: &BigRational) -> (Integer, Integer) {
    (Integer(number.numer().clone()), Integer(number.denom().clone()))
}
