//! Puts each definition after those whose new values it reads.

use std::collections::BTreeMap;

use orhalt_policy::{Diagnostic, Span};
use petgraph::algo::tarjan_scc;
use petgraph::graph::{DiGraph, NodeIndex};
use petgraph::visit::EdgeRef;

use crate::expression::{Kind, Time};
use crate::finding::Finding;
use crate::model::{Definition, Machine, VariableId};

pub fn order(
    machine: &Machine,
    definitions: Vec<Definition>,
) -> Result<Vec<Definition>, Vec<Finding>> {
    let owners = owners(machine, &definitions)?;
    let mut graph: DiGraph<(), (VariableId, Span)> = DiGraph::new();
    definitions.iter().for_each(|_| _ = graph.add_node(()));
    for (at, definition) in definitions.iter().enumerate() {
        // Actions may read what they assign. The conditions of rules come first, and may not.
        let conditions = match definition {
            Definition::Table(_) => usize::MAX,
            Definition::Reaction(reaction) => reaction.rules.len(),
        };
        for (position, expression) in definition.expressions().into_iter().enumerate() {
            expression.visit(&mut |part| {
                if let Kind::Read(id, Time::Now) = part.kind
                    && let Some(&owner) = owners.get(&id)
                    && (owner != at || position < conditions)
                    && !graph.contains_edge(NodeIndex::new(at), NodeIndex::new(owner))
                {
                    graph.add_edge(NodeIndex::new(at), NodeIndex::new(owner), (id, part.span));
                }
            });
        }
    }
    let components = tarjan_scc(&graph);
    let cycles = components.iter().filter_map(|component| {
        let edges = cycle(&graph, component)?;
        let name = |at: &(VariableId, Span)| machine.variables[at.0].name.as_str();
        let names = Vec::from_iter(edges.last().into_iter().chain(&edges).map(name));
        let message = format!("the definitions are circular: {}", names.join(" -> "));
        let mut error = Diagnostic::new(edges[0].1, message);
        for edge in &edges[1..] {
            error = error.note(edge.1, "this is part of the circle");
        }
        let help = "an event table or a transition can read a value from before the step, with \
                    `old(..)` or after `when`";
        Some(Finding::error("circular-definition", error.help(help)))
    });
    let faults = Vec::from_iter(cycles);
    match faults.is_empty() {
        true => Ok(Vec::from_iter(
            components
                .iter()
                .map(|it| definitions[it[0].index()].clone()),
        )),
        false => Err(faults),
    }
}

/// The edges of one cycle in a strongly connected component, if it has any.
fn cycle<E: Copy>(graph: &DiGraph<(), E>, component: &[NodeIndex]) -> Option<Vec<E>> {
    let (mut node, mut path) = (*component.iter().min()?, Vec::<(NodeIndex, E)>::new());
    loop {
        if let Some(first) = path.iter().position(|it| it.0 == node) {
            return Some(path[first..].iter().map(|it| it.1).collect());
        }
        let edge = (graph.edges(node)).find(|it| component.contains(&it.target()))?;
        path.push((node, *edge.weight()));
        node = edge.target();
    }
}

/// The position of the one definition of each variable that the environment does not give.
fn owners(
    machine: &Machine,
    definitions: &[Definition],
) -> Result<BTreeMap<VariableId, usize>, Vec<Finding>> {
    let (mut owners, mut faults) = (BTreeMap::new(), Vec::new());
    for (at, definition) in definitions.iter().enumerate() {
        for &id in definition.written() {
            let variable = &machine.variables[id];
            if let (Some(first), None) = (owners.insert(id, at), variable.event) {
                let charts = [first, at].map(|it| machine.name_of(&definitions[it]));
                let message = format!(
                    "`{}` and `{}` both set `{}`",
                    charts[0], charts[1], variable.name
                );
                let error = Diagnostic::new(variable.span, message).help("give each chart its own");
                faults.push(Finding::error("duplicate-definition", error));
            }
        }
    }
    for (id, variable) in machine.variables.iter().enumerate() {
        if !variable.role.is_given() && variable.event.is_none() && !owners.contains_key(&id) {
            let error =
                Diagnostic::new(variable.span, format!("no chart sets `{}`", variable.name));
            let error = error.help("assign or emit it in an action, or remove it");
            faults.push(Finding::error("missing-definition", error));
        }
    }
    match faults.is_empty() {
        true => Ok(owners),
        false => Err(faults),
    }
}
