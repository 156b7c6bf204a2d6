//! The figures of a run.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;

use syn::File;

use crate::case::{functions, words};
use crate::execute::Evidence;
use crate::judge::{Fault, Judgement};
use crate::tool::{Row, Status};

#[derive(Default)]
pub struct Tally {
    pub cases: usize,
    /// Cases that do not compile, or that the harness cannot call.
    pub discarded: usize,
    pub claims: usize,
    /// How many claims have each property.
    counts: BTreeMap<&'static str, usize>,
    pub faults: BTreeMap<Fault, usize>,
    /// Why claims that no execution breaks were left undecided.
    causes: BTreeMap<String, usize>,
    pub calls: usize,
}

const PROPERTIES: [&str; 11] = [
    "proved",
    "checked",
    "refuted",
    "open",
    "broken by an execution",
    "counterexample replayed",
    "run on every input",
    "runner died",
    "with a loop",
    "with a call",
    "with `&mut`",
];

impl Tally {
    pub fn add(&mut self, file: &mut File, row: &Row, judgement: &Judgement, run: &Evidence) {
        let functions = functions(file);
        let own = functions.iter().filter(|it| it.name() == row.function);
        let body: BTreeSet<_> = own.clone().flat_map(|it| words(it.body)).collect();
        let text: String = own
            .map(|it| {
                let (signature, body) = (&it.signature, &it.body);
                quote::quote!(#signature #body).to_string()
            })
            .collect();
        let is_broken = judgement.broken_by.is_some();
        let facts = [
            row.status == Status::Proved,
            row.status == Status::Checked,
            row.status == Status::Refuted,
            row.status == Status::Open,
            is_broken,
            run.replays.contains_key(&row.position),
            run.is_exhaustive,
            run.calls == 0,
            ["for", "while", "loop"].iter().any(|it| body.contains(*it)),
            functions.iter().any(|it| body.contains(&it.name())),
            text.contains("& mut "),
        ];
        self.claims += 1;
        for (property, holds) in PROPERTIES.into_iter().zip(facts) {
            *self.counts.entry(property).or_default() += usize::from(holds);
        }
        if let Some(fault) = judgement.fault {
            *self.faults.entry(fault).or_default() += 1;
        }
        if let Some(cause) = row.cause.as_ref().filter(|_| !is_broken) {
            *self.causes.entry(cause.code.clone()).or_default() += 1;
        }
    }

    /// The percentage of claims that have a property, by its name in the report.
    pub fn share(&self, property: &str) -> f64 {
        let count = self.counts.get(property).copied().unwrap_or_default();
        100.0 * count as f64 / self.claims.max(1) as f64
    }

    pub fn is_sound(&self) -> bool {
        !self.faults.keys().any(|it| it.fails_the_run())
    }
}

impl fmt::Display for Tally {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (claims, cases, discarded) = (self.claims, self.cases, self.discarded);
        writeln!(
            out,
            "{claims} claims on {cases} programs ({discarded} more discarded)"
        )?;
        writeln!(out, "{} calls", self.calls)?;
        for property in PROPERTIES {
            let count = self.counts.get(property).copied().unwrap_or_default();
            writeln!(out, "{count:7} {:5.1}%  {property}", self.share(property))?;
        }
        writeln!(out, "unbroken but not proved: {:?}", self.causes)?;
        write!(out, "faults: {:?}", self.faults)
    }
}
