//! `make bench`: the release build on the sandbox, with each figure beside a baseline from the same run.
#![allow(clippy::unwrap_used, clippy::expect_used, clippy::panic)]

mod components;
mod consoles;
mod fleet;
mod in_browser;
mod measure;
mod overview;
mod policy;
mod population;
mod saving;
mod stuck;
mod what_if;

// The tests' own, of which the benchmarks need only some.
#[allow(dead_code)]
#[path = "../tests/browser/driver.rs"]
mod driver;
#[path = "../tests/browser/error_hooks.rs"]
mod error_hooks;
#[path = "../tests/browser/firefox.rs"]
mod firefox;
#[allow(dead_code)]
#[path = "../tests/browser/page_objects.rs"]
mod page_objects;
#[allow(dead_code, unused_imports)]
#[path = "../tests/support/mod.rs"]
mod support;

use anyhow::{Result, ensure};
use futures::FutureExt;

#[tokio::main]
async fn main() -> Result<()> {
    let all = [
        ("save", saving::run().boxed_local()),
        ("odf", stuck::run().boxed_local()),
        ("fleet", fleet::run().boxed_local()),
        ("policy", policy::run().boxed_local()),
        ("consoles", consoles::run().boxed_local()),
        ("overview", overview::run().boxed_local()),
        ("fit", in_browser::node_fit().boxed_local()),
        ("page", in_browser::page_load().boxed_local()),
    ];
    let names = all.each_ref().map(|(name, _)| *name);
    // Cargo adds --bench.
    let wanted: Vec<String> = std::env::args().skip(1).filter(|word| word != "--bench").collect();
    ensure!(
        wanted.iter().all(|name| names.contains(&name.as_str())),
        "the benchmarks are {}",
        names.join(", ")
    );
    for (name, benchmark) in all {
        if wanted.is_empty() || wanted.iter().any(|it| it == name) {
            benchmark.await?;
        }
    }
    Ok(())
}
