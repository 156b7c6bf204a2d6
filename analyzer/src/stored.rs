//! The TOML files that users keep: reading them, and saying where one is faulty.

use std::fs;
use std::io::ErrorKind;
use std::ops::Range;
use std::path::Path;

use anyhow::{Context, anyhow};
use orhalt_obligations::Location;
use serde::Deserialize;
use serde::de::DeserializeOwned;
use toml::Spanned;

const BYTE_ORDER_MARK: char = '\u{feff}';
const MOST_BYTES: u64 = 64 << 20;

/// The text of a file.
pub struct Stored {
    /// Relative to the workspace root.
    pub name: String,
    /// Without any byte order mark.
    pub text: String,
}

impl Stored {
    /// `None` if there is no such file.
    pub fn read(root: &Path, name: &str) -> anyhow::Result<Option<Self>> {
        let path = root.join(name);
        anyhow::ensure!(
            !fs::metadata(&path).is_ok_and(|it| it.len() > MOST_BYTES),
            "`{name}` is larger than the limit of {} MiB",
            MOST_BYTES >> 20
        );
        let text = match fs::read_to_string(path) {
            Err(error) if error.kind() == ErrorKind::NotFound => return Ok(None),
            result => result.with_context(|| format!("cannot read `{name}`"))?,
        };
        Ok(Some(Self {
            name: name.to_owned(),
            text: text.trim_start_matches(BYTE_ORDER_MARK).to_owned(),
        }))
    }

    /// Refuses any `format` but 1 before it looks at the rest. `T` should deny unknown fields.
    pub fn parse<T: DeserializeOwned>(&self) -> anyhow::Result<T> {
        #[derive(Deserialize)]
        struct Head {
            format: Option<Spanned<u64>>,
        }
        match self.deserialize::<Head>()?.format {
            Some(format) if *format.get_ref() == 1 => self.deserialize(),
            Some(format) => Err(self.fault(
                format.span(),
                &format!(
                    "it has format {}, and this version reads format 1",
                    format.get_ref()
                ),
                Some("upgrade cargo-obligations"),
            )),
            None => Err(self.fault(0..0, "it has no format", Some("start it with `format = 1`"))),
        }
    }

    fn deserialize<T: DeserializeOwned>(&self) -> anyhow::Result<T> {
        toml::from_str(&self.text).map_err(|error| {
            // serde quotes the wrong word, and then each right one.
            let mut words = error.message().split('`').skip(1).step_by(2);
            let wrong = words
                .next()
                .filter(|_| error.message().starts_with("unknown "));
            let start = error.span().and_then(|it| self.text.get(it.start..));
            let help = match start.unwrap_or_default() {
                _ if self.text.lines().any(|it| it.starts_with("<<<<<<< ")) => {
                    Some("the file has a merge conflict; resolve that first".to_owned())
                }
                rest if rest.starts_with('[')
                    && error.message().ends_with("map, expected a sequence") =>
                {
                    Some("write the header in double brackets".to_owned())
                }
                _ => wrong.and_then(|wrong| suggest(wrong, words)),
            };
            self.fault(
                error.span().unwrap_or(0..0),
                error.message(),
                help.as_deref(),
            )
        })
    }

    pub fn locate(&self, bytes: Range<usize>) -> Location {
        let position = |offset: usize| {
            let before = self.text.get(..offset).unwrap_or(&self.text);
            let last_line = before.rsplit('\n').next().unwrap_or_default();
            let line = before.bytes().filter(|it| *it == b'\n').count();
            (line as u32 + 1, last_line.chars().count() as u32 + 1)
        };
        let ((line, column), (end_line, end_column)) = (position(bytes.start), position(bytes.end));
        Location {
            file: self.name.clone(),
            line,
            column,
            end_line,
            end_column,
        }
    }

    /// An error about some bytes of the text.
    pub fn fault(&self, bytes: Range<usize>, cause: &str, help: Option<&str>) -> anyhow::Error {
        let Location { line, column, .. } = self.locate(bytes);
        let help = help.map(|it| format!("\nhelp: {it}")).unwrap_or_default();
        anyhow!("{}:{line}:{column}: {}{help}", self.name, cause.trim_end())
    }
}

/// A question that offers the known name which is nearest to a wrong one, if any is near.
pub fn suggest<'a>(wrong: &str, known: impl IntoIterator<Item = &'a str>) -> Option<String> {
    let distances = known
        .into_iter()
        .map(|it| (strsim::osa_distance(wrong, it), it));
    let (distance, nearest) = distances.min()?;
    (distance <= wrong.chars().count().div_ceil(3)).then(|| format!("did you mean `{nearest}`?"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[derive(Debug, Deserialize)]
    struct List {
        #[serde(rename = "item")]
        _items: Vec<toml::Table>,
    }

    #[test]
    fn common_slips_get_their_own_help() {
        for (text, help) in [
            ("format = 1\n[item]\n", "double brackets"),
            ("format = 1\n<<<<<<< HEAD\n", "merge conflict"),
        ] {
            let (name, text) = ("list.toml".to_owned(), text.to_owned());
            let error = Stored { name, text }
                .parse::<List>()
                .unwrap_err()
                .to_string();
            assert!(
                error.starts_with("list.toml:2:") && error.contains(help),
                "{error}"
            );
        }
    }
}
