//! Node fit and the first page load, in headless Firefox.

use std::ops::Range;

use anyhow::{Context, Result, ensure};
use sandbox::{Objects, Sandbox, User, items, text};
use serde_json::{Value, json};

use crate::{
    driver::Browser,
    measure::{Samples, figure, heading},
    page_objects::*,
    population::{self, PARENT},
    stuck::stuck_odf,
    support::*,
};

/// Types each prefix of a text, and times the page's own work and the layout that follows.
const TYPE: &str = "
    const [input, text] = arguments, times = [], layouts = [];
    const frame = () => new Promise((done) => requestAnimationFrame(() => setTimeout(done)));
    return (async () => {
        for (let round = 0; round < 5; round++) for (let length = 1; length <= text.length; length++) {
            await frame();
            const start = performance.now();
            input.value = text.slice(0, length);
            input.dispatchEvent(new Event('input', {bubbles: true}));
            // Effects run as microtasks, each of which can queue more.
            for (let turn = 0; turn < 100; turn++) await null;
            const drawn = performance.now();
            document.body.offsetHeight;
            layouts.push(performance.now() - drawn);
            times.push(performance.now() - start);
        }
        return [times, document.querySelector('.groups').textContent, layouts];
    })()";

pub async fn node_fit() -> Result<()> {
    heading("Node fit for 12 workloads, on each keystroke in the node selector (goal: 16 ms)");
    let sandbox = Sandbox::inert().await?;
    let space = Space::with(&sandbox.objects, "one", &population::parent_of(11)).await?;
    let berth = Berth::api(&sandbox, User::Admin).await?;
    let browser = Browser::signed_in(&berth).await?;
    for (prefix, numbers, host_verdict) in
        [("baseline: 5", 0..5, "Can run here"), ("5,000", 5..5000, "Can run on 1 of them")]
    {
        add_nodes(&sandbox.objects, numbers).await?;
        for (what, key, value, verdict) in [
            ("a pool's label", "example.com/pool", "pool-0", "Can run here"),
            ("a label that differs on each node", "kubernetes.io/hostname", "node-0", host_verdict),
        ] {
            space.offer(PARENT, json!({"nodeSelector": null})).await?;
            space
                .offer(
                    PARENT,
                    json!({"nodeSelector": {key: "none"}, "tolerations": [toleration("example.com/pool")]}),
                )
                .await?;
            let dialog = SubscriptionTab::open(&browser, "one", PARENT).await?.edit("Node selector").await?;
            dialog.shows("Can't run here").await?;
            dialog.previews("child-10").await?;
            let input = serde_json::to_value(browser.find(&dialog.input(1, "Value")).await?)?;
            let result = browser.client.execute(TYPE, vec![input, value.into()]).await?;
            ensure!(text(&result[1]).contains(verdict), "node fit was not redrawn in time: {}", result[1]);
            for (label, times) in
                [(format!("{prefix} nodes, {what}"), &result[0]), ("  of which layout".into(), &result[2])]
            {
                let mut samples = Samples::default();
                items(times).iter().filter_map(Value::as_f64).for_each(|millis| samples.add(millis));
                figure(&label, samples);
            }
        }
    }
    Ok(())
}

/// In 20 tainted pools, across three zones.
async fn add_nodes(objects: &Objects, numbers: Range<usize>) -> Result<()> {
    population::each(numbers, async |number| {
        let (name, pool) = (format!("node-{number}"), format!("pool-{}", number % 20));
        let labels = json!({
            "kubernetes.io/hostname": name, "kubernetes.io/os": "linux", "kubernetes.io/arch": "amd64",
            "node-role.kubernetes.io/worker": "", "example.com/pool": pool,
            "topology.kubernetes.io/zone": format!("zone-{}", number % 3),
        });
        let node = json!({
            "apiVersion": "v1", "kind": "Node", "metadata": {"name": name, "labels": labels},
            "spec": {"taints": [{"key": "example.com/pool", "value": pool, "effect": "NoSchedule"}]},
            "status": {"allocatable": {"cpu": "16", "memory": format!("{}Ki", 64_000_000 + number), "pods": "250"}},
        });
        objects.create(&node).await.map(drop)
    })
    .await
}

pub async fn page_load() -> Result<()> {
    heading("Loading the front page");
    let sandbox = stuck_odf().await?;
    let berth = Berth::with_controller(&sandbox).await?;
    let browser = Browser::signed_in(&berth).await?;
    browser.shows(MAIN, "Needs attention").await?;
    let first = files_loaded(&browser).await?;
    let sent_at_first = files_sent(&berth).await?;
    browser.visit(berth.origin()).await?;
    browser.shows(MAIN, "Needs attention").await?;
    files_loaded(&browser).await?;
    let sent_again = files_sent(&berth).await? - sent_at_first;
    browser.click(&link("OpenShift Data Foundation")).await?;
    SubscriptionTab(&browser).edit("Tolerations").await?;
    let mut later = files_loaded(&browser).await?;
    later
        .as_array_mut()
        .unwrap()
        .retain(|file| items(&first).iter().all(|known| known["name"] != file["name"]));

    let total = |files: &Value, size: &str, ending: &str| {
        let sizes = items(files)
            .iter()
            .filter(|it| text(&it["name"]).ends_with(ending))
            .filter_map(|it| it[size].as_u64());
        format!("{:.0} kB", sizes.sum::<u64>() as f64 / 1000.0)
    };
    figure("sent on the first visit (goal: 450 kB)", total(&first, "transferSize", ""));
    for ending in [".wasm", ".js", ".css", ".woff2"] {
        figure(&format!("  of which {ending}"), total(&first, "transferSize", ending));
    }
    figure("baseline: uncompressed", total(&first, "decodedBodySize", ""));
    figure("files sent on the second visit (goal: 0)", format!("{sent_again} of {sent_at_first}"));
    figure("sent later, for the Subscription tab and the editors", total(&later, "transferSize", ""));
    Ok(())
}

async fn files_loaded(browser: &Browser) -> Result<Value> {
    let script = "return document.fonts.ready.then(() =>
        performance.getEntriesByType('resource').filter((it) => it.name.includes('/assets/')).map((it) => it.toJSON()))";
    browser.run(script).await
}

/// By Berth's own count, since Firefox gives a file's size also after a 304.
async fn files_sent(berth: &Berth) -> Result<usize> {
    let metrics = berth.get("/metrics").await?.body;
    let count = text(&metrics)
        .lines()
        .find_map(|line| line.split_once(r#"_count{route="/assets/{*path}",status="200"} "#));
    Ok(count.context("no such metric")?.1.parse()?)
}
