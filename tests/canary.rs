//! Compilers that the front end was not tested on.

use std::path::Path;

use crate::project::{Project, Run};

const SOURCE: &str = "#[orhalt::satisfies(\"no_panic\")]
    pub fn get(items: [u8; 4], at: usize) -> u8 { if at <= 4 { items[at] } else { 0 } }";

/// Runs with a compiler that claims to be this release, and applies `edit` to the MIR that it prints.
fn run(project: &Project, release: &str, edit: &str) -> Run {
    let text = format!(
        r#"[ "$1" = --version ] && exec echo "rustc {release} (000000000 2030-01-01)"
        rustc "$@" || exit
        for argument; do
            case $argument in -Zdump-mir-dir=*)
                [ -z '{edit}' ] || find "${{argument#*=}}" -type f -exec sed -i.old '{edit}' {{}} +
                find "${{argument#*=}}" -name '*.old' -delete
            esac
        done"#
    );
    // The models are read once for each path of the compiler, so the path must not change.
    let home = Path::new(env!("CARGO_TARGET_TMPDIR")).join("canary");
    std::fs::create_dir_all(&home).unwrap();
    let compiler = project.script(home.join(release).to_str().unwrap(), &text);
    // Cargo has no reason to think that this compiler is new.
    project.package("untested", "", SOURCE);
    let mut command = project.command(&["--format=json", "--cache-dir=kept"]);
    Run::of(command.env("RUSTC", compiler).env("XDG_CACHE_HOME", home))
}

/// The runs are one test because they build the canary in one target directory.
#[test]
fn an_untested_compiler_must_pass_the_canary() {
    let project = Project::workspace("");
    let is_tried = |run: &Run| run.stderr.contains("on the canary crate");

    let first = run(&project, "1.999.0", "");
    assert_eq!(first.statuses(), ["get no_panic refuted"]);
    assert!(is_tried(&first));
    assert!(!is_tried(&run(&project, "1.999.0", "").equals(&first)));

    // Without the canary this compiler would have `get` proved.
    for _ in 0..2 {
        let garbled = run(&project, "1.999.1", "s/= Le(/= Lt(/");
        assert!(
            garbled
                .stderr
                .contains("rustc 1.999.1 (000000000 2030-01-01) is not a tested")
        );
        garbled.refuses("`up_to` is proved, but must be refuted");
    }
}
