//! The messages on the wire. Each is one line of JSON, and each request gets one reply.

use std::io::{self, BufRead, Read};

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::devices::Reader;
use crate::station::{Authorisation, Card, Certificate, Outputs};

/// The longest line, in bytes, with its line feed. The largest archive is 4,096 entries of some
/// 1,100 bytes, which is under 9 MiB in hexadecimal.
pub const LONGEST_LINE: usize = 16 * 1024 * 1024;

/// A request or a reply. A reply repeats the id of its request, and ids count up from 1.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Message<T> {
    pub id: u64,
    #[serde(flatten)]
    pub body: T,
}

/// What the station asks. Unless it says otherwise, the answer is `null`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(tag = "request", rename_all = "kebab-case")]
pub enum Request {
    /// Gives a [`Time`](crate::station::Time).
    Time,
    /// Gives the [`Sensors`](crate::station::Sensors).
    Poll,
    Drive {
        outputs: Outputs,
    },
    /// Gives a [`RawCard`].
    ReadCard {
        reader: Reader,
    },
    WriteCard {
        number: u32,
        authorisation: Certificate<Authorisation>,
    },
    /// Gives whether it matches.
    MatchFinger {
        template: Bytes,
        far: u32,
    },
    FlushFinger,
    /// Gives its [`Bytes`].
    ReadFloppy,
    WriteFloppy {
        contents: Bytes,
    },
    /// Lock the latch and sound the siren, whatever any connection that is now open says later.
    Secure,
}

/// What the devices answer.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Reply {
    Ok(Value),
    /// The text is the cause.
    Error(String),
}

/// Bytes, in hexadecimal.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Bytes(#[serde(with = "hex")] pub Vec<u8>);

/// A card as its reader passes it on. Anyone can put anything on a card, so a certificate that
/// makes no sense is the card's fault and not the reader's.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct RawCard {
    pub number: u32,
    #[serde(default)]
    pub identity: Value,
    #[serde(default)]
    pub privilege: Value,
    #[serde(default)]
    pub biometric: Value,
    #[serde(default)]
    pub authorisation: Value,
}

impl RawCard {
    pub fn decode(&self) -> Card {
        fn readable<T: DeserializeOwned>(certificate: &Value) -> Option<T> {
            T::deserialize(certificate).ok()
        }
        Card {
            number: self.number,
            identity: readable(&self.identity),
            privilege: readable(&self.privilege),
            biometric: readable(&self.biometric),
            authorisation: readable(&self.authorisation),
        }
    }
}

impl<T: Serialize> Message<T> {
    pub fn to_line(&self) -> serde_json::Result<Vec<u8>> {
        let mut line = serde_json::to_vec(self)?;
        line.push(b'\n');
        Ok(line)
    }
}

/// Splits a stream into lines, and never holds more than [`LONGEST_LINE`] bytes.
pub struct Lines<R> {
    pub reader: R,
    /// What has come of the next line. It outlasts a timeout.
    partial: Vec<u8>,
    /// Whether that is the rest of a line that was refused.
    is_refused: bool,
}

impl<R: BufRead> Lines<R> {
    pub fn new(reader: R) -> Self {
        Self {
            reader,
            partial: Vec::new(),
            is_refused: false,
        }
    }

    /// The next line, or `None` as soon as it is known to be too long. The end is an error.
    pub fn read(&mut self) -> io::Result<Option<Vec<u8>>> {
        if self.is_refused {
            self.reader.skip_until(b'\n')?;
            self.is_refused = false;
        }
        let room = (LONGEST_LINE - self.partial.len()) as u64;
        (self.reader.by_ref().take(room)).read_until(b'\n', &mut self.partial)?;
        let line = std::mem::take(&mut self.partial);
        if line.ends_with(b"\n") {
            Ok(Some(line))
        } else if line.len() == LONGEST_LINE {
            self.is_refused = true;
            Ok(None)
        } else {
            Err(io::ErrorKind::UnexpectedEof.into())
        }
    }
}
