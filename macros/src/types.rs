//! What can be told of a type from how it is written.

use syn::visit::{self, Visit};
use syn::visit_mut::{self, VisitMut};
use syn::{
    Ident, Lifetime, ParenthesizedGenericArguments, PathSegment, Type, TypeFnPtr, TypeImplTrait,
    TypeReference, parse_quote,
};

/// Looks through parentheses, and the invisible groups of `macro_rules!`.
pub fn ungrouped(written: &Type) -> &Type {
    match written {
        Type::Group(group) => ungrouped(&group.elem),
        Type::Paren(paren) => ungrouped(&paren.elem),
        other => other,
    }
}

pub fn as_reference(written: &Type) -> Option<&TypeReference> {
    match ungrouped(written) {
        Type::Reference(reference) => Some(reference),
        _ => None,
    }
}

/// `T` for `&T`, `&mut T` and any other `T`.
pub fn referent(written: &Type) -> &Type {
    as_reference(written).map_or(written, |reference| &reference.elem)
}

/// What a type mentions, outside the signatures of function types.
#[derive(Default)]
pub struct Mentions {
    pub impl_trait: bool,
    pub elided_lifetime: bool,
    pub lifetimes: Vec<Lifetime>,
    pub names: Vec<Ident>,
}

impl Mentions {
    pub fn of(written: &Type) -> Self {
        let mut mentions = Self::default();
        mentions.visit_type(written);
        mentions
    }
}

impl Visit<'_> for Mentions {
    fn visit_type_impl_trait(&mut self, node: &TypeImplTrait) {
        self.impl_trait = true;
        visit::visit_type_impl_trait(self, node);
    }

    fn visit_type_reference(&mut self, node: &TypeReference) {
        self.elided_lifetime |= node.lifetime.is_none();
        visit::visit_type_reference(self, node);
    }

    fn visit_lifetime(&mut self, node: &Lifetime) {
        match node.ident == "_" {
            true => self.elided_lifetime = true,
            false => self.lifetimes.push(node.clone()),
        }
    }

    fn visit_path_segment(&mut self, node: &PathSegment) {
        self.names.push(node.ident.clone());
        visit::visit_path_segment(self, node);
    }

    fn visit_type_fn_ptr(&mut self, _: &TypeFnPtr) {}

    fn visit_parenthesized_generic_arguments(&mut self, _: &ParenthesizedGenericArguments) {}
}

/// Replaces each `impl Trait`, innermost first.
pub fn replace_impl_trait(written: &Type, replace: impl FnMut(&TypeImplTrait) -> Type) -> Type {
    struct Replacer<F>(F);
    impl<F: FnMut(&TypeImplTrait) -> Type> VisitMut for Replacer<F> {
        fn visit_type_mut(&mut self, node: &mut Type) {
            visit_mut::visit_type_mut(self, node);
            if let Type::ImplTrait(opaque) = node {
                *node = self.0(opaque);
            }
        }
    }
    let mut replaced = written.clone();
    Replacer(replace).visit_type_mut(&mut replaced);
    replaced
}

/// The type as it can be written inside a body.
pub fn inferred(written: &Type) -> Type {
    replace_impl_trait(written, |_| parse_quote!(_))
}
