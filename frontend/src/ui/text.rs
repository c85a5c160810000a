use leptos::prelude::*;

const SEPARATORS: [char; 3] = ['/', '=', ':'];

/// Text in which a taint or a label can wrap between its parts, and so need not wrap inside one.
pub fn wrapping(text: &str) -> AnyView {
    text.split_inclusive(SEPARATORS).map(|part| view! { {part.to_owned()}<wbr /> }).collect_view().into_any()
}

#[component]
pub fn Code(text: String) -> impl IntoView {
    // A part is one box, so that a line doesn't end at a hyphen inside it either.
    let part = |part: &str| match part.contains(char::is_whitespace) {
        true => wrapping(part),
        false => view! { <span class="unbroken">{part.to_owned()}</span> }.into_any(),
    };
    view! { <code>{text.split_inclusive(SEPARATORS).map(part).collect_view()}</code> }
}
