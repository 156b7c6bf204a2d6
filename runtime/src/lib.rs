//! Runtime assurance: a program meets its requirements or halts.

pub mod spec;

#[doc(hidden)]
#[path = "."]
pub mod __private {
    pub mod analysis;
}
