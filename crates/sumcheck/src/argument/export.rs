//! A shape as CBOR, for a verifier that shares no code with this one. `docs/cddl/sumcheck.cddl` describes it.

use hs_core::wire::ByteArray;
use hs_curve::Scalar;
use hs_query::Input;
use serde::Serialize;

use super::shape::{self, Rows, Shape, Wire};

#[derive(Serialize)]
struct Frame {
    size: usize,
    table: Option<usize>,
    direct: bool,
    live: Wire,
    total: Wire,
}

#[derive(Serialize)]
#[serde(rename_all = "kebab-case")]
enum Gate {
    Signed(Input),
    KeyDigit(usize, u32, u64),
    Public(Vec<ByteArray<32>>),
    Ones,
    Numbers,
    KeyPowers(Vec<u64>),
    RowPowers,
    Advice,
    Linear(Vec<(ByteArray<32>, Wire)>),
    Fold(usize, Vec<(u64, Wire)>),
    Product(Wire, Wire),
}

#[derive(Serialize)]
struct Exported {
    frames: Vec<Frame>,
    /// Each with its frame and its stage.
    columns: Vec<(usize, usize, Gate)>,
    zeros: Vec<Wire>,
}

pub(crate) fn export(shape: &Shape) -> impl Serialize + use<> {
    let bytes = |scalar: &Scalar| ByteArray(scalar.to_bytes_be());
    let frame = |it: &shape::Frame| {
        let table = if let Rows::Table(number, ..) = it.rows { Some(number) } else { None };
        Frame { size: it.size, table, direct: it.is_direct, live: it.live, total: it.total }
    };
    let gate = |gate: shape::Gate| match gate {
        shape::Gate::Signed(input) => Gate::Signed(input),
        shape::Gate::KeyDigit { column, position, place } => {
            Gate::KeyDigit(column, position, place)
        }
        shape::Gate::Public(numbers) => Gate::Public(numbers.iter().map(bytes).collect()),
        shape::Gate::KeyPowers(exponents) => Gate::KeyPowers(exponents),
        shape::Gate::Ones => Gate::Ones,
        shape::Gate::Numbers => Gate::Numbers,
        shape::Gate::RowPowers => Gate::RowPowers,
        shape::Gate::Advice => Gate::Advice,
        shape::Gate::Linear(terms) => {
            Gate::Linear(terms.iter().map(|(c, it)| (bytes(c), *it)).collect())
        }
        shape::Gate::Fold(challenge, terms) => Gate::Fold(challenge as usize, terms),
        shape::Gate::Product(left, right) => Gate::Product(left, right),
    };
    Exported {
        frames: shape.frames.iter().map(frame).collect(),
        columns: shape.nodes.iter().map(|it| (it.frame, it.stage, gate(it.gate.clone()))).collect(),
        zeros: shape.direct_zeros().collect(),
    }
}
