//! Multi-scalar multiplication of a few points: Straus's shared doublings, with wNAF digits.
//!
//! 1. Write each weight in odd signed digits of `w` bits with zeros between them, and tabulate the
//!    odd multiples of its point.
//! 2. Go through the bits from the top. Double the one sum, and add a multiple for each weight that
//!    has a digit there.
//!
//! Weights of `b` bits cost `b` doublings in all, and about `2^(w−2) + b/(w + 1)` additions each.
//! The source is Möller, "Algorithms for Multi-exponentiation" (2001), after Straus (1964).

use group::Group;

use crate::Weight;

/// `Σ weight·point`.
pub(crate) fn straus_vartime<G: Group>(terms: &[(G, Weight)]) -> G {
    let recoded: Vec<_> = terms.iter().map(|(point, weight)| recode(*point, weight)).collect();
    let length = recoded.iter().map(|(_, digits)| digits.len()).max().unwrap_or(0);

    // Step 2. The multiple `digit·point` is at `digit/2`.
    let mut sum = G::identity();
    for bit in (0..length).rev() {
        sum = sum.double();
        for (multiples, digits) in &recoded {
            match digits.get(bit) {
                Some(&digit @ 1..) => sum += multiples[digit as usize / 2],
                Some(&digit @ ..=-1) => sum -= multiples[-digit as usize / 2],
                _ => {}
            }
        }
    }
    sum
}

/// Step 1. The odd multiples of the signed point, and the magnitude's wNAF digits, least first.
fn recode<G: Group>(point: G, weight: &Weight) -> (Vec<G>, Vec<i8>) {
    // A width of w costs 2^(w−2) additions for the multiples and bits/(w+1) for the digits.
    let bits = weight.bits();
    let width = (2..=5).min_by_key(|w| (60 << (w - 2)) + 60 * bits / (w + 1)).unwrap_or(2);

    let mut multiples = vec![if weight.is_negative() { -point } else { point }];
    if width > 2 {
        let twice = multiples[0].double();
        (1..1 << (width - 2)).for_each(|i| multiples.push(multiples[i - 1] + twice));
    }

    let (mut digits, mut bit, mut carry) = (Vec::new(), 0, 0);
    while bit < bits || carry == 1 {
        let window = weight.window(bit, width) as i8 + carry;
        if window % 2 == 0 {
            bit += 1;
            continue;
        }
        // A window in the upper half becomes a negative digit, and carries into the next.
        carry = window >> (width - 1);
        digits.resize(bit as usize, 0);
        digits.push(window - (carry << width));
        bit += width;
    }
    (multiples, digits)
}
