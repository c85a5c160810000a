use leptos::{ev::KeyboardEvent, html::Ul, prelude::*};

use super::{Glyph, Icon, Label, inputs::FieldMessage, unique_id};

/// More than this are found by typing.
const SHOWN: usize = 100;

#[derive(Clone, PartialEq)]
pub struct Choice {
    pub text: String,
    pub badge: Option<&'static str>,
}

impl Choice {
    pub fn plain(text: impl Into<String>) -> Self {
        Self { text: text.into(), badge: None }
    }
}

/// A text input that offers, and searches, a list. What is not on the list can be typed.
#[component]
pub fn Combo(
    label: &'static str,
    placeholder: &'static str,
    #[prop(into)] value: Signal<String>,
    #[prop(into)] choices: Signal<Vec<Choice>>,
    #[prop(into)] on_input: Callback<String>,
    #[prop(into)] on_pick: Callback<Choice>,
    #[prop(optional, into)] error: Signal<Option<String>>,
) -> impl IntoView {
    // `None` while closed. Opening shows everything, and typing narrows it.
    let search = RwSignal::new(None::<String>);
    let active = RwSignal::new(None::<usize>);
    let found = Memo::new(move |_| {
        let Some(search) = search.get().map(|text| text.trim().to_lowercase()) else { return Vec::new() };
        choices
            .get()
            .into_iter()
            .filter(|choice| choice.text.to_lowercase().contains(&search))
            .take(SHOWN)
            .collect::<Vec<_>>()
    });
    let is_open = move || !found.read().is_empty();
    let show = move |text: Option<String>| {
        active.set(None);
        search.set(text);
    };
    let pick = move |choice| {
        show(None);
        on_pick.run(choice);
    };
    let on_key = move |event: KeyboardEvent| {
        let last = found.read_untracked().len().saturating_sub(1);
        match (event.key().as_str(), active.get_untracked()) {
            ("ArrowDown", _) if !is_open() => show(Some(String::new())),
            ("ArrowDown", at) => active.set(Some(at.map_or(0, |at| (at + 1).min(last)))),
            ("ArrowUp", at) if is_open() => active.set(Some(at.map_or(last, |at| at.saturating_sub(1)))),
            ("Enter", at) if is_open() => {
                at.and_then(|at| found.get_untracked().into_iter().nth(at)).map_or_else(|| show(None), pick)
            }
            ("Escape", _) if is_open() => show(None),
            _ => return,
        }
        event.prevent_default();
    };
    let (list, id) = (NodeRef::<Ul>::new(), StoredValue::new(unique_id()));
    Effect::new(move || {
        let item = list
            .get()
            .zip(active.get())
            .and_then(|(list, at)| list.query_selector(&format!(":nth-child({})[role]", at + 1)).ok()?);
        item.into_iter().for_each(|item| item.scroll_into_view_with_bool(false));
    });
    let part = move |name: &str| format!("{}-{name}", id.get_value());
    let option = move |(at, choice): (usize, Choice)| {
        let Choice { text, badge } = choice.clone();
        view! {
            <li id=part(&at.to_string()) role="option" aria-selected=move || (active.get() == Some(at)).to_string() on:click=move |_| pick(choice.clone())>
                <span>{text}</span>{badge.map(|text| view! { <Label text /> })}
            </li>
        }
    };
    view! {
        <div class="combo">
            <span class="pf-v6-c-form-control" class:pf-m-error=move || error.read().is_some()>
                <input
                    type="text"
                    role="combobox"
                    aria-label=label
                    aria-autocomplete="list"
                    aria-expanded=move || is_open().to_string()
                    aria-controls=part("list")
                    aria-activedescendant=move || active.get().map(|at| part(&at.to_string()))
                    aria-invalid=move || error.read().is_some().to_string()
                    aria-describedby=part("error")
                    placeholder=placeholder
                    autocomplete="off"
                    spellcheck="false"
                    prop:value=move || value.get()
                    on:input:target=move |event| {
                        show(Some(event.target().value()));
                        on_input.run(event.target().value());
                    }
                    on:click=move |_| show(Some(String::new()))
                    on:blur=move |_| show(None)
                    on:keydown=on_key
                />
                <span class="pf-v6-c-form-control__utilities"><span class="pf-v6-c-form-control__toggle-icon"><Icon glyph=Glyph::Caret /></span></span>
            </span>
            // Pressing an option must not take the focus, which would close the list first.
            <ul id=part("list") role="listbox" aria-label=label tabindex="-1" hidden=move || !is_open() node_ref=list on:mousedown=|event| event.prevent_default()>
                {move || found.get().into_iter().enumerate().map(option).collect_view()}
            </ul>
        </div>
        <FieldMessage id=part("error") error />
    }
}
