//! Says where a program is not as its policies ask, so that an event might go unheard.

use orhalt_ir::Origin;
use orhalt_obligations::{Location, Remark};
use orhalt_policy::generate::{self, Purpose};
use orhalt_policy::syntax::{Moment, Segment};

use super::files::Files;
use super::subject::{Subject, local_path};

/// Compares the files with what `apply` would write. Fails as that would.
pub fn of_source(files: &mut Files) -> anyhow::Result<Option<Remark>> {
    let edits = files.plan().map_err(|it| files.fault(&it))?;
    let Some(edit) = edits
        .iter()
        .find(|it| it.before.is_some())
        .or(edits.first())
    else {
        return Ok(None);
    };
    let [before, after] = [&edit.before, &edit.after].map(|it| it.as_deref().unwrap_or_default());
    let same = (before.lines().zip(after.lines())).take_while(|(old, new)| old == new);
    let line = (same.count() + 1).min(before.lines().count()).max(1) as u32;
    let file = files.name_of(&edit.path);
    Ok(Some(Remark {
        code: "policy-drift".to_owned(),
        message: format!("`{file}` is not as the policies ask"),
        location: Location {
            file,
            line,
            column: 1,
            end_line: line,
            end_column: 1,
        },
        help: Some("run `cargo obligations policy apply`".to_owned()),
    }))
}

/// Matches each pattern again, on the compiled functions. `apply` cannot see those of a macro.
pub fn of_program(subject: &Subject<'_>) -> Option<Remark> {
    for clause in generate::clauses(subject.enforcement) {
        let (Purpose::Event { trigger } | Purpose::Fact { trigger, .. }) = clause.purpose else {
            continue;
        };
        let bound = &subject.enforcement.triggers[trigger].trigger;
        let (Moment::Call(pattern) | Moment::Return(pattern)) = &bound.moment else {
            continue;
        };
        let mut sites = subject.sites(&clause.name);
        sites.retain(|it| matches!(it.clause.origin, Origin::Own | Origin::Shared));
        let matched = subject
            .bindable()
            .filter(|it| pattern.matches(local_path(it)));
        // Whoever binds all of a type's methods means those that are written.
        let is_any = match pattern.segments.last() {
            Some(Segment::Glob(name)) => name == "*",
            last => last == Some(&Segment::Deep),
        };
        let mut matched = matched.filter(|it| !(is_any && subject.is_derived(it)));
        if let Some(function) =
            matched.find(|it| !sites.iter().any(|site| site.function.name == it.name))
        {
            let (path, event) = (&function.path, &bound.event.text);
            let message =
                format!("`{path}` matches the pattern of `{event}`, but has no annotation");
            let help = "write the function without a macro or `derive`, or narrow the pattern";
            return Some(Remark {
                help: Some(help.to_owned()),
                ..subject.remark("unbound-function", message, Some(&function.span))
            });
        }
    }
    None
}
