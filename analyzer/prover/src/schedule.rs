//! Works on callees before their callers, on several threads.
//!
//! Functions that call each other form a group. Groups are settled level by level, and see the
//! standings of earlier levels only, so that no verdict depends on which thread is faster.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Mutex;
use std::sync::atomic::{AtomicUsize, Ordering};

use orhalt_ir::{Name, Program, Role};
use petgraph::algo::kosaraju_scc;
use petgraph::graphmap::DiGraphMap;
use petgraph::visit::Dfs;
use rayon::prelude::*;
use rustc_hash::{FxBuildHasher, FxHashMap};

use crate::execute::Standings;
use crate::index::{Index, Item};
use crate::rows::{self, Group, Survey};
use crate::solver::Solver;
use crate::{Analysis, Options, Progress};

/// Execution recurses as deeply as the calls that it follows.
const STACK_BYTES: usize = 256 << 20;

pub fn run<'p>(
    program: &'p Program,
    index: &'p Index<'p>,
    options: &Options,
    progress: &(dyn Fn(Progress<'_>) + Sync),
) -> Analysis {
    let threads = rayon::ThreadPoolBuilder::new()
        .num_threads(options.jobs)
        .stack_size(STACK_BYTES);
    threads
        .build()
        .expect("threads can be started")
        .install(|| {
            let levels = levels(program, index);
            let total = levels.iter().flatten().map(|it| it.members.len()).sum();
            let (done, idle) = (AtomicUsize::new(0), Mutex::new(Vec::new()));
            let idle = || idle.lock().expect("nothing panics under the lock");
            let (mut analysis, mut standings) = (Analysis::default(), Standings::new());
            for level in levels {
                let settled = level.par_iter().with_max_len(1).map(|group| {
                    let function = &group.members[0].function.path;
                    progress(Progress {
                        done: done.load(Ordering::Relaxed),
                        total,
                        function,
                    });
                    let mut solver = idle().pop().unwrap_or_else(|| Solver::new(&options.solver));
                    let start = std::time::Instant::now();
                    let work =
                        AssertUnwindSafe(|| rows::settle(index, &standings, group, &mut solver));
                    let settled = catch_unwind(work).inspect(|_| idle().push(solver));
                    log::info!("{function}: settled in {} µs", start.elapsed().as_micros());
                    done.fetch_add(group.members.len(), Ordering::Relaxed);
                    settled.unwrap_or_else(|_| rows::abandon(index, group))
                });
                for settled in settled.collect::<Vec<_>>() {
                    analysis.findings.extend(settled.findings);
                    analysis.warnings.extend(settled.warnings);
                    standings.extend(settled.standings);
                }
            }
            analysis
        })
}

/// The groups that the selected crates need. Each calls only those of earlier levels.
fn levels<'p>(program: &'p Program, index: &'p Index<'p>) -> Vec<Vec<Group<'p>>> {
    let items = program.crates.iter().flat_map(|owner| {
        owner
            .functions
            .iter()
            .map(move |function| Item { function, owner })
    });
    let items: Vec<Item<'p>> = items.filter(|it| !it.clauses().is_empty()).collect();
    let numbers: FxHashMap<&Name, usize> =
        items.iter().map(|it| &it.function.name).zip(0..).collect();
    // A function that makes the prover panic here does so again when it is settled, and is reported then.
    let survey = |item: &Item<'p>| {
        catch_unwind(AssertUnwindSafe(|| rows::survey(index, *item))).unwrap_or_default()
    };
    let mut calls = DiGraphMap::<usize, (), FxBuildHasher>::default();
    let user = calls.add_node(items.len());
    let surveys: Vec<Survey> = items.par_iter().map(survey).collect();
    for (at, Survey { callees, .. }) in surveys.iter().enumerate() {
        if items[at].owner.role == Role::Selected {
            calls.add_edge(user, at, ());
        }
        calls.extend(
            callees
                .iter()
                .filter_map(|name| Some((at, *numbers.get(name)?))),
        );
    }
    let mut needed = Dfs::new(&calls, user);
    while needed.next(&calls).is_some() {}

    let (mut levels, mut level_of) = (Vec::<Vec<Group<'p>>>::new(), vec![None; items.len()]);
    for mut members in kosaraju_scc(&calls) {
        members.sort_unstable();
        if members[0] == user || !needed.discovered.contains(&members[0]) {
            continue;
        }
        let below = members
            .iter()
            .flat_map(|at| calls.neighbors(*at))
            .filter_map(|at| level_of[at]);
        let level = below.max().map_or(0, |it: usize| it + 1);
        members.iter().for_each(|at| level_of[*at] = Some(level));
        levels.resize_with(levels.len().max(level + 1), Vec::new);
        levels[level].push(Group {
            is_recursive: members.len() > 1 || calls.contains_edge(members[0], members[0]),
            has_hints: members.iter().any(|at| surveys[*at].has_hints),
            members: members.iter().map(|at| items[*at]).collect(),
        });
    }
    levels
}
