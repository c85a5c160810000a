//! Every component, by group. An operator's page shows its own in the same way.

use leptos::prelude::*;
use shared::{
    api::{Badge, ComponentId, ComponentKind, ComponentView, Components, PartView},
    component::Group,
};

use super::{failed_in, parameter, slice, when_loaded};
use crate::{
    api,
    dialogs::{ComponentDialog, DialogHost, Dialogs, SavedAlert},
    live, paths,
    ui::{Button, EmptyState, Glyph, Hint, Notices, Status, Table, Tally, Variant, set_title, table_row},
    widgets::{NamespacePicker, PlacementLines, a_few_at_a_time},
};

const COLUMNS: [&str; 3] = ["Parts", "Placement", "Pods"];

#[component]
pub fn ComponentsPage() -> impl IntoView {
    set_title("Components");
    let (namespace, dialogs) = (parameter("namespace"), Dialogs::default());
    let page = move || {
        let namespace = namespace.get();
        let live = live::follow::<Components>(api::components(namespace.as_deref()));
        let content = when_loaded(live, failed_in(namespace.is_none(), paths::components), move |view| {
            view! { <Groups view dialogs /> }.into_any()
        });
        view! {
            <section class="section stack">
                <div>
                    <h1 class="pf-v6-c-title pf-m-h1">"Components"</h1>
                    <p class="subtle">"A Subscription places only an operator's own pods. These objects place the rest."</p>
                </div>
                <div class="wrap"><NamespacePicker current=namespace page=paths::components /></div>
            </section>
            {content}
        }
    };
    view! { {page}<DialogHost dialogs /> }
}

#[component]
fn Groups(view: Memo<Components>, dialogs: Dialogs) -> impl IntoView {
    let groups = slice(view, |view| {
        let mut groups: Vec<Group> = view.components.iter().map(|it| it.group).collect();
        groups.dedup();
        groups
    });
    let group = move |group: Group| {
        let own = Memo::new(move |_| {
            view.read().components.iter().filter(|it| it.group == group).cloned().collect()
        });
        view! { <section class="stack" aria-label=group.title()><h2 class="pf-v6-c-title pf-m-h2">{group.title()}</h2>{list(own, dialogs)}</section> }
    };
    let fault = |(id, badge): (ComponentId, Badge)| {
        view! { <li class="wrap"><a href=paths::component(&id)>{id.title()}</a><Status badge /></li> }
            .into_any()
    };
    view! {
        <div class="section stack">
            <SavedAlert dialogs />
            <Notices notices=slice(view, |view| view.notices.clone()) />
            <Show when=move || !groups.read().is_empty()>
                <Tally badges=slice(view, Components::tally) />
                {a_few_at_a_time("faulty", 8, slice(view, Components::faulty).into(), fault)}
            </Show>
            <For each=move || groups.get() key=|group| group.title() children=group />
            <Show when=move || groups.read().is_empty()>
                <EmptyState glyph=Glyph::Cube title="No components found">"There is none here that you may read. You may have more rights in a single namespace."</EmptyState>
            </Show>
        </div>
    }
}

/// Those of the operator from `package`, under their heading. Most operators have none, and nothing is read for them.
pub(super) fn of_operator(
    package: String,
    namespace: &str,
    dialogs: Dialogs,
) -> Option<impl IntoView + use<>> {
    let kinds = ComponentKind::of_package(&package);
    if kinds.is_empty() {
        return None;
    }
    let is_beside_it = kinds.iter().all(|kind| kind.is_beside_its_operator());
    let live = live::follow::<Components>(api::components(is_beside_it.then_some(namespace)));
    let own: Memo<Vec<ComponentView>> = Memo::new(move |_| {
        live.view
            .read()
            .iter()
            .flat_map(|view| &view.components)
            .filter(|it| kinds.contains(&it.id.kind))
            .cloned()
            .collect()
    });
    Some(view! {
        <Show when=move || !own.read().is_empty()>
            <section class="section stack" aria-label="Components">
                <div>
                    <h2 class="pf-v6-c-title pf-m-h2">"Components"</h2>
                    <p class="subtle">"The Subscription's config doesn't reach these pods."</p>
                </div>
                {list(own, dialogs)}
            </section>
        </Show>
    })
}

/// Each keeps its place in the page while its pods change, and so does the focus.
fn list(all: Memo<Vec<ComponentView>>, dialogs: Dialogs) -> impl IntoView {
    let card = move |first: ComponentView| {
        let (id, is_namespace) = (first.id.clone(), first.id.kind.is_namespace());
        let view =
            Memo::new(move |_| all.read().iter().find(|it| it.id == first.id).unwrap_or(&first).clone());
        let rows = move || {
            view.read().parts_alike().into_iter().map(|alike| row(&alike, is_namespace)).collect_view()
        };
        view! {
            <article class="component stack-sm" aria-label=id.title()>
                <div class="heading">
                    <h3 class="pf-v6-c-title pf-m-lg"><a href=paths::component(&id)>{id.title()}</a>" "<span class="hint subtle">{id.namespace.clone()}</span></h3>
                    {move || view! { <Status badge=view.read().status.clone() /> }}
                    <EditButton view dialogs variant=Variant::Secondary />
                </div>
                <Lock view />
                <Show when=move || view.read().owner.is_none()><Table label="Parts" columns=&COLUMNS class="parts">{rows}</Table></Show>
            </article>
        }
    };
    view! { <For each=move || all.get() key=|it| paths::component(&it.id) children=card /> }
}

#[component]
pub(super) fn EditButton(view: Memo<ComponentView>, dialogs: Dialogs, variant: Variant) -> impl IntoView {
    let edit = move || {
        let id = view.read_untracked().id.clone();
        dialogs.open(ComponentDialog::new(id.kind, Vec::new()), &id.namespace, &id.name);
    };
    view! { <Show when=move || view.read().may_edit><div class="heading-action"><Button variant on_click=edit>"Edit placement"</Button></div></Show> }
}

/// Why it can't be edited, and the way to its owner.
#[component]
pub(super) fn Lock(view: Memo<ComponentView>) -> impl IntoView {
    let lock = slice(view, |view| Some((view.locked.clone()?, view.owner.clone())));
    move || {
        let (reason, owner) = lock.get()?;
        Some(
            view! { <p class="subtle">{reason}" "{owner.map(|id| view! { <a href=paths::component(&id)>"Go to the "{id.title()}</a> })}</p> },
        )
    }
}

fn row(alike: &[&PartView], is_namespace: bool) -> impl IntoView + use<> {
    let names = alike.iter().map(|part| part.name.as_str()).collect::<Vec<_>>().join(", ");
    let governs = if let [only] = alike { Some(only.governs.clone()) } else { None };
    let lines = alike.first().map(|part| part.lines()).unwrap_or_default();
    let workloads: Vec<_> = alike.iter().flat_map(|part| part.workloads()).collect();
    let none = match () {
        () if is_namespace => "Those that are created from now on",
        () if alike.iter().any(|part| part.pods.is_none()) => "You may not list them.",
        () => "None found",
    };
    let none = workloads.is_empty().then(|| view! { <span class="subtle">{none}</span> });
    let workload = |(name, badge)| view! { <div class="entry"><span>{name}</span><Status badge /></div> };
    table_row(
        COLUMNS,
        [
            view! { {names}{governs.map(|text| view! { <Hint>{text}</Hint> })} }.into_any(),
            view! { <PlacementLines lines /> }.into_any(),
            view! { <div class="entries">{workloads.into_iter().map(workload).collect_view()}{none}</div> }
                .into_any(),
        ],
    )
}
