//! "The messages" of a query on tables.

use bls12_381::Scalar;

use super::{
    Signing,
    ending::{Ending, Opening, Reading},
    eq,
    forms::{digit_form, input_form},
    pieces::{Openings, Placed},
    powers,
    replay::Replay,
    value::Value,
};
use crate::{
    Checked, Table,
    curve::G1,
    require,
    shape::{Column, Gate, Shape},
};

/// How many challenges each stage draws.
const DRAWS: [usize; 3] = [0, 3, 2];
const BETA: usize = 0;
const RHO: usize = 4;

pub fn argue(
    replay: &mut Replay,
    signings: &[Signing],
    tables: &[Table],
    shape: &Shape,
) -> Checked<Ending> {
    let of_tables = shape.frames.iter().filter(|frame| frame.table.is_some());
    let found = of_tables.map(|frame| (frame.table, frame.size, frame.is_direct));
    let expected = tables.iter().enumerate().map(|(index, it)| (Some(index), it.rows(), false));
    require(found.eq(expected), "frames")?;
    let placed = Placed::frames(shape, signings);
    let (direct, summed): (Vec<_>, Vec<_>) =
        shape.frames.iter().zip(&placed).partition(|(frame, _)| frame.is_direct);
    let placed_of = |index: usize| &placed[shape.columns[index].frame];
    let frame_of = |index: usize| &shape.frames[shape.columns[index].frame];
    let (of_direct, of_summed): (Vec<_>, Vec<_>) =
        shape.needed().into_iter().partition(|&index| frame_of(index).is_direct);

    // Step 1.
    let values = vec![vec![]; shape.columns.len()];
    let mut walk = Walk { shape, placed: &placed, challenges: vec![], values };
    // For each column of advice and each of its pieces, the commitments to the blocks.
    let mut blocks: Vec<Vec<Vec<G1>>> = vec![vec![]; shape.columns.len()];
    for (stage, draws) in DRAWS.into_iter().enumerate() {
        walk.challenges.extend((0..draws).map(|_| replay.draw()));
        let is_now = |index: &&usize| shape.columns[**index].stage == stage;
        for &index in of_direct.iter().filter(is_now) {
            for row in 0..frame_of(index).size {
                walk.run(replay, index, At::Row(row))?;
            }
        }
        if stage == 0 {
            replay.commit()?;
        }
        for &index in of_summed.iter().filter(is_now) {
            if let Gate::Advice = shape.columns[index].gate {
                for piece in &placed_of(index).pieces {
                    let commitments = (0..piece.layout.blocks()).map(|_| replay.read_point());
                    blocks[index].push(commitments.collect::<Checked<_>>()?);
                }
            }
        }
    }

    // Step 2.
    for value in shape.zeros.iter().flat_map(|&index| &walk.values[index]) {
        value.require(replay, Scalar::zero());
    }

    // Step 3.
    let totals = direct.iter().flat_map(|(frame, _)| &walk.values[frame.total]);
    let negated: Vec<_> = totals.map(|total| (-Scalar::one(), total)).collect();
    let claim = Value::combine(replay, &negated).settle(replay)?;
    let rounds = summed.iter().map(|(_, placed)| placed.stretch.end).fold(0, usize::max);
    let (sigma, point) = replay.sumcheck(claim, shape.degree(), rounds)?;

    // Step 4.
    for &index in &of_summed {
        walk.run(replay, index, At::Point(&point[placed_of(index).stretch.clone()]))?;
    }

    // Step 5.
    let outside = |frame: &Placed| -> Scalar {
        let others = (0..rounds).filter(|k| !frame.stretch.contains(k));
        others.map(|k| Scalar::one() - point[k]).product()
    };
    let totals: Vec<_> = summed
        .iter()
        .map(|(frame, placed)| (outside(placed), &walk.values[frame.total][0]))
        .collect();
    Value::combine(replay, &totals).require(replay, sigma);

    // Step 6, as "Parts" has it.
    let Openings { spans, of_pieces } = Openings::new(&placed, signings);
    let mut openings = Vec::new();
    for (signing, rounds) in spans {
        let place = point[rounds].to_vec();
        openings.push(Opening { signing, place, offset: G1::identity(), value: Scalar::zero() });
    }
    let (mut y, mut strands) = (Scalar::zero(), vec![vec![]; tables.len()]);
    let committed = of_summed.iter().filter(|&&index| is_committed(&shape.columns[index].gate));
    for (&index, weight) in committed.zip(powers(replay.draw())) {
        y += weight * walk.values[index][0].settle(replay)?;
        let frame = shape.columns[index].frame;
        let r_f = &point[placed[frame].stretch.clone()];
        let pieces = placed[frame].pieces.iter().zip(&of_pieces[frame]);
        for ((piece, &opening), commitments) in pieces.zip(&blocks[index]) {
            let weight = weight * piece.weight(r_f);
            for (j, commitment) in commitments.iter().enumerate() {
                openings[opening].offset += commitment * (weight * eq(j, piece.block(r_f)));
            }
        }
        let Some(table) = frame_of(index).table else { continue };
        let schema = &tables[table].parts[0].schema;
        let form = match shape.columns[index].gate {
            Gate::Signed(input) => input_form(schema, input),
            Gate::KeyDigit { column, position, place } => {
                let step = walk.power(BETA, place);
                let omega = std::array::from_fn(|t| power(step, t as u64));
                digit_form(schema, column, position, &omega)
            }
            _ => vec![],
        };
        strands[table].extend(form.into_iter().map(|(strand, c)| (strand, c * weight)));
    }

    let (last, others) = openings.split_last_mut().ok_or("rows")?;
    for opening in others {
        opening.value = replay.hide()?;
        y -= opening.value;
    }
    last.value = y;

    let mut readings = Vec::new();
    for ((frame, placed), of_pieces) in shape.frames.iter().zip(&placed).zip(of_pieces) {
        let Some(table) = frame.table else { continue };
        let r_f = &point[placed.stretch.clone()];
        for (piece, opening) in placed.pieces.iter().zip(of_pieces) {
            readings.push(Reading {
                signing: piece.signing,
                strands: strands[table].clone(),
                block: piece.block(r_f).to_vec(),
                opening,
                weight: piece.weight(r_f),
            });
        }
    }
    Ok(Ending { readings, openings })
}

fn is_committed(gate: &Gate) -> bool {
    matches!(gate, Gate::Signed(_) | Gate::KeyDigit { .. } | Gate::Advice)
}

fn power(base: Scalar, exponent: u64) -> Scalar {
    base.pow_vartime(&[exponent, 0, 0, 0])
}

/// Where a column is evaluated: on a row of a direct frame, or at the `r_f` of a summed one.
#[derive(Clone, Copy)]
enum At<'a> {
    Row(usize),
    Point(&'a [Scalar]),
}

impl At<'_> {
    /// The value here of the vector that has these entries.
    fn of(self, mut entries: impl Iterator<Item = Scalar>) -> Scalar {
        match self {
            Self::Row(row) => entries.nth(row).unwrap_or(Scalar::zero()),
            Self::Point(r) => entries.enumerate().map(|(i, entry)| entry * eq(i, r)).sum(),
        }
    }
}

struct Walk<'a> {
    shape: &'a Shape,
    placed: &'a [Placed],
    challenges: Vec<Scalar>,
    /// For each column, a value for each row so far, or the one at its frame's point.
    values: Vec<Vec<Value>>,
}

impl Walk<'_> {
    fn power(&self, challenge: usize, exponent: u64) -> Scalar {
        power(self.challenges[challenge], exponent)
    }

    /// Gives a column its next value.
    fn run(&mut self, replay: &mut Replay, index: usize, at: At) -> Checked {
        let columns = &self.shape.columns;
        let Column { frame, gate, .. } = &columns[index];
        // An operand of another frame is of frame 0, which has one row.
        let row = |operand: usize| match at {
            At::Row(row) if columns[operand].frame == *frame => row,
            _ => 0,
        };
        let operand = |index: usize| &self.values[index][row(index)];
        let placed = &self.placed[*frame];
        let value = match *gate {
            Gate::Signed(_) | Gate::KeyDigit { .. } | Gate::Advice => Value::secret(replay.hide()?),
            Gate::Public(ref entries) => Value::Known(at.of(entries.iter().copied())),
            Gate::KeyPowers(ref exponents) => {
                Value::Known(at.of(exponents.iter().map(|&exponent| self.power(BETA, exponent))))
            }
            Gate::Ones => Value::Known(match at {
                At::Row(_) => Scalar::one(),
                At::Point(r) => placed.counting(r).0,
            }),
            Gate::Numbers => Value::Known(match at {
                At::Row(row) => Scalar::from(row as u64),
                At::Point(r) => placed.counting(r).1,
            }),
            Gate::RowPowers => Value::Known(match at {
                At::Row(row) => self.power(RHO, row as u64),
                At::Point(r) => {
                    let one = Scalar::one();
                    (0..)
                        .zip(r)
                        .map(|(k, r_k)| one + r_k * (self.power(RHO, 1 << k) - one))
                        .product()
                }
            }),
            Gate::Linear(ref terms) => {
                let terms: Vec<_> = terms.iter().map(|&(c, index)| (c, operand(index))).collect();
                Value::combine(replay, &terms)
            }
            Gate::Fold { challenge, ref terms } => {
                let term = |&(exponent, index)| (self.power(challenge, exponent), operand(index));
                Value::combine(replay, &Vec::from_iter(terms.iter().map(term)))
            }
            Gate::Product(left, right) => match (operand(left), operand(right)) {
                (Value::Known(c), other) | (other, Value::Known(c)) => {
                    Value::combine(replay, &[(*c, other)])
                }
                _ => {
                    let a = self.values[left][row(left)].settle(replay)?;
                    let b = self.values[right][row(right)].settle(replay)?;
                    Value::Hidden(vec![(a, b)], Scalar::zero())
                }
            },
        };
        self.values[index].push(value);
        Ok(())
    }
}
