//! What the prover knows of std, as plain Rust.
