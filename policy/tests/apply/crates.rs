//! Where the generated module goes.

use crate::project::{Project, REQUIRES, on, policy};

const MAIN: &str = "fn main() {}\n";
const MODULE: &str = "src/orhalt_policies.rs";

#[test]
fn binaries_use_the_module_of_the_library() {
    let files = [
        ("src/lib.rs", ""),
        ("src/main.rs", MAIN),
        ("src/bin/tool.rs", "fn main() {}\nfn f() {}\n"),
    ];
    let applied = Project::new(&files).applied(&policy("on start => e; on call f() => e;"));
    let main = format!("#[orhalt::requires(\"app::policy.p.main\")]\n{MAIN}");
    assert_eq!(applied["src/lib.rs"].trim(), "mod orhalt_policies;");
    assert_eq!(applied["src/main.rs"], main);
    assert!(
        applied["src/bin/tool.rs"]
            .starts_with(&format!("{main}#[orhalt::requires(\"app::policy.p.e"))
    );
    assert_eq!(
        Vec::from_iter(applied.keys().filter(|it| it.contains("orhalt"))),
        [MODULE]
    );
}

#[test]
fn without_a_library_each_binary_has_the_module() {
    let project = Project::new(&[("src/main.rs", MAIN), ("src/bin/tool.rs", MAIN)]);
    let applied = project.applied(&on("call main()"));
    for root in ["src/main.rs", "src/bin/tool.rs"] {
        assert_eq!(
            applied[root],
            format!("mod orhalt_policies;\n\n{REQUIRES}\n{MAIN}")
        );
    }
    // As `src/bin/orhalt_policies.rs` it would be a third binary.
    assert_eq!(applied["src/bin/orhalt_policies/mod.rs"], applied[MODULE]);
}

#[test]
fn the_module_moves_to_a_new_library() {
    let project = Project::new(&[("src/main.rs", MAIN), ("src/bin/tool.rs", MAIN)]);
    project.apply(&on("call main()"));
    project.write("src/lib.rs", "");
    project.apply(&on("call main()"));
    let fresh = Project::new(&[
        ("src/main.rs", MAIN),
        ("src/bin/tool.rs", MAIN),
        ("src/lib.rs", ""),
    ]);
    assert_eq!(project.contents(), fresh.applied(&on("call main()")));
}

#[test]
fn an_edited_module_is_drift_and_other_line_endings_are_not() {
    let (project, policy) = (Project::new(&[("src/main.rs", MAIN)]), on("call main()"));
    project.apply(&policy);
    project.write(MODULE, project.read(MODULE).replace('\n', "\r\n"));
    assert_eq!(project.plan(&policy).unwrap(), []);
    let saved = project.read(MODULE);
    project.write(MODULE, format!("{saved}fn more() {{}}"));
    project.apply(&policy);
    assert_eq!(project.read(MODULE), saved);
}

#[test]
fn a_module_of_the_user_s_is_neither_replaced_nor_removed() {
    for files in [
        &[
            ("src/lib.rs", "mod orhalt_policies; fn f() {}"),
            (MODULE, "// mine"),
        ][..],
        &[
            ("src/lib.rs", "fn f() {}"),
            ("src/orhalt_policies/mod.rs", ""),
        ],
        &[("src/lib.rs", "mod orhalt_policies {} fn f() {}")],
        &[
            (
                "src/lib.rs",
                "#[path = \"a.rs\"] mod orhalt_policies; fn f() {}",
            ),
            ("src/a.rs", ""),
        ],
    ] {
        let project = Project::new(files);
        assert!(
            project
                .plan(&on("call f()"))
                .unwrap_err()
                .contains("`apply` did not write it")
        );
        assert_eq!(project.plan("").unwrap(), []);
    }
}

#[test]
fn the_library_cannot_name_a_type_of_a_binary() {
    let project = Project::new(&[
        ("src/lib.rs", "pub struct A;"),
        ("src/main.rs", "struct B; fn f() {}"),
    ]);
    assert!(
        project
            .plan(&policy("use crate::A; on call f() => e;"))
            .is_ok()
    );
    let error = project
        .plan(&policy("use crate::{A, B}; on call f() => e;"))
        .unwrap_err();
    assert!(
        error.starts_with(
            "`crate::B` is in the binary `app`, but the policy's checkers go into the library"
        ),
        "{error}"
    );
}

#[test]
fn a_file_of_two_crates_needs_the_same_attributes_in_both() {
    let files = [
        ("src/main.rs", "mod m;"),
        ("src/bin/tool.rs", "#[path = \"../m.rs\"] mod m;"),
        ("src/m.rs", "fn f() {}"),
    ];
    let project = Project::new(&files);
    assert_eq!(
        project.applied(&on("call m::f()"))["src/m.rs"],
        format!("{REQUIRES}\nfn f() {{}}")
    );
    project.write("src/lib.rs", "mod m;");
    let error = project.plan(&on("call m::f()")).unwrap_err();
    assert!(
        error.contains("both `m::f` of the library `app` and `m::f` of the binary `app`"),
        "{error}"
    );
}

#[test]
fn a_start_needs_a_main_in_every_binary() {
    let project = Project::library("fn main() {}");
    assert!(
        project
            .plan(&on("exit"))
            .unwrap_err()
            .starts_with("the package has no binary")
    );
    project.write("src/main.rs", MAIN);
    assert!(project.plan(&on("exit")).is_ok());
    project.write("src/bin/tool.rs", "use app::main;");
    assert!(
        project
            .plan(&on("start"))
            .unwrap_err()
            .starts_with("the binary `tool` has no `fn main`")
    );
}
