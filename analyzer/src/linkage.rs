//! Adds to an analysis what only the whole graph of crates shows: the `extra` checkers that would
//! never run, and the checks that a build must keep for the sake of other crates.

use std::collections::{BTreeSet, HashMap};

use orhalt_frontend::{Graph, Loaded, Node, Note, NoteKind};
use orhalt_ir::{Name, Role};
use orhalt_obligations::{Kept, Remark};
use orhalt_prover::{Analysis, location};

pub fn complete(analysis: &mut Analysis, loaded: &Loaded) {
    add_obstacles(analysis, loaded);
    for root in roots(loaded) {
        let crates = loaded.graph.closure(root);
        let unlinked = unlinked_checkers(&loaded.graph, root, &crates);
        analysis.errors.extend(unlinked);
        analysis.errors.extend(checkers_of_const_fns(&crates));
    }
}

fn notes(node: &Node, kind: NoteKind) -> impl Iterator<Item = &Note> {
    node.record.notes.iter().filter(move |it| it.kind == kind)
}

fn add_obstacles(analysis: &mut Analysis, Loaded { program, graph, .. }: &Loaded) {
    // Crates of one name count as one, which can only keep more.
    let extras = graph.nodes().flat_map(|it| notes(it, NoteKind::Extra));
    let extras: BTreeSet<_> = extras.map(|it| (&*it.owner, &*it.obligation)).collect();
    let inlined = inlined_with_other_arithmetic(graph);
    let for_target = graph.nodes().filter(|it| !it.serves_host);
    let for_target: BTreeSet<_> = for_target.flat_map(|it| &it.id).collect();

    let (mut units, mut extended) = (HashMap::new(), BTreeSet::new());
    for (unit, owner) in program.crates.iter().enumerate() {
        units.extend(owner.adts.iter().map(|it| (it.name.as_str(), unit)));
        for function in &owner.functions {
            for clause in function.contract.iter().flat_map(|it| &it.clauses) {
                units.insert(function.name.as_str(), unit);
                let id = clause.obligation.owner.as_str();
                let crate_name = id.split_once('[').map_or(id, |it| it.0);
                if extras.contains(&(crate_name, &*clause.obligation.name)) {
                    extended.insert((unit, &clause.site));
                }
            }
        }
    }
    for finding in &mut analysis.findings {
        let code = &mut finding.code;
        code.unit = units[finding.id.function.as_str()];
        let id = &program.crates[code.unit].id;
        let has_extra = extended.contains(&(code.unit, &code.site));
        code.obstacle = (code.obstacle)
            .or(has_extra.then_some(Kept::ExtraChecker))
            .or((!for_target.contains(id)).then_some(Kept::Host))
            .or(inlined.contains(id).then_some(Kept::OverflowChecks));
    }
}

/// The crate that generates a function's machine code decides whether its arithmetic may wrap.
fn inlined_with_other_arithmetic(graph: &Graph) -> BTreeSet<&Name> {
    let mut found = BTreeSet::new();
    for user in graph.nodes() {
        let differs = |it: &&Node| it.record.overflow_checks != user.record.overflow_checks;
        let others = graph.closure(user).into_iter().filter(differs);
        found.extend(others.flat_map(|it| &it.id));
    }
    found
}

/// The selected programs, and the selected libraries that none of the other crates uses.
fn roots(Loaded { program, graph, .. }: &Loaded) -> impl Iterator<Item = &Node> {
    let selected = program.crates.iter().filter(|it| it.role == Role::Selected);
    let selected: BTreeSet<_> = selected.map(|it| &it.id).collect();
    let used = graph.nodes().flat_map(|it| &it.record.dependencies);
    let used: BTreeSet<_> = used.map(|(_, stem)| stem).collect();
    graph.nodes().filter(move |it| {
        it.id.as_ref().is_some_and(|id| selected.contains(id))
            && (it.record.is_program || !used.contains(&it.record.stem))
    })
}

/// rustc loads only the crates that something names, and links no others.
fn unlinked_checkers(graph: &Graph, root: &Node, crates: &[&Node]) -> Vec<Remark> {
    let Some(loaded) = &root.record.loaded else {
        return Vec::new();
    };
    let is_linked = |it: &Node| it == root || loaded.contains(&it.record.stem);
    let linked = || crates.iter().filter(|it| is_linked(it));
    let mut errors = Vec::new();
    for holder in crates.iter().filter(|it| !is_linked(it)) {
        // A function that owes an obligation links its crate. Without that, no check is lost.
        let is_owed = |note: &&Note| linked().any(|it| it.record.name == note.owner);
        let Some(note) = notes(holder, NoteKind::Extra).find(is_owed) else {
            continue;
        };
        // The nearest way to it from a crate that is linked.
        let edges = linked().flat_map(|user| graph.dependencies(user).map(move |it| (user, it)));
        let gaps = edges.filter(|(_, (_, it))| !is_linked(it));
        let ways = gaps.filter_map(|(user, (name, next))| {
            let distance = graph.closure(next).iter().position(|it| it == holder)?;
            Some((distance, user, name))
        });
        let help = ways
            .min_by_key(|it| it.0)
            .map(|(_, user, name)| format!("add `use {name} as _;` to {}", describe(user)));
        errors.push(Remark {
            code: "unlinked-checker".to_owned(),
            message: format!(
                "nothing in {} names the crate `{}`, so its `extra` checkers never run",
                describe(root),
                holder.record.name
            ),
            location: location(&note.span),
            help,
        });
    }
    errors
}

/// A package's library and binary may have one name.
fn describe(node: &Node) -> String {
    match node.record.is_program {
        true => format!("the program `{}`", node.record.name),
        false => format!("the library `{}`", node.record.name),
    }
}

/// A `const fn` cannot search the registry. The macros refuse this where one crate sees the other.
fn checkers_of_const_fns(crates: &[&Node]) -> Vec<Remark> {
    let all = |kind| {
        (crates.iter()).flat_map(move |it| notes(it, kind).map(|note| (&it.record.name, note)))
    };
    let errors = all(NoteKind::Extra).filter_map(|(holder, extra)| {
        let (user, owed) = all(NoteKind::Constant).find(|(_, it)| it.key == extra.key)?;
        Some(Remark {
            code: "const-extra-checker".to_owned(),
            message: format!(
                "this `extra` checker in `{holder}` never runs for the `const fn` `{}` in `{user}`",
                owed.function
            ),
            location: location(&extra.span),
            help: Some(format!(
                "remove `const` at {}:{}, or move this test into the obligation's own checker",
                owed.span.file, owed.span.line
            )),
        })
    });
    errors.collect()
}
