//! Security property 2: a user's unlock comes soon after a time when their entry was allowed.

use orhalt::spec::implies;
use orhalt::{checks, defines};

use super::admin::{is_overriding, session};
use super::alarm::unlocks;
use super::entry::stage;
use crate::station::Stage::{
    GotUserToken, WaitingEntry, WaitingRemoveTokenSuccess, WaitingUpdateToken,
};
use crate::station::{Config, Period, Policy, Station, Time};

const DAY: u64 = 864_000;

/// Whether the user's entry was allowed at the time that the station recorded, which is past.
fn was_allowed(station: &Station) -> bool {
    let (attempt, config) = (&station.entry.attempt, &station.config);
    let of_day = attempt.allowed_at.0 % DAY;
    let is_working =
        u64::from(config.working_start.0) <= of_day && of_day <= u64::from(config.working_end.0);
    attempt.allowed_at <= station.now
        && attempt.class >= Some(config.minimum_entry_class)
        && (config.policy == Policy::AllHours || is_working)
}

fn end_of_removal(station: &Station) -> Time {
    let duration = u64::from(station.config.token_removal.0);
    Time(station.entry.attempt.allowed_at.0.saturating_add(duration))
}

fn logs_out(old: &Station, new: &Station) -> bool {
    session(old).is_some() && session(new).is_none()
}

/// Whether an authorisation that is issued now may last so long.
pub fn is_within_limits(validity: Period, config: &Config, now: Time) -> bool {
    let end = match config.policy {
        Policy::AllHours => u128::from(now.0) + u128::from(config.max_auth_duration.0),
        Policy::WorkingHours => {
            u128::from(now.0 - now.0 % DAY) + u128::from(config.working_end.0) + 1
        }
    };
    validity.not_after < validity.not_before || u128::from(validity.not_after.0) < end
}

/// The door unlocks for a user only if their entry was allowed. No step leaves them waiting for
/// longer than the token removal duration after that, but the one that logs an administrator out.
#[defines("P2")]
fn p2(old_self: &Station, new_self: &Station) -> bool {
    let is_for_user = unlocks(old_self, new_self) && !is_overriding(old_self);
    let waits = stage(new_self) == WaitingRemoveTokenSuccess && !logs_out(old_self, new_self);
    implies(is_for_user, was_allowed(old_self))
        && implies(
            waits && is_serving(old_self),
            new_self.now <= end_of_removal(new_self),
        )
}

fn is_serving(station: &Station) -> bool {
    station.mode == crate::station::Mode::Serving
}

/// In waitingRemoveTokenSuccess the user's entry was allowed, and their deadline is the token
/// removal duration after that.
#[defines("entry_was_allowed")]
fn entry_was_allowed(new_self: &Station) -> bool {
    implies(
        stage(new_self) == WaitingRemoveTokenSuccess,
        was_allowed(new_self) && new_self.entry.attempt.deadline == end_of_removal(new_self),
    )
}

/// A step leaves nobody in waitingRemoveTokenSuccess past their deadline, unless it is spent on
/// logging an administrator out.
#[checks("waits_no_longer")]
fn waits_no_longer(old_self: &Station, new_self: &Station) -> bool {
    let waits = stage(new_self) == WaitingRemoveTokenSuccess && !logs_out(old_self, new_self);
    implies(
        waits && is_serving(old_self),
        new_self.now <= new_self.entry.attempt.deadline,
    )
}

/// The class by which entry is decided is that of the card's authorisation, or else the lower of
/// its privilege's class and the enclave's clearance.
#[defines("class_from_card")]
fn class_from_card(old_self: &Station, new_self: &Station) -> bool {
    let attempt = &new_self.entry.attempt;
    let card = attempt.card.as_ref();
    let expected = match (stage(old_self), stage(new_self)) {
        (GotUserToken, WaitingEntry) => card
            .and_then(|card| card.authorisation.as_ref())
            .map(|it| it.content.claim.class),
        (WaitingUpdateToken, WaitingEntry) => {
            card.and_then(|card| card.privilege.as_ref()).map(|it| {
                it.content
                    .claim
                    .class
                    .min(old_self.config.enclave_clearance)
            })
        }
        (_, WaitingEntry | WaitingRemoveTokenSuccess) => old_self.entry.attempt.class,
        _ => return true,
    };
    attempt.class == expected
}
