//! Asking before edits are lost: to a closed dialog, a link, Back, a reload or a closed tab.

use std::cell::RefCell;

use leptos::{ev, prelude::*};
use wasm_bindgen::prelude::*;
use web_sys::{Element, MouseEvent};

const QUESTION: &str = "Discard your unsaved changes?";

struct Guard {
    is_edited: Signal<bool>,
    /// Of the page that the form is on.
    address: String,
}

thread_local! {
    static GUARDS: RefCell<Vec<Guard>> = const { RefCell::new(Vec::new()) };
}

/// Has leaving ask first while `is_edited` holds, for as long as the calling component lasts.
pub fn guard(is_edited: impl Fn() -> bool + Send + Sync + 'static) {
    let (is_edited, address) = (Signal::derive(is_edited), window().location().href().unwrap_or_default());
    GUARDS.with_borrow_mut(|guards| guards.push(Guard { is_edited, address }));
    on_cleanup(move || GUARDS.with_borrow_mut(|guards| guards.retain(|guard| guard.is_edited != is_edited)));
}

/// The address of a page with unsaved edits.
fn edited_page() -> Option<String> {
    GUARDS.with_borrow(|guards| {
        guards.iter().find(|guard| guard.is_edited.get_untracked()).map(|guard| guard.address.clone())
    })
}

/// The browser's own prompt, since a click and Back can't wait for an answer.
pub fn may_discard() -> bool {
    edited_page().is_none() || window().confirm_with_message(QUESTION).unwrap_or(true)
}

/// Lets the whole page go without a question.
pub fn forget() {
    GUARDS.take();
}

/// Call before the router starts, so that these listeners come before its own.
pub fn watch_exits() {
    window_event_listener(ev::beforeunload, |event| {
        if edited_page().is_some() {
            event.prevent_default();
        }
    });
    window_event_listener(ev::click, |event| {
        if leaves_page(&event) && !may_discard() {
            event.prevent_default();
        }
    });
    window_event_listener(ev::popstate, |event| {
        if let Some(address) = edited_page().filter(|_| !may_discard()) {
            event.stop_immediate_propagation();
            drop(
                window()
                    .history()
                    .map(|history| history.push_state_with_url(&JsValue::NULL, "", Some(&address))),
            );
        }
    });
}

fn leaves_page(click: &MouseEvent) -> bool {
    let link = click
        .target()
        .and_then(|target| target.dyn_into::<Element>().ok()?.closest("a[href]:not([target])").ok()?);
    link.is_some() && !(click.ctrl_key() || click.meta_key() || click.shift_key() || click.alt_key())
}
