use std::sync::atomic::{AtomicUsize, Ordering};

use leptos::prelude::*;

use super::{Glyph, Icon};

pub fn unique_id() -> String {
    static NEXT: AtomicUsize = AtomicUsize::new(0);
    format!("berth-{}", NEXT.fetch_add(1, Ordering::Relaxed))
}

#[component]
pub fn Hint(children: Children) -> impl IntoView {
    view! { <p class="hint subtle">{children()}</p> }
}

#[component]
pub fn TextInput(
    label: &'static str,
    #[prop(into)] value: Signal<String>,
    #[prop(into)] on_input: Callback<String>,
    /// Called when typing has ended.
    #[prop(optional, into)]
    on_change: Option<Callback<()>>,
    /// Returns whether it has dealt with the pasted text, line breaks and all.
    #[prop(optional)]
    on_paste: Option<Callback<String, bool>>,
    #[prop(optional, into)] error: Signal<Option<String>>,
    #[prop(optional, into)] read_only: Signal<bool>,
    #[prop(optional)] placeholder: &'static str,
) -> impl IntoView {
    let id = unique_id();
    let paste = move |event: leptos::ev::ClipboardEvent| {
        let text = event.clipboard_data().and_then(|data| data.get_data("text/plain").ok());
        if on_paste.zip(text).is_some_and(|(on_paste, text)| on_paste.run(text)) {
            event.prevent_default();
        }
    };
    view! {
        <span class="pf-v6-c-form-control" class:pf-m-error=move || error.read().is_some() class:pf-m-readonly=read_only>
            <input
                type="text"
                aria-label=label
                aria-invalid=move || error.read().is_some().to_string()
                aria-describedby=id.clone()
                placeholder=placeholder
                autocomplete="off"
                autocapitalize="off"
                spellcheck="false"
                readonly=read_only
                prop:value=move || value.get()
                on:input:target=move |event| on_input.run(event.target().value())
                on:paste=paste
                on:change=move |_| on_change.into_iter().for_each(|on_change| on_change.run(()))
            />
        </span>
        <FieldMessage id error />
    }
}

/// Grows with its text.
#[component]
pub fn TextArea(
    label: &'static str,
    placeholder: &'static str,
    #[prop(default = 1)] least_rows: usize,
    #[prop(into)] value: Signal<String>,
    #[prop(into)] on_input: Callback<String>,
    #[prop(optional, into)] error: Signal<Option<String>>,
) -> impl IntoView {
    let id = unique_id();
    view! {
        <span class="pf-v6-c-form-control pf-m-textarea" class:pf-m-error=move || error.read().is_some()>
            <textarea
                aria-label=label
                aria-invalid=move || error.read().is_some().to_string()
                aria-describedby=id.clone()
                placeholder=placeholder
                spellcheck="false"
                rows=move || value.read().split('\n').count().clamp(least_rows, least_rows * 2 + 8)
                prop:value=move || value.get()
                on:input:target=move |event| on_input.run(event.target().value())
            ></textarea>
        </span>
        <FieldMessage id error />
    }
}

/// Options for a [`Select`] whose labels are their values.
pub fn self_labelled<T: Into<String> + Clone>(values: impl IntoIterator<Item = T>) -> Vec<(String, String)> {
    values.into_iter().map(|value| (value.clone().into(), value.into())).collect()
}

/// `options` are values with their labels. A value that is none of them is listed too, so that
/// showing it never changes it.
#[component]
pub fn Select(
    label: &'static str,
    mut options: Vec<(String, String)>,
    #[prop(into)] value: Signal<String>,
    #[prop(into)] on_change: Callback<String>,
    #[prop(optional, into)] error: Signal<Option<String>>,
) -> impl IntoView {
    let id = unique_id();

    let first = value.get_untracked();
    if options.iter().all(|(known, _)| *known != first) {
        options.push((first.clone(), first));
    }
    let option = move |(own, label): (String, String)| {
        view! { <option value=own.clone() prop:selected=move || value.get() == own>{label}</option> }
    };
    view! {
        <span class="pf-v6-c-form-control" class:pf-m-error=move || error.read().is_some()>
            <select
                aria-label=label
                aria-invalid=move || error.read().is_some().to_string()
                aria-describedby=id.clone()
                on:change:target=move |event| on_change.run(event.target().value())
            >
                {options.into_iter().map(option).collect_view()}
            </select>
            <span class="pf-v6-c-form-control__utilities">
                <span class="pf-v6-c-form-control__toggle-icon"><Icon glyph=Glyph::Caret /></span>
            </span>
        </span>
        <FieldMessage id error />
    }
}

#[component]
pub(super) fn FieldMessage(id: String, error: Signal<Option<String>>) -> impl IntoView {
    let item = |message| {
        view! { <div class="pf-v6-c-helper-text__item pf-m-error"><span class="field-error">{message}</span></div> }
    };
    view! { <div id=id class="pf-v6-c-helper-text" aria-live="polite">{move || error.get().map(item)}</div> }
}

#[component]
pub fn Checkbox(
    #[prop(into)] label: String,
    #[prop(into)] checked: Signal<bool>,
    #[prop(into)] on_change: Callback<bool>,
    #[prop(optional, into)] description: Option<String>,
) -> impl IntoView {
    let id = unique_id();
    view! {
        <div class="pf-v6-c-check">
            <input id=id.clone() class="pf-v6-c-check__input" type="checkbox" prop:checked=checked on:change:target=move |event| on_change.run(event.target().checked()) />
            <label class="pf-v6-c-check__label" for=id>{label}</label>
            {description.map(|text| view! { <span class="pf-v6-c-check__description">{text}</span> })}
        </div>
    }
}

#[component]
pub fn Radio(
    group: &'static str,
    #[prop(into)] label: String,
    #[prop(into)] description: String,
    #[prop(into)] checked: Signal<bool>,
    #[prop(optional, into)] disabled: Signal<bool>,
    #[prop(into)] on_pick: Callback<()>,
) -> impl IntoView {
    let id = unique_id();
    view! {
        <div class="pf-v6-c-radio">
            <input id=id.clone() class="pf-v6-c-radio__input" type="radio" name=group disabled=disabled prop:checked=checked on:change=move |_| on_pick.run(()) />
            <label class="pf-v6-c-radio__label" class:pf-m-disabled=disabled for=id>{label}</label>
            {(!description.is_empty()).then(|| view! { <span class="pf-v6-c-radio__description">{description}</span> })}
        </div>
    }
}

/// It moves only when `on` does, so it never shows a state that was not saved.
#[component]
pub fn Switch(
    #[prop(into)] label: String,
    #[prop(into)] on: Signal<bool>,
    #[prop(into)] on_click: Callback<()>,
) -> impl IntoView {
    let click = move |event: leptos::ev::MouseEvent| {
        event.prevent_default();
        on_click.run(());
    };
    view! {
        <label class="pf-v6-c-switch">
            <input class="pf-v6-c-switch__input" type="checkbox" role="switch" aria-label=label prop:checked=on on:click=click />
            <span class="pf-v6-c-switch__toggle"></span>
        </label>
    }
}
