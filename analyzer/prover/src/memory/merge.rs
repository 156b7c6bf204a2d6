//! One value for two paths.

use std::rc::Rc;

use super::{Fault, Pointer, Value, select};
use crate::term::Term;

/// `if condition { a } else { b }`.
pub fn merge(condition: Term, a: &Value, b: &Value) -> Result<Value, Fault> {
    if condition == Term::TRUE || *b == Value::Absent || a == b {
        return Ok(a.clone());
    }
    if condition == Term::FALSE || *a == Value::Absent {
        return Ok(b.clone());
    }
    let each = |a: &[Value], b: &[Value]| {
        let pairs = a.iter().zip(b).map(|(a, b)| merge(condition, a, b));
        pairs.collect::<Result<Rc<[Value]>, Fault>>()
    };
    Ok(match (a, b) {
        (Value::Moved | Value::Maybe(..), _) | (_, Value::Moved | Value::Maybe(..)) => {
            let ((has_a, a), (has_b, b)) = (a.held(), b.held());
            Value::Maybe(
                condition.choose(has_a, has_b),
                merge(condition, a, b)?.into(),
            )
        }
        (Value::Scalar(a, kind), Value::Scalar(b, other)) if kind == other => {
            Value::Scalar(condition.choose(*a, *b), *kind)
        }
        (Value::Fields(a), Value::Fields(b)) if a.len() == b.len() => Value::Fields(each(a, b)?),
        (Value::Enum(own, a), Value::Enum(other, b)) if a.len() == b.len() => {
            let (own, other) = (Value::plain_tag(*own, a), Value::plain_tag(*other, b));
            Value::Enum(condition.choose(own, other), each(a, b)?)
        }
        (Value::List(a, most), Value::List(b, other)) if a.len() == b.len() => {
            Value::List(each(a, b)?, *most.max(other))
        }
        (Value::Boxed(a), Value::Boxed(b)) => Value::Boxed(merge(condition, a, b)?.into()),
        (Value::Shared(a), Value::Shared(b)) => Value::Shared(merge(condition, a, b)?.into()),
        (Value::Pointer(a), Value::Pointer(b)) => Value::Pointer(either(condition, a, b).into()),
        _ if a.is_sequence() && b.is_sequence() => {
            let length = condition.choose(a.length()?, b.length()?);
            Value::tabulate(length, a.most().max(b.most()), |at| {
                merge(condition, &a.element(at)?, &b.element(at)?)
            })?
        }
        _ => return forget(a, b),
    })
}

/// An unknown value for two that have no common form, unless that would lose a pointer.
pub(super) fn forget(a: &Value, b: &Value) -> Result<Value, Fault> {
    if a.pointers().is_empty() && b.pointers().is_empty() {
        Ok(Value::Unknown)
    } else {
        Err(Fault::Beyond("a mutable borrow whose target is unknown"))
    }
}

fn either(condition: Term, a: &Pointer, b: &Pointer) -> Pointer {
    let mut targets = a.targets.clone();
    let mut positions = Vec::new();
    for target in &b.targets {
        let like = a.targets.iter().position(|own| own.is_like(target));
        positions.push(like.unwrap_or(targets.len()));
        match like {
            Some(at) => {
                targets[at] = targets[at].combine(target, &mut |a, b| condition.choose(a, b))
            }
            None => targets.push(target.clone()),
        }
    }
    let own = select(&a.cases(), Term::int);
    let other = select(&b.cases(), |at| Term::int(positions[at]));
    Pointer {
        selector: condition.choose(own, other),
        targets,
        ty: a.ty.clone(),
    }
}

impl Value {
    /// Whether the value is there and not moved, and the value if it is.
    pub fn held(&self) -> (Term, &Value) {
        match self {
            Self::Moved => (Term::FALSE, &Self::Absent),
            Self::Maybe(held, inner) => (*held, inner),
            _ => (Term::TRUE, self),
        }
    }
}
