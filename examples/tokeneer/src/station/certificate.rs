//! The four kinds of certificate.

use orhalt::Secrets;
use serde::{Deserialize, Serialize};

use super::Period;
use crate::signature::{PublicKey, Signature};

/// A person, a station or an authority.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Party(pub u32);

/// What names a certificate.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct CertificateId {
    pub issuer: Party,
    pub serial: u32,
}

/// All of a certificate but its signature.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Draft<C> {
    pub id: CertificateId,
    pub validity: Period,
    pub claim: C,
}

/// A claim that its issuer may have signed.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Certificate<C> {
    pub content: Draft<C>,
    pub signature: Signature,
}

/// Who a party is.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Identity {
    pub subject: Party,
    pub name: String,
    pub key: PublicKey,
}

/// What a person may do and see anywhere.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Privilege {
    pub holder: CertificateId,
    pub role: Role,
    pub class: Class,
}

/// How to recognise a person: the identification and authentication (I&A) certificate.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, Secrets)]
pub struct Biometric {
    pub holder: CertificateId,
    #[secret]
    #[serde(with = "hex")]
    pub template: Vec<u8>,
    /// The most false accepts that are tolerable, out of 2^31 - 1.
    pub far: u32,
}

/// What a person may do and see in this enclave. The station issues it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Authorisation {
    pub holder: CertificateId,
    pub role: Role,
    pub class: Class,
}

/// A person's job.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Role {
    User,
    Guard,
    AuditManager,
    SecurityOfficer,
}

/// A security class. Later ones are higher.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Class {
    Unmarked,
    Unclassified,
    Restricted,
    Confidential,
    Secret,
    TopSecret,
}

/// One of the four things that a certificate can say.
pub trait Claim: Serialize + sealed::Sealed {
    const KIND: &str;
}

impl Claim for Identity {
    const KIND: &str = "tokeneer identity";
}

impl Claim for Privilege {
    const KIND: &str = "tokeneer privilege";
}

impl Claim for Biometric {
    const KIND: &str = "tokeneer biometric";
}

impl Claim for Authorisation {
    const KIND: &str = "tokeneer authorisation";
}

// The sign-off of `signature::verifies` speaks for every claim, so there must be no others.
mod sealed {
    pub trait Sealed {}
    impl Sealed for super::Identity {}
    impl Sealed for super::Privilege {}
    impl Sealed for super::Biometric {}
    impl Sealed for super::Authorisation {}
}
