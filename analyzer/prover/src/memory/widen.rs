//! Finds a state that covers every visit to a loop's head.
//!
//! Each scalar that an iteration may change becomes a hole: a symbol that stands for its value at
//! any visit. All else keeps its value, which is how a loop is framed.

use std::rc::Rc;

use super::merge::forget;
use super::{Fault, Kind, Lifetime, Path, Pointer, Sequence, State, Value, select};
use crate::term::{Definition, Interval, Node, Substitution, Symbol, Term};

/// The most places that one reference may point to across a loop's iterations.
const MOST_TARGETS: u64 = 8;

/// A scalar that a loop changes. In a sequence it is a function of the indices.
#[derive(Clone, Debug)]
pub struct Hole {
    pub symbol: Symbol,
    pub kind: Kind,
    /// The length of each sequence that it lies in, from the outermost.
    pub lengths: Vec<Term>,
    /// Whether it has a real value at every visit, unlike the field of an enum's variant.
    pub is_certain: bool,
}

/// The holes of one loop.
pub struct Widening {
    /// The first symbol that was made in the loop.
    mark: Symbol,
    known: Vec<Symbol>,
    /// The holes that the last comparison met, and their values in the state that was compared.
    pub holes: Vec<Hole>,
    values: Substitution,
    path: Path,
    indices: Vec<(Symbol, Term)>,
    is_certain: bool,
    has_grown: bool,
}

impl Widening {
    pub fn new(mark: Symbol) -> Self {
        Self {
            mark,
            known: Vec::new(),
            holes: Vec::new(),
            values: Substitution::default(),
            path: Path::default(),
            indices: Vec::new(),
            is_certain: true,
            has_grown: false,
        }
    }

    /// Makes `head` cover `visit` too, and says whether that changed it.
    pub fn cover(&mut self, head: &mut State, visit: &State) -> Result<bool, Fault> {
        self.holes.clear();
        self.values = Substitution::default();
        (self.path, self.has_grown) = (visit.path.clone(), false);
        for (cell, old) in std::mem::take(&mut head.cells) {
            match visit.cells.get(&cell) {
                None if cell.lifetime == Lifetime::Plain => self.has_grown = true,
                new => {
                    let value = self.value(&old, new.unwrap_or(&Value::Moved))?;
                    head.cells.insert(cell, value);
                }
            }
        }
        for (cell, new) in &visit.cells {
            if cell.lifetime == Lifetime::Dropped
                && !head.cells.contains_key(cell)
                && self.path.decide(new.held().0) != Some(false)
            {
                head.cells.insert(*cell, self.value(&Value::Moved, new)?);
            }
        }
        let mut pointers = head.cells.values().flat_map(Value::pointers);
        let is_new = |cell| !head.cells.contains_key(&cell) && visit.cells.contains_key(&cell);
        if pointers.any(|pointer| pointer.targets.iter().any(|target| is_new(target.cell))) {
            return Err(Fault::Beyond(
                "a borrow that one iteration hands to the next",
            ));
        }
        Ok(self.has_grown)
    }

    /// The values that a visit gives to the holes of a head that is known to cover it.
    pub fn values(&mut self, head: &State, visit: &State) -> Result<Substitution, Fault> {
        let wanted = self.holes.clone();
        self.cover(&mut head.clone(), visit)?;
        let mut values = std::mem::take(&mut self.values);
        for hole in &wanted {
            if values.get(hole.symbol).is_none() {
                let parameters: Vec<_> = hole.lengths.iter().map(|_| Symbol::position()).collect();
                let arguments = parameters.iter().map(|it| it.term()).collect();
                let body = hole.kind.symbol().apply(arguments);
                values.define(hole.symbol, Definition { parameters, body });
            }
        }
        self.holes = wanted;
        Ok(values)
    }

    fn term(&mut self, old: Term, new: Term, kind: Kind) -> Term {
        let symbol = match *old.node() {
            Node::Apply(symbol, _) if self.known.contains(&symbol) => symbol,
            _ if self.is_fixed(old) && self.path.resolve(old) == self.path.resolve(new) => {
                return old;
            }
            _ => {
                self.has_grown = true;
                self.known.push(kind.symbol());
                self.known[self.known.len() - 1]
            }
        };
        self.holes.push(Hole {
            symbol,
            kind,
            lengths: self.indices.iter().map(|(_, length)| *length).collect(),
            is_certain: self.is_certain,
        });
        let definition = self.witness(new, kind);
        self.values.define(symbol, definition);
        symbol.apply(self.indices.iter().map(|(index, _)| index.term()).collect())
    }

    /// Whether the term has the same value at every visit.
    fn is_fixed(&self, term: Term) -> bool {
        let is_index = |symbol: &Symbol| self.indices.iter().any(|(index, _)| index == symbol);
        term.symbols_since(self.mark).iter().all(is_index)
    }

    /// A hole's value, which must lie in its interval even where it has no meaning.
    fn witness(&self, value: Term, kind: Kind) -> Definition {
        let mut body = self.path.resolve(value);
        let mut parameters = Vec::new();
        for (index, _) in &self.indices {
            let parameter = Symbol::int(Interval::machine(true, 256));
            body = body.replace(index.term(), parameter.term());
            parameters.push(parameter);
        }
        if kind != Kind::Bool && !self.is_certain {
            body = kind.interval().contains(body).choose(body, Term::int(0));
        }
        Definition { parameters, body }
    }

    fn uncertainly<T>(&mut self, certain: bool, work: impl FnOnce(&mut Self) -> T) -> T {
        let before = self.is_certain;
        self.is_certain &= certain;
        let result = work(self);
        self.is_certain = before;
        result
    }

    fn each(&mut self, old: &[Value], new: &[Value]) -> Result<Rc<[Value]>, Fault> {
        old.iter().zip(new).map(|(a, b)| self.value(a, b)).collect()
    }

    fn value(&mut self, old: &Value, new: &Value) -> Result<Value, Fault> {
        if old == new && old.symbols_since(self.mark).is_empty() {
            return Ok(old.clone());
        }
        Ok(match (old, new) {
            // Any values will do for the holes of what is absent, so they stay as they are.
            (_, Value::Absent) => self.uncertainly(false, |this| this.value(old, old))?,
            (Value::Absent, _) => {
                self.has_grown = true;
                self.value(&self.detach(new), new)?
            }
            (Value::Unknown, _) => forget(old, new)?,
            (Value::Moved | Value::Maybe(..), _) | (_, Value::Moved | Value::Maybe(..)) => {
                let ((had, old), (has, new)) = (old.held(), new.held());
                let held = self.term(had, has, Kind::Bool);
                let inner = self.uncertainly(false, |this| this.value(old, new))?;
                Value::Maybe(held, inner.into())
            }
            (Value::Scalar(a, kind), Value::Scalar(b, other)) if kind == other => {
                Value::Scalar(self.term(*a, *b, *kind), *kind)
            }
            (Value::Fields(a), Value::Fields(b)) if a.len() == b.len() => {
                Value::Fields(self.each(a, b)?)
            }
            (Value::Enum(own, a), Value::Enum(other, b)) if a.len() == b.len() => {
                let plain = self.is_fixed(*own).then(|| Value::plain_tag(*own, a));
                let other = Value::plain_tag(*other, b);
                let tag = self.term(plain.unwrap_or(*own), other, Kind::UpTo(a.len() as u64 - 1));
                let variants = a.iter().zip(b.iter()).enumerate().map(|(at, (a, b))| {
                    self.uncertainly(tag == Term::int(at), |this| this.value(a, b))
                });
                Value::Enum(tag, variants.collect::<Result<_, _>>()?)
            }
            (Value::Boxed(a), Value::Boxed(b)) => Value::Boxed(self.value(a, b)?.into()),
            (Value::Shared(a), Value::Shared(b)) => Value::Shared(self.value(a, b)?.into()),
            (Value::Pointer(a), Value::Pointer(b)) => Value::Pointer(self.pointer(a, b)?.into()),
            _ if old.is_sequence() && new.is_sequence() => self.sequence(old, new)?,
            _ => {
                self.has_grown = true;
                forget(old, new)?
            }
        })
    }

    /// A value of the same form in which no hole appears, so that none is in two places.
    fn detach(&self, value: &Value) -> Value {
        let mut substitution = Substitution::default();
        for symbol in &self.known {
            let interval = symbol.interval();
            let other = interval.map_or_else(Symbol::bool, |it| Symbol::int((*it).clone()));
            substitution.set(*symbol, other.term());
        }
        value.substitute(&substitution)
    }

    fn sequence(&mut self, old: &Value, new: &Value) -> Result<Value, Fault> {
        let most = old.most().max(new.most());
        if most > old.most() {
            // The hole for the length would be too narrow.
            self.has_grown = true;
            let old = Value::tabulate(old.length()?, most, |at| old.element(at))?;
            return self.sequence(&self.detach(&old), new);
        }
        let length = self.term(old.length()?, new.length()?, Kind::UpTo(most));
        let index = Symbol::position();
        self.indices.push((index, length));
        let (a, b) = (old.element(index.term())?, new.element(index.term())?);
        let element = self.uncertainly(false, |this| this.value(&a, &b));
        self.indices.pop();
        Ok(Value::Sequence(Rc::new(Sequence {
            length,
            index,
            element: element?,
            most,
        })))
    }

    fn pointer(&mut self, old: &Pointer, new: &Pointer) -> Result<Pointer, Fault> {
        let mut targets = old.targets.clone();
        let mut selector = old.selector;
        for target in &new.targets {
            if !targets.iter().any(|own| own.is_like(target)) {
                targets.push(target.combine(target, &mut |_, _| Term::int(0)));
                (selector, self.has_grown) = (Kind::Wide.symbol().term(), true);
            }
        }
        if targets.len() as u64 > MOST_TARGETS {
            return Err(Fault::Beyond(
                "a mutable borrow that moves through a structure",
            ));
        }
        let position = |at: usize| targets.iter().position(|it| it.is_like(&new.targets[at]));
        let chosen = select(&new.cases(), |at| {
            Term::int(position(at).unwrap_or_default())
        });
        let selector = self.term(selector, chosen, Kind::UpTo(MOST_TARGETS));
        let is_only = targets.len() == 1;
        let targets = targets.iter().map(|own| {
            let other = new.targets.iter().find(|it| it.is_like(own));
            self.uncertainly(is_only, |this| {
                own.combine(other.unwrap_or(own), &mut |a, b| {
                    this.term(a, b, Kind::UpTo(u64::MAX))
                })
            })
        });
        Ok(Pointer {
            selector,
            targets: targets.collect(),
            ty: old.ty.clone(),
        })
    }
}
