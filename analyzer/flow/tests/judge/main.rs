//! The two back ends that judge a flow.
//!
//! Each run of SPIN compiles C, so most cases ask only `structure`. The tests of the real SPIN run
//! with `--include-ignored`. With `ORHALT_SPIN_CASES=N` each case asks SPIN too, and so do N random
//! ones, while 100 times as many are compared with a naive run.

mod build;
mod cases;
mod naive;
mod policies;
mod random;
mod threads;
#[cfg(unix)]
mod tools;

use std::path::Path;

use orhalt_flow::{Answer, Flow, Trace, spin, structure};
use orhalt_policy::bind::Machine;

fn spin_cases() -> Option<u64> {
    let text = std::env::var("ORHALT_SPIN_CASES").ok()?;
    Some(text.parse().expect("ORHALT_SPIN_CASES is a number"))
}

fn by_structure(flow: &Flow, machine: &Machine) -> Answer {
    structure::check(flow, &build::enforcement(), machine)
}

fn by_spin(flow: &Flow, machine: &Machine) -> Answer {
    spin::check(Path::new("spin"), flow, &build::enforcement(), machine)
}

fn kind(answer: &Answer) -> &str {
    match answer {
        Answer::Holds => "holds",
        Answer::MayBreak(_) => "may break",
        Answer::Breaks(_) => "breaks",
        Answer::Unknown { reason, .. } => reason,
    }
}

fn trace(answer: &Answer) -> Option<&Trace> {
    match answer {
        Answer::MayBreak(trace) | Answer::Breaks(trace) => Some(trace),
        Answer::Holds | Answer::Unknown { .. } => None,
    }
}

/// Each step with its line, a `loop` before the cycle, and the failure.
fn told(answer: &Answer) -> String {
    let trace = trace(answer).unwrap_or_else(|| panic!("no trace: {answer:?}"));
    let steps = trace.steps.iter().enumerate().map(|(position, step)| {
        let mark = if trace.cycle == Some(position) {
            "loop "
        } else {
            ""
        };
        let abstractly = step.abstractly.iter().map(|it| format!(" = {it}"));
        let abstractly: String = abstractly.collect();
        format!("{mark}{}{abstractly} @{}; ", step.event, step.span.line)
    });
    steps.collect::<String>() + &trace.failure
}

#[track_caller]
fn expect(wanted: &str, flow: &str, machine: &Machine) -> Answer {
    let flow = build::flow(flow);
    let answer = by_structure(&flow, machine);
    assert_eq!(kind(&answer), wanted, "{answer:?}");
    if spin_cases().is_some() {
        assert_eq!(kind(&by_spin(&flow, machine)), wanted, "by SPIN");
    }
    answer
}
