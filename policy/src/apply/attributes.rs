//! Reads attributes: those that `apply` wrote, the user's own of orhalt, and `cfg`.
//!
//! A clause is ours if its attribute has the form `#[RUNTIME::requires("policy.P.NAME")]`. A
//! variable's name may be any, so there the path is the mark: the macros take a parameter's
//! `req_var` under any path, before rustc resolves it.

use syn::punctuated::Punctuated;
use syn::{Attribute, Expr, ExprLit, Lit, LitStr, Meta, Token};

use crate::generate::PREFIX;

/// The path of a `req_var` of ours.
pub const VARIABLE: &str = "policy::req_var";

/// The same, where it made the signature too long for one line. It is put back on one line with
/// the attribute's removal.
pub const WRAPPED_VARIABLE: &str = "policy::wrapped::req_var";

/// An attribute that names one obligation.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Clause {
    /// `orhalt::requires`
    pub path: String,
    pub name: String,
}

pub fn path_of(meta: &Meta) -> String {
    let segments = meta.path().segments.iter();
    Vec::from_iter(segments.map(|it| it.ident.to_string())).join("::")
}

pub fn ends_in(meta: &Meta, name: &str) -> bool {
    meta.path()
        .segments
        .last()
        .is_some_and(|it| it.ident == name)
}

fn arguments<T: syn::parse::Parse>(meta: &Meta) -> Vec<T> {
    let list = meta.require_list();
    let parsed =
        list.and_then(|it| it.parse_args_with(Punctuated::<T, Token![,]>::parse_terminated));
    Vec::from_iter(parsed.into_iter().flatten())
}

fn string(expression: &Expr) -> Option<String> {
    match expression {
        Expr::Lit(ExprLit {
            lit: Lit::Str(it), ..
        }) => Some(it.value()),
        Expr::Assign(it) => string(&it.left),
        _ => None,
    }
}

/// The names in a `requires`, a `satisfies` or a `req_var`.
pub fn names(meta: &Meta) -> Vec<String> {
    arguments(meta).iter().filter_map(string).collect()
}

/// Whether only the generated module declares such a name.
pub fn is_reserved(name: &str, library: Option<&str>) -> bool {
    let own = library.and_then(|it| name.strip_prefix(it)?.strip_prefix("::"));
    let rest = own.unwrap_or(name).strip_prefix(PREFIX);
    rest.is_some_and(|it| it.contains('.'))
}

pub fn our_clause(meta: &Meta, library: Option<&str>) -> Option<Clause> {
    let is_clause = ends_in(meta, "requires") || ends_in(meta, "satisfies");
    if !is_clause || meta.path().segments.len() != 2 {
        return None;
    }
    let [name] = &arguments::<LitStr>(meta)[..] else {
        return None;
    };
    let (path, name) = (path_of(meta), name.value());
    is_reserved(&name, library).then_some(Clause { path, name })
}

/// The attribute, or all that a `cfg_attr` may stand for.
pub fn possible(meta: &Meta) -> Vec<Meta> {
    if !meta.path().is_ident("cfg_attr") {
        return vec![meta.clone()];
    }
    arguments(meta).iter().skip(1).flat_map(possible).collect()
}

/// Whether one of them may be the attribute of this name.
pub fn has(attributes: &[Attribute], name: &str) -> bool {
    let mut all = attributes.iter().flat_map(|it| possible(&it.meta));
    all.any(|it| ends_in(&it, name))
}

/// Each `path` that a module may have, and whether it surely has one.
pub fn module_paths(attributes: &[Attribute]) -> (Vec<String>, bool) {
    let all = attributes.iter().flat_map(|it| possible(&it.meta));
    let paths = all.filter_map(|meta| match meta {
        Meta::NameValue(it) if it.path.is_ident("path") => string(&it.value),
        _ => None,
    });
    (
        paths.collect(),
        attributes.iter().any(|it| it.path().is_ident("path")),
    )
}

/// Whether the item is in no build but that of the tests.
pub fn is_for_tests(attributes: &[Attribute]) -> bool {
    attributes.iter().map(|it| &it.meta).any(|meta| {
        let is_off = meta.path().is_ident("cfg") && outside_tests(meta) == Some(false);
        is_off || ends_in(meta, "test")
    })
}

/// The value of a `cfg` outside tests, if nothing else has a say in it.
fn outside_tests(condition: &Meta) -> Option<bool> {
    let parts = || Vec::from_iter(arguments(condition).iter().map(outside_tests));
    match path_of(condition).as_str() {
        "test" => Some(false),
        "not" => parts().first().copied()?.map(|it| !it),
        "cfg" | "all" => parts().contains(&Some(false)).then_some(false),
        "any" => {
            let parts = parts();
            (!parts.is_empty() && parts.iter().all(|it| *it == Some(false))).then_some(false)
        }
        _ => None,
    }
}
