//! The library makes proof files, and both verifiers must give the same verdict on them.

mod alter;
mod command;
mod joins;
mod parts;
mod programs;
mod queries;
mod restate;
mod shape;
mod sumcheck;
mod tables;
mod v1;

use std::collections::BTreeSet;

use hs_baselines::PowerSums;
use hs_bcfl23::{Bcfl23, Preset};
use hs_bfkw09::Bfkw09;
use hs_bfl26::Bfl26;
use hs_cft22::Cft22;
use hs_core::{BigInt, DatasetId, Encoding, Error, Keys, Limits, Program, Proof, Scheme, rng};
use hs_independent_verifier::{Checked, DatasetClaim};

const NAME: &str = "readings";
const VALUES: [i64; 4] = [7, -3, 0, 12];

/// Keys, and one signing under them.
struct Signer<S: Scheme> {
    scheme: S,
    keys: Keys<S>,
    signed: hs_core::SignedDataset<S>,
}

/// All that a verifier is given, but for the key.
#[derive(Clone)]
struct Case {
    dataset: DatasetId,
    program: Program,
    result: Vec<BigInt>,
    proof: Vec<u8>,
}

impl<S: Scheme> Signer<S> {
    fn new(scheme: S, degree: u32, outputs: usize) -> Self {
        let limits = Limits::new(VALUES.len(), -20..=20).with_degree(degree).with_outputs(outputs);
        Self::of(scheme, &limits, &VALUES)
    }

    fn of(scheme: S, limits: &Limits, values: &[i64]) -> Self {
        let keys = scheme.keygen(limits, &mut rng::seeded(1)).unwrap();
        let signed = scheme.sign(&keys.signing, NAME.as_bytes(), values, &mut rng::seeded(2));
        Self { scheme, keys, signed: signed.unwrap() }
    }

    fn prove(&self, program: &Program) -> Result<Case, Error> {
        let (result, proof) = self.scheme.eval(&self.keys.evaluation, &self.signed, program)?;
        let (dataset, program) = (self.signed.id().clone(), program.clone());
        Ok(Case { dataset, program, result, proof: proof.to_bytes() })
    }

    /// The independent verdict, which the library's must match.
    fn verdict(&self, Case { dataset, program, result, proof }: &Case) -> Checked {
        let claim = DatasetClaim {
            name: dataset.name().to_vec(),
            length: dataset.length().map(|length| length as u64),
            program: restate::program(program),
            result: result.clone(),
        };
        let key = &self.keys.verifying;
        let verdict = hs_independent_verifier::verify(&key.to_bytes(), proof, &claim);
        let library = Proof::from_bytes(proof)
            .and_then(|proof| self.scheme.verify(key, dataset, program, result, &proof));
        assert_eq!(verdict.is_ok(), library.is_ok(), "{verdict:?} but {library:?} on {program:?}");
        verdict
    }

    fn accepts(&self, programs: &[Program]) {
        for program in programs {
            assert_eq!(self.verdict(&self.prove(program).unwrap()), Ok(()), "{program:?}");
        }
    }

    /// Random programs may be over the key's limits, but half must be served.
    fn accepts_random(&self, seeds: std::ops::Range<u64>, degree: u32) {
        let programs = seeds.clone().filter_map(|seed| programs::random(seed, degree));
        let served: Vec<_> = programs.filter_map(|program| self.prove(&program).ok()).collect();
        assert!(2 * served.len() >= seeds.count(), "only {} were served", served.len());
        for case in served {
            assert_eq!(self.verdict(&case), Ok(()), "{:?}", case.program);
        }
    }

    /// Alters a valid case in every way. Returns the checks that were the first to refuse one.
    fn refusals(&self, case: &Case) -> BTreeSet<&'static str> {
        let resealed = Case { proof: alter::resealed(&case.proof), ..case.clone() };
        assert_eq!(self.verdict(&resealed), Ok(()));
        let altered = alter::all(case);
        altered.iter().map(|(what, altered)| self.verdict(altered).expect_err(what)).collect()
    }

    /// The same under the LHS. Each of `equations` must be the first to refuse one.
    fn rejects_altered(&self, program: &Program, equations: &[&str]) {
        let refusals = self.refusals(&self.prove(program).unwrap());
        let common = [
            "same key",
            "slots",
            "result count",
            "result range",
            "shape",
            "length",
            "point",
            "Z is the identity",
            "certificate",
        ];
        assert_eq!(refusals, common.iter().chain(equations).copied().collect());
    }

    fn accepts_open_ended(&mut self) {
        let opened = self.scheme.open_dataset(&self.keys.signing, b"stream", &mut rng::seeded(3));
        let (mut open, mut signed) = opened.unwrap();
        VALUES.iter().for_each(|&value| signed.push(open.sign(value).unwrap()).unwrap());
        self.signed = signed;
        self.accepts(&[programs::linear()]);
    }
}

#[test]
fn cft22_accepts() {
    let mut signer = Signer::new(Cft22::default(), 4, 2);
    signer.accepts(&programs::up_to_cubic());
    signer.accepts(&[programs::deep(2)]);
    signer.accepts_random(0..40, 4);
    signer.accepts_open_ended();
}

#[test]
fn cft22_rejects() {
    let equations = ["tag", "cft22 twin", "cft22 tensor", "cft22 opening"];
    Signer::new(Cft22::default(), 4, 2).rejects_altered(&programs::cubic(), &equations);
}

const PRESETS: [Preset; 2] = [Preset::Default, Preset::Square];

#[test]
fn bcfl23_accepts() {
    for (preset, first_seed) in PRESETS.into_iter().zip([0, 100]) {
        let mut signer = Signer::new(Bcfl23::new(preset), 2, 2);
        signer.accepts(&programs::up_to_cubic());
        signer.accepts(&[programs::deep(4), programs::third_moment()]);
        signer.accepts_random(first_seed..first_seed + 16, 12);
        signer.accepts_open_ended();
    }
}

#[test]
fn bcfl23_accepts_a_key_wider_than_the_dataset() {
    Signer::new(Bcfl23::default(), 2, 6).accepts(&[programs::third_moment()]);
}

#[test]
fn bcfl23_accepts_a_stored_powers_key() {
    fn stored<T: Encoding>(name: &str) -> T {
        let folder = "../schemes/tests/fixtures/v1/bcfl23-powers";
        T::from_bytes(&std::fs::read(format!("{folder}/{name}")).unwrap()).unwrap()
    }
    let mut signer = Signer::new(Bcfl23::default(), 2, 2);
    signer.keys.evaluation = stored("evaluation.key");
    signer.keys.verifying = stored("verifying.key");
    signer.signed = stored("data.signed");
    signer.accepts(&[Program::variance(3).unwrap()]);
}

#[test]
fn bcfl23_rejects() {
    let equations = ["tag", "bcfl23 1", "bcfl23 2", "bcfl23 3", "bcfl23 4", "bcfl23 5"];
    for preset in PRESETS {
        Signer::new(Bcfl23::new(preset), 2, 2).rejects_altered(&programs::cubic(), &equations);
    }
}

#[test]
fn bfl26_accepts() {
    let mut signer = Signer::new(Bfl26::default(), 2, 2);
    signer.accepts(&programs::up_to_cubic());
    signer.accepts(&[programs::deep(4), programs::third_moment()]);
    signer.accepts_random(200..216, 12);
    signer.accepts_open_ended();
    // A key wider than the dataset.
    Signer::new(Bfl26::default(), 2, 6).accepts(&[programs::third_moment()]);
}

#[test]
fn bfl26_rejects() {
    let equations = ["tag", "bfl26 1", "bfl26 2", "bfl26 3", "bfl26 4", "bfl26 5", "bfl26 6"];
    Signer::new(Bfl26::default(), 2, 2).rejects_altered(&programs::cubic(), &equations);
}

#[test]
fn bfkw09_accepts() {
    let signer = Signer::new(Bfkw09::default(), 1, 2);
    signer.accepts(&[programs::linear()]);
    signer.accepts_random(0..24, 1);
}

#[test]
fn bfkw09_rejects() {
    let signer = Signer::new(Bfkw09::default(), 1, 2);
    let case = signer.prove(&programs::linear()).unwrap();
    let refusals = ["same key", "slots", "result count", "result range", "length", "point"];
    assert_eq!(signer.refusals(&case), refusals.into_iter().chain(["shape", "bfkw09"]).collect());
    let cubic = Case { program: programs::third_moment(), result: vec![0.into()], ..case };
    assert_eq!(signer.verdict(&cubic), Err("limits"));
}

#[test]
fn power_sums_accepts() {
    let mut signer = Signer::new(PowerSums::default(), 4, 2);
    signer.accepts(&programs::up_to_cubic());
    signer.accepts(&[programs::deep(3), programs::third_moment()]);
    signer.accepts_random(0..80, 6);
    signer.accepts_open_ended();
}

#[test]
fn power_sums_accepts_centred_sums() {
    let programs = Vec::from_iter((0..12).map(|seed| programs::centred(seed, 2 + seed as u32 % 3)));
    Signer::new(PowerSums::default(), 4, 2).accepts(&programs);
}

#[test]
fn power_sums_rejects() {
    let checks = ["tag", "sum range", "result", "encoding"];
    Signer::new(PowerSums::default(), 3, 2).rejects_altered(&programs::cubic(), &checks);
}
