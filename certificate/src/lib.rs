//! Checks that an x86-64 library meets a policy, on the evidence of a certificate.
//!
//! ```text
//! library ─ image, x86 ─▶ step ─┐
//! policy ─ parse ─▶ automata ───┼─ condition ─▶ circuit ─▶ clauses ─ proof ─▶ verified
//! certificate ─▶ witness ───────┘
//! ```
//!
//! All of this crate is trusted, and nothing that made the library or the certificate is. The
//! certificate only supplies invariants, ranks and a proof, and each of those is checked.
//! `docs/certificates.md` in the repository says what a verified library is sure to do.
//!
//! ```no_run
//! let policy = orhalt_certificate::Policy::parse(&std::fs::read_to_string("range.policy")?)?;
//! let (library, certificate) = (std::fs::read("counter.so")?, std::fs::read("counter.cert")?);
//! orhalt_certificate::verify(&library, &certificate, &policy)?;
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

#[doc(hidden)]
pub mod automaton;
#[doc(hidden)]
pub mod circuit;
#[doc(hidden)]
pub mod condition;
#[doc(hidden)]
pub mod format;
#[doc(hidden)]
pub mod image;
#[doc(hidden)]
pub mod policy;
#[doc(hidden)]
pub mod proof;
#[doc(hidden)]
pub mod step;
#[doc(hidden)]
pub mod word;
#[doc(hidden)]
pub mod x86;

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;
use std::{error, fmt};

use circuit::Circuit;
use format::Certificate;
use image::Image;
use policy::Witness;
use step::Step;

pub use policy::{Policy, PolicyError};

/// The most bytes of a library, a certificate or a policy.
pub const MOST_BYTES: usize = 16 << 20;

/// Why a library is not shown to meet a policy.
#[derive(Clone, Debug)]
pub struct Rejection(String);

/// Checks that the library meets every `require` of the policy.
pub fn verify(library: &[u8], certificate: &[u8], policy: &Policy) -> Result<(), Rejection> {
    verified_image(library, certificate, policy).map(drop)
}

/// Like [`verify`], and gives what was verified.
#[doc(hidden)]
pub fn verified_image<'l>(
    library: &'l [u8],
    certificate: &[u8],
    policy: &Policy,
) -> Result<Image<'l>, Rejection> {
    let of_library = |why: String| Rejection(format!("the library {why}"));
    let of_certificate = |why: String| Rejection(format!("the certificate {why}"));
    let image = Image::read(library, &policy.function).map_err(of_library)?;
    let certificate = Certificate::read(certificate).map_err(of_certificate)?;
    let witness = Witness::parse(&certificate.witness, policy)
        .map_err(|it| of_certificate(format!("does not fit this policy: {}", it.message)))?;
    let mut circuit = Circuit::default();
    let step = Step::of_code(&mut circuit, policy, &image).map_err(of_library)?;
    let violation = condition::violation(&mut circuit, policy, &step, &witness);
    let clauses = (circuit.clauses(violation))
        .ok_or_else(|| Rejection("the condition is larger than the limit".to_owned()))?;
    proof::check(clauses, &certificate.proof).map_err(|why| {
        of_certificate(format!("does not prove this policy of this library: {why}"))
    })?;
    Ok(image)
}

/// A file's bytes, but only one more than [`MOST_BYTES`], which is enough to refuse it.
#[doc(hidden)]
pub fn read(path: &Path) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    (File::open(path)?.take(MOST_BYTES as u64 + 1)).read_to_end(&mut bytes)?;
    Ok(bytes)
}

impl fmt::Display for Rejection {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.0)
    }
}

impl error::Error for Rejection {}
