//! The messages between a solver and its worker. Each is a JSON value on a line of its own.

use std::ffi::OsString;
use std::io::{self, BufRead, Write};
use std::time::Duration;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

#[derive(Debug, Serialize, Deserialize)]
pub struct Request {
    pub script: String,
    /// Who gets the script, if not the linked Z3.
    pub outside: Option<Invocation>,
    pub time_limit: Duration,
    pub memory_limit_megabytes: u32,
}

/// A program that reads a script from its standard input.
#[derive(Debug, Serialize, Deserialize)]
pub struct Invocation {
    pub program: OsString,
    pub arguments: Vec<String>,
}

/// How a script ended. After anything but an answer the worker is not used again.
#[derive(Debug, Serialize, Deserialize)]
pub enum Reply {
    Answer(String),
    OutOfMemory,
    OutOfTime,
    Crashed(String),
}

pub fn send(output: &mut impl Write, message: &impl Serialize) -> io::Result<()> {
    let mut line = serde_json::to_vec(message)?;
    line.push(b'\n');
    output.write_all(&line)?;
    output.flush()
}

/// The end of the input is an error, and so is a message that was cut short.
pub fn receive<T: DeserializeOwned>(input: &mut impl BufRead) -> io::Result<T> {
    let mut line = String::new();
    input.read_line(&mut line)?;
    Ok(serde_json::from_str(&line)?)
}
