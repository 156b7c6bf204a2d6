//! Look-up tables over the program.

use orhalt_ir::{
    Adt, Clause, ClauseKind, Crate, Declaration, DeclarationKind, Function, Guard, Impl, Name,
    Obligation, Origin, Predicate, Program, Role, Target, Trait, Writer,
};
use rustc_hash::{FxHashMap, FxHashSet};

const PURE: &str = "It returns with no panic, overflow or halt, and changes nothing. Its result \
                    depends only on the values of its arguments.";

/// A function, and the crate that defines it.
#[derive(Clone, Copy)]
pub struct Item<'p> {
    pub function: &'p Function,
    pub owner: &'p Crate,
}

/// The items of a program, by name.
pub struct Index<'p> {
    pub target: Target,
    /// Whether any struct has an invariant.
    pub has_invariants: bool,
    /// Whether overflow panics in any crate, which may then generate the code of any other.
    pub has_overflow_checks: bool,
    crates: FxHashSet<&'p Name>,
    /// The predicates that may be called on a broken value of their struct.
    tests: FxHashSet<&'p Name>,
    functions: FxHashMap<&'p Name, Item<'p>>,
    /// The models that stand for each function of std.
    models: FxHashMap<&'p str, Vec<Item<'p>>>,
    adts: FxHashMap<&'p Name, &'p Adt>,
    traits: FxHashMap<&'p Name, &'p Trait>,
    impls: FxHashMap<&'p str, Vec<&'p Impl>>,
    declarations: FxHashMap<&'p Obligation, Vec<(&'p Declaration, &'p Crate)>>,
}

/// All that the program says about one clause's obligation.
#[derive(Clone, Default)]
pub struct Meaning<'p> {
    pub text: &'p str,
    pub definition: Option<&'p Predicate>,
    pub checker: Option<&'p Predicate>,
    /// Each `extra` checker, and whether it is certain to be linked.
    pub extras: Vec<(&'p Predicate, bool)>,
    /// Whether its own crate is outside the program, and so may have a checker that was not read.
    pub is_unread: bool,
}

impl Item<'_> {
    pub fn is_model(&self) -> bool {
        self.owner.role == Role::Models
    }
}

impl<'p> Item<'p> {
    pub fn clauses(&self) -> &'p [Clause] {
        (self.function.contract.as_ref()).map_or(&[], |contract| &contract.clauses)
    }

    /// Whether a call of it has checks to run or lemmas to give.
    pub fn is_annotated(&self) -> bool {
        self.clauses().iter().any(|it| it.origin != Origin::Struct)
    }

    /// Whether it builds or writes a struct that has obligations.
    pub fn is_writer(&self) -> bool {
        self.clauses().iter().any(|it| it.writer.is_some())
    }

    pub fn has_rows(&self) -> bool {
        (self.function.contract.as_ref()).is_some_and(|it| !it.is_abstract)
    }

    /// How many of its first clauses are those of a trait's method.
    pub fn inherited(&self) -> usize {
        let contract = self.function.contract.as_ref();
        (contract.and_then(|it| it.inherited.as_ref())).map_or(0, |it| it.clauses)
    }
}

/// Whether the clause is the built-in obligation of that name.
pub fn is_no_panic(clause: &Clause) -> bool {
    clause.obligation.name == "no_panic"
}

/// The same for this one.
pub fn is_noninterference(clause: &Clause) -> bool {
    clause.obligation.name == "noninterference"
}

impl<'p> Index<'p> {
    pub fn new(program: &'p Program) -> Self {
        let mut index = Self {
            target: program.target,
            has_invariants: false,
            has_overflow_checks: (program.crates.iter())
                .any(|it| it.overflow_checks && it.role != Role::Models),
            tests: FxHashSet::default(),
            crates: program.crates.iter().map(|it| &it.id).collect(),
            functions: FxHashMap::default(),
            models: FxHashMap::default(),
            adts: FxHashMap::default(),
            traits: FxHashMap::default(),
            impls: FxHashMap::default(),
            declarations: FxHashMap::default(),
        };
        program.crates.iter().for_each(|owner| index.add(owner));
        index
    }

    fn add(&mut self, owner: &'p Crate) {
        let of_impls = owner.impls.iter().flat_map(|it| it.functions.values());
        let of_impls: FxHashSet<&Name> = of_impls.collect();
        for function in &owner.functions {
            let item = Item { function, owner };
            self.functions.insert(&function.name, item);
            if item.is_model() && !of_impls.contains(&function.name) {
                self.models.entry(&function.path).or_default().push(item);
            }
        }
        (self.adts).extend(owner.adts.iter().map(|it| (&it.name, it)));
        let mut guards = owner.adts.iter().flat_map(|it| &it.guards);
        self.tests.extend(guards.clone().flat_map(|it| &it.test));
        self.has_invariants |= guards.any(|it| it.is_invariant);
        (self.traits).extend(owner.traits.iter().map(|it| (&it.name, it)));
        for found in &owner.impls {
            let name = found.implements.name.as_str();
            self.impls.entry(name).or_default().push(found);
        }
        for declaration in &owner.declarations {
            let known = self.declarations.entry(&declaration.obligation);
            known.or_default().push((declaration, owner));
        }
    }

    pub fn function(&self, name: &Name) -> Option<Item<'p>> {
        self.functions.get(name).copied()
    }

    pub fn models(&self, path: &str) -> &[Item<'p>] {
        self.models.get(path).map_or(&[], Vec::as_slice)
    }

    pub fn adt(&self, name: &Name) -> Option<&'p Adt> {
        self.adts.get(name).copied()
    }

    pub fn is_test(&self, function: &Name) -> bool {
        self.tests.contains(function)
    }

    pub fn guard(&self, writer: &Writer) -> &'p Guard {
        &self.adts[&writer.structure].guards[writer.guard]
    }

    pub fn trait_named(&self, name: &Name) -> Option<&'p Trait> {
        self.traits.get(name).copied()
    }

    pub fn impls(&self, trait_name: &str) -> &[&'p Impl] {
        self.impls.get(trait_name).map_or(&[], Vec::as_slice)
    }

    /// The meaning of a clause of a function of the crate `user`.
    pub fn meaning(&self, clause: &'p Clause, user: &Crate) -> Meaning<'p> {
        if clause.obligation.is_pure() {
            return Meaning {
                text: PURE,
                ..Meaning::default()
            };
        }
        let mut meaning = Meaning {
            checker: clause.in_place.as_ref(),
            is_unread: !self.crates.contains(&clause.obligation.owner),
            ..Meaning::default()
        };
        let declarations = self.declarations.get(&clause.obligation);
        for (declaration, owner) in declarations.into_iter().flatten() {
            let leads = match &declaration.kind {
                DeclarationKind::Checker(predicate) => {
                    meaning.checker.get_or_insert(predicate);
                    false
                }
                DeclarationKind::Extra(predicate) => {
                    meaning.extras.push((predicate, owner.id == user.id));
                    false
                }
                DeclarationKind::Definition(predicate) => {
                    meaning.definition = Some(predicate);
                    true
                }
                DeclarationKind::Prose => true,
            };
            if !declaration.text.is_empty() && (leads || meaning.text.is_empty()) {
                meaning.text = &declaration.text;
            }
        }
        // A checker that does not run still says what is owed. A `requires` keeps it as a premise.
        if matches!(clause.origin, Origin::Skipped | Origin::Struct) {
            meaning.extras.clear();
            if clause.kind == ClauseKind::Satisfies {
                meaning.definition = meaning.definition.or(meaning.checker.take());
            }
        }
        meaning
    }
}
