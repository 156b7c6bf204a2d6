//! Refines policies that are given as text, and compares languages by the names of their letters.
#![allow(dead_code, reason = "each test file uses a part")]

use orhalt_policy::language::{Automaton, Letter, Word};
use orhalt_policy::refine::{self, Foreign, Refinement, Symbol};
use orhalt_policy::{Diagnostic, Sources, syntax};

/// The first `enforce` of a text.
pub fn attempt(text: &str, sources: &mut Sources) -> Result<Refinement, Diagnostic> {
    let library = syntax::parse("test.policy", text, sources)?;
    refine::refine(&library, &library.enforces[0])
}

#[track_caller]
pub fn refined(text: &str) -> Refinement {
    attempt(text, &mut Sources::default()).unwrap()
}

/// Asserts that a text is refused, with a message that has `cause`, at the text `place`.
#[track_caller]
pub fn refused(text: &str, cause: &str, place: &str) -> Diagnostic {
    let mut sources = Sources::default();
    let Err(error) = attempt(text, &mut sources) else {
        panic!("it is accepted");
    };
    assert!(error.message.contains(cause), "{error:?}");
    let found = sources.text(error.span.unwrap());
    assert_eq!(found.trim_end_matches(';'), place, "{error:?}");
    error
}

#[derive(Clone)]
pub struct Language {
    pub names: Vec<String>,
    pub words: Automaton,
}

/// What the policy `p` of some definitions becomes, by the operators' definition on sets of words.
#[track_caller]
pub fn image(definitions: &str, config: &str) -> Language {
    Language::joined(
        &refined(&format!("{definitions} enforce p by {config};")),
        Foreign::Forbidden,
    )
}

/// The language of the body of a policy.
#[track_caller]
pub fn stated(body: &str) -> Language {
    image(&format!("policy p {{ {body} }}"), "monitor")
}

impl Language {
    pub fn new(alphabet: &[Symbol], words: &Automaton) -> Self {
        Self {
            names: alphabet.iter().map(Symbol::to_string).collect(),
            words: words.clone(),
        }
    }

    pub fn joined(refinement: &Refinement, foreign: Foreign) -> Self {
        let joined = refinement.joined(foreign).unwrap();
        Self::new(&joined.alphabet, &joined.language)
    }

    pub fn infinite(&self) -> Self {
        Self {
            names: self.names.clone(),
            words: self.words.infinite_part(),
        }
    }

    /// In order, and each once.
    pub fn events(&self) -> Vec<&str> {
        let mut events: Vec<_> = self
            .names
            .iter()
            .filter_map(|it| it.split('(').next())
            .collect();
        events.sort_unstable();
        events.dedup();
        events
    }

    fn letter(&self, name: &str) -> Option<Letter> {
        self.names
            .iter()
            .position(|it| it == name)
            .map(|it| it as Letter)
    }

    /// Each letter is followed by a space, and has none in it.
    #[track_caller]
    pub fn accepts(&self, prefix: &str, cycle: &str) -> bool {
        let letter = |it: &str| self.letter(&it.replace(',', ", ")).expect(it);
        let letters = |text: &str| text.split_whitespace().map(letter).collect();
        self.words.accepts(&Word {
            prefix: letters(prefix),
            cycle: letters(cycle),
        })
    }

    /// A word that only this has.
    pub fn beyond(&self, other: &Self) -> Option<String> {
        let images: Vec<_> = self
            .names
            .iter()
            .map(|it| Some(vec![other.letter(it)?]))
            .collect();
        let word = self
            .words
            .difference(&other.words.preimage(&images).unwrap())
            .unwrap()?;
        let spell = |letters: &[Letter]| -> Vec<_> {
            letters
                .iter()
                .map(|it| self.names[*it as usize].as_str())
                .collect()
        };
        Some(format!(
            "{:?} {:?}^w",
            spell(&word.prefix),
            spell(&word.cycle)
        ))
    }

    /// On finite and infinite words.
    #[track_caller]
    pub fn equals(&self, other: &Self) {
        assert_eq!(self.beyond(other), None, "only the left has this word");
        assert_eq!(other.beyond(self), None, "only the right has this word");
    }
}
