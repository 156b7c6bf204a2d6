//! Chooses the binary for `run`, and hands the process over to it.

use std::convert::Infallible;
use std::ffi::OsString;
use std::io;
use std::process::Command;

use anyhow::{Context, anyhow, bail};
use clap::Args;
use orhalt_frontend::{Product, Request};

use crate::console::Console;

/// What to run.
#[derive(Debug, Args)]
pub struct Program {
    /// Run this binary
    #[arg(long, value_name = "NAME", help_heading = "Target Selection")]
    bin: Option<String>,
    /// Run this example
    #[arg(long, value_name = "NAME", help_heading = "Target Selection")]
    #[arg(conflicts_with = "bin")]
    example: Option<String>,
    /// Arguments for the binary
    #[arg(value_name = "ARGS", trailing_var_arg = true)]
    arguments: Vec<OsString>,
}

impl Program {
    /// The flag with which cargo selects it.
    pub fn flag(&self, request: &Request) -> anyhow::Result<String> {
        Ok(match (&self.bin, &self.example) {
            (Some(name), _) => format!("--bin={name}"),
            (_, Some(name)) => format!("--example={name}"),
            (None, None) => {
                let name = orhalt_frontend::default_binary(request);
                format!("--bin={}", name.map_err(|error| anyhow!("{error}"))?)
            }
        })
    }

    /// Not through `cargo run`, which might compile an edit that nothing has proved.
    pub fn run(&self, products: &[Product], console: &Console) -> anyhow::Result<Infallible> {
        let executables: Vec<_> = products.iter().filter(|it| it.is_executable).collect();
        let [binary] = executables[..] else {
            bail!(
                "`run` needs one binary, but the build made {}\n\
                 help: choose one with `-p`, `--bin` or `--example`",
                executables.len()
            );
        };
        let name = binary.file.display();
        console.status("Running", &format!("`{name}`"));
        let mut command = Command::new(&binary.file);
        command.args(&self.arguments);
        command.env("CARGO_MANIFEST_DIR", &binary.package_directory);
        hand_over(command).with_context(|| format!("cannot run `{name}`"))
    }
}

/// The program takes this process's place, so it gets our signals and our parent gets its status.
#[cfg(unix)]
fn hand_over(mut command: Command) -> io::Result<Infallible> {
    Err(std::os::unix::process::CommandExt::exec(&mut command))
}

#[cfg(not(unix))]
fn hand_over(mut command: Command) -> io::Result<Infallible> {
    std::process::exit(command.status()?.code().unwrap_or(1))
}
