//! Runs the models, over primitives that execute, beside the real std.
//!
//! A model must give std's result or panic, or say that it does not know. A false assumption, or a
//! primitive used outside its contract, fails the test.

mod integers;
mod iterators;
mod model;
mod outcome;
mod sequences;
mod text;
mod values;

#[allow(dead_code, non_snake_case, clippy::all)]
#[path = "../../src"]
mod models {
    pub mod array;
    pub mod borrow;
    pub mod boxed;
    pub mod char;
    pub mod clone;
    pub mod cmp;
    pub mod collections;
    pub mod convert;
    pub mod default;
    pub mod integer;
    pub mod intrinsics;
    pub mod iter;
    pub mod mem;
    pub mod net;
    pub mod num;
    pub mod ops;
    #[path = "option/iterators.rs"]
    pub mod option;
    pub mod slice;
    pub mod str;
    pub mod string;
    pub mod support;
    pub mod time;
    pub mod u8;
    pub mod vec;
}

use models::{
    borrow, boxed, char, clone, cmp, collections, convert, default, integer, intrinsics, iter, mem,
    net, num, ops, slice, str, string, support, time, u8, vec,
};
