//! A specification as it is written.

use orhalt_policy::Span;
pub use orhalt_policy::syntax::Name;

use crate::model::Role;
use crate::value::Operator;

#[derive(Debug)]
pub struct File {
    pub(crate) name: Name,
    pub(crate) text: String,
    /// Each with its doc comment.
    pub(crate) items: Vec<(String, Item)>,
}

#[derive(Debug)]
pub enum Item {
    Enum(Name, Vec<Name>),
    Constant(Name, Name, Term),
    Variable(Role, Box<Declaration>, Body),
    Event(Role, Name, Vec<Declaration>),
    Assume(Name, Term),
    /// `assume one input;`
    OneInput(Span),
    Assert(Name, Term),
}

#[derive(Clone, Debug)]
pub struct Declaration {
    pub name: Name,
    pub ty: Name,
    pub range: Option<[Term; 2]>,
    pub initial: Option<Term>,
}

#[derive(Debug)]
pub enum Body {
    None,
    /// A value with its `when`, if that is not `otherwise`.
    Conditions(Vec<(Span, Term, Option<Term>)>),
    Events(Vec<(Span, Term, Trigger)>),
    Chart {
        transitions: Vec<Transition>,
        entries: Vec<(Name, Vec<Statement>)>,
    },
}

/// `on EVENT when GUARD`
#[derive(Debug)]
pub struct Trigger {
    pub event: Term,
    pub guard: Option<Term>,
    pub label: String,
}

#[derive(Debug)]
pub struct Transition {
    pub span: Span,
    pub from: Vec<Name>,
    pub to: Name,
    pub trigger: Trigger,
    pub actions: Vec<Statement>,
}

#[derive(Debug)]
pub enum Statement {
    Assign(Name, Term),
    Emit(Name, Vec<Term>),
    If(Term, Vec<Statement>, Vec<Statement>),
}

/// An expression without types.
#[derive(Clone, Debug)]
pub struct Term {
    pub form: Form,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub enum Form {
    Number(i128),
    /// Also `true`, `false` and `event.argument`.
    Name(Name),
    /// `Enum::Variant`, `u8::MAX` or `i8::MIN`.
    Qualified(Name, Name),
    Not(Box<Term>),
    Minus(Box<Term>),
    All(Vec<Term>),
    Any(Vec<Term>),
    Implies(Box<[Term; 2]>),
    Binary(Operator, Box<[Term; 2]>),
    /// `x in [a, b]`
    Among(Box<Term>, Vec<Term>),
    Cast(Box<Term>, Name),
    If(Box<[Term; 3]>),
    Old(Box<Term>),
    /// `@T(..)` and `@F(..)`, with the value that the condition takes.
    Becomes(bool, Box<Term>),
    /// `@C(..)`
    Changes(Box<Term>),
}

impl Term {
    pub fn truth(span: Span) -> Self {
        let text = "true".to_owned();
        let form = Form::Name(Name { text, span });
        Self { form, span }
    }
}
