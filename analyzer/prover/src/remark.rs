//! Turns causes into remarks for users, each with what to do next.

use orhalt_ir::Span;
use orhalt_obligations::{Location, Remark};

use crate::execute::Cause;

pub fn location(span: &Span) -> Location {
    Location {
        file: span.file.to_string(),
        line: span.line,
        column: span.column,
        end_line: span.end_line,
        end_column: span.end_column,
    }
}

pub fn remark(code: &str, message: impl Into<String>, span: &Span) -> Remark {
    Remark {
        code: code.to_owned(),
        message: message.into(),
        location: location(span),
        help: help(code).map(str::to_owned),
    }
}

impl From<&Cause> for Remark {
    fn from(cause: &Cause) -> Self {
        remark(cause.code, &cause.message, &cause.span)
    }
}

pub fn help(code: &str) -> Option<&'static str> {
    Some(match code {
        "unknown-call" | "unknown-drop" | "unknown-value" | "unsupported" => {
            "move this into a function of its own, and give that a checked obligation"
        }
        "generic-call" => "state the obligation in a caller that knows the type, or add a checker",
        "loop" => "say what the loop keeps true with `orhalt::invariant!`, or add a checker",
        "endless" => "write the loop as a `for` over a range or a slice",
        "recursion" => "give the recursive function an obligation that says enough of its result",
        "weak-callee" => "give that function an obligation that says more",
        "too-large" | "solver-limit" | "not-found" => {
            "split the function or the obligation into smaller ones, or add a checker"
        }
        "solver-failure" => "see `--solver-memory` and `--solver-timeout`",
        "pure" => "remove it if the prover can read the body and all that it calls",
        "pure-call" => "give that function a signed or checked obligation that says more",
        "unsigned-call" => "move this call into a caller, and pass its result in",
        "prose" => "give it a `#[defines]` or a `#[checks]`",
        "vacuous" => "an obligation says nothing of a function that never returns",
        "checker-overflow" => "compare in a wider type, or use `checked_` or `saturating_` methods",
        "unverified-checker" => "make the checker test all that the definition says",
        "unused-checker" => {
            "name the obligation in a `#[satisfies]` or `#[requires]`, or remove this"
        }
        "any-impl" => "say more on the trait's method, and settle its row in every impl",
        "unread-checker" => "make the crate that declares it a member of the workspace",
        "not-enforced" => "put `#[orhalt::inherit]` on the trait and on each of its impls",
        "stronger-requires" => "move this `requires` to the trait's method, or remove it",
        "unseen-impls" => "analyse those impls in the same run, or make the trait `pub(crate)`",
        "cancellation" => "add `halt_on_cancel` after the names in `#[satisfies]`",
        "breach" => {
            "change the struct only in ways that keep its obligation, or through a method that checks it"
        }
        "unproved-write" | "unfollowed-write" => {
            "change it only in a method that takes `&mut self` and has a checker of the obligation, and `assert!` the predicate on a value that is new"
        }
        "leak" => "give out a shared reference, and offer a method that makes the change",
        "exposed" => {
            "do what may panic or call out first, and write the fields last; until then the invariant is no lemma"
        }
        "no-secret" => {
            "mark a parameter with `#[req_var(\"name\", secret)]`, or a field with `#[secret]` under `#[derive(orhalt::Secrets)]` in a crate of the workspace"
        }
        "incomparable" => "mark it secret, or state this of a function that returns plain data",
        "interference" => {
            "keep secrets from it, mark it secret, or release what may be known with `orhalt::declassify`"
        }
        "failure-leaks" => {
            "keep secrets from deciding it, rule it out with a `#[requires]`, or add `ignore_panics` after \"noninterference\""
        }
        "internal" => "this is a bug in cargo-obligations; please report it with the function",
        _ => return None,
    })
}

const HINTED_HELP: &str = "a hint is used only once it is proved: correct any that has a warning, or make the loop's hints say more";

/// The remark for a loop that has an `invariant!` already.
pub fn with_hints(remark: Remark) -> Remark {
    let help = Some(HINTED_HELP.to_owned());
    Remark { help, ..remark }
}

/// The remark for `no_panic`, which no checker can enforce.
pub fn without_checks(remark: Remark) -> Remark {
    let help = match remark.code.as_str() {
        "unknown-call" | "unknown-drop" | "unsupported" | "generic-call" => {
            "do this in a caller, and keep `no_panic` for the rest"
        }
        "unknown-value" | "not-found" => {
            "test for the failure in the code, or rule it out with a `#[requires]`"
        }
        "loop" if remark.help.as_deref() != Some(HINTED_HELP) => {
            "say what the loop keeps true with `orhalt::invariant!`"
        }
        "pure-call" => "test the result in the code, or rule it out with a `#[requires]`",
        "recursion" => "give the recursive function `no_panic` too",
        "too-large" | "solver-limit" => "split the function, and give each part `no_panic`",
        _ => return remark,
    };
    let help = Some(help.to_owned());
    Remark { help, ..remark }
}
