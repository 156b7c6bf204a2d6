//! The types and variables of generated programs.

use std::fmt;

use fastrand::Rng;

/// An integer type, by its name.
#[derive(Clone, Copy, PartialEq)]
pub struct Int(pub &'static str);

impl Int {
    pub const USIZE: Self = Self("usize");
    const NAMES: [&'static str; 12] = [
        "u8", "i8", "u16", "i16", "u32", "i32", "u64", "i64", "usize", "isize", "u128", "i128",
    ];

    /// Bytes are the commonest, because all their values can be tried.
    pub fn random(rng: &mut Rng) -> Self {
        let among = [2, 6, 12, 12][rng.usize(..4)];
        Self(Self::NAMES[rng.usize(..among)])
    }

    pub fn named(name: &str) -> Option<Self> {
        Self::NAMES.into_iter().find(|it| *it == name).map(Self)
    }

    pub fn is_signed(self) -> bool {
        self.0.starts_with('i')
    }

    pub fn bits(self) -> u32 {
        self.0[1..].parse().unwrap_or(usize::BITS)
    }

    /// An expression that maps a value of this type to an `i128`, in the same order.
    pub fn to_key(self, value: &str) -> String {
        match self.0 {
            "u128" => format!("{value} as i128 ^ i128::MIN"),
            _ => format!("{value} as i128"),
        }
    }

    /// The literal of the value that has this key.
    pub fn literal_of_key(self, key: i128) -> String {
        match self.0 {
            "u128" => ((key ^ i128::MIN) as u128).to_string(),
            _ => key.to_string(),
        }
    }

    /// The least and the greatest key.
    pub fn keys(self) -> (i128, i128) {
        let spare = 128 - self.bits();
        match self.is_signed() || spare == 0 {
            true => (i128::MIN >> spare, i128::MAX >> spare),
            false => (0, (1 << self.bits()) - 1),
        }
    }

    pub fn literal(self, rng: &mut Rng) -> String {
        match rng.u8(..16) {
            0 => format!("{self}::MAX"),
            1 => format!("{self}::MIN"),
            2 => format!("{}{self}", 1u128 << rng.u32(..self.bits() - 1)),
            3 | 4 => format!("{}{self}", rng.u8(..128)),
            5..8 if self.is_signed() => format!("(-{}{self})", rng.u8(1..5)),
            _ => format!("{}{self}", rng.u8(..8)),
        }
    }
}

impl fmt::Display for Int {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(self.0)
    }
}

/// What a value is, apart from the integer type in it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Kind {
    Int,
    Bool,
    Option,
    Result,
    Tuple,
    Pair,
    Shape,
    /// A slice or an array.
    Slice,
    Vec,
}

impl Kind {
    const ALL: [Self; 9] = [
        Self::Int,
        Self::Bool,
        Self::Option,
        Self::Result,
        Self::Tuple,
        Self::Pair,
        Self::Shape,
        Self::Slice,
        Self::Vec,
    ];

    /// Its word in the grammar, where the rule of that name builds such a value.
    pub fn name(self) -> String {
        format!("{self:?}").to_lowercase()
    }

    pub fn named(name: &str) -> Self {
        let kind = Self::ALL.into_iter().find(|it| it.name() == name);
        kind.unwrap_or_else(|| panic!("the grammar has the unknown kind `{name}`"))
    }

    pub fn type_name(self, int: Int) -> String {
        match self {
            Self::Int => int.to_string(),
            Self::Bool => "bool".to_owned(),
            Self::Option => format!("Option<{int}>"),
            Self::Result => format!("Result<{int}, {int}>"),
            Self::Tuple => format!("({int}, {int})"),
            Self::Pair | Self::Shape => format!("{self:?}"),
            Self::Slice => format!("[{int}]"),
            Self::Vec => format!("Vec<{int}>"),
        }
    }

    /// Its fields that are integers.
    pub fn fields(self) -> &'static [&'static str] {
        match self {
            Self::Tuple => &["0", "1"],
            Self::Pair => &["a", "b"],
            _ => &[],
        }
    }
}

/// A place that code can name.
#[derive(Clone)]
pub struct Place {
    pub text: String,
    pub kind: Kind,
    pub int: Int,
    pub is_mutable: bool,
}

impl Place {
    pub fn and_fields(self) -> Vec<Self> {
        let field = |name| Self {
            text: format!("{}.{name}", self.text),
            kind: Kind::Int,
            ..self
        };
        let fields: Vec<_> = self.kind.fields().iter().map(field).collect();
        [vec![self], fields].concat()
    }

    pub fn overlaps(&self, other: &Self) -> bool {
        self.text.starts_with(&other.text) || other.text.starts_with(&self.text)
    }
}

#[derive(Clone, Copy, PartialEq)]
pub enum Passing {
    Value,
    Shared,
    Unique,
}

#[derive(Clone)]
pub struct Parameter {
    pub name: String,
    pub kind: Kind,
    pub int: Int,
    pub passing: Passing,
}

#[derive(Clone)]
pub struct Signature {
    pub name: String,
    pub parameters: Vec<Parameter>,
    /// It holds the main integer type.
    pub result: Option<Kind>,
    /// The first parameter is then a `u8` that each call makes smaller.
    pub is_recursive: bool,
}
