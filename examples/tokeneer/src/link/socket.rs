//! A Unix socket or a TCP one, behind one type.

use std::io::{self, Read, Write};
use std::net::{Shutdown, TcpListener, TcpStream};
use std::os::unix::net::{UnixListener, UnixStream};
use std::time::{Duration, Instant};

use super::address::{Address, Place};

/// One end of a connection.
pub struct Socket {
    stream: Stream,
    /// When reads and writes give up. A timeout on each would let a trickle of bytes go on for ever.
    pub deadline: Option<Instant>,
}

enum Stream {
    Unix(UnixStream),
    Tcp(TcpStream),
}

/// Where the devices take connections.
pub enum Listener {
    Unix(UnixListener),
    Tcp(TcpListener),
}

impl Socket {
    pub fn connect(address: &Address, timeout: Duration) -> io::Result<Self> {
        Self::new(match &address.0 {
            Place::Unix(path) => Stream::Unix(UnixStream::connect(path)?),
            Place::Loopback(socket) => Stream::Tcp(TcpStream::connect_timeout(socket, timeout)?),
        })
    }

    fn new(stream: Stream) -> io::Result<Self> {
        if let Stream::Tcp(stream) = &stream {
            stream.set_nodelay(true)?;
        }
        let deadline = None;
        Ok(Self { stream, deadline })
    }

    pub fn try_clone(&self) -> io::Result<Self> {
        Self::new(match &self.stream {
            Stream::Unix(stream) => Stream::Unix(stream.try_clone()?),
            Stream::Tcp(stream) => Stream::Tcp(stream.try_clone()?),
        })
    }

    /// Ends the connection, for every clone. It can fail only if that has already happened.
    pub fn close(&self) {
        _ = match &self.stream {
            Stream::Unix(stream) => stream.shutdown(Shutdown::Both),
            Stream::Tcp(stream) => stream.shutdown(Shutdown::Both),
        };
    }

    fn time_left(&self) -> io::Result<Option<Duration>> {
        let left = |deadline: Instant| deadline.saturating_duration_since(Instant::now());
        match self.deadline.map(left) {
            Some(Duration::ZERO) => Err(io::ErrorKind::TimedOut.into()),
            left => Ok(left),
        }
    }
}

impl Read for Socket {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let left = self.time_left()?;
        match &mut self.stream {
            Stream::Unix(it) => it.set_read_timeout(left).and_then(|()| it.read(buffer)),
            Stream::Tcp(it) => it.set_read_timeout(left).and_then(|()| it.read(buffer)),
        }
    }
}

impl Write for Socket {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let left = self.time_left()?;
        // The system may start the timeout again for each part of a long write.
        let bytes = &bytes[..bytes.len().min(16 * 1024)];
        match &mut self.stream {
            Stream::Unix(it) => it.set_write_timeout(left).and_then(|()| it.write(bytes)),
            Stream::Tcp(it) => it.set_write_timeout(left).and_then(|()| it.write(bytes)),
        }
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

impl Listener {
    pub fn bind(address: &Address) -> io::Result<Self> {
        Ok(match &address.0 {
            Place::Unix(path) => Self::Unix(UnixListener::bind(path)?),
            Place::Loopback(socket) => Self::Tcp(TcpListener::bind(socket)?),
        })
    }

    /// Where it listens, with the port that the system chose if it was asked for port 0.
    pub fn address(&self) -> io::Result<Address> {
        match self {
            Self::Unix(listener) => (listener.local_addr()?.as_pathname())
                .map(Address::unix)
                .ok_or_else(|| io::Error::other("the socket has no path")),
            Self::Tcp(listener) => Ok(Address(Place::Loopback(listener.local_addr()?))),
        }
    }

    pub fn accept(&self) -> io::Result<Socket> {
        Socket::new(match self {
            Self::Unix(listener) => Stream::Unix(listener.accept()?.0),
            Self::Tcp(listener) => Stream::Tcp(listener.accept()?.0),
        })
    }
}
