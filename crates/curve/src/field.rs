//! blst's base fields, with the few operations that affine addition needs.
#![allow(unsafe_code)]

use std::mem::MaybeUninit;

use blst::{blst_fp, blst_fp2};

/// `p`, least word first.
pub const MODULUS: [u64; 6] = [
    0xb9fe_ffff_ffff_aaab,
    0x1eab_fffe_b153_ffff,
    0x6730_d2a0_f6b0_f624,
    0x6477_4b84_f385_12bf,
    0x4b1b_a7b6_434b_acd7,
    0x1a01_11ea_397f_e69a,
];

/// `2^768 mod p`, a product with which takes an integer into Montgomery form.
#[cfg(target_arch = "x86_64")]
pub const R_SQUARED: blst_fp = blst_fp {
    l: [
        0xf4df_1f34_1c34_1746,
        0x0a76_e6a6_09d1_04f1,
        0x8de5_476c_4c95_b6d5,
        0x67eb_88a9_939d_83c0,
        0x9a79_3e85_b519_952d,
        0x1198_8fe5_92ca_e3aa,
    ],
};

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
