//! Makes an example small: shorter sequences first, then plainer numbers.

use num_bigint::BigInt;
use num_traits::Signed;
use orhalt_ir::Type;

use super::example::Example;
use super::typed::{map_parts, parts};
use crate::memory::{Kind, Sequence, Value, float};
use crate::term::Term;
use crate::typing::Typing;

const MOST_TRIALS: usize = 600;
/// The plainest text, in order.
const LETTERS: [u8; 4] = *b"ab0 ";

/// An example that passes `test`, of which no single simplification that was tried does.
pub(super) fn shrink(
    typing: &Typing<'_>,
    mut example: Example,
    test: &mut dyn FnMut(&Example) -> bool,
) -> Example {
    let (mut trials, mut has_changed) = (0..MOST_TRIALS, true);
    while std::mem::take(&mut has_changed) {
        for parameter in 0..example.values.len() {
            let ty = example.types[parameter].clone();
            let mut position = 0;
            while let Some(candidates) = changed_at(
                typing,
                (&example.values[parameter], &ty),
                false,
                &mut { position },
                &mut simpler,
            ) {
                let mut candidates = candidates.into_iter().zip(&mut trials).map(|(value, _)| {
                    let mut smaller = example.clone();
                    smaller.values[parameter] = value;
                    smaller
                });
                match candidates.find(|smaller| test(smaller)) {
                    Some(smaller) => (example, has_changed) = (smaller, true),
                    None => position += 1,
                }
            }
        }
    }
    example
}

/// The value with one part changed in each way, if it has a part at that position in preorder.
pub(super) fn changed_at(
    typing: &Typing<'_>,
    (value, ty): (&Value, &Type),
    is_text: bool,
    position: &mut usize,
    change: &mut dyn FnMut(&Value, &Type, bool) -> Vec<Value>,
) -> Option<Vec<Value>> {
    let Some(rest) = position.checked_sub(1) else {
        return Some(change(value, ty, is_text));
    };
    *position = rest;
    parts(typing, value, ty)
        .iter()
        .enumerate()
        .find_map(|(chosen, (part, part_type))| {
            let candidates = changed_at(
                typing,
                (part, part_type),
                *ty == Type::Str,
                position,
                change,
            )?;
            let with = |new: Value| {
                let mut at = 0..;
                map_parts(typing, value, ty, &mut |old, _| {
                    if at.next() == Some(chosen) {
                        new.clone()
                    } else {
                        old.clone()
                    }
                })
            };
            Some(candidates.into_iter().map(with).collect())
        })
}

fn simpler(value: &Value, ty: &Type, is_text: bool) -> Vec<Value> {
    match value {
        Value::Scalar(Term::TRUE, _) => vec![Value::bool(Term::FALSE)],
        Value::Scalar(term, kind) => {
            let numbers = term
                .as_int()
                .map(|it| plainer(&it, *kind, is_text || *ty == Type::Char));
            numbers
                .into_iter()
                .flatten()
                .map(|it| Value::Scalar(Term::int(it), *kind))
                .collect()
        }
        Value::List(items, most) if !matches!(ty, Type::Array(..)) => {
            let (length, half) = (items.len(), items.len() / 2);
            let halves = [0..half, half..length].into_iter().filter(|_| half > 1);
            // A character may have two bytes, which only go together.
            let pairs = (1..length)
                .take(16)
                .map(|at| at - 1..at + 1)
                .filter(|_| *ty == Type::Str);
            let gaps = halves
                .chain(pairs)
                .chain((0..length).take(16).map(|at| at..at + 1));
            let shorter = gaps.map(|gap| {
                Value::List(
                    [&items[..gap.start], &items[gap.end..]].concat().into(),
                    *most,
                )
            });
            let letter = Value::Scalar(
                Term::int(LETTERS[0]),
                Kind::Machine {
                    signed: false,
                    bits: 8,
                },
            );
            let is_wide = |it: &Value| it.term().is_ok_and(|it| it.as_usize() > Some(127));
            let plain = (*ty == Type::Str && items.iter().any(is_wide))
                .then(|| Value::List(vec![letter; length].into(), *most));
            plain.into_iter().chain(shorter).collect()
        }
        // It is long, and repeats one element.
        Value::Sequence(sequence) if !matches!(ty, Type::Array(..)) => {
            let length = sequence.length.as_usize().unwrap_or_default();
            let lists = [0, 1, 2, 3, 8, 64, 256]
                .map(|it| Value::List(vec![sequence.element.clone(); it].into(), sequence.most));
            let shorter = (1..6)
                .map(|shift| length - (length >> shift))
                .filter(|it| 256 < *it && *it < length);
            let shorter = shorter.map(|it| {
                Value::Sequence(
                    Sequence {
                        length: Term::int(it),
                        ..(**sequence).clone()
                    }
                    .into(),
                )
            });
            lists.into_iter().chain(shorter).collect()
        }
        _ => Vec::new(),
    }
}

/// Plainer numbers, the plainest first: small ones, then the ends of the type, then any nearer zero.
fn plainer(number: &BigInt, kind: Kind, is_text: bool) -> Vec<BigInt> {
    let interval = kind.interval();
    let mut plain: Vec<BigInt> = match kind {
        _ if is_text => LETTERS.map(BigInt::from).into(),
        Kind::Float(width) => [0.0, 1.0, -1.0, 2.0, 0.5, 10.0, 100.0, 1000.0]
            .map(|it| float::rank_of(it, width))
            .into(),
        _ => [0, 1, -1, 2, 3].map(BigInt::from).into(),
    };
    let is_large = number.abs() > 1000.into();
    plain.extend(
        [interval.high.clone(), interval.low.clone()]
            .into_iter()
            .filter(|_| is_large && !is_text),
    );
    match plain.iter().position(|it| it == number) {
        Some(at) => plain.truncate(at),
        None if is_text || matches!(kind, Kind::Float(_)) => {}
        None => {
            let steps =
                (1..number.bits()).map(|shift| number - (number.abs() >> shift) * number.signum());
            let small = (4..40)
                .map(BigInt::from)
                .filter(|it| it < number && *number < 100.into());
            plain.extend(small.chain([number / 256]).chain(steps));
        }
    }
    plain.retain(|it| interval.low <= *it && *it <= interval.high);
    plain
}
