//! The administrators' console: logging on and off, and one operation at a time.

use orhalt::satisfies;

use super::{
    Card, Config, Context, Display, Kind, Operation, Order, Period, Position, Reply, Request, Role,
    Screen, Sensors, Settings, Time,
};

/// The state of the console.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub enum Console {
    #[default]
    Idle,
    /// The card with this number is yet to be read.
    GotCard(u32),
    /// The card with this number must be taken out.
    Refused(u32),
    LoggedOn(Box<Session>),
}

/// An administrator who is logged on.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Session {
    pub(crate) logon: Logon,
    pub(crate) task: Task,
}

/// What was established when a session began.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Logon {
    pub card: Card,
    pub checked_at: Time,
    pub role: Role,
    pub validity: Period,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Task {
    None,
    Start(Operation),
    FinishArchive,
    /// What was on the floppy, or why it could not be read.
    FinishConfig(Result<Settings, String>),
}

/// What an operation does to the station as a whole.
pub(super) enum Outcome {
    Nothing,
    Reconfigure(Config),
    ShutDown,
}

impl Console {
    /// Pulling the card ends any operation but a shutdown. Expiry waits for the operation to end.
    #[satisfies("no_panic")]
    pub fn must_log_out(&self, now: Time, sensors: &Sensors) -> bool {
        let Self::LoggedOn(session) = self else {
            return false;
        };
        match session.task {
            Task::Start(Operation::Shutdown) => false,
            Task::None => session.is_card_out(sensors) || !session.logon.validity.contains(now),
            _ => session.is_card_out(sensors),
        }
    }

    /// A refused card that is left in the reader holds nothing up.
    #[satisfies("no_panic")]
    pub fn can_continue(&self, sensors: &Sensors) -> bool {
        match self {
            Self::Idle => false,
            Self::GotCard(_) => true,
            Self::Refused(number) => sensors.admin_card != Some(*number),
            Self::LoggedOn(session) => session.task != Task::None,
        }
    }

    #[satisfies("no_panic")]
    pub fn request(&self, sensors: &Sensors) -> Option<Request> {
        match self {
            Self::GotCard(number) if sensors.admin_card == Some(*number) => {
                Some(Request::ReadAdminCard)
            }
            Self::LoggedOn(session) if sensors.floppy => match session.task {
                Task::Start(Operation::ArchiveLog) => Some(Request::WriteArchive),
                Task::Start(Operation::UpdateConfig) => Some(Request::ReadSettings),
                Task::FinishArchive => Some(Request::CheckArchive),
                _ => None,
            },
            _ => None,
        }
    }

    #[satisfies("no_panic")]
    pub(super) fn log_out(&mut self, context: &mut Context<'_>) {
        let Self::LoggedOn(session) = self else {
            return;
        };
        if session.is_card_out(context.sensors) {
            session.log(context, Kind::AdminCardRemoved, "");
            *context.screen = Screen::Welcome;
            *self = Self::Idle;
        } else {
            session.log(context, Kind::AdminCardExpired, "");
            *context.screen = Screen::RemoveCard;
            *self = Self::Refused(session.logon.card.number);
        }
    }

    #[satisfies("no_panic")]
    pub(super) fn step(&mut self, context: &mut Context<'_>, reply: &Reply) -> Outcome {
        match (&mut *self, context.sensors.admin_card) {
            (Self::LoggedOn(session), _) => return session.step(context, reply),
            (Self::Idle, Some(number)) => *self = Self::GotCard(number),
            (Self::Idle, None) => {}
            (Self::GotCard(number) | Self::Refused(number), card) if card != Some(*number) => {
                context.effects.log(Kind::AdminCardRemoved, None, "");
                *context.screen = Screen::Welcome;
                *self = Self::Idle;
            }
            (Self::GotCard(number), _) => *self = Self::log_on(*number, context, reply),
            (Self::Refused(_), _) => {}
        }
        Outcome::Nothing
    }

    #[satisfies("no_panic")]
    fn log_on(number: u32, context: &mut Context<'_>, reply: &Reply) -> Self {
        let card = reply.card(number);
        let user = card.ok().and_then(Card::holder);
        context.effects.log(Kind::AdminCardPresent, user, "");
        match card.and_then(|card| Logon::new(card, context)) {
            Ok(logon) => {
                context.effects.log(Kind::AdminCardValid, user, "");
                *context.screen = Screen::Prompt;
                let task = Task::None;
                Self::LoggedOn(Box::new(Session { logon, task }))
            }
            Err(cause) => {
                context.effects.log(Kind::AdminCardInvalid, user, cause);
                *context.screen = Screen::RemoveCard;
                Self::Refused(number)
            }
        }
    }
}

impl Logon {
    #[satisfies("no_panic")]
    fn new(card: &Card, context: &Context<'_>) -> Result<Self, &'static str> {
        let authorisation = &card.check_authorisation(context.keys, context.now)?.content;
        if authorisation.claim.role == Role::User {
            return Err("the holder is no administrator");
        }
        Ok(Self {
            card: card.clone(),
            checked_at: context.now,
            role: authorisation.claim.role,
            validity: authorisation.validity,
        })
    }
}

impl Session {
    #[satisfies("no_panic")]
    fn is_card_out(&self, sensors: &Sensors) -> bool {
        sensors.admin_card != Some(self.logon.card.number)
    }

    #[satisfies("no_panic")]
    fn step(&mut self, context: &mut Context<'_>, reply: &Reply) -> Outcome {
        match std::mem::replace(&mut self.task, Task::None) {
            Task::None => self.take_command(context),
            Task::Start(Operation::OverrideLock) => self.override_lock(context),
            Task::Start(Operation::ArchiveLog) => self.start_archive(context, reply),
            Task::Start(Operation::UpdateConfig) => self.start_config(context, reply),
            Task::Start(Operation::Shutdown) => return self.shut_down(context),
            Task::FinishArchive => self.finish_archive(context, reply),
            Task::FinishConfig(settings) => return self.finish_config(context, settings),
        }
        Outcome::Nothing
    }

    #[satisfies("no_panic")]
    fn take_command(&mut self, context: &mut Context<'_>) {
        let Some(line) = &context.sensors.keyed else {
            return;
        };
        match Operation::parse(line) {
            Some(operation) if operation.role() == self.logon.role => {
                self.log(context, Kind::OperationStarted, line);
                *context.screen = Screen::Working;
                self.task = Task::Start(operation);
            }
            _ => {
                self.log(context, Kind::InvalidRequest, line);
                *context.screen = Screen::InvalidRequest;
            }
        }
    }

    #[satisfies("no_panic")]
    fn override_lock(&self, context: &mut Context<'_>) {
        self.log(context, Kind::LockOverridden, "");
        context.door.unlock(context.now, context.config);
        *context.display = Display::Enter;
        *context.screen = Screen::Prompt;
    }

    #[satisfies("no_panic")]
    fn start_archive(&mut self, context: &mut Context<'_>, reply: &Reply) {
        (self.task, *context.screen) = match reply {
            _ if !context.sensors.floppy => (
                Task::Start(Operation::ArchiveLog),
                Screen::InsertBlankFloppy,
            ),
            Reply::Done => {
                self.log(context, Kind::ArchiveWritten, "");
                (Task::FinishArchive, Screen::Working)
            }
            other => {
                self.log(context, Kind::ArchiveFailed, other.cause());
                (Task::None, Screen::ArchiveFailed)
            }
        };
    }

    #[satisfies("no_panic")]
    fn finish_archive(&self, context: &mut Context<'_>, reply: &Reply) {
        let (kind, cause, screen) = match reply {
            _ if !context.sensors.floppy => (
                Kind::ArchiveFailed,
                "the floppy was taken out",
                Screen::ArchiveFailed,
            ),
            Reply::Done => (Kind::ArchiveComplete, "", Screen::Prompt),
            other => (Kind::ArchiveFailed, other.cause(), Screen::ArchiveFailed),
        };
        self.log(context, kind, cause);
        *context.screen = screen;
    }

    #[satisfies("no_panic")]
    fn start_config(&mut self, context: &mut Context<'_>, reply: &Reply) {
        (self.task, *context.screen) = match reply {
            _ if !context.sensors.floppy => {
                (Task::Start(Operation::UpdateConfig), Screen::InsertConfig)
            }
            Reply::Settings(settings) => {
                (Task::FinishConfig(Ok(settings.clone())), Screen::Working)
            }
            other => (
                Task::FinishConfig(Err(other.cause().to_owned())),
                Screen::Working,
            ),
        };
    }

    #[satisfies("no_panic")]
    fn finish_config(
        &self,
        context: &mut Context<'_>,
        settings: Result<Settings, String>,
    ) -> Outcome {
        let checked = settings.and_then(|settings| Ok((Config::new(&settings)?, settings)));
        match checked {
            Ok((config, settings)) => {
                self.log(context, Kind::ConfigUpdated, "");
                context.effects.orders.push(Order::SaveSettings(settings));
                *context.screen = Screen::Prompt;
                Outcome::Reconfigure(config)
            }
            Err(cause) => {
                self.log(context, Kind::ConfigInvalid, &cause);
                *context.screen = Screen::InvalidConfig;
                Outcome::Nothing
            }
        }
    }

    #[satisfies("no_panic")]
    fn shut_down(&mut self, context: &mut Context<'_>) -> Outcome {
        if context.door.position == Position::Open {
            self.task = Task::Start(Operation::Shutdown);
            *context.screen = Screen::CloseDoor;
            return Outcome::Nothing;
        }
        self.log(context, Kind::ShutDown, "");
        Outcome::ShutDown
    }

    #[satisfies("no_panic")]
    fn log(&self, context: &mut Context<'_>, kind: Kind, text: &str) {
        context.effects.log(kind, self.logon.card.holder(), text);
    }
}
