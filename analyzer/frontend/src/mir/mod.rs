//! Bodies, from `-Zdump-mir=built`.

mod captures;
mod dump;
mod operands;
mod statements;
mod terminators;
mod vectors;

use std::collections::{BTreeMap, HashMap};

use orhalt_ir::{
    Block, BlockId, Body, Local, LocalDeclaration, Place, Span, Statement, Type, Unsupported,
};

pub(crate) use dump::Dump;
use dump::Line;

use crate::printed::{Dialect, Reader};
use crate::sites::Sites;
use crate::sources::Sources;
use crate::text::{Cursor, Definition};
use crate::thir::Facts;

/// Why a line was not read: a lowercase noun phrase.
type Refusal = &'static str;

const UNKNOWN_SYNTAX: Refusal = "code that this version cannot read";
const AMBIGUOUS_TYPE: Refusal = "a value whose type is ambiguous";
const RAW_POINTER: Refusal = "a raw pointer";
pub(crate) const ASYNC: Refusal = "`async` code";

/// The name of the file that holds this body.
pub(crate) fn file_name(body: &Definition) -> String {
    let segments: Vec<_> = body
        .segments()
        .map(|it| it.strip_prefix("r#").unwrap_or(it))
        .collect();
    format!(
        "{}.{}.built.after.mir",
        body.crate_name(),
        segments.join("-")
    )
}

/// Shows the reader every function that the body mentions, so that it knows them when it meets one
/// as a generic argument of another.
pub(crate) fn introduce_functions(dump: &Dump<'_>, reader: &Reader<'_>) {
    for note in dump.lines().flat_map(|line| &line.notes) {
        reader.function_type(&mut Cursor(note.ty), note.span.as_slice());
    }
}

/// The state of reading one body.
struct Lowering<'a, 'r> {
    reader: &'a Reader<'r>,
    facts: &'a Facts,
    sources: &'a Sources,
    locals: Vec<LocalDeclaration>,
    is_used: Vec<bool>,
    /// The dump's blocks that were reached, in the order of their new numbers, each with the
    /// position that control comes from.
    reached: Vec<(usize, Span)>,
    numbers: BTreeMap<usize, BlockId>,
    /// The latest position in the crate's own source.
    span: Span,
    /// The macro use behind each block's call, where another crate's macro wrote that.
    call_sites: BTreeMap<usize, Span>,
    /// The pointers that only serve to take a length, with their targets.
    measured: BTreeMap<Local, Place>,
    /// The boxes that an older compiler's `vec![a, b]` has allocated.
    empty_boxes: Vec<Local>,
    /// The condition that guards the macros' descriptors.
    descriptor_guard: Option<Local>,
}

/// Reads a body. Only the blocks that run without unwinding are looked at.
pub(crate) fn lower(
    dump: &Dump<'_>,
    facts: &Facts,
    reader: &Reader<'_>,
    sources: &Sources,
    start: &Span,
) -> Result<Body, Unsupported> {
    let refuse = |what: Refusal, span: &Span| Unsupported {
        what: what.to_owned(),
        span: span.clone(),
    };
    let (mut locals, parameter_count) =
        declarations(dump, reader).ok_or_else(|| refuse(UNKNOWN_SYNTAX, start))?;
    if let Some(result) = &facts.opaque_result {
        locals[0].ty = reader.thir_type(&result.actual);
    }
    for (local, name, span) in &dump.variables {
        let is_written = |it: &Span| sources.is_own(it) && !facts.hidden_variables.contains(it);
        if let Some(declaration) = locals.get_mut(*local as usize)
            && (*local <= parameter_count || span.as_ref().is_some_and(is_written))
        {
            declaration.name = Some((*name).into());
        }
    }
    let mut lowering = Lowering {
        reader,
        facts,
        sources,
        is_used: (0..locals.len())
            .map(|it| it <= parameter_count as usize)
            .collect(),
        locals,
        reached: Vec::new(),
        numbers: BTreeMap::new(),
        span: start.clone(),
        call_sites: call_sites(dump, &facts.nesting.sites(sources)),
        measured: BTreeMap::new(),
        empty_boxes: Vec::new(),
        descriptor_guard: None,
    };
    lowering.reach(0);
    let mut blocks = Vec::new();
    while let Some((number, span)) = lowering.reached.get(blocks.len()).cloned() {
        lowering.span = span;
        let block = lowering.block(number, dump);
        blocks.push(block.map_err(|what| refuse(what, &lowering.span))?);
    }
    let mut body = Body {
        parameter_count,
        locals: lowering.locals,
        blocks,
    };
    forget_unused(&mut body, &lowering.is_used);
    vectors::restore_literals(&mut body, &lowering.empty_boxes)
        .map_err(|span| refuse(UNKNOWN_SYNTAX, &span))?;
    Ok(body)
}

/// Pairs the calls from one place in a macro with the uses of that macro. Temporaries are numbered
/// in source order, whereas blocks are not.
fn call_sites(dump: &Dump<'_>, sites: &Sites) -> BTreeMap<usize, Span> {
    let mut calls = HashMap::<_, Vec<_>>::new();
    for (number, lines) in dump.blocks.iter().enumerate() {
        if let Some(call) = lines.last()
            && let Some(span) = call.notes.first().and_then(|note| note.span.as_ref())
        {
            let words = call.code.split([' ', '(', ')', ',']);
            let locals = words.filter_map(|word| operands::local(&mut Cursor(word)));
            calls.entry(span).or_default().push((locals.max(), number));
        }
    }
    let mut found = BTreeMap::new();
    for (span, mut calls) in calls {
        calls.sort_unstable();
        if let Some(uses) = sites.get(span).filter(|uses| uses.len() == calls.len()) {
            let pairs = calls.iter().zip(uses);
            found.extend(pairs.filter_map(|((_, block), site)| Some((*block, site.clone()?))));
        }
    }
    found
}

/// The locals, and how many of them are parameters.
fn declarations(dump: &Dump<'_>, reader: &Reader<'_>) -> Option<(Vec<LocalDeclaration>, u32)> {
    let mut types = BTreeMap::new();
    if let Some(start) = dump.header.find("(_1: ") {
        Cursor(&dump.header[start + 1..]).list(")", |cursor| {
            cursor.expect("_")?;
            let local: u32 = cursor.number()?;
            cursor.expect(":")?;
            types.insert(local, reader.ty(cursor, Dialect::Mir)?);
            Some(())
        })?;
    }
    let parameter_count: u32 = types.len().try_into().ok()?;
    for (local, text) in &dump.locals {
        let mut cursor = Cursor(text);
        let ty = reader
            .ty(&mut cursor, Dialect::Mir)
            .filter(|_| cursor.is_empty());
        types.insert(*local, ty.unwrap_or_else(|| Type::Unknown((*text).into())));
    }
    (types.len() > parameter_count as usize).then_some(())?;
    types
        .keys()
        .copied()
        .eq(0..types.len().try_into().ok()?)
        .then_some(())?;
    let locals = types
        .into_values()
        .map(|ty| LocalDeclaration { ty, name: None });
    Some((locals.collect(), parameter_count))
}

/// Leaves no trace of the locals that only descriptors and the borrow checker's aids used.
fn forget_unused(body: &mut Body, is_used: &[bool]) {
    for (local, _) in body
        .locals
        .iter_mut()
        .zip(is_used)
        .filter(|(_, used)| !**used)
    {
        local.ty = Type::UNIT;
        local.name = None;
    }
    for block in &mut body.blocks {
        block.statements.retain(|statement| match statement {
            Statement::Dead(local) => is_used.get(local.0 as usize) == Some(&true),
            Statement::Assign(..) => true,
        });
    }
}

impl Lowering<'_, '_> {
    /// The new number of one of the dump's blocks, which will now be read too.
    fn reach(&mut self, block: usize) -> BlockId {
        *self.numbers.entry(block).or_insert_with(|| {
            self.reached.push((block, self.span.clone()));
            BlockId(self.reached.len() as u32 - 1)
        })
    }

    fn advance(&mut self, line: &Line<'_>) {
        if let Some(span) = line.span().filter(|span| self.sources.is_own(span)) {
            let file = if span.file == self.span.file {
                self.span.file.clone()
            } else {
                span.file
            };
            self.span = Span { file, ..span };
        }
    }

    fn block(&mut self, number: usize, dump: &Dump<'_>) -> Result<Block, Refusal> {
        let lines = dump.blocks.get(number).required()?;
        let (last, others) = lines.split_last().ok_or(UNKNOWN_SYNTAX)?;
        let mut statements = Vec::new();
        for line in others {
            let statement = self.statement(line, &statements)?;
            statements.extend(statement);
        }
        self.advance(last);
        if let Some(site) = self.call_sites.remove(&number) {
            self.span = site;
        }
        let terminator = self.terminator(last)?;
        self.mark_debug_assertions(others, last, &mut statements);
        Ok(Block {
            statements,
            terminator,
            span: self.span.clone(),
        })
    }
}

/// Turns a failure to read into a refusal.
trait Required<T> {
    fn required(self) -> Result<T, Refusal>;
}

impl<T> Required<T> for Option<T> {
    fn required(self) -> Result<T, Refusal> {
        self.ok_or(UNKNOWN_SYNTAX)
    }
}
