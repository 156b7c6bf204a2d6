//! Runs the daemon a cycle at a time, by holding back the reply that its next cycle begins with.

use std::collections::BTreeMap;
use std::io::Write;
use std::time::{Duration, Instant};

use anyhow::{Result, bail, ensure};
use tokeneer::link::Socket;
use tokeneer::link::protocol::{Message, Reply, Request};
use tokeneer::station::Tenths;

use super::{Phase, Simulator, Target, describe};
use crate::daemon::Daemon;
use crate::faults::{self, Fault, Operation};
use crate::server::{PeerId, Server, Traffic};
use crate::{Ending, Happening};

/// The station takes at most one step in a row that the devices cannot see, so after this many
/// cycles that only polled it has nothing left to do.
const QUIET_CYCLES: u32 = 3;
/// A station that tries a broken device again and again is never quiet.
const MOST_CYCLES: u32 = 50;
const TICK: Duration = Duration::from_millis(100);

/// The devices' end of the link.
pub struct Lockstep {
    pub server: Server,
    peers: BTreeMap<PeerId, Peer>,
    held: Option<(PeerId, Message<Request>)>,
    /// A cycle begins with `time`, or with `poll` if the daemon has a clock of its own.
    has_asked_time: bool,
    /// Whether the present daemon has asked anything. Until then a connection may be a probe.
    has_spoken: bool,
    pub requests: u64,
    pub was_secured: bool,
}

struct Peer {
    socket: Socket,
    is_secured: bool,
    /// Whether the latch depends on this connection.
    has_driven: bool,
}

impl Lockstep {
    pub fn new(server: Server) -> Self {
        Self {
            server,
            peers: BTreeMap::new(),
            held: None,
            has_asked_time: false,
            has_spoken: false,
            requests: 0,
            was_secured: false,
        }
    }

    pub fn unplug(&self) {
        self.peers.values().for_each(|peer| peer.socket.close());
    }

    fn begins_cycle(&mut self, request: &Request) -> bool {
        self.has_spoken = true;
        match request {
            Request::Time => {
                self.has_asked_time = true;
                true
            }
            Request::Poll => !std::mem::take(&mut self.has_asked_time),
            _ => false,
        }
    }
}

impl Drop for Lockstep {
    fn drop(&mut self) {
        self.unplug();
    }
}

impl Simulator {
    /// Starts the daemon, or waits for one, unless that has been done.
    pub fn start_if_new(&mut self) -> Result<()> {
        match self.phase {
            Phase::NotStarted => self.start(None),
            _ => Ok(()),
        }
    }

    pub(super) fn start(&mut self, timeout: Option<Duration>) -> Result<()> {
        ensure!(!self.is_running(), "the daemon is running already");
        if let Target::Spawn(program) = &self.options.target {
            let timeout = timeout.unwrap_or(self.options.patience);
            let stderr = self.scratch.path().join("stderr");
            let daemon = Daemon::start(program, self.state()?, self.address(), timeout, stderr);
            self.daemon = Some(daemon?);
        }
        self.checks.extend(self.surprise());
        self.phase = Phase::Running;
        (self.link.has_asked_time, self.link.has_spoken) = (false, false);
        // The daemon asks for the time once before its first cycle.
        self.cycle()?;
        self.cycle()?;
        self.settle()
    }

    pub fn is_running(&self) -> bool {
        matches!(self.phase, Phase::Running)
    }

    /// Lets a tenth of a second pass, and runs a cycle. In real time it waits for that.
    pub fn tick(&mut self) -> Result<()> {
        let mut tenths = 1;
        if self.options.real_time {
            std::thread::sleep(TICK.saturating_sub(self.ticked.elapsed()));
            tenths = (self.ticked.elapsed().as_millis() / TICK.as_millis()).try_into()?;
            self.ticked += TICK * tenths;
        }
        self.pass(Tenths(tenths));
        self.cycle().map(drop)
    }

    pub(super) fn pass(&mut self, time: Tenths) {
        self.hardware.view.time = self.view().time.after(time);
        self.note_changes();
    }

    /// Whether the daemon is held between steps.
    pub fn is_paused(&self) -> bool {
        self.is_paused
    }

    /// Runs cycles, while the clock stands still, until the station has nothing left to do.
    pub(super) fn settle(&mut self) -> Result<()> {
        self.note_changes();
        let mut quiet = 0;
        for _ in 0..MOST_CYCLES {
            if self.is_paused || quiet == QUIET_CYCLES {
                break;
            }
            quiet = if self.cycle()? { 0 } else { quiet + 1 };
        }
        Ok(())
    }

    /// Serves the daemon until it begins its next cycle, or ends. Says whether it was busy.
    pub(super) fn cycle(&mut self) -> Result<bool> {
        let held = self.link.held.take();
        let mut is_busy = held.is_some_and(|(peer, request)| self.answer(peer, request));
        let mut began = Instant::now();
        while self.is_running() {
            match self
                .link
                .server
                .traffic
                .recv_timeout(Duration::from_millis(5))
            {
                Ok(Traffic::Request(peer, request)) if self.link.begins_cycle(&request.body) => {
                    self.link.held = Some((peer, request));
                    break;
                }
                Ok(Traffic::Request(peer, request)) => is_busy |= self.answer(peer, request),
                Ok(Traffic::Opened(id, socket)) => {
                    let peer = Peer {
                        socket,
                        is_secured: false,
                        has_driven: false,
                    };
                    self.link.peers.insert(id, peer);
                }
                Ok(Traffic::Closed(peer)) => self.lose(peer),
                Err(_) if self.link.peers.is_empty() => self.notice_end(),
                Err(_) => {}
            }
            // Someone may take any time to start a daemon of their own.
            if self.daemon.is_none() && !self.link.has_spoken {
                began = Instant::now();
            } else if began.elapsed() > self.options.patience {
                self.daemon.iter_mut().for_each(Daemon::kill);
                bail!(
                    "the daemon did not end its cycle in {:?}",
                    self.options.patience
                );
            }
        }
        Ok(is_busy)
    }

    /// Says whether this was more than the routine of an idle station.
    fn answer(&mut self, id: PeerId, request: Message<Request>) -> bool {
        let operation = Operation::of(&request.body);
        let fault = self.next_fault(operation);
        if operation == Operation::Secure {
            self.link.was_secured = true;
            (self.link.peers.values_mut()).for_each(|peer| peer.is_secured = true);
        }
        let Some(peer) = self.link.peers.get_mut(&id) else {
            return false;
        };
        peer.has_driven |= operation == Operation::Drive;
        let bytes = faults::answer(request.id, fault, || {
            let answer = self.hardware.serve(request.body, peer.is_secured);
            answer.map_or_else(|cause| Reply::Error(cause.to_string()), Reply::Ok)
        });
        peer.socket.deadline = Instant::now().checked_add(self.options.patience);
        if peer.socket.write_all(&bytes).is_err() {
            peer.socket.close();
        }
        self.link.requests += 1;
        if self.options.kill_after == Some(self.link.requests) {
            self.daemon.iter_mut().for_each(Daemon::kill);
        }
        self.note_changes();
        fault.is_some() || !matches!(operation, Operation::Time | Operation::Poll)
    }

    fn next_fault(&mut self, operation: Operation) -> Option<Fault> {
        let (fault, times) = self.faults.get_mut(&operation)?;
        if let Some(times) = times {
            *times = times.checked_sub(1)?;
        }
        Some(*fault)
    }

    fn lose(&mut self, peer: PeerId) {
        if self
            .link
            .peers
            .remove(&peer)
            .is_some_and(|it| it.has_driven)
        {
            self.hardware.fall_to_locked();
            self.note_changes();
        }
        if self.link.peers.is_empty() && self.link.has_spoken && self.daemon.is_none() {
            self.end(None);
        }
    }

    fn notice_end(&mut self) {
        if let Some(ending) = self.daemon.as_mut().and_then(Daemon::ending) {
            self.daemon = None;
            for line in ending.stderr.lines() {
                self.note(Happening::Said(line.into()));
            }
            self.end(Some(ending));
        }
    }

    fn end(&mut self, ending: Option<Ending>) {
        self.note(Happening::Ended(describe(ending.as_ref())));
        let surprise = Some(self.place.clone());
        self.phase = Phase::Ended { ending, surprise };
    }
}
