//! Keys, enrolments and cards. A card comes with the truth about it, from how it was made.

use std::sync::LazyLock;

use tokeneer::documents::{self, Enrolment};
use tokeneer::signature::PrivateKey;
use tokeneer::station::{
    Authorisation, Biometric, Card, Certificate, CertificateId, Claim, Class, Draft, Identity,
    Party, Period, Privilege, Role, Time,
};

pub const AUTHORITY: Party = Party(1);
pub const STATION: Party = Party(2);
/// An issuer that the authority vouches for in the enrolment.
pub const BRANCH: Party = Party(3);
/// An issuer that nobody vouches for.
pub const STRANGER: Party = Party(4);

pub const ALWAYS: Period = Period {
    not_before: Time(0),
    not_after: Time(u64::MAX),
};

pub fn key(party: Party) -> PrivateKey {
    PrivateKey::from_seed(&[party.0 as u8; 32])
}

fn sign<C: Claim>(issuer: Party, serial: u32, validity: Period, claim: C) -> Certificate<C> {
    let id = CertificateId { issuer, serial };
    sign_with(
        issuer,
        Draft {
            id,
            validity,
            claim,
        },
    )
}

fn sign_with<C: Claim>(signer: Party, draft: Draft<C>) -> Certificate<C> {
    static KEYS: LazyLock<[PrivateKey; 4]> =
        LazyLock::new(|| [AUTHORITY, STATION, BRANCH, STRANGER].map(key));
    KEYS[signer.0 as usize - 1].sign(draft).unwrap()
}

/// An enrolment with a certificate for each pair of an issuer and a subject.
pub fn enrolment_of(pairs: &[(Party, Party)]) -> Vec<u8> {
    let certify = |&(issuer, subject): &(Party, Party)| {
        let (name, key) = (format!("issuer {}", subject.0), key(subject).public());
        sign(issuer, subject.0, ALWAYS, Identity { subject, name, key })
    };
    let identity = pairs.iter().map(certify).collect();
    documents::print(&Enrolment { identity }).unwrap()
}

/// What a card is worth.
#[derive(Clone, Copy, Debug)]
pub struct Truth {
    /// This also stands for its holder's finger.
    pub number: u32,
    pub role: Role,
    pub class: Class,
    pub far: u32,
    /// When it should pass the full check.
    pub full: Option<Period>,
    /// When it should pass the auth check, and as what.
    pub grant: Option<(Period, Role, Class)>,
}

/// A card, and the truth about it.
#[derive(Clone)]
pub struct Badge {
    pub card: Card,
    pub truth: Truth,
}

/// One of a card's certificates.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Part {
    Identity,
    Privilege,
    Biometric,
    Authorisation,
}

/// What can be wrong with a certificate.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Flaw {
    Missing,
    /// It was made for another card.
    Borrowed,
    /// It names its issuer, but a stranger signed it.
    Forged,
    /// It was changed after it was signed.
    Altered,
    /// It is from a stranger, or for an authorisation from any issuer but this station.
    WrongIssuer,
}

/// How to make a card.
#[derive(Clone, Copy)]
pub struct Design {
    pub issuer: Party,
    pub role: Role,
    pub class: Class,
    pub far: u32,
    /// Of the ID, privilege and I&A certificates.
    pub validity: [Period; 3],
    pub grant: Option<(Period, Role, Class)>,
    pub flaw: Option<(Part, Flaw)>,
}

impl Design {
    /// A good card that the station has yet to see.
    pub fn new(role: Role) -> Self {
        Self {
            issuer: AUTHORITY,
            role,
            class: Class::Secret,
            far: 500,
            validity: [ALWAYS; 3],
            grant: None,
            flaw: None,
        }
    }

    /// A good card that needs no finger.
    pub fn authorised(role: Role) -> Self {
        let grant = Some((ALWAYS, role, Class::Secret));
        Self {
            grant,
            ..Self::new(role)
        }
    }

    pub fn make(self, number: u32) -> Badge {
        let Self {
            role, class, far, ..
        } = self;
        let holder = |part| CertificateId {
            issuer: self.issuer_of(Part::Identity),
            serial: number + u32::from(self.flaw == Some((part, Flaw::Borrowed))),
        };
        let identity = Identity {
            subject: Party(1000 + number),
            name: format!("holder {number}"),
            key: tokeneer::signature::PublicKey([0; 32]),
        };
        let privilege = Privilege {
            holder: holder(Part::Privilege),
            role,
            class,
        };
        let template = number.to_le_bytes().to_vec();
        let biometric = Biometric {
            holder: holder(Part::Biometric),
            template,
            far,
        };
        let serial = holder(Part::Identity).serial;
        let card = Card {
            number,
            identity: self.certify(Part::Identity, serial, self.validity[0], identity),
            privilege: self.certify(Part::Privilege, 0, self.validity[1], privilege),
            biometric: self.certify(Part::Biometric, 0, self.validity[2], biometric),
            authorisation: self.grant.and_then(|(validity, role, class)| {
                let holder = holder(Part::Authorisation);
                self.certify(
                    Part::Authorisation,
                    0,
                    validity,
                    Authorisation {
                        holder,
                        role,
                        class,
                    },
                )
            }),
        };
        Badge {
            card,
            truth: self.truth(number),
        }
    }

    fn truth(self, number: u32) -> Truth {
        let flawed = self.flaw.map(|(part, _)| part);
        let all_current = self.validity.into_iter().reduce(|one, other| Period {
            not_before: one.not_before.max(other.not_before),
            not_after: one.not_after.min(other.not_after),
        });
        let spoils_grant = matches!(flawed, Some(Part::Identity | Part::Authorisation));
        Truth {
            number,
            role: self.role,
            class: self.class,
            far: self.far,
            full: all_current.filter(|_| matches!(flawed, None | Some(Part::Authorisation))),
            grant: self.grant.filter(|_| !spoils_grant),
        }
    }

    fn issuer_of(self, part: Part) -> Party {
        match (part, self.flaw == Some((part, Flaw::WrongIssuer))) {
            (Part::Authorisation, false) => STATION,
            (Part::Authorisation, true) | (_, false) => self.issuer,
            (_, true) => STRANGER,
        }
    }

    fn certify<C: Claim>(
        self,
        part: Part,
        serial: u32,
        validity: Period,
        claim: C,
    ) -> Option<Certificate<C>> {
        let mut certificate = sign(self.issuer_of(part), serial, validity, claim);
        match self.flaw.filter(|(flawed, _)| *flawed == part) {
            Some((_, Flaw::Missing)) => return None,
            Some((_, Flaw::Forged)) => certificate = sign_with(STRANGER, certificate.content),
            Some((_, Flaw::Altered)) => certificate.content.validity.not_after.0 ^= 1,
            _ => {}
        }
        Some(certificate)
    }
}
