//! What values of a type are made of, how large they are, and whether dropping one runs code.

use orhalt_ir::{Adt, Mutability, Name, Type};

use super::{Bindings, Typing};
use crate::index::Item;

/// The deepest that fields are followed.
const DEEPEST: usize = 12;

/// Modules of std in which no type runs a user's code, or panics, when it is dropped.
const INERT_MODULES: [&str; 8] = [
    "std::char::",
    "std::fmt::",
    "std::marker::",
    "std::model::",
    "std::num::",
    "std::string::",
    "std::time::",
    "std::array::TryFromSliceError",
];

/// Types of std whose equality, order and hash agree, given that those of their arguments do.
const STD_KEYS: [&str; 9] = [
    "std::boxed::Box",
    "std::net::IpAddr",
    "std::net::Ipv4Addr",
    "std::net::Ipv6Addr",
    "std::num::NonZero",
    "std::option::Option",
    "std::string::String",
    "std::time::Duration",
    "std::vec::Vec",
];

/// Types of std that are cloned and compared part by part, as their models have them.
const STD_PLAIN: [&str; 5] = [
    "std::boxed::Box",
    "std::option::Option",
    "std::result::Result",
    "std::string::String",
    "std::vec::Vec",
];

/// The types of std whose models hold all that a value is. Its capacity is no part of a `Vec`.
const STD_IN_FULL: [&str; 16] = [
    "std::cmp::Ordering",
    "std::cmp::Reverse",
    "std::fmt::Error",
    "std::marker::PhantomData",
    "std::net::IpAddr",
    "std::net::Ipv4Addr",
    "std::net::Ipv6Addr",
    "std::num::NonZero",
    "std::num::Wrapping",
    "std::ops::Bound",
    "std::ops::ControlFlow",
    "std::ops::Range",
    "std::option::Option",
    "std::result::Result",
    "std::string::String",
    "std::time::Duration",
];

fn is_phantom(ty: &Type) -> bool {
    ty.arguments_of("std::marker::PhantomData").is_some()
}

impl<'p> Typing<'p> {
    /// The definition of a struct or enum whose fields are known.
    pub fn adt(&self, ty: &Type) -> Option<&'p Adt> {
        match ty {
            Type::Adt(name, _) if self.contents(ty).is_none() => {
                let is_primitive = name.as_str().starts_with("std::model::");
                self.index.adt(name).filter(|_| !is_primitive)
            }
            _ => None,
        }
    }

    /// Whether the type is a model with private fields, which are not those of std.
    pub fn is_opaque(&self, ty: &Type) -> bool {
        self.adt(ty).is_some_and(|adt| {
            let mut fields = adt.variants.iter().flat_map(|variant| &variant.fields);
            adt.name.is_std() && !adt.is_enum && fields.any(|field| !field.public)
        })
    }

    /// Whether it is a tuple, struct or enum of which two values with equal fields are equal.
    pub fn is_modelled_in_full(&self, ty: &Type) -> bool {
        match ty {
            Type::Adt(name, _) => !name.is_std() || STD_IN_FULL.contains(&name.as_str()),
            _ => matches!(ty, Type::Tuple(_)),
        }
    }

    /// What a `Vec` or a `Box` holds.
    fn contents<'t>(&self, ty: &'t Type) -> Option<&'t Type> {
        let arguments = ty.arguments_of("std::vec::Vec");
        arguments.or(ty.arguments_of("std::boxed::Box"))?.first()
    }

    /// The type of the elements of an array, slice, `Vec` or `str`.
    pub fn element(&self, ty: &Type) -> Option<Type> {
        match ty {
            Type::Array(element, _) | Type::Slice(element) => Some((**element).clone()),
            Type::Str => Some(Type::Int(orhalt_ir::IntType::U8)),
            _ => ty.arguments_of("std::vec::Vec")?.first().cloned(),
        }
    }

    /// The types of the fields of a tuple, a closure, a struct, or a variant of an enum.
    pub fn fields(&self, ty: &Type, variant: usize) -> Option<Vec<Type>> {
        match ty {
            Type::Tuple(items) => Some(items.clone()),
            Type::Closure(..) => self.captures.borrow().get(ty).cloned(),
            _ if is_phantom(ty) => Some(Vec::new()),
            Type::Adt(_, arguments) => {
                let fields = self.adt(ty)?.variants.get(variant)?.fields.iter();
                Some(
                    fields
                        .map(|it| self.instantiate(&it.ty, arguments))
                        .collect(),
                )
            }
            _ => None,
        }
    }

    /// The types of all that a value owns directly, if they are known.
    fn owned(&self, ty: &Type) -> Option<Vec<Type>> {
        match ty {
            Type::Bool | Type::Char | Type::Int(_) | Type::Float(_) | Type::Str | Type::Never => {
                Some(Vec::new())
            }
            Type::Reference(..) | Type::RawPointer(..) => Some(Vec::new()),
            Type::Function(_) | Type::FunctionPointer(_) | Type::Value(_) => Some(Vec::new()),
            Type::Array(element, _) | Type::Slice(element) => Some(vec![(**element).clone()]),
            _ if self.contents(ty).is_some() => Some(vec![self.contents(ty)?.clone()]),
            Type::Adt(..) if !is_phantom(ty) => {
                let variants = 0..self.adt(ty)?.variants.len();
                let fields: Option<Vec<_>> = variants.map(|at| self.fields(ty, at)).collect();
                Some(fields?.concat())
            }
            _ => self.fields(ty, 0),
        }
    }

    /// Whether `test` says yes of the type or of one that it owns. Where it does not answer, the
    /// parts decide, and a type whose parts are unknown is a yes.
    fn may_own(&self, ty: &Type, test: &dyn Fn(&Type) -> Option<bool>) -> bool {
        const MOST_TYPES: usize = 200;
        let mut found = vec![ty.clone()];
        for at in 0..MOST_TYPES {
            let Some(ty) = found.get(at) else {
                return false;
            };
            let parts = match test(ty) {
                Some(false) => continue,
                Some(true) => None,
                None => self.owned(ty),
            };
            let Some(parts) = parts else {
                return true;
            };
            for part in parts {
                if !found.contains(&part) {
                    found.push(part);
                }
            }
        }
        true
    }

    /// Whether dropping a value may run a user's code, or panic.
    pub fn has_drop(&self, ty: &Type) -> bool {
        self.may_own(ty, &|ty| match ty {
            Type::Adt(name, arguments) if name.is_std() && self.owned(ty).is_none() => {
                let mut inert = INERT_MODULES.iter();
                let is_inert = inert.any(|module| name.as_str().starts_with(module));
                let is_plain = arguments.is_empty() || !name.as_str().starts_with("std::fmt::");
                (is_inert && is_plain).then_some(false)
            }
            Type::Adt(..) if !matches!(self.destructor(ty), Ok(None)) => Some(true),
            Type::Parameter(..) if self.implements(ty, "std::marker::Copy") => Some(false),
            _ => None,
        })
    }

    /// Whether a value may keep a mutable borrow alive.
    pub fn may_borrow(&self, ty: &Type) -> bool {
        self.may_own(ty, &|ty| match ty {
            Type::Reference(Mutability::Mutable, _) | Type::RawPointer(..) => Some(true),
            Type::Adt(name, _) if name.as_str().starts_with("std::model::") => Some(false),
            _ => None,
        })
    }

    /// Whether a value may hold, or refer to, a struct that has an invariant.
    pub fn may_reach_invariant(&self, ty: &Type) -> bool {
        let has_invariant = |it: &Adt| it.guards.iter().any(|it| it.is_invariant);
        self.may_hold(ty, &|name| self.index.adt(name).is_some_and(has_invariant))
    }

    /// Whether a value may hold, or refer to, a struct or enum of whose name the test says yes.
    pub fn may_hold(&self, ty: &Type, test: &dyn Fn(&Name) -> bool) -> bool {
        self.may_hold_within(ty, test, DEEPEST)
    }

    fn may_hold_within(&self, ty: &Type, test: &dyn Fn(&Name) -> bool, depth: usize) -> bool {
        self.may_own(ty, &|ty| match ty {
            Type::Reference(_, target) => {
                Some(depth == 0 || self.may_hold_within(target, test, depth - 1))
            }
            Type::Adt(name, _) if name.as_str().starts_with("std::model::") => Some(false),
            Type::Adt(name, _) if test(name) => Some(true),
            _ => None,
        })
    }

    /// Whether `clone` is known to give an equal value, and to do nothing else.
    pub fn clones_exactly(&self, ty: &Type) -> bool {
        !self.may_own(ty, &|ty| match ty {
            Type::Adt(name, _) if name.as_str().starts_with("std::model::") => Some(false),
            Type::Adt(name, _) if !name.is_std() => {
                (!self.derives("std::clone::Clone", std::slice::from_ref(ty))).then_some(true)
            }
            _ => None,
        })
    }

    /// Whether the type is made of integers, `bool`, `char` and text, and its impl of this trait is
    /// std's or a derived one at every level.
    pub fn is_plain(&self, ty: &Type, by: &'static str) -> bool {
        if let Some(known) = self.plain.borrow().get(&(ty.clone(), by)) {
            return *known;
        }
        let operands = if by == "std::cmp::PartialEq" { 2 } else { 1 };
        let is_plain = !self.may_own(ty, &|ty| match ty {
            Type::Bool | Type::Char | Type::Int(_) | Type::Str => Some(false),
            Type::Array(..) | Type::Slice(_) | Type::Tuple(_) => None,
            Type::Adt(name, _) if name.is_std() => {
                (!STD_PLAIN.contains(&name.as_str())).then_some(true)
            }
            Type::Adt(..) => (!self.derives(by, &vec![ty.clone(); operands])).then_some(true),
            _ => Some(true),
        });
        self.plain.borrow_mut().insert((ty.clone(), by), is_plain);
        is_plain
    }

    /// Whether what a value owns is known not to change behind a shared reference. A cell has no
    /// model, so its fields are unknown, and it counts as holding a mutable borrow.
    pub fn is_immutable(&self, ty: &Type) -> bool {
        !self.may_borrow(ty)
    }

    /// Whether a map that finds its keys by the trait `by` is known to find exactly the equal ones,
    /// and to run no code of a user's on them, not even to drop one.
    pub fn is_key(&self, ty: &Type, by: &str) -> bool {
        self.is_key_within(ty, by, DEEPEST) && !self.has_drop(ty)
    }

    fn is_key_within(&self, ty: &Type, by: &str, depth: usize) -> bool {
        let are_keys =
            |parts: &[Type]| parts.iter().all(|it| self.is_key_within(it, by, depth - 1));
        match ty {
            _ if depth == 0 => false,
            Type::Bool | Type::Char | Type::Int(_) | Type::Str => true,
            Type::Reference(Mutability::Shared, part)
            | Type::Array(part, _)
            | Type::Slice(part) => self.is_key_within(part, by, depth - 1),
            Type::Tuple(parts) => are_keys(parts),
            Type::Adt(name, parts) if name.is_std() => {
                STD_KEYS.contains(&name.as_str()) && are_keys(parts)
            }
            Type::Adt(..) => {
                self.derives("std::cmp::PartialEq", &[ty.clone(), ty.clone()])
                    && self.derives(by, std::slice::from_ref(ty))
                    && self.owned(ty).is_some_and(|it| are_keys(&it))
            }
            _ => false,
        }
    }

    /// The type's own `drop`, with its arguments. An error means that it cannot be told.
    #[expect(clippy::result_unit_err, reason = "there is one way to fail")]
    pub fn destructor(&self, ty: &Type) -> Result<Option<(Item<'p>, Vec<Type>)>, ()> {
        let Type::Adt(name, _) = ty else {
            return Ok(None);
        };
        for found in self.index.impls("std::ops::Drop") {
            match found.implements.arguments.first() {
                Some(Type::Adt(other, _)) if other != name => {}
                Some(pattern @ Type::Adt(..)) => {
                    let mut bindings = Bindings::trusting(found.generics.parameters.len());
                    let item = found.functions.get("drop");
                    let item = item.and_then(|name| self.index.function(name));
                    let item = item.filter(|_| bindings.matches(pattern, ty)).ok_or(())?;
                    return Ok(Some((item, bindings.arguments())));
                }
                _ if name.is_std() => {}
                _ => return Err(()),
            }
        }
        Ok(None)
    }

    /// Whether the type is known to be `Sized`, without regard to bounds.
    pub(super) fn has_size(&self, ty: &Type) -> bool {
        let mut ty = ty.clone();
        for _ in 0..DEEPEST {
            let last = match &ty {
                Type::Str | Type::Slice(_) | Type::Dyn(_) | Type::Unknown(_) => return false,
                Type::Parameter(..) => {
                    let is_size = |name: &str| name == "std::marker::Sized";
                    return (self.assumed.iter().map(|bound| &bound.required))
                        .any(|it| is_size(it.name.as_str()) && it.arguments == [ty.clone()]);
                }
                Type::Adt(name, _) if name.is_std() => {
                    return !matches!(name.last(), "Path" | "OsStr" | "CStr" | "ByteStr");
                }
                Type::Adt(..) => match self.adt(&ty) {
                    Some(adt) if adt.is_enum => None,
                    Some(_) => self.fields(&ty, 0).and_then(|mut fields| fields.pop()),
                    None => return false,
                },
                _ => None,
            };
            match last {
                Some(last) => ty = last,
                None => return true,
            }
        }
        false
    }

    /// Bounds on the size of a value in bytes.
    pub fn size(&self, ty: &Type) -> (u128, u128) {
        self.size_within(ty, DEEPEST)
    }

    fn size_within(&self, ty: &Type, depth: usize) -> (u128, u128) {
        /// The most that padding or a tag adds to a field, without `repr(align)`.
        const SLACK: u128 = 16;
        let word = u128::from(self.index.target.pointer_bits / 8);
        let unknown = (0, self.largest_object());
        let exactly = |size| (size, size);
        let sum = |fields: Vec<Type>| {
            let sizes = fields.iter().map(|it| self.size_within(it, depth - 1));
            sizes.fold((0, 0), |all, it| (all.0 + it.0, all.1 + it.1 + SLACK))
        };
        let (least, most) = match ty {
            _ if depth == 0 => unknown,
            Type::Bool => exactly(1),
            Type::Char => exactly(4),
            Type::Int(int) => exactly(int.bits.map_or(word, |bits| u128::from(bits / 8))),
            Type::Float(bits) => exactly(u128::from(bits / 8)),
            Type::Reference(..) | Type::RawPointer(..) => (word, 2 * word),
            Type::Array(element, length) => match (self.size_within(element, depth - 1), &**length)
            {
                ((least, most), Type::Value(count)) => (least * count, most * count),
                _ => unknown,
            },
            Type::Tuple(items) => sum(items.clone()),
            _ if self.contents(ty).is_some() => (word, 3 * word),
            // A model's fields are not those of std, and a user's type may have any alignment.
            Type::Adt(name, _) => match (self.adt(ty), self.fields(ty, 0)) {
                (Some(adt), Some(fields)) if !adt.is_enum && !name.is_std() => {
                    (sum(fields).0, unknown.1)
                }
                (Some(_), _) if self.has_two_values(ty) => (1, unknown.1),
                _ => unknown,
            },
            _ => unknown,
        };
        (least.min(unknown.1), most.min(unknown.1))
    }

    /// Whether the type is a `String`, or an enum with two variants that plainly have values.
    fn has_two_values(&self, ty: &Type) -> bool {
        let is_plain = |ty: &Type| {
            matches!(ty, Type::Bool | Type::Char | Type::Int(_) | Type::Float(_))
                || ty.arguments_of("std::string::String").is_some()
        };
        let variants = 0..self.adt(ty).map_or(0, |adt| adt.variants.len());
        let fields = variants.filter_map(|at| self.fields(ty, at));
        is_plain(ty) || fields.filter(|it| it.iter().all(is_plain)).count() >= 2
    }

    /// `isize::MAX`.
    fn largest_object(&self) -> u128 {
        (1 << (self.index.target.pointer_bits - 1)) - 1
    }

    /// The most elements of this type that a sequence can hold.
    pub fn most_elements(&self, element: &Type) -> u128 {
        let most = self.largest_object();
        most.checked_div(self.size(element).0)
            .unwrap_or(2 * most + 1)
    }
}
