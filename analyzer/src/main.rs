//! Proves and reports the obligations of a Rust workspace.

mod analyse;
mod arguments;
mod build;
mod canary;
mod cargo;
mod case;
mod certify;
mod console;
mod design;
mod fingerprint;
mod gate;
mod linkage;
mod output;
mod policy;
mod replay;
mod report;
mod shard;
mod sign;
mod spec;
mod stored;
mod testing;
mod watch;

use std::panic::{self, AssertUnwindSafe};
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::anyhow;
use arguments::{Arguments, Command, Options};
use case::{Outline, Requirements};
use console::Console;
use fingerprint::Fingerprint;
use orhalt_frontend::Request;
use output::Format;
use policy::Policies;
use report::Report;

/// How a run ends. The numbers are the exit codes; clap also exits with 2.
#[derive(Clone, Copy)]
enum Exit {
    Success = 0,
    Unmet = 1,
    CouldNotRun = 2,
}

fn main() -> ExitCode {
    // This binary is also the solver's worker and the compiler's wrapper.
    if let Some(code) = orhalt_prover::solver::worker_main().or_else(orhalt_frontend::wrapper_main)
    {
        return code;
    }
    env_logger::init_from_env("ORHALT_LOG");
    let arguments = Arguments::from_command_line();
    let console = Console::new(&arguments.options);
    let options = &arguments.options;
    let start = || {
        arguments.validate()?;
        output::prepare(&options.outputs, options.gate.baseline.as_deref())?;
        if options.watch {
            match watch::watch(options, &console, |read| {
                attempt(&arguments, &console, read);
            })? {}
        }
        Ok(attempt(&arguments, &console, &mut Vec::new()))
    };
    let exit = start().unwrap_or_else(|error| give_up(&error, options, &console));
    ExitCode::from(exit as u8)
}

/// Runs once, and adds the files that were read to `read`.
fn attempt(arguments: &Arguments, console: &Console, read: &mut Vec<PathBuf>) -> Exit {
    let bug = |_| {
        Err(anyhow!(
            "the analysis stopped at a bug in cargo-obligations"
        ))
    };
    (panic::catch_unwind(AssertUnwindSafe(|| run(arguments, console, read))))
        .unwrap_or_else(bug)
        .unwrap_or_else(|error| give_up(&error, &arguments.options, console))
}

fn give_up(error: &anyhow::Error, options: &Options, console: &Console) -> Exit {
    console.error(error);
    if options.format() == Format::Cargo {
        output::print_failure(error, &options.request(None), console);
    }
    Exit::CouldNotRun
}

fn run(arguments: &Arguments, console: &Console, read: &mut Vec<PathBuf>) -> anyhow::Result<Exit> {
    let options = &arguments.options;
    let mut request = options.request(console.color_for_cargo());
    read.extend(options.gate.baseline.clone());
    let only_policies = match &arguments.command {
        Some(Command::Policy(policy::Command::Verify)) => true,
        Some(Command::Policy(policy::Command::Offline(it))) => return it.run(&request, console),
        Some(Command::Flow(it)) => return it.run(options.format() == Format::Json, console),
        Some(Command::Certify(it)) => return it.run(options, console),
        Some(Command::Spec(it)) => return it.run(options, console),
        Some(Command::Tests(
            it @ testing::Arguments {
                file: Some(file), ..
            },
        )) => {
            return spec::tests(file, it, options, console);
        }
        _ => false,
    };
    let gate = gate::Policy::read(&options.gate)?;
    let assess = |mut report: Report, outline: &Outline| {
        report.allows_empty = options.allow_empty;
        report.selection = options.selection();
        sign::add_unused(&mut report);
        outline.assess(&mut report);
        gate.judge(&mut report);
        report
    };
    if let Some(Command::Merge { shards }) = &arguments.command {
        // Away from the workspace the report lacks only its excerpts of the source.
        let root = cargo::workspace_root(&request).unwrap_or_default();
        let (analysis, outline) = shard::merge(shards)?;
        let report = assess(Report::new(analysis, root), &outline);
        return conclude(&report, options, console);
    }

    let mut settings = analyse::prover_options(options)?;
    request.targets = match &arguments.command {
        Some(Command::Build(targets)) => targets.flags(),
        Some(Command::Run(program)) => vec![program.flag(&request)?],
        _ => Vec::new(),
    };
    let mut loaded = analyse::load(&Request {
        forwards_messages: options.format() == Format::Cargo
            && !matches!(arguments.command, Some(Command::Run(_))),
        ..request.clone()
    })?;
    read.extend(watch::sources(&loaded));
    let written = loaded.modification_times();
    let is_built = matches!(arguments.command, Some(Command::Build(_) | Command::Run(_)));
    let as_read = is_built.then(|| Fingerprint::of(&loaded.program).hash);
    let mut policies = Policies::read(&loaded, read)?;
    if only_policies {
        policies.expect_some()?;
    }
    policies.extend(&mut loaded.program);
    let requirements = Requirements::read(&loaded, &request, &options.build_flags())?;
    requirements.extend(&mut loaded.program);
    let review = sign::Review::of(&mut loaded, &requirements)?;
    if let Some(Command::Init(_)) = &arguments.command {
        case::init(&requirements, &loaded, console)?;
        return Ok(Exit::Success);
    }
    if options.emit_ir {
        console.print(&loaded.program.to_string())?;
        return Ok(Exit::Success);
    }
    settings.solver.cache = analyse::cache(options, &loaded)?;
    canary::vet(&loaded, &request, settings.solver.cache.as_ref(), console)?;
    let fingerprint = Fingerprint::of(&loaded.program);
    let mut analysis = analyse::analyse(&loaded.program, &fingerprint, &settings, console);
    linkage::complete(&mut analysis, &loaded);
    analysis.errors.extend(spec::drift(&loaded, read));
    requirements.complete(&mut analysis);
    review.complete(&mut analysis);
    policies.complete(&mut analysis, &loaded, (&settings, &options.spin));
    if only_policies {
        policy::narrow(&mut analysis);
        let outline = requirements.outline.bare();
        let report = Report::new(analysis, loaded.workspace_root.clone());
        let mut report = assess(report, &outline);
        report.lists_answers = true;
        return conclude(&report, options, console);
    }
    if let Some(shard) = options.shard {
        fingerprint.export(&mut analysis);
        let run = shard::Run {
            version: fingerprint::BUILD.to_owned(),
            compiler: loaded.compiler.to_string(),
            flags: options.build_flags(),
            solver: settings.solver.identity(),
            program: fingerprint.hash,
        };
        console.print(&shard::write(shard, run, analysis, &requirements.outline))?;
        return Ok(Exit::Success);
    }

    let mut report = Report::new(analysis, loaded.workspace_root.clone());
    testing::store::add_to(&mut report, &loaded, &request, read);
    let mut report = assess(report, &requirements.outline);
    read.extend(report.evidence());
    let proved = build::Proved {
        request: &request,
        loaded: &loaded,
        hash: as_read.as_deref().unwrap_or_default(),
        written,
    };
    match &arguments.command {
        Some(Command::Build(_)) if report.passes() => {
            report.products = Some(build::build(&proved, &report.rows)?);
            conclude(&report, options, console)
        }
        Some(Command::Run(program)) if report.passes() => {
            report.products = Some(build::build(&proved, &report.rows)?);
            output::save(&options.outputs, &report, &request)?;
            console.print_aside(&output::render(options.format(), &report, &request));
            match program.run(report.products.as_deref().unwrap_or_default(), console)? {}
        }
        None | Some(Command::Merge { .. } | Command::Build(_) | Command::Run(_)) => {
            conclude(&report, options, console)
        }
        Some(Command::Explain {
            obligation,
            function,
        }) => {
            let rows = report::select(&report, obligation, function.as_deref())?;
            console.print(&match options.format() {
                Format::Json => report::json(&report, &rows),
                _ => report::explain(&report, &rows),
            })?;
            Ok(Exit::Success)
        }
        Some(
            Command::Init(_)
            | Command::Policy(_)
            | Command::Spec(_)
            | Command::Flow(_)
            | Command::Certify(_),
        ) => {
            unreachable!("it has ended the run")
        }
        Some(Command::Sign(sign)) => {
            sign::run(sign, &loaded, &requirements, &report, console)?;
            Ok(Exit::Success)
        }
        Some(Command::Tests(tests)) => {
            let input = (&loaded, &proved.written[..], &report);
            let passed = testing::functions::run(tests, options, input, &settings, console)?;
            Ok(if passed { Exit::Success } else { Exit::Unmet })
        }
        Some(Command::Replay(replay)) => {
            let passed = replay::run(replay, options, &loaded.program, &report, console)?;
            Ok(if passed { Exit::Success } else { Exit::Unmet })
        }
    }
}

/// Prints the report, and says whether every obligation is met.
fn conclude(report: &Report, options: &Options, console: &Console) -> anyhow::Result<Exit> {
    let request = options.request(None);
    output::save(&options.outputs, report, &request)?;
    output::print(options.format(), report, &request, console)?;
    if report.lacks_rows() {
        console.error(&report::emptiness());
    }
    let passes = report.passes();
    Ok(if passes { Exit::Success } else { Exit::Unmet })
}
