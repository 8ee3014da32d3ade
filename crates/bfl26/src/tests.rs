//! What needs the trapdoor or the single steps: the key's points, and a forgery for each step.

use std::collections::HashSet;

use hs_core::{Limits, Program, program::Builder, rng::Seed};
use hs_curve::{G1Affine, G1Projective, PairingCheck, Scalar, signed, traits::*};
use hs_fc::{Commitment, Opening, Setup, commit};

use crate::{
    CubicCommitment,
    keys::{Trapdoor, setup},
    open::open,
    plan::Plan,
    verify::equations,
};

fn seed() -> Seed {
    Seed::derive("test", &[])
}

fn g1(exponent: Scalar) -> G1Projective {
    G1Affine::generator() * exponent
}

/// Every point of G1 that anyone but the signer holds.
fn published(Setup { bases, opening: key, checking }: &Setup<CubicCommitment>) -> Vec<G1Affine> {
    let server = [&key.alpha, &key.to_spaced, &key.to_input, &key.outputs, &key.degree, &key.cross];
    let tables = server.into_iter().chain(bases).chain([&checking.outputs]);
    tables.flat_map(|table| table.points().unwrap()).chain([G1Affine::generator()]).collect()
}

#[test]
fn the_withheld_points_are_absent_from_the_key() {
    let trapdoor = Trapdoor::new(&seed());
    for (values, width) in [(1, 1), (3, 2), (2, 3)] {
        let key = setup(&Limits::new(values, 0..=1).with_outputs(width), &seed()).unwrap();
        let points = published(&key);
        let encodings: HashSet<_> = points.iter().map(G1Affine::to_compressed).collect();
        let has = |point: G1Projective| encodings.contains(&point.to_compressed());

        // Exactly these powers are there: never `N + 1`, and none above `2N + 1`.
        let positions = values.max(width).pow(2);
        for j in 0..=4 * positions + 2 {
            assert_eq!(has(g1(trapdoor.alpha_to(j))), j <= positions, "α^{j}");
            for k in 0..=width {
                let expected = k < width && j != 1 && j != positions + 1 && j <= 2 * positions + 1;
                let point = g1(trapdoor.wire(k) * trapdoor.alpha_to(j));
                assert_eq!(has(point), expected, "wire {k}, α^{j}");
            }
        }
        // That covers a bare `γ` or `δ`, and either summand of a `to-spaced` or `to-input` point.
        let Trapdoor { gamma_p, delta_p, gamma_e, delta_e, .. } = &trapdoor;
        for secret in [gamma_p, delta_p, gamma_e, delta_e] {
            assert!(!points.iter().any(|point| has(point * **secret)));
        }
    }
}

/// An opening of the product of the first values of `(2, −3, 5)`, and the result that it claims.
struct Claimed {
    key: Setup<CubicCommitment>,
    plan: Plan,
    commitment: G1Projective,
    opening: Opening,
    result: Scalar,
}

/// `N`, for three values.
const POSITIONS: usize = 9;

impl Claimed {
    fn honest(factors: usize) -> Self {
        let mut b = Builder::new();
        let inputs: Vec<_> = (0..factors).map(|slot| b.input(slot)).collect();
        let product = inputs.into_iter().reduce(|product, x| b.mul(product, x));
        let program: Program = b.build(product).unwrap();

        let (limits, x) = (Limits::new(3, -9..=9), &[2, -3, 5].map(signed)[..factors]);
        let key = setup(&limits, &seed()).unwrap();
        let claimed = Self {
            plan: Plan::new(&key.checking, &limits, &program).unwrap(),
            commitment: commit(&key.bases[0], x).unwrap(),
            opening: open(&key.opening, &limits, &program, x).unwrap(),
            result: x.iter().product(),
            key,
        };
        assert_eq!(claimed.failing_steps(), []);
        claimed
    }

    /// Claims twice the true result, with these points of G1 doubled.
    fn doubled(mut self, points: &[usize]) -> Self {
        points.iter().for_each(|&at| self.opening.g1[at] = self.opening.g1[at].double());
        self.result = self.result.double();
        self
    }

    fn with_twin_doubled(mut self) -> Self {
        self.opening.g2[0] = self.opening.g2[0].to_curve().double().to_affine();
        self
    }

    /// The steps that fail, each checked alone. The joined check must fail just if there are any.
    fn failing_steps(&self) -> Vec<usize> {
        let Self { plan, commitment, opening, result, .. } = self;
        let mut failing = Vec::new();
        for (step, equations) in (1..).zip(equations(plan, *commitment, opening, &[*result])) {
            let mut check = PairingCheck::new(&seed());
            equations.into_iter().for_each(|terms| check.equation(terms));
            failing.extend((!check.holds()).then_some(step));
        }
        let mut joined = PairingCheck::new(&seed());
        CubicCommitment::add_equations(plan, &[*commitment], opening, &[*result], &mut joined);
        assert_eq!(joined.holds(), failing.is_empty());
        failing
    }
}

#[test]
fn without_one_of_steps_1_to_4_a_doubled_result_passes() {
    // `g1` is S₀, π^S₀, Z₀₀ and π₁.
    let [s, z, pi] = [0, 2, 3];
    let honest = || Claimed::honest(2);
    assert_eq!(honest().doubled(&[s, z, pi]).with_twin_doubled().failing_steps(), [1]);
    assert_eq!(honest().doubled(&[z, pi]).with_twin_doubled().failing_steps(), [2]);
    assert_eq!(honest().doubled(&[z, pi]).failing_steps(), [3]);
    assert_eq!(honest().doubled(&[]).failing_steps(), [4]);
}

// With three factors, `g1` is Y₁, D₁, X₁, π^X₁; S₀, π^S₀; Z₀₀, Z₀₁; π₁, π₂.
const Y1: usize = 0;
const D1: usize = 1;
const X1: usize = 2;
const LINK1: usize = 3;
const Z01: usize = 7;
const PI1: usize = 8;
const PI2: usize = 9;

#[test]
fn without_step_6_a_doubled_inner_wire_passes() {
    assert_eq!(Claimed::honest(3).doubled(&[X1, Z01, PI2]).failing_steps(), [6]);
}

/// The proof of binding may not lean on step 6 to fix `Y`. So this forger is handed the one point
/// that mends step 6, which the key lacks, and only step 5 stands in its way.
#[test]
fn without_step_5_a_layer_moved_by_a_cross_term_passes() {
    let honest = Claimed::honest(3);
    let input_shift = honest.opening.g1[X1];
    let mut forged = honest.doubled(&[X1, Z01, PI2]);
    // `β·α²`, and that times `α^(N+1)`.
    let [output_shift, times_middle] =
        [0, POSITIONS].map(|index| forged.key.opening.cross.get(index).unwrap());
    forged.opening.g1[Y1] += output_shift;
    forged.opening.g1[PI1] -= times_middle;
    assert_eq!(forged.failing_steps(), [5, 6]);

    let Trapdoor { gamma_e, delta_e, .. } = Trapdoor::new(&seed());
    forged.opening.g1[LINK1] += input_shift * *gamma_e + output_shift * *delta_e;
    assert_eq!(forged.failing_steps(), [5]);
}

#[test]
fn without_step_5_anyone_can_alter_a_proof() {
    let mut altered = Claimed::honest(3);
    altered.opening.g1[D1] += G1Projective::generator();
    assert_eq!(altered.failing_steps(), [5]);
}

#[test]
fn a_withheld_point_would_forge() {
    let (mut forged, trapdoor) = (Claimed::honest(3), Trapdoor::new(&seed()));
    forged.result += Scalar::ONE;
    forged.opening.g1[PI2] -= g1(trapdoor.wire(0) * trapdoor.alpha_to(POSITIONS + 1));
    assert_eq!(forged.failing_steps(), []);
}
