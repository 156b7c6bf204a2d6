//! Reads a scenario and runs the machine on it.

use std::collections::BTreeSet;

use orhalt_policy::syntax::{Cursor, counted};
use orhalt_policy::{Diagnostic, FileId, Span};

use super::Step;
use crate::circuit::Program;
use crate::expression::{Expression, Time};
use crate::finding::{Finding, Witness};
use crate::model::{Machine, Role, VariableId};
use crate::resolve::{Names, Place, Resolved, Typing};
use crate::syntax::{expression, path};
use crate::system::System;
use crate::value::Type;

/// The most values in a run: its steps times the machine's variables.
const MOST_VALUES: usize = 2_000_000;

#[derive(Default)]
pub struct Played {
    pub steps: Vec<Step>,
    /// Each with the number of its step. The start is step 0.
    pub findings: Vec<(usize, Finding)>,
}

enum Command {
    /// How often, and the inputs that it names.
    Step(usize, Vec<(VariableId, i128)>),
    Expect(Expression),
}

fn fault(code: &'static str, diagnostic: Diagnostic) -> Box<Finding> {
    Box::new(Finding::error(code, diagnostic))
}

impl From<Diagnostic> for Box<Finding> {
    fn from(diagnostic: Diagnostic) -> Self {
        fault("syntax", diagnostic)
    }
}

/// An error says that the text is no run of the machine.
pub fn play(machine: &Machine, file: FileId, text: &str) -> Result<Played, Box<Finding>> {
    let commands = read(machine, &mut Cursor::new(file, text))?;
    let mut system = System::new(machine);
    let assumptions = Vec::from_iter(machine.assumptions.iter().map(|it| (it, system.breaks(it))));
    let assertions = Vec::from_iter(machine.assertions.iter().map(|it| (it, system.breaks(it))));
    let expected = Vec::from_iter(commands.iter().filter_map(|it| match &it.1 {
        Command::Expect(condition) => Some(system.certainly(condition)),
        Command::Step(..) => None,
    }));
    let claims = assumptions.iter().chain(&assertions).map(|it| it.1);
    let mut program = system.full_program(claims.chain(expected.iter().copied()));
    let witness = |program: &Program, condition: &Expression| {
        Witness::of_reads(machine, condition.reads(), |it| system.read(program, it))
    };
    let (mut played, mut expected) = (Played::default(), expected.into_iter());
    let (mut inputs, mut reported) = (system.plain_inputs(), BTreeSet::new());
    for (span, command) in &commands {
        let (count, given) = match command {
            Command::Step(count, given) => (*count, given),
            Command::Expect(condition) => {
                if expected.next().is_some_and(|it| !program.holds(it)) {
                    let finding =
                        Finding::error("unexpected", Diagnostic::new(*span, "this is not so"));
                    let finding = finding.shown_by(witness(&program, condition));
                    played.findings.push((played.steps.len() - 1, finding));
                }
                continue;
            }
        };
        for (id, variable) in machine.variables.iter().enumerate() {
            if variable.role == Role::Input {
                inputs[id] = variable.absent();
            }
        }
        given.iter().for_each(|(id, value)| inputs[*id] = *value);
        for number in (played.steps.len()..).take(count) {
            program.step(&inputs);
            if let Some((claim, _)) = assumptions.iter().find(|it| program.holds(it.1)) {
                let error =
                    Diagnostic::new(*span, format!("step {number} breaks {}", claim.title()));
                return Err(fault(
                    "not-admitted",
                    error.note(claim.span, "which is assumed here"),
                ));
            }
            played.steps.push(system.values(&program));
            // Each is reported at the first step that shows it.
            for (claim, _) in assertions.iter().filter(|it| program.holds(it.1)) {
                if reported.insert((claim.span, "refuted")) {
                    let error = Diagnostic::new(
                        claim.span,
                        format!("step {number} breaks {}", claim.title()),
                    );
                    let finding = Finding::error("refuted", error.note(*span, "this is the step"));
                    played.findings.push((
                        number,
                        finding.shown_by(witness(&program, &claim.condition)),
                    ));
                }
            }
            for variable in machine.definitions.iter().map(|it| it.written()[0]) {
                let declared = &machine.variables[variable];
                if system.read(&program, (variable, Time::Now)).is_none()
                    && reported.insert((declared.span, "unspecified"))
                {
                    let message =
                        format!("the tables leave `{}` open in step {number}", declared.name);
                    let error =
                        Diagnostic::new(declared.span, message).note(*span, "this is the step");
                    let error = error.help("`spec check` shows the gap or the overlap");
                    played
                        .findings
                        .push((number, Finding::error("unspecified", error)));
                }
            }
            if !program.holds(system.behaviour.is_specified) {
                return Ok(played);
            }
        }
    }
    Ok(played)
}

/// The first command is the start.
fn read(machine: &Machine, cursor: &mut Cursor<'_>) -> Resolved<Vec<(Span, Command)>> {
    let names = Names::of(machine);
    let (mut commands, mut steps) = (Vec::new(), 0_usize);
    if !cursor.sees("start") {
        commands.push((cursor.here(), start(machine, cursor.here(), Vec::new())?));
        steps = 1;
    }
    while !cursor.is_at_end() {
        let (at, mut typing) = (cursor.at(), Typing::new(machine, &names));
        let words = &["start", "step", "repeat", "expect"][usize::from(!commands.is_empty())..];
        let command = match cursor.keyword(words)? {
            "expect" => {
                Command::Expect(typing.check(&expression(cursor)?, Type::Bool, Place::STEP)?)
            }
            "start" => {
                let given = inputs(&mut typing, cursor)?;
                start(machine, cursor.since(at), given)?
            }
            "repeat" => Command::Step(cursor.number()?, inputs(&mut typing, cursor)?),
            _ => Command::Step(1, inputs(&mut typing, cursor)?),
        };
        let span = cursor.since(at);
        cursor.expect(";")?;
        let most = MOST_VALUES / machine.variables.len().max(2);
        match &command {
            Command::Step(count, _) => steps = steps.saturating_add(*count),
            Command::Expect(it) if steps == 1 && it.reads().iter().any(|it| it.1 == Time::Old) => {
                return Err(Diagnostic::new(span, "the start has no old state").into());
            }
            Command::Expect(_) => {}
        }
        if steps > most {
            let message = format!("a scenario of this machine has at most {most} steps");
            return Err(fault("too-large", Diagnostic::new(span, message)));
        }
        commands.push((span, command));
    }
    Ok(commands)
}

fn start(machine: &Machine, span: Span, given: Vec<(VariableId, i128)>) -> Resolved<Command> {
    for (id, variable) in machine.variables.iter().enumerate() {
        let (name, value) = (&variable.name, given.iter().find(|it| it.0 == id));
        let (message, help) = match (variable.role, variable.initial, value) {
            (Role::Input, _, Some(_)) => (
                "no event occurs at the start".to_owned(),
                format!("write `step {name}`"),
            ),
            (Role::Monitored, None, None) => (
                format!("`{name}` has no first value"),
                format!("begin with `start {name} = VALUE, ..;`"),
            ),
            (Role::Monitored, Some(initial), Some((_, value))) if *value != initial => (
                format!(
                    "`{name}` is initially {}",
                    machine.show(variable.ty, initial)
                ),
                "change it in a `step`".to_owned(),
            ),
            _ => continue,
        };
        return Err(fault(
            "not-admitted",
            Diagnostic::new(span, message).help(help),
        ));
    }
    Ok(Command::Step(1, given))
}

/// `x = 1, event(2, 3)`
fn inputs(typing: &mut Typing<'_>, cursor: &mut Cursor<'_>) -> Resolved<Vec<(VariableId, i128)>> {
    let (machine, mut given) = (typing.machine, Vec::<(VariableId, i128)>::new());
    while !cursor.sees(";") && (given.is_empty() || cursor.eat(",")) {
        let name = path(cursor, "a monitored variable or an input event")?;
        let id = typing.variable(&name)?;
        let variable = &machine.variables[id];
        let is_input = |it: &(VariableId, i128)| machine.variables[it.0].role == Role::Input;
        let refuse =
            |message: String| Err(fault("not-admitted", Diagnostic::new(name.span, message)));
        match (variable.role, variable.event) {
            _ if given.iter().any(|it| it.0 == id) => {
                return refuse(format!("`{}` is given twice", name.text));
            }
            (Role::Monitored, _) => {
                cursor.expect("=")?;
                given.push((id, typing.constant(&expression(cursor)?, variable.ty)?));
            }
            (Role::Input, None) if given.iter().any(is_input) => {
                return refuse("a step has at most one input event".to_owned());
            }
            (Role::Input, None) => {
                let (terms, count) = (cursor.list(expression)?, machine.arguments(id).count());
                if terms.len() != count {
                    return refuse(format!(
                        "`{}` takes {}",
                        name.text,
                        counted(count, "argument")
                    ));
                }
                given.push((id, 1));
                for (argument, term) in machine.arguments(id).zip(&terms) {
                    given.push((
                        argument,
                        typing.constant(term, machine.variables[argument].ty)?,
                    ));
                }
            }
            _ => {
                return refuse(format!(
                    "`{}` is neither monitored nor an input event",
                    name.text
                ));
            }
        }
    }
    Ok(given)
}
