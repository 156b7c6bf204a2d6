//! Random device events, each followed by a cycle that an oracle judges.
//!
//! Every check is on, so a violation aborts the test. `TOKENEER_SEED` picks another run.

mod coverage;
mod events;
mod oracle;
mod supplies;

use tokeneer::station::Time;
use tokeneer::storage::Document;

use crate::rig::{MIDNIGHT, Rig, Shared};
use coverage::Coverage;
use events::Events;
use oracle::Oracle;

#[test]
fn random_device_events_cause_no_halt() {
    run(100_000);
}

#[test]
#[ignore = "takes about a minute"]
fn a_million_random_device_events_cause_no_halt() {
    run(1_000_000);
}

fn run(count: u32) {
    let seed = std::env::var("TOKENEER_SEED").map_or(1, |seed| seed.parse().unwrap());
    let mut events = Events::new(seed);
    let (mut oracle, mut coverage) = (Oracle::default(), Coverage::default());
    let shared = Shared::default();
    shared.lock().time = Time(MIDNIGHT);
    let mut rig = Rig::start(shared).unwrap();
    for index in 0..count {
        // For long enough to fill the log, nobody archives it.
        events.neglects_log = (20_000..50_000).contains(&(index % 100_000));
        events.happen(&mut rig.world());
        let before = rig.controller.station().stage();
        let stop = rig.cycle_after(events.rng.u64(0..=5));

        let trace = std::mem::take(&mut rig.world().trace);
        let shown = rig.world().shown;
        if let Err(complaint) = oracle.judge(&trace, shown, stop) {
            panic!("event {index} of seed {seed}: {complaint}\n{trace:#?}\n{oracle:#?}");
        }
        coverage.note(before, rig.controller.station(), &trace);

        let is_power_cut = events.rng.u32(..5_000) == 0;
        if stop.is_some() || is_power_cut {
            for document in [Document::Enrolment, Document::Settings] {
                if events.rng.u32(..6) == 0 {
                    rig.world().store.insert(document, b"damaged".to_vec());
                    oracle.lose(document);
                }
            }
            rig.world().troubles.clear();
            rig.restart();
            oracle.restart();
        }
    }
    println!("{:#?}", oracle.tally);
    coverage.assert_complete(&oracle.tally);
}
