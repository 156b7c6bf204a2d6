//! Reads a shared library as the system's loader would, and refuses all that could do more than map it.
//!
//! A linker reads the sections instead, so those must say the same. An error continues "the library".

use object::elf::{self, Dyn64, FileHeader64, ProgramHeader64, Sym64};
use object::read::elf::{FileHeader, SectionHeader};
use object::{LittleEndian, U32, pod};

use crate::MOST_BYTES;

pub const PAGE: u64 = 4096;
const MOST_HEADERS: usize = 32;
const SYMBOL: usize = size_of::<Sym64<LittleEndian>>();
const LE: LittleEndian = LittleEndian;

/// What is in memory once a library is loaded, by its distance from the library's own address.
pub struct Image<'l> {
    /// In ascending order. No two share a page.
    pub segments: Vec<Segment<'l>>,
    /// The address of the one function.
    pub entry: u64,
}

pub struct Segment<'l> {
    pub address: u64,
    pub bytes: &'l [u8],
    pub is_code: bool,
    /// The system may change such a one, so nothing is known of what it holds.
    pub is_writable: bool,
}

type Read<T> = Result<T, String>;

fn require(condition: bool, otherwise: &str) -> Read<()> {
    condition.then_some(()).ok_or_else(|| otherwise.to_owned())
}

impl<'l> Image<'l> {
    /// `function` must be all that it exports.
    pub fn read(file: &'l [u8], function: &str) -> Read<Self> {
        require(
            file.len() <= MOST_BYTES,
            "is larger than the limit of 16 MiB",
        )?;
        let header = FileHeader64::<LittleEndian>::parse(file).ok().filter(|it| {
            it.is_little_endian()
                && file[7..16] == [0; 9]
                && it.e_version(LE) == 1
                && it.e_type(LE) == elf::ET_DYN
                && it.e_machine(LE) == elf::EM_X86_64
        });
        let header = header.ok_or("is no ELF shared library for x86-64")?;
        let is_plain = (1..=MOST_HEADERS).contains(&header.e_phnum(LE).into());
        let headers = header.program_headers(LE, file).ok().filter(|_| is_plain);
        let headers = headers.ok_or("is cut short, or has more than 32 program headers")?;
        let of_type =
            |wanted| Vec::from_iter(headers.iter().filter(|it| it.p_type.get(LE) == wanted));

        let (segments, entry) = (Vec::new(), 0);
        let mut image = Self { segments, entry };
        for own in headers {
            match own.p_type.get(LE) {
                elf::PT_LOAD => image.add(file, own)?,
                elf::PT_DYNAMIC | elf::PT_GNU_STACK | elf::PT_PHDR | elf::PT_GNU_EH_FRAME => {}
                other => {
                    return Err(format!(
                        "has a program header of type {other:?}, which is not allowed"
                    ));
                }
            }
        }
        let is_harmless = matches!(of_type(elf::PT_GNU_STACK)[..], [it] if !has(it, elf::PF_X));
        require(is_harmless, "asks for an executable stack")?;
        for copy in of_type(elf::PT_PHDR) {
            let mapped = image.constant(copy.p_vaddr.get(LE))?;
            require(
                mapped.starts_with(pod::bytes_of_slice(headers)),
                "has other headers in memory",
            )?;
        }
        let [dynamic] = of_type(elf::PT_DYNAMIC)[..] else {
            return Err("has no dynamic section, or several".to_owned());
        };
        let (entries, tables) = image.tables(dynamic.p_vaddr.get(LE))?;
        let [hash, symbols, names] = tables.map(|it| image.constant(it));
        let (symbols, names) = (symbols?, names?);
        image.entry = export([hash?, symbols, names], function)?;
        let is_same = has_same_sections(file, header, [entries, symbols, names]);
        require(
            is_same == Some(true),
            "has sections that differ from what is loaded",
        )?;
        Ok(image)
    }

    fn add(&mut self, file: &'l [u8], header: &ProgramHeader64<LittleEndian>) -> Read<()> {
        let [offset, address, size] =
            [header.p_offset, header.p_vaddr, header.p_filesz].map(|it| it.get(LE));
        let bytes = file
            .get(offset as usize..)
            .and_then(|it| it.get(..size as usize));
        let bytes = bytes.ok_or("is cut short")?;
        let free = self
            .segments
            .last()
            .map_or(0, |it| it.end().next_multiple_of(PAGE));
        let is_placed =
            (free..MOST_BYTES as u64).contains(&address) && offset % PAGE == address % PAGE;
        require(
            is_placed,
            "has a segment that is out of order, misaligned or too far away",
        )?;
        require(header.p_memsz.get(LE) == size, "has variables of its own")?;
        let (is_code, is_writable) = (has(header, elf::PF_X), has(header, elf::PF_W));
        let is_safe = has(header, elf::PF_R) && !(is_code && is_writable);
        require(
            is_safe,
            "has a segment that cannot be read, or code that can be written",
        )?;
        self.segments.push(Segment {
            address,
            bytes,
            is_code,
            is_writable,
        });
        Ok(())
    }

    /// The position of the segment that has this address, and its bytes from there on.
    pub fn at(&self, address: u64) -> Option<(usize, &'l [u8])> {
        let at = (self.segments.iter()).position(|it| (it.address..it.end()).contains(&address))?;
        let Segment {
            address: start,
            bytes,
            ..
        } = self.segments[at];
        Some((at, &bytes[(address - start) as usize..]))
    }

    fn constant(&self, address: u64) -> Read<&'l [u8]> {
        let found = self
            .at(address)
            .filter(|(at, _)| !self.segments[*at].is_writable);
        Ok(found.ok_or("has a table outside its read-only segments")?.1)
    }

    /// The entries of the dynamic section, and the addresses of its hash table, symbols and names. Any
    /// entry that makes the loader do something is refused: an initialiser, a relocation, a library.
    fn tables(&self, dynamic: u64) -> Read<(&'l [u8], [u64; 3])> {
        let found = self
            .at(dynamic)
            .filter(|(at, _)| self.segments[*at].is_writable);
        let mut rest = found.ok_or("has its dynamic section in the wrong place")?.1;
        let (mut tables, all) = ([None; 3], rest);
        loop {
            let entry: &Dyn64<LittleEndian>;
            (entry, rest) =
                pod::from_bytes(rest).map_err(|()| "has a dynamic section without an end")?;
            let value = entry.d_val.get(LE);
            let table = match entry.d_tag.get(LE) {
                elf::DT_NULL => break,
                elf::DT_HASH => 0,
                elf::DT_SYMTAB => 1,
                elf::DT_STRTAB => 2,
                elf::DT_STRSZ | elf::DT_SYMENT | elf::DT_BIND_NOW => continue,
                elf::DT_FLAGS if value == elf::DF_BIND_NOW.0 => continue,
                elf::DT_FLAGS_1 if value == elf::DF_1_NOW.0 => continue,
                other => {
                    return Err(format!(
                        "has the dynamic entry {other:?}, and so may do something on load"
                    ));
                }
            };
            require(
                tables[table].replace(value).is_none(),
                "names a table twice",
            )?;
        }
        match tables {
            [Some(hash), Some(symbols), Some(names)] => {
                Ok((&all[..all.len() - rest.len()], [hash, symbols, names]))
            }
            _ => Err("has no symbols, or no System V hash table".to_owned()),
        }
    }
}

/// The function's address. Whatever way a loader looks for the name, it can find only this symbol.
fn export([hash, symbols, names]: [&[u8]; 3], function: &str) -> Read<u64> {
    let wrong = || format!("does not export `{function}` alone, or imports something");
    let words = hash
        .chunks_exact(4)
        .flat_map(pod::from_bytes::<U32<LittleEndian>>);
    let words = Vec::from_iter(words.take(64).map(|(it, _)| it.get(LE) as usize));
    let [count @ 1..=32, 2, rest @ ..] = &words[..] else {
        return Err(wrong());
    };
    let (buckets, chains) = rest.split_at_checked(*count).ok_or_else(wrong)?;
    let is_found = buckets[elf::hash(function.as_bytes()) as usize % count] == 1;
    let is_alone = buckets.iter().all(|it| *it <= 1) && chains.starts_with(&[0, 0]);
    let symbols = symbols.strip_prefix(&[0; SYMBOL]).ok_or_else(wrong)?;
    let (symbol, _) = pod::from_bytes::<Sym64<LittleEndian>>(symbols).map_err(|()| wrong())?;
    let name = names.get(symbol.st_name.get(LE) as usize..);
    let is_named = name.is_some_and(|it| it.starts_with(format!("{function}\0").as_bytes()));
    let is_plain = (symbol.st_bind(), symbol.st_type()) == (elf::STB_GLOBAL, elf::STT_FUNC)
        && symbol.st_value.get(LE) != 0
        && symbol.st_visibility() == elf::STV_DEFAULT
        && (1..elf::SHN_LORESERVE).contains(&symbol.st_shndx.get(LE).0);
    require(is_found && is_alone && is_named && is_plain, &wrong())?;
    Ok(symbol.st_value.get(LE))
}

/// Whether a linker would find these entries, symbols and names, and nothing else to act on.
fn has_same_sections(
    file: &[u8],
    header: &FileHeader64<LittleEndian>,
    [entries, symbols, names]: [&[u8]; 3],
) -> Option<bool> {
    let sections = header.section_headers(LE, file).ok()?;
    let mut each = sections.iter().map(|section| {
        let bytes = section.data(LE, file).ok()?;
        Some(match section.sh_type(LE) {
            elf::SHT_DYNAMIC => bytes.strip_prefix(entries)?.iter().all(|it| *it == 0),
            elf::SHT_DYNSYM => {
                let own = sections.get(section.sh_link(LE) as usize)?;
                bytes == &symbols[..2 * SYMBOL] && names.starts_with(own.data(LE, file).ok()?)
            }
            elf::SHT_NULL | elf::SHT_PROGBITS | elf::SHT_X86_64_UNWIND => true,
            other => other == elf::SHT_STRTAB || other == elf::SHT_HASH,
        })
    });
    Some(sections.len() <= MOST_HEADERS && each.all(|it| it == Some(true)))
}

impl Segment<'_> {
    pub fn end(&self) -> u64 {
        self.address + self.bytes.len() as u64
    }
}

fn has(header: &ProgramHeader64<LittleEndian>, flag: elf::ProgramFlags) -> bool {
    header.p_flags.get(LE).contains(flag)
}
