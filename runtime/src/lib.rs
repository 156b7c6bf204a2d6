//! Runtime assurance: a program meets its requirements or halts.

pub mod spec;

pub use orhalt_macros::{checks, defines, obligation, req_var, requires, satisfies, test};

/// A hint for the prover.
#[macro_export]
macro_rules! invariant {
    ($condition:expr $(,)?) => {
        $crate::__private::analysis::invariant(&|| -> bool { $condition })
    };
}

#[doc(hidden)]
#[path = "."]
pub mod __private {
    pub mod analysis;

    pub use core::{compile_error, concat};
    pub use orhalt_macros::gathered;
}
