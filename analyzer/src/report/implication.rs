//! What is left to show of a row that only a person can settle, and how to record that.

use orhalt_obligations::{Kind, Row, Status};

use super::{Report, words};

/// The ground and the lemmas imply the goal.
pub struct Implication<'a> {
    /// The function's code, or what a requirement is split into.
    pub ground: String,
    pub lemmas: Vec<Premise<'a>>,
    pub goal: &'a Row,
}

/// A row that an argument may assume.
pub struct Premise<'a> {
    pub row: &'a Row,
    /// Its name, with "or halt" if it is a check.
    pub statement: String,
    /// Why it may be assumed.
    pub standing: &'static str,
}

impl<'a> Implication<'a> {
    /// What an open or stale row lacks, or what the sign-off of a signed one vouches for.
    pub fn of(report: &'a Report, goal: &'a Row) -> Option<Self> {
        let is_of_policy = goal.finding.meaning.policy.is_some();
        if is_of_policy || !matches!(goal.status, Status::Open | Status::Stale | Status::Signed) {
            return None;
        }
        // An obligation in prose never gets to the prover, but may assume the `requires` too.
        let available = &goal.finding.available;
        let required = report.rows.all().iter().filter(|Row { finding, .. }| {
            finding.kind == Kind::Requires
                && finding.id.function == goal.finding.id.function
                && finding.has_check()
                && !available.contains(&finding.id)
        });
        let rows = required.chain(report.find(available));
        Some(Self {
            ground: words::ground(report, goal),
            lemmas: rows.filter_map(|row| premise(row, goal)).collect(),
            goal,
        })
    }

    pub fn conclusion(&self) -> String {
        let name = format!("`{}`", self.goal.finding.obligation);
        let is_pure = self.goal.reason.iter().any(|it| it.code == "pure");
        match self.goal.finding.kind {
            // A halt breaks `no_panic` and `orhalt::pure`.
            Kind::NoPanic | Kind::Noninterference => name,
            Kind::Satisfies if is_pure => name,
            Kind::Requires | Kind::Satisfies => format!("{name} or halt"),
        }
    }

    /// A line for each term, with its text or else the place of its predicate.
    pub fn lines(&self) -> Vec<String> {
        let described = |term: String, row: &Row| {
            let meaning = &row.finding.meaning;
            let predicate = meaning.definition.as_ref().or(meaning.checker.as_ref());
            match (words::one_line(words::text(row)), predicate) {
                (text, _) if !text.is_empty() => format!("{term}: {text}"),
                (_, Some(at)) => format!("{term}: see {}", words::position(at)),
                (_, None) => term,
            }
        };
        let mut lines = vec![format!("    {}", self.ground)];
        for lemma in &self.lemmas {
            let term = format!("and {} [{}]", lemma.statement, lemma.standing);
            lines.push(described(term, lemma.row));
        }
        lines.push(described(format!("==> {}", self.conclusion()), self.goal));
        lines
    }
}

/// The prover is also offered rows that then fail to stand. A signer must not lean on those.
fn premise<'a>(row: &'a Row, goal: &Row) -> Option<Premise<'a>> {
    let finding = &row.finding;
    let is_own = finding.id.function == goal.finding.id.function;
    let is_unverified = (finding.warnings.iter()).any(|it| it.code == "unverified-checker");
    let standing = match row.status {
        _ if finding.id == goal.finding.id => "of recursive calls",
        Status::Proved if !row.signed_lemmas.is_empty() => "proved from a sign-off",
        Status::Proved if finding.meaning.is_invariant => "the struct's invariant",
        Status::Proved => "proved",
        Status::Checked if finding.kind == Kind::Requires && is_own => "checked on entry",
        Status::Checked if !finding.meaning.fail_stop => return None,
        Status::Checked if is_unverified => "only what its checker tests",
        Status::Checked => "checked",
        Status::Signed => "signed",
        Status::Stale | Status::Refuted | Status::Open => return None,
    };
    let name = match is_own {
        true => format!("`{}`", finding.obligation),
        false => words::name(row),
    };
    let statement = match row.status {
        Status::Checked if finding.meaning.fail_stop => format!("({name} or halt)"),
        Status::Checked => format!("({name} or panic)"),
        _ => name,
    };
    Some(Premise {
        row,
        statement,
        standing,
    })
}

/// The command that signs an open or stale row off, quoted for a POSIX shell.
///
/// The reason is empty, so that pasting the command unread signs nothing.
pub fn sign_command(report: &Report, row: &Row) -> Option<String> {
    if !matches!(row.status, Status::Open | Status::Stale) || !row.can_be_signed() {
        return None;
    }
    let obligation = row.finding.obligation.as_str();
    let is_like_a_flag = obligation.starts_with('-');
    let mut command = vec!["cargo", "obligations", "sign"];
    command.extend((!is_like_a_flag).then_some(obligation));
    command.extend(["--function", &row.finding.function]);
    command.extend(report.selection.iter().map(String::as_str));
    // Signing again replaces the whole entry.
    let evidence = row.finding.signoff.iter().flat_map(|it| &it.evidence);
    command.extend(evidence.flat_map(|file| ["--evidence", file]));
    command.extend(["--reason", ""]);
    if is_like_a_flag {
        command.extend(["--", obligation]);
    }
    shlex::try_join(command).ok()
}
