//! Draws a machine for Graphviz: what depends on what, and each mode class.

use std::collections::BTreeMap;
use std::fmt::Write;

use crate::expression::Time;
use crate::model::{Definition, Machine, Reaction, Role};

pub fn dot(machine: &Machine) -> String {
    let mut text = format!("digraph {} {{\n", quoted(&machine.name));
    text += "  rankdir=LR;\n  node [fontname=Helvetica];\n  edge [fontname=Helvetica];\n";
    dependencies(machine, &mut text);
    for definition in &machine.definitions {
        if let Definition::Reaction(reaction) = definition
            && machine.variables[reaction.written[0]].role == Role::Mode
        {
            modes(machine, reaction, &mut text);
        }
    }
    text + "}\n"
}

fn quoted(text: &str) -> String {
    let text = text.replace(char::is_control, " ").replace('\\', "\\\\");
    format!("\"{}\"", text.replace('"', "\\\"").replace('&', "&amp;"))
}

/// An arrow leads from what is read to what it defines. It is dashed if only the old value is read.
fn dependencies(machine: &Machine, text: &mut String) {
    *text += "  subgraph cluster_dependencies {\n    label=\"dependencies\";\n";
    for variable in machine.variables.iter().filter(|it| it.event.is_none()) {
        let shape = match variable.role {
            Role::Monitored => "shape=box",
            Role::Controlled => "shape=box, peripheries=2",
            Role::Input => "shape=cds",
            Role::Output => "shape=cds, style=bold",
            Role::Mode => "shape=hexagon",
            Role::Term | Role::Var => "shape=ellipse",
        };
        let _ = writeln!(text, "    {} [{shape}];", quoted(&variable.name));
    }
    let mut edges = BTreeMap::new();
    let whole = |id: usize| machine.variables[id].event.unwrap_or(id);
    for definition in &machine.definitions {
        let (&owner, others) = definition
            .written()
            .split_first()
            .expect("it writes something");
        // Old values come first, so a new one replaces them.
        edges.extend(
            definition
                .reads()
                .into_iter()
                .map(|it| ((whole(it.0), owner), it.1)),
        );
        edges.extend(others.iter().map(|it| ((owner, whole(*it)), Time::Now)));
    }
    for ((from, to), time) in edges.into_iter().filter(|((from, to), _)| from != to) {
        let [from, to] = [from, to].map(|it| quoted(&machine.variables[it].name));
        let style = if time == Time::Old {
            " [style=dashed]"
        } else {
            ""
        };
        let _ = writeln!(text, "    {from} -> {to}{style};");
    }
    *text += "  }\n";
}

fn modes(machine: &Machine, reaction: &Reaction, text: &mut String) {
    let class = &machine.variables[reaction.written[0]];
    let node = |value| quoted(&format!("{}.{}", class.name, machine.show(class.ty, value)));
    let _ = writeln!(text, "  subgraph cluster_modes_{} {{", class.name);
    let _ = writeln!(text, "    label={};", quoted(&class.name));
    for value in 0..=class.ty.range().1 {
        let label = quoted(&machine.show(class.ty, value));
        let _ = writeln!(
            text,
            "    {} [label={label}, shape=box, style=rounded];",
            node(value)
        );
    }
    let start = quoted(&format!("start of {}", class.name));
    let _ = writeln!(text, "    {start} [shape=point];");
    let _ = writeln!(
        text,
        "    {start} -> {};",
        node(class.initial.unwrap_or_default())
    );
    for rule in &reaction.rules {
        if let Some((from, to)) = rule.transition {
            let _ = writeln!(
                text,
                "    {} -> {} [label={}];",
                node(from),
                node(to),
                quoted(&rule.label)
            );
        }
    }
    *text += "  }\n";
}
