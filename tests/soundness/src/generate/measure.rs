//! Quantities to observe in a program's runs, and the claims that the observations suggest.

use fastrand::Rng;

use super::types::{Int, Kind, Place};
use crate::execute::Evidence;

/// Marks where a context takes a condition.
const HOLE: char = '?';

#[derive(Clone)]
enum Quantity {
    Value(String, Int),
    /// Which of two values of one type is greater.
    Order(String, String),
    /// 1 or 0.
    Truth(String),
    /// One run: conditions that fix its inputs, and its outputs.
    Run(Vec<String>, Vec<String>),
}

#[derive(Clone)]
pub struct Measure {
    /// Binds the quantity's variables, and may guard it.
    context: String,
    quantity: Quantity,
}

/// Claims that held on every observed run, and near twins that did not.
#[derive(Default)]
pub struct Claims {
    pub held: Vec<String>,
    pub failed: Vec<String>,
}

/// An integer in a value, with the context that binds it as `name`.
fn integer_in(place: &Place, name: &str, rng: &mut Rng) -> (String, String, Int) {
    let it = &place.text;
    let bound = |context: String| (context, name.to_owned(), place.int);
    let plain = |term: String, int| (HOLE.to_string(), term, int);
    let arm = |pattern: String| bound(format!("(match {it} {{ {pattern} => ?, _ => true }})"));
    match (place.kind, rng.usize(..8)) {
        (Kind::Int, _) => plain(it.clone(), place.int),
        (Kind::Bool, _) => plain(format!("u8::from({it})"), Int("u8")),
        (Kind::Tuple | Kind::Pair, n) => {
            plain(format!("{it}.{}", place.kind.fields()[n % 2]), place.int)
        }
        (Kind::Option, 0..2) => plain(format!("u8::from({it}.is_some())"), Int("u8")),
        (Kind::Option, _) => bound(format!("{it}.is_none_or(|{name}| ?)")),
        (Kind::Result, 0..5) => arm(format!("Ok({name})")),
        (Kind::Result, _) => arm(format!("Err({name})")),
        (Kind::Shape, 0..3) => arm(format!("One({name})")),
        (Kind::Shape, _) => arm(format!("Two {{ b: {name}, .. }}")),
        (_, 0..3) => plain(format!("{it}.len()"), Int::USIZE),
        (_, 3..5) => bound(format!("{it}.iter().all(|&{name}| ?)")),
        (_, 5) => bound(format!("!{it}.iter().any(|&{name}| !(?))")),
        (_, 6) => bound(format!("{it}.last().is_none_or(|&{name}| ?)")),
        // This predicate may panic.
        _ => plain(format!("{it}[0]"), place.int),
    }
}

impl Measure {
    /// A measure of one of the `outputs`, alone or beside one of the `inputs`.
    pub fn random(inputs: &[Place], outputs: &[Place], rng: &mut Rng) -> Option<Self> {
        let output = rng.choice(outputs)?;
        let is_sequence = |it: &Place| matches!(it.kind, Kind::Slice | Kind::Vec);
        let counterpart = (inputs.iter()).find(|it| it.text == output.text.replace("new_", "old_"));
        let input = counterpart
            .filter(|_| rng.u8(..4) > 0)
            .or(rng.choice(inputs))?;
        let (new, old) = (&output.text, &input.text);
        let order = |a: &str, b: &str| Quantity::Order(a.to_owned(), b.to_owned());
        let are_sequences = is_sequence(output) && is_sequence(input) && input.int == output.int;
        let (context, quantity) = match rng.u8(..10) {
            0 if is_sequence(output) => (
                format!("{new}.windows(2).all(|w| ?)"),
                order("w[0]", "w[1]"),
            ),
            1 if are_sequences => (
                format!("{new}.iter().zip({old}.iter()).all(|(&v, &w)| ?)"),
                order("v", "w"),
            ),
            2 if are_sequences => (
                format!(
                    "({new}.len() != {old}.len() || ({}..{new}.len()).all(|i| ?))",
                    rng.u8(..3)
                ),
                order(&format!("{new}[i]"), &format!("{old}[i]")),
            ),
            3 if are_sequences => {
                let same = format!("orhalt::spec::permutation(&{old}, &{new})");
                (HOLE.to_string(), Quantity::Truth(same))
            }
            4 if (input.kind, input.int) == (output.kind, output.int) && new != old => {
                (HOLE.to_string(), Quantity::Truth(format!("{new} == {old}")))
            }
            form => {
                let (outer, a, int) = integer_in(output, "v", rng);
                let (inner, b, other) = integer_in(input, "w", rng);
                let both = outer.replace(HOLE, &inner);
                match form {
                    0..4 if int == other && a != b => (both, order(&a, &b)),
                    4 | 5 if int.bits().max(other.bits()) <= 64 && a != b => {
                        let gap = format!("({a} as i128 - {b} as i128)");
                        (both, Quantity::Value(gap, Int("i128")))
                    }
                    _ => (outer, Quantity::Value(a, int)),
                }
            }
        };
        Some(Self { context, quantity })
    }

    pub fn run(inputs: &[Place], outputs: &[Place]) -> Self {
        let texts = |places: &[Place]| places.iter().map(|it| it.text.clone()).collect();
        Self {
            context: HOLE.to_string(),
            quantity: Quantity::Run(texts(inputs), texts(outputs)),
        }
    }

    pub fn guarded(self, guard: &str) -> Self {
        let context = format!("!{guard} || {}", self.context);
        Self { context, ..self }
    }

    /// A condition that is true, and records the quantity under `key`.
    pub fn observation(&self, key: usize) -> String {
        let value = match &self.quantity {
            Quantity::Value(term, int) => int.to_key(term),
            Quantity::Order(a, b) => format!("Ord::cmp(&{a}, &{b}) as i128"),
            Quantity::Truth(condition) => format!("i128::from({condition})"),
            Quantity::Run(inputs, outputs) => {
                let fixed = |places: &[String]| {
                    let equations: Vec<_> =
                        places.iter().map(|it| format!("{it} == {{:?}}")).collect();
                    equations.join(" && ")
                };
                let text = format!("{};{}", fixed(inputs), fixed(outputs));
                let values = [&inputs[..], outputs].concat().join(", &");
                return format!("::probe::sample({key}, &|| format!({text:?}, &{values}))");
            }
        };
        (self.context).replace(HOLE, &format!("::probe::note({key}, {value})"))
    }

    pub fn claims(&self, key: usize, evidence: &Evidence) -> Claims {
        let mut claims = match (evidence.ranges.get(&key), evidence.samples.get(&key)) {
            (Some(&(low, high)), _) => self.claims_of_range(low, high),
            (_, Some(run)) => {
                let (inputs, outputs) = run.split_once(';').expect("a run has two halves");
                Claims {
                    held: vec![format!("!({inputs}) || {outputs}")],
                    failed: vec![format!("!({inputs} && {outputs})"), format!("!({outputs})")],
                }
            }
            _ => Claims::default(),
        };
        for claim in claims.held.iter_mut().chain(&mut claims.failed) {
            *claim = self.context.replace(HOLE, claim);
        }
        claims
    }

    fn claims_of_range(&self, low: i128, high: i128) -> Claims {
        let Claims {
            mut held,
            mut failed,
        } = Claims::default();
        match &self.quantity {
            Quantity::Value(term, int) => {
                let [least, most] = [low, high].map(|it| int.literal_of_key(it));
                // Parentheses keep `<` from opening a list of types.
                failed.extend([format!("({term}) > {least}"), format!("({term}) < {most}")]);
                if low == high {
                    held.push(format!("{term} == {least}"));
                } else {
                    held.extend((low > int.keys().0).then(|| format!("({term}) >= {least}")));
                    held.extend((high < int.keys().1).then(|| format!("({term}) <= {most}")));
                }
            }
            Quantity::Order(a, b) => {
                let (holds, fails): (&[_], &[_]) = match (low, high) {
                    (-1, -1) => (&["<"], &[]),
                    (-1, 0) => (&["<="], &["<", "=="]),
                    (0, 0) => (&["=="], &["!="]),
                    (0, 1) => (&[">="], &[">", "=="]),
                    (1, 1) => (&[">"], &[]),
                    _ => (&[], &["<=", ">="]),
                };
                held.extend(holds.iter().map(|it| format!("({a}) {it} {b}")));
                failed.extend(fails.iter().map(|it| format!("({a}) {it} {b}")));
            }
            Quantity::Truth(condition) if low == 1 => held.push(condition.clone()),
            Quantity::Truth(condition) => failed.push(condition.clone()),
            Quantity::Run(..) => {}
        }
        Claims { held, failed }
    }
}
