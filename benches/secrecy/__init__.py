"""What homomorphic encryption costs on the benchmark's workloads. See docs/secrecy.md."""
