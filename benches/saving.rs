//! One save to a parent and 50 children.

use std::time::Duration;

use anyhow::{Result, ensure};
use futures::future::try_join_all;
use sandbox::{Sandbox, kinds::EVENT};
use serde_json::json;

use crate::{
    measure::{Samples, figure, heading, until},
    population::{PARENT, as_admin, parent_of},
    support::*,
};

const CHILDREN: usize = 50;
const ROUNDS: usize = 15;

pub async fn run() -> Result<()> {
    heading("One save to a parent and 50 children");
    let sandbox = Sandbox::inert().await?;
    let by_berth = Space::with(&sandbox.objects, "by-berth", &parent_of(CHILDREN)).await?;
    let by_hand = Space::with(&as_admin(&sandbox).await?, "by-hand", &parent_of(CHILDREN)).await?;
    let names: Vec<String> =
        (0..CHILDREN).map(|at| format!("child-{at}")).chain([PARENT.to_owned()]).collect();
    let berth = Berth::with_controller(&sandbox).await?;
    berth.line_after("the controller is watching").await?;

    let [mut first, mut saves, mut bare, mut looped] = <[Samples; 4]>::default();
    for round in 0..=ROUNDS {
        let config = selector(&format!("zone-{round}"));
        let (url, body) = (by_berth.url(PARENT, "/config?fit=false"), passed_on(config.clone()));
        let reply = if round == 0 { &mut first } else { &mut saves }.time(berth.patch(&url, &body)).await?;
        ensure!(
            reply.outcomes().iter().filter(|it| it.ends_with(" updated")).count() == names.len(),
            "{}",
            reply.body
        );
        // Its Events follow the reply, and must not slow the baseline.
        until(Duration::from_millis(100), || async {
            Ok(sandbox.objects.list(EVENT, &by_berth.namespace).await?.len() >= names.len() * (round + 1))
        })
        .await?;
        let patches = try_join_all(names.iter().map(|name| by_hand.configure(name, config.clone())));
        if round == 0 { patches.await } else { bare.time(patches).await }?;
    }
    for round in 0..3 {
        looped
            .time(patch_with_kubectl(
                &sandbox,
                &by_hand.namespace,
                &names,
                &json!({"nodeSelector": {"round": round.to_string()}}),
            ))
            .await?;
    }
    figure("Berth", &saves);
    figure("Berth's first, which opens its connections", format!("{:.0} ms", first.median()));
    figure("baseline: a kubectl patch loop", &looped);
    figure("baseline: bare concurrent PATCH calls", &bare);
    figure("times faster than the loop (goal: 20)", format!("{:.1}", looped.median() / saves.median()));
    figure("times the bare calls (goal: 1.5)", format!("{:.2}", saves.median() / bare.median()));
    Ok(())
}

pub async fn patch_with_kubectl(
    sandbox: &Sandbox,
    namespace: &str,
    names: &[String],
    config: &serde_json::Value,
) -> Result<()> {
    let (names, patch) = (names.join(" "), json!({"spec": {"config": config}}));
    let command = format!(
        "kubectl -n {namespace} patch subscriptions.operators.coreos.com $name --type merge -p '{patch}'"
    );
    shell(sandbox, &format!("for name in {names}; do {command}; done")).await.map(drop)
}
