//! Provers that cheat about a query.

use hs_core::{Error, Rejection, program::Builder, rng::seeded};
use hs_curve::{Scalar, traits::*};
use hs_query::{
    Answer, BigRational, Cells, Column, Comparison, Expression, Formula, Function, Group, Input,
    Kind, Predicate, PrivateClaim, Select, SignedTable, Statistic, Strands, Table, TableScheme,
    TableVerifier, Value,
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
    let left = Formula::Aggregate(Box::new(of_pay(Statistic::Avg).into()));
    let claim = PrivateClaim {
        left,
        comparison: Comparison::AtLeast,
        right: Formula::Constant(number(least)),
    };
    QueryCase::new(&SMALL, table, &Select { claims: vec![claim], ..Select::default() })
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
        let [(strand, 1)] = input.form(strands)[..] else { panic!("{input:?}") };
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
fn a_group_cannot_be_dropped_invented_renamed_or_misstated() {
    let case = by_team(&table(37));
    assert_eq!((case.answer.groups.len(), case.outcome()), (4, vec![]));
    let changes: [fn(&mut Vec<Group>); 7] = [
        |groups| drop(groups.remove(0)),
        |groups| drop(groups.remove(3)),
        |groups| groups.clear(),
        |groups| groups.push(Group { key: vec![Some(99)], ..groups[0].clone() }),
        // Its digits 2 and 1 are those of 18 in the other order.
        |groups| groups[3].key = vec![Some(33)],
        |groups| groups[0].key = vec![Some(0)],
        // The total over all groups stays right.
        |groups| {
            groups[1].sums[1] += 1;
            groups[2].sums[1] -= 1;
        },
    ];
    for change in changes {
        assert_eq!(case.claiming(|answer| change(&mut answer.groups)).outcome(), ["constraints"]);
    }
}

#[test]
fn an_answer_that_the_sum_check_would_pass_is_refused_for_its_shape() {
    let (case, witness) = (by_team(&table(37)), by_team(&table(37)).witness());
    let rejection = |change: fn(&mut Answer)| match case.claiming(change).replay(&witness, |_| ()) {
        Err(Error::Rejected(rejection)) => rejection,
        other => panic!("{other:?}"),
    };
    let split = |answer: &mut Answer| {
        answer.groups[3].sums[0] -= 1;
        let sums = vec![1.into(), 0.into(), 0.into()];
        answer.groups.push(Group { sums, ..answer.groups[3].clone() });
    };
    let beyond_its_digits = |answer: &mut Answer| answer.groups[3].key = vec![Some(18 + 256)];
    let empty = |answer: &mut Answer| {
        answer.groups.push(Group {
            key: vec![Some(99)],
            sums: vec![0.into(); 3],
            ..Group::default()
        });
    };
    let more_than_rows = |answer: &mut Answer| {
        let group = |key| Group { key: vec![Some(key)], ..answer.groups[0].clone() };
        answer.groups = (0..38).map(group).collect();
    };
    assert_eq!(rejection(more_than_rows), Rejection::ResultCount);
    assert_eq!(rejection(split), Rejection::ResultOutOfRange);
    assert_eq!(rejection(beyond_its_digits), Rejection::ResultOutOfRange);
    assert_eq!(rejection(empty), Rejection::Equation);
}

#[test]
fn a_row_cannot_be_moved_across_the_filter() {
    let honest = by_team(&table(37));
    // Row 1 has the pay 237, just short of the filter.
    let moved = table_with(37, |row| if row == 1 { 300 } else { pay(row) });
    let mut case = honest.claiming(|answer| *answer = honest.query.evaluate(&moved).unwrap());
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
fn a_median_or_its_absence_cannot_be_misstated() {
    let select = Select { aggregates: vec![Function::Median(PAY).into()], ..grouped(300) };
    let case = QueryCase::new(&SMALL, &table(37), &select);
    assert_eq!(case.outcome(), [""; 0]);
    let changes: [fn(Option<i64>) -> Option<i64>; 3] =
        [|m| m.map(|m| m + 1), |m| m.map(|m| m - 1), |_| None];
    for change in changes {
        let lie = case.claiming(|a| a.groups[1].ranks.iter_mut().for_each(|m| *m = change(*m)));
        assert_eq!(lie.outcome(), ["constraints"]);
    }
}

#[test]
fn only_the_true_outcome_of_a_claim_is_proved() {
    let table = table(37);
    let floor = table.cells(PAY).values().iter().sum::<i64>() / 37;
    for (least, truth) in [(floor, true), (floor + 1, false)] {
        let case = average_reaches(&table, least);
        assert_eq!(
            (&case.answer.groups[0].facts[..], case.outcome()),
            (&[Some(truth)][..], vec![])
        );
        let opposite = case.claiming(|a| a.groups[0].facts[0] = Some(!truth));
        assert_eq!(opposite.outcome(), ["constraints"]);
        // The schema shows that there are rows, so no proof of NULL is even read.
        let null = case.claiming(|a| a.groups[0].facts[0] = None).replay(&case.witness(), |_| ());
        assert!(matches!(null, Err(Error::Rejected(Rejection::Equation))));
    }

    // A hidden sum that makes the claim true meets every condition, and fails the sum-check.
    let case = average_reaches(&table, floor + 1).claiming(|a| a.groups[0].facts[0] = Some(true));
    let raise = |index, sum| if index == 0 { sum + Scalar::from(37) } else { sum };
    let (cheater, claim) = case.argue(Cheat::hiding(raise));
    assert_eq!(cheater.violated(), [cheater.errors().len() - 1]);
    assert_eq!(case.failures(&cheater.prover.finish(claim).unwrap()), ["constraints"]);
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
