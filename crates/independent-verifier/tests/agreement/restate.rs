//! The library's statements, copied field by field into the independent verifier's types.

use hs_core::program::Gate;
use hs_independent_verifier as other;
use hs_query::{
    Answer, Input, Kind, Query, Schema,
    v1::{Argument, Check, Step},
};

pub fn program(program: &hs_core::Program) -> other::Program {
    let gates = program.gates().iter().cloned().map(|gate| match gate {
        Gate::Input(slot) => other::Gate::Input(slot),
        Gate::Linear { terms, constant } => other::Gate::Linear { terms, constant },
        Gate::Product(left, right) => other::Gate::Product(left, right),
    });
    other::Program { gates: gates.collect(), outputs: program.outputs().to_vec() }
}

/// A table of one part, under the first key.
pub fn table(name: impl AsRef<[u8]>, schema: &Schema) -> other::Table {
    other::Table { parts: vec![part(0, name, schema)] }
}

pub fn part(key: usize, name: impl AsRef<[u8]>, schema: &Schema) -> other::Part {
    let columns = schema.columns().iter().cloned().map(|column| other::Column {
        name: column.name,
        kind: match column.kind {
            Kind::Number(scale) => other::Kind::Number(scale),
            Kind::Category(labels) => other::Kind::Category(labels),
            Kind::Text => other::Kind::Text,
            Kind::Boolean => other::Kind::Boolean,
            Kind::Date => other::Kind::Date,
            Kind::Timestamp => other::Kind::Timestamp,
            Kind::FineTimestamp => other::Kind::FineTimestamp,
        },
        min: column.min,
        max: column.max,
        steps: column.steps,
        nullable: column.nullable,
        unique: column.unique,
        calendar: column.calendar,
    });
    let schema = other::Schema { columns: columns.collect(), rows: schema.rows() };
    other::Part { key, name: name.as_ref().to_vec(), schema }
}

pub fn reduction(query: &Query, answer: &Answer) -> other::Reduction {
    let (mut encoded, mut shape) = (Vec::new(), Vec::new());
    ciborium::into_writer(answer, &mut encoded).unwrap();
    ciborium::into_writer(&hs_sumcheck::internals::shape(query, answer).unwrap(), &mut shape)
        .unwrap();
    other::Reduction { query_digest: *query.digest().as_bytes(), answer: encoded, shape }
}

pub fn argument(argument: &Argument) -> other::v1::Argument {
    let answer = argument.answer().iter().cloned().map(|group| other::v1::Group {
        key: group.key,
        sums: group.sums,
        ranks: group.ranks,
        facts: group.facts,
    });
    let circuit = argument.circuit().gates().iter().cloned().map(|gate| match gate {
        hs_query::Gate::Input(input) => other::v1::RowGate::Input(match input {
            Input::Live => other::Input::Live,
            Input::Value(column) => other::Input::Value(column),
            Input::Present(column) => other::Input::Present(column),
            Input::Digit { column, position, set } => other::Input::Digit { column, position, set },
            Input::Among(..) | Input::Field(..) => unreachable!("version 1 has neither"),
        }),
        hs_query::Gate::Linear(terms) => other::v1::RowGate::Linear(terms),
        hs_query::Gate::Product(left, right) => other::v1::RowGate::Product(left, right),
    });
    let steps = argument.steps().iter().cloned().map(|step| match step {
        Step::Known(number) => other::v1::Step::Known(number),
        Step::Hidden => other::v1::Step::Hidden,
        Step::Linear(terms) => other::v1::Step::Linear(terms),
        Step::Product(left, right) => other::v1::Step::Product(left, right),
    });
    let checks = argument.checks().iter().map(|check| match *check {
        Check::Zero(step) => other::v1::Check::Zero(step),
        Check::NotZero(step) => other::v1::Check::NotZero(step),
        Check::NotNegative { step, bits } => other::v1::Check::Bits(step, bits as usize),
    });
    other::v1::Argument {
        query_digest: *argument.query().digest().as_bytes(),
        answer: answer.collect(),
        circuit: circuit.collect(),
        filter: argument.filter(),
        terms: argument.terms().to_vec(),
        keys: argument.query().keys().to_vec(),
        steps: steps.collect(),
        checks: checks.collect(),
    }
}
