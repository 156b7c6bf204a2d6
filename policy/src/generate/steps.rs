//! Writes what the monitors do at a trigger.
//!
//! The user's guards, arguments and conditions run before a monitor's lock is taken. They may
//! therefore take locks of their own, and call what is monitored.

use super::clauses::{input, is_of_function, whole_checks};
use super::text::{Text, one_line, tuple};
use super::{Module, rust};
use crate::bind::{Action, BoundTrigger, Case, Input, Machine};
use crate::syntax::{Change, Comparison, Condition};

impl Module<'_> {
    /// Statements that return early with a breach.
    pub(super) fn fire(&self, out: &mut Text, position: usize) {
        let bound = &self.enforcement.triggers[position];
        let trigger = &bound.trigger;
        let mut checked = whole_checks(self.enforcement, position);
        checked.retain(|it| it.is_monitored && is_of_function(&trigger.moment));
        let firing = Firing {
            module: self,
            bound,
            checked: checked.iter().map(|it| it.fact).collect(),
        };
        let monitors = self
            .enforcement
            .machines
            .iter()
            .filter(|it| it.is_monitored);
        let inputs = Vec::from_iter(monitors.filter_map(|it| Some((it, input(it, position)?))));
        let guard = rust::guard(trigger);
        if let Some(guard) = &guard {
            out.open(format!("if {guard} {{"));
        }
        let reads = |case: &Case| !case.facts.is_empty() || firing.actions(case).next().is_some();
        let reads = |input: &Input| !input.keys.is_empty() || input.cases.iter().any(reads);
        if !trigger.arguments.is_empty() && inputs.iter().any(|it| reads(it.1)) {
            out.line(self.names.bind_arguments(trigger));
        }
        for (machine, input) in inputs {
            firing.choose(out, machine, input);
        }
        if guard.is_some() {
            out.close("}");
        }
    }
}

struct Firing<'a> {
    module: &'a Module<'a>,
    bound: &'a BoundTrigger,
    /// The facts that clauses of their own have checked by now.
    checked: Vec<usize>,
}

impl Firing<'_> {
    fn actions<'a>(&self, case: &'a Case) -> impl Iterator<Item = &'a Action> {
        case.actions.iter().filter(|action| match action {
            Action::Check {
                condition: Condition::Rust(_),
                facts,
                ..
            } => !self.checked.contains(&facts[0]),
            _ => true,
        })
    }

    fn fact(&self, fact: usize) -> String {
        self.module.names.fact(&self.bound.facts[fact])
    }

    fn choose(&self, out: &mut Text, machine: &Machine, input: &Input) {
        if let [only] = input.cases.as_slice() {
            return self.step(out, machine, input, only);
        }
        for (position, case) in input.cases.iter().enumerate() {
            let facts = case.facts.iter().map(|it| match self.fact(*it) {
                fact if case.facts.len() == 1 && !fact.contains('{') => fact,
                fact => rust::operand(fact),
            });
            let condition = Vec::from_iter(facts).join(" && ");
            match position {
                0 => out.open(format!("if {condition} {{")),
                _ if condition.is_empty() => out.turn("} else {"),
                _ => out.turn(&format!("}} else if {condition} {{")),
            }
            self.step(out, machine, input, case);
        }
        out.close("}");
    }

    fn step(&self, out: &mut Text, machine: &Machine, input: &Input, case: &Case) {
        let names = &self.module.names;
        let (monitor, memory) = (&names.monitor, &names.memory);
        let (mut actions, mut count) = (Vec::new(), 0);
        for action in self.actions(case) {
            actions.push(match action {
                Action::Change(change) => self.change(change),
                Action::Check {
                    event,
                    text,
                    condition,
                    facts,
                } => {
                    let mut walk = Walk {
                        out,
                        facts: facts.iter(),
                        count: &mut count,
                    };
                    let holds = self.condition(&mut walk, condition, &[]).value;
                    let text = one_line(&format!("{event} = {text}"));
                    format!("{monitor}::check({holds}, {text:?})?;")
                }
            });
        }
        let (name, letter) = (self.module.static_of(machine), case.letter);
        let keys = input.keys.iter();
        let keys =
            Vec::from_iter(keys.map(|it| format!("{monitor}::owned({})", names.argument(*it))));
        let call = match keys.is_empty() {
            true => format!("{name}.step({letter}"),
            false => format!("{name}.step_for({}, {letter}", tuple(&keys)),
        };
        if actions.is_empty() {
            return out.line(format!("{call}, {monitor}::no_actions)?;"));
        }
        out.open(format!("{call}, |{memory}| {{"));
        actions.iter().for_each(|it| out.line(it));
        out.line(format!("{monitor}::ok()"));
        out.close("})?;");
    }

    fn change(&self, change: &Change) -> String {
        let (names, memory) = (&self.module.names, &self.module.names.memory);
        let counter = |name: &str| format!("{memory}.counter_{name}");
        let set =
            |name: &str, verb, at| format!("{memory}.set_{name}.{verb}({});", names.argument(at));
        match change {
            Change::Add(name, by) => {
                format!("{0} = {0}.saturating_add({by});", counter(&name.text))
            }
            Change::Subtract(name, by) => {
                format!("{0} = {0}.saturating_sub({by});", counter(&name.text))
            }
            Change::Assign(name, to) => format!("{} = {to};", counter(&name.text)),
            Change::Insert(name, at) => set(&name.text, "insert", *at),
            Change::Remove(name, at) => set(&name.text, "remove", *at),
        }
    }

    /// Writes a `let` for each part in Rust. That part runs only if all of `reached` hold, as it
    /// would under `&&` and `||` if the counters and sets to its left decided nothing.
    fn condition(&self, walk: &mut Walk, condition: &Condition, reached: &[String]) -> Part {
        let (names, memory) = (&self.module.names, &self.module.names.memory);
        let (operands, is_all) = match condition {
            Condition::Count(name, comparison, bound) => {
                let (name, sign) = (&name.text, sign(*comparison));
                return Part::unknown(format!("{memory}.counter_{name} {sign} {bound}"));
            }
            Condition::Contains(name, at) => {
                let (name, argument) = (&name.text, names.argument(*at));
                return Part::unknown(format!("{memory}.set_{name}.contains({argument})"));
            }
            Condition::Rust(_) => {
                let fact = self.fact(*walk.facts.next().expect("each has its fact"));
                let local = names.fresh(&format!("holds_{}", walk.count));
                *walk.count += 1;
                walk.out.line(match reached.is_empty() {
                    true => format!("let {local} = {fact};"),
                    false => format!(
                        "let {local} = {} && {};",
                        reached.join(" && "),
                        rust::operand(fact)
                    ),
                });
                return Part {
                    if_true: Some(local.clone()),
                    if_false: Some(format!("!{local}")),
                    value: local,
                };
            }
            Condition::Not(inner) => {
                let inner = self.condition(walk, inner, reached);
                return Part {
                    value: format!("!{}", rust::operand(inner.value)),
                    if_true: inner.if_false,
                    if_false: inner.if_true,
                };
            }
            Condition::All(operands) => (operands, true),
            Condition::Any(operands) => (operands, false),
        };
        let (mut values, mut going_on, mut stopping) = (Vec::new(), Vec::new(), Vec::new());
        for operand in operands {
            let part = self.condition(walk, operand, &[reached, &going_on].concat());
            let (goes_on, stops) = match is_all {
                true => (part.if_true, part.if_false),
                false => (part.if_false, part.if_true),
            };
            going_on.extend(goes_on);
            stopping.push(stops);
            values.push(match operand {
                Condition::All(_) | Condition::Any(_) => format!("({})", part.value),
                _ => part.value,
            });
        }
        let to_end = (!going_on.is_empty()).then(|| format!("({})", going_on.join(" && ")));
        let stopping: Option<Vec<_>> = stopping.into_iter().collect();
        let stopped = stopping.map(|it| format!("({})", it.join(" || ")));
        let (sign, if_true, if_false) = match is_all {
            true => (" && ", to_end, stopped),
            false => (" || ", stopped, to_end),
        };
        Part {
            value: values.join(sign),
            if_true,
            if_false,
        }
    }
}

struct Walk<'a> {
    out: &'a mut Text,
    facts: std::slice::Iter<'a, usize>,
    /// Of the locals so far.
    count: &'a mut usize,
}

/// Part of a condition, as expressions.
struct Part {
    value: String,
    /// What its being true, or false, says of its parts in Rust. `None` is nothing.
    if_true: Option<String>,
    if_false: Option<String>,
}

impl Part {
    fn unknown(value: String) -> Self {
        Self {
            value,
            if_true: None,
            if_false: None,
        }
    }
}

fn sign(comparison: Comparison) -> &'static str {
    match comparison {
        Comparison::Less => "<",
        Comparison::LessOrEqual => "<=",
        Comparison::Equal => "==",
        Comparison::NotEqual => "!=",
        Comparison::GreaterOrEqual => ">=",
        Comparison::Greater => ">",
    }
}
