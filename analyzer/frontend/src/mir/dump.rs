//! Splits the file of one body into its declarations and the lines of its blocks.

use orhalt_ir::Span;

use crate::text::{self, Cursor};

/// One body, not yet understood.
#[derive(Debug, Default)]
pub(crate) struct Dump<'t> {
    /// The body's path.
    pub title: &'t str,
    /// The signature.
    pub header: &'t str,
    /// Each local that is no parameter, with its type.
    pub locals: Vec<(u32, &'t str)>,
    /// Each variable that is a whole local, with its name and position.
    pub variables: Vec<(u32, &'t str, Option<Span>)>,
    /// The lines of each block, of which the last is its terminator.
    pub blocks: Vec<Vec<Line<'t>>>,
}

/// A statement or terminator.
#[derive(Debug)]
pub(crate) struct Line<'t> {
    pub code: &'t str,
    position: &'t str,
    /// The constants in it that the compiler describes.
    pub notes: Vec<Note<'t>>,
}

/// A constant operand.
#[derive(Debug)]
pub(crate) struct Note<'t> {
    pub span: Option<Span>,
    pub ty: &'t str,
    pub value: &'t str,
}

impl Line<'_> {
    pub fn span(&self) -> Option<Span> {
        text::span(self.position)
    }
}

/// The code and position of `code; // scope 0 at file:1:2: 3:4`. The code may hold any string.
fn split_comment(line: &str) -> Option<(&str, &str)> {
    let (code, comment) = line.rsplit_once(" // ")?;
    let code = code.trim_ascii_end().strip_suffix(';')?;
    Some((code, comment.split_once(" at ")?.1))
}

fn note<'t>(text: &'t str, span: Option<Span>) -> Option<Note<'t>> {
    let (ty, value) = text.strip_suffix(" }")?.split_once(", val: ")?;
    let bare = value
        .strip_prefix("Value(")
        .and_then(|it| it.strip_suffix(')'));
    Some(Note {
        span,
        ty,
        value: bare.unwrap_or(value),
    })
}

impl<'t> Dump<'t> {
    /// Fails if a line has an unknown form, or if the file ends too soon.
    pub fn parse(text: &'t str) -> Option<Self> {
        let mut lines = text.lines();
        let title = lines.next()?.strip_prefix("// MIR for `")?;
        let mut dump = Self {
            title: title.rsplit_once('`')?.0,
            header: lines.find(|line| line.ends_with('{') && !line.starts_with(['|', '/', ' ']))?,
            ..Self::default()
        };
        let mut operand_span = None;
        for whole in lines {
            let line = whole.trim_ascii();
            if whole == "}" {
                return Some(dump);
            } else if let Some(position) = line.strip_prefix("// + span: ") {
                operand_span = text::span(position);
            } else if let Some(text) = line.strip_prefix("// + const_: Const { ty: ") {
                let notes = &mut dump.blocks.last_mut()?.last_mut()?.notes;
                notes.push(note(text, operand_span.take())?);
            } else if line.is_empty() || line == "}" || line.starts_with("//") {
                continue;
            } else if let Some(label) = whole.strip_prefix("    bb") {
                (Cursor(label).number() == Some(dump.blocks.len())).then_some(())?;
                dump.blocks.push(Vec::new());
            } else if let Some(block) = dump.blocks.last_mut() {
                let (code, position) = split_comment(line)?;
                block.push(Line {
                    code,
                    position,
                    notes: Vec::new(),
                });
            } else if !line.starts_with("scope ") {
                dump.declare(line)?;
            }
        }
        None
    }

    fn declare(&mut self, line: &'t str) -> Option<()> {
        let (code, position) = split_comment(line)?;
        let mut cursor = Cursor(code);
        if cursor.eat("debug ") {
            let (name, place) = cursor.rest().split_once(" => ")?;
            if let Some(local) = place.strip_prefix('_').and_then(|it| it.parse().ok()) {
                self.variables
                    .push((local, text::plain(name), text::span(position)));
            }
            return Some(());
        }
        cursor.expect("let ")?;
        cursor.eat("mut ");
        cursor.expect("_")?;
        let local = cursor.number()?;
        cursor.expect(":")?;
        let ty = cursor.rest().split(" as UserTypeProjection").next()?;
        self.locals.push((local, ty));
        Some(())
    }

    /// Every line of every block.
    pub fn lines(&self) -> impl Iterator<Item = &Line<'t>> {
        self.blocks.iter().flatten()
    }
}
