//! The parameters and bounds that are in force in an item.

use std::sync::Arc;

use orhalt_ir::{Bound, Generics, Name, TraitRef, Type};

use super::types::segment;
use super::{Item, Lowering};
use crate::text::{Definition, Node, plain};

/// An item's parameters, with those of its trait or impl.
pub(super) struct Scope<'a> {
    /// The trait or impl, if any, and then the item.
    pub items: Vec<&'a Item<'a>>,
    pub parameters: Vec<Parameter<'a>>,
}

/// A type or const parameter.
pub(super) struct Parameter<'a> {
    number: Option<u32>,
    name: Arc<str>,
    /// `Type` or `Const`, with its default; absent for `Self`.
    pub kind: Option<&'a Node<'a>>,
}

impl<'a> Scope<'a> {
    /// The parameter with this definition's number.
    pub fn parameter(&self, number: u32) -> Option<Type> {
        let mut parameters = self.parameters.iter().zip(self.identity());
        let (_, ty) = parameters.find(|(it, _)| it.number == Some(number))?;
        Some(ty)
    }

    /// Each parameter, as a type.
    pub fn identity(&self) -> Vec<Type> {
        let numbered = (0..).zip(&self.parameters);
        numbered
            .map(|(position, it)| Type::Parameter(position, it.name.clone()))
            .collect()
    }

    /// Each `T: Bounds`, wherever it was written.
    pub fn predicates(&self) -> impl Iterator<Item = &'a Node<'a>> {
        self.items
            .iter()
            .flat_map(|item| &item.generics().field("predicates").children)
            .map(|predicate| predicate.field("kind"))
            .filter(|kind| kind.head == "BoundPredicate")
            .map(|kind| kind.at(0))
    }
}

/// A bound that nothing can be shown to meet, in place of one that could not be read.
fn unread_bound() -> Bound {
    Bound {
        required: TraitRef {
            name: Name::new("{unknown}"),
            arguments: vec![Type::Unknown("_".into())],
        },
        fixed: Vec::new(),
    }
}

impl<'a> Lowering<'a> {
    pub(super) fn scope(&self, item: &'a Item<'a>) -> Scope<'a> {
        let items: Vec<_> = self
            .items
            .get(item.parent)
            .into_iter()
            .chain([item])
            .collect();
        let mut parameters = Vec::new();
        for item in &items {
            if item.kind.head == "Trait" {
                parameters.push(Parameter {
                    number: None,
                    name: "Self".into(),
                    kind: None,
                });
            }
            for parameter in &item.generics().field("params").children {
                let kind = parameter.field("kind");
                if kind.head != "Lifetime" {
                    let definition = Definition::find(parameter.field("def_id").text);
                    parameters.push(Parameter {
                        number: definition.and_then(|it| it.local),
                        name: plain(parameter.field("name").at(0).text).into(),
                        kind: Some(kind),
                    });
                }
            }
        }
        Scope { items, parameters }
    }

    /// The item's parameters and all of their bounds.
    pub fn generics(&self, item: &'a Item<'a>) -> Generics {
        let scope = self.scope(item);
        let mut bounds = Vec::new();
        let plain_bound = |required| Bound {
            required,
            fixed: Vec::new(),
        };
        if scope.items[0].kind.head == "Trait" {
            bounds.extend(self.own_trait(&scope).map(plain_bound));
        }
        let mut relaxed = Vec::new();
        for predicate in scope.predicates() {
            let subject = self.ty(predicate.field("bounded_ty"), &scope);
            let traits = predicate.field("bounds").children.iter();
            for bound in traits.filter(|it| it.head == "Trait").map(|it| it.at(0)) {
                if bound.field("modifiers").field("polarity").head == "Maybe" {
                    relaxed.push(subject.clone());
                } else {
                    let path = bound.field("trait_ref").field("path");
                    self.add_bound(path, subject.clone(), &scope, &mut bounds);
                }
            }
        }
        for (parameter, ty) in scope.parameters.iter().zip(scope.identity()) {
            if parameter.kind.is_some_and(|kind| kind.head == "Type") && !relaxed.contains(&ty) {
                bounds.push(plain_bound(TraitRef {
                    name: Name::new("std::marker::Sized"),
                    arguments: vec![ty],
                }));
            }
        }
        Generics {
            parameters: scope.parameters.into_iter().map(|it| it.name).collect(),
            bounds,
        }
    }

    fn add_bound(&self, path: &'a Node<'a>, own: Type, scope: &Scope<'a>, bounds: &mut Vec<Bound>) {
        let Some(required) = self.trait_ref(path, own, scope) else {
            bounds.push(unread_bound());
            return;
        };
        let mut fixed = Vec::new();
        let arguments = segment(path, 0).field("args").at(0);
        for constraint in &arguments.field("constraints").children {
            let name: Arc<str> = plain(constraint.field("ident").text).into();
            let kind = constraint.field("kind");
            let is_generic = !constraint
                .field("gen_args")
                .field("args")
                .children
                .is_empty();
            let declarer = self.outline.declarer(&required, &name);
            match (kind.head, declarer) {
                ("Equality", _) if !is_generic && kind.at(0).head == "Ty" => {
                    fixed.push((name, self.ty(kind.at(0).at(0), scope)));
                }
                ("Bound", Some(declarer)) if !is_generic => {
                    let path = orhalt_ir::Path::Trait(declarer, name, Vec::new());
                    let subject = Type::Associated(path.into());
                    for bound in kind.at(0).children.iter().filter(|it| it.head == "Trait") {
                        let path = bound.at(0).field("trait_ref").field("path");
                        self.add_bound(path, subject.clone(), scope, bounds);
                    }
                }
                _ => bounds.push(unread_bound()),
            }
        }
        bounds.push(Bound { required, fixed });
    }
}
