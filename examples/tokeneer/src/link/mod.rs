//! The devices, reached over a socket. They listen, and the station connects.
//!
//! The devices must lock the latch when the link drops, since a station that is killed cannot.

mod address;
mod connection;
pub mod protocol;
mod socket;

use std::io;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

use serde::de::DeserializeOwned;

use crate::devices::{Clock, DeviceError, Devices, Reader};
use crate::station::{Authorisation, Card, Certificate, Latch, Outputs, Sensors, Time};
use connection::Connection;
use protocol::{Bytes, RawCard, Request};

pub use address::{Address, AddressError};
pub use socket::{Listener, Socket};

/// The station's end of the link.
pub struct Link {
    main: Channel,
    safe_state: SafeState,
}

/// A way to the safe state that has its own connection, and so never waits for the [`Link`].
#[derive(Clone)]
pub struct SafeState {
    spare: Channel,
    is_engaged: Arc<AtomicBool>,
}

/// A connection that can be shared.
#[derive(Clone)]
struct Channel(Arc<Mutex<Connection>>);

impl Link {
    /// Each request then fails if it has had no reply within `timeout`.
    pub fn connect(address: &Address, timeout: Duration) -> io::Result<Self> {
        let open = || Connection::open(address, timeout).map(|it| Channel(Arc::new(it.into())));
        Ok(Self {
            main: open()?,
            safe_state: SafeState {
                spare: open()?,
                is_engaged: Arc::default(),
            },
        })
    }

    /// A clock that asks the devices for the time.
    pub fn clock(&self) -> impl Clock + Send + use<> {
        self.main.clone()
    }

    pub fn safe_state(&self) -> SafeState {
        self.safe_state.clone()
    }
}

impl SafeState {
    /// Locks the latch and sounds the siren, for as long as the link lasts. It returns once the
    /// devices say that they have.
    pub fn engage(&self) -> io::Result<()> {
        self.is_engaged.store(true, Ordering::SeqCst);
        self.spare.ask(Request::Secure).map_err(io::Error::other)
    }
}

impl Channel {
    fn ask<T: DeserializeOwned>(&self, request: Request) -> Result<T, DeviceError> {
        // The ids keep a connection in step, even if an exchange was cut short.
        let mut connection = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        serde_json::from_value(connection.exchange(&request)?).map_err(connection::malformed)
    }
}

impl Clock for Channel {
    fn now(&mut self) -> Result<Time, DeviceError> {
        self.ask(Request::Time)
    }
}

impl Devices for Link {
    fn poll(&mut self) -> Result<Sensors, DeviceError> {
        self.main.ask(Request::Poll)
    }

    fn drive(&mut self, outputs: &Outputs) -> Result<(), DeviceError> {
        let mut outputs = *outputs;
        // The devices see to a request that is already on its way. This covers a lost `Secure`.
        if self.safe_state.is_engaged.load(Ordering::SeqCst) {
            (outputs.latch, outputs.siren) = (Latch::Locked, true);
        }
        self.main.ask(Request::Drive { outputs })
    }

    fn read_card(&mut self, reader: Reader) -> Result<Card, DeviceError> {
        let card: RawCard = self.main.ask(Request::ReadCard { reader })?;
        Ok(card.decode())
    }

    fn write_card(
        &mut self,
        number: u32,
        authorisation: &Certificate<Authorisation>,
    ) -> Result<(), DeviceError> {
        self.main.ask(Request::WriteCard {
            number,
            authorisation: authorisation.clone(),
        })
    }

    fn match_finger(&mut self, template: &[u8], far: u32) -> Result<bool, DeviceError> {
        let template = Bytes(template.to_vec());
        self.main.ask(Request::MatchFinger { template, far })
    }

    fn flush_finger(&mut self) -> Result<(), DeviceError> {
        self.main.ask(Request::FlushFinger)
    }

    fn read_floppy(&mut self) -> Result<Vec<u8>, DeviceError> {
        let Bytes(contents) = self.main.ask(Request::ReadFloppy)?;
        Ok(contents)
    }

    fn write_floppy(&mut self, contents: &[u8]) -> Result<(), DeviceError> {
        let contents = Bytes(contents.to_vec());
        self.main.ask(Request::WriteFloppy { contents })
    }
}
