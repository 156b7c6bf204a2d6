//! The text behind locations.

use std::cell::RefCell;
use std::collections::HashMap;
use std::fs;
use std::ops::Range;
use std::path::PathBuf;
use std::rc::Rc;

use orhalt_obligations::Location;

/// Source files, each read once.
pub struct Sources {
    root: PathBuf,
    /// The lines of each file; none for one that cannot be read.
    files: RefCell<HashMap<String, Rc<[String]>>>,
}

/// Whole lines of a file.
pub struct Excerpt {
    pub text: String,
    pub first_line: usize,
    /// The bytes of `text` at each location that was asked for.
    pub ranges: Vec<Range<usize>>,
}

impl Sources {
    pub fn new(root: PathBuf) -> Self {
        Self {
            root,
            files: RefCell::default(),
        }
    }

    /// The lines that hold some locations of one file, unless it no longer has those places.
    pub fn excerpt(&self, locations: &[&Location]) -> Option<Excerpt> {
        let lines = self.lines(&locations.first()?.file);
        let first_line = locations.iter().map(|at| at.line).min()? as usize;
        let last_line = locations.iter().map(|at| at.end_line.max(at.line)).max()? as usize;
        let lines = lines.get(first_line.checked_sub(1)?..last_line)?;
        let offset = |line: u32, column: u32| {
            let (before, rest) = lines.split_at((line as usize).saturating_sub(first_line));
            let start: usize = before.iter().map(|line| line.len() + 1).sum();
            let characters = rest[0].chars().take(column.saturating_sub(1) as usize);
            start + characters.map(char::len_utf8).sum::<usize>()
        };
        let text = lines.join("\n");
        let range = |at: &&Location| {
            let start = offset(at.line, at.column);
            let is_in_line = text[start..].starts_with(|next| next != '\n');
            is_in_line.then(|| start..offset(at.end_line, at.end_column).max(start))
        };
        let ranges = locations.iter().map(range).collect::<Option<_>>()?;
        Some(Excerpt {
            text,
            first_line,
            ranges,
        })
    }

    fn lines(&self, file: &str) -> Rc<[String]> {
        let mut files = self.files.borrow_mut();
        let lines = files.entry(file.to_owned()).or_insert_with(|| {
            let text = fs::read_to_string(self.root.join(file)).unwrap_or_default();
            // rustc's columns do not count a byte order mark.
            let text = text.strip_prefix('\u{feff}').unwrap_or(&text);
            text.lines().map(str::to_owned).collect()
        });
        Rc::clone(lines)
    }
}
