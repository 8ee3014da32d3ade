//! Files of every format version open, verify and still work.
//!
//! `fixtures/v<N>` has the files of version N, and those of a released version never change.
//! `cargo test -p hs-schemes write_missing_fixtures -- --ignored` writes what the newest version
//! lacks, and replaces nothing. `fixtures/seeded` has the digests of what a seed yields today. They
//! may change with a release, and must be the same on every machine.

use std::{
    fs,
    ops::RangeInclusive,
    path::{Path, PathBuf},
};

use hs_core::{
    DatasetId, Encoding, EvaluationKey, FunctionClass, Prepared, Program, Proof, Scheme,
    SignedDataset, SignedValue, SigningKey, VerifyingKey,
    envelope::{FORMAT_VERSION, Header},
    program::Builder,
    rng::{Rng, seeded},
};
use hs_schemes::Visitor;

pub const VERSIONS: RangeInclusive<u64> = 1..=FORMAT_VERSION;

const FILES: [&str; 5] =
    ["signing.key", "evaluation.key", "verifying.key", "data.signed", "result.proof"];
const SAVED: &str = "verifier.prepared";

/// A retired preset, which has only stored keys.
const POWERS: &str = "bcfl23-powers";

/// The presets that have files of version 1. Those of the others take over a megabyte.
const IN_VERSION_1: [&str; 11] = [
    "plain-default",
    "power-sums-default",
    "cft22-default",
    "bcfl23-default",
    "bcfl23-square",
    POWERS,
    "gvw15-ring-128",
    "gvw15-ring-128-amortised",
    "sumcheck-default",
    "bf11-n16",
    "bf11-n64",
];

/// Whether a preset must have files of this version. The lattice schemes' parts are the same in
/// every version, and are large or need FLINT, so they are kept once.
fn has_files(preset: &str, version: u64) -> bool {
    match version {
        1 => IN_VERSION_1.contains(&preset),
        _ => !preset.starts_with("gvw15") && !preset.starts_with("bf11"),
    }
}

pub fn fixtures(version: u64) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(format!("tests/fixtures/v{version}"))
}

pub fn newest() -> PathBuf {
    fixtures(FORMAT_VERSION)
}

fn seeded_digests(preset: &str) -> PathBuf {
    newest().with_file_name("seeded").join(format!("{preset}.b3"))
}

/// Reads a file, writes it as this release would, and reads that.
pub fn read<T: Encoding>(folder: &Path, name: &str) -> T {
    let path = folder.join(name);
    let bytes = fs::read(&path).unwrap_or_else(|error| panic!("{path:?}: {error}"));
    let object = T::from_bytes(&bytes).unwrap_or_else(|error| panic!("{path:?}: {error}"));
    let written = object.to_bytes();
    let [before, after] = [&bytes, &written].map(|file| Header::read(&file[..]).unwrap());
    assert_eq!(before.key, after.key, "{path:?}");
    assert!(!path.starts_with(newest()) || written == bytes, "{path:?}");
    T::from_bytes(&written).unwrap()
}

pub fn write_new(path: &Path, bytes: &[u8]) {
    if !path.exists() {
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, bytes).unwrap();
    }
}

/// The name, the values and the program of a preset's fixture.
fn case<S: Scheme>(scheme: &S) -> Option<(String, &'static [i64], Program)> {
    let description = scheme.describe();
    if S::NAME == "bf11" && description.preset != "n16" && description.preset != "n64" {
        return None;
    }
    let preset = format!("{}-{}", S::NAME, description.preset);
    if S::NAME == "gvw15" {
        return Some((preset, &[-2], Program::variance(1).unwrap()));
    }
    // Enough to fix the order of layers, pairs and weight vectors.
    let mut b = Builder::new();
    let x = [0, 1, 2].map(|slot| b.input(slot));
    let (cubes, weighted) = (x.map(|x| b.pow(x, 3)), b.linear([(-2, x[0]), (4, x[2])], 1));
    let sum = b.sum(x);
    if description.class == FunctionClass::Linear {
        return Some((preset, &[2, -3, 1], b.build([weighted, sum]).unwrap()));
    }
    let mut outputs = vec![b.sum(cubes), b.mul(weighted, sum)];
    if description.class == FunctionClass::Circuits {
        outputs[1] = b.mul(outputs[0], outputs[1]);
    }
    Some((preset, &[2, -3, 1], b.build(outputs).unwrap()))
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

fn digests(files: &[(&str, Vec<u8>)]) -> String {
    files.iter().map(|(name, bytes)| format!("{}  {name}\n", blake3::hash(bytes))).collect()
}

fn check_files<S: Scheme>(scheme: &S, version: u64) {
    let Some((preset, values, program)) = case(scheme) else { return };
    if has_files(&preset, version) {
        check_case(scheme, version, &preset, values, program);
    }
}

fn check_case<S: Scheme>(scheme: &S, version: u64, preset: &str, values: &[i64], program: Program) {
    let folder = fixtures(version).join(preset);
    let signing: SigningKey<S> = read(&folder, FILES[0]);
    let evaluation: EvaluationKey<S> = read(&folder, FILES[1]);
    let key: VerifyingKey<S> = read(&folder, FILES[2]);
    let (old, proof): (SignedDataset<S>, Proof<S>) =
        (read(&folder, FILES[3]), read(&folder, FILES[4]));
    let (id, result) = (DatasetId::new("fixture", values.len()), program.evaluate(values).unwrap());
    scheme.verify(&key, &id, &program, &result, &proof).unwrap();

    // What was saved still verifies, and holds what this release would save.
    let prepared: Prepared<S> =
        read(&fixtures(version).join("prepared"), &format!("{preset}.prepared"));
    scheme.verify_prepared(&prepared, &id, &result, &proof).unwrap();
    assert_eq!(scheme.prepare(&key, &program).unwrap().to_bytes(), prepared.to_bytes());

    // A stored key signs as it did, from the bytes that followed those of key generation.
    let rng = &mut seeded(1);
    rng.fill_bytes(&mut [0; 32]);
    let again = scheme.sign(&signing, b"fixture", values, rng).unwrap();
    assert_eq!(again.to_bytes(), old.to_bytes());

    for signed in [old, scheme.sign(&signing, b"fixture", values, &mut seeded(2)).unwrap()] {
        scheme.check_dataset(&key, &id, &signed).unwrap();
        let (_, proof) = scheme.eval(&evaluation, &signed, &program).unwrap();
        scheme.verify(&key, &id, &program, &result, &proof).unwrap();
    }
    if scheme.describe().open_ended {
        let mut open: SignedDataset<S> = read(&folder, "open.signed");
        open.push(read::<SignedValue<S>>(&folder, "open.value")).unwrap();
        scheme.check_dataset(&key, &DatasetId::open_ended("open"), &open).unwrap();
    }
}

#[test]
fn committed_files_open_verify_and_still_work() {
    struct Check(Vec<String>);
    impl Visitor for Check {
        fn visit<S: Scheme>(&mut self, scheme: S) {
            VERSIONS.for_each(|version| check_files(&scheme, version));
            self.0.push(format!("{}-{}", S::NAME, scheme.describe().preset));
        }
    }
    let mut check = Check(Vec::new());
    hs_schemes::for_each(&mut check);
    for preset in IN_VERSION_1.into_iter().filter(|&preset| preset != POWERS) {
        let is_built = cfg!(feature = "bf11") || !preset.starts_with("bf11");
        assert_eq!(check.0.iter().any(|visited| visited == preset), is_built, "{preset}");
    }
}

#[test]
fn a_stored_powers_key_still_works() {
    let (scheme, folder) = (hs_bcfl23::Bcfl23::default(), fixtures(1).join(POWERS));
    let (_, values, program) = case(&scheme).unwrap();
    check_case(&scheme, 1, POWERS, values, program);

    // The square of the sum goes through the transform, and the sum of squares does not.
    let (signed, variance) = (read(&folder, FILES[3]), Program::variance(3).unwrap());
    let (result, proof) = scheme.eval(&read(&folder, FILES[1]), &signed, &variance).unwrap();
    scheme.verify(&read(&folder, FILES[2]), signed.id(), &variance, &result, &proof).unwrap();
}

#[test]
fn files_of_version_1_match_the_digests_beside_them() {
    for preset in IN_VERSION_1 {
        let folder = fixtures(1).join(preset);
        let listed = fs::read_to_string(folder.join("digests.b3")).unwrap();
        assert!(listed.lines().count() >= FILES.len(), "{preset}");
        for (digest, name) in listed.lines().map(|line| line.split_once("  ").unwrap()) {
            let bytes = fs::read(folder.join(name)).unwrap();
            assert_eq!(blake3::hash(&bytes).to_string(), digest, "{preset} {name}");
        }
    }
}

#[test]
fn a_committed_program_and_result_open() {
    for folder in VERSIONS.map(|version| fixtures(version).join("keyless")) {
        let (program, result): (Program, Vec<hs_core::BigInt>) =
            (read(&folder, "variance.program"), read(&folder, "variance.result"));
        assert_eq!(program, Program::variance(3).unwrap());
        assert_eq!(result, [14.into(), 0.into()]);
    }
}

#[test]
fn seeded_outputs_match_their_digests() {
    struct Compare;
    impl Visitor for Compare {
        fn visit<S: Scheme>(&mut self, scheme: S) {
            let Some((preset, values, program)) = case(&scheme) else { return };
            let expected = fs::read_to_string(seeded_digests(&preset)).unwrap();
            assert_eq!(digests(&seeded_files(&scheme, values, &program)), expected, "{preset}");
        }
    }
    hs_schemes::for_each(&mut Compare);
}

#[test]
#[ignore = "writes to the source tree"]
fn write_missing_fixtures() {
    struct Write;
    impl Visitor for Write {
        fn visit<S: Scheme>(&mut self, scheme: S) {
            let Some((preset, values, program)) = case(&scheme) else { return };
            let files = seeded_files(&scheme, values, &program);
            write_new(&seeded_digests(&preset), digests(&files).as_bytes());
            for (name, bytes) in files.iter().filter(|_| has_files(&preset, FORMAT_VERSION)) {
                let path = match *name {
                    SAVED => format!("prepared/{preset}.prepared"),
                    _ => format!("{preset}/{name}"),
                };
                write_new(&newest().join(path), bytes);
            }
        }
    }
    hs_schemes::for_each(&mut Write);

    let (folder, program) = (newest().join("keyless"), Program::variance(3).unwrap());
    write_new(&folder.join("variance.program"), &program.to_bytes());
    write_new(&folder.join("variance.result"), &program.evaluate(&[2, -3, 1]).unwrap().to_bytes());
}
