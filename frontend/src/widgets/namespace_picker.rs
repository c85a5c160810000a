use leptos::{
    ev,
    html::{Button, Div, Input},
    prelude::*,
};
use leptos_router::hooks::use_navigate;
use shared::views::namespace_choices;
use wasm_bindgen::JsCast;

use crate::{
    api,
    session::CurrentSession,
    ui::{Glyph, Icon},
};

const ALL: &str = "All Namespaces";

/// For a user who may not list namespaces, it takes a typed name.
#[component]
pub fn NamespacePicker(current: Option<String>, page: fn(Option<&str>) -> String) -> impl IntoView {
    let (open, typed) = (RwSignal::new(false), RwSignal::new(String::new()));
    let (picker, toggle, search) = (NodeRef::<Div>::new(), NodeRef::<Button>::new(), NodeRef::<Input>::new());
    let listed = LocalResource::new(api::known_namespaces);
    let session = use_context::<CurrentSession>();
    let choices = Memo::new(move |_| {
        let default =
            session.and_then(|current| current.session.get()).map(|session| session.default_namespace);
        let known = listed.get().unwrap_or_default();
        match namespace_choices(Some(&known.names), None, &typed.read()) {
            found if known.is_complete || !found.is_empty() => found,
            _ => namespace_choices(None, default, &typed.read()),
        }
    });

    Effect::new(move || drop(search.get().map(|input| input.focus())));
    let outside = window_event_listener(ev::click, move |event| {
        let target = event.target().and_then(|target| target.dyn_into::<web_sys::Node>().ok());
        if picker.get_untracked().is_some_and(|picker| !picker.contains(target.as_ref())) {
            open.set(false);
        }
    });
    on_cleanup(move || outside.remove());
    let navigate = use_navigate();
    let on_key = move |event: ev::KeyboardEvent| {
        let focused = document().active_element();
        let in_search = focused.as_ref().is_some_and(|element| element.tag_name() == "INPUT");
        let step = |selector| {
            picker.get_untracked()?.query_selector(selector).ok()??.dyn_into::<web_sys::HtmlElement>().ok()
        };
        let next = match event.key().as_str() {
            "Escape" => {
                open.set(false);
                toggle.get_untracked().map(Into::into)
            }
            "Enter" if in_search => {
                if let Some(first) = choices.get_untracked().first() {
                    open.set(false);
                    navigate(&page(Some(first)), Default::default());
                }
                None
            }
            "ArrowDown" if in_search => step("a"),
            "ArrowDown" => step("li:focus-within + li a"),
            "ArrowUp" => step("li:has(+ li:focus-within) a").or_else(|| step("input")),
            _ => return,
        };
        event.prevent_default();
        drop(next.map(|element| element.focus()));
    };

    let item = move |namespace: Option<String>| {
        view! {
            <li class="pf-v6-c-menu__list-item">
                <a class="pf-v6-c-menu__item" href=page(namespace.as_deref()) on:click=move |_| open.set(false)>
                    <span class="pf-v6-c-menu__item-text">{namespace.clone().unwrap_or_else(|| ALL.to_owned())}</span>
                </a>
            </li>
        }
    };
    view! {
        <div class="picker" node_ref=picker on:keydown=on_key>
            <button type="button" class="pf-v6-c-menu-toggle" node_ref=toggle aria-expanded=move || open.get().to_string() on:click=move |_| open.update(|open| *open = !*open)>
                <span class="pf-v6-c-menu-toggle__text">"Namespace: "{current.unwrap_or_else(|| ALL.to_owned())}</span>
                <span class="pf-v6-c-menu-toggle__controls"><Icon glyph=Glyph::Caret /></span>
            </button>
            <Show when=move || open.get()>
                <div class="pf-v6-c-menu pf-m-scrollable">
                    <div class="pf-v6-c-menu__search">
                        <span class="pf-v6-c-form-control">
                            <input node_ref=search type="text" aria-label="Select Namespace" placeholder="Find or type a namespace" bind:value=typed />
                        </span>
                    </div>
                    <div class="pf-v6-c-menu__content">
                        <ul class="pf-v6-c-menu__list">
                            {move || typed.read().trim().is_empty().then(|| item(None))}
                            {move || choices.get().into_iter().map(Some).map(item).collect_view()}
                        </ul>
                        <Show when=move || choices.read().is_empty()><p class="picker-empty subtle">"No namespace found"</p></Show>
                    </div>
                </div>
            </Show>
        </div>
    }
}
