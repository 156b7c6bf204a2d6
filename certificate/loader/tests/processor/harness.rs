//! Runs some instructions on the processor and on the verifier's circuit, and compares the results.
//!
//! The state holds all that they can see. The code around them fills the registers and the flags from
//! it, and writes them back. `rdi` points to it, so `rdi` and `rsp` are not compared.

use fastrand::Rng;
use memmap2::MmapMut;
use orhalt_certificate::circuit::{Bit, Circuit};
use orhalt_certificate::image::{Image, Segment};
use orhalt_certificate::policy::LARGEST_BLOCK;
use orhalt_certificate::x86;
use orhalt_loader::code::{Code, Memory};

/// Offsets in the state. The other bytes are for memory operands.
const GENERAL: usize = 128;
const VECTORS: usize = 256;
const ADDENDS: usize = 512;
const FLAGS: usize = 520;
/// The state ends where a page does, so an access that is wider than it seems crashes.
pub const SIZE: usize = LARGEST_BLOCK;
const PAGE: usize = 4096;

/// A circuit is evaluated on this many states at once.
const LANES: usize = 128;
type Lanes = u128;

/// An instruction on a register and `[rdi + offset]`.
fn on_state(is_wide: bool, opcode: &[u8], register: usize, offset: usize) -> Vec<u8> {
    let rex = 0x40 | u8::from(is_wide) << 3 | u8::from(register > 7) << 2;
    let operands = 0x87 | (register as u8 & 7) << 3;
    [&[rex], opcode, &[operands], &(offset as u32).to_le_bytes()].concat()
}

fn function(body: &[u8]) -> Vec<u8> {
    let registers = |general: u8, vector: u8| {
        let named = (0..16).filter(|it| ![4, 7].contains(it));
        let general = named.map(move |it| on_state(true, &[general], it, GENERAL + 8 * it));
        let vectors = (0..16).map(|it| on_state(false, &[0x0f, vector], it, VECTORS + 16 * it));
        Vec::from_iter(general.chain(vectors).flatten())
    };
    // seto, setb, sete, sets and setp.
    let flags = [0x90, 0x92, 0x94, 0x98, 0x9a].into_iter().zip(FLAGS..);
    let flags = flags.flat_map(|(opcode, at)| on_state(false, &[0x0f, opcode], 0, at));
    [
        &[0x53, 0x55, 0x41, 0x54, 0x41, 0x55, 0x41, 0x56, 0x41, 0x57][..],
        &on_state(false, &[0x8a], 0, ADDENDS),
        &on_state(false, &[0x02], 0, ADDENDS + 1),
        &registers(0x8b, 0x10),
        body,
        &registers(0x89, 0x11),
        &Vec::from_iter(flags),
        &[
            0x41, 0x5f, 0x41, 0x5e, 0x41, 0x5d, 0x41, 0x5c, 0x5d, 0x5b, 0xc3,
        ],
    ]
    .concat()
}

/// Mostly at or beside a boundary of some width, or a count for a shift.
fn value(random: &mut Rng) -> u64 {
    let edge = *random
        .choice(&[
            0,
            1 << 7,
            1 << 8,
            1 << 15,
            1 << 16,
            1 << 31,
            1 << 32,
            1 << 63,
        ])
        .unwrap();
    let near = u64::wrapping_add_signed(edge, random.i64(-1..=1));
    match random.u8(..8) {
        0..3 => near,
        3 => near.wrapping_neg(),
        4 => random.u64(..=65),
        _ => random.u64(..),
    }
}

/// States to try, and each of their bits across all of them.
pub struct States(Vec<Memory>, Vec<Lanes>);

impl States {
    pub fn random(random: &mut Rng) -> Self {
        let states = Vec::from_iter((0..LANES).map(|_| {
            let (mut state, common) = (Memory([0; LARGEST_BLOCK]), value(random));
            for word in state.0.chunks_mut(8) {
                let own = if random.u8(..4) == 0 {
                    common
                } else {
                    value(random)
                };
                word.copy_from_slice(&own.to_le_bytes());
            }
            state.0[ADDENDS + 1] = value(random) as u8;
            state
        }));
        let bits = (0..8 * SIZE).map(|at| {
            let bits = states
                .iter()
                .map(|it| Lanes::from(it.0[at / 8] >> (at % 8) & 1));
            bits.rfold(0, |all, bit| all << 1 | bit)
        });
        let bits = bits.collect();
        Self(states, bits)
    }
}

fn get(values: &[Lanes], bit: Bit) -> Lanes {
    values[bit.gate()] ^ if bit.is_negated() { !0 } else { 0 }
}

/// The circuit's first inputs are the state, and `free` is each of the others.
fn evaluate(circuit: &Circuit, state: &[Lanes], free: Lanes) -> Vec<Lanes> {
    let mut values = [&[0], state].concat();
    for gate in &circuit.gates()[values.len()..] {
        let operands = gate.map(|it| it.map(|it| get(&values, it)));
        values.push(operands.map_or(free, |[test, then, other]| test & then | !test & other));
    }
    values
}

fn image(bytes: &[u8]) -> Image<'_> {
    let segments = vec![Segment {
        address: 0,
        bytes,
        is_code: true,
        is_writable: false,
    }];
    Image { segments, entry: 0 }
}

/// Whether the verifier takes the instruction at all, which costs less to ask than [`compare`].
pub fn is_known(instruction: &[u8]) -> bool {
    let (bytes, state) = ([instruction, &[0xc3]].concat(), vec![Bit::FALSE; 8 * SIZE]);
    x86::call(&mut Circuit::default(), &image(&bytes), state, &[]).is_ok()
}

/// How many states were compared: those on which the verifier sees no fault.
pub fn compare(body: &[u8], States(states, bits): &States, name: &str) -> usize {
    let bytes = function(body);
    let (image, mut circuit) = (image(&bytes), Circuit::default());
    let state = circuit.inputs(8 * SIZE);
    let (state, faults) = x86::call(&mut circuit, &image, state, &[]).unwrap();
    let both = [0, !0].map(|free| evaluate(&circuit, bits, free));
    let faulty = (faults.iter()).flat_map(|it| both.each_ref().map(|values| get(values, it.1)));
    let faulty = faulty.fold(0, |all, it| all | it);
    let mut expected = [states.clone(), states.clone()];
    for (values, expected) in both.iter().zip(&mut expected) {
        for (at, bit) in state.iter().enumerate() {
            let changes = get(values, *bit) ^ bits[at];
            for lane in (0..LANES).take_while(|_| changes != 0) {
                expected[lane].0[at / 8] ^= (changes >> lane & 1) as u8 * (1 << (at % 8));
            }
        }
    }
    let (code, mut pages) = (Code::new(&image).unwrap(), guarded());
    // SAFETY: any bytes are a `Memory`, and these are aligned for one.
    let found = unsafe { &mut *pages[PAGE - SIZE..PAGE].as_mut_ptr().cast::<Memory>() };
    for lane in (0..LANES).filter(|it| faulty >> it & 1 == 0) {
        found.clone_from(&states[lane]);
        // SAFETY: the verifier says so, and a crash fails the test.
        unsafe { code.call(found, &states[lane]) };
        let [low, high] = expected.each_ref().map(|it| &it[lane].0);
        // Only a flag may be undefined.
        let is_right = |at: usize| match (FLAGS..FLAGS + 5).contains(&at) {
            true => [low[at], high[at]].contains(&found.0[at]),
            false => [low[at], high[at]] == [found.0[at]; 2],
        };
        if found.0 != *low || low != high {
            let wrong = (0..SIZE).find(|at| !is_right(*at));
            assert_eq!(wrong, None, "{name} {body:02x?} on {:02x?}", states[lane].0);
        }
    }
    faulty.count_zeros() as usize
}

/// Two pages, of which the second cannot be touched.
fn guarded() -> MmapMut {
    let mut pages = MmapMut::map_anon(2 * PAGE).unwrap();
    // SAFETY: the page is ours, and nothing refers to it.
    let status =
        unsafe { libc::mprotect(pages[PAGE..].as_mut_ptr().cast(), PAGE, libc::PROT_NONE) };
    assert_eq!(status, 0);
    pages
}
