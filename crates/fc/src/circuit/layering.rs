//! Cutting a program into layers of quadratic polynomials.
//!
//! Gates are taken in order, each as a polynomial of degree at most 2 in the wires so far. When a
//! product would pass degree 2, each quadratic factor becomes a wire, in the first layer after
//! those that it reads which has room. Prover and verifier must agree, so this is part of the format.

use std::{collections::BTreeSet, rc::Rc};

use hs_core::{Error, Program, program::Gate};
use hs_curve::{Scalar, signed, traits::*};

/// The most terms that layering one program may add up.
const MAX_WORK: usize = 1 << 24;

/// A wire: its layer, and its index there. The index of an input is its slot.
pub(crate) type Wire = (usize, usize);

/// `Σ coefficient·wire`, by ascending wire.
pub(crate) type Linear = Rc<[(Wire, Scalar)]>;

/// `constant + linear + Σ coefficient·products[index]`.
#[derive(Clone, Default)]
pub(crate) struct Form {
    pub constant: Scalar,
    pub linear: Linear,
    pub products: Rc<[(usize, Scalar)]>,
}

pub(crate) struct Layering {
    /// The wires of layers 1, 2, …. The last layer is the outputs.
    pub layers: Vec<Vec<Form>>,
    /// The two factors of each product, not multiplied out.
    pub products: Vec<[Linear; 2]>,
    width: usize,
    /// The layers that are not full.
    open: BTreeSet<usize>,
    work: usize,
}

impl Layering {
    pub fn new(program: &Program, width: usize) -> Result<Self, Error> {
        let mut this =
            Self { layers: vec![], products: vec![], width, open: BTreeSet::new(), work: 0 };
        let mut forms: Vec<Form> = Vec::with_capacity(program.gates().len());
        for gate in program.gates() {
            let form = match *gate {
                Gate::Input(slot) => Form::wire((0, slot)),
                Gate::Linear { ref terms, constant } => {
                    let terms: Vec<_> =
                        terms.iter().map(|&(c, at)| (signed(c), &forms[at])).collect();
                    this.sum(&terms, signed(constant))?
                }
                Gate::Product(left, right) => {
                    if !forms[left].is_constant() && !forms[right].is_constant() {
                        this.make_affine(&mut forms[left]);
                        this.make_affine(&mut forms[right]);
                    }
                    this.product(&forms[left], &forms[right])?
                }
            };
            forms.push(form);
        }
        this.layers.push(program.outputs().iter().map(|&output| forms[output].clone()).collect());
        Ok(this)
    }

    fn sum(&mut self, terms: &[(Scalar, &Form)], constant: Scalar) -> Result<Form, Error> {
        self.work += terms.iter().map(|(_, f)| f.linear.len() + f.products.len()).sum::<usize>();
        if self.work > MAX_WORK {
            let reason = format!("cutting it into layers takes more than {MAX_WORK} steps");
            return Err(Error::InvalidProgram(reason));
        }
        Ok(Form {
            constant: terms.iter().fold(constant, |sum, (c, form)| sum + c * form.constant),
            linear: merge(terms.iter().map(|(c, form)| (c, &*form.linear))),
            products: merge(terms.iter().map(|(c, form)| (c, &*form.products))),
        })
    }

    /// The product of two affine forms, or of a constant and any form.
    fn product(&mut self, left: &Form, right: &Form) -> Result<Form, Error> {
        // (a + A)·(b + B) = b·(a + A) + a·(b + B) − a·b + A·B
        let (a, b) = (left.constant, right.constant);
        let mut form = self.sum(&[(b, left), (a, right)], -(a * b))?;
        if !left.is_constant() && !right.is_constant() {
            form.products = Rc::new([(self.products.len(), Scalar::ONE)]);
            self.products.push([left.linear.clone(), right.linear.clone()]);
        }
        Ok(form)
    }

    /// Replaces a quadratic form by a new wire that carries it.
    fn make_affine(&mut self, form: &mut Form) {
        if form.products.is_empty() {
            return;
        }
        let factors = form.products.iter().flat_map(|&(index, _)| &self.products[index]);
        let last_wires = factors.chain([&form.linear]).filter_map(|linear| linear.last());
        let earliest = 1 + last_wires.map(|((layer, _), _)| *layer).max().unwrap_or(0);
        let layer = self.open.range(earliest..).next().copied().unwrap_or_else(|| {
            self.layers.push(vec![]);
            self.open.insert(self.layers.len());
            self.layers.len()
        });
        let wires = &mut self.layers[layer - 1];
        wires.push(std::mem::replace(form, Form::wire((layer, wires.len()))));
        if wires.len() == self.width {
            self.open.remove(&layer);
        }
    }
}

impl Form {
    fn wire(wire: Wire) -> Self {
        Self { linear: Rc::new([(wire, Scalar::ONE)]), ..Self::default() }
    }

    fn is_constant(&self) -> bool {
        self.linear.is_empty() && self.products.is_empty()
    }
}

/// `Σ factor·list`, sorted by key, without zeros.
fn merge<'a, K: Copy + Ord + 'a>(
    lists: impl Iterator<Item = (&'a Scalar, &'a [(K, Scalar)])>,
) -> Rc<[(K, Scalar)]> {
    let lists = lists.filter(|(factor, _)| **factor != Scalar::ZERO);
    let mut terms: Vec<_> = lists
        .flat_map(|(factor, list)| list.iter().map(move |(key, c)| (*key, factor * c)))
        .collect();
    terms.sort_by_key(|&(key, _)| key);
    let sums =
        terms.chunk_by(|a, b| a.0 == b.0).map(|run| (run[0].0, run.iter().map(|t| t.1).sum()));
    sums.filter(|(_, sum)| *sum != Scalar::ZERO).collect()
}

#[cfg(test)]
mod tests {
    use hs_core::program::Builder;

    use super::*;

    fn widths(program: &Program, width: usize) -> Vec<usize> {
        Layering::new(program, width).unwrap().layers.iter().map(Vec::len).collect()
    }

    #[test]
    fn layers_are_packed_and_spill_when_full() {
        assert_eq!(widths(&Program::variance(9).unwrap(), 2), [2]);

        let mut b = Builder::new();
        let cubes = [0, 1, 2, 3, 4].map(|slot| {
            let x = b.input(slot);
            b.pow(x, 3)
        });
        let sum = b.sum(cubes);
        let program = b.build([sum]).unwrap();
        assert_eq!(widths(&program, 5), [5, 1]);
        assert_eq!(widths(&program, 2), [2, 2, 1, 1]);
    }
}
