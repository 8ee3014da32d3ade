//! The lattice kernels that GVW15 and BF11 share. Their peers are qfall-math's, so they need FLINT.

use super::Kernels;

#[cfg(not(feature = "bf11"))]
pub(super) fn run(_kernels: &mut Kernels) {}

#[cfg(feature = "bf11")]
pub(super) fn run(kernels: &mut Kernels) {
    use std::f64::consts::TAU;

    use hs_core::rng;
    use hs_lattice::{Coins, DiscreteGaussian, ETA};
    use qfall_math::integer::Z;

    use super::Side;

    const BATCH: usize = 2048;
    const PEER_BATCH: usize = 64;

    for sigma in [ETA, 60.0, 1_048_576.0] {
        kernels.pair(&format!("Discrete Gaussian, width {sigma}, any centre"), None, || {
            let gaussian = DiscreteGaussian::new(sigma).expect("the width is valid");
            let mut coins = Coins::new(rng::seeded(0));
            let (mut centres, mut out) = (vec![0.0; BATCH], vec![0; BATCH]);
            coins.fill_normal(&mut centres);
            let tuned = Side::time("DiscreteGaussian::fill_around", BATCH, || {
                gaussian.fill_around(&mut coins, &centres, &mut out).expect("the centres are small")
            });
            // qfall's parameter is √(2π) standard deviations.
            let sample = |&centre: &f64| Z::sample_discrete_gauss(centre, sigma * TAU.sqrt());
            let peer = Side::time("qfall-math Z::sample_discrete_gauss", PEER_BATCH, || {
                let samples = centres[..PEER_BATCH].iter().map(sample);
                samples.collect::<Result<Vec<_>, _>>().expect("the width is valid")
            });
            (tuned, peer)
        });
    }
}
