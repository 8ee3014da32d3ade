//! Signing a table, proving a function of it and checking the proof.

use hs_core::{DatasetId, EvaluationKey, KeyInfo, Proof, Scheme, SigningKey, VerifyingKey, rng};
use hs_reader::Table;
use hs_text::quoted;
use num_bigint::BigInt;

use super::files::{Proved, Ready, Signed};
use crate::answer::{Answer, Ending, Outcome};
use crate::claim::Claim;
use crate::error::{Error, Invalid, Result};
use crate::function::Call;
use crate::limits;
use crate::manifest::Manifest;
use crate::question::Question;
use crate::verdict::{explained, verdict};

pub fn sign<S: Scheme>(
    scheme: &S,
    key: &SigningKey<S>,
    dataset: &str,
    table: &Table,
) -> Result<Signed<S>> {
    let manifest = Manifest::new(dataset, table)?;
    match scheme.sign(key, manifest.id().name(), &table.values(), &mut rng::system()) {
        Ok(dataset) => Ok(Signed { manifest, dataset }),
        Err(hs_core::Error::ValueOutOfRange { slot, min, max, .. }) => {
            let (column, row) = (&table.columns[slot / table.rows()], slot % table.rows());
            Err(Error::out_of_range(table, column, row, min..=max))
        }
        Err(error) => Err(error.into()),
    }
}

/// How many sums share a witness. One that holds the data serves them all.
fn most_outputs<S: Scheme>(scheme: &S, key: &KeyInfo) -> usize {
    if scheme.describe().succinct { key.limits().outputs() } else { limits::SUMS }
}

pub fn eval<S: Scheme>(
    scheme: &S,
    key: &EvaluationKey<S>,
    signed: &Signed<S>,
    question: &Question,
) -> Result<(Proved<S>, Answer)> {
    let (range, most) = (key.info().limits().range(), most_outputs(scheme, key.info()));
    let (programs, ending) = question.programs(&signed.manifest, range, most)?;
    let (mut sums, mut proofs) = (Vec::new(), Vec::new());
    for program in &programs {
        let (outputs, proof) = scheme.eval(key, &signed.dataset, program)?;
        sums.extend(outputs);
        proofs.push(proof);
    }
    let (answer, claim) = (answer(scheme, &ending, &sums)?, Some(ending.claim()));
    Ok((Proved { manifest: signed.manifest.clone(), sums, proofs, claim }, answer))
}

fn answer<S: Scheme>(scheme: &S, ending: &Ending, sums: &[BigInt]) -> Result<Answer> {
    ending.answer(&Outcome::outputs(sums.to_vec()), Some(&scheme.describe()))
}

pub fn verify<S: Scheme>(
    scheme: &S,
    key: &VerifyingKey<S>,
    proof: &Proved<S>,
    question: &Question,
) -> Result<Answer> {
    question.check()?;
    // The row count came with the proof. Nothing grows with it until the signer vouches for it.
    scheme.authenticate(key, &proof.manifest.id(), &proof.proofs[0]).map_err(verdict)?;
    match check_question(scheme, key, proof, question) {
        Ok(ending) => answer(scheme, &ending, &proof.sums),
        Err(error @ Error::Invalid(_)) => Err(error),
        // The question does not fit the manifest. That is the verifier's slip only if the
        // manifest is the signer's.
        Err(error) if is_vouched_for(scheme, key, proof) => Err(error),
        Err(error) => Err(Invalid::Manifest(error.into()).into()),
    }
}

fn check_question<S: Scheme>(
    scheme: &S,
    key: &VerifyingKey<S>,
    proof: &Proved<S>,
    question: &Question,
) -> Result<Ending> {
    let most = match proof.proofs.len() {
        1 => most_outputs(scheme, key.info()),
        // Version 0.1.0 dealt the sums out by the key's limit under every scheme.
        _ => key.info().limits().outputs(),
    };
    let (range, id) = (key.info().limits().range(), proof.manifest.id());
    let (programs, ending) = question.programs(&proof.manifest, range, most)?;
    let outputs: Vec<_> = programs.iter().map(|program| program.outputs().len()).collect();
    check_parts(proof, &ending.claim(), &outputs, |index, sums, part| {
        scheme.verify(key, &id, &programs[index], sums, part)
    })?;
    Ok(ending)
}

/// Whether the manifest of a proof that passed [`Scheme::authenticate`] is known to be the signer's.
fn is_vouched_for<S: Scheme>(scheme: &S, key: &VerifyingKey<S>, proof: &Proved<S>) -> bool {
    // A certificate that is only a salt passes for any name. Then nothing binds the manifest but
    // a whole proof, so the one that the server claims to have made is checked.
    let other = DatasetId::new("no manifest", proof.manifest.values());
    scheme.authenticate(key, &other, &proof.proofs[0]).is_err()
        || (proof.claim.as_ref().and_then(|claim| claim.question().ok()))
            .is_some_and(|claimed| check_question(scheme, key, proof, &claimed).is_ok())
}

/// Has `check` verify each witness with its share of the sums, of which `outputs` has the sizes.
fn check_parts<S: Scheme>(
    proof: &Proved<S>,
    asked: &Claim,
    outputs: &[usize],
    check: impl Fn(usize, &[BigInt], &Proof<S>) -> Result<(), hs_core::Error>,
) -> Result<()> {
    let claimed = proof.claim.as_ref();
    if proof.proofs.len() != outputs.len() || proof.sums.len() != outputs.iter().sum() {
        let other = || format!("it is for another {} than {}", asked.noun(), quoted(asked.text()));
        let difference = claimed.and_then(|claim| claim.difference(asked));
        return Err(Invalid::OtherQuestion(difference.unwrap_or_else(other)).into());
    }
    let mut rest = &proof.sums[..];
    for (index, part) in proof.proofs.iter().enumerate() {
        let sums = rest.split_off(..outputs[index]).expect("the sums have been counted");
        check(index, sums, part).map_err(|error| explained(error, claimed, asked))?;
    }
    Ok(())
}

pub fn prepare<S: Scheme>(
    scheme: &S,
    key: &VerifyingKey<S>,
    like: &Manifest,
    call: &Call,
) -> Result<Ready<S>> {
    hs_core::Limit::Values.check(like.values() as u64, key.info().limits().max_values() as u64)?;
    let plan = call.plan(like, most_outputs(scheme, key.info()))?;
    let programs =
        plan.programs.iter().map(|it| Ok((it.outputs().len(), scheme.prepare(key, it)?)));
    let programs = programs.collect::<Result<_>>()?;
    Ok(Ready { columns: like.columns.clone(), finish: plan.finish, programs })
}

pub fn verify_prepared<S: Scheme>(
    scheme: &S,
    ready: &Ready<S>,
    proof: &Proved<S>,
) -> Result<Answer> {
    let (Ready { finish, programs, .. }, id) = (ready, proof.manifest.id());
    let outputs: Vec<_> = programs.iter().map(|(outputs, _)| *outputs).collect();
    check_parts(proof, &finish.claim(), &outputs, |index, sums, part| {
        scheme.verify_prepared(&programs[index].1, &id, sums, part)
    })?;
    answer(scheme, &Ending::Outputs(finish.clone()), &proof.sums)
}
