//! The real binary, with each party in a folder of its own that holds only its own key.
#![cfg(unix)]

mod commands;
mod faults;
mod fixtures;
mod limits;
mod parties;
mod rejections;
mod statistics;
