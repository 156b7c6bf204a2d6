//! Asks the solver whether a formula can hold.
//!
//! Quantifiers are instantiated here, so the solver only sees formulas without them. That keeps its
//! time short and its answers steady. "No" is certain; "yes" may be for want of an instance.

mod answer;
mod ground;
mod integers;
mod script;
mod sums;
mod vectors;

use std::time::Instant;

use rustc_hash::FxHashMap;

use crate::solver::Solver;
use crate::term::{Node, Term};

/// What the solver says of a formula.
#[derive(Clone, Debug)]
pub enum Answer {
    Impossible,
    /// The value of each probe.
    Possible(Vec<Term>),
    /// Why there is no answer.
    Unknown(String),
}

/// How much work a question deserves.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Effort {
    /// The answer only steers a search.
    Light,
    Full,
}

/// A solver, with the answers that it has given about the current terms.
pub struct Oracle<'a> {
    solver: &'a mut Solver,
    /// Names the saved queries.
    pub label: String,
    /// How many scripts were run.
    pub queries: usize,
    /// The last time that the solver broke down, as opposed to giving up.
    pub breakdown: Option<String>,
    answers: FxHashMap<(Term, Vec<Term>, Effort), Answer>,
}

impl<'a> Oracle<'a> {
    pub fn new(solver: &'a mut Solver) -> Self {
        Self {
            solver,
            label: String::new(),
            queries: 0,
            breakdown: None,
            answers: FxHashMap::default(),
        }
    }

    pub fn refutes(&mut self, formula: Term, effort: Effort) -> bool {
        matches!(self.ask(formula, &[], effort), Answer::Impossible)
    }

    /// Whether the formula can hold, and if so with which values of the probes.
    pub fn ask(&mut self, formula: Term, probes: &[Term], effort: Effort) -> Answer {
        if formula == Term::FALSE {
            return Answer::Impossible;
        }
        if formula == Term::TRUE && probes.is_empty() {
            return Answer::Possible(Vec::new());
        }
        let key = (formula, probes.to_vec(), effort);
        if let Some(answer) = self.answers.get(&key) {
            return answer.clone();
        }
        let answer = self.solve(ground::ground(formula, probes), probes, effort);
        self.answers.insert(key, answer.clone());
        answer
    }

    /// Tries integers first, which know little of bitwise operations, and then bit vectors.
    fn solve(&mut self, formula: Term, probes: &[Term], effort: Effort) -> Answer {
        if formula == Term::FALSE {
            return Answer::Impossible;
        }
        let parts = script::parts(formula, probes);
        let has_bits = (parts.iter()).any(|part| matches!(*part.node(), Node::Bits(..)));
        let scale = match effort {
            Effort::Light => 1,
            Effort::Full => 8,
        };
        let limit = if has_bits { 1 } else { scale } * 400_000;
        let encoding = integers::Integers;
        let first = self.run(&script::write(&encoding, formula, probes, limit), probes);
        match first {
            Answer::Impossible => return first,
            Answer::Possible(_) if !has_bits => return first,
            _ => {}
        }
        let encoding = vectors::Vectors::new(&parts);
        let script = script::write(&encoding, formula, probes, scale * 2_500_000);
        self.run(&script, probes)
    }

    fn run(&mut self, script: &str, probes: &[Term]) -> Answer {
        self.queries += 1;
        let start = Instant::now();
        let output = self.solver.run(&self.label, script);
        let verdict = output.as_deref().unwrap_or("failure").lines().next().unwrap_or_default();
        log::debug!("{}: {} µs for {} bytes: {verdict}", self.label, start.elapsed().as_micros(), script.len());
        let output = output.map_err(|failure| failure.to_string());
        let answer = output.and_then(|output| answer::read(&output, probes));
        answer.unwrap_or_else(|breakdown| {
            self.breakdown = Some(breakdown.clone());
            Answer::Unknown(breakdown)
        })
    }
}
