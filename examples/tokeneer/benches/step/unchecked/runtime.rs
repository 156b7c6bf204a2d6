//! Stands in for `orhalt` in the build with no checks.

pub use attributes::{checks, defines, requires, satisfies};
pub use orhalt::*;
