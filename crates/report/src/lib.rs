//! Tables, plots and regression checks from homomorphic signature benchmarks.
