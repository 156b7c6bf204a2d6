//! Threads, and the watched mutexes.

use orhalt_ir::Type;

use super::Place;
use super::builtin::Known;
use super::call::Site;
use super::machine::{Machine, Outcome, Returns, Run};
use super::reach::Use;
use super::value::{Numbering, Value};
use crate::Step;

const MOST_THREADS: usize = 256;

/// How many threads of one closure keep the numbers and texts that they capture.
const MOST_EXACT_THREADS: usize = 4;

fn ok(value: Value) -> Value {
    Value::variant("Ok", [value])
}

fn error(value: Value) -> Value {
    Value::variant("Err", [value])
}

impl<'p> Machine<'p> {
    pub fn of_threads(&mut self, run: &mut Run, site: &Site<'p>, values: &[Value]) -> Known {
        let Some(name) = site.name.strip_prefix("std::") else {
            return Ok(None);
        };
        let receiver = match values.first() {
            Some(Value::Shared(target)) => Some(&**target),
            Some(Value::Pointer(pointer)) => run.state.get(pointer),
            _ => None,
        };
        let (receiver, run) = (receiver.cloned(), || run.clone());
        let is_deref = name.starts_with("ops::Deref");
        Ok(Some(match (name, receiver, values) {
            ("thread::spawn" | "thread::Scope::spawn", ..) => {
                self.spawn(run(), site, values, false)?
            }
            ("thread::Builder::spawn" | "thread::Builder::spawn_scoped", ..) => {
                self.spawn(run(), site, values, true)?
            }
            ("thread::scope", _, [body]) => self.scope(run(), site, body)?,
            ("sync::Mutex::lock", Some(Value::Mutex(mutex)), _) => {
                let (run, guard) = (run(), Value::Guard(mutex));
                let mut cells = run.state.frames.iter().flat_map(|it| it.iter());
                // To lock it twice may panic.
                if cells.any(|it| it.any(&mut |it| *it == guard)) {
                    self.panic(&run);
                }
                self.lock(run, mutex, guard, |it| it)?
            }
            ("sync::Mutex::try_lock", Some(Value::Mutex(mutex)), _) => {
                let poisoned = |it| Value::variant("Poisoned", [it]);
                let mut returns = self.lock(run(), mutex, Value::Guard(mutex), poisoned)?;
                returns.push((run(), error(Value::variant("WouldBlock", []))));
                returns
            }
            (
                "sync::Mutex::is_poisoned" | "sync::Mutex::clear_poison",
                Some(Value::Mutex(_)),
                _,
            ) => {
                vec![(run(), self.fresh())]
            }
            (_, Some(Value::Guard(_)), _) if is_deref => vec![(run(), self.fresh())],
            // The static is a `LazyLock` of the mutex.
            (_, Some(Value::Mutex(_)), [lazy]) if is_deref => {
                let run = run();
                self.panic(&run);
                vec![(run, lazy.clone())]
            }
            ("sync::PoisonError::into_inner", _, [Value::Fields(fields)]) => {
                vec![(run(), fields[0].clone())]
            }
            (_, _, [_, Value::Guard(mutex), ..]) if name.starts_with("sync::Condvar::wait") => {
                self.wait(run(), site, *mutex, &values[2..])?
            }
            _ => return Ok(None),
        }))
    }

    fn lock(&mut self, run: Run, mutex: usize, held: Value, poison: fn(Value) -> Value) -> Returns {
        let name = self.mutexes[mutex];
        let runs = self.fire_all(run, |it| matches!(it, Place::Lock(it) if it == name))?;
        let mut results = vec![ok(held.clone())];
        if self.poisoned.contains(&mutex) {
            results.push(error(poison(Value::Fields([held].into()))));
        }
        let pairs = runs
            .iter()
            .flat_map(|run| results.iter().map(|it| (run.clone(), it.clone())));
        Ok(pairs.collect())
    }

    pub fn unlock(&mut self, run: Run, mutex: usize) -> Outcome<Vec<Run>> {
        if self.context.is_unwinding {
            self.poisoned.insert(mutex);
        }
        let name = self.mutexes[mutex];
        self.fire_all(run, |it| matches!(it, Place::Unlock(it) if it == name))
    }

    fn wait(&mut self, mut run: Run, site: &Site<'p>, mutex: usize, others: &[Value]) -> Returns {
        if self.reach.matters(Use::Call(site.function.clone())) {
            return self.stuck(format!(
                "a call of {site}, which may run code that fires an event"
            ));
        }
        self.escape(&mut run.state, others, site)?;
        let (guard, repeats) = (Value::Guard(mutex), site.name.ends_with("_while"));
        let held = match site.name.contains("timeout") {
            true => Value::Fields([guard.clone(), self.fresh()].into()),
            false => guard.clone(),
        };
        run.node = self.after(run.node, Step::Silent);
        self.abandon(run.clone(), &[(guard, site.inputs[1].clone())])?;
        let effects = self.reach.effects(Use::Call(site.function.clone()));
        self.maybe_exit(&run, effects)?;
        let runs = self.unlock(run.clone(), mutex)?;
        let mut returns = self.each(runs, |this, run| {
            this.lock(run, mutex, held.clone(), |it| it)
        })?;
        if repeats {
            returns.iter().for_each(|it| self.link(it.0.node, run.node));
            returns.push((run, ok(held)));
        }
        Ok(returns)
    }

    fn scope(&mut self, run: Run, site: &Site<'p>, body: &Value) -> Returns {
        let inputs = vec![Type::Unknown("_".into())];
        let inner = self.site(site.inputs[0].clone(), inputs, site.output.clone());
        let scope = vec![self.fresh()];
        let returns = self.call_value(run, body.clone(), &inner, scope)?;
        for (run, result) in &returns {
            // One of its threads has panicked.
            self.abandon(run.clone(), &[(result.clone(), site.output.clone())])?;
        }
        Ok(returns)
    }

    fn spawn(
        &mut self,
        mut run: Run,
        site: &Site<'p>,
        values: &[Value],
        may_fail: bool,
    ) -> Returns {
        let (Some(body), Some(ty)) = (values.last(), site.inputs.last()) else {
            return self.stuck("a call whose arguments could not be read");
        };
        let effects = self.reach.effects(Use::Call(site.function.clone()));
        if !effects.matters && !self.may_exit(effects) && !self.leads_to_tracked(&run.state, values)
        {
            return self.call_unknown(run, site, values);
        }
        if self.reach.matters(Use::Drop(site.output.clone())) {
            return self.stuck("a thread whose result may fire an event");
        }
        self.abandon(run.clone(), &[(body.clone(), ty.clone())])?;
        let mut returns = Vec::new();
        if may_fail {
            for run in self.drop_value(run.clone(), body, ty)? {
                returns.push((run, error(self.fresh())));
            }
        }
        let is_exact = self.threads.iter().filter(|it| it.0 == *ty).count() < MOST_EXACT_THREADS;
        let mut borrowed = Vec::new();
        let sent = body.map(&mut |it| match it {
            Value::Pointer(_) => {
                borrowed.push(it.clone());
                Some(self.fresh())
            }
            Value::Many(_) => Some(it.clone()),
            Value::Number(_) | Value::Text(_) if !is_exact => Some(self.fresh()),
            _ => None,
        });
        self.escape(&mut run.state, &borrowed, &"another thread")?;
        let thread = (ty.clone(), Numbering::from(0).apply(&sent));
        let known = self.threads.iter().position(|it| *it == thread);
        let position = known.unwrap_or(self.threads.len());
        if position == MOST_THREADS {
            return self.stuck(format!("more than {MOST_THREADS} kinds of thread"));
        }
        self.threads.extend(known.is_none().then_some(thread));
        run.node = self.after(run.node, Step::Spawn(position + 1));
        let handle = self.fresh();
        returns.push((run, if may_fail { ok(handle) } else { handle }));
        Ok(returns)
    }

    /// Adds the edges of the thread at this position in [`Machine::threads`].
    pub fn run_thread(&mut self, position: usize) -> Outcome<()> {
        let (ty, body) = self.threads[position].clone();
        let site = self.site(ty, Vec::new(), Type::UNIT);
        if let Type::Function(path) = &site.function
            && self.reach.resolve(path).is_none()
        {
            return self.stuck(format!("a thread that runs {site}"));
        }
        let body = self.renewed(&body);
        for (mut run, result) in self.call_value(Run::default(), body, &site, Vec::new())? {
            self.escape(&mut run.state, &[result], &"another thread")?;
            self.end(run.node, Step::Return);
        }
        Ok(())
    }
}
