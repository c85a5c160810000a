//! What a form says of its write, short of success.

use leptos::prelude::*;
use shared::api::{Problem, Tone};

use crate::{
    api::Writing,
    ui::{Alert, ProblemAlert},
};

/// `done` is a word such as "saved".
#[component]
pub fn OutcomeAlert(
    writing: Writing,
    #[prop(into)] failure: Signal<Option<Problem>>,
    done: &'static str,
) -> impl IntoView {
    move || {
        match writing.is_reading_back() {
        true => Some(view! {
            <Alert tone=Tone::Warning title=format!("Not known yet whether it was {done}")><p>"The reply was lost. Berth reads the result back as soon as it can."</p></Alert>
        }.into_any()),
        false => failure.get().map(|problem| {
            let (title, detail) = (problem.outcome(done), format!("{}. {}", problem.title, problem.detail));
            view! { <ProblemAlert problem=Problem { title, detail, ..problem } /> }.into_any()
        }),
    }
    }
}
