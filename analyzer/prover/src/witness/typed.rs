//! Walks a value beside its type.

use orhalt_ir::{Name, Path, Type};

use crate::execute::Machine;
use crate::memory::Value;
use crate::typing::Typing;

pub(super) fn is_string(ty: &Type) -> bool {
    ty.arguments_of("std::string::String").is_some()
}

/// The entries of a map or set, each a key and a value, with the types of those.
pub(super) fn entries<'v, 't>(value: &'v Value, ty: &'t Type) -> Option<(&'v Value, &'t [Type])> {
    Some((
        value.children().first()?,
        ty.arguments_of("std::support::Table")?,
    ))
}

/// The values directly inside, with their types. A variant's fields count as a tuple, and a
/// `String` as holding a `str`.
pub(super) fn parts<'v>(
    typing: &Typing<'_>,
    value: &'v Value,
    ty: &Type,
) -> Vec<(&'v Value, Type)> {
    let fields = matches!(value, Value::Fields(_))
        .then(|| typing.fields(ty, 0))
        .flatten();
    let part = |at: usize| match value {
        _ if is_string(ty) => Some(Type::Str),
        Value::Fields(_) => fields.as_ref()?.get(at).cloned(),
        Value::Enum(..) => typing.fields(ty, at).map(Type::Tuple),
        Value::List(..) | Value::Sequence(_) => typing.element(ty),
        Value::Maybe(..) => Some(ty.clone()),
        _ => ty.pointee().cloned(),
    };
    let children = value.children().iter().enumerate();
    children
        .map(|(at, child)| (child, part(at).unwrap_or_else(|| Type::Unknown("_".into()))))
        .collect()
}

/// The value with each of its parts changed.
pub(super) fn map_parts(
    typing: &Typing<'_>,
    value: &Value,
    ty: &Type,
    change: &mut dyn FnMut(&Value, &Type) -> Value,
) -> Value {
    let mut parts = parts(typing, value, ty).into_iter();
    let changed =
        value.map_children(&mut |_| parts.next().map(|(part, ty)| change(part, &ty)).ok_or(()));
    changed.unwrap_or(Value::Unknown)
}

/// How a model says to write a value of a type of std, with `{0}` and so on for its own fields.
pub(super) fn constructor(machine: &mut Machine<'_, '_>, ty: &Type) -> Option<String> {
    let Type::Adt(name, arguments) = ty else {
        return None;
    };
    machine.text_constant(&Path::Item(
        Name::new(format!("{name}::CONSTRUCTOR")),
        arguments.clone(),
    ))
}
