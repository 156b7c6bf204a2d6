//! One page for an auditor, which needs no other file and no network.
//!
//! Users' text reaches the page only through the templates, which escape it. The script reads the
//! page and has no data of its own, and all but the filters works without it.

mod graph;
mod view;

use minijinja::value::Serde;
use minijinja::{Environment, UndefinedBehavior, Value};
use orhalt_obligations::Row;

use super::{Report, printable, words};

/// `revision` names the commit that the workspace is at.
pub fn html(report: &Report, rows: &[&Row], revision: Option<&str>) -> String {
    let page = view::page(report, rows, revision);
    render(Value::from(Serde(page))).expect("the templates fit the view")
}

fn render(page: Value) -> Result<String, minijinja::Error> {
    let mut environment = Environment::new();
    environment.set_undefined_behavior(UndefinedBehavior::Strict);
    environment.set_formatter(|output, state, value| match value.as_str() {
        Some(text) if !value.is_safe() => {
            let lines = Vec::from_iter(text.lines().map(printable));
            minijinja::escape_formatter(output, state, &Value::from(lines.join("\n")))
        }
        _ => minijinja::escape_formatter(output, state, value),
    });
    environment.add_filter("spans", |text: &str| Value::from(Serde(words::spans(text))));
    let verbatim = |text: &str| Value::from_safe_string(text.to_owned());
    environment.add_global("style", verbatim(include_str!("page.css")));
    environment.add_global("script", verbatim(include_str!("page.js")));
    // The names' endings turn escaping on.
    environment.add_template("parts.html", include_str!("parts.html"))?;
    environment.add_template("page.html", include_str!("page.html"))?;
    let text = environment.get_template("page.html")?.render(page)?;
    Ok(text + "\n")
}
