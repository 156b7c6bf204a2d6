//! A condition as a disjunction of conjunctions, with each Boolean term replaced by its table.

use std::rc::Rc;

use indexmap::IndexMap;
use rustc_hash::FxHashMap;

use crate::circuit::Wire;
use crate::expression::{Expression, Kind, Time};
use crate::model::{Definition, Table, VariableId};
use crate::system::System;
use crate::value::Type;

/// Of one condition.
pub const MOST_PATHS: usize = 4096;
/// The most conditions that are copied, in all.
const MOST_WORK: usize = 20_000_000;

/// Each path is a list of positions in [`Expansion::literals`].
#[derive(Default)]
pub struct Paths {
    pub all: Vec<Vec<usize>>,
    /// Whether some are left out.
    pub is_cut: bool,
}

#[derive(Default)]
pub struct Expansion {
    /// The comparisons and variables that are not split further, by where each certainly holds.
    pub literals: IndexMap<Wire, Expression>,
    terms: FxHashMap<(VariableId, Time, bool), Rc<Paths>>,
    work: usize,
}

impl Expansion {
    /// The ways in which the condition has the value.
    pub fn paths(
        &mut self,
        system: &mut System<'_>,
        condition: &Expression,
        value: bool,
    ) -> Rc<Paths> {
        let span = condition.span;
        let (parts, is_product) = match &condition.kind {
            Kind::Constant(own, _) => (&[][..], (*own != 0) == value),
            Kind::Not(inner) => return self.paths(system, inner, !value),
            Kind::All(parts) => (&parts[..], value),
            Kind::Any(parts) => (&parts[..], !value),
            Kind::If(parts) => {
                let [test, then, otherwise] = (**parts).clone();
                let arms = [(test.clone(), then), (test.negated(), otherwise)];
                let arms =
                    arms.map(|(test, arm)| Expression::all([test, having(arm, value)], span));
                return self.paths(system, &Expression::any(arms, span), true);
            }
            Kind::Read(id, time) => match system.machine.definition_of(*id) {
                Some(Definition::Table(table)) => return self.term(system, table, *time, value),
                _ => return self.literal(system, having(condition.clone(), value)),
            },
            _ => return self.literal(system, having(condition.clone(), value)),
        };
        let mut whole = Paths::default();
        whole.all.extend(is_product.then(Vec::new));
        for part in parts {
            let part = self.paths(system, part, value);
            whole.is_cut |= part.is_cut;
            let made: Box<dyn Iterator<Item = Vec<usize>>> = match is_product {
                true => Box::new(whole.all.iter().flat_map(|left| {
                    part.all.iter().map(|right| {
                        let new = right.iter().filter(|it| !left.contains(it));
                        left.iter().chain(new).copied().collect()
                    })
                })),
                false => Box::new(
                    std::mem::take(&mut whole.all)
                        .into_iter()
                        .chain(part.all.clone()),
                ),
            };
            let most = if self.work > MOST_WORK { 1 } else { MOST_PATHS };
            let mut all = Vec::from_iter(made.take(most + 1));
            self.work += all.iter().map(Vec::len).sum::<usize>();
            whole.is_cut |= all.len() > most;
            all.truncate(most);
            whole.all = all;
        }
        Rc::new(whole)
    }

    fn literal(&mut self, system: &mut System<'_>, literal: Expression) -> Rc<Paths> {
        let entry = self.literals.entry(system.certainly(&literal));
        let all = vec![vec![entry.index()]];
        entry.or_insert(literal);
        Rc::new(Paths { all, is_cut: false })
    }

    fn term(
        &mut self,
        system: &mut System<'_>,
        table: &Table,
        time: Time,
        value: bool,
    ) -> Rc<Paths> {
        let key = (table.variable, time, value);
        if let Some(paths) = self.terms.get(&key) {
            return paths.clone();
        }
        let span = system.machine.variables[table.variable].span;
        let rows = table.rows.iter().enumerate();
        let rows = rows.filter(|it| it.1.value.as_constant() != Some((!value).into()));
        let rows = rows.map(|(at, row)| {
            Expression::all(
                [table.condition(at), having(row.value.clone(), value)],
                span,
            )
        });
        let condition = match (Expression::any(rows, span), time) {
            (condition, Time::Old) => condition.earlier(),
            (condition, Time::Now) => condition,
        };
        let paths = self.paths(system, &condition, true);
        self.terms.insert(key, paths.clone());
        paths
    }
}

/// That a condition has the value.
pub fn having(condition: Expression, value: bool) -> Expression {
    debug_assert_eq!(condition.ty, Type::Bool);
    if value {
        condition
    } else {
        condition.negated()
    }
}
