//! The prover of cargo-obligations.
