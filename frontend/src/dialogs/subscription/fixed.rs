use leptos::prelude::*;
use shared::api::Edit;

use crate::dialogs::{save_form::SaveForm, saving::Saving, subject::Subject};

/// An edit with nothing to fill in, shown for its preview.
#[component]
pub fn FixedForm(subject: Subject, edit: Edit, explanation: &'static str) -> impl IntoView {
    let saving = Saving::new(subject, Signal::stored(Some(edit.into())));
    view! { <SaveForm saving><p>{explanation}</p></SaveForm> }
}
