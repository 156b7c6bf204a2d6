//! The explanation for Graphviz.

use super::diagram::Diagram;
use super::spelling::Spelling;
use super::{bindings, level_name, slices, tree};
use crate::bind::{Enforcement, Goal};
use crate::{Link, Operator};

/// Nobody can read a larger picture, and Graphviz takes minutes over it.
const MOST_STATES: usize = 64;
const MOST_ARROWS: usize = 256;
const MOST_LABEL_LINES: usize = 12;
const KEY: &str = "A run may end at a double circle. One that never ends must keep passing the \
                   shaded states, if there are any.";

/// One Graphviz graph of the configuration, each level's automaton and each machine's table.
pub fn dot(enforcement: &Enforcement) -> String {
    let refinement = &enforcement.refinement;
    let mut out = vec![
        format!("digraph {} {{", quoted(&refinement.policy.text)),
        "  graph [rankdir=LR, fontname=Helvetica, labelloc=t, labeljust=l, color=gray];".to_owned(),
        format!("  label={};", quoted(KEY)),
        "  node [fontname=Helvetica, fontsize=11];".to_owned(),
        "  edge [fontname=Helvetica, fontsize=11];".to_owned(),
    ];
    let mut clusters = Vec::new();
    let title = format!("configuration of {}", refinement.policy.text);
    clusters.push(cluster("configuration", &title, configuration(enforcement)));
    for (at, level) in refinement.levels.iter().enumerate() {
        let (id, mut title) = (format!("level{}", at + 1), level_name(refinement, at));
        if !slices(level).is_empty() {
            title += &format!(", for each {}", slices(level));
        }
        let body = automaton(
            &id,
            &Diagram::of(&level.language),
            &Spelling::new(&level.alphabet),
        );
        clusters.push(cluster(&id, &title, body));
    }
    for (at, machine) in enforcement.machines.iter().enumerate() {
        let id = format!("machine{at}");
        let body = automaton(
            &id,
            &Diagram::of_table(&machine.table),
            &Spelling::of_machine(machine),
        );
        clusters.push(cluster(
            &id,
            &format!("table of machine {}", machine.name),
            body,
        ));
    }
    // Graphviz stacks them from the bottom up.
    out.extend(clusters.into_iter().rev().flatten());
    out.join("\n") + "\n}\n"
}

fn cluster(id: &str, title: &str, body: Vec<String>) -> Vec<String> {
    let mut out = vec![format!("  subgraph cluster_{id} {{")];
    out.push(format!("    graph [label={}, margin=24];", quoted(title)));
    out.extend(body.iter().map(|it| format!("    {it};")));
    out.push("  }".to_owned());
    out
}

fn node(id: &str, label: &str, style: &str) -> String {
    format!("{id} [label={}, {style}]", quoted(label))
}

fn configuration(enforcement: &Enforcement) -> Vec<String> {
    let refinement = &enforcement.refinement;
    let mut out = Vec::new();
    for (at, level) in refinement.levels.iter().enumerate() {
        let findings = || refinement.vacuities.iter().filter(|it| it.level == at);
        let (note, style) = if findings().any(|it| it.waiver.is_none()) {
            ("\nvacuous", "shape=box, color=red, fontcolor=red")
        } else if findings().next().is_some() {
            ("\nvacuous, but waived", "shape=box, color=orange")
        } else {
            ("", "shape=box")
        };
        out.push(node(
            &format!("level{}", at + 1),
            &(level_name(refinement, at) + note),
            style,
        ));
        out.extend(
            level
                .parents
                .iter()
                .map(|it| format!("level{} -> level{}", it + 1, at + 1)),
        );
    }
    for (at, machine) in enforcement.machines.iter().enumerate() {
        let label = format!(
            "machine {}\nbind {}",
            machine.name,
            bindings(enforcement, at)
        );
        out.push(node(
            &format!("machine{at}"),
            &label,
            "shape=box, style=rounded",
        ));
        out.push(format!("level{} -> machine{at}", machine.level + 1));
    }
    goal(&enforcement.goals, &mut out);
    out
}

/// Gives the name of its node. Operators that are all about one machine share one.
fn goal(link: &Link<Goal>, out: &mut Vec<String>) -> String {
    let leaves = link.leaves();
    let (label, operands) = match link {
        Link::Join(operator, operands)
            if leaves.iter().any(|it| it.machine != leaves[0].machine) =>
        {
            (
                operator.to_string(),
                operands.iter().map(|it| goal(it, out)).collect(),
            )
        }
        _ => (
            tree::inline(link, &tree::back_end),
            vec![format!("machine{}", leaves[0].machine)],
        ),
    };
    let id = format!("goal{}", out.len());
    out.push(node(&id, &label, "shape=box, style=dashed"));
    let roles: &[_] = match link {
        Link::Join(Operator::Imp, _) if operands.len() == 2 => &["if", "then"],
        _ => &[],
    };
    for (at, operand) in operands.iter().enumerate() {
        let role = roles.get(at).map(|it| format!(" [label={}]", quoted(it)));
        out.push(format!("{operand} -> {id}{}", role.unwrap_or_default()));
    }
    id
}

fn automaton(id: &str, diagram: &Diagram, spelling: &Spelling) -> Vec<String> {
    let states = diagram.places.len();
    let arrows: usize = diagram.places.iter().map(|it| it.arrows.len()).sum();
    let note = |text: &str| vec![node(&format!("{id}_note"), text, "shape=plaintext")];
    if states > MOST_STATES || arrows > MOST_ARROWS {
        return note(&format!(
            "too large to draw: {states} states and {arrows} arrows"
        ));
    }
    if states == 0 {
        return note("no run is allowed");
    }
    let mut out = Vec::new();
    for (at, place) in diagram.places.iter().enumerate() {
        let mut style = if place.may_end {
            "shape=doublecircle"
        } else {
            "shape=circle"
        }
        .to_owned();
        if place.is_recurring && diagram.has_liveness {
            style += ", style=filled, fillcolor=lightgray";
        }
        out.push(node(&format!("{id}_{at}"), &format!("s{at}"), &style));
        if place.is_start {
            out.push(node(&format!("{id}_start{at}"), "", "shape=point"));
            out.push(format!("{id}_start{at} -> {id}_{at}"));
        }
        for (to, letters) in &place.arrows {
            let label = spelling.letters(letters).replace(" | ", " |\n");
            let mut lines: Vec<_> = label.lines().map(String::from).collect();
            if lines.len() > MOST_LABEL_LINES {
                let more = lines.split_off(MOST_LABEL_LINES - 1).len();
                lines.push(format!("{more} more"));
            }
            out.push(format!(
                "{id}_{at} -> {id}_{to} [label={}]",
                quoted(&lines.join("\n"))
            ));
        }
    }
    out
}

/// Graphviz also reads entities such as `&lt;` in a plain label.
fn quoted(text: &str) -> String {
    let text = text
        .replace('\\', "\\\\")
        .replace('"', "\\\"")
        .replace('&', "&amp;");
    format!("\"{}\"", text.replace('\n', "\\n"))
}
