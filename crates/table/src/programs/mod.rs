//! Tables under a [`Scheme`](hs_core::Scheme), which signs value by value and proves programs.

pub mod files;
pub mod steps;
