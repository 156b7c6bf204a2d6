//! Built with `--cfg orhalt_on_violation="panic"`. The argument chooses what goes wrong.

use std::panic::{self, UnwindSafe};
use std::sync::mpsc;
use std::time::Duration;
use std::{env, thread};

use orhalt::Deadline;

#[orhalt::requires("positive" = |x| *x > 0)]
fn positive(x: i32) -> i32 {
    x
}

/// Marks the first line of the panic that `body` must end in.
fn catch(body: impl FnOnce() + UnwindSafe) {
    let payload = panic::catch_unwind(body).unwrap_err();
    let text = payload.downcast_ref::<String>().map(String::as_str);
    let text = text.or(payload.downcast_ref().copied()).unwrap();
    println!("«{}»", text.lines().next().unwrap());
}

struct OnDrop(fn());

impl Drop for OnDrop {
    fn drop(&mut self) {
        self.0();
    }
}

fn miss_deadlines() {
    static THIRD: Deadline = Deadline::new("third");
    let (send, fired) = mpsc::channel();
    panic::set_hook(Box::new(move |_| {
        if thread::current().name() == Some("orhalt-watchdog") {
            send.send("«watchdog»").unwrap();
        }
    }));
    for name in ["first", "second"] {
        let deadline = Deadline::new(name);
        deadline.arm(Duration::ZERO);
        println!("{}", fired.recv().unwrap());
        catch(|| deadline.cancel());
        deadline.cancel();
    }
    catch(|| {
        THIRD.arm(Duration::ZERO);
        let _guard = OnDrop(|| THIRD.cancel());
        fired.recv().unwrap();
        panic!("unwinding");
    });
}

fn main() {
    orhalt::on_halt(|_| println!("«hook»"));
    match env::args().nth(1).unwrap().as_str() {
        "caught" => {
            orhalt::halt_on_panic();
            catch(|| _ = positive(0));
            catch(|| orhalt::halt("by hand", 7));
            catch(|| panic!("an ordinary panic"));
        }
        "deadline" => miss_deadlines(),
        "unwinding" => catch(|| {
            let _guard = OnDrop(|| _ = positive(0));
            panic!("unwinding");
        }),
        other => unreachable!("{other}"),
    }
}

#[orhalt::test(halts = "positive")]
fn a_violation_passes() {
    positive(0);
}

#[orhalt::test(halts = "positive")]
#[should_panic(expected = "but it ran to its end")]
fn a_swallowed_violation_fails() {
    catch(|| _ = positive(0));
}

#[orhalt::test(halts = "positive")]
#[should_panic(expected = "but it ended with")]
fn an_ordinary_panic_fails() {
    panic!("an ordinary panic");
}

#[cfg(test)]
#[orhalt::requires("small" = |x| *x < 10)]
const fn small(x: u8) -> u8 {
    x
}

#[orhalt::test(halts = "small")]
fn a_const_check_passes() {
    small(10);
}
