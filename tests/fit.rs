//! Node fit against the real scheduler, and in reports.

use std::sync::Arc;

use anyhow::{Result, ensure};
use futures::{StreamExt, TryStreamExt, stream};
use rand::Rng;
use sandbox::{
    Kind, Objects, OlmOptions, Sandbox, User, eventually, items,
    kinds::{NODE, POD},
    sample, text,
};
use serde_json::{Value, json};
use shared::{
    fit::{Admission, Demand, Fleet, KVM, SCHEDULABLE},
    json::without_nulls,
    scheduling::{ALLOWED_TOLERATIONS, DEFAULT_TOLERATIONS},
};

use crate::support::*;

const PAIRS: usize = 1000;
const PAIR_LABEL: &str = "node.kubernetes.io/pair";
const KEYS: [&str; 3] = ["a", "example.com/b", SCHEDULABLE];
const VALUES: [&str; 3] = ["", "1", "2"];
const EFFECTS: [&str; 3] = ["NoSchedule", "NoExecute", "PreferNoSchedule"];

impl Dice {
    fn labels(&mut self, chance: f64, pair: &str) -> Value {
        let labels = KEYS.map(|key| (key, self.maybe(chance, |dice| dice.one(&VALUES).into())));
        labels.into_iter().chain([(PAIR_LABEL, pair.into())]).collect()
    }

    fn node(&mut self, name: &str) -> Value {
        let keys = ["a", "b", "node.kubernetes.io/not-ready"];
        let taints = keys.map(|key| {
            self.maybe(
                0.2,
                |dice| json!({"key": key, "value": dice.one(&VALUES), "effect": dice.one(&EFFECTS)}),
            )
        });
        let room = json!({"cpu": self.one(&["1", "1500m", "4"]), "memory": self.one(&["1Gi", "2G"]), "pods": "10", KVM: self.maybe(0.6, |_| "1".into())});
        without_nulls(&json!({
            "apiVersion": "v1", "kind": "Node",
            "metadata": {"name": name, "labels": self.labels(0.8, name)},
            "spec": {"unschedulable": self.rng.random_bool(0.08), "taints": taints.into_iter().filter(Value::is_object).collect::<Value>()},
            "status": {"allocatable": room, "capacity": room},
        }))
    }

    fn toleration(&mut self) -> Value {
        let key =
            self.one(&["", "a", "b", "node.kubernetes.io/unschedulable", "node.kubernetes.io/not-ready"]);
        let operator = if key.is_empty() { "Exists" } else { self.one(&["Exists", "Equal", ""]) };
        let value = if operator == "Exists" { "" } else { self.one(&VALUES) };
        json!({"key": key, "operator": operator, "value": value, "effect": self.maybe(0.5, |dice| dice.one(&EFFECTS).into())})
    }

    fn expression(&mut self) -> Value {
        let operator = self.one(&["In", "NotIn", "Exists", "DoesNotExist", "Gt", "Lt"]);
        let values = match operator {
            "In" | "NotIn" => vec![self.one(&VALUES), self.one(&VALUES)],
            "Gt" | "Lt" => vec![self.one(&["1", "2"])],
            _ => Vec::new(),
        };
        json!({"key": self.one(&KEYS), "operator": operator, "values": values})
    }

    fn container(&mut self, name: &str) -> Value {
        let amounts =
            json!({"cpu": self.one(&["100m", "0.5", "1"]), "memory": self.one(&["100Mi", "0.5Gi", "1G"])});
        let mut resources = self.maybe(0.6, |dice| json!({dice.one(&["requests", "limits"]): amounts}));
        resources["limits"][KVM] = self.maybe(0.08, |_| "1".into());
        json!({"name": name, "image": "none", "resources": resources})
    }

    /// A label that one node has keeps it to that node.
    fn pod(&mut self, name: &str) -> Value {
        let affinity = self.maybe(0.4, |dice| {
            let mut terms = dice.some(1, |dice| json!({"matchExpressions": dice.some(2, Self::expression)}));
            terms.push(json!({"matchExpressions": dice.some(2, Self::expression)}));
            let by_name = json!([{"key": "metadata.name", "operator": dice.one(&["In", "NotIn"]), "values": [name]}]);
            terms[0]["matchFields"] = dice.maybe(0.2, |_| by_name);
            json!({"nodeAffinity": {"requiredDuringSchedulingIgnoredDuringExecution": {"nodeSelectorTerms": terms}}})
        });
        let init = self.maybe(0.3, |dice| {
            let mut first = dice.container("first");
            first["restartPolicy"] = dice.maybe(0.5, |_| "Always".into());
            json!([first, dice.container("second")])
        });
        let spec = json!({
            "nodeSelector": self.labels(0.1, name), "tolerations": self.some(3, Self::toleration), "affinity": affinity,
            "containers": [self.container("one"), self.container("two")], "initContainers": init,
        });
        without_nulls(
            &json!({"apiVersion": "v1", "kind": "Pod", "metadata": {"name": name, "namespace": "default"}, "spec": spec}),
        )
    }
}

pub async fn create_all(objects: &Objects, all: &[Value]) -> Result<()> {
    stream::iter(all)
        .map(|object| objects.create(object))
        .buffer_unordered(16)
        .try_collect::<Vec<_>>()
        .await
        .map(drop)
}

#[tokio::test]
async fn a_thousand_random_pods_and_nodes_get_the_schedulers_answer() -> Result<()> {
    let mut sandbox = Sandbox::without_olm().await?;
    let (objects, mut dice) = (sandbox.objects.clone(), Dice::seeded(5));
    let (nodes, pods): (Vec<_>, Vec<_>) =
        (0..PAIRS).map(|at| format!("pair-{at}")).map(|name| (dice.node(&name), dice.pod(&name))).unzip();
    objects
        .ensure(&Space::at(&objects, "default").object(Kind::new("v1", "ServiceAccount"), "default"))
        .await?;
    create_all(&objects, &nodes).await?;
    create_all(&objects, &pods).await?;
    sandbox.control_plane.start_workload_controllers()?;

    let stored =
        objects.list(NODE, "").await?.into_iter().map(|node| Ok(Arc::new(serde_json::from_value(node)?)));
    let fleet = Fleet::new(&stored.collect::<Result<Vec<_>>>()?);
    let judged = eventually("the scheduler to judge every pod", || async {
        let judged = objects.list(POD, "default").await?;
        ensure!(judged.iter().all(|pod| {
            items(&pod["status"]["conditions"]).iter().any(|it| it["type"] == "PodScheduled")
        }));
        Ok(judged)
    })
    .await?;
    let mut bound = 0;
    for pod in &pods {
        let name = text(&pod["metadata"]["name"]);
        let verdict = judged.iter().find(|it| it["metadata"]["name"] == name).unwrap();
        let taken: Vec<&str> = verdict["spec"]["nodeName"].as_str().into_iter().collect();
        // As written, and so without what the API server fills in.
        let demand = Demand::of_pod(&serde_json::from_value(pod["spec"].clone())?);
        assert_eq!(demand.nodes_in(&fleet), taken, "{pod}\n{}", verdict["status"]);
        bound += taken.len();
    }
    assert!((PAIRS / 5..PAIRS * 4 / 5).contains(&bound), "both answers are common: {bound}");
    Ok(())
}

#[tokio::test]
async fn random_default_and_allowed_tolerations_get_admissions_answer() -> Result<()> {
    let ((sandbox, stem), mut dice, mut refused) = (Sandbox::shared().await?, Dice::seeded(13), 0);
    let objects = &sandbox.objects;
    for at in 0..25 {
        let mut allowed = dice.some(4, Dice::toleration);
        allowed.extend(
            ["not-ready", "unreachable", "memory-pressure"]
                .map(|state| dice.maybe(0.9, |_| toleration(&format!("node.kubernetes.io/{state}")))),
        );
        allowed.retain(Value::is_object);
        let text = |all: Vec<Value>| Value::from(without_nulls(&all.into()).to_string());
        let annotations = without_nulls(
            &json!({DEFAULT_TOLERATIONS: text(dice.some(2, Dice::toleration)), ALLOWED_TOLERATIONS: dice.maybe(0.7, |_| text(allowed))}),
        );
        let space = Space::at(objects, &format!("{stem}-{at}"));
        objects.create(&json!({"apiVersion": "v1", "kind": "Namespace", "metadata": {"name": space.namespace, "annotations": annotations}})).await?;
        objects.create(&space.object(Kind::new("v1", "ServiceAccount"), "default")).await?;
        let admission =
            Admission::Kubernetes.in_namespace(Some(&serde_json::from_value(annotations.clone())?));
        for name in (0..8).map(|number| format!("pod-{number}")) {
            let mut pod = dice.pod(&name);
            pod["metadata"]["namespace"] = space.namespace.clone().into();
            let demand = admission.applied_to(Demand::of_pod(&serde_json::from_value(pod["spec"].clone())?));
            let stored = objects.create(&pod).await;
            assert_eq!(demand.refusal.is_some(), stored.is_err(), "{annotations}\n{pod}\n{stored:?}");
            refused += usize::from(stored.is_err());
            let Ok(stored) = stored else { continue };
            let fleet = Fleet::new(&[Arc::new(serde_json::from_value(dice.node(&name))?)]);
            assert_eq!(
                demand.fits_any(&fleet),
                Demand::of_pod(&serde_json::from_value(stored["spec"].clone())?).fits_any(&fleet),
                "{annotations}\n{stored}"
            );
        }
    }
    assert!((40..160).contains(&refused), "both answers are common: {refused}");
    Ok(())
}

#[tokio::test]
async fn the_report_and_the_doctor_follow_the_nodes_and_openshifts_selector() -> Result<()> {
    let sandbox = Sandbox::live(OlmOptions::default()).await?;
    sample::strand(&sandbox.objects, &[("shop", &["orders"])]).await?;
    let (berth, space) = (Berth::api(&sandbox, User::Admin).await?, Space::at(&sandbox.objects, "shop"));
    let doctor = async |flags: &[&str]| Berth::run(&sandbox, &[&["doctor"], flags].concat()).await;

    let found = doctor(&[]).await?;
    assert_eq!(found.code, 1);
    assert!(
        found.out.starts_with("Unschedulable: Subscription shop/orders\n  3 pods can't be scheduled"),
        "{}",
        found.out
    );
    assert_eq!(
        serde_json::from_str::<Value>(&doctor(&["-o", "json"]).await?.out)?,
        berth.get("/api/v1/overview").await?.body
    );
    assert_eq!(doctor(&["-n", "default"]).await?.code, 0);

    let body = passed_on(json!({"tolerations": [infra_toleration()], "nodeSelector": {STORAGE_LABEL: ""}}));
    let preview = async |query: &str| {
        anyhow::Ok(
            berth.patch(&space.url("orders", &format!("/config?dryRun=true{query}")), &body).await?.body,
        )
    };
    let fit = preview("").await?["fit"].take();
    assert_eq!(
        items(&fit).iter().map(|it| &it["nodes"]).collect::<Vec<_>>(),
        [&json!(["storage-0", "storage-1", "storage-2"]); 3]
    );
    assert!(
        items(&fit[0]["rejected"]).contains(
            &json!({"node": "infra-0", "reason": format!("The label {STORAGE_LABEL} is missing.")})
        )
    );
    assert_eq!(preview("&fit=false").await?["fit"], json!([]));

    sandbox.install_openshift_crds().await?;
    let spec = json!({"defaultNodeSelector": format!("{STORAGE_LABEL}=other")});
    sandbox.objects.ensure(&json!({"apiVersion": "config.openshift.io/v1", "kind": "Scheduler", "metadata": {"name": "cluster"}, "spec": spec})).await?;
    let warnings = preview("").await?["warnings"].take();
    assert!(
        text(&warnings[0]).starts_with("No node could run orders-controller")
            && text(&warnings[1]).starts_with("OpenShift refuses the pod"),
        "{warnings}"
    );
    let namespace = json!({"apiVersion": "v1", "kind": "Namespace", "metadata": {"name": "shop", "annotations": {"openshift.io/node-selector": ""}}});
    sandbox.objects.patch(&namespace, &namespace).await?;
    assert_eq!(preview("").await?["fit"], fit);

    berth.patch(&space.url("orders", "/config"), &body).await?.outcomes();
    becomes(
        "Nothing needs attention.\nChecked 3 operators, 2 catalogs and whether any pod is unschedulable.\n",
        || async { Ok(doctor(&[]).await?.out) },
    )
    .await
}
