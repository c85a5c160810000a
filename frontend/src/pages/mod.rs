//! One module for each page or tab.

mod address;
mod advanced;
mod catalog;
mod component;
mod components;
mod details;
mod finding;
mod install;
mod install_controls;
mod install_extras;
mod installation;
mod isolation;
mod nodes;
mod operator;
mod operators;
mod overview;
mod package;
mod policies;
mod policy;
mod policy_additions;
mod pool;
mod pools;
mod subscription;
mod tree;
mod what_if;

use leptos::prelude::*;
use leptos_router::{
    NavigateOptions,
    components::Redirect,
    hooks::{use_params_map, use_query_map},
};
use shared::api::{Namespaces, PackageId, Problem, Tone};

pub use catalog::CatalogPage;
pub use component::ComponentPage;
pub use components::ComponentsPage;
pub use install::InstallPage;
pub use installation::InstallationPage;
pub use isolation::IsolationPage;
pub use nodes::NodesPage;
pub use operator::{CsvPage, OperatorPage};
pub use operators::OperatorsPage;
pub use overview::OverviewPage;
pub use policies::PoliciesPage;
pub use policy::PolicyPage;
pub use pool::PoolPage;
pub use pools::PoolsPage;

use crate::{
    api,
    live::Live,
    session::CurrentSession,
    ui::{Alert, Loading, ProblemState},
};

/// One of the route's parameters. It changes only when its own value does.
fn parameter(name: &'static str) -> Memo<Option<String>> {
    let parameters = use_params_map();
    Memo::new(move |_| parameters.read().get(name))
}

fn package_in_address() -> Memo<Option<PackageId>> {
    let query = use_query_map();
    Memo::new(move |_| {
        let [name, catalog, catalog_namespace] =
            ["name", "catalog", "catalogNamespace"].map(|key| query.read().get(key));
        Some(PackageId { name: name?, catalog: catalog?, catalog_namespace: catalog_namespace? })
    })
}

/// How a page with a namespace picker shows a problem. A user who may not see all namespaces
/// is offered `page` in their own.
fn failed_in(
    everywhere: bool,
    page: fn(Option<&str>) -> String,
) -> impl Fn(Problem) -> AnyView + Send + 'static {
    let session = use_context::<CurrentSession>();
    move |problem| {
        let offer_own = everywhere && problem.status == 403;
        let usable = offer_own.then(|| LocalResource::new(|| api::get::<Namespaces>(api::USABLE_NAMESPACES)));
        let own_namespace = move || {
            let own = usable?.get()?.ok().and_then(|usable| usable.names.into_iter().next());
            // The front page is where a user starts, so it leads on by itself.
            if let Some(own) = own.as_ref().filter(|_| page(None) == "/") {
                let options = NavigateOptions { replace: true, ..NavigateOptions::default() };
                return Some(view! { <Redirect path=page(Some(own)) options /> }.into_any());
            }
            let own = own.or_else(|| Some(session?.session.get()?.default_namespace))?;
            Some(view! { <p>"Pick a namespace above, or "<a href=page(Some(&own))>"go to "{own.clone()}</a>"."</p> }.into_any())
        };
        view! { <ProblemState problem>{own_namespace}</ProblemState> }.into_any()
    }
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
