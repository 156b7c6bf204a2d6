//! The issuers that the station trusts, and how it comes to trust them.

use orhalt::{declassify, satisfies};

use super::{Certificate, Claim, Identity, Party};
use crate::signature::{self, PublicKey};

/// The public key of each issuer. It is empty until enrolment.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct KeyStore {
    pub(crate) issuers: Vec<Issuer>,
    /// The name under which this station issues.
    pub(crate) station: Option<Party>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Issuer {
    pub party: Party,
    pub key: PublicKey,
}

impl KeyStore {
    /// Takes the identities of an authority, of this station, and of any other issuers, in that
    /// order. The error says why they are refused.
    #[satisfies("no_panic")]
    pub fn enrol(
        own_key: &PublicKey,
        identities: &[Certificate<Identity>],
    ) -> Result<Self, &'static str> {
        let [_, station, ..] = identities else {
            return Err("there must be a certificate of an authority, and one of this station");
        };
        if declassify(station.content.claim.key != *own_key) {
            return Err("the second certificate is not for this station's key");
        }
        let mut keys = Self::default();
        for identity in identities {
            keys.admit(identity)?;
        }
        keys.station = Some(station.content.claim.subject);
        Ok(keys)
    }

    #[satisfies("admits_verified", "no_panic")]
    fn admit(&mut self, identity: &Certificate<Identity>) -> Result<(), &'static str> {
        let Identity { subject, key, .. } = identity.content.claim;
        if self.key_of(subject).is_some() {
            return Err("two certificates have the same subject");
        }
        let is_verified = match identity.content.id.issuer == subject {
            true => declassify(signature::verifies(&key, identity)),
            false => self.verifies(identity),
        };
        if !is_verified {
            return Err("a certificate is signed neither by its subject nor by an earlier one");
        }
        self.issuers.push(Issuer {
            party: subject,
            key,
        });
        Ok(())
    }

    #[satisfies("no_panic")]
    fn key_of(&self, party: Party) -> Option<&PublicKey> {
        let issuer = self.issuers.iter().find(|issuer| issuer.party == party)?;
        Some(&issuer.key)
    }

    /// Whether the certificate's issuer is trusted, and signed it.
    #[satisfies("no_panic")]
    pub fn verifies<C: Claim>(&self, certificate: &Certificate<C>) -> bool {
        let key = self.key_of(certificate.content.id.issuer);
        key.is_some_and(|key| declassify(signature::verifies(key, certificate)))
    }
}
