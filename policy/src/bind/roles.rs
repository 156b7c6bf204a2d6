//! What a binding makes of each event of a level.

use std::collections::{BTreeMap, BTreeSet};

use indexmap::IndexMap;

use crate::language::Letter;
use crate::refine::{Leaf, Level, Refinement};
use crate::syntax::{
    Binding, Change, Check, Condition, Name, Rust, Trigger, Update, counted, did_you_mean,
};
use crate::{Diagnostic, Span};

pub enum Role<'a> {
    /// An event of the program, with one trigger or more.
    Heard(Vec<&'a Trigger>),
    Check(&'a Check),
    Update(&'a Update),
    Absent(&'a (Name, String)),
}

impl Role<'_> {
    pub fn name(&self) -> &Name {
        match self {
            Self::Heard(triggers) => &triggers[0].event,
            Self::Check(check) => &check.event,
            Self::Update(update) => &update.event,
            Self::Absent(absent) => &absent.0,
        }
    }

    pub fn is_inserted(&self) -> bool {
        matches!(self, Self::Check(_) | Self::Update(_))
    }

    /// Whether an inserted event does anything with this parameter.
    pub fn reads(&self, position: usize) -> bool {
        match self {
            Self::Check(check) => parts(&check.condition).into_iter().any(|it| match it {
                Condition::Contains(_, at) => *at == position,
                Condition::Rust(rust) => mentions(rust, &check.parameters[position]),
                _ => false,
            }),
            Self::Update(update) => update.changes.iter().any(
                |it| matches!(it, Change::Insert(_, at) | Change::Remove(_, at) if *at == position),
            ),
            Self::Heard(_) | Self::Absent(_) => true,
        }
    }
}

/// What `!`, `&&` and `||` join, from left to right.
pub fn parts(condition: &Condition) -> Vec<&Condition> {
    match condition {
        Condition::Not(inner) => parts(inner),
        Condition::All(all) | Condition::Any(all) => all.iter().flat_map(parts).collect(),
        _ => vec![condition],
    }
}

/// By words and not by tokens, since a format string can name a variable too.
pub fn mentions(rust: &Rust, name: &Name) -> bool {
    let mut words = rust
        .text
        .split(|it: char| it != '_' && !it.is_alphanumeric());
    name.text != "_" && words.any(|it| it == name.text)
}

pub struct Roles<'a> {
    pub level: &'a Level,
    pub binding: &'a Binding,
    /// In the order of the alphabet.
    pub events: IndexMap<&'a str, Role<'a>>,
}

impl<'a> Roles<'a> {
    pub fn new(refinement: &'a Refinement, leaf: &'a Leaf) -> Result<Self, Diagnostic> {
        let (level, binding) = (&refinement.levels[leaf.level], &leaf.binding);
        agree(&binding.values)?;
        agree(&binding.keys)?;
        agree(&binding.sets)?;
        let mut events = IndexMap::new();
        for symbol in &level.alphabet {
            if !events.contains_key(symbol.event.as_str()) {
                let role = role(binding, &symbol.event)?;
                let role = role.ok_or_else(|| unbound(refinement, leaf, &symbol.event))?;
                check_arity(&role, symbol.values.len(), level)?;
                events.insert(symbol.event.as_str(), role);
            }
        }
        let roles = Self {
            level,
            binding,
            events,
        };
        roles.check_forbidden()?;
        Ok(roles)
    }

    pub fn of(&self, letter: Letter) -> &Role<'a> {
        &self.events[self.level.alphabet[letter as usize].event.as_str()]
    }

    pub fn letters(&self) -> std::ops::Range<Letter> {
        0..self.level.alphabet.len() as Letter
    }

    pub fn absent(&self) -> impl Iterator<Item = &'a (Name, String)> {
        self.events.values().filter_map(|it| match it {
            Role::Absent(absent) => Some(*absent),
            _ => None,
        })
    }

    /// Nothing listens for an inserted event, so it cannot be all that is left of a forbidden one.
    fn check_forbidden(&self) -> Result<(), Diagnostic> {
        let event = |it: Letter| &self.level.alphabet[it as usize].event;
        let origins = |it: Letter| self.level.origins[it as usize].iter().map(|it| &it.event);
        let edges = self.level.language.states.iter().flat_map(|it| &it.edges);
        let allowed: BTreeSet<_> = edges.map(|it| event(it.0)).collect();
        let (inserted, real): (Vec<_>, Vec<_>) =
            self.letters().partition(|it| self.of(*it).is_inserted());
        let covered: BTreeSet<_> = real.into_iter().flat_map(origins).collect();
        let is_lost = |it: &Letter| {
            !allowed.contains(event(*it)) && origins(*it).any(|it| !covered.contains(it))
        };
        // An empty language is reported as that.
        match inserted.into_iter().find(is_lost) {
            Some(letter) if !allowed.is_empty() || self.level.language.example().is_some() => {
                let (Name { text, span }, policy) =
                    (self.of(letter).name(), &self.level.policy.text);
                let message = format!("`{policy}` forbids `{text}`, so it cannot be inserted");
                let help = "bind it to the program with `on`, or declare it `absent`";
                Err(Diagnostic::new(*span, message).help(help))
            }
            _ => Ok(()),
        }
    }
}

/// Joined bindings may repeat each other, but not differ.
fn agree(declarations: &[(Name, Rust)]) -> Result<(), Diagnostic> {
    let mut firsts = BTreeMap::new();
    for (name, rust) in declarations {
        let first = *firsts.entry(&name.text).or_insert(rust);
        if first.text != rust.text {
            let message = format!("two bindings disagree about `{}`", name.text);
            let error = Diagnostic::new(rust.span, message).note(first.span, "this is the other");
            return Err(error.help("remove one of them"));
        }
    }
    Ok(())
}

fn role<'a>(binding: &'a Binding, event: &str) -> Result<Option<Role<'a>>, Diagnostic> {
    let triggers = binding.triggers.iter().filter(|it| it.event.text == event);
    let heard = Some(Vec::from_iter(triggers)).filter(|it| !it.is_empty());
    let mut roles = (heard.map(Role::Heard).into_iter())
        .chain(binding.checks.iter().map(Role::Check))
        .chain(binding.updates.iter().map(Role::Update))
        .chain(binding.absent.iter().map(Role::Absent))
        .filter(|it| it.name().text == event);
    match (roles.next(), roles.next()) {
        (Some(first), Some(second)) => {
            let message = format!("`{event}` is bound in two ways");
            let error = Diagnostic::new(second.name().span, message);
            let error = error.note(first.name().span, "this is the other");
            Err(error.help("remove one of them"))
        }
        (role, _) => Ok(role),
    }
}

fn unbound(refinement: &Refinement, leaf: &Leaf, event: &str) -> Diagnostic {
    let (level, binding) = (&refinement.levels[leaf.level], &leaf.binding);
    let policy = &level.policy.text;
    let message = format!("the event `{event}` of `{policy}` is not bound");
    let Some(last) = leaf.bindings.last() else {
        let help = "end the configuration with a binding, as in `then program`";
        return Diagnostic::new(refinement.span, message).help(help);
    };
    let mut spare = (binding.triggers.iter().map(|it| &it.event))
        .chain(binding.checks.iter().map(|it| &it.event))
        .chain(binding.updates.iter().map(|it| &it.event))
        .chain(binding.absent.iter().map(|it| &it.0))
        .filter(|name| level.alphabet.iter().all(|it| it.event != name.text));
    let mut error =
        Diagnostic::new(last.span, message).note(refinement.span, "it is enforced here");
    if let Some((span, text)) =
        spare.find_map(|it| Some((it.span, did_you_mean(&it.text, [event])?)))
    {
        error = error.note(span, text);
    }
    let mut edges = level.language.states.iter().flat_map(|it| &it.edges);
    if let Some(step) = &level.step
        && edges.all(|it| level.alphabet[it.0 as usize].event != event)
    {
        let text = format!("`{event}` is forbidden after this, so it must be heard or mapped away");
        error = error.note(step.span, text);
    }
    error.help(format!(
        "add `on call path => {event};`, a `check` or a `do`; or `absent {event} \"reason\";` if the \
         program has no such operation"
    ))
}

fn check_arity(role: &Role, arity: usize, level: &Level) -> Result<(), Diagnostic> {
    let given: Vec<(usize, Span)> = match role {
        Role::Heard(all) => {
            Vec::from_iter(all.iter().map(|it| (it.arguments.len(), it.event.span)))
        }
        Role::Check(it) => vec![(it.parameters.len(), it.event.span)],
        Role::Update(it) => vec![(it.parameters.len(), it.event.span)],
        Role::Absent(_) => Vec::new(),
    };
    let Some((has, span)) = given.into_iter().find(|it| it.0 != arity) else {
        return Ok(());
    };
    let (event, takes) = (&role.name().text, counted(arity, "argument"));
    let message = format!(
        "`{event}` takes {takes} in `{}`, but has {has}",
        level.policy.text
    );
    let last = level.step.as_ref().unwrap_or(&level.policy);
    let error = Diagnostic::new(span, message).note(last.span, "this gives the last level");
    Err(error.help("change the binding, or the event's parameters with a map"))
}
