hs_harness::conformance!(linear_bls, ::linear_bls::LinearBls);
