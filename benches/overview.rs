//! The Components page, what-ifs and the Overview, on 500 nodes, 100 operators and 10,000 pods.

use std::time::{Duration, Instant};

use anyhow::Result;
use futures::future::try_join_all;
use reqwest::{Method, Response};
use sandbox::{Kind, Objects, kinds::POD};
use serde_json::{Value, json};

use crate::{
    components,
    consoles::{first_view, shows},
    measure::{self, Samples, figure, heading},
    population::{self, PARENT, each, team},
    support::*,
    what_if,
};

const NODES: usize = 500;
const PODS: usize = 10_000;
const TEAMS: usize = 10;
/// Each operator's namespace gets as many pods as each of these.
const APPLICATIONS: usize = 40;
/// Berth lists the pods of each namespace that has an operator.
const MORE_NAMESPACES: usize = 30;
const USERS: usize = 20;
const CHANGES: usize = 500;
/// Berth gives freed memory back every ten seconds.
const SETTLING: Duration = Duration::from_secs(12);

pub async fn run() -> Result<()> {
    let sandbox = population::empty_cluster().await?;
    let objects = &sandbox.objects;
    populate(objects).await?;
    let lists = components::add_every_kind(&sandbox, NODES).await?;
    let (tokens, bare) = (population::tokens(&sandbox, USERS).await?, population::as_admin(&sandbox).await?);
    components::page(&sandbox, &lists).await?;
    what_if::run(&sandbox).await?;
    heading("The Overview on 500 nodes, 100 operators, 10,000 pods and every kind of component");

    let time_first_view = async |what: &str| {
        let (mut first, mut plain) = (Samples::default(), Samples::default());
        for _ in 0..7 {
            plain.time(bare.read_raw("/api/v1/pods")).await?;
            first.time(open(&Berth::for_team(&sandbox, &[]).await?, &tokens[0])).await?;
        }
        figure(what, &first);
        figure("baseline: a plain list of the pods", &plain);
        figure("times that list (goal: 1.5)", format!("{:.2}", first.median() / plain.median()));
        anyhow::Ok(())
    };
    time_first_view("the first view").await?;

    let berth = Berth::for_team(&sandbox, &[]).await?;
    let (idle, start) = (measure::resident(&berth)?, Instant::now());
    let mut consoles = try_join_all(tokens.iter().map(|token| open(&berth, token))).await?;
    figure(
        "20 users at once, until all have their first view",
        format!("{:.1} s", start.elapsed().as_secs_f64()),
    );
    tokio::time::sleep(SETTLING).await;
    figure(
        "memory for each user (goal: 8 MiB)",
        format!("{:.1} MiB", (measure::resident(&berth)? - idle) / USERS as f64),
    );
    figure("peak memory, all users", format!("{:.1} MiB", measure::peak(&berth)?));

    let cpu = measure::cpu(&berth)?;
    for at in 0..CHANGES {
        objects.patch(&pod(objects, at), &json!({"metadata": {"annotations": {"touched": "yes"}}})).await?;
        tokio::time::sleep(Duration::from_millis(20)).await;
    }
    // Every stream is still alive, and shows a change that does alter its view.
    let used = measure::cpu(&berth)? - cpu;
    team(objects, 0)
        .configure(PARENT, json!({"envFrom": [{"configMapRef": {"name": "is-missing"}}]}))
        .await?;
    try_join_all(consoles.iter_mut().map(|console| shows(console, "is-missing"))).await?;
    figure(
        "CPU for a change that alters no view, each user (goal: 1 ms)",
        format!("{:.2} ms", used / (CHANGES * USERS) as f64),
    );

    drop((consoles, berth));
    each(0..MORE_NAMESPACES, async |at| Space::with(objects, &format!("more-{at}"), "one").await.map(drop))
        .await?;
    time_first_view("the first view, with operators in 40 namespaces").await
}

async fn open(berth: &Berth, token: &str) -> Result<Response> {
    first_view(berth.anonymous(Method::GET, "/api/v1/live/overview").bearer_auth(token), " operators\"").await
}

fn space(objects: &Objects, at: usize) -> Space {
    match at % (TEAMS + APPLICATIONS) {
        number if number < TEAMS => team(objects, number),
        number => Space::at(objects, &format!("application-{number}")),
    }
}

fn pod(objects: &Objects, at: usize) -> Value {
    let (mut pod, deployment) =
        (space(objects, at).object(POD, &format!("pod-{at}")), format!("app-{}", at / 500));
    pod["metadata"]["labels"] = json!({"app": deployment, "pod-template-hash": "1"});
    pod["metadata"]["ownerReferences"] = json!([{"apiVersion": "apps/v1", "kind": "ReplicaSet", "name": format!("{deployment}-1"), "uid": "1", "controller": true}]);
    let variables: Value = (0..10)
        .map(|number| json!({"name": format!("SETTING_{number}"), "value": "a setting's value"}))
        .collect();
    let container = json!({"name": "m", "image": "example.com/app:1", "env": variables, "resources": {"requests": {"cpu": "10m", "memory": "64Mi"}}});
    pod["spec"] = json!({"nodeName": format!("node-{}", at % NODES), "containers": [container]});
    pod["status"] = json!({"phase": "Running", "conditions": [{"type": "Ready", "status": "True"}]});
    pod
}

async fn populate(objects: &Objects) -> Result<()> {
    population::add_teams(objects, 0..TEAMS).await?;
    population::add_nodes(objects, NODES).await?;
    each(0..TEAMS + APPLICATIONS, async |at| {
        let space = Space::with(objects, &space(objects, at).namespace, "").await?;
        objects.ensure(&space.object(Kind::new("v1", "ServiceAccount"), "default")).await.map(drop)
    })
    .await?;
    each(0..PODS, async |at| objects.ensure(&pod(objects, at)).await.map(drop)).await
}
