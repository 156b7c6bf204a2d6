//! Writes an automaton in the Hanoi Omega-Automata format.

use super::Atom;
use super::graph::Graph;
use super::guard::{Counted, Cube, Guards};

/// Each variable of a guard is the atom at that position.
pub fn write(graph: &Graph, atoms: &[Atom], guards: &mut Guards) -> Counted<String> {
    let quoted = |it: &Atom| {
        format!(
            " \"{}\"",
            it.name.replace('\\', "\\\\").replace('"', "\\\"")
        )
    };
    let mut lines = vec![
        "HOA: v1".to_owned(),
        format!("States: {}", graph.vertices.len()),
        format!("Start: {}", graph.start),
        format!(
            "AP: {}{}",
            atoms.len(),
            atoms.iter().map(quoted).collect::<String>()
        ),
        "acc-name: Buchi".to_owned(),
        "Acceptance: 1 Inf(0)".to_owned(),
        "properties: trans-labels explicit-labels state-acc".to_owned(),
        "--BODY--".to_owned(),
    ];
    for (at, vertex) in graph.vertices.iter().enumerate() {
        let mark = if vertex.is_recurring() { " {0}" } else { "" };
        lines.push(format!("State: {at}{mark}"));
        let mut edges: Vec<_> = vertex.edges.iter().collect();
        edges.sort_by_key(|it| it.to);
        for edge in edges {
            let cubes: Vec<_> = guards.cubes(edge.guard)?.iter().map(label).collect();
            lines.push(format!("[{}] {}", cubes.join(" | "), edge.to));
        }
    }
    lines.push("--END--\n".to_owned());
    Ok(lines.join("\n"))
}

fn label(cube: &Cube) -> String {
    if cube.is_empty() {
        return "t".to_owned();
    }
    let literal = |&(atom, holds): &(u32, bool)| format!("{}{atom}", if holds { "" } else { "!" });
    cube.iter().map(literal).collect::<Vec<_>>().join("&")
}
