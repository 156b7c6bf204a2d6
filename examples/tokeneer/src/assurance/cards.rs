//! When a card is good.

use orhalt::defines;
use orhalt::spec::implies;

use crate::signature;
use crate::station::{Authorisation, Card, Certificate, Claim, Identity, KeyStore, Time};

fn is_verified<C: Claim>(certificate: &Certificate<C>, keys: &KeyStore) -> bool {
    keys.issuers.iter().any(|issuer| {
        issuer.party == certificate.content.id.issuer
            && signature::verifies(&issuer.key, certificate)
    })
}

fn is_current<C>(certificate: &Certificate<C>, at: Time) -> bool {
    let validity = &certificate.content.validity;
    validity.not_before <= at && at <= validity.not_after
}

fn is_good(identity: &Certificate<Identity>, card: &Card, keys: &KeyStore) -> bool {
    identity.content.id.serial == card.number && is_verified(identity, keys)
}

/// The paper's `TokenWithValidAuth` and `UserTokenWithOKAuthCert`.
pub fn passes_auth_check(card: &Card, keys: &KeyStore, at: Time) -> bool {
    let (Some(identity), Some(authorisation)) = (&card.identity, &card.authorisation) else {
        return false;
    };
    is_good(identity, card, keys)
        && authorisation.content.claim.holder == identity.content.id
        && Some(authorisation.content.id.issuer) == keys.station
        && is_verified(authorisation, keys)
        && is_current(authorisation, at)
}

/// The paper's `ValidToken` and `UserTokenOK`.
pub fn passes_full_check(card: &Card, keys: &KeyStore, at: Time) -> bool {
    let (Some(identity), Some(privilege), Some(biometric)) =
        (&card.identity, &card.privilege, &card.biometric)
    else {
        return false;
    };
    is_good(identity, card, keys)
        && is_current(identity, at)
        && privilege.content.claim.holder == identity.content.id
        && is_verified(privilege, keys)
        && is_current(privilege, at)
        && biometric.content.claim.holder == identity.content.id
        && is_verified(biometric, keys)
        && is_current(biometric, at)
}

/// The auth check passes only for a good ID certificate, and an authorisation that is linked to it,
/// verified, current and from this station.
#[defines("auth_check")]
fn auth_check(
    old_self: &Card,
    keys: &KeyStore,
    now: Time,
    result: &Result<&Certificate<Authorisation>, &str>,
) -> bool {
    implies(result.is_ok(), passes_auth_check(old_self, keys, now))
}

/// The full check passes only for a good and current ID certificate, and privilege and I&A
/// certificates that are linked to it, verified and current.
#[defines("full_check")]
fn full_check(old_self: &Card, keys: &KeyStore, now: Time, result: &Result<(), &str>) -> bool {
    implies(result.is_ok(), passes_full_check(old_self, keys, now))
}

/// An issuer is added only if its certificate verifies against itself or an earlier one.
#[defines("admits_verified")]
fn admits_verified(
    old_self: &KeyStore,
    new_self: &KeyStore,
    identity: &Certificate<Identity>,
) -> bool {
    let claim = &identity.content.claim;
    let is_self_signed =
        identity.content.id.issuer == claim.subject && signature::verifies(&claim.key, identity);
    new_self == old_self || is_self_signed || is_verified(identity, old_self)
}
