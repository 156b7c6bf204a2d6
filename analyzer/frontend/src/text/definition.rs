//! The compiler's identities of items, and its source positions.

use orhalt_ir::Span;

/// A `DefId`. Unlike a printed path, it means exactly one item.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Definition {
    /// Its number, if it belongs to the crate that is being read.
    pub local: Option<u32>,
    /// Such as `demo[7a42]::shapes::{impl#0}::area`.
    pub path: String,
}

/// A segment or identifier without `r#` and without the number that tells namesakes apart.
pub(crate) fn plain(segment: &str) -> &str {
    let segment = segment.strip_prefix("r#").unwrap_or(segment);
    match segment.rsplit_once('#') {
        Some((name, number)) if number.bytes().all(|byte| byte.is_ascii_digit()) => name,
        _ => segment,
    }
}

impl Definition {
    /// The first `DefId(..)` in the text.
    pub fn find(text: &str) -> Option<Self> {
        let (_, rest) = text.split_once("DefId(")?;
        let (numbers, rest) = rest.split_once(" ~ ")?;
        let (krate, index) = numbers.split_once(':')?;
        let mut depth = 0;
        let end = rest.find(|character| {
            depth += i32::from(character == '(') - i32::from(character == ')');
            depth < 0
        })?;
        Some(Self {
            local: (krate == "0").then_some(index.parse().ok()?),
            path: rest[..end].to_owned(),
        })
    }

    /// Its crate, such as `demo[7a42]`.
    pub fn crate_id(&self) -> &str {
        self.path.split("::").next().unwrap_or_default()
    }

    /// Its crate's name.
    pub fn crate_name(&self) -> &str {
        self.path.split('[').next().unwrap_or_default()
    }

    /// The segments after the crate.
    pub fn segments(&self) -> impl Iterator<Item = &str> {
        self.path.split("::").skip(1)
    }

    /// The segments that the compiler shows when it prints a path.
    pub fn shown_segments(&self) -> Vec<&str> {
        self.segments()
            .filter(|segment| !segment.starts_with("{constructor#"))
            .filter(|segment| !segment.starts_with("{extern#"))
            .map(plain)
            .collect()
    }

    /// Its own name; for a constructor, that of its struct or variant.
    pub fn name(&self) -> &str {
        let mut segments = self.path.rsplit("::");
        let own = segments.find(|segment| !segment.starts_with("{constructor#"));
        plain(own.unwrap_or_default())
    }

    /// The path of the item around it.
    pub fn parent(&self) -> &str {
        self.path.rsplit_once("::").map_or("", |(parent, _)| parent)
    }

    /// Whether it is directly inside an impl.
    pub fn is_in_impl(&self) -> bool {
        let around = self.parent().rsplit("::").next();
        around.is_some_and(|segment| segment.starts_with("{impl#"))
    }

    /// Whether it is an unnamed item of this kind, such as `closure`.
    pub fn is_unnamed(&self, kind: &str) -> bool {
        let own = self.path.rsplit("::").next().unwrap_or_default();
        let own = own.strip_prefix('{').and_then(|own| own.split_once('#'));
        own.is_some_and(|(own, _)| own == kind)
    }
}

/// Reads `file:1:2: 3:4`, which a syntax context such as ` (#0)` may follow.
pub(crate) fn span(text: &str) -> Option<Span> {
    let text = match text.rsplit_once(" (#") {
        Some((before, _)) if text.ends_with(')') => before,
        _ => text,
    };
    let mut parts = text.rsplitn(5, ':');
    let mut number = || parts.next()?.trim().parse().ok();
    let (end_column, end_line, column, line) = (number()?, number()?, number()?, number()?);
    Some(Span {
        file: parts.next()?.into(),
        line,
        column,
        end_line,
        end_column,
    })
}
