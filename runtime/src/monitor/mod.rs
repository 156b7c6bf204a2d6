//! What the module that `cargo obligations policy apply` writes is compiled against.

pub mod probe;
