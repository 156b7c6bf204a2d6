//! The grammar of a binding's body, and the rules for the names in it.

use std::collections::BTreeSet;

use super::condition::{Scope, position};
use super::cursor::{Cursor, Parsed};
use super::names::{distinct, is_constant, unknown, variable};
use super::{
    Binding, Change, Check, Functions, Moment, Name, Segment, Trigger, Update, Variable, lexeme,
};
use crate::Diagnostic;

const STATEMENTS: [&str; 9] = [
    "on", "check", "do", "absent", "use", "value", "key", "counter", "set",
];

impl Cursor<'_> {
    pub fn binding(&mut self) -> Parsed<Binding> {
        let mut binding = Binding::default();
        // A condition may name a counter that is declared after it.
        let mut checks = Vec::new();
        self.block(|it| {
            let start = it.at();
            match it.keyword(&STATEMENTS)? {
                "use" => return it.rust_use(start).map(|rust| binding.uses.push(rust)),
                "do" => return it.update(start).map(|update| binding.updates.push(update)),
                "on" => binding.triggers.push(it.trigger(start)?),
                "check" => {
                    let (event, parameters) = (it.event()?, it.parameters()?);
                    it.expect("=")?;
                    checks.push((event, parameters, it.expression(";")?, it.since(start)));
                }
                "absent" => (binding.absent).push((it.event()?, it.string("a reason")?.text)),
                "value" => {
                    let name = it.constant()?;
                    it.expect("=")?;
                    binding.values.push((name, it.expression(";")?.0));
                }
                "counter" => binding.counters.push(it.identifier("a counter's name")?),
                word => {
                    let (list, name) = match word {
                        "key" => (&mut binding.keys, it.name("a parameter")?),
                        _ => (&mut binding.sets, it.identifier("a set's name")?),
                    };
                    it.expect(":")?;
                    list.push((name, it.rust_type()?));
                }
            }
            it.expect(";")
        })?;
        for (event, parameters, (whole, expression), span) in checks {
            let scope = Scope {
                binding: &binding,
                parameters: &parameters,
                whole: &whole,
            };
            let condition = scope.condition(&expression)?;
            binding.checks.push(Check {
                event,
                parameters,
                condition,
                text: whole.text,
                span,
            });
        }
        check_names(&binding)?;
        Ok(binding)
    }

    fn constant(&mut self) -> Parsed<Name> {
        let name = self.name("a constant")?;
        if !is_constant(&name) {
            let message = format!("the constant `{}` does not begin with a capital", name.text);
            let help = "in a policy, a name in lowercase is a variable";
            return Err(Diagnostic::new(name.span, message).help(help));
        }
        Ok(name)
    }

    /// A name that Rust expressions can use.
    fn identifier(&mut self, what: &str) -> Parsed<Name> {
        let name = self.name(what)?;
        if syn::parse_str::<syn::Ident>(&name.text).is_err() {
            let error = Diagnostic::new(name.span, format!("`{}` is a keyword of Rust", name.text));
            return Err(error.help("choose another name"));
        }
        Ok(name)
    }

    fn parameters(&mut self) -> Parsed<Vec<Name>> {
        let parameters = self.list(|it| match it.sees("_") {
            true => it.name_or_blank("a parameter"),
            false => variable(it.identifier("a parameter")?),
        })?;
        distinct(&parameters, "is a parameter twice")?;
        Ok(parameters)
    }

    fn trigger(&mut self, start: usize) -> Parsed<Trigger> {
        let moment = match self.keyword(&["call", "return", "start", "exit", "lock", "unlock"])? {
            "call" => Moment::Call(self.functions()?),
            "return" => Moment::Return(self.functions()?),
            "start" => Moment::Start,
            "exit" => Moment::Exit,
            "lock" => Moment::Lock(self.functions()?),
            _ => Moment::Unlock(self.functions()?),
        };
        let variables = match moment {
            Moment::Call(_) | Moment::Return(_) => self.list(Self::variable)?,
            _ => Vec::new(),
        };
        distinct(variables.iter().map(|it| &it.name), "is declared twice")?;
        if matches!(moment, Moment::Lock(_) | Moment::Unlock(_)) && self.sees("if") {
            let error = Diagnostic::new(self.here(), "a lock's trigger cannot have a guard");
            return Err(error.help("remove the `if` and its condition"));
        }
        let guard = match self.eat("if") {
            true => Some(self.expression("=>")?.0),
            false => None,
        };
        self.expect("=>")?;
        Ok(Trigger {
            moment,
            variables,
            guard,
            event: self.event()?,
            arguments: self.expressions()?,
            span: self.since(start),
        })
    }

    fn variable(&mut self) -> Parsed<Variable> {
        let (start, mut position) = (self.at(), None);
        if self.eat("#") {
            position = Some(self.number()?);
            if position == Some(0) {
                let error = Diagnostic::new(self.since(start), "there is no parameter 0");
                return Err(error.help("the first is `#1`"));
            }
            self.expect("as")?;
        }
        let help = "give a name and a type, as in `self: &Store` or `amount: u64`";
        let with_help = |error: Diagnostic| error.help(help);
        let name = match position.is_none() && self.sees("self") {
            true => self.name("a parameter"),
            false => self.identifier("a parameter"),
        };
        let name = name.map_err(with_help)?;
        self.expect(":").map_err(with_help)?;
        let ty = self.rust_type()?;
        Ok(Variable { name, position, ty })
    }

    fn functions(&mut self) -> Parsed<Functions> {
        let start = self.at();
        if self.eat("crate") {
            self.expect("::")?;
        }
        let segments = self.separated("::", |it| {
            if !it.eat("<") {
                let is_deep = it.peek(lexeme::glob) == Some("**") && it.eat("**");
                return Ok(if is_deep {
                    Segment::Deep
                } else {
                    Segment::Glob(it.glob()?)
                });
            }
            let ty = it.glob()?;
            it.expect("as")?;
            let segment = Segment::Impl(ty, it.glob()?);
            it.expect(">")?;
            Ok(segment)
        })?;
        let span = self.since(start);
        Ok(Functions { segments, span })
    }

    fn glob(&mut self) -> Parsed<String> {
        let start = self.at();
        let glob = self.take(lexeme::glob);
        let glob = glob.ok_or_else(|| self.expected("a name or `*`"))?;
        if glob.contains("**") {
            let error = Diagnostic::new(self.since(start), "`**` must be a whole segment");
            return Err(error.help("`*` stands for any part of a name"));
        }
        if self.sees("<") {
            let error = Diagnostic::new(self.here(), "a path here has no generic arguments");
            return Err(error.help("leave them out: the name covers every instance"));
        }
        Ok(glob.trim_start_matches("r#").to_owned())
    }

    fn update(&mut self, start: usize) -> Parsed<Update> {
        let (event, parameters) = (self.event()?, self.parameters()?);
        let mut changes = Vec::new();
        self.block(|it| {
            changes.push(it.change(&parameters)?);
            match it.sees("}") {
                true => Ok(()),
                false => it.expect(";"),
            }
        })?;
        Ok(Update {
            event,
            parameters,
            changes,
            span: self.since(start),
        })
    }

    fn change(&mut self, parameters: &[Name]) -> Parsed<Change> {
        let name = self.name("a counter or a set")?;
        Ok(match self.keyword(&["+=", "-=", "=", "."])? {
            "+=" => Change::Add(name, self.number()?),
            "-=" => Change::Subtract(name, self.number()?),
            "=" => Change::Assign(name, self.number()?),
            _ => {
                let method = self.keyword(&["insert", "remove"])?;
                let element = self.bracketed(|it| {
                    it.eat("&");
                    position(parameters, &it.name("a parameter")?)
                })?;
                match method {
                    "insert" => Change::Insert(name, element),
                    _ => Change::Remove(name, element),
                }
            }
        })
    }
}

fn check_names(binding: &Binding) -> Parsed<()> {
    let sets = || binding.sets.iter().map(|it| &it.0);
    distinct(binding.values.iter().map(|it| &it.0), "is declared twice")?;
    distinct(binding.keys.iter().map(|it| &it.0), "is declared twice")?;
    distinct(binding.counters.iter().chain(sets()), "is declared twice")?;

    let mut seen = BTreeSet::new();
    let triggered = binding.triggers.iter().map(|it| &it.event);
    let mut events: Vec<_> = triggered.filter(|it| seen.insert(&it.text)).collect();
    events.extend(binding.checks.iter().map(|it| &it.event));
    events.extend(binding.updates.iter().map(|it| &it.event));
    events.extend(binding.absent.iter().map(|it| &it.0));
    events.sort_by_key(|it| it.span);
    distinct(events, "is bound in two ways")?;

    let counters: BTreeSet<_> = binding.counters.iter().map(|it| &*it.text).collect();
    let sets: BTreeSet<_> = sets().map(|it| &*it.text).collect();
    let mut parameters = binding.checks.iter().flat_map(|it| &it.parameters);
    if let Some(name) =
        parameters.find(|it| counters.contains(&*it.text) || sets.contains(&*it.text))
    {
        let message = format!("the parameter `{}` hides a counter or a set", name.text);
        return Err(Diagnostic::new(name.span, message).help("rename the parameter"));
    }
    for change in binding.updates.iter().flat_map(|it| &it.changes) {
        let (kind, known, name) = match change {
            Change::Insert(name, _) | Change::Remove(name, _) => ("set", &sets, name),
            Change::Add(name, _) | Change::Subtract(name, _) | Change::Assign(name, _) => {
                ("counter", &counters, name)
            }
        };
        if !known.contains(&*name.text) {
            let advice = format!("declare it with `{kind}` in this binding");
            return Err(unknown(kind, name, known.iter().copied(), &advice));
        }
    }
    Ok(())
}
