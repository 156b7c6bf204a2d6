//! Where a monitor may stand.

use crate::{attempt, lower, refused};

/// `x` and `y` bind one policy to different functions.
fn by(config: &str) -> String {
    format!(
        "policy p {{ events a; regex a?; }} bind x {{ on call f => a; }} bind y {{ on call g => a; }}
         bind spare {{ counter n; }} enforce p by {config};"
    )
}

#[test]
fn back_ends_share_a_machine() {
    let enforcement = lower(&by("BOTH(x then spin, x then spare, y then structure)"));
    let goals = Vec::from_iter(enforcement.goals.leaves().iter().map(|it| it.machine));
    assert_eq!(goals, [0, 0, 1]);
    let machines = enforcement
        .machines
        .iter()
        .map(|it| (it.name.as_str(), it.is_monitored));
    assert_eq!(Vec::from_iter(machines), [("p", true), ("p_2", false)]);
}

#[test]
fn a_monitor_may_not_halt_a_program_that_meets_another_branch() {
    for (config, is_sound) in [
        ("EITHER(x, y)", true),
        ("EITHER(x then spin, y then spin)", true),
        ("x then EITHER(monitor, spin)", true),
        ("BOTH(x, y) then EITHER(monitor, spin)", true),
        ("EITHER(x, y) then EITHER(monitor, spin)", true),
        (
            "EITHER(x, y) then BOTH(monitor, EITHER(spin, structure))",
            true,
        ),
        ("BOTH(x, EITHER(x, y then spin))", true),
        ("EITHER(x, BOTH(x, y) then spin)", true),
        ("EITHER(x, y then spin)", false),
        ("EITHER(BOTH(x, y), x then spin)", false),
        ("EITHER(x, BOTH(y, y then spin))", false),
        ("EITHER(x, IMP(y, x) then spin)", false),
    ] {
        match attempt(&by(config)) {
            Ok(_) => assert!(is_sound, "{config}"),
            Err(error) => assert!(
                !is_sound && error.message.contains("could halt"),
                "{config}"
            ),
        }
    }
}

#[test]
fn a_monitor_stands_only_on_the_right_of_imp() {
    assert!(lower(&by("IMP(x then spin, y)")).machines[1].is_monitored);
    for config in ["IMP(x, y)", "BOTH(y, IMP(BOTH(y then spin, x), y))"] {
        let error = attempt(&by(config)).unwrap_err();
        assert_eq!(
            error.message,
            "a monitor of `p` stands on the left of `IMP`"
        );
    }
}

#[test]
fn a_monitor_cannot_see_a_lock() {
    refused(
        &by("x").replace("on call f => a", "«on unlock L => a»"),
        "cannot see a lock",
    );
    lower(&by("x then structure").replace("call f", "unlock L"));
}
