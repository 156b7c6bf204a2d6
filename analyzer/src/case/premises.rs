//! What a requirement's definition must follow from.
//!
//! An obligation gives what it means: its definition, or else its checker. A part gives its own
//! definition, or else all that its obligations and parts give.

use std::collections::{BTreeMap, BTreeSet};

use orhalt_ir::{Declaration, DeclarationKind, Moment, Obligation, Predicate, Program, Role};

use super::names::{Declared, Names, Site};
use super::packages::Scope;
use super::variables;

/// A requirement, with what its names stand for.
pub struct Resolved<'p> {
    pub id: &'p str,
    pub parts: &'p [usize],
    pub owed: Vec<(&'p str, Vec<Site<'p>>)>,
    pub definition: Option<Declared<'p>>,
}

/// That the premises imply the goal.
pub struct Claim<'p> {
    /// The position of the crate that has the goal.
    pub unit: usize,
    pub goal: Premise<'p>,
    pub premises: Vec<Premise<'p>>,
    /// The positions of the parts whose definitions are among the premises.
    pub defined_parts: Vec<usize>,
    /// A phrase for each obligation that gives no premise, though it may say something.
    pub unusable: Vec<String>,
    /// The clauses of each obligation below the requirement, at any depth, but for the built-in ones
    /// and those that are about something else than the definitions that they are listed under.
    pub owed: Vec<Vec<Site<'p>>>,
}

#[derive(Clone, Copy)]
pub struct Premise<'p> {
    pub name: &'p str,
    pub text: &'p str,
    pub predicate: &'p Predicate,
    pub form: Form,
    /// A clause that owes it, unless it is a requirement's definition.
    pub site: Option<Site<'p>>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Form {
    Definition,
    Checker,
    /// A checker in the attribute, and so in terms of that function's type parameters.
    InPlace,
}

/// The claim of the requirement at a position, if it has one that this run can state.
pub fn of<'p>(
    program: &Program,
    names: &Names<'p>,
    all: &[Resolved<'p>],
    at: usize,
    scope: &Scope,
) -> Option<Claim<'p>> {
    let whole = &all[at];
    let (unit, _) = whole.definition?;
    let is_empty = whole.owed.is_empty() && whole.parts.is_empty();
    if is_empty || program.crates[unit].role != Role::Selected {
        return None;
    }
    let mut claim = Claim {
        unit,
        goal: defined(whole)?,
        premises: Vec::new(),
        defined_parts: Vec::new(),
        unusable: Vec::new(),
        owed: Vec::new(),
    };
    // A part comes after all that have it, so one pass reaches everything.
    // Each has the positions of the nearest requirements above it that have a definition.
    let mut below = BTreeMap::from([(at, BTreeSet::new())]);
    while let Some((next, above)) = below.pop_first() {
        let part = &all[next];
        let definition = defined(part);
        if let Some(definition) = definition.filter(|_| above.contains(&at)) {
            claim.premises.push(definition);
            claim.defined_parts.push(next);
        }
        let served = definition.map_or(above, |_| BTreeSet::from([next]));
        let gives_premises = served.contains(&at);
        for inner in part.parts {
            below.entry(*inner).or_default().extend(&served);
        }
        for (name, sites) in &part.owed {
            if sites.is_empty() && !scope.unread.is_empty() {
                return None;
            }
            let is_pure = sites.iter().any(|it| it.clause.obligation.is_pure());
            let own = name.rsplit("::").next().unwrap_or_default();
            if is_pure || Obligation::OWNERLESS.contains(&own) {
                continue;
            }
            let meaning = shared_meaning(names, name, sites);
            let why_idle = |goal| why_idle(program, (meaning.ok()?, sites), goal);
            let mut goals = served.iter().filter_map(|it| defined(&all[*it]));
            if goals.any(|goal| why_idle(goal).is_none()) {
                claim.owed.push(sites.clone());
            }
            match why_idle(claim.goal).map_or(meaning, Err) {
                _ if !gives_premises => {}
                Ok(premise) => claim.premises.push(premise),
                Err(why) => claim.unusable.push(format!("`{name}` {why}")),
            }
        }
    }
    Some(claim)
}

/// The rest of a phrase that says why the obligation is of no use to the goal, if that is so.
fn why_idle(
    program: &Program,
    (premise, sites): (Premise<'_>, &[Site<'_>]),
    goal: Premise<'_>,
) -> Option<&'static str> {
    if variables::has_other_receiver(program, premise.predicate, goal.predicate) {
        return Some("is about another type of `self`");
    }
    // A new value is no change, so a rule says nothing of it.
    let is_of_struct = sites.iter().any(|it| it.clause.writer.is_some());
    (is_of_struct && is_about_change(premise.predicate) && !is_about_change(goal.predicate))
        .then_some("is about changes, and says nothing of a value that is new")
}

fn is_about_change(predicate: &Predicate) -> bool {
    let reads = |moment| predicate.inputs.iter().any(|it| it.moment == moment);
    reads(Moment::Entry) && reads(Moment::Exit)
}

fn defined<'p>(requirement: &Resolved<'p>) -> Option<Premise<'p>> {
    let (_, declaration) = requirement.definition?;
    Some(Premise {
        name: requirement.id,
        ..declared(declaration)?
    })
}

fn declared(declaration: &Declaration) -> Option<Premise<'_>> {
    let (predicate, form) = match &declaration.kind {
        DeclarationKind::Definition(predicate) => (predicate, Form::Definition),
        DeclarationKind::Checker(predicate) => (predicate, Form::Checker),
        DeclarationKind::Extra(_) | DeclarationKind::Prose => return None,
    };
    Some(Premise {
        name: &declaration.obligation.name,
        text: &declaration.text,
        predicate,
        form,
        site: None,
    })
}

/// What all the clauses mean, or the rest of a phrase that says why there is no such thing.
fn shared_meaning<'p>(
    names: &Names<'p>,
    name: &'p str,
    sites: &[Site<'p>],
) -> Result<Premise<'p>, &'static str> {
    let mut meanings = sites.iter().map(|site| meaning(names, *site));
    let first = meanings.next().ok_or("is satisfied by no function")?;
    let first = first.ok_or("has no definition or checker in the workspace")?;
    let is_same = |it: Premise<'_>| {
        it.predicate.span == first.predicate.span
            && (it.form != Form::InPlace || it.predicate.callable == first.predicate.callable)
    };
    match meanings.all(|it| it.is_some_and(is_same)) {
        true => Ok(Premise { name, ..first }),
        false => Err("means something else in each of its functions"),
    }
}

fn meaning<'p>(names: &Names<'p>, site: Site<'p>) -> Option<Premise<'p>> {
    let obligation: &Obligation = &site.clause.obligation;
    let find = |form| {
        let mut all = names.declarations_of(obligation).filter_map(declared);
        all.find(|it| it.form == form)
    };
    let in_place = site.clause.in_place.as_ref().map(|predicate| Premise {
        name: &obligation.name,
        text: "",
        predicate,
        form: Form::InPlace,
        site: None,
    });
    let found = find(Form::Definition)
        .or(in_place)
        .or(find(Form::Checker))?;
    let site = Some(site);
    Some(Premise { site, ..found })
}

impl<'p> Claim<'p> {
    /// A clause that owes the goal itself, so that nothing is left to show.
    pub fn owed_outright(&self) -> Option<Site<'p>> {
        let mut premises = self.premises.iter();
        let same = premises.find(|it| std::ptr::eq(it.predicate, self.goal.predicate));
        same?.site.filter(|it| it.owner.role == Role::Selected)
    }

    /// The functions of whose calls the claim shows nothing, as they lack some of the obligations.
    pub fn partial_debtors(&self) -> Vec<String> {
        let mut debts = BTreeMap::<_, BTreeSet<usize>>::new();
        for (number, sites) in self.owed.iter().enumerate() {
            for Site { function, .. } in sites {
                let debt = debts.entry((&function.path, &function.name));
                debt.or_default().insert(number);
            }
        }
        debts.retain(|_, owed| owed.len() < self.owed.len());
        debts.into_keys().map(|it| it.0.clone()).collect()
    }
}
