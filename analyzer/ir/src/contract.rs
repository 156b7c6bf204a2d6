//! What the annotations say.

use serde::{Deserialize, Serialize};

use crate::{Name, Span, Type, Unsupported};

/// The annotations of one function.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Contract {
    /// The variable of each parameter: `self` for the receiver, `None` for an unnamed pattern.
    pub parameters: Vec<Option<Variable>>,
    /// The variable of the return value.
    pub result: Variable,
    /// In source order, after any that are inherited and before any of a struct.
    pub clauses: Vec<Clause>,
    /// Whether dropping the started future of an async function halts.
    pub halts_on_cancel: bool,
    /// Whether the function only stands for the impls of a trait's method, or for a struct. It then has no rows.
    pub is_abstract: bool,
    pub inherited: Option<Inherited>,
}

/// What a method of an impl has from the contract of the trait's method.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Inherited {
    /// The variables as the trait names them, which the inherited clauses read.
    pub parameters: Vec<Option<Variable>>,
    pub result: Variable,
    /// How many clauses the trait has. They come first, and one that the method repeats may be
    /// [`Origin::Own`].
    pub clauses: usize,
}

impl Contract {
    /// The parameters and the result under the names that a clause knows.
    pub fn variables_of(&self, clause: usize) -> (&[Option<Variable>], &Variable) {
        match &self.inherited {
            Some(it) if self.clauses[clause].origin != Origin::Own => (&it.parameters, &it.result),
            _ => (&self.parameters, &self.result),
        }
    }
}

/// The name under which predicates see a parameter or the result.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Variable {
    pub name: String,
    /// A shared reference that was declared to change, through interior mutability.
    pub output: bool,
    /// Whether its type is written as a reference or a `Pin` of one, so that the variable is the
    /// target.
    pub is_reference: bool,
}

impl Variable {
    /// `old_result` is how an input asks for a parameter called `result`, so search those first.
    pub fn is_read_by(&self, input: &Input) -> bool {
        self.name == input.variable || (self.name == "result" && input.variable == "old_result")
    }
}

/// One name in a `satisfies` or a `requires`.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Clause {
    pub kind: ClauseKind,
    pub obligation: Obligation,
    /// The name as the attribute has it, such as `other_crate::a`.
    pub written: String,
    /// The string literal.
    pub span: Span,
    /// The line on which the attribute starts.
    pub attribute_line: u32,
    /// The checker after `=`, in terms of the annotated function's type parameters.
    pub in_place: Option<Predicate>,
    /// How the macros name its code, so that a build can remove it. Not unique; empty if it has
    /// no code.
    pub site: String,
    pub origin: Origin,
    /// Whether its row has a current sign-off, which makes it a lemma.
    pub is_signed: bool,
    /// Present if the function owes it because of what it does to a struct.
    pub writer: Option<Writer>,
    /// Present if it is `noninterference`.
    pub secrecy: Option<Secrecy>,
}

/// The secrets of a call beside the secret fields, and what its observer cannot see.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Secrecy {
    /// The positions of the secret parameters.
    pub parameters: Vec<usize>,
    pub is_result_secret: bool,
    pub ignores_panics: bool,
    pub ignores_termination: bool,
}

/// One clause of a struct.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Guard {
    /// The abstract method of the struct whose contract has the clause.
    pub holder: Name,
    pub clause: usize,
    /// Whether it is about one value, and not about a change from one to another.
    pub is_invariant: bool,
    /// The fields that its predicate may read.
    pub reads: Vec<u32>,
    /// The predicate, if a function may call it on a value that is broken: no obligation of any
    /// function can then come to be about that value.
    pub test: Option<Name>,
}

/// Ties the clause of a function that builds a struct, or can write it, to the struct's.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Writer {
    pub structure: Name,
    /// The position in [`Adt::guards`](crate::Adt::guards).
    pub guard: usize,
    /// Something that it does to the struct, and that its body does not show.
    pub unfollowed: Option<Unsupported>,
    /// Whether the only value that it touches is `*self`.
    pub is_of_self: bool,
    /// Whether it only writes fields that an invariant does not read.
    pub is_harmless: bool,
}

/// Where a clause is written, and so where its check runs.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Origin {
    /// On the function, which alone runs that check.
    Own,
    /// On a trait with `inherit`. One check serves every impl, so no proof may remove it.
    Shared,
    /// On a trait, and this impl does not run its check. The span is that of other functions'
    /// checks, so no proof may remove those.
    Skipped,
    /// On a struct, so no check runs. The span is where the function builds or writes that.
    Struct,
}

/// When a clause applies.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum ClauseKind {
    Requires,
    Satisfies,
}

/// An obligation, by the crate that it belongs to.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Obligation {
    /// A [`Crate::id`](crate::Crate::id); that crate need not be in the program.
    pub owner: Name,
    pub name: String,
}

impl Obligation {
    /// The built-in names that belong to no crate. They have no predicate, and add no code.
    pub const OWNERLESS: [&str; 2] = ["no_panic", "noninterference"];

    pub fn is_ownerless(&self) -> bool {
        Self::OWNERLESS.contains(&&*self.name)
    }

    /// Whether it is `orhalt::pure`, which only a sign-off can establish.
    pub fn is_pure(&self) -> bool {
        self.name == "pure" && self.owner.as_str().split('[').next() == Some("orhalt")
    }
}

/// A `checks`, `defines` or `obligation!`.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Declaration {
    pub obligation: Obligation,
    /// The doc comment, or the prose.
    pub text: String,
    /// The string literal with the name.
    pub span: Span,
    pub kind: DeclarationKind,
}

/// What a declaration gives its obligation.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum DeclarationKind {
    Checker(Predicate),
    Extra(Predicate),
    Definition(Predicate),
    Prose,
}

/// A function or closure over variables, which returns `bool` or `Result<(), _>`.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Predicate {
    /// A [`Type::Function`] or a [`Type::Closure`] that captures nothing; [`Type::Unknown`] when
    /// unread. In a declaration its arguments are the predicate's own type parameters.
    pub callable: Type,
    /// What each of its parameters receives.
    pub inputs: Vec<Input>,
    pub span: Span,
}

/// What one parameter of a predicate receives.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Input {
    /// Without any `old_`, `new_` or `'`.
    pub variable: String,
    pub moment: Moment,
    /// A callable like [`Predicate::callable`], from a reference to the entry value to the input.
    pub snapshot: Option<Type>,
}

/// When a variable is read. The return value has only one moment, whichever is given.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Moment {
    Entry,
    Exit,
}
