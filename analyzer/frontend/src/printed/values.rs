//! Joins the functions and constants in MIR with their true definitions in THIR.
//!
//! Everything that MIR mentions is among THIR's candidates, save a few trait methods. So each test
//! here may only discard a candidate that certainly is not meant.

use orhalt_ir::{Constant, Name, Operand, Path, Span, TraitRef, Type};

use super::paths::{PrintedPath, Segment};
use super::{Dialect, Reader, distinct, only};
use crate::hir::drop_std_defaults;
use crate::text::{Cursor, Definition};
use crate::thir::{Use, UseKind};

/// What a definition alone does not tell about a function or constant.
#[derive(Clone, Debug)]
pub(super) enum Form {
    Item(Name),
    /// It belongs to a trait, and has this many parameters of its own.
    Trait(usize),
    /// It builds this struct or enum.
    Constructor(Name),
}

/// Whether the two could be one type.
fn could_equal(a: &Type, b: &Type) -> bool {
    match (a, b) {
        (Type::Unknown(_) | Type::Computed(_) | Type::Associated(_), _)
        | (_, Type::Unknown(_) | Type::Computed(_) | Type::Associated(_))
        | (Type::Dyn(_), Type::Dyn(_))
        | (Type::FunctionPointer(_), Type::FunctionPointer(_)) => true,
        (Type::Function(a), Type::Function(b)) => match (&**a, &**b) {
            (Path::Item(a, _), Path::Item(b, _)) => a == b,
            _ => true,
        },
        (Type::Tuple(a), Type::Tuple(b)) => a.len() == b.len() && could_start_alike(a, b),
        (Type::Array(a, m), Type::Array(b, n)) => could_equal(a, b) && could_equal(m, n),
        (Type::Slice(a), Type::Slice(b)) => could_equal(a, b),
        (Type::Reference(m, a), Type::Reference(n, b))
        | (Type::RawPointer(m, a), Type::RawPointer(n, b)) => m == n && could_equal(a, b),
        (Type::Adt(m, a), Type::Adt(n, b)) => m == n && could_start_alike(a, b),
        _ => a == b,
    }
}

fn could_start_alike(a: &[Type], b: &[Type]) -> bool {
    a.iter().zip(b).all(|(a, b)| could_equal(a, b))
}

/// The name under which std lists the inherent items of this type.
fn std_owner(ty: &Type) -> Option<String> {
    Some(match ty {
        Type::Adt(name, _) if name.is_std() => name.to_string(),
        Type::Bool | Type::Char | Type::Int(_) | Type::Float(_) | Type::Str => format!("std::{ty}"),
        Type::Slice(_) => "std::slice".to_owned(),
        Type::Array(..) => "std::array".to_owned(),
        _ => return None,
    })
}

impl<'a> Reader<'a> {
    fn candidates(&self, path: &PrintedPath<'_>) -> impl Iterator<Item = &'a Use> {
        let name = path.segments.last().and_then(Segment::name);
        let found = name.and_then(|name| self.uses.get(name));
        found.cloned().into_iter().flatten()
    }

    /// The type that the path names before its last segment.
    fn owner(&self, path: &PrintedPath<'_>) -> Option<Type> {
        let (_, front) = path.segments.split_last()?;
        match front.last()? {
            Segment::Qualified(ty, None) | Segment::Impl(Some(ty)) => Some(ty.clone()),
            Segment::Named(_, arguments) => {
                Some(self.outline.adt(self.type_name(front)?, arguments.clone()))
            }
            _ => None,
        }
    }

    /// The trait item that the path spells out.
    fn spelled(&self, path: &PrintedPath<'_>) -> Option<Path> {
        let [
            Segment::Qualified(own, Some(owner)),
            Segment::Named(name, arguments),
        ] = &path.segments[..]
        else {
            return None;
        };
        let owner = self.trait_ref(own, owner)?;
        Some(Path::Trait(owner, (*name).into(), arguments.clone()))
    }

    /// The candidate's form if the path could stand for it. `result` is a function's result type.
    fn fit(
        &self,
        path: &PrintedPath<'_>,
        result: &str,
        mention: &Use,
        arguments: &[Type],
    ) -> Option<Form> {
        let item = &mention.definition;
        if item.is_unnamed("constructor") {
            let Type::Adt(name, printed) = self.ty(&mut Cursor(result), Dialect::Mir)? else {
                return None;
            };
            let parent = Definition {
                local: item.local,
                path: item.parent().to_owned(),
            };
            let builds =
                self.names.of_parent(item) == name || self.names.of_parent(&parent) == name;
            return (builds
                && self.variant(path, &name).is_some()
                && could_start_alike(&printed, arguments))
            .then_some(Form::Constructor(name));
        }
        let own = match item.is_unnamed("constant") {
            true => &[],
            false => path.segments.last()?.arguments(),
        };
        let (inherited, rest) = arguments.split_at(arguments.len().checked_sub(own.len())?);
        if !could_start_alike(own, rest) {
            return None;
        }
        if let [Segment::Qualified(ty, Some(owner)), _] = &path.segments[..] {
            let fits = match self.trait_ref(ty, owner) {
                Some(it) => {
                    it.name == self.names.of_parent(item)
                        && could_start_alike(&it.arguments, inherited)
                }
                None => !item.is_in_impl() && could_equal(ty, inherited.first()?),
            };
            return fits.then_some(Form::Trait(own.len()));
        }
        if item.local.is_some() {
            let fits = self.could_print(item, &path.segments);
            return fits.then(|| Form::Item(self.names.of(item)));
        }
        self.fit_foreign(path, item, inherited).map(Form::Item)
    }

    /// The name of another crate's free or inherent item, if the path could stand for it.
    fn fit_foreign(
        &self,
        path: &PrintedPath<'_>,
        item: &Definition,
        inherited: &[Type],
    ) -> Option<Name> {
        let [.., before, _] = &path.segments[..] else {
            return None;
        };
        let name = self.names.of(item);
        if item.is_unnamed("constant") {
            // The only such constant that another crate can mention is a variant's discriminant.
            let variants = self.meanings(path.segments.split_last()?.1);
            return variants
                .iter()
                .any(|it| it.path == item.parent())
                .then_some(name);
        }
        let is_std = self.names.is_std(item);
        let Some(owner) = self.owner(path) else {
            // The types of std are capitalised, and only a trait's or an impl's items inherit.
            let in_module = before
                .name()
                .is_some_and(|it| it.starts_with(char::is_lowercase));
            let is_member = item.is_in_impl() || !inherited.is_empty();
            return (!(is_member && is_std && in_module)).then_some(name);
        };
        if !item.is_in_impl() {
            return None;
        }
        if let Some(actual) = self.outline.impl_types.get(item.parent())
            && let Type::Adt(printed, _) = &owner
        {
            return printed
                .last()
                .split('#')
                .any(|it| it == actual)
                .then_some(name);
        }
        // The macros can number a crate's `const _` items differently when it is analysed.
        if item.shown_segments().contains(&"_") {
            return None;
        }
        match (std_owner(&owner), &owner) {
            (Some(prefix), _) if is_std => {
                let is_default = |ty: &Type| {
                    let defaults = ["std::alloc::Global", "std::hash::RandomState"];
                    defaults.iter().any(|it| ty.arguments_of(it).is_some())
                };
                let occurs =
                    |ty: &Type| is_default(ty) || owner.contains(&|it| could_equal(it, ty));
                // Every `vec!` mentions these at one position, whatever its elements are.
                let element = match (&owner, item.name()) {
                    (Type::Slice(element), "into_vec") => Some(&**element),
                    (_, "new") => owner.arguments_of("std::vec::Vec").and_then(<[_]>::first),
                    _ => None,
                };
                if element
                    .zip(inherited.first())
                    .is_some_and(|(a, b)| !could_equal(a, b))
                {
                    return None;
                }
                let is_generic = !matches!(&owner, Type::Adt(_, it) if it.is_empty());
                (inherited.iter().all(occurs) && (is_generic || inherited.iter().all(is_default)))
                    .then(|| Name::new(format!("{prefix}::{}", item.name())))
            }
            (Some(_), _) => None,
            (None, Type::Adt(own, _)) if own.as_str().contains('[') => {
                own.as_str().starts_with(item.crate_id()).then_some(name)
            }
            _ => Some(name),
        }
    }

    fn build(&self, item: &Definition, form: &Form, mut arguments: Vec<Type>) -> Path {
        match form {
            Form::Item(name) => {
                if item.is_unnamed("constant") {
                    // An inline constant has its own type as one more argument.
                    arguments.truncate(self.parameters.len());
                }
                drop_std_defaults(name, &mut arguments);
                Path::Item(name.clone(), arguments)
            }
            Form::Trait(count) => {
                let own = arguments.split_off(arguments.len().saturating_sub(*count));
                let name = self.names.of_parent(item);
                Path::Trait(TraitRef { name, arguments }, item.name().into(), own)
            }
            Form::Constructor(name) => Path::Constructor(
                self.outline.adt(name.clone(), arguments),
                item.name().into(),
            ),
        }
    }

    /// The function that MIR prints as `path`, at one of `spans` if there are any.
    pub(super) fn function(&self, path: &PrintedPath<'_>, result: &str, spans: &[Span]) -> Path {
        let is_placed = |it: &Use| it.span.as_ref().is_none_or(|it| spans.contains(it));
        let placed = self
            .candidates(path)
            .filter(|it| it.kind == UseKind::Function && (spans.is_empty() || is_placed(it)));
        let mut seen = Vec::new();
        let mut fitting = Vec::new();
        for mention in placed {
            let key = (&mention.definition, &mention.arguments);
            if seen.contains(&key) {
                continue;
            }
            seen.push(key);
            let arguments = self.thir_arguments(&mention.arguments);
            if let Some(form) = self.fit(path, result, mention, &arguments) {
                fitting.push((&mention.definition, form, arguments));
            }
        }
        // Among the methods of std that share a name, those from the printed type's module win.
        let is_at_home = |(item, form, _): &(&Definition, Form, _)| matches!(form, Form::Item(name) if name.as_str().split("::").nth(1) == item.segments().next());
        if fitting
            .iter()
            .all(|(it, ..)| self.names.is_std(it) && it.is_in_impl())
            && fitting.iter().any(is_at_home)
        {
            fitting.retain(is_at_home);
        }
        if let Some((first, form, _)) = fitting.first()
            && fitting.iter().all(|(other, ..)| other == first)
        {
            self.forms.borrow_mut().insert(&first.path, form.clone());
            // Where one macro calls it at several types, the text tells its own arguments.
            let own = path.segments.last().map_or(&[][..], Segment::arguments);
            let differs = |(.., other): &(_, _, Vec<Type>)| *other != fitting[0].2;
            if matches!(form, Form::Item(_)) && fitting.iter().any(differs) {
                for (_, _, arguments) in &mut fitting {
                    arguments.truncate(arguments.len().saturating_sub(own.len()));
                    arguments.extend_from_slice(own);
                }
            }
        }
        let built = fitting
            .into_iter()
            .map(|(item, form, arguments)| self.build(item, &form, arguments));
        only(distinct(built))
            .or_else(|| self.spelled(path))
            .unwrap_or_else(|| Path::Unknown(path.text.into()))
    }

    /// The function that THIR gives as a generic argument, once MIR has shown its form.
    pub(super) fn known_function(&self, item: &Definition, arguments: Vec<Type>) -> Path {
        match self.forms.borrow().get(item.path.as_str()) {
            Some(form) => self.build(item, form, arguments),
            None => Path::Unknown(item.name().into()),
        }
    }

    /// The constants that MIR could print as `path`. It gives no position for most of them.
    pub fn constants(&self, path: &PrintedPath<'_>) -> Vec<(Option<Path>, Type)> {
        let mentions = self.candidates(path).filter_map(|mention| {
            let item = &mention.definition;
            let meaning = match mention.kind {
                UseKind::Function => return None,
                UseKind::Parameter if path.segments.len() == 1 => None,
                UseKind::Parameter => return None,
                UseKind::Constant => {
                    let arguments = self.thir_arguments(&mention.arguments);
                    let form = self.fit(path, "", mention, &arguments)?;
                    Some(self.build(item, &form, arguments))
                }
            };
            Some((meaning, self.thir_type(&mention.ty)))
        });
        let mut found = distinct(mentions);
        let std_name = |(it, _): &(Option<Path>, Type)| match it {
            Some(Path::Item(name, _)) if name.is_std() => Some(name.clone()),
            _ => None,
        };
        if found.len() > 1 && found.iter().all(|it| std_name(it).is_some()) {
            // Namesakes in std, such as `MAX`, have the type that they belong to, or their module.
            let written = path
                .text
                .split_once("::")
                .map(|(_, it)| format!("std::{it}"));
            match self.owner(path) {
                Some(owner) => found.retain(|(_, ty)| *ty == owner),
                None => found.retain(|it| std_name(it).map(|it| it.to_string()) == written),
            }
        }
        found
    }

    /// The named constant or const parameter that MIR prints as `path`.
    pub fn constant(&self, path: &PrintedPath<'_>) -> Option<Operand> {
        let found = self.constants(path);
        let parameter = self.parameter(path.text);
        let (constant, ty) = match (&found[..], parameter) {
            // The length of an array in a bounds check is not in THIR.
            ([], Some(parameter)) => (Constant::Parameter(parameter), Type::USIZE),
            ([(None, ty)], Some(parameter)) => (Constant::Parameter(parameter), ty.clone()),
            ([(Some(meaning), ty)], None) => (Constant::Named(meaning.clone()), ty.clone()),
            _ => {
                let ty = only(distinct(found.into_iter().map(|(_, ty)| ty)))?;
                let meaning = self.spelled(path);
                let meaning = meaning.unwrap_or_else(|| Path::Unknown(path.text.into()));
                (Constant::Named(meaning), ty)
            }
        };
        Some(Operand::Constant(constant, ty))
    }
}
