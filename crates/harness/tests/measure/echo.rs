//! A scheme with no cryptography, whose proof is the data, and which can be told to misbehave.

use std::fs::File;
use std::io::Write;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::time::Duration;

use hs_core::implement::{Admitted, KeyMaterial, Signing, Statement};
use hs_core::rng::Seed;
use hs_core::{
    BigInt, Description, Error, EvaluationKey, FunctionClass, Limit, Limits, Program, Proof,
    Rejection, Scheme, Security, SignedDataset, SigningKey, VerifyingKey,
};
use serde::{Deserialize, Serialize};
use zeroize::ZeroizeOnDrop;

/// How long `sign` sleeps for in the preset `sleepy`.
pub const NAP: Duration = Duration::from_millis(20);

static ROUNDS: AtomicUsize = AtomicUsize::new(0);
static EVALUATED: AtomicBool = AtomicBool::new(false);

/// The field is the preset, which names its fault.
#[derive(Clone, Debug)]
pub struct Echo(pub &'static str);

#[derive(Serialize, Deserialize, ZeroizeOnDrop)]
pub struct Nothing(u8);

fn security() -> Security {
    Security::Insecure("it signs nothing".into())
}

impl Scheme for Echo {
    const NAME: &'static str = "echo";
    type Signing = Nothing;
    type Evaluation = ();
    type Verifying = ();
    type Certificate = ();
    type Signature = ();
    type Witness = Vec<i64>;
    type Precomputed = Program;

    fn describe(&self) -> Description {
        Description::new(self.0, FunctionClass::Any, security(), "none", "none")
    }

    fn check_parameters(&self, limits: &Limits) -> Result<(), Error> {
        Limit::Values.check(limits.max_values() as u64, 40)
    }

    fn generate(&self, limits: &Limits, _: &Seed) -> Result<KeyMaterial<Self>, Error> {
        ROUNDS.fetch_add(EVALUATED.swap(false, Ordering::Relaxed).into(), Ordering::Relaxed);
        self.check_parameters(limits)?;
        Ok(KeyMaterial::new(Nothing(0), (), (), security(), None))
    }

    fn sign_values(
        &self,
        _: &SigningKey<Self>,
        _: &Signing,
        values: &[i64],
    ) -> Result<((), Vec<()>), Error> {
        match self.0 {
            "sleepy" => std::thread::sleep(NAP),
            "noisy" => print!("1 ns │ 1 ns │ 1 ns │ 1 ns │ 1 │ 1"),
            "logs-a" | "logs-b" => {
                let mut log = File::options().create(true).append(true).open("signings").unwrap();
                log.write_all(&self.0.as_bytes()[5..]).unwrap();
            }
            "panics" => panic!("on purpose"),
            _ => {}
        }
        Ok(((), vec![(); values.len()]))
    }

    fn check_signatures(
        &self,
        _: &VerifyingKey<Self>,
        _: &SignedDataset<Self>,
        _: Admitted,
    ) -> Result<(), Error> {
        Ok(())
    }

    fn eval(
        &self,
        key: &EvaluationKey<Self>,
        signed: &SignedDataset<Self>,
        program: &Program,
    ) -> Result<(Vec<BigInt>, Proof<Self>), Error> {
        let mut result = program.evaluate(signed.values())?;
        if self.0 == "wrong-result" {
            result[0] += 1;
        }
        Ok((result, Proof::from_parts(key.fingerprint(), (), self.prove(key, signed, program)?)))
    }

    fn prove(
        &self,
        _: &EvaluationKey<Self>,
        signed: &SignedDataset<Self>,
        _: &Program,
    ) -> Result<Vec<i64>, Error> {
        static CALLS: AtomicUsize = AtomicUsize::new(0);
        let mut values = signed.values().to_vec();
        // Key generation starts each round, so this goes wrong only in a later one.
        let is_late = self.0 == "late-proof-bad" && ROUNDS.load(Ordering::Relaxed) > 4;
        EVALUATED.store(true, Ordering::Relaxed);
        if is_late || self.0 == "third-proof-bad" && CALLS.fetch_add(1, Ordering::Relaxed) == 2 {
            values[0] += 1;
        }
        Ok(values)
    }

    fn precompute(&self, _: &VerifyingKey<Self>, program: &Program) -> Result<Program, Error> {
        Limit::Degree.check(u64::from(self.0 == "verifier-refuses"), 0)?;
        Ok(program.clone())
    }

    fn check_proof(
        &self,
        statement: &Statement<'_>,
        program: &Program,
        proof: &Proof<Self>,
    ) -> Result<(), Error> {
        let holds = program.evaluate(proof.witness())? == statement.result;
        Rejection::Equation.unless(holds || self.0 == "wrong-result")
    }
}
