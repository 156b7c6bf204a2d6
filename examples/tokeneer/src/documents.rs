//! The TOML documents on floppies and in the store.

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::station::{Certificate, Identity};

/// The longest document that is read, in bytes.
pub const LONGEST: usize = 256 * 1024;

/// The identities of an authority, of this station, and of any other issuers.
#[derive(Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Enrolment {
    pub identity: Vec<Certificate<Identity>>,
}

/// The serial of the next authorisation certificate.
#[derive(Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Serial {
    pub next: u32,
}

/// The error gives the cause, and the line if there is one.
pub fn parse<T: DeserializeOwned>(bytes: &[u8]) -> Result<T, String> {
    if bytes.len() > LONGEST {
        return Err(format!("the file is longer than {LONGEST} bytes"));
    }
    let text = str::from_utf8(bytes).map_err(|error| format!("the file is not UTF-8: {error}"))?;
    toml::from_str(text).map_err(|error| match error.span() {
        // A fault of the whole document, such as a missing key, comes with the span `0..0`.
        Some(span) if span.end > 0 => {
            let before = text.bytes().take(span.start);
            let line = 1 + before.filter(|byte| *byte == b'\n').count();
            format!("line {line}: {}", error.message())
        }
        _ => error.message().to_owned(),
    })
}

/// It fails rather than give what [`parse`] would refuse for its length.
pub fn print<T: Serialize>(document: &T) -> Result<Vec<u8>, String> {
    let text = toml::to_string(document).map_err(|error| error.to_string())?;
    if text.len() > LONGEST {
        return Err(format!("the file would be longer than {LONGEST} bytes"));
    }
    Ok(text.into_bytes())
}
