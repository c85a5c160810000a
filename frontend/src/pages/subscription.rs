//! The Subscription tab.

use leptos::prelude::*;
use shared::{
    api::{Owner, SubscriptionDetails, SubscriptionView, Updates},
    config::{Field, taint_text},
    editors::Section,
};

use super::{slice, tree::Tree};
use crate::{
    dialogs::{Dialogs, Form, SavedAlert, SubscriptionDialog},
    paths,
    ui::{Code, Conditions, EditLink, Fact, Facts, Label, Notices, Status, Timestamp, or_none},
    widgets::{RecentEvents, a_few_then_more},
};

#[component]
pub fn SubscriptionTab(view: Memo<SubscriptionView>, dialogs: Dialogs) -> impl IntoView {
    let details = slice(view, |view| view.details.clone());
    let (namespace, name) = view.with_untracked(|view| (view.namespace.clone(), view.name.clone()));
    let components =
        super::components::of_operator(view.read_untracked().operator.package.clone(), &namespace, dialogs);
    view! {
        <section class="section stack">
            <SavedAlert dialogs />
            <Notices notices=slice(view, |view| view.notices.clone()) />
            <h2 class="pf-v6-c-title pf-m-h2">"Subscription details"</h2>
            <Descriptors view dialogs />
        </section>
        <section class="section stack">
            <h2 class="pf-v6-c-title pf-m-h2">"Dependency tree"</h2>
            <Tree view dialogs />
        </section>
        {components}
        {move || about(namespace.clone(), name.clone(), details.get())}
        <section class="section stack"><RecentEvents events=slice(view, |view| view.events.clone()) /></section>
    }
}

#[component]
fn Descriptors(view: Memo<SubscriptionView>, dialogs: Dialogs) -> impl IntoView {
    let allowed = slice(view, |view| view.may_edit);
    let link = move |dialog: SubscriptionDialog,
                     text: Box<dyn Fn(&SubscriptionView) -> String + Send + Sync>| {
        let action = dialog.title();
        let open =
            move || view.with_untracked(|view| dialogs.open(dialog.clone(), &view.namespace, &view.name));
        view! { <EditLink text=Memo::new(move |_| text(&view.read())) action allowed on_click=open /> }
    };
    let inherited = move |fields: &[Field]| {
        let count =
            view.read().inherited.iter().filter(|entry| fields.contains(&entry.field.field())).count();
        let policies = view.read().policies_behind(fields);
        let policies = policies.into_iter().map(|name| view! { <p class="hint subtle">"Policy: "<a href=paths::policy(&name)>{name.clone()}</a></p> });
        (count > 0).then(|| view! { <p class="hint subtle">{count}" inherited"</p>{policies.collect_view()} })
    };
    let descriptor = move |section: Section| {
        let link = link(SubscriptionDialog::of(section), Box::new(move |view| section.summary(&view.own)));
        let lines = Memo::new(move |_| view.read().lines_in(section));
        let line = |text| view! { <li><Code text /></li> }.into_any();
        view! { <Fact term=section.title()>{link}{a_few_then_more("card-lines", 3, 50, lines.into(), line)}{move || inherited(&Section::passable(&[section]))}</Fact> }
    };
    let updates = slice(view, |view| view.updates.clone());
    let progress = view.with_untracked(|view| paths::installation(&view.namespace, &view.name));
    let as_manual = move || {
        let updates = updates.get();
        let cause = updates.manual_anyway(updates.approval)?;
        Some(view! { <p class="hint subtle" title=cause>"Functioning as manual"</p> })
    };
    view! {
        <dl class="pf-v6-c-description-list descriptors">
            <Fact term="Update channel">
                {link(SubscriptionDialog::Channel, Box::new(|view| view.updates.channel.clone().unwrap_or_else(|| "Default".to_owned())))}
            </Fact>
            <Fact term="Update approval">{link(SubscriptionDialog::Approval, Box::new(|view| view.updates.approval.name().to_owned()))}{as_manual}</Fact>
            <Fact term="Upgrade status">
                {move || view.read().operator.upgrade.clone().map(|badge| view! { <Status badge /> })}
                <p class="hint subtle">
                    {move || updates.get().installed}", "
                    {move || match updates.get() {
                        Updates { installing, in_progress: false, .. } => installing.into_any(),
                        Updates { installing, .. } => view! { <a href=progress.clone()>{installing}</a> }.into_any(),
                    }}
                </p>
            </Fact>
            {Section::ALL.iter().copied().map(descriptor).collect_view()}
        </dl>
    }
}

fn about(namespace: String, name: String, details: SubscriptionDetails) -> impl IntoView {
    let labels = match details.labels.is_empty() {
        true => or_none(None),
        false => {
            let labels =
                details.labels.iter().map(|(key, value)| view! { <Label text=taint_text(key, value, "") /> });
            view! { <div class="wrap">{labels.collect_view()}</div> }.into_any()
        }
    };
    let owner = |Owner { kind, name }| match kind.as_str() {
        "Subscription" => {
            view! { <p><a href=paths::subscription(&namespace, &name)>{name.clone()}</a></p> }.into_any()
        }
        _ => view! { <p>{kind}" "{name}</p> }.into_any(),
    };
    let owners = if details.owners.is_empty() {
        or_none(None)
    } else {
        details.owners.into_iter().map(owner).collect_view().into_any()
    };
    view! {
        <section class="section stack">
            <div class="columns">
                <Facts>
                    <Fact term="Name">{name}</Fact>
                    <Fact term="Namespace"><a href=paths::operators(Some(&namespace))>{namespace.clone()}</a></Fact>
                    <Fact term="Labels">{labels}</Fact>
                    <Fact term="Created at"><Timestamp at=details.created_at /></Fact>
                    <Fact term="Owner">{owners}</Fact>
                </Facts>
                <Facts>
                    <Fact term="Installed version">{or_none(details.installed_version)}</Fact>
                    <Fact term="Starting version">{or_none(details.starting_version)}</Fact>
                    <Fact term="CatalogSource"><div class="wrap">{details.catalog}<Status badge=details.catalog_health /></div></Fact>
                    <Fact term="InstallPlan">{or_none(details.install_plan)}</Fact>
                </Facts>
            </div>
            <h2 class="pf-v6-c-title pf-m-h2">"Conditions"</h2>
            <Conditions conditions=details.conditions />
        </section>
    }
}
