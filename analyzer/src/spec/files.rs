//! Reads specifications and the files that go with them, and shows places in those.

use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use anyhow::{Context, anyhow, ensure};
use orhalt_machine::mapping::{self, Mapping};
use orhalt_machine::{Finding, MOST_BYTES, Machine, Severity};
use orhalt_obligations::Location;
use orhalt_policy::{Diagnostic, FileId, Sources, Span};

use crate::report::{self, Level};
use crate::stored::Stored;

/// More are counted, and not shown.
const MOST_SHOWN: usize = 50;

/// The files that were read.
#[derive(Default)]
pub struct Files(pub Sources);

/// The text without a byte order mark, and with lines that end in LF.
pub fn text_of(path: &Path) -> anyhow::Result<String> {
    let (shown, mut bytes) = (path.display(), Vec::new());
    (File::open(path).and_then(|it| it.take(MOST_BYTES + 1).read_to_end(&mut bytes)))
        .with_context(|| format!("cannot read `{shown}`"))?;
    ensure!(
        bytes.len() as u64 <= MOST_BYTES,
        "`{shown}` is larger than the limit of {} MiB",
        MOST_BYTES >> 20
    );
    let text = String::from_utf8(bytes).with_context(|| format!("`{shown}` is not UTF-8"))?;
    Ok(normal(&text))
}

pub fn normal(text: &str) -> String {
    text.trim_start_matches('\u{feff}')
        .replace("\r\n", "\n")
        .replace('\r', "\n")
}

impl Files {
    pub fn read(&mut self, path: &Path) -> anyhow::Result<FileId> {
        Ok(self.0.add(path.to_owned(), text_of(path)?))
    }

    /// The inner error has the faults in names and types.
    pub fn resolve(&mut self, path: &Path) -> anyhow::Result<Result<Machine, Vec<Finding>>> {
        let file = self.read(path)?;
        let tree = orhalt_machine::parse(file, &self.0.get(file).text);
        Ok(orhalt_machine::resolve(&tree.map_err(|it| self.fault(it))?))
    }

    pub fn machine(&mut self, path: &Path) -> anyhow::Result<Machine> {
        self.resolve(path)?.map_err(|faults| self.refusal(&faults))
    }

    /// The one that is named, or else the one beside the machine, or else an empty one.
    pub fn mapping(
        &mut self,
        machine: &Machine,
        path: &Path,
        named: Option<&Path>,
    ) -> anyhow::Result<Mapping> {
        let beside = path.with_extension("mapping.toml");
        let Some(path) = named.or(Some(&*beside).filter(|it| it.exists())) else {
            return Ok(Mapping::default());
        };
        let file = self.read(path)?;
        let (name, text) = (path.display().to_string(), self.0.get(file).text.clone());
        mapping::read(machine, file, &Stored { name, text }.parse()?).map_err(|it| self.fault(it))
    }

    pub fn locate(&self, span: Span) -> Location {
        let position = |offset| self.0.position(span.file, offset);
        let ((line, column), (end_line, end_column)) = (position(span.start), position(span.end));
        Location {
            file: self.0.get(span.file).path.display().to_string(),
            line: line as u32,
            column: column as u32,
            end_line: end_line as u32,
            end_column: end_column as u32,
        }
    }

    fn labels(&self, diagnostic: &Diagnostic) -> Vec<(Location, String)> {
        let primary = diagnostic.span.map(|it| (it, String::new()));
        let labels = primary.into_iter().chain(diagnostic.notes.iter().cloned());
        labels
            .map(|(span, label)| (self.locate(span), label))
            .collect()
    }

    /// An error that ends the run.
    pub fn fault(&self, it: Diagnostic) -> anyhow::Error {
        report::fault(
            &it.message,
            self.labels(&it),
            it.help.as_deref(),
            PathBuf::new(),
        )
    }

    pub fn refusal(&self, faults: &[Finding]) -> anyhow::Error {
        let (first, others) = faults.split_first().expect("there is a fault");
        let others = report::plain(&self.render(None, others));
        anyhow!(
            "{}",
            format!("{}\n\n{others}", self.fault(first.diagnostic.clone())).trim_end()
        )
    }

    pub fn render_one(&self, finding: &Finding, note: Option<String>) -> String {
        let level = match finding.severity {
            Severity::Warning => Level::Warning,
            Severity::Incomplete | Severity::Error => Level::Error,
        };
        let diagnostic = report::Diagnostic {
            labels: self.labels(&finding.diagnostic),
            notes: Vec::from_iter(note),
            help: Vec::from_iter(finding.diagnostic.help.clone()),
            ..report::Diagnostic::new(level, finding.code, &finding.diagnostic.message)
        };
        diagnostic.render(&report::Sources::new(PathBuf::new()))
    }

    /// Styled, and each followed by an empty line. Witnesses need the machine.
    pub fn render(&self, machine: Option<&Machine>, findings: &[Finding]) -> String {
        let mut findings = Vec::from_iter(findings);
        findings.sort_by_key(|it| std::cmp::Reverse(it.severity));
        let hidden = findings.split_off(MOST_SHOWN.min(findings.len())).len();
        findings.sort_by_key(|it| it.severity);
        let each = findings.into_iter().map(|finding| {
            let witness = finding.witness.as_ref().zip(machine);
            self.render_one(finding, witness.map(|(it, machine)| it.text(machine))) + "\n\n"
        });
        each.chain((hidden > 0).then(|| format!("{hidden} more are not shown\n\n")))
            .collect()
    }
}
