//! What is inside a dialog: reads the object, and shows the form for it.

use leptos::prelude::*;
use shared::api::{ChangedKind, InheritanceEdit, PlacementEdit, PoolView, Report, SubscriptionView};

use super::{
    Dialog,
    config::ConfigForm,
    inheritance::InheritanceForm,
    pool::PoolForm,
    subject::{Basis, Subject},
    updates::{ApprovalForm, ChannelForm},
};
use crate::{
    api,
    ui::{Loading, ProblemAlert},
};

#[derive(Clone)]
pub struct Opened {
    pub dialog: Dialog,
    pub kind: ChangedKind,
    /// The API's address for the object.
    pub url: String,
    pub on_saved: Callback<Report>,
    pub on_close: Callback<()>,
}

#[derive(Clone)]
enum Stored {
    Subscription(Box<SubscriptionView>),
    Pool(Box<PoolView>, PlacementEdit),
}

pub fn body(Opened { dialog, kind, url, on_saved, on_close }: Opened) -> AnyView {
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
    content.into_any()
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
