//! Whether hosted clusters can share hardware.

use leptos::prelude::*;
use shared::api::{Badge, GroupTenants, Isolation, Overlap, PlacementEdit, Subject, Tenant, Tone};

use super::{operator::failed, slice, when_loaded};
use crate::{
    api,
    dialogs::{DialogHost, Dialogs, NodePoolDialog, SavedAlert},
    live, paths,
    ui::{Alert, Button, Notices, Status, Table, Variant, set_title, table_row},
    widgets::Names,
};

const COLUMNS: [&str; 4] = ["Hosted clusters", "Status", "Nodes", "Fix"];
const GROUP_COLUMNS: [&str; 3] = ["Node group", "Hosted clusters", "Nodes"];

#[component]
pub fn IsolationPage() -> impl IntoView {
    set_title("Isolation");
    let (live, dialogs) = (live::follow::<Isolation>(api::ISOLATION.to_owned()), Dialogs::default());
    let content = move |view: Memo<Isolation>| {
        let (verdict, overlaps) =
            (slice(view, |view| view.verdict.clone()), slice(view, |view| view.overlaps.clone()));
        let groups = slice(view, |view| view.groups.clone());
        view! {
            <section class="section stack">
                <SavedAlert dialogs />
                {move || view! { <Alert tone=verdict.get().tone title=verdict.get().text /> }}
                <Notices notices=slice(view, |view| view.notices.clone()) />
                <Show when=move || !overlaps.read().is_empty()>
                    <Table label="Shared nodes" columns=&COLUMNS class="overlaps">
                        {move || overlaps.get().into_iter().map(|overlap| row(overlap, dialogs)).collect_view()}
                    </Table>
                </Show>
                <Show when=move || !groups.read().is_empty()>
                    <h2 class="pf-v6-c-title pf-m-h2">"Tenants by node group"</h2>
                    <Table label="Tenants by node group" columns=&GROUP_COLUMNS class="vms">
                        {move || groups.get().into_iter().map(group_row).collect_view()}
                    </Table>
                </Show>
            </section>
        }
        .into_any()
    };
    view! {
        <section class="section stack-sm">
            <h1 class="pf-v6-c-title pf-m-h1">"Isolation"</h1>
            <p class="subtle">"Can two hosted clusters share hardware? This looks at where their VMs and control planes run, and where their placements would let them."</p>
        </section>
        {when_loaded(live, failed, content)}
        <DialogHost dialogs />
    }
}

fn row(Overlap { now, clusters, nodes, fix, pools }: Overlap, dialogs: Dialogs) -> impl IntoView {
    let badge = if now {
        Badge::new(Tone::Danger, "Shared now")
    } else {
        Badge::new(Tone::Warning, "Could be shared")
    };
    let action = move |Subject { namespace, name, may_edit }| {
        if !may_edit {
            return view! { <a href=paths::pool(&namespace, &name)>{name.clone()}</a> }.into_any();
        }
        let label = format!("Isolate {name}");
        let open = move || {
            dialogs.open(
                NodePoolDialog {
                    filled: PlacementEdit { isolate: Some(true), ..PlacementEdit::default() },
                    undo: None,
                },
                &namespace,
                &name,
            )
        };
        view! { <Button variant=Variant::Secondary on_click=open>{label}</Button> }.into_any()
    };
    let fix = view! { <div class="stack-sm"><p>{fix}</p><div class="wrap">{pools.into_iter().map(action).collect_view()}</div></div> };
    table_row(
        COLUMNS,
        [
            clusters.join(", ").into_any(),
            view! { <Status badge /> }.into_any(),
            view! { <Names names=nodes /> }.into_any(),
            fix.into_any(),
        ],
    )
}

fn group_row(GroupTenants { title, nodes, tenants }: GroupTenants) -> impl IntoView {
    let tenant = |it: &Tenant| view! { <p><strong>{it.cluster.clone()}</strong>" "<span class="subtle">{it.summary()}</span></p> };
    let none = tenants.is_empty().then(|| view! { <p class="subtle">"None"</p> });
    let tenants = view! { <div>{tenants.iter().map(tenant).collect_view()}{none}</div> };
    table_row(
        GROUP_COLUMNS,
        [title.into_any(), tenants.into_any(), view! { <Names names=nodes /> }.into_any()],
    )
}
