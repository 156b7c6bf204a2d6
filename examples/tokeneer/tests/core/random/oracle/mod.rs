//! Judges the controller from outside, by what passes between it and the world.
//!
//! It calls none of the station's logic and verifies no signature: it is told how each card and
//! floppy was made. It objects to a refusal that was not deserved, as it does to such an unlock.

mod console;
mod visit;

use tokeneer::audit::Entry;
use tokeneer::devices::Reader;
use tokeneer::station::{Kind, Latch, Outputs, Period, Position, Sensors, Settings, Stop};
use tokeneer::storage::Document;

use crate::rig::{Call, Floppy, SECOND, Seen, Trouble, defaults};
use console::Session;
use visit::Visit;

/// The error says what was wrong.
type Verdict = Result<(), &'static str>;

fn require(holds: bool, complaint: &'static str) -> Verdict {
    if holds { Ok(()) } else { Err(complaint) }
}

/// How often some rare things were seen.
#[derive(Debug, Default)]
pub struct Tally {
    pub unlocks_by_authorisation: u32,
    pub unlocks_by_finger: u32,
    pub unlocks_by_guard: u32,
    pub files_archived: u32,
    pub files_dropped: u32,
    pub unlocked_behind: u32,
    pub door_unseen: u32,
    pub restarts: u32,
}

/// What should be so.
#[derive(Debug)]
pub struct Oracle {
    pub tally: Tally,
    settings: Settings,
    stored_settings: Settings,
    has_stored_enrolment: bool,
    last_serial: u32,
    run: Run,
}

/// What a restart forgets. Times are in tenths.
#[derive(Debug, Default)]
struct Run {
    is_enrolled: bool,
    /// The latest time on the clock or in the log.
    now: u64,
    reading: u64,
    /// The clock is behind, and this cycle has no entry to give the station's time.
    is_time_unknown: bool,
    /// How far ahead of the clock the station may be, after all the times that it was set back.
    lead: u64,
    sensors: Sensors,
    refusals: [u32; 3],
    locks_at: u64,
    alarms_at: u64,
    visit: Option<Visit>,
    session: Option<Session>,
    /// The last that was read.
    floppy: Option<Floppy>,
    audit_alarm: bool,
    is_unsynced: bool,
    is_log_broken: bool,
    is_door_broken: bool,
    is_shut_down: bool,
}

impl Default for Oracle {
    fn default() -> Self {
        Self {
            tally: Tally::default(),
            settings: defaults(),
            stored_settings: defaults(),
            has_stored_enrolment: false,
            last_serial: 0,
            run: Run::default(),
        }
    }
}

impl Oracle {
    pub fn lose(&mut self, document: Document) {
        match document {
            Document::Enrolment => self.has_stored_enrolment = false,
            _ => self.stored_settings = defaults(),
        }
    }

    pub fn restart(&mut self) {
        self.tally.restarts += 1;
        self.settings = self.stored_settings.clone();
        self.run = Run {
            is_enrolled: self.has_stored_enrolment,
            ..Run::default()
        };
    }

    /// Judges one cycle, and what the devices show at its end.
    pub fn judge(&mut self, trace: &[Seen], shown: Option<Outputs>, stop: Option<Stop>) -> Verdict {
        // A card is read before the entry that says when.
        trace.iter().try_for_each(|seen| self.run.keep_time(seen))?;
        let has_entry = trace.iter().any(|seen| matches!(seen, Seen::Logged(..)));
        self.run.is_time_unknown = self.run.reading < self.run.now && !has_entry;
        trace.iter().try_for_each(|seen| self.follow(seen))?;
        let run = &self.run;
        let expected = [
            (run.is_door_broken, Stop::DoorFault),
            (run.is_log_broken, Stop::AuditFault),
            (run.is_shut_down, Stop::Shutdown),
        ];
        let expected = expected
            .into_iter()
            .find_map(|(is_due, stop)| is_due.then_some(stop));
        require(stop == expected, "the station stopped wrongly, or went on")?;
        match stop {
            Some(stop) => judge_stop(trace, stop),
            None => {
                self.judge_wait(trace)?;
                self.judge_outputs(shown.ok_or("the devices were never driven")?)
            }
        }
    }

    fn judge_outputs(&mut self, shown: Outputs) -> Verdict {
        let run = &self.run;
        let is_locked = run.now >= run.locks_at;
        let is_unseen = run.refusals[Call::Poll as usize] >= 10;
        let is_insecure = run.sensors.door == Position::Open && run.now >= run.alarms_at;
        self.tally.door_unseen += u32::from(is_unseen);
        self.tally.unlocked_behind += u32::from(!is_locked && run.reading < run.now);
        require(
            (shown.latch == Latch::Locked) == is_locked,
            "the latch is wrong",
        )?;
        require(shown.door_alarm == is_insecure, "the door alarm is wrong")?;
        require(
            shown.audit_alarm == run.audit_alarm,
            "the audit alarm is wrong",
        )?;
        require(
            shown.siren == (is_insecure || run.audit_alarm),
            "the siren is wrong",
        )
    }

    fn follow(&mut self, seen: &Seen) -> Verdict {
        let run = &mut self.run;
        match seen {
            Seen::Time(_) => run.refusals[Call::Clock as usize] = 0,
            Seen::Polled(sensors) => {
                run.sensors = sensors.clone();
                run.refusals[Call::Poll as usize] = 0;
            }
            Seen::Driven(outputs) if outputs.latch == Latch::Unlocked => {
                require(run.now < run.locks_at, "nobody deserved this unlock")?;
                require(
                    !run.is_unsynced && !run.is_log_broken,
                    "the log lacks this unlock",
                )?;
            }
            Seen::Driven(_) => {}
            Seen::Accepted => run.refusals[Call::Drive as usize] = 0,
            Seen::Spoiled(call, trouble) => run.suffer(*call, *trouble),
            Seen::ReadCard(Reader::User, truth) => self.read_user_card(*truth)?,
            Seen::ReadCard(Reader::Admin, truth) => self.read_admin_card(*truth)?,
            Seen::Compared { finger, far } => self.compare(*finger, *far)?,
            Seen::WroteCard(draft) => self.write_card(draft)?,
            Seen::ReadFloppy(floppy) => run.floppy = Some(floppy.clone()),
            Seen::WroteFloppy => self.write_floppy()?,
            Seen::Saved(document) => self.save(*document)?,
            Seen::Deleted(contents, log_size) => self.delete(contents, *log_size)?,
            Seen::Synced => run.is_unsynced = false,
            // With entries missing the rest tell no story, and the station is about to stop.
            Seen::Logged(..) if run.is_log_broken => {}
            Seen::Logged(entry, log_size) => self.log(entry, *log_size)?,
        }
        Ok(())
    }

    fn save(&mut self, document: Document) -> Verdict {
        match document {
            Document::Enrolment => self.has_stored_enrolment = true,
            Document::Settings => self.stored_settings = self.settings.clone(),
            Document::Serial => {}
        }
        require(!self.run.is_log_broken, "the log lacks this change")
    }

    fn log(&mut self, entry: &Entry, log_size: usize) -> Verdict {
        self.follow_visit(&entry.event)?;
        self.follow_console(entry.event.kind)?;
        let run = &mut self.run;
        run.is_unsynced = true;
        let is_long = log_size >= 4 * self.settings.log_alarm_threshold_kib as usize;
        run.audit_alarm = is_long || (run.audit_alarm && entry.event.kind != Kind::ArchiveComplete);
        require(entry.event.text.len() <= 150, "the entry is too long")
    }

    fn unlock(&mut self) {
        let run = &mut self.run;
        run.locks_at = run.now + SECOND * u64::from(self.settings.latch_unlock_seconds);
        run.alarms_at = run.locks_at + SECOND * u64::from(self.settings.alarm_silent_seconds);
    }
}

impl Run {
    fn keep_time(&mut self, seen: &Seen) -> Verdict {
        match seen {
            Seen::Time(time) => {
                self.lead += self
                    .reading
                    .checked_sub(time.0 + 1)
                    .map_or(0, |back| back + 2);
                self.reading = time.0;
                self.now = self.now.max(time.0);
            }
            Seen::Logged(entry, _) => self.now = self.now.max(entry.time.0),
            _ => {}
        }
        require(
            self.now <= self.reading + self.lead,
            "the station runs ahead of the clock",
        )
    }

    fn suffer(&mut self, call: Call, trouble: Trouble) {
        match call {
            Call::Append | Call::Delete | Call::Sync => self.is_log_broken = true,
            Call::Clock | Call::Poll | Call::Drive => {
                let refusals = &mut self.refusals[call as usize];
                *refusals += 1;
                match call {
                    _ if trouble == Trouble::Failed => self.is_door_broken = true,
                    Call::Poll if *refusals >= 10 => self.sensors.door = Position::Open,
                    _ => self.is_door_broken |= *refusals >= 10,
                }
            }
            Call::ReadFloppy => self.floppy = None,
            _ => {}
        }
    }

    fn is_within(&self, period: Period) -> bool {
        (period.not_before.0..=period.not_after.0).contains(&self.now)
    }
}

fn judge_stop(trace: &[Seen], stop: Stop) -> Verdict {
    let last = trace.iter().rev().find_map(|seen| match seen {
        Seen::Driven(outputs) => Some(outputs),
        _ => None,
    });
    let is_safe = |it: &Outputs| it.latch == Latch::Locked && (it.siren || stop != Stop::DoorFault);
    require(
        last.is_none_or(is_safe),
        "the station stopped without asking for its safe state",
    )
}
