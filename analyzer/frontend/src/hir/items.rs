//! Structs, enums, traits and impls.

use std::collections::BTreeMap;
use std::sync::Arc;

use orhalt_ir::{Adt, Field, Impl, Name, Trait, TraitRef, Type, Variant};

use super::generics::Scope;
use super::types::resolved;
use super::{Item, Lowering, Outline, Shape};
use crate::inherit::MARKER;
use crate::text::{self, Definition, Node, plain};

/// The longest chain of aliases and defaults that is followed. What lies beyond it is unknown.
const CHAIN_LIMIT: usize = 16;

impl<'a> Lowering<'a> {
    fn items_of(&self, kinds: &'static [&str]) -> impl Iterator<Item = &'a Item<'a>> {
        let items = self.items.all.iter();
        items.filter(move |item| kinds.contains(&item.kind.head))
    }

    /// Works out the shapes of the crate's own items, which may refer to each other in any order.
    pub fn outline_crate(&mut self) -> Outline {
        let mut own = Outline::default();
        for item in self.items_of(&["Impl"]) {
            let path = item.self_type().field("kind").at(0).child("Path");
            if matches!(path.field("res").at(0).head, "Struct" | "Enum" | "Union")
                && let Some(ty) = resolved(path)
            {
                let key = item.definition.path.clone();
                own.impl_types.insert(key, ty.name().to_owned());
            }
        }
        for _ in 0..CHAIN_LIMIT {
            let shapes: BTreeMap<_, _> = self
                .items_of(&["Struct", "Enum", "Union", "Trait", "TyAlias"])
                .map(|item| (self.names.of(&item.definition), self.shape(item)))
                .collect();
            let is_settled = shapes == own.shapes;
            own.shapes = shapes;
            self.outline.extend(own.clone());
            if is_settled {
                break;
            }
        }
        own
    }

    fn shape(&self, item: &'a Item<'a>) -> Shape {
        let scope = self.scope(item);
        let defaults = scope.parameters.iter().map(|parameter| {
            let kind = parameter.kind?;
            let default = kind.field("default").some()?;
            Some(match kind.head {
                "Type" => self.ty(default, &scope),
                _ => self.constant(default, &scope),
            })
        });
        let types = self.items.members(item).filter(|it| it.kind.head == "Type");
        Shape {
            defaults: defaults.collect(),
            expansion: (item.kind.head == "TyAlias")
                .then(|| self.ty(item.kind.child("Ty"), &scope)),
            associated: types.map(|it| it.definition.name().into()).collect(),
            supertraits: self.supertraits(item, &scope),
            is_union: item.kind.head == "Union",
        }
    }

    fn supertraits(&self, item: &'a Item<'a>, scope: &Scope<'a>) -> Vec<TraitRef> {
        let ("Trait", [.., bounds, _]) = (item.kind.head, &item.kind.children[..]) else {
            return Vec::new();
        };
        let paths = bounds.children.iter();
        paths
            .map(|bound| bound.at(0).field("trait_ref").field("path"))
            .filter_map(|path| self.trait_ref(path, self.self_type(scope)?, scope))
            .collect()
    }

    /// Every struct and enum.
    pub fn adts(&self) -> Vec<Adt> {
        let adts = self.items_of(&["Struct", "Enum"]).map(|item| {
            let scope = self.scope(item);
            let is_enum = item.kind.head == "Enum";
            let variants = if is_enum {
                let variants = &item.kind.child("EnumDef").field("variants").children;
                variants.iter().map(|it| self.variant(it, &scope)).collect()
            } else {
                let mut parts = item.kind.children.iter();
                let data = parts.find(|it| matches!(it.head, "Struct" | "Tuple"));
                vec![Variant {
                    name: item.definition.name().into(),
                    discriminant: None,
                    fields: data.map_or_else(Vec::new, |data| self.fields(data, false, &scope)),
                }]
            };
            Adt {
                name: self.names.of(&item.definition),
                is_enum,
                variants,
                guards: Vec::new(),
            }
        });
        adts.collect()
    }

    fn variant(&self, variant: &'a Node<'a>, scope: &Scope<'a>) -> Variant {
        let constant = variant.field("disr_expr").at(0).field("def_id");
        Variant {
            name: plain(variant.field("ident").text).into(),
            discriminant: Definition::find(constant.text).map(|it| self.names.of(&it)),
            fields: self.fields(variant.field("data"), true, scope),
        }
    }

    fn fields(&self, data: &'a Node<'a>, in_enum: bool, scope: &Scope<'a>) -> Vec<Field> {
        let fields = data.at(0).children.iter().map(|field| {
            // Only the position of the visibility is printed, and `pub` alone is three wide.
            let visibility = text::span(field.field("vis_span").text);
            let is_wide =
                |width| (visibility.as_ref()).is_some_and(|it| it.end_column == it.column + width);
            Field {
                name: plain(field.field("ident").text).into(),
                ty: self.ty(field.field("ty"), scope),
                public: in_enum || is_wide(3),
                private: !in_enum && is_wide(0),
            }
        });
        fields.collect()
    }

    fn functions(&self, item: &'a Item<'a>) -> BTreeMap<Arc<str>, Name> {
        let members = self.items.members(item);
        members
            .filter(|it| it.has_body())
            .map(|it| (it.definition.name().into(), self.names.of(&it.definition)))
            .collect()
    }

    /// Every trait.
    pub fn traits(&self) -> Vec<Trait> {
        let traits = self.items_of(&["Trait"]).map(|item| Trait {
            name: self.names.of(&item.definition),
            defaults: self.functions(item),
            contracts: BTreeMap::new(),
            shares_checks: (self.items.members(item)).any(|it| it.definition.name() == MARKER),
            // No visibility is empty, and `pub(crate)` and its like are wider than `pub`.
            public: text::span(item.node.field("vis_span").text)
                .is_none_or(|it| it.line != it.end_line || it.end_column == it.column + 3),
        });
        traits.collect()
    }

    /// Every impl of a trait.
    pub fn impls(&self) -> Vec<Impl> {
        let impls = self.items_of(&["Impl"]).filter_map(|item| {
            let holders = [item.kind.at(0), item.kind.at(0).field("of_trait").at(0)];
            if holders
                .iter()
                .any(|it| it.field("polarity").text.contains("negative"))
            {
                return None;
            }
            let types = self.items.members(item).filter(|it| it.kind.head == "Type");
            let types = types.map(|member| {
                let ty = self.ty(member.kind.child("Ty"), &self.scope(member));
                (member.definition.name().into(), ty)
            });
            Some(Impl {
                implements: self.own_trait(&self.scope(item))?,
                generics: self.generics(item),
                functions: self.functions(item),
                types: types.collect(),
                derived: self.is_derived(item),
            })
        });
        impls.collect()
    }

    /// Only a macro of std can write a `$crate` that means std.
    pub fn is_derived(&self, item: &'a Item<'a>) -> bool {
        item.implemented().is_some_and(|path| {
            let first = path.field("segments").at(0);
            plain(first.field("ident").text) == "$crate"
                && resolved(first).is_some_and(|root| self.names.is_std(&root))
        })
    }

    /// The type that an impl is for, and its trait if it has one.
    pub fn header(&self, item: &'a Item<'a>) -> (Type, Option<TraitRef>) {
        let scope = self.scope(item);
        (self.ty(item.self_type(), &scope), self.own_trait(&scope))
    }
}
