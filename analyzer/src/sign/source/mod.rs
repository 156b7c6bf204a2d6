//! Divides a source file into pieces, each with a name and a hash that formatting does not change.

mod imports;
mod normalise;
mod reading;
#[cfg(test)]
mod tests;
mod tokens;

use std::collections::BTreeSet;

use proc_macro2::{LineColumn, TokenStream};
use quote::{ToTokens, quote};
use syn::ext::IdentExt;
use syn::parse::{ParseStream, Parser};
use syn::spanned::Spanned;

use syn::visit_mut::VisitMut;
use syn::{Attribute, ForeignItem, Ident, ImplItem, Item, TraitItem};

pub use imports::{GLOB, Import, MACRO_USE};
use normalise::Normaliser;
pub use reading::{ANY_SETTING, Included, Reading};
pub use tokens::is_std_macro;

use super::cover::{Kind, hash};

/// An item, a member of a trait or impl, or such a trait or impl without its members.
#[derive(Debug)]
pub struct Piece {
    pub kind: Kind,
    /// The path of its module, with the crate's name first.
    pub module: String,
    /// Its name within that, such as `Stock::reserve`.
    pub name: String,
    /// From its first attribute to its end.
    pub extent: (LineColumn, LineColumn),
    /// Covers the headers around it too, but not its contract.
    pub hash: String,
    /// The hash of its `requires` and `satisfies`.
    pub contract: Option<String>,
    pub reading: Reading,
}

/// An import, and where it is.
#[derive(Debug)]
pub struct Imported {
    pub import: Import,
    pub module: String,
    /// The hash of the attributes or the macro call that may leave it out, and what those test.
    pub condition: (String, BTreeSet<String>),
    /// The item that it is within, if it is not one of the module's own.
    pub scope: Option<Extent>,
}

/// One file.
#[derive(Debug, Default)]
pub struct Source {
    /// A trait or impl comes before its members.
    pub pieces: Vec<Piece>,
    pub imports: Vec<Imported>,
    /// Where each `mod` is, its name, and whether it has `#[macro_use]`.
    pub modules: Vec<(LineColumn, String, bool)>,
}

/// Where in a file an item is.
#[derive(Clone)]
struct Place {
    module: String,
    /// What the names of members start with.
    prefix: String,
    /// The attributes of the modules, and the header of the trait, impl or `extern` block.
    around: TokenStream,
}

pub type Extent = (LineColumn, LineColumn);

const EVERYWHERE: Extent = (
    LineColumn { line: 0, column: 0 },
    LineColumn {
        line: usize::MAX,
        column: 0,
    },
);

fn extent(node: &impl Spanned) -> Extent {
    let span = node.span();
    (span.start(), span.end())
}

fn clean(tokens: TokenStream) -> TokenStream {
    tokens::without_inert_attributes(tokens::without_trailing_commas(tokens))
}

/// A type or a path for a reader, as `Pair<u8, &'a T>`.
fn label(node: &impl ToTokens) -> String {
    let mut label = String::new();
    let is_word = |it: char| it.is_alphanumeric() || it == '_';
    let text = tokens::text(clean(node.to_token_stream()));
    for token in text.replace(", @", "").split_whitespace() {
        let is_apart = label.ends_with(is_word) && token.starts_with(is_word);
        label.extend((is_apart || label.ends_with(',')).then_some(' '));
        label.push_str(token);
    }
    label
}

fn is_named(attribute: &Attribute, names: &[&str]) -> bool {
    let last = attribute.path().segments.last();
    last.is_some_and(|last| names.iter().any(|it| last.ident == it))
}

fn named(kind: Kind, name: &Ident) -> (Kind, String) {
    (kind, name.unraw().to_string())
}

fn call(call: &syn::Macro) -> (Kind, String) {
    (Kind::Invocation, format!("{}!", label(&call.path)))
}

/// Syntax that this version does not know.
fn unknown() -> (Kind, String) {
    (Kind::Invocation, "_".to_owned())
}

impl Piece {
    fn new(place: &Place, (kind, name): (Kind, String), extent: Extent, all: TokenStream) -> Self {
        let split = |input: ParseStream<'_>| {
            Ok((
                Attribute::parse_outer(input)?,
                input.parse::<TokenStream>()?,
            ))
        };
        let (attributes, rest) = split.parse2(all.clone()).unwrap_or((Vec::new(), all));
        let is_predicate = (attributes.iter()).any(|it| is_named(it, &["checks", "defines"]));
        let (clauses, others): (Vec<_>, Vec<_>) =
            (attributes.iter()).partition(|it| is_named(it, &["requires", "satisfies"]));
        let around = &place.around;
        let code = clean(quote!(#around #(#others)* #rest));
        let contract = clean(quote!(#(#clauses)*));
        let mut reading = Reading::default();
        reading.add(quote!(#code #contract));
        Self {
            kind: if is_predicate { Kind::Predicate } else { kind },
            module: place.module.clone(),
            name: format!("{}{name}", place.prefix),
            extent,
            hash: hash(tokens::text(code)),
            contract: (!contract.is_empty()).then(|| hash(tokens::text(contract))),

            reading,
        }
    }

    /// A whole file as one piece, whatever it holds.
    pub fn of_file(text: &str, module: &str, name: &str) -> Self {
        let text = plain(text);
        let all = if let Ok(mut file) = syn::parse_file(&text) {
            Normaliser.visit_file_mut(&mut file);
            file.into_token_stream()
        } else if let Ok(mut expression) = syn::parse_str(&text) {
            Normaliser.visit_expr_mut(&mut expression);
            expression.into_token_stream()
        } else {
            // Within a macro's arguments every comma counts.
            let tokens = text.parse().unwrap_or_else(|_| text.to_token_stream());
            quote!(stringify!(#tokens))
        };
        let name = (Kind::Invocation, name.to_owned());
        // The brackets keep a leading contract in the hash.
        Self::new(&Place::of(module), name, EVERYWHERE, quote!([#all]))
    }

    /// Unique, but for pieces that are to be taken together.
    pub fn path(&self) -> String {
        format!("{}::{}", self.module, self.name)
    }
}

/// The text as the compiler reads it.
fn plain(text: &str) -> String {
    text.trim_start_matches('\u{feff}').replace("\r\n", "\n")
}

impl Place {
    fn of(module: &str) -> Self {
        Self {
            module: module.to_owned(),
            prefix: String::new(),
            around: TokenStream::new(),
        }
    }

    fn within(&self, prefix: String, header: &impl ToTokens) -> Self {
        let around = &self.around;
        Self {
            module: self.module.clone(),
            prefix,
            around: quote!(#around #header),
        }
    }
}

impl Source {
    pub fn parse(text: &str, module: &str) -> Self {
        let mut source = Self::default();
        match syn::parse_file(&plain(text)) {
            Ok(file) => source.add_items(file.items, &Place::of(module)),
            Err(_) => source.pieces.push(Piece::of_file(text, module, "_")),
        }
        source
    }

    fn add_items(&mut self, items: Vec<Item>, place: &Place) {
        for item in items {
            let Item::Mod(module) = item else {
                self.add_imports(&item, place);
                self.add_item(item, place);
                continue;
            };
            let (name, mut attributes) = (module.ident.unraw().to_string(), module.attrs);
            let has_macros = attributes.iter().any(|it| is_named(it, &["macro_use"]));
            let start = module.ident.span().start();
            self.modules.push((start, name.clone(), has_macros));
            Normaliser.visit_attributes_mut(&mut attributes);
            let mut inner = place.within(String::new(), &quote!(#(#attributes)*));
            inner.module = format!("{}::{name}", place.module);
            self.add_items(module.content.unwrap_or_default().1, &inner);
        }
    }

    fn add_imports(&mut self, item: &Item, place: &Place) {
        let imports = imports::within(item);
        let condition = match item {
            Item::Use(syn::ItemUse { attrs, .. })
            | Item::ExternCrate(syn::ItemExternCrate { attrs, .. }) => quote!(#(#attrs)*),
            Item::Macro(it) if !imports.is_empty() => it.to_token_stream(),
            _ => TokenStream::new(),
        };
        let is_own = matches!(item, Item::Use(_) | Item::ExternCrate(_) | Item::Macro(_));
        let scope = (!is_own && !imports.is_empty()).then(|| extent(item));
        let (condition, mut reading) = (clean(condition), Reading::default());
        reading.add(condition.clone());
        let condition = (hash(tokens::text(condition)), reading.settings);
        self.imports
            .extend(imports.into_iter().map(|import| Imported {
                import,
                module: place.module.clone(),
                condition: condition.clone(),
                scope,
            }));
    }

    fn add_item(&mut self, mut item: Item, place: &Place) {
        let whole = extent(&item);
        // Normalising changes neither the number of members nor their order.
        let extents: Vec<Extent> = match &item {
            Item::Impl(it) => it.items.iter().map(extent).collect(),
            Item::Trait(it) => it.items.iter().map(extent).collect(),
            Item::ForeignMod(it) => it.items.iter().map(extent).collect(),
            _ => Vec::new(),
        };
        Normaliser.visit_item_mut(&mut item);
        let (mut prefix, mut members) = (String::new(), Vec::new());
        let name = match &mut item {
            Item::Use(_) | Item::ExternCrate(_) => return,
            Item::Const(it) => named(Kind::Constant, &it.ident),
            Item::Enum(it) => named(Kind::Type, &it.ident),
            Item::Fn(it) => named(Kind::Function, &it.sig.ident),
            Item::Static(it) => named(Kind::Static, &it.ident),
            Item::Struct(it) => named(Kind::Type, &it.ident),
            Item::Type(it) => named(Kind::Type, &it.ident),
            Item::Union(it) => named(Kind::Type, &it.ident),
            Item::Macro(it) => {
                (it.ident.as_ref()).map_or(call(&it.mac), |it| named(Kind::Macro, it))
            }
            Item::Impl(it) => {
                let name = match &it.trait_ {
                    Some((path, _)) => format!("<{} as {}>", label(&it.self_ty), label(path)),
                    None => label(&it.self_ty),
                };
                prefix = format!("{name}::");
                members.extend(it.items.drain(..).map(of_impl));
                (Kind::Impl, name)
            }
            Item::Trait(it) => {
                prefix = format!("{}::", it.ident.unraw());
                members.extend(it.items.drain(..).map(of_trait));
                named(Kind::Trait, &it.ident)
            }
            Item::ForeignMod(it) => {
                members.extend(it.items.drain(..).map(of_foreign));
                (Kind::Impl, "extern".to_owned())
            }
            _ => unknown(),
        };
        let inner = place.within(prefix, &item);
        (self.pieces).push(Piece::new(place, name, whole, item.into_token_stream()));
        for ((name, tokens), extent) in members.into_iter().zip(extents) {
            self.pieces.push(Piece::new(&inner, name, extent, tokens));
        }
    }
}

type Member = ((Kind, String), TokenStream);

fn of_impl(member: ImplItem) -> Member {
    let name = match &member {
        ImplItem::Const(it) => named(Kind::Constant, &it.ident),
        ImplItem::Fn(it) => named(Kind::Function, &it.sig.ident),
        ImplItem::Type(it) => named(Kind::Type, &it.ident),
        ImplItem::Macro(it) => call(&it.mac),
        _ => unknown(),
    };
    (name, member.into_token_stream())
}

fn of_trait(member: TraitItem) -> Member {
    let name = match &member {
        TraitItem::Const(it) => named(Kind::Constant, &it.ident),
        TraitItem::Fn(it) => named(Kind::Function, &it.sig.ident),
        TraitItem::Type(it) => named(Kind::Type, &it.ident),
        TraitItem::Macro(it) => call(&it.mac),
        _ => unknown(),
    };
    (name, member.into_token_stream())
}

fn of_foreign(member: ForeignItem) -> Member {
    let name = match &member {
        ForeignItem::Fn(it) => named(Kind::Function, &it.sig.ident),
        ForeignItem::Static(it) => named(Kind::Static, &it.ident),
        ForeignItem::Type(it) => named(Kind::Type, &it.ident),
        ForeignItem::Macro(it) => call(&it.mac),
        _ => unknown(),
    };
    (name, member.into_token_stream())
}
