//! Lists the cases of a clause's predicates, and the boundaries of their comparisons.
//!
//! The list comes from the code and not from an execution, so it has the cases that nothing reaches.

use orhalt_ir::{
    BinaryOperator, Block, BlockId, Body, Operand, Path, Place, Projection, Rvalue, Span,
    Statement, Terminator, Type,
};

use super::{Criterion, Goal};
use crate::execute::{Point, Probes, Subject, Way};
use crate::index::Item;
use crate::remark::location;
use crate::typing::{Callee, Signature, Typing};

/// The ways of one point, each with what is then to be said of its source.
type Ways = Vec<(Way, String)>;

/// Adds the clause's goals, and gives the probes that tell which of them an execution reaches.
pub(super) fn list(subject: Subject<'_, '_>, clause: usize, goals: &mut Vec<Goal>) -> Probes {
    let mut probes = Probes::default();
    for item in functions(subject, clause) {
        let Ok(body) = &item.function.body else {
            continue;
        };
        let mut found = Vec::new();
        for (block, number) in body.blocks.iter().zip(0..) {
            for step in 0..=block.statements.len() {
                let point: Point = (BlockId(number), step);
                found.extend(ways(subject.typing, body, block, step).map(|it| (point, it)));
            }
        }
        found.sort_by_key(|(_, (span, _))| (span.line, span.column));
        for (point, (span, ways)) in found {
            let own = probes.entry((item.function.name.clone(), point));
            let own = own.or_default();
            for (way, text) in ways {
                own.push((way, goals.len()));
                let criterion = match way {
                    Way::Differs(_) => Criterion::Boundary,
                    _ => Criterion::Case,
                };
                goals.push(Goal::new(criterion, Some((clause, location(span))), text));
            }
        }
    }
    probes
}

/// The predicates, with the closures and helpers that they name. An annotated function has tests of
/// its own, and a derived impl has no cases of the user's.
fn functions<'p>(subject: Subject<'_, 'p>, clause: usize) -> Vec<Item<'p>> {
    let predicates = subject.tested(clause).into_iter().rev();
    let mut pending = Vec::from_iter(predicates.map(|it| &it.callable));
    let mut found: Vec<Item<'p>> = Vec::new();
    while let Some(ty) = pending.pop() {
        let is_new = |item: &Item<'p>| {
            found
                .iter()
                .all(|it| it.function.name != item.function.name)
        };
        let item = callee(subject.typing, ty).filter(|it| !it.is_model() && !it.is_annotated());
        let Some(item) = item.filter(is_new) else {
            continue;
        };
        found.push(item);
        let Ok(body) = &item.function.body else {
            continue;
        };
        let operands = body.blocks.iter().flat_map(|it| match &it.terminator {
            Terminator::Call {
                function,
                arguments,
                ..
            } => arguments.iter().chain([function]).collect(),
            _ => Vec::new(),
        });
        let constants = operands.filter_map(|it| match it {
            Operand::Constant(_, ty) => Some(ty),
            _ => None,
        });
        pending.extend(constants.chain(body.locals.iter().map(|it| &it.ty)).rev());
    }
    found
}

fn callee<'p>(typing: &Typing<'p>, ty: &Type) -> Option<Item<'p>> {
    let path = match ty {
        Type::Closure(name, _) => return typing.index.function(name),
        Type::Function(path) => &**path,
        _ => return None,
    };
    let signature = Signature {
        inputs: &[],
        output: None,
    };
    match path {
        Path::Item(name, _) => typing.index.function(name),
        Path::Trait(owner, ..) if !typing.derives(owner.name.as_str(), &owner.arguments) => {
            match typing.callee(path, signature) {
                Callee::Item(item, _) => Some(item),
                _ => None,
            }
        }
        _ => None,
    }
}

fn ways<'b>(
    typing: &Typing<'_>,
    body: &'b Body,
    block: &'b Block,
    step: usize,
) -> Option<(&'b Span, Ways)> {
    match (block.statements.get(step), &block.terminator) {
        (Some(Statement::Assign(place, Rvalue::Binary(operator, left, _), span)), terminator) => {
            // The compiler's own tests, of an index or a divisor, are no cases.
            let is_guard = matches!(terminator, Terminator::Assert { .. }) && block.span == *span;
            (is_comparison(*operator) && !is_guard).then_some(())?;
            let mut ways = answers(block, place);
            let is_number = operand_type(body, left).is_none_or(is_number);
            ways.extend(boundaries().filter(|_| is_number));
            Some((span, ways))
        }
        (Some(_), _) => None,
        (
            None,
            Terminator::Call {
                function: Operand::Constant(_, Type::Function(path)),
                destination,
                next: Some(next),
                ..
            },
        ) if place_type(body, destination) == Some(&Type::Bool) => {
            let answers = answers(&body.blocks[next.0 as usize], destination);
            Some((&block.span, of_call(path, answers)))
        }
        (
            None,
            Terminator::Switch {
                on: Operand::Copy(on) | Operand::Move(on),
                cases,
                otherwise,
            },
        ) => {
            let mut ways = Ways::new();
            let cases = cases.iter().map(|(bits, to)| (Some(*bits), *to));
            for (bits, to) in cases.chain([(None, *otherwise)]) {
                let text = pattern(typing, body, block, on, bits);
                match ways.iter_mut().find(|(way, _)| *way == Way::To(to)) {
                    Some((_, earlier)) => *earlier += &format!(", or {text}"),
                    None if is_dead_end(body, to) => {}
                    None => ways.push((Way::To(to), text)),
                }
            }
            Some((&block.span, ways))
        }
        _ => None,
    }
}

fn of_call(path: &Path, mut answers: Ways) -> Ways {
    let owned = |all: [(Way, &str); 3]| all.map(|(way, text)| (way, text.to_owned()));
    match path {
        Path::Item(name, _) if name.as_str() == "orhalt::spec::implies" => {
            return Vec::from(owned([
                (Way::Concludes(None), "has a false premise"),
                (
                    Way::Concludes(Some(true)),
                    "has a true premise and a true conclusion",
                ),
                (
                    Way::Concludes(Some(false)),
                    "has a true premise and a false conclusion",
                ),
            ]));
        }
        Path::Trait(owner, method, _) => match (owner.name.as_str(), &**method) {
            ("std::iter::Iterator", "all" | "any") => answers.extend(owned([
                (Way::Items(0), "ranges over no item"),
                (Way::Items(1), "ranges over one item"),
                (Way::Items(2), "ranges over several items"),
            ])),
            ("std::cmp::PartialEq" | "std::cmp::PartialOrd", _)
                if owner.arguments.iter().all(is_number) =>
            {
                answers.extend(boundaries());
            }
            _ => {}
        },
        _ => {}
    }
    answers
}

/// Both answers of a condition, unless the block branches on it, which makes the same two cases.
fn answers(block: &Block, answer: &Place) -> Ways {
    match &block.terminator {
        Terminator::Switch {
            on: Operand::Copy(on) | Operand::Move(on),
            ..
        } if on == answer => Vec::new(),
        _ => Vec::from([true, false].map(|it| (Way::Gives(it), format!("is {it}")))),
    }
}

fn boundaries() -> impl Iterator<Item = (Way, String)> {
    let all = [
        (-1, "has its left side just below its right"),
        (0, "has equal sides"),
        (1, "has its left side just above its right"),
    ];
    (all.into_iter()).map(|(by, text)| (Way::Differs(by), text.to_owned()))
}

/// What a switch's operand is, if it has these bits or else none of the listed ones.
fn pattern(
    typing: &Typing<'_>,
    body: &Body,
    block: &Block,
    on: &Place,
    bits: Option<u128>,
) -> String {
    let inspected = block.statements.iter().find_map(|it| match it {
        Statement::Assign(place, Rvalue::Discriminant(of), _) if place == on => Some(of),
        _ => None,
    });
    let ty = place_type(body, inspected.unwrap_or(on));
    let variant = |bits: u128| {
        let variants = &typing.adt(ty?)?.variants;
        let is_counted = variants.iter().all(|it| it.discriminant.is_none());
        variants.get(usize::try_from(bits).ok().filter(|_| is_counted)?)
    };
    match (ty, bits) {
        (Some(Type::Bool), bits) => format!("is {}", bits != Some(0)),
        (_, None) => "matches no other pattern".to_owned(),
        (Some(Type::Char), Some(bits)) => {
            format!(
                "matches {:?}",
                char::from_u32(bits as u32).unwrap_or_default()
            )
        }
        (Some(Type::Int(int)), Some(bits)) if int.signed => {
            let spare = 128 - int.bits.unwrap_or(typing.index.target.pointer_bits);
            format!("matches {}", (bits as i128) << spare >> spare)
        }
        (_, Some(bits)) => match variant(bits) {
            Some(variant) => format!("matches `{}`", variant.name),
            None if inspected.is_some() => format!("has the discriminant {bits}"),
            None => format!("matches {bits}"),
        },
    }
}

/// Whether the compiler knows that nothing gets there.
fn is_dead_end(body: &Body, start: BlockId) -> bool {
    let terminator = |id: BlockId| &body.blocks[id.0 as usize].terminator;
    let chain = std::iter::successors(Some(terminator(start)), |it| match it {
        Terminator::Goto(next) => Some(terminator(*next)),
        _ => None,
    });
    (chain.take(body.blocks.len())).any(|it| matches!(it, Terminator::Unreachable))
}

fn is_comparison(operator: BinaryOperator) -> bool {
    use BinaryOperator::{Equal, Greater, GreaterOrEqual, Less, LessOrEqual, NotEqual};
    matches!(
        operator,
        Equal | NotEqual | Less | LessOrEqual | Greater | GreaterOrEqual
    )
}

fn is_number(ty: &Type) -> bool {
    match ty {
        Type::Reference(_, target) => is_number(target),
        _ => matches!(ty, Type::Int(_) | Type::Char | Type::Float(_)),
    }
}

fn operand_type<'b>(body: &'b Body, operand: &'b Operand) -> Option<&'b Type> {
    match operand {
        Operand::Copy(place) | Operand::Move(place) => place_type(body, place),
        Operand::Constant(_, ty) => Some(ty),
    }
}

/// As the body has it, without type arguments.
fn place_type<'b>(body: &'b Body, place: &'b Place) -> Option<&'b Type> {
    let local = &body.locals[place.local.0 as usize].ty;
    (place.projections.iter()).try_fold(local, |ty, projection| match (projection, ty) {
        (Projection::Deref, _) => ty.pointee(),
        (Projection::Field(_, ty), _) => Some(ty),
        (Projection::Variant(_) | Projection::Subslice { .. }, _) => Some(ty),
        (_, Type::Array(element, _) | Type::Slice(element)) => Some(&**element),
        _ => None,
    })
}
