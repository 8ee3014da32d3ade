//! hs-core through its public interface. The schemes' conformance tests cover the trait.

mod envelope;
mod program;
