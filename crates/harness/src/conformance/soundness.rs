//! What a dishonest server would try must be refused.

use hs_core::{
    BigInt, DatasetId, Encoding, Error, Program, Proof, Scheme, SignedDataset, program::Gate,
};

use super::{
    Outcome, ensure,
    fixture::{Fixture, NAME, OTHER_VALUES, Run, VALUES},
    refused,
    tree::Tree,
};

/// A result that is off by one or by the modulus, or has a number too few or too many.
pub fn wrong_results<S: Scheme>(scheme: &S) -> Outcome {
    let fixture = Fixture::standard(scheme, 1)?;
    let Run { signed, result, proof } = fixture.run(&VALUES, 1)?;
    let verify = |claim: &[BigInt]| fixture.verify(signed.id(), claim, &proof);

    let modulus = fixture.keys.verifying.info().modulus().cloned();
    let shifts = [BigInt::from(1), BigInt::from(1) << 64].into_iter().chain(modulus);
    for shift in shifts.flat_map(|shift: BigInt| [-&shift, shift]) {
        for output in 0..result.len() {
            let mut claim = result.clone();
            claim[output] += &shift;
            refused(verify(&claim), format_args!("a result with output {output} off by {shift}"))?;
        }
    }
    refused(verify(&[&result[0] + 1, &result[1] - 1]), "a result with errors that cancel")?;
    refused(verify(&[result[1].clone(), result[0].clone()]), "a result with its outputs swapped")?;
    refused(verify(&result[..1]), "a result without its last output")?;
    refused(verify(&[&result[..], &[BigInt::ZERO]].concat()), "a result with an extra output")
}

/// A true result, offered for another program, dataset name, length or key.
pub fn wrong_statements<S: Scheme>(scheme: &S) -> Outcome {
    let fixture = Fixture::standard(scheme, 1)?;
    let Run { signed, result, proof } = fixture.run(&VALUES, 1)?;
    let key = &fixture.keys.verifying;

    for program in neighbours(&fixture.program) {
        if program.evaluate(&VALUES)? != result {
            let verdict = scheme.verify(key, signed.id(), &program, &result, &proof);
            refused(verdict, format_args!("a proof for another program, {program:?}"))?;
        }
    }
    for id in [DatasetId::new(&NAME[..NAME.len() - 1], 3), DatasetId::new("", 3)] {
        refused(fixture.verify(&id, &result, &proof), "a proof for another dataset name")?;
        refused(scheme.check_dataset(key, &id, &signed), "a dataset of another name")?;
    }

    // A program on the first two values, so that only the signatures can tell the lengths apart.
    let prefix = Program::weighted_sum(&[1, 1])?;
    let (sum, short) = scheme.eval(&fixture.keys.evaluation, &signed, &prefix)?;
    scheme.verify(key, signed.id(), &prefix, &sum, &short)?;
    let lengths = [0, 1, 2, 4, usize::MAX].map(|length| DatasetId::new(NAME, length));
    for id in lengths.into_iter().chain([DatasetId::open_ended(NAME)]) {
        refused(
            scheme.verify(key, &id, &prefix, &sum, &short),
            "a proof for another dataset length",
        )?;
    }
    let huge = DatasetId::new(NAME, usize::MAX);
    refused(scheme.authenticate(key, &huge, &proof), "a length past the key's limit")?;

    let other = Fixture::standard(scheme, 2)?;
    let (certificate, witness) = (proof.certificate().clone(), proof.witness().clone());
    let relabelled = Proof::from_parts(other.keys.verifying.fingerprint(), certificate, witness);
    let (keys, id) = (&other.keys, signed.id());
    expect!(other.verify(id, &result, &proof), Error::WrongKey { .. });
    expect!(scheme.authenticate(&keys.verifying, id, &proof), Error::WrongKey { .. });
    expect!(scheme.check_dataset(&keys.verifying, id, &signed), Error::WrongKey { .. });
    expect!(scheme.eval(&keys.evaluation, &signed, &other.program), Error::WrongKey { .. });
    refused(other.verify(id, &result, &relabelled), "a proof made under another key")
}

/// Copies of `program` with one linear gate's constant or first coefficient changed.
fn neighbours(program: &Program) -> Vec<Program> {
    let changed = |target: usize, (to_constant, to_coefficient): (i64, i64)| {
        let mut b = hs_core::program::Builder::new();
        let mut wires = Vec::new();
        for (index, gate) in program.gates().iter().enumerate() {
            let here = i64::from(index == target);
            wires.push(match gate {
                Gate::Input(slot) => b.input(*slot),
                Gate::Product(left, right) => b.mul(wires[*left], wires[*right]),
                Gate::Linear { terms, constant } => {
                    let mut terms: Vec<_> = terms.iter().map(|&(c, at)| (c, wires[at])).collect();
                    terms[0].0 += here * to_coefficient;
                    b.linear(terms, constant + here * to_constant)
                }
            });
        }
        b.build(program.outputs().iter().map(|&output| wires[output])).ok()
    };
    let linear =
        program.gates().iter().enumerate().filter(|(_, g)| matches!(g, Gate::Linear { .. }));
    linear.flat_map(|(index, _)| [(1, 0), (0, 1)].map(|by| changed(index, by))).flatten().collect()
}

/// Rows changed, dropped or swapped, and signatures mixed from two signings under one name.
pub fn altered_datasets<S: Scheme>(scheme: &S) -> Outcome {
    let fixture = Fixture::standard(scheme, 1)?;
    let first = fixture.run(&VALUES, 1)?;
    let again = fixture.run(&VALUES, 2)?;
    // The same random bytes: only the values can set this signing apart.
    let second = fixture.run(&OTHER_VALUES, 1)?;
    for other in [&again, &second] {
        ensure(first.proof.fingerprint() != other.proof.fingerprint(), "two signings look alike")?;
    }
    ensure(
        first.proof.fingerprint() == first.signed.fingerprint(),
        "a proof names another signing",
    )?;

    let (first, second) = (&first.signed, &second.signed);
    let row = |signed: &SignedDataset<S>, slot: usize| {
        (signed.values()[slot], signed.signatures()[slot].clone())
    };
    let [a, b, c] = [0, 1, 2].map(|slot| row(first, slot));
    let altered = [
        ("a changed value", vec![(a.0 + 1, a.1.clone()), b.clone(), c.clone()]),
        ("changes that cancel", vec![(a.0 + 1, a.1.clone()), (b.0 - 1, b.1.clone()), c.clone()]),
        ("swapped rows", vec![b.clone(), a.clone(), c.clone()]),
        ("a repeated row", vec![a.clone(), a.clone(), c.clone()]),
        ("a row of another signing", vec![a.clone(), b.clone(), row(second, 2)]),
        ("the last row dropped", vec![a, b.clone()]),
        ("the first row dropped", vec![b, c]),
    ];
    for id in [DatasetId::new(NAME, 0), DatasetId::open_ended(NAME)] {
        let (key, certificate) = (first.key_fingerprint(), first.certificate().clone());
        let empty = SignedDataset::from_parts(key, id.clone(), vec![], certificate, vec![])?;
        refused(
            scheme.check_dataset(&fixture.keys.verifying, &id, &empty),
            "a dataset with no rows",
        )?;
    }
    let prefix = Program::weighted_sum(&[1, 2])?;
    for (what, rows) in altered {
        let (id, (values, signatures)) =
            (DatasetId::new(NAME, rows.len()), rows.into_iter().unzip());
        let (key, certificate) = (first.key_fingerprint(), first.certificate().clone());
        let forged = SignedDataset::from_parts(key, id.clone(), values, certificate, signatures)?;
        let verdict = scheme.check_dataset(&fixture.keys.verifying, &id, &forged);
        refused(verdict, format_args!("on receipt a dataset with {what}"))?;

        let program = if forged.values().len() == 3 { &fixture.program } else { &prefix };
        let verdict =
            scheme.eval(&fixture.keys.evaluation, &forged, program).and_then(|(y, proof)| {
                scheme.verify(&fixture.keys.verifying, &id, program, &y, &proof)
            });
        refused(verdict, format_args!("a proof from a dataset with {what}"))?;
    }
    Ok(())
}

/// Each element of a proof replaced by another valid one, and each list made shorter or longer.
pub fn altered_proofs<S: Scheme>(scheme: &S) -> Outcome {
    let fixture = Fixture::standard(scheme, 1)?;
    let Run { signed, result, proof } = fixture.run(&VALUES, 1)?;
    let tree = Tree::of(&proof)?;
    let donors = [fixture.run(&OTHER_VALUES, 1)?, fixture.run(&VALUES, 2)?];
    let donors = [Tree::of(&donors[0].proof)?, Tree::of(&donors[1].proof)?];

    let mut count = 0;
    for (what, altered) in tree.with_donated_elements(&donors).chain(tree.reshaped()) {
        let verdict = Proof::from_bytes(&altered?);
        let verdict = verdict.and_then(|proof| fixture.verify(signed.id(), &result, &proof));
        refused(verdict, format_args!("a proof with {what}"))?;
        count += 1;
    }
    ensure(count > 0, "its proofs have no element that depends on the dataset")
}
