//! The argument for any program, after Spartan.
//!
//! `X` is the dataset. `O_i` is the value of product gate `i`, and `L_i` and `R_i` are its
//! operands. One sum-check shows `L_i·R_i = O_i`. A second shows that `L`, `R` and the outputs are
//! the affine functions of `X` and `O` that the linear gates make them.

mod wires;

use hs_core::{BigInt, Error, Program, envelope, rng::Seed, wire::Integer};
use hs_curve::{G1Affine, Scalar, reduce, traits::*};
use rayon::prelude::*;
use wires::Affine;
pub(crate) use wires::{Products, count_products};

use crate::{
    circuit::Circuit,
    commitment::{Opened, OpeningKey},
    grid::{Combination, SignedStrand},
    multilinear::{SplitEq, dot, eq, powers},
    parameters::{Layout, variables_for},
    proof::Ending,
    secrets::{Lengths, Party, Secret},
    sumcheck::{self, Column},
};

/// What both parties know.
pub(crate) struct Instance<'a> {
    program: &'a Program,
    result: &'a [BigInt],
    /// Each column that the program reads, with its strand. A dataset is one column.
    read: Vec<(usize, usize)>,
    /// The layout of a column of `X`, as it was signed.
    data: Layout,
    /// The layout of `O`. Its blocks are at least as long as those of `X`.
    advice: Layout,
}

/// What only the prover knows.
pub(crate) struct Knowledge<'a> {
    key: &'a OpeningKey,
    /// Every column, read or not.
    columns: Vec<&'a [i64]>,
    /// The strand of each column that is read.
    held: Vec<SignedStrand>,
    pub products: Products,
    /// The blind of each block of `O`.
    pub blinds: Vec<Scalar>,
}

impl<'a> Instance<'a> {
    /// `program` has this many `products`. Its slots run through columns of `rows` values, and
    /// `strand` numbers each column's strand.
    pub fn new(
        key: Layout,
        (program, products): (&'a Program, usize),
        result: &'a [BigInt],
        rows: usize,
        strand: impl Fn(usize) -> usize,
    ) -> Self {
        let (mut read, mut slots) = (Vec::new(), program.slots());
        while let Some(column) = slots.first().map(|slot| slot / rows) {
            read.push((column, strand(column)));
            slots = &slots[slots.partition_point(|slot| slot / rows == column)..];
        }
        let advice = Layout { rows: products, ..key.fitted(rows.max(products)) };
        Self { program, result, read, data: key.fitted(rows), advice }
    }

    /// The digests of the program and of its result.
    pub fn digests(&self) -> ([u8; 32], [u8; 32]) {
        let result: Vec<_> = self.result.iter().cloned().map(Integer).collect();
        (*self.program.digest().as_bytes(), envelope::digest(&result))
    }

    /// The variables of the longest vector that is committed or opened.
    pub fn variables(&self) -> usize {
        self.advice.variables
    }

    /// The strands that are read.
    pub fn strands(&self) -> impl Iterator<Item = usize> {
        self.read.iter().map(|&(_, strand)| strand)
    }

    /// Runs the program for the prover, which holds the [`strands`](Self::strands).
    pub fn knowledge<'k>(
        &self,
        key: &'k OpeningKey,
        columns: Vec<&'k [i64]>,
        held: Vec<SignedStrand>,
        coins: &Seed,
    ) -> Knowledge<'k> {
        let mut stream = coins.stream("advice blinds", 0);
        let blinds = (0..self.advice.blocks()).map(|_| Scalar::random(&mut stream)).collect();
        Knowledge { key, products: Products::new(self.program, &columns), columns, held, blinds }
    }

    /// A short dataset was committed in fewer variables than `O` may need. As a polynomial in them
    /// all it ignores the first few, so each of its values fills `2^spread` positions.
    fn spread(&self) -> usize {
        self.advice.variables - self.data.variables
    }

    fn is_linear(&self) -> bool {
        self.advice.rows == 0
    }

    /// The rounds of the two sum-checks.
    fn rounds(&self) -> [usize; 2] {
        [self.advice.rows, self.advice.rows.max(self.data.rows)].map(variables_for)
    }

    fn lengths(&self) -> Lengths {
        let [first, second] = self.rounds();
        let of_products = if self.is_linear() { 0 } else { 3 * first + 3 + 1 };
        Lengths {
            openings: 1,
            secrets: of_products + 2 * second + self.read.len(),
            points: self.advice.blocks() + 2,
            variables: self.advice.variables,
        }
    }

    /// The whole argument, for either party.
    pub fn argue(
        &self,
        party: &mut impl Party,
        knowledge: Option<&Knowledge<'_>>,
    ) -> Result<Ending, Error> {
        party.commit(self.lengths())?;
        let advice = self.send_advice(party, knowledge)?;
        let (at, sides) = match self.is_linear() {
            true => Default::default(),
            false => self.reduce_products(party, knowledge)?,
        };

        // Step 3: one random combination of the three sides and the outputs.
        let nu = party.challenge();
        let outputs = self.result.iter().map(|y| party.constant(reduce(y)));
        let terms = sides.into_iter().chain(outputs).zip(powers(nu));
        let combined: Secret = terms.map(|(secret, power)| secret * power).sum();
        let affine = Affine::new(self.program, &at, nu, self.data.rows, self.spread());
        let claim = combined - party.constant(affine.constant);

        // The committed vectors are the columns that are read, and then `O`.
        let mut coefficients: Vec<_> =
            self.read.iter().map(|read| &affine.inputs[read.0]).collect();
        coefficients.extend((!self.is_linear()).then_some(&affine.products));
        let columns = knowledge.map(|knowledge| {
            let coefficients = coefficients.iter().map(|vector| Column::of_scalars(vector));
            Vec::from_iter(self.committed(knowledge).chain(coefficients))
        });
        let circuit = Circuit::inner_product(coefficients.len());
        let reduced =
            sumcheck::reduce(party, claim, self.rounds()[1], &circuit, columns.as_deref())?;
        let values = reduced.hide(party, 0..coefficients.len())?;
        let at = SplitEq::new(&reduced.point);
        let terms =
            values.iter().zip(&coefficients).map(|(&value, vector)| value * at.evaluate(vector));
        party.require_zero(terms.sum::<Secret>() - reduced.claim);

        // Step 4: one opening serves them all.
        let mix: Vec<_> = powers(party.challenge()).take(self.read.len() + 1).collect();
        let (point, block_point) = reduced.point.split_at(self.advice.variables);
        let (by_block, of_advice) = (eq(block_point), mix[self.read.len()]);
        let strands = self.strands().zip(mix.iter().copied()).collect();
        let held = knowledge.map(|knowledge| &knowledge.held[..]);
        let (signed, blind) =
            Combination::send(party, strands, &by_block[..self.data.blocks()], held)?;

        let opened =
            knowledge.zip(columns).zip(blind).map(|((knowledge, columns), blind)| Opened {
                vector: sumcheck::fold(&columns[..values.len()], &mix, self.advice, &by_block),
                blind: blind + of_advice * dot(&by_block, &knowledge.blinds),
            });
        let advice = advice.into_iter().zip(by_block.iter().map(|weight| of_advice * weight));
        let value = values.iter().zip(&mix).map(|(&value, &weight)| value * weight).sum();
        Ok(Ending::of_one(signed, advice.collect(), (point, value), opened))
    }

    /// Step 1: the commitments to the blocks of `O`.
    fn send_advice(
        &self,
        party: &mut impl Party,
        knowledge: Option<&Knowledge<'_>>,
    ) -> Result<Vec<G1Affine>, Error> {
        let commitments = knowledge.map(|Knowledge { key, products, blinds, .. }| {
            let commit = |(block, &blind)| products.commit(key, self.advice, block, blind);
            blinds.par_iter().enumerate().map(commit).collect::<Result<Vec<_>, _>>()
        });
        let commitments = commitments.transpose()?;
        let send = |block: usize| party.send(commitments.as_ref().map(|all| all[block]));
        (0..self.advice.blocks()).map(send).collect()
    }

    /// Step 2: reduces `L_i·R_i = O_i` to the three vectors' values at one point `r`. Returns
    /// `eq(i, r)` for each product, and those values.
    fn reduce_products(
        &self,
        party: &mut impl Party,
        knowledge: Option<&Knowledge<'_>>,
    ) -> Result<(Vec<Scalar>, [Secret; 3]), Error> {
        let (products, rounds) = (self.advice.rows, self.rounds()[0]);
        let zeta = SplitEq::new(&Vec::from_iter((0..rounds).map(|_| party.challenge())));

        let weights = knowledge.map(|_| zeta.first(products));
        let columns = knowledge.zip(weights.as_ref()).map(|(knowledge, weights)| {
            let [left, right, out] = knowledge.products.columns();
            vec![Column::of_scalars(weights), left, right, out]
        });
        let circuit = Circuit::weighted_difference();
        let reduced =
            sumcheck::reduce(party, Secret::default(), rounds, &circuit, columns.as_deref())?;

        let sides = reduced.hide(party, 1..4)?;
        let (left, right, out) = (sides[0], sides[1], sides[2]);
        let at = SplitEq::new(&reduced.point).first(products);
        let weight = zeta.evaluate(&at);
        party.constrain(left * weight, right, reduced.claim + out * weight);
        Ok((at, [left, right, out]))
    }

    /// The columns of `X` that are read, and then `O` unless the program is linear.
    fn committed<'k>(&self, knowledge: &'k Knowledge<'_>) -> impl Iterator<Item = Column<'k>> {
        let spread = self.spread();
        let spread_out = move |&(column, _): &(usize, usize)| {
            let values = knowledge.columns[column];
            let bound = values.iter().map(|value| value.unsigned_abs()).fold(0, u64::max);
            Column::short(values.len() << spread, bound, move |start, out| {
                (start..).zip(out).for_each(|(position, out)| *out = values[position >> spread]);
            })
        };
        let [.., out] = knowledge.products.columns();
        self.read.iter().map(spread_out).chain((!self.is_linear()).then_some(out))
    }
}
