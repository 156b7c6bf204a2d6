//! The fields that are marked `#[secret]`.

use orhalt_ir::{Name, Type};
use rustc_hash::FxHashSet;

use crate::index::Index;
use crate::typing::Typing;

/// The trait that `#[derive(Secrets)]` implements for each.
const MARKER: &str = "orhalt::SecretField";

/// Each by its type, and the positions of its variant and of itself.
#[derive(Default)]
pub struct Marks(FxHashSet<(Name, u128, u128)>);

impl Marks {
    /// `None` if a mark was not read, so that any field might be secret.
    pub fn of(index: &Index<'_>) -> Option<Self> {
        let impls = index.impls(MARKER).iter();
        let marks = impls.map(|it| match &it.implements.arguments[..] {
            [Type::Adt(name, _), Type::Value(variant), Type::Value(field)] => {
                Some((name.clone(), *variant, *field))
            }
            _ => None,
        });
        marks.collect::<Option<_>>().map(Self)
    }

    /// Whether a value of the type may hold a secret field.
    pub fn are_within(&self, typing: &Typing<'_>, ty: &Type) -> bool {
        typing.may_hold(ty, &|name| self.0.iter().any(|(marked, ..)| marked == name))
    }

    pub fn is_secret(&self, ty: &Type, variant: usize, field: usize) -> bool {
        matches!(ty, Type::Adt(name, _) if self.0.contains(&(name.clone(), variant as u128, field as u128)))
    }
}
