//! A kill spares the system's cache, so only the system calls show what a loss of power would keep.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use crate::kills::{DAY, SET_UP};
use crate::rig::Rig;

/// The text between the first two of these marks.
fn between<const N: usize>(line: &str, marks: [char; N]) -> &Path {
    Path::new(line.split(marks).nth(1).unwrap_or_default())
}

#[test]
#[ignore = "needs strace"]
fn each_change_is_synced_before_the_devices_hear_more() {
    let mut rig = Rig::new();
    rig.wrap(r#"exec strace -D -y -o "$state/trace""#);
    rig.play(SET_UP);
    rig.play(DAY);

    let mut unsynced = BTreeSet::<PathBuf>::new();
    let mut changes = 0;
    for line in rig.read("trace").unwrap().lines() {
        let (handle, name) = (between(line, ['<', '>']), between(line, ['"']));
        let changed = match line.split('(').next().unwrap() {
            "write" | "sendto" if !handle.is_absolute() => {
                assert!(unsynced.is_empty(), "{unsynced:?} at {line}");
                None
            }
            "fsync" | "fdatasync" => {
                unsynced.remove(handle);
                None
            }
            "write" => Some(handle),
            "openat" if line.contains("O_CREAT") => name.parent(),
            call if call.starts_with("rename") || call.starts_with("unlink") => {
                assert!(!unsynced.contains(name), "{line}");
                name.parent()
            }
            _ => None,
        };
        changes += usize::from(changed.is_some());
        unsynced.extend(changed.map(Path::to_owned));
    }
    assert!(changes > 50, "the trace was not understood");
}
