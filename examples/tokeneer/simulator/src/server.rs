//! Takes connections, and puts all that happens on them into one queue.

use std::fs;
use std::io::{self, BufReader};
use std::os::unix::fs::FileTypeExt;
use std::os::unix::net::UnixStream;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, Receiver, Sender};
use std::thread;
use std::time::Duration;

use tokeneer::link::protocol::{Lines, Message, Request};
use tokeneer::link::{Address, Listener, Socket};

/// Names a connection.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct PeerId(u64);

pub enum Traffic {
    /// The socket is for the replies.
    Opened(PeerId, Socket),
    Request(PeerId, Message<Request>),
    Closed(PeerId),
}

pub struct Server {
    pub address: Address,
    pub traffic: Receiver<Traffic>,
    is_closed: Arc<AtomicBool>,
}

impl Server {
    pub fn listen(address: &Address) -> io::Result<Self> {
        remove_stale_socket(address)?;
        let listener = Listener::bind(address)?;
        let (sender, traffic) = mpsc::channel();
        let server = Self {
            address: listener.address()?,
            traffic,
            is_closed: Arc::default(),
        };
        let is_closed = Arc::clone(&server.is_closed);
        thread::spawn(move || -> Option<()> {
            for peer in (0..).map(PeerId) {
                let socket = listener.accept().ok()?;
                if is_closed.load(Ordering::SeqCst) {
                    break;
                }
                (sender.send(Traffic::Opened(peer, socket.try_clone().ok()?))).ok()?;
                let sender = sender.clone();
                thread::spawn(move || relay(peer, socket, &sender));
            }
            None
        });
        Ok(server)
    }
}

/// A simulator that was interrupted leaves its socket behind.
fn remove_stale_socket(address: &Address) -> io::Result<()> {
    if let Some(path) = address.path()
        && fs::symlink_metadata(path).is_ok_and(|it| it.file_type().is_socket())
        && UnixStream::connect(path).is_err_and(|it| it.kind() == io::ErrorKind::ConnectionRefused)
    {
        fs::remove_file(path)?;
    }
    Ok(())
}

/// A request that makes no sense drops the link, which locks the door.
fn relay(peer: PeerId, socket: Socket, sender: &Sender<Traffic>) {
    let mut lines = Lines::new(BufReader::new(socket));
    while let Ok(Some(line)) = lines.read()
        && let Ok(request) = serde_json::from_slice(&line)
        && sender.send(Traffic::Request(peer, request)).is_ok()
    {}
    lines.reader.get_ref().close();
    _ = sender.send(Traffic::Closed(peer));
}

impl Drop for Server {
    fn drop(&mut self) {
        self.is_closed.store(true, Ordering::SeqCst);
        // Only a connection wakes the thread that accepts them.
        _ = Socket::connect(&self.address, Duration::from_secs(1));
        if let Some(path) = self.address.path() {
            _ = fs::remove_file(path);
        }
    }
}
