//! The grammar of a file's statements, and of configurations.

use super::cursor::{Cursor, Parsed};
use super::names::distinct;
use super::{
    BackEnd, Config, ConfigKind, Definition, DefinitionKind, Enforce, FORMAT, Name, Waiver,
};
use crate::{Diagnostic, Link, Operator};

const OPERATORS: [(&str, Operator); 3] = [
    ("BOTH", Operator::Both),
    ("EITHER", Operator::Either),
    ("IMP", Operator::Imp),
];

#[derive(Default)]
pub struct File {
    /// Each path, with the span of its string.
    pub imports: Vec<Name>,
    pub definitions: Vec<Definition>,
    pub enforces: Vec<Enforce>,
}

impl Cursor<'_> {
    pub fn file(&mut self) -> Parsed<File> {
        if self.eat("format") {
            self.format()?;
        }
        let mut file = File::default();
        while !self.is_at_end() {
            if self.sees("format") {
                let error = Diagnostic::new(self.here(), "`format` must be the first statement");
                return Err(error.help("move it to the top of the file"));
            }
            let (start, text) = (self.at(), self.documentation());
            match self.keyword(&["policy", "map", "config", "bind", "enforce", "import"])? {
                "import" => {
                    file.imports.push(self.string("a path")?);
                    self.expect(";")?;
                }
                "enforce" => file.enforces.push(self.enforce(start)?),
                word => {
                    let (name, kind) = self.definition(word)?;
                    file.definitions.push(Definition { name, text, kind });
                }
            }
        }
        Ok(file)
    }

    fn format(&mut self) -> Parsed<()> {
        let span = self.here();
        let help = match self.number::<u64>()? {
            1..=FORMAT => return self.expect(";"),
            0 => "the first format is 1".to_owned(),
            _ => format!("this version of orhalt reads formats up to {FORMAT}; upgrade it"),
        };
        let message = format!("unknown format {}", self.text(span));
        Err(Diagnostic::new(span, message).help(help))
    }

    fn definition(&mut self, word: &str) -> Parsed<(Name, DefinitionKind)> {
        let name = match word {
            "policy" => self.unreserved("a policy's name")?,
            _ => self.step_name("a name")?,
        };
        let kind = match word {
            "policy" if self.eat("=") => {
                let link = self.link()?;
                self.expect(";")?;
                DefinitionKind::Linked(link)
            }
            "policy" => DefinitionKind::Policy(self.policy(&name)?),
            "map" => {
                let mut rules = Vec::new();
                self.block(|it| it.rule().map(|rule| rules.push(rule)))?;
                DefinitionKind::Map(rules)
            }
            "config" => {
                let parameters = self.list(|it| it.step_name("a parameter"))?;
                distinct(&parameters, "is a parameter twice")?;
                self.expect("=")?;
                let config = self.config()?;
                self.expect(";")?;
                DefinitionKind::Config(parameters, config)
            }
            _ => DefinitionKind::Bind(self.binding()?),
        };
        Ok((name, kind))
    }

    fn unreserved(&mut self, what: &str) -> Parsed<Name> {
        if OPERATORS.iter().any(|it| self.sees(it.0)) {
            return Err(self
                .expected(what)
                .help("it is an operator; choose another name"));
        }
        self.name(what)
    }

    fn step_name(&mut self, what: &str) -> Parsed<Name> {
        if BackEnd::ALL.iter().any(|it| self.sees(it.keyword())) {
            return Err(self
                .expected(what)
                .help("it is a back end; choose another name"));
        }
        self.unreserved(what)
    }

    /// An operator with its operands, if one is next.
    fn operation<T>(
        &mut self,
        operand: fn(&mut Self) -> Parsed<T>,
    ) -> Parsed<Option<(Operator, Vec<T>)>> {
        let start = self.at();
        let Some((_, operator)) = OPERATORS.into_iter().find(|it| self.eat(it.0)) else {
            return Ok(None);
        };
        if !self.sees("(") {
            return Err(self.expected("`(`"));
        }
        let operands = self.nested(|it| it.list(operand))?;
        let takes = match (operator, operands.len()) {
            (_, 2) | (Operator::Both | Operator::Either, 3..) => {
                return Ok(Some((operator, operands)));
            }
            (Operator::Imp, _) => "2 operands",
            _ => "2 operands or more",
        };
        let message = format!("`{operator}` takes {takes}, but has {}", operands.len());
        Err(Diagnostic::new(self.since(start), message))
    }

    fn link(&mut self) -> Parsed<Link<Name>> {
        if let Some((operator, operands)) = self.operation(Self::link)? {
            return Ok(Link::Join(operator, operands));
        }
        let name = self.name("a policy")?;
        if self.sees("(") {
            let message = format!("unknown operator `{}`", name.text);
            let help = "the operators are `BOTH`, `EITHER` and `IMP`";
            return Err(Diagnostic::new(name.span, message).help(help));
        }
        Ok(Link::Leaf(name))
    }

    fn config(&mut self) -> Parsed<Config> {
        self.chain("then", ConfigKind::Then, |it| {
            it.chain("shuffle", ConfigKind::Shuffle, Self::step)
        })
    }

    fn chain(
        &mut self,
        word: &str,
        join: fn(Vec<Config>) -> ConfigKind,
        operand: fn(&mut Self) -> Parsed<Config>,
    ) -> Parsed<Config> {
        let start = self.at();
        let mut operands = self.separated(word, operand)?;
        if operands.len() == 1 {
            return Ok(operands.remove(0));
        }
        let (kind, span) = (join(operands), self.since(start));
        Ok(Config { kind, span })
    }

    fn step(&mut self) -> Parsed<Config> {
        let start = self.at();
        if self.sees("(") {
            return self.nested(|it| it.bracketed(Self::config));
        }
        let kind = if let Some((operator, operands)) = self.operation(Self::config)? {
            ConfigKind::Link(operator, operands)
        } else if let Some(back_end) = BackEnd::ALL.into_iter().find(|it| self.eat(it.keyword())) {
            ConfigKind::BackEnd(back_end)
        } else {
            let name = self.name("a map, a binding, a configuration or a back end")?;
            let arguments = match self.sees("(") {
                true => self.nested(|it| it.list(Self::config))?,
                false => Vec::new(),
            };
            ConfigKind::Use(name, arguments)
        };
        let span = self.since(start);
        Ok(Config { kind, span })
    }

    fn enforce(&mut self, start: usize) -> Parsed<Enforce> {
        let policy = self.unreserved("a policy's name").map_err(|error| {
            error.help("name the policy first, as in `policy all = BOTH(a, b);`")
        })?;
        self.expect("by")?;
        let config = self.config()?;
        let span = self.since(start);
        let mut waivers = Vec::new();
        if self.sees("{") {
            self.block(|it| {
                it.keyword(&["waive"])?;
                let (event, reason) = (it.name("an event")?, it.string("a reason")?.text);
                waivers.push(Waiver { event, reason });
                it.expect(";")
            })?;
        } else {
            self.expect(";")?;
        }
        distinct(waivers.iter().map(|it| &it.event), "is waived twice")?;
        Ok(Enforce {
            policy,
            config,
            waivers,
            span,
        })
    }
}
