//! One policy on 500 Subscriptions, beside 500 nodes and 2,000 namespaces.

use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use futures::{StreamExt, TryStreamExt, stream};
use sandbox::{
    Objects, Sandbox, User,
    kinds::{EVENT, NODE, SUBSCRIPTION},
    text,
};
use serde_json::{Value, json};

use crate::{
    measure::{self, Samples, figure, heading, until},
    population::{self, FAMILY, PARENT, each, team},
    support::*,
};

const TEAMS: usize = 50;
const SUBSCRIPTIONS: usize = TEAMS * FAMILY;
const NODES: usize = 500;
const NAMESPACES: usize = 2000;
const ROUNDS: usize = 5;
/// As many as Berth writes side by side.
const AT_ONCE: usize = 64;
/// Time enough for a round's Events and its status to be written.
const SETTLING: Duration = Duration::from_secs(4);

pub async fn run() -> Result<()> {
    let sandbox = population::empty_cluster().await?;
    let objects = &sandbox.objects;
    sandbox.install_policy_crd().await?;
    population::add_teams(objects, 0..TEAMS).await?;
    population::add_nodes(objects, NODES).await?;
    each(TEAMS..NAMESPACES, async |at| {
        Space::with(objects, &team(objects, at).namespace, "").await.map(drop)
    })
    .await?;
    each(0..TEAMS, async |at| team(objects, at).patch(PARENT, json!({"spec": {"config": null}})).await)
        .await?;
    heading("One policy on 500 Subscriptions, with 500 nodes and 2,000 namespaces");
    let (patches, events) = baselines(&population::as_admin(&sandbox).await?).await?;

    let berth =
        Berth::controller_on(&sandbox.control_plane.kubeconfig(User::Admin), &["--listen", "127.0.0.1:0"])?;
    let origin = berth.line_after("Probes and metrics: ").await?;
    berth.line_after("the controller is watching").await?;
    let counter = async |name: &str| {
        let metrics = Reply::to(http_client("").get(format!("{origin}/metrics"))).await?.body;
        anyhow::Ok(
            text(&metrics)
                .lines()
                .find_map(|line| line.strip_prefix(name)?.trim().parse().ok())
                .unwrap_or(0_usize),
        )
    };
    let written = || counter(r#"berth_writes_total{kind="Subscription",outcome="done"}"#);
    let mut rollouts = Samples::default();
    for round in 0..ROUNDS {
        let start = Instant::now();
        apply_policy(objects, "pools", json!({"config": placement(round)})).await?;
        until(Duration::from_millis(25), || async { Ok(written().await? >= (round + 1) * SUBSCRIPTIONS) })
            .await?;
        rollouts.since(start);
        tokio::time::sleep(SETTLING).await;
    }
    policy_status_becomes(objects, "pools", "InPlace 500 500 0 0").await?;
    ensure!(written().await? == ROUNDS * SUBSCRIPTIONS, "a Subscription was written twice");
    figure("from kubectl's write until all are written", &rollouts);
    figure("baseline: 500 bare PATCH calls", &patches);
    figure("baseline: 500 bare Events", &events);
    figure(
        "goal: 1.5 times the first, plus the second",
        format!("{:.0} ms", 1.5 * patches.median() + events.median()),
    );

    let passes = counter("berth_controller_passes_total").await?;
    heartbeats(objects).await?;
    tokio::time::sleep(SETTLING).await;
    figure(
        "passes after a heartbeat of each node (goal: 0)",
        counter("berth_controller_passes_total").await? - passes,
    );
    figure(
        "a new Subscription, until it has its tolerations (goal: 200 ms)",
        new_subscriptions(objects).await?,
    );
    figure("peak memory (goal: 56 MiB)", format!("{:.1} MiB", measure::peak(&berth)?));
    drop(berth);
    saves(&sandbox).await
}

fn placement(round: usize) -> Value {
    json!({"nodeSelector": {"pool": format!("pool-{}", round % 8)}, "tolerations": [toleration("node.kubernetes.io/not-ready")]})
}

async fn side_by_side<F: Future<Output = Result<Value>>>(calls: impl Iterator<Item = F>) -> Result<()> {
    stream::iter(calls).buffer_unordered(AT_ONCE).try_for_each(async |_| Ok(())).await
}

/// With no controller running. It leaves the Subscriptions as they were.
async fn baselines(bare: &Objects) -> Result<(Samples, Samples)> {
    let (subscriptions, mut patches, mut events) =
        (bare.list(SUBSCRIPTION, "").await?, Samples::default(), Samples::default());
    for round in 0..=ROUNDS {
        let patch = json!({"spec": {"config": Some(placement(round)).filter(|_| round < ROUNDS)}});
        let patched = side_by_side(subscriptions.iter().map(|it| bare.patch(it, &patch)));
        if round == ROUNDS {
            patched.await?;
            break;
        }
        patches.time(patched).await?;
        let event = |it: &Value| {
            let (name, namespace) = (text(&it["metadata"]["name"]), &it["metadata"]["namespace"]);
            let regarding = json!({"apiVersion": it["apiVersion"], "kind": it["kind"], "name": name, "namespace": namespace});
            json!({"apiVersion": EVENT.api_version, "kind": EVENT.name, "metadata": {"name": format!("{name}.{round}"), "namespace": namespace}, "involvedObject": regarding, "reason": "Saved", "message": "Set: node selector."})
        };
        let all: Vec<Value> = subscriptions.iter().map(event).collect();
        events.time(side_by_side(all.iter().map(|it| bare.create(it)))).await?;
    }
    Ok((patches, events))
}

async fn heartbeats(objects: &Objects) -> Result<()> {
    let status = json!({"status": {"conditions": [{"type": "Ready", "status": "True", "lastHeartbeatTime": "2030-01-01T00:00:00Z"}]}});
    side_by_side(objects.list(NODE, "").await?.iter().map(|node| objects.patch_status(node, &status))).await
}

/// Each in a namespace that had none. The time includes its own creation.
async fn new_subscriptions(objects: &Objects) -> Result<Samples> {
    let mut samples = Samples::default();
    for at in TEAMS..TEAMS + 21 {
        let space = team(objects, at);
        let mut subscription = space.object(SUBSCRIPTION, "new");
        subscription["spec"] = json!({"name": "new", "source": "catalog", "sourceNamespace": "olm"});
        let start = Instant::now();
        objects.create(&subscription).await?;
        until(Duration::from_millis(2), || async {
            Ok(space.config("new").await?["tolerations"].is_array())
        })
        .await?;
        samples.since(start);
    }
    Ok(samples)
}

/// Through the API, which first lists the cluster, with no controller.
async fn saves(sandbox: &Sandbox) -> Result<()> {
    let (berth, mut saves) = (Berth::api(sandbox, User::Admin).await?, Samples::default());
    for round in ROUNDS..2 * ROUNDS {
        let reply = saves
            .time(berth.patch(&format!("{POLICIES}/pools"), &json!({"spec": {"config": placement(round)}})))
            .await?;
        reply.outcomes().get(SUBSCRIPTIONS).context("a Subscription was not written")?;
        tokio::time::sleep(SETTLING).await;
    }
    figure("one save through the API, until its reply", saves);
    Ok(())
}
