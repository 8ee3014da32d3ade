//! The trait, programs and file format shared by homomorphic signature schemes.
