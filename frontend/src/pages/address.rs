//! A page's state in its address, so that Back and a copied link both restore it.

use leptos::prelude::*;
use leptos_router::{
    NavigateOptions,
    hooks::{use_location, use_navigate},
};

/// Gives the values of a query parameter.
type Query<'a> = &'a dyn Fn(&str) -> Vec<String>;

/// `read` gets a function from a parameter's name to its values. A change replaces the address, and adds no step for Back.
pub fn kept_in_address<T: Clone + PartialEq + Send + Sync + 'static>(
    read: fn(Query) -> T,
    address: impl Fn(&T) -> String + 'static,
) -> RwSignal<T> {
    let (search, navigate) = (use_location().search, use_navigate());
    let in_address = Memo::new(move |_| read(&|name| values(&search.read(), name)));
    let state = RwSignal::new(in_address.get_untracked());
    Effect::watch(
        move || state.get(),
        move |state, _, _| {
            if *state != in_address.get_untracked() {
                navigate(
                    &address(state),
                    NavigateOptions { replace: true, scroll: false, ..NavigateOptions::default() },
                );
            }
        },
        false,
    );
    // Back, and the link in the masthead, change the address alone.
    Effect::watch(move || in_address.get(), move |found, _, _| state.set(found.clone()), false);
    state
}

/// The router's own map would decode them twice.
fn values(search: &str, name: &str) -> Vec<String> {
    let parameters = web_sys::UrlSearchParams::new_with_str(search);
    parameters.iter().flat_map(|all| all.get_all(name)).filter_map(|value| value.as_string()).collect()
}
