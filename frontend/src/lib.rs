//! Berth's web console. It shows what the API sends and holds no rule of its own: those are in `shared`.

mod api;
mod app;
mod debounced;
mod dialogs;
mod lazy;
mod lazy_pages;
mod live;
mod page_alerts;
mod pages;
mod paths;
mod session;
mod sign_in;
mod ui;
mod unsaved;
mod widgets;

use leptos::prelude::*;
use wasm_bindgen::prelude::*;

#[wasm_bindgen(start)]
fn start() {
    console_error_panic_hook::set_once();
    follow_colour_scheme();
    unsaved::watch_exits();
    if let Some(placeholder) = document().get_element_by_id("starting") {
        placeholder.remove();
    }
    leptos::mount::mount_to_body(app::App);
}

/// PatternFly's dark theme is a class, where the system's preference is a media query.
fn follow_colour_scheme() -> Option<()> {
    let (dark, root) =
        (window().match_media("(prefers-color-scheme: dark)").ok()??, document().document_element()?);
    let apply = {
        let dark = dark.clone();
        move || drop(root.class_list().toggle_with_force("pf-v6-theme-dark", dark.matches()))
    };
    apply();
    dark.set_onchange(Some(Closure::<dyn Fn()>::new(apply).into_js_value().unchecked_ref()));
    Some(())
}
