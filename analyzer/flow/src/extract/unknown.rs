//! Stands in for code that is not followed.

use std::fmt::Display;

use orhalt_ir::Type;

use super::call::Site;
use super::machine::{Machine, Outcome, Returns, Run};
use super::reach::{Callback, Effects, Use};
use super::value::Value;
use crate::Step;

/// The parts of std that use a type only in calls that name it, and on the caller's thread.
const DIRECT: [&str; 30] = [
    "array::",
    "bool::",
    "borrow::",
    "boxed::",
    "cell::",
    "clone::",
    "cmp::",
    "collections::",
    "convert::As",
    "default::",
    "fmt::Write::",
    "hash::",
    "io::BufRead::",
    "io::Read::",
    "io::Write::",
    "iter::",
    "mem::",
    "ops::Deref",
    "ops::Index",
    "ops::Try::",
    "option::",
    "rc::",
    "result::",
    "slice::",
    "str::",
    "string::",
    "sync::Arc::",
    "sync::Mutex::",
    "sync::Once",
    "vec::",
];

/// Functions of std that run no code of a user's, and do not panic.
const CALM: [&str; 22] = [
    "cell::Cell::get",
    "cell::Cell::new",
    "cell::RefCell::new",
    "fmt::Arguments::new",
    "io::stderr",
    "io::stdin",
    "io::stdout",
    "rc::Rc::new",
    "str::is_empty",
    "str::len",
    "str::trim",
    "string::String::is_empty",
    "string::String::len",
    "string::String::new",
    "sync::Arc::new",
    "sync::Condvar::new",
    "sync::Condvar::notify_all",
    "sync::Condvar::notify_one",
    "sync::Mutex::new",
    "thread::panicking",
    "vec::Vec::is_empty",
    "vec::Vec::len",
];

/// The same goes for `deref` on these, and for `clone` on the first two.
const POINTERS: [&str; 7] = [
    "std::rc::Rc",
    "std::sync::Arc",
    "std::cell::Ref",
    "std::cell::RefMut",
    "std::sync::MutexGuard",
    "std::sync::RwLockReadGuard",
    "std::sync::RwLockWriteGuard",
];

/// The beginnings of the methods of integers that do not panic.
const TOTAL: [&str; 6] = [
    "checked_",
    "saturating_add",
    "saturating_sub",
    "wrapping_add",
    "wrapping_mul",
    "wrapping_sub",
];

fn is_calm(site: &Site<'_>, values: &[Value]) -> bool {
    let Some(name) = site.name.strip_prefix("std::") else {
        return false;
    };
    let (owner, method) = name.rsplit_once("::").unwrap_or_default();
    let receiver = site.inputs.first().map(|it| it.pointee().unwrap_or(it));
    let is_on = |names: &[&str]| {
        names
            .iter()
            .any(|name| receiver.is_some_and(|it| it.arguments_of(name).is_some()))
    };
    let is_integer = matches!(site.inputs.first(), Some(Type::Int(_)));
    // A load cannot release and a store cannot acquire.
    let is_ordered = matches!(values.last(), Some(Value::Variant(order, _)) if match &**order {
        "Acquire" => method != "store",
        "Release" => method == "store" || method == "swap" || method.starts_with("fetch_"),
        order => order == "SeqCst" || order == "Relaxed",
    });
    match name {
        "ops::Deref::deref" | "ops::DerefMut::deref_mut" => is_on(&POINTERS),
        "clone::Clone::clone" => is_on(&POINTERS[..2]),
        "cmp::Ord::min" | "cmp::Ord::max" => is_integer,
        _ if owner.starts_with("sync::atomic::") => method == "new" || is_ordered,
        _ if orhalt_ir::IntType::from_name(owner).is_some() => {
            TOTAL.iter().any(|it| method.starts_with(it))
        }
        _ => CALM.contains(&name),
    }
}

impl<'p> Machine<'p> {
    /// Code that fires no event. It changes all that it can reach, and may panic.
    pub fn skip(
        &mut self,
        mut run: Run,
        effects: Effects,
        values: &[Value],
        what: &dyn Display,
    ) -> Returns {
        self.escape(&mut run.state, values, what)?;
        match self.context.probed {
            // What a probe does not work out is unknown, and so is this call's result.
            Some(_) => self.end(run.node, Step::Fail),
            None => self.panic(&run),
        }
        self.maybe_exit(&run, effects)?;
        Ok(vec![(run, self.fresh())])
    }

    pub fn call_unknown(&mut self, mut run: Run, site: &Site<'p>, values: &[Value]) -> Returns {
        let name = site;
        if is_calm(site, values) {
            self.escape(&mut run.state, values, name)?;
            return Ok(vec![(run, self.fresh())]);
        }
        let call = Use::Call(site.function.clone());
        let effects = self.reach.effects(call.clone());
        let path = site.name.strip_prefix("std::").unwrap_or_default();
        let is_direct = DIRECT.iter().any(|it| path.starts_with(it));
        if effects.matters && !is_direct {
            return self.stuck(format!(
                "a call of {name}, which may run code that fires an event"
            ));
        }
        let runs = self.call_back(run, call, values, name)?;
        Ok(runs.into_iter().map(|run| (run, self.fresh())).collect())
    }

    /// Outside code, which may run the functions that its types give it in any order and any number
    /// of times.
    pub fn call_back(
        &mut self,
        mut run: Run,
        what: Use,
        values: &[Value],
        name: &dyn Display,
    ) -> Outcome<Vec<Run>> {
        let effects = self.reach.effects(what.clone());
        if effects.matters {
            let Some(callbacks) = self.reach.callbacks(what) else {
                return self.stuck(format!("{name}, which may run code that is not known"));
            };
            self.escape(&mut run.state, values, name)?;
            run.node = self.after(run.node, Step::Silent);
            let unwinding = self.after(run.node, Step::Silent);
            self.repeat(run.node, Some(unwinding), &callbacks, name)?;
            // A destructor may do anything with the types that it has.
            let may_drop = callbacks.iter().any(|it| it.is_destructor);
            let cleanups = if may_drop { &callbacks[..] } else { &[] };
            self.within(
                |it| it.is_unwinding = true,
                |this| this.repeat(unwinding, None, cleanups, name),
            )?;
            let state = run.state.clone();
            let node = self.after(unwinding, Step::Silent);
            self.panic(&Run { node, state });
            run.node = self.after(run.node, Step::Silent);
        }
        let returns = self.skip(run, effects, values, name)?;
        Ok(returns.into_iter().map(|it| it.0).collect())
    }

    fn repeat(
        &mut self,
        hub: usize,
        unwinding: Option<usize>,
        callbacks: &[Callback<'p>],
        name: &dyn Display,
    ) -> Outcome<()> {
        for callback in callbacks {
            let run = self.alone();
            self.link(hub, run.node);
            let values = self.all_fresh(self.body_of(callback.item)?.parameter_count as usize);
            let enter =
                |this: &mut Self| this.enter(run, callback.item, &callback.arguments, values);
            let (returns, unwound) = self.catch(0, enter)?;
            for (mut run, result) in returns {
                self.escape(&mut run.state, &[result], name)?;
                self.link(run.node, hub);
            }
            for run in unwound {
                self.link(run.node, unwinding.unwrap_or(hub));
            }
        }
        Ok(())
    }
}

impl Display for Site<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match &self.function {
            Type::Function(path) => write!(f, "`{path}`"),
            other => write!(f, "a `{other}`"),
        }
    }
}
