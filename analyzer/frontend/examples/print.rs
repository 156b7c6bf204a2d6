//! Prints the IR of a workspace, and how long it took to read: `print MANIFEST [MODELS_DIRECTORY]`.

use std::error::Error;
use std::io::{self, Write};
use std::path::Path;
use std::process::ExitCode;
use std::time::Instant;
use std::{env, fs};

use orhalt_frontend::Request;

fn main() -> ExitCode {
    orhalt_frontend::wrapper_main().unwrap_or_else(|| match print() {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error}");
            ExitCode::from(2)
        }
    })
}

fn print() -> Result<(), Box<dyn Error>> {
    let mut arguments = env::args_os().skip(1);
    let manifest_path = arguments.next().map(Into::into);
    let mut models = Vec::new();
    if let Some(directory) = arguments.next() {
        collect(directory.as_ref(), directory.as_ref(), &mut models)?;
    }
    let start = Instant::now();
    let loaded = orhalt_frontend::load(&Request {
        manifest_path,
        models: models.leak(),
        ..Request::default()
    })?;
    eprintln!("read in {:.3?}", start.elapsed());
    let mut output = io::BufWriter::new(io::stdout());
    write!(output, "{}", loaded.program)?;
    Ok(output.flush()?)
}

fn collect(root: &Path, path: &Path, files: &mut Vec<(&str, &str)>) -> Result<(), Box<dyn Error>> {
    if path.is_dir() {
        for entry in fs::read_dir(path)? {
            collect(root, &entry?.path(), files)?;
        }
    } else {
        let name = path.strip_prefix(root)?.to_string_lossy().into_owned();
        files.push((name.leak(), fs::read_to_string(path)?.leak()));
    }
    Ok(())
}
