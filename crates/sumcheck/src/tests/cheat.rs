//! A prover that can be made to deviate, and a verifier that lists every check that fails.

use hs_core::Error;
use hs_curve::{G1Affine, G1Projective, PairingCheck, Scalar};

use crate::{
    proof::{Ending, Prover, Replayed},
    secrets::{Lengths, Party, Secret},
    transcript::Transcript,
    witness::Witness,
};

/// Takes a message's or a challenge's number, its honest value and the transcript before it.
type Change<'a> = Box<dyn FnMut(usize, Scalar, &Transcript) -> Scalar + 'a>;

/// What to hide, and what to take for each challenge.
pub struct Cheat<'a> {
    pub hide: Change<'a>,
    pub challenge: Change<'a>,
}

impl<'a> Cheat<'a> {
    pub fn none() -> Self {
        Self::hiding(|_, value| value)
    }

    pub fn hiding(change: impl Fn(usize, Scalar) -> Scalar + 'a) -> Self {
        let hide = Box::new(move |index, value, _: &Transcript| change(index, value));
        Self { hide, challenge: Box::new(|_, challenge, _| challenge) }
    }
}

/// The honest prover under a [`Cheat`].
pub struct Cheater<'a> {
    pub prover: Prover<'a>,
    cheat: Cheat<'a>,
    /// Each secret so far.
    pub hidden: Vec<Scalar>,
    challenges: usize,
}

impl<'a> Cheater<'a> {
    pub fn new(prover: Prover<'a>, cheat: Cheat<'a>) -> Self {
        Self { prover, cheat, hidden: vec![], challenges: 0 }
    }

    /// `a·b − c` of each constraint.
    pub fn errors(&self) -> Vec<Scalar> {
        self.prover.constraints.iter().map(|residue| residue[0]).collect()
    }

    /// The numbers of the constraints that do not hold.
    pub fn violated(&self) -> Vec<usize> {
        let errors = self.errors();
        (0..errors.len()).filter(|&index| errors[index] != Scalar::from(0)).collect()
    }
}

impl Party for Cheater<'_> {
    fn constant(&self, value: Scalar) -> Secret {
        self.prover.constant(value)
    }

    fn peek(&self, secret: Secret) -> Option<Scalar> {
        self.prover.peek(secret)
    }

    fn hide(&mut self, value: Option<Scalar>) -> Result<Secret, Error> {
        let value = (self.cheat.hide)(self.hidden.len(), value.unwrap(), &self.prover.transcript);
        self.hidden.push(value);
        self.prover.hide(Some(value))
    }

    fn constrain_sum(&mut self, products: &[[Secret; 2]], c: Secret) {
        self.prover.constrain_sum(products, c);
    }

    fn commit(&mut self, rest: Lengths) -> Result<(), Error> {
        self.prover.commit(rest)
    }

    fn send(&mut self, point: Option<G1Projective>) -> Result<G1Affine, Error> {
        self.prover.send(point)
    }

    fn challenge(&mut self) -> Scalar {
        let (before, index) = (self.prover.transcript.clone(), self.challenges);
        self.challenges += 1;
        (self.cheat.challenge)(index, self.prover.challenge(), &before)
    }
}

/// A statement, true or false, with a server that tries to prove it.
pub trait Case {
    /// Runs the argument up to its claim.
    fn argue<'a>(&'a self, cheat: Cheat<'a>) -> (Cheater<'a>, Ending);

    /// Hands the replayed proof to `judge`.
    fn replay<T>(&self, witness: &Witness, judge: impl Fn(Replayed<'_>) -> T) -> Result<T, Error>;

    fn witness(&self) -> Witness {
        let (cheater, claim) = self.argue(Cheat::none());
        cheater.prover.finish(claim).unwrap()
    }

    /// The checks that `witness` fails, each made alone. A forgery that fails just one shows that
    /// the verifier could not do without it.
    fn failures(&self, witness: &Witness) -> Vec<&'static str> {
        let judge = |replayed: Replayed<'_>| {
            let [mut signature, mut opening] = [(); 2].map(|()| PairingCheck::new(&replayed.seed));
            replayed.require_signature(&mut signature).unwrap();
            replayed.require_opening(&mut opening).unwrap();
            let checks = [
                ("challenge", replayed.challenge_is_fair),
                ("constraints", replayed.constraints_hold),
                ("pads", replayed.pads_open),
                ("certificate", replayed.check_certificates().is_ok()),
                ("signature", signature.holds()),
                ("opening", opening.holds()),
            ];
            let failures = Vec::from_iter(checks.iter().filter(|check| !check.1).map(|c| c.0));
            assert_eq!(replayed.check().is_ok(), failures.is_empty(), "{failures:?}");
            failures
        };
        self.replay(witness, judge).unwrap()
    }

    /// The checks that the honest prover's code fails on this case.
    fn outcome(&self) -> Vec<&'static str> {
        self.failures(&self.witness())
    }
}
