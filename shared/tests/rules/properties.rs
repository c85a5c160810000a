//! The plan on random namespaces, cycles included. Seeded, so every run tries the same ones.

use proptest::{
    collection::vec,
    option,
    prelude::*,
    sample::{select, subsequence},
};
use serde_json::{Value, json};
use shared::{
    config::Field,
    propagation::{INHERIT, PROPAGATE, SourcedEntries},
};

use crate::fixtures::{World, seeded, toleration};

const NAMES: [&str; 5] = ["a", "b", "c", "d", "e"];

fn config() -> impl Strategy<Value = Value> {
    let word = || select(&["x", "y", "z"][..]);
    (vec(word(), 0..3), vec((word(), word()), 0..3), vec(word(), 0..3), option::of(word()), option::of(word())).prop_map(
        |(tolerations, env, sources, zone, topology)| {
            let mut config = shared::config::Config::default();
            config.set("tolerations", tolerations.into_iter().map(toleration).collect());
            config.set("env", env.into_iter().map(|(name, value)| json!({"name": name, "value": value})).collect());
            config.set("envFrom", sources.into_iter().map(|name| json!({"secretRef": {"name": name}})).collect());
            config.set("nodeSelector", json!(zone.map(|zone| json!({"zone": zone}))));
            let term = |key| json!({"podAffinity": {"requiredDuringSchedulingIgnoredDuringExecution": [{"topologyKey": key}]}});
            config.set("affinity", json!(topology.map(term)));
            json!(Some(config).filter(|config| !config.is_empty()))
        },
    )
}

fn fields() -> impl Strategy<Value = Vec<&'static str>> {
    subsequence(Field::ALL.map(Field::name).to_vec(), 1..=5)
}

fn world() -> impl Strategy<Value = World> {
    let links = vec((select(&NAMES[..]), select(&NAMES[..])), 0..9);
    (links, vec((config(), option::weighted(0.7, fields()), prop::bool::weighted(0.15)), NAMES.len()))
        .prop_map(|(links, members)| {
            let links: String = links.iter().map(|(parent, child)| format!(" {parent}>{child}")).collect();
            let mut world = World::of(&(NAMES.join(" ") + &links));
            for (name, (config, fields, opts_out)) in NAMES.into_iter().zip(members) {
                world.configure(name, config).annotate(
                    name,
                    PROPAGATE,
                    json!(fields.map(|fields| fields.join(","))),
                );
                world.annotate(name, INHERIT, json!(opts_out.then_some("false")));
            }
            world
        })
}

#[derive(Clone, Debug)]
enum Event {
    Save(Value, Vec<&'static str>),
    OptOut(bool),
    LoseCsv,
    Delete,
}

fn events() -> impl Strategy<Value = Vec<(&'static str, Event)>> {
    let event = prop_oneof![
        5 => (config(), fields()).prop_map(|(config, fields)| Event::Save(config, fields)),
        2 => any::<bool>().prop_map(Event::OptOut),
        1 => Just(Event::LoseCsv),
        1 => Just(Event::Delete),
    ];
    vec((select(&NAMES[..]), event), 0..5)
}

fn happen(world: &mut World, name: &str, event: &Event) {
    match event {
        _ if !world.subscriptions.contains_key(name) => {}
        Event::Save(config, fields) => {
            let mut body: Value =
                Field::ALL.map(|field| (field.name(), config[field.name()].clone())).into_iter().collect();
            body["propagate"] = json!(fields);
            world.save(name, body).unwrap();
            assert_eq!(own(world, name), *config);
        }
        Event::OptOut(out) => _ = world.annotate(name, INHERIT, (!out).to_string()),
        Event::LoseCsv => _ = world.csvs.remove(name),
        Event::Delete => _ = world.subscriptions.remove(name),
    }
}

fn own(world: &World, name: &str) -> Value {
    json!(Some(SourcedEntries::own_config(&world.stored(name))).filter(|config| !config.is_empty()))
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn a_second_run_changes_nothing(mut world in world(), events in events()) {
        world.reconcile();
        prop_assert_eq!(world.reconcile(), [""; 0]);
        for (name, event) in &events {
            happen(&mut world, name, event);
            world.reconcile();
            prop_assert_eq!(world.reconcile(), [""; 0]);
        }
    }

    #[test]
    fn propagating_and_then_retracting_restores_the_start(start in world(), order in Just(NAMES).prop_shuffle()) {
        let mut world = start.clone();
        world.reconcile();
        for name in order {
            world.annotate(name, PROPAGATE, Value::Null).reconcile();
        }
        for name in NAMES {
            prop_assert_eq!((world.config(name), world.record(name)), (start.config(name), None));
        }
    }

    #[test]
    fn own_entries_are_never_lost_or_reordered(mut world in world(), events in events()) {
        for (name, event) in &events {
            let before = world.clone();
            world.reconcile();
            happen(&mut world, name, event);
            world.reconcile();
            for other in world.subscriptions.keys().filter(|other| other != name || !matches!(event, Event::Save(..))) {
                prop_assert_eq!(own(&world, other), own(&before, other));
            }
        }
    }

    #[test]
    fn cycles_end_and_keep_nothing_alive(mut world in world()) {
        for (name, next) in NAMES.into_iter().zip(NAMES.into_iter().cycle().skip(1)) {
            world.adopt(name, next);
        }
        world.reconcile();
        prop_assert_eq!(world.reconcile(), [""; 0]);
        for name in NAMES {
            world.save(name, Field::ALL.map(|field| (field.name(), Value::Null)).into_iter().collect()).unwrap();
        }
        for name in NAMES {
            prop_assert_eq!((world.config(name), world.record(name)), (Value::Null, None));
        }
    }
}
