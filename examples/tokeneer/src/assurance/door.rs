//! Holds the two methods that change the door to the tables of `door.machine`.
//!
//! Nothing calls these functions. With the obligations on the methods themselves, each proof about
//! `Station::step` would first try those in place of the bodies, and take three times as long.
#![expect(dead_code)]

use orhalt::satisfies;

use crate::station::{Config, Door, Time};

#[satisfies("unlocks_as_tabled")]
fn unlock(door: &mut Door, now: Time, config: &Config) {
    door.unlock(now, config);
}

#[satisfies("locks_as_tabled")]
fn lock(door: &mut Door, now: Time) {
    door.lock(now);
}
