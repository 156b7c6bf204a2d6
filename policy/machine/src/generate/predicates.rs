//! `#[defines]` and `#[checks]` functions that say what the tables say.

use std::collections::BTreeSet;

use orhalt_policy::Diagnostic;

use super::{Writer, doc, listed, tupled};
use crate::expression::{Read, Time};
use crate::mapping::{Occasion, Predicate};
use crate::model::Role;

impl Writer<'_> {
    pub(super) fn predicate(&mut self, predicate: &Predicate) -> Result<(), Diagnostic> {
        let (machine, name) = (self.machine, &predicate.name);
        let body = self.body(predicate)?;
        let variables = predicate.variables.iter().map(|it| &machine.variables[*it]);
        let variables = Vec::from_iter(
            variables
                .filter(|it| it.event.is_none())
                .map(|it| format!("`{}`", it.name)),
        );
        let mut sentences = Vec::new();
        if !variables.is_empty() {
            let when = match predicate.occasion {
                Occasion::Start => " at the start".to_owned(),
                Occasion::Step(Some(event)) => format!(" on `{}`", machine.variables[event].name),
                Occasion::Step(None) => String::new(),
            };
            let verb = if variables.len() == 1 { "is" } else { "are" };
            sentences.push(format!(
                "{} {verb} as the machine `{}` says{when}.",
                listed(variables),
                machine.name
            ));
        }
        sentences.extend(predicate.claims.iter().map(|it| match it.text.as_str() {
            "" => format!(
                "As the machine `{}` has it, {} holds.",
                machine.name,
                it.title()
            ),
            text => text.to_owned(),
        }));
        let (about, parameters) = (doc(&sentences.join(" ")), &predicate.parameters);
        let attribute = if predicate.is_definition {
            "defines"
        } else {
            "checks"
        };
        self.items.push(format!(
            "{about} #[orhalt::{attribute}({name:?})] fn {name}({parameters}) -> bool {{ {body} }}"
        ));
        if predicate.is_definition && predicate.is_checker {
            let names = parameters
                .split(',')
                .filter_map(|it| Some(it.split_once(':')?.0.to_owned()));
            let (checker, arguments) = (self.fresh(&format!("{name}_checker")), listed(names));
            self.items.push(format!("{about} #[orhalt::checks({name:?})] fn {checker}({parameters}) -> bool {{ {name}({arguments}) }}"));
        }
        Ok(())
    }

    fn body(&self, predicate: &Predicate) -> Result<String, Diagnostic> {
        let (machine, is_start) = (self.machine, predicate.occasion == Occasion::Start);
        if let Some(claim) = predicate
            .claims
            .iter()
            .find(|it| is_start && it.is_about_steps())
        {
            let message = format!(
                "{} is about steps, and says nothing of the start",
                claim.title()
            );
            return Err(Diagnostic::new(predicate.span, message));
        }
        let compared = predicate.variables.iter().map(|it| (*it, Time::Now));
        let claimed = predicate.claims.iter().flat_map(|it| it.condition.reads());
        let events = predicate
            .values
            .keys()
            .filter_map(|it| machine.variables[it.0].event);
        let wanted = BTreeSet::from_iter(
            compared
                .clone()
                .chain(claimed)
                .chain(events.map(|it| (it, Time::Now))),
        );
        if let Some(read) = compared
            .into_iter()
            .find(|it| !predicate.values.contains_key(it))
        {
            return Err(self.lacks(predicate, read));
        }
        let is_given = |read| predicate.values.contains_key(&read);
        let bindings = self.bindings(wanted, &is_given, &predicate.variables, is_start);
        if let Some((read, (_, span))) = predicate
            .values
            .iter()
            .find(|it| !bindings.inputs.contains(it.0))
        {
            let message = format!(
                "nothing that `{}` says reads `{}`",
                predicate.name,
                machine.show_read(*read)
            );
            return Err(
                Diagnostic::new(*span, message).help("name its table in `says`, or remove this")
            );
        }
        let values = bindings.inputs.iter().map(|it| self.input(predicate, *it));
        let values = values.collect::<Result<Vec<_>, _>>()?;
        let inputs = self.lets(bindings.inputs.iter().copied().zip(values).collect());
        let comparisons = predicate.variables.iter().map(|&id| {
            let comparison = format!("{} == {}", self.now(id), self.tabled(id));
            match machine.variables[id].event {
                Some(event) => format!("(!{} || {comparison})", self.now(event)),
                None => comparison,
            }
        });
        let is_alone = predicate.variables.is_empty() && predicate.claims.len() == 1;
        let claims = predicate
            .claims
            .iter()
            .map(|it| match machine.rust(&it.condition) {
                condition if is_alone => condition,
                condition => format!("({condition})"),
            });
        let all = Vec::from_iter(comparisons.chain(claims).chain(predicate.also.clone()));
        let all = if all.is_empty() {
            "true".to_owned()
        } else {
            all.join(" && ")
        };
        Ok(format!("{inputs} {} {all}", bindings.statements))
    }

    /// Binds each variable to its expression. Those whose names another expression uses, as it
    /// may for a parameter, come last and together.
    fn lets(&self, values: Vec<(Read, String)>) -> String {
        let is_used = |read: Read| {
            let name = self.machine.local(read);
            let mentions = |code: &String| {
                // A field's name is no variable.
                let words = code
                    .replace("..", " ")
                    .replace(". ", ".")
                    .replace('.', " _");
                words
                    .split(|it: char| !it.is_alphanumeric() && it != '_')
                    .any(|it| it == name)
            };
            values.iter().any(|it| it.0 != read && mentions(&it.1))
        };
        let (late, early): (Vec<_>, Vec<_>) = values.iter().partition(|it| is_used(it.0));
        let groups = early
            .chunks(1)
            .chain([&late[..]])
            .filter(|it| !it.is_empty());
        let each = groups.map(|group| {
            let names = tupled(group.iter().map(|it| self.machine.local(it.0)));
            let types = tupled(group.iter().map(|it| self.ty(it.0.0)));
            format!(
                "let {names}: {types} = {};",
                tupled(group.iter().map(|it| it.1.clone()))
            )
        });
        each.collect()
    }

    /// The mapping's value, or that of an input event which it has settled.
    fn input(&self, predicate: &Predicate, read: Read) -> Result<String, Diagnostic> {
        let variable = &self.machine.variables[read.0];
        let event = variable.event.unwrap_or(read.0);
        let occurs = predicate.occasion == Occasion::Step(Some(event));
        if let Some((value, _)) = predicate.values.get(&read) {
            // An argument has its own value only where its event occurs.
            return match predicate.values.get(&(event, Time::Now)) {
                _ if variable.event.is_none() => Ok(value.clone()),
                Some((occurs, _)) => Ok(format!(
                    "if ({occurs}) {{ {value} }} else {{ {} }}",
                    self.absent(read.0)
                )),
                None if occurs => Ok(value.clone()),
                None => Err(self.lacks(predicate, (event, Time::Now))),
            };
        }
        match variable.role {
            Role::Input if occurs && variable.event.is_none() => Ok("true".to_owned()),
            Role::Input if !occurs && !predicate.values.contains_key(&(event, Time::Now)) => {
                Ok(self.absent(read.0))
            }
            _ => Err(self.lacks(predicate, read)),
        }
    }

    fn lacks(&self, predicate: &Predicate, read: Read) -> Diagnostic {
        let key = self.machine.show_read(read);
        let error = Diagnostic::new(
            predicate.span,
            format!("`{}` needs the value of `{key}`", predicate.name),
        );
        error.help(format!("add `\"{key}\" = \"EXPRESSION\"` to its `values`"))
    }
}
