//! `clone` and `==` on data whose impls the compiler has derived, all the way down.
//!
//! Their bodies would give the same results, but with a branch for each field and element.

use orhalt_ir::{Path, Type};

use super::Machine;
use super::call::Site;
use crate::memory::Value;
use crate::term::Term;

impl Machine<'_, '_> {
    /// The result of the call, if it is one of these on values that are known in full.
    pub(super) fn call_derived(&mut self, site: &Site<'_>, values: &[Value]) -> Option<Value> {
        let Type::Function(path) = &site.function else {
            return None;
        };
        let Path::Trait(owner, method, _) = &**path else {
            return None;
        };
        let ty = owner.arguments.first()?;
        if !matches!(ty, Type::Adt(..) | Type::Array(..) | Type::Slice(_)) {
            return None;
        }
        match (owner.name.as_str(), &**method, values) {
            ("std::clone::Clone", "clone", [Value::Shared(value)])
                if self.typing.is_plain(ty, "std::clone::Clone") =>
            {
                Some((**value).clone())
            }
            ("std::cmp::PartialEq", "eq" | "ne", [Value::Shared(a), Value::Shared(b)])
                if owner.arguments.get(1) == Some(ty)
                    && self.typing.is_plain(ty, "std::cmp::PartialEq") =>
            {
                // A search needs a value where all is known, which a binder may not give.
                let equal = are_equal(a, b).filter(|it| self.is_proof() || !it.has_binder())?;
                Some(Value::bool(if &**method == "eq" { equal } else { !equal }))
            }
            _ => None,
        }
    }
}

/// `None` if a part that matters is unknown.
fn are_equal(a: &Value, b: &Value) -> Option<Term> {
    let each = |a: &[Value], b: &[Value]| {
        let pairs = a.iter().zip(b).map(|(a, b)| are_equal(a, b));
        Some(Term::all(pairs.collect::<Option<Vec<_>>>()?))
    };
    match (a, b) {
        // No execution compares what is absent.
        (Value::Absent, _) | (_, Value::Absent) => Some(Term::TRUE),
        (Value::Scalar(a, _), Value::Scalar(b, _)) => Some(a.equals(*b)),
        (Value::Fields(a), Value::Fields(b)) if a.len() == b.len() => each(a, b),
        (Value::Boxed(a), Value::Boxed(b)) | (Value::Shared(a), Value::Shared(b)) => {
            are_equal(a, b)
        }
        (Value::Enum(own, a), Value::Enum(other, b)) if a.len() == b.len() => {
            let mut parts = vec![Value::plain_tag(*own, a).equals(Value::plain_tag(*other, b))];
            for (at, is_it) in Value::variants(*own, a) {
                parts.push(is_it.implies(are_equal(&a[at], &b[at])?));
            }
            Some(Term::all(parts))
        }
        (Value::List(a, _), Value::List(b, _)) if a.len() == b.len() => each(a, b),
        _ if a.is_sequence() && b.is_sequence() => {
            // Where one length is known, the elements are compared at known positions.
            let (a, b) = if matches!(b, Value::List(..)) {
                (b, a)
            } else {
                (a, b)
            };
            let (length, mut is_known) = (a.length().ok()?, true);
            let mut at = |index: Term| {
                let pair = a.element(index).ok().zip(b.element(index).ok());
                let equal = pair.and_then(|(a, b)| are_equal(&a, &b));
                is_known &= equal.is_some();
                equal.unwrap_or(Term::TRUE)
            };
            let elements = match a {
                Value::List(items, _) => Term::all((0..items.len()).map(|it| at(Term::int(it)))),
                _ => Term::every(length, at),
            };
            is_known.then_some(length.equals(b.length().ok()?) & elements)
        }
        _ => None,
    }
}
