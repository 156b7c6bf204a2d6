//! Follows a configuration from the abstract levels to the leaves.

use std::collections::{BTreeMap, BTreeSet};

use super::alphabet::{Alphabet, Events};
use super::plan::{Abstract, Plan, Step, too_many_leaves};
use super::ties::{self, Ties};
use super::values::Domains;
use super::words::{renumbered, suggest};
use super::{Leaf, Level, MOST_LEAVES, MOST_LEVELS, map, policy, too_large};
use crate::language::{self, Automaton};
use crate::syntax::{BackEnd, Binding, Name, Rule};
use crate::{Diagnostic, Link, Span};

/// A level, with what the next step and the search for losses need to know.
pub(super) struct Stage {
    pub level: Level,
    pub alphabet: Alphabet,
    /// What the steps so far make of all the abstract words, allowed or not.
    pub range: Automaton,
    /// From the letters of its parent, if a map gave it.
    pub rules: Vec<language::Rule>,
    /// By event of the parent: the shortest rule that consumes it.
    pub rule_spans: BTreeMap<String, Span>,
    pub ties: Ties,
}

/// A leaf so far.
#[derive(Clone)]
struct Branch<'a> {
    level: usize,
    bindings: Vec<(&'a Name, &'a Binding, Span)>,
    back_end: Option<(BackEnd, Span)>,
}

pub(super) struct Levels<'a> {
    domains: &'a Domains,
    pub stages: Vec<Stage>,
    /// By the name of a policy or map, and the parents. A shuffle has no name.
    known: BTreeMap<(String, Vec<usize>), usize>,
}

impl<'a> Levels<'a> {
    pub fn new(domains: &'a Domains) -> Self {
        Self {
            domains,
            stages: Vec::new(),
            known: BTreeMap::new(),
        }
    }

    pub fn root(&mut self, source: &Abstract) -> Result<usize, Diagnostic> {
        let name = &source.definition.name;
        self.share(&name.text, Vec::new(), name.span, |it| {
            policy::stage(source, it.domains)
        })
    }

    pub fn leaves(&mut self, roots: &Link<usize>, plan: &Plan) -> Result<Link<Leaf>, Diagnostic> {
        let start = |level| Branch {
            level,
            bindings: Vec::new(),
            back_end: None,
        };
        let branches = roots.replace(&mut |it| Ok::<_, Diagnostic>(Link::Leaf(start(*it))))?;
        let branches = self.apply(plan, branches)?;
        let mut maps = plan.maps();
        let mut seen = BTreeSet::new();
        maps.retain(|it| seen.insert(&it.0.text));
        maps.into_iter()
            .try_for_each(|(name, rules)| self.check_rules(name, rules))?;
        branches.replace(&mut |branch| {
            let binding = joined(branch.bindings.iter().map(|it| it.1));
            ties::check_triggers(&self.stages[branch.level], &binding)?;
            Ok(Link::Leaf(Leaf {
                level: branch.level,
                bindings: branch.bindings.iter().map(|it| it.0.clone()).collect(),
                binding,
                back_end: branch.back_end.map_or(BackEnd::Monitor, |it| it.0),
            }))
        })
    }

    /// An operator copies all that it is given, operators too. Any other step works on each leaf.
    fn apply<'b>(
        &mut self,
        plan: &Plan<'b>,
        input: Link<Branch<'b>>,
    ) -> Result<Link<Branch<'b>>, Diagnostic> {
        match plan.step {
            Step::Then => plan
                .operands
                .iter()
                .try_fold(input, |so_far, it| self.apply(it, so_far)),
            Step::Link(operator) => {
                let (mut operands, mut leaves) = (Vec::new(), 0);
                for operand in &plan.operands {
                    let output = self.apply(operand, input.clone())?;
                    leaves += output.leaves().len();
                    if leaves > MOST_LEAVES {
                        return Err(too_many_leaves(plan.span));
                    }
                    operands.push(output);
                }
                Ok(Link::Join(operator, operands))
            }
            _ => input.replace(&mut |it| self.step(plan, it.clone()).map(Link::Leaf)),
        }
    }

    fn step<'b>(
        &mut self,
        plan: &Plan<'b>,
        mut branch: Branch<'b>,
    ) -> Result<Branch<'b>, Diagnostic> {
        match (plan.step, branch.bindings.first(), branch.back_end) {
            (Step::Bind(name, binding), ..) => {
                if branch.bindings.iter().all(|it| it.0 != name) {
                    branch.bindings.push((name, binding, plan.span));
                }
            }
            (Step::BackEnd(new), _, Some((old, span))) if new != old => {
                let (old, new) = (old.keyword(), new.keyword());
                let message = format!("this branch already has the back end `{old}`");
                return Err(Diagnostic::new(plan.span, message)
                    .note(span, "it is named here")
                    .help(format!(
                        "write `BOTH({old}, {new})` or `EITHER({old}, {new})`"
                    )));
            }
            (Step::BackEnd(back_end), ..) => branch.back_end = Some((back_end, plan.span)),
            (_, Some((name, _, span)), _) => {
                let message = format!("a map cannot follow the binding `{}`", name.text);
                return Err(Diagnostic::new(plan.span, message)
                    .note(*span, "it makes the last level")
                    .help("put the binding after the maps"));
            }
            _ => branch.level = self.level(plan, branch.level)?,
        }
        Ok(branch)
    }

    /// The level that some maps make of another.
    fn level(&mut self, plan: &Plan, from: usize) -> Result<usize, Diagnostic> {
        match plan.step {
            Step::Map(name, rules) => self.share(&name.text, vec![from], plan.span, |it| {
                map::stage((from, &it.stages[from]), (name, rules), it.domains)
            }),
            Step::Then => plan
                .operands
                .iter()
                .try_fold(from, |from, it| self.level(it, from)),
            Step::Shuffle => {
                let parents = plan.operands.iter().map(|it| self.level(it, from));
                let parents: Vec<_> = parents.collect::<Result<_, _>>()?;
                self.share("", parents.clone(), plan.span, |it| {
                    it.shuffle(parents, plan.span)
                })
            }
            Step::Bind(..) | Step::BackEnd(_) | Step::Link(_) => {
                Err(Diagnostic::new(plan.span, "only maps can be shuffled")
                    .help("put operators, bindings and back ends after the shuffle, with `then`"))
            }
        }
    }

    fn share(
        &mut self,
        name: &str,
        parents: Vec<usize>,
        span: Span,
        make: impl FnOnce(&Self) -> Result<Stage, Diagnostic>,
    ) -> Result<usize, Diagnostic> {
        let key = (name.to_owned(), parents);
        if let Some(position) = self.known.get(&key) {
            return Ok(*position);
        }
        if self.stages.len() == MOST_LEVELS {
            let message = format!("this makes more than {MOST_LEVELS} levels");
            return Err(Diagnostic::new(span, message).help("enforce its parts one by one"));
        }
        self.stages.push(make(self)?);
        self.known.insert(key, self.stages.len() - 1);
        Ok(self.stages.len() - 1)
    }

    fn shuffle(&self, parents: Vec<usize>, span: Span) -> Result<Stage, Diagnostic> {
        let operands: Vec<_> = parents.iter().map(|it| &self.stages[*it]).collect();
        // An operand that is a shuffle is not spelled out, or the names would double at each level.
        let label = |it: &&Stage| match &it.level.step {
            Some(step) if it.level.parents.len() == 1 => step.text.clone(),
            _ => "(..)".to_owned(),
        };
        let text = operands
            .iter()
            .map(label)
            .collect::<Vec<_>>()
            .join(" shuffle ");
        let name = Name { text, span };
        let mut events = Events::default();
        for (name, event) in operands.iter().flat_map(|it| &it.alphabet.events) {
            events.add(name, event.clone())?;
        }
        let alphabet = Alphabet::new(events, self.domains, &name)?;
        let new = |it: &Stage| alphabet.of(&it.alphabet);
        let all = |part: fn(&Stage) -> &Automaton| {
            let moved = |it| renumbered(part(it), alphabet.letters(), &new(it));
            let next = |so_far: Automaton, it| so_far.shuffle(&moved(it)).map(|it| it.reduced());
            let all = operands[1..]
                .iter()
                .copied()
                .try_fold(moved(operands[0]), next);
            all.map_err(|it| too_large(&name, &it))
        };
        let (language, range) = (all(|it| &it.level.language)?, all(|it| &it.range)?);
        let mut origins = vec![Vec::new(); alphabet.symbols.len()];
        for operand in &operands {
            for (letter, old) in new(operand).into_iter().zip(&operand.level.origins) {
                let all = &mut origins[letter as usize];
                all.extend_from_slice(old);
                all.sort();
                all.dedup();
            }
        }
        let level = Level {
            step: Some(name),
            parents,
            alphabet: alphabet.symbols.iter().cloned().collect(),
            origins,
            language,
            ..operands[0].level.clone()
        };
        let ties = operands.iter().flat_map(|it| it.ties.clone()).collect();
        Ok(Stage {
            level,
            alphabet,
            range,
            rules: Vec::new(),
            rule_spans: BTreeMap::new(),
            ties,
        })
    }

    /// Policies that share a map may each use a part of it. A rule that none can use is a mistake.
    fn check_rules(&self, map: &Name, rules: &[Rule]) -> Result<(), Diagnostic> {
        let uses = self.known.keys().filter(|it| it.0 == map.text);
        let inputs: Vec<_> = uses
            .flat_map(|it| &it.1)
            .map(|it| &self.stages[*it].alphabet.events)
            .collect();
        for rule in rules {
            let events = || rule.from.iter().map(|it| &it.event);
            if inputs
                .iter()
                .any(|input| events().all(|it| input.contains_key(&it.text)))
            {
                continue;
            }
            let is_unknown = |name: &&Name| inputs.iter().all(|it| !it.contains_key(&name.text));
            let Some(name) = events().find(is_unknown) else {
                let message = format!("no one level that `{}` maps has all these events", map.text);
                return Err(Diagnostic::new(rule.span, message)
                    .help("each policy is mapped by itself; write a rule for the events of each"));
            };
            let known = inputs.iter().flat_map(|it| it.keys()).map(String::as_str);
            let message = format!(
                "no level that `{}` maps has an event `{}`",
                map.text, name.text
            );
            let help = suggest(&name.text, known, "the events there are");
            return Err(Diagnostic::new(name.span, message).help(help));
        }
        Ok(())
    }
}

fn joined<'a>(bindings: impl Iterator<Item = &'a Binding>) -> Binding {
    let mut all = Binding::default();
    for it in bindings.cloned() {
        all.uses.extend(it.uses);
        all.values.extend(it.values);
        all.keys.extend(it.keys);
        all.counters.extend(it.counters);
        all.sets.extend(it.sets);
        all.triggers.extend(it.triggers);
        all.checks.extend(it.checks);
        all.updates.extend(it.updates);
        all.absent.extend(it.absent);
    }
    all
}
