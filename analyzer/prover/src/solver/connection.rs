//! The parent's end of a worker.

use std::env;
use std::io::{self, BufReader};
use std::process::{Child, ChildStdout, Command, Stdio};

use super::protocol::{self, Reply, Request};
use super::{Settings, worker};

/// A running worker. It ends when its standard input closes, however that comes about.
#[derive(Debug)]
pub struct Connection {
    child: Child,
    replies: BufReader<ChildStdout>,
}

impl Connection {
    pub fn start(settings: &Settings) -> io::Result<Self> {
        let program = settings.program.clone().map_or_else(env::current_exe, Ok)?;
        let mut child = Command::new(program)
            .arg(worker::ARGUMENT)
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::null())
            .spawn()?;
        let replies = BufReader::new(child.stdout.take().expect("standard output is piped"));
        Ok(Self { child, replies })
    }

    pub fn exchange(&mut self, request: &Request) -> io::Result<Reply> {
        let requests = self.child.stdin.as_mut().expect("standard input is piped");
        protocol::send(requests, request)?;
        protocol::receive(&mut self.replies)
    }

    /// Ends the worker and says how it ended.
    pub fn stop(&mut self) -> String {
        drop(self.child.stdin.take());
        // This fails only if the worker has ended already.
        let _ = self.child.kill();
        match self.child.wait() {
            Ok(status) => status.to_string(),
            Err(error) => error.to_string(),
        }
    }
}

impl Drop for Connection {
    fn drop(&mut self) {
        self.stop();
    }
}
