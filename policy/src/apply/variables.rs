//! Finds the variables of triggers among a function's own, by the rules of the macros.

use std::collections::BTreeMap;

use super::function::{Access, Function};
use super::pattern;
use super::tree::{Site, Tree};
use crate::syntax::{Moment, Trigger, Variable};
use crate::{Diagnostic, Sources};

/// A phrase that follows the function's name, and what to do.
type Problem = (String, String);

/// The names that parameters must be given, by their positions from 0.
pub fn assign(
    tree: &Tree,
    site: &Site,
    triggers: &[&Trigger],
    sources: &mut Sources,
) -> Result<BTreeMap<usize, String>, Diagnostic> {
    let function = tree.function(site);
    let mut refuse = |variable: &Variable, (problem, help): Problem| {
        let message = format!("`{}` {problem}", pattern::shown(&site.path));
        let error = Diagnostic::new(variable.name.span, message);
        error
            .note(tree.span_of(site, sources), "it is declared here")
            .help(help)
    };
    let is_return = |trigger: &Trigger| matches!(trigger.moment, Moment::Return(_));
    let all = || {
        triggers
            .iter()
            .flat_map(|trigger| trigger.variables.iter().map(|it| (it, is_return(trigger))))
    };
    let mut names = Names {
        function,
        chosen: BTreeMap::new(),
        has_satisfies: function.has_satisfies || triggers.iter().any(|it| is_return(it)),
    };
    for (variable, _) in all() {
        names.choose(variable).map_err(|it| refuse(variable, it))?;
    }
    for (variable, is_return) in all() {
        names
            .find(variable, is_return)
            .map_err(|it| refuse(variable, it))?;
    }
    let mut chosen = names.chosen;
    chosen.retain(|position, name| function.parameters[*position].variable() != Some(name));
    Ok(chosen)
}

/// The `old_` or `new_` of a checker's parameter, and the variable that it reads.
fn split(name: &str) -> (&str, &str) {
    let name = name.trim_start_matches("r#");
    match name.split_once('_') {
        Some((moment @ ("old" | "new"), stem)) => (moment, stem),
        _ => ("", name),
    }
}

struct Names<'a> {
    function: &'a Function,
    chosen: BTreeMap<usize, String>,
    has_satisfies: bool,
}

impl Names<'_> {
    fn of(&self, position: usize) -> Option<&str> {
        let chosen = self.chosen.get(&position).map(String::as_str);
        chosen.or(self.function.parameters[position].variable())
    }

    fn all(&self) -> impl Iterator<Item = (usize, &str)> {
        (0..self.function.parameters.len()).filter_map(|it| Some((it, self.of(it)?)))
    }

    fn choose(&mut self, variable: &Variable) -> Result<(), Problem> {
        let Some(number) = variable.position else {
            return Ok(());
        };
        let (parameters, name) = (&self.function.parameters, split(&variable.name.text).1);
        let position = number.wrapping_sub(1);
        let Some(parameter) = parameters.get(position) else {
            let help = format!("it has {}, counting any `self`", parameters.len());
            return Err((format!("has no parameter #{number}"), help));
        };
        if parameters[..=position].iter().any(|it| it.is_conditional) {
            let problem = format!("has a parameter #{number} that depends on `cfg`");
            return Err((problem, "read it by its name".to_owned()));
        }
        // The user's own checkers may read it under its present name.
        let is_fixed = parameter.given.is_some() || self.function.has_contract;
        let present = self.chosen.get(&position).map(String::as_str);
        if let Some(present) = present.or(parameter.variable().filter(|_| is_fixed))
            && present != name
        {
            let problem =
                format!("has its parameter #{number} as the variable `{present}` already");
            return Err((
                problem,
                format!("a parameter has one variable, so call it `{present}` here too"),
            ));
        }
        self.chosen.insert(position, name.to_owned());
        Ok(())
    }

    fn find(&self, variable: &Variable, is_return: bool) -> Result<(), Problem> {
        let written = variable.name.text.trim_start_matches("r#");
        let (moment, name) = split(written);
        let is_result = written == self.function.result && variable.position.is_none();
        if is_result && is_return {
            return Ok(());
        }
        let found = Vec::from_iter(self.all().filter(|it| it.1 == name).map(|it| it.0));
        let position = match found[..] {
            [] => return Err(self.missing(written, is_result)),
            [only] if name == "result" || name != self.function.result => only,
            _ => {
                let problem = format!("would have two variables called `{name}`");
                return Err((problem, "choose another name after `as`".to_owned()));
            }
        };
        if written == "result" && self.has_satisfies {
            let problem = "is checked on return, so `result` is not its parameter".to_owned();
            return Err((problem, "write `old_result`".to_owned()));
        }
        if !moment.is_empty() && self.all().any(|it| it.1 == written) {
            let problem = format!("has both `{name}` and `{written}`, so this could be either");
            return Err((
                problem,
                format!("read it by position, as in `#{} as value`", position + 1),
            ));
        }
        // The generated checker takes a borrowed `self` on return as it is then.
        let is_new_self =
            written == "self" && is_return && variable.ty.text.trim_start().starts_with('&');
        let moment = if is_new_self { "new" } else { moment };
        let (problem, help) = match (self.function.parameters[position].access, moment, is_return) {
            (Access::Mutable, "", true) if name != "self" => {
                ("may change", format!("`old_{name}` or `new_{name}`"))
            }
            (Access::Owned, "new", _) => ("consumes", format!("`old_{name}`")),
            (Access::Mutable, "new", false) => (
                "has not yet changed",
                format!("`{name}`, or use `on return`"),
            ),
            _ => return Ok(()),
        };
        Err((format!("{problem} `{name}`"), format!("write {help}")))
    }

    fn missing(&self, written: &str, is_result: bool) -> Problem {
        let mut parameters = self.function.parameters.iter();
        let help = if is_result {
            "a return value needs `on return`".to_owned()
        } else if let Some(position) = parameters.position(|it| it.variable() == Some(written)) {
            match self.chosen.get(&position) {
                Some(other) => {
                    format!("a trigger calls that parameter `{other}`; use one name for it")
                }
                None => format!(
                    "`old_` and `new_` name moments, so write `#{} as value`",
                    position + 1
                ),
            }
        } else if written == "result" {
            format!(
                "its `req_var` calls the return value `{}`",
                self.function.result
            )
        } else {
            let names = Vec::from_iter(self.all().map(|it| format!("`{}`", it.1)));
            let has = if names.is_empty() {
                "none".to_owned()
            } else {
                names.join(", ")
            };
            format!(
                "it has {has}; narrow the pattern, or name a parameter by position, as in `#1 as {written}`"
            )
        };
        (format!("has no variable `{written}`"), help)
    }
}
