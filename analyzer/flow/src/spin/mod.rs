//! Has SPIN judge a flow.

mod output;
mod promela;
mod tools;

use std::path::Path;

use orhalt_policy::bind::{Enforcement, Machine};

use crate::model::Model;
use crate::{Answer, Flow};
use output::Verdict;
pub use tools::Tools;
use tools::{Folder, Search};

/// The Promela of the flow and the machine, or why there is none.
pub fn model(flow: &Flow, _: &Enforcement, machine: &Machine) -> Result<String, String> {
    Ok(promela::write(&Model::new(flow, machine)?)?.text)
}

/// `spin` is the program to run.
pub fn check(spin: &Path, flow: &Flow, _: &Enforcement, machine: &Machine) -> Answer {
    check_with(&Tools::new(spin), flow, machine)
}

/// As [`check`], with another compiler or other limits.
pub fn check_with(tools: &Tools, flow: &Flow, machine: &Machine) -> Answer {
    judge(tools, flow, machine).unwrap_or_else(Answer::unknown)
}

fn judge(tools: &Tools, flow: &Flow, machine: &Machine) -> Result<Answer, String> {
    let model = Model::new(flow, machine)?;
    let promela = promela::write(&model)?;
    let folder = Folder::new(tools, &promela.text)?;
    let needs_cycles = model.endless.is_some();
    let search = if needs_cycles {
        Search::AssertionsAndCycles
    } else {
        Search::Assertions
    };
    let verdict = output::verdict(&folder.search(search)?, needs_cycles)?;
    if verdict == Verdict::NoError {
        return Ok(Answer::Holds);
    }

    let read = |verdict| {
        let found = output::counterexample(&folder.replay()?, verdict, &promela.moves);
        found.ok_or_else(|| "SPIN found an error, but its trail could not be read".to_owned())
    };
    let mut found = read(verdict)?;
    // A search in depth may wander. If the one in breadth gives up, the long trail will do.
    if verdict == Verdict::Assertion
        && found.moves.len() > 1
        && let Ok(printed) = folder.search(Search::NearestAssertion)
        && output::verdict(&printed, false) == Ok(verdict)
        && let Ok(nearer) = read(verdict)
        && nearer.moves.len() < found.moves.len()
    {
        found = nearer;
    }
    Ok(model.answer(&found))
}
