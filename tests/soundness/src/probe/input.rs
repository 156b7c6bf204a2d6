//! Inputs: all of them where they are few, and otherwise boundary and random ones.

use std::time::Duration;

/// An input space is enumerated when it is at most this many times the number of inputs asked for.
const EXHAUSTIVE_FACTOR: usize = 16;

/// The output function of SplitMix64.
pub fn scramble(state: u64) -> u64 {
    let state = state.wrapping_mul(0x9e37_79b9_7f4a_7c15);
    let state = (state ^ state >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    let state = (state ^ state >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
    state ^ state >> 31
}

/// The choices from which inputs are built. The `n`th random input depends on `n` alone.
#[derive(Default)]
pub struct Source {
    /// When enumerating, each choice of this input and the number of its alternatives.
    odometer: Option<Vec<(u64, u64)>>,
    is_too_large: bool,
    input: u64,
    inputs: u64,
    choices: usize,
    /// The program's own constants, and then this input's integers.
    landmarks: Vec<i128>,
    constants: usize,
}

impl Source {
    pub(super) fn new(constants: &[i128], inputs: usize, draw: &dyn Fn(&mut Self)) -> Self {
        let start = |is_exhaustive: bool| Self {
            odometer: is_exhaustive.then(Vec::new),
            inputs: inputs as u64,
            landmarks: [&[0], constants].concat(),
            constants: constants.len() + 1,
            ..Self::default()
        };
        let mut trial = start(true);
        for _ in 0..inputs * EXHAUSTIVE_FACTOR {
            draw(&mut trial);
            if trial.is_too_large {
                break;
            } else if !trial.advance() {
                return start(true);
            }
        }
        start(false)
    }

    pub(super) fn is_exhaustive(&self) -> bool {
        self.odometer.is_some()
    }

    /// Makes the next draw repeat the last.
    pub(super) fn rewind(&mut self) {
        self.choices = 0;
        self.landmarks.truncate(self.constants);
    }

    /// Moves to the next input, if there is one.
    pub(super) fn advance(&mut self) -> bool {
        self.rewind();
        self.input += 1;
        let Some(odometer) = &mut self.odometer else {
            return self.input < self.inputs;
        };
        while let Some((choice, alternatives)) = odometer.pop() {
            if choice + 1 < alternatives {
                odometer.push((choice + 1, alternatives));
                return true;
            }
        }
        false
    }

    /// A number below `alternatives`.
    pub fn choose(&mut self, alternatives: u64) -> u64 {
        self.choices += 1;
        let Some(odometer) = &mut self.odometer else {
            return scramble(self.input << 24 | self.choices as u64) % alternatives;
        };
        if odometer.len() < self.choices {
            odometer.push((0, alternatives));
        }
        odometer[self.choices - 1].0
    }

    /// A value to be truncated to `bits`.
    fn integer(&mut self, bits: u32) -> i128 {
        if self.is_exhaustive() {
            self.is_too_large |= bits > 16;
            return self.choose(1 << bits.min(16)).into();
        }
        let nudge = [0, 0, 0, -1, -1, 1, 1, -2][self.choose(8) as usize];
        let value = match self.choose(10) {
            0..3 => self.choose(6).into(),
            3 => 0,
            4 => 1 << (bits - 1),
            5 => 1 << self.choose(bits.into()),
            6 | 7 => {
                let at = self.choose(self.landmarks.len() as u64);
                self.landmarks[at as usize]
            }
            8 => self.choose(256).into(),
            _ => i128::from(self.choose(u64::MAX)) << 64 | i128::from(self.choose(u64::MAX)),
        };
        self.landmarks.push(value.wrapping_add(nudge));
        value.wrapping_add(nudge)
    }

    fn length(&mut self) -> u64 {
        self.is_too_large = true;
        [0, 1, 1, 2, 2, 2, 3, 3, 3, 4, 4, 5, 6, 7, 9, 17][self.choose(16) as usize]
    }
}

/// A type of parameter.
pub trait Input: Sized {
    fn draw(source: &mut Source) -> Self;

    /// Stands for the `_` of a counterexample.
    fn any() -> Self {
        Self::draw(&mut Source::new(&[], 0, &|_| {}))
    }
}

macro_rules! integers {
    ($($int:ty)*) => {$(
        impl Input for $int {
            fn draw(source: &mut Source) -> Self {
                source.integer(Self::BITS) as Self
            }
        }
    )*};
}

integers!(u8 u16 u32 u64 u128 usize i8 i16 i32 i64 i128 isize);

macro_rules! tuples {
    ($(($($part:ident)*))*) => {$(
        impl<$($part: Input),*> Input for ($($part,)*) {
            fn draw(source: &mut Source) -> Self {
                ($($part::draw(source),)*)
            }
        }
    )*};
}

tuples!((A)(A B)(A B C)(A B C D)(A B C D E)(A B C D E F));

impl Input for () {
    fn draw(_: &mut Source) -> Self {}
}

impl Input for bool {
    fn draw(source: &mut Source) -> Self {
        source.choose(2) == 1
    }
}

impl Input for char {
    fn draw(source: &mut Source) -> Self {
        Self::from_u32(u32::draw(source)).unwrap_or('a')
    }
}

impl Input for String {
    fn draw(source: &mut Source) -> Self {
        Vec::<char>::draw(source).into_iter().collect()
    }
}

impl Input for Duration {
    fn draw(source: &mut Source) -> Self {
        Self::new(u64::draw(source), u32::draw(source) % 1_000_000_000)
    }
}

impl<T: Input> Input for Option<T> {
    fn draw(source: &mut Source) -> Self {
        bool::draw(source).then(|| T::draw(source))
    }
}

impl<T: Input, E: Input> Input for Result<T, E> {
    fn draw(source: &mut Source) -> Self {
        Option::draw(source).ok_or_else(|| E::draw(source))
    }
}

impl<T: Input> Input for Box<T> {
    fn draw(source: &mut Source) -> Self {
        Self::new(T::draw(source))
    }
}

impl<T: Input> Input for Vec<T> {
    fn draw(source: &mut Source) -> Self {
        (0..source.length()).map(|_| T::draw(source)).collect()
    }
}

impl<T: Input, const N: usize> Input for [T; N] {
    fn draw(source: &mut Source) -> Self {
        std::array::from_fn(|_| T::draw(source))
    }
}
