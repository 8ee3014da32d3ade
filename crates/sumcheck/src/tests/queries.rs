//! Provers that cheat about a query.

use hs_core::{program::Builder, rng::seeded};
use hs_curve::{Scalar, traits::*};
use hs_query::{
    BigRational, Cells, Column, Comparison, Expression, Formula, Function, Input, Kind, Predicate,
    Select, SignedTable, Statistic, Strands, Table, TableScheme, TableVerifier, Value,
};

use super::{
    cases::{BLOCK, LARGE, QueryCase, SCHEME, SMALL},
    cheat::{Case, Cheat},
};
use crate::parameters::Layout;

const TEAM: usize = 0;
const PAY: usize = 1;
const HOURS: usize = 2;

/// `team` has two digits and missing cells, `pay` three digits and a sign, `hours` no steps.
fn table_with(rows: usize, pay: impl Fn(i64) -> i64) -> Table {
    let rows = || 0..rows as i64;
    let column = |name, range| Column::new(name, Kind::Number(0), range);
    let teams = rows().map(|i| [None, Some(1), Some(17), Some(18)][i as usize % 4]);
    Table::new(vec![
        (Column { nullable: true, ..column("team", 0..=255) }, teams.collect()),
        (column("pay", -100..=3995), Cells::from(Vec::from_iter(rows().map(pay)))),
        (
            Column { steps: false, ..column("hours", 0..=63) },
            Vec::from_iter(rows().map(|i| i % 41)).into(),
        ),
    ])
    .unwrap()
}

fn pay(row: i64) -> i64 {
    row * 337 % 4001 - 100
}

pub fn table(rows: usize) -> Table {
    table_with(rows, pay)
}

fn number(value: i64) -> Value {
    Value::Number(BigRational::from_integer(value.into()))
}

fn of_pay(statistic: Statistic) -> Function {
    Function::Of(statistic, Expression::Column(PAY))
}

/// `SELECT team, count(*), var_pop(pay) WHERE pay >= least GROUP BY team`
pub fn grouped(least: i64) -> Select {
    Select {
        filter: Some(Predicate::Compare(PAY, Comparison::AtLeast, number(least))),
        group_by: vec![TEAM],
        aggregates: vec![Function::CountRows.into(), of_pay(Statistic::VarPop).into()],
        ..Select::default()
    }
}

pub fn by_team(table: &Table) -> QueryCase {
    QueryCase::new(&SMALL, table, &grouped(300))
}

/// `SELECT avg(pay) >= least`
pub fn average_reaches(table: &Table, least: i64) -> QueryCase {
    let least = Formula::Constant(number(least)).into();
    let outputs = vec![Formula::Compare(Formula::Aggregate(0).into(), Comparison::AtLeast, least)];
    let aggregates = vec![of_pay(Statistic::Avg).into()];
    QueryCase::new(&SMALL, table, &Select { aggregates, outputs, ..Select::default() })
}

/// A table of the same schema in which nobody is paid.
pub fn unpaid(rows: usize) -> Table {
    table_with(rows, |_| 0)
}

#[test]
fn each_signed_strand_is_the_commitment_to_its_rows() {
    let (table, key) = (table(37), &SMALL.evaluation.material().commitment);
    let (strands, case) = (&Strands::of(table.schema()), by_team(&table));
    let mut inputs = vec![Input::Live, Input::Present(TEAM)];
    inputs.extend([TEAM, PAY, HOURS].map(Input::Value));
    for (column, position) in [(TEAM, 0), (TEAM, 1), (PAY, 0), (PAY, 1), (PAY, 2)] {
        inputs.extend((1..16).map(|t| Input::Digit { column, position, set: 0xffff >> t << t }));
    }
    assert_eq!(inputs.len(), strands.count());
    for input in inputs {
        let [(strand, 1)] = input.form(strands).unwrap()[..] else { panic!("{input:?}") };
        let mut rows = [0; 37];
        input.read(&table, 0, &mut rows);
        let held =
            case.signed.state().strand(strands, Layout { variables: 6, rows: 37 }, strand).unwrap();
        assert_eq!(key.commit(6, &rows, held.blinds[0]).unwrap().to_affine(), held.commitments[0]);
    }
}

#[test]
fn queries_and_programs_are_proved_on_either_side_of_a_blocks_end() {
    for rows in [1, 2, BLOCK, BLOCK + 1] {
        let case = QueryCase::new(&LARGE, &table(rows), &grouped(-100));
        assert_eq!(case.outcome(), [""; 0], "{rows} rows");

        let mut b = Builder::new();
        let (pay, hours) = (b.input(2 * rows - 1), b.input(3 * rows - 1));
        let (square, signed) = (b.mul(pay, pay), &case.signed);
        let outputs = [b.mul(square, hours), square];
        let program = b.build(outputs).unwrap();
        let proved = SCHEME.eval_table_program(&LARGE.evaluation, signed, &program, &mut seeded(1));
        let (result, proof) = proved.unwrap();
        SCHEME
            .verify_table_program(&LARGE.verifying, signed.id(), &program, &result, &proof)
            .unwrap();
    }
}

#[test]
fn a_key_of_several_digits_cannot_be_renamed() {
    let case = by_team(&table(37));
    assert_eq!(case.outcome(), [""; 0]);
    // The digits 2 and 1 of 33 are those of 18 in the other order, and NULL is not 0.
    for (row, key) in [(3, 33), (0, 0)] {
        assert_eq!(case.claiming(|rows| rows[row][0] = number(key)).outcome(), ["constraints"]);
    }
}

#[test]
fn a_row_cannot_be_moved_across_the_filter() {
    let honest = by_team(&table(37));
    // Row 1 has the pay 237, just short of the filter.
    let moved = table_with(37, |row| if row == 1 { 300 } else { pay(row) });
    let mut case = QueryCase { answer: honest.query.evaluate(&moved).unwrap(), ..honest };
    assert_eq!(case.outcome(), ["constraints"]);

    let (key, certificate) = (case.signed.key_fingerprint(), case.signed.certificate().clone());
    let mut state = case.signed.state().clone();
    case.signed =
        SignedTable::from_parts(key, "data", moved.clone(), certificate.clone(), state.clone());
    assert_eq!(case.outcome(), ["opening"]);

    // With commitments to the other table too, which anyone can make, only the tags are wrong.
    let other = by_team(&moved).signed.state().clone();
    (state.seed, state.commitments) = (other.seed, other.commitments);
    case.signed = SignedTable::from_parts(key, "data", moved, certificate, state);
    assert_eq!(case.outcome(), ["signature"]);
}

#[test]
fn a_proof_is_for_its_own_constant_even_where_the_answer_is_the_same() {
    let [case, other] = [301, 302].map(|least| QueryCase::new(&SMALL, &table(37), &grouped(least)));
    assert_eq!(case.answer, other.answer);
    assert!(other.failures(&case.witness()).contains(&"challenge"));
}

#[test]
fn only_the_true_outcome_of_a_claim_is_proved() {
    let table = table(37);
    let floor = table.cells(PAY).values().iter().sum::<i64>() / 37;
    for (least, truth) in [(floor, true), (floor + 1, false)] {
        let claiming =
            |truth| average_reaches(&table, least).claiming(|rows| rows[0][0] = Value::Bool(truth));
        assert_eq!(claiming(truth).outcome(), [""; 0]);
        assert_eq!(claiming(!truth).outcome(), ["constraints"]);
    }
}

#[test]
fn no_secret_can_be_changed_alone() {
    let case = by_team(&table(5));
    for target in 0..case.argue(Cheat::none()).0.hidden.len() {
        let change = move |index, value| value + Scalar::from(u64::from(index == target));
        let (cheater, claim) = case.argue(Cheat::hiding(change));
        let witness = cheater.prover.finish(claim).unwrap();
        assert!(case.replay(&witness, |replayed| replayed.check()).unwrap().is_err(), "{target}");
    }
}
