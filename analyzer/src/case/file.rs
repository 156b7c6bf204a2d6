//! One `obligations.toml`, with the faults that show without the program.

use std::collections::{BTreeSet, HashMap};
use std::fmt;
use std::path::Path;

use orhalt_obligations::Location;
use serde::de::value::MapAccessDeserializer;
use serde::de::{self, IgnoredAny, MapAccess, Visitor};
use serde::{Deserialize, Deserializer};
use toml::Spanned;

use crate::stored::{Stored, suggest};

pub const NAME: &str = "obligations.toml";

/// Reports draw the nesting, and walk it by recursion.
const DEEPEST: usize = 64;

pub struct File {
    stored: Stored,
    /// Each comes before its parts. Otherwise they keep the order of the file.
    pub requirements: Vec<Written<usize>>,
    pub certificates: Vec<Listed>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Document {
    #[serde(rename = "format")]
    _format: IgnoredAny,
    #[serde(default)]
    requirement: Vec<Written<Spanned<String>>>,
    #[serde(default)]
    certificate: Vec<Listed>,
}

/// The files of a certified library, relative to this one.
#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "a `[[certificate]]` table")]
pub struct Listed {
    pub library: Spanned<String>,
    pub certificate: Spanned<String>,
    pub policy: Spanned<String>,
}

/// A requirement, with its parts as ids or as positions.
#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "a `[[requirement]]` table")]
pub struct Written<Part> {
    pub id: Spanned<String>,
    pub text: String,
    pub source: Option<String>,
    #[serde(default = "Vec::new")]
    pub parts: Vec<Part>,
    #[serde(default)]
    pub obligations: Vec<Spanned<Entry>>,
}

/// An obligation as a requirement names it.
pub struct Entry {
    pub name: String,
    /// The ends of the paths of the functions that must satisfy it. Without them, any may.
    pub functions: Option<Vec<Spanned<String>>>,
}

impl<'de> Deserialize<'de> for Entry {
    /// An untagged enum would lose the cause and the position of a fault.
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        #[derive(Deserialize)]
        #[serde(deny_unknown_fields)]
        struct Table {
            name: String,
            functions: Option<Vec<Spanned<String>>>,
        }
        struct Either;
        impl<'de> Visitor<'de> for Either {
            type Value = Entry;

            fn expecting(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
                formatter.write_str("an obligation's name, or a table with `name` and `functions`")
            }

            fn visit_str<E: de::Error>(self, name: &str) -> Result<Entry, E> {
                let (name, functions) = (name.to_owned(), None);
                Ok(Entry { name, functions })
            }

            fn visit_map<A: MapAccess<'de>>(self, map: A) -> Result<Entry, A::Error> {
                let Table { name, functions } =
                    Table::deserialize(MapAccessDeserializer::new(map))?;
                Ok(Entry { name, functions })
            }
        }
        deserializer.deserialize_any(Either)
    }
}

impl File {
    /// `None` if there is no such file.
    pub fn read(root: &Path, name: &str) -> anyhow::Result<Option<Self>> {
        Stored::read(root, name)?.map(Self::parse).transpose()
    }

    fn parse(stored: Stored) -> anyhow::Result<Self> {
        let document = stored.parse::<Document>()?;
        let written = document.requirement;
        let mut file = Self {
            stored,
            requirements: Vec::new(),
            certificates: document.certificate,
        };
        written.iter().try_for_each(|it| file.vet(it))?;
        let parts = file.link(&written)?;
        let order = file.order(&written, &parts)?;
        let mut positions = vec![0; order.len()];
        (order.iter().enumerate()).for_each(|(new, old)| positions[*old] = new);
        let mut numbered: Vec<_> = written.into_iter().zip(parts).zip(&positions).collect();
        numbered.sort_by_key(|(_, position)| **position);
        file.requirements = (numbered.into_iter())
            .map(|((it, parts), _)| Written {
                id: it.id,
                // A checkout's line ends must not make a sign-off stale.
                text: it.text.trim().replace("\r\n", "\n"),
                source: it.source.map(|it| it.trim().replace("\r\n", "\n")),
                parts: parts.into_iter().map(|part| positions[part]).collect(),
                obligations: it.obligations,
            })
            .collect();
        Ok(file)
    }

    pub fn locate<T>(&self, value: &Spanned<T>) -> Location {
        self.stored.locate(value.span())
    }

    pub fn fault<T>(&self, value: &Spanned<T>, cause: &str, help: Option<&str>) -> anyhow::Error {
        self.stored.fault(value.span(), cause, help)
    }

    fn vet(&self, requirement: &Written<Spanned<String>>) -> anyhow::Result<()> {
        let id = requirement.id.get_ref();
        if id.is_empty() || id.trim() != id || id.contains(char::is_control) || id.contains("::") {
            let cause = "an id must be a name on one line, without `::` or a space around it";
            return Err(self.fault(&requirement.id, cause, None));
        }
        if requirement.text.trim().is_empty() {
            let cause = format!("the text of `{id}` is empty");
            return Err(self.fault(&requirement.id, &cause, Some("say what is required")));
        }
        let mut names = BTreeSet::new();
        for entry in &requirement.obligations {
            let Entry { name, functions } = entry.get_ref();
            if !names.insert(name) {
                let cause = format!("`{id}` lists `{}` twice", name.escape_debug());
                return Err(self.fault(entry, &cause, None));
            }
            if functions.as_ref().is_some_and(Vec::is_empty) {
                let help = "name a function, or leave the key out to mean all that satisfy it";
                return Err(self.fault(entry, "`functions` is empty", Some(help)));
            }
        }
        Ok(())
    }

    /// The positions of each requirement's parts.
    fn link(&self, written: &[Written<Spanned<String>>]) -> anyhow::Result<Vec<Vec<usize>>> {
        let mut positions = HashMap::new();
        for (at, Written { id, .. }) in written.iter().enumerate() {
            if let Some(first) = positions.insert(id.get_ref().as_str(), at) {
                let line = self.locate(&written[first].id).line;
                let cause = format!("the id `{id}` is already used on line {line}");
                return Err(self.fault(id, &cause, None));
            }
        }
        let of = |whole: &Written<Spanned<String>>| {
            let mut found = Vec::new();
            for part in &whole.parts {
                let shown = part.get_ref().escape_debug();
                let Some(at) = positions.get(part.get_ref().as_str()) else {
                    let others = positions.keys().filter(|it| *it != whole.id.get_ref());
                    let help = suggest(part.get_ref(), others.copied());
                    let cause = format!("no requirement in this file has the id `{shown}`");
                    return Err(self.fault(part, &cause, help.as_deref()));
                };
                if found.contains(at) {
                    let cause = format!("`{}` lists `{shown}` twice", whole.id);
                    return Err(self.fault(part, &cause, None));
                }
                found.push(*at);
            }
            Ok(found)
        };
        written.iter().map(of).collect()
    }

    /// An order in which a part follows the last requirement that has it as closely as it can.
    fn order(
        &self,
        written: &[Written<Spanned<String>>],
        parts: &[Vec<usize>],
    ) -> anyhow::Result<Vec<usize>> {
        let (mut awaited, mut depths) = (vec![0_usize; parts.len()], vec![1; parts.len()]);
        parts.iter().flatten().for_each(|part| awaited[*part] += 1);
        let mut ready: Vec<usize> = (0..parts.len()).filter(|at| awaited[*at] == 0).collect();
        ready.reverse();
        let mut order = Vec::new();
        while let Some(at) = ready.pop() {
            if depths[at] > DEEPEST {
                let cause = format!("requirements are nested more than {DEEPEST} deep");
                return Err(self.fault(&written[at].id, &cause, None));
            }
            order.push(at);
            for &part in parts[at].iter().rev() {
                depths[part] = depths[part].max(depths[at] + 1);
                awaited[part] -= 1;
                ready.extend((awaited[part] == 0).then_some(part));
            }
        }
        let Some(start) = awaited.iter().position(|it| *it > 0) else {
            return Ok(order);
        };
        // What is left is a part of something that is left, so going up must come round.
        let mut path = vec![start];
        let cycle = loop {
            let part = path[path.len() - 1];
            let whole = (0..parts.len()).find(|at| awaited[*at] > 0 && parts[*at].contains(&part));
            let whole = whole.expect("it awaits a requirement that is left");
            let seen = path.iter().position(|it| *it == whole);
            path.push(whole);
            if let Some(seen) = seen {
                break &path[seen..];
            }
        };
        let ids = cycle.iter().rev().map(|at| &**written[*at].id.get_ref());
        let (id, ids) = (&written[cycle[0]].id, Vec::from_iter(ids).join(" > "));
        let mention = written[cycle[1]].parts.iter().find(|it| *it == id);
        let cause = format!("`{id}` is a part of itself: {ids}");
        Err(self.fault(mention.unwrap_or(id), &cause, None))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn parse(text: &str) -> anyhow::Result<File> {
        let (name, text) = (NAME.to_owned(), format!("format = 1\n{text}"));
        File::parse(Stored { name, text })
    }

    /// Takes four lines, of which the last is `rest`.
    fn requirement(id: &str, rest: &str) -> String {
        format!("[[requirement]]\nid = {id:?}\ntext = \"Text.\"\n{rest}\n")
    }

    #[track_caller]
    fn refuses(requirements: &[(&str, &str)], expected: &str) {
        let text: String = (requirements.iter().map(|it| requirement(it.0, it.1))).collect();
        let error = parse(&text).err().expect("a fault").to_string();
        assert!(error.contains(expected), "{error}");
    }

    #[test]
    fn a_requirement_comes_before_its_parts_even_if_they_are_shared() {
        let text = [
            requirement("shared", ""),
            requirement("A", "parts = ['A.1', 'shared']"),
            requirement("B", "parts = ['shared']"),
            requirement("A.1", ""),
        ];
        let file = parse(&text.concat()).unwrap();
        let shape = (file.requirements.iter()).map(|it| (&**it.id.get_ref(), &it.parts[..]));
        let expected: [(_, &[usize]); 4] =
            [("A", &[1, 3]), ("A.1", &[]), ("B", &[3]), ("shared", &[])];
        assert_eq!(Vec::from_iter(shape), expected);
    }

    #[test]
    fn a_cycle_is_shown_where_it_closes() {
        refuses(
            &[("A", "parts = ['A']")],
            "obligations.toml:5:10: `A` is a part of itself: A > A",
        );
        let below_a_cycle = [
            ("leaf", ""),
            ("A", "parts = ['leaf', 'B']"),
            ("B", "parts = ['C']"),
            ("C", "parts = ['A']"),
        ];
        refuses(
            &below_a_cycle,
            ":17:10: `A` is a part of itself: A > B > C > A",
        );
    }

    #[test]
    fn nesting_is_limited() {
        let chain = |length: usize| {
            let link = |at: usize| requirement(&at.to_string(), &format!("parts = ['{}']", at + 1));
            (1..length).map(link).collect::<String>() + &requirement(&length.to_string(), "")
        };
        assert!(parse(&chain(DEEPEST)).is_ok());
        let error = parse(&chain(DEEPEST + 1)).err().unwrap();
        assert!(error.to_string().contains("more than 64 deep"));
    }

    #[test]
    fn each_fault_has_its_position_and_cause() {
        refuses(
            &[("A", ""), ("A", "")],
            ":7:6: the id `A` is already used on line 3",
        );
        refuses(&[("", "")], ":3:6: an id must be");
        refuses(&[("a::b", "")], ":3:6: an id must be");
        refuses(
            &[("A", "parts = ['B', 'B']"), ("B", "")],
            ":5:15: `A` lists `B` twice",
        );
        refuses(
            &[("A", "obligations = ['a', 'a']")],
            ":5:21: `A` lists `a` twice",
        );
        refuses(
            &[("A", "obligations = [7]")],
            "expected an obligation's name",
        );
        refuses(&[("A", "obligations = 'a'")], ":5:15: invalid type");
        refuses(
            &[("A", "obligations = [{ name = 'a', functions = [] }]")],
            ":5:16: `functions` is empty",
        );
        let error = parse("[[requirement]]\nid = 'A'\ntext = ' '")
            .err()
            .unwrap();
        assert!(error.to_string().contains("the text of `A` is empty"));
    }

    #[test]
    fn a_misspelt_word_gets_a_suggestion() {
        refuses(&[("A", "obligatons = []")], "did you mean `obligations`?");
        refuses(&[("A", "[[requirements]]")], "did you mean `requirement`?");
        refuses(
            &[("A", "obligations = [{ name = 'a', function = ['f'] }]")],
            "did you mean `functions`?",
        );
        refuses(
            &[("door", "parts = ['latsh']"), ("latch", "")],
            "did you mean `latch`?",
        );
    }
}
