//! A z3 or cvc5 program: which of the two it is, whether it works, and how it wants a script.

use std::fs::File;
use std::path::{Path, PathBuf};
use std::{fmt, io, path};

use super::protocol::Invocation;
use super::{Failure, Settings, Solver};

/// Scripts with the verdicts that any working solver gives.
const TRIALS: [(&str, &str); 2] = [("(assert (< x 3))", "sat"), ("(assert (< x 2))", "unsat")];

/// How many of cvc5's resource units stand for one of Z3's.
const CVC5_UNITS: u64 = 1;

/// A solver that passed a trial.
#[derive(Clone, Debug)]
pub struct Outside {
    program: PathBuf,
    dialect: Dialect,
    version: String,
    /// A hash of the program's file. Two builds may print one version and answer differently.
    content: blake3::Hash,
}

#[derive(Clone, Copy, Debug)]
enum Dialect {
    Z3,
    Cvc5,
}

/// Why a program cannot serve as a solver.
#[derive(Debug, thiserror::Error)]
pub enum Unusable {
    #[error("no such program was found")]
    Missing,
    #[error("it cannot be read: {0}")]
    Unreadable(io::Error),
    #[error(transparent)]
    Failed(#[from] Failure),
    #[error("its `--version` is that of neither z3 nor cvc5")]
    Unknown,
    #[error("it answers `{answer}` to a query that is `{expected}`")]
    Wrong {
        answer: String,
        expected: &'static str,
    },
}

impl Outside {
    /// Finds a program by its path, or by its name in `PATH`, and tries it.
    pub fn find(name: &Path, settings: &Settings) -> Result<Self, Unusable> {
        let program = which::which(name).map_err(|_| Unusable::Missing)?;
        let program = path::absolute(program).map_err(Unusable::Unreadable)?;
        let mut hasher = blake3::Hasher::new();
        File::open(&program)
            .and_then(|file| hasher.update_reader(file).map(drop))
            .map_err(Unusable::Unreadable)?;

        let mut solver = Solver::new(settings);
        let invocation = Invocation {
            program: program.clone().into(),
            arguments: vec!["--version".to_owned()],
        };
        let banner = solver.exchange(Some(invocation), String::new())?;
        let (dialect, version) = recognise(&banner).ok_or(Unusable::Unknown)?;
        let outside = Self {
            program,
            dialect,
            version: version.to_owned(),
            content: hasher.finalize(),
        };
        for (claim, expected) in TRIALS {
            let script = format!(
                "(set-logic ALL)\n(declare-fun x () Int)\n(assert (< 1 x))\n{claim}\n(check-sat)\n"
            );
            let (invocation, script) = outside.adapt(&script, settings.memory_limit_megabytes);
            let answer = solver.exchange(Some(invocation), script)?;
            if answer.trim_end() != expected {
                let answer = answer.lines().next().unwrap_or_default().to_owned();
                return Err(Unusable::Wrong { answer, expected });
            }
        }
        Ok(outside)
    }

    /// Tells its answers from those of any other solver.
    pub(super) fn identity(&self) -> String {
        format!("{self} ({})", self.content)
    }

    /// How to run a script that was written for Z3. Only options and requests change, never a claim.
    pub(super) fn adapt(&self, script: &str, megabytes: u32) -> (Invocation, String) {
        let (arguments, script) = match self.dialect {
            Dialect::Z3 => {
                let memory = format!("-memory:{megabytes}");
                let arguments = vec!["-smt2".to_owned(), "-in".to_owned(), memory];
                (arguments, script.to_owned())
            }
            Dialect::Cvc5 => for_cvc5(script),
        };
        let program = self.program.clone().into();
        (Invocation { program, arguments }, script)
    }
}

impl fmt::Display for Outside {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let name = match self.dialect {
            Dialect::Z3 => "z3",
            Dialect::Cvc5 => "cvc5",
        };
        write!(formatter, "{name} {}", self.version)
    }
}

fn recognise(banner: &str) -> Option<(Dialect, &str)> {
    let words: Vec<&str> = banner.lines().next()?.split_whitespace().collect();
    match words[..] {
        ["Z3", "version", version, ..] => Some((Dialect::Z3, version)),
        ["This", "is", "cvc5", "version", version, ..] => Some((Dialect::Cvc5, version)),
        ["cvc5", version, ..] => Some((Dialect::Cvc5, version)),
        _ => None,
    }
}

/// cvc5 limits each check by an option of its own, and lists only named assertions in a core.
fn for_cvc5(script: &str) -> (Vec<String>, String) {
    let mut arguments = vec!["--lang=smt2".to_owned(), "--incremental".to_owned()];
    let mut adapted = String::new();
    for line in script.lines() {
        let limit = (line.strip_prefix("(set-option :rlimit "))
            .and_then(|rest| rest.strip_suffix(')')?.parse::<u64>().ok());
        if let Some(limit) = limit {
            arguments.push(format!("--rlimit-per={}", limit * CVC5_UNITS));
            continue;
        }
        adapted += match line {
            "(set-option :produce-unsat-cores true)" => {
                "(set-option :produce-unsat-assumptions true)"
            }
            "(get-unsat-core)" => "(get-unsat-assumptions)",
            _ => line,
        };
        adapted.push('\n');
    }
    (arguments, adapted)
}
