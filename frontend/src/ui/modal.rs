use leptos::{html::Dialog, prelude::*};
use wasm_bindgen::JsCast;

use super::{Glyph, IconButton, unique_id};

/// The browser's own modal dialog, which traps focus and closes on Escape. Its children are the
/// `pf-v6-c-modal-box__body` and `__footer`.
#[component]
pub fn Modal(
    #[prop(into)] title: Signal<String>,
    #[prop(into)] subject: Signal<String>,
    #[prop(optional)] class: &'static str,
    /// Without it, the dialog can't be closed.
    #[prop(optional)]
    on_close: Option<Callback<()>>,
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
    // Escape only asks: it is the caller who removes the dialog. Browsers close it on a second Escape anyway.
    let cancel = move |event: web_sys::Event| {
        event.prevent_default();
        on_close.into_iter().for_each(|on_close| on_close.run(()));
    };
    let reopen =
        move |_: web_sys::Event| drop(dialog.try_get_untracked().flatten().map(|dialog| dialog.show_modal()));
    let id = unique_id();
    view! {
        <dialog node_ref=dialog class=format!("pf-v6-c-modal-box {class}") aria-labelledby=id.clone() on:cancel=cancel on:close=reopen>
            {on_close.map(|on_click| view! { <div class="pf-v6-c-modal-box__close"><IconButton glyph=Glyph::Close label="Close" on_click /></div> })}
            <header class="pf-v6-c-modal-box__header">
                <h1 class="pf-v6-c-modal-box__title" id=id.clone()>{title}</h1>
                <div class="pf-v6-c-modal-box__description subtle">{subject}</div>
            </header>
            {children()}
        </dialog>
    }
}
