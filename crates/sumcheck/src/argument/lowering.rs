//! The circuits of a query's plan, which are over the integers, as columns of a shape.

use std::collections::HashMap;

use hs_core::BigInt;
use hs_curve::{Scalar, reduce, traits::*};
use hs_query::{
    Bounds, Gate, Input, label_number,
    plan::{self, ONE, Plan, Quantity, Sign, Vector},
};

use super::{
    gadgets::{Int, matching::Side},
    knowledge::Knowledge,
    shape::{self, FrameId, Rows, Shape, TOP, Wire},
    witness::Held,
};

/// A wire of one of the plan's circuits.
pub(crate) type PlanWire = hs_query::Wire;
/// The index of a view. That of a plan's frame has the frame's number.
pub(crate) type ViewId = usize;

/// The circuit of one of the plan's frames, on a frame of the shape.
pub(crate) struct View {
    /// The plan's frame.
    pub of: usize,
    pub frame: FrameId,
    /// The statement whose answer's rows it has, if it does not have all rows in their own order.
    pub shown: Option<usize>,
    numbers: HashMap<PlanWire, Int>,
}

/// A shape in the making. A wire becomes a column when it is first asked for. An input that comes
/// from another frame is then mere advice, **which a gadget must tie to that frame**.
pub(crate) struct Lowering<'a> {
    pub plan: &'a Plan,
    pub shape: Shape,
    pub views: Vec<View>,
    signed: HashMap<(FrameId, Input), Wire>,
    visits: HashMap<usize, Wire>,
}

impl<'a> Lowering<'a> {
    pub fn new(plan: &'a Plan) -> Self {
        Self {
            plan,
            shape: Shape::new(),
            views: vec![],
            signed: HashMap::new(),
            visits: HashMap::new(),
        }
    }

    pub fn view(&mut self, of: usize, frame: FrameId, shown: Option<usize>) -> ViewId {
        self.views.push(View { of, frame, shown, numbers: HashMap::new() });
        self.views.len() - 1
    }

    pub fn source(&self, view: ViewId) -> &'a plan::Frame {
        &self.plan.frames[self.views[view].of]
    }

    pub fn live(&self, view: ViewId) -> Wire {
        self.shape.live(self.views[view].frame)
    }

    /// Makes an input public.
    pub fn publish(&mut self, view: ViewId, wire: PlanWire, values: &[BigInt]) {
        let number = self.shape.int_public(self.views[view].frame, values);
        self.views[view].numbers.insert(wire, number);
    }

    /// Advice that has an entry of `vector` for each row of the plan's frame.
    pub fn given(
        &mut self,
        view: ViewId,
        vector: impl for<'k> Fn(&'k Knowledge<'k>) -> &'k Vector + Send + Sync + 'static,
    ) -> Wire {
        let View { frame, shown, .. } = self.views[view];
        let advice = self.shape.advice(frame, 0, 1, move |witness, rows| {
            let knowledge = witness.knowledge;
            // A false answer may have more rows than the true one.
            let behind = |row: usize| match shown {
                Some(statement) => knowledge.solution().cuts[statement]
                    .shown
                    .get(row)
                    .copied()
                    .unwrap_or(usize::MAX),
                None => row,
            };
            vec![Held::of(vector(knowledge), rows.map(behind))]
        });
        advice.start
    }

    /// Advice for how many rows find each row by this link.
    pub fn visits(&mut self, link: usize) -> Wire {
        if !self.visits.contains_key(&link) {
            let advice =
                self.given(self.plan.links[link].to, move |knowledge| knowledge.visits(link));
            self.visits.insert(link, advice);
        }
        self.visits[&link]
    }

    /// A wire modulo the field's order.
    pub fn column(&mut self, view: ViewId, wire: PlanWire) -> Wire {
        let number = self.int(view, wire);
        self.shape.residue(&number)
    }

    pub fn columns(
        &mut self,
        view: ViewId,
        wires: impl IntoIterator<Item = PlanWire>,
    ) -> Vec<Wire> {
        wires.into_iter().map(|wire| self.column(view, wire)).collect()
    }

    /// Whether a server could make one of these wires anything but 0 off the real rows.
    pub fn is_loose(&self, view: ViewId, wires: impl IntoIterator<Item = PlanWire>) -> bool {
        let (source, View { frame, shown, .. }) = (self.source(view), &self.views[view]);
        let is_loose = |wire| match source.circuit().input(wire) {
            None | Some(Quantity::One) => false,
            Some(Quantity::Signed(_) | Quantity::Outcome(..)) => shown.is_some(),
            Some(_) => true,
        };
        let is_tested = |wire| matches!(source.circuit().input(wire), Some(Quantity::Outcome(..)));
        *frame != TOP
            && source
                .cone(wires, |wire| shown.is_none() && is_tested(wire))
                .into_iter()
                .any(is_loose)
    }

    /// A wire, and 0 off the real rows.
    pub fn real(&mut self, view: ViewId, wire: PlanWire) -> Wire {
        let column = self.column(view, wire);
        if self.is_loose(view, [wire]) {
            self.shape.product(self.live(view), column)
        } else {
            column
        }
    }

    /// The rows and the key of a side, with no terms.
    pub fn side(&mut self, side: &plan::Side) -> Side {
        let (on, key) =
            (self.real(side.frame, side.on), self.columns(side.frame, side.key.iter().copied()));
        Side { on, key, terms: vec![] }
    }

    pub fn int(&mut self, view: ViewId, root: PlanWire) -> Int {
        let (source, frame) = (self.source(view), self.views[view].frame);
        for wire in source.cone([root], |wire| self.views[view].numbers.contains_key(&wire)) {
            let (shape, known) = (&mut self.shape, &self.views[view].numbers);
            let bounds = source.circuit().bounds(wire);
            let number = match &source.circuit().gates()[wire] {
                Gate::Input(quantity) => self.input(view, wire, quantity, bounds),
                // What fits the field is its residue, however long its operands are.
                Gate::Linear(terms) if Int::fit(bounds) => {
                    let terms: Vec<_> = terms
                        .iter()
                        .map(|(c, it)| (reduce(c), shape.residue(&known[it])))
                        .collect();
                    let sum = shape.linear(frame, terms);
                    shape.int(sum, bounds.clone())
                }
                Gate::Linear(terms) => shape.int_sum(
                    frame,
                    &Vec::from_iter(terms.iter().map(|(c, it)| (c.clone(), &known[it]))),
                ),
                Gate::Product(left, right) => shape.int_mul(&known[left], &known[right]),
            };
            self.views[view].numbers.insert(wire, number.within(bounds));
        }
        self.views[view].numbers[&root].clone()
    }

    /// Whether an input has one value on all rows, which needs no advice on each.
    pub fn is_shared(&self, quantity: &Quantity) -> bool {
        match quantity {
            Quantity::Pulled(link, _) => self.plan.links[*link].by.is_empty(),
            _ => *quantity == Quantity::One,
        }
    }

    fn input(&mut self, view: ViewId, wire: PlanWire, quantity: &Quantity, bounds: &Bounds) -> Int {
        let View { of, frame, shown, numbers: ref known } = self.views[view];
        let shape = &mut self.shape;
        let column = match *quantity {
            Quantity::One => return shape.int_constant(frame, &1.into()),
            Quantity::Floor(top, bottom) => {
                return shape.floor(&known[&top], &known[&bottom], bounds);
            }
            Quantity::FloorRoot(square) => return shape.floor_root(&known[&square], bounds),
            Quantity::Outcome(Sign::Zero, subject) => shape.is_zero(&known[&subject]),
            Quantity::Outcome(Sign::NotNegative, subject) => shape.not_negative(&known[&subject]),
            Quantity::Pulled(link, wire) if self.plan.links[link].by.is_empty() => {
                let secret = self.int(self.plan.links[link].to, wire);
                return self.shape.spread(frame, &secret);
            }
            Quantity::Sum(_) | Quantity::Key(_) | Quantity::Rank(_) | Quantity::Pulled(..)
                if shown.is_none() || of >= self.plan.schemas.len() =>
            {
                self.given(view, move |knowledge| &knowledge.solution().frames[of].inputs[&wire])
            }
            _ if let Some(statement) = shown => self.copy(view, statement, wire),
            Quantity::Signed(Input::Among(column, ref labels)) => self.among(view, column, labels),
            Quantity::Signed(ref input) => self.signed(view, input.clone()),
            Quantity::RowNumber => {
                let numbers = shape.push(frame, shape::Gate::Numbers);
                match shape.frames[frame].rows {
                    Rows::Hidden(_) => {
                        shape.require_within_size(frame);
                        shape.product(shape.live(frame), numbers)
                    }
                    _ => numbers,
                }
            }
            Quantity::Listed if let plan::Rows::Listed(list) = &self.plan.frames[of].rows => {
                shape.public(frame, list.iter().map(|entry| reduce(&entry.0)).collect())
            }
            _ => unreachable!("no plan reads it here"),
        };
        self.shape.int(column, bounds.clone())
    }

    /// Advice for a wire on the rows behind a statement's answer.
    fn copy(&mut self, view: ViewId, statement: usize, wire: PlanWire) -> Wire {
        let advice = self.shape.advice(self.views[view].frame, 0, 1, move |witness, rows| {
            let values = witness.knowledge.solution().shown(statement, wire, rows.clone());
            vec![Held::Wide((0..rows.len()).map(|row| reduce(&values.get(row))).collect())]
        });
        advice.start
    }

    /// A linear form in the strands of a table.
    pub fn signed(&mut self, table: ViewId, input: Input) -> Wire {
        let (frame, shape) = (self.views[table].frame, &mut self.shape);
        let form = |(_, input): &(_, Input)| shape.push(frame, shape::Gate::Signed(input.clone()));
        *self.signed.entry((frame, input)).or_insert_with_key(form)
    }

    /// A cell is among some labels where the product of its differences from them is zero.
    fn among(&mut self, table: ViewId, column: usize, labels: &[String]) -> Wire {
        let (cell, frame) = (self.signed(table, Input::Value(column)), self.views[table].frame);
        let live = self.column(table, ONE);
        let mut product = live;
        for label in labels {
            let difference = self
                .shape
                .linear(frame, [(Scalar::ONE, cell), (-reduce(&label_number(label)), live)]);
            product = self.shape.mul(product, difference);
        }
        let is_nullable = self.plan.schemas[table].columns()[column].nullable;
        let present = if is_nullable { self.signed(table, Input::Present(column)) } else { live };
        self.shape.vanishes(product, present)
    }
}
