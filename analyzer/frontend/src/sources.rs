//! Tells the crate's own source files from those of the macros that it uses.

use std::cell::OnceCell;
use std::path::{Path, PathBuf};

use orhalt_ir::Span;
use proc_macro2::{Spacing, TokenStream, TokenTree};
use rustc_hash::FxHashMap;

/// The files of one crate.
#[derive(Debug)]
pub(crate) struct Sources {
    /// Each file, with the macro uses in it once they are needed.
    own: FxHashMap<PathBuf, OnceCell<Vec<Span>>>,
    /// Where std's source is, if it is installed.
    std_directory: Option<PathBuf>,
}

/// Whether `inner` lies within `outer`.
pub(crate) fn encloses(outer: &Span, inner: &Span) -> bool {
    outer.file == inner.file
        && (outer.line, outer.column) <= (inner.line, inner.column)
        && (inner.end_line, inner.end_column) <= (outer.end_line, outer.end_column)
}

/// Adds each `name!(..)` among the tokens, which are from the same file as `neighbour`.
fn find_macro_uses(tokens: TokenStream, neighbour: &Span, uses: &mut Vec<Span>) {
    let tokens: Vec<_> = tokens.into_iter().collect();
    for (position, token) in tokens.iter().enumerate() {
        let TokenTree::Group(group) = token else {
            continue;
        };
        if let [.., TokenTree::Ident(name), TokenTree::Punct(mark)] = &tokens[..position]
            && (mark.as_char(), mark.spacing()) == ('!', Spacing::Alone)
            && !["if", "in", "match", "return", "while"]
                .iter()
                .any(|it| name == it)
        {
            let (start, end) = (name.span().start(), group.span().end());
            uses.push(Span {
                file: neighbour.file.clone(),
                line: start.line as u32,
                column: start.column as u32 + 1,
                end_line: end.line as u32,
                end_column: end.column as u32 + 1,
            });
        }
        find_macro_uses(group.stream(), neighbour, uses);
    }
}

impl Sources {
    /// `core` is the file of that crate, in `lib/rustlib/TARGET/lib`.
    pub fn new(inputs: &[PathBuf], core: &Path) -> Self {
        Self {
            own: inputs
                .iter()
                .map(|it| (it.clone(), OnceCell::new()))
                .collect(),
            std_directory: core.ancestors().nth(3).map(|rustlib| rustlib.join("src")),
        }
    }

    /// Whether the span is in one of the crate's own files.
    pub fn is_own(&self, span: &Span) -> bool {
        self.own.contains_key(Path::new(&*span.file))
    }

    /// The first macro use that starts within `outer`, at or after this line and column.
    pub fn macro_use(&self, outer: &Span, from: (u32, u32)) -> Option<Span> {
        let uses = self.own.get(Path::new(&*outer.file))?.get_or_init(|| {
            let text = std::fs::read_to_string(&*outer.file).unwrap_or_default();
            let tokens = text.trim_start_matches('\u{feff}').parse();
            let mut uses = Vec::new();
            find_macro_uses(tokens.unwrap_or_default(), outer, &mut uses);
            uses
        });
        let found = uses.get(uses.partition_point(|it| (it.line, it.column) < from))?;
        encloses(outer, found).then(|| found.clone())
    }

    /// Whether the span is in std's source.
    pub fn is_std(&self, span: &Span) -> bool {
        let file = Path::new(&*span.file);
        let installed = self.std_directory.as_ref();
        !self.is_own(span)
            && (file.starts_with("/rustc") || installed.is_some_and(|it| file.starts_with(it)))
    }
}
