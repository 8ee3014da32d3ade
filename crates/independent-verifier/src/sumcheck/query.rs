//! "The messages" of a query on tables.

use std::ops::Range;

use bls12_381::Scalar;

use super::{
    Layout,
    ending::{Ending, Reading},
    eq,
    forms::{digit_form, input_form},
    log, powers,
    replay::Replay,
    value::Value,
};
use crate::{
    Checked, Table,
    curve::G1,
    require,
    shape::{Column, Frame, Gate, Shape},
};

/// How many challenges each stage draws.
const DRAWS: [usize; 3] = [0, 3, 2];
const BETA: usize = 0;
const RHO: usize = 4;

pub fn argue(
    replay: &mut Replay,
    key_variables: usize,
    tables: &[Table],
    shape: &Shape,
) -> Checked<Ending> {
    let of_tables: Vec<_> = shape.frames.iter().filter(|frame| frame.table.is_some()).collect();
    let found = of_tables.iter().map(|frame| (frame.table, frame.size, frame.is_direct));
    let expected =
        tables.iter().enumerate().map(|(index, it)| (Some(index), it.schema.rows, false));
    require(found.eq(expected), "frames")?;
    let (direct, summed): (Vec<_>, Vec<_>) = shape.frames.iter().partition(|it| it.is_direct);
    let layout = |frame: &Frame| Layout { rows: frame.size, key_variables };
    let m = summed.iter().map(|frame| layout(frame).variables()).fold(0, usize::max);
    let stretch = |frame: &Frame| -> Range<usize> {
        let start = m - layout(frame).variables();
        start..start + log(frame.size)
    };
    let frame_of = |index: usize| &shape.frames[shape.columns[index].frame];
    let (of_direct, of_summed): (Vec<_>, Vec<_>) =
        shape.needed().into_iter().partition(|&index| frame_of(index).is_direct);

    // Step 1.
    let mut walk = Walk { shape, challenges: vec![], values: vec![vec![]; shape.columns.len()] };
    let mut blocks: Vec<Vec<G1>> = vec![vec![]; shape.columns.len()];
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
                let count = layout(frame_of(index)).blocks();
                blocks[index] = (0..count).map(|_| replay.read_point()).collect::<Checked<_>>()?;
            }
        }
    }

    // Step 2.
    for value in shape.zeros.iter().flat_map(|&index| &walk.values[index]) {
        value.require(replay, Scalar::zero());
    }

    // Step 3.
    let totals = direct.iter().flat_map(|frame| &walk.values[frame.total]);
    let negated: Vec<_> = totals.map(|total| (-Scalar::one(), total)).collect();
    let claim = Value::combine(replay, &negated).settle(replay)?;
    let rounds = summed.iter().map(|frame| stretch(frame).end).fold(0, usize::max);
    let (sigma, point) = replay.sumcheck(claim, shape.degree(), rounds)?;

    // Step 4.
    for &index in &of_summed {
        walk.run(replay, index, At::Point(&point[stretch(frame_of(index))]))?;
    }

    // Step 5.
    let outside = |frame: &Frame| -> Scalar {
        let others = (0..rounds).filter(|k| !stretch(frame).contains(k));
        others.map(|k| Scalar::one() - point[k]).product()
    };
    let totals: Vec<_> = summed.iter().map(|it| (outside(it), &walk.values[it.total][0])).collect();
    Value::combine(replay, &totals).require(replay, sigma);

    // Step 6. Every frame's places end with round `m`.
    let block = |frame: &Frame| &point[m..stretch(frame).end];
    let reading = |frame| Reading { strands: vec![], block: block(frame).to_vec() };
    let mut ending = Ending {
        readings: of_tables.into_iter().map(reading).collect(),
        place: point[..m].to_vec(),
        offset: G1::identity(),
        value: Scalar::zero(),
    };
    let committed = of_summed.iter().filter(|&&index| is_committed(&shape.columns[index].gate));
    for (&index, weight) in committed.zip(powers(replay.draw())) {
        ending.value += weight * walk.values[index][0].settle(replay)?;
        for (j, commitment) in blocks[index].iter().enumerate() {
            ending.offset += commitment * (weight * eq(j, block(frame_of(index))));
        }
        let Some(table) = frame_of(index).table else { continue };
        let schema = &tables[table].schema;
        let form = match shape.columns[index].gate {
            Gate::Signed(input) => input_form(schema, input),
            Gate::KeyDigit { column, position, place } => {
                let step = walk.power(BETA, place);
                let omega = std::array::from_fn(|t| power(step, t as u64));
                digit_form(schema, column, position, &omega)
            }
            _ => vec![],
        };
        let weighted = form.into_iter().map(|(strand, c)| (strand, c * weight));
        ending.readings[table].strands.extend(weighted);
    }
    Ok(ending)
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

/// `ones` and `numbers` of a summed frame at `r`, from a run of rows for each bit of its size.
fn counting(size: usize, r: &[Scalar]) -> (Scalar, Scalar) {
    let (mut ones, mut numbers, mut start) = (Scalar::zero(), Scalar::zero(), 0);
    for k in (0..=r.len()).rev().filter(|k| (size >> k) & 1 == 1) {
        let weight = eq(start >> k, &r[k..]);
        let within: Scalar = powers(2.into()).zip(&r[..k]).map(|(place, r_t)| place * r_t).sum();
        ones += weight;
        numbers += weight * (Scalar::from(start as u64) + within);
        start += 1 << k;
    }
    (ones, numbers)
}

struct Walk<'a> {
    shape: &'a Shape,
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
        let size = self.shape.frames[*frame].size;
        let value = match *gate {
            Gate::Signed(_) | Gate::KeyDigit { .. } | Gate::Advice => Value::secret(replay.hide()?),
            Gate::Public(ref entries) => Value::Known(at.of(entries.iter().copied())),
            Gate::KeyPowers(ref exponents) => {
                Value::Known(at.of(exponents.iter().map(|&exponent| self.power(BETA, exponent))))
            }
            Gate::Ones => Value::Known(match at {
                At::Row(_) => Scalar::one(),
                At::Point(r) => counting(size, r).0,
            }),
            Gate::Numbers => Value::Known(match at {
                At::Row(row) => Scalar::from(row as u64),
                At::Point(r) => counting(size, r).1,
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
