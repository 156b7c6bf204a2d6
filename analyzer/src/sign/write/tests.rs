use std::fs;

use super::{Entry, NAME, Stored, file, replace, with_entry};

fn entry(function: &str, evidence: Option<&str>, covered: &str) -> Entry {
    Entry {
        lemmas: Vec::new(),
        package: "demo".to_owned(),
        function: function.to_owned(),
        obligation: "a".to_owned(),
        by: "reviewer".to_owned(),
        date: "2026-01-02T03:04:05Z".parse().unwrap(),
        reason: "new".to_owned(),
        evidence: evidence.map(str::to_owned),
        covers: [(covered.to_owned(), "1".to_owned())].into(),
    }
}

fn stored(text: &str) -> Stored {
    Stored {
        name: NAME.to_owned(),
        text: text.to_owned(),
    }
}

fn added(text: &str, entry: &Entry) -> String {
    with_entry(&stored(text), entry).unwrap().0
}

fn entries(text: &str) -> Vec<Entry> {
    let entries = file::entries(&stored(text)).unwrap().into_iter();
    entries.map(|it| it.into_inner()).collect()
}

const COMMENTED: &str = r#"# 1
format = 1 # 2

# 3
[[signoff]] # 4
package = 'demo'
function = "demo::m"
obligation = "a"
by = "other"
date = 2025-01-01
# 5
reason = "old" # 6
# 7
evidence = "e" # 8

# 9
[signoff.covers]
# 10
"function x" = "0" # 11
# 12
"#;

#[test]
fn replacing_an_entry_keeps_every_comment() {
    let text = added(COMMENTED, &entry("demo::m", None, "function y"));
    for number in 1..=12 {
        assert!(
            text.contains(&format!("# {number}\n")),
            "{number} in {text}"
        );
    }
    assert!(text.contains("# 5\nreason = \"new\" # 6\n"));
    let [only] = &entries(&text)[..] else {
        panic!("{text}")
    };
    assert_eq!((&only.evidence, only.covers.len()), (&None, 1));
}

#[test]
fn entries_are_added_in_order_and_change_no_other_line() {
    for end in ["\n", "\r\n"] {
        let before = COMMENTED.replace('\n', end);
        let text = added(&before, &entry("demo::z", Some("e"), "function z"));
        assert!(text.starts_with(&before), "{text}");
        let after = added(&text, &entry("demo::a", None, "function a"));
        let after = added(&after, &entry("demo::n", None, "function n"));
        let mut lines = after.split_inclusive('\n');
        assert!(
            text.split_inclusive('\n')
                .all(|old| lines.any(|new| new == old))
        );
        let covered = entries(&after)
            .into_iter()
            .flat_map(|it| it.covers.into_keys());
        assert_eq!(
            Vec::from_iter(covered),
            ["function a", "function x", "function n", "function z"]
        );
    }
}

#[test]
fn any_reason_comes_back_as_it_was_given() {
    for start in ["format = 1", "format = 1\r\nsignoff = []\r\n"] {
        let mut entry = entry("demo::f", None, "function \"f\"");
        entry.reason = "'''\"\"\" \\ \u{1b}[0m\r\t\n[[signoff]]\n# é".to_owned();
        let read = entries(&added(start, &entry)).remove(0);
        assert_eq!(
            (read.reason.replace("\r\n", "\n"), read.covers),
            (entry.reason, entry.covers)
        );
    }
}

#[test]
fn a_faulty_entry_is_placed() {
    let twice = format!("{COMMENTED}{}", COMMENTED.split_once("# 3\n").unwrap().1);
    for (text, error) in [
        (
            twice,
            "signoffs.toml:21:1: `a` of `demo::m` is signed twice",
        ),
        (
            COMMENTED.replace("\"old\"", "\" \""),
            "signoffs.toml:5:1: the sign-off of `a` of `demo::m` has an empty `reason`",
        ),
        (
            COMMENTED.replace("by = \"other\"\n", ""),
            "signoffs.toml:5:1: missing field `by`",
        ),
    ] {
        let found = with_entry(&stored(&text), &entry("demo::f", None, "")).unwrap_err();
        assert_eq!(found.to_string().lines().next(), Some(error));
    }
}

#[cfg(unix)]
#[test]
fn a_link_and_the_permissions_stay() {
    use std::os::unix::fs::{PermissionsExt, symlink};
    let directory = tempfile::tempdir().unwrap();
    let [real, link] = ["real", NAME].map(|it| directory.path().join(it));
    fs::write(&real, "old").unwrap();
    symlink(&real, &link).unwrap();
    fs::set_permissions(&real, fs::Permissions::from_mode(0o640)).unwrap();
    replace(&link, "new").unwrap();
    assert!(link.is_symlink());
    assert_eq!(
        fs::metadata(&real).unwrap().permissions().mode() & 0o777,
        0o640
    );
    fs::set_permissions(&real, fs::Permissions::from_mode(0o440)).unwrap();
    assert!(replace(&link, "newer").is_err());
    assert_eq!(fs::read_to_string(&real).unwrap(), "new");
}
