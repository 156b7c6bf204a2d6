//! A person's card, and the two checks that it can pass.

use orhalt::satisfies;
use serde::{Deserialize, Serialize};

use super::{
    Authorisation, Biometric, Certificate, CertificateId, Claim, Identity, KeyStore, Privilege,
    Time,
};

/// What was read from a card. A certificate that is missing or unreadable is `None`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Card {
    pub number: u32,
    pub identity: Option<Certificate<Identity>>,
    pub privilege: Option<Certificate<Privilege>>,
    pub biometric: Option<Certificate<Biometric>>,
    pub authorisation: Option<Certificate<Authorisation>>,
}

impl Card {
    /// Whom the card claims to belong to, for the audit log.
    #[satisfies("no_panic")]
    pub fn holder(&self) -> Option<CertificateId> {
        self.identity.as_ref().map(|identity| identity.content.id)
    }

    /// Passes if this station has lately authorised the holder. The error says why it has not.
    #[satisfies("auth_check", "no_panic")]
    pub fn check_authorisation(
        &self,
        keys: &KeyStore,
        now: Time,
    ) -> Result<&Certificate<Authorisation>, &'static str> {
        let identity = self.good_identity(keys)?;
        let authorisation = self.authorisation.as_ref();
        let authorisation = authorisation.ok_or("there is no authorisation certificate")?;
        if authorisation.content.claim.holder != identity.content.id {
            return Err("the authorisation certificate is someone else's");
        }
        if Some(authorisation.content.id.issuer) != keys.station {
            return Err("the authorisation certificate is not from this station");
        }
        if !is_valid(authorisation, keys, now) {
            return Err("the authorisation certificate is not verified, or not current");
        }
        Ok(authorisation)
    }

    /// Passes if the holder may be authorised once their finger matches.
    #[satisfies("full_check", "no_panic")]
    pub fn check_in_full(&self, keys: &KeyStore, now: Time) -> Result<(), &'static str> {
        let identity = self.good_identity(keys)?;
        if !identity.content.validity.contains(now) {
            return Err("the ID certificate is not current");
        }
        let (Some(privilege), Some(biometric)) = (&self.privilege, &self.biometric) else {
            return Err("the privilege or the I&A certificate is missing");
        };
        let holder = identity.content.id;
        if privilege.content.claim.holder != holder || biometric.content.claim.holder != holder {
            return Err("the privilege or the I&A certificate is someone else's");
        }
        if !is_valid(privilege, keys, now) {
            return Err("the privilege certificate is not verified, or not current");
        }
        if !is_valid(biometric, keys, now) {
            return Err("the I&A certificate is not verified, or not current");
        }
        Ok(())
    }

    #[satisfies("no_panic")]
    fn good_identity(&self, keys: &KeyStore) -> Result<&Certificate<Identity>, &'static str> {
        let identity = self.identity.as_ref().ok_or("there is no ID certificate")?;
        if identity.content.id.serial != self.number {
            return Err("the ID certificate belongs to another card");
        }
        if !keys.verifies(identity) {
            return Err("the ID certificate is not verified");
        }
        Ok(identity)
    }
}

#[satisfies("no_panic")]
fn is_valid<C: Claim>(certificate: &Certificate<C>, keys: &KeyStore, now: Time) -> bool {
    certificate.content.validity.contains(now) && keys.verifies(certificate)
}
