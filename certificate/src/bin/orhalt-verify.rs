//! `orhalt-verify LIBRARY CERTIFICATE --policy FILE`

use std::error::Error;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use lexopt::Arg::{Long, Short, Value};
use orhalt_certificate::Policy;

const USAGE: &str = "\
Usage: orhalt-verify LIBRARY CERTIFICATE --policy FILE

Checks that the library meets your policy, on the evidence of the certificate.
Exits with 0 if it does, with 1 if that is not shown, and with 2 if a file cannot be used.";

fn main() -> ExitCode {
    run().unwrap_or_else(|error| {
        eprintln!("error: {error}");
        ExitCode::from(2)
    })
}

fn run() -> Result<ExitCode, Box<dyn Error>> {
    let (mut arguments, mut files, mut policy) = (lexopt::Parser::from_env(), Vec::new(), None);
    while let Some(argument) = arguments.next()? {
        match argument {
            Long("policy") if policy.is_none() => policy = Some(PathBuf::from(arguments.value()?)),
            Long("help") | Short('h') => return say(USAGE),
            Long("version") => return say(concat!("orhalt-verify ", env!("CARGO_PKG_VERSION"))),
            Value(file) => files.push(PathBuf::from(file)),
            other => return Err(format!("{}\n\n{USAGE}", other.unexpected()).into()),
        }
    }
    let ([library, certificate], Some(file)) = (&files[..], policy) else {
        return Err(format!("it takes a library, a certificate and a policy\n\n{USAGE}").into());
    };
    let name = file.display();
    let text = String::from_utf8(read(&file)?).map_err(|_| format!("`{name}` is not UTF-8"))?;
    let policy = Policy::parse(&text).map_err(|error| format!("{name}:{error}"))?;
    match orhalt_certificate::verify(&read(library)?, &read(certificate)?, &policy) {
        Ok(()) => say(&format!("verified: {}", policy.summary())),
        Err(rejection) => {
            eprintln!("rejected: {rejection}");
            Ok(ExitCode::FAILURE)
        }
    }
}

fn read(path: &Path) -> Result<Vec<u8>, String> {
    orhalt_certificate::read(path).map_err(|it| format!("cannot read `{}`: {it}", path.display()))
}

fn say(text: &str) -> Result<ExitCode, Box<dyn Error>> {
    writeln!(io::stdout(), "{text}")?;
    Ok(ExitCode::SUCCESS)
}
