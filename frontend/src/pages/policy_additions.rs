//! What policies add to an install.

use leptos::prelude::*;
use shared::{api::PlacedEntry, propagation::NewSubscription};

use crate::{
    ui::{Code, Hint, Label},
    widgets::Editors,
};

#[component]
pub fn PolicyAdditions(under_policies: Memo<Option<NewSubscription>>, editors: Editors) -> impl IntoView {
    let added = Memo::new(move |_| {
        let config = editors.changes().unwrap_or_default();
        under_policies
            .read()
            .as_ref()
            .map(|it| (it.additions(&config), it.warnings(&config)))
            .unwrap_or_default()
    });
    let line = |placed: PlacedEntry| {
        view! { <li class="entry"><span class="subtle">{placed.field.label()}</span><Code text=placed.entry().text() /><Label text=placed.provenance() colour="blue" /></li> }
    };
    move || {
        let (entries, warnings) =
            Some(added.get()).filter(|(entries, warnings)| entries.len() + warnings.len() > 0)?;
        let waits = entries.iter().any(|it| it.field.is_constraint()).then(|| view! {
            <Hint>"Berth's controller adds a policy's node selector and affinity once the bundle is known, unless that picks its own nodes. The rest is there from the start."</Hint>
        });
        Some(view! {
            <section class="stack-sm" aria-label="What policies add">
                <h2 class="pf-v6-c-title pf-m-md">"What policies add"</h2>
                <ul class="entries">{entries.into_iter().map(line).collect_view()}</ul>
                {warnings.into_iter().map(|warning| view! { <p class="note">{warning}</p> }).collect_view()}
                {waits}
            </section>
        })
    }
}
