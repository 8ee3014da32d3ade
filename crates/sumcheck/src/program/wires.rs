//! The two passes over a program: forward for its values, and backward for its coefficients.

use hs_core::{Error, Program, program::Gate};
use hs_curve::{G1Projective, Scalar, signed, traits::*};
use rayon::prelude::*;

use crate::{
    commitment::OpeningKey,
    multilinear::{TASK, powers},
    parameters::Layout,
    sumcheck::Column,
};

/// `L`, `R` and `O`: the operands and the value of each product gate, in the program's order.
pub(crate) enum Products {
    /// Every wire fits a machine integer.
    Short([Vec<i64>; 3]),
    Long([Vec<Scalar>; 3]),
}

/// The number of product gates.
pub(crate) fn count_products(program: &Program) -> usize {
    program.gates().iter().filter(|gate| matches!(gate, Gate::Product(..))).count()
}

impl Products {
    /// `columns` are the values that the program's slots run through, one after another.
    pub fn new(program: &Program, columns: &[&[i64]]) -> Self {
        let short = forward(program, columns, |x| x, i64::checked_add, i64::checked_mul);
        short.map(Self::Short).unwrap_or_else(|| {
            let long = forward(program, columns, signed, |a, b| Some(a + b), |a, b| Some(a * b));
            Self::Long(long.expect("the field does not overflow"))
        })
    }

    pub fn columns(&self) -> [Column<'_>; 3] {
        match self {
            Self::Short(sides) => sides.each_ref().map(|side| Column::of_integers(side)),
            Self::Long(sides) => sides.each_ref().map(|side| Column::of_scalars(side)),
        }
    }

    /// The commitment to one block of `O`.
    pub fn commit(
        &self,
        key: &OpeningKey,
        layout: Layout,
        block: usize,
        blind: Scalar,
    ) -> Result<G1Projective, Error> {
        let places = block * layout.block_len()..layout.rows.min((block + 1) * layout.block_len());
        match self {
            Self::Short([.., out]) => key.commit(layout.variables, &out[places], blind),
            Self::Long([.., out]) => key.commit(layout.variables, &out[places], blind),
        }
    }
}

/// Runs the program in `T`, unless a step overflows.
fn forward<T: Copy>(
    program: &Program,
    columns: &[&[i64]],
    lift: impl Fn(i64) -> T,
    add: impl Fn(T, T) -> Option<T>,
    mul: impl Fn(T, T) -> Option<T>,
) -> Option<[Vec<T>; 3]> {
    let mut wires: Vec<T> = Vec::with_capacity(program.gates().len());
    let rows = columns[0].len();
    let [mut lefts, mut rights, mut outs] = [vec![], vec![], vec![]];
    for gate in program.gates() {
        wires.push(match gate {
            Gate::Input(slot) => lift(columns[slot / rows][slot % rows]),
            Gate::Linear { terms, constant } => {
                terms.iter().try_fold(lift(*constant), |sum, &(c, at)| match c {
                    1 => add(sum, wires[at]),
                    _ => add(sum, mul(lift(c), wires[at])?),
                })?
            }
            Gate::Product(left, right) => {
                let out = mul(wires[*left], wires[*right])?;
                lefts.push(wires[*left]);
                rights.push(wires[*right]);
                outs.push(out);
                out
            }
        });
    }
    Some([lefts, rights, outs])
}

/// `constant + Σ α_i·X_i + Σ β_i·O_i`.
pub(super) struct Affine {
    pub constant: Scalar,
    /// `α` for each column, by position.
    pub inputs: Vec<Vec<Scalar>>,
    /// `β`.
    pub products: Vec<Scalar>,
}

impl Affine {
    /// `Σ at_i·(L_i + ν·R_i + ν²·O_i) + Σ ν^(3+k)·y_k`, with the linear gates written out. A
    /// column has `rows` slots, and its row `i` has the position `i·2^spread`.
    pub fn new(program: &Program, at: &[Scalar], nu: Scalar, rows: usize, spread: usize) -> Self {
        let mut weights = vec![Scalar::ZERO; program.gates().len()];
        for (&output, power) in program.outputs().iter().zip(powers(nu).skip(3)) {
            weights[output] += power;
        }
        let times_nu = |vector: &[Scalar]| -> Vec<_> {
            vector.par_iter().with_min_len(TASK).map(|entry| entry * nu).collect()
        };
        let of_right = times_nu(at);
        let mut affine = Self {
            constant: Scalar::ZERO,
            inputs: vec![vec![]; program.inputs().div_ceil(rows)],
            products: times_nu(&of_right),
        };
        let mut products = affine.products.iter_mut().zip(at.iter().zip(&of_right)).rev();
        // Every gate that reads a gate comes after it, so its weight is complete when it is reached.
        for (index, gate) in program.gates().iter().enumerate().rev() {
            let weight = weights[index];
            match gate {
                Gate::Input(slot) => {
                    let (alpha, position) =
                        (&mut affine.inputs[slot / rows], (slot % rows) << spread);
                    // Slots ascend, so a column's last one is met first.
                    if alpha.is_empty() {
                        alpha.resize(position + 1, Scalar::ZERO);
                    }
                    alpha[position] = weight;
                }
                Gate::Linear { terms, constant } => {
                    if *constant != 0 {
                        affine.constant += weight * signed(*constant);
                    }
                    for &(c, operand) in terms {
                        weights[operand] += if c == 1 { weight } else { weight * signed(c) };
                    }
                }
                Gate::Product(left, right) => {
                    let (beta, (of_left, of_right)) =
                        products.next().expect("`at` has an entry for each product");
                    weights[*left] += of_left;
                    weights[*right] += of_right;
                    *beta += weight;
                }
            }
        }
        affine
    }
}
