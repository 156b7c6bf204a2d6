//! A row with something amiss, made small and written as a file of the corpus.

use anyhow::Result;
use syn::{File, parse_quote};

use crate::case::{Case, clauses, functions, is_named};
use crate::harness::Harness;
use crate::judge::{Fault, counterexample};
use crate::mutate::reductions;
use crate::prune::prune;
use crate::tally::Tally;
use crate::tool::Row;

/// Smaller programs that are tried in one crate.
const CANDIDATES: usize = 12;

pub struct Finding {
    pub case: Case,
    pub overflow_checks: bool,
    pub row: Row,
    pub fault: Fault,
    pub broken_by: Option<String>,
}

impl Finding {
    /// Leaves out rows and code for as long as the row has the same fault.
    pub fn minimised(mut self, harness: &Harness<'_>) -> Result<Self> {
        while let Some(smaller) = self.smaller(harness)? {
            self = smaller;
        }
        Ok(self)
    }

    fn smaller(&self, harness: &Harness<'_>) -> Result<Option<Self>> {
        let (file, row) = (self.case.parse()?, &self.row);
        let mut cases = Vec::new();
        for mut file in [self.with_fewer_rows(&file)?, reductions(&file)].concat() {
            prune(&mut file, &row.function);
            cases.push(Case::new(format!("reduction{}", cases.len()), &file));
        }
        cases.retain(|it| it.source.len() < self.case.source.len());
        cases.sort_by_key(|it| it.source.len());
        for cases in harness.runnable(cases)?.chunks(CANDIDATES) {
            let findings = harness.judge(cases, self.overflow_checks, &mut Tally::default())?;
            let same = findings.into_iter().find(|it| {
                (it.fault, &it.row.function, &it.row.obligation)
                    == (self.fault, &row.function, &row.obligation)
            });
            if let Some(mut same) = same {
                same.case.name.clone_from(&self.case.name);
                return Ok(Some(same));
            }
        }
        Ok(None)
    }

    /// The file without any other row, and without each in turn.
    fn with_fewer_rows(&self, file: &File) -> Result<Vec<File>> {
        let keeping = |keeps: &dyn Fn(usize) -> bool| {
            let (mut file, mut rows) = (file.clone(), 0);
            for function in functions(&mut file) {
                let mut kept = clauses(function.attributes, "satisfies")?;
                kept.retain(|it| {
                    rows += 1;
                    let is_own = function.name() == self.row.function;
                    keeps(rows) || is_own && it.name == self.row.obligation
                });
                function
                    .attributes
                    .retain(|it| !is_named(it, &["satisfies"]));
                if !kept.is_empty() {
                    let attribute = parse_quote!(#[orhalt::satisfies(#(#kept),*)]);
                    function.attributes.push(attribute);
                }
            }
            anyhow::Ok((file, rows))
        };
        let (alone, rows) = keeping(&|_| false)?;
        let others = (1..=rows).map(|gone| Ok(keeping(&|row| row != gone)?.0));
        others.chain([Ok(alone)]).collect()
    }

    pub fn corpus_file(&self) -> String {
        let (row, fault) = (&self.row, self.fault);
        let mut text = format!("// {fault:?}: the row is {:?}\n", row.status);
        let remarks = [
            ("cause:", row.cause.as_ref().map(|it| it.message.clone())),
            ("counterexample:", counterexample(row)),
            ("fails for", self.broken_by.clone()),
        ];
        for (label, remark) in remarks {
            text.extend(remark.map(|it| format!("// {label} {}\n", it.replace('\n', " "))));
        }
        if self.overflow_checks {
            text += "//= overflow-checks\n";
        }
        let verdict = if self.broken_by.is_some() {
            "unproved"
        } else {
            "established"
        };
        let (function, obligation, source) = (&row.function, &row.obligation, &self.case.source);
        format!("{text}//= {function} {obligation} {verdict}\n\n{source}")
    }
}
