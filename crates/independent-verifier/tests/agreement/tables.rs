//! `sumcheck`, for queries and programs on a table.

use std::collections::BTreeSet;

use hs_core::{BigInt, Encoding, Keys, Limits, Program, Scheme, rng::seeded};
use hs_independent_verifier::{Checked, Question, TableClaim, verify_table};
use hs_query::{
    Answer, Cells, Column, Kind, Query, Schema, Select, SignedTable, Table, TableId, TableProof,
    TableScheme, TableVerifier,
    implement::{Claimed, attempt_forgery},
};
use hs_sumcheck::Sumcheck;

use crate::{
    alter,
    queries::{self, BONUS, HOURS, PAY, TEAM},
    restate,
    sumcheck::{CHECKS, LONG, sparse},
};

const NAME: &[u8] = b"staff";
const ROWS: usize = 7;

struct Server {
    scheme: Sumcheck,
    keys: Keys<Sumcheck>,
    signed: SignedTable<Sumcheck>,
}

impl Server {
    /// The key's range holds no column's, since it does not apply to tables.
    fn new(table: &Table) -> Self {
        let (scheme, limits) = (Sumcheck::default(), Limits::new(2 * table.schema().rows(), 0..=1));
        let keys = scheme.keygen(&limits, &mut seeded(1)).unwrap();
        let signed = scheme.sign_table(&keys.signing, NAME, table, &mut seeded(2)).unwrap();
        Self { scheme, keys, signed }
    }

    fn answer(&self, select: &Select) -> (Query, Answer) {
        let query = Query::compile(self.signed.id().schema(), select).unwrap();
        let answer = query.evaluate(self.signed.table()).unwrap();
        (query, answer)
    }

    /// What the prover makes of a claim, whether or not it is true.
    fn prove(&self, claimed: Claimed) -> Vec<u8> {
        let key = &self.keys.evaluation;
        attempt_forgery(&self.scheme, key, &self.signed, claimed, &mut seeded(3))
            .unwrap()
            .to_bytes()
    }

    fn claim(id: &TableId, claimed: Claimed) -> TableClaim {
        let question = match claimed {
            Claimed::Query(query, answer) => {
                Question::Query(restate::argument(&query.argument(answer).unwrap()))
            }
            Claimed::Program(program, result) => {
                Question::Program(restate::program(program), result.to_vec())
            }
        };
        TableClaim { name: id.name().to_vec(), schema: restate::schema(id.schema()), question }
    }

    /// The independent verdict, which the library's must match.
    fn verdict_on(&self, id: &TableId, claimed: Claimed, proof: &[u8]) -> Checked {
        let (scheme, key) = (&self.scheme, &self.keys.verifying);
        let verdict = verify_table(&key.to_bytes(), proof, &Self::claim(id, claimed));
        let library = TableProof::from_bytes(proof).and_then(|proof| match claimed {
            Claimed::Query(query, answer) => {
                scheme.verify_query(key, id.name(), query, answer, &proof)
            }
            Claimed::Program(program, result) => {
                scheme.verify_table_program(key, id, program, result, &proof)
            }
        });
        assert_eq!(verdict.is_ok(), library.is_ok(), "{verdict:?} but {library:?}");
        verdict
    }

    fn verdict(&self, claimed: Claimed, proof: &[u8]) -> Checked {
        self.verdict_on(self.signed.id(), claimed, proof)
    }

    fn accepts(&self, select: &Select) {
        let (query, answer) = self.answer(select);
        let claimed = Claimed::Query(&query, &answer);
        assert_eq!(self.verdict(claimed, &self.prove(claimed)), Ok(()), "{select:?}");
    }

    fn accepts_program(&self, program: &Program) {
        let result = self.signed.table().run(program).unwrap();
        let claimed = Claimed::Program(program, &result);
        assert_eq!(self.verdict(claimed, &self.prove(claimed)), Ok(()), "{program:?}");
    }
}

/// The file with its unauthenticated `question` replaced, as a forger would.
fn relabelled(proof: &[u8], question: hs_core::Fingerprint) -> Vec<u8> {
    let proof = TableProof::<Sumcheck>::from_bytes(proof).unwrap();
    let (certificate, witness) = (proof.certificate().clone(), proof.witness().clone());
    TableProof::<Sumcheck>::from_parts(proof.key_fingerprint(), question, certificate, witness)
        .to_bytes()
}

#[test]
fn accepts_queries() {
    let server = Server::new(&queries::table(ROWS));
    queries::all().iter().for_each(|select| server.accepts(select));

    let one_row = Server::new(&queries::table(1));
    [queries::by_team(3), queries::median()].iter().for_each(|select| one_row.accepts(select));
}

#[test]
fn accepts_programs() {
    let server = Server::new(&queries::table(ROWS));
    let (pay, hours) = (PAY * ROWS, HOURS * ROWS);
    server.accepts_program(&sparse(&[hours, hours + 6, hours + 2]));
    server.accepts_program(&sparse(&[pay + 1, hours + 6, pay + 6, hours]));
}

#[test]
fn accepts_several_blocks() {
    let cells = Cells::from(Vec::from_iter((0..LONG as i64).map(|row| row * row % 3)));
    let team = Column::new("team", Kind::Number(0), 0..=2);
    let pay = Column { name: "pay".into(), steps: false, ..team.clone() };
    let server = Server::new(&Table::new(vec![(team, cells.clone()), (pay, cells)]).unwrap());
    server.accepts(&Select { group_by: vec![TEAM], ..queries::total() });
}

#[test]
fn rejects_altered_proofs() {
    let server = Server::new(&queries::table(3));
    let (query, answer) = server.answer(&queries::total());
    let claimed = Claimed::Query(&query, &answer);
    let proof = server.prove(claimed);
    assert_eq!(server.verdict(claimed, &alter::resealed(&proof)), Ok(()));

    let refusals: BTreeSet<_> = alter::proofs(&proof)
        .iter()
        .map(|(what, proof)| server.verdict(claimed, proof).expect_err(what))
        .collect();
    let common =
        ["same key", "question", "shape", "length", "point", "Z is the identity", "certificate"];
    assert_eq!(refusals, common.into_iter().chain(CHECKS).collect());
}

#[test]
fn rejects_false_answers_with_the_old_proof_or_a_new_one() {
    let server = Server::new(&queries::table(ROWS));
    type Lie = fn(&mut Answer);
    let lies: [(Select, Lie); 6] = [
        (queries::total(), |answer| *answer.groups[0].sums.last_mut().unwrap() += 1),
        (queries::by_team(3), |answer| drop(answer.groups.remove(0))),
        (queries::by_team(3), |answer| answer.groups[1].key = vec![Some(1)]),
        (queries::threshold(6), |answer| answer.groups[0].facts[0] = Some(false)),
        (queries::threshold(7), |answer| answer.groups[0].facts[0] = Some(true)),
        (queries::median(), |answer| answer.groups[0].ranks.fill(Some(36))),
    ];
    for (select, lie) in lies {
        let (query, mut answer) = server.answer(&select);
        let honest = server.prove(Claimed::Query(&query, &answer));
        lie(&mut answer);
        let claimed = Claimed::Query(&query, &answer);
        assert!(server.verdict(claimed, &honest).is_err(), "{select:?}");
        assert!(server.verdict(claimed, &server.prove(claimed)).is_err(), "{select:?}");
    }
}

#[test]
fn rejects_another_query_with_the_same_answer() {
    let server = Server::new(&queries::table(ROWS));
    let (query, answer) = server.answer(&queries::by_team(1));
    let (other, same_answer) = server.answer(&queries::by_team(2));
    assert_eq!(answer, same_answer);

    let (proof, claimed) =
        (server.prove(Claimed::Query(&query, &answer)), Claimed::Query(&other, &answer));
    assert_eq!(server.verdict(claimed, &proof), Err("question"));
    assert!(server.verdict(claimed, &relabelled(&proof, other.digest())).is_err());
}

#[test]
fn rejects_another_name_or_schema() {
    let server = Server::new(&queries::table(ROWS));
    let (query, answer) = server.answer(&queries::total());
    let proof = server.prove(Claimed::Query(&query, &answer));

    let columns = query.schema().columns().to_vec();
    let mut rescaled = columns.clone();
    rescaled[PAY].kind = Kind::Number(2);
    for (name, columns, rows, check) in [
        (&b"stuff"[..], &columns, ROWS, "certificate"),
        (NAME, &rescaled, ROWS, "certificate"),
        (NAME, &columns, ROWS + 1, "certificate"),
        (NAME, &columns, 2 * ROWS + 1, "rows"),
    ] {
        let schema = Schema::new(columns.clone(), rows).unwrap();
        let query = Query::compile(&schema, &queries::total()).unwrap();
        let (id, proof) = (TableId::new(name, &schema), relabelled(&proof, query.digest()));
        assert_eq!(server.verdict_on(&id, Claimed::Query(&query, &answer), &proof), Err(check));
    }
}

/// The prover runs honestly, but on what the signer never put under this certificate.
#[test]
fn rejects_a_proof_from_other_cells() {
    let table = |cells: [i64; 3]| {
        let column = |name| (Column::new(name, Kind::Number(0), 0..=9), cells.to_vec().into());
        Table::new(vec![column("team"), column("pay")]).unwrap()
    };
    let (mut server, other) = (Server::new(&table([1, 2, 3])), table([1, 2, 4]));
    let honest = server.signed.clone();
    let again = server.scheme.sign_table(&server.keys.signing, NAME, &other, &mut seeded(4));
    for (signing, check) in [(&honest, "opening"), (&again.unwrap(), "tag")] {
        let (certificate, state) = (honest.certificate().clone(), signing.state().clone());
        let key = honest.key_fingerprint();
        server.signed = SignedTable::from_parts(key, NAME, other.clone(), certificate, state);
        let (query, answer) = server.answer(&queries::total());
        let claimed = Claimed::Query(&query, &answer);
        assert_eq!(server.verdict(claimed, &server.prove(claimed)), Err(check));
    }
}

#[test]
fn rejects_keys_that_repeat_or_leave_their_range() {
    let server = Server::new(&queries::table(ROWS));
    let (query, answer) = server.answer(&queries::by_team(3));
    let claimed = Claimed::Query(&query, &answer);
    let (key, proof) = (server.keys.verifying.to_bytes(), server.prove(claimed));

    // The last team is 2, and 18 has the same digit.
    for (cell, check) in [(0, "key order"), (18, "key range")] {
        let mut claim = Server::claim(server.signed.id(), claimed);
        let Question::Query(argument) = &mut claim.question else { unreachable!() };
        argument.answer.last_mut().unwrap().key = vec![Some(cell)];
        assert_eq!(verify_table(&key, &proof, &claim), Err(check));

        let mut answer = answer.clone();
        answer.groups.last_mut().unwrap().key = vec![Some(cell)];
        assert!(query.argument(&answer).is_err());
    }
}

#[test]
fn rejects_programs_and_results_that_a_table_does_not_admit() {
    let server = Server::new(&queries::table(ROWS));
    let reading = |last| sparse(&[PAY * ROWS, PAY * ROWS + 1, last]);
    let program = reading(HOURS * ROWS);
    let y = server.signed.table().run(&program).unwrap().remove(0);
    let proof = server.prove(Claimed::Program(&program, std::slice::from_ref(&y)));

    let order: BigInt = server.keys.verifying.info().modulus().unwrap().clone();
    for (program, y, check) in [
        (&program, &y + 1, "challenge"),
        (&program, &y + order, "result range"),
        (&reading(HOURS * ROWS + 1), y.clone(), "challenge"),
        (&reading(BONUS * ROWS), y.clone(), "missing cells"),
        (&reading(6 * ROWS), y.clone(), "slots"),
    ] {
        let proof = relabelled(&proof, program.digest());
        assert_eq!(server.verdict(Claimed::Program(program, &[y]), &proof), Err(check));
    }
}
