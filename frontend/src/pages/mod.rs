//! One module for each page or tab.

mod details;
mod operator;
mod operators;
mod subscription;
mod tree;

use leptos::prelude::*;
use leptos_router::hooks::use_params_map;
use shared::api::{Problem, Tone};

pub use operator::{CsvPage, OperatorPage};
pub use operators::OperatorsPage;

use crate::{
    live::Live,
    ui::{Alert, Loading},
};

/// One of the route's parameters. It changes only when its own value does.
fn parameter(name: &'static str) -> Memo<Option<String>> {
    let parameters = use_params_map();
    Memo::new(move |_| parameters.read().get(name))
}

/// A part of a view that the page redraws only when that part changes.
fn slice<T: Send + Sync + 'static, P: PartialEq + Send + Sync + 'static>(
    view: Memo<T>,
    part: fn(&T) -> P,
) -> Memo<P> {
    Memo::new(move |_| view.with(part))
}

/// Shows `content` once a live view has come. It is built once, and then follows the view.
fn when_loaded<T: Clone + PartialEq + Send + Sync + 'static>(
    live: Live<T>,
    failed: impl Fn(Problem) -> AnyView + Send + 'static,
    content: impl Fn(Memo<T>) -> AnyView + Send + 'static,
) -> impl IntoView {
    let problem = Memo::new(move |_| live.problem.get());
    let loaded = Memo::new(move |_| live.view.read().is_some());
    let fatal = Memo::new(move |_| problem.get().filter(|problem| !loaded.get() || problem.is_lasting()));
    let warning = move || {
        let Problem { title, detail, .. } = problem.get()?;
        Some(view! {
            <div class="section">
                <Alert tone=Tone::Warning title><p>{detail}" What is shown may be out of date. Berth keeps trying."</p></Alert>
            </div>
        })
    };
    move || match (fatal.get(), loaded.get().then(|| live.view.get_untracked()).flatten()) {
        (Some(problem), _) => failed(problem),
        (None, None) => view! { <Loading /> }.into_any(),
        (None, Some(first)) => {
            let view = Memo::new(move |_| live.view.get().unwrap_or_else(|| first.clone()));
            (warning, untrack(|| content(view))).into_any()
        }
    }
}
