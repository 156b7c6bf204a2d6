//! `cargo obligations flow FILE`: whether a small concurrent program keeps its secrets.

use std::fmt::Write;
use std::path::PathBuf;

use anyhow::ensure;
use clap::{Args, ValueEnum};
use orhalt_interference::mu::Answer;
use orhalt_interference::{
    Bounded, DEFAULT_STATES, Observer, Program, Property, Witness, formulas,
};
use serde_json::{Value, json};

use crate::console::Console;
use crate::spec::{Files, on_deep_stack};
use crate::{Exit, report};

#[derive(Debug, Args)]
#[group(skip)]
pub struct Arguments {
    /// A *.flow file
    file: PathBuf,
    /// Decide only this; may be repeated
    #[arg(long = "property", value_name = "NAME", value_enum)]
    properties: Vec<Name>,
    /// Give up on a search with more states
    #[arg(long, value_name = "N", default_value_t = DEFAULT_STATES as u32)]
    #[arg(value_parser = clap::value_parser!(u32).range(1..=1 << 30))]
    max_states: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum)]
enum Name {
    ObservationalDeterminism,
    EagerInvariance,
    LazyInvariance,
    LowBisimulation,
}

/// What the definition of a property and its formula say.
struct Verdict {
    name: String,
    definition: Bounded<Option<Witness>>,
    formula: Option<Bounded<Answer>>,
}

impl Arguments {
    pub fn run(&self, is_json: bool, console: &Console) -> anyhow::Result<Exit> {
        on_deep_stack(|| {
            let mut files = Files::default();
            let file = files.read(&self.file)?;
            let program = orhalt_interference::parse(file, &files.0.get(file).text);
            let program = program.map_err(|it| files.fault(it))?;
            let is_wanted = |it: &&Name| self.properties.is_empty() || self.properties.contains(it);
            let names = Name::value_variants().iter().filter(is_wanted);
            let verdicts = names.map(|it| Verdict::of(&program, *it, self.max_states as usize));
            let verdicts = verdicts.collect::<anyhow::Result<Vec<_>>>()?;
            console.print_verbatim(&match is_json {
                true => {
                    let properties = Vec::from_iter(verdicts.iter().map(Verdict::json));
                    format!("{:#}\n", json!({ "format": 1, "properties": properties }))
                }
                false => verdicts.iter().map(|it| it.text(self.max_states)).collect(),
            })?;
            let is_secure = verdicts.iter().all(|it| it.holds() == Some(true));
            Ok(if is_secure {
                Exit::Success
            } else {
                Exit::Unmet
            })
        })
    }
}

fn status(holds: Option<bool>) -> &'static str {
    match holds {
        Some(true) => "holds",
        Some(false) => "fails",
        None => "incomplete",
    }
}

impl Verdict {
    fn of(program: &Program, name: Name, most: usize) -> anyhow::Result<Self> {
        let property = match name {
            Name::ObservationalDeterminism => Property::Determinism,
            Name::EagerInvariance => Property::Invariance(Observer::Eager),
            Name::LazyInvariance => Property::Invariance(Observer::Lazy),
            Name::LowBisimulation => Property::Bisimulation,
        };
        let verdict = Self {
            name: name
                .to_possible_value()
                .expect("none is hidden")
                .get_name()
                .to_owned(),
            definition: orhalt_interference::decide(program, property, most),
            formula: formulas::check(program, property, most),
        };
        let both = verdict.holds().zip(verdict.formula.and_then(Result::ok));
        ensure!(
            both.is_none_or(|(holds, answer)| holds == answer.holds),
            "the definition of {} and its formula disagree, which is a bug in cargo-obligations",
            verdict.name
        );
        Ok(verdict)
    }

    /// By the definition, which alone gives a witness.
    fn holds(&self) -> Option<bool> {
        self.definition.as_ref().ok().map(Option::is_none)
    }

    fn witness(&self) -> Option<&Witness> {
        self.definition.as_ref().ok()?.as_ref()
    }

    fn json(&self) -> Value {
        let witness = self.witness().map(|it| {
            let parts = it
                .parts
                .iter()
                .map(|(name, text)| json!({ "name": name, "text": text }));
            json!({ "summary": it.summary, "parts": Vec::from_iter(parts) })
        });
        let formula = self.formula.map(|it| {
            json!({ "status": status(it.ok().map(|it| it.holds)), "states": it.ok().map(|it| it.states) })
        });
        json!({ "property": self.name, "status": status(self.holds()), "witness": witness, "formula": formula })
    }

    fn text(&self, most: u32) -> String {
        let detail = match (self.holds(), self.formula) {
            (None, _) => format!("it has more than {most} states; see `--max-states`"),
            (_, Some(Ok(answer))) => {
                format!("its formula agrees, on {} product states", answer.states)
            }
            (_, Some(Err(_))) => {
                format!("its formula is not checked, with more than {most} states")
            }
            (_, None) => String::new(),
        };
        let heading = format!("{:<10}  {:<25}  {detail}", status(self.holds()), self.name);
        let mut text = format!("{}\n", heading.trim_end());
        if let Some(witness) = self.witness() {
            let _ = writeln!(text, "    {}", report::printable(&witness.summary));
            for (name, part) in &witness.parts {
                let _ = writeln!(text, "    {name:>13}: {}", report::printable(part));
            }
        }
        text
    }
}
