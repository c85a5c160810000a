use std::sync::Arc;

use serde_json::json;
use shared::{
    api::{Approval, OperatorRow, Origin},
    views::{self, SubscriptionContext},
};

use crate::fixtures::{World, parse, properties, selector, tolerations};

fn outline<'a>(rows: impl IntoIterator<Item = &'a OperatorRow>) -> String {
    rows.into_iter()
        .map(|row| format!("{}{}", "-".repeat(row.depth), row.operator.title))
        .collect::<Vec<_>>()
        .join(" ")
}

#[test]
fn children_stand_under_their_parents() {
    for (links, expected) in [
        ("a>b b>c z", "a -b --c z"),
        ("a>b b>c a>c", "a -b -c"),
        ("a>c b>c", "a -c b -c"),
        ("a>b b>a b>c", "a -b --c"),
    ] {
        assert_eq!(outline(&views::operators(&[World::of(links).snapshot()]).rows), expected, "{links}");
    }
}

#[test]
fn a_csv_or_a_subscription_alone_is_listed_too() {
    let mut world = World::of("a b");
    world.subscriptions.remove("a");
    world.csvs.remove("b");
    assert_eq!(outline(&views::operators(&[world.snapshot()]).rows), "a.v1 b");
}

#[test]
fn a_search_keeps_the_ancestors_of_what_it_finds() {
    let rows = views::operators(&[World::of("odf>deps deps>rook odf>noobaa shop").snapshot()]).rows;
    for (query, expected) in
        [(" ROOK ", "odf -deps --rook"), ("noo succeeded", "odf -noobaa"), ("shop", "shop"), ("x", "")]
    {
        assert_eq!(outline(views::search(&rows, query)), expected);
    }
}

#[test]
fn the_tab_tells_own_inherited_and_orphaned_entries_apart() {
    let mut world = World::of("a>c b>c");
    world
        .offer("a", tolerations(&["a"]))
        .offer("b", selector("b"))
        .configure("c", tolerations(&["own"]))
        .reconcile();
    world.set_properties("b", &properties([]));
    let view = |name| views::subscription(&world.snapshot(), name, &SubscriptionContext::default()).unwrap();
    assert_eq!(json!(view("c").own), tolerations(&["own"]));
    let origins: Vec<_> =
        view("c").tree[0].entries.iter().map(|entry| (entry.origin, entry.from.join(","))).collect();
    assert_eq!(
        origins,
        [(Origin::Orphaned, "b".into()), (Origin::Own, String::new()), (Origin::Inherited, "a".into())]
    );
    assert_eq!(view("b").tree[1].kinship(), "No longer linked. Also required by a.");
}

#[test]
fn suggestions_leave_out_what_picks_no_group_of_nodes() {
    let node = |name: &str, role: &str| {
        let taints = json!([{"key": role, "effect": "NoSchedule"}, {"key": "node.kubernetes.io/unschedulable", "effect": "NoSchedule"}]);
        Arc::new(parse(
            json!({"metadata": {"labels": {"kubernetes.io/hostname": name, "os": "linux", role: ""}}, "spec": {"taints": taints}}),
        ))
    };
    let traits = views::node_traits(&[node("a", "infra"), node("b", "infra"), node("c", "gpu")]);
    let texts = |all: &[shared::api::NodeTrait]| {
        all.iter().map(|it| format!("{} on {}", it.text(), it.nodes)).collect::<Vec<_>>()
    };
    assert_eq!(texts(&traits.taints), ["gpu:NoSchedule on 1", "infra:NoSchedule on 2"]);
    assert_eq!(texts(&traits.labels), ["gpu on 1", "infra on 2"]);
}

#[test]
fn the_namespace_picker_takes_a_typed_name_only_without_a_list() {
    let listed = ["my-shop".to_owned(), "shop".to_owned()];
    assert_eq!(views::namespace_choices(Some(&listed), None, " Shop"), ["shop", "my-shop"]);
    assert_eq!(views::namespace_choices(Some(&listed), None, "other"), [""; 0]);
    assert_eq!(views::namespace_choices(None, Some("shop".into()), "sho"), ["sho", "shop"]);
    assert_eq!(views::namespace_choices(None, None, "a/b"), [""; 0]);
}

#[test]
fn a_service_account_starts_in_its_own_namespace_unless_the_context_names_one() {
    for (user, of_context, home) in [
        (Some("system:serviceaccount:shop:editor"), "default", "shop"),
        (Some("system:serviceaccount:shop:editor"), "other", "other"),
        (Some("kube:admin"), "default", "default"),
        (None, "default", "default"),
    ] {
        assert_eq!(views::home_namespace(user, of_context), home);
    }
}

#[test]
fn a_manual_neighbour_makes_an_automatic_subscription_function_as_manual() {
    let mut world = World::of("a>b");
    world.patch("b", json!({"spec": {"installPlanApproval": "Manual"}}));
    let cause = |name, approval| {
        let view = views::subscription(&world.snapshot(), name, &SubscriptionContext::default()).unwrap();
        view.updates.manual_anyway(approval)
    };
    assert_eq!(
        cause("a", Approval::Automatic).unwrap(),
        "Updates in this namespace still wait for approval, because of b."
    );
    assert_eq!((cause("a", Approval::Manual), cause("b", Approval::Automatic)), (None, None));
}
