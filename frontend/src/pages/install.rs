//! The Install Operator form.

use leptos::{ev::SubmitEvent, prelude::*, task::spawn_local};
use leptos_router::hooks::{use_navigate, use_query_map};
use shared::{
    api::{Change, Install, InstallSite, PackageView, Problem, Report, Tone},
    editors::InstallForm,
    text,
};

use super::{
    advanced::{Advanced, AdvancedOptions},
    install_controls::Controls,
    package_in_address, parameter,
};
use crate::{
    api::{self, Reply},
    debounced::Debounced,
    paths,
    ui::{Alert, EmptyState, Glyph, Hint, Loading, ProblemAlert, ProblemState, set_title},
    unsaved,
    widgets::{FitPreview, Logo, NodeFitPanel, ProvidedApis, UnschedulableAlert, Warnings, export_panel},
};

#[component]
pub fn InstallPage() -> impl IntoView {
    set_title("Install Operator");
    let (browsing, id) =
        (parameter("namespace").get_untracked(), package_in_address().get_untracked().unwrap_or_default());
    let [channel, version] = ["channel", "version"].map(|name| use_query_map().read_untracked().get(name));
    let (url, back) = (api::package(browsing.as_deref(), &id), paths::catalog(browsing.as_deref()));
    let icon = api::package_icon(browsing.as_deref(), &id);
    let package = LocalResource::new(move || api::get::<PackageView>(url.clone()));
    let content = move || {
        match package.get() {
        None => view! { <Loading /> }.into_any(),
        Some(Err(problem)) => view! { <ProblemState problem /> }.into_any(),
        Some(Ok(package)) if !package.may_install => {
            view! { <EmptyState glyph=Glyph::Lock title="Restricted access">"You may not install operators here."</EmptyState> }.into_any()
        }
        Some(Ok(package)) if package.channels.iter().all(|channel| channel.modes.is_empty()) => view! {
            <EmptyState glyph=Glyph::Warning title=format!("{} can't be installed", package.tile.title)>
                "It supports neither all namespaces nor its own. Create its OperatorGroup and Subscription with oc or kubectl."
            </EmptyState>
        }
        .into_any(),
        Some(Ok(package)) => {
            let form = RwSignal::new(InstallForm::new(package, browsing.clone(), channel.as_deref(), version.as_deref()));
            view! { <Form form icon=icon.clone() back=back.clone() /> }.into_any()
        }
    }
    };
    view! { <section class="section"><h1 class="pf-v6-c-title pf-m-h1">"Install Operator"</h1></section>{content} }
}

#[component]
fn Form(form: RwSignal<InstallForm>, icon: String, back: String) -> impl IntoView {
    let namespace = Memo::new(move |_| form.read().namespace().ok());
    let site = Debounced::new(
        move || namespace.get(),
        |namespace: String| api::get::<InstallSite>(api::install_site(&namespace)),
    );
    let advanced = Advanced::new(namespace);
    let at_first = form.get_untracked();
    unsaved::guard(move || {
        *form.read() != at_first || advanced.editors.changes().is_none_or(|config| !config.is_empty())
    });
    let request = Memo::new(move |_| {
        let request =
            form.read().request(&site.current()?.ok()?, advanced.editors.changes()?, &advanced.passed_on());
        Some((namespace.get()?, request))
    });
    let check = Debounced::new(
        move || request.get(),
        |(namespace, request): (String, Install)| api::install(namespace, request, true),
    );
    let forecast = Memo::new(move |_| site.last().map(|site| site.map(|site| form.read().forecast(&site))));
    let fit = FitPreview::new(advanced.editors, forecast.into(), Signal::default());
    let (busy, failure) = (RwSignal::new(false), RwSignal::new(None::<Problem>));
    let trouble = Memo::new(move |_| site.current().and_then(Result::err).or_else(|| check.current()?.err()));
    Effect::new(move || {
        if trouble
            .read()
            .iter()
            .flat_map(|problem| &problem.errors)
            .any(|error| error.field.starts_with("config."))
        {
            advanced.open.set(true);
        }
    });

    // An error in the advanced options leaves Install on, so that pressing it can show that error.
    let is_blocked = move || trouble.read().as_ref().is_some_and(Problem::blocks_an_install);
    let can_press = move || {
        !busy.get()
            && (!advanced.is_ready() || (check.current().is_some() && !is_blocked() && fit.is_confirmed()))
    };
    let navigate = StoredValue::new_local(use_navigate());
    let submit = move |event: SubmitEvent| {
        event.prevent_default();
        let Some((namespace, request)) = request.get_untracked().filter(|_| advanced.is_ready()) else {
            return advanced.open.set(true);
        };
        busy.set(true);
        failure.set(None);
        spawn_local(async move {
            let progress = paths::installation(&namespace, &request.package.name);
            let reply = api::install(namespace, request, false).await;
            match (reply, busy.try_set(false).is_none()) {
                (_, false) => {}
                (Ok(_), true) => navigate.read_value()(&progress, Default::default()),
                (Err(problem), true) => {
                    failure.set(Some(problem));
                    check.ask_again();
                }
            }
        });
    };
    let outlook = move || match (failure.get(), trouble.get()) {
        (Some(problem), _) if !is_blocked() => {
            view! { <ProblemAlert problem=Problem { title: "An error occurred".to_owned(), ..problem } /> }
                .into_any()
        }
        (_, Some(problem)) => blocked(problem),
        _ => check.current().and_then(Reply::ok).map(preview).into_any(),
    };
    let tile = form.read_untracked().package.tile.clone();
    let apis = Memo::new(move |_| form.read().channel().apis);
    view! {
        <form class="section stack install" novalidate on:submit=submit>
            <div class="with-aside">
                <Controls form site=Signal::derive(move || site.current()?.ok()) />
                <div class="stack">
                    <div class="heading"><Logo url=Some(icon) /><div><strong>{tile.title}</strong><Hint>"Provided by "{tile.provider}</Hint></div></div>
                    {move || view! { <ProvidedApis apis=apis.get() /> }}
                </div>
            </div>
            <NodeFitPanel fit on_pick=move || advanced.open.set(true) />
            <AdvancedOptions advanced />
            <section class="stack-sm" aria-label="Outlook">
                {outlook}
                <UnschedulableAlert fit />
                {export_panel(request.into(), |(namespace, request)| api::export_install(namespace, request))}
            </section>
            <div class="wrap">
                <button type="submit" class="pf-v6-c-button pf-m-primary" disabled=move || !can_press()>"Install"</button>
                <a class="pf-v6-c-button pf-m-link" href=back>"Cancel"</a>
            </div>
        </form>
    }
}

fn blocked(problem: Problem) -> AnyView {
    let Some((namespace, name)) = problem.existing.clone() else {
        return view! { <ProblemAlert problem /> }.into_any();
    };
    let link = paths::subscription(&namespace, &name);
    view! { <Alert tone=Tone::Danger title=problem.title><p>{problem.detail}" Go to the "<a href=link>"existing Subscription"</a>"."</p></Alert> }.into_any()
}

fn preview(report: Report) -> impl IntoView {
    let created = text::list(report.changes.iter().map(Change::subject));
    view! { <Warnings warnings=report.warnings /><p>"Install creates "{created}"."</p> }
}
