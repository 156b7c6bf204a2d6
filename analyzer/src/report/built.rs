//! What a build removed, what it kept, and what it made.

use std::collections::BTreeMap;

use orhalt_frontend::Product;
use orhalt_obligations::{Kept, Row, Rows, Status};

use super::printable;

/// The rows with a check, those of dependencies too: they are in the program as well.
fn checks(rows: &Rows) -> impl Iterator<Item = &Row> {
    // All the clauses of a policy count as one check, which is on its row.
    let whole = rows
        .all()
        .iter()
        .filter(|it| it.finding.code.policy.is_none());
    whole.filter(|row| row.finding.has_check())
}

/// How many checks were removed, and how many stay for each reason.
pub fn count(rows: &Rows) -> (usize, BTreeMap<Kept, usize>) {
    let (mut removed, mut kept) = (0, BTreeMap::new());
    for row in checks(rows) {
        match row.kept {
            None => removed += 1,
            Some(reason) => *kept.entry(reason).or_default() += 1,
        }
    }
    (removed, kept)
}

pub fn built(rows: &Rows, products: &[Product]) -> String {
    let (removed, kept) = count(rows);
    let (plural, staying) = (if removed == 1 { "" } else { "s" }, kept.values());
    let staying: usize = staying.sum();
    let mut lines = vec![format!("{removed} check{plural} removed, {staying} kept")];
    for (reason, count) in kept {
        lines.push(format!("  {count} kept: {reason}"));
        // The table shows which rows are not proved, but not these.
        let proved = checks(rows).filter(|it| it.status == Status::Proved);
        for Row { finding, .. } in proved.filter(|it| it.kept == Some(reason)) {
            let name = format!("`{}` of `{}`", finding.obligation, finding.function);
            lines.push(format!("    {}", printable(&name)));
        }
    }
    let files = products.iter().map(|it| it.file.display().to_string());
    lines.extend(files.map(|file| format!("built {}", printable(&file))));
    lines.join("\n")
}
