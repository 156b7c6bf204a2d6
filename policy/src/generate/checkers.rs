//! Writes the function of each clause, and the probes.

use super::clauses::{clauses, input, whole_checks};
use super::text::{Text, one_line};
use super::{Module, Purpose, rust};
use crate::bind::BoundTrigger;
use crate::syntax::Moment;

impl Module<'_> {
    pub(super) fn checkers(&self, out: &mut Text) {
        for clause in clauses(self.enforcement) {
            out.gap();
            match clause.purpose {
                Purpose::Main => self.main(out, &clause.name),
                Purpose::Event { trigger } => self.event(out, &clause.name, trigger),
                Purpose::Fact {
                    trigger,
                    fact,
                    is_monitored,
                } => self.fact(out, &clause.name, trigger, fact, is_monitored),
            }
        }
        if !self.has_lifetime() {
            return;
        }
        let fired = |is_wanted: fn(&Moment) -> bool| {
            let triggers = self.enforcement.triggers.iter().enumerate();
            triggers.filter(move |it| is_wanted(&it.1.trigger.moment) && self.is_heard(it.0))
        };
        let (start, exit) = (self.names.fresh("at_start"), self.names.fresh("at_exit"));
        let monitor = &self.names.monitor;
        for (name, triggers) in [
            (start, fired(|it| matches!(it, Moment::Start))),
            (exit, fired(|it| matches!(it, Moment::Exit))),
        ] {
            out.gap();
            out.open(format!("fn {name}() -> {monitor}::Outcome {{"));
            for (position, _) in triggers {
                self.fire(out, position);
            }
            out.line(format!("{monitor}::ok()"));
            out.close("}");
        }
    }

    pub(super) fn probes(&self, out: &mut Text) {
        let (names, monitor) = (&self.names, &self.names.monitor);
        for BoundTrigger {
            trigger,
            name,
            facts,
        } in &self.enforcement.triggers
        {
            out.gap();
            out.line("// Only for analysis.");
            out.open(format!("fn probe_{name}({}) {{", rust::parameters(trigger)));
            let guard = rust::guard(trigger);
            if let Some(guard) = &guard {
                out.open(format!("if {guard} {{"));
            }
            if !trigger.arguments.is_empty() {
                out.line(names.bind_arguments(trigger));
            }
            for argument in (0..trigger.arguments.len()).map(|it| names.argument(it)) {
                out.line(format!("{monitor}::probe::argument({argument});"));
            }
            for fact in facts {
                out.line(format!("{monitor}::probe::fact({});", names.fact(fact)));
            }
            out.line(format!("{monitor}::probe::event();"));
            if guard.is_some() {
                out.close("}");
            }
            out.close("}");
        }
    }

    fn main(&self, out: &mut Text, clause: &str) {
        let (function, monitor) = (self.names.fresh("in_main"), &self.names.monitor);
        let policy = &self.enforcement.refinement.policy.text;
        out.line(format!(
            "/// Policy `{policy}` holds from the start to the exit."
        ));
        self.attribute(out, "checks", clause);
        out.open(format!("fn {function}() -> {monitor}::Outcome {{"));
        out.line(format!("{}.start()", self.policy()));
        out.close("}");
    }

    fn event(&self, out: &mut Text, clause: &str, position: usize) {
        let BoundTrigger { trigger, name, .. } = &self.enforcement.triggers[position];
        let function = self.names.fresh(&format!("on_{name}"));
        let (parameters, monitor) = (rust::parameters(trigger), &self.names.monitor);
        let (policy, event) = (
            &self.enforcement.refinement.policy.text,
            &trigger.event.text,
        );
        if !self.is_heard(position) {
            out.line(format!(
                "/// Marks `{event}` for the analysis of policy `{policy}`."
            ));
            self.attribute(out, "checks", clause);
            return out.line(format!("fn {function}({parameters}) -> bool {{ true }}"));
        }
        out.line(format!("/// Policy `{policy}` allows `{event}`."));
        self.attribute(out, "checks", clause);
        out.open(format!(
            "fn {function}({parameters}) -> {monitor}::Outcome {{"
        ));
        self.fire(out, position);
        out.line(format!("{monitor}::ok()"));
        out.close("}");
    }

    fn fact(&self, out: &mut Text, clause: &str, position: usize, fact: usize, runs: bool) {
        let bound = &self.enforcement.triggers[position];
        let (trigger, name) = (&bound.trigger, &bound.name);
        let checks = whole_checks(self.enforcement, position);
        let check = checks.iter().find(|it| it.fact == fact);
        let check = check.expect("the clause came from it");
        let function = |verb| self.names.fresh(&format!("{verb}_{name}_{fact}"));
        let (event, condition) = (check.event, one_line(check.text));
        out.line(format!("/// The check `{event}` holds: `{condition}`."));
        let (attribute, verb) = match runs {
            true => ("checks", "check"),
            false => ("defines", "define"),
        };
        self.attribute(out, attribute, clause);
        let parameters = rust::parameters(trigger);
        out.open(format!("fn {}({parameters}) -> bool {{", function(verb)));
        let guard = rust::guard(trigger);
        if let Some(guard) = &guard {
            out.open(format!("!{guard} || {{"));
        }
        out.line(self.names.bind_arguments(trigger));
        // A value of its own, so that its temporaries go before what they borrow.
        let holds = self.names.fresh("holds");
        out.line(format!(
            "let {holds} = {};",
            self.names.fact(&bound.facts[fact])
        ));
        out.line(holds);
        if guard.is_some() {
            out.close("}");
        }
        out.close("}");
        if !runs {
            out.gap();
            self.attribute(out, "checks", clause);
            out.line(format!("fn {}() -> bool {{ true }}", function("check")));
        }
    }

    fn attribute(&self, out: &mut Text, attribute: &str, clause: &str) {
        out.line(format!("#[::{}::{attribute}({clause:?})]", self.runtime));
    }

    fn is_heard(&self, trigger: usize) -> bool {
        let mut machines = self.enforcement.machines.iter();
        machines.any(|it| it.is_monitored && input(it, trigger).is_some())
    }
}
