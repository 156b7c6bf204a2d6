//! Random formulas, and what they mean, position by position and with no automaton.

use std::fmt;

use fastrand::Rng;
use orhalt_policy::language::Word;

pub const ATOMS: [&str; 3] = ["a", "b", "c"];

#[derive(Clone)]
pub enum Tree {
    Constant(bool),
    Atom(usize),
    Not(Box<Tree>),
    Next(usize, Box<Tree>),
    /// `F` or `G`, with bounds.
    Within(char, usize, Option<usize>, Box<Tree>),
    Binary(&'static str, Box<Tree>, Box<Tree>),
}

impl fmt::Display for Tree {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Constant(value) => write!(out, "{value}"),
            Self::Atom(atom) => write!(out, "{}", ATOMS[*atom]),
            Self::Not(it) => write!(out, "!{it}"),
            Self::Next(1, it) => write!(out, "X {it}"),
            Self::Next(steps, it) => write!(out, "X[{steps}] {it}"),
            Self::Within(name, 0, None, it) => write!(out, "{name} {it}"),
            Self::Within(name, least, None, it) => write!(out, "{name}[{least}:] {it}"),
            Self::Within(name, least, Some(most), it) => write!(out, "{name}[{least}:{most}] {it}"),
            Self::Binary(name, left, right) => write!(out, "({left} {name} {right})"),
        }
    }
}

impl Tree {
    /// Parts come again from `seen`, since most simplifications need that.
    pub fn random(rng: &mut Rng, size: usize, seen: &mut Vec<Self>) -> Self {
        if size <= 1 {
            return match rng.u8(..12) {
                0 => Self::Constant(rng.bool()),
                1..4 if !seen.is_empty() => seen[rng.usize(..seen.len())].clone(),
                _ => Self::Atom(rng.usize(..ATOMS.len())),
            };
        }
        let (kind, name, least) = (rng.u8(..16), ['F', 'G'][rng.usize(..2)], rng.usize(..3));
        let split = if kind < 8 {
            size - 1
        } else {
            rng.usize(1..size)
        };
        let first = Box::new(Self::random(rng, split, seen));
        let tree = match kind {
            0 | 1 => Self::Not(first),
            2 | 3 => Self::Next([1, 1, 1, 0, 2][rng.usize(..5)], first),
            4..7 => Self::Within(name, 0, None, first),
            7 => Self::Within(
                name,
                least,
                (rng.u8(..4) > 0).then(|| least + rng.usize(..3)),
                first,
            ),
            _ => {
                let names = ["&", "&", "|", "|", "->", "<->", "xor", "U", "W", "R", "M"];
                let second = Box::new(Self::random(rng, size - 1 - split, seen));
                Self::Binary(names[rng.usize(..names.len())], first, second)
            }
        };
        if size <= 4 {
            seen.push(tree.clone());
        }
        tree
    }

    /// `holds` tells whether an atom holds of a letter.
    pub fn is_met(&self, word: &Word, holds: &dyn Fn(usize, u32) -> bool) -> bool {
        self.values(word, holds)[0]
    }

    /// By position. The empty word has one entry, though it has no position.
    fn values(&self, word: &Word, holds: &dyn Fn(usize, u32) -> bool) -> Vec<bool> {
        let letters = [&word.prefix[..], &word.cycle].concat();
        let length = letters.len();
        let after = |at: &usize| match at + 1 {
            next if next < length => Some(next),
            _ => (!word.cycle.is_empty()).then_some(word.prefix.len()),
        };
        // Long enough for each position to come up after any bound.
        let from =
            |at: usize| std::iter::successors((at < length).then_some(at), after).take(length + 5);
        let each = |value: &dyn Fn(usize) -> bool| (0..length.max(1)).map(value).collect();
        let until = |at, hold: &dyn Fn(usize) -> bool, goal: &dyn Fn(usize) -> bool| {
            from(at)
                .find(|it| goal(*it) || !hold(*it))
                .is_some_and(goal)
        };
        match self {
            Self::Constant(value) => each(&|_| *value),
            Self::Atom(atom) => each(&|at| at < length && holds(*atom, letters[at])),
            Self::Not(it) => it.values(word, holds).iter().map(|it| !it).collect(),
            Self::Next(0, it) => it.values(word, holds),
            Self::Next(steps, it) => {
                let inner = it.values(word, holds);
                each(&|at| from(at).nth(*steps).is_some_and(|it| inner[it]))
            }
            Self::Within(name, least, most, it) => {
                let inner = it.values(word, holds);
                let span = |at| {
                    from(at)
                        .take(most.map_or(usize::MAX, |it| it + 1))
                        .skip(*least)
                };
                match name {
                    'F' => each(&|at| span(at).any(|it| inner[it])),
                    _ => each(&|at| span(at).all(|it| inner[it])),
                }
            }
            Self::Binary(name, left, right) => {
                let (left, right) = (left.values(word, holds), right.values(word, holds));
                each(&|at| match *name {
                    "&" => left[at] && right[at],
                    "|" => left[at] || right[at],
                    "->" => !left[at] || right[at],
                    "<->" => left[at] == right[at],
                    "xor" => left[at] != right[at],
                    "U" => until(at, &|it| left[it], &|it| right[it]),
                    "W" => {
                        until(at, &|it| left[it], &|it| right[it]) || from(at).all(|it| left[it])
                    }
                    "R" => !until(at, &|it| !left[it], &|it| !right[it]),
                    _ => until(at, &|it| right[it], &|it| left[it] && right[it]),
                })
            }
        }
    }
}
