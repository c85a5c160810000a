//! One namespace of a test's cluster.

use anyhow::{Result, ensure};
use sandbox::{
    Kind, Objects, Sandbox, eventually, items,
    kinds::{CSV, DEPLOYMENT, EVENT, POD, SUBSCRIPTION},
    text,
};
use serde_json::{Value, json};

use super::{PROPAGATE, becomes};

const ADMISSION: &str = "admissionregistration.k8s.io/v1";

#[derive(Clone)]
pub struct Space {
    pub objects: Objects,
    pub namespace: String,
}

impl Space {
    pub fn at(objects: &Objects, namespace: &str) -> Self {
        Self { objects: objects.clone(), namespace: namespace.to_owned() }
    }

    /// A new namespace with installed operators, from links such as "a>b b>c", where a requires b.
    pub async fn with(objects: &Objects, namespace: &str, links: &str) -> Result<Self> {
        objects
            .ensure(&json!({"apiVersion": "v1", "kind": "Namespace", "metadata": {"name": namespace}}))
            .await?;
        let space = Self::at(objects, namespace);
        let links: Vec<Vec<&str>> = links.split_whitespace().map(|link| link.split('>').collect()).collect();
        for name in links.concat().into_iter().collect::<std::collections::BTreeSet<_>>() {
            let required: Vec<&str> =
                links.iter().filter(|link| link[0] == name).filter_map(|link| link.get(1).copied()).collect();
            space.install(name, &required).await?;
        }
        Ok(space)
    }

    /// [`Self::with`], on the control plane that tests share.
    pub async fn shared(links: &str) -> Result<(Sandbox, Self)> {
        let (sandbox, namespace) = Sandbox::shared().await?;
        let space = Self::with(&sandbox.objects, &namespace, links).await?;
        Ok((sandbox, space))
    }

    /// A Subscription and its CSV `<name>.v1`, as OLM leaves them.
    pub async fn install(&self, name: &str, required: &[&str]) -> Result<()> {
        self.install_from(name, &self.csv(name, required)).await
    }

    pub fn csv(&self, name: &str, required: &[&str]) -> Value {
        let required = required
            .iter()
            .map(|package| json!({"type": "olm.package.required", "value": {"packageName": package}}));
        let properties = json!({"properties": required.collect::<Vec<_>>()}).to_string();
        let mut csv = self.object(CSV, &format!("{name}.v1"));
        csv["metadata"]["annotations"] = json!({"operatorframework.io/properties": properties});
        let deployments = json!([{"name": name, "spec": deployment_spec(name)}]);
        csv["spec"] = json!({"displayName": name, "version": "1.0.0", "install": {"strategy": "deployment", "spec": {"deployments": deployments}}});
        csv["status"] = json!({"phase": "Succeeded"});
        csv
    }

    pub async fn install_from(&self, name: &str, csv: &Value) -> Result<()> {
        self.objects.ensure(csv).await?;
        let mut subscription = self.object(SUBSCRIPTION, name);
        subscription["spec"] =
            json!({"name": name, "channel": "stable", "source": "catalog", "sourceNamespace": "olm"});
        subscription["status"] =
            json!({"installedCSV": csv["metadata"]["name"], "lastUpdated": "2030-01-01T00:00:00Z"});
        self.objects.ensure(&subscription).await.map(drop)
    }

    /// An installed operator's Deployment.
    pub async fn deploy(&self, name: &str) -> Result<()> {
        let mut deployment = self.object(DEPLOYMENT, name);
        deployment["metadata"]["labels"] = json!({"olm.owner": format!("{name}.v1")});
        deployment["spec"] = deployment_spec(name);
        self.objects.ensure(&deployment).await.map(drop)
    }

    /// Makes an installed operator look as if no node took its pod.
    pub async fn strand(&self, name: &str) -> Result<()> {
        self.deploy(name).await?;
        let status = json!({"status": {"phase": "Installing", "reason": "InstallWaiting"}});
        self.objects.patch_status(&self.object(CSV, &format!("{name}.v1")), &status).await.map(drop)
    }

    pub fn object(&self, kind: Kind, name: &str) -> Value {
        json!({"apiVersion": kind.api_version, "kind": kind.name, "metadata": {"name": name, "namespace": self.namespace}})
    }

    /// The API's address for a Subscription, with `rest` after it.
    pub fn url(&self, name: &str, rest: &str) -> String {
        format!("/api/v1/namespaces/{}/subscriptions/{name}{rest}", self.namespace)
    }

    pub async fn subscription(&self, name: &str) -> Result<Value> {
        self.objects.get(SUBSCRIPTION, &self.namespace, name).await
    }

    /// Null where there is none.
    pub async fn config(&self, name: &str) -> Result<Value> {
        Ok(self.subscription(name).await?["spec"]["config"].take())
    }

    pub async fn annotation(&self, name: &str, key: &str) -> Result<Value> {
        Ok(self.subscription(name).await?["metadata"]["annotations"][key].take())
    }

    pub async fn csv_status(&self, name: &str) -> Result<Value> {
        Ok(self.objects.get(CSV, &self.namespace, name).await?["status"].take())
    }

    pub async fn patch(&self, name: &str, patch: Value) -> Result<()> {
        self.objects.patch(&self.object(SUBSCRIPTION, name), &patch).await.map(drop)
    }

    /// Merges `config` in, as kubectl would.
    pub async fn configure(&self, name: &str, config: Value) -> Result<()> {
        self.patch(name, json!({"spec": {"config": config}})).await
    }

    pub async fn annotate(&self, name: &str, key: &str, value: impl Into<Value>) -> Result<()> {
        self.patch(name, json!({"metadata": {"annotations": {key: value.into()}}})).await
    }

    /// Sets `config` and the annotation that passes it on, as GitOps would.
    pub async fn offer(&self, name: &str, config: Value) -> Result<()> {
        self.patch(name, json!({"metadata": {"annotations": {PROPAGATE: "nodeSelector, tolerations"}}, "spec": {"config": config}})).await
    }

    pub async fn config_becomes(&self, name: &str, expected: Value) -> Result<()> {
        becomes(expected, || self.config(name)).await
    }

    /// Waits for an Event on the Subscription, and returns its message.
    pub async fn event(&self, name: &str, reason: &str) -> Result<String> {
        eventually(reason, || async {
            let events = self.objects.list(EVENT, &self.namespace).await?;
            let found = events.iter().find(|it| {
                it["reason"] == reason
                    && it["involvedObject"]["name"] == name
                    && it["involvedObject"]["kind"] == "Subscription"
            });
            ensure!(found.is_some(), "no such Event on {name}");
            Ok(text(&found.unwrap()["message"]).to_owned())
        })
        .await
    }

    /// Waits until the Subscriptions have `count` pods, all running on nodes whose names start with `prefix`.
    pub async fn pods_run_on(&self, prefix: &str, count: usize) -> Result<()> {
        becomes(vec![format!("Running on {prefix}"); count], || async {
            let pods = self.objects.list(POD, &self.namespace).await?;
            let from_olm =
                pods.iter().filter(|pod| pod["metadata"]["annotations"]["olm.targetNamespaces"].is_string());
            let place = |pod: &Value| {
                text(&pod["spec"]["nodeName"])
                    .trim_end_matches(|c: char| c.is_ascii_digit() || c == '-')
                    .to_owned()
            };
            Ok(from_olm
                .map(|pod| format!("{} on {}", text(&pod["status"]["phase"]), place(pod)))
                .collect::<Vec<_>>())
        })
        .await
    }

    /// Gives the user "guest" these RBAC rules, in the API groups of operators, their pods, the CSI drivers and hubs.
    pub async fn grant_guest(&self, rules: Value) -> Result<()> {
        const RBAC: &str = "rbac.authorization.k8s.io";
        let name = format!(
            "guest-{}",
            self.objects
                .list(Kind::new("rbac.authorization.k8s.io/v1", "Role"), &self.namespace)
                .await?
                .len()
        );
        let mut role = self.object(Kind::new("rbac.authorization.k8s.io/v1", "Role"), &name);
        role["rules"] = items(&rules)
            .iter()
            .cloned()
            .map(|mut rule| {
                rule["apiGroups"] = json!([
                    "operators.coreos.com",
                    "csi.ceph.io",
                    "operator.open-cluster-management.io",
                    "apps",
                    ""
                ]);
                rule
            })
            .collect();
        let mut binding = self.object(Kind::new("rbac.authorization.k8s.io/v1", "RoleBinding"), &name);
        binding["roleRef"] = json!({"apiGroup": RBAC, "kind": "Role", "name": name});
        binding["subjects"] = json!([{"apiGroup": RBAC, "kind": "User", "name": "guest"}]);
        self.objects.ensure(&role).await?;
        self.objects.ensure(&binding).await.map(drop)
    }

    /// Has admission refuse every update of these Subscriptions.
    pub async fn freeze(&self, names: &[&str]) -> Result<()> {
        for name in names {
            self.patch(name, json!({"metadata": {"labels": {"frozen": ""}}})).await?;
        }
        let is_frozen = format!(
            "request.namespace == '{}' && has(object.metadata.labels) && 'frozen' in object.metadata.labels",
            self.namespace
        );
        self.admit_only("UPDATE", &format!("!({is_frozen})")).await?;
        becomes(true, || async { Ok(self.patch(names[0], json!({})).await.is_err()) }).await
    }

    pub async fn thaw(&self, name: &str) -> Result<()> {
        self.lift_admission().await?;
        eventually("admission to allow updates", || self.patch(name, json!({}))).await
    }

    /// In every namespace.
    pub async fn refuse_new_subscriptions(&self) -> Result<()> {
        self.admit_only("CREATE", "false").await?;
        let mut probe = self.object(SUBSCRIPTION, "probe");
        probe["spec"] = json!({"name": "probe", "source": "catalog", "sourceNamespace": "olm"});
        becomes(true, || async { Ok(self.objects.ensure(&probe).await.is_err()) }).await?;
        self.objects.delete(SUBSCRIPTION, &self.namespace, "probe").await
    }

    pub async fn lift_admission(&self) -> Result<()> {
        self.objects
            .delete(Kind::new(ADMISSION, "ValidatingAdmissionPolicyBinding"), "", &self.namespace)
            .await
    }

    async fn admit_only(&self, operation: &str, expression: &str) -> Result<()> {
        let rule = json!({"apiGroups": ["operators.coreos.com"], "apiVersions": ["*"], "operations": [operation], "resources": ["subscriptions"]});
        let quoting = "'frozen for the audit, with ' + object.spec.config.env[0].value";
        let validations = json!([{"expression": expression, "message": "frozen for the audit", "messageExpression": quoting}]);
        for (kind, spec) in [
            (
                "ValidatingAdmissionPolicy",
                json!({"matchConstraints": {"resourceRules": [rule]}, "validations": validations}),
            ),
            (
                "ValidatingAdmissionPolicyBinding",
                json!({"policyName": self.namespace, "validationActions": ["Deny"]}),
            ),
        ] {
            self.objects.ensure(&json!({"apiVersion": ADMISSION, "kind": kind, "metadata": {"name": self.namespace}, "spec": spec})).await?;
        }
        Ok(())
    }
}

fn deployment_spec(name: &str) -> Value {
    let labels = json!({"app": name});
    json!({"selector": {"matchLabels": labels}, "template": {"metadata": {"labels": labels}, "spec": {"containers": [{"name": "m", "image": "m"}]}}})
}
