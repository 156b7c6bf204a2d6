//! Writes runs as scenarios, which `spec simulate` plays.

use orhalt_certificate::policy::{Block, Sort};
use orhalt_machine::Role;

use crate::binding::Binding;
use crate::runs::{End, Run};

impl Binding<'_> {
    /// `name = value`
    fn assignment(&self, at: usize, row: &[i128]) -> String {
        format!(
            "{} = {}",
            self.policy.variables[at].name,
            self.show(at, row)
        )
    }

    fn show(&self, at: usize, row: &[i128]) -> String {
        match self.policy.variables[at].sort {
            Sort::Enum(id) => self.policy.enums[id].1[row[at] as usize].clone(),
            Sort::Condition => (row[at] != 0).to_string(),
            _ => row[at].to_string(),
        }
    }

    /// The monitored variables that the interface has, with the machine's first value of each.
    fn monitored(&self) -> impl Iterator<Item = (usize, Option<i128>)> {
        let all = self
            .machine
            .variables
            .iter()
            .filter(|it| it.role == Role::Monitored);
        all.filter_map(|it| Some((self.find(&it.name)?, it.initial)))
    }

    /// All that the steps to come can depend on.
    pub fn state(&self, row: &[i128]) -> String {
        let all = self
            .policy
            .within(Block::State)
            .chain(self.monitored().map(|it| it.0));
        Vec::from_iter(all.map(|at| self.assignment(at, row))).join(", ")
    }

    /// The inputs of a step, and in a comment what it changes.
    pub fn line(&self, before: &[i128], after: &[i128]) -> String {
        let changed = |all: &mut dyn Iterator<Item = usize>| {
            Vec::from_iter(
                all.filter(|at| before[*at] != after[*at])
                    .map(|at| self.assignment(at, after)),
            )
        };
        let (machine, mut inputs) = (self.machine, changed(&mut self.monitored().map(|it| it.0)));
        let occurs = |event: &usize| self.code(*event).is_ok_and(|(at, code)| after[at] == code);
        for event in machine.input_events().filter(occurs) {
            let arguments = Vec::from_iter(machine.arguments(event).map(|id| {
                let argument = &machine.variables[id];
                let given = self.find(&argument.name).map(|at| self.show(at, after));
                given.unwrap_or_else(|| machine.show(argument.ty, argument.absent()))
            }));
            let call = format!(
                "{}({})",
                machine.variables[event].name,
                arguments.join(", ")
            );
            inputs.push(call.trim_end_matches("()").to_owned());
        }
        let step = format!("step {}", inputs.join(", "));
        let line = format!(
            "{}; // {}",
            step.trim_end(),
            changed(&mut self.policy.within(Block::State)).join(", ")
        );
        line.trim_end_matches(" // ").to_owned()
    }

    pub fn scenario(&self, run: &Run) -> String {
        let first = &run.values[0];
        let given = self.monitored().filter(|it| it.1.is_none());
        let given = format!(
            "start {}",
            Vec::from_iter(given.map(|it| self.assignment(it.0, first))).join(", ")
        );
        let mut lines = vec![format!("{}; // {}", given.trim_end(), self.state(first))];
        for (at, pair) in run.values.windows(2).enumerate() {
            if matches!(run.end, End::Cycle(opening, _) if opening == at) {
                lines.push("// These steps repeat for ever:".to_owned());
            }
            lines.push(self.line(&pair[0], &pair[1]));
        }
        lines.join("\n")
    }
}
