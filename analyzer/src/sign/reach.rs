//! Finds every item that a function may call or use, and the contracts that it may assume.
//!
//! The search is closed under types: a value's type is named in some signature, field or body that
//! is reached. So an impl can run only if its type is reached, unless the caller chooses the type,
//! through a type parameter of the signed function or through `dyn`. Such a trait is *open*.

use std::collections::{BTreeSet, HashSet, VecDeque};

use orhalt_frontend::{OwnerKind, Target};
use orhalt_ir::{
    Clause, ClauseKind, Crate, DeclarationKind, Function, Obligation, Origin, Path, Predicate, Type,
};

use super::atlas::{Atlas, crate_name, lasting};
use super::cover::{Cover, Kind, prose};
use super::describe::Describer;

#[derive(Clone)]
struct Reach<'r> {
    describer: &'r Describer<'r>,
    atlas: &'r Atlas<'r>,
    /// The crate of the signed function.
    unit: usize,
    /// The crates whose impls and checkers count.
    visible: BTreeSet<usize>,
    cover: Cover,
    reached: HashSet<usize>,
    pending: VecDeque<usize>,
    /// Each method of a trait that is reached, as the trait and the method's name.
    called: HashSet<(usize, &'r str)>,
    open: HashSet<&'r Target>,
    /// The items whose type parameters a caller chooses.
    generic: HashSet<usize>,
    /// The items that are declared in `extern` blocks.
    symbols: Vec<usize>,
    obligations: HashSet<&'r Obligation>,
}

/// All that the row of a clause depends on in the program.
pub fn cover<'r>(
    describer: &'r Describer<'r>,
    owner: &Crate,
    function: &'r Function,
    clause: &'r Clause,
) -> anyhow::Result<Cover> {
    let atlas = &describer.atlas;
    let unit = atlas.units.iter().position(|it| it.content.id == owner.id);
    let unit = unit.ok_or_else(|| anyhow::anyhow!("the crate `{}` was not read", owner.name))?;
    let mut reach = Reach {
        describer,
        atlas,
        unit,
        visible: below(atlas, unit),
        cover: Cover::default(),
        reached: HashSet::new(),
        pending: VecDeque::new(),
        called: HashSet::new(),
        open: HashSet::new(),
        generic: HashSet::new(),
        symbols: Vec::new(),
        obligations: HashSet::new(),
    };
    // This keeps one row's entry from serving another row of the function.
    (reach.cover).add(Kind::Obligation, &label(clause), "signed");
    for &at in atlas.holders(&function.name) {
        reach.reach(at);
        reach.generalise(at)?;
    }
    reach.add_contract(function)?;
    if atlas.holders(&function.name).is_empty() {
        // A function without source is about its predicates, at the types of its parameters.
        for local in function.body.iter().flat_map(|it| &it.locals) {
            let fact = format!(
                "{}: {}",
                local.name.as_deref().unwrap_or_default(),
                local.ty
            );
            reach
                .cover
                .add(Kind::Contract, &lasting(&function.path), fact);
        }
        for at in reach.pending.clone() {
            reach.generalise(at)?;
        }
    }
    reach.settle()?;

    // Which of these are in a run depends on its flags, so each is listed on its own.
    let mut cover = std::mem::take(&mut reach.cover);
    for (at, dependent) in atlas.units.iter().enumerate() {
        if reach.visible.contains(&at) || !dependent.closure.contains(atlas.units[unit].stem) {
            continue;
        }
        let mut wider = reach.clone();
        let further = &below(atlas, at) - &reach.visible;
        wider.add_impls(&further, false)?;
        wider.add_symbols(&further);
        if !wider.pending.is_empty() {
            wider.visible.extend(further);
            wider.settle()?;
            cover.add(Kind::Dependent, &dependent.label(), wider.cover.digest());
        }
    }
    Ok(cover)
}

/// A crate and those that it depends on.
fn below(atlas: &Atlas<'_>, unit: usize) -> BTreeSet<usize> {
    let stems = atlas.units[unit].closure.iter();
    stems.filter_map(|it| atlas.unit_of(it)).collect()
}

/// The obligations of a requirement's split are numbered, and the numbers may shift.
fn label(clause: &Clause) -> String {
    match &clause.obligation.name {
        name if clause.obligation.is_ownerless() || name.contains("::") => clause.written.clone(),
        name => format!("{}::{name}", crate_name(clause.obligation.owner.as_str())),
    }
}

impl<'r> Reach<'r> {
    fn reach(&mut self, at: usize) {
        // A macro may share its path with a function, and is found through the source.
        if self.atlas.items[at].owner.kind != OwnerKind::Macro && self.reached.insert(at) {
            self.pending.push_back(at);
        }
    }

    fn settle(&mut self) -> anyhow::Result<()> {
        loop {
            while let Some(at) = self.pending.pop_front() {
                self.visit(at)?;
            }
            let (visible, open) = (self.visible.clone(), self.open.len());
            self.add_impls(&visible, true)?;
            self.add_symbols(&visible);
            if self.pending.is_empty() && self.open.len() == open {
                return Ok(());
            }
        }
    }

    fn visit(&mut self, at: usize) -> anyhow::Result<()> {
        let (atlas, item) = (self.atlas, &self.atlas.items[at]);
        let description = self.describer.item(at)?;
        self.cover.extend(&description.cover);
        for mention in &item.owner.mentions {
            (atlas.targets(&mention.target).iter()).for_each(|it| self.reach(*it));
            if mention.is_dynamic {
                self.open(&mention.target)?;
            }
        }
        // The compiler's printouts leave out some uses of associated constants, as in patterns.
        for &other in description.words.iter().flat_map(|it| atlas.named(it)) {
            let other_item = &atlas.items[other];
            let is_constant = other_item.owner.kind == OwnerKind::Constant;
            let block = other_item.owner.parent.filter(|_| is_constant);
            if block.is_some() && below(atlas, item.unit).contains(&other_item.unit) {
                self.reach(other);
            }
        }
        if let Some(parent) = item.owner.parent {
            self.reach(parent);
            let block = &atlas.items[parent].owner;
            let declarers = block.implements.iter().flat_map(|it| atlas.targets(it));
            let own = (block.kind == OwnerKind::Trait).then_some(&parent);
            for &declarer in declarers.chain(own) {
                self.called.insert((declarer, &item.owner.name));
                self.add_members(declarer, declarer);
            }
        }
        if item.owner.kind == OwnerKind::Trait {
            self.add_members(at, at);
        }
        if item.is_extern() {
            self.symbols.push(at);
        }
        for function in &item.functions {
            self.add_contract(function)?;
        }
        Ok(())
    }

    /// Reaches the members of a trait or impl, but not the methods that nothing calls.
    fn add_members(&mut self, block: usize, declarer: usize) {
        for &at in &self.atlas.items[block].members {
            let member = &self.atlas.items[at].owner;
            if member.kind != OwnerKind::Function || self.called.contains(&(declarer, &member.name))
            {
                self.reach(at);
            }
        }
    }

    fn add_impls(&mut self, units: &BTreeSet<usize>, by_type: bool) -> anyhow::Result<()> {
        let atlas = self.atlas;
        for at in units.iter().flat_map(|it| atlas.units[*it].items.clone()) {
            let Some(implemented) = &atlas.items[at].owner.implements else {
                continue;
            };
            let declarers = atlas.targets(implemented);
            if !declarers.is_empty() && !declarers.iter().any(|it| self.reached.contains(it)) {
                continue;
            }
            // Or else each new `derive(Clone)` would touch each function with a `T: Clone`.
            let is_open = self.open.contains(implemented)
                && !(matches!(implemented, Target::Std(_)) && atlas.is_derived(at));
            if is_open {
                self.generalise(at)?;
            } else if !(by_type && self.has_type_of(at)) {
                continue;
            }
            self.reach(at);
            declarers.iter().for_each(|it| self.add_members(at, *it));
            if declarers.is_empty() {
                // Code that was not read can call any of them.
                (atlas.items[at].members.iter()).for_each(|it| self.reach(*it));
            }
        }
        Ok(())
    }

    /// Whether the type that an impl is for may be among those reached.
    fn has_type_of(&self, at: usize) -> bool {
        for subjects in &self.atlas.items[at].owner.subjects {
            let mut pending = Vec::from_iter(subjects.iter().flat_map(|it| self.atlas.targets(it)));
            let (mut seen, mut has_own_type) = (HashSet::new(), false);
            while let Some(&subject) = pending.pop() {
                let owner = &self.atlas.items[subject].owner;
                match owner.kind {
                    _ if subject == at || !seen.insert(subject) => {}
                    OwnerKind::Alias => {
                        let mentions = owner.mentions.iter();
                        pending.extend(mentions.flat_map(|it| self.atlas.targets(&it.target)));
                    }
                    OwnerKind::Type | OwnerKind::Trait if !self.reached.contains(&subject) => {
                        has_own_type = true;
                    }
                    _ => return true,
                }
            }
            if has_own_type {
                return false;
            }
        }
        true
    }

    /// Opens the traits in the bounds of an item, and of the trait or impl around it.
    fn generalise(&mut self, at: usize) -> anyhow::Result<()> {
        if !self.generic.insert(at) {
            return Ok(());
        }
        let (atlas, item) = (self.atlas, &self.atlas.items[at]);
        let mut implemented = item.owner.implements.as_ref();
        let words = match &item.pieces[..] {
            [piece] if item.owner.kind == OwnerKind::Impl => &atlas.pieces[*piece].reading.words,
            _ => &self.describer.item(at)?.words,
        };
        for mention in &item.owner.mentions {
            let is_header = implemented.take_if(|it| **it == mention.target).is_some();
            let is_sugar = matches!(&mention.target, Target::Std(it) if it == "std::future::Future")
                && !words.contains("Future");
            if !is_header && !is_sugar {
                self.open(&mention.target)?;
            }
        }
        if item.owner.kind == OwnerKind::Trait {
            // `Self` is a parameter, and so is each associated type.
            let units = atlas.units.iter().flat_map(|it| it.items.clone());
            let implemented = units.filter_map(|it| atlas.items[it].owner.implements.as_ref());
            (self.open).extend(implemented.filter(|it| atlas.targets(it).contains(&at)));
            let is_type = |it: &&usize| atlas.items[**it].owner.kind == OwnerKind::Other;
            for &member in item.members.iter().filter(is_type) {
                self.generalise(member)?;
            }
        }
        item.owner.parent.map_or(Ok(()), |it| self.generalise(it))
    }

    /// Does no harm to what is not a trait.
    fn open(&mut self, target: &'r Target) -> anyhow::Result<()> {
        let is_marker = matches!(target, Target::Std(it) if it.starts_with("std::marker::"));
        if !is_marker && self.open.insert(target) {
            for &at in self.atlas.targets(target) {
                let owner = &self.atlas.items[at].owner;
                if owner.kind == OwnerKind::Trait
                    && matches!(target, Target::Item(it) if *it == owner.path)
                {
                    self.generalise(at)?;
                }
            }
        }
        Ok(())
    }

    /// Reaches what the linker may bind to the declarations in `extern` blocks.
    fn add_symbols(&mut self, units: &BTreeSet<usize>) {
        let atlas = self.atlas;
        let has = |at: usize, word: &str| {
            let mut pieces = atlas.items[at].pieces.iter();
            pieces.any(|it| atlas.pieces[*it].reading.words.contains(word))
        };
        for symbol in self.symbols.clone() {
            for at in units.iter().flat_map(|it| atlas.units[*it].items.clone()) {
                let owner = &atlas.items[at].owner;
                let may_match =
                    owner.name == atlas.items[symbol].owner.name || has(symbol, "link_name");
                if owner.kind == OwnerKind::Assembly
                    || has(at, "export_name")
                    || (may_match && (has(at, "no_mangle") || is_generated(atlas, at)))
                {
                    self.reach(at);
                }
            }
        }
    }

    fn add_contract(&mut self, function: &'r Function) -> anyhow::Result<()> {
        let holder = self.atlas.holders(&function.name).first();
        let name = holder.map(|it| self.describer.name(&self.atlas.items[*it]).1);
        let name = name.unwrap_or_else(|| lasting(&function.path));
        for clause in function.contract.iter().flat_map(|it| &it.clauses) {
            let kind = match (clause.kind, clause.origin) {
                (ClauseKind::Requires, Origin::Skipped) => "assumes",
                (ClauseKind::Requires, _) => "requires",
                (ClauseKind::Satisfies, Origin::Skipped | Origin::Struct) => "owes",
                (ClauseKind::Satisfies, _) => "satisfies",
            };
            let fact = format!("{kind} {}", label(clause));
            self.cover.add(Kind::Contract, &name, fact);
            clause.in_place.iter().for_each(|it| self.add_predicate(it));
            self.add_obligation(&clause.obligation, &label(clause))?;
        }
        Ok(())
    }

    fn add_obligation(&mut self, obligation: &'r Obligation, label: &str) -> anyhow::Result<()> {
        if !self.obligations.insert(obligation) {
            return Ok(());
        }
        let units = self.visible.iter().map(|it| self.atlas.units[*it].content);
        let units = Vec::from_iter(units);
        if !units.iter().any(|it| it.id == obligation.owner) {
            (self.describer).add_crate(&mut self.cover, self.unit, obligation.owner.as_str())?;
        }
        let declarations = units.iter().flat_map(|it| &it.declarations);
        for declaration in declarations.filter(|it| it.obligation == *obligation) {
            let (role, predicate) = match &declaration.kind {
                DeclarationKind::Checker(it) => ("checker", Some(it)),
                DeclarationKind::Extra(it) => ("extra", Some(it)),
                DeclarationKind::Definition(it) => ("definition", Some(it)),
                DeclarationKind::Prose => ("prose", None),
            };
            let fact = format!("{role} {}", prose(&declaration.text));
            self.cover.add(Kind::Obligation, label, fact);
            predicate.into_iter().for_each(|it| self.add_predicate(it));
        }
        Ok(())
    }

    fn add_predicate(&mut self, predicate: &Predicate) {
        let name = match &predicate.callable {
            Type::Closure(name, _) => Some(name),
            Type::Function(path) => match &**path {
                Path::Item(name, _) => Some(name),
                _ => None,
            },
            _ => None,
        };
        // The item in which it is written also names its snapshots, and whatever path it is.
        let holders = name.map_or(&[][..], |it| self.atlas.holders(it));
        for at in [holders, &self.atlas.written_at(&predicate.span)].concat() {
            self.reach(at);
        }
    }
}

/// Whether a macro wrote the function, and so may have given it any attribute.
fn is_generated(atlas: &Atlas<'_>, at: usize) -> bool {
    let item = &atlas.items[at];
    let mut pieces = item.pieces.iter().map(|it| &atlas.pieces[*it]);
    item.owner.kind == OwnerKind::Function
        && item.owner.parent.is_none()
        && pieces.any(|it| it.kind == Kind::Invocation)
}
