//! What a sign-off covers: a digest of each thing that it depends on, and how two such lists differ.

use std::collections::{BTreeMap, BTreeSet, HashMap};

/// How many things an entry names. The others get a short tag each, which is enough to find one
/// that has changed.
const NAMED: usize = 20;
const OTHERS: &str = "others";
const TAG: usize = 4;
const TAGS_IN_LINE: usize = 24;

/// The first half of a digest is of the text alone, and the second also of what its names mean.
const HALF: usize = 16;

/// The sorts of thing that a sign-off depends on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Kind {
    Function,
    Predicate,
    Type,
    Trait,
    Impl,
    Constant,
    Static,
    Macro,
    /// A macro's use in the place of an item.
    Invocation,
    Contract,
    Obligation,
    Requirement,
    Evidence,
    File,
    Variable,
    Setting,
    Build,
    Dependency,
    /// The code in other languages that a package builds.
    Native,
    /// The code that a call may reach in a crate that depends on the function's own.
    Dependent,
}

/// The word that starts a key of the file, and how a report introduces the rest.
const WORDS: [(Kind, &str, &str); 20] = [
    (Kind::Function, "function", "the function"),
    (Kind::Predicate, "predicate", "the predicate"),
    (Kind::Type, "type", "the type"),
    (Kind::Trait, "trait", "the trait"),
    (Kind::Impl, "impl", "the impl"),
    (Kind::Constant, "constant", "the constant"),
    (Kind::Static, "static", "the static"),
    (Kind::Macro, "macro", "the macro"),
    (Kind::Invocation, "invocation", "the macro call"),
    (Kind::Contract, "contract", "the contract of"),
    (Kind::Obligation, "obligation", "the obligation"),
    (Kind::Requirement, "requirement", "the requirement"),
    (Kind::Evidence, "evidence", "the evidence"),
    (Kind::File, "file", "the included file"),
    (Kind::Variable, "variable", "the environment variable"),
    (Kind::Setting, "cfg", "the setting"),
    (Kind::Build, "build", "the build configuration of"),
    (Kind::Dependency, "dependency", "the dependency"),
    (Kind::Native, "native", "the native code of"),
    (
        Kind::Dependent,
        "dependent",
        "the code that it may call in the crate",
    ),
];

pub fn hash(content: impl AsRef<[u8]>) -> String {
    blake3::hash(content.as_ref()).to_string()
}

/// A hash that tells where each part ends.
pub fn hash_all(parts: impl IntoIterator<Item = impl AsRef<[u8]>>) -> String {
    hash(String::from_iter(parts.into_iter().map(hash)))
}

/// Prose, however its lines are broken.
pub fn prose(text: &str) -> String {
    Vec::from_iter(text.split_whitespace()).join(" ")
}

pub fn key(kind: Kind, name: &str) -> String {
    let mut words = WORDS.iter().filter(|it| it.0 == kind);
    format!("{} {name}", words.next().expect("each kind has a word").1)
}

fn phrase(key: &str) -> String {
    let (word, name) = key.split_once(' ').unwrap_or_default();
    match WORDS.iter().find(|it| it.1 == word) {
        Some((.., lead)) => format!("{lead} `{name}`"),
        None => format!("`{key}`"),
    }
}

#[derive(Clone, Debug)]
struct Thing {
    kind: Kind,
    key: String,
    text: BTreeSet<String>,
    meanings: BTreeSet<String>,
}

impl Thing {
    fn digest(&self) -> String {
        let text = hash_all(&self.text);
        let all = hash_all([&text].into_iter().chain(&self.meanings));
        format!("{}{}", &text[..HALF], &all[..HALF])
    }

    fn line(&self) -> String {
        hash_all([&self.key, &self.digest()])
    }
}

/// The things that one row depends on, the nearest first.
#[derive(Clone, Debug, Default)]
pub struct Cover {
    things: Vec<Thing>,
    positions: HashMap<String, usize>,
}

fn digest_of(things: &[&Thing]) -> String {
    let lines: BTreeSet<_> = things.iter().map(|it| it.line()).collect();
    hash_all(lines)[..2 * HALF].to_owned()
}

impl Cover {
    fn thing(&mut self, kind: Kind, key: String) -> &mut Thing {
        let at = *self.positions.entry(key).or_insert_with_key(|key| {
            self.things.push(Thing {
                kind,
                key: key.clone(),
                text: BTreeSet::new(),
                meanings: BTreeSet::new(),
            });
            self.things.len() - 1
        });
        &mut self.things[at]
    }

    /// Neither the order of a thing's facts counts, nor how often one is added.
    pub fn add(&mut self, kind: Kind, name: &str, fact: impl Into<String>) {
        self.thing(kind, key(kind, name)).text.insert(fact.into());
    }

    /// Adds what a name in the thing means.
    pub fn add_meaning(&mut self, kind: Kind, name: &str, fact: String) {
        self.thing(kind, key(kind, name)).meanings.insert(fact);
    }

    pub fn extend(&mut self, other: &Self) {
        for thing in &other.things {
            let own = self.thing(thing.kind, thing.key.clone());
            own.text.extend(thing.text.iter().cloned());
            own.meanings.extend(thing.meanings.iter().cloned());
        }
    }

    /// One digest of everything.
    pub fn digest(&self) -> String {
        digest_of(&Vec::from_iter(&self.things))
    }

    /// The keys and values of an entry's table.
    pub fn stored(&self) -> Vec<(String, String)> {
        let (mut stored, mut others) = (Vec::new(), Vec::new());
        for (at, thing) in self.things.iter().enumerate() {
            match thing.kind {
                Kind::Requirement | Kind::Evidence | Kind::Dependent => {}
                _ if at < NAMED => {}
                _ => {
                    others.push(thing);
                    continue;
                }
            }
            stored.push((thing.key.clone(), thing.digest()));
        }
        stored.sort();
        if !others.is_empty() {
            // In this order a change to one thing changes one line of tags.
            others.sort_by_key(|it| &it.key);
            let mut text = digest_of(&others) + "\n";
            for line in others.chunks(TAGS_IN_LINE) {
                text.extend(line.iter().map(|it| it.line()[..TAG].to_owned()));
                text.push('\n');
            }
            stored.push((OTHERS.to_owned(), text));
        }
        stored
    }

    /// A phrase for each difference from what was stored. A dependent crate that `is_absent` from
    /// this build cannot be called, and so makes none.
    pub fn changes(
        &self,
        stored: &BTreeMap<String, String>,
        is_absent: impl Fn(&str) -> bool,
    ) -> Vec<String> {
        let (mut changes, mut others) = (Vec::new(), Vec::new());
        for thing in &self.things {
            let (name, digest) = (phrase(&thing.key), thing.digest());
            match stored.get(&thing.key) {
                None => others.push(thing),
                Some(old) if *old == digest => {}
                Some(old) if old.get(..HALF) == Some(&digest[..HALF]) => {
                    changes.push(format!("a name in {name} now means something else"));
                }
                Some(_) => changes.push(format!("{name} changed")),
            }
        }
        match stored.get(OTHERS) {
            Some(old) => changes.extend(among_others(&others, old)),
            None => {
                let new = others.iter().map(|it| phrase(&it.key));
                changes.extend(new.map(|it| format!("it now depends on {it}")));
            }
        }
        let dependent = key(Kind::Dependent, "");
        let gone = (stored.keys())
            .filter(|it| *it != OTHERS && !self.positions.contains_key(*it))
            .filter(|it| !it.strip_prefix(&dependent).is_some_and(&is_absent));
        changes.extend(gone.map(|it| format!("it no longer depends on {}", phrase(it))));
        changes
    }
}

/// The digest alone decides whether something changed. The tags only help to say what.
fn among_others(things: &[&Thing], stored: &str) -> Vec<String> {
    let mut lines = stored.split_whitespace();
    if lines.next() == Some(&digest_of(things)) {
        return Vec::new();
    }
    let tags: BTreeSet<_> = lines.flat_map(|it| it.as_bytes().chunks(TAG)).collect();
    let changed = (things.iter()).filter(|it| !tags.contains(&it.line().as_bytes()[..TAG]));
    let mut changes =
        Vec::from_iter(changed.map(|it| phrase(&it.key) + " changed or is new to it"));
    if changes.is_empty() {
        changes.push("something that it depended on indirectly changed or is gone".to_owned());
    }
    changes
}

#[cfg(test)]
mod tests {
    use super::*;

    fn functions(count: usize, edited: usize) -> Cover {
        let mut cover = Cover::default();
        for at in 0..count {
            cover.add(
                Kind::Function,
                &format!("f{at}"),
                (at == edited).to_string(),
            );
        }
        cover
    }

    fn changes(old: &Cover, new: &Cover) -> Vec<String> {
        new.changes(&old.stored().into_iter().collect(), |it| it == "absent")
    }

    #[test]
    fn a_large_entry_stays_short_and_still_names_what_changed() {
        let signed = functions(500, 500);
        let stored = signed.stored();
        let lines: usize = stored.iter().map(|it| it.1.lines().count()).sum();
        assert_eq!(lines, 41);
        assert!(changes(&signed, &signed).is_empty());
        assert_eq!(
            changes(&signed, &functions(500, 3)),
            ["the function `f3` changed"]
        );
        assert_eq!(
            changes(&signed, &functions(500, 400)),
            ["the function `f400` changed or is new to it"]
        );
        assert_eq!(
            changes(&signed, &functions(499, 500)),
            ["something that it depended on indirectly changed or is gone"]
        );
    }

    #[test]
    fn the_order_in_which_things_are_reached_does_not_count() {
        let mut backwards = Cover::default();
        for at in (0..50).rev() {
            backwards.add(Kind::Function, &format!("f{at}"), "false");
        }
        assert!(changes(&functions(50, 50), &backwards).is_empty());
    }

    #[test]
    fn only_a_dependent_that_is_not_built_may_be_missing() {
        let mut signed = functions(1, 1);
        signed.add(Kind::Dependent, "absent", "");
        signed.add(Kind::Dependent, "present", "");
        assert_eq!(
            changes(&signed, &functions(1, 1)),
            ["it no longer depends on the code that it may call in the crate `present`"]
        );
        assert_eq!(changes(&functions(1, 1), &signed).len(), 2);
    }

    #[test]
    fn an_entry_that_covers_nothing_is_stale() {
        assert_eq!(
            changes(&Cover::default(), &functions(1, 1)),
            ["it now depends on the function `f0`"]
        );
    }
}
