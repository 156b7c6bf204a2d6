//! What the prover knows of std, as plain Rust over the primitives of `model.rs`.
//!
//! This code is never run. The front end compiles it to MIR on its own, and the prover inlines a
//! body wherever a program calls the std item at the same path. To the prover `option::Option` and
//! the prelude's `Option` are one type, so a model may use either. See `docs/models.md`.

#![no_std]
#![forbid(unsafe_code)]
// Nothing calls a model, and std chooses its name and signature.
#![allow(dead_code, non_snake_case)]
#![allow(clippy::wrong_self_convention, clippy::too_many_arguments)]

/// The relative path and text of each file of the models, whose root is `lib.rs`.
#[cfg(embedded)]
pub const SOURCES: &[(&str, &str)] = include!(concat!(env!("OUT_DIR"), "/sources.rs"));

mod model;
mod support;

mod array;
mod bool;
mod borrow;
mod boxed;
mod char;
mod clone;
mod cmp;
mod collections;
mod convert;
mod default;
mod float;
mod fmt;
mod hint;
mod integer;
mod intrinsics;
mod iter;
mod marker;
mod mem;
mod net;
mod num;
mod ops;
mod option;
mod result;
mod slice;
mod str;
mod string;
mod time;
mod u8;
mod vec;
