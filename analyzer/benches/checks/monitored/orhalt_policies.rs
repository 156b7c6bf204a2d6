//! The checkers and monitors of this package's policies.

#[rustfmt::skip]
#[allow(dead_code, unused_imports, unused_parens, unused_qualifications, unused_variables)]
#[allow(nonstandard_style, clippy::all, clippy::pedantic, clippy::nursery)]
mod policy_global {
    use ::orhalt::monitor;

    static MONITOR_global: monitor::Global<2> = monitor::Global::new(monitor::Machine::new(
        "policy.global",
        "global",
        // Each event's names, where allowed and where forbidden, and where it leads from each state.
        &[
            /* 0 */ ("begin", "begin", &[1, monitor::NO]),
            /* 1 */ ("end", "end", &[monitor::NO, 0]),
        ],
        // Whether the events may end in each state.
        "yn",
    ).of(&POLICY));

    static POLICY: monitor::Policy = monitor::Policy::new(at_start, at_exit, finish);

    fn finish() -> monitor::Outcome {
        MONITOR_global.finish()?;
        monitor::ok()
    }

    /// Policy `global` holds from the start to the exit.
    #[::orhalt::checks("policy.global.main")]
    fn in_main() -> monitor::Outcome {
        POLICY.start()
    }

    /// Policy `global` allows `begin`.
    #[::orhalt::checks("policy.global.begin")]
    fn on_begin() -> monitor::Outcome {
        MONITOR_global.step(0, monitor::no_actions)?;
        monitor::ok()
    }

    /// Policy `global` allows `end`.
    #[::orhalt::checks("policy.global.end")]
    fn on_end() -> monitor::Outcome {
        MONITOR_global.step(1, monitor::no_actions)?;
        monitor::ok()
    }

    fn at_start() -> monitor::Outcome {
        monitor::ok()
    }

    fn at_exit() -> monitor::Outcome {
        monitor::ok()
    }

    // Only for analysis.
    fn probe_begin() {
        monitor::probe::event();
    }

    // Only for analysis.
    fn probe_end() {
        monitor::probe::event();
    }
}

#[rustfmt::skip]
#[allow(dead_code, unused_imports, unused_parens, unused_qualifications, unused_variables)]
#[allow(nonstandard_style, clippy::all, clippy::pedantic, clippy::nursery)]
mod policy_wide {
    use ::orhalt::monitor;

    static MONITOR_wide: monitor::Global<11> = monitor::Global::new(monitor::Machine::new(
        "policy.wide",
        "wide",
        // Each event's names, where allowed and where forbidden, and where it leads from each state.
        &[
            /* 0 */ ("ask", "ask", &[1, monitor::NO, monitor::NO, monitor::NO, monitor::NO, monitor::NO, monitor::NO, monitor::NO, monitor::NO, monitor::NO]),
            /* 1 */ ("answer", "answer", &[monitor::NO, 0, monitor::NO, monitor::NO, monitor::NO, monitor::NO, monitor::NO, monitor::NO, monitor::NO, monitor::NO]),
            /* 2 */ ("a", "a", &[monitor::NO, 2, monitor::NO, monitor::NO, monitor::NO, monitor::NO, monitor::NO, monitor::NO, monitor::NO, monitor::NO]),
            /* 3 */ ("b", "b", &[monitor::NO, monitor::NO, 3, monitor::NO, monitor::NO, monitor::NO, monitor::NO, monitor::NO, monitor::NO, monitor::NO]),
            /* 4 */ ("c", "c", &[monitor::NO, monitor::NO, monitor::NO, 4, monitor::NO, monitor::NO, monitor::NO, monitor::NO, monitor::NO, monitor::NO]),
            /* 5 */ ("d", "d", &[monitor::NO, monitor::NO, monitor::NO, monitor::NO, 5, monitor::NO, monitor::NO, monitor::NO, monitor::NO, monitor::NO]),
            /* 6 */ ("e", "e", &[monitor::NO, monitor::NO, monitor::NO, monitor::NO, monitor::NO, 6, monitor::NO, monitor::NO, monitor::NO, monitor::NO]),
            /* 7 */ ("f", "f", &[monitor::NO, monitor::NO, monitor::NO, monitor::NO, monitor::NO, monitor::NO, 7, monitor::NO, monitor::NO, monitor::NO]),
            /* 8 */ ("g", "g", &[monitor::NO, monitor::NO, monitor::NO, monitor::NO, monitor::NO, monitor::NO, monitor::NO, 8, monitor::NO, monitor::NO]),
            /* 9 */ ("h", "h", &[monitor::NO, monitor::NO, monitor::NO, monitor::NO, monitor::NO, monitor::NO, monitor::NO, monitor::NO, 9, monitor::NO]),
            /* 10 */ ("i", "i", &[monitor::NO, monitor::NO, monitor::NO, monitor::NO, monitor::NO, monitor::NO, monitor::NO, monitor::NO, monitor::NO, 0]),
        ],
        // Whether the events may end in each state.
        "ynnnnnnnnn",
    ).of(&POLICY));

    static POLICY: monitor::Policy = monitor::Policy::new(at_start, at_exit, finish);

    fn finish() -> monitor::Outcome {
        MONITOR_wide.finish()?;
        monitor::ok()
    }

    /// Policy `wide` holds from the start to the exit.
    #[::orhalt::checks("policy.wide.main")]
    fn in_main() -> monitor::Outcome {
        POLICY.start()
    }

    /// Policy `wide` allows `ask`.
    #[::orhalt::checks("policy.wide.ask")]
    fn on_ask() -> monitor::Outcome {
        MONITOR_wide.step(0, monitor::no_actions)?;
        monitor::ok()
    }

    /// Policy `wide` allows `answer`.
    #[::orhalt::checks("policy.wide.answer")]
    fn on_answer() -> monitor::Outcome {
        MONITOR_wide.step(1, monitor::no_actions)?;
        monitor::ok()
    }

    /// Policy `wide` allows `a`.
    #[::orhalt::checks("policy.wide.a")]
    fn on_a() -> monitor::Outcome {
        MONITOR_wide.step(2, monitor::no_actions)?;
        monitor::ok()
    }

    /// Policy `wide` allows `b`.
    #[::orhalt::checks("policy.wide.b")]
    fn on_b() -> monitor::Outcome {
        MONITOR_wide.step(3, monitor::no_actions)?;
        monitor::ok()
    }

    /// Policy `wide` allows `c`.
    #[::orhalt::checks("policy.wide.c")]
    fn on_c() -> monitor::Outcome {
        MONITOR_wide.step(4, monitor::no_actions)?;
        monitor::ok()
    }

    /// Policy `wide` allows `d`.
    #[::orhalt::checks("policy.wide.d")]
    fn on_d() -> monitor::Outcome {
        MONITOR_wide.step(5, monitor::no_actions)?;
        monitor::ok()
    }

    /// Policy `wide` allows `e`.
    #[::orhalt::checks("policy.wide.e")]
    fn on_e() -> monitor::Outcome {
        MONITOR_wide.step(6, monitor::no_actions)?;
        monitor::ok()
    }

    /// Policy `wide` allows `f`.
    #[::orhalt::checks("policy.wide.f")]
    fn on_f() -> monitor::Outcome {
        MONITOR_wide.step(7, monitor::no_actions)?;
        monitor::ok()
    }

    /// Policy `wide` allows `g`.
    #[::orhalt::checks("policy.wide.g")]
    fn on_g() -> monitor::Outcome {
        MONITOR_wide.step(8, monitor::no_actions)?;
        monitor::ok()
    }

    /// Policy `wide` allows `h`.
    #[::orhalt::checks("policy.wide.h")]
    fn on_h() -> monitor::Outcome {
        MONITOR_wide.step(9, monitor::no_actions)?;
        monitor::ok()
    }

    /// Policy `wide` allows `i`.
    #[::orhalt::checks("policy.wide.i")]
    fn on_i() -> monitor::Outcome {
        MONITOR_wide.step(10, monitor::no_actions)?;
        monitor::ok()
    }

    fn at_start() -> monitor::Outcome {
        monitor::ok()
    }

    fn at_exit() -> monitor::Outcome {
        monitor::ok()
    }

    // Only for analysis.
    fn probe_ask() {
        monitor::probe::event();
    }

    // Only for analysis.
    fn probe_answer() {
        monitor::probe::event();
    }

    // Only for analysis.
    fn probe_a() {
        monitor::probe::event();
    }

    // Only for analysis.
    fn probe_b() {
        monitor::probe::event();
    }

    // Only for analysis.
    fn probe_c() {
        monitor::probe::event();
    }

    // Only for analysis.
    fn probe_d() {
        monitor::probe::event();
    }

    // Only for analysis.
    fn probe_e() {
        monitor::probe::event();
    }

    // Only for analysis.
    fn probe_f() {
        monitor::probe::event();
    }

    // Only for analysis.
    fn probe_g() {
        monitor::probe::event();
    }

    // Only for analysis.
    fn probe_h() {
        monitor::probe::event();
    }

    // Only for analysis.
    fn probe_i() {
        monitor::probe::event();
    }
}

#[rustfmt::skip]
#[allow(dead_code, unused_imports, unused_parens, unused_qualifications, unused_variables)]
#[allow(nonstandard_style, clippy::all, clippy::pedantic, clippy::nursery)]
mod policy_counted {
    use ::orhalt::monitor;

    #[derive(Default)]
    struct Memory_counted {
        counter_inside: u64,
    }

    static MONITOR_counted: monitor::Locked<(), Memory_counted> = monitor::Locked::new(monitor::Machine::new(
        "policy.counted",
        "counted",
        // Each event's names, where allowed and where forbidden, and where it leads from each state.
        &[
            /* 0 */ ("enter", "enter", &[0]),
            /* 1 */ ("leave", "leave", &[0]),
        ],
        // Whether the events may end in each state.
        "y",
    ));

    /// Policy `counted` allows `enter`.
    #[::orhalt::checks("policy.counted.enter")]
    fn on_enter() -> monitor::Outcome {
        MONITOR_counted.step(0, |memory| {
            monitor::check(memory.counter_inside < 10, "has_room = inside < 10")?;
            memory.counter_inside = memory.counter_inside.saturating_add(1);
            monitor::ok()
        })?;
        monitor::ok()
    }

    /// Policy `counted` allows `leave`.
    #[::orhalt::checks("policy.counted.leave")]
    fn on_leave() -> monitor::Outcome {
        MONITOR_counted.step(1, |memory| {
            memory.counter_inside = memory.counter_inside.saturating_sub(1);
            monitor::ok()
        })?;
        monitor::ok()
    }

    // Only for analysis.
    fn probe_enter() {
        monitor::probe::event();
    }

    // Only for analysis.
    fn probe_leave() {
        monitor::probe::event();
    }
}

#[rustfmt::skip]
#[allow(dead_code, unused_imports, unused_parens, unused_qualifications, unused_variables)]
#[allow(nonstandard_style, clippy::all, clippy::pedantic, clippy::nursery)]
mod policy_threads {
    use ::orhalt::monitor;

    static MONITOR_threads: monitor::Locked<(), ()> = monitor::Locked::new(monitor::Machine::new(
        "policy.threads",
        "threads",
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
        MONITOR_threads.finish()?;
        monitor::ok()
    }

    /// Policy `threads` holds from the start to the exit.
    #[::orhalt::checks("policy.threads.main")]
    fn in_main() -> monitor::Outcome {
        POLICY.start()
    }

    /// Policy `threads` allows `take`.
    #[::orhalt::checks("policy.threads.take")]
    fn on_take() -> monitor::Outcome {
        MONITOR_threads.step(0, monitor::no_actions)?;
        monitor::ok()
    }

    /// Policy `threads` allows `give`.
    #[::orhalt::checks("policy.threads.give")]
    fn on_give() -> monitor::Outcome {
        MONITOR_threads.step(1, monitor::no_actions)?;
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

#[rustfmt::skip]
#[allow(dead_code, unused_imports, unused_parens, unused_qualifications, unused_variables)]
#[allow(nonstandard_style, clippy::all, clippy::pedantic, clippy::nursery)]
mod policy_values {
    use ::orhalt::monitor;

    static MONITOR_values: monitor::Locked<(u64,), ()> = monitor::Locked::new(monitor::Machine::new(
        "policy.values",
        "values",
        // Each event's names, where allowed and where forbidden, and where it leads from each state.
        &[
            /* 0 */ ("open(file)", "open(file)", &[1, monitor::NO]),
            /* 1 */ ("close(file)", "close(file)", &[monitor::NO, 0]),
        ],
        // Whether the events may end in each state.
        "yn",
    ).of(&POLICY)).for_each(|key, show| {
        show("file", monitor::Show(&key.0).debug());
    });

    static POLICY: monitor::Policy = monitor::Policy::new(at_start, at_exit, finish);

    fn finish() -> monitor::Outcome {
        MONITOR_values.finish()?;
        monitor::ok()
    }

    /// Policy `values` holds from the start to the exit.
    #[::orhalt::checks("policy.values.main")]
    fn in_main() -> monitor::Outcome {
        POLICY.start()
    }

    /// Policy `values` allows `open`.
    #[::orhalt::checks("policy.values.open")]
    fn on_open(file: u64) -> monitor::Outcome {
        let arguments = (&file,);
        MONITOR_values.step_for((monitor::owned(arguments.0),), 0, monitor::no_actions)?;
        monitor::ok()
    }

    /// Policy `values` allows `close`.
    #[::orhalt::checks("policy.values.close")]
    fn on_close(file: u64) -> monitor::Outcome {
        let arguments = (&file,);
        MONITOR_values.step_for((monitor::owned(arguments.0),), 1, monitor::no_actions)?;
        monitor::ok()
    }

    fn at_start() -> monitor::Outcome {
        monitor::ok()
    }

    fn at_exit() -> monitor::Outcome {
        monitor::ok()
    }

    // Only for analysis.
    fn probe_open(file: u64) {
        let arguments = (&file,);
        monitor::probe::argument(arguments.0);
        monitor::probe::event();
    }

    // Only for analysis.
    fn probe_close(file: u64) {
        let arguments = (&file,);
        monitor::probe::argument(arguments.0);
        monitor::probe::event();
    }
}
