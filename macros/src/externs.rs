//! The names under which this crate knows its dependencies, which a manifest may have changed.
//!
//! Cargo tells only rustc, as `--extern NAME=PATH`, and a macro runs in rustc's process. Where it
//! does not, as in an editor, no dependency is taken to be renamed.

use std::path::Path;
use std::sync::LazyLock;
use std::{env, fs};

use proc_macro2::{Span, TokenStream};
use quote::quote_spanned;
use syn::Ident;

/// Each dependency's name here, and its crate's own name.
static EXTERNS: LazyLock<Vec<(String, String)>> = LazyLock::new(|| {
    let mut arguments = Vec::new();
    for argument in env::args_os().map(|it| it.to_string_lossy().into_owned()) {
        match argument.strip_prefix('@').map(fs::read_to_string) {
            Some(Ok(file)) => arguments.extend(file.lines().map(str::to_owned)),
            _ => arguments.push(argument),
        }
    }
    let values = arguments.windows(2).filter_map(|pair| match &*pair[0] {
        "--extern" => Some(&*pair[1]),
        _ => pair[1].strip_prefix("--extern="),
    });
    values.filter_map(parse_extern).collect()
});

/// Reads `[OPTIONS:]NAME=DIRECTORY/libCRATE[-HASH].rmeta`.
fn parse_extern(value: &str) -> Option<(String, String)> {
    let (name, path) = value.split_once('=')?;
    let file = Path::new(path).file_stem()?.to_str()?.strip_prefix("lib")?;
    let (name, own) = (name.rsplit(':').next()?, file.split('-').next()?);
    Some((name.to_owned(), own.to_owned()))
}

/// The own name of the crate that this one calls `name`.
pub fn own_name(name: &str) -> &str {
    let found = EXTERNS.iter().find(|(here, _)| here == name);
    found.map_or(name, |(_, own)| own)
}

/// What this crate calls the runtime.
pub fn runtime(span: Span) -> Ident {
    let found = EXTERNS.iter().find(|(_, own)| own == "orhalt");
    Ident::new(found.map_or("orhalt", |(here, _)| here), span)
}

/// Lets the generated code of a block write `__orhalt::` for the runtime's hidden module.
pub fn import_runtime() -> TokenStream {
    let span = Span::mixed_site();
    let runtime = runtime(span);
    quote_spanned!(span=> use ::#runtime::__private as __orhalt;)
}
