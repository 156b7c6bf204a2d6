//! Types, and what operators do to their values.
//!
//! Every value is an `i128`: a Boolean is 0 or 1, and a variant is its position in its enum.

/// The type of a variable or an expression.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Type {
    Bool,
    Int {
        is_signed: bool,
        bits: u32,
    },
    Enum {
        /// A position in `Machine::enums`.
        id: usize,
        variants: usize,
    },
}

impl Type {
    pub const U32: Self = Self::Int {
        is_signed: false,
        bits: 32,
    };
    pub const I64: Self = Self::Int {
        is_signed: true,
        bits: 64,
    };

    /// `bool`, or an integer type as Rust names it.
    pub fn primitive(name: &str) -> Option<Self> {
        let (is_signed, bits) = match name.split_at_checked(1)? {
            ("b", "ool") => return Some(Self::Bool),
            (sign @ ("i" | "u"), bits @ ("8" | "16" | "32" | "64")) => (sign == "i", bits),
            _ => return None,
        };
        let bits = bits.parse().ok()?;
        Some(Self::Int { is_signed, bits })
    }

    pub fn is_int(self) -> bool {
        matches!(self, Self::Int { .. })
    }

    pub fn is_signed(self) -> bool {
        self.range().0 < 0
    }

    pub fn bits(self) -> u32 {
        match self {
            Self::Bool => 1,
            Self::Int { bits, .. } => bits,
            Self::Enum { variants, .. } => variants.next_power_of_two().ilog2().max(1),
        }
    }

    /// The least value and the greatest.
    pub fn range(self) -> (i128, i128) {
        match self {
            Self::Bool => (0, 1),
            Self::Enum { variants, .. } => (0, variants as i128 - 1),
            Self::Int { is_signed, bits } if is_signed => (-1 << (bits - 1), (1 << (bits - 1)) - 1),
            Self::Int { bits, .. } => (0, (1 << bits) - 1),
        }
    }

    pub fn holds(self, value: i128) -> bool {
        let (low, high) = self.range();
        (low..=high).contains(&value)
    }

    /// The value that has the same low bits.
    pub fn wrap(self, value: i128) -> i128 {
        match self {
            Self::Int { is_signed, bits } if is_signed => value << (128 - bits) >> (128 - bits),
            Self::Int { bits, .. } => value & ((1 << bits) - 1),
            Self::Bool | Self::Enum { .. } => value,
        }
    }
}

/// An operation on two values of one type.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Operator {
    Equal,
    Unequal,
    Less,
    AtMost,
    Greater,
    AtLeast,
    Add,
    Subtract,
    Multiply,
    /// Truncates. The divisor is a positive constant.
    Divide,
    Remainder,
    And,
    Or,
    Xor,
    /// The distance is a constant below the type's width.
    ShiftLeft,
    ShiftRight,
    Min,
    Max,
    SaturatingAdd,
    SaturatingSub,
}

impl Operator {
    /// Those that are written as calls.
    pub const FUNCTIONS: [Self; 4] = [
        Self::Min,
        Self::Max,
        Self::SaturatingAdd,
        Self::SaturatingSub,
    ];

    pub fn symbol(self) -> &'static str {
        match self {
            Self::Equal => "==",
            Self::Unequal => "!=",
            Self::Less => "<",
            Self::AtMost => "<=",
            Self::Greater => ">",
            Self::AtLeast => ">=",
            Self::Add => "+",
            Self::Subtract => "-",
            Self::Multiply => "*",
            Self::Divide => "/",
            Self::Remainder => "%",
            Self::And => "&",
            Self::Or => "|",
            Self::Xor => "^",
            Self::ShiftLeft => "<<",
            Self::ShiftRight => ">>",
            Self::Min => "min",
            Self::Max => "max",
            Self::SaturatingAdd => "saturating_add",
            Self::SaturatingSub => "saturating_sub",
        }
    }

    /// The comparison that holds when this one does not. `None` if this is no comparison.
    pub fn opposite(self) -> Option<Self> {
        Some(match self {
            Self::Equal => Self::Unequal,
            Self::Unequal => Self::Equal,
            Self::Less => Self::AtLeast,
            Self::AtLeast => Self::Less,
            Self::Greater => Self::AtMost,
            Self::AtMost => Self::Greater,
            _ => return None,
        })
    }

    pub fn is_comparison(self) -> bool {
        self.opposite().is_some()
    }

    pub fn can_wrap(self) -> bool {
        matches!(self, Self::Add | Self::Subtract | Self::Multiply)
    }

    /// Whether the exact result is no value of the operands' type.
    pub fn wraps(self, ty: Type, left: i128, right: i128) -> bool {
        match self {
            Self::Add => !ty.holds(left + right),
            Self::Subtract => !ty.holds(left - right),
            Self::Multiply => !ty.holds(left.saturating_mul(right)),
            _ => false,
        }
    }

    /// `ty` is the operands' type.
    pub fn apply(self, ty: Type, left: i128, right: i128) -> i128 {
        let saturated = |value: i128| value.clamp(ty.range().0, ty.range().1);
        match self {
            Self::Equal => (left == right).into(),
            Self::Unequal => (left != right).into(),
            Self::Less => (left < right).into(),
            Self::AtMost => (left <= right).into(),
            Self::Greater => (left > right).into(),
            Self::AtLeast => (left >= right).into(),
            Self::Add => ty.wrap(left + right),
            Self::Subtract => ty.wrap(left - right),
            Self::Multiply => ty.wrap(left.wrapping_mul(right)),
            Self::Divide => left / right,
            Self::Remainder => left % right,
            Self::And => left & right,
            Self::Or => left | right,
            Self::Xor => left ^ right,
            Self::ShiftLeft => ty.wrap(left << right),
            Self::ShiftRight => left >> right,
            Self::Min => left.min(right),
            Self::Max => left.max(right),
            Self::SaturatingAdd => saturated(left + right),
            Self::SaturatingSub => saturated(left - right),
        }
    }
}
