//! The front page: a summary, what runs where, and what needs attention.

use leptos::prelude::*;
use shared::{
    api::{About, Badge, ChangedKind, NodeGroupUsage, Overview, PlacedWorkload, PolicyFix, Tone},
    policy::INSTALL_CRD,
    text,
};

use super::{
    failed_in,
    finding::{finding, named},
    parameter, slice, when_loaded,
};
use crate::{
    api,
    dialogs::{DialogHost, Dialogs, PolicyDialog, SavedAlert},
    live, paths,
    ui::{Alert, Button, Code, Notices, Status, Tally, Variant, set_title},
    widgets::{NamespacePicker, a_few_at_a_time, a_few_then_more},
};

/// One row of them, so that the findings stay in view.
const GROUPS_AT_FIRST: usize = 6;
const WORKLOADS_AT_FIRST: usize = 4;

#[component]
pub fn OverviewPage() -> impl IntoView {
    set_title("Overview");
    let (namespace, dialogs) = (parameter("namespace"), Dialogs::default());
    let page = move || {
        let namespace = namespace.get();
        let live = live::follow::<Overview>(api::overview(namespace.as_deref()));
        let content = when_loaded(live, failed_in(namespace.is_none(), paths::overview), move |view| {
            view! { <Content view dialogs /> }.into_any()
        });
        view! {
            <header class="section heading">
                <h1 class="pf-v6-c-title pf-m-h1">"Overview"</h1>
                <NamespacePicker current=namespace page=paths::overview />
            </header>
            {content}
        }
    };
    view! { {page}<DialogHost dialogs /> }
}

#[component]
fn Content(view: Memo<Overview>, dialogs: Dialogs) -> impl IntoView {
    let (findings, opened) = (slice(view, |view| view.findings.clone()), RwSignal::default());
    let policy_fix = slice(view, |view| view.policy_fix.clone().filter(|fix| fix.may_edit || fix.lacks_crd));
    let summary = slice(view, |view| (view.all_clear(), view.tally(), view.coverage()));
    let summary = move || match summary.get() {
        (Some((tone, title)), _, coverage) => {
            view! { <Alert tone title><p>{coverage}</p></Alert> }.into_any()
        }
        (None, badges, coverage) => {
            view! { <div class="wrap summary"><Tally badges /><p class="subtle">{coverage}</p></div> }
                .into_any()
        }
    };
    view! {
        <div class="section stack overview">
            <SavedAlert dialogs />
            {summary}
            <Notices notices=slice(view, |view| view.notices.clone()) />
            <NodeGroups view />
            <Show when=move || !findings.read().is_empty()>
                <section class="stack-sm" aria-label="Needs attention">
                    <div class="wrap offer">
                        <h2 class="pf-v6-c-title pf-m-h2">"Needs attention"</h2>
                        {move || policy_fix.get().map(|fix| offer(fix, dialogs))}
                    </div>
                    {a_few_at_a_time("findings", 30, findings.into(), move |found| finding(found, dialogs, opened).into_any())}
                </section>
            </Show>
        </div>
    }
}

fn offer(fix: PolicyFix, dialogs: Dialogs) -> impl IntoView {
    let (sentence, dialog) = (fix.sentence(), PolicyDialog::Create(fix.name, fix.spec.into()));
    let action = match fix.may_edit {
        true => view! { <Button variant=Variant::Primary on_click=move || dialogs.open(dialog.clone(), "", "")>{fix.label}</Button> }.into_any(),
        false => view! { <p>"You may not create policies. A cluster admin can, after installing their CRD: "<code>{INSTALL_CRD}</code></p> }.into_any(),
    };
    view! { <p>{sentence}</p>{action} }
}

#[component]
fn NodeGroups(view: Memo<Overview>) -> impl IntoView {
    let (groups, unschedulable) =
        (slice(view, |view| view.groups.clone()), slice(view, Overview::unschedulable));
    let ambiguous = slice(view, Overview::ambiguous_titles);
    let without_node = move || {
        let all = Some(unschedulable.get()).filter(|all| !all.is_empty())?;
        let badge = Badge::new(Tone::Danger, format!("Unschedulable ({})", all.len()));
        let line = move |about| view! { <li>{subject(about, ambiguous)}</li> }.into_any();
        Some(view! {
            <section class="group unschedulable" aria-label="Unschedulable">
                <strong><Status badge /></strong>
                {a_few_then_more("workloads", WORKLOADS_AT_FIRST + 2, 50, Signal::stored(all), line)}
            </section>
        })
    };
    view! {
        <Show when=move || !groups.read().is_empty()>
            <section class="usage" aria-label="What runs where">
                {without_node}
                <div class="stack-sm">{a_few_then_more("groups", GROUPS_AT_FIRST, 24, groups.into(), move |group| group_card(group, ambiguous).into_any())}</div>
            </section>
        </Show>
    }
}

/// With its namespace, where another has the same title.
fn subject(about: About, ambiguous: Memo<Vec<String>>) -> impl IntoView {
    let name = named(&about);
    let place = move || ambiguous.read().contains(&about.title).then(|| format!(" in {}", about.namespace));
    view! { <span class="clip">{name}<span class="subtle">{place}</span></span> }
}

fn group_card(
    NodeGroupUsage { title, nodes, taints, mut residents }: NodeGroupUsage,
    ambiguous: Memo<Vec<String>>,
) -> impl IntoView {
    let workload = move |PlacedWorkload { about, count }| {
        let noun = if about.kind == Some(ChangedKind::NodePool) { "VM" } else { "pod" };
        view! { <li>{subject(about, ambiguous)}" "<span class="subtle">{text::count(count, noun)}</span></li> }.into_any()
    };
    residents.sort_by_key(|it| std::cmp::Reverse(it.count));
    view! {
        <li class="group" aria-label=title.clone()>
            <p class="group-name"><strong title=title.clone()>{title.clone()}</strong>" "<span class="hint subtle count" title=text::few(&nodes)>{text::count(nodes.len(), "node")}</span></p>
            {taints.into_iter().map(|text| view! { <p class="subtle"><Code text /></p> }).collect_view()}
            {residents.is_empty().then(|| view! { <p class="hint subtle workloads">"No operator, component or VM"</p> })}
            {a_few_then_more("workloads", WORKLOADS_AT_FIRST, 50, Signal::stored(residents), workload)}
        </li>
    }
}
