//! Machines that are made from the text of a policy.

use orhalt_flow::structure;
use orhalt_policy::bind::Machine;
use orhalt_policy::{Sources, enforcements, syntax};

use crate::{expect, told};

/// The triggers of the text are `a`, `b` and so on, in their order.
fn machine(text: &str) -> Machine {
    let library = syntax::parse("test.policy", text, &mut Sources::default()).unwrap();
    enforcements(&library).unwrap().remove(0).machines.remove(0)
}

#[test]
fn a_request_must_be_answered_in_a_loop_that_never_ends() {
    let machine = machine(
        "policy served { events request(id), answer(id); for each id; ltl G(request(id) -> F answer(id)); }
        bind server {
            on call request(id: u32) => request(id);
            on call answer(id: u32) => answer(id);
        }
        enforce served by server then structure;",
    );
    expect("holds", "0 a:y b:y 0 a:n b:n 0", &machine);
    expect("may break", "0 a:? 0", &machine);
    // No value is asked for twice.
    expect("may break", "0 a:n 0 a:y 1 a:n 1", &machine);
}

#[test]
fn a_game_may_wait_for_ever_but_not_exit_with_a_feature_disabled() {
    let machine = machine(
        "policy restored { events disable, enable; ltl G(disable -> F enable); }
        bind phone { on call disable() => disable; on call enable() => enable; }
        enforce restored by phone then structure;",
    );
    expect("holds", "0 a 1 - 1 z 1 b return", &machine);
    let answer = expect("may break", "0 a 1 - 1 b return, 1 exit", &machine);
    assert!(told(&answer).ends_with("the program exits while the policy still waits for `enable`"));
}

#[test]
fn inserted_checks_and_changes_are_judged() {
    let machine = machine(
        "policy friendly { events befriend(name), call(name); regex (befriend(_) | call(_))^w; }
        map guarded {
            befriend(name) -> befriend(name) remember(name);
            call(name) -> may_call(name) call(name) count;
        }
        bind phone {
            counter calls;
            set friends: String;
            on call befriend(name: &str) => befriend(name);
            on call call(name: &str) => call(name);
            check may_call(name) = calls < 1 && friends.contains(name);
            do remember(name) { friends.insert(name); }
            do count { calls += 1; }
        }
        enforce friendly by guarded then phone then structure;",
    );
    assert_eq!(structure::tracked(&machine, 1), [0]);
    expect("holds", "0 a:y b:y return, 0 a:? b:n return", &machine);
    expect("may break", "0 a:y b:y return, 0 a:n b:y return", &machine);
    let answer = expect("breaks", "0 a:y b:y b:n return", &machine);
    assert!(told(&answer).contains("`calls < 1 && friends.contains(name)` may be false"));
}
