//! What-ifs as the Nodes page asks them, on the Overview's large cluster.

use anyhow::Result;
use reqwest::Method;
use sandbox::{Sandbox, User};

use crate::{
    consoles::first_view,
    measure::{self, Samples, figure, heading},
    support::*,
};

pub async fn run(sandbox: &Sandbox) -> Result<()> {
    heading("A what-if on 500 nodes and more than 10,000 pods");
    let berth = Berth::api(sandbox, User::Admin).await?;
    let (idle, mut loading) = (measure::resident(&berth)?, Samples::default());
    let _page = loading.time(first_view(berth.request(Method::GET, "/api/v1/live/nodes"), "pool-7")).await?;
    figure("loading the Nodes page", format!("{:.0} ms", loading.median()));
    figure("memory for the open page", format!("{:.1} MiB", measure::resident(&berth)? - idle));
    for (what, selector, effect, words) in [
        (
            "NoExecute on one pool of 63 nodes (goal: 100 ms)",
            "pool=pool-0",
            "NoExecute",
            "\"rescheduled\":[{",
        ),
        (
            "NoSchedule on all nodes, which strands everything (goal: 100 ms)",
            "pool",
            "NoSchedule",
            "\"stranded\":[{",
        ),
    ] {
        let mut answers = Samples::default();
        for round in 0..21 {
            let url = format!("/api/v1/live/what-if?selector={selector}&taint=new-{round}:{effect}");
            answers.time(first_view(berth.request(Method::GET, &url), words)).await?;
        }
        figure(what, &answers);
    }
    Ok(())
}
