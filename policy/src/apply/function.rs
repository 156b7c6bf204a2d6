//! What `apply` must know of a function as it is written.

use std::ops::Range;

use syn::ext::IdentExt;
use syn::spanned::Spanned;
use syn::visit::Visit;
use syn::{Attribute, FnArg, Pat, ReceiverKind, ReturnType, Signature, Type};

use super::attributes::{self, Clause, VARIABLE, WRAPPED_VARIABLE, ends_in};
use super::outline::{Context, Place};

pub struct Function {
    pub place: Place,
    pub kind: Kind,
    /// Whether no other module can call it.
    pub is_private: bool,
    /// The first byte after its attributes.
    pub start: usize,
    /// Between the brackets around the parameters.
    pub list: Range<usize>,
    pub parameters: Vec<Parameter>,
    /// The variable of the return value.
    pub result: String,
    pub ours: Vec<(Range<usize>, Clause)>,
    /// Whether a `requires` or a `satisfies` of the user's may read its variables.
    pub has_contract: bool,
    pub has_satisfies: bool,
    /// An attribute of the user's that has a name of ours.
    pub reserved: Option<Range<usize>>,
    /// Why it can have no check, and why none on return, each as a phrase after "it".
    pub obstacle: Option<&'static str>,
    pub obstacle_on_return: Option<&'static str>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    /// A free function, or a method in an `impl`.
    Plain,
    InTrait {
        has_body: bool,
        is_inherited: bool,
    },
    Foreign,
}

pub struct Parameter {
    /// With its attributes.
    pub range: Range<usize>,
    /// A pattern has none.
    pub identifier: Option<String>,
    pub access: Access,
    pub is_conditional: bool,
    /// The name in a `req_var` of the user's.
    pub given: Option<String>,
    pub ours: Option<Variable>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Access {
    Owned,
    Shared,
    Mutable,
    /// A `Pin`, about which rustc knows better.
    Other,
}

/// A `req_var` of ours.
pub struct Variable {
    pub range: Range<usize>,
    pub name: String,
    pub is_wrapped: bool,
}

impl Function {
    pub fn read(
        context: &Context,
        place: Place,
        kind: Kind,
        (attributes, start): (&[Attribute], usize),
        signature: &Signature,
    ) -> Self {
        let brackets = context.range(signature.paren_token.span.join());
        let parameters = signature.inputs.iter();
        let mut function = Self {
            place,
            kind,
            is_private: false,
            start,
            list: brackets.start + 1..brackets.end - 1,
            parameters: parameters.map(|it| Parameter::read(context, it)).collect(),
            result: "result".to_owned(),
            ours: Vec::new(),
            has_contract: false,
            has_satisfies: false,
            reserved: None,
            obstacle: obstacle(kind, attributes, signature),
            obstacle_on_return: obstacle_on_return(&signature.output),
        };
        for attribute in attributes {
            function.read_attribute(context, attribute);
        }
        function
    }

    fn read_attribute(&mut self, context: &Context, attribute: &Attribute) {
        let range = || context.range(attribute.span());
        if let Some(clause) = attributes::our_clause(&attribute.meta, context.library) {
            return self.ours.push((range(), clause));
        }
        for meta in attributes::possible(&attribute.meta) {
            let is_satisfies = ends_in(&meta, "satisfies");
            if is_satisfies || ends_in(&meta, "requires") {
                let names = attributes::names(&meta);
                let is_built_in = |name: &String| {
                    ["no_panic", "noninterference"].contains(&&**name) || name.ends_with("::pure")
                };
                let may_read = names.is_empty() || !names.iter().all(is_built_in);
                self.has_contract |= may_read;
                self.has_satisfies |= may_read && is_satisfies;
                if names
                    .iter()
                    .any(|it| attributes::is_reserved(it, context.library))
                {
                    self.reserved = Some(range());
                }
            } else if ends_in(&meta, "req_var")
                && let Some(name) = attributes::names(&meta).into_iter().next()
            {
                self.result = name;
            }
        }
    }
}

fn obstacle(kind: Kind, attributes: &[Attribute], signature: &Signature) -> Option<&'static str> {
    let has = |name| attributes::has(attributes, name);
    let is_naked = |it: &Attribute| {
        it.path().is_ident("unsafe") && it.parse_args().is_ok_and(|it| ends_in(&it, "naked"))
    };
    let obstacles = [
        (kind == Kind::Foreign, "is declared in an `extern` block"),
        (signature.constness.is_some(), "is `const`"),
        (signature.variadic.is_some(), "is variadic"),
        (attributes.iter().any(is_naked), "is naked"),
        (
            has("checks") || has("defines"),
            "is the predicate of an obligation",
        ),
    ];
    obstacles.into_iter().find(|it| it.0).map(|it| it.1)
}

/// The macros refuse a future by the same names.
fn obstacle_on_return(output: &ReturnType) -> Option<&'static str> {
    struct FindFuture(bool);
    impl Visit<'_> for FindFuture {
        fn visit_ident(&mut self, name: &syn::Ident) {
            let futures = ["Future", "IntoFuture", "BoxFuture", "LocalBoxFuture"];
            self.0 |= futures.iter().any(|it| name == it);
        }
    }
    if matches!(output, ReturnType::Type(_, ty) if matches!(**ty, Type::Never(_))) {
        return Some("never returns");
    }
    let mut future = FindFuture(false);
    future.visit_return_type(output);
    future
        .0
        .then_some("returns a future that has not done its work yet")
}

impl Parameter {
    fn read(context: &Context, input: &FnArg) -> Self {
        let (attributes, identifier, access) = match input {
            FnArg::Receiver(it) => {
                let access = match &it.kind {
                    ReceiverKind::Reference(_, _, None) => Access::Shared,
                    ReceiverKind::Reference(..) => Access::Mutable,
                    ReceiverKind::Typed(_, ty) => Access::of(ty),
                    _ => Access::Owned,
                };
                (&it.attrs, Some("self".to_owned()), access)
            }
            FnArg::Typed(it) => {
                let identifier = match &*it.pat {
                    Pat::Ident(binding) => Some(binding.ident.unraw().to_string()),
                    _ => None,
                };
                (&it.attrs, identifier, Access::of(&it.ty))
            }
        };
        let (mut given, mut ours) = (None, None);
        for attribute in attributes {
            let path = attributes::path_of(&attribute.meta);
            let mut all = attributes::possible(&attribute.meta).into_iter();
            let req_var = all.find(|it| ends_in(it, "req_var"));
            match req_var.and_then(|it| attributes::names(&it).into_iter().next()) {
                Some(name) if path == VARIABLE || path == WRAPPED_VARIABLE => {
                    ours = Some(Variable {
                        range: context.range(attribute.span()),
                        name,
                        is_wrapped: path == WRAPPED_VARIABLE,
                    });
                }
                name => given = given.or(name),
            }
        }
        Self {
            range: context.range(input.span()),
            identifier,
            access,
            is_conditional: attributes::has(attributes, "cfg"),
            given,
            ours,
        }
    }

    /// Its variable, without any attribute of ours.
    pub fn variable(&self) -> Option<&str> {
        self.given.as_deref().or(self.identifier.as_deref())
    }
}

impl Access {
    fn of(ty: &Type) -> Self {
        match ty {
            Type::Paren(it) => Self::of(&it.elem),
            Type::Reference(it) if it.mutability.is_some() => Self::Mutable,
            Type::Reference(_) => Self::Shared,
            Type::Path(it) if it.path.segments.iter().any(|it| it.ident == "Pin") => Self::Other,
            _ => Self::Owned,
        }
    }
}
