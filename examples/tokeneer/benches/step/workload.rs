//! The work that the benchmark counts: `workload station|controller idle|entry ROUNDS`.
//!
//! An idle round is one cycle with nobody about. An entry is eight: the card goes in, is checked in
//! full, a finger comes and matches, an authorisation is written, entry is allowed, the latch
//! unlocks, and it locks again. The devices and the files cost as little as they can.

#[allow(dead_code, reason = "the tests use the rest")]
#[path = "../../tests/core/rig/cards.rs"]
mod cards;

use std::hint::black_box;
use std::io;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use orhalt::Deadline;
use tokeneer::controller::{Controller, Parts, SECURE_IN_TIME};
use tokeneer::devices::{Clock, DeviceError, Devices, Reader};
use tokeneer::documents::{self, Enrolment};
use tokeneer::station::{
    Authorisation, Card, Certificate, Config, KeyStore, Outputs, Reply, Request, Role, Sensors,
    Station, Time,
};
use tokeneer::storage::{Document, LogFiles, Store};

use cards::{Design, STATION, key};

const ENROLMENT: &[u8] = include_bytes!("../../tests/core/samples/enrolment.toml");
const CYCLES_PER_ENTRY: u64 = 8;

static CYCLE: AtomicU64 = AtomicU64::new(0);

/// What the devices say in each cycle.
#[derive(Clone)]
struct Script {
    is_busy: bool,
    card: Card,
}

fn main() {
    let arguments = Vec::from_iter(std::env::args().skip(1));
    let [subject, work, rounds] = &arguments[..] else {
        panic!("usage: workload station|controller idle|entry ROUNDS");
    };
    let (is_busy, rounds) = (work == "entry", rounds.parse::<u64>().unwrap());
    let card = Design::new(Role::User).make(7).card;
    let script = Script { is_busy, card };
    let cycles = rounds * if is_busy { CYCLES_PER_ENTRY } else { 1 };
    let station = match subject.as_str() {
        "station" => run_station(&script, cycles),
        _ => run_controller(&script, cycles),
    };
    let entries = u64::from(station.outputs(false).statistics.entries);
    assert_eq!(entries, if is_busy { rounds } else { 0 });
}

fn run_station(script: &Script, cycles: u64) -> Station {
    let own_key = key(STATION).public();
    let enrolment: Enrolment = documents::parse(ENROLMENT).unwrap();
    let keys = KeyStore::enrol(&own_key, &enrolment.identity).unwrap();
    let mut station = Station::new(own_key, Some(keys), Config::default(), 1);
    for cycle in 0..cycles {
        let station = black_box(&mut station);
        _ = black_box(station.observe(time(cycle), black_box(script.sensors(cycle))));
        let reply = match black_box(station.request()) {
            Request::ReadUserCard => Reply::Card(script.card.clone().into()),
            Request::MatchFinger { .. } => Reply::Finger { matches: true },
            _ => Reply::Done,
        };
        _ = black_box(station.step(&reply));
        black_box(station.outputs(black_box(false)));
    }
    station
}

fn run_controller(script: &Script, cycles: u64) -> Station {
    let mut controller = Controller::start(Parts {
        key: key(STATION),
        clock: Box::new(script.clone()),
        devices: Box::new(script.clone()),
        store: Box::new(Sink),
        log: Box::new(Sink),
        deadline: Deadline::new(SECURE_IN_TIME),
    })
    .unwrap();
    for cycle in 0..cycles {
        CYCLE.store(cycle, Relaxed);
        assert_eq!(controller.cycle(), None);
    }
    controller.station().clone()
}

/// The last cycle of an entry comes after the latch's timeout.
fn time(cycle: u64) -> Time {
    Time(cycle + 200 * ((cycle + 1) / CYCLES_PER_ENTRY))
}

impl Script {
    fn sensors(&self, cycle: u64) -> Sensors {
        let is_at_door = self.is_busy && cycle % CYCLES_PER_ENTRY < 6;
        Sensors {
            user_card: is_at_door.then_some(self.card.number),
            finger: is_at_door,
            ..Sensors::default()
        }
    }
}

impl Clock for Script {
    fn now(&mut self) -> Result<Time, DeviceError> {
        Ok(time(CYCLE.load(Relaxed)))
    }
}

impl Devices for Script {
    fn poll(&mut self) -> Result<Sensors, DeviceError> {
        Ok(self.sensors(CYCLE.load(Relaxed)))
    }

    fn drive(&mut self, _: &Outputs) -> Result<(), DeviceError> {
        Ok(())
    }

    fn read_card(&mut self, _: Reader) -> Result<Card, DeviceError> {
        Ok(self.card.clone())
    }

    fn write_card(&mut self, _: u32, _: &Certificate<Authorisation>) -> Result<(), DeviceError> {
        Ok(())
    }

    fn match_finger(&mut self, _: &[u8], _: u32) -> Result<bool, DeviceError> {
        Ok(true)
    }

    fn flush_finger(&mut self) -> Result<(), DeviceError> {
        Ok(())
    }

    fn read_floppy(&mut self) -> Result<Vec<u8>, DeviceError> {
        Ok(Vec::new())
    }

    fn write_floppy(&mut self, _: &[u8]) -> Result<(), DeviceError> {
        Ok(())
    }
}

/// Files that keep nothing, beside an enrolment.
struct Sink;

impl Store for Sink {
    fn load(&mut self, document: Document) -> io::Result<Option<Vec<u8>>> {
        Ok((document == Document::Enrolment).then(|| ENROLMENT.to_vec()))
    }

    fn save(&mut self, _: Document, _: &[u8]) -> io::Result<()> {
        Ok(())
    }

    fn erase(&mut self, _: Document) -> io::Result<()> {
        Ok(())
    }
}

impl LogFiles for Sink {
    fn list(&mut self) -> io::Result<Vec<u64>> {
        Ok(Vec::new())
    }

    fn read(&mut self, _: u64) -> io::Result<Vec<u8>> {
        Ok(Vec::new())
    }

    fn append(&mut self, _: u64, _: &[u8]) -> io::Result<()> {
        Ok(())
    }

    fn delete(&mut self, _: u64) -> io::Result<()> {
        Ok(())
    }

    fn sync(&mut self) -> io::Result<()> {
        Ok(())
    }
}
