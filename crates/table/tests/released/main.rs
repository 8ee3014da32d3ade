//! Files that the release with format version 1 made of `fixtures/payroll.csv`. They can be added
//! to only with that release. `fixtures/printed.jsonl` has each question, and what it printed.

use ciborium::Value as Cbor;
use hs_core::envelope::Header;
use hs_table::{Answer, Call, Error, Expected, Proof, Question, VerifyingKey};
use serde_json::{Value, json};

fn read(name: &str) -> Vec<u8> {
    std::fs::read(format!("{}/tests/released/fixtures/{name}", env!("CARGO_MANIFEST_DIR"))).unwrap()
}

#[derive(serde::Deserialize)]
struct Case {
    proof: String,
    query: Option<String>,
    function: Option<String>,
    #[serde(default)]
    columns: Vec<String>,
    #[serde(alias = "rows", alias = "value")]
    printed: Value,
}

fn cases() -> Vec<Case> {
    let lines = String::from_utf8(read("printed.jsonl")).unwrap();
    lines.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

impl Case {
    fn question(&self) -> Question {
        let Some(function) = &self.function else {
            return Question::query(self.query.as_ref().unwrap()).unwrap();
        };
        Call::new(function).unwrap().on(self.columns.iter().map(String::as_str)).into()
    }

    fn file(&self) -> Vec<u8> {
        read(&format!("{}.proof", self.proof))
    }

    fn verify(&self, file: &[u8]) -> hs_table::Result<Answer> {
        let key = VerifyingKey::read(&read("verifying.key")[..]).unwrap();
        key.verify(&Proof::read(file).unwrap(), &Expected::dataset("payroll"), &self.question())
    }

    /// Whether it is refused once `change` has altered its body.
    fn is_refused(&self, change: impl FnOnce(&mut [Cbor])) -> bool {
        let (mut file, mut altered) = (&self.file()[..], Vec::new());
        let header = Header::read(&mut file).unwrap();
        let mut body: Vec<Cbor> = header.read_body(file).unwrap();
        change(&mut body);
        header.write(&mut altered, &body).unwrap();
        matches!(self.verify(&altered), Err(Error::Invalid(_)))
    }
}

fn printed(answer: &Answer) -> Value {
    json!(answer)[if answer.rows().is_some() { "rows" } else { "value" }].take()
}

/// That release printed a few more than 20 digits of arithmetic on square roots.
fn agree(ours: &Value, theirs: &Value) -> bool {
    match (ours, theirs) {
        (Value::Array(a), Value::Array(b)) => {
            a.len() == b.len() && a.iter().zip(b).all(|(a, b)| agree(a, b))
        }
        (Value::String(a), Value::String(b)) if a.len() > 20 && b.len() > a.len() => {
            a[..20] == b[..20]
        }
        _ => ours == theirs,
    }
}

#[test]
fn each_proof_verifies_with_what_was_printed() {
    for case in cases() {
        let answer = case.verify(&case.file()).unwrap_or_else(|it| panic!("{}: {it}", case.proof));
        assert!(agree(&printed(&answer), &case.printed), "{}: {answer}", case.proof);
        assert!(answer.revealed().iter().any(|it| it.contains("format version 1")));

        let rewritten = Proof::read(&case.file()[..]).unwrap().to_bytes();
        assert_eq!(case.verify(&rewritten).unwrap(), answer, "{}", case.proof);
    }
}

/// Each number, truth value and string of bytes in `value`, unless that is empty.
fn leaves(value: &mut Cbor) -> Vec<&mut Cbor> {
    match value {
        Cbor::Array(items) => items.iter_mut().flat_map(leaves).collect(),
        Cbor::Map(entries) => entries.iter_mut().flat_map(|entry| leaves(&mut entry.1)).collect(),
        leaf if leaf.is_null() || leaf.as_bytes().is_some_and(Vec::is_empty) => vec![],
        leaf => vec![leaf],
    }
}

#[test]
fn an_altered_outcome_or_witness_is_refused() {
    const OUTCOME: usize = 1;
    const WITNESS: usize = 3;
    for (index, case) in cases().iter().enumerate() {
        for (part, choice) in [(OUTCOME, index), (OUTCOME, 7 * index + 3), (WITNESS, index)] {
            let mut is_altered = false;
            let is_refused = case.is_refused(|body| {
                let mut leaves = leaves(&mut body[part]);
                let Some(choice) = choice.checked_rem(leaves.len()) else { return };
                match &mut *leaves[choice] {
                    Cbor::Bool(truth) => *truth = !*truth,
                    Cbor::Bytes(bytes) => *bytes.last_mut().unwrap() ^= 1,
                    Cbor::Integer(cell) => *cell = (i64::try_from(*cell).unwrap() ^ 1).into(),
                    other => panic!("{other:?}"),
                }
                is_altered = true;
            });
            assert_eq!(is_refused, is_altered, "{}: part {part}, leaf {choice}", case.proof);
        }
    }
}

#[test]
fn a_copy_in_the_new_format_has_room_for_no_second_witness() {
    for case in cases() {
        let copy = Proof::read(&case.file()[..]).unwrap().to_bytes();
        let (mut file, mut altered) = (&copy[..], Vec::new());
        let header = Header::read(&mut file).unwrap();
        let mut body: Vec<Cbor> = header.read_body(file).unwrap();
        body[3].as_array_mut().unwrap().extend_from_within(..);
        header.write(&mut altered, &body).unwrap();
        assert!(matches!(case.verify(&altered), Err(Error::Invalid(_))), "{}", case.proof);
    }
}

#[test]
#[cfg(feature = "full")]
fn the_signed_table_answers_with_the_new_argument() {
    let signed = hs_table::SignedTable::read(&read("payroll.signed")[..]).unwrap();
    let key = hs_table::EvaluationKey::read(&read("evaluation.key")[..]).unwrap();
    for case in cases() {
        let proved = key.eval_with(&signed, &case.question(), &mut hs_table::rng::seeded(1));
        if ["roots", "root-order"].contains(&&*case.proof) {
            assert!(proved.unwrap_err().to_string().contains("put each in round("));
            continue;
        }
        let answer = case.verify(&proved.unwrap().0.to_bytes()).unwrap();
        assert!(answer.revealed().iter().all(|it| !it.contains("sums")), "{}", case.proof);

        // Where `ORDER BY` leaves ties, that release settled them by the groups' keys.
        let [mut ours, mut theirs] = [printed(&answer), case.printed];
        for rows in [&mut ours, &mut theirs].into_iter().filter_map(Value::as_array_mut) {
            rows.sort_by_key(Value::to_string);
        }
        assert_eq!(ours, theirs, "{}", case.proof);
    }
}
