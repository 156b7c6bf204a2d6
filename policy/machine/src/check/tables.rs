//! Missing cases and overlapping rows.
//!
//! They are sought in every state that the assumptions and the proved ranges allow, reachable or
//! not, since generated code and predicates must have a meaning in all of those.

use orhalt_policy::Diagnostic;

use crate::circuit::{Program, Wire};
use crate::expression::{Expression, Kind};
use crate::finding::{Finding, Severity, Witness};
use crate::model::{Definition, Table};
use crate::search::{Outcome, Sample, Search};
use crate::system::System;

/// So many different gaps of one table are shown, and so many overlaps.
const MOST_SHOWN: usize = 5;

struct Tables<'a, 's, 'm> {
    search: &'a mut Search<'s>,
    system: &'a mut System<'m>,
    /// That the variables are in those of their ranges that no run leaves.
    given: Wire,
    findings: Vec<Finding>,
}

pub fn check(search: &mut Search<'_>, system: &mut System<'_>) -> Vec<Finding> {
    let (machine, mut facts) = (system.machine, Vec::new());
    let ranges = Vec::from_iter(machine.assertions.iter().filter(|it| it.is_range));
    let breaks = Vec::from_iter(ranges.iter().map(|it| system.breaks(it)));
    let outcomes = search.reach(system, &breaks);
    for ((range, is_broken), outcome) in ranges.into_iter().zip(breaks).zip(outcomes) {
        if !matches!(outcome, Outcome::Impossible(_)) {
            continue;
        }
        facts.push(system.circuit.not(is_broken));
        if machine.is_about_a_state(&range.condition) {
            facts.push(system.held(&range.condition));
        }
    }
    let mut tables = Tables {
        given: system.circuit.all(facts),
        search,
        system,
        findings: Vec::new(),
    };
    for (at, definition) in machine.definitions.iter().enumerate() {
        if let Definition::Table(table) = definition {
            tables.gaps(at, table);
        }
        tables.overlaps(at, definition);
    }
    tables.findings.sort_by_key(|it| it.diagnostic.span);
    tables.findings
}

impl Tables<'_, '_, '_> {
    /// A program that has taken the sample's step.
    fn run(&self, sample: &Sample, roots: impl IntoIterator<Item = Wire>) -> Program {
        let mut program = self.system.full_program(roots);
        program.load(&sample.registers);
        program.step(&sample.trace[0]);
        program
    }

    fn give_up(&mut self, definition: &Definition, sought: &str, why: &str) {
        let variable = &self.system.machine.variables[definition.written()[0]];
        let message = format!(
            "cannot tell whether `{}` has {sought}: {why}",
            variable.name
        );
        self.findings
            .push(Finding::incomplete(Diagnostic::new(variable.span, message)));
    }

    fn gaps(&mut self, at: usize, table: &Table) {
        let machine = self.system.machine;
        let variable = &machine.variables[table.variable];
        let conditions: Option<Vec<_>> = table.rows.iter().map(|it| it.condition.clone()).collect();
        let Some(conditions) = conditions else {
            return;
        };
        let none = Expression::all(
            conditions.into_iter().map(Expression::negated),
            variable.span,
        );
        let mut gap = self.system.certainly(&none);
        for _ in 0..MOST_SHOWN {
            let sample = match self
                .search
                .anywhere(self.system, self.given, &[gap])
                .remove(0)
            {
                Ok(Some(sample)) => sample,
                Ok(None) => return,
                Err(why) => return self.give_up(&machine.definitions[at], "a missing case", &why),
            };
            let reasons = self.reasons(&none, &sample);
            let shown = self.system.certainly(&reasons);
            gap = self.system.circuit.but(gap, shown);
            let message = format!(
                "no row of `{}` holds when `{}`",
                variable.name,
                machine.text(&reasons)
            );
            let error = Diagnostic::new(variable.span, message);
            let error =
                error.help("add a row for it, end the table with `otherwise`, or `assume` it away");
            let program = self.run(&sample, []);
            let witness =
                Witness::of_reads(machine, none.reads(), |it| self.system.read(&program, it));
            self.findings
                .push(Finding::error("missing-case", error).shown_by(witness));
        }
    }

    /// Few of the condition's comparisons, which hold in the sample and are enough to make it true.
    fn reasons(&mut self, condition: &Expression, sample: &Sample) -> Expression {
        let mut literals: Vec<(Expression, Wire)> = Vec::new();
        let mut waiting = vec![condition];
        while let Some(part) = waiting.pop() {
            if let Kind::All(_) | Kind::Any(_) | Kind::Not(_) = part.kind {
                waiting.extend(part.parts().iter().rev());
                continue;
            }
            for literal in [part.clone(), part.clone().negated()] {
                let wire = self.system.certainly(&literal);
                if literals.iter().all(|it| it.1 != wire) {
                    literals.push((literal, wire));
                }
            }
        }
        let program = self.run(sample, literals.iter().map(|it| it.1));
        literals.retain(|it| program.holds(it.1));
        let whole = self.system.certainly(condition);
        // Dropping them one by one takes a question for each.
        for at in (0..literals.len().min(64)).rev() {
            let others = literals.iter().enumerate().filter(|it| it.0 != at);
            let others = self.system.circuit.all(others.map(|it| it.1.1));
            let escapes = self.system.circuit.but(others, whole);
            if let [Ok(None)] = self.search.anywhere(self.system, self.given, &[escapes])[..] {
                literals.remove(at);
            }
        }
        Expression::all(literals.into_iter().map(|it| it.0), condition.span)
    }

    fn overlaps(&mut self, at: usize, definition: &Definition) {
        let (machine, spans) = (self.system.machine, definition.spans());
        let circuit = &mut self.system.circuit;
        let (mut applies, mut goals, mut earlier) = (Vec::new(), Vec::new(), Wire::FALSE);
        for case in &self.system.behaviour.cases[at] {
            let own = case.applies.is_true(circuit);
            let both = circuit.and(earlier, own);
            goals.extend([circuit.and(both, case.differs), both]);
            earlier = circuit.or(earlier, own);
            applies.push(own);
        }
        let answers = self.search.anywhere(self.system, self.given, &goals);
        let found = answers
            .chunks(2)
            .enumerate()
            .filter_map(|(row, pair)| match pair {
                [Ok(Some(sample)), _] => Some(Ok((row, Severity::Error, sample))),
                [Err(why), _] | [_, Err(why)] => Some(Err(why)),
                [_, Ok(Some(sample))] => Some(Ok((row, Severity::Warning, sample))),
                _ => None,
            });
        let mut found = Vec::from_iter(found);
        found.sort_by_key(|it| matches!(it, Ok((_, Severity::Warning, _))));
        for overlap in found.into_iter().take(MOST_SHOWN) {
            let (row, severity, sample) = match overlap {
                Ok(it) => it,
                Err(why) => return self.give_up(definition, "overlapping rows", why),
            };
            let program = self.run(sample, applies.iter().copied());
            let first = applies
                .iter()
                .position(|it| program.holds(*it))
                .unwrap_or(0);
            let is_chart = matches!(definition, Definition::Reaction(it) if it.rules[row].transition.is_some());
            let message = format!(
                "two {} of `{}` overlap{}",
                if is_chart { "transitions" } else { "rows" },
                machine.name_of(definition),
                if severity == Severity::Warning {
                    ", with the same result"
                } else {
                    ""
                },
            );
            let error = Diagnostic::new(spans[row], message).note(spans[first], "this applies too");
            let error = error.help("make their conditions exclude each other");
            let reads = [first, row]
                .into_iter()
                .flat_map(|it| definition.condition(it).reads());
            let witness = Witness::of_reads(machine, reads, |it| self.system.read(&program, it));
            self.findings
                .push(Finding::new(severity, "overlap", error).shown_by(witness));
        }
    }
}
