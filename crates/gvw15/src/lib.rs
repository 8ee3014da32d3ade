//! The GVW15 leveled fully homomorphic signature.
