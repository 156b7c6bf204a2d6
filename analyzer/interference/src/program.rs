//! A program, its stores, and how both are written.

use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

#[derive(Clone, Debug)]
pub struct Program {
    pub(crate) variables: Vec<Variable>,
    pub(crate) expressions: Vec<Expression>,
    /// Equal statements are one. Running the program adds what is left of it after each step.
    pub(crate) statements: IndexSet<Statement, FxBuildHasher>,
    /// The threads of each [`Statement::Chain`].
    pub(crate) chains: IndexSet<Vec<StatementId>, FxBuildHasher>,
    pub(crate) main: StatementId,
    /// A probability is a whole number of parts, of which so many make certainty.
    pub(crate) certainty: u64,
}

pub type StatementId = usize;
pub const SKIP: StatementId = 0;

/// All the variables' values as one number, each a digit of its own base.
pub type Store = usize;

#[derive(Clone, Debug)]
pub struct Variable {
    pub name: String,
    pub is_low: bool,
    pub is_bool: bool,
    pub least: i64,
    /// How many values it has.
    pub size: usize,
    /// What its digit is worth in a [`Store`].
    pub place: usize,
}

/// Expressions are positions in [`Program::expressions`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Statement {
    /// The program that has ended. It takes no step.
    Skip,
    Assign(usize, usize),
    Sequence(StatementId, StatementId),
    If(usize, StatementId, StatementId),
    While(usize, StatementId),
    /// With the chance that the left goes next if both can, as a fraction.
    Parallel(StatementId, StatementId, (u64, u64)),
    /// Three or more threads, of which those that can go are equally likely. It is a position in
    /// [`Program::chains`].
    Chain(usize),
    Wait(usize),
}

#[derive(Clone, Debug)]
pub struct Expression {
    pub text: String,
    pub value: Value,
    /// Every variable that it names, once, in the order of their declarations.
    pub reads: Vec<usize>,
}

/// A Boolean is 0 or 1.
#[derive(Clone, Debug)]
pub enum Value {
    Constant(i64),
    Variable(usize),
    Binary(fn(i64, i64) -> i64, Box<[Value; 2]>),
}

impl Variable {
    pub fn get(&self, store: Store) -> i64 {
        self.least + (store / self.place % self.size) as i64
    }

    /// A value outside the range wraps around.
    pub fn set(&self, store: Store, value: i64) -> Store {
        let digit = |value: i64| {
            (i128::from(value) - i128::from(self.least)).rem_euclid(self.size as i128) as usize
        };
        store - digit(self.get(store)) * self.place + digit(value) * self.place
    }

    pub fn show(&self, value: i64) -> String {
        match self.is_bool {
            true => (value != 0).to_string(),
            false => value.to_string(),
        }
    }
}

impl Program {
    pub(crate) fn stores(&self) -> usize {
        self.variables.iter().map(|it| it.size).product()
    }

    pub(crate) fn lows(&self) -> impl Iterator<Item = usize> {
        (0..self.variables.len()).filter(|it| self.variables[*it].is_low)
    }

    /// The store with each high variable at its least, which stands for all that look like it.
    pub(crate) fn low_part(&self, store: Store) -> Store {
        let highs = self.variables.iter().filter(|it| !it.is_low);
        highs.fold(store, |store, it| it.set(store, it.least))
    }

    /// The stores, in groups that agree on the low variables.
    pub(crate) fn look_alikes(&self) -> Vec<Vec<Store>> {
        let mut stores = Vec::from_iter(0..self.stores());
        stores.sort_by_cached_key(|it| self.low_part(*it));
        let groups = stores.chunk_by(|a, b| self.low_part(*a) == self.low_part(*b));
        groups.map(<[Store]>::to_vec).collect()
    }

    pub(crate) fn evaluate(&self, value: &Value, store: Store) -> i64 {
        match value {
            Value::Constant(value) => *value,
            Value::Variable(id) => self.variables[*id].get(store),
            Value::Binary(apply, parts) => apply(
                self.evaluate(&parts[0], store),
                self.evaluate(&parts[1], store),
            ),
        }
    }

    /// The statement, without a part that has ended.
    pub(crate) fn add(&mut self, statement: Statement) -> StatementId {
        match statement {
            Statement::Sequence(SKIP, rest)
            | Statement::Sequence(rest, SKIP)
            | Statement::Parallel(SKIP, rest, _)
            | Statement::Parallel(rest, SKIP, _) => rest,
            _ => self.statements.insert_full(statement).0,
        }
    }

    /// Equally likely threads, without those that have ended.
    pub(crate) fn add_chain(&mut self, mut threads: Vec<StatementId>) -> StatementId {
        threads.retain(|it| *it != SKIP);
        let statement = match threads[..] {
            [] => return SKIP,
            [only] => return only,
            [left, right] => Statement::Parallel(left, right, (1, 2)),
            _ => Statement::Chain(self.chains.insert_full(threads).0),
        };
        self.add(statement)
    }

    pub(crate) fn show_store(&self, store: Store, with_highs: bool) -> String {
        let variables = self.variables.iter().filter(|it| it.is_low || with_highs);
        let each = variables.map(|it| format!("{} = {}", it.name, it.show(it.get(store))));
        Vec::from_iter(each).join(", ")
    }

    pub(crate) fn show(&self, id: StatementId) -> String {
        let text = |expression: usize| &self.expressions[expression].text;
        let part = |id: StatementId| match self.statements[id] {
            Statement::Skip | Statement::Assign(..) | Statement::Wait(_) => self.show(id),
            _ => format!("({})", self.show(id)),
        };
        match self.statements[id] {
            Statement::Skip => "skip".to_owned(),
            Statement::Assign(id, value) => {
                format!("{} := {}", self.variables[id].name, text(value))
            }
            Statement::Sequence(first, rest) => match self.statements[rest] {
                Statement::Parallel(..) | Statement::Chain(_) => {
                    format!("{}; {}", part(first), part(rest))
                }
                _ => format!("{}; {}", part(first), self.show(rest)),
            },
            Statement::If(test, a, b) => {
                format!("if {} then {} else {}", text(test), part(a), part(b))
            }
            Statement::While(test, body) => format!("while {} do {}", text(test), part(body)),
            Statement::Parallel(a, b, (1, 2)) => format!("{} || {}", part(a), part(b)),
            Statement::Parallel(a, b, (parts, of)) => {
                format!("{} ||[{parts}/{of}] {}", part(a), part(b))
            }
            Statement::Chain(at) => {
                Vec::from_iter(self.chains[at].iter().map(|it| part(*it))).join(" || ")
            }
            Statement::Wait(test) => format!("wait {}", text(test)),
        }
    }
}
