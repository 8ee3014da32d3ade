//! The values of one wire on many rows.
//!
//! A circuit is a polynomial, so it commutes with reduction modulo `2^64` or `2^128`. A wire whose
//! own bounds fit a machine integer may therefore be worked out in those, whatever its operands are.

use std::{borrow::Cow, cmp::Ordering, sync::Arc};

use hs_core::wire::Integer;
use num_bigint::BigInt;
use num_traits::{Signed, ToPrimitive, Zero};
use serde::{Deserialize, Serialize};

use crate::Bounds;

/// Stands for no row.
pub(super) const NONE: u32 = u32::MAX;

/// An integer for each row.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(into = "Sent", from = "Sent")]
pub enum Vector {
    /// They fit 64 bits.
    Short(Vec<i64>),
    /// They fit 128 bits.
    Long(Vec<i128>),
    /// Any.
    Big(Vec<BigInt>),
    /// Each row has this entry of a list, or 0 if it is past the list's end.
    Coded(Vec<u32>, Arc<Vec<BigInt>>),
}

/// A vector on its way to another machine.
#[derive(Serialize, Deserialize)]
enum Sent {
    Short(Vec<i64>),
    Big(Vec<Integer>),
}

impl From<Vector> for Sent {
    fn from(vector: Vector) -> Self {
        match vector.shrunk() {
            Vector::Short(values) => Self::Short(values),
            long => Self::Big((0..long.rows()).map(|row| Integer(long.get(row))).collect()),
        }
    }
}

impl From<Sent> for Vector {
    fn from(sent: Sent) -> Self {
        match sent {
            Sent::Short(values) => Self::Short(values),
            Sent::Big(values) => Self::Big(values.into_iter().map(|it| it.0).collect()),
        }
    }
}

pub(super) trait Lane:
    Clone + Ord + Signed + num_integer::Integer + From<i64> + Into<BigInt> + Send + Sync
{
    fn reduced(value: &BigInt) -> Self;
    fn of(vector: &Vector) -> Cow<'_, [Self]>;
    fn vector(values: Vec<Self>) -> Vector;
    fn times(&self, other: &Self) -> Self;
    fn grow(&mut self, by: &Self);
}

macro_rules! wrapping {
    ($lane:ty, $own:ident, $other:ident) => {
        impl Lane for $lane {
            fn reduced(value: &BigInt) -> Self {
                let words = value.iter_u64_digits().take(2).rev();
                let magnitude = words.fold(0, |low, word| low << 64 | u128::from(word)) as Self;
                if value.is_negative() { magnitude.wrapping_neg() } else { magnitude }
            }

            fn of(vector: &Vector) -> Cow<'_, [Self]> {
                match vector {
                    Vector::$own(values) => values.into(),
                    Vector::$other(values) => values.iter().map(|&it| it as Self).collect(),
                    _ => (0..vector.rows()).map(|row| Self::reduced(&vector.get(row))).collect(),
                }
            }

            fn vector(values: Vec<Self>) -> Vector {
                Vector::$own(values)
            }

            #[inline]
            fn times(&self, other: &Self) -> Self {
                self.wrapping_mul(*other)
            }

            #[inline]
            fn grow(&mut self, by: &Self) {
                *self = self.wrapping_add(*by);
            }
        }
    };
}

wrapping!(i64, Short, Long);
wrapping!(i128, Long, Short);

impl Lane for BigInt {
    fn reduced(value: &BigInt) -> Self {
        value.clone()
    }

    fn of(vector: &Vector) -> Cow<'_, [Self]> {
        match vector {
            Vector::Big(values) => values.into(),
            _ => (0..vector.rows()).map(|row| vector.get(row)).collect(),
        }
    }

    fn vector(values: Vec<Self>) -> Vector {
        Vector::Big(values)
    }

    fn times(&self, other: &Self) -> Self {
        self * other
    }

    fn grow(&mut self, by: &Self) {
        *self += by;
    }
}

/// Calls a function that is generic over a [`Lane`], with the least one that holds so many bits.
macro_rules! in_lane {
    ($bits:expr, $function:ident($($argument:expr),*)) => {
        match $bits {
            ..64 => $function::<i64>($($argument),*),
            64..128 => $function::<i128>($($argument),*),
            _ => $function::<num_bigint::BigInt>($($argument),*),
        }
    };
}
pub(super) use in_lane;

impl Vector {
    /// So many zeros, with room for what is within the `bounds`.
    pub(super) fn zeros(rows: usize, bounds: &Bounds) -> Self {
        fn zeros<L: Lane>(rows: usize) -> Vector {
            L::vector(vec![L::zero(); rows])
        }
        in_lane!(bounds.bits(), zeros(rows))
    }

    /// The number of rows.
    pub fn rows(&self) -> usize {
        match self {
            Self::Short(values) => values.len(),
            Self::Long(values) => values.len(),
            Self::Big(values) => values.len(),
            Self::Coded(codes, _) => codes.len(),
        }
    }

    /// The integer of one row.
    pub fn get(&self, row: usize) -> BigInt {
        match self {
            Self::Short(values) => values[row].into(),
            Self::Long(values) => values[row].into(),
            Self::Big(values) => values[row].clone(),
            Self::Coded(codes, list) => list.get(codes[row] as usize).cloned().unwrap_or_default(),
        }
    }

    #[inline]
    pub(super) fn is_zero(&self, row: usize) -> bool {
        match self {
            Self::Short(values) => values[row] == 0,
            Self::Long(values) => values[row] == 0,
            _ => self.get(row).is_zero(),
        }
    }

    #[inline]
    pub(super) fn order(&self, one: usize, other: usize) -> Ordering {
        match self {
            Self::Short(values) => values[one].cmp(&values[other]),
            Self::Long(values) => values[one].cmp(&values[other]),
            Self::Big(values) => values[one].cmp(&values[other]),
            Self::Coded(..) => self.get(one).cmp(&self.get(other)),
        }
    }

    /// The integers of these rows, and 0 for any past the last.
    pub fn taken(&self, rows: impl Iterator<Item = usize>) -> Self {
        fn taken<T: Clone>(values: &[T], rows: impl Iterator<Item = usize>, none: T) -> Vec<T> {
            rows.map(|row| values.get(row).unwrap_or(&none).clone()).collect()
        }
        match self {
            Self::Short(values) => Self::Short(taken(values, rows, 0)),
            Self::Long(values) => Self::Long(taken(values, rows, 0)),
            Self::Big(values) => Self::Big(taken(values, rows, BigInt::ZERO)),
            Self::Coded(codes, list) => Self::Coded(taken(codes, rows, NONE), list.clone()),
        }
    }

    pub(super) fn append(&mut self, more: Self) {
        match (&mut *self, more) {
            (Self::Short(all), Self::Short(more)) => all.extend(more),
            (Self::Long(all), Self::Long(more)) => all.extend(more),
            (Self::Big(all), more) => all.extend(BigInt::of(&more).into_owned()),
            (Self::Coded(all, list), Self::Coded(more, own)) if Arc::ptr_eq(list, &own) => {
                all.extend(more)
            }
            (_, more) => {
                *self = Self::Big(BigInt::of(self).into_owned());
                self.append(more);
            }
        }
    }

    /// The sum of the two, row by row.
    pub(super) fn plus(self, other: Self) -> Self {
        if let (Self::Short(left), Self::Short(right)) = (&self, &other)
            && let Some(sums) = left.iter().zip(right).map(|(a, b)| a.checked_add(*b)).collect()
        {
            return Self::Short(sums);
        }
        Self::Big((0..self.rows()).map(|row| self.get(row) + other.get(row)).collect())
    }

    /// Adds each of `terms` to the row that `rows` gives it, unless that is [`NONE`].
    pub(super) fn scatter(&mut self, rows: &[u32], terms: &Self) {
        fn scatter<L: Lane>(sums: &mut [L], rows: &[u32], terms: &Vector) {
            for (&row, term) in rows.iter().zip(L::of(terms).iter()).filter(|it| *it.0 != NONE) {
                sums[row as usize].grow(term);
            }
        }
        match self {
            Self::Short(sums) => scatter(sums, rows, terms),
            Self::Long(sums) => scatter(sums, rows, terms),
            Self::Big(sums) => scatter(sums, rows, terms),
            Self::Coded(..) => unreachable!("sums start as zeros"),
        }
    }

    /// The same integers in the form that is cheapest to copy rows of.
    pub(super) fn shrunk(self) -> Self {
        let short: Option<Vec<_>> = match &self {
            Self::Long(values) => values.iter().map(ToPrimitive::to_i64).collect(),
            Self::Big(values) => values.iter().map(ToPrimitive::to_i64).collect(),
            _ => None,
        };
        match (short, self) {
            (Some(values), _) => Self::Short(values),
            (_, Self::Big(values)) => {
                Self::Coded((0..values.len() as u32).collect(), values.into())
            }
            (_, other) => other,
        }
    }
}
