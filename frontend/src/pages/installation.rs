//! The progress of an install or an upgrade.

use leptos::{prelude::*, task::spawn_local};
use shared::api::{
    Installation, PlanView, PlannedBundle, PlannedResource, Problem, Stage, SubscriptionView, Tone,
};

use super::{
    operator::{OPERATORS, Uninstall, failed, for_object},
    slice,
    tree::Tree,
    when_loaded,
};
use crate::{
    api::{self, Writing},
    dialogs::{DialogHost, Dialogs, SavedAlert},
    live, page_alerts, paths,
    ui::{Alert, Button, Columns, Notices, Status, Variant, set_title},
    widgets::{Logo, OutcomeAlert},
};

#[component]
pub fn InstallationPage() -> impl IntoView {
    for_object(OPERATORS, "Installation", |namespace, name| {
        let url = api::subscription(&namespace, &name);
        let live = live::follow::<Installation>(format!("{url}/installation"));
        let (dialogs, uninstall) =
            (Dialogs::default(), Uninstall::new(&namespace, url, format!("Subscription {name}")));
        let content = move |installation| view! { <Progress installation dialogs uninstall /> }.into_any();
        view! { {when_loaded(live, failed, content)}<DialogHost dialogs />{uninstall.dialog()} }.into_any()
    })
}

#[component]
fn Progress(installation: Memo<Installation>, dialogs: Dialogs, uninstall: Uninstall) -> impl IntoView {
    let view = slice(installation, |it| it.subscription.clone());
    let (stage, icon) = (slice(installation, |it| it.stage), slice(view, |view| api::icon(&view.operator)));
    let SubscriptionView { namespace, name, .. } = view.get_untracked();
    let badge = slice(installation, Installation::heading);
    Effect::new(move || set_title(&badge.read().text));
    let heading = move || view! { <Status badge=badge.get() /> };
    let plan = slice(installation, |it| {
        it.plan.clone().map(|plan| (plan, it.may_approve, it.is_first_install, it.subscription.may_uninstall))
    });
    let approval = {
        let namespace = namespace.clone();
        move || {
            plan.get().map(|(plan, may_approve, is_first_install, may_uninstall)| {
                let deny = (is_first_install && may_uninstall).then_some(uninstall);
                view! { <Approval namespace=namespace.clone() plan may_approve is_first_install deny /> }
            })
        }
    };
    let (details, tab) =
        (paths::operator(&view.read_untracked().operator), paths::subscription(&namespace, &name));
    let onward = move || match stage.get() {
        Stage::Installed => {
            view! { <a class="pf-v6-c-button pf-m-primary" href=details.clone()>"View Operator"</a> }
                .into_any()
        }
        Stage::Failed => {
            view! { <a class="pf-v6-c-button pf-m-secondary" href=tab.clone()>"View error"</a> }.into_any()
        }
        _ => view! { <a href=tab.clone()>"View Subscription"</a> }.into_any(),
    };
    view! {
        <header class="section heading">
            {move || view! { <Logo url=icon.get() /> }}
            <div>
                <h1 class="pf-v6-c-title pf-m-h1" aria-live="polite">{heading}</h1>
                <p class="subtle">{move || view.with(|view| format!("{} {}", view.operator.title, view.operator.byline()))}</p>
            </div>
        </header>
        <section class="section stack">
            <SavedAlert dialogs />
            <Notices notices=slice(installation, |it| it.causes.clone()) />
            {approval}
            <div class="wrap toolbar onward">
                {onward}
                <a href=paths::operators(Some(&namespace))>"View installed Operators in Namespace "{namespace.clone()}</a>
            </div>
            <h2 class="pf-v6-c-title pf-m-h2">"Dependency tree"</h2>
            <Tree view dialogs />
        </section>
    }
}

/// `deny` uninstalls, so it is only for a first install, and for a user who may.
#[component]
fn Approval(
    namespace: String,
    plan: PlanView,
    may_approve: bool,
    is_first_install: bool,
    deny: Option<Uninstall>,
) -> impl IntoView {
    let (writing, failure, is_approved) =
        (Writing::default(), RwSignal::new(None::<Problem>), RwSignal::new(false));
    let busy = Signal::derive(move || writing.is_busy() || is_approved.get());
    let (name, list) = (plan.name.clone(), paths::operators(Some(&namespace)));
    let approve = move || {
        failure.set(None);
        let (namespace, name) = (namespace.clone(), name.clone());
        spawn_local(async move {
            match api::approve(writing, &namespace, &name).await {
                Ok(_) => _ = is_approved.try_set(true),
                Err(problem) if writing.is_form_open() => failure.set(Some(problem)),
                Err(problem) => {
                    page_alerts::show_failure(&format!("InstallPlan {name}"), "approved", &problem)
                }
            }
        });
    };
    let actions = match may_approve {
        true => view! {
            <div class="wrap">
                <Button variant=Variant::Primary disabled=busy on_click=approve>"Approve"</Button>
                {deny.map(|uninstall| view! { <Button disabled=busy on_click=move || uninstall.open()>"Deny"</Button> })}
                {(!is_first_install).then(|| view! { <a class="pf-v6-c-button pf-m-link" href=list>"Not now"</a> })}
            </div>
        }
        .into_any(),
        false => {
            view! { <Alert tone=Tone::Info title="You may not approve InstallPlans in this namespace" /> }
                .into_any()
        }
    };
    view! {
        <p>"Approving the InstallPlan "{plan.name}" installs all of this."</p>
        {plan.bundles.into_iter().map(bundle).collect_view()}
        <OutcomeAlert writing failure done="approved" />
        {actions}
    }
}

fn bundle(PlannedBundle { csv, resources }: PlannedBundle) -> impl IntoView {
    const COLUMNS: [&str; 4] = ["Name", "Kind", "Status", "API version"];
    let row = |PlannedResource { name, kind, status, api_version }| {
        let cell = |(label, text): (&'static str, String)| view! { <td class="pf-v6-c-table__td" data-label=label>{text}</td> };
        view! { <tr class="pf-v6-c-table__tr">{COLUMNS.into_iter().zip([name, kind, status, api_version]).map(cell).collect_view()}</tr> }
    };
    view! {
        <h2 class="pf-v6-c-title pf-m-md">{csv.clone()}</h2>
        <table class="pf-v6-c-table pf-m-compact pf-m-grid-md planned" aria-label=csv.clone()>
            <Columns names=COLUMNS.into() />
            <tbody class="pf-v6-c-table__tbody">{resources.into_iter().map(row).collect_view()}</tbody>
        </table>
    }
}
