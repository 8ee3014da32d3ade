//! "Strands": the linear forms that a query reads.

use bls12_381::Scalar;

use crate::{Input, Schema};

/// A linear form in the strands, as pairs of a strand and a coefficient.
pub type Form = Vec<(usize, Scalar)>;

/// `ω_0…ω_16`.
pub type Weights = [Scalar; 17];

const LIVE: usize = 0;
pub const MISSING: usize = 16;

fn present_strand(schema: &Schema, column: usize) -> usize {
    if schema.columns[column].nullable { schema.value_strand(column) + 1 } else { LIVE }
}

pub fn input_form(schema: &Schema, input: Input) -> Form {
    match input {
        Input::Live => vec![(LIVE, Scalar::one())],
        Input::Value(column) => vec![(schema.value_strand(column), Scalar::one())],
        Input::Present(column) => vec![(present_strand(schema, column), Scalar::one())],
        Input::Field(column, place) => {
            let first =
                schema.value_strand(column) + schema.columns[column].strands_before_fields();
            vec![(first + place, Scalar::one())]
        }
        Input::Digit { column, position, set } => {
            let omega = std::array::from_fn(|t| Scalar::from(u64::from((set >> t) & 1)));
            digit_form(schema, column, position, &omega)
        }
    }
}

pub fn digit_form(schema: &Schema, column: usize, position: u32, omega: &Weights) -> Form {
    let present = present_strand(schema, column);
    // The strand before `T_{k,1}`.
    let before = present.max(schema.value_strand(column)) + 15 * position as usize;
    let mut form = vec![(LIVE, omega[MISSING]), (present, omega[0] - omega[MISSING])];
    form.extend((1..=15).map(|t| (before + t, omega[t] - omega[t - 1])));
    form
}
