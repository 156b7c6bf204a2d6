//! The format of `signoffs.toml`.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;

use serde::Deserialize;
use serde::de::IgnoredAny;
use toml::Spanned;
use toml::value::Datetime;

use super::atlas::lasting;
use crate::stored::Stored;

pub const NAME: &str = "signoffs.toml";

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Document {
    #[serde(rename = "format")]
    _format: IgnoredAny,
    #[serde(default)]
    signoff: Vec<Spanned<Entry>>,
}

/// One sign-off.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Entry {
    pub package: String,
    pub function: String,
    pub obligation: String,
    pub by: String,
    pub date: Datetime,
    pub reason: String,
    pub evidence: Option<String>,
    #[serde(default)]
    pub lemmas: Vec<String>,
    #[serde(default)]
    pub covers: BTreeMap<String, String>,
}

/// How an entry names its row. Rows that it cannot tell apart are signed together.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Subject {
    pub package: String,
    pub function: String,
    pub obligation: String,
}

impl Subject {
    pub fn new(package: &str, function: &str, obligation: &str) -> Self {
        Self {
            package: package.to_owned(),
            function: lasting(function),
            obligation: obligation.to_owned(),
        }
    }
}

impl fmt::Display for Subject {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [obligation, function] = [&self.obligation, &self.function].map(|it| printable(it));
        write!(formatter, "`{obligation}` of `{function}`")
    }
}

/// A user's text, with nothing in it that a terminal would act on.
pub fn printable(text: &str) -> String {
    text.replace(char::is_control, "\u{fffd}")
}

impl Entry {
    pub fn subject(&self) -> Subject {
        Subject::new(&self.package, &self.function, &self.obligation)
    }
}

/// The entries, in the order of the file.
pub fn entries(stored: &Stored) -> anyhow::Result<Vec<Spanned<Entry>>> {
    let entries = stored.parse::<Document>()?.signoff;
    let mut subjects = BTreeSet::new();
    for entry in &entries {
        let (bytes, entry) = (entry.span(), entry.get_ref());
        let subject = entry.subject();
        for (key, value) in [("by", &entry.by), ("reason", &entry.reason)] {
            if value.trim().is_empty() {
                let cause = format!("the sign-off of {subject} has an empty `{key}`");
                return Err(stored.fault(bytes, &cause, Some("fill it in, or delete the entry")));
            }
        }
        if !subjects.insert(subject.clone()) {
            let cause = format!("{subject} is signed twice");
            return Err(stored.fault(bytes, &cause, Some("delete one of the two entries")));
        }
    }
    Ok(entries)
}
