//! Writes the module of checkers and monitors.
//!
//! `clauses` says which obligations there are. `checkers` writes their functions and the probes,
//! `monitors` the tables, and `steps` what an event does to them. `rust` holds the user's own code.

mod checkers;
mod clauses;
mod either;
mod monitors;
mod rust;
mod steps;
mod text;

pub use clauses::clauses;

use crate::bind::Enforcement;
use rust::Names;
use text::Text;
pub use text::one_line;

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
    /// machine halts when it fails. If none does, the predicate is a `#[defines]`, and the checker is
    /// `true`.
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
    let mut out = Text::default();
    out.line("//! The checkers and monitors of this package's policies.");
    for enforcement in enforcements {
        let module = Module {
            enforcement,
            runtime,
            names: Names::of(enforcement),
        };
        out.gap();
        module.write(&mut out);
    }
    out.finish()
}

/// The module of one enforcement.
struct Module<'a> {
    enforcement: &'a Enforcement,
    runtime: &'a str,
    names: Names,
}

impl Module<'_> {
    fn write(&self, out: &mut Text) {
        let refinement = &self.enforcement.refinement;
        out.comment("//", &refinement.text);
        out.line("#[rustfmt::skip]");
        out.line("#[allow(dead_code, unused_imports, unused_parens, unused_qualifications, unused_variables)]");
        out.line("#[allow(nonstandard_style, clippy::all, clippy::pedantic, clippy::nursery)]");
        out.open(format!("mod policy_{} {{", refinement.policy.text));
        let (runtime, monitor) = (self.runtime, &self.names.monitor);
        out.line(match monitor.as_str() {
            "monitor" => format!("use ::{runtime}::monitor;"),
            _ => format!("use ::{runtime}::monitor as {monitor};"),
        });
        for import in &self.enforcement.uses {
            out.line(rust::code(import, None));
        }
        self.monitors(out);
        self.checkers(out);
        self.probes(out);
        out.close("}");
    }
}
