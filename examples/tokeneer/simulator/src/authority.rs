//! A test authority. Its signatures are real, but its keys are no secret.

use anyhow::{Result, anyhow};
use serde::Deserialize;
use serde_json::{Value, json};
use tokeneer::documents::{self, Enrolment};
use tokeneer::link::protocol::RawCard;
use tokeneer::signature::{PrivateKey, PublicKey};
use tokeneer::station::{
    Authorisation, Biometric, Certificate, CertificateId, Claim, Class, Draft, Identity, Party,
    Period, Privilege, Role, Tenths, Time,
};

const AUTHORITY: Party = Party(1);
const STATION: Party = Party(2);
/// An issuer that the authority vouches for.
const SECOND_ISSUER: Party = Party(3);
/// An issuer that no enrolment names.
const STRANGER: Party = Party(4);

const DAY: u32 = 24 * 60 * 60 * 10;

/// What a card is to be like.
#[derive(Clone, Debug)]
pub struct Design {
    pub role: Role,
    pub class: Class,
    pub far: u32,
    pub lasts: Tenths,
    pub flaws: Vec<(Part, Flaw)>,
    pub has_wrong_number: bool,
    pub is_unwritable: bool,
    pub is_from_second_issuer: bool,
    pub has_foreign_authorisation: bool,
    /// The card whose authorisation is copied to this one.
    pub authorisation_of: Option<String>,
}

/// One of a card's certificates.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Part {
    Identity,
    Privilege,
    Biometric,
    Authorisation,
}

/// What can be wrong with a certificate.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Flaw {
    Forged,
    Expired,
    NotYetValid,
    Unlinked,
    UnknownIssuer,
    Unreadable,
    Missing,
}

/// What can be wrong with an enrolment.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum EnrolmentFault {
    ForgedAuthority,
    ForgedStation,
    ForgedIssuer,
    UnknownIssuer,
    OtherStation,
    NoStation,
    OutOfOrder,
}

impl Default for Design {
    fn default() -> Self {
        Self {
            role: Role::User,
            class: Class::Secret,
            far: 1000,
            lasts: Tenths(3650 * DAY),
            flaws: Vec::new(),
            has_wrong_number: false,
            is_unwritable: false,
            is_from_second_issuer: false,
            has_foreign_authorisation: false,
            authorisation_of: None,
        }
    }
}

impl Design {
    /// Makes the card. The template of its holder's finger is the holder's name.
    pub fn issue(&self, name: &str, number: u32, now: Time) -> Result<RawCard> {
        let issuer = match self.is_from_second_issuer {
            true => SECOND_ISSUER,
            false => AUTHORITY,
        };
        let id = |part, issuer, serial| match self.has(part, Flaw::UnknownIssuer) {
            true => certificate_id(STRANGER, serial),
            false => certificate_id(issuer, serial),
        };
        let own = id(Part::Identity, issuer, number);
        let holder = |part| {
            let is_unlinked =
                self.has(part, Flaw::Unlinked) || self.has(Part::Identity, Flaw::Unlinked);
            certificate_id(own.issuer, number + u32::from(is_unlinked))
        };
        let (role, class) = (self.role, self.class);

        let identity = identity_of(Party(number), name, key_of(Party(number)).public());
        let mut card = RawCard {
            number: number + if self.has_wrong_number { 1_000_000 } else { 0 },
            identity: self.certify(Part::Identity, own, now, identity)?,
            ..RawCard::default()
        };
        let part = Part::Privilege;
        let claim = Privilege {
            holder: holder(part),
            role,
            class,
        };
        card.privilege = self.certify(part, id(part, issuer, number + 2_000_000), now, claim)?;
        let part = Part::Biometric;
        let claim = Biometric {
            holder: holder(part),
            template: name.into(),
            far: self.far,
        };
        card.biometric = self.certify(part, id(part, issuer, number + 3_000_000), now, claim)?;

        // Only the station can make a good one, so each of these is bad in some way.
        let part = Part::Authorisation;
        if self.has_foreign_authorisation || self.flaws.iter().any(|it| it.0 == part) {
            let issuer = match self.has_foreign_authorisation {
                true => SECOND_ISSUER,
                false => STATION,
            };
            let claim = Authorisation {
                holder: holder(part),
                role,
                class,
            };
            card.authorisation = self.certify(part, id(part, issuer, number), now, claim)?;
        }
        Ok(card)
    }

    fn has(&self, part: Part, flaw: Flaw) -> bool {
        self.flaws.contains(&(part, flaw))
    }

    fn certify<C: Claim>(
        &self,
        part: Part,
        id: CertificateId,
        now: Time,
        claim: C,
    ) -> Result<Value> {
        let validity = if self.has(part, Flaw::Expired) {
            Period {
                not_before: Time(0),
                not_after: Time(now.0.saturating_sub(1)),
            }
        } else if self.has(part, Flaw::NotYetValid) {
            Period::lasting(now.after(Tenths(DAY)), self.lasts)
        } else {
            Period::lasting(now, self.lasts)
        };
        let certificate = sign(
            Draft {
                id,
                validity,
                claim,
            },
            self.has(part, Flaw::Forged),
        )?;
        Ok(if self.has(part, Flaw::Missing) {
            Value::Null
        } else if self.has(part, Flaw::Unreadable) {
            json!({ "content": "scratched", "signature": certificate.signature })
        } else {
            serde_json::to_value(certificate)?
        })
    }
}

/// The enrolment floppy for the station with this key.
pub fn enrolment(station: PublicKey, fault: Option<EnrolmentFault>) -> Result<Vec<u8>> {
    use EnrolmentFault as Fault;
    let has = |it| fault == Some(it);
    let certify = |issuer, claim: Identity, forgery| {
        let id = certificate_id(issuer, claim.subject.0);
        let validity = Period {
            not_before: Time(0),
            not_after: Time(i64::MAX as u64),
        };
        sign(
            Draft {
                id,
                validity,
                claim,
            },
            has(forgery),
        )
    };
    let issuer = |party, name| identity_of(party, name, key_of(party).public());
    let station = match has(Fault::OtherStation) {
        true => issuer(STATION, "station"),
        false => identity_of(STATION, "station", station),
    };
    let voucher = if has(Fault::UnknownIssuer) {
        STRANGER
    } else {
        AUTHORITY
    };
    let mut identity = vec![
        certify(
            AUTHORITY,
            issuer(AUTHORITY, "authority"),
            Fault::ForgedAuthority,
        )?,
        certify(AUTHORITY, station, Fault::ForgedStation)?,
        certify(
            voucher,
            issuer(SECOND_ISSUER, "second issuer"),
            Fault::ForgedIssuer,
        )?,
    ];
    match fault {
        Some(Fault::NoStation) => identity.truncate(1),
        Some(Fault::OutOfOrder) => identity.reverse(),
        _ => {}
    }
    documents::print(&Enrolment { identity }).map_err(|cause| anyhow!(cause))
}

fn sign<C: Claim>(draft: Draft<C>, is_forged: bool) -> Result<Certificate<C>> {
    let signer = if is_forged { Party(0) } else { draft.id.issuer };
    (key_of(signer).sign(draft)).map_err(|error| anyhow!("cannot sign: {error}"))
}

fn key_of(party: Party) -> PrivateKey {
    let mut seed = *b"....a test key, known to anybody";
    seed[..4].copy_from_slice(&party.0.to_be_bytes());
    PrivateKey::from_seed(&seed)
}

fn identity_of(subject: Party, name: &str, key: PublicKey) -> Identity {
    let name = name.to_owned();
    Identity { subject, name, key }
}

fn certificate_id(issuer: Party, serial: u32) -> CertificateId {
    CertificateId { issuer, serial }
}
