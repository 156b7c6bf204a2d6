//! Ways in which the devices can be told to answer badly.

use serde::Deserialize;
use serde_json::json;
use tokeneer::link::protocol::{LONGEST_LINE, Message, Reply, Request};

/// A kind of request.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Operation {
    Time,
    Poll,
    Drive,
    ReadCard,
    WriteCard,
    MatchFinger,
    FlushFinger,
    ReadFloppy,
    WriteFloppy,
    Secure,
}

/// What is sent in place of a good reply.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Fault {
    Failed,
    Silent,
    NotJson,
    NotUtf8,
    Truncated,
    NoId,
    WrongId,
    NoAnswer,
    WrongType,
    TooLong,
    /// A line of noise, and then the good reply, which is now late.
    Noise,
    /// The good reply, twice.
    Repeated,
}

impl Operation {
    pub fn of(request: &Request) -> Self {
        match request {
            Request::Time => Self::Time,
            Request::Poll => Self::Poll,
            Request::Drive { .. } => Self::Drive,
            Request::ReadCard { .. } => Self::ReadCard,
            Request::WriteCard { .. } => Self::WriteCard,
            Request::MatchFinger { .. } => Self::MatchFinger,
            Request::FlushFinger => Self::FlushFinger,
            Request::ReadFloppy => Self::ReadFloppy,
            Request::WriteFloppy { .. } => Self::WriteFloppy,
            Request::Secure => Self::Secure,
        }
    }
}

/// The bytes that answer a request. `work` carries it out, unless the device is out of order.
pub fn answer(id: u64, fault: Option<Fault>, work: impl FnOnce() -> Reply) -> Vec<u8> {
    let line = |id, body| format!("{}\n", json!(Message::<Reply> { id, body })).into_bytes();
    let reply = match fault {
        Some(Fault::Silent) => return Vec::new(),
        Some(Fault::Failed) => Reply::Error("the device is out of order".into()),
        _ => work(),
    };
    match fault {
        None | Some(Fault::Failed | Fault::Silent) => line(id, reply),
        Some(Fault::NotJson) => b"READY\x1b[2J\n".into(),
        Some(Fault::NotUtf8) => b"{\"id\":\"\xff\xfe\"}\n".into(),
        Some(Fault::Truncated) => format!("{{\"id\":{id},\"ok\":\n").into(),
        Some(Fault::NoId) => format!("{}\n", json!(reply)).into(),
        Some(Fault::WrongId) => line(id.saturating_add(1), reply),
        Some(Fault::NoAnswer) => format!("{}\n", json!({ "id": id })).into(),
        Some(Fault::WrongType) => line(id, Reply::Ok(json!(-1.5))),
        Some(Fault::TooLong) => [vec![b' '; LONGEST_LINE], line(id, reply)].concat(),
        Some(Fault::Noise) => [b"~~~\n".into(), line(id, reply)].concat(),
        Some(Fault::Repeated) => line(id, reply).repeat(2),
    }
}
