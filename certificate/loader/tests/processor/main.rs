//! The meaning that the verifier gives each instruction, against this processor.

#![cfg(all(target_arch = "x86_64", unix))]

mod harness;

use std::collections::{BTreeMap, BTreeSet};

use fastrand::Rng;
use harness::{States, compare};
use iced_x86::{Decoder, FlowControl, Instruction, Mnemonic, OpKind, Register};

const KNOWN: &str = "adc add and bt cbw cdq cdqe cmova cmovae cmovb cmovbe cmove cmovg cmovge cmovl \
    cmovle cmovne cmovno cmovnp cmovns cmovo cmovp cmovs cmp cqo cwd cwde dec endbr64 imul inc lea mov \
    movapd movaps movd movdqa movdqu movq movsx movsxd movupd movups movzx mul neg nop not or pxor rol \
    ror sal sar sbb seta setae setb setbe sete setg setge setl setle setne setno setnp setns seto setp \
    sets shl shr sub test xor xorps";

/// Whether the harness can run it: it uses `rsp` for nothing, and `rdi` only as an address.
fn fits(instruction: &Instruction) -> bool {
    let is_taken = |it: Register| matches!(it.full_register(), Register::RSP | Register::RDI);
    let address = [instruction.memory_base(), instruction.memory_index()];
    let mut operands = 0..instruction.op_count();
    instruction.flow_control() == FlowControl::Next
        && operands.all(|at| match instruction.op_kind(at) {
            OpKind::Register => !is_taken(instruction.op_register(at)),
            OpKind::Memory if instruction.mnemonic() == Mnemonic::Lea => {
                !address.into_iter().any(is_taken) && !instruction.is_ip_rel_memory_operand()
            }
            OpKind::Memory => address[0].full_register() == Register::RDI,
            _ => true,
        })
}

/// Some encodings of each form of each opcode in the first two maps, with each prefix.
fn encodings(random: &mut Rng, most: usize) -> Vec<(Instruction, Vec<u8>)> {
    let mut forms = BTreeMap::<_, Vec<_>>::new();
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
        for (opcode, extension) in
            (0..512).flat_map(|it| (0..8).map(move |extension| (it, extension)))
        {
            for round in 0..8 * most {
                let rex = [&[][..], &[random.u8(0x40..0x48)], &[random.u8(0x48..0x50)]];
                let opcode = &[0x0f, opcode as u8][usize::from(opcode < 256)..];
                let operands = match random.u8(..3) {
                    _ if opcode == [0x8d] => vec![random.u8(..0xc0)],
                    0 => vec![
                        0x47 | extension << 3,
                        *random.choice(&[16, 16, 48, 21]).unwrap(),
                    ],
                    _ => vec![0xc0 | extension << 3 | random.u8(..8)],
                };
                let bytes = [0, 1, 7, 8, 16, 31, 32, 63, 0x7f, 0x80, 0xff, random.u8(..)];
                let rest = [(); 8].map(|()| *random.choice(&bytes).unwrap());
                all.push([prefix, rex[round % 3], opcode, &operands, &rest].concat());
            }
        }
    }
    random.shuffle(&mut all);
    for mut bytes in all {
        let instruction = Decoder::new(64, &bytes, 0).decode();
        if !instruction.is_invalid() && fits(&instruction) {
            let registers = [instruction.op0_register(), instruction.op1_register()];
            let is_high = registers
                .iter()
                .any(|it| (Register::AH..=Register::BH).contains(it));
            let kinds = Vec::from_iter(instruction.op_kinds());
            let prefix = [0x67, 0xf2, 0xf3, 0xf0]
                .iter()
                .position(|it| *it == bytes[0]);
            let own = forms
                .entry((instruction.code(), kinds, is_high, prefix))
                .or_default();
            bytes.truncate(instruction.len());
            own.extend((own.len() < 3 * most).then_some((instruction, bytes)));
        }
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
#[ignore = "takes a minute"]
fn many_encodings_of_each_form_agree() {
    compare_encodings(1, 10);
}

#[test]
fn jumps_the_stack_and_computed_addresses_agree() {
    let states = States::random(&mut Rng::with_seed(0));
    // Each jump may skip a `not eax`.
    let jumps = (0..16).flat_map(|it| [vec![0x70 + it, 2], vec![0x0f, 0x80 + it, 2, 0, 0, 0]]);
    let jumps = jumps.chain([vec![0xeb, 2], vec![0xe9, 2, 0, 0, 0]]);
    let jumps = jumps.map(|it| [it, vec![0xf7, 0xd0]].concat());
    #[rustfmt::skip]
    let others: [&[u8]; 8] = [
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
