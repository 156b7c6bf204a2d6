//! Random programs with claims. A program first runs with observations in place of claims; what it
//! did then suggests claims that are just true and claims that are just false.

mod expand;
mod measure;
mod program;
mod types;

use std::collections::BTreeMap;

use anyhow::{Context, Result};
use fastrand::Rng;

use crate::case::{Case, NO_PANIC};
use crate::execute::Evidence;
use crate::prune::prune;
use measure::{Claims, Measure};
use program::Function;
pub use program::Program;
use types::{Int, Passing, Place};

/// Observations of hints have keys from here on, and a function's own have lower ones.
const FIRST_HINT: usize = 1000;

/// A predicate that an obligation has.
#[derive(Default)]
struct Obligation {
    checker: Option<String>,
    definition: Option<String>,
}

impl Program {
    /// The program with an observation of each measure.
    pub fn observed(&self) -> Result<Case> {
        let hint = |(at, hint): (usize, &Option<Measure>)| {
            Some(format!(
                "let _ = {};",
                hint.as_ref()?.observation(FIRST_HINT + at)
            ))
        };
        let hints: Vec<_> = self.hints.iter().enumerate().map(hint).collect();
        self.case(&hints, |function| {
            let observation = |(key, measure): (usize, &Measure)| Obligation {
                checker: None,
                definition: Some(measure.observation(key)),
            };
            function
                .measures
                .iter()
                .enumerate()
                .map(observation)
                .collect()
        })
    }

    /// The program with claims, given the evidence on each function of [`Self::observed`].
    pub fn claimed(&self, evidence: &BTreeMap<String, Evidence>, rng: &mut Rng) -> Result<Case> {
        let hint = |(at, hint): (usize, &Option<Measure>)| {
            let key = FIRST_HINT + at;
            let seen = evidence.values().find(|it| it.ranges.contains_key(&key))?;
            let claims = hint.as_ref()?.claims(key, seen);
            let claim = rng.choice([claims.held, claims.failed].concat())?;
            Some(format!("orhalt::invariant!({claim});"))
        };
        let hints: Vec<_> = self.hints.iter().enumerate().map(hint).collect();
        self.case(&hints, |function| {
            let Some(evidence) = evidence.get(&function.signature.name) else {
                return Vec::new();
            };
            let mut all = Claims::default();
            for (key, measure) in function.measures.iter().enumerate() {
                let claims = measure.claims(key, evidence);
                all.held.extend(rng.choice(claims.held));
                all.failed.extend(rng.choice(claims.failed));
            }
            obligations(all, rng)
        })
    }

    fn case(
        &self,
        hints: &[Option<String>],
        mut obligations: impl FnMut(&Function) -> Vec<Obligation>,
    ) -> Result<Case> {
        let mut source = include_str!("library.txt").replace("#t", self.main.0);
        for function in &self.functions {
            source += &annotated(function, &obligations(function), self.main);
        }
        for (at, hint) in hints.iter().enumerate() {
            source = source.replace(&format!("/*{at}*/"), hint.as_deref().unwrap_or_default());
        }
        let mut file = syn::parse_file(&source).context(source)?;
        prune(&mut file, "subject");
        Ok(Case::new(self.name.clone(), &file))
    }
}

/// Most claims are definitions. A checker is a lemma for the other rows and for callers, true or
/// not, and one beside a definition need not imply it.
fn obligations(mut claims: Claims, rng: &mut Rng) -> Vec<Obligation> {
    rng.shuffle(&mut claims.held);
    rng.shuffle(&mut claims.failed);
    claims.held.truncate(4);
    claims.failed.truncate(3);
    let mut claims = [claims.held, claims.failed].concat();
    rng.shuffle(&mut claims);
    let obligation = |claim: &String| {
        let (claim, any) = (Some(claim.clone()), rng.choice(&claims).cloned());
        let (checker, definition) = match rng.u8(..20) {
            0 | 1 => (claim, None),
            2 => (any, claim),
            _ => (None, claim),
        };
        Obligation {
            checker,
            definition,
        }
    };
    claims.iter().map(obligation).collect()
}

/// The text of a function and of its predicates.
fn annotated(function: &Function, obligations: &[Obligation], main: Int) -> String {
    let (signature, name) = (&function.signature, &function.signature.name);
    let (inputs, outputs) = signature.variables(main);
    let variables = |predicate: &str| {
        let used = (inputs.iter().chain(&outputs)).filter(|it| predicate.contains(&it.text));
        let declare = |it: &Place| {
            let name = it.text.trim_matches(['(', '*', ')']);
            format!("{name}: &{}, ", it.kind.type_name(it.int))
        };
        used.map(declare).collect::<String>()
    };
    let (mut text, mut clauses, mut predicates) = (String::new(), String::new(), String::new());
    for (at, obligation) in obligations.iter().enumerate() {
        clauses += &format!("\"{name}_{at}\", ");
        let roles = [
            ("checks", &obligation.checker),
            ("defines", &obligation.definition),
        ];
        for (role, predicate) in roles {
            let Some(predicate) = predicate else { continue };
            predicates += &format!(
                "#[orhalt::{role}(\"{name}_{at}\")] fn {role}_{name}_{at}({}) -> bool {{ {predicate} }}",
                variables(predicate)
            );
        }
    }
    if let Some(condition) = &function.precondition {
        let variables = variables(condition);
        text += &format!("#[orhalt::requires(\"{name}_entry\" = |{variables}| {condition})]");
    }
    if !function.measures.is_empty() {
        text += &format!("#[orhalt::satisfies({clauses}\"{NO_PANIC}\")]");
    }
    text += &format!("pub fn {name}(");
    for it in &signature.parameters {
        let reference = match it.passing {
            Passing::Value => "",
            Passing::Shared => "&",
            Passing::Unique => "&mut ",
        };
        text += &format!("{}: {reference}{}, ", it.name, it.kind.type_name(it.int));
    }
    let result = signature
        .result
        .map(|it| format!("-> {}", it.type_name(main)));
    let (result, body) = (result.unwrap_or_default(), &function.body);
    format!("{text}) {result} {{ {body} }} {predicates}")
}
