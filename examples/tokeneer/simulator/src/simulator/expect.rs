//! Decides whether an expectation holds. Each error says what was found instead.

use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail, ensure};
use serde::Serialize;
use serde_json::{Value, json};
use tokeneer::station::Event;

use super::{Phase, Simulator};
use crate::command::{Expectation, Pattern};
use crate::{Ending, state};

impl Simulator {
    pub(super) fn expect(&mut self, expectation: &Expectation) -> Result<()> {
        let outputs = self.view().outputs;
        match expectation {
            Expectation::Display(it) => same(it, &outputs.display),
            Expectation::Screen(it) => same(it, &outputs.screen),
            Expectation::Latch(it) => same(it, &outputs.latch),
            Expectation::Siren(it) => same(it, &outputs.siren),
            Expectation::DoorAlarm(it) => same(it, &outputs.door_alarm),
            Expectation::AuditAlarm(it) => same(it, &outputs.audit_alarm),
            Expectation::Unlocks(it) => same(it, &self.hardware.unlocks),
            Expectation::Statistics(counts) => {
                let it = outputs.statistics;
                let found = [it.entries, it.failed_entries, it.matches, it.mismatches];
                ensure!(*counts == found, "found {}", json!(it));
                Ok(())
            }
            Expectation::Authorisation(card, it) => {
                let found = self.hardware.card(card)?.contents.decode().authorisation;
                let found = found.map(|it| it.content);
                same(
                    it,
                    &found.map(|it| (it.claim.role, it.claim.class, it.id.serial)),
                )
            }
            Expectation::Logged(patterns) => self.expect_logged(patterns),
            Expectation::Unlogged(patterns) => {
                for (_, entry) in state::read_log(self.state()?, self.cursor)? {
                    let is_unwanted = patterns.iter().any(|it| it.matches(&entry.event));
                    ensure!(!is_unwanted, "found {}", summary(&entry.event));
                }
                Ok(())
            }
            Expectation::LogFiles(it) => same(it, &state::log_of(self.state()?).list()?.len()),
            Expectation::FloppyLines(it) => {
                let floppy = self
                    .hardware
                    .floppy
                    .as_ref()
                    .context("the drive is empty")?;
                same(
                    it,
                    &floppy.contents.iter().filter(|it| **it == b'\n').count(),
                )
            }
            Expectation::Exit(code) => {
                let ending = self.take_ending()?;
                ensure!(ending.status.code() == Some(*code), "the daemon {ending}");
                Ok(())
            }
            Expectation::Halt(obligation) => self.expect_halt(obligation.as_deref()),
        }
    }

    /// Other entries may come between those that are named.
    fn expect_logged(&mut self, patterns: &[Pattern]) -> Result<()> {
        let entries = state::read_log(self.state()?, self.cursor)?;
        let mut rest = &entries[..];
        for pattern in patterns {
            let Some(index) = rest.iter().position(|it| pattern.matches(&it.1.event)) else {
                let latest = &rest[rest.len().saturating_sub(12)..];
                let latest: Vec<_> = latest.iter().map(|it| summary(&it.1.event)).collect();
                bail!(
                    "no `{}` follows; the log ends [{}]",
                    pattern.source,
                    latest.join(", ")
                );
            };
            self.cursor = rest[index].0;
            rest = &rest[index + 1..];
        }
        Ok(())
    }

    fn expect_halt(&mut self, obligation: Option<&str>) -> Result<()> {
        // A deadline runs on real time, so this halt may be yet to come.
        let began = Instant::now();
        while self.is_running() && began.elapsed() < self.options.patience {
            self.cycle()?;
            std::thread::sleep(Duration::from_millis(20));
        }
        let ending = self.take_ending()?;
        let is_named = |found: &str| {
            obligation.is_none_or(|it| found == it || found.ends_with(&format!("::{it}")))
        };
        ensure!(ending.halt().is_some_and(is_named), "the daemon {ending}");
        Ok(())
    }

    fn take_ending(&mut self) -> Result<Ending> {
        let Phase::Ended { ending, surprise } = &mut self.phase else {
            bail!("the daemon is still running");
        };
        *surprise = None;
        (ending.clone()).context("the daemon has gone, but only whoever started it can know how")
    }
}

impl Pattern {
    fn matches(&self, event: &Event) -> bool {
        self.kind == event.kind
            && self.severity.is_none_or(|it| it == event.severity)
            && event.text.contains(&self.text)
    }
}

fn same<T: PartialEq + Serialize>(expected: &T, found: &T) -> Result<()> {
    ensure!(expected == found, "found {}", word(found));
    Ok(())
}

/// A value as a scenario would spell it.
fn word(value: &impl Serialize) -> String {
    match json!(value) {
        Value::String(word) => word,
        Value::Bool(is_on) => if is_on { "on" } else { "off" }.into(),
        Value::Null => "none".into(),
        Value::Array(values) => values.iter().map(word).collect::<Vec<_>>().join(" "),
        other => other.to_string(),
    }
}

fn summary(event: &Event) -> String {
    match event.text.as_str() {
        "" => word(&event.kind),
        text => format!("{}={text:?}", word(&event.kind)),
    }
}
