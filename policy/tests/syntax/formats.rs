//! Files of each format go on being read.

use std::path::Path;

use orhalt_policy::Sources;
use orhalt_policy::syntax::{
    self, Comparison, Condition, DefinitionKind, Language, Library, Moment, Segment,
};

fn sample() -> Library {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/formats/1.policy");
    syntax::read(&[path], &mut Sources::default()).unwrap()
}

#[test]
fn format_1_opens_whole() {
    let library = sample();
    let names: Vec<_> = library.definitions.keys().map(String::as_str).collect();
    let expected = "accesses all answered counted files guarded locked reads rw store tools writes";
    assert_eq!(names.join(" "), expected);
    assert_eq!(
        library.definitions["files"].text,
        "Each file that is opened is closed."
    );
    assert_eq!(library.enforces.len(), 5);
    assert_eq!(
        library.enforces[4].waivers[0].reason,
        "another policy's matter"
    );

    let DefinitionKind::Policy(answered) = &library.definitions["answered"].kind else {
        panic!("not a policy");
    };
    assert!(answered.is_per_thread);
    assert_eq!(answered.keys.len(), 1);
    let Language::Ltl(_, atoms) = &answered.language else {
        panic!("not a formula");
    };
    let atoms: Vec<_> = atoms
        .iter()
        .map(|it| (&*it.event.text, it.arguments.len()))
        .collect();
    assert_eq!(atoms, [("ask", 1), ("answer", 1)]);
}

#[test]
fn format_1_keeps_all_of_a_binding() {
    let DefinitionKind::Bind(store) = &sample().definitions["store"].kind else {
        panic!("not a binding");
    };
    assert_eq!(store.uses[0].text, "use crate::store::{Mode, Store};");
    assert_eq!(store.keys[1].1.text, "(u32, u32)");
    assert_eq!((store.triggers.len(), store.updates.len()), (15, 3));

    let (used, closed) = (&store.triggers[1], &store.triggers[2]);
    let Moment::Call(functions) = &used.moment else {
        panic!("not a call");
    };
    assert_eq!(
        functions.segments[1],
        Segment::Impl("Store".into(), "Use*".into())
    );
    assert_eq!(used.variables[1].position, Some(2));
    assert_eq!(used.arguments[1].text, "self.path");
    assert!(matches!(&closed.moment, Moment::Return(it) if it.segments[0] == Segment::Deep));
    assert_eq!(closed.variables[0].ty.text, "Vec<(u8, u8)>");
    assert_eq!(closed.guard.as_ref().unwrap().text, "result.len() > 0");
    assert_eq!(store.triggers[7].arguments[0].text, "(to, from)");

    let Condition::All(parts) = &store.checks[1].condition else {
        panic!("not a conjunction");
    };
    assert!(matches!(
        &parts[..],
        [Condition::Count(_, Comparison::Less, 2), Condition::Not(_), Condition::Rust(it)]
            if it.text == "!name.is_empty()"
    ));
}

#[test]
fn format_1_can_be_enforced() {
    let enforcements = orhalt_policy::enforcements(&sample()).unwrap();
    let machines = enforcements.iter().map(|it| it.machines[0].name.as_str());
    assert_eq!(
        Vec::from_iter(machines),
        ["files", "answered", "counted", "locked", "accesses"]
    );
}
