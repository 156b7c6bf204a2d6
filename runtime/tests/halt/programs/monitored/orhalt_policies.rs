//! The checkers and monitors of this package's policies.

// Work is done only in a session, and each session ends.
#[rustfmt::skip]
#[allow(dead_code, unused_imports, unused_parens, unused_qualifications, unused_variables)]
#[allow(nonstandard_style, clippy::all, clippy::pedantic, clippy::nursery)]
mod policy_sessions {
    use ::orhalt::monitor;
    use crate::program::{Cells, Device, Seat};

    static MONITOR_sessions: monitor::Global<5> = monitor::Global::new(monitor::Machine::new(
        "policy.sessions",
        "sessions",
        // Each event's names, where allowed and where forbidden, and where it leads from each state.
        &[
            /* 0 */ ("begin", "begin", &[1, monitor::NO, monitor::NO, monitor::NO]),
            /* 1 */ ("login", "login", &[monitor::NO, 2, monitor::NO, monitor::NO]),
            /* 2 */ ("work", "work", &[monitor::NO, monitor::NO, 2, monitor::NO]),
            /* 3 */ ("logout", "logout", &[monitor::NO, monitor::NO, 1, monitor::NO]),
            /* 4 */ ("finish", "finish", &[monitor::NO, 3, monitor::NO, monitor::NO]),
        ],
        // Whether the events may end in each state.
        "nnny",
    ).of(&POLICY));

    static POLICY: monitor::Policy = monitor::Policy::new(at_start, at_exit, finish);

    fn finish() -> monitor::Outcome {
        MONITOR_sessions.finish()?;
        monitor::ok()
    }

    /// Policy `sessions` holds from the start to the exit.
    #[::orhalt::checks("policy.sessions.main")]
    fn in_main() -> monitor::Outcome {
        POLICY.start()
    }

    /// Policy `sessions` allows `login`.
    #[::orhalt::checks("policy.sessions.login")]
    fn on_login() -> monitor::Outcome {
        MONITOR_sessions.step(1, monitor::no_actions)?;
        monitor::ok()
    }

    /// Policy `sessions` allows `work`.
    #[::orhalt::checks("policy.sessions.work")]
    fn on_work() -> monitor::Outcome {
        MONITOR_sessions.step(2, monitor::no_actions)?;
        monitor::ok()
    }

    /// Policy `sessions` allows `logout`.
    #[::orhalt::checks("policy.sessions.logout")]
    fn on_logout() -> monitor::Outcome {
        MONITOR_sessions.step(3, monitor::no_actions)?;
        monitor::ok()
    }

    fn at_start() -> monitor::Outcome {
        MONITOR_sessions.step(0, monitor::no_actions)?;
        monitor::ok()
    }

    fn at_exit() -> monitor::Outcome {
        MONITOR_sessions.step(4, monitor::no_actions)?;
        monitor::ok()
    }

    // Only for analysis.
    fn probe_begin() {
        monitor::probe::event();
    }

    // Only for analysis.
    fn probe_finish() {
        monitor::probe::event();
    }

    // Only for analysis.
    fn probe_login() {
        monitor::probe::event();
    }

    // Only for analysis.
    fn probe_work() {
        monitor::probe::event();
    }

    // Only for analysis.
    fn probe_logout() {
        monitor::probe::event();
    }
}

// Each file that is opened is closed, and none is open at a backup.
#[rustfmt::skip]
#[allow(dead_code, unused_imports, unused_parens, unused_qualifications, unused_variables)]
#[allow(nonstandard_style, clippy::all, clippy::pedantic, clippy::nursery)]
mod policy_files {
    use ::orhalt::monitor;
    use crate::program::{Cells, Device, Seat};

    static MONITOR_files: monitor::Locked<(String,), ()> = monitor::Locked::new(monitor::Machine::new(
        "policy.files",
        "files",
        // Each event's names, where allowed and where forbidden, and where it leads from each state.
        &[
            /* 0 */ ("open(file)", "open(file)", &[1, monitor::NO]),
            /* 1 */ ("read(file)", "read(file)", &[monitor::NO, 1]),
            /* 2 */ ("close(file)", "close(file)", &[monitor::NO, 0]),
            /* 3 */ ("backup", "backup", &[0, monitor::NO]),
        ],
        // Whether the events may end in each state.
        "yn",
    ).of(&POLICY)).for_each(|key, show| {
        show("file", monitor::Show(&key.0).debug());
    });

    static POLICY: monitor::Policy = monitor::Policy::new(at_start, at_exit, finish);

    fn finish() -> monitor::Outcome {
        MONITOR_files.finish()?;
        monitor::ok()
    }

    /// Policy `files` holds from the start to the exit.
    #[::orhalt::checks("policy.files.main")]
    fn in_main() -> monitor::Outcome {
        POLICY.start()
    }

    /// Policy `files` allows `open`.
    #[::orhalt::checks("policy.files.open")]
    fn on_open(name: &str, result: bool) -> monitor::Outcome {
        if result {
            let arguments = (name,);
            MONITOR_files.step_for((monitor::owned(arguments.0),), 0, monitor::no_actions)?;
        }
        monitor::ok()
    }

    /// Policy `files` allows `read`.
    #[::orhalt::checks("policy.files.read")]
    fn on_read(name: &str) -> monitor::Outcome {
        let arguments = (name,);
        MONITOR_files.step_for((monitor::owned(arguments.0),), 1, monitor::no_actions)?;
        monitor::ok()
    }

    /// Policy `files` allows `close`.
    #[::orhalt::checks("policy.files.close")]
    fn on_close(name: &str) -> monitor::Outcome {
        let arguments = (name,);
        MONITOR_files.step_for((monitor::owned(arguments.0),), 2, monitor::no_actions)?;
        monitor::ok()
    }

    /// Policy `files` allows `backup`.
    #[::orhalt::checks("policy.files.backup")]
    fn on_backup() -> monitor::Outcome {
        MONITOR_files.step(3, monitor::no_actions)?;
        monitor::ok()
    }

    fn at_start() -> monitor::Outcome {
        monitor::ok()
    }

    fn at_exit() -> monitor::Outcome {
        monitor::ok()
    }

    // Only for analysis.
    fn probe_open(name: &str, result: bool) {
        if result {
            let arguments = (name,);
            monitor::probe::argument(arguments.0);
            monitor::probe::event();
        }
    }

    // Only for analysis.
    fn probe_read(name: &str) {
        let arguments = (name,);
        monitor::probe::argument(arguments.0);
        monitor::probe::event();
    }

    // Only for analysis.
    fn probe_close(name: &str) {
        let arguments = (name,);
        monitor::probe::argument(arguments.0);
        monitor::probe::event();
    }

    // Only for analysis.
    fn probe_backup() {
        monitor::probe::event();
    }
}

// A thread gives back what it takes.
#[rustfmt::skip]
#[allow(dead_code, unused_imports, unused_parens, unused_qualifications, unused_variables)]
#[allow(nonstandard_style, clippy::all, clippy::pedantic, clippy::nursery)]
mod policy_tools {
    use ::orhalt::monitor;
    use crate::program::{Cells, Device, Seat};

    static MONITOR_tools: monitor::Locked<(), ()> = monitor::Locked::new(monitor::Machine::new(
        "policy.tools",
        "tools",
        // Each event's names, where allowed and where forbidden, and where it leads from each state.
        &[
            /* 0 */ ("take", "take", &[1, monitor::NO]),
            /* 1 */ ("give", "give", &[monitor::NO, 0]),
        ],
        // Whether the events may end in each state.
        "yn",
    ).of(&POLICY)).for_each_thread();

    static POLICY: monitor::Policy = monitor::Policy::new(at_start, at_exit, finish);

    fn finish() -> monitor::Outcome {
        MONITOR_tools.finish()?;
        monitor::ok()
    }

    /// Policy `tools` holds from the start to the exit.
    #[::orhalt::checks("policy.tools.main")]
    fn in_main() -> monitor::Outcome {
        POLICY.start()
    }

    /// Policy `tools` allows `take`.
    #[::orhalt::checks("policy.tools.take")]
    fn on_take() -> monitor::Outcome {
        MONITOR_tools.step(0, monitor::no_actions)?;
        monitor::ok()
    }

    /// Policy `tools` allows `give`.
    #[::orhalt::checks("policy.tools.give")]
    fn on_give() -> monitor::Outcome {
        MONITOR_tools.step(1, monitor::no_actions)?;
        monitor::ok()
    }

    fn at_start() -> monitor::Outcome {
        monitor::ok()
    }

    fn at_exit() -> monitor::Outcome {
        monitor::ok()
    }

    // Only for analysis.
    fn probe_take() {
        monitor::probe::event();
    }

    // Only for analysis.
    fn probe_give() {
        monitor::probe::event();
    }
}

// No user takes the same seat twice.
#[rustfmt::skip]
#[allow(dead_code, unused_imports, unused_parens, unused_qualifications, unused_variables)]
#[allow(nonstandard_style, clippy::all, clippy::pedantic, clippy::nursery)]
mod policy_seats {
    use ::orhalt::monitor;
    use crate::program::{Cells, Device, Seat};

    static MONITOR_seats: monitor::Locked<(String, Seat), ()> = monitor::Locked::new(monitor::Machine::new(
        "policy.seats",
        "seats",
        // Each event's names, where allowed and where forbidden, and where it leads from each state.
        &[
            /* 0 */ ("sit(user, seat)", "sit(user, seat)", &[1, monitor::NO]),
        ],
        // Whether the events may end in each state.
        "yy",
    )).for_each(|key, show| {
        show("user", monitor::Show(&key.0).debug());
        show("seat", monitor::Show(&key.1).debug());
    });

    /// Policy `seats` allows `sit`.
    #[::orhalt::checks("policy.seats.sit")]
    fn on_sit(user: &str, seat: Seat) -> monitor::Outcome {
        let arguments = (user, &seat);
        MONITOR_seats.step_for((monitor::owned(arguments.0), monitor::owned(arguments.1)), 0, monitor::no_actions)?;
        monitor::ok()
    }

    // Only for analysis.
    fn probe_sit(user: &str, seat: Seat) {
        let arguments = (user, &seat);
        monitor::probe::argument(arguments.0);
        monitor::probe::argument(arguments.1);
        monitor::probe::event();
    }
}

// Only friends are called, and there are at most two.
#[rustfmt::skip]
#[allow(dead_code, unused_imports, unused_parens, unused_qualifications, unused_variables)]
#[allow(nonstandard_style, clippy::all, clippy::pedantic, clippy::nursery)]
mod policy_friends {
    use ::orhalt::monitor;
    use crate::program::{Cells, Device, Seat};

    #[derive(Default)]
    struct Memory_friends {
        counter_added: u64,
        set_known: monitor::Set<String>,
    }

    static MONITOR_friends: monitor::Locked<(), Memory_friends> = monitor::Locked::new(monitor::Machine::new(
        "policy.friends",
        "friends",
        // Each event's names, where allowed and where forbidden, and where it leads from each state.
        &[
            /* 0 */ ("add(_)", "add(_)", &[0]),
            /* 1 */ ("remove(_)", "remove(_)", &[0]),
            /* 2 */ ("call(_)", "call(_)", &[0]),
        ],
        // Whether the events may end in each state.
        "y",
    ));

    /// Policy `friends` allows `add`.
    #[::orhalt::checks("policy.friends.add")]
    fn on_add(name: &str) -> monitor::Outcome {
        let arguments = (name,);
        MONITOR_friends.step(0, |memory| {
            monitor::check(memory.counter_added < 2, "has_room = added < 2")?;
            memory.counter_added = memory.counter_added.saturating_add(1);
            memory.set_known.insert(arguments.0);
            monitor::ok()
        })?;
        monitor::ok()
    }

    /// Policy `friends` allows `remove`.
    #[::orhalt::checks("policy.friends.remove")]
    fn on_remove(name: &str) -> monitor::Outcome {
        let arguments = (name,);
        MONITOR_friends.step(1, |memory| {
            memory.counter_added = memory.counter_added.saturating_sub(1);
            memory.set_known.remove(arguments.0);
            monitor::ok()
        })?;
        monitor::ok()
    }

    /// Policy `friends` allows `call`.
    #[::orhalt::checks("policy.friends.call")]
    fn on_call(name: &str) -> monitor::Outcome {
        let arguments = (name,);
        let holds_0 = { let name = arguments.0; name.is_empty() };
        let holds_1 = !holds_0 && ({ let name = arguments.0; name.as_bytes()[0] != b'!' });
        MONITOR_friends.step(2, |memory| {
            monitor::check(holds_0 || (holds_1 && memory.set_known.contains(arguments.0)), "is_known = name.is_empty() || (name.as_bytes()[0] != b'!' && known.contains(name))")?;
            monitor::ok()
        })?;
        monitor::ok()
    }

    // Only for analysis.
    fn probe_add(name: &str) {
        let arguments = (name,);
        monitor::probe::argument(arguments.0);
        monitor::probe::event();
    }

    // Only for analysis.
    fn probe_remove(name: &str) {
        let arguments = (name,);
        monitor::probe::argument(arguments.0);
        monitor::probe::event();
    }

    // Only for analysis.
    fn probe_call(name: &str) {
        let arguments = (name,);
        monitor::probe::argument(arguments.0);
        monitor::probe::fact({ let name = arguments.0; name.is_empty() });
        monitor::probe::fact({ let name = arguments.0; name.as_bytes()[0] != b'!' });
        monitor::probe::event();
    }
}

// The alarm is never switched off.
#[rustfmt::skip]
#[allow(dead_code, unused_imports, unused_parens, unused_qualifications, unused_variables)]
#[allow(nonstandard_style, clippy::all, clippy::pedantic, clippy::nursery)]
mod policy_alarm {
    use ::orhalt::monitor;
    use crate::program::{Cells, Device, Seat};

    static MONITOR_alarm: monitor::Global<2> = monitor::Global::new(monitor::Machine::new(
        "policy.alarm",
        "alarm",
        // Each event's names, where allowed and where forbidden, and where it leads from each state.
        &[
            /* 0 */ ("off(Alarm)", "off(Alarm)", &[monitor::NO]),
            /* 1 */ ("off(_)", "off(_)", &[0]),
        ],
        // Whether the events may end in each state.
        "y",
    ));

    /// Policy `alarm` allows `off`.
    #[::orhalt::checks("policy.alarm.off")]
    fn on_off(device: &Device) -> monitor::Outcome {
        let arguments = (device,);
        if *arguments.0 == Device::Alarm {
            MONITOR_alarm.step(0, monitor::no_actions)?;
        } else {
            MONITOR_alarm.step(1, monitor::no_actions)?;
        }
        monitor::ok()
    }

    // Only for analysis.
    fn probe_off(device: &Device) {
        let arguments = (device,);
        monitor::probe::argument(arguments.0);
        monitor::probe::fact(*arguments.0 == Device::Alarm);
        monitor::probe::event();
    }
}

// Each access is in bounds.
#[rustfmt::skip]
#[allow(dead_code, unused_imports, unused_parens, unused_qualifications, unused_variables)]
#[allow(nonstandard_style, clippy::all, clippy::pedantic, clippy::nursery)]
mod policy_writes {
    use ::orhalt::monitor as monitor_;
    use crate::program::{Cells, Device, Seat};

    static MONITOR_writes: monitor_::Global<1> = monitor_::Global::new(monitor_::Machine::new(
        "policy.writes",
        "writes",
        // Each event's names, where allowed and where forbidden, and where it leads from each state.
        &[
            /* 0 */ ("access(_, _)", "access(_, _)", &[0]),
        ],
        // Whether the events may end in each state.
        "y",
    ));

    /// The check `in_bounds` holds: `*at < monitor.len()`.
    #[::orhalt::checks("policy.writes.access.in_bounds")]
    fn check_access_0(old_self: &Cells, arguments: usize) -> bool {
        !!old_self.is_growing || {
            let arguments_ = (&old_self.items, &arguments);
            let holds = { let monitor = arguments_.0; let at = arguments_.1; *at < monitor.len() };
            holds
        }
    }

    /// Policy `writes` allows `access`.
    #[::orhalt::checks("policy.writes.access")]
    fn on_access(old_self: &Cells, arguments: usize) -> monitor_::Outcome {
        if !old_self.is_growing {
            MONITOR_writes.step(0, monitor_::no_actions)?;
        }
        monitor_::ok()
    }

    // Only for analysis.
    fn probe_access(old_self: &Cells, arguments: usize) {
        if !old_self.is_growing {
            let arguments_ = (&old_self.items, &arguments);
            monitor_::probe::argument(arguments_.0);
            monitor_::probe::argument(arguments_.1);
            monitor_::probe::fact({ let monitor = arguments_.0; let at = arguments_.1; *at < monitor.len() });
            monitor_::probe::event();
        }
    }
}

#[rustfmt::skip]
#[allow(dead_code, unused_imports, unused_parens, unused_qualifications, unused_variables)]
#[allow(nonstandard_style, clippy::all, clippy::pedantic, clippy::nursery)]
mod policy_reads {
    use ::orhalt::monitor as monitor_;
    use crate::program::{Cells, Device, Seat};

    /// The check `in_bounds` holds: `*at < monitor.len()`.
    #[::orhalt::defines("policy.reads.peek.in_bounds")]
    fn define_peek_0(old_self: &Cells, at: usize) -> bool {
        let arguments = (&old_self.items, &at);
        let holds = { let monitor = arguments.0; let at = arguments.1; *at < monitor.len() };
        holds
    }

    #[::orhalt::checks("policy.reads.peek.in_bounds")]
    fn check_peek_0() -> bool { true }

    /// Marks `peek` for the analysis of policy `reads`.
    #[::orhalt::checks("policy.reads.peek")]
    fn on_peek(old_self: &Cells, at: usize) -> bool { true }

    // Only for analysis.
    fn probe_peek(old_self: &Cells, at: usize) {
        let arguments = (&old_self.items, &at);
        monitor_::probe::argument(arguments.0);
        monitor_::probe::argument(arguments.1);
        monitor_::probe::fact({ let monitor = arguments.0; let at = arguments.1; *at < monitor.len() });
        monitor_::probe::event();
    }
}

// Its table is large enough to be packed.
#[rustfmt::skip]
#[allow(dead_code, unused_imports, unused_parens, unused_qualifications, unused_variables)]
#[allow(nonstandard_style, clippy::all, clippy::pedantic, clippy::nursery)]
mod policy_quota {
    use ::orhalt::monitor;
    use crate::program::{Cells, Device, Seat};

    static MONITOR_quota: monitor::Global<1> = monitor::Global::new(monitor::Machine::new(
        "policy.quota",
        "quota",
        // Each event's names, where allowed and where forbidden, and where it leads from each state.
        &[
            /* 0 */ ("print", "print", &monitor::packed::<301>(b"\x01\x00\x02\x00\x03\x00\x04\x00\x05\x00\x06\x00\x07\x00\x08\x00\x09\x00\x0a\x00\x0b\x00\x0c\x00\x0d\x00\x0e\x00\x0f\x00\x10\x00\x11\x00\x12\x00\x13\x00\x14\x00\x15\x00\x16\x00\x17\x00\x18\x00\x19\x00\x1a\x00\x1b\x00\x1c\x00\x1d\x00\x1e\x00\x1f\x00\x20\x00\x21\x00\x22\x00\x23\x00\x24\x00\x25\x00\x26\x00\x27\x00\x28\x00\x29\x00\x2a\x00\x2b\x00\x2c\x00\x2d\x00\x2e\x00\x2f\x00\x30\x00\x31\x00\x32\x00\x33\x00\x34\x00\x35\x00\x36\x00\x37\x00\x38\x00\x39\x00\x3a\x00\x3b\x00\x3c\x00\x3d\x00\x3e\x00\x3f\x00\x40\x00\x41\x00\x42\x00\x43\x00\x44\x00\x45\x00\x46\x00\x47\x00\x48\x00\x49\x00\x4a\x00\x4b\x00\x4c\x00\x4d\x00\x4e\x00\x4f\x00\x50\x00\x51\x00\x52\x00\x53\x00\x54\x00\x55\x00\x56\x00\x57\x00\x58\x00\x59\x00\x5a\x00\x5b\x00\x5c\x00\x5d\x00\x5e\x00\x5f\x00\x60\x00\x61\x00\x62\x00\x63\x00\x64\x00\x65\x00\x66\x00\x67\x00\x68\x00\x69\x00\x6a\x00\x6b\x00\x6c\x00\x6d\x00\x6e\x00\x6f\x00\x70\x00\x71\x00\x72\x00\x73\x00\x74\x00\x75\x00\x76\x00\x77\x00\x78\x00\x79\x00\x7a\x00\x7b\x00\x7c\x00\x7d\x00\x7e\x00\x7f\x00\x80\x00\x81\x00\x82\x00\x83\x00\x84\x00\x85\x00\x86\x00\x87\x00\x88\x00\x89\x00\x8a\x00\x8b\x00\x8c\x00\x8d\x00\x8e\x00\x8f\x00\x90\x00\x91\x00\x92\x00\x93\x00\x94\x00\x95\x00\x96\x00\x97\x00\x98\x00\x99\x00\x9a\x00\x9b\x00\x9c\x00\x9d\x00\x9e\x00\x9f\x00\xa0\x00\xa1\x00\xa2\x00\xa3\x00\xa4\x00\xa5\x00\xa6\x00\xa7\x00\xa8\x00\xa9\x00\xaa\x00\xab\x00\xac\x00\xad\x00\xae\x00\xaf\x00\xb0\x00\xb1\x00\xb2\x00\xb3\x00\xb4\x00\xb5\x00\xb6\x00\xb7\x00\xb8\x00\xb9\x00\xba\x00\xbb\x00\xbc\x00\xbd\x00\xbe\x00\xbf\x00\xc0\x00\xc1\x00\xc2\x00\xc3\x00\xc4\x00\xc5\x00\xc6\x00\xc7\x00\xc8\x00\xc9\x00\xca\x00\xcb\x00\xcc\x00\xcd\x00\xce\x00\xcf\x00\xd0\x00\xd1\x00\xd2\x00\xd3\x00\xd4\x00\xd5\x00\xd6\x00\xd7\x00\xd8\x00\xd9\x00\xda\x00\xdb\x00\xdc\x00\xdd\x00\xde\x00\xdf\x00\xe0\x00\xe1\x00\xe2\x00\xe3\x00\xe4\x00\xe5\x00\xe6\x00\xe7\x00\xe8\x00\xe9\x00\xea\x00\xeb\x00\xec\x00\xed\x00\xee\x00\xef\x00\xf0\x00\xf1\x00\xf2\x00\xf3\x00\xf4\x00\xf5\x00\xf6\x00\xf7\x00\xf8\x00\xf9\x00\xfa\x00\xfb\x00\xfc\x00\xfd\x00\xfe\x00\xff\x00\x00\x01\x01\x01\x02\x01\x03\x01\x04\x01\x05\x01\x06\x01\x07\x01\x08\x01\x09\x01\x0a\x01\x0b\x01\x0c\x01\x0d\x01\x0e\x01\x0f\x01\x10\x01\x11\x01\x12\x01\x13\x01\x14\x01\x15\x01\x16\x01\x17\x01\x18\x01\x19\x01\x1a\x01\x1b\x01\x1c\x01\x1d\x01\x1e\x01\x1f\x01\x20\x01\x21\x01\x22\x01\x23\x01\x24\x01\x25\x01\x26\x01\x27\x01\x28\x01\x29\x01\x2a\x01\x2b\x01\x2c\x01\xff\xff")),
        ],
        // Whether the events may end in each state.
        "yyyyyyyyyyyyyyyyyyyyyyyyyyyyyyyyyyyyyyyyyyyyyyyyyyyyyyyyyyyyyyyyyyyyyyyyyyyyyyyyyyyyyyyyyyyyyyyyyyyyyyyyyyyyyyyyyyyyyyyyyyyyyyyyyyyyyyyyyyyyyyyyyyyyyyyyyyyyyyyyyyyyyyyyyyyyyyyyyyyyyyyyyyyyyyyyyyyyyyyyyyyyyyyyyyyyyyyyyyyyyyyyyyyyyyyyyyyyyyyyyyyyyyyyyyyyyyyyyyyyyyyyyyyyyyyyyyyyyyyyyyyyyyyyyyyyyyyyyyyyy",
    ));

    /// Policy `quota` allows `print`.
    #[::orhalt::checks("policy.quota.print")]
    fn on_print() -> monitor::Outcome {
        MONITOR_quota.step(0, monitor::no_actions)?;
        monitor::ok()
    }

    // Only for analysis.
    fn probe_print() {
        monitor::probe::event();
    }
}

// A run may read the secret or send, but not both.
#[rustfmt::skip]
#[allow(dead_code, unused_imports, unused_parens, unused_qualifications, unused_variables)]
#[allow(nonstandard_style, clippy::all, clippy::pedantic, clippy::nursery)]
mod policy_wall {
    use ::orhalt::monitor;
    use crate::program::{Cells, Device, Seat};

    fn excuses_no_secret() -> bool { MONITOR_no_send.holds() }

    static MONITOR_no_secret: monitor::Global<1> = monitor::Global::new(monitor::Machine::new(
        "policy.wall",
        "no_secret",
        // Each event's names, where allowed and where forbidden, and where it leads from each state.
        &[
            /* 0 */ ("secret", "secret", &[monitor::NO]),
        ],
        // Whether the events may end in each state.
        "y",
    ).unless(excuses_no_secret));

    fn excuses_no_send() -> bool { MONITOR_no_secret.holds() }

    static MONITOR_no_send: monitor::Global<1> = monitor::Global::new(monitor::Machine::new(
        "policy.wall",
        "no_send",
        // Each event's names, where allowed and where forbidden, and where it leads from each state.
        &[
            /* 0 */ ("send", "send", &[monitor::NO]),
        ],
        // Whether the events may end in each state.
        "y",
    ).unless(excuses_no_send));

    /// Policy `wall` allows `secret`.
    #[::orhalt::checks("policy.wall.secret")]
    fn on_secret() -> monitor::Outcome {
        MONITOR_no_secret.step(0, monitor::no_actions)?;
        monitor::ok()
    }

    /// Policy `wall` allows `send`.
    #[::orhalt::checks("policy.wall.send")]
    fn on_send() -> monitor::Outcome {
        MONITOR_no_send.step(0, monitor::no_actions)?;
        monitor::ok()
    }

    // Only for analysis.
    fn probe_secret() {
        monitor::probe::event();
    }

    // Only for analysis.
    fn probe_send() {
        monitor::probe::event();
    }
}
