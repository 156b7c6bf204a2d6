//! What a body does to places, and so to the structs that they lie in.

use serde::{Deserialize, Serialize};

use crate::{
    Block, Body, Mutability, Operand, Path, Place, Projection, Rvalue, Span, Statement, Terminator,
    Type,
};

/// The functions of std that put another value behind a `&mut`.
const REPLACING: [&str; 3] = ["std::mem::swap", "std::mem::replace", "std::mem::take"];

/// What a statement or terminator does with a place.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Usage {
    /// Copies or moves its value.
    Take,
    /// Reads only its length or its variant.
    Inspect,
    Borrow(Mutability),
    Assign,
    Drop,
}

/// Something that is done to a value of a struct.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Access {
    /// A [`Type::Adt`] or a [`Type::Unknown`].
    pub ty: Type,
    pub kind: AccessKind,
    /// Whether the value is `*self`.
    pub is_of_self: bool,
    pub span: Span,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum AccessKind {
    Build,
    /// Assigns to this field or to a part of it, or borrows that mutably.
    Write(u32),
    /// Reads this field or a part of it, or borrows that shared.
    Share(u32),
    /// Puts another value in its place, which is more than a local.
    Replace,
}

impl Operand {
    pub fn place(&self) -> Option<&Place> {
        match self {
            Self::Copy(place) | Self::Move(place) => Some(place),
            Self::Constant(..) => None,
        }
    }
}

impl Place {
    /// The place after this many of its projections.
    pub fn prefix(&self, count: usize) -> Self {
        Self {
            local: self.local,
            projections: self.projections[..count].to_vec(),
        }
    }

    /// Whether `other` is this place, or lies in it.
    pub fn encloses(&self, other: &Self) -> bool {
        self.local == other.local && other.projections.starts_with(&self.projections)
    }
}

/// A block's steps are its statements, and then its terminator.
impl Block {
    pub fn span_of(&self, step: usize) -> &Span {
        match self.statements.get(step) {
            Some(Statement::Assign(.., span)) => span,
            _ => &self.span,
        }
    }

    pub fn operands(&self, step: usize) -> Vec<&Operand> {
        match (self.statements.get(step), &self.terminator) {
            (Some(Statement::Dead(_)), _) => Vec::new(),
            (Some(Statement::Assign(_, rvalue, _)), _) => match rvalue {
                Rvalue::Use(it)
                | Rvalue::Repeat(it)
                | Rvalue::Not(it)
                | Rvalue::Negate(it)
                | Rvalue::Cast(_, it) => vec![it],
                Rvalue::Binary(_, one, other) | Rvalue::Overflowing(_, one, other) => {
                    vec![one, other]
                }
                Rvalue::Aggregate(all) | Rvalue::Variant(_, all) => all.iter().collect(),
                Rvalue::Borrow(..) | Rvalue::Length(_) | Rvalue::Discriminant(_) => Vec::new(),
            },
            (
                None,
                Terminator::Switch { on: it, .. } | Terminator::Assert { condition: it, .. },
            ) => vec![it],
            (
                None,
                Terminator::Call {
                    function,
                    arguments,
                    ..
                },
            ) => [function].into_iter().chain(arguments).collect(),
            (
                None,
                Terminator::Goto(_)
                | Terminator::Drop { .. }
                | Terminator::Return
                | Terminator::Unreachable,
            ) => Vec::new(),
        }
    }

    /// The places that a step names, with any destination last.
    pub fn usages(&self, step: usize) -> Vec<(&Place, Usage)> {
        let taken = self.operands(step).into_iter().filter_map(Operand::place);
        let mut usages = Vec::from_iter(taken.map(|place| (place, Usage::Take)));
        match (self.statements.get(step), &self.terminator) {
            (Some(Statement::Assign(destination, rvalue, _)), _) => {
                usages.extend(match rvalue {
                    Rvalue::Borrow(mutability, place) => Some((place, Usage::Borrow(*mutability))),
                    Rvalue::Length(place) | Rvalue::Discriminant(place) => {
                        Some((place, Usage::Inspect))
                    }
                    _ => None,
                });
                usages.push((destination, Usage::Assign));
            }
            (None, Terminator::Call { destination, .. }) => {
                usages.push((destination, Usage::Assign))
            }
            (None, Terminator::Drop { place, .. }) => usages.push((place, Usage::Drop)),
            _ => {}
        }
        usages
    }

    /// The function that a step calls by name.
    pub fn callee(&self, step: usize) -> Option<&Path> {
        match &self.terminator {
            Terminator::Call {
                function: Operand::Constant(_, Type::Function(path)),
                ..
            } if step == self.statements.len() => Some(path),
            _ => None,
        }
    }
}

impl Body {
    /// Each step of each block.
    pub fn steps(&self) -> impl Iterator<Item = (&Block, usize)> {
        (self.blocks.iter())
            .flat_map(|block| (0..=block.statements.len()).map(move |step| (block, step)))
    }

    /// The type of the place before each of its projections, and then after all.
    pub fn types_along(&self, place: &Place) -> Vec<Type> {
        let mut types = vec![self.locals[place.local.0 as usize].ty.clone()];
        for projection in &place.projections {
            let outer = &types[types.len() - 1];
            let inner = match (projection, outer) {
                (Projection::Field(_, ty), _) => Some(ty),
                (Projection::Deref, _) => outer.pointee(),
                (Projection::Variant(_) | Projection::Subslice { .. }, _) => Some(outer),
                (_, Type::Array(element, _) | Type::Slice(element)) => Some(&**element),
                _ => None,
            };
            types.push(inner.cloned().unwrap_or_else(|| Type::Unknown("_".into())));
        }
        types
    }

    pub fn type_of(&self, place: &Place) -> Type {
        self.types_along(place).swap_remove(place.projections.len())
    }

    /// What a step does to structs, each with the place of the whole value.
    pub fn accesses(&self, block: &Block, step: usize) -> Vec<(Place, Access)> {
        let mut accesses = Vec::new();
        let mut add = |place: Place, ty: &Type, kind| {
            if matches!(ty, Type::Adt(..)) {
                let (ty, span) = (ty.clone(), block.span_of(step).clone());
                let name = self.locals[place.local.0 as usize].name.as_deref();
                let is_of_self = name == Some("self") && place.projections == [Projection::Deref];
                accesses.push((
                    place,
                    Access {
                        ty,
                        kind,
                        is_of_self,
                        span,
                    },
                ));
            }
        };
        let replaces = match block.callee(step) {
            Some(Path::Item(name, _)) => REPLACING.contains(&name.as_str()),
            Some(Path::Trait(owner, method, _)) => owner.name.is_std() && &**method == "clone_from",
            _ => false,
        };
        for (place, usage) in block.usages(step) {
            let types = self.types_along(place);
            let whole = &types[place.projections.len()];
            let of_field = match (usage, whole) {
                (Usage::Assign | Usage::Borrow(Mutability::Mutable), _) => AccessKind::Write,
                (Usage::Borrow(Mutability::Shared), _) => AccessKind::Share,
                (Usage::Take, Type::Reference(Mutability::Mutable, target)) if replaces => {
                    let mut place = place.clone();
                    place.projections.push(Projection::Deref);
                    add(place, target, AccessKind::Replace);
                    continue;
                }
                (Usage::Take, _) => AccessKind::Share,
                _ => continue,
            };
            for (count, projection) in place.projections.iter().enumerate() {
                if let Projection::Field(field, _) = projection {
                    add(place.prefix(count), &types[count], of_field(*field));
                }
            }
            if usage == Usage::Assign && !place.projections.is_empty() {
                add(place.clone(), whole, AccessKind::Replace);
            }
        }
        if let Some(Statement::Assign(place, Rvalue::Aggregate(_), _)) = block.statements.get(step)
        {
            add(place.clone(), &self.type_of(place), AccessKind::Build);
        }
        accesses
    }
}
