//! One connection to the devices, on which each reply is matched to its request.

use std::io::{self, BufReader, ErrorKind, Write};
use std::time::{Duration, Instant};

use orhalt::satisfies;
use serde_json::{Map, Value};

use super::protocol::{LONGEST_LINE, Lines, Message, Reply, Request};
use super::{Address, Socket};
use crate::devices::DeviceError;

pub(super) struct Connection {
    lines: Lines<BufReader<Socket>>,
    timeout: Duration,
    last_id: u64,
}

impl Connection {
    pub fn open(address: &Address, timeout: Duration) -> io::Result<Self> {
        Ok(Self {
            lines: Lines::new(BufReader::new(Socket::connect(address, timeout)?)),
            timeout,
            last_id: 0,
        })
    }

    /// Sends a request and waits for its reply, for the timeout in all. All traffic passes here.
    #[satisfies("faithful_devices")]
    pub fn exchange(&mut self, request: &Request) -> Result<Value, DeviceError> {
        self.last_id += 1;
        let id = self.last_id;
        let line = Message { id, body: request }.to_line();
        let line = line.map_err(|error| DeviceError::Failed(error.to_string()))?;
        if line.len() > LONGEST_LINE {
            let cause = format!("the request is longer than {LONGEST_LINE} bytes");
            return Err(DeviceError::Failed(cause));
        }

        let socket = self.lines.reader.get_mut();
        socket.deadline = Instant::now().checked_add(self.timeout);
        if let Err(error) = socket.write_all(&line) {
            // Half a line would spoil the next request. The devices lock when the link drops.
            socket.close();
            return Err(self.failure(&error));
        }
        loop {
            let line = self.lines.read().map_err(|error| self.failure(&error))?;
            let line = line.ok_or_else(|| malformed(format!("it is over {LONGEST_LINE} bytes")))?;
            match reply_to(id, &line)? {
                Some(Reply::Ok(answer)) => return Ok(answer),
                Some(Reply::Error(cause)) => return Err(DeviceError::Failed(shorten(&cause))),
                None => {}
            }
        }
    }

    fn failure(&self, error: &io::Error) -> DeviceError {
        DeviceError::Failed(match error.kind() {
            ErrorKind::TimedOut | ErrorKind::WouldBlock => {
                format!("the devices did not answer within {:?}", self.timeout)
            }
            ErrorKind::UnexpectedEof | ErrorKind::BrokenPipe | ErrorKind::ConnectionReset => {
                "the link to the devices is closed".to_owned()
            }
            _ => format!("the link to the devices failed: {error}"),
        })
    }
}

/// Gives `None` for a late reply to an earlier request, which has been given up.
fn reply_to(id: u64, line: &[u8]) -> Result<Option<Reply>, DeviceError> {
    let mut fields: Map<String, Value> = serde_json::from_slice(line).map_err(malformed)?;
    match fields.remove("id").as_ref().and_then(Value::as_u64) {
        None => Err(malformed("it has no id")),
        Some(other) if other < id => Ok(None),
        Some(other) if other > id => Err(malformed(format!("no request had the id {other}"))),
        Some(_) => serde_json::from_value(fields.into())
            .map(Some)
            .map_err(|_| malformed("it must have either `ok`, or `error` with a text")),
    }
}

pub(super) fn malformed(cause: impl ToString) -> DeviceError {
    DeviceError::Malformed(shorten(&cause.to_string()))
}

/// A cause may quote the whole of a message.
fn shorten(cause: &str) -> String {
    cause.chars().take(200).collect()
}
