//! Administrators: who is logged on, and security property 6.

use orhalt::spec::implies;
use orhalt::{checks, defines};

use super::alarm::unlocks;
use super::cards::passes_auth_check;
use super::entry::stage;
use crate::station::admin::{Console, Session, Task};
use crate::station::{Config, Mode, Operation, Request, Role, Stage, Station};

pub fn session(station: &Station) -> Option<&Session> {
    match &station.console {
        Console::LoggedOn(session) => Some(session),
        _ => None,
    }
}

/// Someone with this role is logged on, and their card is in the reader.
fn is_present(station: &Station, role: Role) -> bool {
    session(station).is_some_and(|Session { logon, .. }| {
        logon.role == role && station.sensors.admin_card == Some(logon.card.number)
    })
}

/// A guard is present, and has asked for an override.
pub fn is_overriding(station: &Station) -> bool {
    let asks = |it: &Session| matches!(it.task, Task::Start(Operation::OverrideLock));
    is_present(station, Role::Guard) && session(station).is_some_and(asks)
}

/// If someone is logged on, their card passed the auth check, and gives them their role.
pub fn is_logon_good(station: &Station) -> bool {
    session(station).is_none_or(|Session { logon, .. }| {
        let authorisation = logon.card.authorisation.as_ref();
        passes_auth_check(&logon.card, &station.keys, logon.checked_at)
            && authorisation.is_some_and(|it| it.content.claim.role == logon.role)
            && logon.role != Role::User
    })
}

/// A session begins only with a card that passes the auth check then, and has an administrator's
/// role. Until it ends, that evidence and the keys stay the same. An operation begins only while
/// the card's authorisation is current.
#[defines("logon_checked")]
fn logon_checked(old_self: &Station, new_self: &Station) -> bool {
    match (session(old_self), session(new_self)) {
        (_, None) => true,
        (None, Some(Session { logon, task })) => {
            let authorisation = logon.card.authorisation.as_ref();
            logon.checked_at == old_self.now
                && is_logon_good(new_self)
                && authorisation.is_some_and(|it| it.content.validity == logon.validity)
                && matches!(task, Task::None)
        }
        (Some(old), Some(new)) => {
            let begins = matches!(old.task, Task::None) && !matches!(new.task, Task::None);
            new.logon == old.logon
                && new_self.keys == old_self.keys
                && implies(begins, old_self.now <= old.logon.validity.not_after)
        }
    }
}

/// An operation is under way only for the role that may do it.
#[defines("task_fits_role")]
fn task_fits_role(new_self: &Station) -> bool {
    session(new_self).is_none_or(|Session { logon, task }| match task {
        Task::None => true,
        Task::Start(Operation::OverrideLock) => logon.role == Role::Guard,
        Task::Start(Operation::ArchiveLog) | Task::FinishArchive => {
            logon.role == Role::AuditManager
        }
        Task::Start(Operation::UpdateConfig | Operation::Shutdown) | Task::FinishConfig(_) => {
            logon.role == Role::SecurityOfficer
        }
    })
}

/// An override is asked for only when a line has been typed, and unlocks the door once.
#[defines("override_is_single")]
fn override_is_single(old_self: &Station, new_self: &Station) -> bool {
    let (was_asked, is_asked) = (is_overriding(old_self), is_overriding(new_self));
    let is_for_user = stage(old_self) == Stage::WaitingRemoveTokenSuccess;
    implies(is_asked && !was_asked, old_self.sensors.keyed.is_some())
        && implies(unlocks(old_self, new_self) && !is_for_user, !is_asked)
}

/// The keys change only at enrolment, to which a station never goes back.
#[defines("keys_stay")]
fn keys_stay(old_self: &Station, new_self: &Station) -> bool {
    let is_enrolling = |it: &Station| matches!(it.mode, Mode::Enrolling(_));
    is_enrolling(old_self) || (!is_enrolling(new_self) && new_self.keys == old_self.keys)
}

/// Until it is enrolled, the station has nobody at the door and nobody logged on.
#[defines("idle_until_enrolled")]
fn idle_until_enrolled(new_self: &Station) -> bool {
    implies(
        matches!(new_self.mode, Mode::Enrolling(_)),
        stage(new_self) == Stage::Quiescent && session(new_self).is_none(),
    )
}

/// The configuration changes only while a security officer is present.
#[checks("config_needs_officer")]
fn config_needs_officer(old_self: &Station, new_self: &Station) -> bool {
    new_self.config == old_self.config || is_present(old_self, Role::SecurityOfficer)
}

/// The floppy is written, and log files are deleted, only while an audit manager is present.
#[checks("archive_needs_manager")]
fn archive_needs_manager(old_self: &Station, result: &Request) -> bool {
    implies(
        matches!(result, Request::WriteArchive | Request::CheckArchive),
        is_present(old_self, Role::AuditManager),
    )
}

/// No wait is above 200 s, the enclave is cleared for the classes that it admits, and the audit
/// alarm comes before the log is full.
#[defines("config_in_range")]
fn config_in_range(new_self: &Config) -> bool {
    let waits = [
        new_self.alarm_silent,
        new_self.latch_unlock,
        new_self.token_removal,
        new_self.finger_wait,
    ];
    waits.iter().all(|wait| wait.0 <= 2000)
        && new_self.enclave_clearance >= new_self.minimum_entry_class
        && new_self.log_alarm_threshold <= 16 * 1024
}
