//! Runs a trigger's probe, which says whether the event happens, and with what.

use std::rc::Rc;

use orhalt_ir::{Name, Path, Type};

use super::body::Instance;
use super::builtin::{Known, is_path, is_text, peeled};
use super::call::Site;
use super::machine::{Machine, Outcome, Run};
use super::reach::{Use, any_type};
use super::state::Notes;
use super::value::Value;
use super::{Place, Watch};
use crate::{Occurrence, Step};

impl<'p> Machine<'p> {
    pub fn probe(&mut self, watch: &Watch) -> Outcome<Rc<Instance<'p>>> {
        let Some(item) = self.reach.own(&watch.probe) else {
            return self.stuck("a trigger whose probe is not in the program");
        };
        let arguments = vec![any_type(); item.function.generics.parameters.len()];
        let instance = self.instance(item, &arguments)?;
        match self
            .reach
            .matters(Use::Body(watch.probe.clone(), arguments))
        {
            true => self.stuck("a trigger whose guard, arguments or checks may fire an event"),
            false => Ok(instance),
        }
    }

    pub fn fire(&mut self, run: Run, watch: &'p Watch, values: Vec<Value>) -> Outcome<Vec<Run>> {
        if self.context.probed.is_some() {
            return self.stuck("a trigger whose guard, arguments or checks may fire an event");
        }
        let (instance, span, frames) = (self.probe(watch)?, self.span, run.state.frames.len());
        let outer = self.event_span.replace(span);
        let (returns, unwound) = self.within(
            |it| it.probed = Some(watch),
            |this| this.catch(frames, |this| this.run(run, &instance, values)),
        )?;
        self.event_span = outer;
        let mut runs = Vec::from_iter(returns.into_iter().map(|it| it.0));
        // The program may go on all the same: its checks stop at the first that fails, if they run.
        for mut run in unwound {
            self.end(run.node, Step::Fail);
            let mut notes = std::mem::take(&mut run.state.notes);
            if notes == Notes::default() {
                runs.push(run.clone());
            }
            notes
                .is_chosen
                .resize(calls_of(&instance, "orhalt::argument"), None);
            notes
                .facts
                .resize(calls_of(&instance, "orhalt::fact"), None);
            run.node = self.after(run.node, event(watch, notes));
            runs.push(run);
        }
        Ok(runs)
    }

    /// Fires the triggers of a place that has no variables.
    pub fn fire_all(&mut self, run: Run, is_here: impl Fn(&Place) -> bool) -> Outcome<Vec<Run>> {
        let mut runs = vec![run];
        for watch in self.watches.iter().filter(|it| is_here(&it.place)) {
            runs = self.each(runs, |this, run| this.fire(run, watch, Vec::new()))?;
        }
        Ok(runs)
    }

    /// Ends the process in an orderly way.
    pub fn exit(&mut self, mut run: Run, step: Step) -> Outcome<()> {
        let runs = match self.context.probed.map(|it| &it.place) {
            Some(Place::Exit) => vec![run],
            _ => {
                run.state.notes = Default::default();
                let fire = |this: &mut Self| this.fire_all(run, |it| matches!(it, Place::Exit));
                self.within(|it| it.probed = None, fire)?
            }
        };
        runs.iter().for_each(|run| self.end(run.node, step.clone()));
        Ok(())
    }

    pub fn of_runtime(&mut self, run: &mut Run, site: &Site<'p>, values: &[Value]) -> Known {
        let name = site.name.strip_prefix("orhalt::").unwrap_or_default();
        let mut runs = vec![run.clone()];
        match (name, self.context.probed, values) {
            ("invariant", ..) => {}
            ("declassify", _, [value]) => return Ok(Some(vec![(run.clone(), value.clone())])),
            ("argument", Some(watch), [value]) => {
                let position = run.state.notes.is_chosen.len();
                runs = match watch.tracked.contains(&position) {
                    true => self.choose(run.clone(), value, &site.inputs[0])?,
                    false => vec![noted(run.clone(), None)],
                };
            }
            ("fact", Some(_), [value]) => {
                (runs[0].state.notes.facts).push(value.number().map(|it| it != 0));
            }
            ("event", Some(watch), []) => {
                let notes = std::mem::take(&mut runs[0].state.notes);
                let event = event(watch, notes);
                runs[0].node = self.graph.node();
                let span = self.event_span.unwrap_or(self.span);
                self.graph.link(run.node, event, runs[0].node, span);
            }
            _ => return Ok(None),
        }
        Ok(Some(
            runs.into_iter().map(|it| (it, Value::unit())).collect(),
        ))
    }

    /// The paths on which the value is the chosen one, and is not.
    fn choose(&mut self, mut run: Run, value: &Value, ty: &Type) -> Outcome<Vec<Run>> {
        let value = self.content(&mut run.state, value, ty)?;
        let ty = match peeled(ty) {
            ty if is_text(ty) => Type::Str,
            ty if is_path(ty) => Type::Adt(Name::new("std::path::Path"), Vec::new()),
            ty => ty.clone(),
        };
        // A `PartialEq` of the user's need not give the same answer twice.
        let is_structural = self.typing.is_plain(&ty, "std::cmp::PartialEq")
            || self.typing.is_key(&ty, "std::hash::Hash");
        let is_vague = value.any(&mut |it| matches!(it, Value::Many(_) | Value::Pointer(_)));
        if is_vague || !(is_structural || is_path(&ty)) {
            return Ok(vec![noted(run, None)]);
        }
        let known = self.classes.iter().position(|it| *it == ty);
        let class = known.unwrap_or(self.classes.len());
        self.classes.extend(known.is_none().then_some(ty));
        let mut chosen = run.state.comparisons.iter().filter(|it| it.is_chosen);
        let is_other =
            is_structural && chosen.any(|it| it.class == class && it.value.differs(&value));
        if let Some(answer) = run
            .state
            .recall(class, &value)
            .or(is_other.then_some(false))
        {
            return Ok(vec![noted(run, Some(answer))]);
        }
        let paths = [false, true].map(|answer| {
            let mut run = run.clone();
            run.state.note(class, value.clone(), answer);
            noted(run, Some(answer))
        });
        Ok(paths.into())
    }
}

fn event(watch: &Watch, notes: Notes) -> Step {
    Step::Event(Occurrence {
        trigger: watch.trigger,
        facts: notes.facts,
        is_chosen: notes.is_chosen,
    })
}

fn calls_of(probe: &Instance<'_>, function: &str) -> usize {
    let callees = probe
        .body
        .steps()
        .filter_map(|(block, step)| block.callee(step));
    callees
        .filter(|it| matches!(it, Path::Item(name, _) if name.as_str() == function))
        .count()
}

fn noted(mut run: Run, is_chosen: Option<bool>) -> Run {
    run.state.notes.is_chosen.push(is_chosen);
    run
}
