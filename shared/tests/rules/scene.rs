//! One well operator as JSON, to make unwell in one way at a time, and what every page then says.

use std::{collections::BTreeMap, sync::Arc};

use k8s_openapi::jiff::{SignedDuration, Timestamp};
use serde::de::DeserializeOwned;
use serde_json::{Value, json};
use shared::{
    api::{Health, HealthState, Installed, Severity, Stage, Tile, Tone},
    doctor::overview,
    health::{Clock, Judge, Survey},
    install::{InstallContext, installation_of},
    objects::Snapshot,
    views::{self, SubscriptionContext},
};

use crate::fixtures::{fleet, merge_patch, parse, toleration};

pub const LONG_AGO: i64 = 86_400;

pub fn now() -> Timestamp {
    "2030-06-01T12:00:00Z".parse().unwrap()
}

pub fn ago(seconds: i64) -> String {
    (now() - SignedDuration::from_secs(seconds)).to_string()
}

pub fn condition(kind: &str, status: &str, reason: &str, message: &str) -> Value {
    json!({"type": kind, "status": status, "reason": reason, "message": message})
}

/// By "kind" or "kind/anything".
#[derive(Clone)]
pub struct Scene(BTreeMap<String, Value>);

impl Scene {
    /// The operator "a" in "ns", which runs on the node "infra".
    pub fn well() -> Self {
        let metadata = |name: &str| json!({"name": name, "namespace": "ns", "uid": name, "creationTimestamp": ago(LONG_AGO)});
        let template = json!({"spec": {"containers": [{"name": "m"}], "tolerations": [toleration("infra")]}});
        let install = json!({"spec": {"deployments": [{"name": "d", "spec": {"template": template}}]}});
        let catalogs = json!([{"catalogSourceRef": {"name": "c", "namespace": "olm"}, "healthy": true}]);
        let available = [condition("Available", "True", "", "")];
        let mut scene = Self(
            [
                ("subscription", json!({
                    "metadata": metadata("a"),
                    "spec": {"name": "a", "source": "c", "sourceNamespace": "olm"},
                    "status": {"installedCSV": "a.v1.0.0", "currentCSV": "a.v1.0.0", "state": "AtLatestKnown", "catalogHealth": catalogs},
                })),
                ("csv", json!({"metadata": metadata("a.v1.0.0"), "spec": {"version": "1.0.0", "install": install}, "status": {"phase": "Succeeded"}})),
                ("deployment", json!({"metadata": metadata("d"), "spec": {"template": template}, "status": {"replicas": 1, "updatedReplicas": 1, "availableReplicas": 1, "conditions": available}})),
                ("pod", json!({"metadata": metadata("d-1-x"), "spec": template["spec"], "status": {"phase": "Running", "conditions": [condition("Ready", "True", "", "")]}})),
                ("group", json!({"metadata": metadata("g")})),
                ("catalog", json!({"metadata": metadata("c"), "status": {"connectionState": {"lastObservedState": "READY"}}})),
            ]
            .map(|(key, object)| (key.to_owned(), object))
            .into(),
        );
        scene = scene.with("catalog", json!({"metadata": {"namespace": "olm"}}));
        scene.with("pod", json!({"spec": {"nodeName": "infra"}})).with("pod", of_replica_set("1"))
    }

    /// A new object starts as a copy of its kind's first.
    pub fn with(mut self, key: &str, patch: Value) -> Self {
        let first = self.0.get(key.split('/').next().unwrap()).cloned().unwrap_or_default();
        merge_patch(self.0.entry(key.to_owned()).or_insert(first), &patch);
        self
    }

    pub fn without(mut self, keys: &[&str]) -> Self {
        self.0.retain(|key, _| !keys.contains(&key.as_str()));
        self
    }

    fn all<T: DeserializeOwned>(&self, kind: &str) -> Vec<Arc<T>> {
        self.0
            .iter()
            .filter(|(key, _)| key.split('/').next() == Some(kind))
            .map(|(_, it)| Arc::new(parse(it.clone())))
            .collect()
    }

    pub fn survey(&self) -> Survey {
        let snapshot = Snapshot {
            subscriptions: self.all("subscription"),
            csvs: Some(self.all("csv")),
            install_plans: self.all("plan"),
            deployments: Some(self.all("deployment")),
        };
        Survey {
            clock: Clock::at(now()),
            snapshots: snapshot.by_namespace(),
            pods: Some(self.all("pod")),
            unscheduled_pods: self.all("other"),
            groups: Some(self.all("group")),
            catalogs: self.all("catalog"),
            catalog_pods: self.all("registry"),
            unpack_pods: self.all("job"),
            fleet: Some(fleet()),
            ..Survey::default()
        }
    }
}

pub fn of_replica_set(hash: &str) -> Value {
    let owner =
        json!({"apiVersion": "apps/v1", "kind": "ReplicaSet", "name": format!("d-{hash}"), "uid": ""});
    json!({"metadata": {"name": format!("d-{hash}-x"), "labels": {"pod-template-hash": hash}, "ownerReferences": [owner]}})
}

pub fn unschedulable() -> Value {
    json!({"spec": {"nodeName": null, "tolerations": null}, "status": {"phase": "Pending", "conditions": [condition("PodScheduled", "False", "Unschedulable", "0/5 nodes")]}})
}

/// The changes to a pod whose container has this in its status.
pub fn unready(mut container: Value) -> Value {
    merge_patch(&mut container, &json!({"name": "m", "image": "m", "imageID": "", "ready": false}));
    json!({"status": {"conditions": [condition("Ready", "False", "", "")], "containerStatuses": [container]}})
}

pub fn waiting(reason: &str) -> Value {
    json!({"state": {"waiting": {"reason": reason, "message": "in the kubelet's words"}}})
}

/// An operator's verdict, once it is checked that every page and command agrees with it.
#[track_caller]
pub fn agreed_verdict(survey: &Survey, namespace: &str, name: &str) -> Health {
    let (snapshot, judge) = (&survey.snapshots[namespace], Judge::new(survey));
    let verdict = judge.operator(snapshot.subscription(name).unwrap(), snapshot);
    let tab = views::subscription_in(
        survey,
        snapshot,
        name,
        &SubscriptionContext { pods: survey.pods.clone(), ..Default::default() },
    )
    .unwrap();
    let list = views::operators_in(survey).rows;
    let row = list.iter().find(|row| row.operator.subscription.as_deref() == Some(name)).unwrap();
    let mut tile = Tile {
        installations: vec![Installed {
            namespace: namespace.into(),
            name: name.into(),
            ..Default::default()
        }],
        ..Tile::default()
    };
    tile.judge(&judge);
    assert_eq!(
        [row.operator.verdict.badge(), tab.operator.verdict.badge(), tile.badge().unwrap()],
        [verdict.badge(), verdict.badge(), verdict.badge()]
    );

    let (page, front) =
        (installation_of(tab.clone(), snapshot, &InstallContext::default()), overview(survey));
    let awaited = views::awaited_in(survey, snapshot, name).unwrap();
    let alarms: Vec<_> = front.findings.iter().filter(|it| it.severity > Severity::Info).collect();
    let mut tones = vec![page.heading().tone, tab.operator.status.tone, tab.tree[0].running.tone];
    tones.extend(
        tab.notices
            .iter()
            .chain(&page.causes)
            .map(|it| it.tone)
            .chain(tab.tree[0].pods.iter().map(|it| it.state.tone)),
    );
    if verdict.state.is_fault() {
        assert!(!alarms.is_empty() && front.all_clear().is_none(), "a false all-clear: {verdict:?}");
        assert_eq!(tab.notices[0].detail, verdict.causes[0].message);
        assert_ne!(page.heading().tone, Tone::Success, "{verdict:?}");
    } else {
        assert!(
            alarms.is_empty() && !tones.contains(&Tone::Danger),
            "a false alarm: {verdict:?} {alarms:?} {tones:?}"
        );
    }
    if verdict.state > HealthState::Degraded {
        assert!(!awaited.is_empty() && page.stage != Stage::Installed, "{verdict:?}");
    }
    verdict
}
