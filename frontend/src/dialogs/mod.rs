//! The dialogs that edit a Subscription or a NodePool.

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
    api::{ChangedKind, Fix, InheritanceEdit, PlacementEdit, PoolView, Report, SubscriptionView, Tone},
    config::Entry,
    editors::Section,
};

use crate::{
    api,
    ui::{Alert, Loading, Modal, ProblemAlert},
    unsaved,
};
use config::ConfigForm;
use inheritance::InheritanceForm;
use pool::PoolForm;
use subject::{Basis, Subject};
pub use uninstall::UninstallDialog;
use updates::{ApprovalForm, ChannelForm};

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

#[derive(Clone)]
enum Stored {
    Subscription(Box<SubscriptionView>),
    Pool(Box<PoolView>, PlacementEdit),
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
        let (dialog, url) = (StoredValue::new(dialog), StoredValue::new(url));
        let stored = LocalResource::new(move || read(dialog.get_value(), url.get_value()));
        let subject = move |base: Basis| Subject { kind, url, base: RwSignal::new(base), on_saved, on_close };
        let content = move || match stored.get() {
            None => view! { <Loading /> }.into_any(),
            Some(Err(problem)) => {
                view! { <div class="pf-v6-c-modal-box__body"><ProblemAlert problem /></div> }.into_any()
            }
            Some(Ok(Stored::Pool(view, fix))) => {
                view! { <PoolForm subject=subject(Basis::from(&*view)) view=*view fix /> }.into_any()
            }
            Some(Ok(Stored::Subscription(view))) => {
                untrack(|| form(dialog.get_value(), subject(Basis::from(&*view)), *view))
            }
        };
        Some(view! { <Modal title subject=format!("{kind} {name}") class on_close>{content}</Modal> })
    }
}

async fn read(dialog: Dialog, url: String) -> api::Reply<Stored> {
    Ok(match dialog {
        Dialog::Pool(fix) => Stored::Pool(api::get(url).await?, fix),
        _ => Stored::Subscription(api::get(url).await?),
    })
}

fn form(dialog: Dialog, subject: Subject, view: SubscriptionView) -> AnyView {
    let nothing = InheritanceEdit::default();
    let inheritance = |edit, explanation| view! { <InheritanceForm subject edit explanation /> }.into_any();
    match dialog {
        Dialog::Pool(_) => ().into_any(),
        Dialog::Config(sections, fix) => view! { <ConfigForm subject view sections fix /> }.into_any(),
        Dialog::Channel => view! { <ChannelForm subject updates=view.updates /> }.into_any(),
        Dialog::Approval => view! { <ApprovalForm subject updates=view.updates /> }.into_any(),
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
