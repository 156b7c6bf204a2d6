//! A position in one piece of the compiler's text.

/// The text that is still to be read. Each method skips the white space before its token.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Cursor<'a>(pub &'a str);

fn is_word(character: char) -> bool {
    character.is_ascii_alphanumeric() || character == '_' || !character.is_ascii()
}

impl<'a> Cursor<'a> {
    /// What is left.
    pub fn rest(&self) -> &'a str {
        self.0.trim_ascii_start()
    }

    /// Whether nothing is left.
    pub fn is_empty(&self) -> bool {
        self.rest().is_empty()
    }

    /// Whether this text comes next.
    pub fn sees(&self, token: &str) -> bool {
        self.rest().starts_with(token)
    }

    /// Reads this text if it comes next.
    pub fn eat(&mut self, token: &str) -> bool {
        self.expect(token).is_some()
    }

    /// Reads this text, which must come next.
    pub fn expect(&mut self, token: &str) -> Option<()> {
        self.0 = self.rest().strip_prefix(token)?;
        Some(())
    }

    /// Reads the longest run of such characters.
    pub fn take_while(&mut self, test: impl Fn(char) -> bool) -> &'a str {
        let rest = self.rest();
        let (taken, rest) = rest.split_at(rest.find(|c| !test(c)).unwrap_or(rest.len()));
        self.0 = rest;
        taken
    }

    /// Reads an identifier, and gives it without any `r#`.
    pub fn word(&mut self) -> Option<&'a str> {
        self.eat("r#");
        Some(self.take_while(is_word)).filter(|word| !word.is_empty())
    }

    /// Whether the identifier or number that was just read could go on.
    pub fn is_inside_word(&self) -> bool {
        self.0.starts_with(is_word)
    }

    /// Reads a decimal number.
    pub fn number<T: std::str::FromStr>(&mut self) -> Option<T> {
        self.take_while(|c| c.is_ascii_digit()).parse().ok()
    }

    /// Reads items up to and including `close`, with commas between them and perhaps after them.
    pub fn list<T>(
        &mut self,
        close: &str,
        mut item: impl FnMut(&mut Self) -> Option<T>,
    ) -> Option<Vec<T>> {
        let mut items = Vec::new();
        while !self.eat(close) {
            items.push(item(self)?);
            if !self.eat(",") && !self.sees(close) {
                return None;
            }
        }
        Some(items)
    }

    /// Reads up to an unmatched closing bracket, or up to one of `stops` outside all brackets.
    pub fn balanced(&mut self, stops: &[&str]) -> &'a str {
        let start = self.rest();
        let mut rest = start;
        let mut depth = 0_usize;
        while let Some(next) = rest.chars().next() {
            if depth == 0 && stops.iter().any(|stop| rest.starts_with(stop)) {
                break;
            }
            let mut literal = Cursor(rest);
            if next == '\'' && literal.character().is_some() {
                rest = literal.0;
                continue;
            }
            if let Some(after) = rest.strip_prefix("->") {
                rest = after;
                continue;
            }
            match next {
                '(' | '[' | '{' | '<' => depth += 1,
                ')' | ']' | '}' | '>' if depth == 0 => break,
                ')' | ']' | '}' | '>' => depth -= 1,
                _ => {}
            }
            rest = &rest[next.len_utf8()..];
        }
        self.0 = rest;
        start[..start.len() - rest.len()].trim_ascii_end()
    }

    /// Runs `read`, and stays in place if it fails.
    pub fn attempt<T>(&mut self, read: impl FnOnce(&mut Self) -> Option<T>) -> Option<T> {
        let mut copy = *self;
        let result = read(&mut copy)?;
        *self = copy;
        Some(result)
    }
}
