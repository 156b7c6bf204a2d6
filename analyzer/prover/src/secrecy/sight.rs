//! Takes values apart into scalars, such that two values are equal if their scalars are.

use std::rc::Rc;

use orhalt_ir::Type;

use super::Marks;
use crate::memory::{Kind, Pointer, State, Value, float};
use crate::term::{Substitution, Symbol, Term};
use crate::typing::Typing;

/// The types of std, beside those that [`Typing::is_modelled_in_full`] knows, that are compared.
const COLLECTIONS: [&str; 6] = [
    "std::collections::BTreeMap",
    "std::collections::BTreeSet",
    "std::collections::HashMap",
    "std::collections::HashSet",
    "std::collections::VecDeque",
    TABLE,
];
const TABLE: &str = "std::support::Table";

/// One scalar of a value, or one for each element of the sequences around it.
#[derive(Clone, Debug)]
pub struct Leaf {
    pub spot: Spot,
    pub term: Term,
}

/// Where in a value something is.
#[derive(Clone, Debug)]
pub struct Spot {
    /// As users write it, such as `self.items.len()`.
    pub name: String,
    /// The index and the length of each sequence around it, from the outermost.
    pub bounds: Vec<(Symbol, Term)>,
    /// That it is there: in its enum's variant, and in bounds.
    pub guard: Term,
    /// Whether two values that differ here are unequal, as two maps or iterators need not be.
    pub is_telling: bool,
    is_frozen: bool,
}

/// A part in which two values may differ although all their scalars agree.
#[derive(Clone, Debug)]
pub struct Blind {
    pub spot: Spot,
    pub ty: Type,
}

/// The parts of some values.
pub struct Sight<'a, 'p> {
    typing: &'a Typing<'p>,
    /// The fields that are left out.
    marks: &'a Marks,
    state: &'a State,
    pub leaves: Vec<Leaf>,
    pub blinds: Vec<Blind>,
    /// Where a float is a zero or a NaN, of which there are several to one rank.
    pub floats: Vec<Blind>,
    pub pointers: Vec<(Spot, Rc<Pointer>)>,
    /// Whether some field was left out.
    pub has_secret: bool,
}

impl Spot {
    pub fn new(name: &str) -> Self {
        Self {
            name: name.to_owned(),
            bounds: Vec::new(),
            guard: Term::TRUE,
            is_telling: true,
            is_frozen: false,
        }
    }

    fn then(&self, suffix: impl std::fmt::Display) -> Self {
        Self {
            name: format!("{}{suffix}", self.name),
            ..self.clone()
        }
    }

    fn given(mut self, condition: Term) -> Self {
        self.guard = self.guard & condition;
        self
    }

    fn untelling(mut self) -> Self {
        self.is_telling = false;
        self
    }
}

impl Leaf {
    /// The symbols of a term of it, without the indices.
    pub fn symbols(&self, term: Term) -> impl Iterator<Item = Symbol> {
        let is_index = |it: &Symbol| self.spot.bounds.iter().any(|(index, _)| index == it);
        term.symbols().into_iter().filter(move |it| !is_index(it))
    }

    pub fn substitute(&self, values: &Substitution) -> Self {
        let mut leaf = self.clone();
        let lengths = leaf.spot.bounds.iter_mut().map(|(_, length)| length);
        for term in lengths.chain([&mut leaf.spot.guard, &mut leaf.term]) {
            *term = values.apply(*term);
        }
        leaf
    }
}

impl Blind {
    /// Whether a function that is given it might write through it.
    pub fn may_be_written(&self, typing: &Typing<'_>) -> bool {
        !self.spot.is_frozen && typing.may_borrow(&self.ty)
    }
}

impl<'a, 'p> Sight<'a, 'p> {
    pub fn new(typing: &'a Typing<'p>, marks: &'a Marks, state: &'a State) -> Self {
        Self {
            typing,
            marks,
            state,
            leaves: Vec::new(),
            blinds: Vec::new(),
            floats: Vec::new(),
            pointers: Vec::new(),
            has_secret: false,
        }
    }

    /// The scalars of a value of which nothing is secret, and whose type need not be known.
    pub fn leaves_of(typing: &Typing<'_>, value: &Value) -> Vec<Leaf> {
        let (marks, state) = (Marks::default(), State::default());
        let mut sight = Sight::new(typing, &marks, &state);
        sight.add(value, &unknown(), Spot::new(""));
        sight.leaves
    }

    pub fn add(&mut self, value: &Value, ty: &Type, spot: Spot) {
        let target = || ty.pointee().cloned().unwrap_or_else(unknown);
        match value {
            _ if spot.guard == Term::FALSE => {}
            Value::Absent | Value::Moved => {}
            Value::Unknown => self.blind(spot, ty),
            Value::Scalar(term, kind) => {
                if let Kind::Float(width) = kind {
                    let spot = spot.clone().given(float::is_shared_rank(*term, *width));
                    let ty = ty.clone();
                    self.floats.push(Blind { spot, ty });
                }
                self.leaf(spot, *term);
            }
            Value::Maybe(held, inner) => {
                self.leaf(spot.clone(), *held);
                self.add(inner, ty, spot.given(*held));
            }
            Value::Boxed(inner) => self.add(inner, &target(), spot),
            Value::Shared(inner) => {
                let is_frozen = true;
                self.add(inner, &target(), Spot { is_frozen, ..spot });
            }
            Value::Pointer(pointer) => self.add_pointer(pointer, spot),
            Value::Fields(fields) => self.add_fields(fields, ty, 0, spot),
            Value::Enum(tag, variants) => {
                self.leaf(spot.clone(), Value::plain_tag(*tag, variants));
                for (at, condition) in Value::variants(*tag, variants) {
                    let name = self.typing.adt(ty).map(|it| &*it.variants[at].name);
                    let spot = spot.then(format_args!(".{}", name.unwrap_or("_")));
                    match &variants[at] {
                        Value::Fields(it) => self.add_fields(it, ty, at, spot.given(condition)),
                        other => self.add(other, &unknown(), spot.given(condition)),
                    }
                }
            }
            Value::List(items, _) => {
                let element = self.typing.element(ty).unwrap_or_else(unknown);
                self.leaf(spot.then(".len()"), Term::int(items.len()));
                for (at, item) in items.iter().enumerate() {
                    self.add(item, &element, spot.then(format_args!("[{at}]")));
                }
            }
            Value::Sequence(sequence) => {
                let element = self.typing.element(ty).unwrap_or_else(unknown);
                self.leaf(spot.then(".len()"), sequence.length);
                let index = Symbol::position();
                let mut spot = spot.then("[..]").given(index.term().less(sequence.length));
                spot.bounds.push((index, sequence.length));
                self.add(&sequence.at(index.term()), &element, spot);
            }
        }
    }

    /// Which place it leads to counts too, since whoever gets it can write there.
    fn add_pointer(&mut self, pointer: &Rc<Pointer>, spot: Spot) {
        for term in Value::Pointer(pointer.clone()).terms() {
            self.leaf(spot.clone().untelling(), term);
        }
        self.pointers.push((spot.clone(), pointer.clone()));
        self.add_target(pointer, spot);
    }

    pub fn add_target(&mut self, pointer: &Pointer, spot: Spot) {
        let target = self.state.read(pointer).unwrap_or(Value::Unknown);
        self.add(&target, &pointer.ty, spot);
    }

    fn add_fields(&mut self, fields: &[Value], ty: &Type, variant: usize, mut spot: Spot) {
        let types = self.typing.fields(ty, variant);
        let types = types.filter(|it| it.len() == fields.len());
        let name = match ty {
            Type::Adt(name, _) => name.as_str(),
            _ => "",
        };
        let is_whole = self.typing.is_modelled_in_full(ty) || COLLECTIONS.contains(&name);
        if !matches!(ty, Type::Function(_)) && (types.is_none() || !is_whole) {
            self.blind(spot.clone(), ty);
            spot = spot.untelling();
        }
        // Its order shows all of each key.
        if let Type::Adt(_, arguments) = ty
            && name.starts_with("std::collections::BTree")
            && arguments
                .iter()
                .take(1)
                .any(|key| self.marks.are_within(self.typing, key))
        {
            self.blind(spot.clone(), ty);
        }
        if let (TABLE, Some(Ok(length))) = (name, fields.first().map(Value::length)) {
            self.leaf(spot.then(".len()"), length);
        }
        let adt = self.typing.adt(ty);
        for (at, field) in fields.iter().enumerate() {
            if self.marks.is_secret(ty, variant, at) {
                self.has_secret = true;
                continue;
            }
            let spot = match adt.and_then(|it| it.variants[variant].fields.get(at)) {
                _ if name == TABLE => spot.clone().untelling(),
                _ if self.typing.is_opaque(ty) => spot.clone(),
                Some(field) => spot.then(format_args!(".{}", field.name)),
                None => spot.then(format_args!(".{at}")),
            };
            let ty = types.as_ref().map_or_else(unknown, |it| it[at].clone());
            self.add(field, &ty, spot);
        }
    }

    fn leaf(&mut self, spot: Spot, term: Term) {
        self.leaves.push(Leaf { spot, term });
    }

    fn blind(&mut self, spot: Spot, ty: &Type) {
        let ty = ty.clone();
        self.blinds.push(Blind { spot, ty });
    }
}

fn unknown() -> Type {
    Type::Unknown("_".into())
}
