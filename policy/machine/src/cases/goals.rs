//! What the tests of a machine's tables and charts should do.

use orhalt_policy::Span;
use rustc_hash::FxHashSet;

use super::paths::{Expansion, MOST_PATHS, having};
use super::{Criterion, Goal, Status};
use crate::circuit::Wire;
use crate::expression::{Expression, Kind};
use crate::mapping::Difference;
use crate::model::{Definition, Machine, Role, VariableId};
use crate::system::System;
use crate::value::{Operator, Type};

/// Of one machine.
const MOST_AIMS: usize = 30_000;

/// A goal with the wire that says where it is met.
pub struct Aim {
    pub goal: Goal,
    pub wire: Wire,
    /// The limit because of which it stands for goals that are left out.
    pub limit: Option<String>,
}

/// A row, or the part of one in which its Boolean value is true, or false.
struct Subject {
    criterion: Criterion,
    variable: VariableId,
    span: Span,
    effect: String,
    condition: Expression,
    /// Where it can apply at all.
    scope: Wire,
}

struct Aims<'a, 'm> {
    system: &'a mut System<'m>,
    expansion: Expansion,
    all: Vec<Aim>,
    seen: FxHashSet<(Criterion, Wire)>,
}

pub fn aims(system: &mut System<'_>, differences: &[Difference]) -> Vec<Aim> {
    let machine = system.machine;
    let mut definitions = Vec::from_iter(&machine.definitions);
    // A run that meets two goals is named after the first, and results matter more than terms.
    definitions.sort_by_key(|it| {
        let variable = &machine.variables[it.written()[0]];
        (variable.role == Role::Term, variable.span)
    });
    let started = system.started;
    let mut aims = Aims {
        system,
        expansion: Expansion::default(),
        all: Vec::new(),
        seen: FxHashSet::default(),
    };
    for definition in definitions {
        subjects(machine, definition, started)
            .iter()
            .for_each(|it| aims.row(it));
    }
    let branches = aims.system.behaviour.branches.clone();
    for branch in &branches {
        let (span, text) = (branch.condition.span, machine.text(&branch.condition));
        // The actions of an entry are a part of each transition into it.
        let copies = branches
            .iter()
            .filter(|it| it.condition.span == span && machine.text(&it.condition) == text);
        let wire = aims.system.circuit.any(copies.map(|it| it.is_taken));
        aims.add(
            Criterion::Branch,
            (branch.owner, span, "an action"),
            text,
            wire,
        );
    }
    for difference in differences {
        let wire = aims.system.certainly(&difference.deviates(machine));
        let about = (difference.variable, difference.span, "a known difference");
        aims.add(
            Criterion::Difference,
            about,
            machine.text(&difference.condition),
            wire,
        );
    }
    aims.all.sort_by_key(|it| it.goal.criterion);
    aims.all
}

fn subjects(machine: &Machine, definition: &Definition, started: Wire) -> Vec<Subject> {
    let (id, mut subjects) = (definition.written()[0], Vec::new());
    let variable = &machine.variables[id];
    for (at, span) in definition.spans().into_iter().enumerate() {
        let (value, transition, scope) = match definition {
            Definition::Table(table) => (&table.rows[at].value, None, Wire::TRUE),
            Definition::Reaction(reaction) => {
                let rule = &reaction.rules[at];
                (rule.actions[0].expression(), rule.transition, started)
            }
        };
        let mut add = |criterion, effect, condition| {
            subjects.push(Subject {
                criterion,
                variable: id,
                span,
                effect,
                condition,
                scope,
            });
        };
        let condition = definition.condition(at);
        if let Some((from, to)) = transition {
            let [from, to] = [from, to].map(|it| machine.show(variable.ty, it));
            add(Criterion::Transition, format!("{from} -> {to}"), condition);
        } else if value.ty == Type::Bool && value.as_constant().is_none() && scope == Wire::TRUE {
            for truth in [true, false] {
                let parts = [condition.clone(), having(value.clone(), truth)];
                add(
                    Criterion::Path,
                    format!("{} = {truth}", variable.name),
                    Expression::all(parts, span),
                );
            }
        } else {
            add(
                Criterion::Path,
                format!("{} = {}", variable.name, machine.text(value)),
                condition,
            );
        }
    }
    subjects
}

impl Aims<'_, '_> {
    fn add(
        &mut self,
        criterion: Criterion,
        about: (VariableId, Span, &str),
        purpose: String,
        wire: Wire,
    ) {
        let is_path = matches!(criterion, Criterion::Path | Criterion::Transition);
        if is_path || self.seen.insert((criterion, wire)) {
            self.push(criterion, about, purpose, wire, None);
        }
    }

    fn push(
        &mut self,
        criterion: Criterion,
        (variable, span, effect): (VariableId, Span, &str),
        purpose: String,
        wire: Wire,
        limit: Option<String>,
    ) {
        let goal = Goal {
            criterion,
            variable,
            span,
            effect: effect.to_owned(),
            purpose,
            status: Status::Infeasible,
        };
        self.all.push(Aim { goal, wire, limit });
    }

    fn row(&mut self, subject: &Subject) {
        let (machine, about) = (
            self.system.machine,
            (subject.variable, subject.span, &*subject.effect),
        );
        let paths = self.expansion.paths(self.system, &subject.condition, true);
        let applies = self.system.certainly(&subject.condition);
        let mut limit = paths
            .is_cut
            .then(|| format!("a row has at most {MOST_PATHS} paths"));
        // For each comparison, where all else on some path through it holds.
        let mut decisive: indexmap::IndexMap<usize, Wire> = indexmap::IndexMap::new();
        for path in &paths.all {
            if self.all.len() > MOST_AIMS {
                limit = Some(format!("a machine has at most {MOST_AIMS} goals"));
                break;
            }
            let literals = path.iter().map(|at| {
                self.expansion
                    .literals
                    .get_index(*at)
                    .expect("it was added")
            });
            let (wires, literals): (Vec<Wire>, Vec<Expression>) =
                literals.map(|it| (*it.0, it.1.clone())).unzip();
            let purpose = machine.text(&Expression::all(literals.clone(), subject.span));
            let circuit = &mut self.system.circuit;
            let mut rests = vec![subject.scope];
            for wire in wires.iter().rev() {
                rests.push(circuit.and(rests[rests.len() - 1], *wire));
            }
            let whole = rests.pop().expect("it began with one");
            self.add(subject.criterion, about, purpose.clone(), whole);
            let mut before = Wire::TRUE;
            for (((literal, wire), rest), at) in literals
                .into_iter()
                .zip(wires)
                .zip(rests.into_iter().rev())
                .zip(path)
            {
                let purpose = format!("{purpose}, but not {}", machine.text(&literal));
                let fails = self.system.certainly(&literal.negated());
                let circuit = &mut self.system.circuit;
                let others = circuit.and(before, rest);
                let negation = circuit.and(others, fails);
                let negation = circuit.but(negation, applies);
                let any = decisive.entry(*at).or_insert(Wire::FALSE);
                (*any, before) = (circuit.or(*any, others), circuit.and(before, wire));
                self.add(Criterion::Negation, about, purpose, negation);
            }
        }
        for (at, others) in decisive {
            for (purpose, edge) in self.edges(&self.expansion.literals[at].clone()) {
                let wire = self.system.circuit.and(others, edge);
                self.add(Criterion::Boundary, about, purpose, wire);
            }
        }
        if limit.is_some() {
            self.push(
                subject.criterion,
                about,
                "..".to_owned(),
                Wire::FALSE,
                limit,
            );
        }
    }

    /// Where the sides of a comparison of integers are equal, and where they differ by one.
    fn edges(&mut self, literal: &Expression) -> Vec<(String, Wire)> {
        let Kind::Binary(_, sides) = &literal.kind else {
            return Vec::new();
        };
        let ([left, right], span) = (&**sides, literal.span);
        if !left.ty.is_int() {
            return Vec::new();
        }
        let compare = |operator, a: &Expression, b: &Expression| {
            Expression::binary(operator, a.clone(), b.clone(), span)
        };
        let one = Expression::constant(1, left.ty, span);
        let below = |a: &Expression, b: &Expression| {
            let is = |it: &Expression, value: i128| match it.ty.holds(value) {
                true => compare(
                    Operator::Equal,
                    it,
                    &Expression::constant(value, it.ty, span),
                ),
                false => Expression::any([], span),
            };
            match (a.as_constant(), b.as_constant()) {
                (Some(value), _) => return is(b, value + 1),
                (_, Some(value)) => return is(a, value - 1),
                _ => {}
            }
            let next = compare(Operator::Add, a, &one);
            Expression::all(
                [
                    compare(Operator::Less, a, b),
                    compare(Operator::Equal, &next, b),
                ],
                span,
            )
        };
        let [a, b] = [left, right].map(|it| self.system.machine.text(it));
        let edges = [
            (format!("{a} is one below {b}"), below(left, right)),
            (
                format!("{a} equals {b}"),
                compare(Operator::Equal, left, right),
            ),
            (format!("{a} is one above {b}"), below(right, left)),
        ];
        Vec::from(edges.map(|(purpose, edge)| (purpose, self.system.certainly(&edge))))
    }
}
