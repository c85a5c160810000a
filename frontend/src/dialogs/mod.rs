//! The dialogs that edit a Subscription.

mod config;
mod inheritance;
mod save_form;
mod saving;
mod uninstall;
mod updates;

use leptos::prelude::*;
use shared::{
    api::{InheritanceEdit, Report, SubscriptionView},
    config::Entry,
};

use crate::{
    api,
    ui::{Loading, Modal, ProblemAlert},
};
use config::{EnvironmentForm, NodeSelectorForm, TolerationsForm};
use inheritance::InheritanceForm;
use saving::Subject;
pub use uninstall::UninstallDialog;
use updates::{ApprovalForm, ChannelForm};

#[derive(Clone, PartialEq)]
pub enum Dialog {
    Tolerations,
    NodeSelector,
    Environment,
    Channel,
    Approval,
    Inherit(bool),
    Keep(Entry),
    Drop(Entry),
}

impl Dialog {
    pub fn title(&self) -> &'static str {
        match self {
            Self::Tolerations => "Edit tolerations",
            Self::NodeSelector => "Edit node selector",
            Self::Environment => "Edit environment variables",
            Self::Channel => "Change Subscription update channel",
            Self::Approval => "Change update approval strategy",
            Self::Inherit(true) => "Inherit again",
            Self::Inherit(false) => "Stop inheriting",
            Self::Keep(_) => "Keep orphaned entry",
            Self::Drop(_) => "Drop orphaned entry",
        }
    }
}

/// Opens dialogs from anywhere on a page, and holds the report of the last save.
#[derive(Clone, Copy, Default)]
pub struct Dialogs {
    /// With the name of the Subscription that it edits.
    open: RwSignal<Option<(Dialog, String)>>,
    pub saved: RwSignal<Option<Report>>,
}

impl Dialogs {
    pub fn open(self, dialog: Dialog, name: String) {
        self.saved.set(None);
        self.open.set(Some((dialog, name)));
    }
}

/// Stands outside the page's live content, so that no update can take away what was typed.
#[component]
pub fn DialogHost(dialogs: Dialogs, namespace: String) -> impl IntoView {
    let on_close = Callback::new(move |()| dialogs.open.set(None));
    let on_saved = Callback::new(move |report| {
        dialogs.saved.set(Some(report));
        dialogs.open.set(None);
    });
    move || {
        let (dialog, name) = dialogs.open.get()?;
        let url = api::subscription(&namespace, &name);
        let stored = LocalResource::new(move || api::get::<SubscriptionView>(url.clone()));
        let (title, wide) = (
            dialog.title(),
            matches!(dialog, Dialog::Tolerations | Dialog::NodeSelector | Dialog::Environment),
        );
        let content = move || match stored.get() {
            None => view! { <Loading /> }.into_any(),
            Some(Err(problem)) => {
                view! { <div class="pf-v6-c-modal-box__body"><ProblemAlert problem /></div> }.into_any()
            }
            Some(Ok(view)) => {
                untrack(|| form(dialog.clone(), Subject { base: RwSignal::new(view), on_saved, on_close }))
            }
        };
        Some(view! { <Modal title subject=format!("Subscription {name}") wide on_close>{content}</Modal> })
    }
}

fn form(dialog: Dialog, subject: Subject) -> AnyView {
    let nothing = InheritanceEdit::default();
    let inheritance = |edit, explanation| view! { <InheritanceForm subject edit explanation /> }.into_any();
    match dialog {
        Dialog::Tolerations => view! { <TolerationsForm subject /> }.into_any(),
        Dialog::NodeSelector => view! { <NodeSelectorForm subject /> }.into_any(),
        Dialog::Environment => view! { <EnvironmentForm subject /> }.into_any(),
        Dialog::Channel => view! { <ChannelForm subject /> }.into_any(),
        Dialog::Approval => view! { <ApprovalForm subject /> }.into_any(),
        Dialog::Inherit(true) => inheritance(
            InheritanceEdit { inherit: Some(true), ..nothing },
            "It will take what its parents pass on, and pass that through to the operators that it depends on.",
        ),
        Dialog::Inherit(false) => inheritance(
            InheritanceEdit { inherit: Some(false), ..nothing },
            "It will give back what it inherited, and pass nothing through. Its pods may then find no node.",
        ),
        Dialog::Keep(entry) => inheritance(
            InheritanceEdit { keep: vec![entry], ..nothing },
            "The entry becomes this Subscription's own. No pod moves.",
        ),
        Dialog::Drop(entry) => inheritance(
            InheritanceEdit { drop: vec![entry], ..nothing },
            "The entry is removed. Its pods may then find no node.",
        ),
    }
}
