//! The real binary, with each party in a folder of its own that holds only its own key.
#![cfg(unix)]

mod advice;
mod appending;
mod bundles;
mod commands;
mod cpu;
mod everyday;
mod examples;
mod explain;
mod faults;
mod fixtures;
mod formats;
mod hiding;
mod inferring;
mod joins;
mod library;
mod library_example;
mod limits;
mod names;
mod parties;
mod parts;
mod prepared;
mod published;
mod queries;
mod refusals;
mod rejections;
mod reports;
mod schemas;
mod several;
mod shared_schemas;
mod signers;
mod sources;
mod statistics;
mod verdicts;
