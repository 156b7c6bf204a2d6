//! What happens to the devices. Anything may at any time, but what the display or the screen asks
//! for is likelier, or no entry would ever get far.

use fastrand::Rng;
use tokeneer::devices::Reader;
use tokeneer::station::{Display, Operation, Position, Role, Screen};

use super::supplies::{self, COMMANDS, pick};
use crate::rig::{Call, DAY, Floppy, HOUR, MINUTE, SECOND, Trouble, World};

/// How many cards are about.
const CARDS: usize = 24;

/// A seeded source of events.
pub struct Events {
    pub rng: Rng,
    pub neglects_log: bool,
    cards_made: u32,
}

#[derive(Clone, Copy)]
enum Event {
    /// This swaps the card, if there is one.
    CardIn(Reader),
    CardOut(Reader),
    LateSwap,
    OwnFinger,
    OtherFinger,
    Door(Position),
    FittingCommand,
    AnyLine,
    FloppyIn(fn(&mut Rng) -> Floppy),
    FloppyOut,
    ClockForwards,
    ClockBackwards,
    /// A call goes wrong that the station can do without.
    Glitch,
    /// A call goes wrong in a way that may stop the station.
    Breakdown,
}

impl Events {
    pub fn new(seed: u64) -> Self {
        Self {
            rng: Rng::with_seed(seed),
            neglects_log: false,
            cards_made: 0,
        }
    }

    /// Makes one thing happen.
    pub fn happen(&mut self, world: &mut World) {
        let weights = weights(world);
        let mut lot = self
            .rng
            .u32(..weights.iter().map(|(weight, _)| weight).sum::<u32>());
        for (weight, event) in weights {
            match lot.checked_sub(weight) {
                Some(rest) => lot = rest,
                None => return self.apply(event, world),
            }
        }
    }

    fn apply(&mut self, event: Event, world: &mut World) {
        let rng = &mut self.rng;
        let truth_in = |reader| Some(world.badges[world.readers[reader as usize]?].truth);
        match event {
            Event::CardIn(reader) => world.readers[reader as usize] = Some(self.card(world)),
            Event::CardOut(reader) => world.readers[reader as usize] = None,
            Event::LateSwap => {
                let reader = pick(rng, &[Reader::User, Reader::Admin]);
                world.late_swap = Some((reader, rng.bool().then(|| self.card(world))));
            }
            Event::OwnFinger => world.finger = truth_in(Reader::User).map(|it| it.number),
            Event::OtherFinger => world.finger = Some(rng.u32(..=self.cards_made)),
            Event::Door(position) => world.door = position,
            Event::FittingCommand => {
                let operation = match truth_in(Reader::Admin).and_then(|it| it.grant) {
                    Some((_, Role::AuditManager, _)) => Operation::ArchiveLog,
                    Some((_, Role::SecurityOfficer, _)) => Operation::UpdateConfig,
                    _ => Operation::OverrideLock,
                };
                world.keyed = Some(self.command(|it| it == operation));
            }
            Event::AnyLine if rng.bool() => world.keyed = Some(supplies::nonsense(rng)),
            Event::AnyLine => world.keyed = Some(self.command(|_| true)),
            Event::FloppyIn(make) => world.floppy = Some(make(rng)),
            Event::FloppyOut => world.floppy = None,
            Event::ClockForwards => {
                let reach = pick(rng, &[SECOND, SECOND, 5 * SECOND, 5 * SECOND, MINUTE, HOUR]);
                world.time.0 += rng.u64(1..=reach);
            }
            Event::ClockBackwards => {
                let reach = pick(rng, &[SECOND, MINUTE, HOUR, DAY / 4]);
                world.time.0 -= rng.u64(1..=reach);
            }
            Event::Glitch => {
                use Call::*;
                let call = pick(
                    rng,
                    &[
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
                    ],
                );
                let trouble = match call {
                    Poll if rng.u32(..4) == 0 => (Trouble::Malformed, rng.u32(5..30)),
                    Clock | Poll | Drive => (Trouble::Malformed, rng.u32(1..4)),
                    _ => (pick(rng, &[Trouble::Malformed, Trouble::Failed]), 1),
                };
                world.troubles.insert(call, trouble);
            }
            Event::Breakdown => {
                use Call::*;
                let call = pick(rng, &[Clock, Poll, Drive, Append, Delete, Sync]);
                let trouble = pick(rng, &[Trouble::Malformed, Trouble::Failed]);
                world
                    .troubles
                    .insert(call, (trouble, pick(rng, &[1, 9, 10, 100])));
            }
        }
    }

    fn command(&mut self, is_wanted: impl Fn(Operation) -> bool) -> String {
        let is_shunned = |operation| self.neglects_log && operation == Operation::ArchiveLog;
        let lines = COMMANDS
            .iter()
            .filter(|(_, it)| is_wanted(*it) && !is_shunned(*it));
        let lines = Vec::from_iter(lines.map(|(line, _)| *line));
        self.rng.choice(lines).unwrap_or("HELP").to_owned()
    }

    /// The index of a card. Now and then it is new, and takes the place of one that is not in use.
    fn card(&mut self, world: &mut World) -> usize {
        let index = self.rng.usize(..CARDS).min(world.badges.len());
        let is_wanted = index == world.badges.len() || self.rng.u32(..6) == 0;
        if is_wanted && !world.readers.contains(&Some(index)) {
            self.cards_made += 1;
            let badge = supplies::design(&mut self.rng, world.time).make(self.cards_made);
            match world.badges.get_mut(index) {
                Some(old) => *old = badge,
                None => world.badges.push(badge),
            }
        }
        index
    }
}

fn weights(world: &World) -> [(u32, Event); 20] {
    use {Display as D, Event::*, Reader::*, Screen as S};
    let (display, screen) = world
        .shown
        .map_or((D::Blank, S::Blank), |it| (it.display, it.screen));
    let more_if = |is_likely: bool, more: u32| if is_likely { more } else { 0 };
    let is_empty = |reader: Reader| world.readers[reader as usize].is_none();
    let is_prompt = matches!(
        screen,
        S::Prompt | S::InvalidRequest | S::InvalidConfig | S::ArchiveFailed
    );
    let is_refused = matches!(screen, S::RemoveCard);
    [
        (10 + more_if(is_empty(User), 80), CardIn(User)),
        (
            20 + more_if(matches!(display, D::Go | D::Denied), 500),
            CardOut(User),
        ),
        (10 + more_if(is_empty(Admin), 60), CardIn(Admin)),
        (30 + more_if(is_refused, 200), CardOut(Admin)),
        (10, LateSwap),
        (30 + more_if(display == D::Finger, 700), OwnFinger),
        (60, OtherFinger),
        (30 + more_if(display == D::Enter, 100), Door(Position::Open)),
        (200, Door(Position::Closed)),
        (20 + more_if(is_prompt, 100), FittingCommand),
        (40, AnyLine),
        (
            30 + more_if(screen == S::InsertConfig, 900),
            FloppyIn(supplies::config_floppy),
        ),
        (
            3 + more_if(screen == S::InsertEnrolment, 900),
            FloppyIn(supplies::enrolment_floppy),
        ),
        (
            20 + more_if(screen == S::InsertBlankFloppy, 900),
            FloppyIn(supplies::scrap_floppy),
        ),
        (150, FloppyOut),
        (more_if(screen == S::EnrolmentFailed, 900), FloppyOut),
        (150, ClockForwards),
        (2, ClockBackwards),
        (20, Glitch),
        (1, Breakdown),
    ]
}
