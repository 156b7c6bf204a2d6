//! The small-step semantics.

use crate::program::{Program, SKIP, Statement, StatementId, Store};

/// A read or a write of a variable, with its value.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Action {
    pub is_write: bool,
    pub variable: usize,
    pub value: i64,
}

#[derive(Clone, Copy, Debug)]
pub struct Step {
    /// What is left to run.
    pub rest: StatementId,
    pub store: Store,
    /// Out of [`Program::certainty`].
    pub chance: u64,
    /// The assignment, `if`, `while` or `wait` that is run. `SKIP` if the program has ended or is
    /// deadlocked.
    pub cause: StatementId,
}

impl Program {
    /// There is always one: a program that cannot go on stays as it is, for ever.
    pub(crate) fn steps(&mut self, statement: StatementId, store: Store) -> Vec<Step> {
        let mut steps = self.moves(statement, store);
        if steps.is_empty() {
            steps.push(Step {
                rest: statement,
                store,
                chance: self.certainty,
                cause: SKIP,
            });
        }
        steps
    }

    fn moves(&mut self, id: StatementId, store: Store) -> Vec<Step> {
        let value = |at: usize| self.evaluate(&self.expressions[at].value, store);
        let (rest, store) = match self.statements[id] {
            Statement::Assign(variable, at) => {
                (SKIP, self.variables[variable].set(store, value(at)))
            }
            Statement::If(test, then, otherwise) => {
                (if value(test) != 0 { then } else { otherwise }, store)
            }
            Statement::While(test, body) if value(test) != 0 => {
                (self.add(Statement::Sequence(body, id)), store)
            }
            Statement::While(..) => (SKIP, store),
            Statement::Wait(test) if value(test) != 0 => (SKIP, store),
            Statement::Skip | Statement::Wait(_) => return Vec::new(),
            Statement::Sequence(first, then) => {
                let mut steps = self.moves(first, store);
                for step in &mut steps {
                    step.rest = self.add(Statement::Sequence(step.rest, then));
                }
                return steps;
            }
            Statement::Parallel(left, right, chance @ (parts, of)) => {
                let [mut lefts, mut rights] = [left, right].map(|it| self.moves(it, store));
                let is_choice = !lefts.is_empty() && !rights.is_empty();
                // Certainty is a multiple of every product of denominators, so this is exact.
                let share = |step: &Step, parts| {
                    if is_choice {
                        step.chance / of * parts
                    } else {
                        step.chance
                    }
                };
                for step in &mut lefts {
                    (step.rest, step.chance) = (
                        self.add(Statement::Parallel(step.rest, right, chance)),
                        share(step, parts),
                    );
                }
                for step in &mut rights {
                    (step.rest, step.chance) = (
                        self.add(Statement::Parallel(left, step.rest, chance)),
                        share(step, of - parts),
                    );
                }
                return [lefts, rights].concat();
            }
            Statement::Chain(at) => {
                let (threads, mut steps, mut ready) = (self.chains[at].clone(), Vec::new(), 0);
                for (at, thread) in threads.iter().enumerate() {
                    let own = self.moves(*thread, store);
                    ready += u64::from(!own.is_empty());
                    for step in own {
                        let mut after = threads.clone();
                        after[at] = step.rest;
                        let rest = self.add_chain(after);
                        steps.push(Step { rest, ..step });
                    }
                }
                steps.iter_mut().for_each(|it| it.chance /= ready);
                return steps;
            }
        };
        vec![Step {
            rest,
            store,
            chance: self.certainty,
            cause: id,
        }]
    }

    /// What a step from `before` to `after` adds to the history: its reads, and then its write.
    pub(crate) fn actions(&self, cause: StatementId, before: Store, after: Store) -> Vec<Action> {
        let (expression, written) = match self.statements[cause] {
            Statement::Assign(variable, value) => (value, Some((true, variable, after))),
            Statement::If(test, ..) | Statement::While(test, _) | Statement::Wait(test) => {
                (test, None)
            }
            _ => return Vec::new(),
        };
        let reads = self.expressions[expression]
            .reads
            .iter()
            .map(|it| (false, *it, before));
        let action = |(is_write, variable, store): (bool, usize, Store)| Action {
            is_write,
            variable,
            value: self.variables[variable].get(store),
        };
        reads.chain(written).map(action).collect()
    }

    pub(crate) fn show_action(&self, action: Action) -> String {
        let variable = &self.variables[action.variable];
        let verb = if action.is_write { "write" } else { "read" };
        format!("{verb}({}, {})", variable.name, variable.show(action.value))
    }

    /// What a step runs, without the branches of an `if` or the body of a loop.
    pub(crate) fn show_cause(&self, cause: StatementId) -> String {
        match self.statements[cause] {
            Statement::If(test, ..) => format!("if {}", self.expressions[test].text),
            Statement::While(test, _) => format!("while {}", self.expressions[test].text),
            _ => self.show(cause),
        }
    }
}
