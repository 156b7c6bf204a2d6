//! Makes up for what the models of std leave open.
//!
//! They are written for the prover, which needs their results. It does not ask what runs in a
//! panic, what is left after one, or in which order a user's code runs if it changes nothing.

use orhalt_ir::Type;
use orhalt_prover::index::Item;

use super::call::Site;
use super::machine::{Machine, Outcome, Returns, Run};
use super::reach::Use;
use super::rvalue::split;
use super::value::Value;
use crate::Step;

/// A panic in a user's code leaves these half done, and not as it leaves their models.
const UNFINISHED: [&str; 5] = [
    "std::iter::Extend::extend",
    "std::vec::Vec::dedup",
    "std::vec::Vec::extend_from_slice",
    "std::vec::Vec::resize",
    "std::vec::Vec::retain",
];

/// The models that may drop an iterator or its items at another time than std does.
const UNTIMELY: [&str; 2] = ["std::iter::", "std::vec::traits::"];

impl<'p> Machine<'p> {
    pub fn run_model(
        &mut self,
        run: Run,
        site: &Site<'p>,
        item: Item<'p>,
        arguments: &[Type],
        values: Vec<Value>,
    ) -> Returns {
        let instance = self.instance(item, arguments)?;
        let (first_edge, first_unwound) = (self.graph.edges.len(), self.unwinding.len());
        let target = (values.first().cloned()).filter(|_| UNFINISHED.contains(&&*site.name));
        let returns = match self.printed(site, &values) {
            None => self.run(run, &instance, values)?,
            Some((variant, ty)) => {
                let paths = self.print(&run, site, &values[0], variant, ty)?;
                self.each(paths, |this, (run, result)| {
                    this.run(run, &instance, [&[result], &values[1..]].concat())
                })?
            }
        };
        if let Some(target) = target {
            for mut run in self.unwinding.split_off(first_unwound) {
                self.escape(&mut run.state, std::slice::from_ref(&target), site)?;
                self.unwinding.push(run);
            }
        }
        // A model may ask for an item at any time, and more than once.
        if site.name == "std::iter::Iterator::item_at" && self.has_events_from(first_edge) {
            return self.stuck("a call that its model does not cover");
        }
        Ok(returns)
    }

    pub fn has_events_from(&self, edge: usize) -> bool {
        let mut steps = self.graph.edges[edge..].iter().map(|it| &it.1.step);
        steps.any(|it| !matches!(it, Step::Silent | Step::Fail))
    }

    /// The variant of a `Result` whose content the call prints as it panics, if that matters.
    fn printed(&mut self, site: &Site<'p>, values: &[Value]) -> Option<(&'static str, Type)> {
        let (variant, position) = match site.name.strip_prefix("std::result::Result::")? {
            "unwrap" | "expect" => ("Err", 1),
            "unwrap_err" | "expect_err" => ("Ok", 0),
            _ => return None,
        };
        let types = site.inputs.first()?.arguments_of("std::result::Result")?;
        let ty = types.get(position)?;
        let effects = self.reach.effects(Use::Format(ty.clone()));
        let is_hidden = effects.is_indirect && values.first()?.is_tracked();
        (effects.matters || is_hidden).then(|| (variant, ty.clone()))
    }

    /// The paths on which the `Result` has each form, after it is printed if it has this one.
    fn print(
        &mut self,
        run: &Run,
        site: &Site<'p>,
        result: &Value,
        variant: &str,
        ty: Type,
    ) -> Returns {
        let Some(forms) = self.forms(&site.inputs[0]) else {
            return self.stuck("a model that is not understood");
        };
        self.each(split(run, result, forms), |this, (run, result)| {
            let runs = match &result {
                Value::Variant(name, _) if **name != *variant => vec![run],
                _ => {
                    let shown = [result.clone().shared()];
                    this.call_back(run, Use::Format(ty.clone()), &shown, site)?
                }
            };
            Ok(runs.into_iter().map(|it| (it, result.clone())).collect())
        })
    }

    /// Gives up the model that is running, if the time of this drop matters and may be wrong.
    pub fn admit_drop(&mut self, value: &Value, ty: &Type) -> Outcome<()> {
        let is_untimely = self.stack.last().is_some_and(|(instance, _)| {
            let name = instance.item.function.name.as_str();
            UNTIMELY.iter().any(|it| name.starts_with(it))
        });
        if !is_untimely || *value == Value::Moved || !self.has_drop(ty) {
            return Ok(());
        }
        let effects = self.reach.effects(Use::Drop(ty.clone()));
        let is_seen = (effects.runs_body || effects.is_indirect) && !value.is_data();
        match effects.matters || is_seen || value.any(&mut |it| matches!(it, Value::Guard(_))) {
            true => self.stuck("a call that its model does not cover"),
            false => Ok(()),
        }
    }
}
