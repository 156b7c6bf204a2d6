//! Compares a row's verdict with what the executions showed.

use crate::case::NO_PANIC;
use crate::execute::Evidence;
use crate::probe::Ending;
use crate::tool::{Row, Status};

/// What is amiss with a row.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Fault {
    /// It is proved, and an execution breaks it.
    WrongProof,
    /// Its counterexample runs, and does not break it.
    WrongCounterexample,
    /// The prover panicked.
    Internal,
    /// Its counterexample does not compile, is too large, or does not finish.
    Unconfirmed,
    /// The prover was stopped on its program.
    Slow,
    /// No execution breaks it, yet it is not proved, though the function may return.
    Undecided,
}

impl Fault {
    /// The other faults are no wrong verdicts, and are only reported.
    pub fn fails_the_run(self) -> bool {
        self <= Self::Internal
    }
}

pub struct Judgement {
    /// An input that breaks the claim.
    pub broken_by: Option<String>,
    pub fault: Option<Fault>,
}

/// `rows` are all those of the function. `builds` has its evidence with overflow checks, and also
/// without if it was analysed so. A return with the checks is the same return without them.
pub fn judge(row: &Row, rows: &[&Row], builds: &[&Evidence]) -> Judgement {
    // The check of a proved row is removed, so it guards nothing.
    let staying = rows.iter().filter(|it| it.status != Status::Proved);
    let guards = staying.fold(0, |mask, it| mask | 1 << it.position) & !(1 << row.position);
    let mut endings = builds.iter().flat_map(|build| {
        let replayed = rows.iter().filter_map(|other| {
            Some((*build.replays.get(&other.position)?, counterexample(other)?))
        });
        let surveyed = build.endings.iter();
        (surveyed.map(|(ending, input)| (*ending, input.clone()))).chain(replayed)
    });
    let broken_by = endings.find_map(|(it, input)| breaks(it, row, guards).then_some(input));

    let replays = builds.iter().filter_map(|it| it.replays.get(&row.position));
    let replays: Vec<Ending> = replays.copied().collect();
    let is_confirmed = replays.iter().any(|it| confirms(*it, row));
    let cause = row.cause.as_ref().map(|it| it.code.as_str());
    let fault = if row.status == Status::Proved && broken_by.is_some() {
        Some(Fault::WrongProof)
    } else if (row.status == Status::Refuted || row.counterexample.is_some()) && !is_confirmed {
        match replays.len() < builds.len() || replays.contains(&Ending::Unfinished) {
            true => Some(Fault::Unconfirmed),
            false => Some(Fault::WrongCounterexample),
        }
    } else if cause == Some("internal") {
        Some(Fault::Internal)
    } else if cause == Some("slow") {
        Some(Fault::Slow)
    } else {
        let is_undecided =
            broken_by.is_none() && !is_confirmed && cause.is_some_and(|it| it != "vacuous");
        is_undecided.then_some(Fault::Undecided)
    };
    Judgement { broken_by, fault }
}

pub fn counterexample(row: &Row) -> Option<String> {
    let inputs = row.counterexample.as_ref()?.inputs.iter();
    let inputs: Vec<_> = inputs
        .map(|it| format!("{} = {}", it.name, it.value))
        .collect();
    Some(inputs.join(", "))
}

/// Whether the row is false of a call that the checks in `guards` let return.
fn breaks(ending: Ending, row: &Row, guards: u64) -> bool {
    match ending {
        Ending::Rejected | Ending::Unfinished => false,
        Ending::Panicked => row.obligation == NO_PANIC,
        Ending::Returned { checkers, .. } if row.obligation == NO_PANIC => checkers != 0,
        Ending::Returned {
            checkers,
            definitions,
        } => {
            let failed = if row.is_defined {
                definitions
            } else {
                checkers
            };
            checkers & guards == 0 && failed & 1 << row.position != 0
        }
    }
}

/// Whether a counterexample does what the row says: pass every check and break the definition, or
/// for a checked row, fail its checker.
fn confirms(ending: Ending, row: &Row) -> bool {
    match ending {
        Ending::Returned { checkers, .. } if row.status == Status::Checked => {
            checkers & 1 << row.position != 0
        }
        _ => breaks(ending, row, u64::MAX),
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;
    use crate::case::Case;
    use crate::execute::{Build, Executor};
    use crate::tool::Rows;

    const SOURCE: &str = r#"
        #[requires("not_nine" = |x| *x != 9)]
        #[satisfies("grows", "not_five" = |result| *result != 5, "not_five_either", "no_panic")]
        fn next(x: u8) -> u8 { x + 1 }

        #[defines("grows")]
        fn grows(x: u8, result: u8) -> bool { result > x }

        #[defines("not_five_either")]
        fn not_five_either(result: u8) -> bool { result != 5 }
    "#;

    /// The faults of the rows of `SOURCE`, were they reported with these statuses and inputs.
    fn faults(overflow_checks: bool, reported: [(&str, Option<u8>); 4]) -> Vec<Option<Fault>> {
        let names = ["grows", "not_five", "not_five_either", NO_PANIC];
        let row = |(position, (status, x)): (usize, (&str, Option<u8>))| {
            let example = x.map(|x| json!({"inputs": [{"name": "x", "value": x.to_string()}]}));
            let fields = json!({"function": "next", "obligation": names[position], "file": "",
                "status": status, "counterexample": example});
            let mut row: Row = serde_json::from_value(fields).unwrap();
            (row.position, row.is_defined) = (position, position % 2 == 0);
            row
        };
        let rows = Vec::from_iter(reported.into_iter().enumerate().map(row));
        let rows = Rows::from([("case".to_owned(), rows)]);
        let cases = [Case {
            name: "case".to_owned(),
            source: SOURCE.to_owned(),
        }];
        let directory = tempfile::tempdir().unwrap();
        let build = Build {
            overflow_checks,
            opt_level: 0,
            inputs: 100,
        };
        let executor = Executor::new(directory.path().to_owned()).unwrap();
        let executions = executor.run(&cases, &rows, build).unwrap();
        let evidence = &executions["case"].as_ref().unwrap()["next"];
        let rows = Vec::from_iter(&rows["case"]);
        Vec::from_iter(rows.iter().map(|it| judge(it, &rows, &[evidence]).fault))
    }

    #[test]
    fn right_verdicts_pass() {
        let (proved, checked) = (("proved", None), ("checked", Some(4)));
        let reported = [proved, checked, proved, ("refuted", Some(255))];
        assert_eq!(faults(true, reported), [None; 4]);
    }

    #[test]
    fn a_proof_that_one_input_breaks_is_wrong() {
        let faults = faults(false, [("proved", None); 4]);
        assert_eq!(faults, [Some(Fault::WrongProof); 4]);
    }

    #[test]
    fn a_counterexample_must_meet_the_requires_pass_the_checks_and_break_its_row() {
        let refuted = |x| ("refuted", Some(x));
        let reported = [refuted(255), ("checked", Some(3)), refuted(4), refuted(9)];
        let wrong = Some(Fault::WrongCounterexample);
        assert_eq!(faults(true, reported), [wrong; 4]);
    }
}
