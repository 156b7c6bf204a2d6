//! Says why a call was not followed.

use std::rc::Rc;

use orhalt_ir::{Name, Path, Type};

use super::call::Site;
use super::{Cause, Machine, Stop};
use crate::typing::Callee;

/// Each collection with keys, and the trait by which it finds them.
const KEYED: [(&str, &str); 4] = [
    ("std::collections::HashMap", "std::hash::Hash"),
    ("std::collections::HashSet", "std::hash::Hash"),
    ("std::collections::BTreeMap", "std::cmp::Ord"),
    ("std::collections::BTreeSet", "std::cmp::Ord"),
];

/// A function's name without the compiler's ids. Outside std, a method's does not have its type.
fn readable(name: &Name) -> String {
    let named = name.as_str().split("::").filter(|it| !it.starts_with('{'));
    let mut path = Vec::from_iter(named.filter_map(|it| it.split(['[', '#']).next()));
    let is_method = (name.as_str().rsplit("::").nth(1)).is_some_and(|it| it.starts_with("{impl"));
    match path.pop_if(|_| is_method) {
        Some(method) => format!("the method `{method}` in `{}`", path.join("::")),
        None => format!("`{}`", path.join("::")),
    }
}

impl<'p> Machine<'_, 'p> {
    pub(super) fn why_unknown(&self, site: &Site<'p>, stop: Stop) -> Rc<Cause> {
        let cause = self.cause_of(stop);
        if !cause.message.is_empty() {
            return cause;
        }
        if let Some(message) = self.uncovered_key(site) {
            return self.cause("unknown-call", message);
        }
        let is_abstract = |ty: &Type| {
            let own = ty.pointee().unwrap_or(ty);
            matches!(
                own,
                Type::Parameter(..) | Type::Dyn(_) | Type::Associated(_)
            )
        };
        let (code, message) = match &site.function {
            Type::Function(path) => match &**path {
                Path::Trait(owner, ..) if owner.arguments.first().is_some_and(is_abstract) => {
                    ("generic-call", format!("`{path}` may be any code"))
                }
                _ if self.has_model(site, path) => (
                    "unknown-call",
                    format!("the model of `{path}` does not cover this use"),
                ),
                Path::Trait(owner, ..) if owner.arguments.iter().any(is_abstract) => {
                    ("generic-call", format!("`{path}` may be any code"))
                }
                Path::Trait(owner, ..) if self.is_own_trait(&owner.name) => (
                    "unknown-call",
                    format!("cannot tell which impl `{path}` calls"),
                ),
                Path::Item(name, _) => ("unknown-call", format!("{} has no model", readable(name))),
                _ => ("unknown-call", format!("`{path}` has no model")),
            },
            _ => (
                "generic-call",
                "a call through a pointer may run any code".to_owned(),
            ),
        };
        self.cause(code, message)
    }

    fn has_model(&self, site: &Site<'p>, path: &Path) -> bool {
        matches!(site.callee, Callee::Item(item, _) if item.is_model())
            || matches!(path, Path::Item(name, _) if !self.typing.index.models(name.as_str()).is_empty())
    }

    fn is_own_trait(&self, name: &Name) -> bool {
        !name.is_std() && self.typing.index.trait_named(name).is_some()
    }

    /// The message for a lookup that has a model, but not for keys of this type.
    fn uncovered_key(&self, site: &Site<'p>) -> Option<String> {
        let (Type::Function(path), [receiver, _, ..]) = (&site.function, &site.inputs[..]) else {
            return None;
        };
        let called = match &**path {
            Path::Item(name, _) if self.has_model(site, path) => name.to_string(),
            Path::Trait(owner, ..) if owner.name.as_str() == "std::ops::Index" => path.to_string(),
            _ => return None,
        };
        let (key, by) = KEYED.iter().find_map(|(collection, by)| {
            Some((receiver.pointee()?.arguments_of(collection)?.first()?, by))
        })?;
        let short = by.rsplit("::").next()?;
        (!self.typing.is_key(key, by)).then(|| {
            format!(
                "the model of `{called}` does not cover keys of type `{key}`: \
                 a key must be plain data whose `PartialEq` and `{short}` are derived"
            )
        })
    }
}
