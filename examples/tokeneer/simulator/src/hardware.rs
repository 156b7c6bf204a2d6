//! The state of the devices, and what each request does to it.

use std::collections::{BTreeMap, VecDeque};

use anyhow::{Context, Result, bail, ensure};
use serde_json::{Value, json};
use tokeneer::devices::Reader;
use tokeneer::link::protocol::{Bytes, RawCard, Request};
use tokeneer::station::{Display, Latch, Outputs, Position, Screen, Sensors, Statistics, Time};

/// What someone standing by the devices would see.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct View {
    pub time: Time,
    pub door: Position,
    pub outputs: Outputs,
    /// The names of the cards in the readers.
    pub outside: Option<String>,
    pub inside: Option<String>,
}

pub struct Hardware {
    pub view: View,
    /// Every card that has been issued, by name.
    pub cards: BTreeMap<String, Card>,
    pub finger: Option<Sample>,
    pub floppy: Option<Floppy>,
    pub typed: VecDeque<String>,
    /// How often the latch has come unlocked.
    pub unlocks: u32,
}

pub struct Card {
    pub contents: RawCard,
    pub is_unwritable: bool,
}

/// A finger that was sampled.
pub struct Sample {
    pub template: Vec<u8>,
    /// It matches only where this many false accepts are tolerated.
    pub far: u32,
}

pub struct Floppy {
    pub contents: Vec<u8>,
    pub medium: Medium,
}

/// How a floppy takes a write.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Medium {
    Sound,
    Protected,
    /// It reports success, but changes a byte.
    Lossy,
}

impl Hardware {
    pub fn new(time: Time) -> Self {
        let outputs = Outputs {
            latch: Latch::Locked,
            siren: false,
            door_alarm: false,
            audit_alarm: false,
            display: Display::Blank,
            screen: Screen::Blank,
            statistics: Statistics::default(),
        };
        Self {
            view: View {
                time,
                door: Position::Closed,
                outputs,
                outside: None,
                inside: None,
            },
            cards: BTreeMap::new(),
            finger: None,
            floppy: None,
            typed: VecDeque::new(),
            unlocks: 0,
        }
    }

    pub fn card(&self, name: &str) -> Result<&Card> {
        self.cards.get(name).with_context(|| {
            let names: Vec<&str> = self.cards.keys().map(String::as_str).collect();
            format!("there is no card `{name}`, only {}", names.join(", "))
        })
    }

    pub fn slot(&mut self, reader: Reader) -> &mut Option<String> {
        match reader {
            Reader::User => &mut self.view.outside,
            Reader::Admin => &mut self.view.inside,
        }
    }

    fn card_in(&mut self, reader: Reader) -> Result<&mut Card> {
        let name = self.slot(reader).clone();
        (name.and_then(|name| self.cards.get_mut(&name))).context("the reader is empty")
    }

    /// `is_secured` says that the asker may no longer unlock the latch or silence the siren.
    pub fn serve(&mut self, request: Request, is_secured: bool) -> Result<Value> {
        match request {
            Request::Time => return Ok(json!(self.view.time)),
            Request::Poll => return Ok(json!(self.sense())),
            Request::ReadCard { reader } => return Ok(json!(self.card_in(reader)?.contents)),
            Request::MatchFinger { template, far } => {
                let sample = self.finger.as_ref().context("no finger was sampled")?;
                return Ok(json!(sample.template == template.0 && sample.far <= far));
            }
            Request::ReadFloppy => {
                let floppy = self.floppy.as_ref().context("the drive is empty")?;
                return Ok(json!(Bytes(floppy.contents.clone())));
            }
            Request::Drive { outputs } => self.drive(outputs, is_secured),
            Request::Secure => self.drive(self.view.outputs, true),
            Request::WriteCard {
                number,
                authorisation,
            } => {
                let card = self.card_in(Reader::User)?;
                ensure!(
                    card.contents.number == number,
                    "another card is in the reader"
                );
                ensure!(!card.is_unwritable, "the card cannot be written");
                card.contents.authorisation = json!(authorisation);
            }
            Request::FlushFinger => self.finger = None,
            Request::WriteFloppy { contents } => {
                (self.floppy.as_mut().context("the drive is empty")?).write(contents.0)?;
            }
        }
        Ok(Value::Null)
    }

    fn sense(&mut self) -> Sensors {
        let mut number_in = |reader| self.card_in(reader).ok().map(|it| it.contents.number);
        Sensors {
            user_card: number_in(Reader::User),
            admin_card: number_in(Reader::Admin),
            door: self.view.door,
            finger: self.finger.is_some(),
            floppy: self.floppy.is_some(),
            keyed: self.typed.pop_front(),
        }
    }

    fn drive(&mut self, mut outputs: Outputs, is_secured: bool) {
        if is_secured {
            (outputs.latch, outputs.siren) = (Latch::Locked, true);
        }
        if (self.view.outputs.latch, outputs.latch) == (Latch::Locked, Latch::Unlocked) {
            self.unlocks += 1;
        }
        self.view.outputs = outputs;
    }

    /// What happens when the link drops. The siren stays as it is, so that a halt is still heard.
    pub fn fall_to_locked(&mut self) {
        let outputs = &mut self.view.outputs;
        outputs.latch = Latch::Locked;
        (outputs.display, outputs.screen) = (Display::Blank, Screen::Blank);
    }
}

impl Floppy {
    fn write(&mut self, mut contents: Vec<u8>) -> Result<()> {
        match (self.medium, contents.last_mut()) {
            (Medium::Protected, _) => bail!("the floppy is write-protected"),
            (Medium::Lossy, Some(last)) => *last ^= 1,
            _ => {}
        }
        self.contents = contents;
        Ok(())
    }
}
