//! Applies configurations to policies, level by level.
//!
//! Under a `for each`, a level is the language of one slice, and maps and shuffles work on that.

mod alphabet;
mod ground;
mod join;
mod levels;
mod links;
mod loss;
mod map;
mod plan;
mod policy;
mod ties;
mod vacuity;
mod values;
mod words;

pub use join::{Foreign, Joined};

use crate::language::{Automaton, TooLarge};
use crate::syntax::{BackEnd, Binding, Enforce, Library, Name, Waiver};
use crate::{Diagnostic, Link, Span};

/// Of one `enforce`.
pub const MOST_LEVELS: usize = 512;
pub const MOST_LEAVES: usize = 256;
/// Of one level. The search for a loss needs the letters of two levels at once.
pub const MOST_LETTERS: usize = crate::language::MOST_LETTERS / 2;

/// A value of a parameter. Finitely many stand for all.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Value {
    Constant(String),
    /// The value of this `for each`. A parameter that can have it has no other.
    Key(String),
    /// One of two values that nothing names, so that "the same" and "another" can be told apart.
    Other(u8),
}

/// An event with its values: one letter.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Symbol {
    pub event: String,
    pub values: Vec<Value>,
}

/// One language on the way from an abstract policy to a program.
#[derive(Clone, Debug)]
pub struct Level {
    /// The abstract policy, with its doc comment.
    pub policy: Name,
    pub text: String,
    /// The map or shuffle that gave it. The abstract level has none.
    pub step: Option<Name>,
    /// The positions of the levels that it was made from. A shuffle has several.
    pub parents: Vec<usize>,
    /// By letter. An event has one arity, and is here with every choice of its values.
    pub alphabet: Vec<Symbol>,
    /// By letter: the letters of the abstract level that can become it. A map that names only some
    /// values of an event leaves the others with none, and forbidden.
    pub origins: Vec<Vec<Symbol>>,
    pub keys: Vec<Name>,
    pub is_per_thread: bool,
    pub language: Automaton,
}

/// A last level, with what is to be done about it.
#[derive(Clone, Debug)]
pub struct Leaf {
    pub level: usize,
    /// The names of the bindings that were applied, and all that they say.
    pub bindings: Vec<Name>,
    pub binding: Binding,
    /// `monitor`, if the configuration names none.
    pub back_end: BackEnd,
}

/// A level that says less than the one before, or that nothing can meet.
#[derive(Clone, Debug)]
pub struct Vacuity {
    pub kind: VacuityKind,
    pub level: usize,
    /// A lowercase phrase, which has the witness in it.
    pub message: String,
    pub span: Span,
    pub waiver: Option<Waiver>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum VacuityKind {
    Universal,
    Empty,
    Lost,
}

#[derive(Clone, Debug)]
pub struct Refinement {
    pub policy: Name,
    pub text: String,
    /// The `enforce`.
    pub span: Span,
    /// Each comes after its parents. The same steps on the same policy give one level.
    pub levels: Vec<Level>,
    pub leaves: Link<Leaf>,
    pub vacuities: Vec<Vacuity>,
}

/// Makes every level of one `enforce`, and finds those that say too little or too much.
pub fn refine(library: &Library, enforce: &Enforce) -> Result<Refinement, Diagnostic> {
    let policies = plan::policies(library, &enforce.policy)?;
    let plan = plan::expand(library, &enforce.config)?;
    let domains = values::Domains::new(&policies, &plan);
    let mut levels = levels::Levels::new(&domains);
    let roots = policies.replace(&mut |it| levels.root(it).map(Link::Leaf))?;
    let leaves = levels.leaves(&roots, &plan)?;
    let definition = &library.definitions[&enforce.policy.text];

    let mut findings = vacuity::of_levels(&levels.stages, &last_levels(&leaves))?;
    let mut links = links::Links {
        levels: &levels.stages.iter().map(|it| &it.level).collect::<Vec<_>>(),
        span: definition.name.span,
        findings: Vec::new(),
    };
    links.policies(&roots);
    links.span = enforce.config.span;
    links.configuration(&leaves);
    findings.extend(links.findings);

    Ok(Refinement {
        policy: enforce.policy.clone(),
        text: definition.text.clone(),
        span: enforce.span,
        levels: levels.stages.into_iter().map(|it| it.level).collect(),
        leaves,
        vacuities: vacuity::waive(findings, &enforce.waivers)?,
    })
}

fn last_levels(leaves: &Link<Leaf>) -> Link<usize> {
    match leaves {
        Link::Leaf(leaf) => Link::Leaf(leaf.level),
        Link::Join(operator, operands) => {
            Link::Join(*operator, operands.iter().map(last_levels).collect())
        }
    }
}

fn too_large(name: &Name, cause: &TooLarge) -> Diagnostic {
    Diagnostic::new(name.span, format!("`{}` is too large: {cause}", name.text))
        .help("split the policy into smaller ones under `BOTH`")
}
