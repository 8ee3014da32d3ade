//! What the construction asks of a commitment.

use std::fmt::Debug;

use hs_core::{Description, Error, Limit, Limits, Program, implement::Part, rng::Seed};
use hs_curve::{G1Affine, G1Projective, G2Affine, PairingCheck, PointTable, Scalar};

/// An additive functional commitment whose commitments are `Σ xᵢ·B_{l,i}` in G1.
///
/// It must be evaluation binding on honest commitments: no efficient party opens one to two
/// different results modulo the group order. A value of the type is one preset.
pub trait Commitment: Clone + Debug + Send + Sync + 'static {
    /// The name of the signature scheme that it makes.
    const NAME: &'static str;

    /// What the server needs to open.
    type OpeningKey: Part;
    /// What the verifier needs to check an opening.
    type CheckingKey: Part;
    /// The verifier's precomputation for one program, which it can save.
    type Plan: Part;

    /// The preset, its function class and its assumption.
    fn describe(&self) -> Description;

    /// Generates the key from `seed`, and forgets the trapdoor.
    fn setup(&self, limits: &Limits, seed: &Seed) -> Result<Setup<Self>, Error>;

    /// Makes the refusals of [`setup`](Self::setup), without its work.
    fn check_parameters(&self, limits: &Limits) -> Result<(), Error>;

    /// Opens the commitment to `x`, which ends at the last slot that `program` reads.
    fn open(
        key: &Self::OpeningKey,
        limits: &Limits,
        program: &Program,
        x: &[Scalar],
    ) -> Result<Opening, Error>;

    /// Precomputes for `program`, or refuses it.
    fn plan(
        key: &Self::CheckingKey,
        limits: &Limits,
        program: &Program,
    ) -> Result<Self::Plan, Error>;

    /// The number of points in a commitment, and in the G1 and the G2 part of an opening.
    fn shape(plan: &Self::Plan) -> [usize; 3];

    /// Adds to `check` the equations that hold if `commitment` opens to `result`. It checks nothing
    /// itself: the points must have the plan's [`shape`](Self::shape) and be in their subgroups,
    /// and `result` must have a number per output.
    fn add_equations(
        plan: &Self::Plan,
        commitment: &[G1Projective],
        opening: &Opening,
        result: &[Scalar],
        check: &mut PairingCheck,
    );

    /// Refuses a saved plan that contradicts itself.
    fn check_plan(plan: &Self::Plan) -> Result<(), Error>;
}

/// A commitment's key.
#[derive(Debug)]
pub struct Setup<C: Commitment> {
    /// For each point `l` of a commitment, of which there are at most 64, `B_{l,i}` for every slot.
    pub bases: Vec<PointTable<G1Affine>>,
    /// The server's part.
    pub opening: C::OpeningKey,
    /// The verifier's part.
    pub checking: C::CheckingKey,
}

/// The points of an opening, in the order that its commitment defines.
#[derive(Clone, Debug, Default)]
pub struct Opening {
    /// Those in G1.
    pub g1: Vec<G1Projective>,
    /// Those in G2.
    pub g2: Vec<G2Affine>,
}

/// Refuses keys over [`Limits::MAX_KEY_BYTES`], and blames `limit`.
///
/// `g1` and `g2` count the points of the opening and checking keys, as floats because they may be
/// astronomical. The construction adds its own for `slots` slots and commitments of `width` points.
pub fn check_key_size(
    g1: f64,
    g2: f64,
    slots: usize,
    width: usize,
    limit: Limit,
) -> Result<(), Error> {
    let own = slots as f64 * (2.0 * width as f64 + 3.0);
    let bytes = (96.0 * (g1 + own) + 192.0 * g2) as u128;
    if bytes > Limits::MAX_KEY_BYTES.into() {
        return Err(Error::KeyTooLarge { bytes, allowed: Limits::MAX_KEY_BYTES, limit });
    }
    Ok(())
}
