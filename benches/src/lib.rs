//! Benchmark entry points.
