//! One component: each part's placement, and every pod.

use leptos::prelude::*;
use shared::api::{Badge, ChangedKind, ComponentKind, ComponentView, PartPod, PartView, Problem, Tone};

use super::{
    components::{EditButton, Lock},
    operator::{failed, for_object},
    parameter, slice, when_loaded,
};
use crate::{
    api,
    dialogs::{ComponentDialog, DialogHost, Dialogs, SavedAlert},
    live, paths,
    ui::{Button, Hint, Notices, Status, Table, Variant, or_none, set_title, table_row},
    widgets::{PlacementLines, RecentEvents},
};

const PART_COLUMNS: [&str; 3] = ["Part", "Placement", "Field"];
const POD_COLUMNS: [&str; 5] = ["Name", "Status", "Node", "Part", "Placement"];
const PODS_AT_FIRST: usize = 50;

#[component]
pub fn ComponentPage() -> impl IntoView {
    let kind = parameter("kind");
    move || {
        kind.track();
        for_object(("Components", |_| paths::components(None)), "Component details", |namespace, name| {
            let kind = match ComponentKind::recognise(&parameter("kind").get_untracked().unwrap_or_default())
            {
                Ok(kind) => ChangedKind::Component(kind),
                Err(cause) => return failed(Problem::new(404, "Not found", cause)),
            };
            set_title(&format!("{kind} {name}"));
            let (live, dialogs) =
                (live::follow::<ComponentView>(api::of_kind(kind, &namespace, &name)), Dialogs::default());
            view! { {when_loaded(live, failed, move |view| view! { <Details view dialogs /> }.into_any())}<DialogHost dialogs /> }.into_any()
        })
    }
}

#[component]
fn Details(view: Memo<ComponentView>, dialogs: Dialogs) -> impl IntoView {
    let parts = slice(view, |view| {
        (view.parts.iter().map(|it| PartView { pods: None, ..it.clone() }).collect::<Vec<_>>(), view.may_edit)
    });
    let id = view.read_untracked().id.clone();
    let title = id.title();
    let part_rows = move || {
        let (parts, may_edit) = parts.get();
        let offers_each = may_edit && parts.len() > 1;
        let row = |part: PartView| {
            let (id, name, lines) = (id.clone(), part.name.clone(), part.lines());
            let edit = move || {
                dialogs.open(ComponentDialog::new(id.kind, vec![name.clone()]), &id.namespace, &id.name)
            };
            let label = format!("Edit {}", part.name);
            let edit = offers_each
                .then(|| view! { <Button variant=Variant::InlineLink on_click=edit>{label}</Button> });
            table_row(
                PART_COLUMNS,
                [
                    view! { {part.name}<Hint>{part.governs}</Hint> }.into_any(),
                    view! { <PlacementLines lines /> }.into_any(),
                    view! { <p><code>{part.field}</code></p>{edit} }.into_any(),
                ],
            )
        };
        parts.into_iter().map(row).collect_view()
    };
    view! {
        <header class="section heading">
            <div>
                <h1 class="pf-v6-c-title pf-m-h1">{title}</h1>
                <p class="subtle">{move || view.read().object.clone()}{move || (!view.read().exists).then_some(", which the first save creates")}</p>
            </div>
            {move || view! { <Status badge=view.read().status.clone() /> }}
            <EditButton view dialogs variant=Variant::Primary />
        </header>
        <section class="section stack">
            <SavedAlert dialogs />
            <Notices notices=slice(view, |view| view.verdict.notices()) />
            <Lock view />
            <h2 class="pf-v6-c-title pf-m-h2">"Parts"</h2>
            <Table label="Parts" columns=&PART_COLUMNS class="parts">{part_rows}</Table>
            <Show when=move || view.read().owner.is_none() && !view.read().id.kind.is_namespace()>
                <h2 class="pf-v6-c-title pf-m-h2">"Pods"</h2>
                <Pods view />
            </Show>
            <RecentEvents events=slice(view, |view| view.events.clone()) />
        </section>
    }
}

/// Those that don't run come first.
#[component]
fn Pods(view: Memo<ComponentView>) -> impl IntoView {
    let pods = slice(view, |view| {
        let of_part = |part: &PartView| {
            Some(part.pods.clone()?.into_iter().map(|pod| (part.name.clone(), pod)).collect::<Vec<_>>())
        };
        let mut pods = view.parts.iter().map(of_part).collect::<Option<Vec<_>>>()?.concat();
        pods.sort_by_key(|(_, pod)| pod.running);
        Some(pods)
    });
    let limit = RwSignal::new(PODS_AT_FIRST);
    let row = |(part, PartPod { name, namespace, node, state, message, current, .. }): (String, PartPod)| {
        let badge = if current {
            Badge::new(Tone::Success, "Current")
        } else {
            Badge::new(Tone::Warning, "Outdated")
        };
        let state = view! { <Status badge=state />{message.map(|message| view! { <Hint>{message}</Hint> })} };
        table_row(
            POD_COLUMNS,
            [
                view! { {name}{namespace.map(|it| view! { <Hint>"In "{it}</Hint> })} }.into_any(),
                state.into_any(),
                or_none(node),
                part.into_any(),
                view! { <Status badge /> }.into_any(),
            ],
        )
    };
    move || match pods.get() {
        None => view! { <p class="subtle">"You may not list its pods."</p> }.into_any(),
        Some(pods) if pods.is_empty() => view! { <p class="subtle">"No pods found"</p> }.into_any(),
        Some(pods) => {
            let (total, shown) = (pods.len(), limit.get());
            let more = (total > shown).then(|| view! { <div><Button variant=Variant::InlineLink on_click=move || limit.set(usize::MAX)>"Show all "{total}" pods"</Button></div> });
            view! { <Table label="Pods" columns=&POD_COLUMNS class="component-pods">{pods.into_iter().take(shown).map(row).collect_view()}</Table>{more} }.into_any()
        }
    }
}
