//! blst's base fields, with the few operations that affine addition needs.
#![allow(unsafe_code)]

use std::mem::MaybeUninit;

use blst::{blst_fp, blst_fp2};

/// The field of a point's coordinates. Elements are fully reduced, so `==` compares values.
pub trait Coordinate: Copy + Default + PartialEq + Send + Sync {
    fn add(&self, other: &Self) -> Self;
    fn sub(&self, other: &Self) -> Self;
    fn mul(&self, other: &Self) -> Self;
    fn square(&self) -> Self;
    fn invert(&self) -> Self;
    /// Its one or two components in the base field.
    fn parts(&self) -> &[blst_fp];
    fn parts_mut(&mut self) -> &mut [blst_fp];

    #[inline(always)]
    fn is_zero(&self) -> bool {
        self.parts().iter().all(|part| part.l.iter().all(|&limb| limb == 0))
    }

    /// `==`, quick when the answer is no.
    #[inline(always)]
    fn equals(&self, other: &Self) -> bool {
        self.parts()[0].l[0] == other.parts()[0].l[0] && self == other
    }
}

/// Calls a blst function whose first argument is its output.
macro_rules! call {
    ($function:ident($($input:expr),+)) => {{
        let mut out = MaybeUninit::uninit();
        // SAFETY: the inputs are references to field elements, and blst writes the whole output.
        unsafe {
            blst::$function(out.as_mut_ptr(), $($input),+);
            out.assume_init()
        }
    }};
}

macro_rules! coordinate {
    ($field:ty, $add:ident, $sub:ident, $mul:ident, $square:ident, $invert:ident, $parts:expr, $parts_mut:expr) => {
        impl Coordinate for $field {
            #[inline(always)]
            fn add(&self, other: &Self) -> Self {
                call!($add(self, other))
            }

            #[inline(always)]
            fn sub(&self, other: &Self) -> Self {
                call!($sub(self, other))
            }

            #[inline(always)]
            fn mul(&self, other: &Self) -> Self {
                call!($mul(self, other))
            }

            #[inline(always)]
            fn square(&self) -> Self {
                call!($square(self))
            }

            fn invert(&self) -> Self {
                call!($invert(self))
            }

            #[inline(always)]
            fn parts(&self) -> &[blst_fp] {
                const PARTS: fn(&$field) -> &[blst_fp] = $parts;
                PARTS(self)
            }

            #[inline(always)]
            fn parts_mut(&mut self) -> &mut [blst_fp] {
                const PARTS: fn(&mut $field) -> &mut [blst_fp] = $parts_mut;
                PARTS(self)
            }
        }
    };
}

coordinate!(
    blst_fp,
    blst_fp_add,
    blst_fp_sub,
    blst_fp_mul,
    blst_fp_sqr,
    blst_fp_inverse,
    std::slice::from_ref,
    std::slice::from_mut
);
coordinate!(
    blst_fp2,
    blst_fp2_add,
    blst_fp2_sub,
    blst_fp2_mul,
    blst_fp2_sqr,
    blst_fp2_inverse,
    |a| &a.fp,
    |a| &mut a.fp
);

/// Replaces each element, none of them zero, by its inverse, with one inversion in all.
pub fn invert_all<F: Coordinate>(elements: &mut [F], prefixes: &mut Vec<F>) {
    let Some((first, rest)) = elements.split_first_mut() else { return };
    prefixes.clear();
    let mut product = *first;
    for element in rest.iter() {
        prefixes.push(product);
        product = product.mul(element);
    }
    let mut inverse = product.invert();
    for (element, prefix) in rest.iter_mut().zip(prefixes).rev() {
        (*element, inverse) = (inverse.mul(prefix), inverse.mul(element));
    }
    *first = inverse;
}
