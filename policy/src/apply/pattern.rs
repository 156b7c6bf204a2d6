//! The paths of functions, and the patterns that cover them.
//!
//! A path is read from the source or from the IR, and must come out the same from both. So a type
//! is only its last name, behind any references, and a method lies in the module of its `impl`.

use std::fmt::{self, Display, Formatter};

use syn::ext::IdentExt;
use syn::{Type, TypeParamBound};

use super::scope::Scope;
use crate::generate::MODULE;
use crate::syntax::{Functions, Segment};

/// Stands for a type without a name, such as a tuple.
const UNNAMED: &str = "_";

/// One segment of a function's path.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Part {
    Name(String),
    /// A type, and the trait that it implements.
    Impl(String, String),
}

impl Part {
    pub fn of_impl(item: &syn::ItemImpl, scope: &Scope) -> Self {
        let ty = scope.original(name_of_type(&item.self_ty));
        match item.trait_.as_ref().and_then(|(path, _)| last_name(path)) {
            Some(implemented) => Self::Impl(ty, scope.original(implemented)),
            None => Self::Name(ty),
        }
    }

    fn of_printed(segment: &str) -> Self {
        let inner = segment
            .strip_prefix('<')
            .and_then(|it| it.strip_suffix('>'));
        match split_outside_brackets(inner.unwrap_or(segment), " as ")[..] {
            [ty, implemented] => Self::Impl(name_of_printed(ty), name_of_printed(implemented)),
            _ => Self::Name(name_of_printed(inner.unwrap_or(segment))),
        }
    }

    /// Its name, or that of its type.
    pub fn name(&self) -> &str {
        let (Self::Name(name) | Self::Impl(name, _)) = self;
        name
    }
}

/// The name that a type or a trait has in a path.
#[derive(Clone, PartialEq, Eq)]
pub struct TypeName {
    pub text: String,
    /// Whether it is written without a module, and so may be an alias in this one.
    pub is_local: bool,
}

fn last_name(path: &syn::Path) -> Option<TypeName> {
    let text = path.segments.last()?.ident.unraw().to_string();
    Some(TypeName {
        text,
        is_local: path.segments.len() == 1,
    })
}

pub fn name_of_type(ty: &Type) -> TypeName {
    let name = match ty {
        Type::Path(it) if it.qself.is_none() => last_name(&it.path),
        Type::Reference(it) => Some(name_of_type(&it.elem)),
        Type::Paren(it) => Some(name_of_type(&it.elem)),
        Type::TraitObject(it) => it.bounds.iter().find_map(|bound| match bound {
            TypeParamBound::Trait(it) => last_name(&it.path),
            _ => None,
        }),
        _ => None,
    };
    name.unwrap_or_else(|| TypeName {
        text: UNNAMED.to_owned(),
        is_local: false,
    })
}

fn name_of_printed(mut ty: &str) -> String {
    while let Some(rest) = ["&", "mut ", "dyn "]
        .iter()
        .find_map(|it| ty.strip_prefix(it))
    {
        ty = rest;
    }
    let path = ty.split(|it: char| it.is_ascii() && !it.is_alphanumeric() && !"_:#".contains(it));
    let name = path.take(1).flat_map(|it| it.rsplit("::")).next();
    match name.unwrap_or_default() {
        "" | "fn" | "for" | "unsafe" | "extern" => UNNAMED.to_owned(),
        name => name.trim_start_matches("r#").to_owned(),
    }
}

fn split_outside_brackets<'a>(text: &'a str, separator: &str) -> Vec<&'a str> {
    let (mut pieces, mut start, mut depth) = (Vec::new(), 0, 0_usize);
    for (at, character) in text.char_indices() {
        match character {
            '<' => depth += 1,
            '>' if !text[..at].ends_with('-') => depth = depth.saturating_sub(1),
            _ if depth == 0 && at >= start && text[at..].starts_with(separator) => {
                pieces.push(&text[start..at]);
                start = at + separator.len();
            }
            _ => {}
        }
    }
    pieces.push(&text[start..]);
    pieces
}

impl Functions {
    /// Whether the pattern covers a path as the IR prints it, less the crate's name:
    /// `stock::Stock<T>::reserve`, or `pool::<Fixed as Pool>::workers`.
    ///
    /// It covers no closure, and nothing that `apply` or orhalt's macros add.
    pub fn matches(&self, path: &str) -> bool {
        let mut segments = split_outside_brackets(path, "::");
        let is_added =
            |name: &str| name.starts_with('{') || name.starts_with("__") && name.contains("orhalt");
        if segments[0] == MODULE || segments.last().is_some_and(|it| is_added(it)) {
            return false;
        }
        // The IR does not say which type has the impl around a method's inner function.
        segments.retain(|it| !it.starts_with('{') || it.starts_with("{impl"));
        self.covers(&Vec::from_iter(segments.into_iter().map(Part::of_printed)))
    }

    pub(super) fn covers(&self, path: &[Part]) -> bool {
        let is_deep = |segment: &Segment| *segment == Segment::Deep;
        fits(&self.segments, path, is_deep, |segment, part| {
            match (segment, part) {
                (Segment::Glob(glob), _) => glob_fits(glob, part.name()),
                (Segment::Impl(ty, implemented), Part::Impl(own, own_trait)) => {
                    glob_fits(ty, own) && glob_fits(implemented, own_trait)
                }
                _ => false,
            }
        })
    }

    pub(super) fn shown(&self) -> String {
        let segments = self.segments.iter().map(|segment| match segment {
            Segment::Glob(glob) => glob.clone(),
            Segment::Impl(ty, implemented) => format!("<{ty} as {implemented}>"),
            Segment::Deep => "**".to_owned(),
        });
        Vec::from_iter(segments).join("::")
    }
}

fn glob_fits(glob: &str, name: &str) -> bool {
    let glob = glob.trim_start_matches("r#").as_bytes();
    fits(glob, name.as_bytes(), |it| *it == b'*', u8::eq)
}

/// Matches a pattern in which a wildcard stands for any run of items.
fn fits<P, T>(
    pattern: &[P],
    items: &[T],
    is_wildcard: impl Fn(&P) -> bool,
    is_match: impl Fn(&P, &T) -> bool,
) -> bool {
    // Whether the pattern so far fits the first items, by their number.
    let mut fitted = vec![false; items.len() + 1];
    fitted[0] = true;
    for element in pattern {
        if is_wildcard(element) {
            let first = fitted.iter().position(|it| *it).unwrap_or(fitted.len());
            fitted[first..].fill(true);
        } else {
            for (at, item) in items.iter().enumerate().rev() {
                fitted[at + 1] = fitted[at] && is_match(element, item);
            }
            fitted[0] = false;
        }
    }
    fitted[items.len()]
}

impl Display for Part {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match self {
            Self::Name(name) => f.write_str(name),
            Self::Impl(ty, implemented) => write!(f, "<{ty} as {implemented}>"),
        }
    }
}

/// A path, as a pattern that covers it would be written.
pub fn shown(path: &[Part]) -> String {
    Vec::from_iter(path.iter().map(Part::to_string)).join("::")
}
