//! For each operation of each scheme: the primitives that it cannot avoid, and how its time should
//! grow with n.
//!
//! A floor is stated as counts and prices. Each price is measured once in a run, on one thread:
//!
//! ```text
//! floor.grows_as(1.0);
//! floor.add(case.values.len(), "G1 multiplication", || {
//!     let (point, scalar) = (…);
//!     time_each(1, || point * scalar)
//! });
//! ```

#[cfg(feature = "bf11")]
mod bf11;
mod gvw15;
mod pairing;
mod sumcheck;

use hs_harness::measure::{Case, Floor, Operation};

/// The floor of `verify` is those of its two halves together, so no scheme states it.
pub(crate) fn state(case: &Case, operation: Operation, floor: &mut Floor<'_>) {
    if operation == Operation::Verify {
        state(case, Operation::Prepare, floor);
        return state(case, Operation::VerifyPrepared, floor);
    }
    match case.scheme {
        #[cfg(feature = "bf11")]
        "bf11" => bf11::state(case, operation, floor),
        "gvw15" => gvw15::state(case, operation, floor),
        "sumcheck" => sumcheck::state(case, operation, floor),
        _ => pairing::state(case, operation, floor),
    }
}
