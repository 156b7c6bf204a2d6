//! Test cases as `#[test]` functions, with one driver that plays their steps.

use std::collections::BTreeSet;
use std::fmt::Write;
use std::hash::BuildHasher;

use heck::ToSnakeCase;
use orhalt_policy::generate::one_line;
use rustc_hash::FxBuildHasher;

use super::{ALLOWED, Writer, doc, listed};
use crate::cases::{Suite, Test};
use crate::expression::Time;
use crate::mapping::Code;
use crate::model::Role;
use crate::value::Type;

/// Begins the line on standard error that says why the tests did not run.
pub const SKIPPED: &str = "skipped the tests of the machine";

impl Writer<'_> {
    pub(super) fn tests(mut self, suite: &Suite) -> (String, String) {
        let driver = self.mapping.tests.as_ref();
        let own = self.own_driver();
        let code = driver.and_then(|it| it.code.as_ref());
        self.import(&driver.map_or_else(|| vec!["super::*".to_owned()], |it| it.uses.clone()));
        let (is_own, code) = (code.is_none(), code.unwrap_or(&own));
        let used = self
            .having(Role::is_given)
            .into_iter()
            .chain(code.reads.keys().copied());
        let enums =
            BTreeSet::from_iter(used.filter_map(|it| match self.machine.variables[it].ty {
                Type::Enum { id, .. } => Some(id),
                _ => None,
            }));
        for id in enums {
            let path = driver
                .and_then(|it| it.types.get(&id))
                .or(self.mapping.types.get(&id));
            // The step function's module has the others.
            if path.is_some() || !is_own {
                self.enumeration(id, path);
            }
        }
        self.driver(code);
        let mut body = self.finish_within_module();
        for test in &suite.tests {
            body += &textwrap::indent(&self.test(suite, test, code), "    ");
        }
        let allowed = textwrap::fill(
            &format!("#[allow({ALLOWED})]"),
            textwrap::Options::new(100).subsequent_indent("    "),
        );
        let hash = FxBuildHasher.hash_one(&body) as u32;
        let name = format!(
            "{}_machine_tests_{hash:08x}",
            self.machine.name.to_snake_case()
        );
        let code = format!("#[cfg(test)]\n#[rustfmt::skip]\n{allowed}\nmod {name} {{\n{body}}}\n");
        (name, code)
    }

    /// What works a system with the interface of the generated step function.
    fn own_driver(&self) -> Code {
        let (machine, system) = (self.machine, self.fresh("machine"));
        let arguments = listed(self.unknown_at_start().into_iter().map(|it| self.now(it)));
        let mut fields = Vec::from_iter(
            self.having(|it| it == Role::Monitored)
                .into_iter()
                .map(|it| self.now(it)),
        );
        let events: String = (machine.input_events())
            .map(|id| {
                format!(
                    "if {} {{ Some({}) }} else ",
                    self.now(id),
                    self.event(id, |it| self.now(it))
                )
            })
            .collect();
        fields.extend(
            (!events.is_empty()).then(|| format!("{}: {events} {{ None }}", self.fresh("event"))),
        );
        let defined = self.having(|it| !it.is_given()).into_iter();
        Code {
            start: format!(
                "let mut {system} = {}::new({arguments});",
                self.type_named("Machine")
            ),
            step: format!(
                "{system}.step(&{} {{ {} }});",
                self.type_named("Inputs"),
                listed(fields)
            ),
            reads: defined
                .map(|id| (id, format!("{system}.{}", self.now(id))))
                .collect(),
        }
    }

    fn driver(&mut self, code: &Code) {
        let machine = self.machine;
        let [step, plain, play] = ["TestStep", "PLAIN", "play_steps"].map(|it| self.fresh(it));
        let [steps, number, current] =
            ["test_steps", "step_number", "test_step"].map(|it| self.fresh(it));
        let given = self.having(Role::is_given);
        let fields = (given.iter().map(|it| self.typed((*it, Time::Now)))).chain(
            code.reads
                .keys()
                .map(|it| format!("{}: Option<{}>", self.now(*it), self.ty(*it))),
        );
        let about = doc("The inputs of a step, and each result that the machine specifies.");
        self.items.push(format!(
            "{about} #[derive(Clone, Copy)] struct {step} {{ {} }}",
            listed(fields)
        ));
        let absent = |id: usize| match &machine.variables[id] {
            it if it.role.is_given() => self.absent(id),
            it if it.role == Role::Output && it.event.is_none() => "Some(false)".to_owned(),
            _ => "None".to_owned(),
        };
        let fields = given
            .iter()
            .chain(code.reads.keys())
            .map(|it| format!("{}: {}", self.now(*it), absent(*it)));
        self.items.push(format!(
            "{} const {plain}: {step} = {step} {{ {} }};",
            doc("A step without events."),
            listed(fields)
        ));

        let skip = self.mapping.tests.as_ref().and_then(|it| it.skip.as_ref()).map(|reason| {
            let line = format!("\n{SKIPPED} {}: {{reason}}\n", machine.name);
            // The harness hides what `eprintln!` prints in a test that passes.
            format!(
                "if let Some(reason) = ({reason}) {{
                    static SAID: std::sync::Once = std::sync::Once::new();
                    let line = format!({line:?});
                    SAID.call_once(|| _ = std::io::Write::write_all(&mut std::io::stderr(), line.as_bytes()));
                    return;
                }}"
            )
        });
        let comparisons = code.reads.iter().map(|(&id, value)| {
            let [expected, actual] = ["expected_value", "actual_value"].map(|it| self.fresh(it));
            let message = format!(
                "`{}` in step {{{number}}} (left: actual, right: expected)",
                machine.variables[id].name
            );
            format!(
                "if let Some({expected}) = {current}.{} {{
                    let {actual}: {} = {value};
                    assert_eq!({actual}, {expected}, {message:?});
                }}",
                self.now(id),
                self.ty(id)
            )
        });
        let pattern = format!(
            "{step} {{ {} .. }}",
            given
                .iter()
                .map(|it| format!("{},", self.now(*it)))
                .collect::<String>()
        );
        // Without a `step`, each step makes a new system, as befits one that keeps nothing.
        let (before, within) = match code.step.as_str() {
            "" => (String::new(), code.start.clone()),
            statements => (
                format!("let {pattern} = {steps}[0]; {}", code.start),
                format!("if {number} > 0 {{ {statements} }}"),
            ),
        };
        self.items.push(format!(
            "{} fn {play}({steps}: &[{step}]) {{
                {} {before}
                for ({number}, {current}) in {steps}.iter().enumerate() {{
                    let {pattern} = *{current}; {within} {}
                }}
            }}",
            doc("The first step is the start."),
            skip.unwrap_or_default(),
            comparisons.collect::<String>(),
        ));
    }

    /// A step is one line, so that a test reads as a table.
    fn test(&self, suite: &Suite, test: &Test, code: &Code) -> String {
        let (machine, goal) = (self.machine, &suite.goals[test.goal]);
        let [step, plain, play] = ["TestStep", "PLAIN", "play_steps"].map(|it| self.fresh(it));
        let mut comments = vec![format!("{}: {}", goal.effect, goal.purpose)];
        let mut steps = test.steps.clone();
        for deviation in &test.deviations {
            let difference = &self.mapping.differences()[deviation.difference];
            let variable = &machine.variables[difference.variable];
            let specified = steps[deviation.step][difference.variable].replace(deviation.value);
            comments.push(format!(
                "KNOWN DIFFERENCE: in step {} the machine has {} = {}. {}",
                deviation.step,
                variable.name,
                machine.show(variable.ty, specified.unwrap_or_default()),
                difference.reason
            ));
        }
        let mut text = "\n".to_owned();
        for comment in comments {
            let options = textwrap::Options::new(96)
                .initial_indent("// ")
                .subsequent_indent("// ");
            let _ = writeln!(text, "{}", textwrap::fill(&one_line(&comment), options));
        }
        let _ = writeln!(text, "#[test]\nfn {}() {{\n    {play}(&[", test.name);
        for values in &steps {
            let ids = self
                .having(Role::is_given)
                .into_iter()
                .chain(code.reads.keys().copied());
            let fields = ids.filter_map(|id| {
                let variable = &machine.variables[id];
                let event = values[variable.event.unwrap_or(id)];
                let value = values[id].map(|it| machine.rust_value(variable.ty, it));
                let value = match value {
                    _ if variable.role.is_event() && event == Some(0) => return None,
                    Some(value) if variable.role.is_given() => value,
                    Some(value) => format!("Some({value})"),
                    None => "None".to_owned(),
                };
                Some(format!("{}: {value}, ", self.now(id)))
            });
            let _ = writeln!(
                text,
                "        {step} {{ {}..{plain} }},",
                fields.collect::<String>()
            );
        }
        text + "    ]);\n}\n"
    }
}
