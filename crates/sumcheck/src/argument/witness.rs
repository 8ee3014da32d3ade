//! The value of every column, which only the server has.
//!
//! A machine has its *own* pieces of a frame, which count from 0, as do their rows. They are the
//! parts of a table that it holds. The lead also has the one piece of every other frame.

use std::{array::from_fn, collections::HashMap, ops::Range};

use hs_curve::{Scalar, reduce, traits::*};
use hs_query::{Input, Kind, MISSING, crew::Lost, plan::Vector};
use rayon::prelude::*;

use super::{
    knowledge::Knowledge,
    shape::{Challenge, FrameId, Gate, Hint, Rows, Shape, TOP, Wire},
};
use crate::{circuit::cone, sumcheck::Column};

/// The rows that one task works out.
const STRETCH: usize = 1 << 11;

/// A column of advice, without its padding.
#[derive(Clone, Debug)]
pub(crate) enum Held {
    /// Bits and digits.
    Small(Vec<u8>),
    /// Machine integers, none larger in magnitude than the bound.
    Short(Vec<i64>, u64),
    Wide(Vec<Scalar>),
}

impl Held {
    /// The entries of `vector` on these rows, and 0 past its end.
    pub fn of(vector: &Vector, rows: impl Iterator<Item = usize>) -> Self {
        match vector.taken(rows) {
            Vector::Short(integers) => {
                let bound = integers.iter().map(|it| it.unsigned_abs()).fold(0, u64::max);
                Self::Short(integers, bound)
            }
            long => Self::Wide((0..long.rows()).map(|row| reduce(&long.get(row))).collect()),
        }
    }

    pub fn column(&self) -> Column<'_> {
        match self {
            Self::Wide(numbers) => Column::of_scalars(numbers),
            Self::Short(integers, bound) => Column::short(integers.len(), *bound, |start, out| {
                out.copy_from_slice(&integers[start..][..out.len()]);
            }),
            Self::Small(digits) => Column::short(digits.len(), 3, |start, out| {
                out.iter_mut().zip(&digits[start..]).for_each(|(out, &digit)| *out = digit.into());
            }),
        }
    }

    fn append(&mut self, more: Self) {
        match (self, more) {
            (Self::Small(all), Self::Small(more)) => all.extend(more),
            (Self::Short(all, bound), Self::Short(more, other)) => {
                all.extend(more);
                *bound = other.max(*bound);
            }
            (Self::Wide(all), Self::Wide(more)) => all.extend(more),
            _ => unreachable!("a hint gives one kind of column"),
        }
    }
}

/// The value of each [`Challenge`], or 0 until it is drawn.
#[derive(Clone, Copy, Default)]
pub(crate) struct Challenges(pub [Scalar; Challenge::ALL.len()]);

impl Challenges {
    pub fn power(&self, challenge: Challenge, exponent: u64) -> Scalar {
        let base = self.0[challenge as usize];
        let bits = (0..u64::BITS - exponent.leading_zeros()).rev();
        bits.fold(Scalar::ONE, |it, bit| {
            if exponent >> bit & 1 == 1 { it.square() * base } else { it.square() }
        })
    }

    /// The weights of a [`Gate::KeyDigit`].
    pub fn digit_weights(&self, place: u64) -> [Scalar; MISSING + 1] {
        from_fn(|digit| self.power(Challenge::Key, place * digit as u64))
    }

    /// The coefficients of a linear gate of either kind.
    pub fn terms(&self, gate: &Gate) -> Option<Vec<(Scalar, Wire)>> {
        match gate {
            Gate::Linear(terms) => Some(terms.clone()),
            Gate::Fold(challenge, terms) => Some(
                terms.iter().map(|&(power, wire)| (self.power(*challenge, power), wire)).collect(),
            ),
            _ => None,
        }
    }
}

/// What a cheating server does to a column of advice before anything reads it.
pub(crate) type Tamper<'a> = &'a (dyn Fn(Wire, &mut Held) + Sync);

pub(crate) struct Witness<'a> {
    pub shape: &'a Shape,
    pub knowledge: &'a Knowledge<'a>,
    pub challenges: Challenges,
    /// Each column on each own piece.
    pub advice: HashMap<Wire, Vec<Held>>,
    /// Only tests have one.
    pub tamper: Option<Tamper<'a>>,
}

impl<'a> Witness<'a> {
    pub fn new(shape: &'a Shape, knowledge: &'a Knowledge<'a>) -> Self {
        Self {
            shape,
            knowledge,
            challenges: Challenges::default(),
            advice: HashMap::new(),
            tamper: None,
        }
    }

    /// The real rows of a frame. An honest server's advice is zero after them.
    pub fn rows(&self, frame: FrameId) -> usize {
        let frame = &self.shape.frames[frame];
        match frame.rows {
            Rows::Hidden(of_plan) if self.tamper.is_some() => self.knowledge.rows[of_plan],
            Rows::Hidden(of_plan) => self.knowledge.rows[of_plan].min(frame.size),
            Rows::Table(table, _) => self.knowledge.tables[table].rows(),
            Rows::Public => frame.size,
        }
    }

    /// The real rows of each own piece of a frame.
    pub fn pieces(&self, frame: FrameId) -> Vec<Range<usize>> {
        match self.shape.frames[frame].rows {
            Rows::Table(table, _) => {
                self.knowledge.tables[table].parts().iter().map(|part| part.own.clone()).collect()
            }
            _ => Vec::from_iter(self.knowledge.crew.leads().then(|| 0..self.rows(frame))),
        }
    }

    /// Works out the advice of one stage. All machines call it together.
    pub fn advise(&mut self, stage: usize) -> Result<(), Lost> {
        let shape = self.shape;
        let hints = shape.hints.iter().filter(|it| shape.nodes[it.0.start].stage == stage);
        let frame = |wires: &Range<Wire>| shape.frame_of(wires.start);
        let (of_tables, others): (Vec<_>, Vec<_>) =
            hints.partition(|it| matches!(shape.frames[frame(&it.0)].rows, Rows::Table(..)));
        others.iter().for_each(|(wires, hint)| self.follow(wires, hint));

        // Of the other frames, a table reads only the top one.
        let crew = self.knowledge.crew;
        let secrets = others.iter().filter(|it| frame(&it.0) == TOP).flat_map(|it| it.0.clone());
        let own = secrets.clone().filter(|_| crew.leads()).map(|wire| self.value(wire, 0));
        let values = crew.shared(Vec::from_iter(own))?;
        for (wire, value) in secrets.zip(values).filter(|_| !crew.leads()) {
            self.advice.insert(wire, vec![Held::Wide(vec![value])]);
        }
        of_tables.iter().for_each(|(wires, hint)| self.follow(wires, hint));
        Ok(())
    }

    /// Works out the advice that one hint gives.
    fn follow(&mut self, wires: &Range<Wire>, hint: &Hint) {
        let piece = |rows: Range<usize>| {
            let stretch = |index: usize| {
                let start = rows.start + index * STRETCH;
                hint(self, start..rows.end.min(start + STRETCH))
            };
            let stretches = (0..rows.len().div_ceil(STRETCH).max(1)).into_par_iter().map(stretch);
            let joined = stretches.collect::<Vec<_>>().into_iter().reduce(|mut all, more| {
                all.iter_mut().zip(more).for_each(|(all, more)| all.append(more));
                all
            });
            joined.unwrap_or_default()
        };
        let pieces = self.pieces(self.shape.frame_of(wires.start));
        for columns in pieces.into_par_iter().map(piece).collect::<Vec<_>>() {
            for (wire, mut held) in wires.clone().zip(columns) {
                self.tamper.inspect(|tamper| tamper(wire, &mut held));
                self.advice.entry(wire).or_default().push(held);
            }
        }
    }

    /// Any column's entries on these rows, which are of one piece.
    pub fn values(&self, root: Wire, rows: Range<usize>) -> Vec<Scalar> {
        let (shape, frame) = (self.shape, self.shape.frame_of(root));
        let own_operands = |wire: Wire| {
            let mut operands = shape.nodes[wire].gate.operands();
            operands.retain(|&operand| shape.frame_of(operand) == frame);
            operands
        };
        let (piece, start) = match shape.frames[frame].rows {
            Rows::Table(table, _) => {
                let holding = &self.knowledge.tables[table];
                let piece = holding.part_with(rows.start);
                (piece, rows.start - holding.parts()[piece].own.start)
            }
            _ => (0, rows.start),
        };
        let mut known = HashMap::<Wire, Vec<Scalar>>::new();
        for wire in cone([root], own_operands) {
            let values = match (self.terms(wire), &shape.nodes[wire].gate) {
                (Some(terms), _) => {
                    let mut sums = vec![Scalar::ZERO; rows.len()];
                    for (coefficient, operand) in terms {
                        let pairs = sums.iter_mut().zip(&known[&operand]);
                        match coefficient == Scalar::ONE {
                            true => pairs.for_each(|(sum, x)| *sum += x),
                            false => pairs.for_each(|(sum, x)| *sum += coefficient * x),
                        }
                    }
                    sums
                }
                (_, Gate::Product(a, b)) => {
                    known[a].iter().zip(&known[b]).map(|(a, b)| a * b).collect()
                }
                _ => self.column(wire, piece).scalars(start..start + rows.len()),
            };
            known.insert(wire, values);
        }
        known.remove(&root).expect("it was made last")
    }

    /// A column's entry on one row.
    pub fn value(&self, wire: Wire, row: usize) -> Scalar {
        self.values(wire, row..row + 1)[0]
    }

    /// The coefficients of a gate that is linear to the server, as a multiple by a secret is.
    pub fn terms(&self, wire: Wire) -> Option<Vec<(Scalar, Wire)>> {
        match self.shape.nodes[wire].gate {
            Gate::Product(secret, column)
                if self.shape.frame_of(secret) != self.shape.frame_of(wire) =>
            {
                Some(vec![(self.value(secret, 0), column)])
            }
            ref gate => self.challenges.terms(gate),
        }
    }

    /// A column that has no operands, on an own piece.
    pub fn column(&self, wire: Wire, piece: usize) -> Column<'_> {
        let (node, challenges) = (&self.shape.nodes[wire], self.challenges);
        let frame = &self.shape.frames[node.frame];
        let (first, size) = match frame.rows {
            Rows::Table(table, _) => {
                let part = &self.knowledge.tables[table].parts()[piece];
                (part.first, part.own.len())
            }
            _ => (0, frame.size),
        };
        match (&node.gate, &frame.rows) {
            (Gate::Signed(input), Rows::Table(table, ..)) => self.signed(*table, piece, input),
            (&Gate::KeyDigit { column, position, place }, Rows::Table(table, strands)) => {
                let cells = self.knowledge.tables[*table].parts()[piece].table.cells(column);
                let (digits, weights) = (strands.digits(column), challenges.digit_weights(place));
                Column::by_row(size, move |row| weights[digits.at(cells.get(row), position)])
            }
            (Gate::Public(numbers), _) => Column::of_scalars(numbers),
            (Gate::KeyPowers(powers), _) => {
                Column::by_row(size, move |row| challenges.power(Challenge::Key, powers[row]))
            }
            (Gate::RowPowers, _) => Column::Powers(challenges.power(Challenge::Row, 1)),
            (Gate::Ones, _) => Column::short(size, 1, |_, out| out.fill(1)),
            (Gate::Numbers, _) => Column::short(size, frame.size as u64, move |start, out| {
                ((first + start) as i64..).zip(out).for_each(|(row, out)| *out = row);
            }),
            (Gate::Advice, _) => self.advice[&wire][piece].column(),
            _ => unreachable!("it has operands, or reads a table that its frame is not"),
        }
    }

    fn signed<'w>(&'w self, number: usize, part: usize, input: &'w Input) -> Column<'w> {
        let table = self.knowledge.tables[number].parts()[part].table;
        let (rows, columns) = (table.schema().rows(), table.schema().columns());
        let bound = match *input {
            Input::Value(column) if columns[column].kind == Kind::Text => {
                let (cells, numbers) =
                    (table.cells(column), self.knowledge.label_numbers(number, part, column));
                let number =
                    move |row| cells.get(row).map_or(Scalar::ZERO, |rank| numbers[rank as usize]);
                return Column::by_row(rows, number);
            }
            // The cells are often far shorter than their type.
            Input::Value(column) => self.knowledge.largest(number, part, column),
            Input::Field(..) => 1 << 24,
            _ => 1,
        };
        Column::short(rows, bound, move |start, out| input.read(table, start, out))
    }
}
