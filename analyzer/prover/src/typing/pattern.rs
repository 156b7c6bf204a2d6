//! Matches a generic item's types against the types at its use.

use orhalt_ir::{Name, Type};

use super::is_definite;

/// The arguments found so far for a generic item's parameters.
#[derive(Clone, Debug)]
pub struct Bindings {
    pub found: Vec<Option<Type>>,
    /// Whether the compiler has already shown that the two sides agree, so that only the arguments
    /// are in question. Otherwise a type that is not fully known matches nothing but a parameter.
    trusting: bool,
}

/// The types that a carrier of the models, such as `Int<T>`, stands for.
pub(super) fn carrier(name: &Name) -> Option<fn(&Type) -> bool> {
    Some(match name.as_str() {
        "std::model::Int" => |ty| matches!(ty, Type::Int(_)),
        "std::model::Scalar" => |ty| matches!(ty, Type::Int(_) | Type::Bool | Type::Char),
        "std::model::Float" => |ty| matches!(ty, Type::Float(_)),
        _ => return None,
    })
}

impl Bindings {
    /// For choosing an impl.
    pub fn strict(count: usize) -> Self {
        Self {
            found: vec![None; count],
            trusting: false,
        }
    }

    /// For a signature.
    pub fn trusting(count: usize) -> Self {
        Self {
            trusting: true,
            ..Self::strict(count)
        }
    }

    /// The arguments, of which those that were not found are unknown.
    pub fn arguments(&self) -> Vec<Type> {
        let unknown = || Type::Unknown("_".into());
        let found = self.found.iter().cloned();
        found.map(|ty| ty.unwrap_or_else(unknown)).collect()
    }

    /// Whether each parameter in the pattern has its argument.
    pub(super) fn cover(&self, pattern: &Type) -> bool {
        !pattern.contains(&|part| match part {
            Type::Parameter(at, _) => !matches!(self.found.get(*at as usize), Some(Some(_))),
            _ => false,
        })
    }

    pub fn match_all(&mut self, patterns: &[Type], targets: &[Type]) -> bool {
        patterns.len() == targets.len()
            && (patterns.iter().zip(targets)).all(|(pattern, target)| self.matches(pattern, target))
    }

    /// Extends the bindings so that the pattern is the target. After `false` they are of no use.
    pub fn matches(&mut self, pattern: &Type, target: &Type) -> bool {
        match (pattern, target) {
            (Type::Parameter(at, _), _) => match self.found.get_mut(*at as usize) {
                Some(Some(known)) if self.trusting => agree(known, target),
                Some(Some(known)) => known == target && is_definite(target),
                Some(slot) => slot.replace(target.clone()).is_none(),
                None => false,
            },
            (Type::Adt(name, inner), _) if carrier(name).is_some() => {
                carrier(name).is_some_and(|admits| admits(target))
                    && self.match_all(inner, std::slice::from_ref(target))
            }
            (Type::Tuple(a), Type::Tuple(b)) => self.match_all(a, b),
            (Type::Array(a, n), Type::Array(b, m)) => self.matches(a, b) && self.matches(n, m),
            (Type::Slice(a), Type::Slice(b)) => self.matches(a, b),
            (Type::Reference(own, a), Type::Reference(other, b))
            | (Type::RawPointer(own, a), Type::RawPointer(other, b)) => {
                own == other && self.matches(a, b)
            }
            (Type::Adt(own, a), Type::Adt(other, b)) => own == other && self.match_all(a, b),
            (Type::Associated(_) | Type::Computed(_), _) | (Type::Value(_), Type::Computed(_)) => {
                self.trusting
            }
            _ => pattern == target && (self.trusting || is_definite(target)),
        }
    }
}

/// Equality, save that a computed length may be written either way.
fn agree(a: &Type, b: &Type) -> bool {
    fn blur(ty: &Type) -> Type {
        match ty {
            Type::Computed(_) | Type::Value(_) => Type::Value(0),
            _ => ty.map(&mut blur),
        }
    }
    let is_computed = |ty: &Type| ty.contains(&|part| matches!(part, Type::Computed(_)));
    a == b || ((is_computed(a) || is_computed(b)) && blur(a) == blur(b))
}
