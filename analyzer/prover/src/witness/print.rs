//! Writes values as Rust expressions.

use orhalt_ir::{Function, Mutability, Type};
use orhalt_obligations::{Counterexample, Remark};

use super::example::Example;
use super::observe::Observation;
use super::typed::{constructor, entries, is_string, parts};
use crate::execute::Machine;
use crate::memory::{Value, float};
use crate::term::Term;

/// Stands for a part whose value does not matter, or is not known.
const ANY: &str = "_";

pub(super) fn counterexample(
    machine: &mut Machine<'_, '_>,
    example: &Example,
    seen: &Observation,
) -> Counterexample {
    let inputs = inputs(machine, example);
    let outputs = seen.outputs.iter().filter(|(_, _, ty)| *ty != Type::UNIT);
    let outputs = outputs.map(|(at, value, ty)| output(machine, *at, value, ty));
    Counterexample {
        inputs,
        outputs: outputs.collect(),
        failure: Remark::from(&**seen.cause().expect("the example meets its aim")),
        other: None,
    }
}

/// The name and value of the parameter at this position, or else of the result.
pub(super) fn output(
    machine: &mut Machine<'_, '_>,
    at: Option<usize>,
    value: &Value,
    ty: &Type,
) -> (String, String) {
    let function = machine.subject().item.function;
    let name = at.map_or("result", |at| parameter_name(function, at));
    (name.to_owned(), variable(machine, value, ty))
}

/// Each parameter with its value, after the const parameters whose values matter.
pub(super) fn inputs(machine: &mut Machine<'_, '_>, example: &Example) -> Vec<(String, String)> {
    let function = machine.subject().item.function;
    let constants = function.generics.parameters.iter().zip(&example.constants);
    let constants =
        constants.filter_map(|(name, it)| Some((name.to_string(), it.as_int()?.to_string())));
    let values = example.values.iter().zip(&example.types).enumerate();
    let values = values.map(|(at, (value, ty))| {
        (
            parameter_name(function, at).to_owned(),
            variable(machine, value, ty),
        )
    });
    constants.chain(values).collect()
}

pub fn parameter_name(function: &Function, at: usize) -> &str {
    let body = function.body.as_ref().ok();
    let declared = body.and_then(|body| body.parameters()[at].name.as_deref());
    let variable = (function.contract.as_ref()).and_then(|it| it.parameters.get(at)?.as_ref());
    (declared.or(variable.map(|it| it.name.as_str()))).unwrap_or(ANY)
}

/// A parameter of type `&T` is a variable of type `T`.
fn variable(machine: &mut Machine<'_, '_>, value: &Value, ty: &Type) -> String {
    match (value, ty) {
        (Value::Shared(target), Type::Reference(_, ty)) => expression(machine, target, ty),
        _ => expression(machine, value, ty),
    }
}

fn expression(machine: &mut Machine<'_, '_>, value: &Value, ty: &Type) -> String {
    written(machine, value, ty).unwrap_or_else(|| ANY.to_owned())
}

fn written(machine: &mut Machine<'_, '_>, value: &Value, ty: &Type) -> Option<String> {
    let typing = machine.subject().typing;
    if let Value::Enum(tag, variants) = value {
        let [(at, Term::TRUE)] = Value::variants(*tag, variants)[..] else {
            return None;
        };
        let (fields, types) = parts(typing, value, ty).swap_remove(at);
        let fields = parts(typing, fields, &types)
            .into_iter()
            .map(|(part, ty)| expression(machine, part, &ty));
        return aggregate(typing.adt(ty)?, at, fields.collect());
    }
    if let Some((Value::List(entries, _), [key, item])) = entries(value, ty) {
        let pair = Type::Tuple(vec![key.clone(), item.clone()]);
        let entries = entries.iter().map(|it| match *item == Type::UNIT {
            true => expression(machine, &it.children()[0], key),
            false => expression(machine, it, &pair),
        });
        return Some(format!("[{}]", entries.collect::<Vec<_>>().join(", ")));
    }
    if *ty == Type::Str {
        return text(value);
    }
    let inner: Vec<String> = parts(typing, value, ty)
        .iter()
        .map(|(part, ty)| expression(machine, part, ty))
        .collect();
    let vec = if matches!(ty, Type::Adt(..)) {
        "vec!"
    } else {
        ""
    };
    Some(match (value, ty) {
        (Value::Scalar(term, _), Type::Char) => {
            format!("{:?}", char::from_u32(term.as_int()?.try_into().ok()?)?)
        }
        (Value::Scalar(term, _), Type::Float(width)) => {
            float::written(term.as_int()?.try_into().ok()?, *width)
        }
        (Value::Scalar(term, _), Type::Bool) => term.as_bool()?.to_string(),
        (Value::Scalar(term, kind), _) => match (term.as_int()?, kind.interval()) {
            (number, _) if number.bits() <= 8 || !matches!(ty, Type::Int(_)) => number.to_string(),
            (number, ends) if number == ends.high => format!("{ty}::MAX"),
            (number, ends) if number == ends.low => format!("{ty}::MIN"),
            (number, _) => number.to_string(),
        },
        (Value::List(..), _) if inner.len() > 8 && inner.iter().all(|it| *it == inner[0]) => {
            format!("{vec}[{}; {}]", inner[0], inner.len())
        }
        (Value::List(..), _) => format!("{vec}[{}]", inner.join(", ")),
        (Value::Sequence(sequence), _) => match sequence.length.as_usize()? {
            length @ ..=64 => {
                let items = (0..length).map(|at| sequence.at(Term::int(at)));
                return written(machine, &Value::List(items.collect(), sequence.most), ty);
            }
            length => format!("{vec}[{}; {length}]", inner[0]),
        },
        (Value::Boxed(_), _) => format!("Box::new({})", inner[0]),
        (Value::Shared(_), Type::Reference(Mutability::Mutable, _)) => format!("&mut {}", inner[0]),
        (Value::Shared(_), _) if ty.pointee() == Some(&Type::Str) => inner[0].clone(),
        (Value::Shared(_), _) => format!("&{}", inner[0]),
        (Value::Fields(_), Type::Tuple(_)) if inner.len() == 1 => format!("({},)", inner[0]),
        (Value::Fields(_), Type::Tuple(_)) => format!("({})", inner.join(", ")),
        (Value::Fields(_), _) if is_string(ty) => format!("String::from({})", inner[0]),
        (Value::Fields(fields), _) if typing.is_opaque(ty) => {
            let template = constructor(machine, ty)?;
            // An address is written by its bytes.
            let octets = || {
                Some(
                    u32::try_from(fields.first()?.term().ok()?.as_int()?)
                        .ok()?
                        .to_be_bytes(),
                )
            };
            let template = match template.contains("{octets}") {
                true => {
                    template.replace("{octets}", &octets()?.map(|it| it.to_string()).join(", "))
                }
                false => template,
            };
            (inner.iter().enumerate()).fold(template, |text, (at, field)| {
                text.replacen(&format!("{{{at}}}"), field, 1)
            })
        }
        (Value::Fields(_), _) if ty.arguments_of("std::marker::PhantomData").is_some() => {
            "PhantomData".to_owned()
        }
        (Value::Fields(_), _) => aggregate(typing.adt(ty)?, 0, inner)?,
        _ => return None,
    })
}

fn text(value: &Value) -> Option<String> {
    let byte =
        |at: usize| u8::try_from(value.element(Term::int(at)).ok()?.term().ok()?.as_usize()?).ok();
    let string =
        |length: usize| String::from_utf8((0..length).map(byte).collect::<Option<_>>()?).ok();
    match value.length().ok()?.as_usize()? {
        length @ ..=4096 => Some(format!("{:?}", string(length)?)),
        length => Some(format!("{:?}.repeat({length})", string(1)?)),
    }
}

/// A struct or a variant, from the text of its fields.
fn aggregate(adt: &orhalt_ir::Adt, variant: usize, fields: Vec<String>) -> Option<String> {
    let variant = adt.variants.get(variant)?;
    let is_in_prelude = matches!(
        adt.name.as_str(),
        "std::option::Option" | "std::result::Result"
    );
    let name = match adt.is_enum && !is_in_prelude {
        true => format!("{}::{}", adt.name.last(), variant.name),
        false => variant.name.to_string(),
    };
    Some(match variant.fields.first() {
        None => name,
        Some(first) if &*first.name == "0" => format!("{name}({})", fields.join(", ")),
        Some(_) => {
            let named = variant
                .fields
                .iter()
                .zip(fields)
                .map(|(field, text)| format!("{}: {text}", field.name));
            format!("{name} {{ {} }}", named.collect::<Vec<_>>().join(", "))
        }
    })
}
