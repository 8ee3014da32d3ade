//! Files of format version 1 open and verify in every release.
//!
//! Never change the files in `fixtures/v1`. A new preset or kind of file adds its own, which the
//! ignored test `write_missing_fixtures` writes. `fixtures/seeded` has the digests of what a seed
//! yields today. They may change with a release, and must be the same on every machine.

use std::{
    fs,
    path::{Path, PathBuf},
};

use hs_core::{
    DatasetId, Encoding, EvaluationKey, FunctionClass, Prepared, Program, Proof, Scheme,
    SignedDataset, SignedValue, SigningKey, VerifyingKey,
    program::Builder,
    rng::{Rng, seeded},
};
use hs_schemes::Visitor;

const FILES: [&str; 5] =
    ["signing.key", "evaluation.key", "verifying.key", "data.signed", "result.proof"];
const SAVED: &str = "verifier.prepared";
/// A preset whose files are larger together keeps only their digests.
const SMALL: usize = 1_000_000;

/// The folder, the values and the program of a preset's fixture.
fn case<S: Scheme>(scheme: &S) -> Option<(PathBuf, &'static [i64], Program)> {
    let description = scheme.describe();
    if S::NAME == "bf11" && description.preset != "n16" && description.preset != "n64" {
        return None;
    }
    let folder = format!("tests/fixtures/v1/{}-{}", S::NAME, description.preset);
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join(folder);
    if S::NAME == "gvw15" {
        return Some((folder, &[-2], Program::variance(1).unwrap()));
    }
    // Enough to fix the order of layers, pairs and weight vectors.
    let mut b = Builder::new();
    let x = [0, 1, 2].map(|slot| b.input(slot));
    let (cubes, weighted) = (x.map(|x| b.pow(x, 3)), b.linear([(-2, x[0]), (4, x[2])], 1));
    let sum = b.sum(x);
    let mut outputs = vec![b.sum(cubes), b.mul(weighted, sum)];
    if description.class == FunctionClass::Circuits {
        outputs[1] = b.mul(outputs[0], outputs[1]);
    }
    Some((folder, &[2, -3, 1], b.build(outputs).unwrap()))
}

fn seeded_files<S: Scheme>(
    scheme: &S,
    values: &[i64],
    program: &Program,
) -> Vec<(&'static str, Vec<u8>)> {
    let (limits, rng) = (scheme.limits_for(program, -3..=3).unwrap(), &mut seeded(1));
    let keys = scheme.keygen(&limits.allow_insecure(), rng).unwrap();
    let signed = scheme.sign(&keys.signing, b"fixture", values, rng).unwrap();
    let (_, proof) = scheme.eval(&keys.evaluation, &signed, program).unwrap();
    let (signing, evaluation) = (keys.signing.to_bytes(), keys.evaluation.to_bytes());
    let prepared = scheme.prepare(&keys.verifying, program).unwrap().to_bytes();
    let bytes =
        [signing, evaluation, keys.verifying.to_bytes(), signed.to_bytes(), proof.to_bytes()];
    let mut files: Vec<_> = FILES.into_iter().zip(bytes).collect();
    files.push((SAVED, prepared));
    if let Ok((mut handle, empty)) = scheme.open_dataset(&keys.signing, b"open", rng) {
        files.push(("open.signed", empty.to_bytes()));
        files.push(("open.value", handle.sign(3).unwrap().to_bytes()));
    }
    files
}

/// A file of `fixtures/<kind>` that belongs to the preset whose own folder this is.
fn beside(folder: &Path, kind: &str, extension: &str) -> PathBuf {
    let fixtures = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures");
    fixtures.join(kind).join(folder.file_name().unwrap()).with_extension(extension)
}

fn digests(files: &[(&str, Vec<u8>)]) -> String {
    files.iter().map(|(name, bytes)| format!("{}  {name}\n", blake3::hash(bytes))).collect()
}

fn read<T: Encoding>(folder: &Path, name: &str) -> T {
    let bytes = fs::read(folder.join(name)).unwrap();
    let object = T::from_bytes(&bytes).unwrap_or_else(|error| panic!("{folder:?} {name}: {error}"));
    assert_eq!(object.to_bytes(), bytes);
    object
}

#[test]
fn committed_files_open_verify_and_still_work() {
    struct Check(Vec<&'static str>);
    impl Visitor for Check {
        fn visit<S: Scheme>(&mut self, scheme: S) {
            let Some((folder, values, program)) = case(&scheme) else { return };
            if !folder.join(FILES[0]).exists() {
                return;
            }
            let signing: SigningKey<S> = read(&folder, FILES[0]);
            let evaluation: EvaluationKey<S> = read(&folder, FILES[1]);
            let key: VerifyingKey<S> = read(&folder, FILES[2]);
            let (old, proof): (SignedDataset<S>, Proof<S>) =
                (read(&folder, FILES[3]), read(&folder, FILES[4]));
            let (id, result) =
                (DatasetId::new("fixture", values.len()), program.evaluate(values).unwrap());
            scheme.verify(&key, &id, &program, &result, &proof).unwrap();

            // What an earlier release saved still verifies, and is what this one would save.
            let saved = fs::read(beside(&folder, "v1/prepared", "prepared")).unwrap();
            let prepared = Prepared::from_bytes(&saved).unwrap();
            scheme.verify_prepared(&prepared, &id, &result, &proof).unwrap();
            assert_eq!(scheme.prepare(&key, &program).unwrap().to_bytes(), saved);

            // A stored key signs as it did, from the bytes that followed those of key generation.
            let rng = &mut seeded(1);
            rng.fill_bytes(&mut [0; 32]);
            let again = scheme.sign(&signing, b"fixture", values, rng).unwrap();
            assert_eq!(again.to_bytes(), old.to_bytes());

            for signed in [old, scheme.sign(&signing, b"fixture", values, &mut seeded(2)).unwrap()]
            {
                scheme.check_dataset(&key, &id, &signed).unwrap();
                let (_, proof) = scheme.eval(&evaluation, &signed, &program).unwrap();
                scheme.verify(&key, &id, &program, &result, &proof).unwrap();
            }
            if scheme.describe().open_ended {
                let mut open: SignedDataset<S> = read(&folder, "open.signed");
                open.push(read::<SignedValue<S>>(&folder, "open.value")).unwrap();
                scheme.check_dataset(&key, &DatasetId::open_ended("open"), &open).unwrap();
            }
            self.0.push(S::NAME);
        }
    }
    let mut check = Check(Vec::new());
    hs_schemes::for_each(&mut check);
    check.0.dedup();
    assert_eq!(check.0.len(), 6 + usize::from(cfg!(feature = "bf11")), "{:?}", check.0);
}

#[test]
fn committed_files_match_the_digests_beside_them() {
    let mut checked = 0;
    for folder in fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fixtures/v1")).unwrap() {
        let folder = folder.unwrap().path();
        let listed = fs::read_to_string(folder.join("digests.b3")).unwrap_or_default();
        for (digest, name) in listed.lines().filter_map(|line| line.split_once("  ")) {
            let Ok(bytes) = fs::read(folder.join(name)) else { continue };
            assert_eq!(blake3::hash(&bytes).to_string(), digest, "{folder:?} {name}");
            checked += 1;
        }
    }
    assert!(checked >= 60, "{checked}");
}

#[test]
fn a_committed_program_and_result_open() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures/v1/keyless");
    let (program, result): (Program, Vec<hs_core::BigInt>) =
        (read(&folder, "variance.program"), read(&folder, "variance.result"));
    assert_eq!(program, Program::variance(3).unwrap());
    assert_eq!(result, [14.into(), 0.into()]);
}

#[test]
fn seeded_outputs_match_their_digests() {
    struct Compare;
    impl Visitor for Compare {
        fn visit<S: Scheme>(&mut self, scheme: S) {
            let Some((folder, values, program)) = case(&scheme) else { return };
            let expected = fs::read_to_string(beside(&folder, "seeded", "b3")).unwrap();
            assert_eq!(digests(&seeded_files(&scheme, values, &program)), expected, "{folder:?}");
        }
    }
    hs_schemes::for_each(&mut Compare);
}

/// Never replaces a file. To renew the seeded digests, delete them first.
#[test]
#[ignore = "writes to the source tree"]
fn write_missing_fixtures() {
    fn write_new(path: &Path, bytes: &[u8]) {
        if !path.exists() {
            fs::create_dir_all(path.parent().unwrap()).unwrap();
            fs::write(path, bytes).unwrap();
        }
    }
    struct Write;
    impl Visitor for Write {
        fn visit<S: Scheme>(&mut self, scheme: S) {
            let Some((folder, values, program)) = case(&scheme) else { return };
            let mut files = seeded_files(&scheme, values, &program);
            write_new(&beside(&folder, "seeded", "b3"), digests(&files).as_bytes());

            files.retain(|(name, _)| *name != SAVED);
            let size: usize = files.iter().map(|(_, bytes)| bytes.len()).sum();
            if !folder.exists() && size <= SMALL {
                write_new(&folder.join("digests.b3"), digests(&files).as_bytes());
                files.iter().for_each(|(name, bytes)| write_new(&folder.join(name), bytes));
            }
            if folder.join(FILES[2]).exists() {
                let prepared = scheme.prepare(&read(&folder, FILES[2]), &program).unwrap();
                write_new(&beside(&folder, "v1/prepared", "prepared"), &prepared.to_bytes());
            }
        }
    }
    hs_schemes::for_each(&mut Write);

    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures/v1/keyless");
    let program = Program::variance(3).unwrap();
    write_new(&folder.join("variance.program"), &program.to_bytes());
    write_new(&folder.join("variance.result"), &program.evaluate(&[2, -3, 1]).unwrap().to_bytes());
}
