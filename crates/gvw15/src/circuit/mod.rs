//! Programs on signatures: a plan with its noise estimate, and the gates that run it.

mod gates;
mod plan;
#[cfg(test)]
mod tests;

pub(crate) use gates::{Machine, Sides, Wire};
pub(crate) use plan::{Plan, gate_degrees};
