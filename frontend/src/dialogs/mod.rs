//! The dialogs that edit a Subscription or a NodePool.

mod body;
mod config;
mod inheritance;
mod pool;
mod save_form;
mod saving;
mod subject;
mod uninstall;
mod updates;

use leptos::prelude::*;
use leptos_router::hooks::use_location;
use shared::{
    api::{ChangedKind, Fix, PlacementEdit, Report, Tone},
    config::Entry,
    editors::Section,
};

use crate::{
    api, later,
    ui::{Alert, Modal},
    unsaved,
};
pub use body::{Opened, body};
pub use uninstall::UninstallDialog;

#[derive(Clone, PartialEq)]
pub enum Dialog {
    /// With a fix to fill in.
    Config(Vec<Section>, Option<Fix>),
    Pool(PlacementEdit),
    Channel,
    Approval,
    Inherit(bool),
    Keep(Entry),
    Drop(Entry),
}

impl Dialog {
    pub fn of(section: Section) -> Self {
        Self::Config(vec![section], None)
    }

    pub fn fixing(fix: Fix) -> Self {
        match fix.kind {
            ChangedKind::NodePool => {
                Self::Pool(PlacementEdit { fields: fix.filled(), ..PlacementEdit::default() })
            }
            _ => Self::Config(Section::for_fields(&fix.fields), Some(fix)),
        }
    }

    pub fn title(&self) -> String {
        match self {
            Self::Config(sections, _) if sections.len() == 1 => {
                return format!("Edit {}", sections[0].title().to_lowercase());
            }
            Self::Config(sections, _) if !sections.iter().all(|it| it.decides_nodes()) => "Edit config",
            Self::Config(..) | Self::Pool(_) => "Edit placement",
            Self::Channel => "Change Subscription update channel",
            Self::Approval => "Change update approval strategy",
            Self::Inherit(true) => "Inherit again",
            Self::Inherit(false) => "Stop inheriting",
            Self::Keep(_) => "Keep orphaned entry",
            Self::Drop(_) => "Drop orphaned entry",
        }
        .to_owned()
    }
}

/// Opens dialogs from anywhere on a page, and holds the report of the last save.
#[derive(Clone, Copy, Default)]
pub struct Dialogs {
    /// With the namespace and name of the object that it edits.
    open: RwSignal<Option<(Dialog, String, String)>>,
    saved: RwSignal<Option<Report>>,
}

impl Dialogs {
    pub fn open(self, dialog: Dialog, namespace: &str, name: &str) {
        self.saved.set(None);
        self.open.set(Some((dialog, namespace.to_owned(), name.to_owned())));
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
        let (kind, url) = match dialog {
            Dialog::Pool(_) => (ChangedKind::NodePool, api::pool(&namespace, &name)),
            _ => (ChangedKind::Subscription, api::subscription(&namespace, &name)),
        };
        let (title, class) = (
            dialog.title(),
            if matches!(dialog, Dialog::Config(..) | Dialog::Pool(_)) { "wide" } else { "" },
        );
        let opened = Opened { dialog, kind, url, on_saved, on_close };
        Some(
            view! { <Modal title subject=format!("{kind} {name}") class on_close>{later::dialog_body(opened)}</Modal> },
        )
    }
}
