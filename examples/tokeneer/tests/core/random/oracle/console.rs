//! What an administrator deserves, and what a floppy does.

use tokeneer::station::{Kind, Operation, Period, Position, Role};

use super::{Oracle, Verdict, require};
use crate::random::supplies::COMMANDS;
use crate::rig::Truth;

/// Someone who deserved to log on.
#[derive(Debug)]
pub struct Session {
    number: u32,
    role: Role,
    validity: Period,
    operation: Option<Operation>,
}

impl Oracle {
    pub(super) fn read_admin_card(&mut self, truth: Truth) -> Verdict {
        let (run, number) = (&mut self.run, truth.number);
        let grant = truth.grant.filter(|(validity, role, _)| {
            run.sensors.admin_card == Some(number)
                && run.is_within(*validity)
                && *role != Role::User
        });
        run.session = grant.map(|(validity, role, _)| Session {
            number,
            role,
            validity,
            operation: None,
        });
        require(run.is_enrolled, "a card was read before enrolment")
    }

    pub(super) fn follow_console(&mut self, kind: Kind) -> Verdict {
        let floppy = self.run.floppy.as_ref();
        let is_enrolment = floppy.is_some_and(|it| it.is_enrolment);
        let is_fitting = match kind {
            Kind::StartedEnrolled => self.run.is_enrolled,
            Kind::StartedUnenrolled => !self.run.is_enrolled,
            Kind::Enrolled => is_enrolment && !std::mem::replace(&mut self.run.is_enrolled, true),
            Kind::EnrolmentFailed => !is_enrolment || !self.run.sensors.floppy,
            Kind::AdminCardValid => self.run.session.is_some(),
            Kind::AdminCardInvalid => self.run.session.is_none(),
            Kind::AdminCardExpired => {
                let session = self.run.session.take();
                session.is_some_and(|it| it.operation.is_none() && !self.run.is_within(it.validity))
            }
            Kind::AdminCardRemoved => {
                let session = self.run.session.take();
                session.is_none_or(|it| self.run.sensors.admin_card != Some(it.number))
            }
            Kind::InvalidRequest => self.allowed_command().is_none(),
            Kind::OperationStarted => {
                let operation = self.allowed_command();
                self.run
                    .session
                    .as_mut()
                    .ok_or("nobody is logged on")?
                    .operation = operation;
                operation.is_some()
            }
            Kind::LockOverridden => {
                self.tally.unlocks_by_guard += 1;
                self.unlock();
                self.finish(Operation::OverrideLock)
            }
            Kind::ArchiveComplete | Kind::ArchiveFailed => self.finish(Operation::ArchiveLog),
            Kind::ConfigUpdated => {
                let settings = floppy.and_then(|it| it.settings.clone());
                self.settings = settings.ok_or("that was no valid configuration")?;
                self.finish(Operation::UpdateConfig)
            }
            // Without a session, it is the stored configuration at a start.
            Kind::ConfigInvalid if self.run.session.is_some() => {
                floppy.is_none_or(|it| it.settings.is_none())
                    && self.finish(Operation::UpdateConfig)
            }
            Kind::ShutDown => {
                self.run.is_shut_down = true;
                let operation = self.run.session.take().and_then(|it| it.operation);
                operation == Some(Operation::Shutdown) && self.run.sensors.door == Position::Closed
            }
            _ => true,
        };
        require(is_fitting, "the console did not deserve what was logged")
    }

    pub(super) fn write_floppy(&self) -> Verdict {
        require(
            self.is_doing(Operation::ArchiveLog),
            "nobody asked for an archive",
        )
    }

    /// A file goes only once it was read back from a floppy, or else when the log is full.
    pub(super) fn delete(&mut self, contents: &[u8], log_size: usize) -> Verdict {
        let copy = self
            .run
            .floppy
            .as_ref()
            .map(|it| String::from_utf8_lossy(&it.bytes));
        let is_copied = copy.is_some_and(|it| it.contains(str::from_utf8(contents).unwrap()));
        if is_copied && self.is_doing(Operation::ArchiveLog) {
            self.tally.files_archived += 1;
            return Ok(());
        }
        self.tally.files_dropped += 1;
        self.run.audit_alarm = true;
        // A failed write leaves its file a few entries short.
        require(log_size > 17 * 1000, "entries were lost")
    }

    /// What was typed, if the one who is logged on may do it.
    fn allowed_command(&self) -> Option<Operation> {
        let session = self.run.session.as_ref()?;
        let line = self.run.sensors.keyed.as_deref()?;
        let (_, operation) = COMMANDS.into_iter().find(|(command, _)| *command == line)?;
        let role = match operation {
            Operation::OverrideLock => Role::Guard,
            Operation::ArchiveLog => Role::AuditManager,
            Operation::UpdateConfig | Operation::Shutdown => Role::SecurityOfficer,
        };
        (session.role == role && self.run.is_within(session.validity)).then_some(operation)
    }

    fn is_doing(&self, operation: Operation) -> bool {
        self.run.session.as_ref().is_some_and(|it| {
            it.operation == Some(operation) && self.run.sensors.admin_card == Some(it.number)
        })
    }

    /// Whether this operation was under way.
    fn finish(&mut self, operation: Operation) -> bool {
        let was_doing = self.is_doing(operation);
        if let Some(session) = &mut self.run.session {
            session.operation = None;
        }
        was_doing
    }
}
