//! A finding on the Overview: one line and its button, with the detail a click away.

use leptos::prelude::*;
use shared::api::{About, Badge, ChangedKind, ComponentId, Finding, FindingKind, Fix};

use crate::{
    dialogs::{Dialog, Dialogs},
    paths,
    ui::{Button, Glyph, Icon, Status, Variant, wrapping},
};

pub fn named(about: &About) -> AnyView {
    let (About { namespace, name, kind, .. }, title) = (about, about.title.clone());
    let link = match kind {
        None => return view! { <span title=about.address()>{title}</span> }.into_any(),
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

/// `None` for a fix that the user may not make.
pub fn fix_button(fix: Fix, dialogs: Dialogs) -> Option<impl IntoView> {
    let (label, target) = (fix.label.clone(), fix.target.clone());
    let dialog = Dialog::fixing(fix).filter(|_| target.may_edit)?;
    let open = move || dialogs.open(dialog.clone(), &target.namespace, &target.name);
    Some(view! { <Button variant=Variant::Secondary on_click=open>{label}</Button> })
}

/// `opened` outlasts the row, which is drawn again whenever its words change.
pub fn finding(
    Finding { kind, severity, about, cause, advice, fix, alternatives }: Finding,
    dialogs: Dialogs,
    opened: RwSignal<Vec<(FindingKind, About)>>,
) -> impl IntoView {
    let approve = (kind == FindingKind::AwaitingApproval).then(|| {
        view! { <a class="pf-v6-c-button pf-m-secondary pf-m-small" href=paths::installation(&about.namespace, &about.name)>"Review and approve"</a> }
    });
    let place = about.subtitle();
    let key = StoredValue::new((kind, about.clone()));
    let is_open = move || opened.read().contains(&key.read_value());
    let toggle = move |_| {
        let was_open = untrack(is_open);
        opened.update(|all| {
            all.retain(|it| *it != *key.read_value());
            all.extend((!was_open).then(|| key.get_value()));
        });
    };
    let (first, label) = (cause.first().cloned(), format!("Details of {}", about.title));
    let detail = move || {
        let lines = cause.iter().map(|line| view! { <p>{wrapping(line)}</p> }).collect_view();
        is_open().then(
            || view! { <div class="finding-detail">{lines}<p class="subtle">{advice.clone()}</p></div> },
        )
    };
    view! {
        <li class="finding">
            <button type="button" class="pf-v6-c-button pf-m-plain pf-m-small expander" aria-label=label aria-expanded=move || is_open().to_string() on:click=toggle>
                <Icon glyph=Glyph::Chevron />
            </button>
            <div class="finding-subject"><strong>{named(&about)}</strong>" "<span class="hint subtle">{place}</span></div>
            <div class="finding-line"><Status badge=Badge::new(severity.tone(), kind.heading()) />" "<span class="subtle clip">{first}</span></div>
            <div class="fixes">{fix.into_iter().chain(alternatives).filter_map(|fix| fix_button(fix, dialogs)).collect_view()}{approve}</div>
            {detail}
        </li>
    }
}
