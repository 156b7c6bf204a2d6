//! The Tokeneer ID Station, which controls the one door of a secure enclave.
//!
//! [`station`] takes every decision, and does no I/O. The [`controller`] runs it against the traits
//! of [`devices`] and [`storage`]. The private module `assurance` says what each obligation means.

mod assurance;
pub mod audit;
pub mod clock;
pub mod controller;
pub mod devices;
pub mod disk;
pub mod documents;
pub mod link;
pub mod signature;
pub mod station;
pub mod storage;
