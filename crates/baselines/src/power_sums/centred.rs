//! The second reading of a program, for sums such as `Σ (n·xᵢ − S)³` with `S = Σ xᵢ`.
//!
//! The first reading would need the value of every `n·xᵢ − S`. Here `S` is a *shared* gate and stays
//! a symbol, so that each cube is a polynomial in one value and that symbol, and their sum is
//! `n³·Σ xᵢ³ − 3n²·S·Σ xᵢ² + 3n·S²·Σ xᵢ − n·S³`. Like the first reading, this is part of the format:
//! `docs/schemes/pairing.md` gives its rules.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use hs_core::{Error, Limit, Program, program::Gate};

use super::steps::{Budget, MAX_DEGREE, Plan, Refusal, Vector, add_weight, multiply_add};

/// A product of the values of shared gates, times a power of `x`.
#[derive(Clone, Default, PartialEq, Eq, PartialOrd, Ord)]
struct Monomial {
    /// The gates, ascending and with repeats.
    symbols: Vec<usize>,
    power: u32,
}

type Polynomial = BTreeMap<Monomial, i128>;

/// How a polynomial is made from earlier ones. Rows that differ only in their slot have the same
/// recipes, so each polynomial is worked out once however long the dataset is.
#[derive(PartialEq, Eq, Hash)]
enum Recipe {
    Value,
    Symbol(usize),
    Linear(Vec<(i64, usize)>, i64),
    Product(usize, usize),
}

/// A gate that is not shared: a polynomial in the value at `slot`, or with no slot a number.
#[derive(Clone, Copy)]
struct Row {
    slot: Option<usize>,
    /// An index into [`Planner::polynomials`].
    polynomial: usize,
}

#[derive(Default)]
struct Planner<'a> {
    gates: &'a [Gate],
    /// For each gate so far, `None` if it is shared.
    rows: Vec<Option<Row>>,
    polynomials: Vec<Polynomial>,
    recipes: HashMap<Recipe, usize>,
    /// The number of terms in all the polynomials.
    terms: usize,
    /// The step that gives each gate whose value is needed.
    known: HashMap<usize, usize>,
    budget: Budget,
    plan: Plan,
}

/// The plan, with its vectors in ascending order.
pub(super) fn read(program: &Program) -> Result<Plan, Refusal> {
    let mut planner = Planner { gates: program.gates(), ..Planner::default() };
    for (index, gate) in program.gates().iter().enumerate() {
        let row = planner.row(gate)?;
        planner.rows.push(row);
        if let (None, &Gate::Product(left, right)) = (row, gate) {
            let (left, right) = (planner.value(left)?, planner.value(right)?);
            planner.known.insert(index, planner.plan.steps.product(left, right));
        }
    }
    let outputs = program.outputs().iter().map(|&output| planner.value(output));
    planner.plan.steps.outputs = outputs.collect::<Result<_, _>>()?;
    planner.plan.sort_vectors();
    Ok(planner.plan)
}

impl Planner<'_> {
    fn charge(&mut self, work: usize) -> Result<(), Error> {
        /// A term here is a node of a tree with a list of its own, and not one word.
        const STEPS_PER_TERM: usize = 4;
        const MAX_TERMS: usize = 500_000;
        self.budget.charge(work.saturating_mul(STEPS_PER_TERM), self.terms, MAX_TERMS)
    }

    /// The gate's slot and polynomial, unless it is shared.
    fn row(&mut self, gate: &Gate) -> Result<Option<Row>, Refusal> {
        let mut slots = gate.operands().filter_map(|operand| self.rows[operand]?.slot);
        let slot = if let Gate::Input(slot) = gate { Some(*slot) } else { slots.next() };
        let reads_two_slots = slots.any(|other| Some(other) != slot);
        let reads_shared = gate.operands().any(|operand| self.rows[operand].is_none());
        drop(slots);
        if reads_two_slots || (slot.is_none() && reads_shared) {
            return Ok(None);
        }
        let recipe = match *gate {
            Gate::Input(_) => Recipe::Value,
            Gate::Product(left, right) => {
                Recipe::Product(self.operand(left)?, self.operand(right)?)
            }
            Gate::Linear { ref terms, constant } => {
                let terms = terms.iter().map(|&(c, gate)| Ok((c, self.operand(gate)?)));
                Recipe::Linear(terms.collect::<Result<_, Refusal>>()?, constant)
            }
        };
        Ok(Some(Row { slot, polynomial: self.polynomial(recipe)? }))
    }

    /// The polynomial of a row gate's operand. A shared one is a symbol, and its value is needed.
    fn operand(&mut self, gate: usize) -> Result<usize, Refusal> {
        if let Some(row) = self.rows[gate] {
            return Ok(row.polynomial);
        }
        self.value(gate)?;
        Ok(self.polynomial(Recipe::Symbol(gate))?)
    }

    fn polynomial(&mut self, recipe: Recipe) -> Result<usize, Error> {
        if let Some(&known) = self.recipes.get(&recipe) {
            return Ok(known);
        }
        let polynomial = match recipe {
            Recipe::Value => [(Monomial { symbols: vec![], power: 1 }, 1)].into(),
            Recipe::Symbol(gate) => [(Monomial { symbols: vec![gate], power: 0 }, 1)].into(),
            Recipe::Linear(ref terms, constant) => self.combine(terms, constant)?,
            Recipe::Product(left, right) => self.multiply(left, right)?,
        };
        self.polynomials.push(polynomial);
        self.recipes.insert(recipe, self.polynomials.len() - 1);
        Ok(self.polynomials.len() - 1)
    }

    fn combine(&mut self, terms: &[(i64, usize)], constant: i64) -> Result<Polynomial, Error> {
        self.reserve(1 + terms.iter().map(|&(_, p)| self.polynomials[p].len()).sum::<usize>())?;
        let mut sum = Polynomial::from([(Monomial::default(), constant.into())]);
        for &(factor, polynomial) in terms {
            for (monomial, &c) in &self.polynomials[polynomial] {
                let total = sum.entry(monomial.clone()).or_default();
                *total = multiply_add(*total, factor.into(), c)?;
            }
        }
        sum.retain(|_, c| *c != 0);
        Ok(sum)
    }

    fn multiply(&mut self, left: usize, right: usize) -> Result<Polynomial, Error> {
        self.reserve(self.polynomials[left].len().saturating_mul(self.polynomials[right].len()))?;
        let mut product = Polynomial::new();
        for (one, &a) in &self.polynomials[left] {
            for (other, &b) in &self.polynomials[right] {
                let mut symbols = [&one.symbols[..], &other.symbols].concat();
                symbols.sort_unstable();
                let power = one.power + other.power;
                Limit::Degree.check(symbols.len() as u64 + u64::from(power), MAX_DEGREE.into())?;
                let total = product.entry(Monomial { symbols, power }).or_default();
                *total = multiply_add(*total, a, b)?;
            }
        }
        Ok(product)
    }

    /// Charges for a polynomial of up to this many terms, before it is built.
    fn reserve(&mut self, terms: usize) -> Result<(), Error> {
        self.terms = self.terms.saturating_add(terms);
        self.charge(terms)
    }

    /// The step that gives the value of `gate`.
    fn value(&mut self, gate: usize) -> Result<usize, Refusal> {
        if let Some(&step) = self.known.get(&gate) {
            return Ok(step);
        }
        // Coefficients flow back through the shared linear gates, the latest first, and stop at
        // shared products and at row gates.
        let (mut constant, mut steps, mut rows) = (0, Vec::new(), Vec::new());
        let mut pending = BTreeMap::from([(gate, 1_i128)]);
        while let Some((index, factor)) = pending.pop_last() {
            match (self.rows[index], &self.gates[index]) {
                (Some(row), _) => rows.push((factor, row)),
                (None, Gate::Linear { terms, constant: own }) => {
                    self.charge(terms.len())?;
                    constant = multiply_add(constant, factor, (*own).into())?;
                    for &(c, operand) in terms {
                        let sum = pending.entry(operand).or_default();
                        *sum = multiply_add(*sum, factor, c.into())?;
                    }
                }
                (None, _) => steps.push((factor, self.known[&index])),
            }
        }

        rows.sort_by_key(|(_, row)| row.slot);
        let distinct: BTreeSet<_> = rows.iter().map(|(_, row)| row.polynomial).collect();
        let monomials: BTreeSet<_> =
            distinct.iter().flat_map(|&p| self.polynomials[p].keys().cloned()).collect();
        for monomial in &monomials {
            steps.extend(self.sum_over_rows(&rows, monomial)?.map(|step| (1, step)));
        }
        let step = self.plan.steps.linear(constant, &[], &steps);
        self.known.insert(gate, step);
        Ok(step)
    }

    /// The step that gives one monomial's part of `Σ factor·row`, unless its weights all cancel.
    fn sum_over_rows(
        &mut self,
        rows: &[(i128, Row)],
        monomial: &Monomial,
    ) -> Result<Option<usize>, Refusal> {
        self.charge(rows.len())?;
        let (mut number, mut vector) = (0, Vector::new());
        for &(factor, Row { slot, polynomial }) in rows {
            let Some(&c) = self.polynomials[polynomial].get(monomial) else { continue };
            match slot {
                Some(slot) if monomial.power > 0 => add_weight(&mut vector, slot, factor, c)?,
                _ => number = multiply_add(number, factor, c)?,
            }
        }
        let mut step = match self.plan.name(vector)? {
            Some((c, vector)) => self.plan.steps.linear(0, &[(c, vector, monomial.power)], &[]),
            None if number != 0 => self.plan.steps.linear(number, &[], &[]),
            None => return Ok(None),
        };
        for symbol in &monomial.symbols {
            step = self.plan.steps.product(step, self.known[symbol]);
        }
        Ok(Some(step))
    }
}
