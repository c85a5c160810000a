//! The frame around every page, and the routes.

use leptos::{html::Main, prelude::*};
use leptos_router::{
    components::{Route, Router, Routes},
    hooks::use_location,
    path,
};
use shared::api::Session;

use crate::{
    lazy_pages,
    page_alerts::PageAlerts,
    pages::OverviewPage,
    paths,
    session::{CurrentSession, sign_out},
    sign_in::{LoggedInPage, SignInDialog},
    ui::{Button, EmptyState, Glyph, Icon, Variant},
};

#[component]
pub fn App() -> impl IntoView {
    let current = CurrentSession::follow();
    provide_context(current);
    let session = current.session;
    let banner = move || {
        let text = session.get()?.banner?;
        Some(
            view! { <aside class="pf-v6-c-banner pf-m-yellow" aria-label="About this cluster">{text}</aside> },
        )
    };
    let controller = move || {
        let cause = session.get()?.no_controller?;
        Some(view! {
            <aside class="pf-v6-c-banner pf-m-blue" aria-label="Controller">
                "No Berth controller is known to run. "{cause}" Saves still reach today's operators, but those that appear later get nothing from their parents or from policies."
            </aside>
        })
    };
    let main = NodeRef::<Main>::new();
    view! {
        <SignInDialog current />
        <Router>
            <div class="frame">
                <SkipLink main />
                {banner}
                {controller}
                <div class="pf-v6-c-page pf-m-no-sidebar">
                    <Masthead session />
                    <div class="pf-v6-c-page__main-container pf-m-fill">
                        <main class="pf-v6-c-page__main" tabindex="0" node_ref=main>
                            <PageAlerts />
                            <Routes fallback=NoSuchPage>
                                <Route path=path!("/") view=OverviewPage />
                                <Route path=path!("/ns/:namespace/overview") view=OverviewPage />
                                <Route path=path!("/logged-in") view=LoggedInPage />
                                <Route path=path!("/operators") view=lazy_pages::operators />
                                <Route path=path!("/ns/:namespace/operators") view=lazy_pages::operators />
                                <Route path=path!("/nodepools") view=lazy_pages::pools />
                                <Route path=path!("/ns/:namespace/nodepools") view=lazy_pages::pools />
                                <Route path=path!("/ns/:namespace/nodepools/:name") view=lazy_pages::pool />
                                <Route path=path!("/components") view=lazy_pages::components />
                                <Route path=path!("/ns/:namespace/components") view=lazy_pages::components />
                                <Route path=path!("/components/:kind/:name") view=lazy_pages::component />
                                <Route path=path!("/ns/:namespace/components/:kind/:name") view=lazy_pages::component />
                                <Route path=path!("/policies") view=lazy_pages::policies />
                                <Route path=path!("/policies/:name") view=lazy_pages::policy />
                                <Route path=path!("/nodes") view=lazy_pages::nodes />
                                <Route path=path!("/isolation") view=lazy_pages::isolation />
                                <Route path=path!("/catalog") view=lazy_pages::catalog />
                                <Route path=path!("/ns/:namespace/catalog") view=lazy_pages::catalog />
                                <Route path=path!("/catalog/install") view=lazy_pages::install />
                                <Route path=path!("/ns/:namespace/catalog/install") view=lazy_pages::install />
                                <Route path=path!("/ns/:namespace/operators/:name/installation") view=lazy_pages::installation />
                                <Route path=path!("/ns/:namespace/operators/:name/:tab?") view=lazy_pages::operator />
                                <Route path=path!("/ns/:namespace/clusterserviceversions/:name/:tab?") view=lazy_pages::csv />
                            </Routes>
                        </main>
                    </div>
                </div>
                <footer class="version subtle">"Berth "{move || session.get().map(|it| it.version)}</footer>
            </div>
        </Router>
    }
}

/// Also puts the focus on each new page, since the link that had it may be gone.
#[component]
fn SkipLink(main: NodeRef<Main>) -> impl IntoView {
    let (path, enter) =
        (use_location().pathname, move || drop(main.get_untracked().map(|main| main.focus())));
    Effect::watch(move || path.track(), move |(), _, _| enter(), false);
    view! { <button type="button" class="pf-v6-c-button pf-m-primary skip" on:click=move |_| enter()>"Skip to content"</button> }
}

#[component]
fn Masthead(session: Memo<Option<Session>>) -> impl IntoView {
    // The links keep the namespace that is being browsed.
    let path = use_location().pathname;
    let namespace = move || path.with(|path| Some(path.strip_prefix("/ns/")?.split('/').next()?.to_owned()));
    let part = move || {
        path.with(|path| {
            path.split('/').nth(if path.starts_with("/ns/") { 3 } else { 1 }).unwrap_or_default().to_owned()
        })
    };
    let link = move |label, page: fn(Option<&str>) -> String, parts: &'static [&str]| {
        let current = move || parts.contains(&part().as_str());
        view! {
            <li class="pf-v6-c-nav__item">
                <a class="pf-v6-c-nav__link" class:pf-m-current=current aria-current=move || current().then_some("page") href=move || page(namespace().as_deref())>{label}</a>
            </li>
        }
    };
    let identity = move || {
        let Session { cluster, cluster_name, user, can_sign_out, .. } = session.get()?;
        Some(view! {
            <span class="masthead-cluster clip" title=cluster.clone()><span class="subtle">"Cluster "</span><strong>{cluster_name.unwrap_or(cluster.clone())}</strong></span>
            {user.map(|user| view! { <span class="with-icon"><Icon glyph=Glyph::User />{user}</span> })}
            {can_sign_out.then(|| view! { <Button variant=Variant::InlineLink on_click=sign_out>"Sign out"</Button> })}
        })
    };
    view! {
        <header class="pf-v6-c-masthead masthead">
            <a class="brand" href="/"><img src="/assets/berth.svg" alt="" />"Berth"</a>
            <nav class="pf-v6-c-nav pf-m-horizontal" aria-label="Main">
                <ul class="pf-v6-c-nav__list">
                    {link("Overview", paths::overview, &["", "overview"])}
                    {link("Installed Operators", paths::operators, &["operators", "clusterserviceversions"])}
                    {link("Software Catalog", paths::catalog, &["catalog"])}
                    {link("Policies", |_| paths::POLICIES.to_owned(), &["policies"])}
                    {link("Components", paths::components, &["components"])}
                    {link("Nodes", |_| paths::NODES.to_owned(), &["nodes"])}
                    {link("NodePools", paths::pools, &["nodepools"])}
                    {link("Isolation", |_| paths::ISOLATION.to_owned(), &["isolation"])}
                </ul>
            </nav>
            <div class="masthead-identity">{identity}</div>
        </header>
    }
}

#[component]
fn NoSuchPage() -> impl IntoView {
    view! {
        <EmptyState glyph=Glyph::Search title="Page not found">
            <a href=paths::operators(None)>"Go to Installed Operators"</a>
        </EmptyState>
    }
}
