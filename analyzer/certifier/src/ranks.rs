//! Finds ranks that never rise, and that fall at each accepting arc.
//!
//! The components of the graph are numbered so that no arc leads upwards. Within one that has an
//! accepting arc, a measure is sought that no step raises and some step lowers. Only the steps that
//! leave it equal remain, and their graph is treated in the same way.

use std::collections::BTreeSet;

use orhalt_certificate::circuit::Bit;
use orhalt_certificate::condition::is_lower;
use orhalt_certificate::policy::Sort;
use petgraph::algo::kosaraju_scc;
use petgraph::graphmap::DiGraphMap;

use crate::guesses;
use crate::invariants::{Context, Invariants};

const DEEPEST: usize = 24;
const MOST_CASES: usize = 32;

/// A location in one case of the modes.
struct Vertex {
    location: usize,
    case: String,
    rank: Vec<String>,
}

/// The steps from one vertex to another.
#[derive(Clone, Copy)]
struct Move {
    ends: [usize; 2],
    condition: Bit,
    is_accepting: bool,
}

/// A number, and whether a step raises it and lowers it.
#[derive(Clone)]
struct Measure {
    text: String,
    rises: Bit,
    falls: Bit,
}

struct Finder<'c, 'a> {
    context: &'c mut Context<'a>,
    vertices: Vec<Vertex>,
    /// The cheaper kinds first. Each is made when it is first needed.
    measures: Vec<(Vec<String>, Vec<Measure>)>,
}

/// The rank of each location of one requirement, in order.
pub fn find(
    context: &mut Context<'_>,
    invariants: &Invariants,
    owner: usize,
    hints: &[String],
) -> Option<Vec<Vec<String>>> {
    let policy = context.policy;
    let (numbers, modes) = (guesses::numbers(policy), guesses::modes(policy));
    let plain = numbers
        .iter()
        .flat_map(|it| [it.name.clone(), format!("-{}", it.name)]);
    let facts = context.facts(
        [&modes.concat(), &guesses::of_policy(policy), hints].concat(),
        &mut BTreeSet::new(),
    );
    let facts = facts
        .iter()
        .map(|it| format!("if {} {{ 1 }} else {{ 0 }}", it.text));
    let pairs = numbers
        .iter()
        .flat_map(|a| numbers.iter().map(move |b| (&a.name, &b.name)));
    let differences = pairs
        .filter(|(a, b)| a != b)
        .map(|(a, b)| format!("{a} - {b}"));
    let kinds: [Vec<String>; 3] = [plain.collect(), facts.collect(), differences.collect()];
    let (vertices, measures) = (Vec::new(), kinds.map(|it| (it, Vec::new())).into());
    let mut finder = Finder {
        context,
        vertices,
        measures,
    };

    // What makes progress may differ from one mode to another.
    let mut cases = vec!["true".to_owned()];
    for mode in [&[Vec::new()], &modes[..]].concat() {
        if cases.len() * mode.len() > MOST_CASES {
            continue;
        }
        if !mode.is_empty() {
            cases = Vec::from_iter(
                cases
                    .iter()
                    .flat_map(|case| mode.iter().map(move |it| format!("{case} && {it}"))),
            );
        }
        let moves = finder.graph(invariants, owner, &cases)?;
        if finder.rank(&Vec::from_iter(0..finder.vertices.len()), &moves, DEEPEST) {
            return Some(
                finder
                    .vertices
                    .chunk_by(|a, b| a.location == b.location)
                    .map(joined)
                    .collect(),
            );
        }
    }
    None
}

/// One rank for all the cases of a location.
fn joined(vertices: &[Vertex]) -> Vec<String> {
    let length = vertices
        .iter()
        .map(|it| it.rank.len())
        .max()
        .unwrap_or_default();
    let at = |at: usize| {
        let mut values = vertices
            .iter()
            .map(|it| (&it.case, it.rank.get(at).map_or("0", |it| it)));
        let (_, last) = values.next_back().expect("a location has a case");
        let others = values.filter(|it| it.1 != last);
        let tests =
            String::from_iter(others.map(|(case, value)| format!("if {case} {{ {value} }} else ")));
        if tests.is_empty() {
            last.to_owned()
        } else {
            format!("{tests}{{ {last} }}")
        }
    };
    (0..length).map(at).collect()
}

impl Finder<'_, '_> {
    fn graph(
        &mut self,
        invariants: &Invariants,
        owner: usize,
        cases: &[String],
    ) -> Option<Vec<Move>> {
        let product = self.context.product;
        let claims: Vec<_> = cases
            .iter()
            .map(|it| self.context.claim(it))
            .collect::<Option<_>>()?;
        let locations = Vec::from_iter(
            (0..product.owners.len()).filter(|it| product.owners[*it] == Some(owner)),
        );
        let vertices = locations.iter().flat_map(|location| {
            cases.iter().map(|case| Vertex {
                location: *location,
                case: case.clone(),
                rank: Vec::new(),
            })
        });
        self.vertices = vertices.collect();
        let mut moves = Vec::new();
        for arc in product
            .arcs
            .iter()
            .filter(|it| product.owners[it.source] == Some(owner))
        {
            let Some(target) = arc.location() else {
                continue;
            };
            let premises = invariants.premises(self.context, arc.source);
            let (sat, vertex) = (&mut self.context.sat, |location, case| {
                (location - locations[0]) * cases.len() + case
            });
            let is_taken = sat.circuit.all(premises.into_iter().chain([arc.guard]));
            for (from, before) in claims.iter().enumerate() {
                let is_left = sat.circuit.and(is_taken, before.bits[1]);
                if sat.refutes(&[is_left]) {
                    continue;
                }
                moves.extend(claims.iter().enumerate().map(|(to, after)| Move {
                    ends: [vertex(arc.source, from), vertex(target, to)],
                    condition: sat.circuit.and(is_left, after.bits[2]),
                    is_accepting: arc.is_accepting,
                }));
            }
        }
        Some(moves)
    }

    /// Extends the ranks of these vertices, between which these are the moves that are left.
    fn rank(&mut self, vertices: &[usize], moves: &[Move], depth: usize) -> bool {
        let moves = Vec::from_iter(
            moves
                .iter()
                .filter(|it| !self.context.sat.refutes(&[it.condition])),
        );
        let mut graph = DiGraphMap::<usize, ()>::new();
        for vertex in vertices {
            graph.add_node(*vertex);
        }
        graph.extend(moves.iter().map(|it| (it.ends[0], it.ends[1])));
        // A component comes after all that it leads to.
        for (number, members) in kosaraju_scc(&graph).into_iter().enumerate() {
            members
                .iter()
                .for_each(|it| self.vertices[*it].rank.push(number.to_string()));
            let inside = moves
                .iter()
                .filter(|it| it.ends.iter().all(|it| members.contains(it)));
            let mut inside = Vec::from_iter(inside.map(|it| **it));
            if inside.iter().all(|it| !it.is_accepting) {
                continue;
            }
            let Some(measure) = self.measure(&inside).filter(|_| depth > 0) else {
                return false;
            };
            members
                .iter()
                .for_each(|it| self.vertices[*it].rank.push(measure.text.clone()));
            for own in &mut inside {
                own.condition =
                    self.context
                        .sat
                        .circuit
                        .all([own.condition, !measure.rises, !measure.falls]);
            }
            if !self.rank(&members, &inside, depth - 1) {
                return false;
            }
        }
        true
    }

    /// One that every accepting move lowers is better than one that just some move does.
    fn measure(&mut self, moves: &[Move]) -> Option<Measure> {
        let circuit = &mut self.context.sat.circuit;
        let any = circuit.any(moves.iter().map(|it| it.condition));
        let accepts = circuit.any(
            moves
                .iter()
                .filter(|it| it.is_accepting)
                .map(|it| it.condition),
        );
        for (texts, measures) in &mut self.measures {
            for text in texts.drain(..) {
                let [_, before, after] = self.context.values(&text, Sort::Number)?.map(|it| [it]);
                let [rises, falls] = [[&before, &after], [&after, &before]]
                    .map(|[low, high]| is_lower(&mut self.context.sat.circuit, low, high, false));
                measures.push(Measure { text, rises, falls });
            }
            let (sat, mut useful) = (&mut self.context.sat, None);
            for measure in measures.iter() {
                if !sat.refutes(&[any, measure.rises]) {
                    continue;
                } else if sat.refutes(&[accepts, !measure.falls]) {
                    return Some(measure.clone());
                } else if useful.is_none() && !sat.refutes(&[any, measure.falls]) {
                    useful = Some(measure.clone());
                }
            }
            if useful.is_some() {
                return useful;
            }
        }
        None
    }
}
