//! Evaluation on evaluated signatures: one server proves two subtotals, and a second, which never
//! sees the data, proves their product.

use hs_core::program::Builder;
use hs_core::{DatasetId, Error, Program, Scheme, rng};
use hs_gvw15::{Gvw15, Preset, compose};

fn main() -> Result<(), Error> {
    // The first hop: x₀² + x₁² and x₂ + x₃.
    let mut b = Builder::new();
    let x = [0, 1, 2, 3].map(|slot| b.input(slot));
    let squares = [b.mul(x[0], x[0]), b.mul(x[1], x[1])];
    let subtotals = [b.sum(squares), b.add(x[2], x[3])];
    let first: Program = b.build(subtotals)?;

    // The second hop reads the first one's outputs as its slots.
    let mut b = Builder::new();
    let y = [b.input(0), b.input(1)];
    let product = b.mul(y[0], y[1]);
    let second = b.build([product])?;

    // The signer's key needs a noise budget for both hops.
    let (scheme, whole) = (Gvw15::new(Preset::Ring128Matrix), compose(&first, &second)?);
    let keys = scheme.keygen(&scheme.limits_for(&whole, 0..=15)?, &mut rng::system())?;
    let signed = scheme.sign(&keys.signing, b"readings", &[3, 4, 5, 6], &mut rng::system())?;
    let dataset = DatasetId::new("readings", 4);

    let (subtotals, proof) = scheme.eval(&keys.evaluation, &signed, &first)?;
    println!("the first server proves {subtotals:?}");

    let (result, proof) =
        scheme.eval_further(&keys.verifying, &dataset, &first, &subtotals, &proof, &second)?;
    println!("the second server proves {result:?}");

    scheme.verify(&keys.verifying, &dataset, &whole, &result, &proof)?;
    assert_eq!(result, [(25 * 11).into()]);
    println!("the verifier accepts");
    Ok(())
}

#[test]
fn runs() -> Result<(), Error> {
    main()
}
