//! Documents as people save them.

use tokeneer::documents::{self, Enrolment, LONGEST};
use tokeneer::station::{Kind, Latch, Role, Settings};
use tokeneer::storage::Document;

use crate::rig::{
    AUTHORITY, BRANCH, CONFIG, Design, ENROLMENT, Floppy, Rig, STATION, STRANGER, Shared, defaults,
    enrolment_of, quiet,
};

fn as_saved(text: &str) -> [String; 6] {
    let windows = text.replace('\n', "\r\n");
    [
        format!("\u{feff}{text}"),
        format!("\u{feff}{windows}"),
        windows,
        text.trim_end().to_owned(),
        format!(
            "# Türsteuerung\n\n{}\n\n",
            text.replace('\n', " \t# checked\n  ")
        ),
        text.replace('"', "'").replace(" = ", "="),
    ]
}

/// A new station that was offered this floppy.
fn enrol(bytes: impl Into<Vec<u8>>) -> Rig {
    let mut rig = Rig::start(Shared::default()).unwrap();
    rig.world().floppy = Some(Floppy {
        bytes: bytes.into(),
        ..Floppy::default()
    });
    rig.run(2);
    rig
}

fn error(bytes: impl AsRef<[u8]>) -> String {
    documents::parse::<Settings>(bytes.as_ref()).unwrap_err()
}

#[test]
fn a_configuration_reads_the_same_however_it_was_saved() {
    for text in as_saved(CONFIG) {
        let mut rig = Rig::new(&quiet());
        rig.configure(text);
        assert_eq!(rig.logged(Kind::ConfigInvalid), [""; 0]);
        assert_eq!(rig.world().store[&Document::Settings], CONFIG.as_bytes());
    }
}

#[test]
fn an_enrolment_reads_the_same_however_it_was_saved() {
    for text in as_saved(ENROLMENT) {
        let mut rig = enrol(text);
        assert_eq!(rig.logged(Kind::EnrolmentFailed), [""; 0]);
        rig.restart();
        let card = rig.issue(Design {
            issuer: BRANCH,
            ..Design::new(Role::User)
        });
        assert_eq!(rig.enter(card), Latch::Unlocked);
    }
}

#[test]
fn the_sample_enrolment_is_what_would_be_signed_and_written_today() {
    let enrolment = enrolment_of(&[AUTHORITY, STATION, BRANCH].map(|it| (AUTHORITY, it)));
    assert_eq!(str::from_utf8(&enrolment), Ok(ENROLMENT));
}

#[test]
fn a_bad_enrolment_is_refused_with_its_cause() {
    let (root, station) = ((AUTHORITY, AUTHORITY), (AUTHORITY, STATION));
    for (pairs, cause) in [
        (&[root][..], "one of this station"),
        (&[station, root], "not for this station's key"),
        (&[(AUTHORITY, BRANCH), station], "signed neither"),
        (&[root, station, (STRANGER, BRANCH)], "signed neither"),
        (&[root, station, station], "the same subject"),
    ] {
        let rig = enrol(enrolment_of(pairs));
        let causes = rig.logged(Kind::EnrolmentFailed);
        assert!(causes[0].contains(cause), "{causes:?}");
        assert!(rig.world().store.is_empty());
    }
}

#[test]
fn an_error_names_its_line_or_its_key() {
    for text in as_saved(CONFIG).iter().take(3) {
        let misspelt = error(text.replace("policy", "polcy"));
        assert!(
            misspelt.starts_with("line 9: unknown field `polcy`"),
            "{misspelt}"
        );
        assert!(error(text.replace("= 15", "=")).starts_with("line 2: "));
        assert!(error(format!("{text}system_far = 1")).starts_with("line 14: duplicate key"));
        assert_eq!(
            error(text.replace("system_far", "#")),
            "missing field `system_far`"
        );
    }
    assert_eq!(error(""), "missing field `alarm_silent_seconds`");
}

#[test]
fn other_encodings_are_refused_by_name() {
    let text = format!("\u{feff}{CONFIG}");
    let utf16 = Vec::from_iter(text.encode_utf16().flat_map(u16::to_le_bytes));
    assert!(error(utf16).starts_with("the file is not UTF-8"));
    assert!(error(b"# T\xfcr").starts_with("the file is not UTF-8"));
}

#[test]
fn the_longest_document_is_read_and_a_longer_one_is_neither_read_nor_written() {
    let longest = format!("{CONFIG}{}", "#".repeat(LONGEST - CONFIG.len()));
    assert_eq!(documents::parse(longest.as_bytes()), Ok(defaults()));
    assert_eq!(error(longest + "#"), "the file is longer than 262144 bytes");

    let mut enrolment: Enrolment = documents::parse(ENROLMENT.as_bytes()).unwrap();
    enrolment.identity[0].content.claim.name = "x".repeat(LONGEST);
    assert!(documents::print(&enrolment).is_err());
}

#[test]
fn deep_nesting_is_refused() {
    for nest in ["[", "{a=", "a."] {
        let text = format!("policy = {}", nest.repeat(50_000));
        assert!(error(text).starts_with("line 1: "));
    }
}
