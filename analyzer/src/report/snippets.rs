//! Diagnostics in the style of rustc.

use annotate_snippets::{AnnotationKind, Element, Origin, Renderer, Snippet};
use orhalt_obligations::Location;

use super::diagnostics::{Diagnostic, Level};
use super::{Sources, printable};

type Label = annotate_snippets::Level<'static>;

impl Diagnostic<'_> {
    pub fn render(&self, sources: &Sources) -> String {
        let level = match self.level {
            Level::Note => Label::NOTE,
            Level::Warning => Label::WARNING,
            Level::Error => Label::ERROR,
        };
        let title = level.primary_title(printable(&self.title)).id(&self.code);
        let notes = self.notes.iter().map(|it| Label::NOTE.message(it));
        let help = self.help.iter().map(|it| Label::HELP.message(it));
        let group = title
            .elements(self.snippets(sources))
            .elements(notes.chain(help));
        Renderer::styled().render(&[group])
    }

    /// One snippet for each file, or just the positions where its text is not to be had.
    fn snippets(&self, sources: &Sources) -> Vec<Element<'_>> {
        let mut elements = Vec::new();
        let mut kind = AnnotationKind::Primary;
        for labels in self.labels.chunk_by(|a, b| a.0.file == b.0.file) {
            let locations: Vec<&Location> = labels.iter().map(|(at, _)| at).collect();
            let file = printable(&locations[0].file);
            let Some(excerpt) = sources.excerpt(&locations) else {
                for (at, label) in labels {
                    let origin = Origin::path(file.clone()).line(at.line as usize);
                    elements.push(origin.char_column(at.column as usize).into());
                    if !label.is_empty() {
                        elements.push(Label::NOTE.message(printable(label)).into());
                    }
                }
                continue;
            };
            let mut snippet = Snippet::source(excerpt.text)
                .line_start(excerpt.first_line)
                .path(file);
            for ((_, label), range) in labels.iter().zip(excerpt.ranges) {
                let label = (!label.is_empty()).then(|| printable(label));
                snippet = snippet.annotation(kind.span(range).label(label));
                kind = AnnotationKind::Context;
            }
            elements.push(snippet.into());
        }
        elements
    }
}
