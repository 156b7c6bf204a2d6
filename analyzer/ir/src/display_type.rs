//! Types and paths as text: short Rust syntax for users, and with `{:#}` every name in full.

use std::fmt::{self, Display, Formatter};

use crate::{IntType, Mutability, Name, Path, Span, TraitRef, Type};

/// Writes the items with commas between them, in the formatter's own style.
pub(crate) fn list<T: Display>(f: &mut Formatter<'_>, items: &[T]) -> fmt::Result {
    for (position, item) in items.iter().enumerate() {
        if position > 0 {
            f.write_str(", ")?;
        }
        item.fmt(f)?;
    }
    Ok(())
}

fn arguments(f: &mut Formatter<'_>, opening: &str, items: &[Type]) -> fmt::Result {
    if items.is_empty() {
        return Ok(());
    }
    f.write_str(opening)?;
    list(f, items)?;
    f.write_str(">")
}

/// A segment without the number that tells namesakes apart.
fn plain(segment: &str) -> &str {
    segment.split('#').next().unwrap_or(segment)
}

fn name(f: &mut Formatter<'_>, name: &Name) -> fmt::Result {
    if f.alternate() {
        name.fmt(f)
    } else {
        f.write_str(plain(name.last()))
    }
}

/// A function or constant: std's keep the module or type that users write before them.
fn value_name(f: &mut Formatter<'_>, name: &Name) -> fmt::Result {
    if f.alternate() {
        return name.fmt(f);
    }
    let mut segments = name.as_str().rsplit("::");
    let last = segments.next().unwrap_or_default();
    if last.starts_with('{') {
        return f.write_str("_");
    }
    match segments.next() {
        Some(owner) if name.is_std() => write!(f, "{owner}::{last}"),
        _ => f.write_str(plain(last)),
    }
}

impl Display for IntType {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        f.write_str(if self.signed { "i" } else { "u" })?;
        match self.bits {
            Some(bits) => write!(f, "{bits}"),
            None => f.write_str("size"),
        }
    }
}

impl Display for Type {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match self {
            Self::Bool => f.write_str("bool"),
            Self::Char => f.write_str("char"),
            Self::Int(int) => int.fmt(f),
            Self::Float(bits) => write!(f, "f{bits}"),
            Self::Str => f.write_str("str"),
            Self::Never => f.write_str("!"),
            Self::Tuple(items) => {
                f.write_str("(")?;
                list(f, items)?;
                f.write_str(if items.len() == 1 { ",)" } else { ")" })
            }
            Self::Array(item, length) => {
                f.write_str("[")?;
                item.fmt(f)?;
                f.write_str("; ")?;
                length.fmt(f)?;
                f.write_str("]")
            }
            Self::Slice(item) => {
                f.write_str("[")?;
                item.fmt(f)?;
                f.write_str("]")
            }
            Self::Reference(kind, target) => {
                f.write_str(match kind {
                    Mutability::Shared => "&",
                    Mutability::Mutable => "&mut ",
                })?;
                target.fmt(f)
            }
            Self::RawPointer(kind, target) => {
                f.write_str(match kind {
                    Mutability::Shared => "*const ",
                    Mutability::Mutable => "*mut ",
                })?;
                target.fmt(f)
            }
            Self::Adt(own, items) => {
                name(f, own)?;
                arguments(f, "<", items)
            }
            Self::Closure(own, items) if f.alternate() => {
                own.fmt(f)?;
                arguments(f, "<", items)
            }
            Self::Closure(..) => f.write_str("{closure}"),
            Self::Function(path) => {
                f.write_str("fn ")?;
                path.fmt(f)
            }
            Self::Associated(path) | Self::Computed(path) => path.fmt(f),
            // The type is not kept, and negative arguments are more common than those from 2^127 up.
            Self::Value(bits) => write!(f, "{}", bits.cast_signed()),
            Self::Parameter(position, text) if f.alternate() => write!(f, "{text}/{position}"),
            Self::Unknown(text) if f.alternate() => write!(f, "?({text})"),
            Self::Parameter(_, text)
            | Self::Dyn(text)
            | Self::FunctionPointer(text)
            | Self::Unknown(text) => f.write_str(text),
        }
    }
}

impl Display for TraitRef {
    /// `Self as Trait<A>`.
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let mut rest = &self.arguments[..];
        if let Some((own, others)) = rest.split_first() {
            own.fmt(f)?;
            f.write_str(" as ")?;
            rest = others;
        }
        name(f, &self.name)?;
        arguments(f, "<", rest)
    }
}

impl Display for Path {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match self {
            Self::Item(own, items) => {
                value_name(f, own)?;
                if f.alternate() {
                    arguments(f, "::<", items)?;
                }
                Ok(())
            }
            Self::Trait(owner, item, own) => {
                f.write_str("<")?;
                owner.fmt(f)?;
                write!(f, ">::{item}")?;
                if f.alternate() {
                    arguments(f, "::<", own)?;
                }
                Ok(())
            }
            Self::Constructor(ty, variant) if f.alternate() => write!(f, "<{ty:#}>::{variant}"),
            Self::Constructor(_, variant) => f.write_str(variant),
            Self::Unknown(text) if f.alternate() => write!(f, "?({text})"),
            Self::Unknown(text) => f.write_str(text),
        }
    }
}

impl Display for Span {
    /// `file:line:column`.
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}:{}", self.file, self.line, self.column)
    }
}
