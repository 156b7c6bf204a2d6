//! Observational determinism: from stores that look alike, each low variable takes one sequence of
//! values in every run, up to stuttering. No scheduler is taken to be fair.

use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashSet};

use crate::program::{SKIP, StatementId};
use crate::runs::Runs;
use crate::{Bounded, Witness, within};

/// The configurations in which a variable has changed so many times. Each has the position of the
/// one before it and the cause of its step. That position is in the level before for the first
/// `entries`, and otherwise in this one.
#[derive(Default)]
struct Level {
    nodes: IndexMap<usize, (usize, StatementId), FxBuildHasher>,
    entries: usize,
}

/// A position in the last level, and perhaps one more step from it.
type End = (usize, Option<(usize, StatementId)>);

/// What the searches for one variable share, from whichever stores they start.
#[derive(Default)]
struct Searched {
    /// The entries of each level. What follows a level depends on nothing else.
    seen: FxHashSet<Vec<usize>>,
    /// The configurations of all those levels.
    count: usize,
}

pub fn refute(runs: &Runs, most: usize) -> Bounded<Option<Witness>> {
    let groups = runs.program.look_alikes();
    for variable in runs.program.lows() {
        let mut searched = Searched::default();
        for starts in &groups {
            if let Some(witness) = follow(runs, starts, variable, &mut searched, most)? {
                return Ok(Some(witness));
            }
            // Many searches may each pass through most of the configurations.
            within(searched.count, most.saturating_mul(4))?;
        }
    }
    Ok(None)
}

fn follow(
    runs: &Runs,
    starts: &[usize],
    variable: usize,
    searched: &mut Searched,
    most: usize,
) -> Bounded<Option<Witness>> {
    let (mut levels, mut count) = (Vec::<Level>::new(), 0);
    let mut level = Level::default();
    level.nodes.extend(starts.iter().map(|it| (*it, (0, SKIP))));
    loop {
        let mut entries = Vec::from_iter(level.nodes.keys().copied());
        entries.sort_unstable();
        level.entries = entries.len();
        if entries.is_empty() || !searched.seen.insert(entries) {
            return Ok(None);
        }
        let (mut next, mut at) = (Level::default(), 0);
        while let Some((&from, _)) = level.nodes.get_index(at) {
            for &(to, cause) in &runs.edges[from] {
                let is_quiet = runs.value(to, variable) == runs.value(from, variable);
                let nodes = if is_quiet {
                    &mut level.nodes
                } else {
                    &mut next.nodes
                };
                nodes.entry(to).or_insert((at, cause));
            }
            at += 1;
        }
        count += at;
        searched.count += at;
        within(count, most)?;
        levels.push(level);
        let mut changes = next
            .nodes
            .iter()
            .map(|(to, (from, cause))| (*from, Some((*to, *cause))));
        if let Some(first) = changes.next() {
            let value = |end: &End| end.1.map(|it| runs.value(it.0, variable));
            let other = changes.find(|it| value(it) != value(&first));
            let last = &levels[levels.len() - 1];
            if let Some(second) = other.or_else(|| Some((endless(runs, last)?, None))) {
                return Ok(Some(witness(runs, &levels, variable, [first, second])));
            }
        }
        level = next;
    }
}

/// A position on a cycle of steps that stay in the level.
fn endless(runs: &Runs, level: &Level) -> Option<usize> {
    let inner = |at: usize| {
        let edges = runs.edges[*level.nodes.get_index(at).expect("it is a position").0].iter();
        edges.filter_map(|it| level.nodes.get_index_of(&it.0))
    };
    let mut is_open = vec![None; level.nodes.len()];
    for root in 0..level.entries {
        let mut path = Vec::from_iter(is_open[root].is_none().then(|| (root, inner(root))));
        while let Some((at, successors)) = path.last_mut() {
            is_open[*at] = Some(true);
            match successors.next() {
                Some(to) if is_open[to] == Some(true) => return Some(to),
                Some(to) if is_open[to].is_none() => path.push((to, inner(to))),
                Some(_) => {}
                None => {
                    is_open[*at] = Some(false);
                    path.pop();
                }
            }
        }
    }
    None
}

fn witness(runs: &Runs, levels: &[Level], variable: usize, ends: [End; 2]) -> Witness {
    let (program, declared) = (&runs.program, &runs.program.variables[variable]);
    let [first, second] = ends.map(|(mut at, last)| {
        let (mut steps, mut depth) = (Vec::from_iter(last), levels.len() - 1);
        loop {
            let (&own, &(before, cause)) =
                levels[depth].nodes.get_index(at).expect("it is a position");
            steps.push((own, cause));
            match (at < levels[depth].entries, depth) {
                (true, 0) => break,
                (is_entry, _) => (at, depth) = (before, depth - usize::from(is_entry)),
            }
        }
        steps.reverse();
        let mut values = Vec::from_iter(
            steps
                .iter()
                .map(|it| declared.show(runs.value(it.0, variable))),
        );
        values.dedup();
        let mut causes = Vec::from_iter(steps[1..].iter().map(|it| program.show_cause(it.1)));
        let end = steps[steps.len() - 1].0;
        causes.extend(last.is_none().then(|| {
            match (runs.configurations[end].0, runs.edges[end][0].1) {
                (SKIP, _) => "and it ends".to_owned(),
                (_, SKIP) => "and it waits for ever".to_owned(),
                _ => format!(
                    "and it can go on for ever with no change of `{}`",
                    declared.name
                ),
            }
        }));
        let start = program.show_store(runs.store(steps[0].0), true);
        (
            values.join(", "),
            format!("from {start}: {}", causes.join("; ")),
        )
    });
    Witness {
        summary: format!(
            "`{}` takes the values [{}] in one run, and [{}] in another",
            declared.name, first.0, second.0
        ),
        parts: vec![("one run", first.1), ("another", second.1)],
    }
}
