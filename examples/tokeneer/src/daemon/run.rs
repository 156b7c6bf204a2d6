//! `tokeneer run`: joins the controller to the disk, the clock and the devices, and cycles it.

use std::process::ExitCode;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::thread;
use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use clap::{Args, ValueEnum, value_parser};
use orhalt::Deadline;
use signal_hook::consts::{SIGHUP, SIGINT, SIGQUIT, SIGTERM};
use tokeneer::clock::SystemClock;
use tokeneer::controller::{Controller, Parts, SECURE_IN_TIME};
use tokeneer::disk::{DiskLog, DiskStore, Lock};
use tokeneer::link::{Address, Link};
use tokeneer::station::{Latch, Stop};

use super::shared::{LatestTime, SharedLog};
use super::{FAULT, State, halt, print};

#[derive(Args)]
pub struct Options {
    #[command(flatten)]
    state: State,
    /// Where the devices listen: unix:PATH, or tcp:IP:PORT on a loopback address
    #[arg(long, value_name = "ADDRESS")]
    devices: Address,
    /// Where the time comes from
    #[arg(long, value_enum, default_value_t = Source::System)]
    clock: Source,
    /// The time from one poll of the devices to the next, up to 500
    #[arg(long, value_name = "N", default_value_t = 100, value_parser = value_parser!(u64).range(..=500))]
    period_ms: u64,
    /// How long the devices may take to answer, before that is a fault
    #[arg(long, value_name = "N", default_value_t = 1000, value_parser = value_parser!(u64).range(1..=3_600_000))]
    timeout_ms: u64,
}

#[derive(Clone, Copy, ValueEnum)]
enum Source {
    /// This machine's time at the start, plus the time since
    System,
    /// The devices are asked, as a simulation needs
    Devices,
}

pub fn run(options: &Options) -> Result<ExitCode> {
    orhalt::halt_on_panic();
    let signals = Signals::catch()?;
    // This comes first, so that a second station leaves the devices of the first alone.
    let lock = options.state.directory().lock().context("cannot start")?;
    let link = Link::connect(&options.devices, Duration::from_millis(options.timeout_ms))
        .with_context(|| format!("cannot reach the devices at {}", options.devices))?;
    halt::secure_the_door(link.safe_state());
    let safe_state = link.safe_state();

    // The last run may have been killed with the latch open, so even a failure must lock it.
    let (mut controller, log) = start(options, &lock, link)
        .inspect_err(|_| halt::engage(&safe_state))
        .context("cannot start")?;
    let period = Duration::from_millis(options.period_ms);
    let stop = serve(&mut controller, &log, period, &signals);

    let is_locked = (controller.driven()).is_some_and(|outputs| outputs.latch == Latch::Locked);
    if !is_locked {
        halt::engage(&safe_state);
    }
    let fault = match stop {
        Stop::Shutdown if is_locked => return Ok(ExitCode::SUCCESS),
        Stop::Shutdown | Stop::DoorFault => "the door or its latch",
        Stop::AuditFault => "the audit log",
    };
    log.take_faults().iter().for_each(print::tell_of);
    print::tell(&format!("stopped by a fault of {fault}"));
    Ok(ExitCode::from(FAULT))
}

fn start(options: &Options, lock: &Lock, link: Link) -> Result<(Controller, SharedLog)> {
    let directory = options.state.directory();
    let halts = directory.halts();
    orhalt::record_halts(&halts).with_context(|| halts.display().to_string())?;

    let time = LatestTime::default();
    let clock = match options.clock {
        Source::System => time.follow(SystemClock::start()?),
        Source::Devices => time.follow(link.clock()),
    };
    let files = DiskLog::open(lock)?;
    let repair = files.repair().map(str::to_owned);
    let log = SharedLog::new(files);
    halt::close_the_log(directory.log(), log.clone(), time);

    let mut controller = Controller::start(Parts {
        key: directory.key()?,
        clock,
        devices: Box::new(link),
        store: Box::new(DiskStore::new(lock)),
        log: Box::new(log.clone()),
        deadline: Deadline::new(SECURE_IN_TIME),
    })?;
    if let Some(repair) = repair {
        controller.warn(&repair);
    }
    Ok((controller, log))
}

fn serve(
    controller: &mut Controller,
    log: &SharedLog,
    period: Duration,
    signals: &Signals,
) -> Stop {
    // Whoever has just edited a file should hear that it was refused. After this nothing is printed
    // until the door is locked for good, because a full pipe would block the loop.
    log.take_faults().iter().for_each(print::tell_of);
    loop {
        let began = Instant::now();
        if let Some(signal) = signals.caught() {
            controller.fail(Stop::Shutdown, &format!("stopped by {signal}"));
        }
        if let Some(stop) = controller.cycle() {
            return stop;
        }
        thread::sleep(period.saturating_sub(began.elapsed()));
    }
}

/// The signals that ask a process to end. Left alone, they would end it with the latch as it is.
struct Signals(Arc<AtomicUsize>);

impl Signals {
    fn catch() -> Result<Self> {
        let caught = Arc::default();
        for signal in [SIGTERM, SIGINT, SIGHUP, SIGQUIT] {
            signal_hook::flag::register_usize(signal, Arc::clone(&caught), signal as usize)
                .context("cannot catch signals")?;
        }
        Ok(Self(caught))
    }

    fn caught(&self) -> Option<&'static str> {
        signal_hook::low_level::signal_name(self.0.load(Ordering::Relaxed) as i32)
    }
}
