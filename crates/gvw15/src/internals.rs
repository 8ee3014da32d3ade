//! Parts of the scheme for this project's benchmarks and oracle tests. They are not a stable API.

use std::hint::black_box;

use hs_core::rng::{Seed, seeded};
use hs_core::{Error, Proof, SignedDataset, VerifyingKey};

use crate::certificate::{Binding, Labels};
use crate::kernels::lower_triangular_product;
pub use crate::kernels::{Modulus, Ntt, Simd, Words};
use crate::keys::StoredPublic;
pub use crate::matrix::Matrix;
use crate::packed::Packed;
use crate::trapdoor::Trapdoor;
use crate::{Gvw15, Parameters};

/// `[A, U, V]` for one slot of a dataset. Nothing is verified.
pub fn signature_equation(
    key: &VerifyingKey<Gvw15>,
    signed: &SignedDataset<Gvw15>,
    slot: usize,
) -> Result<[Matrix; 3], Error> {
    let parameters = key.material().parameters();
    let ((StoredPublic::Salted(a), _) | (_, Binding::Amortised(a, _))) =
        (&key.material().stored, &signed.certificate().0)
    else {
        return Err(hs_core::Rejection::Certificate.into());
    };
    let (height, width) = (parameters.height(), parameters.width());
    let u = signed.signatures()[slot].0.unpack(parameters.ring(), height, width)?;
    let v = Labels::of(key.fingerprint(), signed.id(), signed.certificate()).get(parameters, slot);
    Ok([a.unpack(parameters)?, u, v])
}

/// The matrix or column that proves one output.
pub fn witness(
    parameters: &Parameters,
    proof: &Proof<Gvw15>,
    output: usize,
) -> Result<Matrix, Error> {
    let columns = parameters.shape().proof_columns();
    proof.witness().0[output].unpack(parameters.ring(), parameters.height(), columns)
}

/// `[σ_T, σ_G, σ]`.
pub fn widths(parameters: &Parameters) -> [f64; 3] {
    let shape = parameters.shape();
    [shape.sigma_t(), shape.sigma_g(), shape.sigma()]
}

/// A step of the scheme that can be timed alone.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Step {
    /// Preimages of this many columns.
    Preimages(usize),
    /// Expanding one label `V`.
    Label,
    /// `G⁻¹` of one label.
    Decomposition,
    /// Unpacking one signature.
    Unpacking,
    /// Packing one signature.
    Packing,
    /// The column norms of one signature.
    Norms,
    /// `U += c·U′`.
    ScaledSum,
    /// A signature times `G⁻¹(V)`.
    DigitProduct,
    /// `A·U`.
    Hash,
    /// A lower triangular `m̄ × m̄` matrix of reals times `rk` columns.
    TriangularProduct,
}

/// Sets up `step` on seeded inputs, and returns what runs it once.
pub fn step(parameters: &Parameters, step: Step) -> Box<dyn FnMut() + '_> {
    fn timed<'a, T>(mut work: impl FnMut() -> T + 'a) -> Box<dyn FnMut() + 'a> {
        Box::new(move || drop(black_box(work())))
    }
    let (ring, seed) = (parameters.ring(), Seed::derive("benchmark", &[]));
    let (rank, width) = (parameters.rank(), parameters.width());
    let (trapdoor, _, public) = Trapdoor::generate(parameters, &seed);
    let v = ring.uniform(rank, width, seeded(0));
    let (mut u, digits) = (trapdoor.preimage(&v, &seed), parameters.decompose(&v));
    match step {
        Step::Preimages(count) => {
            let target = ring.uniform(rank, count, seeded(1));
            timed(move || trapdoor.preimage(&target, &seed))
        }
        Step::Label => timed(move || ring.uniform(rank, width, seeded(0))),
        Step::Decomposition => timed(move || parameters.decompose(&v)),
        Step::Unpacking => {
            let packed = Packed::new(ring, &u);
            timed(move || packed.unpack(ring, parameters.height(), width))
        }
        Step::Packing => timed(move || Packed::new(ring, &u)),
        Step::Norms => timed(move || u.is_short(f64::MAX)),
        Step::ScaledSum => {
            let term = u.clone();
            timed(move || ring.add_scaled(&mut u, 3, &term))
        }
        Step::DigitProduct => {
            let digits = ring.right(&digits);
            timed(move || ring.mul(&u, &digits))
        }
        Step::Hash => {
            let a = ring.left(&public.unpack(parameters).expect("the matrix was just packed"));
            let u = ring.right(&u);
            timed(move || ring.apply(&a, &u))
        }
        Step::TriangularProduct => {
            let size = parameters.shape().trapdoor_height();
            let (lower, right) = (vec![1.0; size * size], vec![1.0; size * width]);
            let mut product = right.clone();
            timed(move || {
                lower_triangular_product(ring.simd(), &lower, &right, width, &mut product)
            })
        }
    }
}
