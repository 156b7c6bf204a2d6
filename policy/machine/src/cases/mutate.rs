//! Faulty copies of a specification, each with one small change.

use orhalt_policy::Span;

use crate::expression::{Action, Expression, Kind, Time};
use crate::model::{Definition, Machine, Role, VariableId};
use crate::value::{Operator, Type};

pub struct Mutant {
    pub variable: VariableId,
    pub span: Span,
    pub purpose: String,
    change: Change,
}

enum Change {
    Initial(i128),
    /// In a row of a definition. The row after the last is what a chart does at the start.
    Row(usize, usize, Edit),
}

enum Edit {
    Remove,
    /// A part of the row's condition, by the positions that lead to it.
    Condition(Vec<usize>, Expression),
    /// The same in the row's value, or in the action at this position among all of its actions.
    Value(usize, Vec<usize>, Expression),
    Skip(usize),
}

pub fn mutants(machine: &Machine) -> Vec<Mutant> {
    let mut all = Vec::new();
    for (at, definition) in machine.definitions.iter().enumerate() {
        let variable = definition.written()[0];
        let mut add = |row, span, purpose, edit| {
            let change = Change::Row(at, row, edit);
            all.push(Mutant {
                variable,
                span,
                purpose,
                change,
            });
        };
        let spans = definition.spans();
        for row in 0..=spans.len() {
            let (condition, values, actions) = match definition {
                Definition::Table(table) => match table.rows.get(row) {
                    Some(it) => (it.condition.as_ref(), vec![&it.value], Vec::new()),
                    None => continue,
                },
                Definition::Reaction(reaction) => {
                    let rule = reaction.rules.get(row);
                    let actions = Action::flatten(rule.map_or(&reaction.start, |it| &it.actions));
                    let values = actions.iter().map(|it| it.expression()).collect();
                    (rule.map(|it| &it.condition), values, actions)
                }
            };
            if let Some(condition) = condition {
                if let Some(span) = spans.get(row).filter(|_| !actions.is_empty()) {
                    add(row, *span, "the row is left out".to_owned(), Edit::Remove);
                }
                variants(
                    machine,
                    condition,
                    &mut Vec::new(),
                    &mut |way, span, purpose, new| {
                        add(row, span, purpose, Edit::Condition(way, new));
                    },
                );
            }
            for (position, value) in values.into_iter().enumerate() {
                variants(
                    machine,
                    value,
                    &mut Vec::new(),
                    &mut |way, span, purpose, new| {
                        add(row, span, purpose, Edit::Value(position, way, new));
                    },
                );
            }
            for (position, action) in actions.into_iter().enumerate() {
                if let Action::Assign(id, value) = action
                    && machine.variables[*id].role == Role::Var
                {
                    let purpose = format!("{} is not assigned", machine.variables[*id].name);
                    add(row, value.span, purpose, Edit::Skip(position));
                }
            }
        }
    }
    for (id, variable) in machine.variables.iter().enumerate() {
        let initial = variable.initial.filter(|_| variable.is_kept());
        for value in initial
            .into_iter()
            .flat_map(|it| neighbours(variable.ty, it))
        {
            all.push(Mutant {
                variable: id,
                span: variable.span,
                purpose: format!(
                    "{} is initially {}",
                    variable.name,
                    machine.show(variable.ty, value)
                ),
                change: Change::Initial(value),
            });
        }
    }
    all
}

fn neighbours(ty: Type, value: i128) -> Vec<i128> {
    let mut values = match ty {
        Type::Int { .. } => vec![value - 1, value + 1],
        _ => [1, -1]
            .map(|it| (value + it).rem_euclid(ty.range().1 + 1))
            .to_vec(),
    };
    values.retain(|it| ty.holds(*it) && *it != value);
    values.dedup();
    values
}

type Found<'a> = dyn FnMut(Vec<usize>, Span, String, Expression) + 'a;

/// Finds each replacement for each part of an expression.
fn variants(
    machine: &Machine,
    expression: &Expression,
    way: &mut Vec<usize>,
    found: &mut Found<'_>,
) {
    use Operator::*;
    let (ty, span) = (expression.ty, expression.span);
    let constants =
        |values: &[i128]| Vec::from_iter(values.iter().map(|it| Kind::Constant(*it, None)));
    let mut kinds = match &expression.kind {
        Kind::Constant(value, _) => constants(&neighbours(ty, *value)),
        _ if ty == Type::Bool && !matches!(expression.kind, Kind::Not(_)) => constants(&[0, 1]),
        Kind::Read(..) if ty.is_int() => constants(&[0]),
        _ => Vec::new(),
    };
    // A divisor and a distance must stay as they are, or the operation could fail.
    let mut mutable = expression.parts().len();
    match &expression.kind {
        // The new value of any other variable may not be defined yet.
        Kind::Read(id, Time::Old) if machine.variables[*id].role == Role::Monitored => {
            kinds.push(Kind::Read(*id, Time::Now));
        }
        Kind::Not(inner) => kinds.push(inner.kind.clone()),
        Kind::All(parts) if parts.len() > 1 => kinds.push(Kind::Any(parts.clone())),
        Kind::Any(parts) if parts.len() > 1 => kinds.push(Kind::All(parts.clone())),
        Kind::Binary(operator, parts) => {
            let others: &[Operator] = match operator {
                Equal if parts[0].ty.is_int() => &[Unequal, AtMost, AtLeast],
                Unequal if parts[0].ty.is_int() => &[Equal, Less, Greater],
                Equal => &[Unequal],
                Unequal => &[Equal],
                Less => &[AtMost, Greater, Unequal],
                AtMost => &[Less, AtLeast, Equal],
                Greater => &[AtLeast, Less, Unequal],
                AtLeast => &[Greater, AtMost, Equal],
                Add => &[Subtract, Multiply],
                Subtract | Multiply => &[Add],
                Divide => &[Remainder, Multiply],
                Remainder => &[Divide],
                And | Xor => &[Or],
                Or => &[And, Xor],
                ShiftLeft => &[ShiftRight],
                ShiftRight => &[ShiftLeft],
                Min => &[Max],
                Max => &[Min],
                SaturatingAdd => &[Add, SaturatingSub],
                SaturatingSub => &[Subtract, SaturatingAdd],
            };
            kinds.extend(others.iter().map(|it| Kind::Binary(*it, parts.clone())));
            if matches!(operator, Divide | Remainder | ShiftLeft | ShiftRight) {
                mutable = 1;
            }
        }
        _ => {}
    }
    for kind in kinds {
        let new = Expression::new(kind, ty, span);
        let purpose = format!(
            "{} becomes {}",
            machine.text(expression),
            machine.text(&new)
        );
        found(way.clone(), span, purpose, new);
    }
    for (at, part) in expression.parts()[..mutable].iter().enumerate() {
        way.push(at);
        variants(machine, part, way, found);
        way.pop();
    }
}

fn replace(expression: &mut Expression, way: &[usize], new: &Expression) {
    *way.iter()
        .fold(expression, |it, at| &mut it.parts_mut()[*at]) = new.clone();
}

/// The action at a position in the order of [`Action::flatten`].
fn action(actions: &mut [Action], mut position: usize) -> &mut Action {
    for own in actions {
        let size = Action::flatten(std::slice::from_ref(own)).len();
        if position == 0 {
            return own;
        }
        match own {
            Action::If(_, then, otherwise) if position < size => {
                return match (position - 1).checked_sub(Action::flatten(then).len()) {
                    Some(position) => action(otherwise, position),
                    None => action(then, position - 1),
                };
            }
            _ => position -= size,
        }
    }
    unreachable!("the position is that of an action")
}

impl Mutant {
    /// The faulty machine. Only the values of its variables count, and not whether they are known,
    /// so it takes the first row that applies. A changed condition is put first, or it might never
    /// be read.
    pub fn of(&self, machine: &Machine) -> Machine {
        let mut mutant = machine.clone();
        mutant.assertions.clear();
        let (definition, row, edit) = match &self.change {
            Change::Initial(value) => {
                mutant.variables[self.variable].initial = Some(*value);
                return mutant;
            }
            Change::Row(at, row, edit) => (&mut mutant.definitions[*at], *row, edit),
        };
        match (definition, edit) {
            (Definition::Table(table), Edit::Condition(way, new)) => {
                (table.rows[row].condition.iter_mut()).for_each(|it| replace(it, way, new));
                table.rows[..=row].rotate_right(1);
            }
            (Definition::Table(table), Edit::Value(_, way, new)) => {
                replace(&mut table.rows[row].value, way, new)
            }
            (Definition::Table(_), _) => unreachable!("a condition table has no actions"),
            (Definition::Reaction(reaction), Edit::Remove) => _ = reaction.rules.remove(row),
            (Definition::Reaction(reaction), Edit::Condition(way, new)) => {
                replace(&mut reaction.rules[row].condition, way, new);
                reaction.rules[..=row].rotate_right(1);
            }
            (Definition::Reaction(reaction), Edit::Value(position, ..) | Edit::Skip(position)) => {
                let actions = reaction
                    .rules
                    .get_mut(row)
                    .map_or(&mut reaction.start, |it| &mut it.actions);
                match (action(actions, *position), edit) {
                    (Action::Assign(_, it) | Action::If(it, ..), Edit::Value(_, way, new)) => {
                        replace(it, way, new)
                    }
                    (Action::Assign(id, it), _) => it.kind = Kind::Read(*id, Time::Now),
                    (Action::If(..), _) => unreachable!("only an assignment is skipped"),
                }
            }
        }
        mutant
    }
}
