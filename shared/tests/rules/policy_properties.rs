//! Policies on random namespaces. Seeded, so every run tries the same ones.

use proptest::{
    collection::vec,
    option,
    prelude::*,
    sample::{select, subsequence},
};
use serde_json::{Value, json};
use shared::{
    config::Config,
    objects::Demand,
    policy::ComplianceState,
    policy_save::PolicyEdit,
    propagation::{INHERIT, PROPAGATE, SourcedEntries},
};

use crate::{fixtures::*, policy_fixtures::*};

const NAMES: [&str; 4] = ["a", "b", "c", "d"];
const POLICIES: [&str; 2] = ["p", "q"];

fn config() -> impl Strategy<Value = Value> {
    let selectors = [json!({INFRA: ""}), json!({"tenant": "a"}), json!({"typo": ""})];
    let (taints, word) =
        (subsequence(vec!["infra", "tenant", "gpu", "typo"], 0..3), || select(&["x", "y"][..]));
    (option::of(select(selectors.to_vec())), taints, option::of((word(), word()))).prop_map(|(selector, keys, variable)| {
        let env = variable.map(|(name, value)| variables(&format!("{name}={value}")));
        json!(Config::default().overlaid(&parse(json!({"nodeSelector": selector, "tolerations": tolerations(&keys)["tolerations"], "env": env}))))
    })
}

fn fields() -> impl Strategy<Value = Vec<&'static str>> {
    subsequence(vec!["nodeSelector", "tolerations", "env"], 1..=3)
}

fn spec() -> impl Strategy<Value = Value> {
    (config(), 0..2, subsequence(NAMES.to_vec(), 0..4), option::of(fields()), prop::bool::weighted(0.1)).prop_map(
        |(config, priority, packages, propagate, reports)| {
            json!({"mode": reports.then_some("Report"), "priority": priority, "match": {"packages": packages}, "config": config, "propagate": propagate})
        },
    )
}

/// At rest, with no policy yet.
fn cluster() -> impl Strategy<Value = Cluster> {
    let member = (
        option::of(config()),
        option::weighted(0.3, fields()),
        prop::bool::weighted(0.1),
        subsequence(vec!["infra", "tenant"], 0..2),
    );
    (vec((select(&NAMES[..]), select(&NAMES[..])), 0..5), vec(member, NAMES.len())).prop_map(
        |(links, members)| {
            let links: String = links.iter().map(|(parent, child)| format!(" {parent}>{child}")).collect();
            let mut cluster = Cluster::of(&(NAMES.join(" ") + &links));
            for (name, (config, fields, opts_out, tolerated)) in NAMES.into_iter().zip(members) {
                let world = &mut cluster.bundle_asks(name, tolerations(&tolerated)).world;
                world.configure(name, json!(config.filter(|it| *it != json!({})))).annotate(
                    name,
                    PROPAGATE,
                    json!(fields.map(|it| it.join(","))),
                );
                world.annotate(name, INHERIT, json!(opts_out.then_some("false")));
            }
            cluster.reconcile();
            cluster
        },
    )
}

/// `None` deletes the policy.
fn steps() -> impl Strategy<Value = Vec<(&'static str, Option<Value>)>> {
    vec((select(&POLICIES[..]), option::weighted(0.85, spec())), 1..5)
}

fn take(cluster: &mut Cluster, (name, spec): &(&str, Option<Value>)) {
    match spec {
        Some(spec) => cluster.apply(name, spec.clone()),
        None => cluster.delete(name),
    };
}

/// By the scheduler's rules alone.
fn has_a_node(cluster: &Cluster, name: &str) -> bool {
    let pod = parse(
        cluster.world.csvs[name]["spec"]["install"]["spec"]["deployments"][0]["spec"]["template"]["spec"]
            .clone(),
    );
    Demand::of_pod(&pod).configured(cluster.world.stored(name).config()).fits_any(&fleet())
}

proptest! {
    #![proptest_config(seeded(250))]

    #[test]
    fn a_second_run_changes_nothing_and_own_entries_are_never_lost(start in cluster(), steps in steps()) {
        let mut cluster = start.clone();
        for step in &steps {
            take(&mut cluster, step);
            prop_assert_eq!(cluster.reconcile(), [""; 0]);
            for name in NAMES {
                let [now, before] = [&cluster, &start].map(|it| SourcedEntries::own_config(&it.world.stored(name)));
                prop_assert_eq!(now, before);
                let applies = cluster.known().find(step.0).is_some_and(|it| it.applied().is_some());
                prop_assert!(!applies || cluster.state(step.0, name).is_none_or(|(state, _)| state != ComplianceState::WouldChange));
            }
        }
    }

    #[test]
    fn retraction_restores_the_start(start in cluster(), specs in vec((select(&POLICIES[..]), spec()), 1..5)) {
        let mut cluster = start.clone();
        specs.into_iter().for_each(|(name, spec)| _ = cluster.apply(name, spec));
        for name in cluster.policies.clone().keys() {
            cluster.edit(name, &PolicyEdit::Retract);
            cluster.reconcile();
        }
        for name in NAMES {
            let [now, before] = [&cluster, &start].map(|it| it.world.stored(name));
            prop_assert_eq!((now.config(), now.metadata.annotations.clone().unwrap_or_default()), (before.config(), before.metadata.annotations.clone().unwrap_or_default()));
        }
    }

    #[test]
    fn no_operator_loses_all_nodes_except_by_a_plain_retraction(mut cluster in cluster(), steps in steps()) {
        for step in &steps {
            let before = cluster.clone();
            take(&mut cluster, step);
            for name in NAMES.into_iter().filter(|name| has_a_node(&before, name) && !has_a_node(&cluster, name)) {
                let [old, new] = [&before, &cluster].map(|it| it.world.stored(name).config().clone());
                let gained = new.entries_missing_from(&old);
                prop_assert!(step.1.is_some() && gained.iter().all(|it| !it.part.is_placement()), "{} got {:?}", name, gained);
                let entries = SourcedEntries::or_all_own(&cluster.world.stored(name));
                prop_assert!(entries.inherited().all(|it| !(it.is_from_a_policy() && it.entry.part.is_constraint())));
            }
        }
    }

    #[test]
    fn a_deleted_policy_removes_nothing(mut cluster in cluster(), steps in steps()) {
        steps.iter().for_each(|step| take(&mut cluster, step));
        let before = cluster.clone();
        cluster.policies.clear();
        cluster.reconcile();
        for name in NAMES {
            let [old, new] = [&before, &cluster].map(|it| it.world.stored(name).config().entries());
            prop_assert!(old.iter().all(|it| new.iter().any(|other| other.key() == it.key())), "{}", name);
        }
    }
}
