//! Hashes a program through serde, so that no field can be forgotten.
//!
//! Values of one type give the same bytes only if they are equal: each enum is tagged, and each
//! string and collection starts with its length.

use std::collections::HashMap;
use std::fmt;
use std::mem;

use orhalt_ir::{Program, Role};
use serde::Serialize;
use serde::ser::{self, Serializer};

/// The hash is far faster on long inputs than on many short ones.
const BATCH_BYTES: usize = 1 << 16;

/// Equal for two programs only if they are the same but for the ids of their crates, and the directory
/// of the models.
pub fn digest(program: &Program) -> String {
    let Program { target, crates } = program;
    let mut digest = Digest::default();
    let mut result = (target, crates.len()).serialize(&mut digest);
    for each in crates {
        digest.ignores_directories = each.role == Role::Models;
        result = result.and(each.serialize(&mut digest));
    }
    result.expect("the IR holds only plain data");
    digest.finish()
}

/// The id of a name's crate, and the rest. Names in std have no id.
pub fn split(name: &str) -> Option<(&str, &str)> {
    let (id, rest) = name.split_at(name.find(':').unwrap_or(name.len()));
    id.ends_with(']').then_some((id, rest))
}

#[derive(Default)]
struct Digest {
    /// Whether a span counts without the directory of its file.
    ignores_directories: bool,
    hasher: blake3::Hasher,
    batch: Vec<u8>,
    /// The ids of crates, numbered as they first occur.
    crates: HashMap<String, usize>,
    next: Text,
}

/// What a string stands for.
#[derive(Default)]
enum Text {
    #[default]
    Plain,
    Name,
    File,
}

type Result<T = ()> = std::result::Result<T, fmt::Error>;

impl Digest {
    fn finish(mut self) -> String {
        self.hasher.update(&self.batch).finalize().to_string()
    }

    fn add(&mut self, bytes: &[u8]) -> Result {
        self.batch.extend_from_slice(bytes);
        if self.batch.len() >= BATCH_BYTES {
            self.hasher.update(&self.batch);
            self.batch.clear();
        }
        Ok(())
    }

    fn tagged(&mut self, tag: impl TryInto<u32>) -> Result<&mut Self> {
        self.add(&tag.try_into().map_err(|_| fmt::Error)?.to_le_bytes())?;
        Ok(self)
    }

    fn add_name(&mut self, name: &str) -> Result {
        let Some((id, rest)) = split(name) else {
            return self.tagged(0)?.serialize_bytes(name.as_bytes());
        };
        if !self.crates.contains_key(id) {
            self.crates.insert(id.to_owned(), self.crates.len() + 1);
        }
        let (crate_name, _) = id.split_once('[').ok_or(fmt::Error)?;
        (self.tagged(self.crates[id])?).serialize_bytes(crate_name.as_bytes())?;
        self.serialize_bytes(rest.as_bytes())
    }
}

macro_rules! numbers {
    ($($method:ident($number:ty))*) => {$(
        fn $method(self, value: $number) -> Result {
            self.add(&value.to_le_bytes())
        }
    )*};
}

impl Serializer for &mut Digest {
    type Ok = ();
    type Error = fmt::Error;
    type SerializeSeq = Self;
    type SerializeTuple = Self;
    type SerializeTupleStruct = Self;
    type SerializeTupleVariant = Self;
    type SerializeMap = Self;
    type SerializeStruct = Self;
    type SerializeStructVariant = Self;

    numbers! {
        serialize_i8(i8) serialize_i16(i16) serialize_i32(i32) serialize_i64(i64)
        serialize_u8(u8) serialize_u16(u16) serialize_u32(u32) serialize_u64(u64)
        serialize_i128(i128) serialize_u128(u128) serialize_f32(f32) serialize_f64(f64)
    }

    fn serialize_bool(self, value: bool) -> Result {
        self.serialize_u8(value.into())
    }

    fn serialize_char(self, value: char) -> Result {
        self.serialize_u32(value.into())
    }

    fn serialize_str(self, text: &str) -> Result {
        match mem::take(&mut self.next) {
            Text::Plain => self.serialize_bytes(text.as_bytes()),
            Text::Name => self.add_name(text),
            Text::File => {
                let name = text.rsplit(['/', '\\']).next().unwrap_or(text);
                self.serialize_bytes(name.as_bytes())
            }
        }
    }

    fn serialize_bytes(self, bytes: &[u8]) -> Result {
        self.tagged(bytes.len())?.add(bytes)
    }

    fn serialize_none(self) -> Result {
        self.serialize_bool(false)
    }

    fn serialize_some<T: Serialize + ?Sized>(self, value: &T) -> Result {
        (true, value).serialize(self)
    }

    fn serialize_unit(self) -> Result {
        Ok(())
    }

    fn serialize_unit_struct(self, _: &str) -> Result {
        Ok(())
    }

    fn serialize_unit_variant(self, _: &str, tag: u32, _: &str) -> Result {
        self.serialize_u32(tag)
    }

    fn serialize_newtype_struct<T: Serialize + ?Sized>(self, name: &str, value: &T) -> Result {
        if name == "Name" {
            self.next = Text::Name;
        }
        value.serialize(self)
    }

    fn serialize_newtype_variant<T>(self, _: &str, tag: u32, _: &str, value: &T) -> Result
    where
        T: Serialize + ?Sized,
    {
        value.serialize(self.tagged(tag)?)
    }

    fn serialize_seq(self, length: Option<usize>) -> Result<Self> {
        self.tagged(length.ok_or(fmt::Error)?)
    }

    fn serialize_map(self, length: Option<usize>) -> Result<Self> {
        self.serialize_seq(length)
    }

    fn serialize_tuple(self, _: usize) -> Result<Self> {
        Ok(self)
    }

    fn serialize_tuple_struct(self, _: &str, _: usize) -> Result<Self> {
        Ok(self)
    }

    fn serialize_tuple_variant(self, _: &str, tag: u32, _: &str, _: usize) -> Result<Self> {
        self.tagged(tag)
    }

    fn serialize_struct(self, name: &str, _: usize) -> Result<Self> {
        // The file is the only string of a span.
        if self.ignores_directories && name == "Span" {
            self.next = Text::File;
        }
        Ok(self)
    }

    fn serialize_struct_variant(self, _: &str, tag: u32, _: &str, _: usize) -> Result<Self> {
        self.tagged(tag)
    }
}

/// The parts of a compound value simply follow each other.
macro_rules! compounds {
    ($($compound:ident { $($method:ident($($key:ty)?))* })*) => {$(
        impl ser::$compound for &mut Digest {
            type Ok = ();
            type Error = fmt::Error;

            $(fn $method<T: Serialize + ?Sized>(&mut self, $(_: $key,)? value: &T) -> Result {
                value.serialize(&mut **self)
            })*

            fn end(self) -> Result {
                Ok(())
            }
        }
    )*};
}

compounds! {
    SerializeSeq { serialize_element() }
    SerializeTuple { serialize_element() }
    SerializeTupleStruct { serialize_field() }
    SerializeTupleVariant { serialize_field() }
    SerializeMap { serialize_key() serialize_value() }
    SerializeStruct { serialize_field(&str) }
    SerializeStructVariant { serialize_field(&str) }
}

#[cfg(test)]
mod tests {
    use orhalt_ir::Name;

    use super::*;

    fn hash(value: impl Serialize) -> String {
        let mut digest = Digest::default();
        value.serialize(&mut digest).unwrap();
        digest.finish()
    }

    #[test]
    fn crates_are_told_apart_whatever_their_ids() {
        let names = |names: [&str; 2]| hash(names.map(Name::new));
        let two = names(["a[01]::f", "a[02]::f"]);
        assert_eq!(two, names(["a[77]::f", "a[01]::f"]));
        assert_ne!(two, names(["a[01]::f", "a[01]::f"]));
        assert_ne!(two, names(["a[01]::f", "b[02]::f"]));
        assert_ne!(two, names(["a[01]::f", "a[02]::g"]));
    }

    #[test]
    fn text_that_only_looks_like_a_name_counts_in_full() {
        assert_ne!(hash("a[01]::f"), hash("a[02]::f"));
    }

    #[test]
    fn neighbours_cannot_run_into_each_other() {
        assert_ne!(hash(("ab", "c")), hash(("a", "bc")));
        assert_ne!(hash([vec![1], vec![]]), hash([vec![], vec![1]]));
        assert_ne!(hash([Some(0_u8), None]), hash([None, Some(0_u8)]));
    }
}
