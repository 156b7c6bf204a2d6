//! Gives each inserted event to an event of the program.
//!
//! Each letter of the program gets one run of actions before it, and one of updates after it, such
//! that every word of the language is made of these blocks. So a run of the program, with its
//! actions, is in the language exactly if the run is in the language less the inserted events.

use std::collections::{BTreeMap, VecDeque};

use super::gaps::{Gap, Gaps};
use super::roles::{Role, Roles};
use crate::Diagnostic;
use crate::language::{Automaton, Letter};
use crate::syntax::Name;

/// The side of a letter. The start of a word is `After(None)`, and its end `Before(None)`.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Side {
    Before(Option<Letter>),
    After(Option<Letter>),
}

/// The actions on each side, and the gap that showed them.
type Solution<'a> = BTreeMap<Side, (&'a [Letter], Option<&'a Gap>)>;

/// The inserted letters of each letter that some word has, in order.
pub fn blocks(
    language: &Automaton,
    roles: &Roles,
) -> Result<BTreeMap<Letter, Vec<Letter>>, Diagnostic> {
    let gaps = Gaps::of(language, roles)?;
    let mut solver = Solver {
        roles,
        beside: BTreeMap::new(),
    };
    for gap in &gaps.all {
        solver.check_end(gap)?;
        for side in [Side::After(gap.after), Side::Before(gap.before)] {
            solver.beside.entry(side).or_default().push(gap);
        }
    }
    let ends = [Side::After(None), Side::Before(None)];
    let mut solution = solver.spread(ends.map(|it| (it, (&[][..], None))).into())?;
    for gap in &gaps.all {
        if !solution.contains_key(&Side::After(gap.after)) {
            solution.extend(solver.choose(gap)?);
        }
    }
    if let Some(letter) = gaps.doubled {
        let name = roles.of(letter).name();
        let message = format!(
            "`{}` can go on for ever with no event of the program",
            name.text
        );
        return Err(Diagnostic::new(name.span, message).help(ADVICE));
    }
    let mut blocks: BTreeMap<_, Vec<_>> = BTreeMap::new();
    for (Side::Before(letter) | Side::After(letter), (actions, _)) in solution {
        if let Some(letter) = letter {
            blocks.entry(letter).or_default().extend(actions);
        }
    }
    Ok(blocks)
}

const ADVICE: &str = "write a check before its event, and a `do` beside it: `a -> check a update`";

struct Solver<'a> {
    roles: &'a Roles<'a>,
    beside: BTreeMap<Side, Vec<&'a Gap>>,
}

impl<'a> Solver<'a> {
    fn first_check(&self, actions: &[Letter]) -> Option<usize> {
        (actions.iter()).position(|it| matches!(self.roles.of(*it), Role::Check(_)))
    }

    fn check_end(&self, gap: &Gap) -> Result<(), Diagnostic> {
        let (at, fault) = match (gap.after, self.first_check(&gap.inserted), gap.before) {
            (_, Some(check), None) => (check, "comes before"),
            (None, None, None) if !gap.inserted.is_empty() => (0, "stands with"),
            _ => return Ok(()),
        };
        let (name, shown) = (
            self.roles.of(gap.inserted[at]).name(),
            gap.spell(self.roles),
        );
        let (event, policy) = (&name.text, &self.roles.level.policy.text);
        let message =
            format!("`{event}` {fault} no event of the program: `{policy}` allows {shown}");
        Err(Diagnostic::new(name.span, message).help(ADVICE))
    }

    /// Where no word's start or end decides, the earlier event gets as many updates as it can.
    fn choose(&self, gap: &'a Gap) -> Result<Solution<'a>, Diagnostic> {
        let split = |at: usize| {
            self.spread([(Side::After(gap.after), (&gap.inserted[..at], Some(gap)))].into())
        };
        let most = self
            .first_check(&gap.inserted)
            .unwrap_or(gap.inserted.len());
        split(most).or_else(|error| (0..most).rev().find_map(|at| split(at).ok()).ok_or(error))
    }

    /// One side of a gap gives the other.
    fn spread(&self, mut solution: Solution<'a>) -> Result<Solution<'a>, Diagnostic> {
        let mut queue: VecDeque<_> = solution.keys().rev().copied().collect();
        while let Some(side) = queue.pop_front() {
            let (actions, reason) = solution[&side];
            for &gap in self.beside.get(&side).into_iter().flatten() {
                let (other, rest) = match side {
                    Side::After(_) => {
                        (Side::Before(gap.before), gap.inserted.strip_prefix(actions))
                    }
                    Side::Before(_) => {
                        let rest = gap.inserted.strip_suffix(actions);
                        let rest = rest.filter(|it| self.first_check(it).is_none());
                        (Side::After(gap.after), rest)
                    }
                };
                match (rest, solution.get(&other)) {
                    (None, _) => return Err(self.undetermined(side, reason, gap)),
                    (Some(rest), None) => {
                        solution.insert(other, (rest, Some(gap)));
                        queue.push_back(other);
                    }
                    (Some(rest), Some(known)) if known.0 == rest => {}
                    (_, Some((_, None))) => return Err(self.undetermined(side, reason, gap)),
                    (_, Some(known)) => return Err(self.undetermined(other, known.1, gap)),
                }
            }
        }
        Ok(solution)
    }

    fn undetermined(&self, side: Side, reason: Option<&Gap>, gap: &Gap) -> Diagnostic {
        let (Side::Before(letter) | Side::After(letter)) = side;
        let letter = letter.or(gap.before).or(gap.after);
        let name = letter.map_or(&self.roles.level.policy, |it| self.roles.of(it).name());
        let (event, policy) = (&name.text, &self.roles.level.policy.text);
        let reason = reason.unwrap_or(gap);
        let action = |it: &Letter| self.roles.of(*it).name();
        let (ones, others) = (reason.inserted.iter(), gap.inserted.iter());
        if ones.clone().map(action).eq(others.clone().map(action))
            && let Some((letter, _)) = ones.zip(others).find(|it| it.0 != it.1)
        {
            return unavailable(self.roles, *letter, name);
        }
        let (one, other) = (reason.spell(self.roles), gap.spell(self.roles));
        let message = format!(
            "`{policy}` does not determine the checks and updates of `{event}`: it allows {one} \
             and {other}"
        );
        Diagnostic::new(name.span, message).help(
            "give the event the same ones everywhere, by one rule after any shuffle; join \
             alternative checks with `||` in one condition",
        )
    }
}

pub fn unavailable(roles: &Roles, action: Letter, event: &Name) -> Diagnostic {
    let (name, heard) = (roles.of(action).name(), &event.text);
    let symbol = &roles.level.alphabet[action as usize];
    let message = format!("the arguments of `{symbol}` cannot be had from those of `{heard}`");
    let help = format!(
        "give both the same variable in one rule, as in `{0}(x) {heard}(x)`",
        name.text
    );
    let error = Diagnostic::new(name.span, message);
    error.note(event.span, "it goes with this event").help(help)
}
