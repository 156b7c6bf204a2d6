//! The time and memory of a command and all that it starts, from Linux's own accounts.

use std::fs::{self, File};
use std::mem::MaybeUninit;
use std::path::Path;
use std::process::Command;
use std::sync::atomic::{AtomicBool, Ordering};
use std::thread;
use std::time::{Duration, Instant};

/// How often memory is sampled.
const PERIOD: Duration = Duration::from_millis(100);

pub struct Cost {
    pub seconds: f64,
    pub processor_seconds: f64,
    /// The peak of all processes together, with each shared page counted once.
    pub mebibytes: u64,
    /// The same, while no cargo is among them.
    pub proving_mebibytes: u64,
    pub output: String,
    pub log: String,
}

/// Runs a command, which must succeed. `scratch` takes what it prints.
pub fn measure(command: &mut Command, scratch: &Path) -> Cost {
    let [output, log] = ["output", "log"].map(|name| scratch.join(name));
    command.stdout(File::create(&output).unwrap());
    command.stderr(File::create(&log).unwrap());
    let (start, processor_start) = (Instant::now(), processor_seconds());
    let mut child = command.spawn().unwrap();
    let (root, has_ended) = (child.id(), AtomicBool::new(false));
    let (status, seconds, peaks) = thread::scope(|scope| {
        let sampler = scope.spawn(|| peaks(root, &has_ended));
        let status = child.wait().unwrap();
        let seconds = start.elapsed().as_secs_f64();
        has_ended.store(true, Ordering::Relaxed);
        (status, seconds, sampler.join().unwrap())
    });
    let [output, log] = [output, log].map(|path| fs::read_to_string(path).unwrap());
    assert!(status.success(), "{command:?} failed:\n{output}\n{log}");
    Cost {
        seconds,
        processor_seconds: processor_seconds() - processor_start,
        mebibytes: peaks.0 >> 10,
        proving_mebibytes: peaks.1 >> 10,
        output,
        log,
    }
}

/// Of all the descendants that have ended.
fn processor_seconds() -> f64 {
    let mut usage = MaybeUninit::uninit();
    // SAFETY: `usage` is valid for writing, and a successful call fills it.
    let usage = unsafe {
        assert_eq!(
            libc::getrusage(libc::RUSAGE_CHILDREN, usage.as_mut_ptr()),
            0
        );
        usage.assume_init()
    };
    let seconds = |time: libc::timeval| time.tv_sec as f64 + time.tv_usec as f64 / 1e6;
    seconds(usage.ru_utime) + seconds(usage.ru_stime)
}

/// In kibibytes: overall, and without cargo.
fn peaks(root: u32, has_ended: &AtomicBool) -> (u64, u64) {
    let (mut overall, mut proving) = (0, 0);
    while !has_ended.load(Ordering::Relaxed) {
        let family = family(root);
        let has_cargo = family.iter().any(|it| read(*it, "comm") == "cargo\n");
        let total = family.into_iter().filter_map(kibibytes).sum();
        overall = overall.max(total);
        if !has_cargo {
            proving = proving.max(total);
        }
        thread::sleep(PERIOD);
    }
    (overall, proving)
}

/// A process may end at any time, and then has no files.
fn read(process: u32, file: &str) -> String {
    fs::read_to_string(format!("/proc/{process}/{file}")).unwrap_or_default()
}

fn kibibytes(process: u32) -> Option<u64> {
    let totals = read(process, "smaps_rollup");
    let line = totals.lines().find_map(|line| line.strip_prefix("Pss:"))?;
    line.split_whitespace().next()?.parse().ok()
}

fn family(process: u32) -> Vec<u32> {
    let mut members = vec![process];
    let threads = fs::read_dir(format!("/proc/{process}/task"));
    for thread in threads.into_iter().flatten().flatten() {
        let children = fs::read_to_string(thread.path().join("children")).unwrap_or_default();
        let children = children.split_whitespace().flat_map(str::parse);
        members.extend(children.flat_map(family));
    }
    members
}
