//! Runtime assurance: a program meets its requirements or halts.
//!
//! Name what a function owes, and say in plain Rust what each name means. A checker runs on every
//! call, in release builds too, and a violation aborts the process. `cargo obligations` proves
//! what it can of the rest.
//!
//! ```
//! use orhalt::{checks, defines, requires, satisfies};
//!
//! #[satisfies("ascending", "same_items")]
//! fn sorted(input: &[i32]) -> Vec<i32> {
//!     let mut output = input.to_vec();
//!     output.sort();
//!     output
//! }
//!
//! /// The list is in ascending order.
//! #[checks("ascending")]
//! fn ascending(result: &[i32]) -> bool {
//!     result.windows(2).all(|pair| pair[0] <= pair[1])
//! }
//!
//! /// No item is lost or added.
//! #[defines("same_items")]
//! fn same_items(input: &[i32], result: &[i32]) -> bool {
//!     orhalt::spec::permutation(input, result)
//! }
//!
//! #[requires("ordered" = |lo, hi| lo <= hi)]
//! #[satisfies("bounded" = |lo, hi, result| lo <= result && result <= hi, "no_panic")]
//! fn clamp(x: i32, lo: i32, hi: i32) -> i32 {
//!     x.max(lo).min(hi)
//! }
//!
//! assert_eq!(sorted(&[3, 1, 2]), [1, 2, 3]);
//! assert_eq!(clamp(9, 0, 5), 5);
//! ```
//!
//! A predicate's parameters name the *variables* that it reads: `x` for the parameter `x`, `result`
//! for the return value, and `old_x` or `new_x` for a `&mut` parameter on entry or on exit.
//! `docs/annotations.md` in the repository is the full reference.

#![cfg_attr(not(feature = "std"), no_std)]

#[cfg(feature = "alloc")]
extern crate alloc;

mod ambiguity;
#[cfg(feature = "audit")]
mod audit;
mod binding;
mod body;
mod clause;
mod conflict;
mod constant;
#[cfg(feature = "std")]
mod deadline;
mod extra;
mod halt;
#[cfg(feature = "std")]
mod halting_test;
mod in_place;
mod keep;
#[cfg(target_has_atomic = "ptr")]
#[doc(hidden)]
pub mod monitor;
mod pass;
mod secret;
mod shown;
mod site;
pub mod spec;
mod timing;
mod variable;
mod want;

pub use halt::{Violation, halt};
pub use secret::declassify;
#[cfg(feature = "std")]
pub use {
    deadline::{Deadline, TestClock},
    halt::{halt_on_panic, on_halt, record_halts, set_hook_timeout},
};

/// Lets `#[secret]` mark fields of a struct or enum, for `"noninterference"`.
///
/// ```
/// #[derive(orhalt::Secrets)]
/// struct Account {
///     #[secret]
///     pin: u16,
///     attempts: u8,
/// }
/// ```
pub use orhalt_macros::Secrets;

/// Declares the run-time checker of an obligation: `#[checks("name")]`.
///
/// It goes on a free function that returns `bool` or `Result<(), impl Display>`, whose doc comment
/// is the obligation's text. With `#[checks("name", extra)]` any crate may add further checkers.
pub use orhalt_macros::checks;

/// Declares what an obligation means: `#[defines("name")]`.
///
/// It has the signature of a [`macro@checks`] function, but never runs and needs no `Clone`.
pub use orhalt_macros::defines;

/// Marks the one `fn(&Violation) -> !` that ends a program without std.
///
/// With std it runs as the last hook of a halt.
pub use orhalt_macros::halt_handler;

/// Makes every impl of a trait run the checks of the trait's methods. It goes on the trait and on
/// each impl.
///
/// `docs/traits.md` in the repository is the reference.
pub use orhalt_macros::inherit;

/// Declares an obligation in prose only: `obligation!("name", "text");`.
pub use orhalt_macros::obligation;

/// Gives a parameter or the return value another variable: `#[req_var("name")]`.
///
/// | Option | On | Meaning |
/// |---|---|---|
/// | `output` | an annotated function's `&T` | It changes, through interior mutability. |
/// | `redact` | an annotated function's variable | Its value never appears in a halt's report. |
/// | `secret` | an annotated function's variable | As `redact`, and `"noninterference"` takes it for a secret. |
/// | `snapshot = f` | a predicate's parameter | It receives `f(&variable)`, taken on entry. |
pub use orhalt_macros::req_var;

/// Runs each obligation's checker on entry: `#[requires("a", "b" = |x| *x > 0)]`.
pub use orhalt_macros::requires;

/// Every normal return meets each obligation, or the program halts:
/// `#[satisfies("a", "b" = |x, result| x <= result, "no_panic")]`.
///
/// `"no_panic"`, `"noninterference"` and `"orhalt::pure"` are built in and add no code: only
/// `cargo obligations` reads them.
pub use orhalt_macros::satisfies;

/// A test that runs in a child process and passes only if an obligation halts it:
/// `#[orhalt::test(halts = "name")]`.
pub use orhalt_macros::test;

/// A hint for the prover, at the top of a loop's body. It is type-checked and never run.
///
/// ```
/// let mut done = 0;
/// while done < 10 {
///     orhalt::invariant!(done < 10);
///     done += 1;
/// }
/// ```
#[macro_export]
macro_rules! invariant {
    ($condition:expr $(,)?) => {
        $crate::__private::analysis::invariant(&|| -> bool { $condition })
    };
}

/// What the macros expand to. None of it is stable.
#[doc(hidden)]
#[path = "."]
pub mod __private {
    pub mod analysis;

    pub use core::borrow::Borrow;
    pub use core::convert::identity;
    pub use core::marker::PhantomData;
    pub use core::ops::ControlFlow;
    pub use core::option::Option::{None, Some};
    pub use core::pin::{Pin, pin};
    pub use core::primitive::bool;
    pub use core::{any::type_name, any::type_name_of_val, compile_error, concat, module_path};

    #[cfg(feature = "std")]
    pub use inventory;
    #[cfg(not(feature = "std"))]
    pub use linkme;
    pub use orhalt_macros::gathered;

    pub use crate::ambiguity::*;
    pub use crate::binding::*;
    pub use crate::body::*;
    pub use crate::clause::*;
    pub use crate::conflict::*;
    pub use crate::constant::*;
    pub use crate::extra::*;
    #[cfg(feature = "std")]
    pub use crate::halt::HaltHandler;
    #[cfg(feature = "std")]
    pub use crate::halting_test::expect_halt;
    pub use crate::in_place::*;
    #[cfg(target_has_atomic = "ptr")]
    pub use crate::monitor::InMain;
    pub use crate::pass::*;
    pub use crate::secret::SecretField;
    pub use crate::shown::*;
    pub use crate::site::*;
    pub use crate::timing::*;
    pub use crate::variable::*;
    pub use crate::want::*;
    pub use crate::{__register as register, __shown as shown};
    #[cfg(feature = "audit")]
    pub use {crate::audit::audit, std::sync::Once};
}

#[cfg(doctest)]
#[doc = include_str!("../../docs/annotations.md")]
struct Manual;

#[cfg(doctest)]
#[doc = include_str!("../../docs/halting.md")]
struct HaltingManual;

#[cfg(doctest)]
#[doc = include_str!("../../docs/traits.md")]
struct TraitsManual;

#[cfg(doctest)]
#[doc = include_str!("../../docs/structs.md")]
struct StructsManual;

#[cfg(doctest)]
#[doc = include_str!("../../docs/secrets.md")]
struct SecretsManual;
