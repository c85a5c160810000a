//! The frame that every dialog stands in.

use leptos::prelude::*;
use leptos_router::hooks::use_location;
use shared::api::{Report, Tone};

use super::{
    form::Opened,
    kinds::{Dialog, Heading, lazy_body},
};
use crate::{
    api,
    ui::{Alert, Modal},
    unsaved,
};

/// Opens dialogs from anywhere on a page, and holds the report of the last save.
#[derive(Clone, Copy, Default)]
pub struct Dialogs {
    /// With the namespace and name of the object that it edits.
    open: RwSignal<Option<(Dialog, String, String)>>,
    saved: RwSignal<Option<Report>>,
}

impl Dialogs {
    pub fn open(self, dialog: impl Into<Dialog>, namespace: &str, name: &str) {
        self.saved.set(None);
        self.open.set(Some((dialog.into(), namespace.to_owned(), name.to_owned())));
    }
}

/// What the last save did.
#[component]
pub fn SavedAlert(dialogs: Dialogs) -> impl IntoView {
    move || {
        let report = dialogs.saved.get()?;
        let remarks = report.remarks();
        Some(view! {
            <Alert tone=if remarks.is_empty() { Tone::Success } else { Tone::Warning } title=report.summary() on_close=move || dialogs.saved.set(None)>
                {remarks.into_iter().map(|remark| view! { <p>{remark}</p> }).collect_view()}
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
    let on_saved = Callback::new(move |report| {
        dialogs.saved.set(Some(report));
        dialogs.open.set(None);
    });
    move || {
        let (dialog, namespace, name) = dialogs.open.get()?;
        let Heading { kind, title, is_wide } = dialog.heading();
        let opened = Opened { kind, url: api::of_kind(kind, &namespace, &name), on_saved, on_close };
        let class = if is_wide { "wide" } else { "" };
        Some(
            view! { <Modal title subject=format!("{kind} {name}") class on_close>{lazy_body(dialog, opened)}</Modal> },
        )
    }
}
