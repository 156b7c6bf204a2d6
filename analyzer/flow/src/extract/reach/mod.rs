//! Tells from types alone which code may fire an event. All other code can be skipped.
//!
//! Code outside the workspace cannot name the user's functions. It reaches them only through the
//! types that it is given, and through `dyn` values and function pointers. Those count where they
//! are made, since one that matters is then followed as a value.

mod code;
mod types;

use std::collections::BTreeSet;

use orhalt_ir::{Impl, Name, Obligation, Program, Role, Rvalue, Statement, Type};
use orhalt_prover::index::Item;
use orhalt_prover::typing::Typing;
use rustc_hash::{FxHashMap, FxHashSet};

pub use code::{erasure, is_runtime};

const MOST_USES: usize = 200_000;
const DEEPEST_TYPE: usize = 40;

/// Something that a program does.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Use {
    /// Runs a function of the workspace. A [`Type::Parameter`] among the arguments is any type.
    Body(Name, Vec<Type>),
    /// Runs that function's checks.
    Checks(Name, Vec<Type>),
    /// Calls a function or closure, or reads a constant.
    Call(Type),
    /// Reads a constant or static of this type, whose name was lost.
    Constant(Type),
    /// Gives the type to code outside the workspace.
    Hand(Type),
    Format(Type),
    Drop(Type),
    /// Makes a `dyn` value of it.
    Erase(Type),
}

/// What may come of a use.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Effects {
    /// An event, an exit, or something that is not understood.
    pub matters: bool,
    pub runs_body: bool,
    pub runs_dependency: bool,
    /// A call of a `dyn` value or function pointer.
    pub is_indirect: bool,
}

impl Effects {
    fn join(self, other: Self) -> Self {
        Self {
            matters: self.matters | other.matters,
            runs_body: self.runs_body | other.runs_body,
            runs_dependency: self.runs_dependency | other.runs_dependency,
            is_indirect: self.is_indirect | other.is_indirect,
        }
    }
}

/// What a use does by itself, and the uses that it leads to.
#[derive(Default)]
struct Step {
    own: Effects,
    next: Vec<Use>,
}

struct Node {
    what: Use,
    /// Whether it matters apart from what it leads to.
    is_source: bool,
    effects: Effects,
    next: Vec<usize>,
}

/// A function that outside code may call.
pub struct Callback<'p> {
    pub item: Item<'p>,
    pub arguments: Vec<Type>,
    pub is_destructor: bool,
}

pub struct Reach<'p> {
    program: &'p Program,
    typing: &'p Typing<'p>,
    clauses: BTreeSet<&'p Obligation>,
    mutexes: Vec<&'p Name>,
    /// Those of the workspace.
    impls: Vec<&'p Impl>,
    captures: FxHashMap<&'p Name, Vec<Type>>,
    positions: FxHashMap<Use, usize>,
    nodes: Vec<Node>,
}

impl<'p> Reach<'p> {
    pub fn new(
        program: &'p Program,
        typing: &'p Typing<'p>,
        clauses: BTreeSet<&'p Obligation>,
        mutexes: Vec<&'p Name>,
    ) -> Self {
        let own = program.crates.iter();
        let own = own.filter(|it| it.role != Role::Models && !is_runtime(&it.id));
        Self {
            program,
            typing,
            clauses,
            mutexes,
            impls: own.flat_map(|it| &it.impls).collect(),
            captures: captures(program),
            positions: FxHashMap::default(),
            nodes: Vec::new(),
        }
    }

    pub fn effects(&mut self, what: Use) -> Effects {
        let position = self.explore(what);
        self.nodes[position].effects
    }

    pub fn matters(&mut self, what: Use) -> bool {
        self.effects(what).matters
    }

    /// The functions that matter among those which outside code may call, if all are known.
    pub fn callbacks(&mut self, what: Use) -> Option<Vec<Callback<'p>>> {
        let root = self.explore(what);
        let (mut waiting, mut seen) = (vec![root], FxHashSet::default());
        let mut found = Vec::new();
        while let Some(position) = waiting.pop() {
            let node = &self.nodes[position];
            if !node.effects.matters || !seen.insert(position) {
                continue;
            }
            let is_body = |it: &usize| matches!(self.nodes[*it].what, Use::Body(..));
            match &node.what {
                Use::Body(name, arguments) if !arguments.iter().any(is_open) => {
                    let mut drops = self.typing.index.impls("std::ops::Drop").iter();
                    found.push(Callback {
                        item: self.typing.index.function(name)?,
                        arguments: arguments.clone(),
                        is_destructor: drops.any(|it| it.functions.get("drop") == Some(name)),
                    });
                }
                Use::Body(..) => return None,
                // A function of std, such as `thread::spawn`, that is passed as a value.
                Use::Call(_) if position != root && !node.next.iter().all(is_body) => return None,
                _ if node.is_source => return None,
                _ => waiting.extend(&node.next),
            }
        }
        Some(found)
    }

    /// The types of what a closure captures. From now on [`Typing`] knows them too.
    pub fn captures(&self, closure: &Type) -> Option<Vec<Type>> {
        let Type::Closure(name, arguments) = closure else {
            return None;
        };
        let types = self.captures.get(name)?.iter();
        let types = Vec::from_iter(types.map(|it| self.typing.instantiate(it, arguments)));
        self.typing.note_captures(closure.clone(), types.clone());
        Some(types)
    }

    fn position(&mut self, what: Use) -> usize {
        *self.positions.entry(what).or_insert_with_key(|what| {
            self.nodes.push(Node {
                what: what.clone(),
                is_source: false,
                effects: Effects::default(),
                next: Vec::new(),
            });
            self.nodes.len() - 1
        })
    }

    fn explore(&mut self, what: Use) -> usize {
        let first = self.nodes.len();
        let root = self.position(what);
        let mut at = first;
        while at < self.nodes.len() {
            let step = self.step(&self.nodes[at].what);
            let next = step.next.into_iter().map(|it| self.position(it)).collect();
            let node = &mut self.nodes[at];
            (node.effects, node.is_source, node.next) = (step.own, step.own.matters, next);
            at += 1;
        }
        let mut has_changed = true;
        while std::mem::take(&mut has_changed) {
            for at in (first..self.nodes.len()).rev() {
                let next = self.nodes[at].next.iter().map(|it| self.nodes[*it].effects);
                let effects = next.fold(self.nodes[at].effects, Effects::join);
                has_changed |= effects != self.nodes[at].effects;
                self.nodes[at].effects = effects;
            }
        }
        root
    }

    fn step(&self, what: &Use) -> Step {
        let mut step = Step::default();
        match what {
            _ if self.nodes.len() > MOST_USES => step.own.matters = true,
            Use::Hand(ty) | Use::Format(ty) | Use::Drop(ty) | Use::Erase(ty) | Use::Call(ty)
                if depth(ty) > DEEPEST_TYPE =>
            {
                step.own.matters = true;
            }
            Use::Body(name, arguments) => self.body(&mut step, name, arguments),
            Use::Checks(name, arguments) => self.checks(&mut step, name, arguments),
            Use::Call(ty) => self.call(&mut step, ty),
            Use::Constant(ty) => self.constant(&mut step, ty),
            Use::Hand(ty) => self.hand(&mut step, ty),
            Use::Format(ty) => self.format(&mut step, ty),
            Use::Drop(ty) => self.drop(&mut step, ty),
            Use::Erase(ty) => self.erase(&mut step, ty),
        }
        step
    }

    /// A function of the workspace.
    pub fn own(&self, name: &Name) -> Option<Item<'p>> {
        let item = self.typing.index.function(name);
        item.filter(|it| !it.is_model() && !is_runtime(name))
    }
}

fn is_open(ty: &Type) -> bool {
    ty.contains(&|it| matches!(it, Type::Parameter(..)))
}

/// Stands for every type.
pub fn any_type() -> Type {
    Type::Parameter(u32::MAX, "_".into())
}

/// The types directly inside this one.
fn inside(ty: &Type) -> Vec<Type> {
    let mut found = Vec::new();
    ty.map(&mut |it| {
        found.push(it.clone());
        Type::Never
    });
    found
}

fn depth(ty: &Type) -> usize {
    1 + inside(ty).iter().map(depth).max().unwrap_or(0)
}

fn captures(program: &Program) -> FxHashMap<&Name, Vec<Type>> {
    let functions = program.crates.iter().flat_map(|it| &it.functions);
    let mut found = FxHashMap::default();
    for body in functions.flat_map(|it| &it.body) {
        for statement in body.blocks.iter().flat_map(|it| &it.statements) {
            if let Statement::Assign(place, Rvalue::Aggregate(operands), _) = statement
                && let Type::Closure(name, _) = match place.projections.last() {
                    Some(orhalt_ir::Projection::Field(_, ty)) => ty,
                    Some(_) => continue,
                    None => &body.locals[place.local.0 as usize].ty,
                }
            {
                let types = operands.iter().map(|it| super::operand_type(body, it));
                found.insert(name, types.collect());
            }
        }
    }
    found
}
