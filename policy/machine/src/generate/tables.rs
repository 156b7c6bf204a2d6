//! A function for each table and chart.

use std::collections::BTreeSet;

use super::{Writer, doc, listed, tupled};
use crate::expression::{Action, Read, Time};
use crate::model::{Definition, Reaction, Table};

impl Writer<'_> {
    /// The name and the parameters of the function that gives a definition's variables, at the start
    /// or after a step.
    pub(super) fn function(
        &self,
        definition: &Definition,
        is_start: bool,
    ) -> (String, BTreeSet<Read>) {
        let (suffix, reads) = match definition {
            Definition::Table(_) => ("table", definition.reads()),
            Definition::Reaction(it) if is_start => {
                let reads = Action::flatten(&it.start)
                    .into_iter()
                    .flat_map(|it| it.expression().reads());
                (
                    "start",
                    reads.filter(|read| !it.written.contains(&read.0)).collect(),
                )
            }
            Definition::Reaction(it) => {
                let kept = it
                    .written
                    .iter()
                    .filter(|id| self.machine.variables[**id].is_kept());
                (
                    "table",
                    kept.map(|id| (*id, Time::Old))
                        .chain(definition.reads())
                        .collect(),
                )
            }
        };
        (
            self.fresh(&format!("{}_{suffix}", self.machine.name_of(definition))),
            reads,
        )
    }

    pub(super) fn definition(&mut self, definition: &Definition) {
        let variable = &self.machine.variables[definition.written()[0]];
        let names = listed(
            definition
                .written()
                .iter()
                .map(|it| format!("`{}`", self.now(*it))),
        );
        let write = |is_start, about: String, body: String| {
            let (name, reads) = self.function(definition, is_start);
            let parameters = listed(reads.into_iter().map(|it| self.typed(it)));
            let result = tupled(definition.written().iter().map(|it| self.ty(*it)));
            format!(
                "{} fn {name}({parameters}) -> {result} {{ {body} }}",
                doc(&about)
            )
        };
        let items = match definition {
            Definition::Table(table) => {
                vec![write(false, variable.text.clone(), self.table(table))]
            }
            Definition::Reaction(it) => vec![
                write(
                    true,
                    format!("Gives {names} at the start."),
                    self.reaction(it, true),
                ),
                write(
                    false,
                    format!("Gives {names} after a step. {}", variable.text),
                    self.reaction(it, false),
                ),
            ],
        };
        self.items.extend(items);
    }

    fn table(&self, table: &Table) -> String {
        let rust = |expression| self.machine.rust(expression);
        let (last, others) = table.rows.split_last().expect("a table has a row");
        let arms = others.iter().filter_map(|row| {
            Some(format!(
                "if {} {{ {} }} else ",
                rust(row.condition.as_ref()?),
                rust(&row.value)
            ))
        });
        match arms.collect::<String>() {
            arms if arms.is_empty() => rust(&last.value),
            arms => format!("{arms} {{ {} }}", rust(&last.value)),
        }
    }

    fn reaction(&self, reaction: &Reaction, is_start: bool) -> String {
        let machine = self.machine;
        let before = |id: &usize| match machine.variables[*id].initial {
            Some(value) if is_start => machine.rust_value(machine.variables[*id].ty, value),
            Some(_) => machine.local((*id, Time::Old)),
            None => self.absent(*id),
        };
        if is_start && reaction.start.is_empty() {
            return tupled(reaction.written.iter().map(before));
        }
        let locals = reaction
            .written
            .iter()
            .map(|id| format!("let mut {} = {};", self.typed((*id, Time::Now)), before(id)));
        let rules = reaction.rules.iter().map(|rule| {
            format!(
                "if {} {{ {} }}",
                machine.rust(&rule.condition),
                self.actions(&rule.actions)
            )
        });
        let body = match is_start {
            true => self.actions(&reaction.start),
            false => Vec::from_iter(rules).join(" else "),
        };
        let result = tupled(reaction.written.iter().map(|it| self.now(*it)));
        format!("{} {body} {result}", locals.collect::<String>())
    }

    fn actions(&self, actions: &[Action]) -> String {
        let each = actions.iter().map(|action| {
            let value = self.machine.rust(action.expression());
            match action {
                Action::Assign(id, _) => format!("{} = {value};", self.now(*id)),
                Action::If(_, then, otherwise) => {
                    let rest = match (&otherwise[..], self.actions(otherwise)) {
                        ([], _) => String::new(),
                        ([Action::If(..)], rest) => format!("else {rest}"),
                        (_, rest) => format!("else {{ {rest} }}"),
                    };
                    format!("if {value} {{ {} }} {rest}", self.actions(then))
                }
            }
        });
        each.collect()
    }
}
