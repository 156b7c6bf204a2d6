//! The registers, the flags and the writable memory on some paths, and how paths are joined.

use std::collections::BTreeMap;

use iced_x86::Register;

use super::Outcome;
use crate::circuit::{Bit, Circuit};
use crate::word::{self, Word};

/// How far the stack pointer may go down, and how far below it signal handlers leave memory alone.
const STACK: i128 = 1024;
pub const RED_ZONE: i128 = 128;
const SAVED: [Register; 7] = [
    Register::RBX,
    Register::RBP,
    Register::RSP,
    Register::R12,
    Register::R13,
    Register::R14,
    Register::R15,
];

/// A part of memory that the function may touch.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Region {
    State,
    Inputs,
    /// It starts at the return address, which no write may reach.
    Stack,
    /// The segment at this position.
    Segment(usize),
}

/// That 64 bits are the address of a region, plus an offset that wraps.
pub type Pointer = (Region, Word);

/// Some bits. Only what is also known as a pointer may be used as an address.
#[derive(Clone)]
pub struct Value {
    pub bits: Word,
    pub pointer: Option<Pointer>,
}

/// The flags that an instruction can test.
#[derive(Clone, Copy)]
pub struct Flags {
    pub carry: Bit,
    pub zero: Bit,
    pub sign: Bit,
    pub overflow: Bit,
    pub parity: Bit,
}

#[derive(Clone)]
pub struct Machine {
    /// The condition under which a call comes here.
    pub path: Bit,
    /// The 16 general registers, and then the 16 of SSE.
    pub registers: Vec<Value>,
    pub flags: Flags,
    pub state: Word,
    /// The bytes of the stack that are known, and the pointers that lie in eight of them.
    pub stack: BTreeMap<i128, Word>,
    pub spills: BTreeMap<i128, Pointer>,
}

impl From<Word> for Value {
    fn from(bits: Word) -> Self {
        let pointer = None;
        Self { bits, pointer }
    }
}

impl Value {
    /// An address of which only the region and the offset are known.
    pub fn address(circuit: &mut Circuit, region: Region, offset: i128) -> Self {
        let (bits, pointer) = (
            circuit.inputs(64),
            Some((region, word::constant(offset, 64))),
        );
        Self { bits, pointer }
    }

    pub fn select(circuit: &mut Circuit, condition: Bit, then: &Self, other: &Self) -> Self {
        let both = then.pointer.as_ref().zip(other.pointer.as_ref());
        Self {
            bits: circuit.select(condition, &then.bits, &other.bits),
            pointer: both.and_then(|(a, b)| select_pointer(circuit, condition, a, b)),
        }
    }
}

fn select_pointer(
    circuit: &mut Circuit,
    condition: Bit,
    a: &Pointer,
    b: &Pointer,
) -> Option<Pointer> {
    (a.0 == b.0).then(|| (a.0, circuit.select(condition, &a.1, &b.1)))
}

impl Flags {
    pub fn undefined(circuit: &mut Circuit) -> Self {
        let [carry, zero, sign, overflow, parity] = [(); 5].map(|()| circuit.input());
        Self {
            carry,
            zero,
            sign,
            overflow,
            parity,
        }
    }

    pub fn select(circuit: &mut Circuit, condition: Bit, then: Self, other: Self) -> Self {
        Self {
            carry: circuit.choose(condition, then.carry, other.carry),
            zero: circuit.choose(condition, then.zero, other.zero),
            sign: circuit.choose(condition, then.sign, other.sign),
            overflow: circuit.choose(condition, then.overflow, other.overflow),
            parity: circuit.choose(condition, then.parity, other.parity),
        }
    }
}

impl Machine {
    pub fn on_entry(circuit: &mut Circuit, state: Word) -> Self {
        let widths = [[64; 16], [128; 16]].into_iter().flatten();
        let mut registers = Vec::from_iter(widths.map(|it| Value::from(circuit.inputs(it))));
        let given = [
            (Register::RDI, Region::State),
            (Register::RSI, Region::Inputs),
            (Register::RSP, Region::Stack),
        ];
        for (register, region) in given {
            registers[register.number()] = Value::address(circuit, region, 0);
        }
        Self {
            path: Bit::TRUE,
            registers,
            flags: Flags::undefined(circuit),
            state,
            stack: BTreeMap::new(),
            spills: BTreeMap::new(),
        }
    }

    /// The work of a copy, in bits.
    pub fn size(&self) -> usize {
        4096 + self.state.len() + 64 * self.stack.len()
    }

    /// How far the stack pointer is from where it was on entry.
    pub fn stack_top(&self) -> Outcome<i128> {
        let top = match &self.registers[Register::RSP.number()].pointer {
            Some((Region::Stack, offset)) => word::value(offset),
            _ => None,
        };
        top.filter(|it| (-STACK..=0).contains(it))
            .ok_or("has the stack pointer elsewhere than at a fixed place in its 1,024 bytes")
    }

    /// Forgets what a signal handler may now overwrite.
    pub fn settle_stack(&mut self) -> Outcome {
        let lowest = self.stack_top()? - RED_ZONE;
        self.stack = self.stack.split_off(&lowest);
        self.spills = self.spills.split_off(&lowest);
        Ok(())
    }

    /// Whether the stack pointer and the callee-saved registers are as on entry.
    pub fn restores(&self, circuit: &mut Circuit, entry: &Self) -> Bit {
        let each = SAVED.map(|it| match it {
            Register::RSP => Bit::of(self.stack_top() == Ok(0)),
            _ => circuit.equal(
                &self.registers[it.number()].bits,
                &entry.registers[it.number()].bits,
            ),
        });
        circuit.all(each)
    }

    /// One for two, of which no call takes the paths of both.
    pub fn merge(mut self, circuit: &mut Circuit, other: &Self) -> Self {
        circuit.spend(self.size());
        let is_own = self.path;
        self.path = circuit.or(is_own, other.path);
        for (own, other) in self.registers.iter_mut().zip(&other.registers) {
            *own = Value::select(circuit, is_own, own, other);
        }
        self.flags = Flags::select(circuit, is_own, self.flags, other.flags);
        self.state = circuit.select(is_own, &self.state, &other.state);
        self.stack = BTreeMap::from_iter(self.stack.iter().filter_map(|(at, own)| {
            Some((*at, circuit.select(is_own, own, other.stack.get(at)?)))
        }));
        self.spills = BTreeMap::from_iter(self.spills.iter().filter_map(|(at, own)| {
            Some((
                *at,
                select_pointer(circuit, is_own, own, other.spills.get(at)?)?,
            ))
        }));
        self
    }
}
