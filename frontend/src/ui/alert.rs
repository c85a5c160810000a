use leptos::prelude::*;
use shared::api::{Notice, Problem, Tone};

use super::{Glyph, Icon, IconButton, status::look};

#[component]
pub fn Alert(
    tone: Tone,
    #[prop(into)] title: String,
    #[prop(optional, into)] on_close: Option<Callback<()>>,
    #[prop(optional)] children: Option<Children>,
) -> impl IntoView {
    let (glyph, class) = look(tone);
    let close = |on_click| view! { <div class="pf-v6-c-alert__action"><IconButton glyph=Glyph::Close label="Dismiss" on_click /></div> };
    view! {
        <div class=format!("pf-v6-c-alert pf-m-inline pf-m-{class}") role=if tone == Tone::Danger { "alert" } else { "status" }>
            <div class="pf-v6-c-alert__icon"><Icon glyph /></div>
            <p class="pf-v6-c-alert__title">{title}</p>
            {on_close.map(close)}
            {children.map(|children| view! { <div class="pf-v6-c-alert__description stack-sm">{children()}</div> })}
        </div>
    }
}

#[component]
pub fn ProblemAlert(problem: Problem) -> impl IntoView {
    let errors = problem.errors.into_iter().filter(|error| !error.field.is_empty());
    let errors =
        errors.map(|error| view! { <p><code>{error.field}</code>": "{error.message}</p> }).collect_view();
    view! { <Alert tone=Tone::Danger title=problem.title><p>{problem.detail}</p>{errors}</Alert> }
}

#[component]
pub fn Notices(#[prop(into)] notices: Signal<Vec<Notice>>) -> impl IntoView {
    let notices = Memo::new(move |_| notices.get());
    let alert = |Notice { tone, title, detail }| view! { <Alert tone title><p>{detail}</p></Alert> };
    move || notices.get().into_iter().map(alert).collect_view()
}
