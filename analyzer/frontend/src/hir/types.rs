//! Types as the user wrote them, with their names resolved.

use std::cell::Cell;
use std::sync::Arc;

use orhalt_ir::{IntType, Mutability, Path, TraitRef, Type};
use rustc_hash::FxHashMap;

use super::generics::Scope;
use super::{Items, Outline};
use crate::names::Names;
use crate::text::{Definition, Node, plain};

/// How deep `T::A` may refer to bounds that themselves hold such a type.
const DEPTH_LIMIT: u32 = 4;

/// Turns the parts of items into IR.
pub(crate) struct Lowering<'a> {
    pub items: &'a Items<'a>,
    pub names: &'a Names,
    /// The shapes of std, of the crates that were read before, and of this one.
    pub outline: Outline,
    /// The value of each unnamed constant that is a single literal.
    literals: FxHashMap<u32, u128>,
    depth: Cell<u32>,
}

fn unknown(text: &str) -> Type {
    Type::Unknown(text.into())
}

fn mutability(pointee: &Node<'_>) -> Mutability {
    match pointee.field("mutbl").text {
        "Mut" => Mutability::Mutable,
        _ => Mutability::Shared,
    }
}

fn primitive(node: &Node<'_>) -> Option<Type> {
    // Older compilers capitalise the name.
    let name = node.at(0).text.to_ascii_lowercase();
    Some(match node.head {
        "Bool" => Type::Bool,
        "Char" => Type::Char,
        "Str" => Type::Str,
        "Int" | "Uint" => Type::Int(IntType::from_name(&name)?),
        "Float" => Type::Float(name.strip_prefix('f')?.parse().ok()?),
        _ => return None,
    })
}

/// The item that a path resolved to.
pub(super) fn resolved(path: &Node<'_>) -> Option<Definition> {
    Definition::find(path.field("res").children.last()?.text)
}

/// The segment this far from a path's end.
pub(super) fn segment<'a>(path: &'a Node<'a>, from_end: usize) -> &'a Node<'a> {
    let segments = path.field("segments");
    segments.at(segments.children.len().wrapping_sub(from_end + 1))
}

impl<'a> Lowering<'a> {
    pub fn new(
        items: &'a Items<'a>,
        names: &'a Names,
        outline: Outline,
        literals: FxHashMap<u32, u128>,
    ) -> Self {
        Self {
            items,
            names,
            outline,
            literals,
            depth: Cell::new(0),
        }
    }

    pub(super) fn ty(&self, node: &'a Node<'a>, scope: &Scope<'a>) -> Type {
        let kind = node.field("kind");
        let inner = |node| Arc::new(self.ty(node, scope));
        let pointee = kind.child("MutTy");
        match kind.head {
            "Never" => Type::Never,
            "Slice" => Type::Slice(inner(kind.at(0))),
            "Array" => Type::Array(inner(kind.at(0)), self.constant(kind.at(1), scope).into()),
            "Ref" => Type::Reference(mutability(pointee), inner(pointee.field("ty"))),
            "Ptr" => Type::RawPointer(mutability(pointee), inner(pointee.field("ty"))),
            "Tup" => {
                let items = kind.at(0).children.iter();
                Type::Tuple(items.map(|item| self.ty(item, scope)).collect())
            }
            "FnPtr" | "BareFn" => Type::FunctionPointer("fn(..)".into()),
            "TraitObject" => {
                let first = resolved(kind.at(0).at(0).field("trait_ref").field("path"));
                let name = first.as_ref().map_or("_", Definition::name);
                Type::Dyn(format!("dyn {name}").into())
            }
            "OpaqueDef" => unknown("impl Trait"),
            "Path" => self.path(kind.at(0), scope).unwrap_or_else(|| unknown("_")),
            _ => unknown("_"),
        }
    }

    pub(super) fn constant(&self, node: &'a Node<'a>, scope: &Scope<'a>) -> Type {
        let kind = node.field("kind");
        let read = match kind.head {
            "Path" => self.path(kind.at(0), scope),
            "Anon" => Definition::find(kind.at(0).field("def_id").text).map(|constant| {
                match constant.local.and_then(|it| self.literals.get(&it)) {
                    Some(bits) => Type::Value(*bits),
                    None => Type::Computed(Path::Item(self.names.of(&constant), Vec::new()).into()),
                }
            }),
            _ => None,
        };
        read.unwrap_or_else(|| unknown("_"))
    }

    /// The type and const arguments that are written on a segment.
    fn arguments(&self, segment: &'a Node<'a>, scope: &Scope<'a>) -> Vec<Type> {
        let written = &segment.field("args").at(0).field("args").children;
        let read = written.iter().filter_map(|argument| match argument.head {
            "Lifetime" => None,
            "Type" => Some(self.ty(argument.at(0), scope)),
            "Const" => Some(self.constant(argument.at(0), scope)),
            _ => Some(unknown("_")),
        });
        read.collect()
    }

    /// The trait at this path, for the given `Self`.
    pub(super) fn trait_ref(
        &self,
        path: &'a Node<'a>,
        own: Type,
        scope: &Scope<'a>,
    ) -> Option<TraitRef> {
        let name = self.names.of(&resolved(path)?);
        let arguments = [vec![own], self.arguments(segment(path, 0), scope)].concat();
        Some(self.outline.trait_ref(name, arguments))
    }

    fn path(&self, qualified: &'a Node<'a>, scope: &Scope<'a>) -> Option<Type> {
        if qualified.head == "TypeRelative" {
            return self.relative(qualified.at(0), qualified.at(1), scope);
        }
        let path = qualified.child("Path");
        let resolution = path.field("res");
        match resolution.head {
            "PrimTy" => return primitive(resolution.at(0)),
            "SelfTyParam" | "SelfTyAlias" => return self.self_type(scope),
            _ => {}
        }
        let item = resolved(path)?;
        let name = self.names.of(&item);
        let arguments = self.arguments(segment(path, 0), scope);
        match resolution.at(0).head {
            "TyParam" | "ConstParam" => scope.parameter(item.local?),
            "Struct" | "Enum" | "Union" => Some(self.outline.adt(name, arguments)),
            "Const" => Some(Type::Computed(Path::Item(name, arguments).into())),
            "TyAlias" => {
                let shape = self.outline.shapes.get(&name);
                Some(match shape.and_then(|shape| shape.expansion.as_ref()) {
                    Some(ty) => ty.substitute(&self.outline.complete(&name, arguments)),
                    None => unknown(item.name()),
                })
            }
            "AssocTy" => {
                let own = self.ty(qualified.at(0).some()?, scope);
                let others = self.arguments(segment(path, 1), scope);
                let name = self.names.of_parent(&item);
                let owner = self.outline.trait_ref(name, [vec![own], others].concat());
                let path = Path::Trait(owner, item.name().into(), arguments);
                Some(Type::Associated(path.into()))
            }
            _ => None,
        }
    }

    /// Runs `read` unless too many such reads are under way, as in `T: Add<T::A>`.
    fn guarded<T>(&self, read: impl FnOnce() -> Option<T>) -> Option<T> {
        let depth = self.depth.get();
        self.depth.set(depth + 1);
        let result = if depth < DEPTH_LIMIT { read() } else { None };
        self.depth.set(depth);
        result
    }

    pub(super) fn self_type(&self, scope: &Scope<'a>) -> Option<Type> {
        let outermost = scope.items.first()?;
        match outermost.kind.head {
            "Trait" => Some(Type::Parameter(0, "Self".into())),
            "Impl" => self.guarded(|| Some(self.ty(outermost.self_type(), scope))),
            _ => Some(Type::Adt(
                self.names.of(&outermost.definition),
                scope.identity(),
            )),
        }
    }

    /// The trait that the scope belongs to or implements.
    pub(super) fn own_trait(&self, scope: &Scope<'a>) -> Option<TraitRef> {
        let outermost = scope.items.first()?;
        if outermost.kind.head == "Trait" {
            return Some(TraitRef {
                name: self.names.of(&outermost.definition),
                arguments: self.scope(outermost).identity(),
            });
        }
        self.trait_ref(outermost.implemented()?, self.self_type(scope)?, scope)
    }

    /// `T::A`. The compiler accepted it, so exactly one bound of `T` provides `A`.
    fn relative(&self, base: &'a Node<'a>, last: &'a Node<'a>, scope: &Scope<'a>) -> Option<Type> {
        let name = plain(last.field("ident").text);
        let written = |ty: &'a Node<'a>| ty.field("kind").at(0).child("Path").field("res");
        let resolution = written(base);
        let declarer = self.guarded(|| {
            if resolution.head.starts_with("SelfTy") {
                let own = self.own_trait(scope);
                let found = own.and_then(|own| self.outline.declarer(&own, name));
                if found.is_some() || resolution.head == "SelfTyAlias" {
                    return found;
                }
            }
            let own = self.ty(base, scope);
            scope
                .predicates()
                .filter(|it| written(it.field("bounded_ty")).text == resolution.text)
                .flat_map(|predicate| &predicate.field("bounds").children)
                .map(|bound| bound.at(0).field("trait_ref").field("path"))
                .find_map(|path| {
                    // Only the bound that provides the name is read, since another may mention it.
                    let bare = TraitRef {
                        name: self.names.of(&resolved(path)?),
                        arguments: Vec::new(),
                    };
                    self.outline.declarer(&bare, name)?;
                    let bound = self.trait_ref(path, own.clone(), scope)?;
                    self.outline.declarer(&bound, name)
                })
        })?;
        let path = Path::Trait(declarer, name.into(), self.arguments(last, scope));
        Some(Type::Associated(path.into()))
    }
}
