//! An object that can't be read is in doubt, and never taken for absent.

use shared::{
    lifecycle::lone_csv_removal,
    objects::Unreadable,
    propagation::{Family, NoteKind},
};

use crate::fixtures::{World, selector};

fn subscription(namespace: &str, name: &str) -> [Unreadable; 1] {
    [Unreadable {
        kind: "Subscription".to_owned(),
        namespace: namespace.to_owned(),
        name: name.to_owned(),
        cause: "odd".to_owned(),
    }]
}

#[test]
fn what_came_from_it_or_through_it_is_held_and_no_orphan() {
    for (namespace, name, expected) in
        [("ns", "a", NoteKind::Hold), ("ns", "b", NoteKind::Hold), ("elsewhere", "a", NoteKind::Orphan)]
    {
        let mut world = World::of("a>b b>c");
        world.offer("a", selector("x")).reconcile();
        world.subscriptions.remove(name);
        let (snapshot, unreadable) = (world.snapshot(), subscription(namespace, name));
        let family = Family::beside(&snapshot, &unreadable);
        let plan = family.plan(family.graph.find("c").unwrap());
        assert_eq!((plan.notes[0].kind, plan.after), (expected, world.stored("c")));
    }
}

#[test]
fn a_csv_that_may_be_its_own_is_not_deleted() {
    let mut world = World::of("a");
    world.subscriptions.clear();
    let snapshot = world.snapshot();
    let removal = lone_csv_removal(&snapshot, snapshot.csv("a.v1").unwrap()).unwrap();
    assert_eq!(removal.beside(&subscription("ns", "a")).unwrap_err().title, "It may have a Subscription");
}
