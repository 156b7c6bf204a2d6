//! Chooses the values that stand for all those of a parameter.
//!
//! A later map may single out a constant, so the abstract level must have it already. Parameters
//! that a variable of some rule connects therefore share their constants, at every level.

use std::collections::{BTreeMap, BTreeSet};

use indexmap::IndexSet;
use petgraph::unionfind::UnionFind;

use super::Value;
use super::plan::{Abstract, Plan};
use crate::Link;
use crate::syntax::{Argument, Language, Pattern, Regex};

/// An event, its arity, and the position of a parameter.
type Parameter = (String, usize, usize);

pub(super) struct Domains(BTreeMap<Parameter, BTreeSet<String>>);

impl Domains {
    pub fn new(policies: &Link<Abstract>, plan: &Plan) -> Self {
        let mut scopes: Vec<Vec<&Pattern>> = Vec::new();
        for it in policies.leaves() {
            let all = match &it.policy.language {
                Language::Regex(regex) => patterns(regex),
                Language::Ltl(_, atoms) => atoms.iter().collect(),
                Language::Automaton { edges, .. } => {
                    edges.iter().flat_map(|it| patterns(&it.2)).collect()
                }
            };
            scopes.push(all);
        }
        let maps: BTreeMap<_, _> = plan.maps().iter().map(|it| (&it.0.text, it.1)).collect();
        for rule in maps.into_values().flatten() {
            scopes.push(rule.from.iter().chain(patterns(&rule.to)).collect());
        }

        let mut parameters = IndexSet::new();
        let (mut links, mut constants) = (Vec::new(), Vec::new());
        for scope in scopes {
            let mut firsts = BTreeMap::new();
            for pattern in scope {
                for (position, argument) in pattern.arguments.iter().enumerate() {
                    let arity = pattern.arguments.len();
                    let (at, _) =
                        parameters.insert_full((pattern.event.text.clone(), arity, position));
                    match argument {
                        Argument::Any => {}
                        Argument::Constant(name) => constants.push((at, &name.text)),
                        Argument::Variable(name) => {
                            links.push((at, *firsts.entry(&name.text).or_insert(at)));
                        }
                    }
                }
            }
        }
        let mut classes = UnionFind::new(parameters.len());
        for (one, other) in links {
            classes.union(one, other);
        }
        let mut named = vec![BTreeSet::new(); parameters.len()];
        for (at, constant) in constants {
            named[classes.find(at)].insert(constant.clone());
        }
        let each = parameters.into_iter().enumerate();
        Self(
            each.map(|(at, it)| (it, named[classes.find(at)].clone()))
                .collect(),
        )
    }

    /// For a parameter that is not a key. The anonymous values come first.
    pub fn values(&self, event: &str, arity: usize, position: usize) -> Vec<Value> {
        let named = self.0.get(&(event.to_owned(), arity, position));
        let constants = named.into_iter().flatten().cloned().map(Value::Constant);
        [Value::Other(0), Value::Other(1)]
            .into_iter()
            .chain(constants)
            .collect()
    }
}

/// From left to right.
pub(super) fn patterns(regex: &Regex) -> Vec<&Pattern> {
    match regex {
        Regex::Event(pattern) => vec![pattern],
        Regex::Except(patterns, _) => patterns.iter().collect(),
        Regex::Sequence(parts) | Regex::Choice(parts) => parts.iter().flat_map(patterns).collect(),
        Regex::Repeat(inner, ..) | Regex::Omega(inner) => patterns(inner),
    }
}

/// Each with its position.
pub(super) fn variables(pattern: &Pattern) -> impl Iterator<Item = (usize, &str)> {
    let each = pattern.arguments.iter().enumerate();
    each.filter_map(|(position, argument)| match argument {
        Argument::Variable(name) => Some((position, name.text.as_str())),
        _ => None,
    })
}
