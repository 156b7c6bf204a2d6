//! Imports, and files as editors save them.

use std::fs;

use orhalt_policy::syntax::{self, Library, MOST_BYTES, MOST_DEPTH};
use orhalt_policy::{Diagnostic, Sources};

/// Writes the files, and reads the first `roots` of them.
fn read(files: &[(&str, &[u8])], roots: usize) -> (Result<Library, Diagnostic>, Sources) {
    let folder = tempfile::tempdir().unwrap();
    let paths = Vec::from_iter(files.iter().map(|it| folder.path().join(it.0)));
    for (path, (_, bytes)) in paths.iter().zip(files) {
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, bytes).unwrap();
    }
    let mut sources = Sources::default();
    (syntax::read(&paths[..roots], &mut sources), sources)
}

#[test]
fn a_file_is_read_once_by_whatever_paths_it_is_imported() {
    let (library, sources) = read(
        &[
            ("a.policy", br#"import "sub/b.policy"; config x = m;"#),
            ("c.policy", b"map m {}"),
            (
                "sub/b.policy",
                br#"import "../c.policy"; import "./../sub/../c.policy";"#,
            ),
        ],
        2,
    );
    assert_eq!(library.unwrap().definitions.len(), 2);
    assert_eq!(sources.0.len(), 3);
    assert!(
        sources
            .0
            .iter()
            .all(|it| !it.path.to_string_lossy().contains(".."))
    );
}

#[test]
fn a_name_needs_an_import() {
    let (library, _) = read(
        &[("a.policy", b"map m {}"), ("b.policy", b"config x = m;")],
        2,
    );
    assert_eq!(
        library.unwrap_err().message,
        "`m` is in a file that this one does not import"
    );
}

#[test]
fn a_cycle_is_shown() {
    let (library, sources) = read(
        &[
            ("top.policy", br#"import "a.policy";"#),
            ("a.policy", br#"import "b.policy";"#),
            ("b.policy", br#"import "./a.policy";"#),
        ],
        1,
    );
    let error = library.unwrap_err();
    assert_eq!(
        error.message,
        "the imports form a cycle: a.policy -> b.policy -> a.policy"
    );
    assert_eq!(sources.text(error.span.unwrap()), r#""./a.policy""#);
    assert_eq!(sources.text(error.notes[0].0), r#""b.policy""#);
}

#[test]
fn an_import_that_cannot_be_read_is_named() {
    let large = vec![b' '; MOST_BYTES + 1];
    for (path, words) in [
        ("shaerd.policy", "did you mean `shared.policy`?"),
        ("shared", "did you mean `shared.policy`?"),
        ("other/far.policy", "relative to the file"),
        (".", "is not a file"),
        ("latin.policy", "is not UTF-8, at line 2"),
        ("large.policy", "larger than 1 MiB"),
    ] {
        let text = format!("import \"{path}\";");
        let files = [
            ("a.policy", text.as_bytes()),
            ("shared.policy", b""),
            ("latin.policy", b"\n// \xe9"),
            ("large.policy", &large),
        ];
        let (library, sources) = read(&files, 1);
        let error = library.unwrap_err();
        assert_eq!(sources.text(error.span.unwrap()), format!("\"{path}\""));
        assert!(
            format!("{error} {:?}", error.help).contains(words),
            "{error:?}"
        );
    }
}

#[test]
fn imports_nest_up_to_the_limit() {
    for depth in [MOST_DEPTH, MOST_DEPTH + 1] {
        let file = |at| match at == depth {
            true => (format!("{at}"), String::new()),
            false => (format!("{at}"), format!("import \"{}\";", at + 1)),
        };
        let files = Vec::from_iter((0..=depth).map(file));
        let files = Vec::from_iter(files.iter().map(|it| (it.0.as_str(), it.1.as_bytes())));
        let error = read(&files, 1).0.err().map(|it| it.message);
        let expected = "imports are nested more than 64 deep";
        assert_eq!(error.as_deref(), (depth > MOST_DEPTH).then_some(expected));
    }
}

#[test]
fn line_ends_and_a_byte_order_mark_change_nothing() {
    let clean = "/// Ünï\n// x\nbind b {\n\tcheck c = 1 <\n 2;\n} // end";
    let shown = |text: &str| format!("{:?}", read(&[("a.policy", text.as_bytes())], 1).0.unwrap());
    for end in ["\r\n", "\r"] {
        assert_eq!(
            shown(&format!("\u{feff}{}", clean.replace('\n', end))),
            shown(clean)
        );
    }
}
