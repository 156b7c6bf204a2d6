//! The JSON Lines record.

use std::ffi::CString;
use std::fs;
use std::io::ErrorKind;
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use orhalt::{halt, on_halt, record_halts};
use serde_json::Value;

use crate::child::{in_child, is_child, mark, mark_on_halt, positive};

/// A stored format: readers depend on each of these fields.
const SAMPLE: &str = include_str!("record.jsonl");

/// A path with no file at it when the test starts.
pub fn fresh(name: &str) -> PathBuf {
    let path = Path::new(env!("CARGO_TARGET_TMPDIR")).join(format!("halt {name}.jsonl"));
    if !is_child() {
        let _ = fs::remove_file(&path);
    }
    path
}

pub fn records(path: &Path) -> Vec<Value> {
    let text = fs::read_to_string(path).unwrap();
    assert!(text.ends_with('\n'), "{text:?}");
    let lines = text.lines();
    lines.map(|it| serde_json::from_str(it).unwrap()).collect()
}

#[test]
fn a_halt_is_recorded_like_the_sample() {
    let path = fresh("sample");
    let ended = in_child(|| {
        record_halts(&path).unwrap();
        mark(std::process::id());
        positive(0);
    });
    let [record] = &records(&path)[..] else {
        panic!("not one record");
    };
    ended
        .halted_by("positive")
        .marked(&[&record["pid"].to_string()])
        .said(&format!(
            "{}:{}\n",
            record["file"].as_str().unwrap(),
            record["line"]
        ));
    let now = SystemTime::UNIX_EPOCH.elapsed().unwrap().as_secs();
    assert!(now.abs_diff(record["unix_time_ms"].as_u64().unwrap() / 1000) < 3600);
    let mut sample: Value = serde_json::from_str(SAMPLE).unwrap();
    for field in ["unix_time_ms", "pid", "file", "line"] {
        assert!(sample[field].is_u64() == record[field].is_u64());
        sample[field] = record[field].clone();
    }
    assert_eq!(*record, sample);
}

#[test]
fn any_text_survives_as_one_line() {
    let path = fresh("text");
    let text: String = ('\0'..'\u{100}')
        .chain("\u{2028}\u{2029}😀".chars())
        .collect();
    in_child(|| {
        record_halts(&path).unwrap();
        halt(&text, &text);
    })
    .aborted();
    let stored = fs::read_to_string(&path).unwrap();
    assert!(!stored.contains(['\r', '\u{85}', '\u{2028}', '\u{2029}']));
    let record = &records(&path)[0];
    assert_eq!(record["obligation"], text);
    assert_eq!(record["message"], text);
    assert_eq!(record.get("function"), Some(&Value::Null));
}

#[test]
fn earlier_lines_stay_and_a_torn_one_is_closed() {
    let path = fresh("torn");
    let earlier = format!("{SAMPLE}{{\"format\":1,\"unix");
    if !is_child() {
        fs::write(&path, &earlier).unwrap();
    }
    in_child(|| {
        record_halts(&path).unwrap();
        record_halts(&path).unwrap();
        positive(0);
    })
    .halted_by("positive");
    let stored = fs::read_to_string(&path).unwrap();
    let added = stored.strip_prefix(&format!("{earlier}\n{{\"format\":1,"));
    assert_eq!(added.unwrap().lines().count(), 1);
}

#[test]
fn the_record_does_not_wait_for_the_hooks() {
    let path = fresh("first");
    in_child(|| {
        record_halts(&path).unwrap();
        let path = path.clone();
        on_halt(move |_| {
            while fs::metadata(&path).unwrap().len() == 0 {
                std::thread::yield_now();
            }
            mark("recorded");
            std::process::abort()
        });
        positive(0);
    })
    .aborted()
    .marked(&["recorded"]);
    assert_eq!(records(&path)[0]["obligation"], "positive");
}

#[cfg(target_os = "linux")]
mod flushing {
    use std::ffi::c_int;
    use std::sync::atomic::{AtomicBool, Ordering};

    use super::{fresh, in_child, mark, positive, record_halts, records};

    static IS_WATCHED: AtomicBool = AtomicBool::new(false);

    /// Takes the place of the C library's function in this program.
    #[unsafe(no_mangle)]
    extern "C" fn fsync(_descriptor: c_int) -> c_int {
        if IS_WATCHED.load(Ordering::Relaxed) {
            // A slow disk, which outlasts the hooks.
            std::thread::sleep(std::time::Duration::from_millis(400));
            mark(format_args!("flushed {}", records(&fresh("flushed")).len()));
        }
        0
    }

    #[test]
    fn the_abort_waits_for_the_disk() {
        let path = fresh("flushed");
        in_child(|| {
            record_halts(path).unwrap();
            IS_WATCHED.store(true, Ordering::Relaxed);
            positive(0);
        })
        .halted_by("positive")
        .marked(&["flushed 1"]);
    }
}

#[test]
fn a_bad_path_is_an_error_that_keeps_the_earlier_record() {
    let path = fresh("kept");
    in_child(|| {
        record_halts(&path).unwrap();
        let error = record_halts(fresh("no folder").join("file")).unwrap_err();
        assert_eq!(error.kind(), ErrorKind::NotFound);
        positive(0);
    })
    .halted_by("positive");
    assert_eq!(records(&path).len(), 1);
}

#[test]
fn a_write_that_fails_is_told_and_stops_nothing() {
    let path = fresh("limited");
    in_child(|| {
        record_halts(&path).unwrap();
        mark_on_halt("hook");
        let nothing = libc::rlimit {
            rlim_cur: 0,
            rlim_max: 0,
        };
        // SAFETY: the pointer is to an `rlimit`.
        assert_eq!(unsafe { libc::setrlimit(libc::RLIMIT_FSIZE, &nothing) }, 0);
        positive(0);
    })
    .halted_by("positive")
    .said("orhalt: writing the record failed: ")
    .marked(&["hook"]);
}

#[test]
#[cfg(target_os = "linux")]
fn a_write_that_hangs_is_told_and_stops_nothing() {
    let path = fresh("stuck");
    in_child(|| {
        let name = CString::new(path.as_os_str().as_bytes()).unwrap();
        // SAFETY: the pointer is to a C string.
        assert_eq!(unsafe { libc::mkfifo(name.as_ptr(), 0o600) }, 0);
        let _unread = fs::File::options().read(true).write(true).open(&path);
        record_halts(&path).unwrap();
        mark_on_halt("hook");
        halt(&"more than a pipe holds".repeat(100_000), "");
    })
    .aborted()
    .said("orhalt: writing the record did not finish in time\n")
    .marked(&["hook"]);
    fs::remove_file(path).unwrap();
}
