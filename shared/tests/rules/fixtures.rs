//! A namespace to try rules on, kept as the JSON that a cluster would hold.

use std::{collections::BTreeMap, sync::Arc};

use serde::de::DeserializeOwned;
use serde_json::{Value, json};
use shared::{
    api::{ConfigEdit, Edit},
    objects::{Object, Snapshot, Subscription},
    propagation::{Family, INHERITED, NoteKind, PROPAGATE},
    save,
    validate::FieldError,
    write::{Attempt, Plan},
};

pub fn parse<T: DeserializeOwned>(value: Value) -> T {
    serde_json::from_value(value).unwrap()
}

pub fn toleration(key: &str) -> Value {
    json!({"key": key, "operator": "Exists"})
}

pub fn tolerations(keys: &[&str]) -> Value {
    json!({"tolerations": keys.iter().map(|key| toleration(key)).collect::<Vec<_>>()})
}

pub fn selector(zone: &str) -> Value {
    json!({"nodeSelector": {"zone": zone}})
}

pub fn properties(properties: impl IntoIterator<Item = Value>) -> String {
    json!({"properties": properties.into_iter().collect::<Vec<_>>()}).to_string()
}

pub fn requires(package: &str) -> Value {
    json!({"type": "olm.package.required", "value": {"packageName": package, "versionRange": ">=9.0.0"}})
}

/// RFC 7386, as the API server applies it.
pub fn merge_patch(target: &mut Value, patch: &Value) {
    let Some(members) = patch.as_object() else { return *target = patch.clone() };
    if !target.is_object() {
        *target = json!({});
    }
    for (key, value) in members {
        match value {
            Value::Null => drop(target.as_object_mut().unwrap().remove(key)),
            value => merge_patch(&mut target[key], value),
        }
    }
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct World {
    pub subscriptions: BTreeMap<String, Value>,
    /// By the name of their Subscription.
    pub csvs: BTreeMap<String, Value>,
    pub deployments: Vec<Value>,
    pub plans: Vec<Value>,
}

impl World {
    /// From links such as "a>b b>c", where a requires b; a lone name has no links.
    pub fn of(links: &str) -> Self {
        let mut required: BTreeMap<&str, Vec<&str>> = BTreeMap::new();
        for link in links.split_whitespace() {
            let (parent, child) =
                link.split_once('>').map_or((link, None), |(parent, child)| (parent, Some(child)));
            required.entry(parent).or_default().extend(child);
            child.into_iter().for_each(|child| _ = required.entry(child).or_default());
        }
        let mut world = Self::default();
        for (name, children) in required {
            let csv = format!("{name}.v1");
            let subscription = json!({
                "metadata": {"name": name, "namespace": "ns", "uid": format!("uid-{name}"), "resourceVersion": "1"},
                "spec": {"name": name},
                "status": {"installedCSV": csv, "currentCSV": csv},
            });
            world.subscriptions.insert(name.to_owned(), subscription);
            world.csvs.insert(
                name.to_owned(),
                json!({"metadata": {"name": csv, "namespace": "ns"}, "status": {"phase": "Succeeded"}}),
            );
            world.set_properties(name, &properties(children.into_iter().map(requires)));
        }
        world
    }

    pub fn set_properties(&mut self, name: &str, properties: &str) -> &mut Self {
        self.patch_csv(
            name,
            json!({"metadata": {"annotations": {"operatorframework.io/properties": properties}}}),
        )
    }

    pub fn patch_csv(&mut self, name: &str, patch: Value) -> &mut Self {
        merge_patch(self.csvs.get_mut(name).unwrap(), &patch);
        self
    }

    pub fn patch(&mut self, name: &str, patch: Value) -> &mut Self {
        let subscription = self.subscriptions.get_mut(name).unwrap();
        let version: u32 = subscription["metadata"]["resourceVersion"].as_str().unwrap().parse().unwrap();
        merge_patch(subscription, &patch);
        subscription["metadata"]["resourceVersion"] = (version + 1).to_string().into();
        self
    }

    /// Replaces the whole config, as somebody with kubectl would.
    pub fn configure(&mut self, name: &str, config: Value) -> &mut Self {
        self.patch(name, json!({"spec": {"config": null}})).patch(name, json!({"spec": {"config": config}}))
    }

    pub fn annotate(&mut self, name: &str, key: &str, value: impl Into<Value>) -> &mut Self {
        self.patch(name, json!({"metadata": {"annotations": {key: value.into()}}}))
    }

    /// Gives `name` this config, and has it pass on everything.
    pub fn offer(&mut self, name: &str, config: Value) -> &mut Self {
        self.configure(name, config).annotate(
            name,
            PROPAGATE,
            "nodeSelector,tolerations,affinity,env,envFrom",
        )
    }

    pub fn adopt(&mut self, parent: &str, child: &str) -> &mut Self {
        let owner = json!({"apiVersion": "operators.coreos.com/v1alpha1", "kind": "Subscription", "name": parent, "uid": format!("uid-{parent}"), "controller": true});
        self.patch(child, json!({"metadata": {"ownerReferences": [owner]}}))
    }

    pub fn snapshot(&self) -> Snapshot {
        fn all<'a, T: DeserializeOwned>(values: impl IntoIterator<Item = &'a Value>) -> Vec<Arc<T>> {
            values.into_iter().map(|value| Arc::new(parse(value.clone()))).collect()
        }
        Snapshot {
            subscriptions: all(self.subscriptions.values()),
            csvs: Some(all(self.csvs.values())),
            install_plans: all(&self.plans),
            deployments: Some(all(&self.deployments)),
        }
    }

    /// One pass of the controller. Returns the names that it wrote.
    pub fn reconcile(&mut self) -> Vec<String> {
        let snapshot = self.snapshot();
        let family = Family::new(&snapshot);
        let patches = family.looked_after().into_iter().filter_map(|id| {
            let stored = family.graph[id].subscription;
            Some((stored.name().to_owned(), stored.patch_to(&family.plan(id).after)?))
        });
        let patches: Vec<_> = patches.collect();
        for (name, patch) in &patches {
            self.patch(name, patch.clone());
        }
        patches.into_iter().map(|(name, _)| name).collect()
    }

    pub fn plan_edit(&self, name: &str, edit: &Edit) -> Result<Plan, Vec<FieldError>> {
        let snapshot = self.snapshot();
        save::plan_edit(&snapshot, snapshot.subscription(name).unwrap(), edit, &Attempt::default())
    }

    pub fn edit(&mut self, name: &str, edit: &Edit) -> Result<Plan, Vec<FieldError>> {
        let plan = self.plan_edit(name, edit)?;
        for write in plan.writes.iter().chain(&plan.dependents) {
            self.patch(&write.change.name, write.body().clone());
        }
        Ok(plan)
    }

    /// A PATCH on the config route.
    pub fn save(&mut self, name: &str, body: Value) -> Result<Plan, Vec<FieldError>> {
        self.edit(name, &Edit::Config(ConfigEdit::parse(&body)?))
    }

    pub fn stored(&self, name: &str) -> Subscription {
        parse(self.subscriptions[name].clone())
    }

    /// Null where there is none.
    pub fn config(&self, name: &str) -> Value {
        self.subscriptions[name]["spec"]["config"].clone()
    }

    pub fn record(&self, name: &str) -> Option<Value> {
        self.stored(name).annotation(INHERITED).map(|text| serde_json::from_str(text).unwrap())
    }

    pub fn notes(&self, name: &str) -> Vec<NoteKind> {
        let snapshot = self.snapshot();
        let family = Family::new(&snapshot);
        family.plan(family.graph.find(name).unwrap()).notes.iter().map(|note| note.kind).collect()
    }
}

/// From "label label=value !taint=value:Effect".
pub fn node(name: &str, traits: &str) -> Arc<shared::objects::Node> {
    let pair = |text: &str| {
        text.split_once('=')
            .map_or((text.to_owned(), String::new()), |(key, value)| (key.to_owned(), value.to_owned()))
    };
    let (taints, labels): (Vec<&str>, Vec<&str>) =
        traits.split_whitespace().partition(|it| it.starts_with('!'));
    let taint = |text: &str| {
        let (rest, effect) = text[1..].split_once(':').unwrap_or((&text[1..], "NoSchedule"));
        json!({"key": pair(rest).0, "value": pair(rest).1, "effect": effect})
    };
    let mut labels: BTreeMap<_, _> = labels.into_iter().map(pair).collect();
    labels.insert("kubernetes.io/hostname".to_owned(), name.to_owned());
    let kvm = u8::from(labels.contains_key(shared::fit::SCHEDULABLE)).to_string();
    Arc::new(parse(json!({
        "metadata": {"name": name, "labels": labels},
        "spec": {"taints": taints.into_iter().map(taint).collect::<Vec<_>>()},
        "status": {"allocatable": {"cpu": "4", "memory": "16Gi", "pods": "100", shared::fit::KVM: kvm}},
    })))
}

pub fn fleet() -> shared::fit::Fleet {
    shared::fit::Fleet::new(&[
        node("infra", "node-role.kubernetes.io/infra !infra"),
        node("storage", "node-role.kubernetes.io/infra example.com/ns !infra"),
        node("gpu", "nvidia.com/gpu.present=true !gpu=true"),
        node("tenant", "tenant=a kubevirt.io/schedulable=true !tenant=a"),
        node("bare", "tenant=b !tenant=b"),
    ])
}

impl World {
    /// Gives each bundle one Deployment, named after its Subscription, with this in its pod.
    pub fn with_pods(mut self, pod: Value) -> Self {
        for (name, csv) in &mut self.csvs {
            let mut spec = json!({"containers": [{"name": "m"}]});
            merge_patch(&mut spec, &pod);
            csv["spec"] = json!({"install": {"spec": {"deployments": [{"name": name, "spec": {"template": {"spec": spec}}}]}}});
        }
        self
    }
}

/// From "A=1 B=$(A)".
pub fn variables(list: &str) -> Value {
    list.split_whitespace()
        .map(|pair| pair.split_once('=').unwrap())
        .map(|(name, value)| json!({"name": name, "value": value}))
        .collect()
}

/// What a container sees, as the kubelet expands it: each value from the variables before it.
pub fn expanded(env: &Value) -> BTreeMap<String, String> {
    let mut seen = BTreeMap::<String, String>::new();
    for variable in shared::json::items(env) {
        let [name, value] = ["name", "value"].map(|key| variable[key].as_str().unwrap().to_owned());
        let mut parts = value.split("$(");
        let start = parts.next().unwrap().to_owned();
        let value = parts.map(|part| part.split_once(')').unwrap()).fold(start, |text, (name, rest)| {
            text + &seen.get(name).cloned().unwrap_or(format!("$({name})")) + rest
        });
        seen.insert(name, value);
    }
    seen
}

pub fn seeded(cases: u32) -> proptest::test_runner::Config {
    proptest::test_runner::Config {
        cases,
        rng_seed: proptest::test_runner::RngSeed::Fixed(1),
        failure_persistence: None,
        ..Default::default()
    }
}
