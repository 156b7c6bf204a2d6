//! Makes a library from a state machine, and a certificate that it meets a policy.
//!
//! ```text
//! machine ─ binding ─┬─ blast ─▶ step ─ product, invariants, ranks ─▶ witness ─┐
//!                    │                      └─ runs ─▶ counterexample          ├─ proof ─▶ certificate
//!                    └─ source, compile ─▶ library ────────────────────────────┘
//! ```
//!
//! Nothing here is trusted: `orhalt-certificate` checks the result. This crate is internal to
//! `cargo obligations` and has no stable interface.

#![cfg(feature = "cadical")]

mod binding;
mod blast;
mod compile;
mod guesses;
mod invariants;
mod product;
mod proof;
mod ranks;
mod runs;
mod sat;
mod scenario;
mod search;
mod source;

use std::path::Path;

use orhalt_certificate::Policy;
use orhalt_certificate::circuit::Circuit;
use orhalt_certificate::image::Image;
use orhalt_certificate::step::Step;
use orhalt_machine::Machine;

use binding::Binding;
pub use compile::compile;
use search::Search;

pub struct Options<'a> {
    /// A crate to compile in place of the generated one.
    pub source: Option<&'a Path>,
    /// As rustc names it.
    pub opt_level: &'a str,
}

pub struct Certified {
    pub library: Vec<u8>,
    pub certificate: Vec<u8>,
}

/// Why there is no certificate.
#[derive(Debug)]
pub struct Failure {
    pub kind: FailureKind,
    pub message: String,
    /// The byte of the policy that it is about.
    pub position: Option<usize>,
    /// A run, or a step, that shows it.
    pub note: Option<String>,
    pub help: Option<&'static str>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FailureKind {
    /// A run breaks the policy.
    Refuted,
    /// There is no proof, and no such run was found.
    Undecided,
    /// The policy holds for want of runs.
    Vacuous,
    /// The verifier would not take the library.
    Refused,
    /// The files do not fit each other, or a tool failed.
    Unusable,
}

impl Failure {
    fn new(kind: FailureKind, message: impl Into<String>) -> Self {
        Self {
            kind,
            message: message.into(),
            position: None,
            note: None,
            help: None,
        }
    }

    fn at(self, position: usize) -> Self {
        let position = Some(position);
        Self { position, ..self }
    }

    fn help(self, help: &'static str) -> Self {
        let help = Some(help);
        Self { help, ..self }
    }
}

/// The machine's tables must have no gap or overlap.
pub fn certify(
    machine: &Machine,
    policy: &Policy,
    options: &Options<'_>,
) -> Result<Certified, Failure> {
    let binding = Binding::new(machine, policy)?;
    let mut circuit = Circuit::default();
    let step = blast::step(&mut circuit, &binding);
    let search = Search::new(&binding, "the machine", &circuit, &step);
    let witness = search.witness()?;
    search.expect_runs()?;

    let library = match options.source {
        Some(file) => compile(file, options.opt_level)?,
        None => compile::text(&source::generate(&binding), options.opt_level)?,
    };
    let refusal = |why: String| Failure::new(FailureKind::Refused, format!("the library {why}"));
    let image = Image::read(&library, &policy.function).map_err(refusal)?;
    let mut circuit = Circuit::default();
    let help = "another `--opt-level`, or other arithmetic, may give code that it accepts";
    let step = Step::of_code(&mut circuit, policy, &image).map_err(|it| refusal(it).help(help))?;
    let search = Search::new(&binding, "the library", &circuit, &step);
    let certificate = match proof::certificate(policy, &image, &witness)? {
        Some(certificate) => certificate,
        // Code may differ from its machine, and still meet the policy for reasons of its own.
        None => proof::certificate(policy, &image, &search.witness()?)?
            .ok_or_else(|| bug("its invariants do not hold"))?,
    };
    if options.source.is_some() {
        search.expect_runs()?;
    }
    orhalt_certificate::verify(&library, &certificate, policy)
        .map_err(|it| Failure::new(FailureKind::Refused, it.to_string()))?;
    Ok(Certified {
        library,
        certificate,
    })
}

fn bug(what: &str) -> Failure {
    Failure::new(
        FailureKind::Unusable,
        format!("the certifier has a bug: {what}"),
    )
}
