//! Writes the monitors, each with its table.
//!
//! A static names another that names it only through a named function. With a closure or a
//! reference there, rustc finds a cycle when it prints the crate for analysis.

use super::clauses::needs_main;
use super::text::{Text, one_line, tuple};
use super::{Module, PREFIX, either, rust};
use crate::bind::{Machine, Meaning};
use crate::language::{MOST_STATES, StateId, Table};
use crate::{Link, Operator};

// The runtime keeps a state in 15 bits.
const _: () = assert!(MOST_STATES <= 1 << 15);

/// A larger table is written as strings. Printing an array for analysis takes rustc minutes once it
/// has some thousands of elements.
const MOST_PLAIN_CELLS: usize = 256;

impl Module<'_> {
    pub(super) fn monitors(&self, out: &mut Text) {
        let machines = self.enforcement.machines.iter().enumerate();
        let monitors = Vec::from_iter(machines.filter(|it| it.1.is_monitored));
        for (position, machine) in &monitors {
            self.monitor(out, *position, machine);
        }
        if !self.has_lifetime() {
            return;
        }
        let (name, monitor) = (self.policy(), &self.names.monitor);
        let [start, exit, finish] =
            ["at_start", "at_exit", "finish"].map(|it| self.names.fresh(it));
        out.gap();
        out.line(format!(
            "static {name}: {monitor}::Policy = {monitor}::Policy::new({start}, {exit}, {finish});"
        ));
        out.gap();
        out.open(format!("fn {finish}() -> {monitor}::Outcome {{"));
        for (_, machine) in monitors {
            out.line(format!("{}.finish()?;", self.static_of(machine)));
        }
        out.line(format!("{monitor}::ok()"));
        out.close("}");
    }

    /// Whether there is a `Policy` to start.
    pub(super) fn has_lifetime(&self) -> bool {
        needs_main(self.enforcement)
    }

    pub(super) fn policy(&self) -> String {
        self.names.fresh("POLICY")
    }

    pub(super) fn static_of(&self, machine: &Machine) -> String {
        self.names.fresh(&format!("MONITOR_{}", machine.name))
    }

    fn monitor(&self, out: &mut Text, position: usize, machine: &Machine) {
        let (name, monitor) = (self.static_of(machine), &self.names.monitor);
        let has_memory = !machine.counters.is_empty() || !machine.sets.is_empty();
        let memory = match has_memory {
            true => self.memory(out, machine),
            false => "()".to_owned(),
        };
        let (kind, generics) = match has_memory || machine.is_per_thread || !machine.keys.is_empty()
        {
            true => {
                let types = machine.keys.iter().map(|it| it.1.as_ref());
                let types = types.map(|it| rust::code(it.expect("a monitor has them"), None));
                (
                    "Locked",
                    format!("{}, {memory}", tuple(&Vec::from_iter(types))),
                )
            }
            false => ("Global", machine.letters.len().to_string()),
        };
        let excuse = either::excuse(self.enforcement, position).map(|others| {
            let function = self.names.fresh(&format!("excuses_{}", machine.name));
            out.gap();
            out.line(format!(
                "fn {function}() -> bool {{ {} }}",
                self.holds(&others, false)
            ));
            function
        });
        let refinement = &self.enforcement.refinement;
        let policy = &refinement.levels[machine.level].policy.text;
        out.gap();
        out.open(format!(
            "static {name}: {monitor}::{kind}<{generics}> = {monitor}::{kind}::new({monitor}::Machine::new("
        ));
        out.line(format!("\"{PREFIX}{}\",", refinement.policy.text));
        out.line(format!("{policy:?},"));
        self.table(out, &machine.letters, &machine.table);
        let mut end = ")".to_owned();
        if self.has_lifetime() {
            end += &format!(".of(&{})", self.policy());
        }
        if let Some(excuse) = excuse {
            end += &format!(".unless({excuse})");
        }
        end.push(')');
        if machine.is_per_thread {
            end += ".for_each_thread()";
        }
        if machine.keys.is_empty() {
            return out.close(&format!("{end};"));
        }
        let (key, show) = (self.names.fresh("key"), self.names.fresh("show"));
        out.turn(&format!("{end}.for_each(|{key}, {show}| {{"));
        for (position, (name, _)) in machine.keys.iter().enumerate() {
            out.line(format!(
                "{show}({name:?}, {monitor}::Show(&{key}.{position}).debug());"
            ));
        }
        out.close("});");
    }

    /// Writes the type of a machine's counters and sets, and gives its name.
    fn memory(&self, out: &mut Text, machine: &Machine) -> String {
        let name = self.names.fresh(&format!("Memory_{}", machine.name));
        out.gap();
        out.line("#[derive(Default)]");
        out.open(format!("struct {name} {{"));
        for counter in &machine.counters {
            out.line(format!("counter_{counter}: u64,"));
        }
        for (set, element) in &machine.sets {
            let (monitor, element) = (&self.names.monitor, rust::code(element, None));
            out.line(format!("set_{set}: {monitor}::Set<{element}>,"));
        }
        out.close("}");
        name
    }

    fn table(&self, out: &mut Text, letters: &[Meaning], table: &Table) {
        out.line("// Each event's names, where allowed and where forbidden, and where it leads from each state.");
        out.open("&[");
        for (letter, meaning) in letters.iter().enumerate() {
            let [allowed, forbidden] =
                [&meaning.allowed_as, &meaning.forbidden_as].map(|it| match *it == meaning.text {
                    true => one_line(it),
                    false => one_line(&format!("{it} [{}]", meaning.text)),
                });
            let next = Vec::from_iter(table.next.iter().map(|row| row[letter]));
            let next = match next.len() * letters.len() > MOST_PLAIN_CELLS {
                true => self.packed(&next),
                false => self.plain(&next),
            };
            out.line(format!(
                "/* {letter} */ ({allowed:?}, {forbidden:?}, &{next}),"
            ));
        }
        out.close("],");
        let may_end = table.may_end.iter().map(|it| if *it { 'y' } else { 'n' });
        out.line("// Whether the events may end in each state.");
        out.line(format!("\"{}\",", String::from_iter(may_end)));
    }

    fn plain(&self, next: &[Option<StateId>]) -> String {
        let no = || format!("{}::NO", self.names.monitor);
        let states = next
            .iter()
            .map(|it| it.map_or_else(no, |it| it.to_string()));
        format!("[{}]", Vec::from_iter(states).join(", "))
    }

    fn packed(&self, next: &[Option<StateId>]) -> String {
        let states = next.iter().map(|it| it.map_or(u16::MAX, |it| it as u16));
        let bytes = states.flat_map(u16::to_le_bytes);
        let bytes = String::from_iter(bytes.map(|it| format!("\\x{it:02x}")));
        format!(
            "{}::packed::<{}>(b\"{bytes}\")",
            self.names.monitor,
            next.len()
        )
    }

    fn holds(&self, link: &Link<usize>, is_operand: bool) -> String {
        let (operator, operands) = match link {
            Link::Leaf(machine) => {
                return format!(
                    "{}.holds()",
                    self.static_of(&self.enforcement.machines[*machine])
                );
            }
            Link::Join(Operator::Either, operands) => (" || ", operands),
            Link::Join(_, operands) => (" && ", operands),
        };
        let joined = Vec::from_iter(operands.iter().map(|it| self.holds(it, true))).join(operator);
        if is_operand {
            format!("({joined})")
        } else {
            joined
        }
    }
}
