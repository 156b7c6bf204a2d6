//! Edits on disk, and as a diff.

use std::fs;

use orhalt_policy::apply::{Edit, commit};

use crate::project::{Project, on};

const LAST: &str = "src/z.rs";

fn planned() -> (Project, Vec<Edit>) {
    let project = Project::new(&[("src/lib.rs", "mod z;\nfn f() {}\n"), (LAST, "fn f() {}\n")]);
    let edits = project.plan(&on("call **::f()")).unwrap();
    assert_eq!(edits.len(), 3);
    (project, edits)
}

#[track_caller]
fn changes_nothing(interfere: impl Fn(&Project), cause: &str) {
    let (project, edits) = planned();
    interfere(&project);
    let before = project.contents();
    let error = commit(&edits).unwrap_err().to_string();
    assert!(
        error.ends_with(&format!(".rs`: {cause}; no file was changed")),
        "{error}"
    );
    assert_eq!(project.contents(), before);
}

#[test]
fn a_file_that_changed_meanwhile_stops_all_edits() {
    let cause = "it has changed since it was read";
    changes_nothing(|it| it.write(LAST, "fn g() {}\n"), cause);
    changes_nothing(|it| fs::remove_file(it.path(LAST)).unwrap(), cause);
    changes_nothing(|it| it.write("src/orhalt_policies.rs", ""), cause);
}

#[cfg(unix)]
#[test]
fn so_does_a_link_or_a_read_only_file() {
    use std::os::unix::fs::{PermissionsExt, symlink};
    let protect =
        |it: &Project| fs::set_permissions(it.path(LAST), fs::Permissions::from_mode(0o444));
    changes_nothing(|it| protect(it).unwrap(), "it is read-only");
    let link = |it: &Project| {
        fs::rename(it.path(LAST), it.path("real.rs")).unwrap();
        symlink(it.path("real.rs"), it.path(LAST)).unwrap();
    };
    changes_nothing(link, "it is a symbolic link");
}

#[cfg(unix)]
#[test]
fn permissions_stay_and_a_new_file_has_the_usual_ones() {
    use std::os::unix::fs::PermissionsExt;
    let (project, edits) = planned();
    let mode = |name| {
        fs::metadata(project.path(name))
            .unwrap()
            .permissions()
            .mode()
            & 0o777
    };
    let usual = mode(LAST);
    fs::set_permissions(project.path(LAST), fs::Permissions::from_mode(0o750)).unwrap();
    commit(&edits).unwrap();
    assert_eq!((mode(LAST), mode("src/orhalt_policies.rs")), (0o750, usual));
}

#[test]
fn git_makes_of_the_diff_what_commit_makes() {
    let long = format!("fn f() {{}}\n{}", "// a\rb\n".repeat(9)).repeat(3);
    let project = Project::new(&[
        (
            "src/lib.rs",
            "\u{feff}#[path = \"../my ü.rs\"]\r\nmod a;\r\nmod b;\r\nfn f() {}",
        ),
        ("my ü.rs", "fn f() {}"),
        ("src/b.rs", &long),
    ]);
    let policy = on("call **::f()");
    let (original, applied) = (project.contents(), project.applied(&policy));
    for (policy, expected) in [(policy.as_str(), applied), ("", original)] {
        let edits = project.plan(policy).unwrap();
        project.write(
            "patch",
            String::from_iter(edits.iter().map(|it| it.diff(project.root()))),
        );
        project
            .run("git", &["-c", "core.autocrlf=false", "apply", "patch"])
            .unwrap();
        fs::remove_file(project.path("patch")).unwrap();
        assert_eq!(project.contents(), expected);
    }
}
