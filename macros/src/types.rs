//! What can be told of a type from how it is written.

use syn::visit::{self, Visit};
use syn::visit_mut::{self, VisitMut};
use syn::{
    GenericArgument, Ident, Lifetime, ParenthesizedGenericArguments, PathArguments, PathSegment,
    Type, TypeFnPtr, TypeImplTrait, TypeParamBound, TypeReference, parse_quote,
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

/// The reference in a `Pin<&T>` or a `Pin<&mut T>`.
pub fn as_pinned(written: &Type) -> Option<&TypeReference> {
    let Type::Path(path) = ungrouped(written) else {
        return None;
    };
    let last = path.path.segments.last().filter(|it| it.ident == "Pin")?;
    match &last.arguments {
        PathArguments::AngleBracketed(angle) => match angle.args.first()? {
            GenericArgument::Type(pointer) => as_reference(pointer),
            _ => None,
        },
        _ => None,
    }
}

/// The name of a type that is one word.
pub fn as_word(written: &Type) -> Option<&Ident> {
    match ungrouped(written) {
        Type::Path(path) if path.qself.is_none() => path.path.get_ident(),
        _ => None,
    }
}

/// Whether it is a primitive number, `bool` or `char`.
pub fn is_scalar(written: &Type) -> bool {
    as_word(written).is_some_and(|word| {
        let word = word.to_string();
        let width = word.strip_prefix(['i', 'u']);
        matches!(width, Some("8" | "16" | "32" | "64" | "128" | "size"))
            || matches!(&*word, "bool" | "char" | "f32" | "f64")
    })
}

pub fn is_array(written: &Type) -> bool {
    matches!(ungrouped(written), Type::Array(_))
}

/// Types of std that borrow, and are often written without their `'_`.
const BORROWERS: [&str; 8] = [
    "Drain",
    "IterMut",
    "ChunksMut",
    "ValuesMut",
    "Ref",
    "RefMut",
    "MutexGuard",
    "Chars",
];

/// What a type mentions, outside the signatures of function types.
#[derive(Default)]
pub struct Mentions {
    pub impl_trait: bool,
    /// An `impl Trait` that may borrow from any parameter.
    pub borrows_any: bool,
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
        self.borrows_any |= !node.bounds.iter().any(|bound| match bound {
            TypeParamBound::Lifetime(lifetime) => lifetime.ident == "static",
            other => matches!(other, TypeParamBound::PreciseCapture(_)),
        });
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
        self.elided_lifetime |= BORROWERS.iter().any(|name| node.ident == name)
            && !matches!(&node.arguments, PathArguments::AngleBracketed(angle)
                if matches!(angle.args.first(), Some(GenericArgument::Lifetime(_))));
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

/// Whether it may have no size, as far as the function's generics tell.
pub fn may_be_unsized(written: &Type, generics: &syn::Generics) -> bool {
    let is_relaxed = || {
        let mut tokens = quote::ToTokens::to_token_stream(generics).to_string();
        tokens += &quote::ToTokens::to_token_stream(&generics.where_clause).to_string();
        tokens.contains('?')
    };
    match as_word(written) {
        Some(word) if generics.type_params().any(|it| it.ident == *word) => is_relaxed(),
        Some(word) => word == "str",
        None => matches!(ungrouped(written), Type::Slice(_) | Type::TraitObject(_)),
    }
}

/// Whether an identifier at any depth passes the test.
pub fn has_word(tokens: proc_macro2::TokenStream, test: &dyn Fn(&syn::Ident) -> bool) -> bool {
    tokens.into_iter().any(|token| match token {
        proc_macro2::TokenTree::Ident(word) => test(&word),
        proc_macro2::TokenTree::Group(group) => has_word(group.stream(), test),
        _ => false,
    })
}
