//! Requests that cannot be met.

use libtest_mimic::Trial;
use orhalt_frontend::Error;

use crate::project::Project;

pub fn trials() -> Vec<Trial> {
    crate::trials![
        cargo_explains_a_bad_request,
        code_that_does_not_compile_is_not_read,
        a_selection_outside_the_workspace_is_refused,
    ]
}

fn cargo_explains_a_bad_request() {
    let project = Project::new("");
    project.package("asked", "", "");
    let missing = project.try_load(|it| it.manifest_path = Some(project.path("none/Cargo.toml")));
    assert!(matches!(missing, Err(Error::Cargo(text)) if text.contains("does not exist")));
    let unknown = project.try_load(|it| it.packages = vec!["absent".to_owned()]);
    assert!(matches!(unknown, Err(Error::Cargo(text)) if text.contains("`absent`")));
}

fn code_that_does_not_compile_is_not_read() {
    let project = Project::new("");
    project.package("broken", "", "compile_error!(\"the test expects this\");");
    assert!(matches!(project.try_load(|_| {}), Err(Error::Build)));
}

fn a_selection_outside_the_workspace_is_refused() {
    let project = Project::new("exclude = [\"crates/foreign\"]");
    project.package("foreign", "", "");
    project.package(
        "member",
        "[dependencies]\nforeign.path = \"../foreign\"",
        "",
    );
    let outcome = project.try_load(|it| it.packages = vec!["foreign".to_owned()]);
    assert!(matches!(outcome, Err(Error::NothingSelected)));
}
