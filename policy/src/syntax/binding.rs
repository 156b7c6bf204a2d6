//! The last level as it is written: what each event is in a program.

use super::Name;
use crate::Span;

/// Bindings that follow each other in a configuration are joined into one.
#[derive(Clone, Debug, Default)]
pub struct Binding {
    /// `use crate::phone::Feature;`, whole, for the generated module.
    pub uses: Vec<Rust>,
    /// `value Msg = Feature::Message;`
    pub values: Vec<(Name, Rust)>,
    /// `key file: PathBuf;`: the type in which a monitor keeps the values of a `for each`.
    pub keys: Vec<(Name, Rust)>,
    /// `counter added;`
    pub counters: Vec<Name>,
    /// `set friends: String;`
    pub sets: Vec<(Name, Rust)>,
    pub triggers: Vec<Trigger>,
    pub checks: Vec<Check>,
    pub updates: Vec<Update>,
    /// `absent delete "reason";`: the program has no such operation.
    pub absent: Vec<(Name, String)>,
}

/// An expression, a type or a `use` that `syn` has accepted.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Rust {
    pub text: String,
    pub span: Span,
}

/// `on call phone::Book::add(contact: &Contact) if contact.is_new => add(contact.name);`
#[derive(Clone, Debug)]
pub struct Trigger {
    pub moment: Moment,
    /// The variables that it reads, each with its type, as a checker would take them.
    pub variables: Vec<Variable>,
    pub guard: Option<Rust>,
    pub event: Name,
    /// Each is borrowed, so it may be a place.
    pub arguments: Vec<Rust>,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub struct Variable {
    /// A parameter, `self` or `result`. The trigger's expressions use this name.
    pub name: Name,
    /// `#2 as amount: u64`: the position of a parameter that is a pattern, from 1.
    pub position: Option<usize>,
    pub ty: Rust,
}

#[derive(Clone, Debug)]
pub enum Moment {
    /// On entry, before the body.
    Call(Functions),
    Return(Functions),
    Start,
    /// When `main` returns, or at `std::process::exit`.
    Exit,
    /// The static `Mutex` at this path has been taken. No monitor can see that.
    Lock(Functions),
    Unlock(Functions),
}

/// A path from the root of a crate of the package. `*` stands for any part of one segment, and
/// `**` for any number of segments. A method is `module::Type::name`, of a trait's impl too, and
/// `module::<Type as Trait>::name` is only that trait's.
#[derive(Clone, Debug)]
pub struct Functions {
    pub segments: Vec<Segment>,
    pub span: Span,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Segment {
    Glob(String),
    /// `<Type as Trait>`, each a glob.
    Impl(String, String),
    Deep,
}

/// `check may_add(name) = added < 2;`: an event that is inserted before the next one of the
/// program, and happens only if the condition holds.
#[derive(Clone, Debug)]
pub struct Check {
    pub event: Name,
    pub parameters: Vec<Name>,
    pub condition: Condition,
    /// The condition as it is written.
    pub text: String,
    pub span: Span,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Condition {
    /// `added < 2`
    Count(Name, Comparison, u64),
    /// `friends.contains(name)`, with the position of the parameter.
    Contains(Name, usize),
    /// Any other `bool`. It names no counter or set, and has each parameter as a reference.
    Rust(Rust),
    Not(Box<Condition>),
    All(Vec<Condition>),
    Any(Vec<Condition>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Comparison {
    Less,
    LessOrEqual,
    Equal,
    NotEqual,
    GreaterOrEqual,
    Greater,
}

/// `do store(name) { added += 1; friends.insert(name); }`: an event that is inserted, and changes
/// counters and sets.
#[derive(Clone, Debug)]
pub struct Update {
    pub event: Name,
    pub parameters: Vec<Name>,
    pub changes: Vec<Change>,
    pub span: Span,
}

/// A counter is a `u64` that starts at 0 and saturates. A set's element is a parameter's position.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Change {
    Add(Name, u64),
    Subtract(Name, u64),
    Assign(Name, u64),
    Insert(Name, usize),
    Remove(Name, usize),
}
