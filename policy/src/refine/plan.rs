//! Puts definitions in the place of their names, and arguments in the place of parameters.

use std::rc::Rc;

use super::MOST_LEAVES;
use crate::syntax::{
    BackEnd, Binding, Config, ConfigKind, Definition, DefinitionKind, Library, Name, Policy, Rule,
};
use crate::{Diagnostic, Link, Operator, Span};

const MOST_PARTS: usize = 10_000;
const MOST_DEPTH: usize = 128;

#[derive(Clone, Copy)]
pub(super) struct Abstract<'a> {
    pub definition: &'a Definition,
    pub policy: &'a Policy,
}

/// A configuration without names of other configurations.
pub(super) struct Plan<'a> {
    pub step: Step<'a>,
    pub operands: Vec<Rc<Plan<'a>>>,
    pub span: Span,
    parts: usize,
    depth: usize,
}

#[derive(Clone, Copy)]
pub(super) enum Step<'a> {
    Map(&'a Name, &'a [Rule]),
    Bind(&'a Name, &'a Binding),
    BackEnd(BackEnd),
    Then,
    Shuffle,
    Link(Operator),
}

pub(super) fn policies<'a>(
    library: &'a Library,
    name: &Name,
) -> Result<Link<Abstract<'a>>, Diagnostic> {
    Expander { library, parts: 0 }.policy(name, 0)
}

pub(super) fn expand<'a>(
    library: &'a Library,
    config: &'a Config,
) -> Result<Rc<Plan<'a>>, Diagnostic> {
    Expander { library, parts: 0 }.config(config, &[], 0)
}

pub(super) fn too_many_leaves(span: Span) -> Diagnostic {
    let message = format!("this has more than {MOST_LEAVES} branches");
    Diagnostic::new(span, message).help("enforce its parts one by one")
}

struct Expander<'a> {
    library: &'a Library,
    parts: usize,
}

impl<'a> Expander<'a> {
    fn policy(&mut self, name: &Name, depth: usize) -> Result<Link<Abstract<'a>>, Diagnostic> {
        check_size(0, depth, name.span)?;
        let definition = &self.library.definitions[&name.text];
        match &definition.kind {
            DefinitionKind::Policy(policy) => {
                self.parts += 1;
                if self.parts > MOST_LEAVES {
                    return Err(too_many_leaves(name.span));
                }
                Ok(Link::Leaf(Abstract { definition, policy }))
            }
            DefinitionKind::Linked(link) => self.linked(link, depth + 1),
            _ => unreachable!("the library has a configuration where a policy belongs"),
        }
    }

    fn linked(
        &mut self,
        link: &Link<Name>,
        depth: usize,
    ) -> Result<Link<Abstract<'a>>, Diagnostic> {
        match link {
            Link::Leaf(name) => self.policy(name, depth),
            Link::Join(operator, operands) => {
                let operands = operands.iter().map(|it| self.linked(it, depth + 1));
                Ok(Link::Join(*operator, operands.collect::<Result<_, _>>()?))
            }
        }
    }

    fn config(
        &mut self,
        config: &'a Config,
        scope: &[(&Name, Rc<Plan<'a>>)],
        depth: usize,
    ) -> Result<Rc<Plan<'a>>, Diagnostic> {
        self.parts += 1;
        check_size(self.parts, depth, config.span)?;
        let mut all = |operands: &'a [Config]| {
            let each = operands.iter().map(|it| self.config(it, scope, depth + 1));
            each.collect::<Result<Vec<_>, _>>()
        };
        let (step, operands) = match &config.kind {
            ConfigKind::BackEnd(back_end) => (Step::BackEnd(*back_end), Vec::new()),
            ConfigKind::Then(operands) => (Step::Then, all(operands)?),
            ConfigKind::Shuffle(operands) => (Step::Shuffle, all(operands)?),
            ConfigKind::Link(operator, operands) => (Step::Link(*operator), all(operands)?),
            ConfigKind::Use(name, arguments) => {
                let arguments = all(arguments)?;
                return self.named(name, arguments, scope, depth);
            }
        };
        Plan::new(step, operands, config.span)
    }

    fn named(
        &mut self,
        name: &Name,
        arguments: Vec<Rc<Plan<'a>>>,
        scope: &[(&Name, Rc<Plan<'a>>)],
        depth: usize,
    ) -> Result<Rc<Plan<'a>>, Diagnostic> {
        if let Some((_, plan)) = scope.iter().find(|it| it.0.text == name.text) {
            return Ok(Rc::clone(plan));
        }
        let definition = &self.library.definitions[&name.text];
        let step = match &definition.kind {
            DefinitionKind::Map(rules) => Step::Map(&definition.name, rules),
            DefinitionKind::Bind(binding) => Step::Bind(&definition.name, binding),
            DefinitionKind::Config(parameters, body) => {
                let scope: Vec<_> = parameters.iter().zip(arguments).collect();
                return self.config(body, &scope, depth + 1);
            }
            DefinitionKind::Policy(_) | DefinitionKind::Linked(_) => {
                unreachable!("the library has a policy where a configuration belongs")
            }
        };
        Plan::new(step, Vec::new(), name.span)
    }
}

impl<'a> Plan<'a> {
    fn new(step: Step<'a>, operands: Vec<Rc<Self>>, span: Span) -> Result<Rc<Self>, Diagnostic> {
        let parts = 1 + operands.iter().map(|it| it.parts).sum::<usize>();
        let depth = 1 + operands.iter().map(|it| it.depth).max().unwrap_or(0);
        check_size(parts, depth, span)?;
        Ok(Rc::new(Self {
            step,
            operands,
            span,
            parts,
            depth,
        }))
    }

    /// Each use of a map, from left to right.
    pub fn maps(&self) -> Vec<(&'a Name, &'a [Rule])> {
        match self.step {
            Step::Map(name, rules) => vec![(name, rules)],
            _ => self.operands.iter().flat_map(|it| it.maps()).collect(),
        }
    }
}

fn check_size(parts: usize, depth: usize, span: Span) -> Result<(), Diagnostic> {
    let excess = if parts > MOST_PARTS {
        format!("has more than {MOST_PARTS} parts")
    } else if depth > MOST_DEPTH {
        format!("is nested more than {MOST_DEPTH} deep")
    } else {
        return Ok(());
    };
    let message = format!("with its definitions written out, this {excess}");
    Err(Diagnostic::new(span, message).help("use fewer layers of definitions"))
}
