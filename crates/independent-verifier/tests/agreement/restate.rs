//! The library's statements, copied field by field into the independent verifier's types.

use hs_core::program::Gate;
use hs_independent_verifier as other;
use hs_query::{Argument, Check, Input, Kind, Schema, Step};

pub fn program(program: &hs_core::Program) -> other::Program {
    let gates = program.gates().iter().cloned().map(|gate| match gate {
        Gate::Input(slot) => other::Gate::Input(slot),
        Gate::Linear { terms, constant } => other::Gate::Linear { terms, constant },
        Gate::Product(left, right) => other::Gate::Product(left, right),
    });
    other::Program { gates: gates.collect(), outputs: program.outputs().to_vec() }
}

pub fn schema(schema: &Schema) -> other::Schema {
    let columns = schema.columns().iter().cloned().map(|column| other::Column {
        name: column.name,
        kind: match column.kind {
            Kind::Number(scale) => other::Kind::Number(scale),
            Kind::Category(labels) => other::Kind::Category(labels),
            Kind::Date => other::Kind::Date,
            Kind::Timestamp => other::Kind::Timestamp,
        },
        min: column.min,
        max: column.max,
        steps: column.steps,
        nullable: column.nullable,
    });
    other::Schema { columns: columns.collect(), rows: schema.rows() }
}

pub fn argument(argument: &Argument) -> other::Argument {
    let answer = argument.answer().groups.iter().cloned().map(|group| other::Group {
        key: group.key,
        sums: group.sums,
        ranks: group.ranks,
        facts: group.facts,
    });
    let circuit = argument.circuit().gates().iter().cloned().map(|gate| match gate {
        hs_query::Gate::Input(input) => other::RowGate::Input(match input {
            Input::Live => other::Input::Live,
            Input::Value(column) => other::Input::Value(column),
            Input::Present(column) => other::Input::Present(column),
            Input::Digit { column, position, set } => other::Input::Digit { column, position, set },
        }),
        hs_query::Gate::Linear(terms) => other::RowGate::Linear(terms),
        hs_query::Gate::Product(left, right) => other::RowGate::Product(left, right),
    });
    let steps = argument.steps().iter().cloned().map(|step| match step {
        Step::Known(number) => other::Step::Known(number),
        Step::Hidden => other::Step::Hidden,
        Step::Linear(terms) => other::Step::Linear(terms),
        Step::Product(left, right) => other::Step::Product(left, right),
    });
    let checks = argument.checks().iter().map(|check| match *check {
        Check::Zero(step) => other::Check::Zero(step),
        Check::NotZero(step) => other::Check::NotZero(step),
        Check::NotNegative { step, bits } => other::Check::Bits(step, bits as usize),
    });
    other::Argument {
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
