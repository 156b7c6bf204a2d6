//! Writes Rust: a function for each table, predicates and a step function that call those, and tests.
//!
//! Where a table has a gap or an overlap, its function takes the first row that holds, or else the
//! last. The caller should refuse such a machine.

mod bindings;
mod predicates;
mod step;
mod tables;
mod tests;

use std::collections::BTreeSet;

use heck::{ToSnakeCase, ToUpperCamelCase};
use orhalt_policy::Diagnostic;
use orhalt_policy::generate::one_line;

use crate::cases::Suite;
use crate::expression::{Read, Time};
use crate::mapping::Mapping;
use crate::model::Machine;
pub use tests::SKIPPED;

/// The specification's names are kept as they are, and its conditions as they are written.
const ALLOWED: &str = "dead_code, nonstandard_style, unused_assignments, unused_comparisons, \
    unused_imports, unused_mut, unused_parens, unused_variables, clippy::all, clippy::pedantic";
const DERIVE: &str = "#[derive(Clone, Copy, Debug, PartialEq, Eq)]";

struct Writer<'a> {
    machine: &'a Machine,
    mapping: &'a Mapping,
    /// Every name that the machine or the mapping has given.
    taken: BTreeSet<String>,
    /// Each is one item, or several that belong together.
    items: Vec<String>,
}

/// A module with the mapping's predicates. If it has none, or asks for them, it has the step
/// function and the predicates about that.
pub fn code(machine: &Machine, mapping: &Mapping) -> Result<String, Diagnostic> {
    let mut writer = Writer::new(machine, mapping);
    writer.import(&mapping.uses);
    (0..machine.enums.len()).for_each(|id| writer.enumeration(id, mapping.types.get(&id)));
    writer.constants();
    let mut own = Vec::new();
    if mapping.has_step() {
        own = writer.step();
    }
    for predicate in own.iter().chain(&mapping.predicates) {
        writer.predicate(predicate)?;
    }
    machine
        .definitions
        .iter()
        .for_each(|it| writer.definition(it));
    let about = match machine.text.as_str() {
        "" => format!("The machine `{}`.", machine.name),
        text => one_line(text),
    };
    let head = format!(
        "#![doc = {:?}] #![cfg_attr(rustfmt, rustfmt::skip)] #![allow({ALLOWED})]",
        format!(" {about}")
    );
    writer.items.insert(0, head);
    Ok(writer.joined(formatted))
}

/// The name and the code of one module of tests. The name ends in a hash of the tests, so that no
/// others can be taken for them.
pub fn tests(machine: &Machine, mapping: &Mapping, suite: &Suite) -> (String, String) {
    Writer::new(machine, mapping).tests(suite)
}

/// The name of the obligation that the step function meets.
pub fn step_obligation(machine: &Machine) -> String {
    format!("{}_step", machine.name.to_snake_case())
}

/// A doc attribute, which holds any text as text.
fn doc(text: &str) -> String {
    let text = one_line(text);
    let lines = textwrap::wrap(&text, 92)
        .into_iter()
        .filter(|it| !it.is_empty());
    lines
        .map(|it| format!("#[doc = {:?}]", format!(" {it}")))
        .collect()
}

fn listed(items: impl IntoIterator<Item = String>) -> String {
    Vec::from_iter(items).join(", ")
}

/// One item alone, and any others in brackets.
fn tupled(items: impl IntoIterator<Item = String>) -> String {
    match &Vec::from_iter(items)[..] {
        [only] => only.clone(),
        items => format!("({})", items.join(", ")),
    }
}

impl<'a> Writer<'a> {
    fn new(machine: &'a Machine, mapping: &'a Mapping) -> Self {
        let locals = machine
            .ids()
            .flat_map(|id| [Time::Old, Time::Now].map(|it| machine.local((id, it))));
        let items = (machine.enums.iter().map(|it| &it.name))
            .chain(machine.constants.iter().map(|it| &it.name))
            .chain(mapping.predicates.iter().map(|it| &it.name));
        Self {
            machine,
            mapping,
            taken: locals.chain(items.cloned()).collect(),
            items: Vec::new(),
        }
    }

    /// A name of ours, which none of the user's can hide.
    fn fresh(&self, wanted: &str) -> String {
        let mut name = wanted.to_owned();
        while self.taken.contains(&name) {
            name.push('_');
        }
        name
    }

    /// The name of one of the machine's own types, such as `DoorInputs`.
    fn type_named(&self, suffix: &str) -> String {
        self.fresh(&format!(
            "{}{suffix}",
            self.machine.name.to_upper_camel_case()
        ))
    }

    fn ty(&self, id: usize) -> String {
        self.machine.type_name(self.machine.variables[id].ty)
    }

    fn now(&self, id: usize) -> String {
        self.machine.local((id, Time::Now))
    }

    /// `name: type`
    fn typed(&self, read: Read) -> String {
        format!("{}: {}", self.machine.local(read), self.ty(read.0))
    }

    /// The value of an event or an argument in a step without the event.
    fn absent(&self, id: usize) -> String {
        let variable = &self.machine.variables[id];
        self.machine.rust_value(variable.ty, variable.absent())
    }

    fn import(&mut self, paths: &[String]) {
        self.items
            .push(paths.iter().map(|it| format!("use {it};")).collect());
    }

    /// Imports the program's own enum from a path, or else defines it.
    fn enumeration(&mut self, id: usize, path: Option<&String>) {
        let it = &self.machine.enums[id];
        let (name, variants) = (&it.name, it.variants.iter().map(|it| it.0.clone()));
        self.items.push(match path {
            Some(path) => {
                let is_named = path.ends_with(&format!(" {name}"));
                let alias = if is_named {
                    String::new()
                } else {
                    format!(" as {name}")
                };
                let all = Vec::from_iter(variants.map(|it| format!("{name}::{it}"))).join(" | ");
                let about = doc(&format!("`{name}` has no variant that the machine lacks."));
                format!("use {path}{alias}; {about} const _: fn({name}) = |({all})| {{}};")
            }
            None => format!(
                "{} {DERIVE} pub enum {name} {{ {} }}",
                doc(&it.text),
                listed(variants)
            ),
        });
    }

    fn constants(&mut self) {
        let machine = self.machine;
        let each = machine.constants.iter().map(|it| {
            let (ty, value) = (
                machine.type_name(it.ty),
                machine.rust_value(it.ty, it.value),
            );
            format!("{} pub const {}: {ty} = {value};", doc(&it.text), it.name)
        });
        self.items.push(each.collect());
    }

    /// The items, formatted. `arrange` formats one.
    fn joined(&self, arrange: impl Fn(&str) -> String) -> String {
        let items = self.items.iter().filter(|it| !it.is_empty());
        Vec::from_iter(items.map(|it| arrange(it))).join("\n")
    }

    /// The items, indented. The formatter does that, since a line may be inside a user's string.
    fn finish_within_module(&self) -> String {
        self.joined(|item| {
            let module = formatted(&format!("mod m {{ {item} }}"));
            module["mod m {\n".len()..module.len() - "}\n".len()].to_owned()
        })
    }
}

fn formatted(code: &str) -> String {
    let file = syn::parse_file(code).unwrap_or_else(|error| panic!("{error} in {code}"));
    prettyplease::unparse(&file)
}
