//! The floors of GVW15. Transforms are priced on one polynomial that stays in cache, and counted
//! as if every sum were kept in slots until it is needed as coefficients.

use hs_core::program::Gate;
use hs_core::{Program, Scheme, rng};
use hs_gvw15::internals::{self, Modulus, Ntt, Simd, Step, Words};
use hs_gvw15::{Gvw15, Parameters, Preset};
use hs_harness::measure::{Case, Floor, Operation, time_each};
use hs_lattice::{Coins, Complex, DiscreteGaussian, ETA, Fft};

pub(super) fn state(case: &Case, operation: Operation, floor: &mut Floor<'_>) {
    let mut schemes = Preset::ALL.iter().copied().map(Gvw15::new);
    let scheme = schemes.find(|s| s.describe().preset == case.preset);
    let Some(scheme) = scheme else { return };
    let keys = scheme
        .keygen(&case.limits.clone().allow_insecure(), &mut rng::seeded(0))
        .expect("the case was measured");
    let (parameters, amortised) = (keys.evaluation.material(), scheme.describe().amortised);
    let mut count = Count::new(parameters, floor);
    let grows = match operation {
        Operation::Keygen if !amortised => {
            count.trapdoor();
            false
        }
        Operation::Sign => {
            if amortised {
                count.trapdoor();
            }
            count.signatures(case.values.len());
            true
        }
        Operation::Eval => {
            count.program(&case.program, true);
            true
        }
        Operation::Prepare if amortised => {
            count.program(&case.program, false);
            true
        }
        Operation::VerifyPrepared if !amortised => {
            count.program(&case.program, false);
            count.openings(case.program.outputs().len());
            true
        }
        // The rest is planning, or one ML-DSA operation, and takes less than a pairing.
        _ => operation == Operation::Prepare,
    };
    floor.grows_as(f64::from(u8::from(grows)));
}

struct Count<'a, 'b> {
    parameters: &'a Parameters,
    floor: &'a mut Floor<'b>,
    /// The parameters that prices depend on.
    tag: String,
    degree: usize,
    rank: usize,
    height: usize,
    width: usize,
}

impl<'a, 'b> Count<'a, 'b> {
    fn new(parameters: &'a Parameters, floor: &'a mut Floor<'b>) -> Self {
        let (degree, rank, height) = (parameters.degree(), parameters.rank(), parameters.height());
        let (bits, base) = (parameters.modulus().ilog2() + 1, parameters.base());
        let tag = format!("N = {degree}, {bits}-bit q, b = {base}");
        Self { parameters, floor, tag, degree, rank, height, width: rank * parameters.digits() }
    }

    fn trapdoor(&mut self) {
        let (upper, width) = (self.height - self.width, self.width);
        self.floor.add(self.parameters.digits() + 2, "discrete Gaussian table", || {
            time_each(1, || DiscreteGaussian::new(ETA))
        });
        if self.degree == 1 {
            // `T·Tᵀ`, `Ā·T`, and two Cholesky factors of a third of a triangular product each.
            self.step(upper, self.height, "row of U·G⁻¹(V)", Step::DigitProduct);
            self.step(1, 2, "half of A·U", Step::Hash);
            return self.step(2, 3, "third of a triangular product", Step::TriangularProduct);
        }
        self.gaussians(upper * width, internals::widths(self.parameters)[0], false);
        self.ffts(upper * width);
        self.transforms(upper * width + self.height, width, width);
    }

    fn signatures(&mut self, count: usize) {
        let (upper, width) = (self.height - self.width, self.width);
        let columns = count * width;
        self.step(count, 1, "label", Step::Label);
        self.step(count, 1, "G⁻¹", Step::Decomposition);
        self.step(count, 1, "packing a signature", Step::Packing);
        self.gaussians(columns * width, internals::widths(self.parameters)[2], false);
        self.gaussians(columns * self.height, ETA, true);
        self.floor.add(columns * upper * self.degree, "normal sample", || {
            let (mut coins, mut normals) = (Coins::new(rng::seeded(0)), vec![0.0; 4096]);
            time_each(4096, || coins.fill_normal(&mut normals))
        });
        if self.degree == 1 {
            // `T·p₂` and `T·z` cost what as many rows of a signature times digits do.
            self.step(2 * count * upper, self.height, "row of U·G⁻¹(V)", Step::DigitProduct);
            self.step(count, 1, "A·U", Step::Hash);
            return self.step(count, 1, "triangular product", Step::TriangularProduct);
        }
        self.ffts(2 * columns * upper);
        let products = 2 * upper * width + self.height;
        self.transforms(
            columns * (self.height + width),
            columns * products,
            columns * (2 * upper + 1),
        );
    }

    /// The `U` side for the prover, or the `V` side for the verifier.
    fn program(&mut self, program: &Program, prover: bool) {
        let (gates, width) = (program.gates(), self.width);
        let rows = if prover { self.height } else { self.rank };
        // Gates that a product reads, directly or through sums, are needed as whole matrices.
        let mut whole = vec![!self.parameters.column_proofs(); gates.len()];
        for (index, gate) in gates.iter().enumerate().rev() {
            let passed_on = whole[index] || matches!(gate, Gate::Product(..));
            gate.operands().for_each(|operand| whole[operand] |= passed_on);
        }
        let is_linear = program.degree() == 1;
        for (gate, whole) in gates.iter().zip(whole) {
            match gate {
                Gate::Input(_) => {
                    self.step(usize::from(prover), 1, "unpacking a signature", Step::Unpacking);
                    self.step(usize::from(!prover || !is_linear), 1, "label", Step::Label);
                }
                Gate::Linear { terms, .. } => {
                    let sums = terms.iter().filter(|term| matches!(gates[term.1], Gate::Input(_)));
                    self.step(sums.count() * rows, self.height, "row of a sum", Step::ScaledSum);
                }
                Gate::Product(..) => {
                    self.step(1, 1, "G⁻¹", Step::Decomposition);
                    self.step(
                        usize::from(prover) * rows,
                        self.height,
                        "row of a sum",
                        Step::ScaledSum,
                    );
                    if self.degree == 1 {
                        self.step(rows, self.height, "row of U·G⁻¹(V)", Step::DigitProduct);
                    } else {
                        let products = if whole { rows * width } else { rows + width } * width;
                        self.transforms((rows + width) * width, products, 0);
                    }
                }
            }
        }
        let outputs = program.outputs().len();
        if !self.parameters.column_proofs() {
            self.transforms(0, 0, usize::from(!is_linear) * outputs * rows * width);
            self.step(usize::from(prover) * outputs, 1, "norms of a signature", Step::Norms);
            self.step(usize::from(prover) * outputs, 1, "packing a signature", Step::Packing);
        } else if is_linear {
            self.transforms((outputs * rows + 1) * width, outputs * rows * width, outputs * rows);
        } else {
            self.transforms(width, 0, outputs * rows);
        }
    }

    fn openings(&mut self, outputs: usize) {
        if self.parameters.column_proofs() {
            return self.transforms(outputs * self.height, outputs * self.height, outputs);
        }
        self.step(outputs, 1, "unpacking a signature", Step::Unpacking);
        self.step(outputs, 1, "norms of a signature", Step::Norms);
        self.step(outputs, 1, "A·U", Step::Hash);
        self.transforms(outputs * self.height * self.width, 0, 0);
    }

    /// Adds `count` items, of which one run of `step` does `items`.
    fn step(&mut self, count: usize, items: usize, name: &str, step: Step) {
        let name = format!("{name} ({})", self.tag);
        self.floor.add(count, &name, || time_each(items, internals::step(self.parameters, step)));
    }

    /// Adds one sample for each coefficient of `polynomials`.
    fn gaussians(&mut self, polynomials: usize, sigma: f64, centred: bool) {
        let centre = if centred { "a real centre" } else { "zero" };
        let name = format!("discrete Gaussian of width {sigma:.1} around {centre}");
        self.floor.add(polynomials * self.degree, &name, || {
            let gaussian = DiscreteGaussian::new(sigma).expect("the scheme uses this width");
            let centres: Vec<_> = (0..4096).map(|i| f64::from(i) * 0.37).collect();
            let (mut coins, mut out) = (Coins::new(rng::seeded(0)), vec![0; centres.len()]);
            match centred {
                true => time_each(4096, || gaussian.fill_around(&mut coins, &centres, &mut out)),
                false => time_each(4096, || gaussian.fill(&mut coins, &mut out)),
            }
        });
    }

    fn ffts(&mut self, count: usize) {
        let degree = self.degree;
        self.floor.add(count, &format!("FFT (N = {degree})"), || {
            let fft = Fft::new(degree).expect("the scheme uses this degree");
            let (input, mut slots) = (vec![1.0; degree], vec![Complex::ZERO; fft.slots()]);
            time_each(1, || fft.forward(&input, &mut slots))
        });
    }

    /// Adds NTTs, products of two transformed polynomials, and inverse NTTs. Plain matrices have none.
    fn transforms(&mut self, forward: usize, products: usize, inverse: usize) {
        let (degree, width, tag) = (self.degree, self.width, &self.tag);
        if degree == 1 {
            return;
        }
        let setup = || {
            let modulus = Modulus::new(self.parameters.modulus(), Simd::best());
            let ntt = modulus.and_then(|q| Ntt::new(degree, q)).expect("the scheme uses this ring");
            (ntt, Words::zeros(width * degree), Words::zeros(degree))
        };
        self.floor.add(forward, &format!("NTT ({tag})"), || {
            let (ntt, input, mut out) = setup();
            time_each(1, || ntt.forward(&input[..degree], &mut out))
        });
        self.floor.add(products, &format!("product of slots ({tag})"), || {
            let (ntt, left, mut out) = setup();
            let right = left.clone();
            time_each(width, || ntt.dot(&left, &right, &mut out))
        });
        self.floor.add(inverse, &format!("inverse NTT ({tag})"), || {
            let (ntt, _, mut out) = setup();
            time_each(1, || {
                out.fill(1);
                ntt.inverse(&mut out);
            })
        });
    }
}
