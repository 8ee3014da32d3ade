//! Discrete Gaussians, the negacyclic FFT, bit packing and hardness estimates.
