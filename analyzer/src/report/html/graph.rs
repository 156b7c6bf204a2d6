//! Lays out the graph from requirements through obligations to evidence.
//!
//! It is cut into bands of one height, each with at most one node in each column and with the
//! pieces of the edges that cross it. So it can be of any length, and breaks cleanly across pages.

use std::collections::{BTreeMap, BTreeSet};

use orhalt_obligations::{Row, Split, Status};
use serde::Serialize;

use super::view::{Index, urgency};
use crate::report::words;

/// The rows of one obligation that get a node each. The others share one for each status.
const MOST_ROWS: usize = 4;

/// Likewise the obligations of a package that serve no requirement.
const MOST_OBLIGATIONS: usize = 12;

/// Across, a band is 1000 wide. These are the left and right sides of its columns.
const COLUMNS: [(usize, usize); 3] = [(0, 320), (365, 625), (670, 1000)];
const INDENT: usize = 24;
const DEEPEST_INDENT: usize = 6;

/// Down, a band is 100 high.
const MIDDLE: usize = 50;

/// A requirement that is no part of another, or a package's rows that serve none.
#[derive(Serialize)]
pub struct Graph {
    title: String,
    text: String,
    status: String,
    bands: Vec<Band>,
}

#[derive(Default, Serialize)]
struct Band {
    nodes: Vec<Node>,
    /// As an SVG path.
    edges: String,
    /// The edges that lead to what is not met.
    broken_edges: String,
}

#[derive(Default, Serialize)]
struct Node {
    left: usize,
    right: usize,
    title: String,
    text: String,
    /// Whether it is a requirement that only an argument ties to what is below it.
    is_argued: bool,
    /// A row's status, or `met`, `unmet`, `unknown` or `missing`.
    status: String,
    anchor: String,
    /// For a node of several rows, the filters that list them.
    filters: BTreeMap<&'static str, String>,
}

/// The rows of an obligation, or of several that share a node.
struct Bundle<'a> {
    title: String,
    text: String,
    rows: Vec<&'a Row>,
    filters: BTreeMap<&'static str, String>,
}

struct Painter<'a> {
    index: &'a Index<'a>,
    bands: Vec<Band>,
}

pub fn draw(index: &Index<'_>, rows: &[&Row]) -> Vec<Graph> {
    let mut graphs = Vec::new();
    let mut painter = Painter {
        index,
        bands: Vec::new(),
    };
    let mut drawn = BTreeSet::new();
    for root in (0..index.report.case.requirements.len()).filter(|it| !index.is_part(*it)) {
        painter.requirement(root, 0, &mut drawn);
        graphs.push(painter.finish());
    }
    let mut packages = BTreeMap::<&str, Vec<&Row>>::new();
    for row in rows
        .iter()
        .filter(|it| !index.served.contains_key(&it.finding.id))
    {
        packages.entry(&row.finding.package).or_default().push(row);
    }
    for (package, rows) in packages {
        painter.package(package, &rows);
        graphs.push(painter.finish());
    }
    graphs
}

fn worst(rows: &[&Row]) -> Option<Status> {
    rows.iter()
        .map(|it| it.status)
        .min_by_key(|it| urgency(*it))
}

impl<'a> Bundle<'a> {
    fn of(name: &str, rows: Vec<&'a Row>, scope: &BTreeMap<&'static str, String>) -> Self {
        let texts = BTreeSet::from_iter(rows.iter().map(|it| words::text(it)));
        let names = BTreeSet::from_iter(rows.iter().map(|it| &it.finding.obligation));
        let mut filters = scope.clone();
        if let [name] = Vec::from_iter(names)[..] {
            filters.insert("text", format!("\"{name}\""));
        }
        Self {
            title: name.to_owned(),
            // Closures of one name may each mean something else.
            text: String::from_iter(texts.first().copied().filter(|_| texts.len() == 1)),
            rows,
            filters,
        }
    }
}

impl Painter<'_> {
    fn finish(&mut self) -> Graph {
        let root = &self.bands[0].nodes[0];
        Graph {
            title: root.title.clone(),
            text: root.text.clone(),
            status: root.status.clone(),
            bands: std::mem::take(&mut self.bands),
        }
    }

    /// Puts a node in the last band, or in a new one if it has no room there. Gives that band.
    fn place(&mut self, (left, right): (usize, usize), node: Node) -> usize {
        let last = self.bands.last().and_then(|band| band.nodes.last());
        if last.is_none_or(|it| it.right > left) {
            self.bands.push(Band::default());
        }
        let band = self.bands.len() - 1;
        self.bands[band].nodes.push(Node {
            left,
            right,
            ..node
        });
        band
    }

    /// Draws a trunk from `start` across to `x` and down, with a branch to each child's left side.
    fn connect(&mut self, band: usize, start: usize, x: usize, children: &[(usize, usize)]) {
        let Some((last, _)) = children.last().copied() else {
            return;
        };
        for at in band..=last {
            let end = if at == last { MIDDLE } else { 100 };
            self.bands[at].edges += &match at == band {
                true => format!("M{start} {MIDDLE}H{x}V{end}"),
                false => format!("M{x} 0V{end}"),
            };
        }
        for (at, left) in children {
            let band = &mut self.bands[*at];
            let child = band.nodes.iter().find(|it| it.left == *left);
            let stands = ["proved", "checked", "signed", "met"];
            let edges = match child.is_some_and(|it| stands.contains(&it.status.as_str())) {
                true => &mut band.edges,
                false => &mut band.broken_edges,
            };
            *edges += &format!("M{x} {MIDDLE}H{left}");
        }
    }

    fn connect_columns(&mut self, band: usize, column: usize, children: &[usize]) {
        let (start, left) = (COLUMNS[column].1, COLUMNS[column + 1].0);
        let children = Vec::from_iter(children.iter().map(|it| (*it, left)));
        self.connect(band, start, start + 15, &children);
    }

    /// Gives the band and the left side of its node.
    fn requirement(
        &mut self,
        at: usize,
        depth: usize,
        drawn: &mut BTreeSet<usize>,
    ) -> (usize, usize) {
        let report = self.index.report;
        let requirement = &report.case.requirements[at];
        let left = INDENT * depth.min(DEEPEST_INDENT);
        let is_new = drawn.insert(at);
        let node = Node {
            title: requirement.id.clone(),
            text: match is_new {
                true => requirement.text.clone(),
                false => format!("Drawn above. {}", requirement.text),
            },
            status: words::standing(requirement).to_owned(),
            is_argued: requirement.split == Split::ByArgument,
            anchor: format!("requirement-{at}"),
            ..Node::default()
        };
        let band = self.place((left, COLUMNS[0].1), node);
        if !is_new {
            return (band, left);
        }
        let scope = BTreeMap::from([("requirement", at.to_string())]);
        let owed = requirement.obligations.iter();
        let owed = owed.map(|it| Bundle::of(&it.name, report.find(&it.rows).collect(), &scope));
        let mut bundles = Vec::from_iter(owed);
        if let Split::Row(id) = &requirement.split {
            bundles.push(Bundle {
                text: "Its parts and obligations imply its definition.".to_owned(),
                ..Bundle::of("the split", Vec::from_iter(report.rows.get(id)), &scope)
            });
        }
        self.obligations(band, bundles);
        let parts = requirement.parts.iter();
        let parts = Vec::from_iter(parts.map(|it| self.requirement(*it, depth + 1, drawn)));
        // The trunk starts under the node, which hides it.
        let x = INDENT * depth.min(DEEPEST_INDENT - 1) + INDENT / 2;
        self.connect(band, x, x, &parts);
        (band, left)
    }

    fn package(&mut self, package: &str, rows: &[&Row]) {
        let scope = [("requirement", "none"), ("package", package)];
        let scope = BTreeMap::from(scope.map(|(name, value)| (name, value.to_owned())));
        let is_met = rows.iter().all(|it| it.status.is_met());
        let node = Node {
            title: package.to_owned(),
            text: format!(
                "{} that no requirement names",
                words::count(rows.len(), "row")
            ),
            status: if is_met { "met" } else { "unmet" }.to_owned(),
            anchor: "matrix".to_owned(),
            filters: scope.clone(),
            ..Node::default()
        };
        let band = self.place(COLUMNS[0], node);
        let mut names = BTreeMap::<&str, Vec<&Row>>::new();
        for row in rows {
            names.entry(&row.finding.obligation).or_default().push(row);
        }
        let bundles = names
            .into_iter()
            .map(|(name, rows)| Bundle::of(name, rows, &scope));
        let mut bundles = Vec::from_iter(bundles);
        bundles.sort_by_key(|it| worst(&it.rows).map(urgency));
        if bundles.len() > MOST_OBLIGATIONS {
            let rest = bundles.split_off(MOST_OBLIGATIONS - 1);
            let title = words::count(rest.len(), "more obligation");
            let rows = rest.into_iter().flat_map(|it| it.rows).collect();
            bundles.push(Bundle::of(&title, rows, &scope));
        }
        self.obligations(band, bundles);
    }

    fn obligations(&mut self, parent: usize, bundles: Vec<Bundle<'_>>) {
        let children = Vec::from_iter(bundles.into_iter().map(|it| self.obligation(it)));
        self.connect_columns(parent, 0, &children);
    }

    fn obligation(&mut self, mut bundle: Bundle<'_>) -> usize {
        let node = Node {
            title: bundle.title,
            text: match bundle.rows.is_empty() {
                true => "No function in this run satisfies it.".to_owned(),
                false => bundle.text,
            },
            status: worst(&bundle.rows).map_or("missing".to_owned(), |it| it.to_string()),
            anchor: "matrix".to_owned(),
            filters: bundle.filters.clone(),
            ..Node::default()
        };
        let band = self.place(COLUMNS[1], node);
        bundle.rows.sort_by_key(|it| urgency(it.status));
        let mut nodes = Vec::new();
        for group in bundle.rows.chunk_by(|a, b| a.status == b.status) {
            if group.len() == 1 || nodes.len() + group.len() <= MOST_ROWS {
                nodes.extend(group.iter().map(|it| self.evidence(it)));
                continue;
            }
            let status = group[0].status.to_string();
            let names = group.iter().take(4).map(|it| it.finding.function.as_str());
            let mut filters = bundle.filters.clone();
            filters.insert("status", status.clone());
            nodes.push(Node {
                title: words::count(group.len(), "row"),
                text: format!("Among them {}", Vec::from_iter(names).join(", ")),
                status,
                anchor: "matrix".to_owned(),
                filters,
                ..Node::default()
            });
        }
        let children = Vec::from_iter(nodes.into_iter().map(|it| self.place(COLUMNS[2], it)));
        self.connect_columns(band, 1, &children);
        band
    }

    fn evidence(&self, row: &Row) -> Node {
        let detail = self.index.detail(row);
        let text = match (row.status, row.counterexample()) {
            (Status::Proved, _) => format!("A proof that {detail}"),
            (Status::Checked, Some(_)) => "A run-time check, which a known input fails".to_owned(),
            (Status::Checked, None) => "A run-time check".to_owned(),
            (Status::Signed, _) => format!("An argument, {detail}"),
            (Status::Stale, _) => format!("A sign-off, but {detail}"),
            (Status::Refuted, _) => format!("A counterexample: {detail}"),
            (Status::Open, _) => format!("None: {detail}"),
        };
        Node {
            title: row.finding.function.clone(),
            text,
            status: row.status.to_string(),
            anchor: self.index.anchor(row),
            ..Node::default()
        }
    }
}
