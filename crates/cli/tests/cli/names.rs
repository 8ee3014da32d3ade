//! A key signs a name once, so that the name alone pins its data.

use hs_table::reader::{self, Request};
use hs_table::{EvaluationKey, Question, SigningKey};
use serde_json::json;

use crate::parties::{BY_VALUE, Folder, Parties, Run, SMALL, TABLE, manifest};

const SIGN: &str = "hs sign data.csv --key signing.key --out signed";

/// Signs with a record that lasts from one command to the next.
fn sign(parties: &Parties, flags: &str) -> Run {
    let run = parties.signer.sh(&format!("HS_STATE=state {SIGN} {flags}"));
    if run.code == Some(0) {
        parties.server.write("signed", parties.signer.read("signed"));
    }
    run
}

#[test]
fn other_data_under_a_name_stops_and_the_same_data_does_not() {
    for keys in [SMALL, BY_VALUE] {
        let parties = Parties::new(keys);
        sign(&parties, "--dataset farm --column rain").succeeds();
        parties.signer.write("data.csv", TABLE.replace('\n', "\r\n").replace("2.5", "2.50"));
        sign(&parties, "--dataset farm --column 2").succeeds();
        let first = parties.signer.read("signed");

        sign(&parties, "--dataset farm --column yield").fails(2, "other data as \"farm\"");
        parties.signer.write("data.csv", TABLE.replace("2.5", "2.6"));
        sign(&parties, "--dataset farm --column rain").fails(2, "--dataset").fails(2, "--again");
        assert_eq!(parties.signer.read("signed"), first);
        assert_eq!(parties.proved("mean")["unpinned"], json!([]));

        sign(&parties, "--dataset farm-2 --column rain").succeeds();
        parties.signer.sh(&format!("hs keygen --out . --force {keys}")).succeeds();
        sign(&parties, "--dataset farm --column rain").succeeds();
    }
}

#[test]
fn a_narrower_range_is_the_same_data_and_a_refusal_takes_no_name() {
    let parties = Parties::new(SMALL);
    sign(&parties, "--dataset farm --column yield --range yield=0..9").fails(2, "outside");
    sign(&parties, "--dataset farm --column rain").succeeds();
    sign(&parties, "--dataset farm --column rain --range rain=-1..4").succeeds();
}

#[test]
fn published_labels_are_the_same_data_and_numbers_in_another_order_are_not() {
    let parties = Parties::new(SMALL);
    parties.signer.write("data.csv", "a,b,x,y\nup,left,1,2\ndown,right,5,3\n");
    let under_one_name = |flags: &str| sign(&parties, &format!("--dataset farm {flags}"));
    under_one_name("--column x --column y --category a --category b").succeeds();
    under_one_name("--column x --column y --public-category a --category b").succeeds();
    under_one_name("--column y --column x --category a --category b").fails(2, "other data");
}

#[test]
fn a_later_signing_verifies_only_by_its_fingerprint() {
    for keys in [SMALL, BY_VALUE] {
        let parties = Parties::new(keys);
        sign(&parties, "--dataset farm --column rain").succeeds();
        sign(&parties, "--dataset farm --column yield --again").succeeds();
        parties.eval("mean");
        let about = parties.signer.sh("hs inspect signed --json").json();
        let pinned = format!("mean --fingerprint {}", about["fingerprint"].as_str().unwrap());
        for unpinned in ["mean", "mean --count 4 --column yield"] {
            parties.verify(unpinned).fails(1, "later signing").fails(1, "--fingerprint");
        }
        assert!(parties.verify(&pinned).succeeds().stdout.contains("-18.75"));
        let prepare = "hs prepare proof --key verifying.key --function mean --out ready";
        let prepared = format!("{prepare} && hs verify proof --prepared ready --dataset farm");
        parties.verifier.sh(&prepared).fails(1, "later signing");

        parties.verifier.forge("proof", |body| manifest(body)[6] = "first".into());
        parties.verify("mean").fails(1, "did not certify");
        // The name still stands for its first data.
        sign(&parties, "--dataset farm --column yield").fails(2, "other data");
    }
}

#[test]
fn signers_who_race_for_a_name_have_one_winner() {
    let signer = Parties::new(BY_VALUE).signer;
    let sign = "seq $n | hs sign - --key signing.key --dataset d --out $n.signed";
    signer.sh(&format!("for n in 1 2 3 4 5 6; do {sign} & done; wait")).succeeds();
    assert_eq!(signer.listing().matches(".signed").count(), 1);
}

#[test]
fn the_record_is_in_the_state_directory_and_shows_neither_name_nor_data() {
    let signer = Parties::new(BY_VALUE).signer;
    let at_home = format!("unset HS_STATE XDG_STATE_HOME; HOME=$PWD/home {SIGN} --dataset farm");
    signer.sh(&format!("{at_home} --column 2")).succeeds();
    signer.sh(&format!("{at_home} --column 3")).fails(2, "other data");
    let record = signer.sh("cd home/.local/state/hs && grep -r '' .").succeeds().stdout;
    assert!(record.lines().count() == 1 && !record.contains("farm"), "{record}");
}

#[test]
fn a_record_that_cannot_be_written_stops_the_signing() {
    let signer = Parties::new(BY_VALUE).signer;
    signer.sh(&format!("HS_STATE=data.csv {SIGN} --dataset d --column 2")).fails(2, "HS_STATE");
    assert!(!signer.path("signed").exists());
}

#[test]
fn a_signing_without_a_record_is_unpinned_but_by_its_fingerprint() {
    let folder = Folder::new();
    folder.sh(&format!("hs keygen --out . {SMALL}")).succeeds();
    let table = reader::read(TABLE.as_bytes(), &Request::numbers(["rain"])).unwrap();
    let signed =
        SigningKey::open(folder.path("signing.key")).unwrap().sign("farm", &table).unwrap();
    let key = EvaluationKey::open(folder.path("evaluation.key")).unwrap();
    let (mean, sql) = (Question::function("mean").unwrap(), "SELECT avg(rain) FROM t");
    let (query, pin) =
        (format!("--query '{sql}'"), format!("--fingerprint {}", signed.fingerprint()));
    for (question, flags, unpinned) in [
        (&mean, "--function mean --count 4".to_owned(), json!(["column", "version"])),
        (&mean, "--function mean --column rain".to_owned(), json!(["version"])),
        (&mean, format!("--function mean {pin}"), json!([])),
        (&Question::query(sql).unwrap(), query, json!(["version"])),
    ] {
        folder.write("proof", key.eval(&signed, question).unwrap().0.to_bytes());
        let verify = "hs verify proof --key verifying.key --dataset farm --json";
        let run = folder.sh(&format!("{verify} {flags}")).succeeds();
        assert_eq!(run.json()["unpinned"], unpinned, "{flags}");
        assert_eq!(run.stderr.contains("--fingerprint"), unpinned != json!([]));
    }
}
