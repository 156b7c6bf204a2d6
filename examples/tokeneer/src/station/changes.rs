//! Logs each change to what people can see of the station.

use orhalt::satisfies;

use super::{Display, Effects, Kind, Latch, Position, Screen, Station};

/// The door, latch, alarm, display and screen at one moment.
pub(super) struct Visible {
    pub position: Position,
    pub latch: Latch,
    pub door_alarm: bool,
    pub display: Display,
    pub screen: Screen,
}

impl Visible {
    #[satisfies("no_panic")]
    pub fn of(station: &Station) -> Self {
        let is_busy = station.entry.is_under_way() && station.screen != Screen::Blank;
        Self {
            position: station.door.position,
            latch: station.door.latch(station.now),
            door_alarm: station.door.is_alarming(station.now),
            display: station.display,
            screen: if is_busy {
                Screen::Busy
            } else {
                station.screen
            },
        }
    }

    #[satisfies("no_panic")]
    pub fn log_changes(&self, before: &Self, effects: &mut Effects) {
        if self.position != before.position {
            let kind = match self.position {
                Position::Open => Kind::DoorOpened,
                Position::Closed => Kind::DoorClosed,
            };
            effects.log(kind, None, "");
        }
        if self.latch != before.latch {
            let kind = match self.latch {
                Latch::Locked => Kind::LatchLocked,
                Latch::Unlocked => Kind::LatchUnlocked,
            };
            effects.log(kind, None, "");
        }
        if self.door_alarm != before.door_alarm {
            let kind = match self.door_alarm {
                true => Kind::DoorAlarmRaised,
                false => Kind::DoorAlarmSilenced,
            };
            effects.log(kind, None, "");
        }
        if self.display != before.display {
            let text = match self.display.lines() {
                (top, "") => top,
                (_, bottom) => bottom,
            };
            effects.log(Kind::DisplayChanged, None, text);
        }
        if self.screen != before.screen {
            effects.log(Kind::ScreenChanged, None, self.screen.text());
        }
    }
}
