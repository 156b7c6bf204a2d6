//! Values printed with `{:#?}`, as trees.
//!
//! Only the layout is trusted: a line that ends in an opening bracket starts a node. The content of
//! a line, which may hold any string of the user's, never decides the structure.

/// A struct, tuple, list or single-line value.
#[derive(Debug, Default)]
pub(crate) struct Node<'a> {
    /// The field that holds it, or nothing.
    pub key: &'a str,
    /// What precedes the opening bracket; all of a single-line value.
    pub head: &'a str,
    /// The whole value.
    pub text: &'a str,
    pub children: Vec<Node<'a>>,
}

/// What is nested deeper is missing from the tree, which keeps every walk within the stack.
const DEPTH_LIMIT: usize = 256;

static MISSING: Node<'static> = Node {
    key: "",
    head: "",
    text: "",
    children: Vec::new(),
};

fn split_key(line: &str) -> (&str, &str) {
    let length = line
        .bytes()
        .take_while(|byte| byte.is_ascii_lowercase() || byte.is_ascii_digit() || *byte == b'_')
        .count();
    match line[length..].strip_prefix(": ") {
        Some(value) if length > 0 => (&line[..length], value),
        _ => ("", line),
    }
}

impl<'a> Node<'a> {
    /// A node whose children are the values in the text.
    pub fn parse(text: &'a str) -> Self {
        let mut current = Node::default();
        let mut open = Vec::new();
        let (mut offset, mut skipped) = (0, 0_usize);
        for whole in text.split_inclusive('\n') {
            let line = whole.trim_ascii();
            let end = offset + whole.trim_ascii_end().len();
            offset += whole.len();
            let (key, value) = split_key(line);
            let bare = value.strip_suffix(',').unwrap_or(value);
            match (line.as_bytes().first(), line.as_bytes().last()) {
                (None, _) => {}
                (_, Some(b'{' | b'(' | b'[')) if open.len() == DEPTH_LIMIT => skipped += 1,
                (Some(b'}' | b')' | b']'), _) if skipped > 0 => skipped -= 1,
                _ if skipped > 0 => {}
                (_, Some(b'{' | b'(' | b'[')) => {
                    let node = Node {
                        key,
                        head: value[..value.len() - 1].trim_ascii_end(),
                        ..Node::default()
                    };
                    open.push((std::mem::replace(&mut current, node), end - value.len()));
                }
                (Some(b'}' | b')' | b']'), _) => {
                    if let Some((parent, start)) = open.pop() {
                        current.text = &text[start..end - (value.len() - bare.len())];
                        let finished = std::mem::replace(&mut current, parent);
                        current.children.push(finished);
                    }
                }
                _ => current.children.push(Node {
                    key,
                    head: bare,
                    text: bare,
                    children: Vec::new(),
                }),
            }
        }
        current
    }

    /// The field with this name; an empty node if there is none.
    pub fn field(&self, key: &str) -> &Node<'a> {
        let found = self.children.iter().find(|child| child.key == key);
        found.unwrap_or(&MISSING)
    }

    /// The child at this position; an empty node if there is none.
    pub fn at(&self, position: usize) -> &Node<'a> {
        self.children.get(position).unwrap_or(&MISSING)
    }

    /// The first child with this head; an empty node if there is none.
    pub fn child(&self, head: &str) -> &Node<'a> {
        let found = self.children.iter().find(|child| child.head == head);
        found.unwrap_or(&MISSING)
    }

    /// The content of a `Some`.
    pub fn some(&self) -> Option<&Node<'a>> {
        (self.head == "Some").then(|| self.at(0))
    }

    /// Whether this stands for a node that was not found.
    pub fn is_missing(&self) -> bool {
        self.text.is_empty()
    }

    /// Calls `visit` on this node and all below it.
    pub fn walk<'n>(&'n self, visit: &mut dyn FnMut(&'n Node<'a>)) {
        visit(self);
        for child in &self.children {
            child.walk(visit);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::Node;

    #[test]
    fn brackets_in_strings_open_nothing() {
        let root = Node::parse("A {\n  s: \"x: {\",\n  t: B(\n    '(',\n  ),\n}\n");
        assert_eq!(root.at(0).field("s").text, "\"x: {\"");
        assert_eq!(root.at(0).field("t").at(0).text, "'('");
        assert_eq!(root.at(0).field("t").text, "B(\n    '(',\n  )");
    }
}
