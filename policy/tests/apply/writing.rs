//! What is written into a file, and what is left alone.

use crate::project::{Project, REQUIRES, on, policy};

/// The text of a module with the policy applied, where `@` is the attribute of its event.
#[track_caller]
fn applied(policy: &str, text: &str) -> String {
    let project = Project::new(&[("src/lib.rs", "mod m;\n"), ("src/m.rs", text)]);
    project.applied(policy)["src/m.rs"].replace(REQUIRES, "@")
}

#[test]
fn a_clause_goes_between_the_attributes_and_the_function() {
    for expected in [
        "/// Döc ✓\n#[inline] // why\n@\npub(crate) unsafe fn f() {}\n\nfn g() {}\n",
        "impl T {\n    @\n    async fn f() {}\n}\n",
        "mod a {\r\n\tmod b {\r\n\t\t@\r\n\t\textern \"C\" fn f() {}\r\n\t}\r\n}",
        "\u{feff}@\nfn f() {}",
        "#!/usr/bin/env run\n@\nfn f() {}",
        "fn g() {} #[cold] @ fn f() { #![allow(unused)] }",
        "const S: &str = \"\nfn f() {}\";\n/* fn f() {} */ @ fn f() {}",
        "@\nfn f() {\n    @\n    fn f() {}\n}\n",
    ] {
        let lines = expected.split_inclusive('\n');
        let lines = lines.filter(|it| it.trim().trim_start_matches('\u{feff}') != "@");
        let mark = if expected.starts_with('\u{feff}') {
            "\u{feff}"
        } else {
            ""
        };
        let original = mark.to_owned() + &String::from_iter(lines).replace("@ ", "");
        assert_eq!(applied(&on("call **::f()"), &original), expected);
    }
}

#[test]
fn a_return_is_a_satisfies_under_the_dependency_s_own_name() {
    let mut project = Project::library("fn f() -> u8 { 1 }\n");
    project.runtime = Some("run-time");
    let text = &project.applied(&on("return f(result: u8)"))["src/lib.rs"];
    assert!(
        text.ends_with("\n#[run_time::satisfies(\"policy.p.e\")]\nfn f() -> u8 { 1 }\n"),
        "{text}"
    );
}

#[test]
fn the_user_s_attributes_stay() {
    let theirs = "#[orhalt::requires(\"a\")]\n#[orhalt::satisfies(\"policy.b\", \"no_panic\")]\n\
                  #[orhalt::requires(\"other::policy.q.e\")]\n";
    let function = "fn f(#[orhalt::req_var(\"at\")] (a, b): (u8, u8)) {}\n";
    let text = applied(
        &on("call m::f(#1 as at: (u8, u8))"),
        &format!("{theirs}{function}"),
    );
    assert_eq!(text, format!("{theirs}@\n{function}"));
}

#[test]
fn a_position_names_its_parameter_unless_that_has_the_name() {
    let text = "impl T { fn f(&self, (a, b): P) {} fn g(&self, at: P) {} fn h(&self,mut i: P) {} }";
    assert_eq!(
        applied(&on("call m::T::*(#2 as old_at: P)"), text),
        "impl T { @ fn f(&self, #[policy::req_var(\"at\")] (a, b): P) {} \
         @ fn g(&self, at: P) {} @ fn h(&self,#[policy::req_var(\"at\")] mut i: P) {} }"
    );
}

#[test]
fn a_changed_policy_replaces_what_was_written() {
    let original = "fn f(a: u8, b: u8) {}\n\nfn g(a: u8, b: u8) {}\n";
    let project = Project::library(original);
    for trigger in ["call f(#1 as x: u8)", "return *(#2 as y: u8)", "call g()"] {
        project.apply(&on(trigger));
        assert_eq!(
            project.contents(),
            Project::library(original).applied(&on(trigger))
        );
    }
}

#[test]
fn a_function_that_moved_into_the_tests_loses_its_clause() {
    let project = Project::library(&format!(
        "fn f() {{}}\n#[cfg(test)]\n{REQUIRES}\nfn g() {{}}\n"
    ));
    project.apply(&on("call *()"));
    assert!(
        project
            .read("src/lib.rs")
            .ends_with("#[cfg(test)]\nfn g() {}\n")
    );
}

#[test]
fn rustfmt_changes_nothing_at_any_length() {
    let function = |length| {
        format!(
            "pub fn f{}(a: u8, b: u8) -> u8 {{\n    a\n}}\n",
            "x".repeat(length)
        )
    };
    let project = Project::library(&Vec::from_iter((35..71).map(function)).join("\n"));
    project.assert_formatted();
    let before = project.contents();
    let events = Vec::from_iter((62..72).map(|length| "e".repeat(length)));
    let triggers = String::from_iter(
        events
            .iter()
            .map(|it| format!("on call *(#2 as x: u8) => {it};")),
    );
    let (list, word) = (events.join(", "), events.join(" "));
    project.apply(&format!(
        "policy p {{ events {list}; regex {word}; }} bind b {{ {triggers} }} enforce p by b;"
    ));
    project.assert_formatted();
    project.apply("");
    assert_eq!(project.contents(), before);
}

#[test]
fn it_knows_its_writing_in_another_layout() {
    let project = Project::library("mod a {\n    pub fn function(first: u8, second: u8) {}\n}\n");
    let policy = policy("on call a::function(#2 as x: u8) => e;");
    project.apply(&policy);
    let narrow = [
        "--config=max_width=34,hard_tabs=true,newline_style=Windows",
        "src/lib.rs",
    ];
    project.run("rustfmt", &narrow).unwrap();
    assert!(project.read("src/lib.rs").contains("requires(\r\n"));
    assert_eq!(project.plan(&policy).unwrap(), []);
    project.apply("");
    assert!(!project.read("src/lib.rs").contains("polic"));
}

#[test]
fn a_comment_added_to_a_wrapped_signature_stays() {
    let project = Project::library(&format!("fn f(a: u8, {}: u8) {{\n}}\n", "b".repeat(70)));
    project.apply(&on("call f(#1 as x: u8)"));
    project.write(
        "src/lib.rs",
        project
            .read("src/lib.rs")
            .replace("a: u8,\n", "a: u8, // why\n"),
    );
    project.apply("");
    assert!(
        project
            .read("src/lib.rs")
            .starts_with("fn f(\n    a: u8, // why\n")
    );
}

#[test]
fn the_module_is_declared_in_a_paragraph_of_its_own() {
    for (original, expected) in [
        ("fn f() {}", "@\n\nfn f() {}"),
        (
            "//! Doc\n\n// why\n/// f\nfn f() {}",
            "//! Doc\n\n@\n\n// why\n/// f\nfn f() {}",
        ),
        ("\u{feff}fn f() {}\r\n", "\u{feff}@\r\n\r\nfn f() {}\r\n"),
        (
            "use a;\r\nuse b; // why\r\n\r\nfn f() {}",
            "use a;\r\nuse b; // why\r\n\r\n@\r\n\r\nfn f() {}",
        ),
        (
            "use a; /* why\n*/ fn f() {}",
            "@\n\nuse a; /* why\n*/ fn f() {}",
        ),
        ("/*\n// */\nfn f() {}", "/*\n// */\n@\n\nfn f() {}"),
        ("#![no_main] fn f() {}", "#![no_main] @\n\nfn f() {}"),
    ] {
        let text = &Project::library(original).applied(&on("call f()"))["src/lib.rs"];
        let ours = ["\r\n", "\n", " "].map(|it| format!("{REQUIRES}{it}"));
        let text = ours
            .iter()
            .fold(text.clone(), |text, it| text.replace(it, ""));
        assert_eq!(text.replace("mod orhalt_policies;", "@"), expected);
    }
}
