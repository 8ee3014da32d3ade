//! The standard workloads on programs, which `docs/benchmark.md` defines.

use hs_core::program::{Builder, Wire};
use hs_core::{Error, Program};

use super::family::Family;
use super::settings::Suite;
use crate::data::seeded;

/// The workload that the report opens with.
pub(super) const VARIANCE: &str = "variance";

const SIZES: [usize; 4] = [5, 10, 20, 40];

/// The cases that an entry starts with.
pub(super) const CASES: [(Suite, &str, &[usize]); 9] = [
    (Suite::Smoke, "weighted-sum", &[5]),
    (Suite::Smoke, VARIANCE, &[5, 10]),
    (Suite::Default, "weighted-sum", &SIZES),
    (Suite::Default, VARIANCE, &SIZES),
    (Suite::Default, "covariance", &SIZES),
    (Suite::Default, "dense", &[10, 20]),
    (Suite::Default, "variance-32", &[20]),
    (Suite::Scale, "third-moment", &[5, 10, 20]),
    (Suite::Scale, "deep", &[2, 4, 8]),
];

pub(super) fn families() -> [Family; 7] {
    let (bytes, words) = (0..=255, 0..=i64::from(u32::MAX));
    let on_bytes = |name, program| Family::standard(name, bytes.clone(), program);
    [
        on_bytes("weighted-sum", |n| Program::weighted_sum(&seeded("weights", n, &(0..=255)))),
        on_bytes(VARIANCE, Program::variance),
        on_bytes("covariance", |n| circuit(2 * n, covariance)),
        on_bytes("dense", |n| match n.checked_mul(n) {
            Some(..=Program::MAX_SIZE) => circuit(n, dense),
            _ => Err(Error::InvalidProgram("it has too many products".into())),
        }),
        on_bytes("variance-32", Program::variance)
            .data(words.clone(), move |n| seeded("values", n, &words)),
        on_bytes("third-moment", |n| circuit(n, third_moment)),
        Family::standard("deep", 1..=3, |n| circuit(n + 1, deep)),
    ]
}

fn circuit(
    inputs: usize,
    outputs: fn(&mut Builder, &[Wire]) -> Vec<Wire>,
) -> Result<Program, Error> {
    let mut builder = Builder::new();
    let inputs: Vec<_> = (0..inputs).map(|slot| builder.input(slot)).collect();
    let outputs = outputs(&mut builder, &inputs);
    builder.build(outputs)
}

fn products(b: &mut Builder, left: &[Wire], right: &[Wire]) -> Vec<Wire> {
    left.iter().zip(right).map(|(&left, &right)| b.mul(left, right)).collect()
}

fn covariance(b: &mut Builder, columns: &[Wire]) -> Vec<Wire> {
    let (x, y) = columns.split_at(columns.len() / 2);
    let xy = products(b, x, y);
    let (sum_x, sum_y) = (b.sum(x.to_vec()), b.sum(y.to_vec()));
    vec![b.sum(xy), b.mul(sum_x, sum_y)]
}

fn dense(b: &mut Builder, x: &[Wire]) -> Vec<Wire> {
    let pairs = (0..x.len()).flat_map(|j| (0..=j).map(move |i| (i, j)));
    let monomials: Vec<_> = pairs.map(|(i, j)| b.mul(x[i], x[j])).collect();
    let coefficients = seeded("coefficients", monomials.len(), &(1..=255));
    vec![b.linear(coefficients.into_iter().zip(monomials), 0)]
}

fn third_moment(b: &mut Builder, x: &[Wire]) -> Vec<Wire> {
    let squares = products(b, x, x);
    let cubes = products(b, &squares, x);
    let (sum, sum_of_squares) = (b.sum(x.to_vec()), b.sum(squares));
    vec![b.sum(cubes), b.mul(sum_of_squares, sum), b.pow(sum, 3)]
}

/// Multiplied from the left, so that each factor adds a level.
fn deep(b: &mut Builder, x: &[Wire]) -> Vec<Wire> {
    vec![x[1..].iter().fold(x[0], |product, &factor| b.mul(product, factor))]
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::measure::family::{Instance, width};

    fn at(name: &str, n: usize, bits: Option<u32>) -> Option<Instance> {
        families().into_iter().find(|family| family.name == name).unwrap().at(n, bits).ok()
    }

    #[test]
    fn programs_compute_what_their_names_say() {
        let run = |name, n, values: &[i64], expected: &[i64]| {
            let outputs = at(name, n, None).unwrap().program.evaluate(values).unwrap();
            assert_eq!(outputs, expected.iter().map(|&y| y.into()).collect::<Vec<_>>());
        };
        run("variance", 3, &[1, 2, 3], &[14, 36]);
        run("covariance", 2, &[1, 2, 3, 4], &[11, 21]);
        run("third-moment", 3, &[1, 2, 3], &[36, 84, 216]);
        run("deep", 4, &[2, 3, 1, 3, 2], &[36]);
        run("weighted-sum", 2, &[0, 1], &seeded("weights", 2, &(0..=255))[1..]);
        let c = seeded("coefficients", 3, &(1..=255));
        run("dense", 2, &[2, 3], &[4 * c[0] + 6 * c[1] + 9 * c[2]]);
        assert_eq!(at("deep", 8, None).unwrap().program.depth(), 8);
    }

    #[test]
    fn a_size_that_does_not_exist_is_refused() {
        for family in families() {
            assert!(family.at(0, None).is_err() && family.at(usize::MAX, None).is_err());
        }
        assert!(at("dense", Program::MAX_SIZE, None).is_none());
    }

    #[test]
    fn a_smaller_dataset_is_a_prefix_of_a_larger_one_and_fills_its_range() {
        let values = |name, n| at(name, n, None).unwrap().values;
        let (large, deep) = (values("variance", 5000), values("deep", 30));
        assert_eq!(values("variance", 20), large[..20]);
        assert_eq!((large.iter().min(), large.iter().max()), (Some(&0), Some(&255)));
        assert_eq!((deep.iter().min(), deep.iter().max()), (Some(&1), Some(&3)));
    }

    #[test]
    fn seeded_values_fill_the_width_asked_for() {
        for bits in [1, 9, 32, 63] {
            let instance = at("variance", 50, Some(bits)).unwrap();
            assert_eq!(instance.values.iter().max().unwrap().ilog2() + 1, bits);
        }
        let fixed = at("variance-32", 5, Some(4)).unwrap();
        assert_eq!((width(&fixed.range), fixed.note), (32, None));
    }
}
