use leptos::{html::Dialog, prelude::*};
use wasm_bindgen::JsCast;

use super::{Glyph, IconButton, unique_id};

/// The browser's own modal dialog, which traps focus and closes on Escape. Its children are the
/// `pf-v6-c-modal-box__body` and `__footer`.
#[component]
pub fn Modal(
    #[prop(into)] title: Signal<String>,
    #[prop(into)] subject: Signal<String>,
    #[prop(optional)] wide: bool,
    on_close: Callback<()>,
    children: Children,
) -> impl IntoView {
    let dialog = NodeRef::<Dialog>::new();
    dialog.on_load(|dialog| request_animation_frame(move || drop(dialog.show_modal())));
    // The browser gives focus back only to a dialog that is closed, and this one is removed.
    let opener = StoredValue::new_local(document().active_element());
    on_cleanup(move || {
        let opener = opener
            .try_get_value()
            .flatten()
            .and_then(|element| element.dyn_into::<web_sys::HtmlElement>().ok());
        request_animation_frame(move || drop(opener.map(|opener| opener.focus())));
    });
    let id = unique_id();
    view! {
        <dialog node_ref=dialog class="pf-v6-c-modal-box" class:wide=wide aria-labelledby=id.clone() on:close=move |_: web_sys::Event| on_close.run(())>
            <div class="pf-v6-c-modal-box__close"><IconButton glyph=Glyph::Close label="Close" on_click=on_close /></div>
            <header class="pf-v6-c-modal-box__header">
                <h1 class="pf-v6-c-modal-box__title" id=id.clone()>{title}</h1>
                <div class="pf-v6-c-modal-box__description subtle">{subject}</div>
            </header>
            {children()}
        </dialog>
    }
}
