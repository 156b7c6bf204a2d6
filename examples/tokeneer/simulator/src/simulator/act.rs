//! Carries out the preparations and actions of a scenario.

use anyhow::{Context, Result, ensure};
use tokeneer::devices::Reader;
use tokeneer::station::{Latch, Position, Tenths};

use super::{Phase, Simulator};
use crate::authority::{self, Design};
use crate::command::{Action, Contents, Preparation};
use crate::hardware::{Card, Floppy, Medium, Sample};
use crate::{scenario, state};

const FIRST_CARD: u32 = 101;
const DAY: u32 = 24 * 60 * 60 * 10;

impl Simulator {
    pub(super) fn prepare(&mut self, preparation: &Preparation) -> Result<()> {
        match preparation {
            Preparation::Issue(name, design) => self.issue(name, design)?,
            Preparation::StoreFile(name, contents) => {
                ensure!(!self.is_running(), "the daemon is running: `kill` it first");
                std::fs::write(self.state()?.join(name), self.bytes(contents)?)?;
            }
            Preparation::StoreLog(entries) => {
                self.cursor = state::fill_log(self.state()?, *entries, self.view().time)?;
            }
            Preparation::Break(operation, fault, times) => {
                self.faults.insert(*operation, (*fault, *times));
                self.settle()?;
            }
            Preparation::Mend => {
                self.faults.clear();
                self.settle()?;
            }
            Preparation::Start(timeout) => self.start(*timeout)?,
        }
        Ok(())
    }

    pub(super) fn issue(&mut self, name: &str, design: &Design) -> Result<()> {
        let cards = &self.hardware.cards;
        ensure!(
            !cards.contains_key(name),
            "there is a card `{name}` already"
        );
        ensure!(name != "stranger", "a stranger has no card");
        let number = FIRST_CARD + u32::try_from(cards.len())?;
        let mut contents = design.issue(name, number, self.view().time)?;
        if let Some(other) = &design.authorisation_of {
            contents.authorisation = self.hardware.card(other)?.contents.authorisation.clone();
        }
        let is_unwritable = design.is_unwritable;
        (self.hardware.cards).insert(
            name.into(),
            Card {
                contents,
                is_unwritable,
            },
        );
        Ok(())
    }

    pub(super) fn act(&mut self, action: &Action) -> Result<()> {
        let hardware = &mut self.hardware;
        match action {
            Action::Insert(name, reader) => {
                hardware.card(name)?;
                let slots = [&hardware.view.outside, &hardware.view.inside];
                let is_free = !slots.contains(&&Some(name.clone()));
                ensure!(is_free, "that card is in a reader already");
                *hardware.slot(*reader) = Some(name.clone());
            }
            Action::Remove(reader) => {
                (hardware.slot(*reader).take()).context("the reader is empty")?;
            }
            Action::Finger(whose, far) => {
                if whose != "stranger" {
                    hardware.card(whose)?;
                }
                let template = whose.as_bytes().to_vec();
                hardware.finger = Some(Sample {
                    template,
                    far: *far,
                });
            }
            Action::OpenDoor => {
                let is_unlocked = hardware.view.outputs.latch == Latch::Unlocked;
                ensure!(
                    is_unlocked,
                    "the latch is locked: only `door force` opens it"
                );
                hardware.view.door = Position::Open;
            }
            Action::ForceDoor => hardware.view.door = Position::Open,
            Action::CloseDoor => hardware.view.door = Position::Closed,
            Action::Type(line) => hardware.typed.push_back(line.clone()),
            Action::InsertFloppy(contents, medium) => {
                let contents = self.bytes(contents)?;
                self.hardware.floppy = Some(Floppy {
                    contents,
                    medium: *medium,
                });
            }
            Action::RemoveFloppy => {
                hardware.floppy.take().context("the drive is empty")?;
            }
            Action::Enrol => {
                ensure!(!self.is_paused, "the daemon is paused: `resume` first");
                self.act(&Action::InsertFloppy(
                    Contents::Enrolment(None),
                    Medium::Sound,
                ))?;
                self.hardware.floppy = None;
            }
            Action::Authorise(name) => self.authorise(name)?,
            Action::Wait(time) => {
                let end = self.view().time.after(*time);
                while self.view().time < end {
                    self.tick()?;
                }
            }
            Action::Skip(time) => self.pass(*time),
            Action::Clock(time) => {
                let now = self.view().time.of_day();
                self.pass(Tenths((DAY + time.0 - now.0) % DAY));
            }
            Action::Pause => self.is_paused = true,
            Action::Step(cycles) => (0..*cycles).try_for_each(|_| self.cycle().map(drop))?,
            Action::Resume => self.is_paused = false,
            Action::Unplug => self.link.unplug(),
            Action::Kill => self.kill()?,
        }
        self.settle()
    }

    /// Shows card and finger at the door, and pulls the card as soon as it has been written, so
    /// that the latch stays locked and no time passes.
    fn authorise(&mut self, name: &str) -> Result<()> {
        ensure!(!self.is_paused, "the daemon is paused: `resume` first");
        let on_card =
            |it: &Self| anyhow::Ok(it.hardware.card(name)?.contents.authorisation.clone());
        let before = on_card(self)?;
        self.act(&Action::Insert(name.into(), Reader::User))?;
        let template = name.into();
        self.hardware.finger = Some(Sample { template, far: 0 });
        // The finger is detected, it is matched, and the card is written.
        (0..3).try_for_each(|_| self.cycle().map(drop))?;
        self.act(&Action::Remove(Reader::User))?;
        ensure!(
            on_card(self)? != before,
            "the station wrote no new authorisation"
        );
        Ok(())
    }

    fn kill(&mut self) -> Result<()> {
        (self
            .daemon
            .as_mut()
            .context("no daemon of the simulator's is running")?)
        .kill();
        while self.is_running() {
            self.cycle()?;
        }
        if let Phase::Ended { surprise, .. } = &mut self.phase {
            *surprise = None;
        }
        Ok(())
    }

    fn bytes(&self, contents: &Contents) -> Result<Vec<u8>> {
        match contents {
            Contents::Bytes(bytes) => Ok(bytes.clone()),
            Contents::File(path) => scenario::read_file(path),
            Contents::Enrolment(fault) => authority::enrolment(self.key, *fault),
            Contents::Config(changes) => Ok(state::config(changes)),
        }
    }
}
