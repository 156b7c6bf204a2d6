//! Enrolment: how a new station gets its keys from a floppy.

use orhalt::satisfies;

use super::{Context, Display, KeyStore, Kind, Order, Reply, Request, Screen};
use crate::signature::PublicKey;

/// How far enrolment has come. Until it is complete the station serves nobody.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Enrolment {
    NotEnrolled,
    WaitingEnrol,
    /// It failed, and the floppy must be taken out.
    WaitingEndEnrol,
}

impl Enrolment {
    #[satisfies("no_panic")]
    pub(super) fn request(self) -> Option<Request> {
        (self == Self::WaitingEnrol).then_some(Request::ReadEnrolment)
    }

    /// Gives the keys, or else the next state.
    #[satisfies("no_panic")]
    pub(super) fn step(
        self,
        context: &mut Context<'_>,
        own_key: &PublicKey,
        reply: &Reply,
    ) -> Result<KeyStore, Self> {
        let (next, screen) = match (self, context.sensors.floppy) {
            (Self::WaitingEnrol, _) => match enrol(context, own_key, reply) {
                Ok(keys) => return Ok(keys),
                Err(cause) => {
                    context.effects.log(Kind::EnrolmentFailed, None, cause);
                    context.effects.orders.push(Order::EraseEnrolment);
                    (Self::WaitingEndEnrol, Screen::EnrolmentFailed)
                }
            },
            (Self::NotEnrolled, true) => (Self::WaitingEnrol, Screen::Enrolling),
            (Self::WaitingEndEnrol, true) => (self, Screen::EnrolmentFailed),
            (_, false) => (Self::NotEnrolled, Screen::InsertEnrolment),
        };
        *context.screen = screen;
        Err(next)
    }
}

#[satisfies("no_panic")]
fn enrol<'a>(
    context: &mut Context<'_>,
    own_key: &PublicKey,
    reply: &'a Reply,
) -> Result<KeyStore, &'a str> {
    let Reply::Enrolment(identities) = reply else {
        return Err(reply.cause());
    };
    let keys = KeyStore::enrol(own_key, identities)?;
    context.effects.log(Kind::Enrolled, None, "");
    let order = Order::SaveEnrolment(identities.clone());
    context.effects.orders.push(order);
    (*context.display, *context.screen) = (Display::Welcome, Screen::Welcome);
    Ok(keys)
}
