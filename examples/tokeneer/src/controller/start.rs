//! Start-up, from what an earlier run has stored.

use std::io;

use serde::de::DeserializeOwned;

use super::{Controller, Parts};
use crate::audit::AuditLog;
use crate::documents::{self, Enrolment, Serial};
use crate::station::{Config, Event, KeyStore, Kind, Sensors, Settings, Station, Time};
use crate::storage::{Document, Store};

impl Controller {
    /// A bad configuration gives the defaults, and a bad enrolment none. Both are logged. It fails
    /// if the log or the serial cannot be read, since going on would lose or repeat something.
    pub fn start(mut parts: Parts) -> io::Result<Self> {
        let (store, own_key) = (&mut *parts.store, parts.key.public());
        let mut events = Vec::new();
        let mut refuse = |kind, cause: String| events.push(Event::new(kind, None, &cause));

        let config = load(store, Document::Settings, |it: Settings| Config::new(&it));
        let config = config.map_err(|cause| refuse(Kind::ConfigInvalid, cause));
        let config = config.ok().flatten().unwrap_or_default();
        let keys = load(store, Document::Enrolment, |it: Enrolment| {
            KeyStore::enrol(&own_key, &it.identity)
        });
        let keys = keys.map_err(|cause| refuse(Kind::EnrolmentFailed, cause));
        let keys = keys.ok().flatten();
        let serial = load(store, Document::Serial, |it: Serial| Ok(it.next))
            .map_err(|cause| io::Error::other(format!("cannot read the next serial: {cause}")))?;

        let started = match keys {
            Some(_) => Kind::StartedEnrolled,
            None => Kind::StartedUnenrolled,
        };
        events.insert(0, Event::new(started, None, ""));
        let mut controller = Self {
            log: AuditLog::open(parts.log, config.log_alarm_threshold)?,
            station: Station::new(own_key, keys, config, serial.unwrap_or(1)),
            key: parts.key,
            clock: parts.clock,
            devices: parts.devices,
            store: parts.store,
            deadline: parts.deadline,
            driven: None,
            refused_polls: 0,
            reading: Time::default(),
        };
        let now = controller.read_clock();
        let mut effects = controller.station.observe(now, Sensors::default());
        effects.events.splice(..0, events);
        controller.apply(effects);
        Ok(controller)
    }
}

/// Reads a document, if there is one, and validates it.
fn load<T: DeserializeOwned, U>(
    store: &mut dyn Store,
    document: Document,
    validate: impl FnOnce(T) -> Result<U, &'static str>,
) -> Result<Option<U>, String> {
    let Some(bytes) = store.load(document).map_err(|error| error.to_string())? else {
        return Ok(None);
    };
    Ok(Some(validate(documents::parse(&bytes)?)?))
}
