//! The catalog's panel for one package.

use leptos::prelude::*;
use shared::{
    api::{Installed, PackageId, PackageView, Tone},
    editors::InstallForm,
    package::Deprecated,
};

use crate::{
    api,
    dialogs::UninstallDialog,
    paths,
    ui::{
        Alert, Button, Fact, Facts, Hint, Loading, Markdown, Modal, ProblemAlert, Select, Variant, or_none,
        self_labelled, web_links,
    },
    widgets::Logo,
};

#[component]
pub fn PackagePanel(
    id: PackageId,
    namespace: Option<String>,
    on_close: Callback<()>,
    on_uninstalled: Callback<()>,
) -> impl IntoView {
    let url = api::package(namespace.as_deref(), &id);
    let package = LocalResource::new(move || api::get::<PackageView>(url.clone()));
    let tile = move || package.get()?.ok().map(|package| package.tile);
    let title = Signal::derive(move || tile().map_or(id.name.clone(), |tile| tile.title));
    let subject = Signal::derive(move || {
        tile().map(|tile| format!("Provided by {}", tile.provider)).unwrap_or_default()
    });
    let removing = RwSignal::new(None::<Installed>);
    let content = move || match package.get() {
        None => view! { <Loading /> }.into_any(),
        Some(Err(problem)) => view! { <ProblemAlert problem /> }.into_any(),
        Some(Ok(package)) => untrack(|| details(package, namespace.clone(), removing).into_any()),
    };
    let uninstall = move |Installed { namespace, name, .. }| {
        let (url, subject) =
            (api::subscription(&namespace, &name), format!("Subscription {name} in {namespace}"));
        view! { <UninstallDialog namespace url subject on_close=move || removing.set(None) on_done=on_uninstalled /> }
    };
    view! {
        <Modal title subject class="wide" on_close><div class="pf-v6-c-modal-box__body stack panel">{content}</div></Modal>
        {move || removing.get().map(uninstall)}
    }
}

fn details(
    package: PackageView,
    namespace: Option<String>,
    removing: RwSignal<Option<Installed>>,
) -> impl IntoView {
    let PackageView { tile, may_install, may_uninstall, .. } = package.clone();
    let form = RwSignal::new(InstallForm::new(package, None, None, None));
    let channel = Memo::new(move |_| form.read().channel());
    let (id, icon) = (tile.id.clone(), api::package_icon(namespace.as_deref(), &tile.id));
    let link = move || paths::install(namespace.as_deref(), &id, &channel.read().name, &form.read().version);
    let install = match may_install {
        // An operator for one namespace can be installed again in another.
        true if tile.installations.is_empty() => {
            view! { <a class="pf-v6-c-button pf-m-primary" href=link>"Install"</a> }.into_any()
        }
        true => {
            view! { <a class="pf-v6-c-button pf-m-secondary" href=link>"Install in another namespace"</a> }
                .into_any()
        }
        false => view! { <Hint>"You may not install operators here."</Hint> }.into_any(),
    };
    let installed = tile.installations.into_iter().map(|found| {
        let (link, namespace) = (paths::subscription(&found.namespace, &found.name), found.namespace.clone());
        let uninstall = may_uninstall.then(|| view! { <Button variant=Variant::Secondary on_click=move || removing.set(Some(found.clone()))>"Uninstall"</Button> });
        view! { <span class="wrap"><span>"Installed in "<a href=link>{namespace}</a></span>{uninstall}</span> }
    });
    let listed = |items: Vec<String>| or_none(Some(items.join(", ")));
    view! {
        <div class="wrap panel-actions"><Logo url=Some(icon) />{installed.collect_view()}{install}</div>
        <Deprecations form />
        <div class="panel-columns">
            <Facts>
                <Fact term="Channel"><ChannelSelect label="Channel" form /></Fact>
                <Fact term="Version"><VersionSelect form /></Fact>
                <Fact term="Capability level">{or_none(Some(tile.capability))}</Fact>
                <Fact term="Source">{tile.source}</Fact>
                <Fact term="Provider">{or_none(Some(tile.provider))}</Fact>
                <Fact term="Infrastructure features">{listed(tile.features)}</Fact>
                <Fact term="Valid subscriptions">{listed(tile.valid_subscriptions)}</Fact>
                <Fact term="Repository">{move || web_links(channel.get().repository.into_iter().collect())}</Fact>
                <Fact term="Container image">{move || or_none(Some(channel.get().container_image))}</Fact>
                <Fact term="Created at">{move || or_none(Some(channel.get().created_at))}</Fact>
                <Fact term="Support">{move || or_none(Some(channel.get().support))}</Fact>
            </Facts>
            <div>{move || view! { <Markdown safe_html=channel.get().description_html /> }}</div>
        </div>
    }
}

#[component]
pub fn Deprecations(form: RwSignal<InstallForm>) -> impl IntoView {
    let all = Memo::new(move |_| form.read().deprecations());
    let alert =
        |it: Deprecated| view! { <Alert tone=Tone::Warning title=it.title><p>{it.message}</p></Alert> };
    move || all.get().into_iter().map(alert).collect_view()
}

#[component]
pub fn ChannelSelect(label: &'static str, form: RwSignal<InstallForm>) -> impl IntoView {
    let options =
        self_labelled(form.read_untracked().package.channels.iter().map(|channel| channel.name.clone()));
    view! { <Select label options value=Signal::derive(move || form.read().channel().name) on_change=move |name: String| form.write().set_channel(&name) /> }
}

#[component]
pub fn VersionSelect(form: RwSignal<InstallForm>) -> impl IntoView {
    let options =
        Memo::new(move |_| self_labelled(form.read().channel().versions.into_iter().map(|it| it.version)));
    let value = Signal::derive(move || form.read().version.clone());
    move || view! { <Select label="Version" options=options.get() value on_change=move |version| form.write().version = version /> }
}
