//! User entry: from a card in the reader to an unlocked door, or a refusal.

use orhalt::satisfies;

use super::{
    Authorisation, Card, CertificateId, Class, Config, Context, Display, Draft, KeyStore, Kind,
    Order, Progress, Reply, Request, Sensors, Stage, Statistics, Time,
};

/// The state of the one entry that may be under way.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct UserEntry {
    pub(crate) progress: Progress,
    pub(crate) attempt: Attempt,
    /// Of the next authorisation certificate.
    pub(crate) serial: u32,
    pub(crate) statistics: Statistics,
}

/// What is known of the person at the door. It is wiped when they leave.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Attempt {
    pub number: u32,
    pub card: Option<Card>,
    pub checked_at: Time,
    pub finger_matched: bool,
    /// The class of their authorisation.
    pub class: Option<Class>,
    pub allowed_at: Time,
    /// For their finger, or for taking the card out.
    pub deadline: Time,
}

impl UserEntry {
    #[satisfies("no_panic")]
    pub fn new(serial: u32) -> Self {
        Self {
            progress: Progress::default(),
            attempt: Attempt::default(),
            serial,
            statistics: Statistics::default(),
        }
    }

    #[satisfies("no_panic")]
    pub fn stage(&self) -> Stage {
        self.progress.stage()
    }

    #[satisfies("no_panic")]
    pub fn is_under_way(&self) -> bool {
        !matches!(
            self.stage(),
            Stage::Quiescent | Stage::WaitingRemoveTokenFail
        )
    }

    /// A refused card that is left in the reader holds nothing up.
    #[satisfies("no_panic")]
    pub fn can_continue(&self, sensors: &Sensors) -> bool {
        self.is_under_way() || (self.stage() != Stage::Quiescent && self.is_card_out(sensors))
    }

    #[satisfies("no_panic")]
    pub fn can_start(&self, sensors: &Sensors) -> bool {
        self.stage() == Stage::Quiescent && sensors.user_card.is_some()
    }

    /// A card that was swapped for another between two polls is out too.
    #[satisfies("no_panic")]
    fn is_card_out(&self, sensors: &Sensors) -> bool {
        sensors.user_card != Some(self.attempt.number)
    }

    #[satisfies("no_panic")]
    fn user(&self) -> Option<CertificateId> {
        self.attempt.card.as_ref().and_then(Card::holder)
    }

    #[satisfies("no_panic")]
    pub fn request(
        &self,
        now: Time,
        sensors: &Sensors,
        config: &Config,
        keys: &KeyStore,
    ) -> Option<Request> {
        match self.stage() {
            _ if self.is_card_out(sensors) => None,
            Stage::GotUserToken => Some(Request::ReadUserCard),
            Stage::GotFinger => {
                let biometric = self.attempt.card.as_ref()?.biometric.as_ref()?;
                Some(Request::MatchFinger {
                    template: biometric.content.claim.template.clone(),
                    far: biometric.content.claim.far.min(config.system_far),
                })
            }
            // The last serial is never used, so that none is used twice.
            Stage::WaitingUpdateToken if self.serial < u32::MAX => {
                let draft = Draft {
                    id: CertificateId {
                        issuer: keys.station?,
                        serial: self.serial,
                    },
                    validity: config.authorisation_period(now),
                    claim: self.earned(config)?,
                };
                Some(Request::WriteUserCard(self.attempt.number, draft))
            }
            _ => None,
        }
    }

    /// What the card's privilege is worth in this enclave.
    #[satisfies("no_panic")]
    fn earned(&self, config: &Config) -> Option<Authorisation> {
        let privilege = self
            .attempt
            .card
            .as_ref()?
            .privilege
            .as_ref()?
            .content
            .claim;
        Some(Authorisation {
            holder: privilege.holder,
            role: privilege.role,
            class: privilege.class.min(config.enclave_clearance),
        })
    }

    #[satisfies("no_panic")]
    pub(super) fn step(&mut self, context: &mut Context<'_>, reply: &Reply) {
        let is_out = self.is_card_out(context.sensors);
        let next = match self.stage() {
            Stage::Quiescent => self.start(context),
            Stage::WaitingRemoveTokenSuccess if is_out => self.admit(context),
            _ if is_out => self.turn_away(context),
            Stage::GotUserToken => self.check_card(context, reply),
            Stage::WaitingFinger => self.await_finger(context),
            Stage::GotFinger => self.judge_finger(context, reply),
            Stage::WaitingUpdateToken => self.update_card(context, reply),
            Stage::WaitingEntry => self.decide(context),
            Stage::WaitingRemoveTokenSuccess => self.await_removal(context),
            Stage::WaitingRemoveTokenFail => Stage::WaitingRemoveTokenFail,
        };
        self.progress.advance(next);
    }

    #[satisfies("no_panic")]
    fn start(&mut self, context: &mut Context<'_>) -> Stage {
        let Some(number) = context.sensors.user_card else {
            return Stage::Quiescent;
        };
        self.attempt.number = number;
        *context.display = Display::Wait;
        Stage::GotUserToken
    }

    #[satisfies("no_panic")]
    fn check_card(&mut self, context: &mut Context<'_>, reply: &Reply) -> Stage {
        let card = match reply.card(self.attempt.number) {
            Ok(card) => card,
            Err(cause) => return self.deny(context, Kind::UserCardInvalid, cause),
        };
        self.attempt.card = Some(card.clone());
        self.attempt.checked_at = context.now;
        self.log(context, Kind::UserCardPresent, "");
        match card.check_authorisation(context.keys, context.now) {
            Ok(authorisation) => {
                self.log(context, Kind::AuthorisationValid, "");
                self.attempt.class = Some(authorisation.content.claim.class);
                return Stage::WaitingEntry;
            }
            Err(cause) => self.log(context, Kind::AuthorisationInvalid, cause),
        }
        if let Err(cause) = card.check_in_full(context.keys, context.now) {
            return self.deny(context, Kind::UserCardInvalid, cause);
        }
        self.attempt.deadline = context.now.after(context.config.finger_wait);
        context.effects.orders.push(Order::FlushFinger);
        *context.display = Display::Finger;
        Stage::WaitingFinger
    }

    #[satisfies("no_panic")]
    fn await_finger(&self, context: &mut Context<'_>) -> Stage {
        if context.now > self.attempt.deadline {
            return self.deny(context, Kind::FingerTimeout, "");
        }
        if !context.sensors.finger {
            return Stage::WaitingFinger;
        }
        self.log(context, Kind::FingerDetected, "");
        *context.display = Display::Wait;
        Stage::GotFinger
    }

    #[satisfies("no_panic")]
    fn judge_finger(&mut self, context: &mut Context<'_>, reply: &Reply) -> Stage {
        context.effects.orders.push(Order::FlushFinger);
        let cause = match reply {
            Reply::Finger { matches: true } => {
                self.attempt.finger_matched = true;
                count(&mut self.statistics.matches);
                self.log(context, Kind::FingerMatched, "");
                return Stage::WaitingUpdateToken;
            }
            Reply::Finger { matches: false } => "",
            other => other.cause(),
        };
        count(&mut self.statistics.mismatches);
        self.deny(context, Kind::FingerNotMatched, cause)
    }

    /// The user has proved who they are, and may go on even if their card takes no certificate.
    #[satisfies("no_panic")]
    fn update_card(&mut self, context: &mut Context<'_>, reply: &Reply) -> Stage {
        self.attempt.class = self.earned(context.config).map(|earned| earned.class);
        match (reply, self.serial.checked_add(1)) {
            (Reply::Done, Some(next)) => {
                self.serial = next;
                self.log(context, Kind::AuthorisationWritten, "");
            }
            (_, next) => {
                let cause = next.map_or("no serial is left", |_| reply.cause());
                self.log(context, Kind::AuthorisationNotWritten, cause);
                *context.display = Display::WriteFail;
            }
        }
        Stage::WaitingEntry
    }

    #[satisfies("no_panic")]
    fn decide(&mut self, context: &mut Context<'_>) -> Stage {
        let class = self.attempt.class;
        if !class.is_some_and(|class| context.config.allows_entry(class, context.now)) {
            return self.deny(context, Kind::EntryDenied, "");
        }
        self.attempt.allowed_at = context.now;
        self.attempt.deadline = context.now.after(context.config.token_removal);
        self.log(context, Kind::EntryPermitted, "");
        *context.display = Display::Go;
        Stage::WaitingRemoveTokenSuccess
    }

    #[satisfies("no_panic")]
    fn await_removal(&self, context: &mut Context<'_>) -> Stage {
        if context.now > self.attempt.deadline {
            return self.deny(context, Kind::EntryTimeout, "");
        }
        Stage::WaitingRemoveTokenSuccess
    }

    #[satisfies("no_panic")]
    fn admit(&mut self, context: &mut Context<'_>) -> Stage {
        context.door.unlock(context.now, context.config);
        count(&mut self.statistics.entries);
        *context.display = Display::Enter;
        self.forget(context)
    }

    #[satisfies("no_panic")]
    fn turn_away(&mut self, context: &mut Context<'_>) -> Stage {
        count(&mut self.statistics.failed_entries);
        *context.display = Display::Welcome;
        self.forget(context)
    }

    #[satisfies("no_panic")]
    fn forget(&mut self, context: &mut Context<'_>) -> Stage {
        self.log(context, Kind::UserCardRemoved, "");
        self.attempt = Attempt::default();
        Stage::Quiescent
    }

    #[satisfies("no_panic")]
    fn deny(&self, context: &mut Context<'_>, kind: Kind, cause: &str) -> Stage {
        self.log(context, kind, cause);
        *context.display = Display::Denied;
        Stage::WaitingRemoveTokenFail
    }

    #[satisfies("no_panic")]
    fn log(&self, context: &mut Context<'_>, kind: Kind, text: &str) {
        context.effects.log(kind, self.user(), text);
    }
}

#[satisfies("no_panic")]
fn count(counter: &mut u32) {
    *counter = counter.saturating_add(1);
}
