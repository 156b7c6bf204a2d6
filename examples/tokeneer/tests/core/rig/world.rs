//! The devices, clock, store and log files, in memory. They note all that is done to them.

use std::collections::BTreeMap;
use std::io;
use std::sync::{Arc, Mutex, MutexGuard};

use tokeneer::audit::Entry;
use tokeneer::devices::{Clock, DeviceError, Devices, Reader};
use tokeneer::station::{
    Authorisation, Card, Certificate, Draft, Outputs, Position, Sensors, Settings, Time,
};
use tokeneer::storage::{Document, LogFiles, Store};

use super::{Badge, Truth};

/// Everything outside the controller.
#[derive(Default)]
pub struct World {
    pub time: Time,
    pub door: Position,
    pub badges: Vec<Badge>,
    /// The index of the badge in each [`Reader`].
    pub readers: [Option<usize>; 2],
    /// What a reader will hold just after the next poll.
    pub late_swap: Option<(Reader, Option<usize>)>,
    /// The number of the card whose holder's finger was sampled.
    pub finger: Option<u32>,
    pub keyed: Option<String>,
    pub floppy: Option<Floppy>,
    pub shown: Option<Outputs>,
    pub store: BTreeMap<Document, Vec<u8>>,
    /// The lines of each file.
    pub log: BTreeMap<u64, Vec<Vec<u8>>>,
    /// How each call will go wrong, and how many more times.
    pub troubles: BTreeMap<Call, (Trouble, u32)>,
    pub trace: Vec<Seen>,
}

/// A floppy, and the truth about it.
#[derive(Clone, Debug, Default)]
pub struct Floppy {
    pub bytes: Vec<u8>,
    /// If it holds a valid configuration.
    pub settings: Option<Settings>,
    pub is_enrolment: bool,
    /// It adds a byte to what is written.
    pub is_worn: bool,
}

/// Something that the controller asks for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Call {
    Clock,
    Poll,
    Drive,
    ReadCard,
    WriteCard,
    MatchFinger,
    FlushFinger,
    ReadFloppy,
    WriteFloppy,
    Save,
    ReadLog,
    Append,
    Delete,
    Sync,
}

/// How a call goes wrong. Either way it has no effect.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Trouble {
    Malformed,
    Failed,
}

/// Something that passed between the controller and the world.
#[derive(Debug)]
pub enum Seen {
    Time(Time),
    Polled(Sensors),
    /// Whether or not the devices then did it.
    Driven(Outputs),
    /// They did.
    Accepted,
    ReadCard(Reader, Truth),
    WroteCard(Draft<Authorisation>),
    Compared {
        finger: Option<u32>,
        far: u32,
    },
    ReadFloppy(Floppy),
    WroteFloppy,
    Saved(Document),
    /// With the number of entries that the log then has.
    Logged(Entry, usize),
    /// With the number of entries that the log had.
    Deleted(Vec<u8>, usize),
    Synced,
    Spoiled(Call, Trouble),
}

impl World {
    pub fn log_size(&self) -> usize {
        self.log.values().map(Vec::len).sum()
    }

    fn badge(&mut self, reader: Reader) -> Result<&mut Badge, DeviceError> {
        let index = self.readers[reader as usize].ok_or_else(|| failed("there is no card"))?;
        Ok(&mut self.badges[index])
    }

    fn floppy(&mut self) -> Result<&mut Floppy, DeviceError> {
        self.floppy
            .as_mut()
            .ok_or_else(|| failed("there is no floppy"))
    }
}

fn failed(cause: &str) -> DeviceError {
    DeviceError::Failed(cause.to_owned())
}

/// The world, as the controller and the test share it.
#[derive(Clone, Default)]
pub struct Shared(Arc<Mutex<World>>);

impl Shared {
    pub fn lock(&self) -> MutexGuard<'_, World> {
        self.0.lock().unwrap()
    }

    fn device(&self, call: Call) -> Result<MutexGuard<'_, World>, DeviceError> {
        let mut world = self.lock();
        let Some((trouble, times @ 1..)) = world.troubles.get_mut(&call) else {
            return Ok(world);
        };
        *times -= 1;
        let trouble = *trouble;
        world.trace.push(Seen::Spoiled(call, trouble));
        Err(match trouble {
            Trouble::Malformed => DeviceError::Malformed(format!("noise for {call:?}")),
            Trouble::Failed => DeviceError::Failed(format!("{call:?} failed")),
        })
    }

    fn disk(&self, call: Call) -> io::Result<MutexGuard<'_, World>> {
        self.device(call).map_err(io::Error::other)
    }
}

impl Clock for Shared {
    fn now(&mut self) -> Result<Time, DeviceError> {
        let mut world = self.device(Call::Clock)?;
        let time = world.time;
        world.trace.push(Seen::Time(time));
        Ok(time)
    }
}

impl Devices for Shared {
    fn poll(&mut self) -> Result<Sensors, DeviceError> {
        let mut world = self.device(Call::Poll)?;
        let numbers = world.readers.map(|it| Some(world.badges[it?].card.number));
        let sensors = Sensors {
            door: world.door,
            user_card: numbers[Reader::User as usize],
            admin_card: numbers[Reader::Admin as usize],
            finger: world.finger.is_some(),
            floppy: world.floppy.is_some(),
            keyed: world.keyed.take(),
        };
        if let Some((reader, badge)) = world.late_swap.take() {
            world.readers[reader as usize] = badge;
        }
        world.trace.push(Seen::Polled(sensors.clone()));
        Ok(sensors)
    }

    fn drive(&mut self, outputs: &Outputs) -> Result<(), DeviceError> {
        self.lock().trace.push(Seen::Driven(*outputs));
        let mut world = self.device(Call::Drive)?;
        world.shown = Some(*outputs);
        world.trace.push(Seen::Accepted);
        Ok(())
    }

    fn read_card(&mut self, reader: Reader) -> Result<Card, DeviceError> {
        let mut world = self.device(Call::ReadCard)?;
        let Badge { card, truth } = world.badge(reader)?.clone();
        world.trace.push(Seen::ReadCard(reader, truth));
        Ok(card)
    }

    fn write_card(
        &mut self,
        number: u32,
        certificate: &Certificate<Authorisation>,
    ) -> Result<(), DeviceError> {
        let mut world = self.device(Call::WriteCard)?;
        let badge = world.badge(Reader::User)?;
        if badge.card.number != number {
            return Err(failed("this is another card"));
        }
        let draft = &certificate.content;
        badge.card.authorisation = Some(certificate.clone());
        badge.truth.grant = Some((draft.validity, draft.claim.role, draft.claim.class));
        world.trace.push(Seen::WroteCard(draft.clone()));
        Ok(())
    }

    fn match_finger(&mut self, template: &[u8], far: u32) -> Result<bool, DeviceError> {
        let mut world = self.device(Call::MatchFinger)?;
        let finger = world.finger;
        world.trace.push(Seen::Compared { finger, far });
        Ok(finger.is_some_and(|finger| finger.to_le_bytes() == template))
    }

    fn flush_finger(&mut self) -> Result<(), DeviceError> {
        self.device(Call::FlushFinger)?.finger = None;
        Ok(())
    }

    fn read_floppy(&mut self) -> Result<Vec<u8>, DeviceError> {
        let mut world = self.device(Call::ReadFloppy)?;
        let floppy = world.floppy()?.clone();
        world.trace.push(Seen::ReadFloppy(floppy.clone()));
        Ok(floppy.bytes)
    }

    fn write_floppy(&mut self, contents: &[u8]) -> Result<(), DeviceError> {
        let mut world = self.device(Call::WriteFloppy)?;
        let floppy = world.floppy()?;
        (floppy.bytes, floppy.settings, floppy.is_enrolment) = (contents.to_vec(), None, false);
        if floppy.is_worn {
            floppy.bytes.insert(contents.len() / 2, 0);
        }
        world.trace.push(Seen::WroteFloppy);
        Ok(())
    }
}

impl Store for Shared {
    fn load(&mut self, document: Document) -> io::Result<Option<Vec<u8>>> {
        Ok(self.lock().store.get(&document).cloned())
    }

    fn save(&mut self, document: Document, contents: &[u8]) -> io::Result<()> {
        let mut world = self.disk(Call::Save)?;
        world.store.insert(document, contents.to_vec());
        world.trace.push(Seen::Saved(document));
        Ok(())
    }

    fn erase(&mut self, document: Document) -> io::Result<()> {
        self.disk(Call::Save)?.store.remove(&document);
        Ok(())
    }
}

impl LogFiles for Shared {
    fn list(&mut self) -> io::Result<Vec<u64>> {
        Ok(self.lock().log.keys().copied().collect())
    }

    fn read(&mut self, file: u64) -> io::Result<Vec<u8>> {
        let world = self.disk(Call::ReadLog)?;
        Ok(world
            .log
            .get(&file)
            .ok_or(io::ErrorKind::NotFound)?
            .concat())
    }

    fn append(&mut self, file: u64, line: &[u8]) -> io::Result<()> {
        let mut world = self.disk(Call::Append)?;
        world.log.entry(file).or_default().push(line.to_vec());
        let seen = Seen::Logged(serde_json::from_slice(line).unwrap(), world.log_size());
        world.trace.push(seen);
        Ok(())
    }

    fn delete(&mut self, file: u64) -> io::Result<()> {
        let mut world = self.disk(Call::Delete)?;
        let size = world.log_size();
        let lines = world.log.remove(&file).ok_or(io::ErrorKind::NotFound)?;
        world.trace.push(Seen::Deleted(lines.concat(), size));
        Ok(())
    }

    fn sync(&mut self) -> io::Result<()> {
        self.disk(Call::Sync)?.trace.push(Seen::Synced);
        Ok(())
    }
}
