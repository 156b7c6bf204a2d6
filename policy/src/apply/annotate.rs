//! Writes a function's attributes as rustfmt would by default, and takes them out again.
//!
//! Each removal is the exact inverse of an insertion. Attributes that already say the right thing
//! are left in whatever layout they have.

use super::attributes::{Clause, VARIABLE, WRAPPED_VARIABLE};
use super::function::{Function, Parameter};
use super::select::Annotations;
use super::text::{self, Splice};

/// rustfmt's `max_width`.
const WIDTH: usize = 100;

pub fn function(
    text: &str,
    function: &Function,
    wanted: &Annotations,
    runtime: &str,
) -> Vec<Splice> {
    let mut splices = clauses(text, function, wanted, runtime);
    let present = function.parameters.iter().enumerate();
    let present = present.filter_map(|(position, it)| Some((position, &it.ours.as_ref()?.name)));
    if !present.eq(wanted
        .variables
        .iter()
        .map(|(position, name)| (*position, name)))
    {
        splices.extend(variables(text, function, wanted));
    }
    splices
}

fn width(line: &str) -> usize {
    line.chars().map(|it| if it == '\t' { 4 } else { 1 }).sum()
}

/// One level of indentation, in the file's own way.
fn step(text: &str) -> &'static str {
    let mut lines = text.lines();
    match lines.find(|it| it.starts_with('\t') || it.starts_with("  ")) {
        Some(line) if line.starts_with('\t') => "\t",
        _ => "    ",
    }
}

/// They go last, since an attribute of orhalt's that is imported under another name must be first.
fn clauses(text: &str, function: &Function, wanted: &Annotations, runtime: &str) -> Vec<Splice> {
    let wanted = Vec::from_iter(wanted.clauses.iter().map(|(keyword, name)| Clause {
        path: format!("{runtime}::{keyword}"),
        name: name.clone(),
    }));
    if function.ours.iter().map(|it| &it.1).eq(&wanted) {
        return Vec::new();
    }
    let (start, old) = (function.start, function.ours.iter());
    let mut splices =
        Vec::from_iter(old.map(|it| (text::with_space_after(text, &it.0), String::new())));
    let (indentation, newline) = (text::indentation(text, start), text::newline(text, start));
    let starts_line = text::line_before(text, start) == indentation;
    for Clause { path, name } in wanted {
        let attribute = format!("#[{path}({name:?})]");
        let new = if !starts_line {
            format!("{attribute} ")
        } else if width(indentation) + width(&attribute) <= WIDTH {
            format!("{attribute}{newline}{indentation}")
        } else {
            let (line, step) = (format!("{newline}{indentation}"), step(text));
            format!("#[{path}({line}{step}{name:?}{line})]{line}")
        };
        splices.push((start..start, new));
    }
    splices
}

fn variables(text: &str, function: &Function, wanted: &Annotations) -> Vec<Splice> {
    let written = |path: &str| {
        let all = function.parameters.iter().enumerate();
        Vec::from_iter(all.map(|(position, parameter)| {
            let name = wanted.variables.get(&position);
            let attribute = name.map(|name| format!("#[{path}({name:?})] "));
            attribute.unwrap_or_default() + &without_ours(text, parameter)
        }))
    };
    if !belongs_on_one_line(text, function) {
        let ranges = function.parameters.iter().map(|it| it.range.clone());
        return ranges.zip(written(VARIABLE)).collect();
    }
    let list = &function.list;
    let one_line = written(VARIABLE).join(", ");
    let rest = text::line_after(text, list.end);
    let rest = rest.split_inclusive(['{', ';']).next().unwrap_or_default();
    let length = width(text::line_before(text, list.start)) + width(&one_line) + width(rest);
    if wanted.variables.is_empty() || length <= WIDTH {
        return vec![(list.clone(), one_line)];
    }
    let (indentation, step) = (text::indentation(text, list.start), step(text));
    let line = format!("{}{indentation}", text::newline(text, list.start));
    let lines = written(WRAPPED_VARIABLE)
        .into_iter()
        .map(|it| format!("{line}{step}{it},"));
    vec![(list.clone(), String::from_iter(lines) + &line)]
}

fn without_ours(text: &str, parameter: &Parameter) -> String {
    let whole = &parameter.range;
    let ours = parameter
        .ours
        .as_ref()
        .map(|it| text::with_space_after(text, &it.range));
    let ours = ours.unwrap_or(whole.start..whole.start);
    [&text[whole.start..ours.start], &text[ours.end..whole.end]].concat()
}

/// Whether the parameters are a plain list on one line, or were until we broke it.
fn belongs_on_one_line(text: &str, function: &Function) -> bool {
    let (list, parameters) = (&function.list, &function.parameters);
    let texts = Vec::from_iter(parameters.iter().map(|it| &text[it.range.clone()]));
    if parameters
        .iter()
        .any(|it| without_ours(text, it).contains('\n'))
    {
        return false;
    }
    if !parameters
        .iter()
        .flat_map(|it| &it.ours)
        .any(|it| it.is_wrapped)
    {
        return text[list.clone()] == texts.join(", ");
    }
    // A comment may have been added between them since.
    let starts = parameters.iter().map(|it| it.range.start).chain([list.end]);
    let ends = [list.start]
        .into_iter()
        .chain(parameters.iter().map(|it| it.range.end));
    ends.zip(starts)
        .all(|(end, start)| matches!(text[end..start].trim(), "" | ","))
}
