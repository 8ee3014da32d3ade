use hs_core::{Error, Limit, Limits, Program};

use super::*;
use crate::Gvw15;
use crate::circuit::Plan;

const RING: Gvw15 = Gvw15::new(crate::Preset::Ring128);

#[test]
fn the_formulas_give_the_reference_sets_norm() {
    // The variance of 40 bytes at N = 2048, q ≈ 2⁵⁵, b = 32 and σ_T = 8 has an SIS norm of 2^52.3,
    // for which the Lattice Estimator gives block size 368.
    let mut shape = Shape {
        degree: 2048,
        modulus: 36028797018820609,
        log_base: 5,
        trapdoor_width: 8,
        ..Shape::toy(1)
    };
    shape.noise_budget = (40f64.sqrt() * (40.0 * 255.0 + shape.gamma())) as u64;
    let norm = 2.0 * shape.norm_bound(shape.noise_budget) * shape.gamma();
    assert_eq!((shape.digits(), (10.0 * norm.log2()).round()), (11, 523.0));
    assert!(shape.sis().unwrap().block_size().abs_diff(368) <= 11);

    let ours = derive(RING, &Limits::new(40, 0..=255)).unwrap();
    assert!(ours.shape().signature_bytes() < shape.signature_bytes());
}

#[test]
fn derived_budgets_reach_128_bits_and_serve_the_common_statistics() {
    for (n, top) in [(1, 1), (5, 255), (20, 255), (40, 255), (100, 65_535), (442, 511), (1000, 255)]
    {
        let (parameters, range) = (derive(RING, &Limits::new(n, -top..=top)).unwrap(), -top..=top);
        let [sis, lwe] = parameters.hardness().unwrap();
        assert!(sis.bits() >= 128.0 && lwe.bits() >= 131.0 && parameters.security().bits() >= 128);
        for program in [Program::variance(n), Program::weighted_sum(&vec![256; n])] {
            let program = program.unwrap();
            Plan::admit(parameters.shape(), &program, &range).unwrap();
            let intervals = program.intervals(range.clone()).unwrap();
            intervals.iter().for_each(|y| y.check_below(&parameters.modulus().into()).unwrap());
        }
    }
}

#[test]
fn limits_for_a_program_give_a_key_that_serves_it() {
    let power = |exponent| {
        let mut b = hs_core::program::Builder::new();
        let x = b.input(0);
        let y = b.pow(x, exponent);
        b.build([y]).unwrap()
    };
    let cases = [
        (Program::weighted_sum(&[1, 1]).unwrap(), 1 << 58),
        (Program::weighted_sum(&[1 << 40, 3]).unwrap(), 255),
        (Program::variance(400).unwrap(), 255),
        (power(3), 255),
        (power(4), 3),
    ];
    for (program, top) in cases {
        let parameters = derive(RING, &limits_for(RING, &program, 0..=top).unwrap()).unwrap();
        Plan::admit(parameters.shape(), &program, &(0..=top)).unwrap();
        program.intervals(0..=top).unwrap()[0].check_below(&parameters.modulus().into()).unwrap();
    }
    let refusal = |program: Program, top| limits_for(RING, &program, 0..=top).unwrap_err();
    assert!(matches!(refusal(power(32), 1), Error::Unattainable { limit: Limit::Degree, .. }));
    assert!(matches!(refusal(power(9), 255), Error::ResultTooWide { .. }));
    let many = Program::variance(100_000).unwrap();
    assert!(matches!(refusal(many, 255), Error::Unattainable { limit: Limit::Values, .. }));
}

#[test]
fn a_refusal_names_the_limit_to_lower_and_how_far() {
    let bytes = Limits::new(20, 0..=255);
    let cases = [
        (bytes.clone().with_max_values(usize::MAX), Limit::Values),
        (bytes.clone().with_degree(u32::MAX), Limit::Degree),
        (bytes.clone().with_noise_bits(u32::MAX), Limit::Noise),
        (bytes.clone().with_max_coefficient(u64::MAX), Limit::Coefficient),
        (Limits::new(20, i64::MIN..=i64::MAX), Limit::Range),
    ];
    for (limits, expected) in cases {
        let Err(Error::Unattainable { limit, reason }) = derive(RING, &limits) else {
            panic!("{limits:?}")
        };
        assert_eq!(limit, expected);
        if limit == Limit::Values {
            let digits: String = reason
                .chars()
                .skip_while(|c| !c.is_numeric())
                .take_while(|c| c.is_numeric())
                .collect();
            let most: usize = digits.parse().unwrap();
            assert!(derive(RING, &limits.clone().with_max_values(most)).is_ok());
            assert!(derive(RING, &limits.with_max_values(most + 1)).is_err());
        }
    }
}

#[test]
fn the_size_advised_for_a_program_serves_that_program() {
    type Family = fn(usize) -> Program;
    let families: [Family; 2] =
        [|n| Program::variance(n).unwrap(), |n| Program::weighted_sum(&vec![1; n]).unwrap()];
    for (program, range) in families.into_iter().zip([-32_767..=32_767, 0..=255]) {
        let refusal = limits_for(RING, &program(54_000), range.clone()).unwrap_err().to_string();
        let (_, advice) = refusal.split_once("lower it to ").expect(&refusal);
        let most: usize = advice.split(',').next().unwrap().parse().unwrap();
        let limits = limits_for(RING, &program(most), range).expect(&refusal);
        derive(RING, &limits).unwrap();
    }
}

#[test]
fn no_key_claims_more_than_its_hashes_allow() {
    let parameters = derive(RING, &Limits::new(100, -65_535..=65_535)).unwrap();
    assert!(parameters.hardness().unwrap().iter().all(|hardness| hardness.bits() > 200.0));
    assert_eq!(parameters.security(), Security::Bits(128));
}

#[test]
fn each_field_of_a_stored_shape_is_validated() {
    let good = *derive(RING, &Limits::new(1, 0..=1).with_noise_bits(0)).unwrap().shape();
    let wide = Shape { modulus: crate::testing::WIDE_PRIME, log_base: 1, ..good };
    let toy = Shape::toy(1);
    for shape in [good, wide, toy] {
        assert!(Parameters::try_from(shape).is_ok());
    }
    let bad = [
        Shape { degree: 1024, ..wide },
        Shape { degree: usize::MAX, ..wide },
        Shape { modulus: wide.modulus - 8192, ..wide },
        Shape { modulus: (1 << 61) - 1, ..wide },
        Shape { modulus: 0, ..wide },
        Shape { modulus: 469_762_049, ..wide },
        Shape { log_base: 0, ..wide },
        Shape { log_base: 13, ..wide },
        Shape { trapdoor_width: 0, ..wide },
        Shape { trapdoor_width: 129, ..wide },
        Shape { noise_budget: 0, ..wide },
        Shape { noise_budget: 1 << 40, ..wide },
        Shape { noise_budget: 0, ..toy },
        Shape { modulus: wide.modulus, ..toy },
        Shape { column_proofs: true, ..toy },
    ];
    for shape in bad {
        assert!(Parameters::try_from(shape).is_err(), "{shape:?}");
    }
}
