//! From last levels to machines.

mod actions;
mod operators;
mod oracle;
mod studies;
mod values;

use orhalt_policy::bind::{Action, Case, Enforcement, Fact, Machine};
use orhalt_policy::language::Word;
use orhalt_policy::syntax::{self, Change};
use orhalt_policy::{Diagnostic, Sources, enforcements};

fn attempt(text: &str) -> Result<Enforcement, Diagnostic> {
    let library = syntax::parse("test.policy", text, &mut Sources::default()).unwrap();
    Ok(enforcements(&library)?.remove(0))
}

#[track_caller]
fn lower(text: &str) -> Enforcement {
    attempt(text).unwrap_or_else(|error| panic!("{error:?}"))
}

/// The error must be at the part of the text between `«` and `»`, and have these words.
#[track_caller]
fn refused(marked: &str, words: &str) {
    let text = marked.replace(['«', '»'], "");
    let Err(error) = attempt(&text) else {
        panic!("accepted: {marked}");
    };
    assert!(
        error.message.contains(words) && error.help.is_some(),
        "{error:?}"
    );
    let span = error.span.unwrap();
    let (before, inside, after) = (
        &text[..span.start],
        &text[span.start..span.end],
        &text[span.end..],
    );
    assert_eq!(format!("{before}«{inside}»{after}"), marked, "{error}");
}

/// One policy, map and binding.
fn file(policy: &str, map: &str, binding: &str) -> String {
    format!(
        "policy p {{ {policy} }} map m {{ {map} }} bind b {{ {binding} }} enforce p by m then b;"
    )
}

/// A line for each case: `trigger [facts] letter: actions`.
fn cases(enforcement: &Enforcement, machine: usize) -> Vec<String> {
    let machine = &enforcement.machines[machine];
    let mut lines = Vec::new();
    for input in &machine.inputs {
        let bound = &enforcement.triggers[input.trigger];
        let facts = |all: &[usize]| {
            let each = all.iter().map(|it| match &bound.facts[*it] {
                Fact::Is(at, name, _) => format!("#{at}={name}"),
                Fact::Holds(_, names) => {
                    Vec::from_iter(names.iter().map(|(name, at)| format!("{name}=#{at}"))).join(" ")
                }
            });
            Vec::from_iter(each).join(" ")
        };
        for Case {
            facts: tests,
            letter,
            actions,
        } in &input.cases
        {
            let actions = actions.iter().map(|action| match action {
                Action::Check {
                    event, facts: all, ..
                } => format!(" {event}({})", facts(all)),
                Action::Change(Change::Add(name, by)) => format!(" {}+{by}", name.text),
                Action::Change(Change::Insert(name, at)) => format!(" {}+#{at}", name.text),
                Action::Change(other) => format!(" {other:?}"),
            });
            let (text, actions) = (
                &machine.letters[*letter as usize].text,
                String::from_iter(actions),
            );
            lines.push(format!(
                "{} [{}] {text}:{actions}",
                bound.name,
                facts(tests)
            ));
        }
    }
    lines
}

/// Whether a run may be these letters and then end. The table and the language must agree.
#[track_caller]
fn allows(machine: &Machine, run: &[&str]) -> bool {
    let letter = |text: &&str| {
        machine
            .letters
            .iter()
            .position(|it| it.text == *text)
            .unwrap()
    };
    let table = &machine.table;
    let state = run
        .iter()
        .try_fold(0, |state, it| table.next[state as usize][letter(it)]);
    let is_allowed = state.is_some_and(|it| table.may_end[it as usize]);
    let word = Word {
        prefix: run.iter().map(|it| letter(it) as u32).collect(),
        cycle: Vec::new(),
    };
    assert_eq!(machine.language.accepts(&word), is_allowed);
    is_allowed
}
