//! A statement's outputs and their order.

use super::{Compiler, value::Typed};
use crate::{
    Direction, Error, Part,
    circuit::ONE,
    error::at_most,
    limits,
    plan::{Ending, Output, PrintedKey, SortKey, Type},
    relation::{Expr, Request},
};

impl Compiler {
    pub(super) fn ending(&mut self, request: &Request) -> Result<Ending, Error> {
        let Request { block, order_by, offset, limit } = request;
        at_most(block.outputs.len().max(order_by.len()), limits::OUTPUTS, "outputs or sort keys")?;
        if block.outputs.is_empty() {
            return Err(Error::BadFormula("the query has no output"));
        }
        let part = self.block(block)?;
        let (frame, mut outputs) = (part.frame, Vec::new());
        for (index, expr) in block.outputs.iter().enumerate() {
            let output = self.value(&part, expr).and_then(|value| self.output(frame, &value));
            outputs.push(self.within(Part::Output(index), output)?);
        }
        let (mut order, cuts) = (Vec::new(), limit.is_some() || *offset > 0);
        for (index, (expr, direction)) in order_by.iter().enumerate() {
            let key = self
                .value(&part, expr)
                .and_then(|it| self.sort_key(frame, &it, *direction, &outputs, cuts));
            order.push(self.within(Part::Order(index), key)?);
        }

        let keys = block
            .grouping
            .iter()
            .flat_map(|it| (0..it.keys.len()).map(|key| Expr::Column(it.id, key)));
        let key_outputs: Vec<_> =
            keys.filter_map(|key| block.outputs.iter().position(|it| *it == key)).collect();
        let printed = |&wire| {
            key_outputs.iter().find_map(|&index| match &outputs[index] {
                // Where rows are their own groups, a key may be any expression, and hide a part.
                _ if !self.is_zero_if_null(frame, &outputs[index]) => None,
                output if output.top == wire => Some(PrintedKey::Top(index)),
                output => (output.defined == wire).then_some(PrintedKey::Defined(index)),
            })
        };
        let groups = self.plan.frames[frame].groups().filter(|groups| groups.is_sparse());
        let printed_key = groups.and_then(|groups| groups.key.iter().map(printed).collect());
        let (offset, limit, size) = (*offset, *limit, self.size(frame));
        let mut ending = Ending {
            frame,
            on: part.on,
            outputs,
            order,
            offset,
            limit,
            printed_key,
            key_outputs,
            size,
            gates: 0,
        };
        ending.gates = self.plan.frames[frame].cone(ending.shown_wires(), |_| false).len();
        Ok(ending)
    }

    fn is_zero_if_null(&self, frame: usize, output: &Output) -> bool {
        output.bottom == ONE
            && (output.defined == ONE
                || self.vanishing.contains(&(frame, output.top, output.defined)))
    }

    fn output(&mut self, frame: usize, value: &Typed) -> Result<Output, Error> {
        let (number, gates) = (value.number.single()?, self.gates(frame));
        Ok(Output {
            kind: if number.root { Type::Root } else { value.kind.clone() },
            defined: gates.defined(&number.guards),
            top: number.top,
            bottom: number.bottom,
            unit: number.unit,
            bounds: [number.top, number.bottom].map(|wire| gates.bounds(wire).clone()),
        })
    }

    /// `cuts` says that the order decides which rows are shown.
    fn sort_key(
        &mut self,
        frame: usize,
        typed: &Typed,
        direction: Direction,
        outputs: &[Output],
        cuts: bool,
    ) -> Result<SortKey, Error> {
        let value = self.output(frame, typed)?;
        let is_it = |it: &Output| {
            (&it.kind, it.wires(), &it.unit) == (&value.kind, value.wires(), &value.unit)
        };
        let (printed, gates) = (outputs.iter().position(is_it), self.gates(frame));
        let mut ascending = Vec::new();
        if let Type::Text(column) = value.kind {
            // Only the verifier can order text, and only that which it sees.
            if cuts || printed.is_none() {
                return Err(Error::HiddenOrder(column));
            }
        } else {
            if value.defined != ONE {
                let null = gates.not(value.defined);
                ascending.push([if direction.nulls_first { value.defined } else { null }, ONE]);
            }
            let number = typed.number.single()?;
            let number = if direction.descending { number.negated() } else { number };
            ascending.push(gates.fraction(&number, value.defined));
        }
        Ok(SortKey { direction, printed, ascending })
    }
}
