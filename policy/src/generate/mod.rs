//! Writes the module of checkers and monitors.
#![allow(unused_variables)]

mod clauses;
mod either;

pub use clauses::clauses;

use crate::bind::Enforcement;

/// The module's name, in the root of a crate.
pub const MODULE: &str = "orhalt_policies";

/// Begins each name that `apply` writes into an attribute, and no name of the user's.
pub const PREFIX: &str = "policy.";

/// An obligation that the module declares.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Clause {
    /// `policy.POLICY.NAME`.
    pub name: String,
    pub purpose: Purpose,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Purpose {
    /// A `requires` of each `main`. It fires the triggers of the start, and has the monitors judged
    /// at the exit.
    Main,
    /// It checks, without effects, that one fact of a trigger holds if its guard does. The fact is
    /// a whole condition that every case of a machine checks. `is_monitored` says whether a monitored
    /// machine does; if none does, the checker must cost nothing.
    Fact {
        trigger: usize,
        fact: usize,
        is_monitored: bool,
    },
    /// It does the rest of what the monitors do at a trigger, which may be nothing.
    Event { trigger: usize },
}

/// The path, from the root of the crate, of the function that shows a trigger to static analysis.
///
/// It never runs. It has the parameters of the trigger's checker, or none. If the guard holds, it
/// calls `orhalt::monitor::probe::argument(&value)` for each argument, `probe::fact(bool)` for each
/// fact, and then `probe::event()`.
pub fn probe(enforcement: &Enforcement, trigger: usize) -> String {
    let (policy, name) = (
        &enforcement.refinement.policy.text,
        &enforcement.triggers[trigger].name,
    );
    format!("{MODULE}::policy_{policy}::probe_{name}")
}

/// The text of the module. `runtime` is the name under which the package depends on `orhalt`.
pub fn module(enforcements: &[Enforcement], runtime: &str) -> String {
    todo!()
}
