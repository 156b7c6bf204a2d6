//! A `#[test]` with its place, and the one that a counterexample becomes.

use std::collections::BTreeSet;

use anyhow::{Context, ensure};
use orhalt_ir::Program;
use orhalt_obligations::{Kind, Outcome, Row};
use orhalt_prover::index::Index;
use serde::Serialize;

use super::call::Call;

/// How the test says that a definition is false.
pub const DENIAL: &str = "the definition returns false";

/// A test of one function.
#[derive(Serialize)]
pub struct Test {
    #[serde(skip)]
    pub name: String,
    pub file: String,
    /// It belongs after this line.
    pub line: usize,
    #[serde(skip)]
    pub offset: usize,
    pub text: String,
    /// `no_panic` counts overflow in every profile.
    pub needs_overflow_checks: bool,
}

/// The names of the tests of one run, which must all differ.
#[derive(Default)]
pub struct Names(BTreeSet<String>);

impl Names {
    /// A new name in snake case, made of these words.
    pub fn fresh(&mut self, words: &str) -> String {
        let words = words.split(|it: char| !it.is_ascii_alphanumeric());
        let words = Vec::from_iter(words.filter(|it| !it.is_empty()));
        let mut stem = words.join("_").to_lowercase();
        if !stem.starts_with(char::is_alphabetic) {
            stem.insert_str(0, "test_");
        }
        let numbered = (2..).map(|number| format!("{stem}_{number}"));
        let mut names = [stem.clone()].into_iter().chain(numbered);
        (names.find(|name| self.0.insert(name.clone()))).expect("names do not run out")
    }
}

impl Test {
    /// A test that fails as long as the row's counterexample is one. An error says why there can be
    /// none. `root` is the workspace's.
    pub fn of_counterexample<'p>(
        program: (&'p Program, &'p Index<'p>),
        row: &Row,
        root: &std::path::Path,
        names: &mut Names,
    ) -> anyhow::Result<Self> {
        let (finding, example) = (
            &row.finding,
            row.counterexample().context("it has no counterexample")?,
        );
        ensure!(
            !crate::case::is_split(finding),
            "it is about a requirement's split, and there is no function to call"
        );
        ensure!(
            example.failure.code != "breach",
            "the obligation is a struct's, which is not replayed"
        );
        ensure!(
            example.other.is_none(),
            "it compares two runs, which are not replayed"
        );
        let call = Call::of(program, finding, root)?;
        let clause = call.item.clauses().get(finding.id.clause);
        let is_about_panics =
            finding.kind == Kind::NoPanic || clause.is_some_and(|it| it.obligation.is_pure());
        let is_denied = matches!(finding.outcome, Outcome::Broken(_))
            && finding.kind == Kind::Satisfies
            && !is_about_panics;
        let claim = is_denied.then(|| (finding.id.clause, DENIAL.to_owned()));
        let own_name = finding.function.rsplit("::").next().unwrap_or_default();
        let name = names.fresh(&format!("{own_name} meets {}", finding.obligation));
        Ok(Self {
            needs_overflow_checks: is_about_panics
                || (is_denied && example.failure.code == "overflow"),
            ..call.test(name, &example.inputs, claim.as_slice())?
        })
    }
}

/// What the test of the row's counterexample must say as it fails.
pub fn expected(row: &Row) -> &'static str {
    let code = row.counterexample().map(|it| it.failure.code.as_str());
    match (&row.finding.outcome, code) {
        (Outcome::Halts(_), _) | (_, Some("halt")) => "orhalt: halting",
        (_, Some("false")) => DENIAL,
        _ => "panicked at",
    }
}
