//! CFT22 through its public interface.

hs_harness::conformance!(conformance, hs_cft22::Cft22::default());
