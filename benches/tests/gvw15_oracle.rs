//! GVW15's equations, recomputed with qfall-math's matrices. It lives here so that `hs-gvw15` never
//! links FLINT.
#![cfg(feature = "bf11")]

use hs_core::program::Builder;
use hs_core::{Scheme, rng};
use hs_gvw15::internals::{self, Matrix};
use hs_gvw15::{Gvw15, Parameters, Preset};
use qfall_math::integer::{MatPolyOverZ, PolyOverZ};
use qfall_math::integer_mod_q::MatPolynomialRingZq;
use qfall_math::traits::{MatrixSetEntry, SetCoefficient};
use qfall_tools::utils::common_moduli::new_anticyclic;

/// The matrix with these coefficients, row by row and entry by entry.
fn matrix(parameters: &Parameters, rows: usize, coefficients: &[i64]) -> MatPolynomialRingZq {
    let degree = parameters.degree();
    let columns = coefficients.len() / rows / degree;
    let mut matrix = MatPolyOverZ::new(rows, columns);
    for (at, entry) in coefficients.chunks(degree).enumerate() {
        let mut polynomial = PolyOverZ::default();
        for (power, &coefficient) in entry.iter().enumerate().rev() {
            polynomial.set_coeff(power, coefficient).unwrap();
        }
        matrix.set_entry(at / columns, at % columns, polynomial).unwrap();
    }
    MatPolynomialRingZq::from((matrix, new_anticyclic(degree, parameters.modulus()).unwrap()))
}

/// `x·G`.
fn gadget(parameters: &Parameters, x: i64) -> MatPolynomialRingZq {
    let (rank, k, degree) = (parameters.rank(), parameters.digits(), parameters.degree());
    let mut coefficients = vec![0; rank * rank * k * degree];
    for column in 0..rank * k {
        let power = (parameters.base() as i64).pow((column % k) as u32);
        coefficients[(column / k * rank * k + column) * degree] = x * power;
    }
    matrix(parameters, rank, &coefficients)
}

/// `G⁻¹(v)`, by division with ties to an even quotient.
fn digits(parameters: &Parameters, v: &Matrix) -> MatPolynomialRingZq {
    let (rank, base, mut rows) = (parameters.rank(), parameters.base() as i64, Vec::new());
    for row in v.coefficients().chunks(v.coefficients().len() / rank) {
        let mut rest = row.to_vec();
        for _ in 1..parameters.digits() {
            for value in &mut rest {
                let (floor, remainder) = (value.div_euclid(base), value.rem_euclid(base));
                let up = 2 * remainder > base || (2 * remainder == base && floor % 2 != 0);
                rows.push(remainder - i64::from(up) * base);
                *value = floor + i64::from(up);
            }
        }
        rows.extend(rest);
    }
    matrix(parameters, rank * parameters.digits(), &rows)
}

#[test]
fn signatures_and_a_product_satisfy_their_equations() {
    let mut b = Builder::new();
    let (x0, x1) = (b.input(0), b.input(1));
    let product = b.mul(x0, x1);
    let (program, values) = (b.build([product]).unwrap(), [-5, 7]);

    for scheme in [Gvw15::new(Preset::Toy), Gvw15::new(Preset::Ring128Matrix)] {
        let limits = scheme.limits_for(&program, -9..=9).unwrap().allow_insecure();
        let keys = scheme.keygen(&limits, &mut rng::seeded(1)).unwrap();
        let signed = scheme.sign(&keys.signing, b"data", &values, &mut rng::seeded(2)).unwrap();
        let (_, proof) = scheme.eval(&keys.evaluation, &signed, &program).unwrap();
        let parameters = keys.evaluation.material();
        let wide = |v: &Matrix| matrix(parameters, parameters.rank(), v.coefficients());
        let tall = |u: &Matrix| matrix(parameters, parameters.height(), u.coefficients());

        let [[a, u0, v0], [_, _, v1]] = [0, 1]
            .map(|slot| internals::signature_equation(&keys.verifying, &signed, slot).unwrap());
        let image = wide(&a) * tall(&u0);
        assert!(&image + gadget(parameters, -5) == wide(&v0));
        assert!(&image + gadget(parameters, -4) != wide(&v0));

        let u = internals::witness(parameters, &proof, 0).unwrap();
        assert!(
            wide(&a) * tall(&u) + gadget(parameters, -35) == wide(&v1) * digits(parameters, &v0)
        );
    }
}
