//! Writes a model as Promela.
//!
//! Each step of a thread is a rendezvous with the process of the machine, which judges it in one
//! atomic sequence. So the machine is written once, however many edges there are, and no thread can
//! move while the machine stands at its `accept` label. The text of a policy appears only in comments.

use std::collections::BTreeSet;

use indexmap::IndexSet;
use orhalt_policy::language::Letter;

use crate::model::{Effect, Endless, Label, Model, Move, Operation, Reach, Role, Test};

/// SPIN has room for 255.
const MOST_PROCESSES: usize = 250;
/// Twice this still fits an `int`.
const LARGEST_NUMBER: u64 = 1_000_000_000;
const MOST_LINES: usize = 20_000;

pub struct Promela {
    pub text: String,
    /// By the number that a replay prints.
    pub moves: Vec<Move>,
}

struct Writer<'a> {
    model: &'a Model<'a>,
    lines: Vec<String>,
    /// By the number that a thread sends.
    labels: IndexSet<Label>,
    moves: Vec<Move>,
}

/// Adds a line at a depth.
macro_rules! put {
    ($writer:expr, $depth:expr, $($text:tt)*) => {{
        let line = "    ".repeat($depth) + &format!($($text)*);
        $writer.lines.push(line)
    }};
}

pub fn write(model: &Model) -> Result<Promela, String> {
    if model.processes.len() > MOST_PROCESSES {
        return Err(format!("SPIN can follow at most {MOST_PROCESSES} threads"));
    }
    if let Some(counter) = model.variables.iter().find(|it| it.top > LARGEST_NUMBER) {
        let name = &counter.name;
        return Err(format!(
            "the counter `{name}` is compared with a number that is too large for SPIN"
        ));
    }
    let mut writer = Writer {
        model,
        lines: Vec::new(),
        labels: IndexSet::new(),
        moves: Vec::new(),
    };
    writer.declarations();
    (0..model.processes.len()).for_each(|it| writer.process(it));
    writer.machine();
    if writer.lines.len() > MOST_LINES {
        return Err(format!("the Promela has more than {MOST_LINES} lines"));
    }
    Ok(Promela {
        text: writer.lines.join("\n") + "\n",
        moves: writer.moves,
    })
}

impl Writer<'_> {
    fn declarations(&mut self) {
        let model = self.model;
        let name = &model.machine.name;
        let title = format!("The machine `{name}`, and the events that it hears.");
        put!(self, 0, "{}\n", comment(&title));
        put!(
            self,
            0,
            "chan program = [0] of {{ int, int }}; /* a kind of step, and its edge */"
        );
        put!(self, 0, "bool started[{}];", model.processes.len());
        put!(self, 0, "int state = 0; /* the row of the table */");
        for (position, variable) in model.variables.iter().enumerate() {
            let (name, top) = (&variable.name, variable.top);
            let meaning = if position < model.machine.counters.len() {
                format!("the counter `{name}`, where {top} stands for that or more")
            } else {
                format!("1 while the set `{name}` holds the chosen value")
            };
            put!(self, 0, "int v{position} = 0; {}", comment(&meaning));
        }
        if model.endless.is_some() {
            put!(
                self,
                0,
                "int claim; /* the state of the automaton of endless runs, or -1 */"
            );
            put!(
                self,
                0,
                "bool lap; /* a run is wrong if this is set again and again */"
            );
        }
    }

    fn process(&mut self, process: usize) {
        let model = self.model;
        let role = match model.processes[process].role {
            Role::Main => "The main thread.",
            Role::Single => "A thread that is started at most once.",
            Role::Each(_) => "Any one instance of a thread.",
            Role::Many => "Any number of threads, whose steps come in any order.",
        };
        put!(self, 0, "\n/* {role} */");
        put!(self, 0, "active proctype thread{process}() {{");
        put!(self, 1, "started[{process}];");
        for (node, transitions) in model.processes[process].nodes.iter().enumerate() {
            put!(self, 0, "n{node}:");
            if transitions.is_empty() {
                put!(self, 1, "false;");
                continue;
            }
            put!(self, 1, "if");
            for &transition in transitions {
                let (kind, _) = self.labels.insert_full(transition.label);
                let (edge, to) = (self.moves.len(), transition.to);
                let what = self.name(transition.label);
                put!(self, 1, ":: program!{kind},{edge} -> goto n{to} {what}");
                self.moves.push(Move {
                    process,
                    transition,
                });
            }
            put!(self, 1, "fi;");
        }
        put!(self, 0, "}}");
    }

    fn name(&self, label: Label) -> String {
        comment(&match label {
            Label::Effect(effect) => {
                let Effect { letter, reach, .. } = self.model.effects[effect];
                let whose = match reach {
                    Reach::Read => "",
                    Reach::OtherValue => " for another value",
                    Reach::OtherThread => " in another thread",
                };
                self.model.machine.letters[letter as usize].text.clone() + whose
            }
            Label::Spawn(process) => format!("start thread{process}"),
            Label::Return => "return".to_owned(),
            Label::Exit => "exit".to_owned(),
            Label::Silent | Label::Fail => unreachable!("a process has no such edge"),
        })
    }

    fn machine(&mut self) {
        let model = self.model;
        put!(self, 0, "\nactive proctype machine() {{");
        put!(self, 1, "int kind, edge;");
        put!(
            self,
            1,
            "int letter = -1; /* -1 is none, and -2 is for another value */"
        );
        put!(self, 1, "if");
        for running in &model.starts {
            let each = running.iter().map(|it| format!("started[{it}] = true"));
            put!(self, 1, ":: {}", each.collect::<Vec<_>>().join("; "));
        }
        put!(self, 1, "fi;");
        if let Some(endless) = &model.endless {
            let each = endless.starts.iter().map(|it| format!(":: claim = {it} "));
            put!(self, 1, "if {}fi;", each.collect::<String>());
        }
        put!(self, 1, "do");
        put!(self, 1, ":: atomic {{");
        put!(
            self,
            2,
            r#"program?kind,edge -> printf("orhalt edge %d\n", edge);"#
        );
        put!(self, 2, "if");
        let mut letters = BTreeSet::new();
        for (kind, label) in self.labels.clone().into_iter().enumerate() {
            put!(self, 2, ":: kind == {kind} -> {}", self.name(label));
            match label {
                Label::Effect(effect) => letters.extend(self.effect(&model.effects[effect])),
                Label::Spawn(process) => put!(self, 3, "started[{process}] = true"),
                _ => self.end(),
            }
        }
        put!(self, 2, ":: else -> assert(false)");
        put!(self, 2, "fi;");
        self.table(&letters);
        if let Some(endless) = &model.endless {
            self.claim(endless, &letters);
        }
        put!(self, 2, "kind = 0; edge = 0; letter = -1");
        put!(self, 1, "}};");
        if model.endless.is_some() {
            put!(self, 1, "if :: lap -> accept: lap = false :: else fi");
        }
        put!(self, 1, "od;");
        put!(self, 0, "ended:");
        put!(self, 1, "false");
        put!(self, 0, "}}");
    }

    /// Gives the letter that the table must read.
    fn effect(&mut self, effect: &Effect) -> Option<Letter> {
        for (position, operation) in effect.operations.iter().enumerate() {
            let top = |at: usize| self.model.variables[at].top;
            match *operation {
                Operation::Check {
                    ref text,
                    ref surely,
                    ..
                } => {
                    let (test, fail) = (expression(surely), fail(&format!("check {position}")));
                    put!(self, 3, "{}", comment(text));
                    put!(self, 3, "if :: {test} :: else -> {fail} fi;");
                }
                Operation::Assign(at, number) => put!(self, 3, "v{at} = {};", number.min(top(at))),
                Operation::Add(at, number) => {
                    let (top, sum) = (top(at), format!("v{at} + {}", number.min(top(at))));
                    put!(self, 3, "v{at} = ({sum} < {top} -> {sum} : {top});");
                }
                Operation::Subtract(at, number) => {
                    let (top, by) = (top(at), number.min(top(at)));
                    let rise = format!("do :: v{at} < {top} -> v{at}++ :: true -> break od");
                    put!(self, 3, "if");
                    put!(
                        self,
                        3,
                        ":: v{at} == {top} -> v{at} = {}; {rise}; skip",
                        top - by
                    );
                    put!(
                        self,
                        3,
                        ":: else -> v{at} = (v{at} > {by} -> v{at} - {by} : 0)"
                    );
                    put!(self, 3, "fi;");
                }
            }
        }
        match effect.reach {
            Reach::Read => put!(self, 3, "letter = {}", effect.letter),
            Reach::OtherValue => put!(self, 3, "letter = -2"),
            Reach::OtherThread => put!(self, 3, "letter = -1"),
        }
        (effect.reach == Reach::Read).then_some(effect.letter)
    }

    fn end(&mut self) {
        put!(self, 3, "if");
        for (row, may_end) in self.model.machine.table.may_end.iter().enumerate() {
            if *may_end {
                put!(self, 3, ":: state == {row}");
            }
        }
        put!(self, 3, ":: else -> {}", fail("pending"));
        put!(self, 3, "fi;");
        put!(self, 3, "goto ended");
    }

    fn table(&mut self, letters: &BTreeSet<Letter>) {
        let machine = self.model.machine;
        put!(self, 2, "if /* the table */");
        put!(self, 2, ":: letter < 0");
        for &letter in letters {
            let name = comment(&machine.letters[letter as usize].text);
            for (row, next) in machine.table.next.iter().enumerate() {
                if let Some(next) = next[letter as usize] {
                    put!(
                        self,
                        2,
                        ":: letter == {letter} && state == {row} -> state = {next} {name}"
                    );
                }
            }
        }
        put!(self, 2, ":: else -> {}", fail("forbidden"));
        put!(self, 2, "fi;");
    }

    fn claim(&mut self, endless: &Endless, letters: &BTreeSet<Letter>) {
        put!(
            self,
            2,
            "if /* the endless runs that the policy does not allow */"
        );
        put!(self, 2, ":: letter == -1");
        for (from, turns) in endless.states.iter().enumerate() {
            for turn in turns {
                let letter = match turn.letter {
                    Some(letter) if letters.contains(&letter) => i64::from(letter),
                    None if !self.model.machine.keys.is_empty() => -2,
                    _ => continue,
                };
                let (to, lap) = (turn.to, if turn.is_lap { "; lap = true" } else { "" });
                put!(
                    self,
                    2,
                    ":: letter == {letter} && claim == {from} -> claim = {to}{lap}"
                );
            }
        }
        put!(self, 2, ":: else -> claim = -1");
        put!(self, 2, "fi;");
    }
}

fn fail(fault: &str) -> String {
    format!(r#"printf("orhalt {fault}\n"); assert(false)"#)
}

fn expression(test: &Test) -> String {
    let join = |parts: &[Test], by| {
        let parts: Vec<_> = parts.iter().map(expression).collect();
        format!("({})", parts.join(by))
    };
    match test {
        Test::Constant(answer) => answer.to_string(),
        Test::All(parts) => join(parts, " && "),
        Test::Any(parts) => join(parts, " || "),
        Test::Compare(variable, number, answers) => {
            let operator = match answers {
                [true, false, false] => "<",
                [true, true, false] => "<=",
                [false, true, false] => "==",
                [true, false, true] => "!=",
                [false, true, true] => ">=",
                [false, false, true] => ">",
                [answer, ..] => return answer.to_string(),
            };
            format!("v{variable} {operator} {number}")
        }
    }
}

/// On one line, and with nothing that could end it early, in C's preprocessor or in SPIN.
fn comment(text: &str) -> String {
    let plain = text.replace(|it: char| it.is_control() || it == '\\', " ");
    format!("/* {} */", plain.replace("*/", "* /").replace("/*", "/ *"))
}
