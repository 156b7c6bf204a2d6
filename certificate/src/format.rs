//! The file of a certificate.
//!
//! It is `orhalt-cert`, a byte with the format's number, and one zlib stream. That holds the text
//! of the witness, a zero byte, and the proof.

use miniz_oxide::inflate::decompress_to_vec_zlib_with_limit;

use crate::MOST_BYTES;

pub const MAGIC: &[u8] = b"orhalt-cert";
pub const FORMAT: u8 = 1;
/// Of what the stream holds.
pub const MOST_CONTENT: usize = 32 << 20;

pub struct Certificate {
    pub witness: String,
    pub proof: Vec<u8>,
}

impl Certificate {
    /// An error continues "the certificate".
    pub fn read(bytes: &[u8]) -> Result<Self, String> {
        if bytes.len() > MOST_BYTES {
            return Err("is larger than the limit of 16 MiB".to_owned());
        }
        let stream = match bytes.strip_prefix(MAGIC) {
            Some([FORMAT, stream @ ..]) => stream,
            Some([other, ..]) => {
                return Err(format!(
                    "has format {other}, and this version reads format {FORMAT}"
                ));
            }
            _ => return Err("does not start as one does".to_owned()),
        };
        let mut content = decompress_to_vec_zlib_with_limit(stream, MOST_CONTENT)
            .map_err(|_| "is damaged, or holds more than the limit of 32 MiB")?;
        let end = content
            .iter()
            .position(|it| *it == 0)
            .ok_or("has no proof")?;
        let proof = content.split_off(end + 1);
        content.pop();
        let witness = String::from_utf8(content).map_err(|_| "has invariants that are not text")?;
        Ok(Self { witness, proof })
    }
}
