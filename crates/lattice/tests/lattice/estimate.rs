use hs_lattice::estimate::{Hardness, lwe, sis};

fn assert_matches(hardness: Hardness, (bits, block_size): (f64, f64)) {
    assert!((hardness.block_size() as f64 / block_size - 1.0).abs() < 0.01, "{hardness:?}");
    assert!((hardness.bits() - bits).abs() < 1.0, "{hardness:?} has {} bits", hardness.bits());
}

/// The figures are the Lattice Estimator's, at commit 27a581b.
#[test]
fn estimates_match_the_lattice_estimator() {
    for (n, q, k, sigma, log_norm, sis_cost, lwe_cost) in [
        (1024, 1125899906826241, 17, 8.0, 47.4, (73.0, 144.0), (76.0, 155.0)),
        (2048, 36028797018820609, 11, 8.0, 52.3, (136.0, 368.0), (137.0, 372.0)),
        (4096, 2305843009213554689, 11, 1.0, 58.8, (259.0, 807.0), (232.0, 710.0)),
    ] {
        assert_matches(sis(n, (k + 2) * n, q, f64::exp2(log_norm)).unwrap(), sis_cost);
        assert_matches(lwe(n, n, q, sigma), lwe_cost);
    }
}

#[test]
fn core_svp_is_the_stricter_model() {
    let hardness = sis(2048, 13 * 2048, 36028797018820609, f64::exp2(52.3)).unwrap();
    assert!((hardness.core_svp_bits() - 107.0).abs() < 1.0);
}

#[test]
fn no_hardness_is_claimed_for_a_norm_out_of_range() {
    for norm in [2048.0, f64::INFINITY, f64::NAN, 1.0, -3.0] {
        assert_eq!(sis(512, 4096, 4096, norm), None);
    }
    assert!(sis(512, 4096, 4096, 2047.0).is_some());
}

#[test]
fn extreme_sizes_give_finite_figures() {
    for size in [0, 1, usize::MAX] {
        assert!(lwe(size, size, u64::MAX, 1.0).bits().is_finite());
        assert!(sis(size, size, u64::MAX, 2.0).unwrap().bits().is_finite());
    }
    assert_eq!(lwe(16, 16, 2601023, 0.7).block_size(), 40);
}
