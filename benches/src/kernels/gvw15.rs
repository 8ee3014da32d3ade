//! GVW15's arithmetic and its preimage sampler.

use hs_gvw15::internals::{Modulus, Ntt, Simd, Words};

use super::{Kernels, Side};

/// The moduli are the largest of 50 and of 61 bits that have an NTT of that degree.
const RINGS: [(usize, u64); 2] = [(2048, 1_125_899_906_826_241), (4096, 2_305_843_009_213_554_689)];

pub(super) fn run(kernels: &mut Kernels) {
    for (degree, q) in RINGS {
        let transform = |simd: Simd| {
            let ntt =
                Modulus::new(q, simd).and_then(|q| Ntt::new(degree, q)).expect("a valid ring");
            let input: Vec<i64> = (0..degree as i64).map(|i| i * i * 1_000_003).collect();
            let (input, mut slots) = (Words::concat(&[&input]), Words::zeros(degree));
            Side::time(simd.name(), 1, || ntt.forward(&input, &mut slots))
        };
        // 52-bit multiplication serves only the smaller modulus.
        let serves = |simd: &Simd| q >> 50 == 0 || simd.name() != "avx512-ifma";
        for simd in Simd::available().into_iter().skip(1).filter(serves) {
            let name = format!("NTT, N = {degree}, {}-bit modulus, {}", q.ilog2() + 1, simd.name());
            kernels.pair(&name, None, || (transform(simd), transform(Simd::PORTABLE)));
        }
    }
    #[cfg(feature = "bf11")]
    peers::run(kernels);
}

#[cfg(feature = "bf11")]
mod peers {
    use std::f64::consts::TAU;

    use hs_core::{Limits, Scheme, rng};
    use hs_gvw15::internals::{self, Step};
    use hs_gvw15::{Gvw15, Parameters, Preset};
    use hs_lattice::ETA;
    use qfall_math::{integer::MatZ, integer_mod_q::MatZq, rational::Q};
    use qfall_tools::primitive::psf::{PSF, PSFGPV, PSFPerturbation};
    use qfall_tools::sample::g_trapdoor::gadget_parameters::GadgetParameters;

    use super::{Kernels, Side};

    /// `PSFGPV` orthogonalises a basis in rationals, which is far too slow at the toy size's 16 rows.
    const GPV_ROWS: usize = 2;

    pub(super) fn run(kernels: &mut Kernels) {
        let limits = Limits::new(1, 0..=1).allow_insecure();
        let keys =
            Gvw15::new(Preset::Toy).keygen(&limits, &mut rng::seeded(0)).expect("the least limits");
        let toy = keys.evaluation.material();
        let (q, rows, sigma) = (toy.modulus(), toy.rank(), internals::widths(toy)[2]);
        // qFALL's widths are √(2π) times standard deviations, and `r·s` is that of a preimage.
        let perturbation = || PSFPerturbation {
            gp: GadgetParameters::init_default(rows as u64, q),
            r: Q::from(ETA * TAU.sqrt()),
            s: Q::from(sigma / ETA),
        };

        let columns = rows * toy.digits();
        kernels.pair("preimage, toy size, a signature's 352 at once", Some(500.0), || {
            (ours(toy, columns), theirs("qfall-tools PSFPerturbation", &perturbation(), rows, q))
        });
        kernels.pair("preimage, toy size, a lone column", None, || {
            (ours(toy, 1), theirs("qfall-tools PSFPerturbation", &perturbation(), rows, q))
        });
        kernels.pair(&format!("preimage, 16 rows beside {GPV_ROWS} rows"), None, || {
            let gp = GadgetParameters::init_default(GPV_ROWS as u64, q);
            let gpv = PSFGPV { gp, s: Q::from(sigma * TAU.sqrt()) };
            (ours(toy, columns), theirs("qfall-tools PSFGPV", &gpv, GPV_ROWS, q))
        });
    }

    fn ours(parameters: &Parameters, columns: usize) -> Side {
        Side::time("hs-gvw15", columns, internals::step(parameters, Step::Preimages(columns)))
    }

    fn theirs<P>(name: &str, psf: &P, rows: usize, q: u64) -> Side
    where
        P: PSF<A = MatZq, Range = MatZq, Domain = MatZ>,
    {
        let (a, trapdoor) = psf.trap_gen();
        let target = MatZq::sample_uniform(rows, 1, q);
        let mut preimage = None;
        let side = Side::time(name, 1, || preimage.replace(psf.samp_p(&a, &trapdoor, &target)));
        assert_eq!(&a * &preimage.expect("it ran"), target, "{name} gave no preimage");
        side
    }
}
