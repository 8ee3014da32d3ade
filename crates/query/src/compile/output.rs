//! The clauses that speak of whole groups: the outputs, `HAVING` and `ORDER BY`.

use super::{Tally, formula::Typed};
use crate::{
    Direction, Error, Formula, Part, Select,
    circuit::ONE,
    error::at_most,
    limits,
    plan::{Output, Plan, SortKey, Type},
};

pub(super) fn plan(mut tally: Tally, select: &Select) -> Result<Plan, Error> {
    let formulas = select.shown();
    at_most(formulas.len().max(select.order_by.len()), limits::OUTPUTS, "outputs or sort keys")?;
    if formulas.is_empty() {
        return Err(Error::BadFormula("the query has no output"));
    }

    let (mut typed, mut outputs) = (Vec::new(), Vec::new());
    for (index, formula) in formulas.iter().enumerate() {
        let compiled =
            tally.formula(formula, &typed, 0).and_then(|it| Ok((tally.output(&it)?, it)));
        let (output, value) = tally.part(Part::Output(index), compiled)?;
        outputs.push(output);
        typed.push(value);
    }

    let having = select.having.as_ref().map_or(Ok(ONE), |test| {
        let value = tally.formula(test, &typed, 0)?;
        Ok(tally.truth(&value)?.yes)
    });
    let having = tally.part(Part::Having, having)?;

    let (mut order, cuts) = (Vec::new(), select.limit.is_some() || select.offset > 0);
    for (index, (formula, direction)) in select.order_by.iter().enumerate() {
        let key = tally.formula(formula, &typed, 0);
        let key = key.and_then(|value| tally.sort_key(&value, *direction, &outputs, cuts));
        order.push(tally.part(Part::Order(index), key)?);
    }

    let printed = |key| formulas.iter().position(|formula| *formula == Formula::Key(key));
    let printed_keys = (0..tally.keys.len()).map(printed).collect();
    let (offset, limit) = (select.offset, select.limit);
    Ok(Plan { tally, outputs, printed_keys, having, order, offset, limit })
}

impl Tally {
    fn output(&mut self, value: &Typed) -> Result<Output, Error> {
        let number = value.number.single()?;
        Ok(Output {
            kind: if number.root { Type::Root } else { value.kind.clone() },
            defined: self.defined(&number.guards),
            top: number.top,
            bottom: number.bottom,
            unit: number.unit,
        })
    }

    /// `cuts` says that the order decides which groups are shown.
    fn sort_key(
        &mut self,
        typed: &Typed,
        direction: Direction,
        outputs: &[Output],
        cuts: bool,
    ) -> Result<SortKey, Error> {
        let value = self.output(typed)?;
        let printed = outputs.iter().position(|output| *output == value);
        let mut ascending = Vec::new();
        if let Type::Text(key) = value.kind {
            // Only the verifier can order text, and only that which it sees.
            if cuts || printed.is_none() {
                self.rows.schema.stepped(self.keys[key])?;
            }
        } else {
            if value.defined != ONE {
                let null = self.not(value.defined);
                ascending.push([if direction.nulls_first { value.defined } else { null }, ONE]);
            }
            let number = typed.number.single()?;
            let number = if direction.descending { number.negated() } else { number };
            ascending.push(self.fraction(&number, value.defined));
        }
        Ok(SortKey { value, direction, printed, ascending })
    }
}
