//! Every kind of component with its pods, and the Components page.

use std::time::Duration;

use anyhow::{Result, ensure};
use reqwest::Method;
use sandbox::{Kind, Sandbox, User, from_yaml, hosted, items, kinds::POD, text};
use serde_json::{Value, json};
use shared::{api::ComponentKind, component::Component};

use crate::{
    consoles::first_view,
    measure::{Samples, figure, heading},
    population::{self, each},
    support::*,
};

/// The parts whose first DaemonSet has a pod on every node. Each other workload has two.
const ON_EVERY_NODE: [&str; 2] = ["nodePlugin", "dns"];
const ROUNDS: usize = 41;
/// For a closed page's watches to end, so that they neither serve the next page nor slow a baseline.
const CLOSING: Duration = Duration::from_millis(300);

/// Returns the addresses of the large lists that the page needs.
pub async fn add_every_kind(sandbox: &Sandbox, nodes: usize) -> Result<Vec<String>> {
    let objects = &sandbox.objects;
    sandbox.install_component_crds(false).await?;
    sandbox.install_hypershift_crds(false).await?;
    let (mut lists, mut pods) =
        (vec!["/api/v1/nodes".to_owned(), "/api/v1/namespaces".to_owned()], Vec::new());
    for case in from_yaml::<Vec<Value>>(include_str!("../tests/component_kinds.yaml"))? {
        let mut object =
            if case["object"].is_null() { hosted::cluster("it", &json!({})) } else { case["object"].clone() };
        let kind = ComponentKind::named(text(&case["component"]).split('/').next().unwrap()).unwrap();
        if object["apiVersion"] == "hco.kubevirt.io/v1" || kind.is_namespace() {
            continue;
        }
        if object["metadata"]["namespace"] == "here" {
            object["metadata"]["namespace"] = kind.name().into();
        }
        let component = Component::new(kind, serde_json::from_value(object.clone())?);
        let (id, home) = (component.id(), &component.placement.pod_namespace);
        let homes = component.pod_namespaces();
        for namespace in homes.iter().copied().chain([id.namespace.as_str()]).filter(|it| !it.is_empty()) {
            objects
                .ensure(
                    &Space::with(objects, namespace, "")
                        .await?
                        .object(Kind::new("v1", "ServiceAccount"), "default"),
                )
                .await?;
        }
        objects.ensure(&object).await?;
        lists.extend(homes.iter().map(|it| format!("/api/v1/namespaces/{it}/pods")));
        for part in component.placement.parts() {
            let by_namespace = [&[(home.as_str(), part.row.workloads)], part.row.elsewhere].concat();
            let workloads = by_namespace.iter().flat_map(|(home, all)| all.iter().map(move |it| (home, it)));
            for (at, (home, workload)) in workloads.enumerate() {
                let count = if at == 0 && ON_EVERY_NODE.contains(&part.row.name) { nodes } else { 2 };
                let workload = workload.replace("{name}", &id.name).replace('*', "a");
                pods.extend((0..count).map(|node| pod(&Space::at(objects, home), &workload, node)));
            }
        }
    }
    each(0..pods.len(), async |at| objects.ensure(&pods[at]).await.map(drop)).await?;
    Ok(lists)
}

fn pod(space: &Space, workload: &str, node: usize) -> Value {
    let (kind, name) = workload.split_once('/').unwrap();
    let mut pod = space.object(POD, &format!("{name}-{node}"));
    let (kind, owner) =
        if kind == "Deployment" { ("ReplicaSet", format!("{name}-1")) } else { (kind, name.to_owned()) };
    pod["metadata"]["labels"] = json!({"pod-template-hash": "1"});
    pod["metadata"]["ownerReferences"] =
        json!([{"apiVersion": "apps/v1", "kind": kind, "name": owner, "uid": "1"}]);
    let container = json!({"name": "m", "image": "example.com/operand", "resources": {"requests": {"cpu": "10m", "memory": "64Mi"}}});
    pod["spec"] = json!({"nodeName": format!("node-{node}"), "containers": [container], "tolerations": [infra_toleration()]});
    pod["status"] = json!({"phase": "Running", "conditions": [{"type": "Ready", "status": "True"}]});
    pod
}

pub async fn page(sandbox: &Sandbox, lists: &[String]) -> Result<()> {
    let (berth, bare) = (Berth::api(sandbox, User::Admin).await?, population::as_admin(sandbox).await?);
    let first = berth.get("/api/v1/components").await?.body;
    let parts = items(&first["components"]).iter().flat_map(|it| items(&it["parts"]));
    let (count, pods) =
        (items(&first["components"]).len(), parts.map(|part| items(&part["pods"]).len()).sum::<usize>());
    ensure!(count >= ComponentKind::all().len(), "a kind is missing: {first}");
    heading(&format!("The Components page, with {count} components and their {pods} pods"));
    let (mut page, mut call) = (Samples::default(), Samples::default());
    let mut each_list = Vec::from_iter(lists.iter().map(|_| Samples::default()));
    for _ in 0..ROUNDS {
        let [live, plain] =
            ["/api/v1/live/components", "/api/v1/components"].map(|it| berth.request(Method::GET, it));
        drop(page.time(first_view(live, "\"components\"")).await?);
        tokio::time::sleep(CLOSING).await;
        call.time(async { Ok(plain.send().await?.error_for_status()?.bytes().await?) }).await?;
        for (list, samples) in lists.iter().zip(&mut each_list) {
            samples.time(bare.read_raw(list)).await?;
        }
    }
    let (list, slowest) =
        lists.iter().zip(&each_list).max_by(|a, b| a.1.median().total_cmp(&b.1.median())).unwrap();
    for (what, samples) in [("its first view, with no watch open", &page), ("the same as a plain GET", &call)]
    {
        figure(what, samples);
        figure("times its slowest list (goal: 2)", format!("{:.2}", samples.median() / slowest.median()));
    }
    figure(&format!("baseline: {list}"), slowest);
    figure(
        "baseline: the lists of nodes, namespaces and pods, in turn",
        format!("{:.0} ms", each_list.iter().map(Samples::median).sum::<f64>()),
    );
    Ok(())
}
