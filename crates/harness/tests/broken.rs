//! The conformance suite passes a sound scheme, and catches each fault put into it.

use hs_core::{
    BigInt, DatasetId, Description, Encoding, Error, EvaluationKey, Fingerprint, FunctionClass,
    Limit, Limits, Program, Proof, Rejection, Scheme, Security, SignedDataset, SigningKey,
    VerifyingKey,
    envelope::Header,
    implement::{Admitted, KeyMaterial, Signing, Statement},
    rng::{Seed, hash, seeded},
};
use hs_harness::conformance::{self as suite, Failure};
use zeroize::Zeroizing;

const P: i128 = (1 << 61) - 1;

#[derive(Clone, Copy, Debug, PartialEq)]
enum Fault {
    None,
    ChecksFirstOutputOnly,
    ReducesResult,
    IgnoresName,
    IgnoresLength,
    IgnoresSlot,
    IgnoresSalt,
    IgnoresExtraTags,
    TrustsDatasets,
    LosesSigns,
    DependsOnThreads,
    OverstatesSecurity,
}

/// A linear MAC, `tag = label + a·x mod P`, whose "verifying key" is the secret `a`.
#[derive(Clone, Debug)]
struct Mac(Fault);

impl Mac {
    fn tag(
        &self,
        (a, key): (u32, Fingerprint),
        id: &DatasetId,
        salt: u64,
        slot: usize,
        x: i64,
    ) -> i64 {
        let unless = |fault, value: u64| if self.0 == fault { 0 } else { value }.to_le_bytes();
        let name = if self.0 == Fault::IgnoresName { &[] } else { id.name() };
        let length = unless(Fault::IgnoresLength, id.length().map_or(u64::MAX, |n| n as u64));
        let (salt, slot) =
            (unless(Fault::IgnoresSalt, salt), unless(Fault::IgnoresSlot, slot as u64));
        let label = hash("label", &[key.as_bytes(), name, &length, &salt, &slot]);
        let label = u64::from_le_bytes(*label.first_chunk().unwrap());
        (i128::from(label) + i128::from(a) * i128::from(x)).rem_euclid(P) as i64
    }
}

/// The linear part of each output on `values`, modulo `P`.
fn linear(program: &Program, values: &[i64]) -> Result<Vec<i64>, Error> {
    let constants = program.evaluate(&vec![0; values.len()])?;
    let outputs = program.evaluate(values)?.into_iter().zip(constants);
    Ok(outputs.map(|(y, constant)| residue(y - constant)).collect())
}

fn insecure() -> Security {
    Security::Insecure("a test fixture".into())
}

fn residue(value: BigInt) -> i64 {
    ((value % P + P) % P).try_into().unwrap()
}

impl Scheme for Mac {
    const NAME: &'static str = "mac";
    type Signing = Zeroizing<u32>;
    type Evaluation = ();
    type Verifying = u32;
    type Certificate = u64;
    type Signature = i64;
    type Witness = Vec<i64>;
    type Precomputed = (u32, Program);

    fn describe(&self) -> Description {
        let honest = self.0 != Fault::OverstatesSecurity;
        let security = if honest { insecure() } else { Security::Bits(128) };
        Description::new("default", FunctionClass::Linear, security, "none", "none")
    }

    fn check_parameters(&self, _: &Limits) -> Result<(), Error> {
        Ok(())
    }

    fn generate(&self, _: &Limits, seed: &Seed) -> Result<KeyMaterial<Self>, Error> {
        let threads = (self.0 == Fault::DependsOnThreads).then(rayon::current_num_threads);
        let a = u32::from_le_bytes(seed.bytes(&format!("{threads:?}")));
        Ok(KeyMaterial::new(a.into(), (), a, insecure(), Some(P.into())))
    }

    fn sign_values(
        &self,
        key: &SigningKey<Self>,
        signing: &Signing,
        values: &[i64],
    ) -> Result<(u64, Vec<i64>), Error> {
        let (key, salt) = (
            (**key.material(), key.fingerprint()),
            u64::from_le_bytes(signing.seed().bytes("salt")),
        );
        let value = |x: i64| if self.0 == Fault::LosesSigns { x.abs() } else { x };
        let tags = values
            .iter()
            .enumerate()
            .map(|(i, &x)| self.tag(key, signing.dataset(), salt, i, value(x)));
        Ok((salt, tags.collect()))
    }

    fn check_signatures(
        &self,
        key: &VerifyingKey<Self>,
        signed: &SignedDataset<Self>,
        _: Admitted,
    ) -> Result<(), Error> {
        let (key, salt) = ((*key.material(), key.fingerprint()), *signed.certificate());
        let tags = signed
            .values()
            .iter()
            .enumerate()
            .map(|(i, &x)| self.tag(key, signed.id(), salt, i, x));
        Rejection::Equation
            .unless(self.0 == Fault::TrustsDatasets || tags.eq(signed.signatures().to_vec()))
    }

    fn prove(
        &self,
        _: &EvaluationKey<Self>,
        signed: &SignedDataset<Self>,
        program: &Program,
    ) -> Result<Vec<i64>, Error> {
        linear(program, signed.signatures())
    }

    fn precompute(
        &self,
        key: &VerifyingKey<Self>,
        program: &Program,
    ) -> Result<(u32, Program), Error> {
        Ok((*key.material(), program.clone()))
    }

    fn check_proof(
        &self,
        statement: &Statement<'_>,
        &(a, ref program): &(u32, Program),
        proof: &Proof<Self>,
    ) -> Result<(), Error> {
        let &Statement { key, dataset, result, .. } = statement;
        let n = program.inputs();
        let label = |slot| self.tag((a, key), dataset, *proof.certificate(), slot, 0);
        let labels = linear(program, &(0..n).map(label).collect::<Vec<_>>())?;
        let shifted = result.iter().zip(program.evaluate(&vec![0; n])?).map(|(y, c)| y - c);
        let expected: Vec<_> =
            shifted.zip(labels).map(|(y, label)| residue(y * a + label)).collect();
        Rejection::Equation.unless(match self.0 {
            Fault::ChecksFirstOutputOnly => proof.witness().first() == expected.first(),
            Fault::IgnoresExtraTags => proof.witness().starts_with(&expected),
            _ => *proof.witness() == expected,
        })
    }

    fn verify(
        &self,
        key: &VerifyingKey<Self>,
        id: &DatasetId,
        program: &Program,
        result: &[BigInt],
        proof: &Proof<Self>,
    ) -> Result<(), Error> {
        let reduce = |y: &BigInt| if self.0 == Fault::ReducesResult { y % P } else { y.clone() };
        let result: Vec<_> = result.iter().map(reduce).collect();
        self.verify_prepared(&self.prepare(key, program)?, id, &result, proof)
    }
}

hs_harness::conformance!(sound, Mac(Fault::None));

#[test]
fn each_fault_is_caught_and_named() {
    type Check = fn(&Mac) -> Result<(), Failure>;
    let cases: [(Fault, Check, &str); 12] = [
        (Fault::ChecksFirstOutputOnly, suite::wrong_results, "output 1 off by"),
        (Fault::ChecksFirstOutputOnly, suite::altered_proofs, "another valid element"),
        (Fault::ReducesResult, suite::wrong_results, "2305843009213693951"),
        (Fault::IgnoresName, suite::wrong_statements, "another dataset name"),
        (Fault::IgnoresLength, suite::wrong_statements, "another dataset length"),
        (Fault::IgnoresSlot, suite::altered_datasets, "swapped rows"),
        (Fault::IgnoresSalt, suite::altered_datasets, "a row of another signing"),
        (Fault::IgnoresExtraTags, suite::altered_proofs, "another length"),
        (Fault::TrustsDatasets, suite::altered_datasets, "on receipt"),
        (Fault::LosesSigns, suite::edge_values, "an honest step failed"),
        (Fault::DependsOnThreads, suite::reproducibility, "1 and 3 threads"),
        (Fault::OverstatesSecurity, suite::limits, "weaker than its preset says"),
    ];
    for (fault, check, expected) in cases {
        let failure = check(&Mac(fault)).expect_err(&format!("{fault:?} passed"));
        assert!(failure.to_string().contains(expected), "{fault:?}: {failure}");
    }
}

#[test]
fn an_insecure_key_needs_the_opt_in_whatever_its_preset_says() {
    let keys = Mac(Fault::OverstatesSecurity).keygen(&Limits::new(1, 0..=1), &mut seeded(1));
    assert!(matches!(keys, Err(Error::Insecure(_))));
}

#[test]
fn limits_that_serve_nothing_are_refused_by_name_also_in_a_file() {
    let (mac, sound) = (Mac(Fault::None), Limits::new(1, 0..=1).allow_insecure());
    for (limits, expected) in [
        (Limits::new(1, 5..=5), Limit::Range),
        (sound.clone().with_max_values(0), Limit::Values),
        (sound.clone().with_degree(0), Limit::Degree),
        (sound.clone().with_outputs(0), Limit::Outputs),
        (sound.clone().with_max_coefficient(0), Limit::Coefficient),
    ] {
        let error = mac.keygen(&limits, &mut seeded(1)).unwrap_err();
        assert!(matches!(error, Error::Unattainable { limit, .. } if limit == expected));
    }

    let (bytes, mut altered) =
        (mac.keygen(&sound, &mut seeded(1)).unwrap().evaluation.to_bytes(), vec![]);
    let mut reader = &bytes[..];
    let header = Header::read(&mut reader).unwrap();
    let (mut info, (), ()): (ciborium::Value, (), ()) = header.read_body(reader).unwrap();
    info.as_map_mut().unwrap()[1].1 = ciborium::Value::serialized(&sound.with_degree(0)).unwrap();
    header.write(&mut altered, &(info, (), ())).unwrap();
    assert!(matches!(EvaluationKey::<Mac>::from_bytes(&altered), Err(Error::Malformed(_))));
}
