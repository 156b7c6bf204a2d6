//! JUnit's XML, for CI servers. It has a failure exactly when the run fails.

use std::collections::BTreeMap;
use std::io;

use orhalt_obligations::{Kind, Location, Requirement, Row};
use quick_xml::Writer;
use quick_xml::events::{BytesDecl, BytesText, Event};

use super::diagnostics::{self, Diagnostic, Level};
use super::{Report, plain, printable, theorem, words};

struct Test {
    class: String,
    name: String,
    location: Location,
    outcome: Outcome,
    /// One line on the outcome.
    message: String,
    /// Safe for a terminal, and so for XML.
    text: String,
}

#[derive(Clone, Copy, PartialEq)]
enum Outcome {
    Passed,
    /// It is not met, but the run lets that pass.
    Skipped,
    Failed,
}

pub fn junit(report: &Report, rows: &[&Row]) -> String {
    let mut packages = BTreeMap::<&str, Vec<Test>>::new();
    for row in rows {
        let tests = packages.entry(&row.finding.package).or_default();
        tests.push(of_row(report, row));
    }
    let requirements = report.case.requirements.iter();
    let errors = diagnostics::remarks(report, rows).into_iter();
    let errors = errors.filter(|it| it.level == Level::Error);
    let case = (requirements.map(|it| of_requirement(report, it)))
        .chain(errors.map(|it| of_error(report, &it)))
        .chain([of_theorem(report)]);
    let mut suites = Vec::from_iter(packages);
    // No package has a space in its name.
    suites.push(("assurance case", case.collect()));

    let mut writer = Writer::new_with_indent(Vec::new(), ' ', 2);
    write(&mut writer, &suites).expect("a vector takes any bytes");
    String::from_utf8(writer.into_inner()).expect("only text was written") + "\n"
}

fn outcome(is_met: bool, fails: bool) -> Outcome {
    match (is_met, fails) {
        (_, true) => Outcome::Failed,
        (true, false) => Outcome::Passed,
        (false, false) => Outcome::Skipped,
    }
}

fn of_row(report: &Report, row: &Row) -> Test {
    let finding = &row.finding;
    let message = match words::detail(report, row) {
        detail if detail.is_empty() => row.status.to_string(),
        detail => format!("{}: {detail}", row.status),
    };
    let diagnostic = diagnostics::shortfall(report, row).filter(|it| it.level > Level::Note);
    Test {
        class: finding.function.clone(),
        name: match finding.kind {
            Kind::Requires => format!("requires {}", finding.obligation),
            Kind::Satisfies | Kind::NoPanic | Kind::Noninterference => finding.obligation.clone(),
        },
        location: finding.location.clone(),
        outcome: outcome(row.status.is_met(), report.fails(row)),
        text: diagnostic.map_or_else(|| printable(&message), |it| excerpt(report, &it)),
        message,
    }
}

fn of_requirement(report: &Report, requirement: &Requirement) -> Test {
    let fails = requirement.is_assessed && !requirement.is_met && !report.passes();
    let split = words::split(report, requirement);
    Test {
        class: "requirements".to_owned(),
        name: requirement.id.clone(),
        location: requirement.location.clone(),
        outcome: outcome(requirement.is_met, fails),
        message: words::standing(requirement).to_owned(),
        text: format!("{} ({split})", words::one_line(&requirement.text)),
    }
}

fn of_error(report: &Report, error: &Diagnostic<'_>) -> Test {
    Test {
        class: "errors".to_owned(),
        name: format!("{} at {}", error.code, words::position(&error.place())),
        location: error.place(),
        outcome: Outcome::Failed,
        message: error.title.clone(),
        text: excerpt(report, error),
    }
}

fn of_theorem(report: &Report) -> Test {
    Test {
        class: "theorem".to_owned(),
        name: "the implementation meets its requirements or halts".to_owned(),
        location: diagnostics::manifest(),
        outcome: outcome(report.case.holds, !report.case.holds && !report.passes()),
        message: words::verdict(report),
        text: plain(&theorem::theorem(report)),
    }
}

/// The source in it may hold any character.
fn excerpt(report: &Report, diagnostic: &Diagnostic<'_>) -> String {
    let text = plain(&diagnostic.render(&report.sources));
    Vec::from_iter(text.lines().map(printable)).join("\n")
}

fn counts<'a>(tests: impl Iterator<Item = &'a Test> + Clone) -> [(&'static str, String); 4] {
    let count = |outcome| tests.clone().filter(|it| it.outcome == outcome).count();
    let counts = [
        ("tests", tests.clone().count()),
        ("failures", count(Outcome::Failed)),
        ("errors", 0),
        ("skipped", count(Outcome::Skipped)),
    ];
    counts.map(|(name, count)| (name, count.to_string()))
}

fn write(writer: &mut Writer<Vec<u8>>, suites: &[(&str, Vec<Test>)]) -> io::Result<()> {
    writer.write_event(Event::Decl(BytesDecl::new("1.0", Some("UTF-8"), None)))?;
    let totals = counts(suites.iter().flat_map(|(_, tests)| tests));
    let root = (writer.create_element("testsuites"))
        .with_attribute(("name", "cargo obligations"))
        // The common schema allows `skipped` on a suite alone.
        .with_attributes(totals[..3].iter().map(|(name, it)| (*name, it.as_str())));
    root.write_inner_content(|writer| {
        for (name, tests) in suites {
            (writer.create_element("testsuite"))
                .with_attribute(("name", printable(name).as_str()))
                .with_attributes(
                    counts(tests.iter())
                        .iter()
                        .map(|(name, it)| (*name, it.as_str())),
                )
                .write_inner_content(|writer| tests.iter().try_for_each(|it| it.write(writer)))?;
        }
        Ok(())
    })?;
    Ok(())
}

impl Test {
    fn write(&self, writer: &mut Writer<Vec<u8>>) -> io::Result<()> {
        let attributes = [
            ("classname", printable(&self.class)),
            ("name", printable(&self.name)),
            ("file", printable(&self.location.file)),
            ("line", self.location.line.to_string()),
        ];
        let element = (writer.create_element("testcase"))
            .with_attributes(attributes.iter().map(|(name, it)| (*name, it.as_str())));
        element.write_inner_content(|writer| {
            let message = printable(&self.message);
            let message = ("message", message.as_str());
            let child = match self.outcome {
                Outcome::Passed => writer.create_element("system-out"),
                Outcome::Skipped => writer.create_element("skipped").with_attribute(message),
                Outcome::Failed => writer.create_element("failure").with_attribute(message),
            };
            child.write_text_content(BytesText::new(&self.text))?;
            Ok(())
        })?;
        Ok(())
    }
}
