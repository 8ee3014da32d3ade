//! The staged argument for a query, whose proof shows its answer and nothing else.
//!
//! A *frame* is a set of rows: those of a table, one for each group or pair, one for each row of an answer,
//! or a single one. A *column* has a number for each row of one frame. It is signed, public,
//! *advice* that the server commits to, or a polynomial in others. A [`Shape`](shape::Shape) lists the columns,
//! those that must be zero on every row, and those whose entries must add up to zero.
//!
//! | module | job |
//! |---|---|
//! | `query` | Writes the shape of a query and its answer, out of `gadgets` |
//! | `lowering` | Turns the wires of the query's plan into columns |
//! | `placement` | Where each frame and each part of a table lies in the sum-check |
//! | `stages` | The messages that prove any shape, for either party |
//! | `walk` | Runs the gates on secrets |
//! | `knowledge`, `witness`, `summing`, `server` | The server's side |
//!
//! `docs/schemes/sumcheck.md` has every message.

#[cfg(feature = "prover")]
mod export;
pub(crate) mod gadgets;
pub(crate) mod knowledge;
mod lowering;
pub(crate) mod placement;
mod query;
#[cfg(feature = "prover")]
pub(crate) mod server;
pub(crate) mod shape;
mod stages;
#[cfg(feature = "prover")]
mod summing;
mod walk;
pub(crate) mod witness;

#[cfg(feature = "prover")]
pub(crate) use export::export;
pub(crate) use query::shape_of;
pub(crate) use stages::{Stages, argue};
