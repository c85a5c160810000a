//! Large clusters. Each namespace has a parent that requires nine children.

use std::ops::Range;

use anyhow::Result;
use futures::{StreamExt, TryStreamExt, stream};
use sandbox::{Objects, Sandbox, User, kinds::CSV};
use serde_json::{Value, json};

use crate::support::{Space, shell};

pub const PARENT: &str = "parent";
pub const FAMILY: usize = 10;

/// Schemaless CRDs, since validating 25,000 CSVs would only slow the set-up.
pub async fn empty_cluster() -> Result<Sandbox> {
    let sandbox = Sandbox::without_olm().await?;
    sandbox.install_lax_crds().await?;
    Ok(sandbox)
}

/// For baselines. The sandbox's own client is spared the audit log, and Berth is not.
pub async fn as_admin(sandbox: &Sandbox) -> Result<Objects> {
    Objects::connect(&sandbox.control_plane.kubeconfig(User::Admin)).await
}

pub fn team(objects: &Objects, number: usize) -> Space {
    Space::at(objects, &format!("team-{number}"))
}

/// Links for [`Space::with`].
pub fn parent_of(children: usize) -> String {
    (0..children).map(|at| format!("{PARENT}>child-{at} ")).collect()
}

/// Each operator has a Subscription, a Deployment and a CSV of 100 kB. Each parent passes on a selector.
pub async fn add_teams(objects: &Objects, numbers: Range<usize>) -> Result<()> {
    each(numbers, async |number| {
        let space = Space::with(objects, &team(objects, number).namespace, "").await?;
        let children: Vec<String> = (1..FAMILY).map(|at| format!("child-{at}")).collect();
        let names: Vec<&str> = children.iter().map(String::as_str).collect();
        for (name, required) in names.iter().map(|name| (*name, &[][..])).chain([(PARENT, &names[..])]) {
            let mut csv = space.csv(name, required);
            pad(&mut csv, 100_000);
            space.install_from(name, &csv).await?;
            space.deploy(name).await?;
        }
        space.offer(PARENT, json!({"nodeSelector": {"zone": "first"}})).await
    })
    .await
}

/// In eight pools. Nothing takes away the taint that the API server gives to a new node.
pub async fn add_nodes(objects: &Objects, count: usize) -> Result<()> {
    each(0..count, async |at| {
        let name = format!("node-{at}");
        let labels = json!({"kubernetes.io/hostname": name, "kubernetes.io/os": "linux", "topology.kubernetes.io/zone": format!("zone-{}", at % 3), "pool": format!("pool-{}", at % 8)});
        let room = json!({"cpu": "16", "memory": "64Gi", "pods": "250"});
        objects.create(&json!({"apiVersion": "v1", "kind": "Node", "metadata": {"name": name, "labels": labels}, "status": {"allocatable": room}})).await.map(drop)
    })
    .await
}

/// As OLM copies the CSVs of cluster-wide operators into every namespace.
pub async fn add_copies(objects: &Objects, teams: usize, each_team: usize) -> Result<()> {
    each(0..teams * each_team, async |at| {
        let mut csv = team(objects, at % teams).object(CSV, &format!("global-{}.v1", at / teams));
        csv["metadata"]["labels"] = json!({"olm.copiedFrom": "openshift-operators"});
        pad(&mut csv, 10_000);
        objects.create(&csv).await.map(drop)
    })
    .await
}

pub async fn each(numbers: Range<usize>, work: impl AsyncFn(usize) -> Result<()>) -> Result<()> {
    stream::iter(numbers).map(Ok).try_for_each_concurrent(8, |number| work(number)).await
}

/// With the parts that make real CSVs large.
fn pad(csv: &mut Value, bytes: usize) {
    let text = |share: usize| "Lorem ipsum\n".repeat(bytes * share / 100 / 13);
    let rule = json!({"apiGroups": ["example.com"], "resources": ["widgets", "gadgets"], "verbs": ["get", "list", "watch"]});
    let rules = vec![rule.clone(); bytes / 5 / rule.to_string().len()];
    csv["metadata"]["annotations"]["alm-examples"] = text(30).into();
    csv["spec"]["description"] = text(20).into();
    csv["spec"]["icon"] = json!([{"mediatype": "image/png", "base64data": "A".repeat(bytes * 3 / 10)}]);
    csv["spec"]["install"]["spec"]["clusterPermissions"] =
        json!([{"serviceAccountName": "operator", "rules": rules}]);
}

/// Each is an admin's, and gets watches of its own.
pub async fn tokens(sandbox: &Sandbox, count: usize) -> Result<Vec<String>> {
    let script = format!(
        "oc create sa reader >&2; oc create clusterrolebinding reader --clusterrole cluster-admin --serviceaccount default:reader >&2
         for _ in $(seq {count}); do oc create token reader; echo; done"
    );
    Ok(shell(sandbox, &script).await?.split_whitespace().map(str::to_owned).collect())
}
