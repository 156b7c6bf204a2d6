//! Finds where a test of a function can stand, and what it must call the function there.

use anyhow::{Context, bail};
use orhalt_obligations::Location;
use syn::spanned::Spanned;
use syn::{Generics, ImplItem, Item, ItemImpl};

/// The end of the module-level item that holds a function.
pub struct Place {
    pub line: usize,
    /// In bytes.
    pub offset: usize,
    pub callee: String,
}

/// `attribute` is a position in one of the function's attributes.
pub fn find(source: &str, attribute: &Location) -> anyhow::Result<Place> {
    let file = syn::parse_file(source).context("its file cannot be parsed")?;
    let position = (attribute.line as usize, attribute.column as usize - 1);
    let holds = |span: proc_macro2::Span| {
        let (start, end) = (span.start(), span.end());
        ((start.line, start.column)..(end.line, end.column)).contains(&position)
    };
    let is_own = |attributes: &[syn::Attribute]| attributes.iter().any(|it| holds(it.span()));
    let mut items = &file.items;
    while let Some(item) = items.iter().find(|it| holds(it.span())) {
        let callee = match item {
            Item::Mod(module) => {
                items = &module.content.as_ref().context("its module has no body")?.1;
                continue;
            }
            Item::Fn(function) if is_own(&function.attrs) => {
                format!("self::{}", function.sig.ident)
            }
            Item::Impl(block) => {
                let method = block.items.iter().find_map(|it| match it {
                    ImplItem::Fn(method) if is_own(&method.attrs) => Some(&method.sig.ident),
                    _ => None,
                });
                let Some(method) = method else { break };
                format!(
                    "{}::{method}",
                    owner(block).context("its type cannot be named")?
                )
            }
            _ => break,
        };
        // The parser counts from after a byte order mark, and from the end of a shebang.
        let skipped = source.len() - source.trim_start_matches('\u{feff}').len()
            + file.shebang.map_or(0, |it| it.len());
        let (line, offset) = (
            item.span().end().line,
            skipped + item.span().byte_range().end,
        );
        return Ok(Place {
            line,
            offset,
            callee,
        });
    }
    bail!("a test cannot call a function that is inside a function, a trait or a macro")
}

/// What goes before a method's name. The impl's own parameters are left to inference.
fn owner(block: &ItemImpl) -> Option<String> {
    let bare = |path: &syn::Path| {
        path.segments
            .iter()
            .map(|it| it.ident.to_string())
            .collect::<Vec<_>>()
            .join("::")
    };
    let is_generic = |generics: &Generics| !generics.params.is_empty();
    let ty = block.self_ty.span().source_text()?;
    Some(
        match (&block.trait_, &*block.self_ty, is_generic(&block.generics)) {
            (Some((name, _)), _, false) => format!("<{ty} as {}>", name.span().source_text()?),
            (Some((name, _)), _, true) => bare(name),
            (None, syn::Type::Path(ty), _)
                if ty.path.get_ident().is_some() || is_generic(&block.generics) =>
            {
                bare(&ty.path)
            }
            (None, ..) => format!("<{ty}>"),
        },
    )
}
