//! A struct that implements the machine, and what its methods owe.

use std::collections::{BTreeMap, BTreeSet};

use super::{DERIVE, Writer, doc, listed, step_obligation};
use crate::expression::{Read, Time};
use crate::mapping::{Occasion, Predicate};
use crate::model::{Claim, Role};

impl Writer<'_> {
    pub(super) fn having(&self, is_wanted: impl Fn(Role) -> bool) -> Vec<usize> {
        Vec::from_iter(
            self.machine
                .ids()
                .filter(|it| is_wanted(self.machine.variables[*it].role)),
        )
    }

    /// The monitored variables that `new` takes.
    pub(super) fn unknown_at_start(&self) -> Vec<usize> {
        let mut monitored = self.having(|it| it == Role::Monitored);
        monitored.retain(|it| self.machine.variables[*it].initial.is_none());
        monitored
    }

    /// An input event as a pattern or a value, with each argument as `value` writes it.
    pub(super) fn event(&self, event: usize, value: impl Fn(usize) -> String) -> String {
        let name = format!("{}::{}", self.type_named("Event"), self.now(event));
        let arguments = listed(self.machine.arguments(event).map(value));
        format!("{name}({arguments})")
            .trim_end_matches("()")
            .to_owned()
    }

    /// Writes the types and the methods. Gives the predicates that these name.
    pub(super) fn step(&mut self) -> Vec<Predicate> {
        let machine = self.machine;
        let [own, inputs, events] = ["Machine", "Inputs", "Event"].map(|it| self.type_named(it));
        let fields = |ids: Vec<usize>| {
            let field = |id: usize| {
                format!(
                    "{} pub {},",
                    doc(&machine.variables[id].text),
                    self.typed((id, Time::Now))
                )
            };
            ids.into_iter().map(field).collect::<String>()
        };
        let mut given = fields(self.having(|it| it == Role::Monitored));
        let mut items = Vec::new();
        if machine.input_events().next().is_some() {
            let variants = machine.input_events().map(|id| {
                let variant = self.event(id, |it| self.ty(it));
                format!(
                    "{} {}",
                    doc(&machine.variables[id].text),
                    &variant[events.len() + 2..]
                )
            });
            items.push(format!(
                "{DERIVE} pub enum {events} {{ {} }}",
                listed(variants)
            ));
            given += &format!("pub {}: Option<{events}>,", self.fresh("event"));
        }
        let about = doc("What the environment gives in one step.");
        items.push(format!(
            "{about} {DERIVE} pub struct {inputs} {{ {given} }}"
        ));
        let about = doc("The variables after a step, and the output events of that step.");
        items.push(format!(
            "{about} {DERIVE} pub struct {own} {{ {} }}",
            fields(self.having(|it| it != Role::Input))
        ));
        let predicates = self.step_predicates(&own, &inputs);
        items.push(format!(
            "impl {own} {{ {} {} }}",
            self.constructor(),
            self.method(&inputs, &predicates)
        ));
        self.items.extend(items);
        predicates
    }

    /// Works out every variable from those for which `source` has an expression, and gives `Self`.
    fn construction(&self, is_start: bool, source: impl Fn(Read) -> String) -> String {
        let fields = self.having(|it| it != Role::Input);
        let wanted = BTreeSet::from_iter(fields.iter().map(|it| (*it, Time::Now)));
        let bindings = self.bindings(wanted, &|it| it.1 == Time::Old, &[], is_start);
        let sources = bindings
            .inputs
            .iter()
            .map(|it| (self.machine.local(*it), source(*it)));
        let lets: String = sources
            .filter(|it| it.0 != it.1)
            .map(|(name, value)| format!("let {name} = {value};"))
            .collect();
        format!("{lets} {}", bindings.statements)
    }

    fn literal(&self) -> String {
        format!(
            "Self {{ {} }}",
            listed(
                self.having(|it| it != Role::Input)
                    .into_iter()
                    .map(|it| self.now(it))
            )
        )
    }

    fn constructor(&self) -> String {
        let parameters = listed(
            self.unknown_at_start()
                .into_iter()
                .map(|it| self.typed((it, Time::Now))),
        );
        let lets = self.construction(true, |(id, _)| {
            let variable = &self.machine.variables[id];
            (variable.initial).map_or_else(
                || self.now(id),
                |it| self.machine.rust_value(variable.ty, it),
            )
        });
        let about = doc("The machine at the start.");
        format!(
            "{about} pub fn new({parameters}) -> Self {{ {lets} {} }}",
            self.literal()
        )
    }

    fn method(&self, inputs: &str, predicates: &[Predicate]) -> String {
        let lets = self.construction(false, |it| self.source(it, "self", ""));
        let attributes = predicates.iter().rev().map(|it| match it.is_definition {
            true => format!("#[orhalt::satisfies({:?}, \"no_panic\")]", it.name),
            false => format!("#[orhalt::requires({:?})]", it.name),
        });
        let (attributes, name): (String, _) = (attributes.collect(), self.fresh("inputs"));
        format!(
            "{} {attributes} pub fn step(&mut self, {name}: &{inputs}) {{ {lets} *self = {}; }}",
            doc("Takes one step."),
            self.literal()
        )
    }

    /// Where a value is, given the names of the machine before a step and after it.
    fn source(&self, (id, time): Read, old: &str, new: &str) -> String {
        let (variable, name, inputs) = (
            &self.machine.variables[id],
            self.now(id),
            self.fresh("inputs"),
        );
        let event = format!("{inputs}.{}", self.fresh("event"));
        match (time, variable.role, variable.event) {
            (Time::Old, ..) => format!("{old}.{name}"),
            (_, Role::Monitored, _) => format!("{inputs}.{name}"),
            (_, Role::Input, None) => format!(
                "matches!({event}, Some({}))",
                self.event(id, |_| "_".to_owned())
            ),
            (_, Role::Input, Some(owner)) => {
                let pattern = self.event(owner, |it| {
                    if it == id {
                        name.clone()
                    } else {
                        "_".to_owned()
                    }
                });
                format!(
                    "match {event} {{ Some({pattern}) => {name}, _ => {} }}",
                    self.absent(id)
                )
            }
            _ => format!("{new}.{name}"),
        }
    }

    /// That a step is as the tables say, and before it that the assumptions hold, if there are any.
    fn step_predicates(&self, own: &str, inputs: &str) -> Vec<Predicate> {
        let (machine, name) = (self.machine, step_obligation(self.machine));
        let before = format!("old_self: &{own}, {}: &{inputs}", self.fresh("inputs"));
        let predicate = |name: String, variables: Vec<usize>, claims: Vec<Claim>| {
            let is_definition = claims.is_empty();
            let is_given = |(id, time): Read| {
                time == Time::Old || is_definition || machine.variables[id].role.is_given()
            };
            let reads = claims.iter().flat_map(|it| it.condition.reads());
            let wanted = reads
                .chain(variables.iter().map(|it| (*it, Time::Now)))
                .collect();
            let mut needed = self.bindings(wanted, &is_given, &variables, false).inputs;
            let events = needed.iter().filter_map(|it| machine.variables[it.0].event);
            needed.extend(Vec::from_iter(events.map(|it| (it, Time::Now))));
            let values = needed
                .into_iter()
                .map(|it| (it, (self.source(it, "old_self", "new_self"), machine.span)));
            let monitored = self.having(|it| it == Role::Monitored && is_definition);
            let copy = |id: &usize| {
                format!(
                    "new_self.{} == {}",
                    self.now(*id),
                    self.source((*id, Time::Now), "", "")
                )
            };
            Predicate {
                name: self.fresh(&name),
                span: machine.span,
                is_definition,
                is_checker: true,
                parameters: if is_definition {
                    format!("{before}, new_self: &{own}")
                } else {
                    before.clone()
                },
                occasion: Occasion::Step(None),
                values: BTreeMap::from_iter(values),
                also: monitored.iter().map(copy).collect(),
                variables,
                claims,
            }
        };
        let mut all = vec![predicate(
            name.clone(),
            self.having(|it| !it.is_given()),
            Vec::new(),
        )];
        if !machine.assumptions.is_empty() {
            all.push(predicate(
                format!("{name}_admitted"),
                Vec::new(),
                machine.assumptions.clone(),
            ));
        }
        all
    }
}
