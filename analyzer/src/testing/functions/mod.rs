//! Tests from annotated functions: the prover finds the inputs, and the predicates are the oracle.

mod plan;
mod print;
mod suite;

use std::collections::{BTreeMap, BTreeSet};
use std::time::SystemTime;

use anyhow::{anyhow, ensure};
use orhalt_frontend::{Loaded, Request, Scratch};
use orhalt_ir::Name;
use orhalt_obligations::{Row, Status};
use orhalt_prover::index::Index;
use orhalt_prover::{Effects, Wanted};

use super::Arguments;
use super::evidence::{Outcome, SubjectKind, Suite};
use super::store::Recorder;
use crate::arguments::Options;
use crate::console::Console;
use crate::output::Format;
use crate::replay::runner::{self, Build, End};
use crate::replay::{outside_effect, test::Names};
use crate::report::{self, Report};
use plan::{Plan, Planner};

/// Says whether there was something to test, and no run failed or fell short. `written` has the times of the
/// sources as they were read.
pub fn run(
    arguments: &Arguments,
    options: &Options,
    (loaded, written, report): (&Loaded, &[Option<SystemTime>], &Report),
    prover: &orhalt_prover::Options,
    console: &Console,
) -> anyhow::Result<bool> {
    let request = options.request(None);
    let mut recorders = BTreeMap::new();
    for member in loaded
        .members
        .iter()
        .filter(|it| arguments.run && it.is_selected)
    {
        let recorder = Recorder::before_tests(&request, &member.name, &[])?;
        recorders.insert(&member.name, recorder);
    }
    ensure!(
        !arguments.run || loaded.modification_times() == written,
        "a source file changed during the analysis\nhelp: run the command again"
    );
    let index = Index::new(&loaded.program);
    let mut plans = plans(arguments, (loaded, &index), report, prover, console)?;
    let build = match arguments.run {
        true => execute(&mut plans, loaded, &request, console)?,
        false => Build::Succeeded,
    };
    let suites = Vec::from_iter(plans.iter().map(|it| suite::of(it, arguments.seed)));
    for (package, recorder) in recorders {
        if arguments.function.is_none() {
            recorder.forget(SubjectKind::Function)?;
        }
        let own = suites.iter().filter(|it| it.package == *package);
        recorder.record(&Vec::from_iter(own.cloned()))?;
    }
    console.print_verbatim(&match options.format() {
        Format::Json => print::json(&plans, arguments.seed),
        Format::Csv => print::csv(&plans),
        _ if arguments.run => suites.iter().map(report::suite_summary).collect(),
        _ => print::rust(&plans, arguments.seed),
    })?;
    ensure!(build == Build::Succeeded, "none of the tests compiles");
    let is_empty = plans.is_empty() && !options.allow_empty;
    if is_empty {
        console.error(&report::emptiness());
    }
    let has_gap = |it: &Suite| it.outcome() == Outcome::Incomplete;
    let falls_short = arguments.run && !arguments.allow_incomplete && suites.iter().any(has_gap);
    if falls_short {
        console.error(&anyhow::anyhow!(
            "the tests are incomplete\nhelp: `--allow-incomplete` accepts that"
        ));
    }
    Ok(!is_empty && !falls_short && suites.iter().all(|it| it.failed == 0))
}

/// One for each selected function, in source order.
fn plans<'r, 'p>(
    arguments: &Arguments,
    (loaded, index): (&'p Loaded, &'p Index<'p>),
    report: &'r Report,
    prover: &orhalt_prover::Options,
    console: &Console,
) -> anyhow::Result<Vec<Plan<'r>>> {
    let rows = match &arguments.function {
        Some(function) => report::select_function(report, function)?,
        None => report.rows.selected().collect(),
    };
    // The rows of a split, of a policy and of a struct itself are about no function.
    let is_of_function = |row: &&Row| {
        let meaning = &row.finding.meaning;
        !crate::case::is_split(&row.finding) && meaning.policy.is_none() && !meaning.is_invariant
    };
    let (mut functions, mut own_rows) = (Vec::new(), BTreeMap::<_, Vec<&Row>>::new());
    for row in rows.into_iter().filter(is_of_function) {
        let name = Name::new(row.finding.id.function.as_str());
        if !own_rows.contains_key(&name) {
            functions.extend(index.function(&name));
        }
        own_rows.entry(name).or_default().push(row);
    }
    let is_proved = |row: &&Row| row.status == Status::Proved && row.signed_lemmas.is_empty();
    let proved = report.rows.all().iter().filter(is_proved);
    let wanted = Wanted {
        functions: &functions,
        seed: arguments.seed,
        proved: &BTreeSet::from_iter(proved.map(|it| it.finding.id.clone())),
    };
    let bar = console.progress_bar().with_prefix("Generating");
    let covers = orhalt_prover::cover(index, prover, wanted, &|progress| {
        bar.set_length(progress.total as u64);
        bar.set_position(progress.done as u64);
        bar.set_message(progress.function.to_owned());
    });
    bar.finish_and_clear();
    let mut planner = Planner {
        program: (&loaded.program, index),
        root: &loaded.workspace_root,
        sources: &report.sources,
        names: Names::default(),
    };
    let each = functions.iter().zip(covers);
    Ok(each
        .map(|(item, cover)| planner.plan(*item, &own_rows[&item.function.name], cover))
        .collect())
}

/// Runs the tests of each function that has no outside effects, and gives every test its end.
fn execute(
    plans: &mut [Plan<'_>],
    loaded: &Loaded,
    request: &Request,
    console: &Console,
) -> anyhow::Result<Build> {
    let (effects, mut due) = (Effects::new(&loaded.program), Vec::new());
    for plan in plans.iter_mut().filter(|it| !it.trials.is_empty()) {
        match outside_effect(&effects, plan.first) {
            Some(why) => {
                (plan.trials.iter_mut()).for_each(|it| it.end = Some(End::NotRun(why.clone())))
            }
            None => due.extend(&mut plan.trials),
        }
    }
    if due.is_empty() {
        return Ok(Build::Succeeded);
    }
    console.status("Testing", &format!("{} generated inputs", due.len()));
    let scratch = Scratch::new(request).map_err(|error| anyhow!("{error}"))?;
    let tests = Vec::from_iter(due.iter().map(|it| &it.test));
    let (build, ends) = runner::run(&scratch, request, &tests)?;
    for (trial, end) in due.into_iter().zip(ends) {
        trial.end = Some(end);
    }
    Ok(build)
}
