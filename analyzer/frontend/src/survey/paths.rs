//! Every resolved path in `-Zunpretty=hir-tree`, in bodies too.

use orhalt_ir::Span;

use crate::text::{self, Definition, plain};

/// One level of the printout's indentation.
const STEP: usize = 4;

/// A path, and the item that it means.
#[derive(Clone, Debug, Default)]
pub(crate) struct Resolved {
    /// The number of the item that holds it.
    pub owner: Option<u32>,
    pub target: Option<Definition>,
    pub segments: Vec<String>,
    pub span: Option<Span>,
    pub is_expanded: bool,
    /// Whether it is within a `dyn` type.
    pub is_dynamic: bool,
}

/// Takes the printout line by line. Most lines cost it two comparisons.
#[derive(Debug, Default)]
pub(crate) struct Collector {
    pub paths: Vec<Resolved>,
    /// The paths and `dyn` types that have begun, each with its indentation.
    open: Vec<(usize, Option<Resolved>)>,
}

impl Collector {
    pub fn push(&mut self, line: &str) {
        let (is_path, is_object) = (line.ends_with("Path {\n"), line.ends_with("TraitObject(\n"));
        if self.open.is_empty() && !is_path && !is_object {
            return;
        }
        let indentation = line.len() - line.trim_ascii_start().len();
        if is_path || is_object {
            let path = is_path.then(|| Resolved {
                is_dynamic: self.open.iter().any(|(_, path)| path.is_none()),
                ..Resolved::default()
            });
            self.open.push((indentation, path));
            return;
        }
        let line = line.trim_ascii().trim_end_matches(',');
        match self.open.last_mut() {
            Some((start, _)) if indentation <= *start => {
                let ended = self.open.pop().and_then(|(_, path)| path);
                self.paths.extend(ended.filter(|it| it.target.is_some()));
            }
            Some((start, Some(path))) => path.read((indentation - *start) / STEP, line),
            _ => {}
        }
    }
}

impl Resolved {
    fn read(&mut self, depth: usize, line: &str) {
        match (depth, line.split_once(": ")) {
            (1, Some(("span", span))) => {
                self.span = text::span(span);
                self.is_expanded = !span.ends_with("(#0)");
            }
            (2, _) if line.starts_with("DefId(") => self.target = Definition::find(line),
            (3, Some(("ident", name))) => self.segments.push(plain(name).to_owned()),
            (3, Some(("hir_id", id))) if self.owner.is_none() => {
                self.owner = Definition::find(id).and_then(|it| it.local);
            }
            _ => {}
        }
    }
}
