use leptos::prelude::*;

/// Text in which a taint or a label can wrap between its parts, and so need not wrap inside one.
pub fn wrapping(text: &str) -> AnyView {
    text.split_inclusive(['/', '=', ':'])
        .map(|part| view! { {part.to_owned()}<wbr /> })
        .collect_view()
        .into_any()
}

#[component]
pub fn Code(text: String) -> impl IntoView {
    view! { <code>{wrapping(&text)}</code> }
}
