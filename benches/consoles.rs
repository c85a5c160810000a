//! 100 open consoles, on 500 Subscriptions. Each is the live route that its page follows.

use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use futures::future::try_join_all;
use reqwest::{Method, RequestBuilder, Response};
use sandbox::{Sandbox, User};
use serde_json::json;

use crate::{
    measure::{self, Samples, figure, heading},
    population::{self, PARENT, team},
    support::*,
};

const CONSOLES: usize = 100;
const COOLING: Duration = Duration::from_secs(75);

pub async fn run() -> Result<()> {
    let sandbox = population::empty_cluster().await?;
    population::add_teams(&sandbox.objects, 0..50).await?;
    let tab = team(&sandbox.objects, 0).url(PARENT, "");
    let tokens = population::tokens(&sandbox, CONSOLES).await?;
    let one_user = vec![sandbox.control_plane.token(User::Admin)?; CONSOLES];

    heading("100 consoles on a Subscription tab, each with a token and watches of its own");
    watch(&sandbox, &tab, &tokens).await?;
    heading("100 consoles on the Overview of all namespaces, with one token");
    watch(&sandbox, "/api/v1/overview", &one_user).await
}

async fn watch(sandbox: &Sandbox, route: &str, tokens: &[String]) -> Result<()> {
    let berth = Berth::for_team(sandbox, &[]).await?;
    let open = async |tokens: &[String]| {
        let mut consoles = Vec::new();
        for token in tokens {
            let request = berth.anonymous(Method::GET, &route.replace("/v1", "/v1/live")).bearer_auth(token);
            let mut console = request.send().await?.error_for_status()?;
            shows(&mut console, "\"view\"").await?;
            consoles.push(console);
        }
        Ok::<_, anyhow::Error>(consoles)
    };
    let idle = measure::resident(&berth)?;
    let alone = changes(sandbox, &mut open(&tokens[..1]).await?).await?;
    let mut consoles = open(tokens).await?;
    figure("a change, until all show it (goal: 1000 ms)", changes(sandbox, &mut consoles).await?);
    figure("baseline: with one console", alone);
    let busy = measure::resident(&berth)?;
    drop(consoles);
    tokio::time::sleep(COOLING).await;
    figure("baseline: memory before", format!("{idle:.1} MiB"));
    figure("memory while they are open", format!("{busy:.1} MiB"));
    figure(
        &format!("memory {} s after they close", COOLING.as_secs()),
        format!("{:.1} MiB", measure::resident(&berth)?),
    );
    Ok(())
}

/// A variable from a missing ConfigMap shows on the tab, and is a finding on the Overview.
async fn changes(sandbox: &Sandbox, consoles: &mut [Response]) -> Result<Samples> {
    let mut samples = Samples::default();
    for _ in 0..9 {
        let (name, start) = (format!("missing-{}", rand::random::<u32>()), Instant::now());
        team(&sandbox.objects, 0)
            .configure(PARENT, json!({"envFrom": [{"configMapRef": {"name": name}}]}))
            .await?;
        try_join_all(consoles.iter_mut().map(|console| shows(console, &name))).await?;
        samples.since(start);
    }
    Ok(samples)
}

pub async fn shows(console: &mut Response, text: &str) -> Result<()> {
    let mut received = Vec::new();
    let read = async {
        while !(received.ends_with(b"\n\n") && String::from_utf8_lossy(&received).contains(text)) {
            received.extend(console.chunk().await?.context("the stream ended")?);
        }
        Ok(())
    };
    tokio::time::timeout(Duration::from_secs(60), read)
        .await
        .with_context(|| format!("no view with {text}"))?
}

/// Opens a live route, and waits for its first event, which must have `words` in it.
pub async fn first_view(request: RequestBuilder, words: &str) -> Result<Response> {
    let (mut console, mut first) = (request.send().await?.error_for_status()?, Vec::new());
    while !(first.ends_with(b"\n\n") && first.windows(5).any(|it| it == b"data:")) {
        first.extend(console.chunk().await?.context("the stream ended")?);
    }
    let first = String::from_utf8(first)?;
    ensure!(first.contains(words), "the first event is not the view: {first}");
    Ok(console)
}
