//! What a succinct scheme must show of a query, free of any field or curve.
//!
//! A plan is some [`Frame`]s. Each is a set of rows whose greatest number is public, with one
//! circuit over the integers that runs on each row. Numbers pass between frames in two ways: a frame
//! of [`Groups`] has sums over the rows of others, and a [`Link`] looks a row up in another frame.
//! The answer to each statement is an [`Ending`]: some rows of one frame.
//!
//! `SELECT c.name, sum(o.amount) FROM c JOIN o ON c.id = o.buyer GROUP BY 1` has these frames:
//!
//! | frame | on each row |
//! |---|---|
//! | The table `o` | `buyer` and `amount` |
//! | Groups, one for each value of the key | The count and the sum of `amount` over the rows of `o` with that key |
//! | The table `c` | That count and that sum, by a link on `id` |
//! | Groups, one for each name | Their sums over the rows of `c` with that name |

mod describe;
mod ending;
mod used;

use std::collections::BTreeSet;

use hs_core::{envelope::digest, rng::hash, wire::Integer};
use num_bigint::BigInt;
use num_rational::BigRational;
use serde::Serialize;

pub use self::ending::{Ending, Output, PrintedKey, SortKey, Type};
use crate::{Bounds, Circuit, Gate, Schema, Wire, circuit::Builder};
pub use crate::{
    circuit::{ONE, ZERO},
    compile::quotient::{Quantity, Sign},
    evaluate::{Cut, Fate, Ranked, Solution, Solved, Vector},
};

/// A compiled query.
#[derive(Debug, Default)]
#[non_exhaustive]
pub struct Plan {
    /// Those of its tables. Their frames come first, in this order.
    pub schemas: Vec<Schema>,
    /// Some may be [unused](Frame::is_used).
    pub frames: Vec<Frame>,
    /// Likewise.
    pub links: Vec<Link>,
    /// One for each statement.
    pub endings: Vec<Ending>,
    /// The public labels that may stand among hidden text.
    pub(crate) hashed: BTreeSet<String>,
    /// Each label that a column is tested for being equal to, after its table and that column.
    pub(crate) mentions: BTreeSet<(usize, usize, String)>,
}

/// Some rows, and what is computed on each.
#[derive(Debug)]
pub struct Frame {
    /// What they are.
    pub rows: Rows,
    /// The most that there can be.
    pub size: usize,
    pub(crate) gates: Builder<Quantity>,
    /// Whether the answer depends on each wire. It is empty if the answer ignores the frame.
    pub(crate) used: Vec<bool>,
}

/// What the rows of a frame are.
#[derive(Debug, Serialize)]
pub enum Rows {
    /// Those of the table with the frame's number.
    Table,
    /// One for each of these numbers, which is its [`Quantity::Listed`].
    Listed(Vec<Integer>),
    /// One for each key.
    Groups(Groups),
    /// One for each two rows that a join matches.
    Pairs(Box<Pairs>),
}

/// Some rows of a frame, each with a key.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Side {
    /// The frame.
    pub frame: usize,
    /// 1 on those rows, and 0 on the others.
    pub on: Wire,
    /// The parts of the key.
    pub key: Vec<Wire>,
}

/// Rows with distinct keys, each with sums over the rows of other frames that have its key.
///
/// | its key | its rows |
/// |---|---|
/// | Has no part | Just one |
/// | Is the row's number | All that its size allows |
/// | Any other | The keys for which term 0 does not sum to 0, and those that the visitor looks up |
#[derive(Debug, Default, Serialize)]
#[non_exhaustive]
pub struct Groups {
    /// The rows that are summed.
    pub sources: Vec<Side>,
    /// The parts of the key, in its own circuit.
    pub key: Vec<Wire>,
    /// Whether the key is the row's number.
    pub is_dense: bool,
    /// For each [`Quantity::Sum`], a source and the wire of it that is summed. Where the rows follow
    /// from term 0, that is of source 0 and never negative.
    pub terms: Vec<(usize, Wire)>,
    /// Order statistics over source 0.
    pub ranks: Vec<Rank>,
    /// The link that looks groups up.
    pub visitor: Option<usize>,
}

/// An order statistic.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Rank {
    /// What is ranked, in the source's circuit.
    pub value: Wire,
    /// How many times each row of the source counts.
    pub counted: Wire,
    /// The sum of that, in the groups' circuit.
    pub count: Wire,
    /// `[a, b, c]` such that `a·count + b·before + c ≥ 0` just if the statistic is not among the
    /// `before` smallest.
    pub beyond: [Integer; 3],
    /// The column with steps that `value` is, if it is one and no missing cell counts.
    pub column: Option<usize>,
}

/// The pairs of a row of one side and a row of the other that have one key. A pair's key has the
/// number of its left row, whether it has a right one, and the number of that.
#[derive(Debug, Serialize)]
#[non_exhaustive]
pub struct Pairs {
    /// The left and the right.
    pub sides: [Side; 2],
    /// Whether each row of the left frame also has one pair with no right row.
    pub is_outer: bool,
    /// The links to a pair's two rows.
    pub links: [usize; 2],
    /// Wires that are all 0 just if a pair is one of these.
    pub faults: Vec<Wire>,
    /// A wire that tells pairs apart, and by which they ascend.
    pub place: Wire,
    /// In the left frame: how many pairs each row is in.
    pub count: Wire,
    /// The columns of the key in words, if there is room for fewer pairs than there could be.
    pub limited: Option<String>,
}

/// Each row of a side finds the row of another frame that has its key. There is just one.
#[derive(Debug, Serialize)]
#[non_exhaustive]
pub struct Link {
    /// The rows that look. With no key, they are all rows, and the other frame is one group.
    pub from: Side,
    /// The other frame.
    pub to: usize,
    /// The parts of the key there.
    pub by: Vec<Wire>,
    /// Whether the answer depends on it.
    pub is_used: bool,
}

impl Groups {
    /// Whether its rows are the keys that occur, so that their number is secret.
    pub fn is_sparse(&self) -> bool {
        !self.key.is_empty() && !self.is_dense
    }
}

impl Frame {
    pub(crate) fn new(rows: Rows, size: usize) -> Self {
        Self { rows, size, gates: Builder::new(Quantity::One, Bounds::new(1, 1)), used: vec![] }
    }

    /// The circuit on one row. Its bounds hold on every row, whatever any filter says of that.
    pub fn circuit(&self) -> &Circuit<Quantity> {
        &self.gates.circuit
    }

    /// Whether the answer depends on it. It does on every table.
    pub fn is_used(&self) -> bool {
        !self.used.is_empty()
    }

    /// The inputs on which the answer depends.
    pub fn inputs(&self) -> impl Iterator<Item = (Wire, &Quantity)> {
        self.used_wires().filter_map(|wire| Some((wire, self.circuit().input(wire)?)))
    }

    pub(crate) fn used_wires(&self) -> impl Iterator<Item = Wire> {
        (0..self.used.len()).filter(|&wire| self.used[wire])
    }

    /// `roots` and all that decides them in this circuit, ascending. It stops at what is `known`.
    pub fn cone(
        &self,
        roots: impl IntoIterator<Item = Wire>,
        known: impl Fn(Wire) -> bool,
    ) -> Vec<Wire> {
        let (mut pending, mut reached) = (Vec::from_iter(roots), BTreeSet::new());
        while let Some(wire) = pending.pop() {
            if !known(wire) && reached.insert(wire) {
                pending.extend(self.operands(wire));
            }
        }
        reached.into_iter().collect()
    }

    pub(crate) fn operands(&self, wire: Wire) -> Vec<Wire> {
        match &self.circuit().gates()[wire] {
            Gate::Input(quantity) => quantity.operands(),
            Gate::Linear(terms) => terms.iter().map(|term| term.1).collect(),
            Gate::Product(left, right) => vec![*left, *right],
        }
    }

    /// Its groups, if that is what its rows are.
    pub fn groups(&self) -> Option<&Groups> {
        if let Rows::Groups(groups) = &self.rows { Some(groups) } else { None }
    }
}

impl Plan {
    /// The frames on which the answer depends, with their numbers.
    pub fn used_frames(&self) -> impl Iterator<Item = (usize, &Frame)> {
        self.frames.iter().enumerate().filter(|(_, frame)| frame.is_used())
    }

    /// Whether no other frame reads this one, and no link with a key starts or ends at it.
    pub fn is_last(&self, frame: usize) -> bool {
        let mut sources =
            self.used_frames().filter_map(|it| it.1.groups()).flat_map(|it| &it.sources);
        let mut links = self.links.iter().filter(|link| link.is_used && !link.by.is_empty());
        !sources.any(|source| source.frame == frame)
            && !links.any(|link| link.from.frame == frame || link.to == frame)
    }

    /// The bits that a modulus must exceed: those of the widest number that passes between frames,
    /// and room for a proof to add and subtract a few.
    pub fn bits(&self) -> u64 {
        let mut bits = 0;
        for (_, frame) in self.used_frames() {
            for (wire, quantity) in frame.inputs() {
                let passes = match quantity {
                    Quantity::Sum(_) | Quantity::Key(_) | Quantity::Rank(_) => true,
                    Quantity::Pulled(link, _) => !self.links[*link].by.is_empty(),
                    _ => false,
                };
                bits = bits.max(if passes { frame.circuit().bounds(wire).bits() } else { 0 });
            }
        }
        bits + 4
    }

    pub(crate) fn hash(&self, context: &[u8]) -> [u8; 32] {
        let frame = |it: &Frame| digest(&(&it.rows, it.size, it.circuit().digest()));
        let frames: Vec<_> = self.frames.iter().map(frame).collect();
        let parts: [&[u8]; 5] = [
            &digest(&self.schemas),
            frames.as_flattened(),
            &digest(&self.links),
            &digest(&self.endings),
            context,
        ];
        hash("hs 2 query", &parts)
    }
}

pub(crate) fn ratio(number: &BigRational) -> (Integer, Integer) {
    (Integer(number.numer().clone()), Integer(number.denom().clone()))
}

pub(crate) fn whole(number: impl Into<BigInt>) -> BigRational {
    BigRational::from_integer(number.into())
}
