//! Asks each back end that a configuration names.

use std::cell::LazyCell;
use std::convert::Infallible;
use std::iter::successors;
use std::panic::{AssertUnwindSafe, catch_unwind};

use orhalt_flow::extract::{Place, Watch, extract};
use orhalt_flow::{Answer as Said, Flow, Trace, spin, structure};
use orhalt_ir::{Function, FunctionKind, Span};
use orhalt_obligations::{Answer, Happening, Lemma, Remark, Verdict};
use orhalt_policy::bind::{Goal, Machine};
use orhalt_policy::generate::{self, Purpose};
use orhalt_policy::refine::Level;
use orhalt_policy::syntax::{BackEnd, Functions, Moment};
use orhalt_policy::{Link, Truth};
use orhalt_prover::location;
use rayon::prelude::*;

use super::subject::{Subject, local_path};
use super::{Tools, prover};

/// An answer, with the rows that it rests on.
pub struct Evidence {
    pub answer: Answer,
    pub lemmas: Vec<Lemma>,
    /// Whether it is a monitor's, which lets through some endless run that breaks the policy.
    pub may_stall: bool,
    is_monitor: bool,
}

/// What a static back end says of one machine, with the lemmas of a proof.
pub type Saying = (Said, Vec<Lemma>);

impl Evidence {
    pub fn truth(&self) -> Truth {
        match self.answer.verdict {
            Verdict::Holds => Truth::True,
            Verdict::Checked => Truth::Checked,
            Verdict::Unknown | Verdict::MayBreak => Truth::Unknown,
            Verdict::Breaks => Truth::False,
        }
    }

    /// What is left if its lemmas fall.
    pub fn certain(&self) -> Truth {
        match (self.lemmas.is_empty(), self.is_monitor) {
            (true, _) => self.truth(),
            (false, true) => Truth::Checked,
            (false, false) => Truth::Unknown,
        }
    }
}

pub fn unknown(reason: &Remark) -> Said {
    Said::Unknown {
        reason: reason.message.clone(),
        span: Some(super::subject::span(&reason.location)),
    }
}

pub fn ask(subject: &Subject<'_>, tools: Tools<'_>) -> Link<Evidence> {
    let enforcement = subject.enforcement;
    let mut goals: Vec<Goal> = Vec::new();
    for goal in enforcement.goals.leaves() {
        if goal.back_end != BackEnd::Monitor && !goals.contains(goal) {
            goals.push(*goal);
        }
    }
    let threads = rayon::ThreadPoolBuilder::new().num_threads(tools.0.jobs);
    let threads = threads.stack_size(64 << 20).build();
    let said: Vec<(Goal, Saying)> = threads.expect("threads can be started").install(|| {
        let machines = enforcement.machines.par_iter().enumerate();
        let each = machines.flat_map_iter(|(at, machine)| {
            let own = Vec::from_iter(goals.iter().copied().filter(|it| it.machine == at));
            own.clone()
                .into_iter()
                .zip(judge(subject, machine, &own, tools))
        });
        each.collect()
    });
    let mut leaves = enforcement.refinement.leaves.leaves().into_iter();
    let Ok(evidence) = enforcement.goals.replace::<_, Infallible>(&mut |goal| {
        let bindings = leaves.next().map(|it| (it.level, &it.bindings[..]));
        let (level, bindings) = bindings.expect("each goal is of one leaf");
        let mut evidence = describe(subject, *goal, &said, level);
        (evidence.answer.steps).extend(bindings.iter().map(|it| it.text.clone()));
        Ok(Link::Leaf(evidence))
    });
    evidence
}

fn judge(
    subject: &Subject<'_>,
    machine: &Machine,
    goals: &[Goal],
    tools: Tools<'_>,
) -> Vec<Saying> {
    let enforcement = subject.enforcement;
    let flows = LazyCell::new(|| flows(subject, machine));
    let on_flows = |check: &dyn Fn(&Flow) -> Said| match &*flows {
        Ok(flows) => match of_all(flows.iter().map(check).collect()) {
            Said::Holds if machine.is_per_thread && !machine.table.may_end[0] => {
                let reason = "a thread without events would break it, and those are not followed";
                let remark = subject.remark("policy-unknown", reason.to_owned(), None);
                (unknown(&remark), Vec::new())
            }
            said => (said, Vec::new()),
        },
        Err(reason) => (unknown(reason), Vec::new()),
    };
    let answer = |back_end| match back_end {
        BackEnd::Prover => prover::check(subject, machine, tools.0),
        BackEnd::Spin => on_flows(&|flow| spin::check(tools.1, flow, enforcement, machine)),
        BackEnd::Structure => on_flows(&|flow| structure::check(flow, enforcement, machine)),
        BackEnd::Monitor => unreachable!("a monitor answers at run time"),
    };
    let each = goals.iter().map(|goal| {
        catch_unwind(AssertUnwindSafe(|| answer(goal.back_end))).unwrap_or_else(|_| {
            let reason = "it stopped at a bug in cargo-obligations".to_owned();
            (Said::Unknown { reason, span: None }, Vec::new())
        })
    });
    each.collect()
}

/// One answer for several binaries. They break the policy for certain only if each does.
fn of_all(mut each: Vec<Said>) -> Said {
    let is_certain = each.iter().all(|it| matches!(it, Said::Breaks(_)));
    each.sort_by_key(|it| match it {
        Said::Breaks(_) | Said::MayBreak(_) => 0,
        Said::Unknown { .. } => 1,
        Said::Holds => 2,
    });
    match each.swap_remove(0) {
        Said::Breaks(trace) if !is_certain => Said::MayBreak(trace),
        worst => worst,
    }
}

/// The events that a machine hears, from each `main`.
fn flows(subject: &Subject<'_>, machine: &Machine) -> Result<Vec<Flow>, Remark> {
    let is_entry = |it: &&Function| it.is_extern && local_path(it) != "main";
    if let Some(Function { path, span, .. }) = subject.functions().find(is_entry) {
        let message = format!("`{path}` is `extern`, so foreign code may call it at any time");
        return Err(subject.remark("open-program", message, Some(span)));
    }
    let each = subject.mains()?.into_iter().map(|main| {
        let watches = watches(subject, machine, main)?;
        extract(&subject.loaded.program, &main.name, &watches).map_err(|it| {
            let message = format!("cannot follow {}", it.what);
            subject.remark("policy-unknown", message, Some(&it.span))
        })
    });
    each.collect()
}

/// Without a library, each binary has its own probes, in which `crate` is that binary.
fn watches(
    subject: &Subject<'_>,
    machine: &Machine,
    main: &Function,
) -> Result<Vec<Watch>, Remark> {
    let mut crates = subject.crates.clone();
    crates
        .retain(|it| !subject.is_binary(it) || it.functions.iter().any(|it| it.name == main.name));
    let mut watches = Vec::new();
    for input in &machine.inputs {
        let trigger = input.trigger;
        let path = generate::probe(subject.enforcement, trigger);
        let mut functions = crates.iter().flat_map(|it| &it.functions);
        let Some(probe) = functions.find(|it| local_path(it) == path) else {
            return Err(subject.remark(
                "policy-unknown",
                format!("`{path}` was not compiled"),
                None,
            ));
        };
        watches.extend(places(subject, trigger)?.into_iter().map(|place| Watch {
            trigger,
            place,
            probe: probe.name.clone(),
            tracked: structure::tracked(machine, trigger),
        }));
    }
    watches.sort_by_key(|it| it.trigger);
    Ok(watches)
}

/// A function that this configuration does not compile has none.
fn places(subject: &Subject<'_>, trigger: usize) -> Result<Vec<Place>, Remark> {
    let mutex = |pattern: &Functions| {
        let statics = subject
            .functions()
            .filter(|it| it.kind == FunctionKind::Constant);
        let found = Vec::from_iter(statics.filter(|it| pattern.matches(local_path(it))));
        let message = match &found[..] {
            [only] => return Ok(only.name.clone()),
            [] => "the pattern matches no `static`",
            _ => "the pattern matches several statics, which exclude each other in no way",
        };
        Err(Remark {
            location: subject.files.locate(pattern.span),
            ..subject.remark("policy-unknown", message.to_owned(), None)
        })
    };
    Ok(
        match &subject.enforcement.triggers[trigger].trigger.moment {
            Moment::Call(_) | Moment::Return(_) => {
                let name = subject.clause(|it| it == Purpose::Event { trigger });
                let sites = subject.sites(&name.expect("each such trigger has a clause"));
                let mut owed = Vec::from_iter(sites.iter().map(|it| it.clause.obligation.clone()));
                owed.sort();
                owed.dedup();
                owed.into_iter().map(Place::Clause).collect()
            }
            Moment::Start => vec![Place::Start],
            Moment::Exit => vec![Place::Exit],
            Moment::Lock(pattern) => vec![Place::Lock(mutex(pattern)?)],
            Moment::Unlock(pattern) => vec![Place::Unlock(mutex(pattern)?)],
        },
    )
}

fn describe(subject: &Subject<'_>, goal: Goal, said: &[(Goal, Saying)], level: usize) -> Evidence {
    let levels = &subject.enforcement.refinement.levels;
    let is_monitor = goal.back_end == BackEnd::Monitor;
    // A monitor is needless if any back end shows that its machine is never broken.
    let about = said.iter().filter(|(other, (said, _))| match is_monitor {
        true => other.machine == goal.machine && matches!(said, Said::Holds),
        false => *other == goal,
    });
    let saying = about.map(|it| &it.1).min_by_key(|it| it.1.len());
    let remark = |code, message: &str, span: Option<&Span>| {
        Some(subject.remark(code, message.to_owned(), span))
    };
    let broken = |it: &Trace| {
        remark(
            "policy-broken",
            &it.failure,
            it.steps.last().map(|it| &it.span),
        )
    };
    let machine = &subject.enforcement.machines[goal.machine];
    let may_stall = is_monitor && machine.may_stall();
    let blindness = (is_monitor.then(|| blindness(subject, machine, may_stall)))
        .and_then(|it| remark("policy-unknown", &it?, None));
    let is_monitor = is_monitor && blindness.is_none();
    let (verdict, reason, trace) = match saying.map(|it| &it.0) {
        None if blindness.is_some() => (Verdict::Unknown, blindness, None),
        None => (Verdict::Checked, None, None),
        Some(Said::Holds) => (Verdict::Holds, None, None),
        Some(Said::MayBreak(trace)) => (Verdict::MayBreak, broken(trace), Some(trace)),
        Some(Said::Breaks(trace)) => (Verdict::Breaks, broken(trace), Some(trace)),
        Some(Said::Unknown { reason, span }) => (
            Verdict::Unknown,
            remark("policy-unknown", reason, span.as_ref()),
            None,
        ),
    };
    let happenings = trace.iter().flat_map(|it| &it.steps).map(|it| Happening {
        event: it.event.clone(),
        abstractly: it.abstractly.clone(),
        location: location(&it.span),
    });
    let (steps, level) = (steps(levels, level), &levels[level]);
    Evidence {
        answer: Answer {
            policy: level.policy.text.clone(),
            text: level.text.clone(),
            location: subject.files.locate(level.policy.span),
            steps,
            back_end: goal.back_end.keyword().to_owned(),
            verdict,
            reason,
            trace: happenings.collect(),
            cycle: trace.and_then(|it| it.cycle),
        },
        lemmas: saying.map(|it| it.1.clone()).unwrap_or_default(),
        may_stall,
        is_monitor,
    }
}

/// Why a monitor would not halt a program that breaks its machine.
fn blindness(subject: &Subject<'_>, machine: &Machine, may_stall: bool) -> Option<String> {
    if may_stall && !machine.can_halt() {
        return Some("only a run that never ends breaks it, so a monitor never halts".to_owned());
    }
    let outside = (!subject.enforcement.allows_silence(machine)).then(|| subject.mains().err());
    Some(format!(
        "a run without any bound call may break it, and only the package's own `main` has that \
         judged: {}",
        outside??.message
    ))
}

/// The steps to a level. A shuffle is one, whatever it is made of.
fn steps(levels: &[Level], last: usize) -> Vec<String> {
    let line = |from| {
        successors(Some(from), |at: &usize| {
            levels[*at].parents.first().copied()
        })
    };
    let way = successors(Some(last), |at| {
        let parents = &levels[*at].parents;
        let is_shared = |it: &usize| {
            parents
                .iter()
                .all(|parent| line(*parent).any(|at| at == *it))
        };
        line(*parents.first()?).find(is_shared)
    });
    let mut steps =
        Vec::from_iter(way.filter_map(|at| Some(levels[at].step.as_ref()?.text.clone())));
    steps.reverse();
    steps
}
