//! Joins the three printouts into the functions of one item.

use std::collections::HashMap;

use orhalt_ir::{
    Access, AccessKind, Body, Declaration, Function, FunctionKind, Generics, Name, Path, Predicate,
    Span, Type, Unsupported,
};

use crate::Error;
use crate::descriptors::Annotations;
use crate::guard::Touched;
use crate::hir::{Item, Lowering};
use crate::mir::{self, Dump};
use crate::printed::{Dialect, Reader};
use crate::printouts::Printouts;
use crate::sources::{Sources, encloses};
use crate::text::{self, Cursor, Definition};
use crate::thir::Facts;

/// What is known of the whole crate.
pub(crate) struct Context<'a> {
    lowering: &'a Lowering<'a>,
    sources: &'a Sources,
    pointer_bits: u16,
    /// The text of each MIR file that belongs to one body alone, by the file's name.
    dumps: &'a HashMap<String, String>,
}

/// An item with its bodies: its own, and those of its closures and unnamed constants.
struct Family<'a> {
    context: &'a Context<'a>,
    item: &'a Item<'a>,
    bodies: &'a [&'a Facts],
    reader: Reader<'a>,
    span: Span,
}

impl<'a> Context<'a> {
    pub fn new(lowering: &'a Lowering<'a>, sources: &'a Sources, printouts: &'a Printouts) -> Self {
        Self {
            lowering,
            sources,
            pointer_bits: printouts.settings.target.pointer_bits,
            dumps: &printouts.dumps,
        }
    }

    /// The item with its bodies, and the MIR of each.
    fn family(
        &'a self,
        item: &'a Item<'a>,
        bodies: &'a [&'a Facts],
        generics: &'a Generics,
    ) -> (Family<'a>, Vec<Option<Dump<'a>>>) {
        let Lowering { names, outline, .. } = self.lowering;
        let parameters = &generics.parameters;
        let family = Family {
            context: self,
            item,
            bodies,
            reader: Reader::new(names, outline, self.pointer_bits, parameters, bodies),
            span: self.span(item),
        };
        let dumps: Vec<_> = bodies.iter().map(|facts| family.dump(facts)).collect();
        let mentions = bodies.iter().flat_map(|it| &it.uses);
        let results = bodies.iter().flat_map(|it| &it.opaque_result);
        let mut types = mentions
            .flat_map(|it| &it.arguments)
            .chain(results.map(|it| &it.actual));
        if types.any(|text| text.contains("FnDef(")) {
            for dump in dumps.iter().flatten() {
                mir::introduce_functions(dump, &family.reader);
            }
        }
        (family, dumps)
    }

    /// The type behind each `impl Trait` in the item's result, by that one's definition.
    pub fn hidden_types(&'a self, item: &'a Item<'a>, bodies: &[&Facts]) -> Vec<(String, Type)> {
        let own = bodies.iter().find(|it| it.definition == item.definition);
        let own = own.filter(|it| it.opaque_result.is_some());
        // Another function with the same path would have results with the same definitions.
        let Some(own) = own.filter(|it| !self.lowering.names.is_contested(&it.definition)) else {
            return Vec::new();
        };
        let generics = self.lowering.generics(item);
        self.family(item, bodies, &generics)
            .0
            .reader
            .hidden_types(own)
    }

    /// The functions of one item, and what its annotations declare.
    pub fn functions(
        &'a self,
        item: &'a Item<'a>,
        bodies: &[&Facts],
    ) -> Result<(Vec<Function>, Vec<Declaration>), Error> {
        let generics = self.lowering.generics(item);
        let (family, dumps) = self.family(item, bodies, &generics);
        let path = self.path(&item.definition, item);
        let mut annotations = family.annotations().ok_or(Error::Annotation(path))?;

        let mut functions = Vec::new();
        for (facts, dump) in bodies.iter().zip(&dumps) {
            let is_own = facts.definition == item.definition;
            let (kind, span) = (family.kind(facts), family.span(facts));
            functions.push(Function {
                name: self.lowering.names.of(&facts.definition),
                path: self.path(&facts.definition, item),
                kind,
                body: family.body(facts, dump.as_ref(), kind, &span),
                span,
                generics: generics.clone(),
                contract: annotations.contract.take_if(|_| is_own),
                unread_accesses: Vec::new(),
                is_extern: is_own && family.is_extern(),
            });
        }
        // A closure's write to a captured field shows in the MIR of the function around it.
        let read = functions.iter().flat_map(|it| &it.body);
        let in_mir = read.flat_map(|body| {
            body.steps()
                .flat_map(|(block, step)| body.accesses(block, step))
        });
        let in_mir = Vec::from_iter(in_mir.map(|it| it.1));
        // The body of an `async fn` is a closure, whose row would be of no use to anyone.
        let pairs = bodies.iter().zip(&functions);
        let unread = pairs.flat_map(|(facts, it)| family.unread_accesses(facts, it, &in_mir));
        let unread = Vec::from_iter(unread);
        let own = bodies
            .iter()
            .position(|it| it.definition == item.definition);
        if let Some(function) = functions.get_mut(own.unwrap_or(0)) {
            function.unread_accesses = unread;
        }
        Ok((functions, annotations.declarations))
    }

    /// An item's signature; for one that another crate's macro wrote, the nearest own position.
    fn span(&self, item: &Item<'_>) -> Span {
        let mut found = Vec::new();
        let parent = self.lowering.items.get(item.parent);
        for item in [item].into_iter().chain(parent) {
            found.extend(text::span(item.signature().field("span").text));
            found.extend(text::span(item.node.field("span").text));
        }
        if !found.iter().any(|span| self.sources.is_own(span)) {
            for item in [item].into_iter().chain(parent) {
                item.node
                    .walk(&mut |node| found.extend(text::span(node.field("span").text)));
            }
        }
        let own = found.iter().find(|span| self.sources.is_own(span));
        let enclosing = || {
            let mut items = self.lowering.items.all.iter();
            let around = items.find(|it| it.definition.path == item.definition.parent());
            around
                .filter(|it| !it.definition.path.is_empty())
                .map(|it| self.span(it))
        };
        let nearest = own.cloned().or_else(enclosing);
        nearest.or(found.into_iter().next()).unwrap_or(Span {
            file: "".into(),
            line: 1,
            column: 1,
            end_line: 1,
            end_column: 1,
        })
    }

    /// The path for users of a body within `item`.
    fn path(&self, body: &Definition, item: &'a Item<'a>) -> String {
        let Lowering { names, items, .. } = self.lowering;
        let mut segments = vec![body.crate_name().to_owned()];
        segments.extend(body.shown_segments().into_iter().map(str::to_owned));
        if names.is_models {
            "std".clone_into(&mut segments[0]);
        }
        if let Some(parent) = items.get(item.parent).filter(|it| it.kind.head == "Impl") {
            let position = parent.definition.shown_segments().len();
            match self.lowering.header(parent) {
                _ if position >= segments.len() => {}
                (Type::Adt(name, _), None) if names.is_models => {
                    segments.splice(..=position, [name.to_string()]);
                }
                (Type::Adt(name, _), None) => {
                    segments[position] = Type::Adt(name, Vec::new()).to_string();
                }
                (ty, None) => segments[position] = format!("<{ty}>"),
                (_, Some(owner)) => segments[position] = format!("<{owner}>"),
            }
        } else if names.is_models {
            let length = item.definition.shown_segments().len();
            segments.splice(
                ..segments.len().min(length + 1),
                [names.of(&item.definition).to_string()],
            );
        }
        segments.join("::")
    }
}

impl<'a> Family<'a> {
    /// The body's MIR, once its title confirms that no other body has overwritten the file.
    fn dump(&self, facts: &Facts) -> Option<Dump<'a>> {
        let dump = Dump::parse(self.context.dumps.get(&mir::file_name(&facts.definition))?)?;
        let title = self.reader.path(&mut Cursor(dump.title), Dialect::Mir)?;
        let matches = self.reader.could_print(&facts.definition, &title.segments);
        matches.then_some(dump)
    }

    fn annotations(&self) -> Option<Annotations> {
        let name = self.reader.names.of(&self.item.definition);
        let whole =
            text::span(self.item.node.field("span").text).filter(|it| encloses(it, &self.span));
        let own = Predicate {
            callable: Type::Function(Path::Item(name, self.reader.identity()).into()),
            inputs: Vec::new(),
            span: whole.unwrap_or_else(|| self.span.clone()),
        };
        let markers: Vec<_> = self.bodies.iter().flat_map(|it| &it.markers).collect();
        Annotations::read(&markers, &own, &self.reader)
    }

    fn unread_accesses(
        &self,
        facts: &Facts,
        function: &Function,
        in_mir: &[Access],
    ) -> Vec<Access> {
        // MIR's text may show a type as another, so each write that THIR has must be there too.
        let is_shown = |name: &Name, kind| {
            let is_same =
                |it: &Access| it.kind == kind && it.ty.arguments_of(name.as_str()).is_some();
            function.body.is_ok()
                && (matches!(kind, AccessKind::Build | AccessKind::Share(_))
                    || in_mir.iter().any(is_same))
        };
        let accesses = facts.touches.iter().filter_map(|touch| {
            let ty = match &touch.of {
                Touched::Type(text) => match self.reader.thir_type(text) {
                    Type::Unknown(_) => Type::Unknown(text.split('<').next()?.into()),
                    ty => ty,
                },
                Touched::Constructor(it) => {
                    let name = self.reader.names.of(it);
                    Type::Adt(Name::new(name.as_str().rsplit_once("::")?.0), Vec::new())
                }
            };
            let is_wanted = match &ty {
                Type::Adt(name, _) => !name.is_std() && !is_shown(name, touch.kind),
                other => matches!(other, Type::Unknown(_)),
            };
            let span = touch
                .span
                .as_ref()
                .filter(|it| self.context.sources.is_own(it));
            is_wanted.then(|| Access {
                ty,
                kind: touch.kind,
                is_of_self: touch.is_of_self,
                span: span.unwrap_or(&function.span).clone(),
            })
        });
        accesses.collect()
    }

    fn is_extern(&self) -> bool {
        let abi = || self.item.signature().field("header").field("abi");
        self.item.kind.head == "Fn" && !abi().text.contains("Rust")
    }

    fn kind(&self, facts: &Facts) -> FunctionKind {
        if facts.definition.is_unnamed("closure") {
            return FunctionKind::Closure;
        }
        if facts.definition != self.item.definition || self.item.kind.head != "Fn" {
            return FunctionKind::Constant;
        }
        // Where another macro has wrapped the body in a future, the descriptors say so or are
        // inside that.
        let is_deferred = |other: &&Facts| {
            let mut markers = other.markers.iter();
            markers.any(|it| it.name == "asynchronous" || other.definition != facts.definition)
        };
        let header = self.item.signature().field("header");
        if header.field("asyncness").head == "Async" || self.bodies.iter().any(is_deferred) {
            FunctionKind::Async
        } else {
            FunctionKind::Function
        }
    }

    /// Where a closure is written, whether or not that is in the crate's own source.
    fn written(&self, facts: &Facts) -> Option<&'a Span> {
        let mut closures = self.bodies.iter().flat_map(|it| &it.closures);
        let closure = closures.find(|it| it.definition == facts.definition)?;
        closure.span.as_ref()
    }

    fn span(&self, facts: &Facts) -> Span {
        let own = self
            .written(facts)
            .filter(|it| self.context.sources.is_own(it));
        own.unwrap_or(&self.span).clone()
    }

    /// Whether the body is, or is inside, a closure that a descriptor was given.
    fn is_predicate(&self, facts: &Facts) -> bool {
        let markers = self.bodies.iter().flat_map(|it| &it.markers);
        let mut given = markers.filter_map(|marker| Definition::find(marker.types.last()?));
        given.any(|it| it.is_unnamed("closure") && facts.definition.path.starts_with(&it.path))
    }

    /// The unsafe code that the body holds or lies within.
    fn unsafety(&self, facts: &Facts, span: &Span) -> Option<Unsupported> {
        let sources = self.context.sources;
        let safety = self.item.signature().field("header").field("safety");
        let is_unsafe = safety.at(0).text == "Unsafe" || safety.text == "Unsafe";
        if is_unsafe && !facts.definition.is_unnamed("constant") && !self.is_predicate(facts) {
            return Some(Unsupported {
                what: "an `unsafe` function".to_owned(),
                span: self.span.clone(),
            });
        }
        let parent = self.context.lowering.items.get(self.item.parent);
        if parent.is_some_and(|it| self.context.lowering.is_derived(it)) {
            return None;
        }
        let around = self
            .bodies
            .iter()
            .flat_map(|it| &it.unsafe_blocks)
            .filter(|block| {
                self.written(facts)
                    .is_some_and(|own| own.file != block.file || encloses(block, own))
                    && !self.is_predicate(facts)
            });
        let block = facts
            .unsafe_blocks
            .iter()
            .chain(around)
            .find(|it| !sources.is_std(it))?;
        Some(Unsupported {
            what: "an `unsafe` block".to_owned(),
            span: if sources.is_own(block) { block } else { span }.clone(),
        })
    }

    fn body(
        &self,
        facts: &Facts,
        dump: Option<&Dump<'_>>,
        kind: FunctionKind,
        span: &Span,
    ) -> Result<Body, Unsupported> {
        let refuse = |what: &str| Unsupported {
            what: what.to_owned(),
            span: span.clone(),
        };
        if kind == FunctionKind::Async {
            return Err(refuse(mir::ASYNC));
        }
        if let Some(unsupported) = self.unsafety(facts, span) {
            return Err(unsupported);
        }
        let dump =
            dump.ok_or_else(|| refuse("a body that the compiler did not print on its own"))?;
        mir::lower(dump, facts, &self.reader, self.context.sources, span)
    }
}
