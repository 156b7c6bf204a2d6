//! Asks the solver whether a formula can hold.
//!
//! Quantifiers are instantiated here, so the solver only sees formulas without them. That keeps its
//! time short and its answers steady. "No" is certain; "yes" may be for want of an instance.

mod answer;
mod codes;
mod ground;
mod integers;
mod script;
mod sums;
mod vectors;

use std::time::Instant;

use rustc_hash::FxHashMap;

use crate::solver::Solver;
use crate::term::{Node, Term};

use script::Question;

/// The most terms that are tried as bit vectors without a bitwise operation among them.
const MOST_VECTORS: usize = 600;

/// What the solver says of a formula.
#[derive(Clone, Debug)]
pub enum Answer {
    /// Those of the premises that the solver says it used. Nothing may rest on that being so.
    Impossible(Vec<Term>),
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
    /// How many scripts were run, with a long one, or one that was given up on, counted as many.
    pub queries: usize,
    /// The last time that the solver broke down, as opposed to giving up.
    pub breakdown: Option<String>,
    breakdowns: usize,
    answers: FxHashMap<(Question, Effort), Answer>,
}

impl Answer {
    pub fn is_impossible(&self) -> bool {
        matches!(self, Self::Impossible(_))
    }
}

impl<'a> Oracle<'a> {
    pub fn new(solver: &'a mut Solver) -> Self {
        Self {
            solver,
            label: String::new(),
            queries: 0,
            breakdown: None,
            breakdowns: 0,
            answers: FxHashMap::default(),
        }
    }

    pub fn refutes(&mut self, formula: Term, effort: Effort) -> bool {
        self.ask(formula, &[], effort).is_impossible()
    }

    /// Whether the formula can hold, and if so with which values of the probes.
    pub fn ask(&mut self, formula: Term, probes: &[Term], effort: Effort) -> Answer {
        let (probes, premises) = (probes.to_vec(), Vec::new());
        self.answer(
            Question {
                formula,
                probes,
                premises,
            },
            effort,
        )
    }

    /// Whether the formula can hold with all the premises, and if not then which of them it takes.
    pub fn ask_given(&mut self, formula: Term, premises: Vec<Term>, effort: Effort) -> Answer {
        let probes = Vec::new();
        self.answer(
            Question {
                formula,
                probes,
                premises,
            },
            effort,
        )
    }

    fn answer(&mut self, mut question: Question, effort: Effort) -> Answer {
        if question.formula == Term::TRUE
            && question.probes.is_empty()
            && question.premises.is_empty()
        {
            return Answer::Possible(Vec::new());
        }
        // A solver that overran its backstop twice will go on doing so for this function.
        if let Some(breakdown) = self.breakdown.clone().filter(|_| self.breakdowns >= 2) {
            return Answer::Unknown(breakdown);
        }
        let key = (question.clone(), effort);
        if let Some(answer) = self.answers.get(&key) {
            return answer.clone();
        }
        question.formula = ground::ground(&question);
        let answer = self.solve(&question, effort);
        self.answers.insert(key, answer.clone());
        answer
    }

    /// Tries integers first. Bit vectors come next where they may do better: for bitwise operations,
    /// of which integers know little, and for products and divisions that integers gave up on.
    fn solve(&mut self, question: &Question, effort: Effort) -> Answer {
        if question.formula == Term::FALSE {
            return Answer::Impossible(Vec::new());
        }
        let parts = script::parts(question);
        let has = |test: fn(&Node) -> bool| parts.iter().any(|part| test(&part.node()));
        let has_bits = has(|it| matches!(it, Node::Bits(..)));
        let scale = match effort {
            Effort::Light => 1,
            Effort::Full => 8,
        };
        let limit = if has_bits { 1 } else { scale } * (400_000 + 250 * parts.len() as u64);
        let first = self.run(
            &script::write(&integers::Integers, question, limit),
            question,
        );
        let is_hard = has(|it| {
            matches!(
                it,
                Node::Product(..) | Node::Quotient(..) | Node::Modulo(..)
            )
        });
        match first {
            Answer::Possible(_) | Answer::Unknown(_) if has_bits => {}
            Answer::Unknown(_)
                if is_hard && effort == Effort::Full && parts.len() <= MOST_VECTORS => {}
            _ => return first,
        }
        let encoding = vectors::Vectors::new(&parts);
        let limit = if has_bits { scale } else { 2 } * 2_500_000;
        self.run(&script::write(&encoding, question, limit), question)
    }

    fn run(&mut self, script: &str, question: &Question) -> Answer {
        let start = Instant::now();
        let output = self.solver.run(&self.label, script);
        let verdict = output
            .as_deref()
            .unwrap_or("failure")
            .lines()
            .next()
            .unwrap_or_default();
        log::debug!(
            "{}: {} µs for {} bytes: {verdict}",
            self.label,
            start.elapsed().as_micros(),
            script.len()
        );
        self.queries += 1 + script.len() / 30_000 + if verdict == "unknown" { 60 } else { 0 };
        let output = output.map_err(|failure| failure.to_string());
        let answer = output.and_then(|output| answer::read(&output, question));
        answer.unwrap_or_else(|breakdown| {
            self.breakdown = Some(breakdown.clone());
            self.breakdowns += 1;
            Answer::Unknown(breakdown)
        })
    }
}
