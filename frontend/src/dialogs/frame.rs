//! The frame that every dialog stands in.

use leptos::prelude::*;
use leptos_router::hooks::use_location;
use shared::api::{ChangedKind, Tone};

use super::{
    form::Opened,
    kinds::{Dialog, Heading, lazy_body},
};
use crate::{
    api::{self, Saved},
    ui::{Alert, Button, Modal, Variant},
    unsaved,
};

/// Opens dialogs from anywhere on a page, and holds the report of the last save.
#[derive(Clone, Copy, Default)]
pub struct Dialogs {
    /// With the namespace and name of the object that it edits.
    open: RwSignal<Option<(Dialog, String, String)>>,
    saved: RwSignal<Option<Saved>>,
}

impl Dialogs {
    pub fn open(self, dialog: impl Into<Dialog>, namespace: &str, name: &str) {
        self.open.set(Some((dialog.into(), namespace.to_owned(), name.to_owned())));
    }
}

/// What the last save did, and the way back.
#[component]
pub fn SavedAlert(dialogs: Dialogs) -> impl IntoView {
    move || {
        let Saved { title, report, .. } = dialogs.saved.get()?;
        let remarks = report.remarks();
        let undo = report.undo.and_then(|undo| {
            let dialog = Dialog::undoing(undo.clone())?;
            let open = move || dialogs.open(dialog.clone(), &undo.namespace, &undo.name);
            Some(view! { <div><Button variant=Variant::InlineLink on_click=open>"Undo"</Button></div> })
        });
        Some(view! {
            <Alert tone=if remarks.is_empty() { Tone::Success } else { Tone::Warning } title on_close=move || dialogs.saved.set(None)>
                {remarks.into_iter().map(|remark| view! { <p>{remark}</p> }).collect_view()}
                {undo}
            </Alert>
        })
    }
}

/// Stands outside the page's live content, so that no update can take away what was typed.
#[component]
pub fn DialogHost(dialogs: Dialogs) -> impl IntoView {
    let on_close = Callback::new(move |()| {
        if unsaved::may_discard() {
            dialogs.open.set(None);
        }
    });
    let path = use_location().pathname;
    Effect::watch(move || path.track(), move |(), _, _| dialogs.open.set(None), false);
    let on_saved = Callback::new(move |saved| dialogs.saved.set(Some(saved)));
    let on_done = Callback::new(move |()| dialogs.open.set(None));
    move || {
        let (dialog, namespace, name) = dialogs.open.get()?;
        let Heading { kind, title, is_wide, creates } = dialog.heading();
        let name = if creates { String::new() } else { name };
        let opened = Opened {
            kind,
            url: api::of_kind(kind, &namespace, &name),
            name: name.clone(),
            on_saved,
            on_done,
            on_close,
        };
        let subject = if kind == ChangedKind::Job {
            format!("Namespace {namespace}")
        } else {
            format!("{kind} {name}")
        };
        let class = if is_wide { "wide" } else { "" };
        Some(view! { <Modal title subject class on_close>{lazy_body(dialog, opened)}</Modal> })
    }
}
