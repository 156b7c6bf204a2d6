//! A standard error that is closed, full or locked.

use std::io::{self, ErrorKind, Read, Write};
use std::os::fd::AsRawFd;
use std::os::unix::net::UnixStream;
use std::sync::mpsc;
use std::thread;

use crate::child::{hang, in_child, mark, mark_on_halt, positive};

fn redirect_errors(stream: &impl AsRawFd) {
    // SAFETY: both descriptors are open.
    let result = unsafe { libc::dup2(stream.as_raw_fd(), libc::STDERR_FILENO) };
    assert_eq!(result, libc::STDERR_FILENO);
}

/// Makes standard error a stream that takes nothing more, and returns its other end.
pub fn fill_standard_error(blocks: bool) -> UnixStream {
    let (mut writer, reader) = UnixStream::pair().unwrap();
    writer.set_nonblocking(true).unwrap();
    let full = std::iter::repeat_with(|| writer.write(&[b' '; 512])).find_map(Result::err);
    assert_eq!(full.unwrap().kind(), ErrorKind::WouldBlock);
    writer.set_nonblocking(!blocks).unwrap();
    redirect_errors(&writer);
    reader
}

#[test]
fn it_may_be_closed() {
    let ended = in_child(|| {
        mark_on_halt("hook");
        // SAFETY: nothing owns this descriptor.
        unsafe { libc::close(libc::STDERR_FILENO) };
        positive(0);
    });
    assert_eq!(ended.aborted().marked(&["hook"]).errors, "");
}

#[test]
fn a_broken_pipe_does_not_kill_the_process_before_its_hooks() {
    in_child(|| {
        mark_on_halt("hook");
        redirect_errors(&io::pipe().unwrap().1);
        // SAFETY: the default action runs no code.
        unsafe { libc::signal(libc::SIGPIPE, libc::SIG_DFL) };
        positive(0);
    })
    .aborted()
    .marked(&["hook"]);
}

#[test]
fn it_may_be_full_for_ever() {
    in_child(|| {
        mark_on_halt("hook");
        let _unread = fill_standard_error(true);
        positive(0);
    })
    .aborted()
    .marked(&["hook"]);
}

#[test]
fn the_report_waits_for_room_in_a_stream_that_does_not_block() {
    in_child(|| {
        let mut reader = fill_standard_error(false);
        orhalt::on_halt(move |_| {
            let mut text = Vec::new();
            while !text.ends_with(b"false\n") {
                let mut buffer = [0; 4096];
                let length = reader.read(&mut buffer).unwrap();
                text.extend(&buffer[..length]);
            }
            mark(
                str::from_utf8(&text)
                    .unwrap()
                    .trim()
                    .lines()
                    .next()
                    .unwrap(),
            );
        });
        positive(0);
    })
    .aborted()
    .marked(&["orhalt: halting, obligation \"positive\" was violated"]);
}

#[test]
fn a_stuck_thread_may_hold_its_lock() {
    in_child(|| {
        let (send, locked) = mpsc::channel();
        thread::spawn(move || {
            let _lock = io::stderr().lock();
            send.send(()).unwrap();
            hang()
        });
        locked.recv().unwrap();
        positive(0);
    })
    .halted_by("positive");
}
