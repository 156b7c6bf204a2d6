//! The traceability matrix: which rows serve which requirements, and that as CSV.

use std::collections::{BTreeMap, BTreeSet};

use orhalt_obligations::{Requirement, Row, RowId, Split};

use super::{Report, printable, words};

const COLUMNS: [&str; 19] = [
    "requirement",
    "part_of",
    "requirement_text",
    "source",
    "requirement_status",
    "split",
    "obligation",
    "text",
    "package",
    "function",
    "file",
    "line",
    "status",
    "detail",
    "fails",
    "signed_by",
    "signed_on",
    "signoff_reason",
    "evidence",
];

/// The rows that a requirement names, and the row of its split.
pub fn rows_of(requirement: &Requirement) -> impl Iterator<Item = &RowId> {
    let split = match &requirement.split {
        Split::ByArgument => None,
        Split::Row(id) => Some(id),
    };
    (requirement.obligations.iter().flat_map(|it| &it.rows)).chain(split)
}

/// The positions of the requirements that each row serves directly.
pub fn served(report: &Report) -> BTreeMap<&RowId, BTreeSet<usize>> {
    let mut served = BTreeMap::<_, BTreeSet<_>>::new();
    for (at, requirement) in report.case.requirements.iter().enumerate() {
        for id in rows_of(requirement) {
            served.entry(id).or_default().insert(at);
        }
    }
    served
}

/// A record for each pair of requirement and row, and for each of either that has no such pair.
pub fn csv(report: &Report, rows: &[&Row]) -> String {
    let mut records = Vec::new();
    let mut write = |left: &[String], right: &[String]| {
        records.push(Vec::from_iter(
            left.iter().chain(right).map(|it| words::one_line(it)),
        ));
    };
    for (at, requirement) in report.case.requirements.iter().enumerate() {
        let left = of_requirement(report, at);
        let own = Vec::from_iter(rows_of(requirement).filter_map(|id| report.rows.get(id)));
        own.iter()
            .for_each(|row| write(&left, &of_row(report, row)));
        let unowed = requirement
            .obligations
            .iter()
            .filter(|it| it.rows.is_empty());
        for owed in unowed.clone() {
            let mut right = vec![String::new(); 8];
            right[0].clone_from(&owed.name);
            right[7] = "no function in this run satisfies it".to_owned();
            write(&left, &right);
        }
        if own.is_empty() && unowed.count() == 0 {
            write(&left, &[]);
        }
    }
    let served = served(report);
    for row in rows
        .iter()
        .filter(|it| !served.contains_key(&it.finding.id))
    {
        write(&<[String; 6]>::default(), &of_row(report, row));
    }
    spreadsheet(&COLUMNS, records)
}

/// CSV in which every cell stays text. A record may lack its last cells.
pub fn spreadsheet(columns: &[&str], records: Vec<Vec<String>>) -> String {
    let mut writer =
        (csv::WriterBuilder::new().terminator(csv::Terminator::CRLF)).from_writer(Vec::new());
    let head = Vec::from_iter(columns.iter().map(|it| (*it).to_owned()));
    for mut record in [head].into_iter().chain(records) {
        record.resize(columns.len(), String::new());
        (writer.write_record(record.iter().map(|it| cell(it)))).expect("a vector takes any bytes");
    }
    let bytes = writer.into_inner().expect("a vector takes any bytes");
    String::from_utf8(bytes).expect("only text was written")
}

fn of_requirement(report: &Report, at: usize) -> [String; 6] {
    let all = &report.case.requirements;
    let parents = all.iter().filter(|it| it.parts.contains(&at));
    let requirement = &all[at];
    [
        requirement.id.clone(),
        Vec::from_iter(parents.map(|it| it.id.as_str())).join(", "),
        requirement.text.clone(),
        requirement.source.clone().unwrap_or_default(),
        words::standing(requirement).to_owned(),
        words::split(report, requirement),
    ]
}

fn of_row(report: &Report, row: &Row) -> Vec<String> {
    let finding = &row.finding;
    let mut cells = vec![
        finding.obligation.clone(),
        words::text(row).to_owned(),
        finding.package.clone(),
        finding.function.clone(),
        finding.location.file.clone(),
        finding.attribute_line.to_string(),
        row.status.to_string(),
        words::detail(report, row),
        report.fails(row).to_string(),
    ];
    if let Some(signoff) = &finding.signoff {
        cells.extend([&signoff.by, &signoff.date, &signoff.reason].map(String::clone));
        cells.extend(signoff.evidence.clone());
    }
    cells
}

/// An apostrophe keeps a spreadsheet from reading a formula. Where the decimal mark is a comma,
/// it also starts a cell after each semicolon.
pub fn cell(text: &str) -> String {
    const FORMULA: [char; 8] = ['=', '+', '-', '@', '＝', '＋', '－', '＠'];
    let text = printable(text);
    let parts = text.split(';').map(|part| {
        let is_formula = part.trim_start_matches([' ', '"']).starts_with(FORMULA);
        format!("{}{part}", if is_formula { "'" } else { "" })
    });
    Vec::from_iter(parts).join(";")
}
