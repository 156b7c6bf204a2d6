//! The functions of std whose meaning here is not that of their models.

use orhalt_ir::{Mutability, Type};

use super::call::Site;
use super::machine::{Machine, Outcome, Run};
use super::place::LONGEST_LIST;
use super::primitive::compare;

use super::state::State;
use super::value::Value;
use super::widen::summary;
use crate::Step;

/// Between the types of text and of paths, these keep what is written.
const CONVERSIONS: [&str; 12] = [
    "std::borrow::Borrow::borrow",
    "std::borrow::ToOwned::to_owned",
    "std::clone::Clone::clone",
    "std::convert::AsRef::as_ref",
    "std::convert::From::from",
    "std::convert::Into::into",
    "std::ops::Deref::deref",
    "std::path::Path::new",
    "std::path::Path::to_path_buf",
    "std::path::PathBuf::as_path",
    "std::string::String::as_str",
    "std::string::ToString::to_string",
];

/// What a call gives, if it is one of those that a module knows.
pub type Known = Outcome<Option<Vec<(Run, Value)>>>;

/// The type behind any references.
pub fn peeled(ty: &Type) -> &Type {
    match ty {
        Type::Reference(_, target) => peeled(target),
        _ => ty,
    }
}

pub fn is_text(ty: &Type) -> bool {
    *ty == Type::Str || ty.arguments_of("std::string::String").is_some()
}

pub fn is_path(ty: &Type) -> bool {
    let names = ["std::path::Path", "std::path::PathBuf"];
    names.iter().any(|it| ty.arguments_of(it).is_some())
}

/// The value behind as many shared references as the type has.
fn wrapped(value: Value, ty: &Type) -> Option<Value> {
    match ty {
        Type::Reference(Mutability::Shared, target) => Some(wrapped(value, target)?.shared()),
        Type::Reference(..) => None,
        _ => Some(value),
    }
}

impl<'p> Machine<'p> {
    /// The value behind any references.
    pub fn content(&mut self, state: &mut State, value: &Value, ty: &Type) -> Outcome<Value> {
        match ty {
            Type::Reference(_, target) => {
                let value = self.behind(state, value, ty)?;
                self.content(state, &value, target)
            }
            _ => Ok(value.clone()),
        }
    }

    /// The value behind one reference or `Box`.
    pub fn behind(&mut self, state: &mut State, value: &Value, ty: &Type) -> Outcome<Value> {
        let found = self.target(state, value, ty);
        self.read(state, &found.location)
    }

    pub fn builtin(&mut self, run: &mut Run, site: &Site<'p>, values: &[Value]) -> Known {
        let (name, inputs) = (site.name.as_str(), &site.inputs[..]);
        if name.starts_with("orhalt::") {
            return self.of_runtime(run, site, values);
        }
        let is_written = |ty: &Type| is_text(peeled(ty)) || is_path(peeled(ty));
        let state = &mut run.state;
        let result = match (name, values, inputs) {
            ("std::process::exit", ..) => {
                self.exit(run.clone(), Step::Exit)?;
                return Ok(Some(Vec::new()));
            }
            ("std::process::abort", ..) if self.context.probed.is_none() => {
                self.end(run.node, Step::Fail);
                return Ok(Some(Vec::new()));
            }
            (_, [value], [ty])
                if is_written(ty) && is_written(&site.output) && CONVERSIONS.contains(&name) =>
            {
                wrapped(self.content(state, value, ty)?, &site.output)
            }
            ("std::clone::Clone::clone", [value], [ty]) if self.is_copied(&site.output) => {
                Some(self.behind(state, value, ty)?)
            }
            (
                "std::cmp::PartialEq::eq" | "std::cmp::PartialEq::ne",
                [one, other],
                [left, right],
            ) if is_text(peeled(left)) && is_text(peeled(right)) => {
                let one = self.content(state, one, left)?;
                let other = self.content(state, other, right)?;
                return Ok(Some(compare(
                    run.clone(),
                    &one,
                    &other,
                    name.ends_with("eq"),
                )));
            }
            ("std::vec::Vec::push", [Value::Pointer(vector), item], _) => {
                let longer = state.get(vector).and_then(|old| {
                    let items = [old.parts(), std::slice::from_ref(item)].concat();
                    match old {
                        Value::List(_) if items.len() <= LONGEST_LIST => {
                            Some(Value::List(items.into()))
                        }
                        Value::List(_) | Value::Many(_) => summary(state, &items),
                        _ => None,
                    }
                });
                longer.zip(state.get_mut(vector)).map(|(new, old)| {
                    *old = new;
                    Value::unit()
                })
            }
            _ => return self.of_threads(run, site, values),
        };
        Ok(result.map(|it| vec![(run.clone(), it)]))
    }

    /// Whether `clone` gives the very same value, and does nothing else.
    fn is_copied(&self, ty: &Type) -> bool {
        matches!(ty, Type::Function(_) | Type::FunctionPointer(_))
            || self.typing.is_plain(ty, "std::clone::Clone")
    }
}
