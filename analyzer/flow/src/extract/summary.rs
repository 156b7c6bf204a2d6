//! Calls that are worked out apart from their callers: pure ones, and recursive ones.

use std::rc::Rc;

use orhalt_ir::Type;
use orhalt_prover::index::Item;

use super::body::Instance;
use super::machine::{Machine, Outcome, Returns, Run};
use super::value::{Numbering, Value};
use crate::Step;

/// All that can come of a call on known values.
#[derive(Default)]
pub struct Pure {
    pub results: Vec<Value>,
    pub has_events: bool,
    may_panic: bool,
    may_abort: bool,
    may_loop: bool,
}

/// The part of the graph that all the inner calls of a recursive function share.
#[derive(Clone)]
pub struct Summary<'p> {
    instance: Rc<Instance<'p>>,
    entry: usize,
    returned: usize,
    unwound: usize,
}

impl<'p> Machine<'p> {
    /// Nothing, if the call cannot be followed.
    pub fn pure(
        &mut self,
        item: Item<'p>,
        arguments: &[Type],
        values: &[Value],
    ) -> Outcome<Option<Rc<Pure>>> {
        let key = (&item.function.name, arguments.to_vec(), values.to_vec());
        if let Some(known) = self.pure.get(&key) {
            return Ok(known.clone());
        }
        self.pure.insert(key.clone(), None);
        let (checkpoint, first, cycles) = (self.checkpoint(), self.graph.edges.len(), self.cycles);
        let mut pure = Pure::default();
        let returns = self.attempt_alone(|this| {
            let instance = this.instance(item, arguments)?;
            let run = this.alone();
            let (returns, unwound) =
                this.catch(0, |this| this.run(run, &instance, values.to_vec()))?;
            pure.may_panic = !unwound.is_empty();
            Ok(returns)
        })?;
        for (_, edge) in &self.graph.edges[first..] {
            pure.may_abort |= edge.step == Step::Fail;
            pure.has_events |= !matches!(edge.step, Step::Silent | Step::Fail);
        }
        pure.may_loop = self.cycles > cycles;
        self.roll_back(checkpoint);
        let Ok(returns) = returns else {
            return Ok(None);
        };
        for (_, result) in returns {
            let result = Numbering::from(0).apply(&result);
            if !pure.results.contains(&result) {
                pure.results.push(result);
            }
        }
        let pure = Some(Rc::new(pure));
        self.pure.insert(key, pure.clone());
        Ok(pure)
    }

    /// A path that nothing leads to yet, and that knows nothing.
    pub fn alone(&mut self) -> Run {
        Run {
            node: self.graph.node(),
            ..Run::default()
        }
    }

    pub fn replay(&mut self, run: &Run, pure: &Pure) -> Vec<(Run, Value)> {
        if pure.may_panic {
            self.panic(run);
        }
        if pure.may_abort {
            self.end(run.node, Step::Fail);
        }
        if pure.may_loop {
            let idle = self.after(run.node, Step::Silent);
            self.link(idle, idle);
            self.cycles += 1;
        }
        let results = pure.results.iter();
        results.map(|it| (run.clone(), self.renewed(it))).collect()
    }

    /// A call of a function from within itself. It runs on unknown arguments, and may return to any
    /// of its callers.
    pub fn recur(
        &mut self,
        mut run: Run,
        instance: &Rc<Instance<'p>>,
        values: &[Value],
    ) -> Returns {
        let name = format!("the recursive function `{}`", instance.item.function.path);
        self.escape(&mut run.state, values, &name)?;
        let mut known = self.summaries.iter();
        let summary = match known.find(|it| Rc::ptr_eq(&it.instance, instance)) {
            Some(summary) => summary.clone(),
            None => self.summarise(instance, &name)?,
        };
        self.link(run.node, summary.entry);
        run.node = self.after(summary.unwound, Step::Silent);
        self.panic(&run);
        run.node = self.after(summary.returned, Step::Silent);
        Ok(vec![(run, self.fresh())])
    }

    fn summarise(&mut self, instance: &Rc<Instance<'p>>, name: &str) -> Outcome<Summary<'p>> {
        let run = self.alone();
        let summary = Summary {
            instance: instance.clone(),
            entry: run.node,
            returned: self.graph.node(),
            unwound: self.graph.node(),
        };
        self.summaries.push(summary.clone());
        let values = self.all_fresh(instance.body.parameter_count as usize);
        let (returns, unwound) = self.catch(0, |this| this.run(run, instance, values))?;
        self.summaries.pop();
        for (mut run, result) in returns {
            self.escape(&mut run.state, &[result], &format!("a caller of {name}"))?;
            self.link(run.node, summary.returned);
        }
        for run in unwound {
            self.link(run.node, summary.unwound);
        }
        Ok(summary)
    }
}
