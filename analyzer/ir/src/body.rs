//! Function bodies: control-flow graphs of the paths that do not unwind.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::{Mutability, Name, Path, Span, Type};

/// A variable or temporary. Local 0 is the return value, and the parameters follow it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Local(pub u32);

/// A basic block. Execution starts at block 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct BlockId(pub u32);

/// Safe code that the borrow checker accepted. The prover's soundness rests on both.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Body {
    pub parameter_count: u32,
    pub locals: Vec<LocalDeclaration>,
    pub blocks: Vec<Block>,
}

/// The type of a local, and its name if the user gave it one.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct LocalDeclaration {
    pub ty: Type,
    pub name: Option<Arc<str>>,
}

/// Statements that run in order, then a jump.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Block {
    pub statements: Vec<Statement>,
    pub terminator: Terminator,
    /// The terminator's source.
    pub span: Span,
}

/// A step that cannot fail.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[expect(clippy::large_enum_variant, reason = "assignments are the common case")]
pub enum Statement {
    /// Overwrites the place, without dropping what it held.
    Assign(Place, Rvalue, Span),
    /// The local's scope ends; it holds nothing from here on.
    Dead(Local),
}

/// A local, or a part of what it holds or points to.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Place {
    pub local: Local,
    pub projections: Vec<Projection>,
}

/// One step from a place to a part of it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Projection {
    /// Through a reference or a `Box`.
    Deref,
    /// A field of a struct, tuple or closure, or of the variant chosen just before; with its type.
    Field(u32, Type),
    /// The enum as the variant of this name, which it is known to be.
    Variant(Arc<str>),
    /// The element at the index in this local, which is known to be in bounds.
    Index(Local),
    /// The element this far from the start, or at `length - offset`.
    Element { offset: u64, from_end: bool },
    /// The elements from `from` up to `to`, or up to `length - to`.
    Subslice { from: u64, to: u64, from_end: bool },
}

/// A value that is ready to use.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Operand {
    Copy(Place),
    /// Leaves the place empty, so that a later drop of it does nothing.
    Move(Place),
    Constant(Constant, Type),
}

/// A value that is written in the program.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Constant {
    /// An integer, float, `bool` or `char`, as bits. Those beyond the type's width are ignored.
    Scalar(u128),
    /// A string or byte-string literal, with its reference.
    Bytes(Arc<[u8]>),
    /// The only value of its type: `()` or a function.
    Unit,
    /// The value of a named, associated or inline constant.
    Named(Path),
    /// A shared reference to the static whose initialiser is the function of this name.
    Static(Name),
    /// The value of a const parameter, which this [`Type::Parameter`] names.
    Parameter(Type),
    /// The condition of a `debug_assert!` in a profile that has them on. A proof must hold whether
    /// or not the assertion runs.
    DebugAssertions,
    /// Any value of its type, such as a C string. The text is a lowercase
    /// noun phrase for messages.
    Unknown(Arc<str>),
}

/// A computation without effects.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Rvalue {
    Use(Operand),
    /// An array of copies; the destination's type gives the length.
    Repeat(Operand),
    Borrow(Mutability, Place),
    /// Integers wrap, and a shift takes its count modulo the width. A divisor is known to be valid.
    Binary(BinaryOperator, Operand, Operand),
    /// The pair of the wrapped sum, difference or product and whether it overflowed.
    Overflowing(BinaryOperator, Operand, Operand),
    Not(Operand),
    /// Wraps.
    Negate(Operand),
    /// The length of an array or slice.
    Length(Place),
    /// An enum's discriminant, in the destination's type.
    Discriminant(Place),
    /// A conversion to the destination's type.
    Cast(Cast, Operand),
    /// A tuple, array, struct or closure of the destination's type, from its parts in order.
    Aggregate(Vec<Operand>),
    /// The variant of this name of the destination's enum, from its fields in order.
    Variant(Arc<str>, Vec<Operand>),
}

/// An operator on two primitives.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum BinaryOperator {
    Add,
    Subtract,
    Multiply,
    Divide,
    Remainder,
    And,
    Or,
    Xor,
    ShiftLeft,
    ShiftRight,
    Equal,
    NotEqual,
    Less,
    LessOrEqual,
    Greater,
    GreaterOrEqual,
}

/// A kind of conversion.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Cast {
    /// `as` between integers, floats, `bool` and `char`.
    Numeric,
    /// A pointer to an array becomes one to a slice, or one to a value becomes one to `dyn`.
    Unsize,
    /// A function or closure becomes a function pointer.
    FunctionPointer,
}

/// How a block ends.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Terminator {
    Goto(BlockId),
    /// Goes to the case with the operand's bits, as in [`Constant::Scalar`].
    Switch {
        on: Operand,
        cases: Vec<(u128, BlockId)>,
        otherwise: BlockId,
    },
    /// Calls the operand: its type says which function. `next` is absent when it cannot return.
    ///
    /// `vec![a, b]` is a call of `std::vec::from_array` on an array, however the compiler lowers it.
    Call {
        function: Operand,
        arguments: Vec<Operand>,
        destination: Place,
        next: Option<BlockId>,
    },
    /// Fails unless the condition has the expected value.
    Assert {
        condition: Operand,
        expected: bool,
        failure: Failure,
        next: BlockId,
    },
    /// Drops whichever parts of the place still hold a value.
    Drop {
        place: Place,
        next: BlockId,
    },
    Return,
    /// The compiler knows that this is never reached.
    Unreachable,
}

/// What a failed assertion means.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Failure {
    /// Overflow of `+`, `-`, `*`, negation or a shift. It is present in every profile; where
    /// overflow checks are off, execution goes on with the wrapped value.
    Overflow,
    /// `MIN / -1` or `MIN % -1`, which panic in every profile.
    DivisionOverflow,
    DivisionByZero,
    OutOfBounds,
}

impl Body {
    /// The type of the return value.
    pub fn result_type(&self) -> &Type {
        &self.locals[0].ty
    }

    /// The parameters, in order.
    pub fn parameters(&self) -> &[LocalDeclaration] {
        &self.locals[1..=self.parameter_count as usize]
    }
}

impl From<Local> for Place {
    fn from(local: Local) -> Self {
        Self {
            local,
            projections: Vec::new(),
        }
    }
}

impl Terminator {
    /// The blocks that can run next.
    pub fn successors(&self) -> Vec<BlockId> {
        match self {
            Self::Goto(next) | Self::Assert { next, .. } | Self::Drop { next, .. } => vec![*next],
            Self::Switch {
                cases, otherwise, ..
            } => cases
                .iter()
                .map(|(_, next)| *next)
                .chain([*otherwise])
                .collect(),
            Self::Call { next, .. } => next.iter().copied().collect(),
            Self::Return | Self::Unreachable => Vec::new(),
        }
    }
}
