//! Judges a flow by searching its product with a machine.

mod cycle;
mod product;

use orhalt_policy::bind::{Enforcement, Machine};

use crate::model::Model;
pub use crate::model::tracked;
use crate::{Answer, Flow};
use product::Search;

/// A trace to a wrong step or end has the fewest events of any. A cycle is shown only if there is
/// no such trace.
pub fn check(flow: &Flow, _: &Enforcement, machine: &Machine) -> Answer {
    judge(flow, machine).unwrap_or_else(Answer::unknown)
}

fn judge(flow: &Flow, machine: &Machine) -> Result<Answer, String> {
    let model = Model::new(flow, machine)?;
    let found = match (product::search(&model)?, &model.endless) {
        (Search::Broken(found), _) => Some(found),
        (Search::Safe(product), Some(endless)) => cycle::search(&model, &product, endless)?,
        (Search::Safe(_), None) => None,
    };
    Ok(found.map_or(Answer::Holds, |it| model.answer(&it)))
}
