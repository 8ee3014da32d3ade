//! Shapes proved by a server that lies in its advice, and the requirements that it thereby breaks.

use std::collections::BTreeSet;

use hs_core::{
    BigInt,
    rng::{Seed, seeded},
};
use hs_curve::{Scalar, reduce, traits::*};
use hs_query::{Bounds, ServedPart, SignedTable, Table, TableScheme};

use super::{
    cases::{MEDIUM, SCHEME, SMALL},
    sql::STAFF,
};
use crate::{
    argument::{
        Stages, argue,
        gadgets::Int,
        knowledge::Knowledge,
        placement::{Signer, Signing},
        server::Server,
        shape::{FrameId, Rows, Shape, Wire},
        witness::{Challenges, Held, Witness},
    },
    proof::{Prover, Replay},
    table::{Served, subject},
    transcript::{Context, Transcript},
};

/// Other advice than one of a shape's hints gives. All later hints go on from it.
#[derive(Clone)]
pub struct Lie {
    hint: usize,
    row: Option<usize>,
    value: BigInt,
}

/// The hint with this number gives `value` on every row. If it gives digits, the highest takes
/// whatever does not fit the others.
pub fn lie(hint: usize, value: impl Into<BigInt>) -> Lie {
    Lie { hint, row: None, value: value.into() }
}

impl Lie {
    pub fn on_row(self, row: usize) -> Self {
        Self { row: Some(row), ..self }
    }

    fn tell(&self, shape: &Shape, wire: Wire, held: &mut Held) {
        let wires = &shape.hints[self.hint].0;
        if !wires.contains(&wire) {
            return;
        }
        let higher: BigInt = &self.value >> (2 * (wire - wires.start));
        let value = reduce(&if wire + 1 == wires.end { higher } else { higher & BigInt::from(3) });
        let mut numbers = held.column().scalars(0..held.column().rows());
        match self.row {
            Some(row) => numbers[row] = value,
            None => numbers.fill(value),
        }
        *held = Held::Wide(numbers);
    }
}

/// The names of the requirements that the server breaks. **A real proof is made too, and the
/// verifier must accept it just if there are none.**
pub fn broken(shape: Shape, knowledge: &Knowledge<'_>, lies: &[Lie]) -> Vec<&'static str> {
    let is_long = knowledge.tables.iter().any(|table| table.rows() > 64);
    let keys = if is_long { &*MEDIUM } else { &*SMALL };
    let layout = keys.verifying.material().layout(keys.verifying.info().limits()).unwrap();
    let tables = knowledge.tables.iter().enumerate();
    let tables =
        tables.flat_map(|(table, it)| it.parts().iter().map(move |part| (table, part.table)));
    let signer = Signer { signing: 0, layout };
    let signing =
        |(table, cells): (_, &Table)| Signing { table, rows: cells.schema().rows(), signer };
    let stages = Stages::new(shape, &Vec::from_iter(tables.clone().map(signing)), signer);
    let shape = &stages.shape;
    let tamper = |wire, held: &mut Held| lies.iter().for_each(|lie| lie.tell(shape, wire, held));
    let witness = || Witness { tamper: Some(&tamper), ..Witness::new(shape, knowledge) };

    let (mut plain, rng) = (witness(), &mut seeded(1));
    plain.challenges = Challenges(std::array::from_fn(|_| Scalar::random(&mut *rng)));
    (0..2).for_each(|stage| plain.advise(stage).unwrap());
    let rows = |frame: FrameId| shape.frames[frame].size.max(plain.rows(frame));
    let entries = |&wire: &Wire| plain.values(wire, 0..rows(shape.frame_of(wire)));
    let zeros = shape.zeros.iter().filter(|it| entries(&it.1).iter().any(|x| !x.is_zero_vartime()));
    let is_unbalanced =
        |wires: &[Wire]| wires.iter().flat_map(entries).sum::<Scalar>() != Scalar::ZERO;
    let sums = shape.sums.iter().filter(|it| is_unbalanced(&it.1));
    let names = BTreeSet::from_iter(zeros.map(|it| it.0).chain(sums.map(|it| it.0)));

    let sign = |(_, table)| SCHEME.sign_table(&keys.signing, b"data", table, rng).unwrap();
    let signed: Vec<SignedTable<_>> = tables.map(sign).collect();
    let key = keys.verifying.fingerprint();
    let signings = signed.iter().map(|it| (subject(key, it.id()), it.certificate()));
    let context = Context { key, signings: signings.collect(), circuit: [0; 32], result: [0; 32] };
    // A shape with no table still needs a key.
    let spare = SCHEME.sign_table(&keys.signing, b"spare", &STAFF, &mut seeded(1)).unwrap();
    let parts =
        ServedPart::wholes(&keys.evaluation, &Vec::from_iter(signed.iter().chain([&spare])));
    let served = Served(&parts);

    let (server, coins) = (keys.evaluation.material(), Seed::derive("test", &[]));
    let mut prover = Prover::new(vec![server; parts.len()], Transcript::new(&context), &coins);
    let mut secrets = Server::new(&stages, witness(), &served, seeded(2));
    let ending = argue(&mut prover, &stages, Some(&mut secrets)).unwrap();
    let proof = prover.finish(ending).unwrap();

    let mut verifier =
        Replay::new(vec![keys.verifying.material(); parts.len()], context, &proof).unwrap();
    let ending = argue(&mut verifier, &stages, None).unwrap();
    assert_eq!(verifier.finish(ending).unwrap().check().is_ok(), names.is_empty(), "{names:?}");
    names.into_iter().collect()
}

/// The same for the shape that `write` gives, on a frame that is direct and on one that is not.
pub fn broken_by(lies: &[Lie], write: impl Fn(&mut Shape, FrameId)) -> Vec<&'static str> {
    let [direct, summed] = [(1, true), (257, false)].map(|(size, is_direct)| {
        let mut shape = Shape::new();
        let frame = shape.frame(Rows::Public, size);
        write(&mut shape, frame);
        let shape = shape.finish();
        assert_eq!(shape.frames[frame].is_direct, is_direct);
        broken(shape, &Knowledge::default(), lies)
    });
    assert_eq!(direct, summed);
    direct
}

/// Advice that is `value` on every row, and is taken to be from `−most` to `most`. It is one hint.
pub fn input(
    shape: &mut Shape,
    frame: FrameId,
    value: impl Into<BigInt>,
    most: impl Into<BigInt>,
) -> Int {
    let (value, most) = (reduce(&value.into()), most.into());
    let wire = shape.given(frame, move |_, _| value);
    shape.int(wire, Bounds::new(-&most, most))
}

/// Advice that has these `values`, one for each row. It is one hint.
pub fn inputs(shape: &mut Shape, frame: FrameId, values: &'static [u64]) -> Int {
    let wire = shape.given(frame, |_, row| values[row].into());
    shape.int(wire, Bounds::new(0, 255))
}

/// The name of the requirement that [`claim`] makes.
pub const CLAIM: &str = "the claimed result";

/// Requires that `result` is `value`.
pub fn claim(shape: &mut Shape, result: &Int, value: impl Into<BigInt>) {
    let value = shape.int_constant(result.frame, &value.into());
    shape.require_equal(CLAIM, result, &value);
}

/// What an honest server breaks.
pub const NONE: [&str; 0] = [];
