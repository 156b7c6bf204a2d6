//! R1: the door unlocks only for someone who was authenticated.

use orhalt::spec::implies;
use orhalt::{checks, defines};

use super::admin::{is_logon_good, is_overriding, session};
use super::alarm::{is_locked, unlocks};
use super::cards::{passes_auth_check, passes_full_check};
use crate::station::Stage::{
    GotFinger, GotUserToken, Quiescent, WaitingEntry, WaitingFinger, WaitingRemoveTokenFail,
    WaitingRemoveTokenSuccess, WaitingUpdateToken,
};
use crate::station::admin::Console;
use crate::station::{Card, Progress, Reply, Request, Stage, Station};

pub fn stage(station: &Station) -> Stage {
    station.entry.progress.stage()
}

/// The card passed the auth check when it was checked.
fn was_authorised(station: &Station) -> bool {
    let attempt = &station.entry.attempt;
    let card = attempt.card.as_ref();
    card.is_some_and(|card| passes_auth_check(card, &station.keys, attempt.checked_at))
}

/// The card passed the full check when it was checked.
fn was_checked_in_full(station: &Station) -> bool {
    let attempt = &station.entry.attempt;
    let card = attempt.card.as_ref();
    card.is_some_and(|card| passes_full_check(card, &station.keys, attempt.checked_at))
}

fn was_authenticated(station: &Station) -> bool {
    was_authorised(station)
        || (was_checked_in_full(station) && station.entry.attempt.finger_matched)
}

/// The user, and any administrator, have earned the state that they are in.
fn is_earned(station: &Station) -> bool {
    let user = match stage(station) {
        Quiescent | GotUserToken | WaitingRemoveTokenFail => true,
        WaitingFinger | GotFinger => was_checked_in_full(station),
        WaitingUpdateToken | WaitingEntry | WaitingRemoveTokenSuccess => was_authenticated(station),
    };
    user && is_logon_good(station)
}

/// From a state that was earned, the station comes only to another. It unlocks only for a card that
/// passed the auth check, for one that passed the full check and a finger match, or for a guard
/// whose card passed the auth check. Certificates were current when they were checked.
#[defines("R1")]
fn r1(old_self: &Station, new_self: &Station) -> bool {
    let is_justified =
        was_authenticated(old_self) || (is_overriding(old_self) && is_logon_good(old_self));
    let holds = is_earned(new_self) && implies(unlocks(old_self, new_self), is_justified);
    implies(is_earned(old_self), holds)
}

/// A new station is locked, with nobody at the door and nobody logged on.
#[checks("starts_secure")]
fn starts_secure(result: &Station) -> bool {
    is_locked(result) && stage(result) == Quiescent && result.console == Console::Idle
}

/// A new station is locked, and in a state that was earned.
#[defines("R1.start")]
fn r1_start(result: &Station) -> bool {
    is_locked(result) && is_earned(result)
}

/// The door is unlocked only from waitingRemoveTokenSuccess, or by a guard's override.
#[checks("unlocks_on_success")]
fn unlocks_on_success(old_self: &Station, new_self: &Station) -> bool {
    implies(
        unlocks(old_self, new_self),
        stage(old_self) == WaitingRemoveTokenSuccess || is_overriding(old_self),
    )
}

fn is_legal(from: Stage, to: Stage) -> bool {
    match to {
        _ if from == to => true,
        Quiescent => true,
        GotUserToken => from == Quiescent,
        WaitingFinger => from == GotUserToken,
        GotFinger => from == WaitingFinger,
        WaitingUpdateToken => from == GotFinger,
        WaitingEntry => from == GotUserToken || from == WaitingUpdateToken,
        WaitingRemoveTokenSuccess => from == WaitingEntry,
        WaitingRemoveTokenFail => from != Quiescent && from != WaitingUpdateToken,
    }
}

/// Each change of state is one that the table of user entry has.
#[checks("legal_change")]
fn legal_change(old_self: &Progress, new_self: &Progress) -> Result<(), IllegalChange> {
    let (from, to) = (old_self.stage(), new_self.stage());
    match is_legal(from, to) {
        true => Ok(()),
        false => Err(IllegalChange { from, to }),
    }
}

#[derive(Debug, thiserror::Error)]
#[error("user entry went from {from:?} to {to:?}")]
struct IllegalChange {
    from: Stage,
    to: Stage,
}

/// One call of the station amounts to one such change at most.
#[defines("legal_step")]
fn legal_step(old_self: &Station, new_self: &Station) -> bool {
    is_legal(stage(old_self), stage(new_self))
}

/// The full check is passed on the way to waitingFinger, the finger match on the way to
/// waitingUpdateToken, and the auth check on the short way to waitingEntry.
#[defines("checks_made")]
fn checks_made(old_self: &Station, new_self: &Station) -> bool {
    let is_fresh = new_self.entry.attempt.checked_at == old_self.now;
    match (stage(old_self), stage(new_self)) {
        (GotUserToken, WaitingFinger) => is_fresh && was_checked_in_full(new_self),
        (GotUserToken, WaitingEntry) => is_fresh && was_authorised(new_self),
        (GotFinger, WaitingUpdateToken) => new_self.entry.attempt.finger_matched,
        _ => true,
    }
}

/// The card that is checked, a user's or an administrator's, is the one that has just been read, and
/// is still in its reader.
#[defines("card_from_reader")]
fn card_from_reader(old_self: &Station, new_self: &Station, reply: &Reply) -> bool {
    let was_read = |card: &Card, reader: Option<u32>| {
        reader == Some(card.number) && matches!(reply, Reply::Card(read) if **read == *card)
    };
    let (sensors, user_card) = (&old_self.sensors, new_self.entry.attempt.card.as_ref());
    let is_accepted =
        stage(old_self) == GotUserToken && matches!(stage(new_self), WaitingFinger | WaitingEntry);
    let logon = session(new_self).filter(|_| session(old_self).is_none());
    logon.is_none_or(|it| was_read(&it.logon.card, sensors.admin_card))
        && (!is_accepted || user_card.is_some_and(|card| was_read(card, sensors.user_card)))
}

/// A finger counts as matched only when the reader says so.
#[checks("finger_from_reader")]
fn finger_from_reader(old_self: &Station, new_self: &Station, reply: &Reply) -> bool {
    implies(
        stage(old_self) == GotFinger && stage(new_self) == WaitingUpdateToken,
        matches!(reply, Reply::Finger { matches: true }),
    )
}

/// The finger is matched against the card's template, with the lower of the two limits.
#[checks("matches_own_template")]
fn matches_own_template(old_self: &Station, result: &Request) -> bool {
    let Request::MatchFinger { template, far } = result else {
        return true;
    };
    let card = old_self.entry.attempt.card.as_ref();
    card.and_then(|card| card.biometric.as_ref())
        .is_some_and(|biometric| {
            let claim = &biometric.content.claim;
            *template == claim.template && *far == claim.far.min(old_self.config.system_far)
        })
}

/// Until an entry ends, its card, the time of its check, a finger's match and the keys stay the same.
#[checks("evidence_kept")]
fn evidence_kept(old_self: &Station, new_self: &Station) -> bool {
    let has_card = |station| {
        !matches!(
            stage(station),
            Quiescent | GotUserToken | WaitingRemoveTokenFail
        )
    };
    let (old, new) = (&old_self.entry.attempt, &new_self.entry.attempt);
    !(has_card(old_self) && has_card(new_self))
        || (new.card == old.card
            && new.checked_at == old.checked_at
            && implies(old.finger_matched, new.finger_matched)
            && new_self.keys == old_self.keys)
}

/// An authorisation is issued only after a finger match, to the card that was checked. It has the
/// role of that card's privilege, no higher a class than it or the enclave, and no longer a life
/// than the configuration gives.
#[checks("issues_what_is_earned")]
fn issues_what_is_earned(old_self: &Station, result: &Request) -> bool {
    let Request::WriteUserCard(_, draft) = result else {
        return true;
    };
    let (card, config) = (old_self.entry.attempt.card.as_ref(), &old_self.config);
    let Some(privilege) = card.and_then(|card| card.privilege.as_ref()) else {
        return false;
    };
    let (privilege, claim) = (&privilege.content.claim, &draft.claim);
    stage(old_self) == WaitingUpdateToken
        && claim.holder == privilege.holder
        && claim.role == privilege.role
        && claim.class == privilege.class.min(config.enclave_clearance)
        && super::timing::is_within_limits(draft.validity, config, old_self.now)
}
