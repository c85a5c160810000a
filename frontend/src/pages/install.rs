//! The Install Operator form.

use leptos::{ev::SubmitEvent, prelude::*, task::spawn_local};
use leptos_router::hooks::{use_navigate, use_query_map};
use shared::{
    api::{Change, ChangedKind, Install, InstallSite, Notice, PackageView, Problem, Report, Tone},
    editors::InstallForm,
    package::Deprecated,
    text,
};

use wasm_bindgen::JsCast;

use super::{
    advanced::{Advanced, AdvancedOptions},
    install_controls::Controls,
    package_in_address, parameter,
    policy_additions::PolicyAdditions,
};
use crate::{
    api::{self, Reply, Writing},
    debounced::Debounced,
    page_alerts, paths,
    ui::{Alert, Button, EmptyState, Glyph, Hint, Loading, ProblemAlert, ProblemState, Variant, set_title},
    unsaved,
    widgets::{
        Confirmations, FitHeadline, FitPreview, Logo, NodeFitPanel, OutcomeAlert, ProvidedApis,
        UnschedulableAlert, Warnings, export_panel, ignore_enter,
    },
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
    let under_policies = Memo::new(move |_| form.read().under_policies(&site.last()?.ok()?));
    let advanced = Advanced::new(
        namespace,
        Memo::new(move |_| under_policies.read().as_ref()?.passed_by_default()).into(),
    );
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
        |(namespace, request): (String, Install)| api::preview_install(namespace, request),
    );
    let forecast = Memo::new(move |_| site.last().map(|site| site.map(|site| form.read().forecast(&site))));
    let fit = FitPreview::new(advanced.editors, forecast.into(), Signal::default());
    let (writing, failure) = (Writing::default(), RwSignal::new(None::<Problem>));
    let confirmations =
        Confirmations::new(move || check.last().and_then(Reply::ok).unwrap_or_default().confirmations);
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

    let lacks_credentials = move || {
        !form.read().missing_token_variables(&advanced.editors.changes().unwrap_or_default()).is_empty()
    };
    // A missing or wrong input leaves Install on, so that pressing it can lead there.
    let wrong_input = move || match (namespace.read().is_some(), advanced.is_ready()) {
        (false, _) => Some("Choose a valid namespace first."),
        (_, false) => Some("The advanced config options need attention."),
        _ if lacks_credentials() => Some("Fill in the cloud credentials first."),
        _ => None,
    };
    let is_blocked = move || trouble.read().as_ref().is_some_and(Problem::blocks_an_install);
    let is_confirmed = move || fit.is_confirmed() && confirmations.are_given();
    let can_press = move || {
        !writing.is_busy()
            && (wrong_input().is_some() || (check.current().is_some() && !is_blocked() && is_confirmed()))
    };
    let reason = move || {
        wrong_input()
            .or(is_blocked().then_some("This install is blocked. The end of the form says what."))
            .or((check.current().is_some() && !is_confirmed())
                .then_some("Tick the confirmation at the end of the form to go on."))
    };
    let ask_again = move || {
        site.ask_again();
        check.ask_again();
    };
    let navigate = StoredValue::new_local(use_navigate());
    let submit = move |event: SubmitEvent| {
        event.prevent_default();
        let Some((namespace, request)) = request.get_untracked().filter(|_| untrack(wrong_input).is_none())
        else {
            advanced.open.update(|open| *open |= !advanced.is_ready());
            let selector = match (namespace.get_untracked(), advanced.is_ready()) {
                (None, _) => "[aria-label='Installed Namespace'][role=combobox]",
                (_, false) => {
                    ".advanced :is([aria-invalid=true], .yaml:has(.pf-m-danger) textarea, .pf-v6-c-alert input:not(:checked))"
                }
                _ => ".token-fields input",
            };
            return request_animation_frame(move || _ = focus(selector));
        };
        let previewed = check.current().and_then(Reply::ok).unwrap_or_default();
        failure.set(None);
        spawn_local(async move {
            let subject = format!("Subscription {}", request.package.name);
            match (api::install(writing, &namespace, &request, &previewed).await, writing.is_form_open()) {
                (Ok(()), true) => navigate.read_value()(
                    &paths::installation(&namespace, &request.package.name),
                    Default::default(),
                ),
                (Ok(()), false) => page_alerts::show(Notice::new(
                    Tone::Success,
                    &format!("{subject}: Created in {namespace}"),
                    "",
                )),
                (Err(problem), true) => {
                    failure.set(Some(problem));
                    check.ask_again();
                }
                (Err(problem), false) => page_alerts::show_failure(&subject, "installed", &problem),
            }
        });
    };
    let outlook = move || {
        match trouble.get() {
        // While it installs, its own Subscription would be in the way.
        _ if writing.is_busy() => ().into_any(),
        Some(problem) if !problem.is_lasting() => view! {
            <ProblemAlert problem /><div><Button variant=Variant::Secondary on_click=ask_again>"Try again"</Button></div>
        }.into_any(),
        Some(problem) if is_blocked() || failure.read().is_none() => blocked(problem),
        _ => check.current().and_then(Reply::ok).map(|report| preview(report, &form.read().deprecations())).into_any(),
    }
    };
    let tile = form.read_untracked().package.tile.clone();
    let apis = Memo::new(move |_| form.read().channel().apis);
    view! {
        <form class="section stack install" novalidate on:submit=submit on:keydown=|event| ignore_enter(&event)>
            <div class="with-aside">
                <Controls form site=Signal::derive(move || site.current()?.ok()) />
                <div class="stack">
                    <div class="heading"><Logo url=Some(icon) /><div><strong>{tile.title}</strong><Hint>"Provided by "{tile.provider}</Hint></div></div>
                    {move || view! { <ProvidedApis apis=apis.get() /> }}
                </div>
            </div>
            <PolicyAdditions under_policies editors=advanced.editors />
            <NodeFitPanel fit on_pick=move || advanced.open.set(true) />
            <AdvancedOptions advanced />
            <section class="stack-sm" aria-label="Outlook">
                <OutcomeAlert writing failure done="installed" />
                {outlook}
                <UnschedulableAlert fit />
                {confirmations.view()}
                {export_panel(request.into(), |(namespace, request)| api::export_install(namespace, request))}
            </section>
            <div class="wrap form-actions">
                <button type="submit" class="pf-v6-c-button pf-m-primary" disabled=move || !can_press()>"Install"</button>
                <a class="pf-v6-c-button pf-m-link" href=back>"Cancel"</a>
                <div class="verdict" role="status"><FitHeadline fit /><p class="subtle">{reason}</p></div>
            </div>
        </form>
    }
}

fn focus(selector: &str) -> Option<()> {
    document().query_selector(selector).ok()??.dyn_into::<web_sys::HtmlElement>().ok()?.focus().ok()
}

fn blocked(problem: Problem) -> AnyView {
    let Some((namespace, name)) = problem.existing.clone() else {
        return view! { <ProblemAlert problem /> }.into_any();
    };
    let link = paths::subscription(&namespace, &name);
    view! { <Alert tone=Tone::Danger title=problem.title><p>{problem.detail}" Go to the "<a href=link>"existing Subscription"</a>"."</p></Alert> }.into_any()
}

/// The form has shown the `deprecations` already.
fn preview(
    Report { changes, mut warnings, .. }: Report,
    deprecations: &[Deprecated],
) -> impl IntoView + use<> {
    warnings.retain(|warning| deprecations.iter().all(|it| it.to_string() != *warning));
    let (console, created): (Vec<_>, Vec<_>) = changes.iter().partition(|it| it.kind == ChangedKind::Console);
    let created = text::list(created.into_iter().map(Change::subject));
    let plugins = (!console.is_empty()).then_some(" It adds to the OpenShift console's plugins.");
    view! { <Warnings warnings /><p>"Install creates "{created}"."{plugins}</p> }
}
