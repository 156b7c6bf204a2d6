//! What is known of one value.
//!
//! Nothing behind interior mutability is ever known, so a shared reference is a copy of its target.

use std::collections::BTreeMap;
use std::rc::Rc;
use std::sync::Arc;

use orhalt_ir::Type;

pub type Symbol = u32;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Value {
    /// Nothing is there.
    Moved,
    /// One value that is not known, and is the same wherever the symbol stands. It holds no watched
    /// mutex or guard, and no `dyn` value or function pointer that could fire an event.
    Symbol(Symbol),
    /// An integer, `bool` or `char`.
    Number(i128),
    /// A `str`, or the `String` or path that is written so.
    Text(Arc<[u8]>),
    /// A tuple, struct or closure.
    Fields(Rc<[Value]>),
    Variant(Arc<str>, Rc<[Value]>),
    /// An array, slice or `Vec`.
    List(Rc<[Value]>),
    /// A slice or `Vec` of any length, each of whose elements is like one of these.
    Many(Rc<[Value]>),
    /// Stands for symbols within [`Value::Many`], with what is known of them and the chosen value.
    Blank(Option<(Class, bool)>),
    Shared(Rc<Value>),
    /// A `&mut`.
    Pointer(Pointer),
    Boxed(Rc<Value>),
    /// A pointer to `dyn`, or a function pointer, with what it was made from.
    Erased(Rc<Origin>, Rc<Value>),
    /// The watched mutex at this position, and a guard of it.
    Mutex(usize),
    Guard(usize),
}

/// The types whose values are compared with the chosen value alike, such as `String` and `&str`.
pub type Class = usize;

#[derive(Debug, PartialEq, Eq, Hash)]
pub struct Origin {
    pub ty: Type,
    /// Whether using the value may fire an event.
    pub matters: bool,
}

/// A cell of a frame, and the positions of the parts that lead into it.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Pointer {
    pub frame: usize,
    pub cell: usize,
    pub path: Vec<usize>,
}

impl Pointer {
    pub fn to(frame: usize, cell: usize) -> Self {
        let path = Vec::new();
        Self { frame, cell, path }
    }

    pub fn part(mut self, position: usize) -> Self {
        self.path.push(position);
        self
    }
}

impl Value {
    pub fn unit() -> Self {
        Self::Fields(Rc::new([]))
    }

    pub fn bool(holds: bool) -> Self {
        Self::Number(holds.into())
    }

    pub fn variant(name: &str, fields: impl Into<Rc<[Self]>>) -> Self {
        Self::Variant(name.into(), fields.into())
    }

    pub fn shared(self) -> Self {
        Self::Shared(self.into())
    }

    pub fn number(&self) -> Option<i128> {
        match self {
            Self::Number(number) => Some(*number),
            _ => None,
        }
    }

    pub fn index(&self) -> Option<usize> {
        self.number()?.try_into().ok()
    }

    pub fn parts(&self) -> &[Self] {
        match self {
            Self::Fields(all) | Self::Variant(_, all) | Self::List(all) | Self::Many(all) => all,
            Self::Shared(one) | Self::Boxed(one) | Self::Erased(_, one) => {
                std::slice::from_ref(one)
            }
            _ => &[],
        }
    }

    /// The parts that a pointer can lead to.
    pub fn parts_mut(&mut self) -> &mut [Self] {
        match self {
            Self::Fields(all) | Self::Variant(_, all) | Self::List(all) => Rc::make_mut(all),
            Self::Boxed(one) | Self::Erased(_, one) => std::slice::from_mut(Rc::make_mut(one)),
            _ => &mut [],
        }
    }

    /// The value with the parts that `change` replaces, if it replaces any.
    pub fn with_parts(&self, mut change: impl FnMut(usize, &Self) -> Option<Self>) -> Option<Self> {
        let mut parts: Option<Vec<Self>> = None;
        for (position, part) in self.parts().iter().enumerate() {
            if let Some(new) = change(position, part) {
                parts.get_or_insert_with(|| self.parts().to_vec())[position] = new;
            }
        }
        let mut parts = parts?;
        Some(match self {
            Self::Fields(_) => Self::Fields(parts.into()),
            Self::Variant(name, _) => Self::Variant(name.clone(), parts.into()),
            Self::List(_) => Self::List(parts.into()),
            Self::Many(_) => Self::many(parts),
            Self::Shared(_) => parts.pop()?.shared(),
            Self::Erased(origin, _) => Self::Erased(origin.clone(), parts.pop()?.into()),
            _ => Self::Boxed(parts.pop()?.into()),
        })
    }

    pub fn many(elements: impl IntoIterator<Item = Self>) -> Self {
        let mut distinct = Vec::new();
        for element in elements {
            if !distinct.contains(&element) {
                distinct.push(element);
            }
        }
        Self::Many(distinct.into())
    }

    /// The value with all that `change` replaces at any depth, if it replaces anything.
    pub fn changed(&self, change: &mut dyn FnMut(&Self) -> Option<Self>) -> Option<Self> {
        change(self).or_else(|| self.with_parts(|_, part| part.changed(change)))
    }

    pub fn map(&self, change: &mut dyn FnMut(&Self) -> Option<Self>) -> Self {
        self.changed(change).unwrap_or_else(|| self.clone())
    }

    pub fn any(&self, test: &mut dyn FnMut(&Self) -> bool) -> bool {
        test(self) || self.parts().iter().any(|part| part.any(test))
    }

    /// Whether losing sight of it could hide an event. Pointers are not followed.
    pub fn is_tracked(&self) -> bool {
        self.any(&mut |it| match it {
            Self::Erased(origin, _) => origin.matters,
            _ => matches!(it, Self::Mutex(_) | Self::Guard(_)),
        })
    }

    pub fn has_pointer(&self) -> bool {
        self.any(&mut |it| matches!(it, Self::Pointer(_)))
    }

    /// Whether code that cannot fire events can do nothing with it that shows elsewhere.
    pub fn is_data(&self) -> bool {
        !self.is_tracked() && !self.has_pointer()
    }

    /// Whether the two differ at a place where both are known.
    pub fn differs(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Number(_), Self::Number(_)) | (Self::Text(_), Self::Text(_)) => self != other,
            (Self::Variant(one, _), Self::Variant(other, _)) if one != other => true,
            (Self::List(one), Self::List(other)) if one.len() != other.len() => true,
            (Self::Many(_), _) | (_, Self::Many(_)) => false,
            _ => (self.parts().iter().zip(other.parts())).any(|(one, other)| one.differs(other)),
        }
    }
}

/// Numbers the symbols from `first` on in the order in which they are met.
pub struct Numbering {
    first: Symbol,
    numbers: BTreeMap<Symbol, Symbol>,
}

impl Numbering {
    pub fn from(first: Symbol) -> Self {
        let numbers = BTreeMap::new();
        Self { first, numbers }
    }

    pub fn apply(&mut self, value: &Value) -> Value {
        value.map(&mut |it| match it {
            Value::Symbol(old) if *old >= self.first => {
                let next = self.first + self.numbers.len() as Symbol;
                Some(Value::Symbol(*self.numbers.entry(*old).or_insert(next)))
            }
            _ => None,
        })
    }

    /// Whether the value has a symbol that has not been met.
    pub fn misses(&self, value: &Value) -> bool {
        value.any(&mut |it| {
            matches!(it, Value::Symbol(it) if *it >= self.first && !self.numbers.contains_key(it))
        })
    }
}
