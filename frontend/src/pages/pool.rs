//! One NodePool: its placement, and its VMs.

use leptos::prelude::*;
use shared::api::{PoolDependency, PoolView, VmView};

use super::{
    operator::{failed, for_object},
    slice, when_loaded,
};
use crate::{
    api,
    dialogs::{DialogHost, Dialogs, NodePoolDialog, SavedAlert},
    live, paths,
    ui::{
        Button, Conditions, Fact, Facts, Hint, Notices, Status, Table, Variant, or_none, set_title, table_row,
    },
    widgets::{Entries, RecentEvents},
};

const DEPENDENCY_COLUMNS: [&str; 3] = ["Name", "Status", "Placed by"];
const COLUMNS: [&str; 4] = ["Name", "Status", "Node", "Placement"];

#[component]
pub fn PoolPage() -> impl IntoView {
    for_object(("NodePools", paths::pools), "NodePool details", |namespace, name| {
        set_title(&name);
        let (live, dialogs) = (live::follow::<PoolView>(api::pool(&namespace, &name)), Dialogs::default());
        view! { {when_loaded(live, failed, move |view| view! { <Pool view dialogs /> }.into_any())}<DialogHost dialogs /> }.into_any()
    })
}

#[component]
fn Pool(view: Memo<PoolView>, dialogs: Dialogs) -> impl IntoView {
    let edit = move || {
        view.with_untracked(|view| {
            dialogs.open(NodePoolDialog::default(), &view.summary.namespace, &view.summary.name)
        })
    };
    let (without_status, vms) = (
        slice(view, |view| PoolView { vms: None, events: None, conditions: Vec::new(), ..view.clone() }),
        slice(view, |view| view.vms.clone()),
    );
    let dependencies = slice(view, |view| view.dependencies.clone());
    let is_kubevirt = view.read_untracked().summary.is_kubevirt();
    view! {
        <header class="section heading">
            <div>
                <h1 class="pf-v6-c-title pf-m-h1">{view.read_untracked().summary.name.clone()}</h1>
                <p class="subtle">"Of the hosted cluster "{view.read_untracked().summary.cluster.clone()}</p>
            </div>
            {move || view! { <Status badge=without_status.get().summary.health /> }}
            <Show when=move || view.read().may_edit>
                <div class="heading-action"><Button variant=Variant::Primary on_click=edit>"Edit placement"</Button></div>
            </Show>
        </header>
        <section class="section stack">
            <SavedAlert dialogs />
            <Notices notices=slice(view, |view| view.notices.clone()) />
            {move || facts(without_status.get())}
            <Show when=move || is_kubevirt && !view.read().external>
                <h2 class="pf-v6-c-title pf-m-h2">"Virtual machines"</h2>
                {move || machines(vms.get())}
            </Show>
            <Show when=move || !dependencies.read().is_empty()>
                <h2 class="pf-v6-c-title pf-m-h2">"What it depends on"</h2>
                <Table label="What it depends on" columns=&DEPENDENCY_COLUMNS class="vms">{move || dependencies.get().into_iter().map(dependency).collect_view()}</Table>
            </Show>
            <h2 class="pf-v6-c-title pf-m-h2">"Conditions"</h2>
            {move || view! { <Conditions conditions=view.read().conditions.clone() /> }}
            <RecentEvents events=slice(view, |view| view.events.clone()) />
        </section>
    }
}

fn facts(view: PoolView) -> impl IntoView {
    let summary = view.summary;
    let placement = summary.locked.is_none().then(|| view! {
        <Facts>
            <Fact term="Own placement"><Entries config=view.own /></Fact>
            <Fact term="From the HostedCluster"><Entries config=view.inherited /></Fact>
            <Fact term="What its VMs get"><Entries config=summary.effective /></Fact>
            <Fact term="Isolation">{if summary.isolate { "Never shares a node with another hosted cluster" } else { "Off" }}</Fact>
        </Facts>
    });
    view! {
        <div class="columns">
            {placement}
            <Facts>
                <Fact term="Platform">{summary.platform}</Fact>
                <Fact term="Replicas">{summary.replicas}</Fact>
                <Fact term="Upgrade type">{view.upgrade_type}</Fact>
                <Fact term="Guest node taints">{or_none(Some(view.guest_taints.join(", ")))}<Hint>"They apply inside the hosted cluster, and don't place VMs."</Hint></Fact>
            </Facts>
        </div>
    }
}

fn dependency(PoolDependency { title, component, status, detail }: PoolDependency) -> impl IntoView {
    let status = view! { <Status badge=status /><Hint>{detail}</Hint> };
    let link = view! { <a href=paths::component(&component)>{component.title()}</a> };
    table_row(DEPENDENCY_COLUMNS, [title.into_any(), status.into_any(), link.into_any()])
}

fn machines(vms: Option<Vec<VmView>>) -> AnyView {
    let row = |vm: VmView| {
        let badge = vm.placement();
        let VmView { name, node, state, message, .. } = vm;
        let state = view! { <Status badge=state />{message.map(|message| view! { <Hint>{message}</Hint> })} };
        table_row(
            COLUMNS,
            [name.into_any(), state.into_any(), or_none(node), view! { <Status badge /> }.into_any()],
        )
    };
    match vms {
        None => view! { <p class="subtle">"You may not list its VirtualMachines, or KubeVirt is not installed."</p> }.into_any(),
        Some(vms) if vms.is_empty() => view! { <p class="subtle">"No VMs found"</p> }.into_any(),
        Some(vms) => view! { <Table label="Virtual machines" columns=&COLUMNS class="vms">{vms.into_iter().map(row).collect_view()}</Table> }.into_any(),
    }
}
