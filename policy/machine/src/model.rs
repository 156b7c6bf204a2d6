//! A specification whose names are resolved and whose types agree.
//!
//! Tables and statecharts are one model. A step gives each monitored variable a value and has at
//! most one input event. The definitions then give all other variables, in order.

use std::collections::BTreeSet;

use orhalt_policy::Span;

use crate::expression::{Action, Expression, Read, Time};
use crate::value::Type;

/// A position in [`Machine::variables`].
pub type VariableId = usize;

#[derive(Clone, Debug)]
pub struct Machine {
    pub name: String,
    pub span: Span,
    /// Its doc comment.
    pub text: String,
    pub enums: Vec<Enum>,
    pub constants: Vec<Constant>,
    /// The arguments of an event follow it.
    pub variables: Vec<Variable>,
    /// Each comes after those whose new values it reads.
    pub definitions: Vec<Definition>,
    pub assumptions: Vec<Claim>,
    pub assertions: Vec<Claim>,
}

#[derive(Clone, Debug)]
pub struct Enum {
    pub name: String,
    pub span: Span,
    pub text: String,
    pub variants: Vec<(String, Span)>,
}

#[derive(Clone, Debug)]
pub struct Constant {
    pub name: String,
    pub text: String,
    pub ty: Type,
    pub value: i128,
}

#[derive(Clone, Debug)]
pub struct Variable {
    /// That of an argument is `event.argument`.
    pub name: String,
    pub span: Span,
    pub text: String,
    pub role: Role,
    pub ty: Type,
    /// As declared, or else the type's.
    pub range: (i128, i128),
    pub initial: Option<i128>,
    /// The event whose argument it is.
    pub event: Option<VariableId>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    Monitored,
    /// An input event, which is true in the step in which it occurs, or one of its arguments.
    Input,
    Term,
    Controlled,
    /// A mode class, or the state of a chart.
    Mode,
    /// A variable that a chart's actions assign.
    Var,
    /// An output event, or one of its arguments.
    Output,
}

/// What gives some variables their values.
#[derive(Clone, Debug)]
pub enum Definition {
    Table(Table),
    Reaction(Reaction),
}

/// A condition table: the variable is a function of others in the same state.
#[derive(Clone, Debug)]
pub struct Table {
    pub variable: VariableId,
    pub rows: Vec<Row>,
}

#[derive(Clone, Debug)]
pub struct Row {
    pub span: Span,
    pub value: Expression,
    /// `None` in a last row that holds when no other does.
    pub condition: Option<Expression>,
}

/// An event table, a mode-transition table or a chart. Its variables keep their values, and its
/// outputs are absent, unless a rule says otherwise.
#[derive(Clone, Debug)]
pub struct Reaction {
    /// The first gives the definition its name.
    pub written: Vec<VariableId>,
    /// What is done to the initial values at the start.
    pub start: Vec<Action>,
    pub rules: Vec<Rule>,
}

#[derive(Clone, Debug)]
pub struct Rule {
    pub span: Span,
    /// The modes that it leads from and to. The condition and the actions say so too.
    pub transition: Option<(i128, i128)>,
    /// Its event and its guard, as they are written.
    pub label: String,
    pub condition: Expression,
    pub actions: Vec<Action>,
}

/// An assumption or an assertion.
#[derive(Clone, Debug)]
pub struct Claim {
    /// That of a declared range is its variable's.
    pub name: String,
    pub span: Span,
    pub text: String,
    pub condition: Expression,
    pub is_range: bool,
}

impl Role {
    /// Whether the environment chooses the value.
    pub fn is_given(self) -> bool {
        matches!(self, Self::Monitored | Self::Input)
    }

    /// Whether the value belongs to a step, and not to a state.
    pub fn is_event(self) -> bool {
        matches!(self, Self::Input | Self::Output)
    }

    pub fn keyword(self) -> &'static str {
        match self {
            Self::Monitored => "monitored",
            Self::Input => "input",
            Self::Term => "term",
            Self::Controlled => "controlled",
            Self::Mode => "modes",
            Self::Var => "var",
            Self::Output => "output",
        }
    }
}

impl Variable {
    /// Whether the machine defines it by what it was before.
    pub fn is_kept(&self) -> bool {
        self.initial.is_some() && !self.role.is_given()
    }

    /// The value of an event or its argument in a step without the event.
    pub fn absent(&self) -> i128 {
        0.clamp(self.range.0, self.range.1)
    }
}

impl Claim {
    /// Whether it is about two states, and so says nothing of the start.
    pub fn is_about_steps(&self) -> bool {
        self.condition.reads().iter().any(|it| it.1 == Time::Old)
    }

    pub fn title(&self) -> String {
        match self.is_range {
            true => format!("the range of `{}`", self.name),
            false => format!("`{}`", self.name),
        }
    }
}

impl Table {
    /// When the row at this position holds.
    pub fn condition(&self, at: usize) -> Expression {
        let row = &self.rows[at];
        row.condition.clone().unwrap_or_else(|| {
            let others = self.rows.iter().filter_map(|it| it.condition.clone());
            Expression::all(others.map(Expression::negated), row.span)
        })
    }
}

impl Definition {
    pub fn written(&self) -> &[VariableId] {
        match self {
            Self::Table(table) => std::slice::from_ref(&table.variable),
            Self::Reaction(reaction) => &reaction.written,
        }
    }

    /// Of each row or rule.
    pub fn spans(&self) -> Vec<Span> {
        match self {
            Self::Table(table) => table.rows.iter().map(|it| it.span).collect(),
            Self::Reaction(reaction) => reaction.rules.iter().map(|it| it.span).collect(),
        }
    }

    /// When the row or rule at this position applies.
    pub fn condition(&self, at: usize) -> Expression {
        match self {
            Self::Table(table) => table.condition(at),
            Self::Reaction(reaction) => reaction.rules[at].condition.clone(),
        }
    }

    pub fn expressions(&self) -> Vec<&Expression> {
        match self {
            Self::Table(table) => (table.rows.iter())
                .flat_map(|row| row.condition.iter().chain([&row.value]))
                .collect(),
            Self::Reaction(Reaction { start, rules, .. }) => {
                let actions = rules.iter().map(|it| &it.actions).chain([start]);
                let actions = actions.flat_map(|it| Action::flatten(it));
                let conditions = rules.iter().map(|it| &it.condition);
                conditions.chain(actions.map(Action::expression)).collect()
            }
        }
    }

    /// What it reads, but for the values that its own actions have given.
    pub fn reads(&self) -> BTreeSet<Read> {
        let reads = self.expressions().into_iter().flat_map(Expression::reads);
        let is_own = |it: &Read| it.1 == Time::Now && self.written().contains(&it.0);
        reads.filter(|it| !is_own(it)).collect()
    }
}

impl Machine {
    pub fn ids(&self) -> std::ops::Range<VariableId> {
        0..self.variables.len()
    }

    pub fn find(&self, name: &str) -> Option<VariableId> {
        self.variables.iter().position(|it| it.name == name)
    }

    pub fn arguments(&self, event: VariableId) -> impl Iterator<Item = VariableId> + Clone {
        (event + 1..self.variables.len())
            .take_while(move |it| self.variables[*it].event == Some(event))
    }

    /// The input events, without their arguments.
    pub fn input_events(&self) -> impl Iterator<Item = VariableId> + Clone {
        let is_event = |it: &Variable| it.role == Role::Input && it.event.is_none();
        self.ids().filter(move |it| is_event(&self.variables[*it]))
    }

    pub fn definition_of(&self, variable: VariableId) -> Option<&Definition> {
        (self.definitions.iter()).find(|it| it.written().contains(&variable))
    }

    pub fn name_of(&self, definition: &Definition) -> &str {
        &self.variables[definition.written()[0]].name
    }

    /// Whether the expression is about one state, and no event.
    pub fn is_about_a_state(&self, expression: &Expression) -> bool {
        let is_state = |it: &Read| it.1 == Time::Now && !self.variables[it.0].role.is_event();
        expression.reads().iter().all(is_state)
    }

    /// What can be seen from outside: the controlled variables and the output events. A machine
    /// that has neither shows all that it defines.
    pub fn results(&self) -> Vec<VariableId> {
        let having = |is_wanted: fn(Role) -> bool| {
            Vec::from_iter(self.ids().filter(|it| is_wanted(self.variables[*it].role)))
        };
        Some(having(|it| matches!(it, Role::Controlled | Role::Output)))
            .filter(|it| !it.is_empty())
            .unwrap_or_else(|| having(|it| !it.is_given()))
    }

    /// The numbers that it names, and zero, with the greatest first.
    pub fn numbers(&self) -> Vec<i128> {
        let claims = self.assertions.iter().chain(&self.assumptions);
        let expressions = self.definitions.iter().flat_map(|it| it.expressions());
        let mut numbers = BTreeSet::from([0]);
        for expression in expressions.chain(claims.map(|it| &it.condition)) {
            expression.visit(&mut |it| numbers.extend(it.as_constant().filter(|_| it.ty.is_int())));
        }
        numbers.into_iter().rev().collect()
    }

    pub fn type_name(&self, ty: Type) -> String {
        match ty {
            Type::Bool => "bool".to_owned(),
            Type::Int { is_signed, bits } => format!("{}{bits}", if is_signed { 'i' } else { 'u' }),
            Type::Enum { id, .. } => self.enums[id].name.clone(),
        }
    }

    /// A value as a specification writes it.
    pub fn show(&self, ty: Type, value: i128) -> String {
        match ty {
            Type::Bool => (value != 0).to_string(),
            Type::Int { .. } => value.to_string(),
            Type::Enum { id, .. } => self.enums[id].variants[value as usize].0.clone(),
        }
    }

    /// `x` or `old(x)`.
    pub fn show_read(&self, (variable, time): Read) -> String {
        let name = &self.variables[variable].name;
        match time {
            Time::Old => format!("old({name})"),
            Time::Now => name.clone(),
        }
    }
}
