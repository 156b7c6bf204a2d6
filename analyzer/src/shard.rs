//! The file that `--shard` prints, and the merging of such files.
//!
//! A shard holds findings, not statuses. Those are decided once all findings are together, by the
//! same rules as in a single run.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, bail, ensure};
use orhalt_prover::{Analysis, Shard};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::case::Outline;

/// A field that is added to a finding needs a default. Any other change needs a new number.
const FORMAT: u64 = 1;

/// The field with the hash of all the others.
const CHECKSUM: &str = "checksum";

/// All that the shards of one run have in common.
#[derive(Deserialize, Serialize)]
pub struct Run {
    pub version: String,
    pub compiler: String,
    pub flags: String,
    pub solver: String,
    pub program: String,
}

#[derive(Deserialize, Serialize)]
struct Document {
    format: u64,
    shard: u16,
    shards: u16,
    run: Run,
    analysis: Analysis,
    /// With it `merge` needs no workspace, and no later edit of the requirements can mislead it.
    #[serde(default)]
    outline: Option<Outline>,
}

impl Run {
    /// The likelier causes come before what they would also change.
    fn aspects(&self) -> [(&str, &str); 5] {
        [
            ("version of cargo-obligations", &self.version),
            ("compiler", &self.compiler),
            ("flags", &self.flags),
            ("solver", &self.solver),
            ("program", &self.program),
        ]
    }
}

pub fn write(shard: Shard, run: Run, analysis: Analysis, outline: &Outline) -> String {
    let document = Document {
        format: FORMAT,
        shard: shard.number(),
        shards: shard.count(),
        run,
        analysis,
        outline: Some(outline.clone()),
    };
    let mut value = serde_json::to_value(document).expect("every key is a string");
    value[CHECKSUM] = checksum(&mut value).into();
    format!("{value}\n")
}

/// A hash that spacing and the order of fields do not change.
fn checksum(value: &mut Value) -> String {
    value.sort_all_objects();
    blake3::hash(value.to_string().as_bytes()).to_string()
}

fn read(path: &Path) -> anyhow::Result<Document> {
    const FOREIGN: &str = "it is not the whole output of `--shard`";
    let bytes = fs::read(path)?;
    // A Windows shell may put a byte order mark before what it redirects.
    let bytes = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&bytes);
    let mut value: Value = serde_json::from_slice(bytes).context(FOREIGN)?;
    let format = value["format"].as_u64().context(FOREIGN)?;
    ensure!(
        format == FORMAT,
        "it has format {format}, and this version reads format {FORMAT}"
    );
    let stated = value.as_object_mut().and_then(|it| it.remove(CHECKSUM));
    ensure!(
        stated.context(FOREIGN)? == checksum(&mut value),
        "it was changed after it was written"
    );
    let document: Document = serde_json::from_value(value).context(FOREIGN)?;
    Shard::new(document.shard, document.shards).context(FOREIGN)?;
    Ok(document)
}

/// The analysis of the whole program and its outline, if the files are each shard of one run, once.
pub fn merge(paths: &[PathBuf]) -> anyhow::Result<(Analysis, Outline)> {
    let mut shards = Vec::new();
    for path in paths {
        let name = path.display();
        let document = read(path).with_context(|| format!("cannot merge `{name}`"))?;
        shards.push((name, document));
    }
    let (first_name, first) = shards.first().context("there is no shard to merge")?;
    let mut names = vec![None; first.shards.into()];
    for (name, shard) in &shards {
        let mut aspects = first.run.aspects().into_iter().zip(shard.run.aspects());
        if let Some(((aspect, one), (_, other))) = aspects.find(|(one, other)| one != other) {
            bail!(
                "`{first_name}` and `{name}` differ in their {aspect}: {one:?} and {other:?}\n\
                 help: run every shard on the same source, with the same tools and flags"
            );
        }
        ensure!(
            shard.outline == first.outline,
            "`{first_name}` and `{name}` differ in their requirements or their target\n\
             help: run every shard on the same source, with the same tools and flags"
        );
        ensure!(
            shard.shards == first.shards,
            "`{first_name}` is one of {} shards, but `{name}` is one of {}",
            first.shards,
            shard.shards
        );
        if let Some(earlier) = names[usize::from(shard.shard) - 1].replace(name) {
            let (number, count) = (shard.shard, shard.shards);
            bail!("shard {number}/{count} is given twice, as `{earlier}` and as `{name}`");
        }
    }
    if let Some(missing) = names.iter().position(Option::is_none) {
        bail!("shard {}/{} is missing", missing + 1, first.shards);
    }
    let outline = (first.outline.clone())
        .unwrap_or_else(|| Outline::without_requirements(&first.run.flags, &first.run.compiler));
    let parts = shards.into_iter().map(|(_, shard)| shard.analysis);
    Ok((Analysis::join(parts), outline))
}
