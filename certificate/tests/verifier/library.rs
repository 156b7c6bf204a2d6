//! ELF files that are damaged, or that could do more on load than be mapped.

use object::LittleEndian;
use object::elf::{self, FileHeader64};
use object::read::elf::FileHeader;
use orhalt_certificate::image::Image;

use crate::Sample;

/// Where the first program header of a type lies in the file, and where its segment does.
fn header(library: &[u8], kind: elf::ProgramType) -> (usize, usize) {
    let file = FileHeader64::<LittleEndian>::parse(library).unwrap();
    let all = file.program_headers(LittleEndian, library).unwrap();
    let at = (all.iter()).position(|it| it.p_type.get(LittleEndian) == kind);
    let own = &all[at.unwrap()];
    (
        file.e_phoff(LittleEndian) as usize + at.unwrap() * size_of_val(own),
        own.p_offset.get(LittleEndian) as usize,
    )
}

fn patched(at: usize, value: u32) -> Sample {
    let mut sample = Sample::named("counter");
    sample.library[at..][..4].copy_from_slice(&value.to_le_bytes());
    sample
}

#[test]
fn whatever_makes_the_system_s_loader_act_is_refused() {
    let library = Sample::named("counter").library;
    let (_, dynamic) = header(&library, elf::PT_DYNAMIC);
    // NEEDED, RELA, INIT, FINI, TEXTREL, JMPREL, INIT_ARRAY, RELR, GNU_HASH, AUDIT and FILTER.
    let tags = [
        1,
        7,
        12,
        13,
        22,
        23,
        25,
        36,
        0x6fff_fef5,
        0x6fff_fefc,
        0x7fff_ffff,
    ];
    for tag in tags {
        patched(dynamic, tag).is_rejected("may do something on load");
    }
    let (stack, _) = header(&library, elf::PT_GNU_STACK);
    // INTERP and TLS.
    for kind in [3, 7] {
        patched(stack, kind).is_rejected("which is not allowed");
    }
    patched(stack + 4, 7).is_rejected("executable stack");
    let (load, _) = header(&library, elf::PT_LOAD);
    patched(load + 4, 7).is_rejected("code that can be written");
    patched(load + 40, u32::MAX).is_rejected("variables of its own");
}

#[test]
fn sections_that_would_tell_a_linker_something_else_are_refused() {
    let library = Sample::named("counter").library;
    let file = FileHeader64::<LittleEndian>::parse(&library[..]).unwrap();
    let sections = file.section_headers(LittleEndian, &library[..]).unwrap();
    let header = |kind| {
        let at = (sections.iter()).position(|it| it.sh_type.get(LittleEndian) == kind);
        file.e_shoff(LittleEndian) as usize + at.unwrap() * size_of_val(&sections[0])
    };
    for kind in [elf::SHT_DYNAMIC, elf::SHT_DYNSYM, elf::SHT_STRTAB] {
        // Its place in the file, and its size.
        for field in [24, 32] {
            patched(header(kind) + field, 200).is_rejected("sections that differ");
        }
    }
    // SYMTAB and GNU_verneed.
    for kind in [2, 0x6fff_fffe] {
        patched(header(elf::SHT_HASH) + 4, kind).is_rejected("sections that differ");
    }
}

#[test]
fn the_function_is_the_one_that_the_policy_names() {
    let renamed = Sample::named("counter").with_policy("counter_step", "counter_ste");
    renamed.is_rejected("does not export `counter_ste` alone");
}

#[test]
fn no_cut_or_changed_byte_makes_the_reader_panic() {
    let library = Sample::named("counter").library;
    let (_, dynamic) = header(&library, elf::PT_DYNAMIC);
    for at in 0..library.len() {
        let is_read = Image::read(&library[..at], "counter_step").is_ok();
        assert!(!is_read || at > dynamic);
        for value in [0, 1, 0x7f, 0x80, 0xff] {
            let mut changed = library.clone();
            changed[at] = value;
            if let Ok(image) = Image::read(&changed, "counter_step") {
                assert!((image.segments.iter()).all(|it| !(it.is_code && it.is_writable)));
            }
        }
    }
}

#[test]
fn a_changed_instruction_that_breaks_the_policy_is_rejected() {
    let mut sample = Sample::named("counter");
    // `cmp` of a register with `max`.
    let is_comparison = |it: &[u8]| matches!(it, [0x83, 0xf8..=0xff, 6]);
    let at = sample.library.windows(3).position(is_comparison).unwrap();
    sample.library[at + 2] = 7;
    sample.is_rejected("does not prove this policy of this library");
}
