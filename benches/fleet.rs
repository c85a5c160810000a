//! The controller and the Subscription tab, on 500 and on 5,000 Subscriptions.

use std::time::{Duration, Instant};

use anyhow::{Result, ensure};
use sandbox::{Sandbox, User, items};

use crate::{
    measure::{self, Samples, figure, heading, until},
    population::{self, FAMILY, PARENT, team},
    support::*,
};

const REST: Duration = Duration::from_secs(30);
const EDITS: usize = 50;
const OLM: &str = "/apis/operators.coreos.com/v1alpha1";

pub async fn run() -> Result<()> {
    let sandbox = population::empty_cluster().await?;
    sandbox.install_policy_crd().await?;
    heading("The controller on 500 Subscriptions with CSVs of 100 kB");
    population::add_teams(&sandbox.objects, 0..50).await?;
    controller(&sandbox, 50).await?;

    heading("The same on 5,000, with 20,000 copied CSVs");
    population::add_teams(&sandbox.objects, 50..500).await?;
    population::add_copies(&sandbox.objects, 500, 40).await?;
    controller(&sandbox, 450).await?;

    heading("berth doctor, on that cluster");
    let mut doctor = Samples::default();
    let ended = doctor.time(Berth::run(&sandbox, &["doctor"])).await?;
    ensure!(ended.code <= 1, "{}", ended.err);
    figure("all namespaces", format!("{:.0} ms", doctor.median()));

    heading("The Subscription tab's call, on that cluster");
    tab(&sandbox).await
}

async fn started(sandbox: &Sandbox) -> Result<Berth> {
    let berth = Berth::controller_on(&sandbox.control_plane.kubeconfig(User::Admin), &[])?;
    until(Duration::from_millis(10), || async { Ok(berth.process.output().contains("is watching")) }).await?;
    Ok(berth)
}

async fn has_written(berth: &Berth, count: usize, pause: Duration) -> Result<()> {
    until(pause, || async { Ok(berth.process.output().matches(r#"outcome="done""#).count() >= count) }).await
}

/// `new_teams` have not been propagated yet.
async fn controller(sandbox: &Sandbox, new_teams: usize) -> Result<()> {
    let mut first = started(sandbox).await?;
    has_written(&first, new_teams * (FAMILY - 1), Duration::from_millis(200)).await?;
    figure("peak memory, first start (goal at 500: 48 MiB)", format!("{:.1} MiB", measure::peak(&first)?));
    first.stop(rustix::process::Signal::TERM).await?;

    let (mut start_up, mut plain) = (Samples::default(), Samples::default());
    let berth = start_up.time(started(sandbox)).await?;
    let csvs = format!("{OLM}/clusterserviceversions?labelSelector=!olm.copiedFrom");
    let bytes = plain.time(sandbox.objects.read_raw(&csvs)).await?.len();
    figure("start-up", format!("{:.0} ms", start_up.median()));
    figure("baseline: one plain list of the CSVs", format!("{:.0} ms", plain.median()));

    let calls = || {
        Ok::<_, anyhow::Error>(calls_by_berth(sandbox)?.iter().filter(|call| call.verb != "watch").count())
    };
    let before = calls()?;
    tokio::time::sleep(REST).await;
    figure(&format!("writes and lists in {} s at rest (goal: 0)", REST.as_secs()), calls()? - before);

    let (mut edits, mut bare, cpu) = (Samples::default(), Samples::default(), measure::cpu(&berth)?);
    for round in 0..EDITS {
        let start = Instant::now();
        bare.time(team(&sandbox.objects, round).configure(PARENT, selector(&format!("after-{new_teams}"))))
            .await?;
        has_written(&berth, (round + 1) * (FAMILY - 1), Duration::from_millis(2)).await?;
        edits.since(start);
    }
    figure("one edit of a parent, until its 9 children have it", edits);
    figure("baseline: the edit's own PATCH", bare);
    figure(
        "the controller's CPU time for one edit",
        format!("{:.1} ms", (measure::cpu(&berth)? - cpu) / EDITS as f64),
    );
    figure("peak memory, second start", format!("{:.1} MiB", measure::peak(&berth)?));
    figure("baseline: the CSVs as JSON", format!("{:.1} MiB", bytes as f64 / 1048576.0));
    Ok(())
}

async fn tab(sandbox: &Sandbox) -> Result<()> {
    let (berth, space) = (Berth::api(sandbox, User::Admin).await?, team(&sandbox.objects, 250));
    let within = |group: &str, rest: &str| format!("{group}/namespaces/{}/{rest}", space.namespace);
    let mut needed = [
        ("Subscriptions", within(OLM, "subscriptions")),
        ("CSVs", within(OLM, "clusterserviceversions?labelSelector=!olm.copiedFrom")),
        ("InstallPlans", within(OLM, "installplans")),
        ("Deployments", within("/apis/apps/v1", "deployments?labelSelector=olm.owner")),
        ("Pods", within("/api/v1", "pods?labelSelector=pod-template-hash")),
    ]
    .map(|(kind, path)| (kind, path, Samples::default()));
    let (mut tab, bare) = (Samples::default(), population::as_admin(sandbox).await?);
    for _ in 0..41 {
        let reply = tab.time(berth.get(&space.url(PARENT, ""))).await?;
        ensure!(items(&reply.body["tree"]).len() == FAMILY, "{}", reply.body);
        for (_, path, samples) in &mut needed {
            samples.time(bare.read_raw(path)).await?;
        }
    }
    let (kind, _, slowest) = needed.iter().max_by(|a, b| a.2.median().total_cmp(&b.2.median())).unwrap();
    figure("Berth", &tab);
    figure(&format!("baseline: the slowest list that it needs, of {kind}"), slowest);
    figure("times that list (goal: 2)", format!("{:.2}", tab.median() / slowest.median()));
    Ok(())
}
