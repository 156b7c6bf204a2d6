//! The three case studies of the thesis, down to their machines.

use crate::{allows, cases, lower};

#[test]
fn memory_as_an_array_and_a_stack() {
    let enforcement = lower(
        r#"policy memory { events safe, not_safe; regex safe^w; }
        map reads { safe -> safe_read; not_safe -> read(a, i); }
        map writes { safe -> safe_write; not_safe -> write(a, i); }
        map checked {
            safe_read -> check_read(a, i) read(a, i);
            safe_write -> check_write(a, i) write(a, i);
        }
        map array { check_read(a, i) -> within(a, i); check_write(a, i) -> within(a, i); }
        map stack {
            check_read(a, i) -> nothing;
            read(a, i) -> nothing;
            check_write(a, i) write(a, i) -> not_full(a) push(a) | not_empty(a) pop(a);
            write(a, i) -> push(a) | pop(a);
        }
        bind program {
            on call Array::get(self: &Array, at: usize) => read(self, at);
            on call Array::set(self: &Array, at: usize) => write(self, at);
            on call Stack::push(self: &Stack) => push(self);
            on call Stack::pop(self: &Stack) => pop(self);
            check within(a, i) = *i < a.len();
            check not_full(a) = !a.is_full();
            check not_empty(a) = !a.is_empty();
        }
        enforce memory by reads shuffle writes then checked then BOTH(array, stack)
            then program then BOTH(monitor, prover);"#,
    );
    assert_eq!(
        (enforcement.machines.len(), enforcement.goals.leaves().len()),
        (2, 4)
    );
    assert_eq!(
        cases(&enforcement, 0),
        [
            "read [] read(_, _): within(a=#0 i=#1)",
            "write [] write(_, _): within(a=#0 i=#1)"
        ]
    );
    assert_eq!(
        cases(&enforcement, 1),
        [
            "push [] push(_): not_full(a=#0)",
            "pop [] pop(_): not_empty(a=#0)"
        ]
    );
    for machine in &enforcement.machines {
        assert_eq!(machine.table.next, [[Some(0), Some(0)]]);
        let meaning = &machine.letters[0];
        assert_eq!(
            (&*meaning.allowed_as, &*meaning.forbidden_as),
            ("safe", "not_safe")
        );
    }
}

#[test]
fn the_bank() {
    let enforcement = lower(
        "policy bank { events atomic, not_atomic; for each thread; regex atomic^w; }
        map credits { atomic -> atomic_credit; not_atomic -> credit; }
        map debits { atomic -> atomic_debit; not_atomic -> debit; }
        map locked { atomic_credit -> p credit v; atomic_debit -> p debit v; }
        bind ledger {
            on lock LEDGER => p;
            on unlock LEDGER => v;
            on call Account::credit => credit;
            on call Account::debit => debit;
        }
        enforce bank by credits shuffle debits then locked then ledger then structure;",
    );
    let machine = &enforcement.machines[0];
    assert!(machine.is_per_thread && !machine.is_monitored);
    assert!(allows(machine, &["p", "debit", "v", "p", "credit", "v"]));
    assert!(!allows(machine, &["p", "debit", "v", "credit"]));
    assert!(!allows(machine, &["p", "debit"]));
}

/// The one language that the thesis gives for P1 to P7 together.
#[test]
fn millionaire() {
    let enforcement = lower(
        r#"policy quiz {
            events init, add, change, delete, check_search, search, check_call, call;
            events disable(feature), enable(feature), exit;
            regex (
                init (disable(Msg) disable(Tel) | disable(Tel) disable(Msg))
                (add | check_search search | enable(Tel) check_call call disable(Tel))*
                (enable(Msg) enable(Tel) | enable(Tel) enable(Msg)) exit
            )^w;
        }
        map names {
            add -> add(n);
            search -> search(n);
            call -> call(n);
            check_search -> stored(n);
            check_call -> may_call(n);
            check_search search -> stored(n) search(n);
            check_call call -> may_call(n) count call(n);
        }
        map records { add(n) -> may_add(n) add(n) store(n); }
        bind phone {
            value Msg = Feature::Message;
            value Tel = Feature::Telephone;
            counter added;
            counter called;
            set friends: String;
            on start => init;
            on exit => exit;
            on call Phone::add(name: &str) => add(name);
            on call Phone::search(name: &str) => search(name);
            on call Phone::call(name: &str) => call(name);
            on call Phone::change => change;
            on call Phone::disable(it: Feature) => disable(it);
            on call Phone::enable(it: Feature) => enable(it);
            absent delete "it cannot delete";
            check may_add(name) = added < 2 && !friends.contains(name);
            check stored(name) = friends.contains(name);
            check may_call(name) = friends.contains(name) && called < 1;
            do store(name) { added += 1; friends.insert(name); }
            do count { called += 1; }
        }
        config tools(c) = c then BOTH(monitor, EITHER(spin, structure));
        enforce quiz by tools(names then records then phone);"#,
    );
    assert_eq!(
        cases(&enforcement, 0)[2..5],
        [
            "add [] add(_): may_add() added+1 friends+#0",
            "search [] search(_): stored()",
            "call [] call(_): may_call() called+1",
        ]
    );
    let [machine] = &enforcement.machines[..] else {
        panic!("the back ends do not share a machine");
    };
    let game = "init disable(Tel) disable(Msg) add(_) search(_) enable(Tel) call(_) disable(Tel) \
                enable(Msg) enable(Tel) exit";
    let is_allowed = |game: &str| allows(machine, &Vec::from_iter(game.split_whitespace()));
    assert!(is_allowed(game));
    for (from, to) in [
        ("add(_)", "change"),
        ("disable(Msg)", "disable(_)"),
        ("enable(Msg)", ""),
    ] {
        assert!(!is_allowed(&game.replace(from, to)), "{from}");
    }
}
