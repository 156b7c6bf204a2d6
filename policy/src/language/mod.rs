//! Languages of finite and infinite words, over letters that are only numbers.

/// Less than [`Automaton::letters`].
pub type Letter = u32;
/// A position in [`Automaton::states`], or a row of a [`Table`].
pub type StateId = u32;

pub const MOST_STATES: usize = 20_000;
pub const MOST_LETTERS: usize = 4_096;

/// An operation was given up at a limit. The text is a lowercase phrase that names the limit.
#[derive(Clone, Debug, thiserror::Error)]
#[error("{0}")]
pub struct TooLarge(pub String);

/// A nondeterministic automaton. It accepts a finite word that can end in a final state, and an
/// infinite one that can pass recurring states for ever.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Automaton {
    pub letters: u32,
    pub starts: Vec<StateId>,
    pub states: Vec<State>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct State {
    pub edges: Vec<(Letter, StateId)>,
    pub is_final: bool,
    pub is_recurring: bool,
}

/// The prefix, and then the cycle for ever. It is finite if the cycle is empty.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Word {
    pub prefix: Vec<Letter>,
    pub cycle: Vec<Letter>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Regex {
    /// Any one of these.
    Letters(Vec<Letter>),
    /// With no parts it is the empty word.
    Sequence(Vec<Regex>),
    Choice(Vec<Regex>),
    /// At least so many times, and at most so many.
    Repeat(Box<Regex>, u32, Option<u32>),
    /// For ever. As finite words it has those of `*`, so a program may exit between two rounds.
    /// Nothing follows it in a sequence.
    Omega(Box<Regex>),
}

/// Part of a map: these letters, in a row, become any word of a regex that has no `Omega`.
#[derive(Clone, Debug)]
pub struct Rule {
    pub from: Vec<Letter>,
    pub to: Regex,
}

/// The least deterministic automaton of the prefixes of a language. It starts in state 0.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Table {
    /// By state and letter. `None` if no accepted word goes on so.
    pub next: Vec<Vec<Option<StateId>>>,
    /// By state: whether the word so far is accepted.
    pub may_end: Vec<bool>,
}

#[allow(unused_variables)]
impl Automaton {
    /// A regex without `Omega` says nothing of runs that never end. So it also gets each infinite
    /// word whose prefixes can all be completed.
    pub fn from_regex(letters: u32, regex: &Regex) -> Result<Self, TooLarge> {
        todo!()
    }
    pub fn accepts(&self, word: &Word) -> bool {
        todo!()
    }
    /// A short word of the language, and a finite one if there is any.
    pub fn example(&self) -> Option<Word> {
        todo!()
    }
    /// The same language, without useless states and with like ones merged.
    #[must_use]
    pub fn reduced(&self) -> Self {
        todo!()
    }
    pub fn union(&self, other: &Self) -> Result<Self, TooLarge> {
        todo!()
    }
    pub fn intersection(&self, other: &Self) -> Result<Self, TooLarge> {
        todo!()
    }
    /// Every other word, finite or infinite.
    pub fn complement(&self) -> Result<Self, TooLarge> {
        todo!()
    }
    /// A short word that this accepts and `other` does not.
    pub fn difference(&self, other: &Self) -> Result<Option<Word>, TooLarge> {
        todo!()
    }
    /// Only the infinite words.
    #[must_use]
    pub fn infinite_part(&self) -> Self {
        todo!()
    }
    /// Every interleaving of a word of each. An infinite word may starve the other.
    pub fn shuffle(&self, other: &Self) -> Result<Self, TooLarge> {
        todo!()
    }
    /// The image under a map to an alphabet of `letters`. A word is read from the left, and at each
    /// place the longest rule that fits is used; rules with the same left side are alternatives.
    /// Each letter has a rule of its own. An infinite word may become a finite one.
    pub fn map(&self, letters: u32, rules: &[Rule]) -> Result<Self, TooLarge> {
        todo!()
    }
    /// The words over `images.len()` letters that are accepted once each letter is replaced by its
    /// image. An empty image ignores the letter, and `None` forbids it.
    pub fn preimage(&self, images: &[Option<Vec<Letter>>]) -> Result<Self, TooLarge> {
        todo!()
    }
    /// The empty language has one state, with no way on and no end.
    pub fn table(&self) -> Result<Table, TooLarge> {
        todo!()
    }
    /// The infinite words that the table lets through but the language lacks. With none, only
    /// prefixes and ends need judging.
    pub fn stalls(&self) -> Result<Option<Self>, TooLarge> {
        todo!()
    }
}
