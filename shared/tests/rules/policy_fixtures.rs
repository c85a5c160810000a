//! A namespace under policies, on the usual nodes.

use std::{collections::BTreeMap, sync::Arc};

use serde_json::{Value, json};
use shared::{
    api::{ConfigEdit, Edit},
    objects::{Object, SubscriptionPolicy},
    policy::{ComplianceState, Policies},
    policy_save::{self, Operators, PolicyEdit, Refusal},
    propagation::{Family, NoteKind, compliance},
    save,
    write::{Attempt, Plan},
};

use crate::fixtures::{World, fleet, merge_patch, parse, toleration};

pub const INFRA: &str = "node-role.kubernetes.io/infra";

pub fn on_infra() -> Value {
    json!({"nodeSelector": {INFRA: ""}, "tolerations": [toleration("infra")]})
}

pub fn on_tenant() -> Value {
    json!({"nodeSelector": {"tenant": "a"}, "tolerations": [toleration("tenant")]})
}

#[derive(Clone, Debug)]
pub struct Cluster {
    pub world: World,
    pub policies: BTreeMap<String, Value>,
    pub namespace: Value,
    pub may_list_policies: bool,
    pub may_list_nodes: bool,
    created: usize,
}

impl Cluster {
    /// Each operator has one Deployment that asks for nothing.
    pub fn of(links: &str) -> Self {
        Self::over(World::of(links).with_pods(json!({})))
    }

    pub fn over(world: World) -> Self {
        let namespace = json!({"metadata": {"name": "ns", "labels": {"team": "a"}}});
        Self {
            world,
            policies: BTreeMap::new(),
            namespace,
            may_list_policies: true,
            may_list_nodes: true,
            created: 0,
        }
    }

    /// As kubectl would, and then lets the controller pass.
    pub fn apply(&mut self, name: &str, spec: Value) -> Vec<String> {
        self.store(name, spec).reconcile()
    }

    pub fn store(&mut self, name: &str, spec: Value) -> &mut Self {
        self.created += 1;
        let new = json!({"metadata": {"name": name, "uid": format!("uid-{}", self.created), "resourceVersion": "1", "generation": 1}});
        self.policies.entry(name.to_owned()).or_insert(new)["spec"] = spec;
        self
    }

    pub fn delete(&mut self, name: &str) -> Vec<String> {
        self.policies.remove(name);
        self.reconcile()
    }

    pub fn stored(&self, name: &str) -> Option<SubscriptionPolicy> {
        self.policies.get(name).cloned().map(parse)
    }

    pub fn known(&self) -> Policies {
        let stored: Vec<_> = self.policies.values().map(|it| Arc::new(parse(it.clone()))).collect();
        let policies =
            Policies { fleet: self.may_list_nodes.then(|| fleet().into()), ..Policies::new(&stored) };
        if self.may_list_policies {
            policies.in_namespaces(&[Arc::new(parse(self.namespace.clone()))])
        } else {
            Policies::default()
        }
    }

    /// One pass of the controller. Returns the names that it wrote.
    pub fn reconcile(&mut self) -> Vec<String> {
        let (policies, snapshot) = (self.known(), self.world.snapshot());
        let family = Family::under(&policies, &snapshot, &[]);
        let patch = |id| {
            let stored = family.graph[id].subscription;
            Some((stored.name().to_owned(), stored.patch_to(&family.plan(id).after)?))
        };
        let patches: Vec<_> = family.looked_after().into_iter().filter_map(patch).collect();
        patches.into_iter().map(|(name, patch)| (self.world.patch(&name, patch), name).1).collect()
    }

    pub fn config(&self, name: &str) -> Value {
        self.world.config(name)
    }

    pub fn notes(&self, name: &str) -> Vec<NoteKind> {
        let (policies, snapshot) = (self.known(), self.world.snapshot());
        let family = Family::under(&policies, &snapshot, &[]);
        family.plan(family.graph.find(name).unwrap()).notes.iter().map(|note| note.kind).collect()
    }

    /// An operator's state under a policy, with its reasons.
    pub fn state(&self, policy: &str, name: &str) -> Option<(ComplianceState, String)> {
        let rows = compliance(&self.known(), policy, &self.world.snapshot(), &[]);
        rows.into_iter().find(|it| it.name == name).map(|it| (it.state, it.reasons.join(" ")))
    }

    #[track_caller]
    pub fn assert_state(&self, policy: &str, name: &str, state: ComplianceState, words: &str) {
        let found = self.state(policy, name);
        assert!(found.as_ref().is_some_and(|it| it.0 == state && it.1.contains(words)), "{name}: {found:?}");
    }

    pub fn plan(&self, name: &str, edit: &PolicyEdit) -> Result<Plan, Refusal> {
        let snapshots = BTreeMap::from([("ns".to_owned(), self.world.snapshot())]);
        let operators = Operators { snapshots: &snapshots, unreadable: &[] };
        policy_save::plan(
            name,
            self.stored(name).as_ref(),
            edit,
            &self.known(),
            operators,
            &Attempt::default(),
        )
    }

    /// Of a policy that exists.
    pub fn edit(&mut self, name: &str, edit: &PolicyEdit) -> Plan {
        let plan = self.plan(name, edit).unwrap();
        plan.writes.iter().for_each(|write| merge_patch(self.policies.get_mut(name).unwrap(), write.body()));
        plan.dependents
            .iter()
            .for_each(|write| _ = self.world.patch(&write.change.name, write.body().clone()));
        plan
    }

    /// A PATCH on a Subscription's config route.
    pub fn save(&mut self, name: &str, body: Value) -> Plan {
        let (snapshot, edit) = (self.world.snapshot(), Edit::Config(ConfigEdit::parse(&body).unwrap()));
        let plan = save::plan_edit_under(
            &self.known(),
            &snapshot,
            snapshot.subscription(name).unwrap(),
            &edit,
            &Attempt::default(),
        )
        .unwrap();
        plan.writes
            .iter()
            .chain(&plan.dependents)
            .for_each(|write| _ = self.world.patch(&write.change.name, write.body().clone()));
        plan
    }

    pub fn annotation(&self, name: &str, key: &str) -> Option<String> {
        self.world.stored(name).annotation(key).map(str::to_owned)
    }

    pub fn bundle_asks(&mut self, name: &str, mut pod: Value) -> &mut Self {
        pod["containers"] = json!([{"name": "m"}]);
        self.world.csvs.get_mut(name).unwrap()["spec"]["install"]["spec"]["deployments"][0]["spec"]["template"]
            ["spec"] = pod;
        self
    }
}
