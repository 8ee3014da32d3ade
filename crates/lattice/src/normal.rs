//! Continuous normals, by Marsaglia and Tsang's ziggurat.

use std::f64::consts::{FRAC_1_SQRT_2, PI};
use std::sync::LazyLock;

use rand_core::CryptoRng;

use crate::Coins;

const LAYERS: usize = 256;

/// Where the tail begins: the one value for which 256 layers of equal area end at the peak.
const TAIL: f64 = 3.654_152_885_361_009;

/// Layer `i` spans `|x| < edge[i]` and the heights from `height[i]` to `height[i + 1]`. The part
/// of layer 0 beyond [`TAIL`] stands for the tail, whose area it has.
struct Ziggurat {
    edge: [f64; LAYERS + 1],
    height: [f64; LAYERS + 1],
}

static ZIGGURAT: LazyLock<Ziggurat> = LazyLock::new(|| {
    let area = TAIL * density(TAIL) + (PI / 2.0).sqrt() * libm::erfc(TAIL * FRAC_1_SQRT_2);
    let (mut edge, mut height) = ([0.0; LAYERS + 1], [1.0; LAYERS + 1]);
    (edge[0], height[0]) = (area / density(TAIL), 0.0);
    (edge[1], height[1]) = (TAIL, density(TAIL));
    for i in 2..LAYERS {
        height[i] = height[i - 1] + area / edge[i - 1];
        edge[i] = (-2.0 * libm::log(height[i])).sqrt();
    }
    Ziggurat { edge, height }
});

fn density(x: f64) -> f64 {
    libm::exp(-0.5 * x * x)
}

impl<R: CryptoRng> Coins<R> {
    /// Fills `out` with independent standard normals, each with 53 bits of resolution.
    pub fn fill_normal(&mut self, out: &mut [f64]) {
        let ziggurat = &*ZIGGURAT;
        for slot in out {
            *slot = loop {
                let word = self.word::<8>();
                let layer = word as usize % LAYERS;
                // An odd multiple of 2⁻⁵³ in (−1, 1), from bits that the layer did not use.
                let uniform = (word as i64 >> 10 | 1) as f64 * (f64::EPSILON / 2.0);
                let x = uniform * ziggurat.edge[layer];
                if x.abs() < ziggurat.edge[layer + 1] {
                    break x;
                }
                if let Some(x) = self.normal_at_edge(ziggurat, layer, x) {
                    break x;
                }
            };
        }
    }

    #[cold]
    fn normal_at_edge(&mut self, ziggurat: &Ziggurat, layer: usize, x: f64) -> Option<f64> {
        if layer > 0 {
            let (low, high) = (ziggurat.height[layer], ziggurat.height[layer + 1]);
            return self.bernoulli((density(x) - low) / (high - low)).then_some(x);
        }
        loop {
            let uniform = (self.word::<8>() >> 11 | 1) as f64 * (f64::EPSILON / 2.0);
            let excess = -libm::log(uniform) / TAIL;
            if self.bernoulli(density(excess)) {
                return Some((TAIL + excess).copysign(x));
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_top_layer_has_the_area_of_the_others() {
        let Ziggurat { edge, height } = &*ZIGGURAT;
        let area = |i: usize| edge[i] * (height[i + 1] - height[i]);
        assert!((area(LAYERS - 1) / area(0) - 1.0).abs() < 1e-11);
    }
}
