//! Ed25519 signatures on certificates. This is the only module that knows the library.

use ed25519_dalek::{Signer, SigningKey, VerifyingKey};
use orhalt::{Secrets, satisfies};
use serde::{Deserialize, Serialize};

use crate::station::{Certificate, Claim, Draft};

/// The key that checks one party's signatures. The station shows nothing of it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, Secrets)]
pub struct PublicKey(
    #[secret]
    #[serde(with = "hex")]
    pub [u8; 32],
);

/// An issuer's signature on a [`Draft`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, Secrets)]
pub struct Signature(
    #[secret]
    #[serde(with = "hex")]
    pub [u8; 64],
);

/// The key that makes one party's signatures. It is wiped when it is dropped.
pub struct PrivateKey(SigningKey);

impl PrivateKey {
    pub fn from_seed(seed: &[u8; 32]) -> Self {
        Self(SigningKey::from_bytes(seed))
    }

    pub fn public(&self) -> PublicKey {
        PublicKey(self.0.verifying_key().to_bytes())
    }

    pub fn sign<C: Claim>(&self, draft: Draft<C>) -> Result<Certificate<C>, postcard::Error> {
        let signature = Signature(self.0.sign(&message(&draft)?).to_bytes());
        Ok(Certificate {
            content: draft,
            signature,
        })
    }
}

/// Whether the holder of the key signed this certificate.
#[satisfies("authentic", "orhalt::pure")]
pub fn verifies<C: Claim>(key: &PublicKey, certificate: &Certificate<C>) -> bool {
    let (Ok(key), Ok(message)) = (
        VerifyingKey::from_bytes(&key.0),
        message(&certificate.content),
    ) else {
        return false;
    };
    let signature = ed25519_dalek::Signature::from_bytes(&certificate.signature.0);
    key.verify_strict(&message, &signature).is_ok()
}

/// The bytes that are signed. The kind comes first, because a privilege and an authorisation have
/// the same fields, and a signature on one must not pass for the other.
fn message<C: Claim>(draft: &Draft<C>) -> Result<Vec<u8>, postcard::Error> {
    postcard::to_allocvec(&(C::KIND, draft))
}
