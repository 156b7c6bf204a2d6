//! Divides a policy, or the witness in a certificate, into words.

use super::PolicyError;

const MOST_BYTES: usize = 1 << 20;
/// A longer one comes before any that it starts with.
const SIGNS: [&str; 24] = [
    "..=", "->", "=>", "==", "!=", "<=", ">=", "&&", "||", "<", ">", "=", "!", "+", "-", "*", "(",
    ")", "{", "}", ",", ";", ":", "",
];

pub struct Tokens<'t> {
    pub text: &'t str,
    /// Each with its position. The last is empty, and is never passed.
    all: Vec<(usize, &'t str)>,
    next: usize,
}

/// The length of the name or number at the start, which may have `.` and `::` between its parts.
fn word(text: &str) -> usize {
    let is_inside = |it: char| it.is_ascii_alphanumeric() || it == '_';
    let mut end = 0;
    loop {
        end += text[end..]
            .find(|it| !is_inside(it))
            .unwrap_or(text.len() - end);
        let joint = [".", "::"].into_iter().find(|joint| {
            (text[end..].strip_prefix(joint)).is_some_and(|rest| rest.starts_with(is_inside))
        });
        match joint.filter(|_| end > 0) {
            Some(joint) => end += joint.len(),
            None => return end,
        }
    }
}

impl<'t> Tokens<'t> {
    pub fn new(text: &'t str) -> Result<Self, PolicyError> {
        let mut this = Self {
            text,
            all: Vec::new(),
            next: 0,
        };
        if text.len() > MOST_BYTES {
            return Err(this.fault_at(0, "it is larger than the limit of 1 MiB"));
        }
        let mut rest = text.trim_start_matches('\u{feff}');
        loop {
            rest = rest.trim_start();
            let position = text.len() - rest.len();
            if rest.starts_with("//") {
                let ends = ['\n', '\r', '\u{85}', '\u{2028}', '\u{2029}'];
                rest = &rest[rest.find(ends).unwrap_or(rest.len())..];
                continue;
            }
            let sign = SIGNS.into_iter().find(|it| rest.starts_with(it));
            let length = word(rest).max(sign.unwrap_or_default().len());
            if let (0, Some(other)) = (length, rest.chars().next()) {
                return Err(this.fault_at(position, format!("{other:?} has no meaning here")));
            }
            this.all.push((position, &rest[..length]));
            if length == 0 {
                return Ok(this);
            }
            rest = &rest[length..];
        }
    }

    pub fn peek(&self) -> &'t str {
        self.all[self.next].1
    }

    pub fn position(&self) -> usize {
        self.all[self.next].0
    }

    /// The text from a position up to the next word, on one line and without comments.
    pub fn since(&self, position: usize) -> String {
        let (mut text, mut end) = (String::new(), position);
        let first = self.all.partition_point(|(start, _)| *start < position);
        for (start, word) in &self.all[first..self.next] {
            text.extend((*start > end).then_some(' '));
            text.push_str(word);
            end = start + word.len();
        }
        text
    }

    pub fn take(&mut self) -> &'t str {
        let word = self.peek();
        self.next += usize::from(!word.is_empty());
        word
    }

    pub fn accept(&mut self, word: &str) -> bool {
        let is_there = self.peek() == word;
        if is_there {
            self.take();
        }
        is_there
    }

    pub fn expect(&mut self, word: &str) -> Result<(), PolicyError> {
        match self.accept(word) {
            true => Ok(()),
            false if word.is_empty() => Err(self.expected("nothing more")),
            false => Err(self.expected(&format!("`{word}`"))),
        }
    }

    pub fn name(&mut self) -> Result<&'t str, PolicyError> {
        match self
            .peek()
            .starts_with(|it: char| it.is_ascii_alphabetic() || it == '_')
        {
            true => Ok(self.take()),
            false => Err(self.expected("a name")),
        }
    }

    pub fn expected(&self, what: &str) -> PolicyError {
        let found = match self.peek() {
            "" => "the end".to_owned(),
            word => format!("`{word:.40}`"),
        };
        self.fault_at(self.position(), format!("expected {what}, found {found}"))
    }

    pub fn fault_at(&self, position: usize, message: impl Into<String>) -> PolicyError {
        let before = self.text[..position].trim_start_matches('\u{feff}');
        let before = before.replace("\r\n", "\n");
        let mut lines = before.rsplit(['\n', '\r']);
        PolicyError {
            message: message.into(),
            position,
            column: lines.next().unwrap_or_default().chars().count() + 1,
            line: lines.count() + 1,
        }
    }
}
