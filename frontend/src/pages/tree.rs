//! The dependency tree: who holds what, from whom, and how far it has come.

use leptos::prelude::*;
use shared::{
    api::{Badge, Origin, PlacedEntry, PodView, SubscriptionView, Tone, TreeRow},
    propagation::{Note, NoteKind},
};

use super::slice;
use crate::{
    dialogs::{Dialogs, SubscriptionDialog},
    paths,
    ui::{Button, Code, Columns, Hint, Label, Status, Switch, Variant},
    widgets::a_few_at_a_time,
};

#[component]
pub fn Tree(view: Memo<SubscriptionView>, dialogs: Dialogs) -> impl IntoView {
    let namespace = view.read_untracked().namespace.clone();
    let row = move |first: TreeRow| {
        let (namespace, name) = (namespace.clone(), first.name.clone());
        let row = Memo::new(move |_| {
            view.with(|view| view.tree.iter().find(|row| row.name == first.name).unwrap_or(&first).clone())
        });
        let compared = Memo::new(move |_| {
            view.read().tree.first().map(|root| row.read().compared_with(root)).unwrap_or_default()
        });
        view! { <Row row compared namespace name dialogs /> }
    };
    view! {
        <Hint>{move || view.read().progress()}</Hint>
        <table class="pf-v6-c-table pf-m-compact pf-m-grid-lg tree" aria-label="Dependency tree">
            <Columns names=vec!["Operator", "Config", "Saved", "Applied", "Running", "Inherit"] />
            <tbody class="pf-v6-c-table__tbody">
                <For each=move || view.read().tree.clone() key=|row| row.name.clone() children=row />
            </tbody>
        </table>
    }
}

/// `compared` has what it shares with the first row, in words, and its other entries.
#[component]
fn Row(
    row: Memo<TreeRow>,
    compared: Memo<(Option<String>, Vec<PlacedEntry>)>,
    namespace: String,
    name: String,
    dialogs: Dialogs,
) -> impl IntoView {
    let (namespace, name) = (StoredValue::new(namespace), StoredValue::new(name));
    let open = move |dialog| dialogs.open(dialog, &namespace.get_value(), &name.get_value());
    let (may_edit, inherit) = (slice(row, |row| row.may_edit), slice(row, |row| row.inherit));
    let has_parents = slice(row, |row| {
        row.depth > 0
            || !row.other_parents.is_empty()
            || !row.inherit
            || row.entries.iter().any(|it| !it.policies.is_empty())
    });
    let switch = move || match (has_parents.get(), may_edit.get()) {
        (false, _) => ().into_any(),
        (true, false) => (move || if inherit.get() { "Yes" } else { "No" }).into_any(),
        (true, true) => {
            let label = format!("{} inherits", row.read_untracked().title);
            view! { <Switch label on=inherit on_click=move || open(SubscriptionDialog::Inherit(!inherit.get_untracked())) /> }.into_any()
        }
    };
    let config = slice(row, |row| (row.entries.clone(), row.notes.clone()));
    let config = move || {
        let ((all, notes), (same, entries)) = (config.get(), compared.get());
        let actions = may_edit.get().then_some(open);
        let list = move |entries| {
            a_few_at_a_time("entries", 12, Signal::stored(entries), move |placed| {
                entry(placed, actions).into_any()
            })
        };
        let repeated = all.iter().filter(|it| !entries.contains(it)).cloned().collect();
        view! {
            {all.is_empty().then(|| view! { <span class="subtle">"None"</span> })}
            {same.map(|words| view! { <details class="same hint"><summary class="subtle">{words}</summary>{list(repeated)}</details> })}
            {list(entries)}
            {notes.into_iter().map(note).collect_view()}
        }
    };
    let running = slice(row, |row| (row.running.clone(), row.pods.clone()));
    let running = move || match running.get() {
        (badge, pods) if pods.is_empty() => view! { <Status badge /> }.into_any(),
        // The pods can all look well while a new one is refused.
        (badge, pods)
            if badge.tone == Tone::Warning && pods.iter().all(|it| it.state.tone == Tone::Success) =>
        {
            (view! { <Status badge /> }, pods.into_iter().map(pod).collect_view()).into_any()
        }
        (_, pods) => pods.into_iter().map(pod).collect_view().into_any(),
    };
    let status = move |part: fn(&TreeRow) -> Badge| {
        let badge = slice(row, part);
        move || view! { <Status badge=badge.get() /> }
    };
    let link = paths::subscription(&namespace.get_value(), &name.get_value());
    view! {
        <tr class="pf-v6-c-table__tr" data-name=name.get_value()>
            <td class="pf-v6-c-table__td" data-label="Operator">
                <div class="nested" class:child={move || row.read().depth > 0} style=("--depth", move || row.read().depth.to_string())>
                    <div>
                        <a href=link title=name.get_value()>{move || row.read().title.clone()}</a>
                        <Hint>{move || row.read().kinship()}</Hint>
                    </div>
                </div>
            </td>
            <td class="pf-v6-c-table__td" data-label="Config"><div class="entries">{config}</div></td>
            <td class="pf-v6-c-table__td" data-label="Saved">{status(|row| row.saved.clone())}</td>
            <td class="pf-v6-c-table__td" data-label="Applied">{status(|row| row.applied.clone())}</td>
            <td class="pf-v6-c-table__td" data-label="Running"><div class="pods">{running}</div></td>
            <td class="pf-v6-c-table__td" data-label="Inherit">{switch}</td>
        </tr>
    }
}

/// `open` is `None` for a user who may not edit.
fn entry(
    placed: PlacedEntry,
    open: Option<impl Fn(SubscriptionDialog) + Copy + Send + Sync + 'static>,
) -> impl IntoView {
    let (text, colour) = (
        placed.provenance(),
        match placed.origin {
            Origin::Own => "outline",
            Origin::Inherited => "blue",
            Origin::Copied => "teal",
            Origin::Orphaned => "orange",
        },
    );
    let entry = placed.entry();
    let actions = open.filter(|_| placed.origin == Origin::Orphaned).map(|open| {
        [("Keep", SubscriptionDialog::Keep(entry.clone())), ("Drop", SubscriptionDialog::Drop(entry.clone()))]
            .map(|(label, dialog)| view! { <Button variant=Variant::InlineLink on_click=move || open(dialog.clone())>{label}</Button> })
    });
    view! { <li class="entry"><span class="subtle">{entry.part.label()}</span><Code text=entry.text() /><Label text colour />{actions}</li> }
}

fn note(note: Note) -> impl IntoView {
    let (text, colour) = match note.kind {
        NoteKind::Override => ("Override", "purple"),
        NoteKind::Conflict => ("Conflict", "red"),
        NoteKind::Orphan => ("Orphan", "orange"),
        NoteKind::Hold => ("On hold", "yellow"),
        NoteKind::Rival => ("Reverted by another tool", "red"),
    };
    view! { <p class="note"><Label text colour />" "{note.message}</p> }
}

pub(super) fn pod(PodView { name, deployment, node, state, message }: PodView) -> impl IntoView {
    let summary = view! {
        <Status badge=state />
        {node.map(|node| view! { " on "<strong class="node">{node}</strong> })}
        <span class="hint subtle clip" title=name>{deployment}</span>
    };
    match message {
        None => view! { <div class="pod">{summary}</div> }.into_any(),
        Some(message) => view! { <details class="pod"><summary title="Show why">{summary}</summary><p class="hint">{message}</p></details> }.into_any(),
    }
}
