//! No `sign` loses an entry or a comment.

use std::fs::{self, File};
use std::io::{BufRead, BufReader};
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::process::Stdio;

use super::{FILE, sign, signing};
use crate::project::Project;

const SOURCE: &str = r#"
    orhalt::obligation!("first", "One.");
    orhalt::obligation!("second", "Two.");
    orhalt::obligation!("third", "Three.");
    #[orhalt::satisfies("first", "second", "third")]
    pub fn act() {}
"#;

#[test]
fn two_commands_at_once_lose_no_entry() {
    let project = Project::library("raced", SOURCE);
    sign(&project, &["first"]).exits(0);
    let lock = File::open(project.path("")).unwrap();
    fs4::FileExt::lock(&lock).unwrap();
    // Both have read the file before either may write.
    let waiting = ["second", "third"].map(|name| {
        let mut child = signing(&project, &[name])
            .stderr(Stdio::piped())
            .spawn()
            .unwrap();
        let mut log = BufReader::new(child.stderr.take().unwrap()).lines();
        assert!(log.any(|it| {
            it.unwrap()
                .contains("waiting for the lock on signoffs.toml")
        }));
        (child, log)
    });
    let text = fs::read_to_string(project.path(FILE)).unwrap();
    project.write(FILE, &format!("# Added meanwhile.\n{text}"));
    fs4::FileExt::unlock(&lock).unwrap();
    for (mut child, _log) in waiting {
        assert!(child.wait().unwrap().success());
    }
    let statuses = project.json(&[]).exits(0).statuses();
    assert_eq!(
        statuses,
        ["act first signed", "act second signed", "act third signed"]
    );
    let text = fs::read_to_string(project.path(FILE)).unwrap();
    assert!(text.starts_with("# Added meanwhile.\n"));
}

#[test]
fn a_command_that_is_killed_while_it_writes_loses_no_entry() {
    const LIMIT: usize = 1 << 20;
    let project = Project::library("killed", SOURCE);
    sign(&project, &["first"]).exits(0);
    let text = fs::read_to_string(project.path(FILE)).unwrap();
    let text = format!("\u{feff}# {}\n{text}", "x".repeat(2 * LIMIT)).replace('\n', "\r\n");
    project.write(FILE, &text);

    // The system kills a process as soon as it has written this much of a file.
    let limit = || {
        for (resource, bytes) in [(libc::RLIMIT_FSIZE, LIMIT), (libc::RLIMIT_CORE, 0)] {
            let limit = libc::rlimit {
                rlim_cur: bytes as _,
                rlim_max: bytes as _,
            };
            // SAFETY: the pointer is to a live value.
            unsafe { libc::setrlimit(resource, &limit) };
        }
        // SAFETY: the default action runs no code. A parent may have had the signal ignored.
        unsafe { libc::signal(libc::SIGXFSZ, libc::SIG_DFL) };
        Ok(())
    };
    let mut command = signing(&project, &["second"]);
    // SAFETY: `setrlimit` and `signal` may be called between `fork` and `exec`.
    let status = unsafe { command.pre_exec(limit) }.output().unwrap().status;
    assert_eq!(status.signal(), Some(libc::SIGXFSZ));
    let draft = project.path(".signoffs.toml.new");
    assert_eq!(fs::metadata(&draft).unwrap().len(), LIMIT as u64);
    assert!(fs::read_to_string(project.path(FILE)).unwrap() == text);

    sign(&project, &["third"]).exits(0);
    assert!(!draft.exists());
    let after = fs::read_to_string(project.path(FILE)).unwrap();
    assert!(after.starts_with(&text) && !after.replace("\r\n", "").contains('\n'));
    let statuses = project.json(&[]).statuses();
    assert_eq!(
        statuses,
        ["act first signed", "act second open", "act third signed"]
    );
}
