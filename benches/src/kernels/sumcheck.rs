//! The sum-check and the opening of `sumcheck`.

use hs_sumcheck::internals::{BlockOpening, ProductCheck};

use super::{Kernels, Side};

const PRODUCTS: usize = 100_000;
const VARIABLES: usize = 14;

pub(super) fn run(kernels: &mut Kernels) {
    kernels.pair("Sum-check of 100,000 products of bytes", None, || {
        let check = ProductCheck::new(PRODUCTS);
        assert_eq!(check.tuned(), check.plain());
        (
            Side::time("hs-sumcheck", PRODUCTS, || check.tuned()),
            Side::time("the textbook rounds on blst's scalars", PRODUCTS, || check.plain()),
        )
    });
    kernels.pair("Opening of a block of 16,384 rows", None, || {
        let opening = BlockOpening::new(VARIABLES);
        assert_eq!(opening.tuned().expect("the key is sound"), opening.plain());
        (
            Side::time("hs-sumcheck", 1 << VARIABLES, || opening.tuned()),
            Side::time("blstrs's multi_exp", 1 << VARIABLES, || opening.plain()),
        )
    });
}
