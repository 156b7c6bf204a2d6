//! The descriptors that tell `cargo obligations` what the annotations say.
//!
//! # Analysis mode
//!
//! The macros are in analysis mode when rustc runs with `ORHALT_ANALYSIS=1` in its environment.
//! It must then have `--cfg orhalt_analysis` too, or every annotation is a compile error, so the
//! variable alone cannot switch a check off. This crate is the same in both modes. Analysis mode
//! does not bind names or check predicates against variables: the normal build of the same unit
//! has done that.
//!
//! An annotated function keeps its signature. Its body, as written, becomes a block after one
//! leading statement:
//!
//! ```text
//! if described() {
//!     contract("result", false);               // if it has a `requires` or `satisfies`
//!     parameter("lo", false, false);           //   one for each parameter, in order
//!     asynchronous(false);                     //   if its work is done by a future
//!     requires("ordered", "", "ordered", 12);  //   one for each clause, in source order
//!     in_place(|lo: &i32| *lo > 0);            //     if the clause has `= ...`
//!     input("lo", false);                      //     one for each parameter of that checker
//!     satisfies("dep::a", "dep", "a", 13);
//!     satisfies("noninterference", "", "noninterference", 14);
//!     secrecy(false, false, false);
//!     secret(0);                               //     one for each secret parameter
//!     site(0, "5e1f");                         //   one for each clause
//!     checks("b", "", "b", "Its doc text.");   // one for each `checks` or `defines` on it
//!     input("items", false);                   //   one for each of its parameters, in order
//!     snapshot(length);                        //     if that input has a snapshot function
//!     end();
//! }
//! ```
//!
//! The branch is one straight line of calls. It reads no local of the function and never runs.
//! Every `&str`, `bool` and `u32` argument is a literal. Built MIR passes a string through
//! temporaries (`_5 = const "lo"; _4 = &(*_5)`). Closures in the branch belong to the function
//! and are numbered before those of its body. In an `async fn` the statement is in the
//! coroutine's body. A function may have both a contract and declarations, the contract first.
//!
//! The predicate of a declaration is the function that holds it. `obligation!` expands to a
//! function named `__orhalt_obligation_<hash>` that holds only a [`prose`] descriptor. Each
//! declaration also has an empty `const _` beside it, and a function that uses `req_var` has one
//! inside it, so that definition paths are those of the normal build.
//!
//! # Traits
//!
//! The descriptors of a trait's method `m` are in `m` if it has a body, and otherwise in a provided
//! sibling `__orhalt_contract_m`. Under `inherit`, in both modes, `m` always has a body, which only
//! calls `m_unchecked_by_orhalt`. That is the name of the default as written, and of each impl's `m`.
//!
//! # Structs
//!
//! The descriptors of a `satisfies` on a struct are in a hidden method `__orhalt_struct_<hash>(&self)`.
//!
//! # Names
//!
//! Clauses and declarations start with the same three arguments:
//!
//! | Argument | Meaning |
//! |---|---|
//! | `written` | The user's own literal, so its span in MIR is the span to report. |
//! | `owner` | Empty for this crate (and for a built-in name), else the crate name of a direct dependency. |
//! | `name` | The name without its owner. |

use core::borrow::Borrow;
use core::mem::forget;

/// Guards the descriptors. Always false.
pub const fn described() -> bool {
    false
}

/// Closes the descriptors, so that nothing in them reaches the body.
pub const fn end() -> ! {
    panic!("descriptors are never run")
}

/// Opens a contract. `result` is the variable of the return value, which no parameter has.
pub const fn contract(_result: &str, _is_reference: bool) {}

/// The next parameter. `variable` is `self` for the receiver and empty for an unnamed pattern.
/// Only a type that is written as a reference, or as a `Pin` of one, counts as one.
pub const fn parameter(_variable: &str, _output: bool, _is_reference: bool) {}

/// The function is `async`, or was before `#[async_trait]`. Its checks run in the future.
pub const fn asynchronous(_halts_on_cancel: bool) {}

/// A `requires` clause, with the line on which its attribute starts.
pub const fn requires(_written: &str, _owner: &str, _name: &str, _attribute_line: u32) {}

/// A `satisfies` clause, with the line on which its attribute starts.
pub const fn satisfies(_written: &str, _owner: &str, _name: &str, _attribute_line: u32) {}

/// Follows a `"noninterference"` clause.
pub const fn secrecy(_is_result_secret: bool, _ignores_panics: bool, _ignores_termination: bool) {}

/// For the last clause, the parameter at this position is secret.
pub const fn secret(_position: u32) {}

/// How `cargo obligations build` names the clause at this position to have its check removed.
pub const fn site(_position: u32, _site: &str) {}

/// The checker of the last clause: a closure that captures nothing, with every parameter typed.
/// It is `()` if a parameter's type cannot be written.
pub const fn in_place<F>(checker: F) {
    forget(checker);
}

/// The checker of the last clause: a function. `inference` only fixes its type arguments.
pub const fn in_place_function<F>(checker: F, _inference: fn(F)) {
    forget(checker);
}

/// The enclosing function is the checker of an obligation.
pub const fn checks(_written: &str, _owner: &str, _name: &str, _text: &str) {}

/// The enclosing function is an `extra` checker of an obligation.
pub const fn extra(_written: &str, _owner: &str, _name: &str, _text: &str) {}

/// The enclosing function is the definition of an obligation.
pub const fn defines(_written: &str, _owner: &str, _name: &str, _text: &str) {}

/// An `obligation!`.
pub const fn prose(_written: &str, _owner: &str, _name: &str, _text: &str) {}

/// The next parameter of the last predicate. `variable` has no `old_`, `new_` or `'`, except that
/// `old_result` is a parameter called `result`, whether or not the return value has taken its name.
pub const fn input(_variable: &str, _on_exit: bool) {}

/// The snapshot of the last input of a declaration: a function, or a closure that captures
/// nothing.
///
/// It takes the variable by plain reference or `Borrow`, and the predicate takes what it returns
/// by plain reference, `Copy` or `Borrow`.
pub const fn snapshot<U: ?Sized, S, F: Fn(&U) -> S>(function: F) {
    forget(function);
}

/// Means the same as [`snapshot`], for an in-place checker, where the variable's type `V` is known.
pub const fn snapshot_of<V: ?Sized + Borrow<U>, U: ?Sized, S, F: Fn(&U) -> S>(function: F) {
    forget(function);
}

/// `invariant!(e)` is `invariant(&|| -> bool { e })` where it stands, in both modes.
#[inline(always)]
pub const fn invariant<F: Fn() -> bool>(_condition: &F) {}
