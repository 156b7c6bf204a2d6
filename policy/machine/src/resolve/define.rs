//! Makes definitions of tables and charts.

use std::collections::BTreeMap;

use orhalt_policy::{Diagnostic, Span};

use super::names::duplicate;
use super::typing::type_error;
use super::{Place, Resolved, Typing, read};
use crate::expression::{Action, Expression, Time};
use crate::finding::Finding;
use crate::model::{Definition, Reaction, Role, Row, Rule, Table, VariableId};
use crate::syntax::{Body, Name, Statement, Term, Transition, Trigger};
use crate::value::{Operator, Type};

/// Of one table or chart.
const MOST_ROWS: usize = 2000;

/// A faulty row is left out, so that the others are read too.
pub fn definition(
    typing: &mut Typing<'_>,
    variable: VariableId,
    body: &Body,
    faults: &mut Vec<Finding>,
) -> Option<Definition> {
    let declared = &typing.machine.variables[variable];
    let (ty, span) = (declared.ty, declared.span);
    let count = match body {
        Body::None => return None,
        Body::Conditions(rows) => rows.len(),
        Body::Events(rows) => rows.len(),
        Body::Chart { transitions, .. } => transitions.iter().map(|it| it.from.len()).sum(),
    };
    if count > MOST_ROWS {
        let error = Diagnostic::new(span, format!("it has more than {MOST_ROWS} rows"));
        faults.push(Finding::error("too-large", error));
        return None;
    }
    let (start, rules) = match body {
        Body::None => return None,
        Body::Conditions(rows) => {
            let rows = rows.iter().map(|(span, value, condition)| {
                let value = typing.check(value, ty, Place::TABLE)?;
                let condition = (condition.as_ref())
                    .map(|it| typing.check(it, Type::Bool, Place::TABLE))
                    .transpose()?;
                Ok(Row {
                    span: *span,
                    value,
                    condition,
                })
            });
            let rows = sound(rows, faults);
            return Some(Definition::Table(Table { variable, rows }));
        }
        Body::Events(rows) => {
            let rules = rows.iter().map(|(span, value, trigger)| {
                let action = Action::Assign(variable, typing.check(value, ty, Place::STEP)?);
                rule(typing, *span, trigger, vec![action])
            });
            (Vec::new(), sound(rules, faults))
        }
        Body::Chart {
            transitions,
            entries,
        } => chart(typing, variable, transitions, entries, faults),
    };
    let actions = rules.iter().map(|it| &it.actions).chain([&start]);
    let mut written = Vec::from_iter(actions.flat_map(|it| Action::flatten(it)).filter_map(
        |action| match action {
            Action::Assign(id, _) if *id != variable => Some(*id),
            _ => None,
        },
    ));
    written.sort_unstable();
    written.dedup();
    written.insert(0, variable);
    Some(Definition::Reaction(Reaction {
        written,
        start,
        rules,
    }))
}

fn sound<T>(all: impl Iterator<Item = Resolved<T>>, faults: &mut Vec<Finding>) -> Vec<T> {
    (all.filter_map(|it| it.map_err(|fault| faults.push(*fault)).ok())).collect()
}

fn rule(
    typing: &mut Typing<'_>,
    span: Span,
    trigger: &Trigger,
    actions: Vec<Action>,
) -> Resolved<Rule> {
    let mut parts = vec![typing.check(&trigger.event, Type::Bool, Place::STEP)?];
    if let Some(guard) = &trigger.guard {
        parts.push(typing.check(guard, Type::Bool, Place::GUARD)?);
    }
    Ok(Rule {
        span,
        transition: None,
        label: trigger.label.clone(),
        condition: Expression::all(parts, span),
        actions,
    })
}

/// What the chart does at the start, and a rule for each transition from each mode.
fn chart(
    typing: &mut Typing<'_>,
    mode: VariableId,
    transitions: &[Transition],
    entries: &[(Name, Vec<Statement>)],
    faults: &mut Vec<Finding>,
) -> (Vec<Action>, Vec<Rule>) {
    let machine = typing.machine;
    let ty = machine.variables[mode].ty;
    let mut by_mode: BTreeMap<i128, (Span, &[Statement])> = BTreeMap::new();
    let mut start = Vec::new();
    let entries = entries.iter().map(|(name, statements)| {
        let value = typing.variant(name, ty)?;
        if let Some((first, _)) = by_mode.insert(value, (name.span, statements)) {
            let message = format!("`{}` has two `enter` blocks", name.text);
            return Err(Box::new(duplicate(name.span, first, message)));
        }
        let actions = actions(typing, statements, Place::ENTRY)?;
        emitted_once(typing, &actions, &mut BTreeMap::new())?;
        if machine.variables[mode].initial == Some(value) {
            start = actions;
        }
        Ok(())
    });
    sound(entries, faults);
    let each = (transitions.iter()).flat_map(|it| it.from.iter().map(move |from| (it, from)));
    let rules = each.map(|(transition, source)| {
        let (from, to) = (
            typing.variant(source, ty)?,
            typing.variant(&transition.to, ty)?,
        );
        let target = Expression::constant(to, ty, transition.to.span);
        let mut all = actions(typing, &transition.actions, Place::STEP)?;
        all.push(Action::Assign(mode, target));
        if let Some((_, statements)) = by_mode.get(&to) {
            all.extend(actions(typing, statements, Place::ENTRY)?);
        }
        emitted_once(typing, &all, &mut BTreeMap::new())?;
        let mut rule = rule(typing, transition.span, &transition.trigger, all)?;
        let old = read(machine, mode, Time::Old, source.span);
        let value = Expression::constant(from, ty, source.span);
        let is_there = Expression::binary(Operator::Equal, old, value, source.span);
        rule.condition = Expression::all([is_there, rule.condition], rule.span);
        rule.transition = Some((from, to));
        Ok(rule)
    });
    (start, sound(rules, faults))
}

fn actions(
    typing: &mut Typing<'_>,
    statements: &[Statement],
    place: Place,
) -> Resolved<Vec<Action>> {
    let mut all = Vec::new();
    for statement in statements {
        match statement {
            Statement::Assign(name, value) => {
                let id = having_role(typing, name, Role::Var, "assigned")?;
                let value = typing.check(value, typing.machine.variables[id].ty, place)?;
                all.push(Action::Assign(id, value));
            }
            Statement::Emit(name, values) => all.extend(emit(typing, name, values, place)?),
            Statement::If(condition, then, otherwise) => all.push(Action::If(
                typing.check(condition, Type::Bool, place)?,
                actions(typing, then, place)?,
                actions(typing, otherwise, place)?,
            )),
        }
    }
    Ok(all)
}

fn having_role(typing: &Typing<'_>, name: &Name, role: Role, verb: &str) -> Resolved<VariableId> {
    let id = typing.variable(name)?;
    if typing.machine.variables[id].role != role {
        let message = format!("`{}` cannot be {verb}", name.text);
        let help = format!("only what is declared with `{}` can", role.keyword());
        return Err(type_error(name.span, message, &help));
    }
    Ok(id)
}

fn emit(
    typing: &mut Typing<'_>,
    name: &Name,
    values: &[Term],
    place: Place,
) -> Resolved<Vec<Action>> {
    let machine = typing.machine;
    let event = having_role(typing, name, Role::Output, "emitted")?;
    let count = machine.arguments(event).count();
    if count != values.len() {
        let count = orhalt_policy::syntax::counted(count, "argument");
        return Err(type_error(
            name.span,
            format!("`{}` takes {count}", name.text),
            "",
        ));
    }
    let yes = typing.check(&Term::truth(name.span), Type::Bool, place)?;
    let mut all = vec![Action::Assign(event, yes)];
    for (id, value) in machine.arguments(event).zip(values) {
        all.push(Action::Assign(
            id,
            typing.check(value, machine.variables[id].ty, place)?,
        ));
    }
    Ok(all)
}

/// A step has each output event at most once, so a second would be lost. `emitted` has those that
/// some way to these actions has.
fn emitted_once(
    typing: &Typing<'_>,
    actions: &[Action],
    emitted: &mut BTreeMap<VariableId, Span>,
) -> Resolved<()> {
    for action in actions {
        match action {
            Action::Assign(id, value) => {
                let variable = &typing.machine.variables[*id];
                if variable.role == Role::Output
                    && let Some(first) = emitted.insert(*id, value.span)
                {
                    let message = format!("`{}` may be emitted twice in one step", variable.name);
                    let error = Diagnostic::new(value.span, message).note(first, "first here");
                    let error = error.help("use two events, or two steps");
                    return Err(Box::new(Finding::error("emitted-twice", error)));
                }
            }
            Action::If(_, then, otherwise) => {
                let mut other = emitted.clone();
                emitted_once(typing, then, emitted)?;
                emitted_once(typing, otherwise, &mut other)?;
                emitted.append(&mut other);
            }
        }
    }
    Ok(())
}
