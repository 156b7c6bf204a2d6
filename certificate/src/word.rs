//! Arithmetic on rows of bits, with the least significant first. Two operands have one width.

use crate::circuit::{Bit, Circuit};

pub type Word = Vec<Bit>;

/// The number's low bits, in two's complement.
pub fn constant(value: i128, width: usize) -> Word {
    Vec::from_iter((0..width).map(|at| Bit::of(value >> at.min(127) & 1 == 1)))
}

/// The signed number that it is, if it is constant. It has 128 bits at most.
pub fn value(word: &[Bit]) -> Option<i128> {
    let bits = resized(word, 128, true).into_iter().rev();
    let mut bits = bits.map(|it| (it.gate() == 0).then_some(it == Bit::TRUE));
    bits.try_fold(0, |value: i128, bit| Some(value << 1 | i128::from(bit?)))
}

pub fn sign(word: &[Bit]) -> Bit {
    word[word.len() - 1]
}

/// Cut, or extended with its sign or with zeros.
pub fn resized(word: &[Bit], width: usize, is_signed: bool) -> Word {
    let mut resized = word.to_vec();
    resized.resize(width, if is_signed { sign(word) } else { Bit::FALSE });
    resized
}

pub fn inverted(word: &[Bit]) -> Word {
    word.iter().map(|it| !*it).collect()
}

impl Circuit {
    pub fn inputs(&mut self, width: usize) -> Word {
        (0..width).map(|_| self.input()).collect()
    }

    pub fn bitwise(
        &mut self,
        operation: fn(&mut Self, Bit, Bit) -> Bit,
        a: &[Bit],
        b: &[Bit],
    ) -> Word {
        Vec::from_iter(a.iter().zip(b).map(|(a, b)| operation(self, *a, *b)))
    }

    pub fn select(&mut self, condition: Bit, then: &[Bit], other: &[Bit]) -> Word {
        let pairs = then.iter().zip(other);
        Vec::from_iter(pairs.map(|(then, other)| self.choose(condition, *then, *other)))
    }

    /// It starts at the high bits, which tests of one word against small numbers then share.
    pub fn equal(&mut self, a: &[Bit], b: &[Bit]) -> Bit {
        let differences = self.bitwise(Self::xor, a, b);
        !self.any(differences.into_iter().rev())
    }

    /// The sum with a carry into it, and the carry out.
    pub fn add(&mut self, a: &[Bit], b: &[Bit], mut carry: Bit) -> (Word, Bit) {
        let mut sum = Vec::new();
        for (a, b) in a.iter().zip(b) {
            let differ = self.xor(*a, *b);
            sum.push(self.xor(differ, carry));
            // Where they do not differ either will do, and a constant is the simpler.
            carry = self.choose(differ, carry, *a.min(b));
        }
        (sum, carry)
    }

    /// The difference with a borrow from it, and the borrow out.
    pub fn subtract(&mut self, a: &[Bit], b: &[Bit], borrow: Bit) -> (Word, Bit) {
        let (difference, carry) = self.add(a, &inverted(b), !borrow);
        (difference, !carry)
    }

    /// Whether `a < b`, as signed numbers or not.
    pub fn less(&mut self, a: &[Bit], b: &[Bit], is_signed: bool) -> Bit {
        let borrow = self.subtract(a, b, Bit::FALSE).1;
        let signs_differ = self.xor(sign(a), sign(b));
        match is_signed {
            true => self.xor(borrow, signs_differ),
            false => borrow,
        }
    }

    /// The low bits of the product.
    pub fn multiply(&mut self, a: &[Bit], b: &[Bit]) -> Word {
        let mut product = constant(0, a.len());
        for (at, factor) in b.iter().enumerate().filter(|(_, it)| **it != Bit::FALSE) {
            let row = Vec::from_iter(a[..a.len() - at].iter().map(|it| self.and(*it, *factor)));
            let sum = self.add(&product[at..], &row, Bit::FALSE).0;
            product[at..].copy_from_slice(&sum);
        }
        product
    }

    /// The word moved by an unsigned count. `source` gives a bit of it after a move by a distance.
    pub fn shift(
        &mut self,
        word: &[Bit],
        count: &[Bit],
        source: impl Fn(&[Bit], usize, usize) -> Bit,
    ) -> Word {
        let stages = count.iter().enumerate();
        stages.fold(word.to_vec(), |word, (stage, is_moved)| {
            let moved = Vec::from_iter((0..word.len()).map(|at| source(&word, at, 1 << stage)));
            self.select(*is_moved, &moved, &word)
        })
    }
}
