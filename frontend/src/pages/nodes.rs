//! The groups of nodes and what runs on them, with a form to try a change to some.

use leptos::prelude::*;
use shared::{
    api::{NamespaceUsage, NodeGroupView, Nodes, TypedChange},
    text,
};

use super::{address::kept_in_address, operator::failed, slice, what_if::WhatIfPanel, when_loaded};
use crate::{
    api,
    dialogs::{DialogHost, Dialogs},
    live, paths,
    ui::{Checkbox, Code, EmptyState, Glyph, Notices, set_title},
    widgets::a_few_then_more,
};

#[component]
pub fn NodesPage() -> impl IntoView {
    set_title("Nodes");
    let (live, dialogs, typed) =
        (live::follow::<Nodes>(api::NODES.to_owned()), Dialogs::default(), change_in_address());
    let content = move |view: Memo<Nodes>| {
        // A group keeps its place and the focus while its pods change.
        let groups = slice(view, |view| {
            view.groups
                .iter()
                .map(|it| NodeGroupView { namespaces: Vec::new(), ..it.clone() })
                .collect::<Vec<_>>()
        });
        let none = || view! { <EmptyState glyph=Glyph::Cube title="No nodes found">"This cluster has no nodes."</EmptyState> };
        view! {
            <Show when=move || !groups.read().is_empty() fallback=none>
                <div class="section nodes">
                    <section class="stack-sm" aria-label="Node groups">
                        <Notices notices=slice(view, |view| view.notices.clone()) />
                        {a_few_then_more("groups", 24, 24, groups.into(), move |group| card(group, view, typed).into_any())}
                    </section>
                    <WhatIfPanel typed dialogs />
                </div>
            </Show>
        }
        .into_any()
    };
    view! {
        <header class="section">
            <h1 class="pf-v6-c-title pf-m-h1">"Nodes"</h1>
            <p class="subtle">"Choose nodes, and try a change on them. Berth shows what would happen, and never changes a node."</p>
        </header>
        {when_loaded(live, failed, content)}
        <DialogHost dialogs />
    }
}

fn change_in_address() -> RwSignal<TypedChange> {
    kept_in_address(
        |values| TypedChange::from_parameters(|name| values(name).pop().unwrap_or_default()),
        |typed| format!("{}?{}", paths::NODES, paths::what_if_query(typed)),
    )
}

fn card(group: NodeGroupView, view: Memo<Nodes>, typed: RwSignal<TypedChange>) -> impl IntoView {
    let NodeGroupView { title, nodes, taints, labels, .. } = group;
    let (count, nodes) = (text::count(nodes.len(), "node"), StoredValue::new(nodes));
    let is_chosen = Memo::new(move |_| typed.read().has_group(&nodes.read_value()));
    let namespaces = Memo::new(move |_| {
        let view = view.read();
        let own = view.groups.iter().find(|it| it.nodes.first() == nodes.read_value().first());
        own.map(|it| it.namespaces.clone()).unwrap_or_default()
    });
    let lines = |term: &'static str, all: Vec<String>| {
        let none = all.is_empty().then_some("None");
        view! { <dt>{term}</dt><dd>{none}{all.into_iter().map(|text| view! { <p><Code text /></p> }).collect_view()}</dd> }
    };
    let usage = |NamespaceUsage { namespace, pods, workloads }| {
        view! { <li title=workloads.clone()><span class="clip">{namespace}<span class="subtle">": "{workloads.clone()}</span></span>" "<span class="subtle">{text::count(pods, "pod")}</span></li> }.into_any()
    };
    let node = move |name: String| {
        let own = StoredValue::new(name.clone());
        let checked = Signal::derive(move || typed.read().has_node(&own.read_value()));
        view! { <li><Checkbox label=name checked on_change=move |on| typed.write().choose_node(&own.read_value(), on) /></li> }.into_any()
    };
    view! {
        <li class="group" class:chosen=is_chosen aria-label=title.clone()>
            <Checkbox label=title.clone() checked=is_chosen on_change=move |on| typed.write().choose_group(&nodes.read_value(), on) />
            <dl class="node-traits hint">{lines("Taints", taints)}{lines("Labels", labels)}</dl>
            {move || namespaces.read().is_empty().then(|| view! { <p class="hint subtle workloads">"No pod runs here."</p> })}
            {a_few_then_more("workloads", 4, 50, namespaces.into(), usage)}
            <details class="hint"><summary>{count}</summary>{a_few_then_more("node-choices", 20, 200, Signal::stored(nodes.get_value()), node)}</details>
        </li>
    }
}
