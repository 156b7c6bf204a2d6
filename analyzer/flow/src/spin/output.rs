//! Reads what SPIN and its verifier print. What is not known here never passes.

use crate::model::{Counterexample, Fault, Move};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Verdict {
    NoError,
    Assertion,
    Cycle,
}

/// What the verifier found. `needs_cycles` says whether it must have looked for those too.
pub fn verdict(output: &str, needs_cycles: bool) -> Result<Verdict, String> {
    let lines: Vec<_> = (output.lines())
        .map(|it| it.split_whitespace().collect::<Vec<_>>().join(" "))
        .collect();
    let has = |start: &str| lines.iter().any(|it| it.starts_with(start));
    if has("pan:1: assertion violated") {
        return Ok(Verdict::Assertion);
    }
    if has("pan:1: acceptance cycle") {
        return Ok(Verdict::Cycle);
    }
    for (sign, reason) in [
        ("max search depth too small", "reached its depth limit"),
        ("-DMEMLIM bound", "reached its memory limit"),
        ("out of memory", "ran out of memory"),
        ("Search not completed", "was not completed"),
    ] {
        if output.contains(sign) {
            return Err(format!("SPIN's search {reason}"));
        }
    }

    let is_summary = |line: &str| line.starts_with("State-vector ") && line.ends_with(" errors: 0");
    let is_remark = |line: &&String| {
        let lower = line.to_lowercase();
        let is_figure = line.starts_with("pan: elapsed time") || line.starts_with("pan: rate");
        let is_growth = line.starts_with("pan: resizing hashtable");
        (lower.starts_with("pan") || lower.contains("error") || lower.contains("warning"))
            && !(is_summary(line) || is_figure || is_growth)
    };
    if let Some(remark) = lines.iter().find(is_remark) {
        return Err(format!("SPIN's verifier said `{}`", excerpt(remark)));
    }
    let is_complete = has("Full statespace search for:")
        && has("assertion violations +")
        && (!needs_cycles || has("acceptance cycles +"))
        && lines.iter().any(|it| is_summary(it))
        && has("pan: elapsed time");
    if is_complete {
        Ok(Verdict::NoError)
    } else {
        Err("SPIN's verifier did not report a full search".to_owned())
    }
}

/// The path that a replay of the trail prints.
pub fn counterexample(replay: &str, verdict: Verdict, edges: &[Move]) -> Option<Counterexample> {
    let (mut moves, mut cycle) = (Vec::new(), None);
    for line in replay.lines() {
        let fault = match line.split_whitespace().collect::<Vec<_>>()[..] {
            ["orhalt", "edge", edge] => {
                moves.push(*edges.get(edge.parse::<usize>().ok()?)?);
                continue;
            }
            ["<<<<<START", "OF", "CYCLE>>>>>"] => {
                cycle = Some(Fault::Cycle(moves.len()));
                continue;
            }
            ["orhalt", "check", position] => Fault::Check(position.parse().ok()?),
            ["orhalt", "forbidden"] => Fault::Forbidden,
            ["orhalt", "pending"] => Fault::Pending,
            _ => continue,
        };
        return Some(Counterexample { moves, fault });
    }
    let fault = cycle.filter(|_| verdict == Verdict::Cycle)?;
    Some(Counterexample { moves, fault })
}

/// The start of the line that best tells what went wrong.
pub fn excerpt(output: &str) -> String {
    let lines = || output.lines().map(str::trim).filter(|it| !it.is_empty());
    let error = lines().find(|it| it.to_lowercase().contains("error"));
    let line = error.or_else(|| lines().next()).unwrap_or_default();
    (line.chars().filter(|it| !it.is_control()).take(200)).collect()
}
