//! NodePools, by hosted cluster.

use leptos::prelude::*;
use shared::api::{ClusterPools, PoolSummary, Pools};

use super::{failed_in, parameter, slice, when_loaded};
use crate::{
    api, live, paths,
    ui::{EmptyState, Glyph, Hint, Label, Notices, Status, Table, set_title, table_row},
    widgets::{Entries, NamespacePicker},
};

const COLUMNS: [&str; 5] = ["Name", "Platform", "Replicas", "Health", "Placement"];

#[component]
pub fn PoolsPage() -> impl IntoView {
    set_title("NodePools");
    let namespace = parameter("namespace");
    move || {
        let namespace = namespace.get();
        let live = live::follow::<Pools>(api::pools(namespace.as_deref()));
        let content = when_loaded(live, failed_in(namespace.is_none(), paths::pools), |pools| {
            let notices = slice(pools, |pools| pools.notices.clone());
            let shown = move || !notices.read().is_empty();
            view! { <Show when=shown><div class="section stack"><Notices notices /></div></Show>{move || clusters(pools.get())} }.into_any()
        });
        view! {
            <section class="section stack">
                <h1 class="pf-v6-c-title pf-m-h1">"NodePools"</h1>
                <div class="wrap"><NamespacePicker current=namespace page=paths::pools /></div>
            </section>
            {content}
        }
    }
}

fn clusters(Pools { clusters, .. }: Pools) -> AnyView {
    if clusters.is_empty() {
        return view! { <EmptyState glyph=Glyph::Cube title="No hosted clusters found">"There is no HostedCluster or NodePool here."</EmptyState> }.into_any();
    }
    let cluster = |ClusterPools { namespace, name, remark, pools }| {
        let table = match pools.is_empty() {
            true => view! { <p class="subtle">"It has no NodePools."</p> }.into_any(),
            false => view! { <Table label="NodePools" columns=&COLUMNS class="pools">{pools.into_iter().map(row).collect_view()}</Table> }.into_any(),
        };
        view! {
            <section class="section stack-sm" aria-label=format!("{namespace}/{name}")>
                <h2 class="pf-v6-c-title pf-m-h2">{name.clone()}" "<span class="hint subtle">"in "{namespace.clone()}</span></h2>
                {remark.map(|remark| view! { <Hint>{remark}</Hint> })}
                {table}
            </section>
        }
    };
    clusters.into_iter().map(cluster).collect_view().into_any()
}

fn row(pool: PoolSummary) -> impl IntoView {
    let link = paths::pool(&pool.namespace, &pool.name);
    let placement = match pool.locked {
        Some(cause) => view! { <Hint>{cause}</Hint> }.into_any(),
        None => (
            view! { <Entries config=pool.effective /> },
            pool.isolate.then(|| view! { <Label text="Isolated" colour="purple" /> }),
        )
            .into_any(),
    };
    let (name, health) = (view! { <a href=link>{pool.name}</a> }, view! { <Status badge=pool.health /> });
    table_row(
        COLUMNS,
        [name.into_any(), pool.platform.into_any(), pool.replicas.into_any(), health.into_any(), placement],
    )
}
