//! The two circuits of a query's plan, which are over the integers, as columns of a shape.

use std::collections::HashMap;

use hs_core::BigInt;
use hs_curve::{Scalar, reduce, traits::*};
use hs_query::{
    Bounds, Gate, Input, Kind, LABEL_BITS, Value, label_number,
    plan::{Plan, Quantity, Sign},
};

use super::{
    gadgets::{Int, order::Place},
    knowledge::Listing,
    shape::{self, FrameId, Shape, Wire},
    witness::Witness,
};
use crate::circuit::cone;

/// A wire of one of the plan's circuits.
type PlanWire = hs_query::Wire;

/// `root` and what it depends on, as far as that is not `done`, in an order in which it can be made.
fn pending<I>(
    gates: &[Gate<I>],
    root: PlanWire,
    done: impl Fn(&PlanWire) -> bool,
    of_input: impl Fn(&I) -> Vec<PlanWire>,
) -> Vec<PlanWire> {
    let mut wires = cone([root], |wire| match &gates[wire] {
        _ if done(&wire) => vec![],
        Gate::Input(input) => of_input(input),
        Gate::Linear(terms) => terms.iter().map(|term| term.1).collect(),
        Gate::Product(left, right) => vec![*left, *right],
    });
    wires.retain(|wire| !done(wire));
    wires
}

/// The row circuit, on the frame of its table. Its sums fit the field, so it needs no limbs.
pub(crate) struct TableRows<'a> {
    pub plan: &'a Plan,
    pub frame: FrameId,
    wires: HashMap<PlanWire, Wire>,
    inputs: HashMap<Input, Wire>,
}

impl<'a> TableRows<'a> {
    pub fn new(shape: &mut Shape, plan: &'a Plan) -> Self {
        let frame = shape.table(0, plan.schema());
        Self {
            plan,
            frame,
            wires: HashMap::new(),
            inputs: [(Input::Live, shape.live(frame))].into(),
        }
    }

    pub fn signed(&mut self, shape: &mut Shape, input: Input) -> Wire {
        let frame = self.frame;
        *self
            .inputs
            .entry(input)
            .or_insert_with_key(|input| shape.push(frame, shape::Gate::Signed(input.clone())))
    }

    fn present(&mut self, shape: &mut Shape, column: usize) -> Option<Wire> {
        self.plan.schema().columns()[column]
            .nullable
            .then(|| self.signed(shape, Input::Present(column)))
    }

    /// The columns of a row's key, as [`Groups::key`] has them.
    pub fn key(&mut self, shape: &mut Shape) -> Vec<Wire> {
        let keys = self.plan.keys();
        let parts = |&column: &usize| {
            [self.present(shape, column), Some(self.signed(shape, Input::Value(column)))]
        };
        keys.iter().flat_map(parts).flatten().collect()
    }

    pub fn wire(&mut self, shape: &mut Shape, root: PlanWire) -> Wire {
        let gates = self.plan.row_circuit().gates();
        for wire in pending(gates, root, |wire| self.wires.contains_key(wire), |_| vec![]) {
            let column = match &gates[wire] {
                Gate::Input(Input::Among(column, labels)) => self.among(shape, *column, labels),
                Gate::Input(input) => self.signed(shape, input.clone()),
                Gate::Linear(terms) => shape
                    .linear(self.frame, terms.iter().map(|(c, it)| (reduce(c), self.wires[it]))),
                Gate::Product(left, right) => shape.mul(self.wires[left], self.wires[right]),
            };
            self.wires.insert(wire, column);
        }
        self.wires[&root]
    }

    /// A cell is among some labels where the product of its differences from them is zero.
    fn among(&mut self, shape: &mut Shape, column: usize, labels: &[String]) -> Wire {
        let (cell, live) = (self.signed(shape, Input::Value(column)), shape.live(self.frame));
        let mut product = live;
        for label in labels {
            let difference = shape
                .linear(self.frame, [(Scalar::ONE, cell), (-reduce(&label_number(label)), live)]);
            product = shape.mul(product, difference);
        }
        let present = self.present(shape, column).unwrap_or(live);
        shape.vanishes(product, present)
    }
}

/// The group circuit, on a frame with a row for each of some groups.
pub(crate) struct Groups<'a> {
    pub plan: &'a Plan,
    pub frame: FrameId,
    pub listing: Listing,
    /// For each key, whether it has a cell if it may lack one, and its number.
    keys: Vec<(Option<Int>, Int)>,
    pub sums: Vec<Int>,
    /// The caller adds them.
    pub ranks: Vec<Int>,
    wires: HashMap<PlanWire, Int>,
    /// For each sort key that is printed, the rank of each row by it.
    printed_places: Vec<Option<Vec<usize>>>,
}

impl<'a> Groups<'a> {
    /// Advice for the groups' keys and sums, **which the caller must tie to the table**. If they are
    /// the groups of these rows of the `answer`, the keys that it prints are public.
    pub fn new(
        shape: &mut Shape,
        plan: &'a Plan,
        frame: FrameId,
        answer: Option<&[Vec<Value>]>,
    ) -> Self {
        let listing = if answer.is_some() { Listing::Shown } else { Listing::All };
        let key = |(key, &column): (usize, &usize)| {
            let column = &plan.schema().columns()[column];
            if let Some(rows) = answer.filter(|_| plan.printed_keys[key].is_some()) {
                let cells: Vec<_> = rows.iter().map(|row| plan.printed_key(key, row)).collect();
                let present: Vec<_> =
                    cells.iter().map(|cell| BigInt::from(cell.is_some())).collect();
                let numbers: Vec<_> = cells.into_iter().map(Option::unwrap_or_default).collect();
                return (
                    column.nullable.then(|| shape.int_public(frame, &present)),
                    shape.int_public(frame, &numbers),
                );
            }
            let mut given = |bounds: Bounds, part: fn(&BigInt) -> Scalar| {
                let number = move |witness: &Witness<'_>, row| {
                    let cell =
                        witness.knowledge.listed(listing, row).and_then(|it| it.0[key].as_ref());
                    cell.map_or(Scalar::ZERO, part)
                };
                let wire = shape.given(frame, number);
                shape.int(wire, bounds)
            };
            let bounds = match column.kind {
                Kind::Text => Bounds::new(0, (BigInt::from(1) << LABEL_BITS) - 1),
                _ if column.nullable => Bounds::new(column.min, column.max).or_zero(),
                _ => Bounds::new(column.min, column.max),
            };
            (
                column.nullable.then(|| given(Bounds::new(0, 1), |_| Scalar::ONE)),
                given(bounds, reduce),
            )
        };
        let keys = plan.keys().iter().enumerate().map(key).collect();

        let sum = |(index, term): (usize, &hs_query::plan::Term)| {
            let wire = shape.given(frame, move |witness, row| {
                witness
                    .knowledge
                    .listed(listing, row)
                    .map_or(Scalar::ZERO, |it| reduce(&it.1.sums[index]))
            });
            shape.int(wire, term.bounds.clone())
        };
        let sums = plan.terms().iter().enumerate().map(sum).collect();
        let places =
            |key| plan.places(key, answer.filter(|_| plan.order[key].ascending.is_empty())?);
        let printed_places = (0..plan.order.len()).map(places).collect();
        Self {
            plan,
            frame,
            listing,
            keys,
            sums,
            ranks: vec![],
            wires: HashMap::new(),
            printed_places,
        }
    }

    /// The parts of a group's key. The server lists groups in their order.
    pub fn key_parts(&self) -> Vec<Int> {
        self.keys
            .iter()
            .flat_map(|(present, number)| present.iter().chain([number]))
            .cloned()
            .collect()
    }

    /// The same, as columns.
    pub fn key(&self, shape: &mut Shape) -> Vec<Wire> {
        self.key_parts().iter().map(|part| shape.residue(part)).collect()
    }

    /// Each group's place by `ORDER BY`. Hidden text has the place that the verifier gives it.
    pub fn place(&mut self, shape: &mut Shape) -> Place {
        let (plan, mut place) = (self.plan, Place::new());
        for (index, key) in plan.order.iter().enumerate() {
            if let Some(ranks) = &self.printed_places[index] {
                let ranks: Vec<_> = ranks.iter().map(|&rank| BigInt::from(rank)).collect();
                place.push([
                    shape.int_public(self.frame, &ranks),
                    shape.int_constant(self.frame, &1.into()),
                ]);
            }
            for fraction in &key.ascending {
                place.push(fraction.map(|wire| {
                    let number = self.int(shape, wire);
                    shape.compact(&number)
                }));
            }
        }
        place
    }

    /// A wire that is 0 or 1.
    pub fn bit(&mut self, shape: &mut Shape, wire: PlanWire) -> Wire {
        let number = self.int(shape, wire);
        shape.residue(&number)
    }

    pub fn int(&mut self, shape: &mut Shape, root: PlanWire) -> Int {
        let circuit = self.plan.group_circuit();
        let operands = |quantity: &Quantity| match *quantity {
            Quantity::Outcome(_, wire) | Quantity::FloorRoot(wire) => vec![wire],
            Quantity::Floor(top, bottom) => vec![top, bottom],
            _ => vec![],
        };
        for wire in pending(circuit.gates(), root, |wire| self.wires.contains_key(wire), operands) {
            let (wires, bounds) = (&self.wires, circuit.bounds(wire));
            let number = match &circuit.gates()[wire] {
                Gate::Input(quantity) => self.input(shape, *quantity, bounds),
                Gate::Linear(terms) => shape.int_sum(
                    self.frame,
                    &Vec::from_iter(terms.iter().map(|(c, it)| (c.clone(), &wires[it]))),
                ),
                Gate::Product(left, right) => shape.int_mul(&wires[left], &wires[right]),
            };
            self.wires.insert(wire, number.within(bounds));
        }
        self.wires[&root].clone()
    }

    fn input(&self, shape: &mut Shape, quantity: Quantity, bounds: &Bounds) -> Int {
        let wires = &self.wires;
        match quantity {
            Quantity::One => shape.int_constant(self.frame, &1.into()),
            Quantity::Sum(term) => self.sums[term].clone(),
            Quantity::Key(key) => self.keys[key].1.clone(),
            Quantity::HasKey(key) => self.keys[key].0.clone().expect("the key may be missing"),
            Quantity::Rank(rank) => self.ranks[rank].clone(),
            Quantity::Floor(top, bottom) => shape.floor(&wires[&top], &wires[&bottom], bounds),
            Quantity::FloorRoot(square) => shape.floor_root(&wires[&square], bounds),
            Quantity::Outcome(test, subject) => {
                let outcome = match test {
                    Sign::Zero => shape.is_zero(&wires[&subject]),
                    Sign::NotNegative => shape.not_negative(&wires[&subject]),
                };
                shape.int_of_bit(outcome)
            }
        }
    }
}
