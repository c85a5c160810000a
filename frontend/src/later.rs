//! The parts of the console that the browser downloads on first use. The build splits them off:
//! what only these functions reach is left out of the first download.

use leptos::{prelude::*, task::spawn_local};
use shared::api::Problem;
use wasm_split_helpers::{SplitLoaderError, wasm_split};

use crate::{
    dialogs::{self, Opened},
    pages,
    ui::{Loading, ProblemState},
};

type Loaded<T> = Result<T, SplitLoaderError>;

/// Declares a route's view: `name` shows `page`, whose code is in the file for `part`.
macro_rules! pages {
    ($($name:ident => $page:ident in $part:ident),*) => {$(
        pub fn $name() -> AnyView {
            #[wasm_split($part, fallible)]
            fn $name() -> Loaded<fn(()) -> AnyView> {
                Ok(|()| pages::$page().into_any())
            }
            once_loaded(Box::pin($name()), ())
        }
    )*};
}

pages!(
    operators => OperatorsPage in operators,
    operator => OperatorPage in operators,
    csv => CsvPage in operators,
    installation => InstallationPage in operators,
    pools => PoolsPage in pools,
    pool => PoolPage in pools,
    isolation => IsolationPage in pools,
    catalog => CatalogPage in catalog,
    install => InstallPage in forms
);

pub fn dialog_body(opened: Opened) -> AnyView {
    #[wasm_split(forms, fallible)]
    fn dialog_body() -> Loaded<fn(Opened) -> AnyView> {
        Ok(dialogs::body)
    }
    once_loaded(Box::pin(dialog_body()), opened)
}

type Download<T> = std::pin::Pin<Box<dyn Future<Output = Loaded<fn(T) -> AnyView>>>>;

fn once_loaded<T: Clone + Send + 'static>(download: Download<T>, argument: T) -> AnyView {
    let loaded = RwSignal::new(None);
    spawn_local(async move { _ = loaded.try_set(Some(download.await.ok())) });
    let content = move || match loaded.get() {
        None => view! { <Loading /> }.into_any(),
        Some(Some(draw)) => untrack(|| draw(argument.clone())),
        Some(None) => {
            let problem = Problem::new(
                0,
                "This part of the console did not load",
                "Berth was upgraded, or can't be reached. Reload the page.",
            );
            view! { <ProblemState problem /> }.into_any()
        }
    };
    content.into_any()
}
