//! The page for auditors, mostly in headless Chromium. `.ci/run` runs the tests that need that.

use std::process::{Command, Stdio};
use std::{env, fs};

use serde_json::{Value, json};

use super::door::{HOSTILE, ROWS, door, selected};
use crate::report::{Report, html, printable};

/// What a test's script may use.
const HELPERS: &str = r##"
    const all = (selector) => Array.from(document.querySelectorAll(selector));
    const shown = () => all("#rows .row").filter((row) => row.offsetHeight > 0);
    const names = () => shown().map((row) => row.dataset.obligation).sort().join(" ");
    const node = (name) => all(".node").find((it) => it.querySelector(".name").textContent === name);
    const form = document.getElementById("filters");
    const set = (name, value) => {
        form.elements[name].value = value;
        form.elements[name].dispatchEvent(new Event("input", { bubbles: true }));
        return names();
    };
    const click = (element) => (element.click(), names());
    const clear = () => click(form.querySelector("button"));
    const deadLinks = () => all("a").filter((it) => !document.getElementById(it.hash.slice(1))).length;
"##;

fn page(report: &Report) -> String {
    html(report, &selected(report), Some("0123456789ab"))
}

/// Opens the page, and gives what `script` returns there.
fn browse(report: &Report, script: &str) -> Value {
    let directory = tempfile::tempdir().unwrap();
    let file = directory.path().join("report.html");
    let driver = format!(
        "<script>{{ let result; try {{ result = (() => {{ {HELPERS} {script} }})(); }} \
         catch (error) {{ result = String(error); }} \
         document.documentElement.textContent = `RESULT ${{encodeURIComponent(JSON.stringify(result))}} `; }}</script>"
    );
    fs::write(&file, page(report) + &driver).unwrap();
    let mut chromium = Command::new(env::var_os("CHROMIUM").unwrap_or("chromium".into()));
    chromium.args([
        "--headless",
        "--disable-gpu",
        "--disable-quic",
        "--no-first-run",
        "--disable-background-networking",
        "--disable-component-update",
        "--disable-sync",
        "--host-resolver-rules=MAP * ~NOTFOUND",
        "--window-size=1280,900",
        "--dump-dom",
    ]);
    // Chromium refuses to start as root with its sandbox.
    #[cfg(unix)]
    if std::os::unix::fs::MetadataExt::uid(&file.metadata().unwrap()) == 0 {
        chromium.arg("--no-sandbox");
    }
    let profile = directory.path().join("profile");
    chromium.arg(format!("--user-data-dir={}", profile.display()));
    let output = chromium.arg(&file).stdin(Stdio::null()).output();
    let output = output.expect("install Chromium, or name it in CHROMIUM");
    let text = String::from_utf8_lossy(&output.stdout);
    let result = text
        .split(' ')
        .skip_while(|it| !it.ends_with("RESULT"))
        .nth(1);
    let result = result.unwrap_or_else(|| panic!("{}", String::from_utf8_lossy(&output.stderr)));
    let result = percent_encoding::percent_decode_str(result).decode_utf8_lossy();
    serde_json::from_str(&result).unwrap()
}

#[test]
fn the_page_refers_to_nothing_outside_it() {
    let (_root, report) = door(1, "");
    let page = page(&report);
    assert_eq!(
        page.matches("href=").count(),
        page.matches("href=\"#").count()
    );
    for outside in ["src=", "url(", "@import", "://"] {
        assert!(!page.contains(outside), "{outside}");
    }
    assert_eq!(page.matches("<details class=\"row\"").count(), ROWS + 1);
}

#[test]
fn a_page_without_rows_says_so() {
    let report = Report::new(orhalt_prover::Analysis::default(), ".".into());
    assert!(page(&report).contains("no obligations were found"));
}

#[test]
fn many_rows_of_one_obligation_share_a_node() {
    let (_root, mut report) = door(20, "");
    report.case.requirements.clear();
    let page = page(&report);
    assert!(page.contains("<bdi>5 rows</bdi>") && !page.contains("<bdi>wing1::"));
}

#[test]
#[ignore = "needs Chromium"]
fn the_filters_and_links_choose_rows() {
    let (_root, report) = door(1, "");
    let script = r##"return {
        start: shown().length,
        status: set("status", "checked"),
        both: set("text", "SIREN below"),
        line: all("#shown")[0].textContent,
        cleared: (clear(), shown().length),
        withParts: set("requirement", "0"),
        untraced: set("requirement", "none"),
        failing: click(form.elements.failing),
        count: click(all(".counts a[data-status=signed]")[0]),
        obligation: click(node("alarming")),
        hiddenRow: (click(node("door::close")), shown().filter((it) => it.open).map((it) => it.dataset.obligation)),
        implication: all(".row[open] .implication li").length,
        lemmaOutside: all("#outside .row").map((it) => it.dataset.obligation),
        deadLinks: deadLinks(),
        signs: new Set(all(".counts .badge").map((it) => getComputedStyle(it, "::before").content)).size,
        printed: (dispatchEvent(new Event("beforeprint")), all(".row[open]").length),
        afterPrinting: (dispatchEvent(new Event("afterprint")), all(".row[open]").length),
    };"##;
    let expected = json!({
        "start": ROWS,
        "status": "authorised bounded powered",
        "both": "bounded",
        "line": "1 of 10 rows, filtered by: SIREN below; checked",
        "cleared": ROWS,
        "withParts": "authorised locked logged prompt secure",
        "untraced": "bounded no_panic powered",
        "failing": "no_panic",
        "count": "logged",
        "obligation": "alarming",
        "hiddenRow": ["prompt"],
        "implication": 5,
        "lemmaOutside": ["secure"],
        "deadLinks": 0,
        "signs": 6,
        "printed": 3,
        "afterPrinting": 1,
    });
    assert_eq!(browse(&report, script), expected);
}

#[test]
#[ignore = "needs Chromium"]
fn hostile_text_stays_text() {
    let (_root, report) = door(1, HOSTILE);
    let script = r##"return {
        title: document.title,
        elements: [all("script").length, all("img, i, [onerror]").length],
        name: shown()[0].querySelector("summary code").textContent,
        filtered: (click(all(".node[data-filter-text$='logged\"']")[0]), shown().length),
        overflows: document.documentElement.scrollWidth > innerWidth,
    };"##;
    let name = Vec::from_iter(HOSTILE.lines().map(printable)).join("\n") + "no_panic";
    let expected = json!({
        "title": "Assurance case: door",
        "elements": [2, 0],
        "name": name,
        "filtered": 1,
        "overflows": false,
    });
    assert_eq!(browse(&report, script), expected);
}

#[test]
#[ignore = "needs Chromium"]
fn two_thousand_rows_are_all_there_and_can_be_filtered() {
    let (_root, report) = door(2000 / ROWS, "");
    let script = r##"return [
        shown().length,
        (set("package", "wing1"), shown().length),
        (set("status", "stale"), shown().length),
        set("text", "gate57::"),
        deadLinks(),
    ];"##;
    assert_eq!(
        browse(&report, script),
        json!([2000, 500, 50, "audible", 0])
    );
}
