//! The meaning that the verifier gives each instruction, against this processor.

#![cfg(all(target_arch = "x86_64", unix))]

mod harness;

use std::collections::{BTreeMap, BTreeSet};

use fastrand::Rng;
use harness::{States, compare};
use iced_x86::{Decoder, FlowControl, Instruction, Mnemonic, OpKind, Register};

const KNOWN: &str = "adc add and bswap bt btc btr bts cbw cdq cdqe cmova cmovae cmovb cmovbe cmove cmovg cmovge cmovl \
    cmovle cmovne cmovno cmovnp cmovns cmovo cmovp cmovs cmp cqo cwd cwde dec endbr64 imul inc lea mov \
    movapd movaps movd movdqa movdqu movq movsx movsxd movupd movups movzx mul neg nop not or pxor rol \
    ror sal sar sbb seta setae setb setbe sete setg setge setl setle setne setno setnp setns seto setp \
    sets shl shld shr shrd sub test xchg xor xorps";

/// Whether the harness can run it: it uses `rsp` for nothing, and `rdi` only as an address.
fn fits(instruction: &Instruction) -> bool {
    let is_taken = |it: Register| matches!(it.full_register(), Register::RSP | Register::RDI);
    let address = [instruction.memory_base(), instruction.memory_index()];
    let mut operands = 0..instruction.op_count();
    instruction.flow_control() == FlowControl::Next
        && !instruction.is_stack_instruction()
        && operands.all(|at| match instruction.op_kind(at) {
            OpKind::Register => !is_taken(instruction.op_register(at)),
            OpKind::Memory if instruction.mnemonic() == Mnemonic::Lea => {
                !address.into_iter().any(is_taken) && !instruction.is_ip_rel_memory_operand()
            }
            OpKind::Memory => address[0].full_register() == Register::RDI,
            _ => true,
        })
}

/// The bytes of an instruction with this opcode, from the first two maps, and then some more.
fn encoding(random: &mut Rng, prefix: &[u8], opcode: usize, extension: u8) -> Vec<u8> {
    let rex = [&[][..], &[random.u8(0x40..0x48)], &[random.u8(0x48..0x50)]];
    let opcode = &[0x0f, opcode as u8][usize::from(opcode < 256)..];
    let operands = match random.u8(..3) {
        _ if opcode == [0x8d] => random.u8(..0xc0),
        0 => 0x87 | extension << 3,
        _ => 0xc0 | extension << 3 | random.u8(..8),
    };
    let bytes = [0, 1, 7, 8, 16, 31, 32, 63, 0x7f, 0x80, 0xff, random.u8(..)];
    let rest = [(); 8].map(|()| *random.choice(&bytes).unwrap());
    [prefix, rex[random.usize(..3)], opcode, &[operands], &rest].concat()
}

/// Up to `most` encodings of each form of each opcode, with each prefix. An operand in memory is the
/// end of the state.
fn encodings(random: &mut Rng, most: usize) -> Vec<(Instruction, Vec<u8>)> {
    let mut all = vec![vec![0xf3, 0x0f, 0x1e, 0xfa]];
    for prefix in [
        &[][..],
        &[0x66],
        &[0x67],
        &[0xf2],
        &[0xf3],
        &[0x2e],
        &[0xf0],
    ] {
        let rounds = most * if matches!(prefix, [] | [0x66]) { 16 } else { 2 };
        for at in 0..512 * 8 * rounds {
            all.push(encoding(random, prefix, at % 512, (at / 512 % 8) as u8));
        }
    }
    random.shuffle(&mut all);
    let mut forms = BTreeMap::<_, Vec<_>>::new();
    for mut bytes in all {
        let mut decoder = Decoder::new(64, &bytes, 0);
        let instruction = decoder.decode();
        if instruction.is_invalid() || !fits(&instruction) {
            continue;
        }
        let offsets = decoder.get_constant_offsets(&instruction);
        if offsets.displacement_size() == 4 && instruction.mnemonic() != Mnemonic::Lea {
            let offset = (harness::SIZE - instruction.memory_size().size()) as u32;
            bytes[offsets.displacement_offset()..][..4].copy_from_slice(&offset.to_le_bytes());
        }
        bytes.truncate(instruction.len());
        let registers = [instruction.op0_register(), instruction.op1_register()];
        let is_high = registers.map(|it| (Register::AH..=Register::BH).contains(&it));
        let prefix = Some(bytes[0]).filter(|it| [0x67, 0xf2, 0xf3, 0xf0].contains(it));
        let form = (
            instruction.code(),
            Vec::from_iter(instruction.op_kinds()),
            is_high,
            prefix,
        );
        let own = forms.entry(form).or_default();
        own.extend((own.len() < most).then_some((instruction, bytes)));
    }
    forms.into_values().flatten().collect()
}

fn compare_encodings(seed: u64, most: usize) {
    let random = &mut Rng::with_seed(seed);
    let states = [(); 8].map(|()| States::random(random));
    let (mut names, mut count) = (BTreeSet::new(), 0);
    for (instruction, bytes) in encodings(random, most) {
        let name = format!("{:?}", instruction.mnemonic()).to_lowercase();
        if harness::is_known(&bytes) && compare(&bytes, random.choice(&states).unwrap(), &name) > 0
        {
            names.insert(name);
            count += 1;
        }
    }
    println!("{count} encodings");
    assert_eq!(
        Vec::from_iter(names),
        Vec::from_iter(KNOWN.split_whitespace())
    );
}

#[test]
fn each_form_of_each_instruction_agrees() {
    compare_encodings(0, 1);
}

#[test]
#[ignore = "takes several minutes"]
fn many_encodings_of_each_form_agree() {
    compare_encodings(1, 20);
}

#[test]
fn jumps_the_stack_and_computed_addresses_agree() {
    let states = States::random(&mut Rng::with_seed(0));
    // Each jump may skip a `not eax`.
    let jumps = (0..16).flat_map(|it| [vec![0x70 + it, 2], vec![0x0f, 0x80 + it, 2, 0, 0, 0]]);
    let jumps = jumps.chain([vec![0xeb, 2], vec![0xe9, 2, 0, 0, 0]]);
    let jumps = jumps.map(|it| [it, vec![0xf7, 0xd0]].concat());
    #[rustfmt::skip]
    let others: [&[u8]; 9] = [
        // push -2; push -0x7fff0000; pop rax; pop rcx
        &[0x6a, 0xfe, 0x68, 0, 0, 1, 0x80, 0x58, 0x59],
        // push rax; push r9; pop rcx; pop r10
        &[0x50, 0x41, 0x51, 0x59, 0x41, 0x5a],
        // mov [rsp - 16], rax; mov [rsp - 13], cx; mov edx, [rsp - 14]
        &[0x48, 0x89, 0x44, 0x24, 0xf0, 0x66, 0x89, 0x4c, 0x24, 0xf3, 0x8b, 0x54, 0x24, 0xf2],
        // push rdi; pop rax; mov rax, [rax + 8]
        &[0x57, 0x58, 0x48, 0x8b, 0x40, 0x08],
        // and ecx, 7; mov rax, [rdi + 8 * rcx + 3]
        &[0x83, 0xe1, 0x07, 0x48, 0x8b, 0x44, 0xcf, 0x03],
        // and ecx, 31; add [rdi + 2 * rcx], edx
        &[0x83, 0xe1, 0x1f, 0x01, 0x14, 0x4f],
        // lea rax, [rdi + 40]; cmovb rax, rdi; mov rax, [rax]
        &[0x48, 0x8d, 0x47, 0x28, 0x48, 0x0f, 0x42, 0xc7, 0x48, 0x8b, 0x00],
        // mov rax, [rip - 20]
        &[0x48, 0x8b, 0x05, 0xec, 0xff, 0xff, 0xff],
        // lea rax, [rip + 0]; and ecx, 15; movsx eax, byte [rax + rcx]
        &[0x48, 0x8d, 0x05, 0, 0, 0, 0, 0x83, 0xe1, 0x0f, 0x0f, 0xbe, 0x04, 0x08],
    ];
    for body in jumps.chain(others.map(<[u8]>::to_vec)) {
        assert_eq!(compare(&body, &states, "a sequence"), 128, "{body:02x?}");
    }
}
