use leptos::prelude::*;
use shared::api::{Edit, InheritanceEdit};

use super::{save_form::SaveForm, saving::Subject};

/// An edit with nothing to fill in, shown for its preview.
#[component]
pub fn InheritanceForm(subject: Subject, edit: InheritanceEdit, explanation: &'static str) -> impl IntoView {
    view! { <SaveForm subject edit=Some(Edit::Inheritance(edit))><p>{explanation}</p></SaveForm> }
}
