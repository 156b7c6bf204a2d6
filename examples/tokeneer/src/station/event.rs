//! What goes into the audit log.

use orhalt::satisfies;
use serde::{Deserialize, Serialize};

use super::CertificateId;

/// Something that happened.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Event {
    pub severity: Severity,
    pub kind: Kind,
    /// The ID certificate on the card that was involved, whether or not it was verified.
    pub user: Option<CertificateId>,
    pub text: String,
}

/// How much an event matters.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Severity {
    Information,
    Warning,
    Critical,
}

/// The 44 kinds of event.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Kind {
    StartedUnenrolled,
    StartedEnrolled,
    Enrolled,
    EnrolmentFailed,
    DisplayChanged,
    ScreenChanged,
    DoorClosed,
    DoorOpened,
    LatchLocked,
    LatchUnlocked,
    DoorAlarmRaised,
    DoorAlarmSilenced,
    LogTruncated,
    AuditAlarmRaised,
    AuditAlarmSilenced,
    UserCardPresent,
    UserCardRemoved,
    UserCardInvalid,
    AuthorisationValid,
    AuthorisationInvalid,
    FingerDetected,
    FingerTimeout,
    FingerMatched,
    FingerNotMatched,
    AuthorisationWritten,
    AuthorisationNotWritten,
    EntryPermitted,
    EntryTimeout,
    EntryDenied,
    AdminCardPresent,
    AdminCardValid,
    AdminCardInvalid,
    AdminCardExpired,
    AdminCardRemoved,
    InvalidRequest,
    OperationStarted,
    ArchiveWritten,
    ArchiveComplete,
    ArchiveFailed,
    ConfigUpdated,
    ConfigInvalid,
    ShutDown,
    LockOverridden,
    SystemFault,
}

impl Event {
    #[satisfies("no_panic")]
    pub fn new(kind: Kind, user: Option<CertificateId>, text: &str) -> Self {
        Self {
            severity: kind.severity(),
            kind,
            user,
            text: text.to_owned(),
        }
    }
}

impl Kind {
    #[satisfies("no_panic")]
    fn severity(self) -> Severity {
        match self {
            Self::DoorAlarmRaised | Self::LogTruncated => Severity::Critical,
            Self::EnrolmentFailed
            | Self::AuditAlarmRaised
            | Self::UserCardInvalid
            | Self::FingerTimeout
            | Self::FingerNotMatched
            | Self::AuthorisationNotWritten
            | Self::EntryTimeout
            | Self::EntryDenied
            | Self::AdminCardInvalid
            | Self::AdminCardExpired
            | Self::InvalidRequest
            | Self::ArchiveFailed
            | Self::ConfigInvalid
            | Self::SystemFault => Severity::Warning,
            _ => Severity::Information,
        }
    }
}
