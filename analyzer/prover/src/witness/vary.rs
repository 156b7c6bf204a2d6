//! Gives random values to the parts of an example that are free.

use num_bigint::BigInt;
use orhalt_ir::Type;

use super::example::Example;
use super::shrink::changed_at;
use crate::memory::{Kind, Value, float};
use crate::term::Term;
use crate::typing::Typing;

const MOST_TRIALS: usize = 24;
const TRIALS_PER_PART: usize = 2;

/// An example that passes `test`, as the given one does.
pub(super) fn vary(
    typing: &Typing<'_>,
    mut example: Example,
    dice: &mut fastrand::Rng,
    test: &mut dyn FnMut(&Example) -> bool,
) -> Example {
    let mut trials = 0..MOST_TRIALS;
    // The last parameters first: a receiver may have more parts than there are trials.
    for parameter in (0..example.values.len()).rev() {
        let ty = example.types[parameter].clone();
        for position in 0.. {
            let mut others = |value: &Value, ty: &Type, is_text| {
                let each = (0..TRIALS_PER_PART).map(|_| other(dice, value, ty, is_text));
                each.flatten().filter(|it| it != value).collect()
            };
            let whole = (&example.values[parameter], &ty);
            let candidates = changed_at(typing, whole, false, &mut { position }, &mut others);
            let Some(candidates) = candidates.filter(|_| !trials.is_empty()) else {
                break;
            };
            let mut candidates = candidates.into_iter().zip(&mut trials).map(|(value, _)| {
                let mut varied = example.clone();
                varied.values[parameter] = value;
                varied
            });
            if let Some(varied) = candidates.find(|it| test(it)) {
                example = varied;
            }
        }
    }
    example
}

/// A value that is easy to read, in the place of a scalar.
fn other(dice: &mut fastrand::Rng, value: &Value, ty: &Type, is_text: bool) -> Option<Value> {
    let Value::Scalar(_, kind) = value else {
        return None;
    };
    let interval = kind.interval();
    let number: BigInt = match kind {
        Kind::Bool => return Some(Value::bool(Term::bool(dice.bool()))),
        Kind::Float(width) => float::rank_of(f64::from(dice.i8(..)) / 4.0, *width),
        _ if is_text || *ty == Type::Char => dice.u8(b'a'..=b'z').into(),
        Kind::Machine { signed: true, .. } => dice.i8(-99..100).into(),
        _ => dice.u8(1..100).into(),
    };
    let number = number.clamp(interval.low, interval.high);
    Some(Value::Scalar(Term::int(number), *kind))
}
