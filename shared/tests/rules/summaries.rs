//! The short forms in which pages give their answers.

use serde_json::json;
use shared::{
    api::{About, ChangedKind, Report},
    config::{Config, Entry, Field, Part},
    editors::{Section, joins_other_placement},
    nodepool::{self, NATIVE_FIELD, PlacementEdit, isolation_term},
    objects::NodePool,
    propagation::Propagate,
    views::{self, SubscriptionContext},
    write::Attempt,
};

use crate::fixtures::{World, parse, selector, toleration, tolerations};

#[test]
fn a_cluster_is_named_by_its_address_or_its_context() {
    for (address, context, name) in [
        (
            "https://api.prod.example.com:6443",
            Some("shop/api-prod-example-com:6443/me"),
            Some("prod.example.com"),
        ),
        ("https://10.0.0.1:6443", Some("shop/10-0-0-1:6443/me"), Some("10-0-0-1:6443")),
        ("https://x.eks.example", Some("arn:aws:eks:eu-west-1:1:cluster/prod"), Some("prod")),
        ("https://127.0.0.1:6443", Some("kind-test"), Some("kind-test")),
        ("https://172.30.0.1", None, None),
    ] {
        assert_eq!(views::cluster_name(address, context).as_deref(), name);
    }
}

#[test]
fn pod_affinity_is_in_words_unless_they_would_leave_something_out() {
    let text = |term| {
        Entry {
            part: Part::PodAntiAffinity,
            value: json!({"requiredDuringSchedulingIgnoredDuringExecution": [term]}),
        }
        .text()
    };
    assert_eq!(text(isolation_term("a-1")), "must avoid the VMs of hosted clusters other than a-1");
    let mut term = json!({"labelSelector": {"matchLabels": {"app": "db"}}, "topologyKey": "zone"});
    assert_eq!(text(term.clone()), "must avoid pods with app=db, by zone");
    term["namespaces"] = json!(["shop"]);
    assert!(text(term).contains("shop"));
}

#[test]
fn an_empty_placement_field_joins_the_placement_that_is_passed_on() {
    let passing =
        |fields: &[Field]| Some(Propagate { fields: fields.iter().copied().collect(), fault: None });
    for (stored, field, own, joins) in [
        (passing(&[Field::Tolerations]), Field::NodeSelector, json!({}), true),
        (passing(&[Field::NodeSelector]), Field::Affinity, json!({}), true),
        (passing(&[Field::Tolerations]), Field::NodeSelector, selector("kept"), false),
        (passing(&[Field::Tolerations]), Field::Env, json!({}), false),
        (passing(&[Field::Env]), Field::NodeSelector, json!({}), false),
        (passing(&[]), Field::NodeSelector, json!({}), false),
    ] {
        assert_eq!(
            joins_other_placement(stored.as_ref(), &[field], &parse::<Config>(own)),
            joins,
            "{stored:?} {field:?}"
        );
    }
}

#[test]
fn a_tree_shows_only_where_a_dependency_differs_and_cards_name_their_entries() {
    let mut world = World::of("a>b a>c");
    world.configure("c", json!({"nodeSelector": {"zone": "own"}, "tolerations": [toleration("extra")]}));
    let mut config = tolerations(&["infra"]);
    config["nodeSelector"] = json!({"zone": "x"});
    world.offer("a", config).reconcile();
    let view = |name| views::subscription(&world.snapshot(), name, &SubscriptionContext::default()).unwrap();
    let tree = view("a").tree;
    let compared = tree
        .iter()
        .map(|row| row.compared_with(&tree[0]))
        .map(|(same, others)| (same.unwrap_or_default(), others.len()));
    let expected = [("", 2), ("Same nodeSelector and tolerations as a", 0), ("Same tolerations as a", 2)];
    assert_eq!(compared.collect::<Vec<_>>(), expected.map(|(same, others)| (same.to_owned(), others)));
    assert_eq!(view("c").lines_in(Section::Tolerations), ["extra", "infra"]);
    assert_eq!(view("b").lines_in(Section::NodeSelector), ["zone=x"]);
}

#[test]
fn a_pools_preview_speaks_of_the_annotation_only_where_it_is_used() {
    let pool: NodePool = parse(
        json!({"metadata": {"name": "p"}, "spec": {"replicas": 2, "platform": {"type": "KubeVirt"}}, "status": {"replicas": 2}}),
    );
    for (has_field, edit, is_used) in [
        (true, tolerations(&["a"]), false),
        (false, tolerations(&["a"]), true),
        (false, selector("x"), false),
    ] {
        let attempt = Attempt {
            unknown_fields: (!has_field).then(|| NATIVE_FIELD.to_owned()).into_iter().collect(),
            ..Attempt::default()
        };
        let plan = nodepool::plan_edit(&pool, None, &PlacementEdit::parse(&edit).unwrap(), &attempt).unwrap();
        assert_eq!(plan.notes.concat().contains("patch annotation"), is_used, "{edit}");
        let report = Report {
            changes: vec![plan.writes[0].change.clone()],
            rollout: plan.rollout,
            ..Report::default()
        };
        assert_eq!(report.brief(), "Changes 1 NodePool. Replaces 2 nodes.");
    }
}

#[test]
fn a_shared_dependency_counts_once_in_the_lists_summary() {
    let operators = views::operators(&[World::of("a>c b>c").snapshot()]);
    assert_eq!((operators.rows.len(), operators.tally().len()), (4, 1));
    assert!(operators.tally()[0].text.starts_with("3 "));
}

#[test]
fn a_volume_names_its_source_before_any_other_setting() {
    for (volume, text) in [
        (json!({"name": "ca", "configMap": {"name": "company"}}), "ca from configMap company"),
        (
            json!({"name": "ca", "secret": {"optional": true, "secretName": "tls"}}),
            "ca from secret tls, optional true",
        ),
        (json!({"name": "tmp", "emptyDir": {}}), "tmp from emptyDir {}"),
    ] {
        let lines = Section::Volumes.lines(&parse::<Config>(json!({"volumes": [volume]})));
        assert_eq!(lines, [format!("volume {text}")]);
    }
}

#[test]
fn a_findings_subtitle_has_its_namespace_or_its_kind() {
    for (kind, other_kind, namespace, subtitle) in [
        (Some(ChangedKind::Subscription), None, "shop", "shop"),
        (Some(ChangedKind::Namespace), None, "shop", "Namespace"),
        (Some(ChangedKind::SubscriptionPolicy), None, "", "SubscriptionPolicy"),
        (None, Some("Job"), "shop", "Job in shop"),
        (None, Some("Node"), "", "Node"),
    ] {
        let (name, other_kind) = ("a".to_owned(), other_kind.map(str::to_owned));
        let about = About { kind, other_kind, namespace: namespace.to_owned(), title: name.clone(), name };
        assert_eq!(about.subtitle(), subtitle);
    }
}
