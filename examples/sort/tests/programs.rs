//! Runs the two programs.

use std::process::Command;

#[test]
fn the_correct_sort_prints_its_list() {
    let run = Command::new(env!("CARGO_BIN_EXE_correct"))
        .output()
        .unwrap();
    assert!(run.status.success());
    assert_eq!(String::from_utf8_lossy(&run.stdout), "[1, 2, 3, 4]\n");
}

#[test]
fn the_faulty_sort_halts_inside_catch_unwind() {
    let run = Command::new(env!("CARGO_BIN_EXE_faulty")).output().unwrap();
    assert!(!run.status.success());
    assert_eq!(String::from_utf8_lossy(&run.stdout), "");
    let report = "orhalt: halting, obligation \"sort::sortedOrder\" was violated\n  \
                  function: faulty::faulty_sort\n  \
                  location: examples/sort/src/bin/faulty.rs:8\n  \
                  message:  the checker returned false\n";
    let values = match cfg!(debug_assertions) {
        true => "  value:    output = [2, 3, 4, 1]\n",
        false => "",
    };
    assert_eq!(
        String::from_utf8_lossy(&run.stderr).replace('\\', "/"),
        format!("{report}{values}")
    );
}
