//! Asks a solver, in SMT-LIB, whether wires can be true.

mod integers;
mod vectors;

use std::fmt::Write;

use rustc_hash::FxHashSet;

use super::{Circuit, Node, Wire};
use crate::value::{Operator, Type};

/// Runs a script, and gives what is printed, or why nothing is.
pub type Solver<'a> = &'a mut dyn FnMut(&str) -> Result<String, String>;

/// For one question, in Z3's own units. A count, unlike a time, gives the same answers everywhere.
pub const RESOURCES: u64 = 20_000_000;
/// The most questions in one script.
const BATCH: usize = 128;

#[derive(Clone, Debug)]
pub enum Answer {
    /// With the values of the inputs and registers that matter.
    Possible(Vec<(Node, i128)>),
    Impossible,
    Unknown(String),
}

/// Says of each goal whether it can hold together with `given`.
pub fn ask(
    solver: Solver<'_>,
    circuit: &Circuit,
    given: Wire,
    goals: &[Wire],
    resources: u64,
) -> Vec<Answer> {
    let mut open = Vec::from_iter(goals.iter().copied().filter(|it| *it != Wire::FALSE));
    open.sort_unstable();
    open.dedup();
    let mut answers = Vec::new();
    while answers.len() < open.len() {
        let batch = &open[answers.len()..open.len().min(answers.len() + BATCH)];
        let (script, leaves) = script(circuit, given, batch, resources);
        match solver(&script) {
            Ok(output) => answers.extend(read(&output, circuit, &leaves, batch.len())),
            Err(why) => answers.extend(batch.iter().map(|_| Answer::Unknown(why.clone()))),
        }
    }
    let answer =
        |goal| (open.binary_search(goal)).map_or(Answer::Impossible, |at| answers[at].clone());
    goals.iter().map(answer).collect()
}

/// Also gives the wires whose values it asks for.
fn script(circuit: &Circuit, given: Wire, goals: &[Wire], resources: u64) -> (String, Vec<Wire>) {
    let (mut seen, mut common, mut leaves) = (FxHashSet::default(), vec![given], Vec::new());
    for &root in [given].iter().chain(goals) {
        let own = circuit.cone([root], &mut seen);
        let operands = own.iter().flat_map(|it| circuit.node(*it).operands());
        common.extend((operands.chain([root])).filter(|it| own.binary_search(it).is_err()));
        let is_leaf = |it: &Wire| matches!(circuit.node(*it), Node::Input(_) | Node::Register(_));
        leaves.extend(own.into_iter().filter(is_leaf));
    }
    let is_wide = seen.iter().any(|it| circuit.ty(*it).bits() > 8);
    let (theory, logic) = match is_wide && seen.iter().all(|it| integers::is_linear(circuit, *it)) {
        true => (Theory::Integers, "QF_LIA"),
        false => (Theory::Vectors, "QF_BV"),
    };
    let mut text = format!(
        "(set-option :produce-models true)\n(set-option :rlimit {resources})\n(set-logic {logic})\n"
    );
    let mut declared = FxHashSet::default();
    let shared = circuit.cone(common.into_iter().chain(leaves.clone()), &mut declared);
    for wire in shared.into_iter().filter(|it| circuit.value(*it).is_none()) {
        let _ = writeln!(
            text,
            "(declare-const w{} {})",
            wire.0,
            theory.sort(circuit.ty(wire))
        );
        if let Some(value) = theory.operation(circuit, wire) {
            let _ = writeln!(text, "(assert (= w{} {value}))", wire.0);
        } else if theory == Theory::Integers && circuit.ty(wire) != Type::Bool {
            let name = theory.name(circuit, wire);
            let _ = writeln!(
                text,
                "(assert {})",
                integers::is_in_range(&name, circuit.ty(wire))
            );
        }
    }
    let _ = writeln!(text, "(assert {})", theory.name(circuit, given));
    let asked = Vec::from_iter(leaves.iter().map(|it| theory.name(circuit, *it))).join(" ");
    for &goal in goals {
        // No other goal has these parts, or they would be declared.
        let mut own = circuit.cone([goal], &mut declared);
        own.retain(|it| circuit.value(*it).is_none());
        text += "(push 1)\n(assert\n";
        for &wire in &own {
            let value = theory
                .operation(circuit, wire)
                .expect("every leaf is declared");
            let _ = writeln!(text, "(let ((w{} {value}))", wire.0);
        }
        let closing = ")".repeat(own.len());
        let _ = writeln!(
            text,
            "{}{closing})\n(check-sat)",
            theory.name(circuit, goal)
        );
        if !leaves.is_empty() {
            let _ = writeln!(text, "(get-value ({asked}))");
        }
        text += "(pop 1)\n";
    }
    (text, leaves)
}

/// How values are written. Booleans are the same in both.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Theory {
    /// Far faster on wide timers, but only for linear arithmetic.
    Integers,
    Vectors,
}

impl Theory {
    fn sort(self, ty: Type) -> String {
        match (ty, self) {
            (Type::Bool, _) => "Bool".to_owned(),
            (_, Self::Integers) => "Int".to_owned(),
            (_, Self::Vectors) => format!("(_ BitVec {})", ty.bits()),
        }
    }

    fn name(self, circuit: &Circuit, wire: Wire) -> String {
        match (circuit.value(wire), circuit.ty(wire), self) {
            (None, ..) => format!("w{}", wire.0),
            (Some(value), Type::Bool, _) => (value != 0).to_string(),
            (Some(value), _, Self::Integers) => integers::literal(value),
            (Some(value), ty, Self::Vectors) => vectors::literal(value, ty),
        }
    }

    /// `None` for a node without operands.
    fn operation(self, circuit: &Circuit, wire: Wire) -> Option<String> {
        let name = |wire| self.name(circuit, wire);
        Some(match (circuit.node(wire), self) {
            (Node::Constant(_) | Node::Input(_) | Node::Register(_), _) => return None,
            (Node::Not(a), _) => format!("(not {})", name(a)),
            (Node::If(a, b, c), _) => format!("(ite {} {} {})", name(a), name(b), name(c)),
            (Node::Binary(Operator::Equal, a, b), _) => format!("(= {} {})", name(a), name(b)),
            (Node::Binary(operator, a, b), _) if circuit.ty(a) == Type::Bool => {
                let function = if operator == Operator::And {
                    "and"
                } else {
                    "or"
                };
                format!("({function} {} {})", name(a), name(b))
            }
            (Node::Cast(a), Self::Integers) => {
                integers::cast(&name(a), circuit.ty(a), circuit.ty(wire))
            }
            (Node::Cast(a), Self::Vectors) => {
                vectors::resized(&name(a), circuit.ty(a), circuit.ty(wire).bits())
            }
            (Node::Binary(operator, a, b), Self::Integers) => integers::binary(
                operator,
                circuit.ty(a),
                &name(a),
                &name(b),
                circuit.value(b),
            ),
            (Node::Binary(operator, a, b), Self::Vectors) => {
                vectors::binary(operator, circuit.ty(a), &name(a), &name(b))
            }
            (Node::Wraps(operator, a, b), Self::Integers) => {
                integers::wraps(operator, circuit.ty(a), &name(a), &name(b))
            }
            (Node::Wraps(operator, a, b), Self::Vectors) => {
                vectors::wraps(operator, circuit.ty(a), &name(a), &name(b))
            }
        })
    }
}

/// The answers to the first questions, and to one at least.
///
/// A solver goes on after a command that fails, with other assertions than ours. So nothing is read
/// after the first thing that is not as it should be.
fn read(output: &str, circuit: &Circuit, leaves: &[Wire], count: usize) -> Vec<Answer> {
    let mut lines = output.lines().peekable();
    let mut answers = Vec::new();
    while answers.len() < count {
        let verdict = lines.next().unwrap_or_default();
        let mut rest = Vec::new();
        while let Some(line) = lines.next_if(|it| !matches!(*it, "sat" | "unsat" | "unknown")) {
            rest.push(line);
        }
        let errors = rest.iter().filter(|it| it.starts_with("(error")).count();
        let (answer, is_sound) = match verdict {
            // The request for values fails.
            "unsat" => (
                Some(Answer::Impossible),
                errors == usize::from(!leaves.is_empty()),
            ),
            "sat" => (
                values(&rest, circuit, leaves).map(Answer::Possible),
                errors == 0,
            ),
            _ => (None, false),
        };
        let is_sound = is_sound && answer.is_some();
        answers.push(answer.unwrap_or_else(|| {
            let is_limit = ["unknown", "resource limit", "canceled"];
            Answer::Unknown(match is_limit.iter().any(|it| output.contains(it)) {
                true => "the solver reached its limit".to_owned(),
                false => format!("the solver gave an unexpected answer: {verdict}"),
            })
        }));
        if !is_sound {
            break;
        }
    }
    answers
}

fn values(lines: &[&str], circuit: &Circuit, leaves: &[Wire]) -> Option<Vec<(Node, i128)>> {
    let words = lines.iter().flat_map(|it| it.split([' ', '(', ')']));
    let mut words = words.filter(|it| !it.is_empty());
    let each = leaves.iter().map(|&leaf| {
        let word = words.nth(1)?;
        let value = match (word, word.split_at_checked(2)) {
            ("true" | "false", _) => (word == "true").into(),
            ("-", _) => -words.next()?.parse::<i128>().ok()?,
            (_, Some(("#b", digits))) => i128::from_str_radix(digits, 2).ok()?,
            (_, Some(("#x", digits))) => i128::from_str_radix(digits, 16).ok()?,
            _ => word.parse().ok()?,
        };
        Some((circuit.node(leaf), circuit.ty(leaf).wrap(value)))
    });
    each.collect()
}
