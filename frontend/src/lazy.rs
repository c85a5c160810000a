//! Showing a part of the console that the browser downloads on first use. The build splits such parts
//! off: what only `#[wasm_split]` functions reach is left out of the first download.

use leptos::{prelude::*, task::spawn_local};
use shared::api::Problem;
use wasm_split_helpers::SplitLoaderError;

use crate::ui::{Loading, ProblemState};

pub type Loaded<T> = Result<T, SplitLoaderError>;

type Download<T> = std::pin::Pin<Box<dyn Future<Output = Loaded<fn(T) -> AnyView>>>>;

pub fn once_loaded<T: Clone + Send + 'static>(download: Download<T>, argument: T) -> AnyView {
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
