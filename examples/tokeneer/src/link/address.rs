//! Where the devices listen.

use std::fmt;
use std::net::SocketAddr;
use std::path::{Path, PathBuf};
use std::str::FromStr;

/// `unix:PATH` or `tcp:IP:PORT`. The link is not authenticated, so it must not leave the machine.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Address(pub(super) Place);

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Place {
    Unix(PathBuf),
    Loopback(SocketAddr),
}

/// Why some text is not an [`Address`].
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum AddressError {
    #[error("expected unix:PATH or tcp:IP:PORT, such as tcp:127.0.0.1:7000")]
    Form,
    #[error("only a loopback address is allowed, such as 127.0.0.1 or [::1]")]
    NotLoopback,
}

impl Address {
    pub fn unix(path: impl Into<PathBuf>) -> Self {
        Self(Place::Unix(path.into()))
    }

    /// The file of a Unix socket.
    pub fn path(&self) -> Option<&Path> {
        match &self.0 {
            Place::Unix(path) => Some(path),
            Place::Loopback(_) => None,
        }
    }
}

impl FromStr for Address {
    type Err = AddressError;

    fn from_str(text: &str) -> Result<Self, AddressError> {
        match text.split_once(':') {
            Some(("unix", path)) if !path.is_empty() => Ok(Self::unix(path)),
            Some(("tcp", socket)) => match socket.parse::<SocketAddr>() {
                Ok(socket) if socket.ip().is_loopback() => Ok(Self(Place::Loopback(socket))),
                Ok(_) => Err(AddressError::NotLoopback),
                Err(_) => Err(AddressError::Form),
            },
            _ => Err(AddressError::Form),
        }
    }
}

impl fmt::Display for Address {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.0 {
            Place::Unix(path) => write!(f, "unix:{}", path.display()),
            Place::Loopback(socket) => write!(f, "tcp:{socket}"),
        }
    }
}
