//! The command line.

use std::collections::BTreeSet;
use std::env;
use std::ffi::OsString;
use std::num::NonZero;
use std::path::PathBuf;
use std::thread;

use anyhow::ensure;
use clap::{Args, ColorChoice, CommandFactory, FromArgMatches, Parser, Subcommand};
use orhalt_frontend::Request;
use orhalt_prover::Shard;

use crate::output::{Format, Output};
use crate::{build, case, design, gate, policy, replay, sign, spec, testing};

const EXIT_CODES: &str = "\
Exit status:
  0  every obligation is proved, checked or signed off, or no worse than in the baseline
  1  a row is stale, refuted, open or denied, none was found, or the report has an error
  2  the analysis or the build could not run";

/// Report whether each obligation is proved, checked at run time, signed off, refuted or open
#[derive(Debug, Parser)]
#[command(
    version,
    bin_name = "cargo obligations",
    styles = clap_cargo::style::CLAP_STYLING,
    after_help = EXIT_CODES
)]
pub struct Arguments {
    #[command(subcommand)]
    pub command: Option<Command>,
    #[command(flatten)]
    pub options: Options,
}

#[derive(Debug, Subcommand)]
pub enum Command {
    /// Prove the obligations, then build without the checks that are proved
    Build(build::Targets),
    /// Build as `build` does, then run the binary
    Run(build::Program),
    /// Say what an obligation means, what it rests on, and what is missing
    Explain {
        /// Its name, as in the attribute
        obligation: String,
        /// Only for the function whose path ends so
        function: Option<String>,
    },
    /// Write a starter obligations.toml
    Init(case::Init),
    /// Record that someone vouches for an open row
    Sign(sign::Arguments),
    /// Print the report of a run that was divided with --shard
    Merge {
        /// What each shard printed
        #[arg(value_name = "FILE", required = true)]
        shards: Vec<PathBuf>,
    },
    /// Run each counterexample against the compiled code
    Replay(replay::Arguments),
    /// Generate tests from the annotated functions, or from a state machine
    Tests(testing::Arguments),
    /// Apply, verify or explain the policies in each package's `policies` folder
    #[command(subcommand)]
    Policy(policy::Command),
    /// Check, simulate or draw a state-machine specification, or generate Rust from it
    #[command(subcommand)]
    Spec(spec::Command),
    /// Decide whether a small concurrent program keeps its secrets
    Flow(design::Arguments),
    /// Compile a state machine to a library, with a certificate that it meets a policy
    Certify(crate::certify::Arguments),
}

#[derive(Debug, Args)]
#[group(skip)]
pub struct Options {
    /// How to print the report
    #[arg(long, value_enum, default_value_t)]
    format: Format,
    /// Also write the report in this format to this file; may be repeated
    #[arg(long = "output", value_name = "FORMAT=FILE", value_parser = Output::parse)]
    #[arg(conflicts_with = "shard")]
    pub outputs: Vec<Output>,
    /// The same as --format cargo
    #[arg(
        long,
        value_name = "json",
        conflicts_with = "format",
        hide_possible_values = true
    )]
    #[arg(value_parser = ["json", "json-diagnostic-rendered-ansi"])]
    message_format: Option<String>,
    /// Report again whenever an input changes
    #[arg(long, conflicts_with = "shard")]
    pub watch: bool,
    /// Succeed when no obligation is found
    #[arg(long)]
    pub allow_empty: bool,
    /// Prove the Kth of N parts, and print it for `merge` instead of a report
    #[arg(long, value_name = "K/N", value_parser = parse_shard)]
    pub shard: Option<Shard>,
    /// When to use color
    #[arg(long, value_name = "WHEN", env = "CARGO_TERM_COLOR", default_value_t)]
    pub color: ColorChoice,
    /// Show neither cargo's log nor the progress bar
    #[arg(short, long)]
    pub quiet: bool,
    /// Print the program as the prover sees it, and stop
    #[arg(long, hide = true)]
    pub emit_ir: bool,

    #[command(flatten, next_help_heading = "What Fails")]
    pub gate: gate::Options,
    #[command(flatten, next_help_heading = "Solver")]
    pub solver: SolverOptions,
    /// Use this SPIN program for the policies that ask for it
    #[arg(
        long,
        value_name = "PROGRAM",
        default_value = "spin",
        env = "ORHALT_SPIN"
    )]
    pub spin: PathBuf,
    #[command(flatten, next_help_heading = "Cache")]
    pub cache: CacheOptions,
    #[command(flatten, next_help_heading = "Package Selection")]
    workspace: clap_cargo::Workspace,
    #[command(flatten, next_help_heading = "Feature Selection")]
    features: clap_cargo::Features,
    #[command(flatten, next_help_heading = "Compilation Options")]
    compilation: CompilationOptions,
    #[command(flatten, next_help_heading = "Manifest Options")]
    manifest: ManifestOptions,
}

#[derive(Debug, Args)]
pub struct SolverOptions {
    /// Use this z3 or cvc5 program instead of the linked Z3
    #[arg(long, value_name = "PROGRAM")]
    pub solver: Option<PathBuf>,
    /// Prove only what both the linked Z3 and --solver show
    #[arg(long, requires = "solver")]
    pub cross_check: bool,
    /// Save each query as an SMT-LIB file in this directory
    #[arg(long, value_name = "DIR")]
    pub emit_smt: Option<PathBuf>,
    /// Give up on a query that needs more memory
    #[arg(long, value_name = "MEGABYTES")]
    pub solver_memory: Option<NonZero<u32>>,
    /// Give up on a query that takes longer
    #[arg(long, value_name = "SECONDS")]
    pub solver_timeout: Option<NonZero<u32>>,
}

#[derive(Debug, Args)]
pub struct CacheOptions {
    /// Keep results in this directory instead of target/obligations/cache
    #[arg(long, value_name = "DIR")]
    pub cache_dir: Option<PathBuf>,
    /// Neither read nor write the cache
    #[arg(long)]
    pub no_cache: bool,
}

#[derive(Debug, Args)]
struct CompilationOptions {
    /// Analyse with this profile
    #[arg(long, value_name = "NAME", default_value = "release")]
    profile: String,
    /// Analyse with the release profile, which is the default
    #[arg(short, long, conflicts_with = "profile")]
    release: bool,
    /// Analyse for this target
    #[arg(long, value_name = "TRIPLE")]
    target: Option<String>,
    /// Number of parallel jobs; by default, the number of CPUs
    #[arg(short, long, value_name = "N", value_parser = parse_jobs, allow_negative_numbers = true)]
    jobs: Option<usize>,
}

#[derive(Debug, Args)]
struct ManifestOptions {
    #[command(flatten)]
    path: clap_cargo::Manifest,
    /// Assert that Cargo.lock will not change
    #[arg(long)]
    locked: bool,
    /// Run without the network
    #[arg(long)]
    offline: bool,
    /// Both --locked and --offline
    #[arg(long)]
    frozen: bool,
}

impl Arguments {
    /// Exits on a usage error, and after printing the help or the version.
    pub fn from_command_line() -> Self {
        let mut words: Vec<OsString> = env::args_os().collect();
        // Cargo passes the name of its subcommand; a user who runs the binary does not.
        if words.get(1).is_some_and(|word| word == "obligations") {
            words.remove(1);
        }
        let matches = Self::command()
            .mut_args(|argument| argument.global(true))
            .get_matches_from(words);
        Self::from_arg_matches(&matches).unwrap_or_else(|error| error.exit())
    }

    /// Refuses the flags that a subcommand would otherwise ignore.
    pub fn validate(&self) -> anyhow::Result<()> {
        let options = &self.options;
        let is_plain = matches!(options.format(), Format::Human | Format::Json);
        ensure!(
            is_plain || options.shard.is_none(),
            "a shard is no report; give the format to `merge`"
        );
        let Some(command) = &self.command else {
            return Ok(());
        };
        ensure!(
            options.shard.is_none(),
            "`--shard` cannot be used with a subcommand"
        );
        ensure!(
            !options.watch || matches!(command, Command::Explain { .. }),
            "`--watch` cannot be used with any subcommand but `explain`"
        );
        let reports = matches!(
            command,
            Command::Build(_)
                | Command::Run(_)
                | Command::Merge { .. }
                | Command::Policy(policy::Command::Verify)
        );
        ensure!(
            reports || !matches!(command, Command::Policy(_)) || options.format() == Format::Human,
            "this subcommand makes no report, and has no format but `human`"
        );
        ensure!(
            reports || options.outputs.is_empty(),
            "this subcommand makes no report for `--output` to write"
        );
        if let Command::Tests(_) = command {
            ensure!(
                is_plain || options.format() == Format::Csv,
                "`tests` has no format but `human`, `csv` and `json`"
            );
            return Ok(());
        }
        ensure!(
            reports || is_plain,
            "this subcommand makes no report, and has no format but `human` and `json`"
        );
        Ok(())
    }
}

impl Options {
    pub fn format(&self) -> Format {
        match self.message_format {
            Some(_) => Format::Cargo,
            None => self.format,
        }
    }

    pub fn request(&self, color: Option<bool>) -> Request {
        Request {
            manifest_path: self.manifest.path.manifest_path.clone(),
            packages: self.workspace.package.clone(),
            workspace: self.workspace.workspace || self.workspace.all,
            exclude: self.workspace.exclude.clone(),
            targets: Vec::new(),
            features: self.features.features.clone(),
            all_features: self.features.all_features,
            no_default_features: self.features.no_default_features,
            target: self.compilation.target.clone(),
            profile: self.compilation.profile.clone(),
            locked: self.manifest.locked,
            offline: self.manifest.offline,
            frozen: self.manifest.frozen,
            jobs: self.compilation.jobs,
            color,
            quiet: self.quiet,
            forwards_messages: false,
            models: orhalt_prover::MODELS,
        }
    }

    /// The flags that say how the packages are built, in one form however they were written.
    pub fn build_flags(&self) -> String {
        let request = self.request(None);
        let features = request.features.iter().flat_map(|it| it.split([',', ' ']));
        let features = BTreeSet::from_iter(features.filter(|it| !it.is_empty()));
        let mut flags = vec![format!("--profile={}", request.profile)];
        flags.extend(request.target.iter().map(|it| format!("--target={it}")));
        flags.extend(features.iter().map(|it| format!("--features={it}")));
        flags.extend(request.all_features.then(|| "--all-features".to_owned()));
        flags.extend((request.no_default_features).then(|| "--no-default-features".to_owned()));
        flags.join(" ")
    }

    /// The flags with which another command would analyse the same program.
    pub fn selection(&self) -> Vec<String> {
        let request = self.request(None);
        let manifest = Vec::from_iter(request.manifest_path.map(|it| it.display().to_string()));
        let profile = Vec::from_iter(Some(request.profile).filter(|it| it != "release"));
        let options = [
            ("--manifest-path", manifest),
            ("-p", request.packages),
            ("--exclude", request.exclude),
            ("--features", request.features),
            ("--target", Vec::from_iter(request.target)),
            ("--profile", profile),
        ];
        let switches = [
            ("--workspace", request.workspace),
            ("--all-features", request.all_features),
            ("--no-default-features", request.no_default_features),
        ];
        let switches = switches.into_iter().filter(|(_, on)| *on);
        let mut words = Vec::from_iter(switches.map(|(flag, _)| flag.to_owned()));
        for (flag, values) in options {
            words.extend(values.into_iter().flat_map(|it| [flag.to_owned(), it]));
        }
        words
    }

    pub fn jobs(&self) -> usize {
        self.compilation.jobs.unwrap_or_else(processors)
    }
}

fn processors() -> usize {
    thread::available_parallelism().map_or(1, NonZero::get)
}

fn parse_shard(text: &str) -> Result<Shard, &'static str> {
    (text.split_once('/'))
        .and_then(|(number, count)| Shard::new(number.parse().ok()?, count.parse().ok()?))
        .ok_or("expected K/N with K from 1 to N, such as 2/4")
}

/// As in cargo, a negative number counts down from the number of CPUs.
fn parse_jobs(text: &str) -> Result<usize, String> {
    if text == "default" {
        return Ok(processors());
    }
    match text.parse::<isize>() {
        Ok(0) | Err(_) => Err("expected a number other than 0, or `default`".to_owned()),
        Ok(jobs @ 1..) => Ok(jobs.unsigned_abs()),
        Ok(fewer) => Ok(processors().saturating_add_signed(fewer).max(1)),
    }
}
