//! The front page: what needs attention, and what runs where.

use leptos::prelude::*;
use shared::{
    api::{
        About, Badge, ChangedKind, ComponentId, Finding, FindingKind, Fix, NodeGroupUsage, Overview,
        PlacedWorkload, PolicyFix, Tone,
    },
    policy::INSTALL_CRD,
    text,
};

use super::{failed_in, parameter, slice, when_loaded};
use crate::{
    api,
    dialogs::{Dialog, DialogHost, Dialogs, PolicyDialog, SavedAlert},
    live, paths,
    ui::{Alert, Button, Hint, Notices, Status, Variant, set_title},
    widgets::{Names, NamespacePicker, a_few_at_a_time},
};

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
            <section class="section stack">
                <h1 class="pf-v6-c-title pf-m-h1">"Overview"</h1>
                <div class="wrap"><NamespacePicker current=namespace page=paths::overview /></div>
            </section>
            {content}
        }
    };
    view! { {page}<DialogHost dialogs /> }
}

#[component]
fn Content(view: Memo<Overview>, dialogs: Dialogs) -> impl IntoView {
    let (findings, groups) =
        (slice(view, |view| view.findings.clone()), slice(view, |view| view.groups.clone()));
    let policy_fix = slice(view, |view| view.policy_fix.clone().filter(|fix| fix.may_edit || fix.lacks_crd));
    let all_clear = slice(view, |view| Some((view.all_clear()?, view.coverage())));
    view! {
        <section class="section stack" aria-label="Needs attention">
            <SavedAlert dialogs />
            <Notices notices=slice(view, |view| view.notices.clone()) />
            <h2 class="pf-v6-c-title pf-m-h2">"Needs attention"</h2>
            {move || all_clear.get().map(|((tone, title), coverage)| view! { <Alert tone title><p>{coverage}</p></Alert> })}
            {move || policy_fix.get().map(|fix| offer(fix, dialogs))}
            {a_few_at_a_time("findings", 30, findings.into(), move |found| finding(found, dialogs).into_any())}
        </section>
        <Show when=move || !groups.read().is_empty()>
            <section class="section stack" aria-label="What runs where">
                <h2 class="pf-v6-c-title pf-m-h2">"What runs where"</h2>
                {a_few_at_a_time("groups usage", 24, groups.into(), |group| group_card(group).into_any())}
            </section>
        </Show>
    }
}

fn offer(fix: PolicyFix, dialogs: Dialogs) -> impl IntoView {
    let (sentence, dialog) = (fix.sentence(), PolicyDialog::Create(fix.name, fix.spec.into()));
    let action = match fix.may_edit {
        true => view! { <div><Button variant=Variant::Primary on_click=move || dialogs.open(dialog.clone(), "", "")>{fix.label}</Button></div> }.into_any(),
        false => view! { <p>"You may not create policies. A cluster admin can, after installing their CRD: "<code>{INSTALL_CRD}</code></p> }.into_any(),
    };
    view! { <Alert tone=Tone::Info title="One fix for several operators"><p>{sentence}</p>{action}</Alert> }
}

fn named(about: &About) -> AnyView {
    let (About { namespace, name, kind, .. }, title) = (about, about.title.clone());
    let link = match kind {
        None => return title.into_any(),
        Some(ChangedKind::Component(kind)) => {
            paths::component(&ComponentId { kind: *kind, namespace: namespace.clone(), name: name.clone() })
        }
        Some(ChangedKind::NodePool) => paths::pool(namespace, name),
        Some(ChangedKind::SubscriptionPolicy) => paths::policy(name),
        Some(ChangedKind::Namespace) => paths::operators(Some(name)),
        Some(ChangedKind::ClusterServiceVersion) => paths::csv(namespace, name),
        Some(_) => paths::subscription(namespace, name),
    };
    view! { <a href=link title=about.address()>{title}</a> }.into_any()
}

fn finding(
    Finding { kind, severity, about, cause, advice, fix, alternatives }: Finding,
    dialogs: Dialogs,
) -> impl IntoView {
    let approve = (kind == FindingKind::AwaitingApproval).then(|| {
        view! { <a class="pf-v6-c-button pf-m-secondary pf-m-small" href=paths::installation(&about.namespace, &about.name)>"Review and approve"</a> }
    });
    let place = match &about.other_kind {
        Some(kind) if about.namespace.is_empty() => kind.clone(),
        Some(kind) => format!("{kind} in {}", about.namespace),
        None if about.kind == Some(ChangedKind::Namespace) => "Namespace".to_owned(),
        None if about.kind == Some(ChangedKind::SubscriptionPolicy) => "SubscriptionPolicy".to_owned(),
        None => about.namespace.clone(),
    };
    let button = |fix: Fix| {
        let (label, target, dialog) = (fix.label.clone(), fix.target.clone(), Dialog::fixing(fix)?);
        let open = move || dialogs.open(dialog.clone(), &target.namespace, &target.name);
        Some(view! { <Button variant=Variant::Secondary on_click=open>{label}</Button> })
    };
    view! {
        <li class="finding">
            <div>
                <strong>{named(&about)}</strong>
                <Hint>{place}</Hint>
                <Status badge=Badge::new(severity.tone(), kind.heading()) />
            </div>
            <div>
                {cause.into_iter().enumerate().map(|(at, line)| view! { <p class:hint={at > 0}>{line}</p> }).collect_view()}
                <p class="subtle">{advice}</p>
            </div>
            <div class="fixes">{fix.into_iter().chain(alternatives).filter(|fix| fix.target.may_edit).filter_map(button).collect_view()}{approve}</div>
        </li>
    }
}

fn group_card(NodeGroupUsage { title, nodes, taints, residents }: NodeGroupUsage) -> impl IntoView {
    let workload = |PlacedWorkload { about, count }| {
        let noun = if about.kind == Some(ChangedKind::NodePool) { "VM" } else { "pod" };
        let remark = about.kind.is_none().then_some(", which no Subscription reaches");
        view! { <li>{named(&about)}" "<span class="hint subtle">{text::count(count, noun)}{remark}</span></li> }.into_any()
    };
    view! {
        <li class="group" aria-label=title.clone()>
            <p><strong>{title.clone()}</strong>" "<span class="subtle">{text::count(nodes.len(), "node")}</span></p>
            <Hint><Names names=nodes /></Hint>
            {taints.into_iter().map(|taint| view! { <code class="subtle">{taint}</code> }).collect_view()}
            {residents.is_empty().then(|| view! { <p class="subtle">"No operator, component or VM"</p> })}
            {a_few_at_a_time("workloads", 15, Signal::stored(residents), workload)}
        </li>
    }
}
