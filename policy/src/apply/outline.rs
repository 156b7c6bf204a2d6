//! Lists what one Rust file holds, by positions in its text.

use std::ops::Range;

use proc_macro2::{Span, TokenStream, TokenTree};
use syn::ext::IdentExt;
use syn::spanned::Spanned;
use syn::visit::{self, Visit};
use syn::{Attribute, Ident, Item, LitStr, Signature, Visibility};

use super::attributes;
use super::exports::Export;
use super::function::{Function, Kind};
use super::pattern::Part;
use super::scope::Scope;
use super::text::BOM;

/// The deepest nesting of brackets that is read.
const DEPTH: usize = 1000;

#[derive(Default)]
pub struct Outline {
    pub functions: Vec<Function>,
    pub statics: Vec<Place>,
    /// Its structs, enums and unions.
    pub types: Vec<Place>,
    /// Its impls of traits, each with the names of the functions that it has.
    pub impls: Vec<(Place, Vec<String>)>,
    pub exports: Vec<(Place, Export)>,
    pub references: Vec<Reference>,
    /// The file's own items, in order.
    pub items: Vec<TopItem>,
    /// The names at its top level.
    pub scope: Scope,
}

#[derive(Clone)]
pub struct Place {
    /// From the file's module.
    pub path: Vec<Part>,
    pub name: Range<usize>,
    pub is_for_tests: bool,
}

/// A `mod name;` or an `include!`.
#[derive(Clone)]
pub struct Reference {
    pub place: Place,
    /// The inline modules around it, each as its folder and whether a `path` gave that.
    pub folders: Vec<(String, bool)>,
    pub target: Target,
    /// Whether some builds may do without a file.
    pub is_conditional: bool,
}

#[derive(Clone)]
pub enum Target {
    /// The `path`s that it may have, and its name if it may have none.
    Module(Vec<String>, Option<String>),
    Include(String),
}

pub struct TopItem {
    /// With its attributes.
    pub range: Range<usize>,
    /// Whether it is a `use`, an `extern crate` or a `mod name;`.
    pub is_import: bool,
    /// A module's name, and whether that alone says where its file is.
    pub module: Option<(String, bool)>,
}

pub struct Context<'a> {
    /// The length of the byte order mark and the shebang, which syn's positions leave out.
    offset: usize,
    pub library: Option<&'a str>,
}

impl Context<'_> {
    pub fn range(&self, span: Span) -> Range<usize> {
        let range = span.byte_range();
        range.start + self.offset..range.end + self.offset
    }
}

impl Outline {
    /// `library` is the name under which a binary knows the package's library.
    pub fn read(text: &str, library: Option<&str>) -> Result<Self, (Range<usize>, String)> {
        let code = text.strip_prefix(BOM).unwrap_or(text);
        let has_shebang = code
            .strip_prefix("#!")
            .is_some_and(|it| it.trim_start().starts_with('/'));
        let code = if has_shebang {
            code.trim_start_matches(|it| it != '\n')
        } else {
            code
        };
        let offset = text.len() - code.len();
        let context = Context { offset, library };
        let file = parse(code).map_err(|it| (context.range(it.span()), it.to_string()))?;
        let mut reader = Reader {
            outline: Self::default(),
            scope: Scope::of(&file.items),
            path: Vec::new(),
            folders: Vec::new(),
            is_for_tests: attributes::is_for_tests(&file.attrs),
            is_conditional: false,
            is_inherited: false,
            context,
        };
        for item in &file.items {
            reader
                .outline
                .items
                .push(TopItem::read(&reader.context, item));
            reader.visit_item(item);
        }
        Ok(Self {
            scope: reader.scope,
            ..reader.outline
        })
    }
}

impl TopItem {
    fn read(context: &Context, item: &Item) -> Self {
        let (is_import, module) = match item {
            Item::Mod(it) => {
                let is_plain = it.content.is_none() && !attributes::has(&it.attrs, "path");
                (it.content.is_none(), Some((it.ident.to_string(), is_plain)))
            }
            _ => (matches!(item, Item::Use(_) | Item::ExternCrate(_)), None),
        };
        Self {
            range: context.range(item.span()),
            is_import,
            module,
        }
    }
}

fn parse(code: &str) -> syn::Result<syn::File> {
    let unreadable = |error: proc_macro2::LexError| {
        syn::Error::new(
            error.span(),
            "a bracket, a quote or a comment is not matched",
        )
    };
    let tokens: TokenStream = code.parse().map_err(unreadable)?;
    let mut open = vec![tokens.clone().into_iter()];
    while let Some(innermost) = open.last_mut() {
        match innermost.next() {
            Some(TokenTree::Group(group)) if open.len() > DEPTH => {
                let message = format!("brackets are nested more than {DEPTH} deep");
                return Err(syn::Error::new(group.span_open(), message));
            }
            Some(TokenTree::Group(group)) => open.push(group.stream().into_iter()),
            Some(_) => {}
            None => drop(open.pop()),
        }
    }
    syn::parse2(tokens)
}

struct Reader<'a> {
    context: Context<'a>,
    outline: Outline,
    /// That of the innermost module.
    scope: Scope,
    path: Vec<Part>,
    folders: Vec<(String, bool)>,
    is_for_tests: bool,
    is_conditional: bool,
    /// Whether the innermost trait has `inherit`.
    is_inherited: bool,
}

fn named(name: &Ident) -> Option<Part> {
    Some(Part::Name(name.unraw().to_string()))
}

impl Reader<'_> {
    fn within(
        &mut self,
        part: Option<Part>,
        attributes: &[Attribute],
        read: impl FnOnce(&mut Self),
    ) {
        let outer = (self.path.len(), self.is_for_tests, self.is_conditional);
        self.path.extend(part);
        self.is_for_tests |= attributes::is_for_tests(attributes);
        self.is_conditional |= attributes::has(attributes, "cfg");
        read(self);
        self.path.truncate(outer.0);
        (self.is_for_tests, self.is_conditional) = (outer.1, outer.2);
    }

    fn place(&self, name: Span) -> Place {
        Place {
            path: self.path.clone(),
            name: self.context.range(name),
            is_for_tests: self.is_for_tests,
        }
    }

    fn refer(&mut self, name: Span, target: Target, is_conditional: bool) {
        self.outline.references.push(Reference {
            place: self.place(name),
            folders: self.folders.clone(),
            target,
            is_conditional: is_conditional || self.is_conditional,
        });
    }

    fn function(
        &mut self,
        kind: Kind,
        (attributes, visibility): (&[Attribute], &Visibility),
        signature: &Signature,
        body: Option<&syn::Block>,
    ) {
        self.within(named(&signature.ident), attributes, |this| {
            let first = match visibility {
                Visibility::Inherited => signature.span(),
                written => written.span(),
            };
            let head = (attributes, this.context.range(first).start);
            let place = this.place(signature.ident.span());
            let mut function = Function::read(&this.context, place, kind, head, signature);
            function.is_private = kind == Kind::Plain
                && matches!(visibility, Visibility::Inherited)
                && !matches!(this.path[..], [.., Part::Impl(..), _]);
            this.outline.functions.push(function);
            body.into_iter().for_each(|it| this.visit_block(it));
        });
    }
}

impl Visit<'_> for Reader<'_> {
    fn visit_item(&mut self, item: &Item) {
        if let Item::Struct(syn::ItemStruct { ident, attrs, .. })
        | Item::Enum(syn::ItemEnum { ident, attrs, .. })
        | Item::Union(syn::ItemUnion { ident, attrs, .. }) = item
        {
            self.within(named(ident), attrs, |this| {
                this.outline.types.push(this.place(ident.span()))
            });
        }
        visit::visit_item(self, item);
    }

    fn visit_item_use(&mut self, it: &syn::ItemUse) {
        if !matches!(it.vis, Visibility::Inherited) && it.leading_colon.is_none() {
            self.within(None, &it.attrs, |this| {
                let place = this.place(it.tree.span());
                let all = Export::all(&it.tree, &[]).into_iter();
                (this.outline.exports).extend(all.map(|it| (place.clone(), it)));
            });
        }
    }

    fn visit_item_fn(&mut self, it: &syn::ItemFn) {
        self.function(Kind::Plain, (&it.attrs, &it.vis), &it.sig, Some(&it.block));
    }

    fn visit_impl_item_fn(&mut self, it: &syn::ImplItemFn) {
        self.function(Kind::Plain, (&it.attrs, &it.vis), &it.sig, Some(&it.block));
    }

    fn visit_trait_item_fn(&mut self, it: &syn::TraitItemFn) {
        let kind = Kind::InTrait {
            has_body: it.default.is_some(),
            is_inherited: self.is_inherited,
        };
        self.function(
            kind,
            (&it.attrs, &Visibility::Inherited),
            &it.sig,
            it.default.as_ref(),
        );
    }

    fn visit_foreign_item_fn(&mut self, it: &syn::ForeignItemFn) {
        self.function(Kind::Foreign, (&it.attrs, &it.vis), &it.sig, None);
    }

    fn visit_item_foreign_mod(&mut self, it: &syn::ItemForeignMod) {
        self.within(None, &it.attrs, |this| {
            visit::visit_item_foreign_mod(this, it)
        });
    }

    fn visit_item_impl(&mut self, it: &syn::ItemImpl) {
        self.within(Some(Part::of_impl(it, &self.scope)), &it.attrs, |this| {
            if it.trait_.is_some() {
                let names = it.items.iter().filter_map(|item| match item {
                    syn::ImplItem::Fn(it) => Some(it.sig.ident.unraw().to_string()),
                    _ => None,
                });
                let place = this.place(it.self_ty.span());
                this.outline.impls.push((place, names.collect()));
            }
            visit::visit_item_impl(this, it)
        });
    }

    fn visit_item_trait(&mut self, it: &syn::ItemTrait) {
        let outer = std::mem::replace(
            &mut self.is_inherited,
            attributes::has(&it.attrs, "inherit"),
        );
        self.within(named(&it.ident), &it.attrs, |this| {
            visit::visit_item_trait(this, it)
        });
        self.is_inherited = outer;
    }

    fn visit_item_const(&mut self, it: &syn::ItemConst) {
        self.within(named(&it.ident), &it.attrs, |this| {
            this.visit_expr(&it.expr)
        });
    }

    fn visit_impl_item_const(&mut self, it: &syn::ImplItemConst) {
        self.within(named(&it.ident), &it.attrs, |this| {
            this.visit_expr(&it.expr)
        });
    }

    fn visit_item_static(&mut self, it: &syn::ItemStatic) {
        self.within(named(&it.ident), &it.attrs, |this| {
            this.outline.statics.push(this.place(it.ident.span()));
            this.visit_expr(&it.expr);
        });
    }

    fn visit_item_mod(&mut self, it: &syn::ItemMod) {
        let (paths, has_path) = attributes::module_paths(&it.attrs);
        let name = it.ident.unraw().to_string();
        self.within(named(&it.ident), &it.attrs, |this| {
            let Some((_, items)) = &it.content else {
                let is_conditional = !has_path && !paths.is_empty();
                let target = Target::Module(paths, (!has_path).then_some(name));
                return this.refer(it.ident.span(), target, is_conditional);
            };
            let path = paths.into_iter().next();
            this.folders
                .push(path.map_or((name, false), |it| (it, true)));
            let outer = std::mem::replace(&mut this.scope, Scope::of(items));
            visit::visit_item_mod(this, it);
            this.scope = outer;
            this.folders.pop();
        });
    }

    fn visit_item_macro(&mut self, it: &syn::ItemMacro) {
        if it
            .mac
            .path
            .segments
            .last()
            .is_some_and(|it| it.ident == "include")
            && let Ok(path) = it.mac.parse_body::<LitStr>()
        {
            self.within(None, &it.attrs, |this| {
                this.refer(path.span(), Target::Include(path.value()), false);
            });
        }
    }
}
