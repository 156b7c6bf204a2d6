//! Indented lines of Rust.

#[derive(Default)]
pub struct Text {
    text: String,
    depth: usize,
}

impl Text {
    /// Only the first line is indented, since a later one may be inside the user's string.
    pub fn line(&mut self, line: impl AsRef<str>) {
        self.text += &"    ".repeat(self.depth);
        self.text += line.as_ref();
        self.text.push('\n');
    }

    pub fn open(&mut self, line: impl AsRef<str>) {
        self.line(line);
        self.depth += 1;
    }

    pub fn close(&mut self, line: &str) {
        self.depth -= 1;
        self.line(line);
    }

    /// Closes one block and opens the next.
    pub fn turn(&mut self, line: &str) {
        self.close(line);
        self.depth += 1;
    }

    pub fn gap(&mut self) {
        self.text.push('\n');
    }

    pub fn comment(&mut self, marker: &str, text: &str) {
        for line in text.lines() {
            self.line(format!("{marker} {}", one_line(line)).trim_end());
        }
    }

    pub fn finish(self) -> String {
        self.text
    }
}

/// With single spaces, and without what rustc refuses in a comment.
pub fn one_line(text: &str) -> String {
    let is_refused = |it: char| {
        it.is_control() || matches!(it, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
    };
    let words = Vec::from_iter(text.split_whitespace());
    words.join(" ").replace(is_refused, "\u{fffd}")
}

/// A tuple of values or of types.
pub fn tuple(items: &[String]) -> String {
    match items {
        [only] => format!("({only},)"),
        _ => format!("({})", items.join(", ")),
    }
}
