//! The floors of CFT22, BCFL23, BFL26 and the baselines, counted from their equations.

mod monomials;
pub(super) mod primitives;

use hs_harness::measure::{Case, Floor, Operation};

use self::monomials::Part;
use self::primitives::Counts;
use self::primitives::Group::{G1, G2};

pub(super) fn state(case: &Case, operation: Operation, floor: &mut Floor<'_>) {
    let mean = case.values.iter().map(|&x| x as f64).sum::<f64>() / case.values.len() as f64;
    let data = Data { n: case.values.len() as f64, bits: (2.0 * mean).max(2.0).log2() };
    let counts = &mut Counts(floor);
    let exponent = match case.scheme {
        "plain" => plain(case, operation, counts),
        "power-sums" => power_sums(case, &data, operation, counts),
        "cft22" => cft22(case, &data, operation, counts),
        "bcfl23" => bcfl23(case, &data, operation, counts),
        "bfl26" => bfl26(case, &data, operation, counts),
        "bfkw09" => bfkw09(case, &data, operation, counts),
        _ => return,
    };
    // There n is the depth, and nothing is a power of it.
    if case.workload != "deep" {
        floor.grows_as(exponent);
    }
}

struct Data {
    n: f64,
    /// The bit length of the values.
    bits: f64,
}

fn plain(case: &Case, operation: Operation, counts: &mut Counts) -> f64 {
    let terms = case.program.gates().iter().map(|gate| gate.operands().count() as f64).sum();
    match operation {
        Operation::Keygen => counts.ed25519_keygen(),
        Operation::Sign => counts.ed25519_sign(case.values.len() as f64),
        Operation::VerifyPrepared => counts.ed25519_verify(case.values.len() as f64),
        _ => {}
    }
    if !matches!(operation, Operation::Keygen | Operation::Sign) {
        counts.word_products(terms);
    }
    f64::from(operation != Operation::Keygen)
}

fn power_sums(
    case: &Case,
    &Data { n, bits }: &Data,
    operation: Operation,
    counts: &mut Counts,
) -> f64 {
    let degree = f64::from(case.limits.degree());
    let weight_bits = (case.program.max_coefficient() as f64).log2();
    match operation {
        Operation::Keygen => counts.multiplications(G2, degree + 2.0),
        Operation::Sign => {
            counts.certificate();
            counts.hashes(n);
            counts.multiplications(G1, n + degree);
        }
        Operation::Eval => {
            counts.msm(G1, n, weight_bits);
            counts.word_products(n * degree);
        }
        Operation::Prepare => {
            counts.hashes(n);
            counts.msm(G1, n, weight_bits);
        }
        _ => {
            counts.msm(G1, 1.0, degree * bits);
            counts.joined_check([2.0, 1.0], degree + 4.0, [2.0, 2.0]);
        }
    }
    f64::from(!matches!(operation, Operation::Keygen | Operation::VerifyPrepared))
}

fn bfkw09(case: &Case, &Data { n, bits }: &Data, operation: Operation, counts: &mut Counts) -> f64 {
    let weight_bits = (case.program.max_coefficient() as f64).log2();
    match operation {
        Operation::Keygen => counts.multiplications(G2, 1.0),
        Operation::Sign => {
            counts.hashes(n);
            counts.multiplications(G1, n);
        }
        Operation::Eval => counts.msm(G1, n, weight_bits),
        Operation::Prepare => counts.scalar_products(n),
        _ => {
            // The joined check counts one of the hashes.
            counts.hashes(n - 1.0);
            counts.msm(G1, n, weight_bits);
            counts.msm(G1, 1.0, bits + weight_bits);
            counts.joined_check([1.0, 0.0], 2.0, [0.0, 0.0]);
        }
    }
    f64::from(operation != Operation::Keygen)
}

/// What the construction adds to a commitment of `width` points. The caller states the check.
fn construction(&Data { n, bits }: &Data, width: f64, operation: Operation, counts: &mut Counts) {
    match operation {
        Operation::Keygen => {
            counts.multiplications(G2, width + 2.0);
            counts.hashes(n);
            counts.multiplications(G1, n * (width + 1.0));
        }
        Operation::Sign => {
            counts.certificate();
            counts.multiplications(G1, n);
            counts.jacobian(n * bits, n * (1.0 + bits / 3.0));
        }
        Operation::Eval => {
            counts.msm(G1, n, 0.0);
            (0..width as usize).for_each(|_| counts.table_msm(G1, n, bits));
        }
        Operation::Prepare => counts.table_msm(G1, n, 0.0),
        _ => {}
    }
}

fn cft22(
    case: &Case,
    data @ &Data { n, bits }: &Data,
    operation: Operation,
    counts: &mut Counts,
) -> f64 {
    let (d, m) = (f64::from(case.limits.degree()), case.limits.outputs() as f64);
    let positions = n.powf(d);
    construction(data, d, operation, counts);
    match operation {
        Operation::Keygen => {
            counts.fixed_base(G1, positions * (2.0 * m + 1.0) + d * n);
            counts.fixed_base(G2, positions * m + (d - 1.0) * n + 1.0);
        }
        Operation::Sign => return 1.0,
        Operation::Eval => {
            for degree in (2..=case.program.degree()).map(f64::from) {
                counts.table_msm(G2, n, bits);
                counts.table_msm(G1, n.powf(degree), degree * bits);
            }
            for Part { degree, terms, span, total, .. } in monomials::parts(&case.program) {
                let tensor = n.powf(degree);
                counts.scalar_products(terms);
                counts.correlation(terms, span, tensor);
                counts.table_msm(G1, span + tensor - 2.0, total.log2() + degree * (bits - 1.0));
            }
        }
        Operation::Prepare => {
            for Part { terms, largest, .. } in monomials::parts(&case.program) {
                counts.scalar_products(terms);
                counts.table_msm(G2, terms, largest.log2());
            }
        }
        _ => {
            // [1]₂, the BLS key, Z, V, each W and each Ŝ, one F, and [α^N]₂.
            let pairs = 4.0 + d + (d - 1.0) + 2.0;
            counts.joined_check([2.0 + 2.0 * d, d], pairs, [5.0 + 4.0 * (d - 1.0), 3.0 + d]);
            return 0.0;
        }
    }
    d
}

fn bcfl23(
    case: &Case,
    data @ &Data { n, .. }: &Data,
    operation: Operation,
    counts: &mut Counts,
) -> f64 {
    let width = if case.preset == "square" { n } else { case.limits.width() as f64 };
    let ratios = n * (n - 1.0) + 1.0;
    let degree = f64::from(case.program.degree().min(2));
    let Layers { inner, wires } = Layers::of(case, data, width);
    // Layer 0 is the only left factor, and every layer but the last is a right one.
    let (lefts, rights) = (degree - 1.0, (degree - 1.0) * (inner + 1.0));
    construction(data, 1.0, operation, counts);
    match operation {
        Operation::Keygen => {
            counts.fixed_base(G1, width * (ratios * ratios + 1.0) + n * (n + 3.0));
            counts.fixed_base(G2, width * (n * n + n) + n + 5.0);
            f64::from(case.preset == "square") + 4.0
        }
        Operation::Sign => 1.0,
        Operation::Eval => {
            let used = width.min(case.program.outputs().len() as f64);
            commit_to_layers(data, degree, [inner, used, 5.0], counts);
            for Wire { terms, targets, value_bits } in wires {
                let points = (terms * targets).min(ratios.powf(degree));
                counts.table_msm(G1, points, value_bits + (terms * targets / points).log2());
                counts.scalar_products(points);
            }
            2.0 * degree
        }
        Operation::Prepare => {
            sum_coefficients(case, &wires, counts);
            degree
        }
        _ => {
            let g1 = 4.0 + 4.0 * inner + 3.0 * rights;
            let sums = if case.workload == "third-moment" { 2.0 * inner } else { inner + 1.0 };
            let joined = 3.0 + 3.0 * lefts + sums + 2.0 * inner.min(1.0);
            let terms = 4.0 + 2.0 * lefts + 5.0 * rights + sums + 5.0 * inner;
            counts.joined_check([g1, 1.0 + lefts], 3.0 + joined, [terms, joined]);
            f64::from(case.workload == "third-moment" && case.preset != "square")
        }
    }
}

fn bfl26(
    case: &Case,
    data @ &Data { n, .. }: &Data,
    operation: Operation,
    counts: &mut Counts,
) -> f64 {
    let (width, degree) = (case.limits.width() as f64, f64::from(case.program.degree().min(2)));
    let Layers { inner, wires } = Layers::of(case, data, width);
    // Layer 0 is the only left factor, and is paired with every layer but the last.
    let (lefts, pairs) = (degree - 1.0, (degree - 1.0) * (inner + 1.0));
    construction(data, 1.0, operation, counts);
    match operation {
        Operation::Keygen => {
            counts.fixed_base(G1, n * n + n + width * (2.0 * n * n + 1.0));
            counts.fixed_base(G2, width * n * n + n + 6.0);
            2.0
        }
        Operation::Sign => 1.0,
        Operation::Eval => {
            let used = width.min(case.program.outputs().len() as f64);
            commit_to_layers(data, degree, [inner, used, 4.0], counts);
            for Wire { terms, targets, value_bits } in wires {
                let points = (terms * targets).min(2.0 * n.powf(degree));
                counts.table_msm(G1, points, value_bits + (terms * targets / points).log2());
                counts.correlation(terms, targets, targets);
            }
            degree
        }
        Operation::Prepare => {
            sum_coefficients(case, &wires, counts);
            degree
        }
        _ => {
            let g1 = 4.0 + 5.0 * inner + 2.0 * lefts + pairs;
            let sums = if case.workload == "third-moment" { 2.0 * inner } else { inner + 1.0 };
            let joined = 3.0 + 3.0 * lefts + sums + 3.0 * inner.min(1.0);
            let terms = 4.0 + 5.0 * lefts + 2.0 * pairs + sums + 7.0 * inner;
            counts.joined_check([g1, 1.0 + lefts], 3.0 + joined, [terms, joined]);
            f64::from(case.workload == "third-moment")
        }
    }
}

/// All of an opening but its cross terms, where each of `inner` layers has `used` wires and is
/// committed `each` times.
fn commit_to_layers(
    &Data { n, bits }: &Data,
    degree: f64,
    [inner, used, each]: [f64; 3],
    counts: &mut Counts,
) {
    if degree == 2.0 {
        [G2, G1, G1].into_iter().for_each(|group| counts.table_msm(group, n, bits));
        counts.table_msm(G1, n * n, 2.0 * bits);
    }
    for _ in 0..inner as usize {
        (0..each as usize).for_each(|_| counts.table_msm(G1, used, 2.0 * bits));
        counts.table_msm(G1, n * used, 3.0 * bits);
    }
}

/// Each `Φ` and `Γ`.
fn sum_coefficients(case: &Case, wires: &[Wire], counts: &mut Counts) {
    for &Wire { terms, .. } in wires {
        counts.scalar_products(terms);
        counts.table_msm(G2, terms, (case.program.max_coefficient() as f64).log2());
    }
}

/// One polynomial of a layer: each of its terms leaves a cross term for each target.
#[derive(Clone, Copy)]
struct Wire {
    terms: f64,
    targets: f64,
    value_bits: f64,
}

struct Layers {
    inner: f64,
    wires: Vec<Wire>,
}

impl Layers {
    fn of(case: &Case, &Data { n, bits }: &Data, width: f64) -> Self {
        let wire = |terms, targets, degree: f64| Wire { terms, targets, value_bits: degree * bits };
        match case.workload.as_str() {
            "deep" => Self {
                inner: n - 2.0,
                wires: (2..=n as u32)
                    .map(|d| wire(1.0, if d == 2 { n * n } else { n }, d.into()))
                    .collect(),
            },
            // The inner wires are each square, and the square of the sum.
            "third-moment" => {
                let mut wires = vec![wire(1.0, n * n, 2.0); n as usize];
                wires.push(wire(n * (n + 1.0) / 2.0, n * n, 2.0));
                let used = case.program.outputs().len() as f64;
                wires.extend([n, n * n, n].map(|terms| wire(terms, n * used, 3.0)));
                Self { inner: ((n + 1.0) / width).ceil(), wires }
            }
            _ => {
                let wire = |Part { degree, terms, largest, .. }| Wire {
                    terms,
                    targets: n.powf(degree),
                    value_bits: degree * bits + largest.log2(),
                };
                Self {
                    inner: 0.0,
                    wires: monomials::parts(&case.program).into_iter().map(wire).collect(),
                }
            }
        }
    }
}
