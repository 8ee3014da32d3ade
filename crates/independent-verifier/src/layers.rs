//! How BCFL23 and BFL26 cut a program into layers.

use std::collections::BTreeSet;

use crate::{Checked, Gate, Program, file::Item, polynomial::Polynomial};

/// `(layer, number)`.
pub type Wire = (usize, usize);

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Term {
    Wire(Wire),
    /// An index of `Cutter::products`.
    Product(usize),
}

/// It has degree at most 1 in its terms.
type Form = Polynomial<Term>;

struct Cutter {
    width: usize,
    products: Vec<[Form; 2]>,
    /// Layer 0, the inputs, stays empty.
    layers: Vec<Vec<Form>>,
}

/// `n` and `ℓ`.
pub fn dimensions(limits: Item) -> Checked<(usize, usize)> {
    let mut width: usize = limits.number("outputs")?;
    if limits.field("width")?.unless_null().is_some() {
        width = width.max(limits.number("width")?);
    }
    Ok((width.max(limits.number("max-values")?), width))
}

/// The pairs of layers whose wires are multiplied.
pub fn pairs(layers: &[Vec<Polynomial<Wire>>]) -> BTreeSet<(usize, usize)> {
    let monomials = layers.iter().flatten().flat_map(|wire| wire.0.keys());
    monomials.filter(|m| m.len() == 2).map(|m| (m[0].0, m[1].0)).collect()
}

/// The wires of each layer as quadratic polynomials in earlier wires. Layer 0 is empty.
pub fn cut(program: &Program, width: usize) -> Vec<Vec<Polynomial<Wire>>> {
    let mut cutter = Cutter { width, products: vec![], layers: vec![vec![]] };
    let outputs = program.run(|gate, forms: &mut [Form]| {
        let form = match gate {
            Gate::Input(slot) => Form::variable(Term::Wire((0, *slot))),
            Gate::Linear { terms, constant } => Form::linear(terms, *constant, forms),
            Gate::Product(left, right) => cutter.product(*left, *right, forms),
        };
        form.reduced()
    });
    let layers = cutter.layers.iter().chain([&outputs]);
    layers.map(|layer| layer.iter().map(|form| cutter.multiplied_out(form)).collect()).collect()
}

fn terms(form: &Form) -> impl Iterator<Item = Term> {
    form.0.keys().flatten().copied()
}

impl Cutter {
    fn product(&mut self, left: usize, right: usize, forms: &mut [Form]) -> Form {
        if [left, right].iter().any(|&operand| terms(&forms[operand]).next().is_none()) {
            return forms[left].times(&forms[right]);
        }
        for operand in [left, right] {
            if terms(&forms[operand]).any(|term| matches!(term, Term::Product(_))) {
                forms[operand] = Form::variable(Term::Wire(self.place(&forms[operand])));
            }
        }
        let ((a, big_a), (b, big_b)) = (forms[left].split(), forms[right].split());
        let ends = [(vec![], &a * &b), (vec![Term::Product(self.products.len())], 1.into())];
        let form = Form::sum(big_a.scaled(b).chain(big_b.scaled(a)).chain(ends));
        self.products.push([big_a, big_b]);
        form
    }

    fn place(&mut self, form: &Form) -> Wire {
        let mut later = self.last_layer_read(form) + 1..self.layers.len();
        let h = later.find(|&h| self.layers[h].len() < self.width).unwrap_or_else(|| {
            self.layers.push(vec![]);
            self.layers.len() - 1
        });
        self.layers[h].push(form.clone());
        (h, self.layers[h].len() - 1)
    }

    fn last_layer_read(&self, form: &Form) -> usize {
        let layers = terms(form).flat_map(|term| match term {
            Term::Wire((h, _)) => [h, h],
            Term::Product(p) => self.products[p].each_ref().map(|f| self.last_layer_read(f)),
        });
        layers.max().unwrap_or(0)
    }

    fn multiplied_out(&self, form: &Form) -> Polynomial<Wire> {
        let expanded = form.0.iter().flat_map(|(monomial, c)| match monomial.first() {
            None => vec![(vec![], c.clone())],
            Some(Term::Wire(wire)) => vec![(vec![*wire], c.clone())],
            Some(Term::Product(p)) => {
                let [a, b] = self.products[*p].each_ref().map(|f| self.multiplied_out(f));
                a.times(&b).scaled(c.clone()).collect()
            }
        });
        Polynomial::sum(expanded).reduced()
    }
}
