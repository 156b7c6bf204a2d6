//! What someone at the door deserves.

use tokeneer::station::{Authorisation, Class, Draft, Event, Kind, Policy};

use super::{Oracle, Verdict, require};
use crate::rig::{DAY, HOUR, MINUTE, SECOND, STATION, Seen, Truth};

/// From the reading of a card until it is taken out.
#[derive(Debug)]
pub struct Visit {
    truth: Truth,
    /// The class of its authorisation, if that was good when it was read.
    authorised: Option<Class>,
    passed_in_full: bool,
    finger_matched: bool,
    /// While they may take the card out and enter.
    permitted_at: Option<u64>,
    /// The entries that name them.
    story: Vec<Kind>,
}

impl Oracle {
    pub(super) fn read_user_card(&mut self, truth: Truth) -> Verdict {
        let run = &mut self.run;
        let grant = truth.grant.filter(|(period, ..)| run.is_within(*period));
        run.visit = (run.sensors.user_card == Some(truth.number)).then(|| Visit {
            truth,
            authorised: grant.map(|(.., class)| class),
            passed_in_full: truth.full.is_some_and(|period| run.is_within(period)),
            finger_matched: false,
            permitted_at: None,
            story: Vec::new(),
        });
        require(run.is_enrolled, "a card was read before enrolment")
    }

    pub(super) fn compare(&mut self, finger: Option<u32>, far: u32) -> Verdict {
        let visit = self
            .run
            .visit
            .as_mut()
            .ok_or("there is no card for this finger")?;
        visit.finger_matched = finger == Some(visit.truth.number);
        require(
            far == visit.truth.far.min(self.settings.system_far),
            "the FAR is wrong",
        )
    }

    pub(super) fn write_card(&mut self, draft: &Draft<Authorisation>) -> Verdict {
        let visit = self.run.visit.as_ref().ok_or("there is no card to write")?;
        let (settings, now, truth) = (&self.settings, self.run.now, visit.truth);
        require(
            visit.passed_in_full && visit.finger_matched,
            "this authorisation was not earned",
        )?;

        let claim = draft.claim;
        let earned = (
            truth.number,
            truth.role,
            truth.class.min(settings.enclave_clearance),
        );
        require(
            (claim.holder.serial, claim.role, claim.class) == earned,
            "the claim is wrong",
        )?;

        let today = |time| now - now % DAY + tenths(time);
        let due = match settings.policy {
            Policy::AllHours => now..now + tenths(&settings.max_auth_duration),
            Policy::WorkingHours => {
                today(&settings.working_start)..today(&settings.working_end) + 1
            }
        };
        let given = draft.validity.not_before.0..draft.validity.not_after.0 + 1;
        require(
            given == due || (given.is_empty() && due.is_empty()) || self.run.is_time_unknown,
            "the period is wrong",
        )?;

        let last = std::mem::replace(&mut self.last_serial, draft.id.serial);
        require(
            draft.id.issuer == STATION && draft.id.serial > last,
            "a serial was used again",
        )
    }

    pub(super) fn follow_visit(&mut self, event: &Event) -> Verdict {
        let is_allowed = self.is_entry_allowed();
        let Some(visit) = &mut self.run.visit else {
            return require(event.kind != Kind::EntryPermitted, "no card was read");
        };
        let is_fitting = match event.kind {
            Kind::AuthorisationValid => visit.authorised.is_some(),
            Kind::AuthorisationInvalid => visit.authorised.is_none(),
            Kind::UserCardInvalid => visit.authorised.is_none() && !visit.passed_in_full,
            Kind::FingerDetected | Kind::FingerTimeout => visit.passed_in_full,
            Kind::FingerMatched => visit.finger_matched,
            Kind::FingerNotMatched => !visit.finger_matched,
            Kind::EntryDenied => !is_allowed,
            Kind::EntryPermitted => {
                visit.permitted_at = Some(self.run.now);
                is_allowed
            }
            Kind::EntryTimeout => {
                let removal = SECOND * u64::from(self.settings.token_removal_seconds);
                visit
                    .permitted_at
                    .take()
                    .is_some_and(|at| self.run.now > at + removal)
            }
            Kind::UserCardRemoved => return self.end_visit(),
            Kind::UserCardPresent | Kind::AuthorisationWritten | Kind::AuthorisationNotWritten => {
                true
            }
            _ => return Ok(()),
        };
        if event
            .user
            .is_some_and(|user| user.serial == visit.truth.number)
        {
            visit.story.push(event.kind);
        }
        require(is_fitting, "this user did not deserve what was logged")
    }

    fn end_visit(&mut self) -> Verdict {
        use Kind::*;
        let visit = self.run.visit.take().expect("a visit");
        let is_out = self.run.sensors.user_card != Some(visit.truth.number);
        require(is_out, "the card is still in")?;
        if visit.permitted_at.is_none() {
            return Ok(());
        }
        match visit.story[..] {
            [UserCardPresent, AuthorisationValid, EntryPermitted] => {
                self.tally.unlocks_by_authorisation += 1
            }
            [
                UserCardPresent,
                AuthorisationInvalid,
                FingerDetected,
                FingerMatched,
                AuthorisationWritten | AuthorisationNotWritten,
                EntryPermitted,
            ] => self.tally.unlocks_by_finger += 1,
            _ => return Err("the log lacks the checks before this unlock"),
        }
        self.unlock();
        Ok(())
    }

    fn is_entry_allowed(&self) -> bool {
        let (Some(visit), settings) = (&self.run.visit, &self.settings) else {
            return false;
        };
        let earned = (visit.passed_in_full && visit.finger_matched)
            .then_some(visit.truth.class.min(settings.enclave_clearance));
        let hours = tenths(&settings.working_start)..=tenths(&settings.working_end);
        visit.authorised.or(earned) >= Some(settings.minimum_entry_class)
            && (settings.policy == Policy::AllHours || hours.contains(&(self.run.now % DAY)))
    }

    /// Permission lapses on time, unless the cycle went on logging an administrator out.
    pub(super) fn judge_wait(&self, trace: &[Seen]) -> Verdict {
        let removal = SECOND * u64::from(self.settings.token_removal_seconds);
        let permitted_at = self.run.visit.as_ref().and_then(|visit| visit.permitted_at);
        let is_logout = |seen: &Seen| {
            matches!(seen, Seen::Logged(entry, _)
                if matches!(entry.event.kind, Kind::AdminCardRemoved | Kind::AdminCardExpired))
        };
        let is_timely = permitted_at.is_none_or(|at| self.run.now <= at + removal);
        require(
            is_timely || trace.iter().any(is_logout),
            "permission has not lapsed",
        )
    }
}

fn tenths(time: &str) -> u64 {
    time[..2].parse::<u64>().unwrap() * HOUR + time[3..].parse::<u64>().unwrap() * MINUTE
}
