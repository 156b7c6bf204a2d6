//! Printed paths, and the types and traits behind them.

use orhalt_ir::{Name, TraitRef, Type};

use super::{Dialect, Reader, only};
use crate::text::{Cursor, Definition, plain};

/// A path in Rust syntax.
#[derive(Clone, Debug)]
pub(crate) struct PrintedPath<'t> {
    pub segments: Vec<Segment<'t>>,
    pub text: &'t str,
}

/// One step of a path.
#[derive(Clone, Debug)]
pub(crate) enum Segment<'t> {
    /// `name::<A, B>` or `{closure#0}`.
    Named(&'t str, Vec<Type>),
    /// `<T as Trait>` or `<T>`.
    Qualified(Type, Option<PrintedPath<'t>>),
    /// `<impl Trait for T>` or `<impl T>`; without a type, `<impl at file:1:2: 3:4>`.
    Impl(Option<Type>),
}

impl<'t> Segment<'t> {
    pub fn name(&self) -> Option<&'t str> {
        match self {
            Self::Named(name, _) => Some(name),
            _ => None,
        }
    }

    pub fn arguments(&self) -> &[Type] {
        match self {
            Self::Named(_, arguments) => arguments,
            _ => &[],
        }
    }
}

impl Reader<'_> {
    /// Reads a path.
    pub fn path<'t>(&self, cursor: &mut Cursor<'t>, dialect: Dialect) -> Option<PrintedPath<'t>> {
        let start = cursor.rest();
        let mut segments = Vec::new();
        loop {
            segments.push(self.segment(cursor, dialect)?);
            if !cursor.eat("::") {
                let text = start[..start.len() - cursor.0.len()].trim_ascii_end();
                return Some(PrintedPath { segments, text });
            }
        }
    }

    fn segment<'t>(&self, cursor: &mut Cursor<'t>, dialect: Dialect) -> Option<Segment<'t>> {
        if cursor.eat("<impl at ") {
            cursor.0 = cursor.0.split_once('>')?.1;
            return Some(Segment::Impl(None));
        }
        let header = cursor.attempt(|cursor| {
            cursor.expect("<impl ")?;
            let mut ty = self.ty(cursor, Dialect::Mir)?;
            if cursor.eat("for ") {
                ty = self.ty(cursor, Dialect::Mir)?;
            }
            cursor.expect(">")?;
            Some(Segment::Impl(Some(ty)))
        });
        if header.is_some() {
            return header;
        }
        if cursor.eat("<") {
            let ty = self.ty(cursor, Dialect::Mir)?;
            let owner = match cursor.eat("as ") {
                true => Some(self.path(cursor, Dialect::Mir)?),
                false => None,
            };
            cursor.expect(">")?;
            return Some(Segment::Qualified(ty, owner));
        }
        let name = if cursor.sees("{") {
            let rest = cursor.rest();
            let (name, rest) = rest.split_at(rest.find('}')? + 1);
            cursor.0 = rest;
            name
        } else {
            cursor.word()?
        };
        // `::<impl T>::f` is a segment of its own, unlike the argument in `f::<impl Copy>`.
        let is_impl = cursor.0.starts_with("::<impl ") && {
            let mut ahead = Cursor(&cursor.0[3..]);
            let inside = ahead.balanced(&[","]);
            ahead.sees(">::") && !self.is_impl_trait(inside, name)
        };
        let mut arguments = Vec::new();
        if !is_impl && (cursor.eat("::<") || (cursor.0.starts_with('<') && cursor.eat("<"))) {
            arguments = self.arguments(cursor, ">", dialect)?;
        }
        Some(Segment::Named(name, arguments))
    }

    /// Whether `owner::<impl X>::item` gives a type its argument, and is no impl inside a module.
    fn is_impl_trait(&self, inside: &str, owner: &str) -> bool {
        self.parameter(inside).is_some()
            || owner.starts_with(char::is_uppercase)
            || !self.names.local_types(owner).is_empty()
    }

    /// Whether the compiler could print this item of the crate with these segments.
    pub fn could_print(&self, item: &Definition, segments: &[Segment<'_>]) -> bool {
        let shown = item.shown_segments();
        // What is inside a default method is printed under `<Self as Trait>`.
        if let [Segment::Qualified(_, Some(owner)), rest @ ..] = segments
            && item.name().starts_with('{')
            && self.could_print(item, &[&owner.segments, rest].concat())
        {
            return true;
        }
        let last_impl = shown.iter().rposition(|it| it.starts_with("{impl#"));
        let tail = &shown[last_impl.map_or(0, |position| position + 1)..];
        let Some(split) = segments.len().checked_sub(tail.len()) else {
            return false;
        };
        let (front, back) = segments.split_at(split);
        let same = back.iter().zip(tail).all(|(a, b)| a.name() == Some(b));
        same && match (last_impl, front.last()) {
            (None, None) => true,
            (Some(_), Some(printed)) => {
                let start = item.path.rfind("{impl#").unwrap_or_default();
                let length = item.path[start..].find('}').map_or(0, |it| it + 1);
                self.could_be_impl(&item.path[..start + length], printed)
            }
            _ => false,
        }
    }

    /// Whether the impl with this definition could be printed as this segment.
    fn could_be_impl(&self, definition: &str, printed: &Segment<'_>) -> bool {
        let Some(actual) = self.outline.impl_types.get(definition) else {
            return true;
        };
        match printed {
            Segment::Qualified(Type::Adt(name, _), _) | Segment::Impl(Some(Type::Adt(name, _))) => {
                name.last().split('#').any(|part| part == actual)
            }
            Segment::Named(name, _) => plain(name) == actual,
            _ => true,
        }
    }

    /// Every type, trait or variant that these segments could stand for.
    pub fn meanings(&self, segments: &[Segment<'_>]) -> Vec<&Definition> {
        let last = segments.last().and_then(Segment::name).unwrap_or_default();
        let local = self.names.local_types(last).iter();
        let mut found: Vec<_> = local.filter(|it| self.could_print(it, segments)).collect();
        let words: Option<Vec<_>> = segments.iter().map(Segment::name).collect();
        let foreign = words.and_then(|words| self.names.foreign.items.get(&words.join("::")));
        found.extend(foreign.into_iter().flatten());
        found
    }

    /// The name of the type or trait that these segments stand for.
    pub fn type_name(&self, segments: &[Segment<'_>]) -> Option<Name> {
        let meanings = self.meanings(segments);
        let mut names: Vec<_> = meanings.iter().map(|it| self.names.of(it)).collect();
        names.dedup();
        only(names)
    }

    /// The variant that this path builds, where it builds a value of `adt`; `Some(None)` for a struct.
    pub fn variant(&self, path: &PrintedPath<'_>, adt: &Name) -> Option<Option<String>> {
        let (last, front) = path.segments.split_last()?;
        let is_adt = |item: &Definition| self.names.of(item) == *adt;
        let whole = self.meanings(&path.segments);
        if whole.iter().any(|it| is_adt(it)) {
            return Some(None);
        }
        if self.meanings(front).into_iter().any(is_adt) {
            return Some(Some(last.name()?.to_owned()));
        }
        // A variant that another crate re-exports, perhaps under another name.
        let variant = only(whole.iter().filter(|it| self.names.of_parent(it) == *adt))?;
        Some(Some(variant.name().to_owned()))
    }

    /// The trait of `<T as Trait<A>>`, from the text alone.
    pub(super) fn trait_ref(&self, own: &Type, path: &PrintedPath<'_>) -> Option<TraitRef> {
        let others = path.segments.last()?.arguments();
        let arguments = [std::slice::from_ref(own), others].concat();
        Some((self.outline).trait_ref(self.type_name(&path.segments)?, arguments))
    }
}
