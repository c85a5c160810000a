//! Operator details: the heading and the tabs.

use leptos::prelude::*;
use leptos_router::hooks::use_navigate;
use shared::api::{CsvView, OperatorSummary, Problem, SubscriptionView};

use super::{details::DetailsTab, parameter, slice, subscription::SubscriptionTab, when_loaded};
use crate::{
    api,
    dialogs::{DialogHost, Dialogs, UninstallDialog},
    live, paths,
    ui::{Button, EmptyState, Glyph, Icon, Loading, ProblemState, Status, Variant, set_title},
    widgets::Logo,
};

/// An operator by its Subscription.
#[component]
pub fn OperatorPage() -> impl IntoView {
    for_object(OPERATORS, "Operator details", |namespace, name| {
        let live = live::follow::<SubscriptionView>(api::subscription(&namespace, &name));
        let dialogs = Dialogs::default();
        let uninstall =
            Uninstall::new(&namespace, api::subscription(&namespace, &name), format!("Subscription {name}"));
        let content = move |view| {
            let operator = slice(view, |view: &SubscriptionView| view.operator.clone());
            let allowed = slice(view, |view| view.may_uninstall);
            view! { <Tabs operator action=("Uninstall Operator", uninstall) allowed><SubscriptionTab view dialogs /></Tabs> }.into_any()
        };
        view! { {when_loaded(live, failed, content)}<DialogHost dialogs />{uninstall.dialog()} }.into_any()
    })
}

/// An operator that has only a ClusterServiceVersion.
#[component]
pub fn CsvPage() -> impl IntoView {
    for_object(OPERATORS, "Operator details", |namespace, name| {
        let uninstall =
            Uninstall::new(&namespace, api::csv(&namespace, &name), format!("ClusterServiceVersion {name}"));
        let csv = LocalResource::new(move || api::get::<CsvView>(api::csv(&namespace, &name)));
        let content = move || {
            match csv.get() {
            None => view! { <Loading /> }.into_any(),
            Some(Err(problem)) => failed(problem),
            Some(Ok(csv)) => view! {
                <Tabs operator=Memo::new(move |_| csv.operator.clone()) action=("Delete ClusterServiceVersion", uninstall) allowed=csv.may_delete>
                    <EmptyState glyph=Glyph::Cube title="No Operator Subscription">
                        "This operator gets no updates, and has no config for Berth to edit."
                    </EmptyState>
                </Tabs>
            }
            .into_any(),
        }
        };
        (content, uninstall.dialog()).into_any()
    })
}

/// The title and the address of the list that an object is in.
pub(super) type List = (&'static str, fn(Option<&str>) -> String);
pub(super) const OPERATORS: List = ("Installed Operators", paths::operators);

/// Builds the page anew for each object, and not for each tab.
pub(super) fn for_object(
    list: List,
    crumb: &'static str,
    page: fn(String, String) -> AnyView,
) -> impl IntoView {
    let (namespace, name) = (parameter("namespace"), parameter("name"));
    move || {
        let (namespace, name) = (namespace.get().unwrap_or_default(), name.get()?);
        let content = untrack(|| page(namespace.clone(), name));
        Some(view! {
            <nav class="pf-v6-c-breadcrumb section" aria-label="Breadcrumb">
                <ol class="pf-v6-c-breadcrumb__list">
                    <li class="pf-v6-c-breadcrumb__item">
                        <a class="pf-v6-c-breadcrumb__link" href=list.1(Some(&namespace))>{list.0}</a>
                    </li>
                    <li class="pf-v6-c-breadcrumb__item">
                        <span class="pf-v6-c-breadcrumb__item-divider"><Icon glyph=Glyph::Chevron /></span>
                        {crumb}
                    </li>
                </ol>
            </nav>
            {content}
        })
    }
}

/// A page's way to remove its own operator, after which it goes to the list.
#[derive(Clone, Copy)]
pub(super) struct Uninstall {
    open: RwSignal<bool>,
    target: StoredValue<UninstallTarget>,
}

#[derive(Clone)]
struct UninstallTarget {
    namespace: String,
    /// The API's address for the object.
    url: String,
    /// Its name in the dialog.
    subject: String,
}

impl Uninstall {
    pub fn new(namespace: &str, url: String, subject: String) -> Self {
        let target = UninstallTarget { namespace: namespace.to_owned(), url, subject };
        Self { open: RwSignal::new(false), target: StoredValue::new(target) }
    }

    pub fn open(self) {
        self.open.set(true);
    }

    pub fn dialog(self) -> impl IntoView {
        let navigate = StoredValue::new_local(use_navigate());
        move || {
            let UninstallTarget { namespace, url, subject } =
                self.open.get().then(|| self.target.get_value())?;
            let list = paths::operators(Some(&namespace));
            let on_done = move || navigate.read_value()(&list, Default::default());
            Some(
                view! { <UninstallDialog namespace url subject on_close=move || self.open.set(false) on_done /> },
            )
        }
    }
}

pub(super) fn failed(problem: Problem) -> AnyView {
    view! { <ProblemState problem /> }.into_any()
}

/// Its children are the Subscription tab.
#[component]
fn Tabs(
    operator: Memo<OperatorSummary>,
    action: (&'static str, Uninstall),
    #[prop(into)] allowed: Signal<bool>,
    children: ChildrenFn,
) -> impl IntoView {
    Effect::new(move || set_title(&operator.read().title));
    let tab = parameter("tab");
    let on_subscription = Memo::new(move |_| tab.get().as_deref() == Some("subscription"));
    let link = move |label, suffix: &'static str| {
        let current = move || on_subscription.get() != suffix.is_empty();
        view! {
            <li class="pf-v6-c-tabs__item" class:pf-m-current=current>
                <a class="pf-v6-c-tabs__link" href=move || paths::operator(&operator.read()) + suffix aria-current=move || current().then_some("page")>
                    <span class="pf-v6-c-tabs__item-text">{label}</span>
                </a>
            </li>
        }
    };
    let icon = slice(operator, api::icon);
    view! {
        <header class="section heading">
            {move || view! { <Logo url=icon.get() /> }}
            <div>
                <h1 class="pf-v6-c-title pf-m-h1">{move || operator.read().title.clone()}</h1>
                <p class="subtle">{move || operator.read().byline()}</p>
            </div>
            {move || view! { <Status badge=operator.read().verdict.badge() /> }}
            <Show when=move || allowed.get()>
                <div class="heading-action"><Button variant=Variant::Secondary on_click=move || action.1.open()>{action.0}</Button></div>
            </Show>
        </header>
        <nav class="pf-v6-c-tabs pf-m-page-insets" aria-label="Operator details">
            <ul class="pf-v6-c-tabs__list">{link("Details", "")}{link("Subscription", "/subscription")}</ul>
        </nav>
        {move || if on_subscription.get() { untrack(|| children()) } else { view! { <DetailsTab operator /> }.into_any() }}
    }
}
