//! Tables in parts, under several keys.

use std::sync::LazyLock;

use hs_core::{
    Error, Keys, Limits, Scheme,
    rng::{Seed, seeded},
};
use hs_curve::{Scalar, traits::*};
use hs_query::{
    Answer, Column, Kind, Query, Schema, ServedPart, SignedTable, Table, TablePart, TableProof,
    TableScheme, TableVerifier, crew::Crew, implement::Claimed,
};
use hs_sql::Statement;

use super::{
    cases::{SCHEME, SMALL},
    cheat::{Case, Cheat, Cheater},
    hiding::shape,
    simulator::simulate_parts,
};
use crate::{
    Sumcheck,
    proof::{Ending, Replayed},
    table,
    witness::Witness,
};

/// Its blocks are shorter than those of [`SMALL`].
static OTHER: LazyLock<Keys<Sumcheck>> =
    LazyLock::new(|| SCHEME.keygen(&Limits::new(16, 0..=1), &mut seeded(9)).unwrap());

pub fn cells(values: &[i64]) -> Table {
    let schema = Schema::new(vec![Column::new("x", Kind::Number(0), 0..=99)], 1).unwrap();
    Table::of_schema(schema.with_rows(values.len()).unwrap(), vec![values.to_vec().into()]).unwrap()
}

#[derive(Clone)]
struct PartsCase {
    parts: Vec<(&'static Keys<Sumcheck>, SignedTable<Sumcheck>)>,
    query: Query,
    answer: Answer,
}

impl PartsCase {
    /// Five parts of two signers, of which one is empty and two are alike in size.
    fn new(sql: &str) -> Self {
        let long = Vec::from_iter(0..37);
        let rows: [(_, &[i64]); 5] = [
            (&*OTHER, &[5, 6, 7]),
            (&*SMALL, &long),
            (&*SMALL, &[]),
            (&*OTHER, &[9]),
            (&*OTHER, &[1, 2, 90]),
        ];
        let sign = |(name, (keys, values)): (u8, (&'static Keys<_>, _))| {
            (
                keys,
                SCHEME.sign_table(&keys.signing, &[name], &cells(values), &mut seeded(1)).unwrap(),
            )
        };
        let whole = cells(&rows.map(|part| part.1).concat());
        let query = Statement::compile(sql, "t", whole.schema()).unwrap().query().clone();
        Self {
            parts: (0..).zip(rows).map(sign).collect(),
            answer: query.evaluate(&whole).unwrap(),
            query,
        }
    }

    fn served(&self) -> Vec<ServedPart<'_, Sumcheck>> {
        self.parts
            .iter()
            .map(|(keys, signed)| ServedPart::new(0, &keys.evaluation, signed))
            .collect()
    }

    fn under<K>(&self, key: fn(&Keys<Sumcheck>) -> &K) -> Vec<TablePart<'static, K>> {
        self.parts
            .iter()
            .map(|(keys, signed)| TablePart { table: 0, key: key(keys), id: signed.id().clone() })
            .collect()
    }

    /// The same case, but that the server holds other `values` under one part's signatures.
    fn holding(mut self, part: usize, values: &[i64]) -> Self {
        let old = &self.parts[part].1;
        let (key, name) = (old.key_fingerprint(), old.id().name());
        self.parts[part].1 = SignedTable::from_parts(
            key,
            name,
            cells(values),
            old.certificate().clone(),
            old.state().clone(),
        );
        let all = Vec::from_iter(
            self.parts.iter().flat_map(|it| it.1.table().cells(0).values()).copied(),
        );
        Self { answer: self.query.evaluate(&cells(&all)).unwrap(), ..self }
    }

    fn proof(&self, witness: &Witness) -> TableProof<Sumcheck> {
        let certificates = self.parts.iter().map(|it| it.1.certificate().clone()).collect();
        let key = self.parts[0].1.key_fingerprint();
        TableProof::of_tables(key, self.query.digest(), certificates, vec![witness.clone()])
            .unwrap()
    }
}

impl Case for PartsCase {
    fn argue<'a>(&'a self, cheat: Cheat<'a>) -> (Cheater<'a>, Ending) {
        let (parts, claimed) = (self.served(), Claimed::Query(&self.query, &self.answer));
        let seed = Seed::derive("test", &[]);
        let (instance, coins, prover) = table::start(&parts, claimed, &seed, Crew::Alone).unwrap();
        let mut cheater = Cheater::new(prover, cheat);
        let claim = instance.prove(&mut cheater, &parts, None, &coins).unwrap();
        (cheater, claim)
    }

    fn replay<T>(&self, witness: &Witness, judge: impl Fn(Replayed<'_>) -> T) -> Result<T, Error> {
        let (claimed, proof) = (Claimed::Query(&self.query, &self.answer), self.proof(witness));
        table::replay(&self.under(|keys| &keys.verifying), claimed, &proof).map(judge)
    }
}

const SUM: &str = "SELECT sum(x) FROM t";
/// It has advice on each part, and a hidden frame.
const GROUPED: &str = "SELECT x % 7, median(x) FROM t GROUP BY 1 HAVING count(*) > 6";

#[test]
fn parts_of_one_key_and_length_share_an_opening() {
    let case = PartsCase::new(SUM);
    let (_, ending) = case.argue(Cheat::none());
    let lengths = Vec::from_iter(ending.openings.iter().map(|it| (it.key, it.point.len())));
    assert_eq!(lengths, [(0, 2), (1, 6), (0, 0)]);
    assert_eq!(case.outcome(), [""; 0]);
    assert_eq!(PartsCase::new(GROUPED).outcome(), [""; 0]);
}

#[test]
fn other_rows_in_any_part_do_not_open() {
    for (part, values) in [(0, vec![5, 6, 8]), (1, vec![0; 37]), (3, vec![0]), (4, vec![5, 6, 7])] {
        assert_eq!(PartsCase::new(SUM).holding(part, &values).outcome(), ["opening"], "{part}");
    }
}

#[test]
fn one_parts_rows_and_tags_do_not_serve_for_another() {
    let mut case = PartsCase::new(SUM).holding(4, &[5, 6, 7]);
    let (own, state) = (case.parts[4].1.clone(), case.parts[0].1.state().clone());
    let (key, name, table) = (own.key_fingerprint(), own.id().name(), own.table().clone());
    case.parts[4].1 = SignedTable::from_parts(key, name, table, own.certificate().clone(), state);
    assert_eq!(case.outcome(), ["signature"]);
}

#[test]
fn an_empty_part_needs_its_certificate_too() {
    let mut case = PartsCase::new(SUM);
    let (empty, certificate) = (case.parts[2].1.clone(), case.parts[1].1.certificate().clone());
    let (key, name, table) = (empty.key_fingerprint(), empty.id().name(), empty.table().clone());
    case.parts[2].1 = SignedTable::from_parts(key, name, table, certificate, empty.state().clone());
    assert_eq!(case.outcome(), ["certificate"]);
}

#[test]
fn no_share_can_be_moved_to_another_opening() {
    let case = PartsCase::new(SUM);
    let secrets = case.argue(Cheat::none()).0.hidden.len();
    for share in [secrets - 2, secrets - 1] {
        let shift = move |index, value| if index == share { value + Scalar::ONE } else { value };
        let (cheater, claim) = case.argue(Cheat::hiding(shift));
        assert_eq!(case.failures(&cheater.prover.finish(claim).unwrap()), ["opening"]);
    }
}

#[test]
fn a_proof_is_of_just_its_parts_in_their_order() {
    let case = PartsCase::new(SUM);
    let witness = case.witness();
    let verify = |case: &PartsCase, witness: &Witness| {
        let parts = case.under(|keys| &keys.verifying);
        SCHEME.verify_parts(&parts, &case.query, &case.answer, &case.proof(witness))
    };
    verify(&case, &witness).unwrap();
    let (mut swapped, mut shorter) = (case.clone(), case.clone());
    swapped.parts.swap(0, 4);
    shorter.parts.remove(2);
    assert!(verify(&swapped, &witness).is_err() && verify(&shorter, &witness).is_err());

    // Every equation holds of a part that is counted twice.
    let mut twice = case.holding(4, &[5, 6, 7]);
    twice.parts[4] = twice.parts[0].clone();
    assert_eq!(twice.outcome(), [""; 0]);
    assert!(matches!(verify(&twice, &twice.witness()), Err(Error::Rejected(_))));
}

#[test]
fn the_trapdoors_and_the_answer_make_a_proof_with_no_signers_share() {
    for sql in [SUM, GROUPED] {
        let case = PartsCase::new(sql);
        let simulated = simulate_parts(&case.under(|keys| keys), &case.query, &case.answer);
        assert_eq!(shape(&simulated), shape(&case.witness()), "{sql}");
    }
}
