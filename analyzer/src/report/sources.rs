//! The text behind locations.

use std::cell::RefCell;
use std::collections::HashMap;
use std::fs;
use std::ops::Range;
use std::path::{MAIN_SEPARATOR, PathBuf};
use std::rc::Rc;

use orhalt_obligations::Location;

/// Source files, each read once.
pub struct Sources {
    root: PathBuf,
    files: RefCell<HashMap<String, Rc<File>>>,
}

/// Empty if it cannot be read.
struct File {
    lines: Vec<String>,
    /// The offset of each line.
    starts: Vec<usize>,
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
        let file = self.file(&locations.first()?.file);
        let first_line = locations.iter().map(|at| at.line).min()? as usize;
        let last_line = locations.iter().map(|at| at.end_line.max(at.line)).max()? as usize;
        let lines = file.lines.get(first_line.checked_sub(1)?..last_line)?;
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

    /// The lines from `first` to `last`, as far as the file has them.
    pub fn lines(&self, file: &str, first: u32, last: u32) -> Vec<(u32, String)> {
        let file = self.file(file);
        let from = file.lines.iter().skip(first.saturating_sub(1) as usize);
        (first.max(1)..=last).zip(from.cloned()).collect()
    }

    /// The number of bytes that the file as saved has before a position.
    pub fn offset(&self, file: &str, line: u32, column: u32) -> usize {
        let (file, at) = (self.file(file), line.saturating_sub(1) as usize);
        file.lines.get(at).map_or(0, |text| {
            let before = text.chars().take(column.saturating_sub(1) as usize);
            file.starts[at] + before.map(char::len_utf8).sum::<usize>()
        })
    }

    pub fn path(&self, file: &str) -> PathBuf {
        self.root.join(file)
    }

    /// A file's path from the root of its repository, where a workspace need not be.
    pub fn in_repository(&self, file: &str) -> String {
        let mut above = self.root.ancestors();
        let top = above.find(|it| it.join(".git").exists());
        let path = self.path(file);
        let path = (path.strip_prefix(top.unwrap_or(&self.root))).unwrap_or(&path);
        path.to_string_lossy().replace(MAIN_SEPARATOR, "/")
    }

    fn file(&self, name: &str) -> Rc<File> {
        let mut files = self.files.borrow_mut();
        let file = files.entry(name.to_owned()).or_insert_with(|| {
            let saved = fs::read_to_string(self.path(name)).unwrap_or_default();
            // rustc's columns do not count a byte order mark.
            let text = saved.strip_prefix('\u{feff}').unwrap_or(&saved);
            let starts = (text.split_inclusive('\n'))
                .scan(saved.len() - text.len(), |next, line| {
                    Some(std::mem::replace(next, *next + line.len()))
                });
            Rc::new(File {
                lines: text.lines().map(str::to_owned).collect(),
                starts: starts.collect(),
            })
        });
        Rc::clone(file)
    }
}
