//! `cargo obligations certify`: a library from a state machine, with a certificate for a policy.

use std::path::PathBuf;

use clap::Args;

use crate::Exit;
use crate::arguments::Options;
use crate::console::Console;

#[derive(Debug, Args)]
#[group(skip)]
pub struct Arguments {
    /// A *.machine file
    file: PathBuf,
    /// The interface of the library, and what it must do
    #[arg(long, value_name = "FILE")]
    policy: PathBuf,
    /// Write NAME.so and NAME.cert into this directory
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    /// Certify this Rust step function instead of a generated one
    #[arg(long, value_name = "FILE")]
    source: Option<PathBuf>,
    /// How rustc optimises
    #[arg(long, value_name = "LEVEL", default_value = "3", value_parser = ["1", "2", "3", "s", "z"])]
    opt_level: String,
}

impl Arguments {
    #[cfg(not(feature = "certify"))]
    pub fn run(&self, _: &Options, _: &Console) -> anyhow::Result<Exit> {
        anyhow::bail!(
            "this build cannot certify\nhelp: install cargo-obligations again with `--features certify`, \
             which compiles the CaDiCaL solver"
        )
    }

    #[cfg(feature = "certify")]
    pub fn run(&self, options: &Options, console: &Console) -> anyhow::Result<Exit> {
        crate::spec::on_deep_stack(|| enabled::run(self, options, console))
    }
}

#[cfg(feature = "certify")]
mod enabled {
    use std::fs;
    use std::io::Write;
    use std::path::Path;

    use anyhow::Context;
    use orhalt_certificate::Policy;
    use orhalt_certifier::{Certified, Failure, FailureKind, certify};
    use orhalt_machine::Finding;
    use orhalt_policy::{Diagnostic, FileId, Span};
    use serde_json::json;

    use super::{Arguments, Console, Exit, Options};
    use crate::output::Format;
    use crate::spec::{self, Files};

    pub fn run(
        arguments: &Arguments,
        options: &Options,
        console: &Console,
    ) -> anyhow::Result<Exit> {
        let mut files = Files::default();
        let machine = files.machine(&arguments.file)?;
        let file = files.read(&arguments.policy)?;
        let policy = Policy::parse(&files.0.get(file).text).map_err(|it| {
            files.fault(Diagnostic::new(word(&files, file, it.position), it.message))
        })?;
        spec::expect_consistent(&machine, &files, options)?;
        let (source, opt_level) = (arguments.source.as_deref(), &*arguments.opt_level);
        let is_json = options.format() == Format::Json;
        match certify(
            &machine,
            &policy,
            &orhalt_certifier::Options { source, opt_level },
        ) {
            Ok(certified) => {
                console.print_verbatim(&deliver(arguments, &policy, &certified, is_json)?)?;
                Ok(Exit::Success)
            }
            Err(failure) => {
                console.print(&explain(&files, file, failure, is_json)?)?;
                Ok(Exit::Unmet)
            }
        }
    }

    /// The span of the word at a byte of a file.
    fn word(files: &Files, file: FileId, start: usize) -> Span {
        let rest = &files.0.get(file).text[start..];
        let length = rest.find(|it: char| !it.is_ascii_alphanumeric() && it != '_');
        let end = start + length.unwrap_or(rest.len());
        Span { file, start, end }
    }

    /// Writes the files, and says so.
    fn deliver(
        arguments: &Arguments,
        policy: &Policy,
        certified: &Certified,
        is_json: bool,
    ) -> anyhow::Result<String> {
        let name = arguments.file.file_name().unwrap_or_default();
        let [library, certificate] =
            ["so", "cert"].map(|it| arguments.out.join(name).with_extension(it));
        // A running program may have the old library mapped, so each is replaced and not overwritten.
        let write = |path: &Path, bytes: &[u8]| {
            fs::create_dir_all(&arguments.out)?;
            let mut file =
                tempfile::Builder::new().make_in(&arguments.out, |it| fs::File::create_new(it))?;
            file.write_all(bytes)?;
            anyhow::Ok(file.persist(path)?)
        };
        let files = [
            (&library, &certified.library),
            (&certificate, &certified.certificate),
        ];
        for (path, bytes) in files {
            write(path, bytes).with_context(|| format!("cannot write `{}`", path.display()))?;
        }
        let [library, certificate] =
            files.map(|(path, bytes)| (path.display().to_string(), bytes.len()));
        Ok(match is_json {
            true => format!(
                "{:#}\n",
                json!({
                    "format": 1,
                    "outcome": "certified",
                    "library": library.0,
                    "certificate": certificate.0,
                })
            ),
            false => format!(
                "certified: {}\nwrote {} ({} bytes) and {} ({} bytes)\n",
                policy.summary(),
                library.0,
                library.1,
                certificate.0,
                certificate.1
            ),
        })
    }

    fn explain(
        files: &Files,
        file: FileId,
        failure: Failure,
        is_json: bool,
    ) -> anyhow::Result<String> {
        let span = failure.position.map(|it| word(files, file, it));
        let diagnostic = Diagnostic {
            help: failure.help.map(str::to_owned),
            ..Diagnostic::new(span, &failure.message)
        };
        let outcome = match failure.kind {
            FailureKind::Unusable if span.is_none() && failure.help.is_none() => {
                anyhow::bail!("{}", failure.message)
            }
            FailureKind::Unusable => return Err(files.fault(diagnostic)),
            FailureKind::Refuted => "refuted",
            FailureKind::Undecided => "undecided",
            FailureKind::Vacuous => "vacuous",
            FailureKind::Refused => "refused",
        };
        let detail = failure
            .note
            .as_ref()
            .map(|it| it.split_once('\n').unwrap_or((it, "")));
        Ok(match is_json {
            true => format!(
                "{:#}\n",
                json!({
                    "format": 1,
                    "outcome": outcome,
                    "message": failure.message,
                    "scenario": detail.filter(|_| failure.kind == FailureKind::Refuted).map(|it| it.1),
                })
            ),
            false => files.render_one(&Finding::error(outcome, diagnostic), failure.note) + "\n",
        })
    }
}
