//! Literals, as the compiler prints them.

use orhalt_ir::{IntType, Type};

use super::Cursor;

impl Cursor<'_> {
    /// One character of a literal, which may be an escape.
    fn unit(&mut self) -> Option<u32> {
        let mut characters = self.0.chars();
        let first = characters.next()?;
        let escape = if first == '\\' {
            characters.next()
        } else {
            None
        };
        self.0 = characters.as_str();
        let (digits, rest) = match escape {
            None => return Some(first.into()),
            Some('n') => return Some(10),
            Some('r') => return Some(13),
            Some('t') => return Some(9),
            Some('0') => return Some(0),
            Some(quoted @ ('\\' | '\'' | '"')) => return Some(quoted.into()),
            Some('x') => self.0.split_at_checked(2)?,
            Some('u') => self.0.strip_prefix('{')?.split_once('}')?,
            Some(_) => return None,
        };
        self.0 = rest;
        u32::from_str_radix(digits, 16).ok()
    }

    fn quoted(&mut self, opening: &str) -> Option<Vec<u32>> {
        self.attempt(|cursor| {
            cursor.expect(opening)?;
            let mut units = Vec::new();
            while !cursor.0.starts_with('"') {
                units.push(cursor.unit()?);
            }
            cursor.expect("\"")?;
            Some(units)
        })
    }

    /// Reads a `char` literal.
    pub fn character(&mut self) -> Option<u32> {
        self.attempt(|cursor| {
            cursor.expect("'")?;
            let value = cursor.unit()?;
            cursor.0 = cursor.0.strip_prefix('\'')?;
            Some(value)
        })
    }

    /// Reads a string literal.
    pub fn string(&mut self) -> Option<String> {
        self.quoted("\"")?.into_iter().map(char::from_u32).collect()
    }

    /// Reads a byte-string literal.
    pub fn byte_string(&mut self) -> Option<Vec<u8>> {
        let units = self.quoted("b\"")?;
        units.into_iter().map(|unit| unit.try_into().ok()).collect()
    }

    /// Reads an integer, `bool` or `char`, with its type if that is printed. A negative number is
    /// extended to 128 bits.
    pub fn scalar(&mut self, pointer_bits: u16) -> Option<(u128, Option<Type>)> {
        if let Some(value) = self.character() {
            return Some((value.into(), Some(Type::Char)));
        }
        self.attempt(|cursor| {
            let negative = cursor.eat("-");
            let word = cursor.word()?;
            if let Ok(truth) = word.parse::<bool>() {
                return Some((truth.into(), Some(Type::Bool)));
            }
            if let Some(int) = IntType::from_name(word) {
                cursor.expect("::")?;
                let unused = 128 - u32::from(int.bits.unwrap_or(pointer_bits));
                let value = match (cursor.word()?, int.signed) {
                    ("MAX", false) => u128::MAX >> unused,
                    ("MAX", true) => (i128::MAX >> unused).cast_unsigned(),
                    ("MIN", true) => (i128::MIN >> unused).cast_unsigned(),
                    _ => return None,
                };
                return (!cursor.sees("::")).then_some((value, Some(Type::Int(int))));
            }
            let (digits, ty) = match word.split_once('_') {
                Some((digits, suffix)) => (digits, Some(Type::Int(IntType::from_name(suffix)?))),
                None => (word, None),
            };
            let size: u128 = digits.parse().ok()?;
            let value = if negative { size.wrapping_neg() } else { size };
            (!cursor.0.starts_with('.')).then_some((value, ty))
        })
    }
}

#[cfg(test)]
mod tests {
    use super::Cursor;

    #[test]
    fn escapes_are_undone() {
        let text = "a\"\\\n\u{301}é' // ;";
        assert_eq!(Cursor(&format!("{text:?}")).string().unwrap(), text);
        assert_eq!(Cursor(r#"b"\xff\x00a""#).byte_string().unwrap(), b"\xff\0a");
    }

    #[test]
    fn extremes_follow_the_pointer_width() {
        let bits = |text| Cursor(text).scalar(32).map(|(bits, _)| bits);
        assert_eq!(bits("usize::MAX"), Some(0xffff_ffff));
        assert_eq!(bits("isize::MIN"), Some(0x8000_0000_u128.wrapping_neg()));
        assert_eq!(bits("1.5f32"), None);
    }
}
