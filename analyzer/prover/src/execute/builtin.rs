//! Functions without a body or a model: panics, formatting, and those of the runtime.

use orhalt_ir::{Name, Type};

use super::call::{Invocation, Site};
use super::place::Located;
use super::{EventKind, Flow, Hint, INFEASIBLE, Machine, feasible};
use crate::memory::{State, Value};
use crate::term::Term;

/// What only gathers the arguments of a format string. Nothing is formatted until they are used.
const GATHERING: [&str; 4] = [
    "std::fmt::Arguments::new",
    "std::fmt::Arguments::from_",
    "std::fmt::rt::",
    "std::fmt::Argument::",
];

const PANICKING: [&str; 3] = ["std::panicking::", "std::rt::", "std::panic::panic_any"];

/// The text of a string that is known.
pub(super) fn text(value: &Value) -> Option<String> {
    let Value::List(bytes, _) = value.children().first()? else {
        return None;
    };
    let byte = |it: &Value| u8::try_from(it.term().ok()?.as_usize()?).ok();
    String::from_utf8(bytes.iter().map(byte).collect::<Option<_>>()?).ok()
}

impl<'p> Machine<'_, 'p> {
    pub(super) fn builtin(
        &mut self,
        state: &mut State,
        site: &Site<'p>,
        name: &Name,
        arguments: &[Type],
        values: &[Value],
    ) -> Flow<Value> {
        let is_among = |prefixes: &[&str]| prefixes.iter().any(|it| name.as_str().starts_with(it));
        if is_among(&GATHERING) || is_among(&PANICKING) || name.as_str() == "orhalt::halt" {
            self.disclose_message(state, values, &site.inputs)?;
        }
        match (name.as_str(), values) {
            (name, _) if name.starts_with("std::model::") => self.primitive(
                state,
                site,
                &name["std::model::".len()..],
                arguments,
                values,
            ),
            ("orhalt::spec::implies", [premise, conclusion]) => {
                Ok(Value::bool(premise.term()?.implies(conclusion.term()?)))
            }
            ("orhalt::spec::permutation", [a, b]) => self.permutation(state, site, a, b),
            ("orhalt::invariant", [closure]) => self.hint(state, site, closure),
            ("orhalt::declassify", [value]) => self.declassify(state, value, &site.output),
            ("orhalt::halt", _) => self.fail(state, "halt", "the program halts"),
            (name, [count]) if is_among(&GATHERING) && name.ends_with("::from_usize") => {
                let fits = Located::behind(count)?
                    .read(state)?
                    .term()?
                    .at_most(Term::int(u16::MAX));
                self.demand(state, fits, "panic", "a width or precision is too large")?;
                Ok(Value::Unknown)
            }
            _ if is_among(&GATHERING) => Ok(Value::Unknown),
            _ if is_among(&PANICKING) && site.output == Type::Never => {
                match values.first().and_then(text) {
                    Some(text) => self.fail(state, "panic", &format!("this panics with {text:?}")),
                    None => self.fail(state, "panic", "this panics"),
                }
            }
            _ => Err(self.unmodelled()),
        }
    }

    pub(super) fn fail(&mut self, state: &State, code: &'static str, what: &str) -> Flow<Value> {
        self.report(
            state,
            EventKind::Failure,
            Term::TRUE,
            self.cause(code, what),
        );
        Err(INFEASIBLE)
    }

    /// Notes what an `invariant!` claims. It never runs, so it leaves the state as it is.
    fn hint(&mut self, state: &State, site: &Site<'p>, closure: &Value) -> Flow<Value> {
        if !self.is_proof() {
            return Ok(Value::unit());
        }
        let (checkpoint, mut inside) = (self.trace.checkpoint(), state.clone());
        let call = Invocation {
            inputs: &[],
            values: Vec::new(),
            output: &Type::Bool,
        };
        let callable = Located::Frozen(closure.clone());
        let result = feasible(self.invoke(&mut inside, &site.inputs[0], callable, call));
        self.trace.roll_back(checkpoint);
        let claim = match result {
            Ok(Some(result)) => inside.path.since(state.path.conditions.len()) & result.term()?,
            _ => Term::FALSE,
        };
        self.trace.hints.push(Hint {
            path: state.path.term(),
            claim,
            is_on_entry: None,
            span: self.cause("hint", "").span.clone(),
        });
        Ok(Value::unit())
    }
}
