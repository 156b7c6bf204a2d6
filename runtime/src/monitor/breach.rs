//! How a policy was broken, in its own words.

use core::fmt::{self, Display};

use super::machine::{Machine, Place};

/// How many allowed events a message lists.
const MOST_LISTED: usize = 8;

pub type Outcome = Result<(), Breach>;

/// It is one pointer where it can be, so a step that passes needs no room for it.
#[cfg(feature = "std")]
pub struct Breach(Box<Details>);
#[cfg(not(feature = "std"))]
pub struct Breach(Details);

struct Details {
    machine: &'static Machine,
    place: Place,
    cause: Cause,
    /// The value or thread, as a phrase.
    #[cfg(feature = "std")]
    subject: String,
}

#[derive(Clone, Copy)]
#[cfg_attr(not(feature = "std"), expect(dead_code))]
pub(super) enum Cause {
    Forbidden(usize),
    FailedCheck(usize, &'static str),
    Exit,
    ThreadEnd,
    Reentered,
}

impl Breach {
    pub(super) fn new(machine: &'static Machine, place: Place, cause: Cause) -> Self {
        let details = Details {
            machine,
            place,
            cause,
            #[cfg(feature = "std")]
            subject: String::new(),
        };
        #[cfg(feature = "std")]
        let details = Box::new(details);
        Self(details)
    }

    #[cfg(feature = "std")]
    pub(super) fn about(mut self, subject: String) -> Self {
        self.0.subject = subject;
        self
    }

    #[cfg(feature = "std")]
    pub(super) fn machine(&self) -> &'static Machine {
        self.0.machine
    }
}

impl Display for Breach {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (machine, place, cause) = (self.0.machine, self.0.place, self.0.cause);
        let letters = machine.letters;
        write!(out, "policy `{}` ", machine.policy)?;
        match cause {
            Cause::Forbidden(letter) | Cause::FailedCheck(letter, _) => {
                write!(out, "forbids {}", letters[letter].1)?;
            }
            Cause::Exit => out.write_str("is unfinished at the exit")?,
            Cause::ThreadEnd => out.write_str("is unfinished at the end of a thread")?,
            Cause::Reentered => {
                return out.write_str(
                    "had an event inside its own step; the `Hash`, `Eq`, `Clone`, `Debug` or `Drop` \
                     of a key or of a set's element must not be a trigger",
                );
            }
        }
        #[cfg(feature = "std")]
        out.write_str(&self.0.subject)?;
        if let Cause::FailedCheck(_, check) = cause {
            write!(out, "; failed check: {check}")?;
        } else {
            let allowed = (0..letters.len()).filter(|it| machine.after(place, *it).is_some());
            list(out, "; allowed next: ", allowed.map(|it| letters[it].0))?;
        }
        let history = place.history(letters.len());
        list(out, "; last events: ", history.map(|it| letters[it].0))?;
        if machine.excuse.is_some() {
            out.write_str("; no other branch of the EITHER holds")?;
        }
        Ok(())
    }
}

fn list<'a>(
    out: &mut fmt::Formatter<'_>,
    heading: &str,
    items: impl Iterator<Item = &'a str>,
) -> fmt::Result {
    for (position, item) in items.enumerate() {
        match position {
            0 => write!(out, "{heading}{item}")?,
            MOST_LISTED => return out.write_str(", ..."),
            _ => write!(out, ", {item}")?,
        }
    }
    Ok(())
}
