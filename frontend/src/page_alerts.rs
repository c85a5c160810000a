//! Alerts above every page, for an outcome whose dialog or form is gone.

use leptos::prelude::*;
use shared::api::{Notice, Problem, Tone};

use crate::ui::Alert;

thread_local! {
    static ALERTS: ArcRwSignal<Vec<Notice>> = ArcRwSignal::default();
}

pub fn show(notice: Notice) {
    ALERTS.with(|all| all.write().push(notice));
}

/// `done` is a word such as "saved".
pub fn show_failure(subject: &str, done: &str, problem: &Problem) {
    show(Notice::new(
        Tone::Danger,
        &format!("{subject}: {}", problem.outcome(done)),
        format!("{}. {}", problem.title, problem.detail),
    ));
}

#[component]
pub fn PageAlerts() -> impl IntoView {
    let all = RwSignal::from(ALERTS.with(Clone::clone));
    let alert = move |(at, Notice { tone, title, detail })| {
        view! { <div class="section"><Alert tone title on_close=move || _ = all.write().remove(at)><p>{detail}</p></Alert></div> }
    };
    move || all.get().into_iter().enumerate().map(alert).collect_view()
}
