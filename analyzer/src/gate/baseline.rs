//! Reads the JSON report of an earlier run.

use std::fs;
use std::path::Path;

use anyhow::{anyhow, ensure};
use orhalt_obligations::Remark;
use serde::Deserialize;
use serde::de::DeserializeOwned;

use super::standing::Standing;

const FORMAT: u64 = 1;

const HELP: &str = "help: a baseline is what `cargo obligations --format json` prints";

/// The fields of a report that a gate needs. It may have any others.
#[derive(Deserialize)]
pub struct Baseline {
    pub obligations: Vec<Standing>,
    warnings: Vec<Known>,
    /// Has the warnings too, if the earlier run denied them.
    #[serde(default)]
    errors: Vec<Known>,
    pub fail_stop: bool,
}

/// A remark, without its position.
#[derive(Deserialize)]
pub struct Known {
    code: String,
    message: String,
}

impl Known {
    pub fn is(&self, remark: &Remark) -> bool {
        self.code == remark.code && self.message == remark.message
    }
}

impl Baseline {
    pub fn read(path: &Path) -> anyhow::Result<Self> {
        Self::parse(&fs::read_to_string(path)?)
    }

    pub(super) fn parse(text: &str) -> anyhow::Result<Self> {
        #[derive(Deserialize)]
        #[serde(expecting = "a report")]
        struct Head {
            format: u64,
        }
        let text = text.trim_start_matches('\u{feff}');
        ensure!(
            !text.trim().is_empty(),
            "it is empty\nhelp: `> FILE` empties a file before the command can read it; write a \
             new baseline without `--baseline`"
        );
        let Head { format } = deserialize(text)?;
        ensure!(
            format == FORMAT,
            "it has format {format}, and this version reads format {FORMAT}"
        );
        deserialize(text)
    }

    pub fn remarks(&self) -> impl Iterator<Item = &Known> {
        self.warnings.iter().chain(&self.errors)
    }
}

fn deserialize<T: DeserializeOwned>(text: &str) -> anyhow::Result<T> {
    serde_json::from_str(text).map_err(|error| anyhow!("{error}\n{HELP}"))
}
