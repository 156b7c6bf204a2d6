//! Turns the words of a line into a [`Command`].

use std::path::Path;
use std::time::Duration;

use anyhow::{Context, Result, anyhow, bail, ensure};
use serde::Deserialize;
use serde::de::IntoDeserializer;
use serde::de::value::Error;
use tokeneer::devices::Reader;
use tokeneer::station::Tenths;

use crate::authority::Design;
use crate::command::{Action, Command, Contents, Expectation, Pattern, Preparation};
use crate::hardware::Medium;

/// The most cycles that one command may ask for, which is an hour of waiting.
const MOST_CYCLES: u32 = 36_000;

/// The form of each command, for the error when a line has another.
const FORMS: &[&str] = &[
    "card NAME [OPTION]...",
    "store config [KEY=VALUE]... | store log ENTRIES | store file NAME CONTENTS",
    "break REQUEST FAULT [TIMES]",
    "mend",
    "start [TIMEOUT]",
    "insert CARD outside|inside",
    "remove outside|inside|floppy",
    "finger CARD|stranger [FAR]",
    "door open|close|force",
    "type TEXT",
    "floppy [protected|lossy] blank|enrolment|config|text|hex|file ...",
    "enrol",
    "authorise CARD",
    "wait DURATION",
    "skip DURATION",
    "clock HH:MM[:SS]",
    "pause",
    "step [CYCLES]",
    "resume",
    "unplug",
    "kill",
];

/// The paths of files are relative to `base`.
pub fn command(words: &[&str], base: &Path) -> Result<Command> {
    Ok(Command::Prepare(match *words {
        ["expect", ref rest @ ..] => return expectation(rest).map(Command::Expect),
        ["card", name, ref options @ ..] => Preparation::Issue(name.into(), design(options)?),
        ["store", "log", entries] => Preparation::StoreLog(number(entries)?),
        ["store", "config", ..] => {
            Preparation::StoreFile("config.toml".into(), contents(&words[1..], base)?)
        }
        ["store", "file", name, ref rest @ ..] => {
            ensure!(!name.contains('/'), "`{name}` is not the name of a file");
            Preparation::StoreFile(name.into(), contents(rest, base)?)
        }
        ["break", request, fault] => Preparation::Break(named(request)?, named(fault)?, None),
        ["break", request, fault, times] => {
            Preparation::Break(named(request)?, named(fault)?, Some(number(times)?))
        }
        ["mend"] => Preparation::Mend,
        ["start"] => Preparation::Start(None),
        ["start", timeout] => Preparation::Start(Some(duration(timeout)?)),
        _ => return action(words, base).map(Command::Act),
    }))
}

fn action(words: &[&str], base: &Path) -> Result<Action> {
    let floppy = |rest, medium| contents(rest, base).map(|it| Action::InsertFloppy(it, medium));
    Ok(match *words {
        ["insert", card, "outside"] => Action::Insert(card.into(), Reader::User),
        ["insert", card, "inside"] => Action::Insert(card.into(), Reader::Admin),
        ["remove", "outside"] => Action::Remove(Reader::User),
        ["remove", "inside"] => Action::Remove(Reader::Admin),
        ["remove", "floppy"] => Action::RemoveFloppy,
        ["finger", whose] => Action::Finger(whose.into(), 0),
        ["finger", whose, far] => Action::Finger(whose.into(), number(far)?),
        ["door", "open"] => Action::OpenDoor,
        ["door", "force"] => Action::ForceDoor,
        ["door", "close"] => Action::CloseDoor,
        ["type", ref text @ ..] => Action::Type(text.join(" ")),
        ["floppy", "protected", ref rest @ ..] => floppy(rest, Medium::Protected)?,
        ["floppy", "lossy", ref rest @ ..] => floppy(rest, Medium::Lossy)?,
        ["floppy", ref rest @ ..] => floppy(rest, Medium::Sound)?,
        ["enrol"] => Action::Enrol,
        ["authorise", card] => Action::Authorise(card.into()),
        ["wait", time] => {
            let time = tenths(time)?;
            ensure!(time.0 <= MOST_CYCLES, "a wait is at most 1h: use `skip`");
            Action::Wait(time)
        }
        ["skip", time] => Action::Skip(tenths(time)?),
        ["clock", time] => Action::Clock(time_of_day(time)?),
        ["pause"] => Action::Pause,
        ["step"] => Action::Step(1),
        ["step", cycles] => match number(cycles)? {
            cycles @ ..=MOST_CYCLES => Action::Step(cycles),
            _ => bail!("a step is at most {MOST_CYCLES} cycles"),
        },
        ["resume"] => Action::Resume,
        ["unplug"] => Action::Unplug,
        ["kill"] => Action::Kill,
        _ => return Err(misuse(words.first().unwrap_or(&""))),
    })
}

fn misuse(word: &str) -> anyhow::Error {
    let verb = |form: &&'static str| form.split(' ').next().unwrap_or_default();
    match FORMS.iter().find(|form| verb(form) == word) {
        Some(form) => anyhow!("expected `{form}`"),
        None => {
            let verbs = FORMS.iter().map(verb).collect::<Vec<_>>().join(", ");
            anyhow!("unknown command `{word}`, expected one of {verbs}, expect")
        }
    }
}

fn expectation(words: &[&str]) -> Result<Expectation> {
    let patterns = || {
        words[1..]
            .iter()
            .map(|it| pattern(it))
            .collect::<Result<_>>()
    };
    Ok(match *words {
        ["display", name] => Expectation::Display(named(name)?),
        ["screen", name] => Expectation::Screen(named(name)?),
        ["latch", name] => Expectation::Latch(named(name)?),
        ["siren", state] => Expectation::Siren(switch(state)?),
        ["door-alarm", state] => Expectation::DoorAlarm(switch(state)?),
        ["audit-alarm", state] => Expectation::AuditAlarm(switch(state)?),
        ["unlocks", count] => Expectation::Unlocks(number(count)?),
        ["statistics", ref counts @ ..] => Expectation::Statistics(statistics(counts)?),
        ["authorisation", card, "none"] => Expectation::Authorisation(card.into(), None),
        ["authorisation", card, role, class, serial] => {
            let claim = (named(role)?, named(class)?, number(serial)?);
            Expectation::Authorisation(card.into(), Some(claim))
        }
        ["log", _, ..] => Expectation::Logged(patterns()?),
        ["unlogged", _, ..] => Expectation::Unlogged(patterns()?),
        ["log-files", count] => Expectation::LogFiles(number(count)? as usize),
        ["floppy-lines", count] => Expectation::FloppyLines(number(count)? as usize),
        ["exit", code] => Expectation::Exit(number(code)?.try_into()?),
        ["halt"] => Expectation::Halt(None),
        ["halt", obligation] => Expectation::Halt(Some(obligation.into())),
        _ => bail!(
            "`expect` takes one of display, screen, latch, siren, door-alarm, audit-alarm, \
             unlocks, statistics, authorisation, log, unlogged, log-files, floppy-lines, exit, \
             halt, and then its value"
        ),
    })
}

fn design(options: &[&str]) -> Result<Design> {
    let mut design = Design::default();
    for option in options {
        match (*option, option.split_once('=')) {
            ("wrong-number", _) => design.has_wrong_number = true,
            ("unwritable", _) => design.is_unwritable = true,
            ("second-issuer", _) => design.is_from_second_issuer = true,
            ("foreign-authorisation", _) => design.has_foreign_authorisation = true,
            (_, Some(("authorisation-of", card))) => design.authorisation_of = Some(card.into()),
            (_, Some(("role", role))) => design.role = named(role)?,
            (_, Some(("class", class))) => design.class = named(class)?,
            (_, Some(("far", far))) => design.far = number(far)?,
            (_, Some(("lasts", time))) => design.lasts = tenths(time)?,
            (_, Some((part, flaw))) => design.flaws.push((named(part)?, named(flaw)?)),
            _ => bail!("unknown option of a card: `{option}`"),
        }
    }
    Ok(design)
}

fn contents(words: &[&str], base: &Path) -> Result<Contents> {
    Ok(match *words {
        ["blank"] => Contents::Bytes(Vec::new()),
        ["text", ref lines @ ..] => Contents::Bytes((lines.join("\n") + "\n").into()),
        ["hex", digits] => Contents::Bytes(hex::decode(digits)?),
        ["file", path] => Contents::File(base.join(path)),
        ["enrolment"] => Contents::Enrolment(None),
        ["enrolment", fault] => Contents::Enrolment(Some(named(fault)?)),
        ["config", ref pairs @ ..] => {
            let owned = |word: &&str| pair(word).map(|(key, value)| (key.into(), value.into()));
            Contents::Config(pairs.iter().map(owned).collect::<Result<_>>()?)
        }
        _ => bail!(
            "expected blank, enrolment [FAULT], config [KEY=VALUE]..., text LINE..., hex DIGITS \
             or file PATH"
        ),
    })
}

fn statistics(words: &[&str]) -> Result<[u32; 4]> {
    const NAMES: [&str; 4] = ["entries", "failed-entries", "matches", "mismatches"];
    let mut counts = [0; 4];
    for word in words {
        let (name, count) = pair(word)?;
        let index = NAMES.iter().position(|it| *it == name);
        let index = index.with_context(|| format!("`{name}` is none of {}", NAMES.join(", ")))?;
        counts[index] = number(count)?;
    }
    Ok(counts)
}

fn pattern(word: &str) -> Result<Pattern> {
    let (head, text) = word.split_once('=').unwrap_or((word, ""));
    let (severity, kind) = match head.split_once(':') {
        Some((severity, kind)) => (Some(named(severity)?), kind),
        None => (None, head),
    };
    Ok(Pattern {
        source: word.into(),
        severity,
        kind: named(kind)?,
        text: text.into(),
    })
}

/// A variant of an enum. The error lists them all.
fn named<'a, T: Deserialize<'a>>(word: &str) -> Result<T> {
    let variant: Result<T, Error> = T::deserialize(word.into_deserializer());
    variant.map_err(|error| anyhow!(error.to_string().replacen("variant", "word", 1)))
}

fn pair(word: &str) -> Result<(&str, &str)> {
    (word.split_once('=')).with_context(|| format!("`{word}` is not KEY=VALUE"))
}

fn switch(word: &str) -> Result<bool> {
    ensure!(matches!(word, "on" | "off"), "`{word}` is not on or off");
    Ok(word == "on")
}

fn number(word: &str) -> Result<u32> {
    (word.parse().ok()).with_context(|| format!("`{word}` is not a number below 2^32"))
}

fn duration(word: &str) -> Result<Duration> {
    (humantime::parse_duration(word).ok())
        .with_context(|| format!("`{word}` is not a duration, such as 0.1s or 1h30m"))
}

fn tenths(word: &str) -> Result<Tenths> {
    const TENTH: u128 = 100_000_000;
    let nanoseconds = duration(word)?.as_nanos();
    ensure!(
        nanoseconds % TENTH == 0,
        "`{word}` is not in whole tenths of a second"
    );
    let tenths = u32::try_from(nanoseconds / TENTH).ok();
    Ok(Tenths(
        tenths.with_context(|| format!("`{word}` is over 13 years"))?,
    ))
}

fn time_of_day(word: &str) -> Result<Tenths> {
    let fields: Option<Vec<u32>> = word.split(':').map(|it| it.parse().ok()).collect();
    let seconds = match fields.as_deref() {
        Some(&[hours @ ..24, minutes @ ..60]) => (hours * 60 + minutes) * 60,
        Some(&[hours @ ..24, minutes @ ..60, seconds @ ..60]) => {
            (hours * 60 + minutes) * 60 + seconds
        }
        _ => bail!("`{word}` is not a time of day, HH:MM or HH:MM:SS"),
    };
    Ok(Tenths(seconds * 10))
}
