//! Checks the names by which definitions use each other.

use std::collections::{BTreeMap, BTreeSet};

use super::cursor::Parsed;
use super::files::Loaded;
use super::names::{counted, distinct, unknown};
use super::parse_policy::collect;
use super::{BackEnd, Config, ConfigKind, Definition, DefinitionKind, Library, MOST_DEPTH, Name};
use crate::{Diagnostic, Sources};

pub fn resolve(files: Vec<Loaded>, sources: &Sources) -> Parsed<Library> {
    let all = || files.iter().flat_map(|it| &it.file.definitions);
    distinct(all().map(|it| &it.name), "is defined twice")?;
    let definitions = all().map(|it| (it.name.text.as_str(), it)).collect();
    let mut order = Order::default();
    for loaded in &files {
        let scope = Scope {
            definitions: &definitions,
            loaded,
            sources,
        };
        for definition in &loaded.file.definitions {
            let mut used = Vec::new();
            match &definition.kind {
                DefinitionKind::Linked(link) => {
                    used = link.leaves();
                    used.iter().try_for_each(|it| scope.policy(it))?;
                }
                DefinitionKind::Config(parameters, config) => {
                    scope.config(config, parameters, &mut used)?;
                }
                _ => {}
            }
            order.uses.insert(&definition.name.text, used);
        }
        for enforce in &loaded.file.enforces {
            scope.policy(&enforce.policy)?;
            scope.config(&enforce.config, &[], &mut Vec::new())?;
        }
    }
    for definition in all() {
        order.height(&definition.name)?;
    }
    let enforces = files.iter().flat_map(|it| &it.file.enforces);
    distinct(enforces.map(|it| &it.policy), "is enforced twice")
        .map_err(|error| error.help("join the two configurations with `BOTH`"))?;
    if files.iter().any(|it| !it.file.enforces.is_empty()) {
        check_triggers(&definitions)?;
    }

    let mut library = Library::default();
    for Loaded { file, .. } in files {
        let named = file.definitions.into_iter();
        (library.definitions).extend(named.map(|it| (it.name.text.clone(), it)));
        library.enforces.extend(file.enforces);
    }
    Ok(library)
}

/// Policies share bindings, so a machine passes over the triggers of events that it lacks. One
/// that is misspelt would then be passed over by all.
fn check_triggers(definitions: &BTreeMap<&str, &Definition>) -> Parsed<()> {
    let (mut events, mut images, mut heard) = (BTreeSet::new(), Vec::new(), Vec::new());
    for definition in definitions.values() {
        match &definition.kind {
            DefinitionKind::Policy(it) => events.extend(it.events.iter().map(|it| &*it.0.text)),
            DefinitionKind::Map(rules) => rules.iter().for_each(|it| collect(&it.to, &mut images)),
            DefinitionKind::Bind(it) => heard.extend(it.triggers.iter().map(|it| &it.event)),
            DefinitionKind::Linked(_) | DefinitionKind::Config(..) => {}
        }
    }
    events.extend(images.iter().map(|it| &*it.event.text));
    let advice = "no policy declares it and no map gives it, so nothing would hear this trigger";
    match heard.into_iter().find(|it| !events.contains(&*it.text)) {
        Some(event) => Err(unknown("event", event, events, advice)),
        None => Ok(()),
    }
}

struct Scope<'a> {
    definitions: &'a BTreeMap<&'a str, &'a Definition>,
    loaded: &'a Loaded,
    sources: &'a Sources,
}

impl<'a> Scope<'a> {
    fn policy(&self, name: &Name) -> Parsed<()> {
        self.find(name, true, &[]).map(drop)
    }

    fn config(
        &self,
        config: &'a Config,
        parameters: &[Name],
        used: &mut Vec<&'a Name>,
    ) -> Parsed<()> {
        let operands = match &config.kind {
            ConfigKind::BackEnd(_) => return Ok(()),
            ConfigKind::Then(all) | ConfigKind::Shuffle(all) | ConfigKind::Link(_, all) => all,
            ConfigKind::Use(name, arguments) => {
                let (declared, takes) = match parameters.iter().find(|it| it.text == name.text) {
                    Some(parameter) => (parameter, 0),
                    None => {
                        used.push(name);
                        let definition = self.find(name, false, parameters)?;
                        match &definition.kind {
                            DefinitionKind::Config(own, _) => (&definition.name, own.len()),
                            _ => (&definition.name, 0),
                        }
                    }
                };
                if arguments.len() != takes {
                    let (takes, has) = (counted(takes, "argument"), arguments.len());
                    let message = format!("`{}` takes {takes}, but has {has}", name.text);
                    let error = Diagnostic::new(config.span, message);
                    return Err(error.note(declared.span, "it is declared here"));
                }
                arguments
            }
        };
        (operands.iter()).try_for_each(|it| self.config(it, parameters, used))
    }

    fn find(&self, name: &Name, wants_policy: bool, parameters: &[Name]) -> Parsed<&'a Definition> {
        let wanted = if wants_policy {
            "policy"
        } else {
            "configuration"
        };
        let fits = |it: &Definition| (kind(it) == "policy") == wants_policy;
        let Some(definition) = self.definitions.get(name.text.as_str()) else {
            let fitting = self.definitions.iter().filter(|it| fits(it.1));
            let mut known: Vec<_> = fitting.map(|it| *it.0).collect();
            if !wants_policy {
                known.extend(parameters.iter().map(|it| it.text.as_str()));
                known.extend(BackEnd::ALL.map(BackEnd::keyword));
                known.extend(["BOTH", "EITHER", "IMP"]);
            }
            let advice = "define it, or import the file that does";
            return Err(unknown(wanted, name, known, advice));
        };
        let (text, home) = (&name.text, definition.name.span);
        let error = if !self.loaded.visible.contains(&home.file) {
            let path = self.sources.get(home.file).path.display();
            let message = format!("`{text}` is in a file that this one does not import");
            Diagnostic::new(name.span, message).help(format!("add an `import` of `{path}`"))
        } else if !fits(definition) {
            let message = format!("`{text}` is a {}, not a {wanted}", kind(definition));
            Diagnostic::new(name.span, message)
        } else {
            return Ok(definition);
        };
        Err(error.note(home, "it is defined here"))
    }
}

fn kind(definition: &Definition) -> &'static str {
    match definition.kind {
        DefinitionKind::Policy(_) | DefinitionKind::Linked(_) => "policy",
        DefinitionKind::Map(_) => "map",
        DefinitionKind::Config(..) => "configuration",
        DefinitionKind::Bind(_) => "binding",
    }
}

/// Finds cycles, and chains so long that expanding them could overflow the stack.
#[derive(Default)]
struct Order<'a> {
    uses: BTreeMap<&'a str, Vec<&'a Name>>,
    heights: BTreeMap<&'a str, usize>,
    path: Vec<&'a Name>,
}

impl<'a> Order<'a> {
    fn height(&mut self, name: &'a Name) -> Parsed<usize> {
        if let Some(first) = self.path.iter().position(|it| it.text == name.text) {
            let cycle = self.path[first..].iter().chain([&name]);
            let cycle: Vec<_> = cycle.map(|it| it.text.as_str()).collect();
            let message = format!("`{}` uses itself: {}", name.text, cycle.join(" -> "));
            let error = Diagnostic::new(name.span, message).help("a definition cannot recurse");
            let steps = self.path[first + 1..].iter();
            return Err(steps.fold(error, |error, it| error.note(it.span, "through this")));
        }
        let known = self.heights.get(name.text.as_str()).copied();
        if self.path.len() + known.unwrap_or(0) > MOST_DEPTH {
            let message = format!("definitions use each other more than {MOST_DEPTH} deep");
            return Err(Diagnostic::new(name.span, message).help("write some of them out"));
        }
        if let Some(height) = known {
            return Ok(height);
        }
        self.path.push(name);
        let mut height = 0;
        for used in self.uses[name.text.as_str()].clone() {
            height = height.max(self.height(used)? + 1);
        }
        self.path.pop();
        self.heights.insert(&name.text, height);
        Ok(height)
    }
}
