use orhalt::{checks, defines, obligation, requires, satisfies};

#[satisfies]
fn no_name() {}

#[satisfies(sorted)]
fn unquoted() {}

#[satisfies("")]
fn empty() {}

#[satisfies("crate::a")]
fn module_path() {}

#[satisfies("other::noninterference")]
fn built_in_with_owner() {}

#[satisfies("no_panic")]
#[satisfies("no_panic")]
fn twice() {}

#[requires("no_panic")]
fn built_in_required() {}

#[satisfies("no_panic" = || true)]
fn built_in_checked_in_place() {}

#[defines("no_panic")]
fn built_in_defined() -> bool {
    true
}

#[checks("other::a")]
fn foreign_checker() -> bool {
    true
}

#[checks("a", "b")]
fn two_names() -> bool {
    true
}

#[checks("a", exra)]
fn unknown_option() -> bool {
    true
}

#[defines("a", extra)]
fn extra_definition() -> bool {
    true
}

obligation!("without_text");

fn main() {}
