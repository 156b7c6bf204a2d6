//! A machine's step as a Boolean circuit.

use std::convert::Infallible;

use orhalt_certificate::circuit::{Bit, Circuit};
use orhalt_certificate::step::Step;
use orhalt_certificate::word::{self, Word};
use orhalt_machine::Type;
use orhalt_machine::transition::{Node, Operator};
use rustc_hash::FxHashMap;

use crate::binding::{Binding, Place};

pub fn step(circuit: &mut Circuit, binding: &Binding<'_>) -> Step {
    let Ok(step) = Step::new::<Infallible>(circuit, binding.policy, |circuit, _, variables| {
        let mut values = FxHashMap::<_, (Word, Type)>::default();
        for &(wire, node, ty, place) in &binding.nodes {
            let (width, of) = (ty.bits() as usize, |wire| &values[&wire].0);
            let value = match (node, place) {
                (_, Some(place)) => read(circuit, variables, place, width),
                (Node::Constant(value), _) => word::constant(value, width),
                (Node::Not(a), _) => word::inverted(of(a)),
                (Node::Cast(a), _) => word::resized(of(a), width, values[&a].1.is_signed()),
                (Node::Binary(operator, a, b), _) => {
                    binary(circuit, operator, of(a), of(b), values[&a].1.is_signed())
                }
                (Node::If(a, b, c), _) => circuit.select(of(a)[0], of(b), of(c)),
                (Node::Input(_) | Node::Register(_) | Node::Wraps(..), _) => {
                    unreachable!("a leaf has a place, and no value depends on a warning")
                }
            };
            values.insert(wire, (value, ty));
        }
        for (at, wire) in &binding.results {
            let (value, ty) = &values[wire];
            variables[*at] = word::resized(
                value,
                8 * binding.policy.variables[*at].bytes + 1,
                ty.is_signed(),
            );
        }
        Ok(Vec::new())
    });
    step
}

fn read(circuit: &mut Circuit, variables: &[Word], place: Place, width: usize) -> Word {
    let mut occurs =
        |at: usize, code| circuit.equal(&variables[at], &word::constant(code, variables[at].len()));
    let value = |at: usize| word::resized(&variables[at], width, true);
    match place {
        Place::Variable(at) => value(at),
        Place::Event(at, code) => vec![occurs(at, code)],
        Place::Argument(at, (event, code), absent) => {
            let occurs = occurs(event, code);
            circuit.select(occurs, &value(at), &word::constant(absent, width))
        }
    }
}

fn binary(
    circuit: &mut Circuit,
    operator: Operator,
    a: &[Bit],
    b: &[Bit],
    is_signed: bool,
) -> Word {
    use Operator::*;
    let width = a.len();
    let distance =
        || word::value(&word::resized(b, width + 1, false)).expect("it is constant") as usize;
    match operator {
        Equal | Unequal => vec![circuit.equal(a, b).negated_if(operator == Unequal)],
        Less | AtLeast => vec![
            circuit
                .less(a, b, is_signed)
                .negated_if(operator == AtLeast),
        ],
        Greater | AtMost => vec![circuit.less(b, a, is_signed).negated_if(operator == AtMost)],
        Add => circuit.add(a, b, Bit::FALSE).0,
        Subtract => circuit.subtract(a, b, Bit::FALSE).0,
        Multiply if word::value(a).is_some() => circuit.multiply(b, a),
        Multiply => circuit.multiply(a, b),
        Divide | Remainder => {
            let is_negative = if is_signed { word::sign(a) } else { Bit::FALSE };
            let size = negated_if(circuit, a, is_negative);
            let both = divide(circuit, &size, b);
            negated_if(
                circuit,
                &both[usize::from(operator == Remainder)],
                is_negative,
            )
        }
        And => circuit.bitwise(Circuit::and, a, b),
        Or => circuit.bitwise(Circuit::or, a, b),
        Xor => circuit.bitwise(Circuit::xor, a, b),
        ShiftLeft => [&word::constant(0, distance()), &a[..width - distance()]].concat(),
        ShiftRight => word::resized(&a[distance()..], width, is_signed),
        Min | Max => {
            let is_less = circuit.less(a, b, is_signed);
            circuit.select(is_less.negated_if(operator == Max), a, b)
        }
        SaturatingAdd | SaturatingSub => {
            let [a, b] = [a, b].map(|it| word::resized(it, width + 2, is_signed));
            let exact = binary(
                circuit,
                if operator == SaturatingAdd {
                    Add
                } else {
                    Subtract
                },
                &a,
                &b,
                true,
            );
            let fits = circuit.equal(
                &exact,
                &word::resized(&exact[..width], width + 2, is_signed),
            );
            let mut end = vec![!word::sign(&exact); width];
            end[width - 1] = end[width - 1].negated_if(is_signed);
            circuit.select(fits, &exact[..width], &end)
        }
    }
}

fn negated_if(circuit: &mut Circuit, value: &[Bit], condition: Bit) -> Word {
    let negated = circuit
        .subtract(&word::constant(0, value.len()), value, Bit::FALSE)
        .0;
    circuit.select(condition, &negated, value)
}

/// The quotient and the remainder of unsigned numbers, by long division.
fn divide(circuit: &mut Circuit, dividend: &[Bit], divisor: &[Bit]) -> [Word; 2] {
    let length = divisor
        .iter()
        .rposition(|it| *it != Bit::FALSE)
        .map_or(1, |it| it + 1);
    let divisor = word::resized(divisor, length + 1, false);
    let (mut quotient, mut rest) = (dividend.to_vec(), word::constant(0, length));
    for digit in quotient.iter_mut().rev() {
        rest.insert(0, *digit);
        let (less, is_short) = circuit.subtract(&rest, &divisor, Bit::FALSE);
        (*digit, rest) = (
            !is_short,
            circuit.select(is_short, &rest[..length], &less[..length]),
        );
    }
    [quotient, word::resized(&rest, dividend.len(), false)]
}
