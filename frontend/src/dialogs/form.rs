//! What a kind of object gives to the dialog frame.

use leptos::prelude::*;
use serde::de::DeserializeOwned;
use shared::api::{ChangedKind, Fix, Undo};

use super::subject::{Baseline, Subject};
use crate::{
    api::{self, Saved},
    ui::{Loading, ProblemAlert},
};

/// One kind's dialogs, with whatever is filled in from the start.
pub trait Form: Clone + Send + Sync + 'static {
    /// What the API answers at the object's address.
    type View: DeserializeOwned + Clone + 'static;

    /// The dialog that makes a finding's fix, where the kind has fixes.
    fn fixing(_: Fix) -> Option<Self> {
        None
    }

    /// The dialog that goes back from a save, where there is a way back.
    fn undoing(_: Undo) -> Option<Self> {
        None
    }

    fn kind(&self) -> ChangedKind;

    fn title(&self) -> String;

    fn is_wide(&self) -> bool {
        true
    }

    /// Whether there is no object yet. The view is then that of the kind's list.
    fn creates(&self) -> bool {
        false
    }

    fn baseline(view: &Self::View) -> Baseline;

    /// The inputs, inside a `SaveForm`.
    fn show(self, subject: Subject, view: Self::View) -> AnyView;
}

#[derive(Clone)]
pub struct Opened {
    pub kind: ChangedKind,
    pub name: String,
    /// The API's address for the object.
    pub url: String,
    /// Shows a save on the page, whether or not its dialog is still open.
    pub on_saved: Callback<Saved>,
    /// Closes the dialog without a question.
    pub on_done: Callback<()>,
    pub on_close: Callback<()>,
}

/// Reads the object, and shows the form for it.
pub fn body<F: Form>(form: F, Opened { kind, name, url, on_saved, on_done, on_close }: Opened) -> AnyView {
    let (name, url) = (StoredValue::new(name), StoredValue::new(url));
    let stored = LocalResource::new(move || api::get::<F::View>(url.get_value()));
    let content = move || match stored.get() {
        None => view! { <Loading /> }.into_any(),
        Some(Err(problem)) => {
            view! { <div class="pf-v6-c-modal-box__body"><ProblemAlert problem /></div> }.into_any()
        }
        Some(Ok(view)) => untrack(|| {
            let subject = Subject {
                kind,
                name,
                url,
                on_done,
                base: RwSignal::new(F::baseline(&view)),
                read_again: |url| Box::pin(async { Ok(F::baseline(&api::get(url).await?)) }),
                on_saved,
                on_close,
            };
            form.clone().show(subject, view)
        }),
    };
    content.into_any()
}
