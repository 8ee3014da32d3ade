//! The shape of an argument: its frames, their columns, and what those must satisfy.
//!
//! It follows from the query, the schemas and the answer, and both parties walk it.

use std::{collections::HashMap, ops::Range};

use hs_curve::{Scalar, traits::*};
use hs_query::{Input, Schema, Strands};

use super::{
    gadgets::Int,
    witness::{Held, Witness},
};
use crate::circuit::cone;

/// A column, by the index of its gate.
pub(crate) type Wire = usize;
/// The index of a frame.
pub(crate) type FrameId = usize;
/// The frame of one row. A column of any frame may be multiplied by one of its numbers.
pub(crate) const TOP: FrameId = 0;

/// Outside a table, a product of a higher degree has its operands committed as advice.
const MOST_DEGREE: usize = 4;
/// A frame with no more numbers of advice than this has a secret for each, and no sum-check.
const MOST_SECRETS: usize = 256;

/// The random numbers that a gate may read.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Challenge {
    /// `β`, which folds a key into one number.
    Key,
    /// `γ`, from which that number is subtracted.
    Pole,
    /// `λ`, which folds the terms of a sum.
    Term,
    /// `α`, which folds the requirements.
    Check,
    /// `ρ`, which folds the rows.
    Row,
}

impl Challenge {
    pub const ALL: [Self; 5] = [Self::Key, Self::Pole, Self::Term, Self::Check, Self::Row];

    /// The stage at whose start it is drawn.
    pub fn stage(self) -> usize {
        if matches!(self, Self::Check | Self::Row) { 2 } else { 1 }
    }
}

/// How a column is made. Operands are earlier columns of the same frame.
#[derive(Clone, Debug)]
pub(crate) enum Gate {
    /// A linear form in the table's strands.
    Signed(Input),
    /// The form that gives a row `β^(place·d)`, for one digit `d` of a column.
    KeyDigit {
        column: usize,
        position: u32,
        place: u64,
    },
    /// Numbers that the verifier knows, one for each row.
    Public(Vec<Scalar>),
    /// 1 on each of the frame's rows.
    Ones,
    /// `i` on row `i` of those.
    Numbers,
    /// `β` to each of these powers.
    KeyPowers(Vec<u64>),
    /// `ρ^i` on row `i`, padding included.
    RowPowers,
    /// Numbers that the server commits to.
    Advice,
    Linear(Vec<(Scalar, Wire)>),
    /// `Σ challenge^exponent·operand`.
    Fold(Challenge, Vec<(u64, Wire)>),
    /// The left operand may be of [`TOP`].
    Product(Wire, Wire),
}

impl Gate {
    pub fn operands(&self) -> Vec<Wire> {
        match self {
            Self::Linear(terms) => terms.iter().map(|term| term.1).collect(),
            Self::Fold(_, terms) => terms.iter().map(|term| term.1).collect(),
            Self::Product(left, right) => vec![*left, *right],
            _ => vec![],
        }
    }

    /// Whether an opening must vouch for its value.
    pub fn is_committed(&self) -> bool {
        matches!(self, Self::Signed(_) | Self::KeyDigit { .. } | Self::Advice)
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Node {
    pub gate: Gate,
    pub frame: FrameId,
    /// 0 if it depends on no challenge, and otherwise the stage of the last that it reads.
    pub stage: usize,
    pub degree: usize,
    /// The multiple of `live` that it is, if it is one.
    constant: Option<Scalar>,
}

/// What the rows of a frame are.
#[derive(Clone, Debug)]
pub(crate) enum Rows {
    /// Those of the table with this number.
    Table(usize, Strands),
    /// Exactly as many as its size.
    Public,
    /// Those of this frame of the plan. How many there are is secret, and `live` is advice.
    Hidden(usize),
}

/// Some rows, on which columns are defined.
#[derive(Clone, Debug)]
pub(crate) struct Frame {
    pub rows: Rows,
    pub size: usize,
    /// 1 on each real row and 0 on the others. A constant is a multiple of it, so **a gadget's
    /// result means something only on a real row**.
    pub live: Wire,
    /// The frame's share of the one sum that must be zero.
    pub total: Wire,
    /// Whether each number in it is a secret of its own. If not, it is in the sum-check.
    pub is_direct: bool,
}

/// Works out some advice for a stretch of rows.
pub(crate) type Hint = Box<dyn Fn(&Witness<'_>, Range<usize>) -> Vec<Held> + Send + Sync>;

pub(crate) struct Shape {
    pub frames: Vec<Frame>,
    pub nodes: Vec<Node>,
    /// Columns that must be zero on every row, each with the name of what it checks.
    pub zeros: Vec<(&'static str, Wire)>,
    /// Columns whose entries must add up to zero together, likewise.
    pub sums: Vec<(&'static str, Vec<Wire>)>,
    /// The advice, in an order in which it can be worked out.
    pub hints: Vec<(Range<Wire>, Hint)>,
    /// The advice that stands for a column of high degree.
    pinned: HashMap<Wire, Wire>,
    /// The short limbs of each integer that has been cut into them.
    pub narrowed: HashMap<Vec<Wire>, Int>,
}

impl Shape {
    /// The shape with only [`TOP`].
    pub fn new() -> Self {
        let mut shape = Self {
            frames: vec![],
            nodes: vec![],
            zeros: vec![],
            sums: vec![],
            hints: vec![],
            pinned: HashMap::new(),
            narrowed: HashMap::new(),
        };
        shape.frame(Rows::Public, 1);
        shape
    }

    /// Adds a frame.
    pub fn frame(&mut self, rows: Rows, size: usize) -> FrameId {
        let (frame, live) = (self.frames.len(), self.nodes.len());
        self.frames.push(Frame { rows: rows.clone(), size, live, total: live, is_direct: false });
        match rows {
            Rows::Table(..) => self.push(frame, Gate::Signed(Input::Live)),
            Rows::Public => self.push(frame, Gate::Ones),
            Rows::Hidden(_) => {
                self.advice(frame, 0, 1, |_, rows| vec![Held::Small(vec![1; rows.len()])]);
                let square = self.product(live, live);
                let excess = self.sub(square, live);
                self.require_zero("a row is real or not", excess);
                live
            }
        };
        self.nodes[live].constant = Some(Scalar::ONE);
        frame
    }

    /// Requires that no real row of a hidden frame is in the padding of its last block. One there
    /// would have the number 0, and make more rows than the frame's size.
    pub fn require_within_size(&mut self, frame: FrameId) {
        let (live, ones) = (self.live(frame), self.push(frame, Gate::Ones));
        let inside = self.product(live, ones);
        let outside = self.sub(live, inside);
        self.require_zero("no real row is in the padding", outside);
    }

    /// Adds the frame of the table with this number.
    pub fn table(&mut self, number: usize, schema: &Schema) -> FrameId {
        self.frame(Rows::Table(number, Strands::of(schema)), schema.rows())
    }

    pub fn push(&mut self, frame: FrameId, gate: Gate) -> Wire {
        let operands = gate.operands().into_iter().map(|wire| &self.nodes[wire]);
        let degrees = operands.clone().filter(|node| node.frame == frame).map(|node| node.degree);
        let degree = match gate {
            Gate::Linear(_) | Gate::Fold(..) => degrees.max().unwrap_or(0),
            Gate::Product(..) => degrees.sum(),
            _ => 1,
        };
        let own_stage = match gate {
            Gate::KeyDigit { .. } | Gate::KeyPowers(_) => Challenge::Key.stage(),
            Gate::RowPowers => Challenge::Row.stage(),
            Gate::Fold(challenge, _) => challenge.stage(),
            _ => 0,
        };
        let stage = operands.map(|node| node.stage).fold(own_stage, usize::max);
        self.nodes.push(Node { gate, frame, stage, degree, constant: None });
        self.nodes.len() - 1
    }

    pub fn frame_of(&self, wire: Wire) -> FrameId {
        self.nodes[wire].frame
    }

    pub fn live(&self, frame: FrameId) -> Wire {
        self.frames[frame].live
    }

    pub fn public(&mut self, frame: FrameId, numbers: Vec<Scalar>) -> Wire {
        self.push(frame, Gate::Public(numbers))
    }

    /// `count` columns of advice, which are committed once the challenges of `stage` are known.
    pub fn advice(
        &mut self,
        frame: FrameId,
        stage: usize,
        count: usize,
        hint: impl Fn(&Witness<'_>, Range<usize>) -> Vec<Held> + Send + Sync + 'static,
    ) -> Range<Wire> {
        let wires = self.nodes.len()..self.nodes.len() + count;
        let node = Node { gate: Gate::Advice, frame, stage, degree: 1, constant: None };
        self.nodes.resize(wires.end, node);
        self.hints.extend((count > 0).then(|| (wires.clone(), Box::new(hint) as Hint)));
        wires
    }

    /// One column of advice in the first stage, which the server knows row by row.
    pub fn given(
        &mut self,
        frame: FrameId,
        number: impl Fn(&Witness<'_>, usize) -> Scalar + Send + Sync + 'static,
    ) -> Wire {
        let hint = move |witness: &Witness<'_>, rows: Range<usize>| {
            vec![Held::Wide(rows.map(|row| number(witness, row)).collect())]
        };
        self.advice(frame, 0, 1, hint).start
    }

    /// The multiple of `live` that a column is, if it is one.
    pub fn as_constant(&self, wire: Wire) -> Option<Scalar> {
        self.nodes[wire].constant
    }

    pub fn constant(&mut self, frame: FrameId, value: Scalar) -> Wire {
        self.linear(frame, [(value, self.live(frame))])
    }

    pub fn linear(
        &mut self,
        frame: FrameId,
        terms: impl IntoIterator<Item = (Scalar, Wire)>,
    ) -> Wire {
        let counts = |&(c, wire): &(Scalar, Wire)| {
            c != Scalar::ZERO && self.as_constant(wire) != Some(Scalar::ZERO)
        };
        let terms: Vec<_> = terms.into_iter().filter(counts).collect();
        if let [(coefficient, wire)] = terms[..]
            && coefficient == Scalar::ONE
        {
            return wire;
        }
        let constant = terms.iter().map(|&(c, wire)| Some(c * self.as_constant(wire)?)).sum();
        let wire = self.push(frame, Gate::Linear(terms));
        self.nodes[wire].constant = constant;
        wire
    }

    pub fn add(&mut self, left: Wire, right: Wire) -> Wire {
        self.linear(self.frame_of(left), [(Scalar::ONE, left), (Scalar::ONE, right)])
    }

    pub fn sub(&mut self, left: Wire, right: Wire) -> Wire {
        self.linear(self.frame_of(left), [(Scalar::ONE, left), (-Scalar::ONE, right)])
    }

    pub fn negated(&mut self, wire: Wire) -> Wire {
        self.linear(self.frame_of(wire), [(-Scalar::ONE, wire)])
    }

    /// 1 on the real rows where `bit` is 0.
    pub fn not(&mut self, bit: Wire) -> Wire {
        self.sub(self.live(self.frame_of(bit)), bit)
    }

    /// `Σ challenge^k·wires[k]`.
    pub fn fold(&mut self, frame: FrameId, challenge: Challenge, wires: &[Wire]) -> Wire {
        self.push(frame, Gate::Fold(challenge, (0..).zip(wires.iter().copied()).collect()))
    }

    /// The product on every row, real or not. `left` may be of [`TOP`].
    pub fn product(&mut self, left: Wire, right: Wire) -> Wire {
        self.push(self.frame_of(right), Gate::Product(left, right))
    }

    /// The product on the real rows, with a degree that stays low.
    pub fn mul(&mut self, mut left: Wire, mut right: Wire) -> Wire {
        let frame = self.frame_of(right);
        for (factor, other) in [(left, right), (right, left)] {
            if let Some(constant) = self.as_constant(factor) {
                return self.linear(frame, [(constant, other)]);
            }
        }
        // Advice for each row of a table would cost more than the degree does.
        while !matches!(self.frames[frame].rows, Rows::Table(..))
            && self.nodes[left].degree + self.nodes[right].degree > MOST_DEGREE
        {
            if self.nodes[left].degree < self.nodes[right].degree {
                (left, right) = (right, left);
            }
            left = self.pin(left);
        }
        self.product(left, right)
    }

    /// Advice that equals `wire`.
    fn pin(&mut self, wire: Wire) -> Wire {
        if let Some(&advice) = self.pinned.get(&wire) {
            return advice;
        }
        let hint = move |witness: &Witness<'_>, rows| vec![Held::Wide(witness.values(wire, rows))];
        let advice = self.advice(self.frame_of(wire), self.nodes[wire].stage, 1, hint).start;
        let difference = self.sub(advice, wire);
        self.require_zero("a copy equals its column", difference);
        self.pinned.insert(wire, advice);
        advice
    }

    pub fn require_zero(&mut self, name: &'static str, wire: Wire) {
        if self.as_constant(wire) != Some(Scalar::ZERO) {
            self.zeros.push((name, wire));
        }
    }

    /// Requires that all entries of these columns add up to zero. **Each must be zero off the real
    /// rows**, where advice is free.
    pub fn require_sum(&mut self, name: &'static str, wires: impl Into<Vec<Wire>>) {
        self.sums.push((name, wires.into()));
    }

    /// Folds all requirements into one sum, with a share from each frame. A direct frame keeps its
    /// zeros, which it checks row by row.
    pub fn finish(mut self) -> Self {
        for frame in 0..self.frames.len() {
            let is_advice = |node: &&Node| node.frame == frame && matches!(node.gate, Gate::Advice);
            let advice = self.nodes.iter().filter(is_advice).count();
            let Frame { ref rows, size, .. } = self.frames[frame];
            let is_direct = !matches!(rows, Rows::Table(..))
                && (size <= 1 || size.saturating_mul(advice.max(1)) <= MOST_SECRETS);

            let is_own = |&(_, wire): &(u64, Wire)| self.frame_of(wire) == frame;
            let sums = (0..).zip(&self.sums);
            let sums = sums.flat_map(|(power, sum)| sum.1.iter().map(move |&wire| (power, wire)));
            let sums: Vec<_> = sums.filter(is_own).collect();
            let zeros = (self.sums.len() as u64..).zip(self.zeros.iter().map(|zero| zero.1));
            let zeros: Vec<_> = zeros.filter(is_own).collect();

            let mut total = self.push(frame, Gate::Fold(Challenge::Check, sums));
            if !is_direct && !zeros.is_empty() {
                let zeros = self.push(frame, Gate::Fold(Challenge::Check, zeros));
                let weights = self.push(frame, Gate::RowPowers);
                let weighted = self.product(weights, zeros);
                total = self.add(total, weighted);
            }
            (self.frames[frame].total, self.frames[frame].is_direct) = (total, is_direct);
        }
        self
    }

    /// The zeros of direct frames.
    pub fn direct_zeros(&self) -> impl Iterator<Item = Wire> {
        let zeros = self.zeros.iter().map(|zero| zero.1);
        zeros.filter(|&wire| self.frames[self.frame_of(wire)].is_direct)
    }

    /// The columns that a proof reads, ascending. A table's `live` is always among them.
    pub fn needed(&self) -> Vec<Wire> {
        let of_frames = self.frames.iter().flat_map(|frame| [frame.total, frame.live]);
        cone(of_frames.chain(self.direct_zeros()), |wire| self.nodes[wire].gate.operands())
    }
}

#[cfg(all(test, feature = "prover"))]
mod tests {
    use hs_query::{Column, Holding, Kind, Table};

    use super::*;
    use crate::{
        argument::{gadgets::matching::Side, knowledge::Knowledge},
        tests::forge::{NONE, broken, broken_by, claim, input, lie},
    };

    #[test]
    fn a_product_of_high_degree_is_pinned_to_advice() {
        let power = |claimed: i64| {
            move |shape: &mut Shape, frame| {
                let x = input(shape, frame, 2, 3);
                let fifth = (0..4).fold(x.clone(), |it, _| shape.int_mul(&it, &x));
                claim(shape, &fifth, claimed);
            }
        };
        assert_eq!(broken_by(&[], power(32)), NONE);
        assert_eq!(broken_by(&[lie(1, 17)], power(34)), ["a copy equals its column"]);
    }

    #[test]
    fn a_row_of_hidden_groups_counts_once_or_not_at_all() {
        let knowledge = Knowledge::of_rows(1);
        let counted = |claimed: u64, lies: &[_]| {
            let mut shape = Shape::new();
            let frame = shape.frame(Rows::Hidden(0), 300);
            let count = shape.constant(TOP, -Scalar::from(claimed));
            shape.require_sum("the count", [shape.live(frame), count]);
            broken(shape.finish(), &knowledge, lies)
        };
        assert_eq!(counted(1, &[]), NONE);
        assert_eq!(counted(2, &[]), ["the count"]);
        assert_eq!(counted(2, &[lie(0, 2)]), ["a row is real or not"]);
    }

    #[test]
    fn no_row_is_real_past_the_size_of_its_frame() {
        let with_rows = |rows: usize| {
            let mut shape = Shape::new();
            let frame = shape.frame(Rows::Hidden(0), 300);
            shape.require_within_size(frame);
            broken(shape.finish(), &Knowledge::of_rows(rows), &[])
        };
        assert_eq!([with_rows(17), with_rows(300)], [NONE; 2]);
        assert_eq!(with_rows(301), ["no real row is in the padding"]);
    }

    #[test]
    fn one_argument_reads_several_tables_of_different_lengths() {
        let table = |keys: Vec<i64>, amounts: Vec<i64>| {
            let column =
                |name, cells: Vec<i64>| (Column::new(name, Kind::Number(0), 0..=99), cells.into());
            Table::new(vec![column("key", keys), column("amount", amounts)]).unwrap()
        };
        let sales = table((0..40).map(|row| row % 3).collect(), vec![2; 40]);
        for (totals, expected) in
            [(vec![28, 26, 26], vec![]), (vec![26, 28, 26], vec!["the totals"])]
        {
            let (totals, mut shape) = (table(vec![0, 1, 2], totals), Shape::new());
            let [left, right] = [(0, &sales), (1, &totals)].map(|(number, table)| {
                let frame = shape.table(number, table.schema());
                let [key, amount] =
                    [0, 1].map(|it| shape.push(frame, Gate::Signed(Input::Value(it))));
                Side { on: shape.live(frame), key: vec![key], terms: vec![amount] }
            });
            shape.require_match("the totals", &left, &right);
            assert_eq!(
                broken(
                    shape.finish(),
                    &Knowledge::of_tables(vec![Holding::all(&[&sales]), Holding::all(&[&totals])]),
                    &[]
                ),
                expected
            );
        }
    }
}
